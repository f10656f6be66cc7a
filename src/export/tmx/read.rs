//! Reading the map: its properties, its tileset and its tile layers.

use super::properties::{difference, overlay};
use super::sheet::Entry;
use super::write::extras;
use super::{CELL, Group, Record, edits, objects, xml};
use crate::content::{Content, Id, Layer, Profile, Tile};
use crate::export::{ReadError, Stamp, without_bom};
use crate::grid::{Grid, Pos, Size};
use crate::level::{Cell, Level, Stacks, Stored};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tiled::{LayerType, Map, ObjectAlignment, Orientation, Properties, PropertyValue, TileId};

/// A level from a map that [`tmx`](super::tmx) wrote, with whatever was done to it in Tiled.
/// `origin` stands for the file in messages. The level is not proved.
pub fn read_tmx(origin: &str, text: &str) -> Result<Level, ReadError> {
    let mut map = xml::parse(without_bom(text))?;
    let mut properties = std::mem::take(&mut map.properties);
    let mut take = |name: &str| match properties.remove(name) {
        Some(PropertyValue::StringValue(text)) => Ok(text),
        Some(PropertyValue::IntValue(number)) => Ok(number.to_string()),
        _ => Err(format!("the map has no `{name}` property; start from one that was exported")),
    };
    let damaged = |name, why| format!("the map's `{name}` property is damaged ({why}); restore it");
    let format = serde_json::from_str(&take("format")?).map_err(|why| damaged("format", why))?;
    Stamp::check_format(format)?;
    take("dungeon_version")?;
    let rows = serde_json::from_str(&take("definitions")?);
    let rows = rows.map_err(|why| damaged("definitions", why))?;
    let content = Stamp::restore(origin, &take("content")?, &rows)?;
    let record = take("record")?;
    let level = content.naming(|| {
        let mut record: Record =
            serde_json::from_str(&record).map_err(|why| damaged("record", why))?;
        record.level.check()?;
        read_heading(&content, &mut record.level, properties)?;
        Canvas::of(&map, &content)?.read(record)
    });
    Ok(level?)
}

/// Takes from the map's properties those that may be edited.
fn read_heading(content: &Content, level: &mut Stored, given: Properties) -> Result<(), String> {
    #[derive(Serialize, Deserialize)]
    struct Heading {
        seed: String,
        depth: u8,
        profile: Id<Profile>,
    }
    let (extra, own) = given.into_iter().partition(|(name, _)| name.contains(".extra."));
    if let Some(name) = difference(&extras(content, level.profile), &extra) {
        return Err(format!("the map's `{name}` was changed; undo that, and change the pack"));
    }
    let heading = Heading { seed: level.seed.clone(), depth: level.depth, profile: level.profile };
    let heading = overlay(heading, &[], &own).map_err(|why| format!("the map: {why}"))?;
    (level.seed, level.depth, level.profile) = (heading.seed, heading.depth, heading.profile);
    Ok(())
}

/// A map whose grid, tileset and layers are those that were exported.
pub(super) struct Canvas<'a> {
    map: &'a Map,
    pub content: &'a Content,
    pub size: Size,
    entries: BTreeMap<TileId, Entry>,
}

impl<'a> Canvas<'a> {
    fn of(map: &'a Map, content: &'a Content) -> Result<Canvas<'a>, String> {
        let is_plain = (map.tile_width, map.tile_height) == (CELL.width as u32, CELL.height as u32);
        if map.orientation != Orientation::Orthogonal || !is_plain {
            return Err(format!("make the map orthogonal again, with tiles of {CELL}"));
        }
        let known = Layer::ALL.map(Layer::word).into_iter().chain(Group::ALL.map(Group::word));
        let known: Vec<_> = known.collect();
        for layer in map.layers().filter(|layer| !layer.name.starts_with("notes")) {
            let why = if !known.contains(&layer.name.as_str()) {
                &format!("is none of {}; delete it, or name it `notes`", known.join(", "))
            } else if map.layers().filter(|other| other.name == layer.name).count() > 1 {
                "is there twice; merge the two"
            } else if (layer.offset_x, layer.offset_y) != (0.0, 0.0) {
                "has an offset; set that to 0, and move what is in it instead"
            } else if !layer.properties.is_empty() {
                "has custom properties, which a level cannot hold; remove them"
            } else {
                continue;
            };
            return Err(format!("layer `{}` {why}", layer.name));
        }
        let size = Size::new(map.width as i32, map.height as i32);
        Ok(Canvas { map, content, size, entries: read_tileset(map, content)? })
    }

    fn read(&self, Record { mut level, marks }: Record) -> Result<Level, String> {
        let exported = Size::new(level.width, level.height);
        if self.size != exported {
            return Err(format!(
                "the map was resized from {exported} to {0}; undo that, or generate one of {0}",
                self.size
            ));
        }
        let cells = self.cells()?;
        level.tiles = Stacks::of(self.size, |pos| cells[pos]);
        self.find_stairs(&cells, &mut level)?;
        let edits = objects::read(self, &cells, &level, &marks)?;
        edits::apply(edits, level, self.content)
    }

    /// The objects of one layer, oldest first.
    pub fn objects(&self, group: Group) -> Result<Vec<tiled::Object<'a>>, String> {
        let LayerType::Objects(layer) = self.layer(group.word())? else {
            return Err(format!("layer `{}` must be an object layer", group.word()));
        };
        let mut objects: Vec<_> = layer.objects().collect();
        objects.sort_by_key(|object| object.id());
        Ok(objects)
    }

    /// What a picture stands for, if it is one that goes in the layer of this name.
    pub fn entry(&self, id: TileId, flips: [bool; 3], layer: &str) -> Result<Entry, String> {
        let entry = *self.entries.get(&id).ok_or("it is a blank of the tileset; erase it")?;
        let name = || format!("{} `{}`", entry.class(), entry.name(self.content));
        if entry.layer() != layer {
            return Err(format!("{} belongs in layer `{}`; put it there", name(), entry.layer()));
        }
        if flips.contains(&true) {
            return Err(format!("{} is flipped or turned; place it upright", name()));
        }
        Ok(entry)
    }

    fn layer(&self, name: &str) -> Result<LayerType<'a>, String> {
        let layer = self.map.layers().find(|layer| layer.name == name);
        Ok(layer.ok_or(format!("layer `{name}` is missing; put it back"))?.layer_type())
    }

    fn cells(&self) -> Result<Grid<Option<Cell>>, String> {
        let mut layers = Vec::new();
        for name in Layer::ALL.map(Layer::word) {
            let LayerType::Tiles(layer @ tiled::TileLayer::Infinite(_)) = self.layer(name)? else {
                return Err(format!("layer `{name}` must be a tile layer, with its cells"));
            };
            layers.push((name, layer));
        }
        let (mut cells, mut stack) = (Grid::new(self.size, None), Vec::new());
        for pos in self.size.rect().cells() {
            stack.clear();
            for (name, layer) in &layers {
                let Some(tile) = layer.get_tile(pos.x, pos.y) else { continue };
                let entry = self.entry(tile.id(), [tile.flip_h, tile.flip_v, tile.flip_d], name);
                let entry = entry.map_err(|why| format!("in layer `{name}`, at {pos}: {why}"))?;
                stack.extend(if let Entry::Tile(_, tile) = entry { Some(tile) } else { None });
            }
            if stack.first().is_none_or(|&tile| self.content[tile].layer != Layer::Ground) {
                return Err(format!("layer `ground` is empty at {pos}; paint a floor or a wall"));
            }
            cells[pos] = Some(Cell::of(self.content, &stack));
        }
        Ok(cells)
    }

    fn find_stairs(&self, cells: &Grid<Option<Cell>>, level: &mut Stored) -> Result<(), String> {
        let tiles = &self.content[level.profile].tiles;
        // A pack may use one tile for both, and then the other stairs are known by their place.
        let find = |tile: Id<Tile>, other: Option<Pos>, count: usize| {
            let is_stairs = |&pos: &Pos| {
                has_tile(cells, pos, tile) && (tiles.up != tiles.down || Some(pos) != other)
            };
            let found: Vec<_> = self.size.rect().cells().filter(is_stairs).take(3).collect();
            let name = self.content[tile].key();
            match found[..] {
                _ if found.len() == count => Ok(found.first().copied()),
                [] => Err(format!("the map has no `{name}`; paint one")),
                [at, ..] if count == 0 => {
                    Err(format!("`{name}` at {at} has no depth to lead to; paint over it"))
                }
                _ => Err(format!("`{name}` is at {} and at {}; keep one", found[0], found[1])),
            }
        };
        level.up = find(tiles.up, level.down, 1)?.unwrap_or(level.up);
        level.down = find(tiles.down, Some(level.up), level.down.iter().count())?;
        Ok(())
    }
}

pub(super) fn has_tile(cells: &Grid<Option<Cell>>, pos: Pos, tile: Id<Tile>) -> bool {
    cells[pos].is_some_and(|cell| cell.tiles().any(|own| own == tile))
}

fn read_tileset(map: &Map, content: &Content) -> Result<BTreeMap<TileId, Entry>, String> {
    let is_own = |tileset: &tiled::Tileset| {
        tileset.get_tile(0).is_some_and(|tile| tile.properties.contains_key("layer"))
    };
    let foreign = map.tilesets().iter().find(|tileset| !is_own(tileset));
    if let Some(foreign) = foreign.or(map.tilesets().get(1)) {
        return Err(format!(
            "tileset `{}` did not come with the map; remove it, and paint with the map's own",
            foreign.name
        ));
    }
    let tileset = map.tilesets().first().ok_or("the map's tileset is missing; put it back")?;
    let is_plain = matches!(
        tileset.object_alignment,
        ObjectAlignment::Unspecified | ObjectAlignment::BottomLeft
    );
    if !is_plain || (tileset.offset_x, tileset.offset_y) != (0, 0) {
        return Err("the tileset has an object alignment or a drawing offset; reset it".into());
    }
    let tiles: BTreeMap<_, _> =
        tileset.tiles().filter(|(_, tile)| !tile.properties.is_empty()).collect();
    let read = |tile: &tiled::Tile| {
        let Some(PropertyValue::StringValue(name)) = tile.properties.get("name") else {
            return Err("it has no `name`; restore that".into());
        };
        let entry = Entry::find(content, &tile.user_type, name)?;
        difference(&entry.properties(content), &tile.properties).map_or(Ok(entry), |property| {
            Err(format!("`{property}` of `{name}` was changed; undo that, and change the pack"))
        })
    };
    let entry = |(id, tile)| {
        Ok((id, read(&tile).map_err(|why| format!("tile {id} of the tileset: {why}"))?))
    };
    tiles.into_iter().map(entry).collect()
}
