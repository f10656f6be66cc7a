//! Reading the object layers: what was moved, added and deleted.

use super::edits::{Edits, Placed};
use super::marks::{Mark, TILE};
use super::properties::{difference, legible, overlay};
use super::read::{Canvas, has_tile};
use super::sheet::{Entry, pixels};
use super::{CELL, Group, NUMBER};
use crate::grid::{Grid, Pos};
use crate::level::{Cell, Goods, Item, ItemSource, Monster, Stored};
use std::collections::BTreeMap;
use tiled::{Object, ObjectShape, Properties, PropertyValue};

/// The fields of an item or a monster that its object shows by its picture and its place.
pub(super) const FIXED: &[&str] = &["kind", "at", "carrier"];

pub(super) fn read(
    canvas: &Canvas,
    cells: &Grid<Option<Cell>>,
    level: &Stored,
    marks: &[Mark],
) -> Result<Edits, String> {
    let items = pictures(canvas, Group::Items, level.items.len(), |entry, at, given| {
        let Entry::Item(kind) = entry else { unreachable!("its layer was checked") };
        let goods = Goods::one(kind);
        overlay(Item::loose(goods, at, ItemSource::Even), FIXED, given)
    })?;
    let monsters = pictures(canvas, Group::Monsters, level.monsters.len(), |entry, at, given| {
        let Entry::Monster(kind) = entry else { unreachable!("its layer was checked") };
        overlay(Monster::lone(kind, at), FIXED, given)
    })?;
    let mut edits = Edits { items, monsters, moves: BTreeMap::new(), taken_along: BTreeMap::new() };
    for group in [Group::Sectors, Group::Machines, Group::Gates, Group::Openers] {
        let marks = marks.iter().filter(|mark| mark.group == group);
        let mut left: BTreeMap<_, _> = marks.map(|mark| (mark.number, mark)).collect();
        let mut placed = Vec::new();
        for object in canvas.objects(group)? {
            let mark = number(&object).and_then(|number| left.remove(&number)).ok_or(format!(
                "{} is new, and only the generator makes {}; delete it",
                title(&object, group),
                group.word()
            ))?;
            let offset = offset(canvas, mark, &object);
            let offset = offset.map_err(|why| format!("{} {why}", mark.title()))?;
            edits.follow(mark, offset)?;
            placed.push((mark, object));
        }
        let is_gone = |item| edits.items.iter().all(|placed| placed.was != Some(item));
        if let Some(mark) = left.values().find(|mark| !mark.item.is_some_and(is_gone)) {
            return Err(format!("{} was deleted, and the level needs it; undo that", mark.title()));
        }
        for (mark, object) in placed.iter().filter(|(mark, ..)| !mark.group.is_fixed()) {
            check_tile(canvas, cells, mark, object, edits.moved(mark.cells[0]))?;
        }
    }
    Ok(edits)
}

/// The items or the monsters of a layer: first those of the `count` that were exported, in their
/// old order, and then new ones. A copy has the number of its original, and is the younger object.
fn pictures<T>(
    canvas: &Canvas,
    group: Group,
    count: usize,
    make: impl Fn(Entry, Pos, &Properties) -> Result<T, String>,
) -> Result<Vec<Placed<T>>, String> {
    let read = |object: &Object| {
        let tile = object.tile_data().ok_or("it is no tile object; use Insert Tile")?;
        let flips = [tile.flip_h, tile.flip_v, tile.flip_d];
        let entry = canvas.entry(tile.id(), flips, group.word())?;
        let name = entry.name(canvas.content);
        if !object.name.is_empty() && object.name != legible(name) {
            return Err(format!("its picture is of `{name}`; rename it, or replace its tile"));
        }
        if object.rotation != 0.0 || !has_span(object, Pos::new(1, 1)) {
            return Err("it was turned or resized; make it upright and one cell large".into());
        }
        let at = corner(object) - Pos::new(0, 1);
        if !canvas.size.contains(at) {
            return Err("it is off the map; move it on".into());
        }
        let mut given = object.properties.clone();
        given.remove(NUMBER);
        make(entry, at, &given)
    };
    let (mut all, mut is_seen) = (Vec::new(), vec![false; count]);
    for object in canvas.objects(group)? {
        let thing = read(&object).map_err(|why| format!("{}: {why}", title(&object, group)))?;
        let was = number(&object)
            .filter(|&old| is_seen.get_mut(old).is_some_and(|it| !std::mem::replace(it, true)));
        all.push(Placed { thing, was });
    }
    all.sort_by_key(|placed| placed.was.unwrap_or(count));
    Ok(all)
}

/// How far a shape was moved, if that is all that was done to it.
fn offset(canvas: &Canvas, mark: &Mark, object: &Object) -> Result<Pos, String> {
    if mark.cells.is_empty() || !mark.cells.iter().all(|&pos| is_corner(canvas, pos)) {
        return Err("is damaged in the map's `record`; restore that property".into());
    }
    let frame = mark.frame();
    let is_same_shape = match &object.shape {
        ObjectShape::Polygon { points } => {
            let own = mark.cells.iter().map(|&pos| pixels(pos - frame.min));
            own.map(|Pos { x, y }| (x as f32, y as f32)).eq(points.iter().copied())
        }
        _ => has_span(object, frame.end - frame.min),
    };
    if !is_same_shape || object.rotation != 0.0 {
        return Err("was turned or reshaped; undo that".into());
    }
    if object.name != legible(&mark.name) {
        return Err("was renamed, which changes nothing; undo that".into());
    }
    let (mut own, mut given) = (mark.properties.clone(), object.properties.clone());
    if own.get(TILE).is_some_and(|tile| tile.is_string()) && given.remove(TILE).is_some() {
        own.remove(TILE);
    }
    if let Some(name) = difference(&own, &given) {
        return Err(format!("has another `{name}`, which only shows what was built; undo that"));
    }
    let offset = corner(object) - frame.min;
    if mark.group.is_fixed() {
        let why = "was moved, but only shows what was built; move it back";
        return if offset == Pos::ZERO { Ok(offset) } else { Err(why.into()) };
    }
    let is_on_map = |&pos: &Pos| canvas.size.contains(pos) && canvas.size.contains(pos + offset);
    mark.cells.iter().all(is_on_map).then_some(offset).ok_or("is off the map; move it on".into())
}

/// A gate or an opener lies on the tile that its object names.
fn check_tile(
    canvas: &Canvas,
    cells: &Grid<Option<Cell>>,
    mark: &Mark,
    object: &Object,
    at: Pos,
) -> Result<(), String> {
    let title = mark.title();
    let name = match object.properties.get(TILE) {
        None => return Ok(()),
        Some(PropertyValue::StringValue(name)) => name,
        Some(_) => return Err(format!("{title}: make its `{TILE}` the name of a tile")),
    };
    let tile = canvas.content.tiles.find(name).map_err(|why| format!("{title}: {why}"))?;
    if has_tile(cells, at, tile) {
        return Ok(());
    }
    Err(format!(
        "{title} needs tile `{name}` at {at}; paint it there, move the object onto it, or set the \
         object's `{TILE}` to what is there now"
    ))
}

fn number(object: &Object) -> Option<usize> {
    match object.properties.get(NUMBER)? {
        PropertyValue::IntValue(number) => usize::try_from(*number).ok(),
        _ => None,
    }
}

/// The corner of cells that is nearest to an object's position.
fn corner(object: &Object) -> Pos {
    let cells = |pixels: f32, side: i32| match (pixels / side as f32).round() {
        cells if cells.abs() < i16::MAX.into() => cells as i32,
        _ => i16::MAX.into(),
    };
    Pos::new(cells(object.x, CELL.width), cells(object.y, CELL.height))
}

fn is_corner(canvas: &Canvas, pos: Pos) -> bool {
    (0..=canvas.size.width).contains(&pos.x) && (0..=canvas.size.height).contains(&pos.y)
}

fn has_span(object: &Object, cells: Pos) -> bool {
    let Pos { x, y } = pixels(cells);
    object.shape == ObjectShape::Rect { width: x as f32, height: y as f32 }
}

fn title(object: &Object, group: Group) -> String {
    let at = corner(object) - Pos::new(0, object.tile_data().is_some().into());
    let name = if object.name.is_empty() { String::new() } else { format!(" `{}`", object.name) };
    format!("object {}{name} at {at} in layer `{}`", object.id(), group.word())
}
