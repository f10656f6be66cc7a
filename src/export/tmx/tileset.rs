//! The tileset: a picture of every tile, item and monster.

use super::art::named_pictures;
use super::map::Gid;
use super::properties::{Fields, fields, first_changed_or_added, read_properties};
use super::xml::Element;
use super::{CELL, ObjectLayer, TmxStyle};
use crate::content::{Color, Content, Id, InputError, ItemKind, Kind, Layer, MonsterKind, Tile};
use crate::export::error::refuse;
use crate::export::picture::{Pixel, glyph, opaque, write_rows};
use crate::grid::{Pos, Size};
use crate::level::{Goods, Monster};
use crate::look::Look;
use serde_json::json;
use std::collections::BTreeMap;
use std::io::{self, Write};

const COLUMNS: usize = 16;

/// Writes the PNG that [`tmx`](super::tmx) names, in the colours of a depth.
pub fn tileset(content: &Content, depth: u8, out: impl Write) -> io::Result<()> {
    tileset_with(content, depth, &TmxStyle::default(), out)
}

/// As [`tileset()`], for a map that [`tmx_with`](super::tmx_with) wrote.
pub fn tileset_with(
    content: &Content,
    depth: u8,
    style: &TmxStyle,
    out: impl Write,
) -> io::Result<()> {
    let sprites = Sprite::all(content);
    let cell = style.tile_size;
    write_rows(size_in_cells(&sprites), cell, png::ColorType::Rgba, out, |row, strip| {
        strip.fill(0);
        for (column, sprite) in sprites.iter().skip(row * COLUMNS).take(COLUMNS).enumerate() {
            draw_sprite(strip, column, cell, &sprite.paint(content, depth));
        }
    })
}

/// Draws a glyph in the middle of a cell, as many times its own size as fit, or squeezed if none do.
fn draw_sprite(strip: &mut [Pixel], column: usize, cell: Size, paint: &Paint) {
    let ink = glyph(paint.glyph);
    let times = (cell.width / CELL.width).min(cell.height / CELL.height).max(1);
    let drawn = Size::new(cell.width.min(CELL.width * times), cell.height.min(CELL.height * times));
    let margin = Pos::new((cell.width - drawn.width) / 2, (cell.height - drawn.height) / 2);
    for pos in cell.rect().cells() {
        let within = pos - margin;
        let from =
            Pos::new(within.x * CELL.width / drawn.width, within.y * CELL.height / drawn.height);
        let is_ink = drawn.contains(within) && ink[from];
        let to = (pos.y * COLUMNS as i32 + column as i32) * cell.width + pos.x;
        strip[to as usize] = if is_ink { paint.ink } else { paint.back };
    }
}

pub(super) fn size_in_cells(sprites: &[Sprite]) -> Size {
    Size::new(COLUMNS as i32, sprites.len().div_ceil(COLUMNS) as i32)
}

pub(super) fn in_pixels(cells: Pos, tile_size: Size) -> Pos {
    Pos::new(cells.x * tile_size.width, cells.y * tile_size.height)
}

/// What one picture of the tileset stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sprite {
    /// With its layer first, so that the tiles of a layer lie together.
    Tile(Layer, Id<Tile>),
    Item(Id<ItemKind>),
    Monster(Id<MonsterKind>),
}

struct Paint {
    glyph: char,
    ink: Pixel,
    back: Pixel,
}

impl Sprite {
    /// Each [`class`](Sprite::class), which is also the word of its table.
    pub const CLASSES: [&str; 3] = crate::export::stamp::PLACEABLE;

    /// In order.
    pub fn all(content: &Content) -> Vec<Sprite> {
        let tiles = content.tiles.iter().map(|(id, tile)| Sprite::Tile(tile.layer, id));
        let items = content.items.iter().map(|(id, _)| Sprite::Item(id));
        let monsters = content.monsters.iter().map(|(id, _)| Sprite::Monster(id));
        let mut all: Vec<_> = tiles.chain(items).chain(monsters).collect();
        all.sort_unstable();
        all
    }

    /// From a `<tile>` of the map's own tileset.
    fn read(tile: &Element, content: &Content) -> Result<Sprite, InputError> {
        let properties = read_properties(tile);
        let Some(name) = properties.get("name").and_then(|name| name.as_str()) else {
            return refuse("it has no `name`", "restore that");
        };
        let sprite = Sprite::named(class_of(tile), name, content)?;
        if let Some(property) = first_changed_or_added(&sprite.properties(content), &properties) {
            let cause = format!("`{property}` of `{name}` was changed");
            return refuse(cause, "undo that, and change the pack");
        }
        Ok(sprite)
    }

    pub fn named(class: &str, name: &str, content: &Content) -> Result<Sprite, InputError> {
        match class {
            Tile::WORD => content.tiles.find(name).map(|id| Sprite::Tile(content[id].layer, id)),
            ItemKind::WORD => content.items.find(name).map(Sprite::Item),
            MonsterKind::WORD => content.monsters.find(name).map(Sprite::Monster),
            class => refuse(format!("its class is `{class}`"), "restore that"),
        }
    }

    /// The class of what goes in the layer of a name.
    fn class_in(layer: &str) -> &'static str {
        if layer == ObjectLayer::Items.word() {
            ItemKind::WORD
        } else if layer == ObjectLayer::Monsters.word() {
            MonsterKind::WORD
        } else {
            Tile::WORD
        }
    }

    pub fn class(self) -> &'static str {
        match self {
            Sprite::Tile(..) => Tile::WORD,
            Sprite::Item(_) => ItemKind::WORD,
            Sprite::Monster(_) => MonsterKind::WORD,
        }
    }

    pub fn name(self, content: &Content) -> &str {
        match self {
            Sprite::Tile(_, id) => content[id].key(),
            Sprite::Item(id) => content[id].key(),
            Sprite::Monster(id) => content[id].key(),
        }
    }

    /// The name of the layer that it goes in.
    pub fn layer(self) -> &'static str {
        match self {
            Sprite::Tile(layer, _) => layer.word(),
            Sprite::Item(_) => ObjectLayer::Items.word(),
            Sprite::Monster(_) => ObjectLayer::Monsters.word(),
        }
    }

    pub fn properties(self, content: &Content) -> Fields {
        let extra = match self {
            Sprite::Tile(_, id) => content[id].extra(),
            Sprite::Item(id) => content[id].extra(),
            Sprite::Monster(id) => content[id].extra(),
        };
        fields(json!({ "name": self.name(content), "layer": self.layer(), "extra": extra }))
    }

    fn paint(self, content: &Content, depth: u8) -> Paint {
        let look = match self {
            Sprite::Tile(_, id) => return paint_tile(&content[id], depth),
            Sprite::Item(kind) => Look::BLANK.with_item(&Goods::one(kind), content),
            Sprite::Monster(kind) => {
                Look::BLANK.with_monster(&Monster::lone(kind, Pos::ZERO), content)
            }
        };
        Paint { glyph: look.glyph, ink: opaque(look.color), back: opaque(look.back) }
    }
}

/// Where a tile has no background, or no glyph, the layer beneath shows through a veil.
fn paint_tile(tile: &Tile, depth: u8) -> Paint {
    const VEIL: Pixel = 0xa0ff_ffff;
    let color = tile.color.as_ref().map_or(Color::hex(0xffffff), |color| color.at(depth));
    let back = tile.back.as_ref().map_or(Look::BLANK.back, |back| back.at(depth));
    let hides_all = tile.layer == Layer::Ground || tile.back.is_some() && tile.glyph.is_some();
    Paint {
        glyph: tile.glyph.map_or(' ', |glyph| glyph.0),
        ink: opaque(color),
        back: if hides_all { opaque(back) } else { opaque(back) & VEIL },
    }
}

/// The tilesets of a map that is being read: its own, and any that were added for art or notes.
pub(super) struct Tilesets<'a> {
    /// Each by the number of its first picture.
    all: BTreeMap<u32, &'a Element>,
    own_start: u32,
    /// By their numbers in the map's own tileset.
    sprites: BTreeMap<u32, Sprite>,
    /// The class and name of each picture of the others that has a name, by its tileset and its id.
    named: BTreeMap<(u32, u32), (&'a str, String)>,
}

impl<'a> Tilesets<'a> {
    pub fn of(map: &'a Element, content: &Content) -> Result<Tilesets<'a>, InputError> {
        let mut all = BTreeMap::new();
        for tileset in map.children("tileset") {
            all.insert(tileset.number("firstgid")?, tileset);
        }
        let Some((&own_start, own)) = all.iter().find(|(_, tileset)| is_exported(tileset)) else {
            let mend = "put it back; if it was saved as a file of its own, embed it";
            return refuse("the tileset that came with the map is not in it", mend);
        };
        check_placement(own)?;
        let mut sprites = BTreeMap::new();
        for tile in own.children("tile").filter(|tile| tile.child("properties").is_some()) {
            let id = tile.number("id")?;
            let sprite = Sprite::read(tile, content);
            let place = format_args!("tile {id} of the tileset");
            sprites.insert(id, sprite.map_err(|error| error.within(place))?);
        }
        let mut named = BTreeMap::new();
        for (&start, tileset) in all.iter().filter(|&(&start, _)| start != own_start) {
            for (tile, class, name) in named_pictures(tileset) {
                named.insert((start, tile.number("id")?), (class, name));
            }
        }
        Ok(Tilesets { all, own_start, sprites, named })
    }

    /// What a picture stands for, in the layer of a name.
    pub fn sprite(&self, gid: Gid, layer: &str, content: &Content) -> Result<Sprite, InputError> {
        let blank = || InputError::new("it is a blank of the tileset", "erase it");
        let (&start, tileset) = self.all.range(..=gid.number()).next_back().ok_or_else(blank)?;
        if let Some((class, name)) = self.named.get(&(start, gid.number() - start)) {
            check_placement(tileset)?;
            let class = if class.is_empty() { Sprite::class_in(layer) } else { class };
            return Sprite::named(class, name, content);
        }
        if start != self.own_start {
            let name = tileset.attribute("source").unwrap_or(tileset.name());
            let mend = "embed that and give the picture a `name`, or move it to a `notes` layer";
            return refuse(format!("it is from tileset `{name}`"), mend);
        }
        self.sprites.get(&(gid.number() - start)).copied().ok_or_else(blank)
    }
}

fn is_exported(tileset: &Element) -> bool {
    tileset.children("tile").any(|tile| {
        let properties = read_properties(tile);
        let is_labelled = properties.contains_key("name") && properties.contains_key("layer");
        is_labelled && Sprite::CLASSES.contains(&class_of(tile))
    })
}

/// Tiled 1.9 called this attribute `class`.
pub(super) fn class_of(tile: &Element) -> &str {
    tile.attribute("type").or(tile.attribute("class")).unwrap_or_default()
}

/// Whether pictures are still drawn where their objects and cells are.
pub(super) fn check_placement(tileset: &Element) -> Result<(), InputError> {
    let alignment = tileset.attribute("objectalignment");
    let is_aligned = matches!(alignment, None | Some("unspecified" | "bottomleft"));
    let offset = match tileset.child("tileoffset") {
        Some(offset) => Pos::new(offset.number("x")?, offset.number("y")?),
        None => Pos::ZERO,
    };
    if !is_aligned || offset != Pos::ZERO {
        return refuse("the tileset has an object alignment or a drawing offset", "reset it");
    }
    Ok(())
}
