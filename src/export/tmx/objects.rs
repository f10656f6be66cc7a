//! Reading the object layers: what was moved, added and deleted.

use super::edits::{Edits, Placed};
use super::map::{Object, ObjectShape};
use super::markers::{Marker, TILE};
use super::properties::{Properties, first_changed_or_added, fit_for_xml, overlay};
use super::read::{EditedMap, has_tile};
use super::tileset::{Sprite, in_pixels};
use super::{NUMBER, ObjectLayer, SHOWN_FIELDS};
use crate::content::InputError;
use crate::export::error::refuse;
use crate::grid::{Grid, Pos, Size};
use crate::level::{Cell, Goods, Item, ItemSource, Monster, Stored};
use std::collections::{BTreeMap, BTreeSet};

const UNDO: &str = "undo that";

pub(super) fn read(
    map: &EditedMap,
    cells: &Grid<Option<Cell>>,
    level: &Stored,
    markers: &[Marker],
) -> Result<Edits, InputError> {
    let items = read_pictures(map, ObjectLayer::Items, level.items.len(), |sprite, at| {
        let Sprite::Item(kind) = sprite else { unreachable!("its layer was checked") };
        Item::loose(Goods::one(kind), at, ItemSource::Even)
    })?;
    let monsters =
        read_pictures(map, ObjectLayer::Monsters, level.monsters.len(), |sprite, at| {
            let Sprite::Monster(kind) = sprite else { unreachable!("its layer was checked") };
            Monster::lone(kind, at)
        })?;
    let mut edits = Edits::new(items, monsters);
    let layers =
        [ObjectLayer::Sectors, ObjectLayer::Machines, ObjectLayer::Gates, ObjectLayer::Openers];
    for layer in layers {
        let found = read_markers(map, layer, markers, &mut edits)?;
        if !layer.is_fixed() {
            for (marker, object) in found {
                check_tile(map, cells, marker, &object, edits.moved(marker.cells[0]))?;
            }
        }
    }
    Ok(edits)
}

/// The items or the monsters of a layer: first those of the `count` that were exported, in their
/// old order, and then new ones. A copy has the number of its original, and is the younger object.
fn read_pictures<T: serde::Serialize + serde::de::DeserializeOwned + schemars::JsonSchema>(
    map: &EditedMap,
    layer: ObjectLayer,
    count: usize,
    make: impl Fn(Sprite, Pos) -> T,
) -> Result<Vec<Placed<T>>, InputError> {
    let read = |object: &Object| {
        let (sprite, at) = read_picture(map, layer, object)?;
        overlay(make(sprite, at), SHOWN_FIELDS, &without(&object.properties, NUMBER))
    };
    let mut unseen: BTreeSet<_> = (0..count).collect();
    let mut all = Vec::new();
    for object in map.objects(layer)? {
        let thing = read(&object).map_err(|error| error.within(title(&object, layer)))?;
        let old_id = number(&object).and_then(|number| unseen.take(&number));
        all.push(Placed { thing, old_id });
    }
    all.sort_by_key(|placed| placed.old_id.unwrap_or(count));
    Ok(all)
}

/// What a tile object shows, and its cell.
fn read_picture(
    map: &EditedMap,
    layer: ObjectLayer,
    object: &Object,
) -> Result<(Sprite, Pos), InputError> {
    let Some(gid) = object.gid else { return refuse("it is no tile object", "use Insert Tile") };
    let sprite = map.sprite(gid, layer.word())?;
    let name = sprite.name(map.content);
    if !object.name.is_empty() && object.name != name {
        return refuse(format!("its picture is of `{name}`"), "rename it, or replace its tile");
    }
    if object.rotation != 0.0 || object.shape != rectangle(Pos::new(1, 1), object.tile_size) {
        return refuse("it was turned or resized", "make it upright and one cell large");
    }
    let at = cell_of(object);
    if !map.size.contains(at) {
        return refuse("it is off the map", "move it on");
    }
    Ok((sprite, at))
}

/// Pairs each object of a layer with its marker, and notes those that were moved.
fn read_markers<'m, 'o>(
    map: &EditedMap<'o>,
    layer: ObjectLayer,
    markers: &'m [Marker],
    edits: &mut Edits,
) -> Result<Vec<(&'m Marker, Object<'o>)>, InputError> {
    let own = markers.iter().filter(|marker| marker.layer == layer);
    let mut unseen: BTreeMap<_, _> = own.map(|marker| (marker.number, marker)).collect();
    let mut found = Vec::new();
    for object in map.objects(layer)? {
        let Some(marker) = number(&object).and_then(|number| unseen.remove(&number)) else {
            let title = title(&object, layer);
            let cause = format!("{title} is new, and only the generator makes {}", layer.word());
            return refuse(cause, "delete it, or move it to a `notes` layer");
        };
        let offset = offset(map, marker, &object).map_err(|error| error.within(marker.title()))?;
        edits.move_marker(marker, offset)?;
        found.push((marker, object));
    }
    // The opener of an item may go with its item.
    let items_left: BTreeSet<_> = edits.items.iter().filter_map(|placed| placed.old_id).collect();
    let is_needed = |marker: &&Marker| marker.item.is_none_or(|item| items_left.contains(&item.0));
    if let Some(marker) = unseen.into_values().find(is_needed) {
        return refuse(format!("{} was deleted, and the level needs it", marker.title()), UNDO);
    }
    Ok(found)
}

/// How far a shape was moved, if that is all that was done to it.
fn offset(map: &EditedMap, marker: &Marker, object: &Object) -> Result<Pos, InputError> {
    let is_corner =
        |pos: &Pos| (0..=map.size.width).contains(&pos.x) && (0..=map.size.height).contains(&pos.y);
    if marker.cells.is_empty() || !marker.cells.iter().all(is_corner) {
        return refuse("it is damaged in the map's `record`", "restore that property");
    }
    check_unchanged(marker, object)?;
    let offset = cell_of(object) - marker.bounds().min;
    if marker.layer.is_fixed() {
        if offset != Pos::ZERO {
            return refuse("it was moved, but only shows what was built", "move it back");
        }
    } else if !marker
        .cells
        .iter()
        .all(|&pos| map.size.contains(pos) && map.size.contains(pos + offset))
    {
        return refuse("it is off the map", "move it on");
    }
    Ok(offset)
}

/// Whether an object has the shape, the name and the properties of its marker.
fn check_unchanged(marker: &Marker, object: &Object) -> Result<(), InputError> {
    let bounds = marker.bounds();
    let corners = marker.cells.iter().map(|&pos| in_pixels(pos - bounds.min, object.tile_size));
    let polygon = ObjectShape::Polygon(corners.map(|Pos { x, y }| (x as f32, y as f32)).collect());
    let is_same_shape = object.shape == polygon
        || object.shape == rectangle(bounds.end - bounds.min, object.tile_size);
    if !is_same_shape || object.rotation != 0.0 || object.gid.is_some() {
        return refuse("it was turned or reshaped", UNDO);
    }
    if object.name != fit_for_xml(&marker.name) {
        return refuse("it was renamed, which changes nothing", UNDO);
    }
    // The tile that it lies on may be changed.
    let mut expected = marker.properties.clone();
    if let (Some(own), Some(given)) = (expected.get_mut(TILE), object.properties.get(TILE))
        && own.is_string()
    {
        *own = given.clone();
    }
    match first_changed_or_added(&expected, &object.properties) {
        Some(name) => {
            refuse(format!("it has another `{name}`, which only shows what was built"), UNDO)
        }
        None => Ok(()),
    }
}

/// A gate or an opener lies on the tile that its object names.
fn check_tile(
    map: &EditedMap,
    cells: &Grid<Option<Cell>>,
    marker: &Marker,
    object: &Object,
    at: Pos,
) -> Result<(), InputError> {
    let Some(name) = object.properties.get(TILE) else { return Ok(()) };
    let title = marker.title();
    let Some(name) = name.as_str() else {
        return refuse(format!("the `{TILE}` of {title} is no text"), "make it the name of a tile");
    };
    let tile = map.content.tiles.find(name).map_err(|error| error.within(&title))?;
    if !has_tile(cells, at, tile) {
        let mend = format!(
            "paint it there, move the object onto it, or set the object's `{TILE}` to what is there now"
        );
        return refuse(format!("{title} needs tile `{name}` at {at}"), mend);
    }
    Ok(())
}

fn without(properties: &Properties, name: &str) -> Properties {
    let mut rest = properties.clone();
    rest.remove(name);
    rest
}

fn number(object: &Object) -> Option<usize> {
    object.properties.get(NUMBER)?.as_u64()?.try_into().ok()
}

/// The cell that is nearest to an object's top left corner.
fn cell_of(object: &Object) -> Pos {
    const FAR_OFF: i32 = i16::MAX as i32;
    let in_cells = |pixels: f32, side: i32| {
        let cells = (pixels / side as f32).round();
        if cells.abs() < FAR_OFF as f32 { cells as i32 } else { FAR_OFF }
    };
    let Size { width, height } = object.tile_size;
    let corner = Pos::new(in_cells(object.x, width), in_cells(object.y, height));
    // Tiled places a picture by its bottom left corner.
    if object.gid.is_some() { corner - Pos::new(0, 1) } else { corner }
}

fn rectangle(cells: Pos, tile_size: Size) -> ObjectShape {
    let Pos { x, y } = in_pixels(cells, tile_size);
    ObjectShape::Rectangle { width: x as f32, height: y as f32 }
}

fn title(object: &Object, layer: ObjectLayer) -> String {
    let name = if object.name.is_empty() { String::new() } else { format!(" `{}`", object.name) };
    format!("object {}{name} at {} in layer `{}`", object.id, cell_of(object), layer.word())
}
