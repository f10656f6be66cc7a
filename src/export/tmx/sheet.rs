//! The tileset: a picture of every tile, item and monster.

use super::CELL;
use super::properties::{Fields, fields};
use crate::content::{Color, Content, Id, ItemKind, Kind, Layer, MonsterKind, Tile};
use crate::export::picture::{Pixel, draw_glyph, opaque, write_rows};
use crate::grid::{Pos, Size};
use crate::level::{Goods, Monster};
use crate::look::Look;
use serde_json::json;
use std::io::{self, Write};

pub(super) const COLUMNS: usize = 16;

/// What one picture of the tileset stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Entry {
    /// With its layer first, so that the tiles of a layer lie together.
    Tile(Layer, Id<Tile>),
    Item(Id<ItemKind>),
    Monster(Id<MonsterKind>),
}

/// Writes the PNG that [`tmx`](super::tmx) names, in the colours of a depth.
pub fn tileset(content: &Content, depth: u8, out: impl Write) -> io::Result<()> {
    let entries = Entry::all(content);
    write_rows(size(&entries), png::ColorType::Rgba, out, |row, strip| {
        strip.fill(0);
        for (column, entry) in entries.iter().skip(row * COLUMNS).take(COLUMNS).enumerate() {
            let (glyph, color, back) = entry.paint(content, depth);
            draw_glyph(strip, column, glyph, opaque(color), back);
        }
    })
}

/// In cells.
pub(super) fn size(entries: &[Entry]) -> Size {
    Size::new(COLUMNS as i32, entries.len().div_ceil(COLUMNS) as i32)
}

/// In pixels.
pub(super) fn pixels(cells: Pos) -> Pos {
    Pos::new(cells.x * CELL.width, cells.y * CELL.height)
}

impl Entry {
    /// In order.
    pub fn all(content: &Content) -> Vec<Entry> {
        let tiles = content.tiles.iter().map(|(id, tile)| Entry::Tile(tile.layer, id));
        let items = content.items.iter().map(|(id, _)| Entry::Item(id));
        let monsters = content.monsters.iter().map(|(id, _)| Entry::Monster(id));
        let mut all: Vec<_> = tiles.chain(items).chain(monsters).collect();
        all.sort_unstable();
        all
    }

    /// The entry of a [`class`](Entry::class) and a name.
    pub fn find(content: &Content, class: &str, name: &str) -> Result<Entry, String> {
        let entry = match class {
            Tile::WORD => content.tiles.find(name).map(|id| Entry::Tile(content[id].layer, id)),
            ItemKind::WORD => content.items.find(name).map(Entry::Item),
            MonsterKind::WORD => content.monsters.find(name).map(Entry::Monster),
            _ => return Err(format!("its class is `{class}`, and not tile, item or monster")),
        };
        entry.map_err(|why| why.to_string())
    }

    pub fn class(self) -> &'static str {
        match self {
            Entry::Tile(..) => Tile::WORD,
            Entry::Item(_) => ItemKind::WORD,
            Entry::Monster(_) => MonsterKind::WORD,
        }
    }

    pub fn name(self, content: &Content) -> &str {
        match self {
            Entry::Tile(_, id) => content[id].key(),
            Entry::Item(id) => content[id].key(),
            Entry::Monster(id) => content[id].key(),
        }
    }

    /// The name of the layer that it goes in.
    pub fn layer(self) -> &'static str {
        match self {
            Entry::Tile(layer, _) => layer.word(),
            Entry::Item(_) => super::Group::Items.word(),
            Entry::Monster(_) => super::Group::Monsters.word(),
        }
    }

    pub fn properties(self, content: &Content) -> Fields {
        let extra = match self {
            Entry::Tile(_, id) => content[id].extra(),
            Entry::Item(id) => content[id].extra(),
            Entry::Monster(id) => content[id].extra(),
        };
        fields(json!({ "name": self.name(content), "layer": self.layer(), "extra": extra }))
    }

    /// Its glyph, that glyph's colour, and what is behind it.
    fn paint(self, content: &Content, depth: u8) -> (char, Color, Pixel) {
        // Where a tile has no background, or no glyph, the layer beneath shows through a veil.
        const VEIL: Pixel = 0xa0ff_ffff;
        let look = match self {
            Entry::Tile(layer, id) => {
                let tile = &content[id];
                let [color, back] = [&tile.color, &tile.back]
                    .map(|curve| curve.as_ref().map(|curve| curve.at(depth)));
                let is_whole = layer == Layer::Ground || back.is_some() && tile.glyph.is_some();
                let back = opaque(back.unwrap_or(Look::BLANK.back));
                return (
                    tile.glyph.map_or(' ', |glyph| glyph.0),
                    color.unwrap_or(Color::hex(0xffffff)),
                    if is_whole { back } else { back & VEIL },
                );
            }
            Entry::Item(kind) => Look::BLANK.with_item(&Goods::one(kind), content),
            Entry::Monster(kind) => {
                Look::BLANK.with_monster(&Monster::lone(kind, Pos::ZERO), content)
            }
        };
        (look.glyph, look.color, opaque(look.back))
    }
}
