//! Reading a map: its properties, its tileset and its tile layers.

use super::map::{self, Gid, Object};
use super::properties::{Properties, first_changed, overlay, read_properties};
use super::stairs::find_stairs;
use super::tileset::{Sprite, Tilesets};
use super::write::map_extras;
use super::xml::{self, Element};
use super::{ObjectLayer, Original, edits, objects};
use crate::content::{Content, Id, InputError, Layer, Profile, RowIds, Tile};
use crate::export::error::refuse;
use crate::export::stamp::{CarriedRows, check_format};
use crate::export::{ReadError, without_bom};
use crate::grid::{Grid, Pos, Size};
use crate::level::{Cell, Level, Stacks, Stored};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// A level from a map that [`tmx`](super::tmx) wrote, with whatever was done to it in Tiled.
/// `origin` stands for the file in messages. The level is not proved. Its ids are good in the content
/// that it was made from, as with [`read_json`](crate::export::read_json).
pub fn read_tmx(origin: &str, text: &str) -> Result<Level, ReadError> {
    #[derive(Deserialize)]
    struct OnlyIds<'a> {
        row_ids: Option<RowIds<'a>>,
    }
    let map = xml::parse(without_bom(text))?;
    let properties = read_properties(&map);
    check_format(format_of(&map, &properties)?)?;
    let record = text_property(&properties, "record")?;
    let rows = CarriedRows {
        digest: text_property(&properties, "content")?,
        definitions: text_property(&properties, "definitions")?,
        ids: parse_record::<OnlyIds>(record)?.row_ids,
        whole_tables: &Sprite::CLASSES,
    };
    let content = rows.restore(origin)?;
    Ok(content.naming(|| read_level(&map, &properties, parse_record(record)?, &content))?)
}

fn format_of(map: &Element, properties: &Properties) -> Result<u32, InputError> {
    const START: &str = "start from one that `undercroft generate -o map.tmx` wrote";
    if map.tag != "map" {
        return refuse("it is XML, but not a Tiled map", START);
    }
    if !properties.contains_key("record") && !properties.contains_key("definitions") {
        return refuse("this Tiled map was not exported from Undercroft", START);
    }
    let format = properties.get("format").map(|value| value.to_string().replace('"', ""));
    format.and_then(|text| text.parse().ok()).ok_or_else(|| lost_property("format"))
}

fn text_property<'a>(properties: &'a Properties, name: &str) -> Result<&'a str, InputError> {
    properties.get(name).and_then(Value::as_str).ok_or_else(|| lost_property(name))
}

fn lost_property(name: &str) -> InputError {
    InputError::new(format!("the map's `{name}` property was deleted or changed"), "restore it")
}

fn parse_record<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, InputError> {
    serde_json::from_str(text).map_err(|why| {
        InputError::new(format!("the map's `record` property is damaged ({why})"), "restore it")
    })
}

fn read_level(
    map: &Element,
    properties: &Properties,
    original: Original,
    content: &Content,
) -> Result<Level, InputError> {
    let Original { mut level, markers, tile_size, .. } = original;
    level.check()?;
    read_heading(properties, &mut level, content)?;
    let map = EditedMap::of(map, level.size(), content)?;
    // Tiled leaves objects at their pixels, which are then in other cells.
    if map.tile_size != tile_size {
        let mend = format!("make its tiles {tile_size} again, or export it with another tile size");
        return refuse("the map's grid was changed", mend);
    }
    let cells = map.cells()?;
    level.set_tiles(Stacks::of(map.size, |pos| cells[pos]));
    find_stairs(&cells, &mut level, content)?;
    let edits = objects::read(&map, &cells, &level, &markers)?;
    edits::apply(edits, level, content)
}

/// Takes from the map's properties those that may be edited. Any of the designer's own are let be.
fn read_heading(
    given: &Properties,
    level: &mut Stored,
    content: &Content,
) -> Result<(), InputError> {
    #[derive(Serialize, Deserialize, schemars::JsonSchema)]
    struct Heading {
        seed: String,
        depth: u8,
        profile: Id<Profile>,
    }
    if let Some(name) = first_changed(&map_extras(content, level.profile), given) {
        return refuse(format!("the map's `{name}` was changed"), "undo that, and change the pack");
    }
    let mut edited = Properties::new();
    for name in ["seed", "depth", "profile"] {
        edited.extend(given.get(name).map(|value| (name.to_owned(), value.clone())));
    }
    let heading = Heading { seed: level.seed.clone(), depth: level.depth, profile: level.profile };
    let heading = overlay(heading, &[], &edited).map_err(|error| error.within("the map"))?;
    level.seed = heading.seed;
    level.depth = heading.depth;
    level.profile = heading.profile;
    Ok(())
}

/// A map whose grid, tileset and layers are those that were exported.
pub(super) struct EditedMap<'a> {
    pub content: &'a Content,
    pub size: Size,
    tile_size: Size,
    layers: BTreeMap<&'a str, &'a Element>,
    tilesets: Tilesets<'a>,
}

impl<'a> EditedMap<'a> {
    fn of(map: &'a Element, exported: Size, content: &'a Content) -> Result<Self, InputError> {
        let size = map::grid_size(map)?;
        if size != exported {
            let cause = format!("the map was resized from {exported} to {size}");
            return refuse(cause, format!("undo that, or generate one of {size}"));
        }
        let mut known = Layer::ALL.map(Layer::word).to_vec();
        known.extend(ObjectLayer::ALL.map(ObjectLayer::word));
        let layers = map::layers(map, &known)?;
        let tile_size = map::tile_size(map)?;
        Ok(EditedMap { content, size, tile_size, layers, tilesets: Tilesets::of(map, content)? })
    }

    /// The objects of one layer, oldest first.
    pub fn objects(&self, layer: ObjectLayer) -> Result<Vec<Object<'a>>, InputError> {
        map::objects(self.layer(layer.word())?, self.tile_size)
    }

    /// What a picture stands for, if it is one that goes in the layer of this name.
    pub fn sprite(&self, gid: Gid, layer: &str) -> Result<Sprite, InputError> {
        let sprite = self.tilesets.sprite(gid, layer, self.content)?;
        let name = || format!("{} `{}`", sprite.class(), sprite.name(self.content));
        if sprite.layer() != layer {
            return refuse(
                format!("{} belongs in layer `{}`", name(), sprite.layer()),
                "put it there",
            );
        }
        if gid.is_flipped() {
            return refuse(format!("{} is flipped or turned", name()), "place it upright");
        }
        Ok(sprite)
    }

    fn layer(&self, name: &str) -> Result<&'a Element, InputError> {
        let missing = || InputError::new(format!("layer `{name}` is missing"), "put it back");
        self.layers.get(name).copied().ok_or_else(missing)
    }

    fn cells(&self) -> Result<Grid<Option<Cell>>, InputError> {
        let mut layers = Vec::new();
        for name in Layer::ALL.map(Layer::word) {
            layers.push((name, map::cells(self.layer(name)?, self.size)?));
        }
        let mut cells = Grid::new(self.size, None);
        let mut tiles = Vec::new();
        for (nth, pos) in self.size.rect().cells().enumerate() {
            tiles.clear();
            for (name, gids) in layers.iter().filter(|(_, gids)| gids[nth].number() != 0) {
                match self.sprite(gids[nth], name) {
                    Ok(Sprite::Tile(_, tile)) => tiles.push(tile),
                    Ok(_) => unreachable!("only tiles go in a tile layer"),
                    Err(error) => {
                        return Err(error.within(format_args!("in layer `{name}`, at {pos}")));
                    }
                }
            }
            if tiles.first().is_none_or(|&tile| self.content[tile].layer != Layer::Ground) {
                return refuse(
                    format!("layer `ground` is empty at {pos}"),
                    "paint a floor or a wall",
                );
            }
            cells[pos] = Some(Cell::of(self.content, &tiles));
        }
        Ok(cells)
    }
}

pub(super) fn has_tile(cells: &Grid<Option<Cell>>, pos: Pos, tile: Id<Tile>) -> bool {
    cells[pos].is_some_and(|cell| cell.tiles().any(|own| own == tile))
}
