//! Writing the map.

use super::marks::Mark;
use super::objects::FIXED;
use super::properties::{Fields, fields, flatten, json_text, legible};
use super::sheet::{self, Entry, pixels};
use super::{CELL, Group, NUMBER, Record};
use crate::content::{AnyId, Content, Id, Layer, Profile};
use crate::export::Stamp;
use crate::export::json::rows_used;
use crate::grid::Pos;
use crate::level::{Level, Stacks, Stored};
use crate::proof::{self, Fault};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use serde::Serialize;
use serde_json::json;
use std::io;
use tiled::PropertyValue;

type Xml = Writer<Vec<u8>>;
type Attributes = Vec<(&'static str, String)>;

/// `attributes![x = 1, y = 2]`, from any values that can be displayed.
macro_rules! attributes {
    ($($name:tt = $value:expr),* $(,)?) => {
        vec![$((stringify!($name), legible(&$value.to_string()))),*]
    };
}

/// The level as a Tiled map. `tileset_image` is where the picture from [`tileset`](super::tileset)
/// lies, relative to the map. Only a sound level has the gates and openers that go in it.
pub fn tmx(level: &Level, tileset_image: &str) -> Result<String, Fault> {
    let (content, solution) = (level.content(), proof::solve(level)?);
    let mut stored = Stored::from(level);
    let tiles = content.tiles.iter().map(|(id, _)| AnyId::from(id));
    let items = content.items.iter().map(|(id, _)| id.into());
    let monsters = content.monsters.iter().map(|(id, _)| id.into());
    let rows = tiles.chain(items).chain(monsters).chain(rows_used(level, &stored));
    let definitions = json_text(&content.definitions_of(rows));
    stored.tiles = Stacks::default();
    let text = content.naming(|| {
        let record = Record { marks: Mark::all(level, &stored, &solution), level: stored };
        let mut properties = fields(Stamp::of(content));
        properties.extend(fields(json!({
            "seed": record.level.seed, "depth": level.depth, "profile": level.profile,
            "definitions": definitions, "record": json_text(&record),
        })));
        properties.extend(extras(content, level.profile));
        let map = Map { level, entries: Entry::all(content), marks: record.marks };
        map.write(&properties, tileset_image)
    });
    let text = text.expect("memory can be written to");
    Ok(String::from_utf8(text).expect("only text was written") + "\n")
}

/// The `extra` tables that belong to the whole map.
pub(super) fn extras(content: &Content, profile: Id<Profile>) -> Fields {
    fields(json!({ "pack.extra": content.pack.extra(), "profile.extra": content[profile].extra() }))
}

struct Map<'a> {
    level: &'a Level,
    entries: Vec<Entry>,
    marks: Vec<Mark>,
}

struct Object {
    attributes: Attributes,
    properties: Fields,
    /// None for a rectangle or a picture.
    polygon: Option<Attributes>,
}

impl Map<'_> {
    fn write(&self, properties: &Fields, image: &str) -> io::Result<Vec<u8>> {
        let (size, groups) = (self.level.size(), Group::ALL.map(|group| self.objects(group)));
        let map = attributes![
            version = "1.8",
            orientation = "orthogonal",
            renderorder = "right-down",
            width = size.width,
            height = size.height,
            tilewidth = CELL.width,
            tileheight = CELL.height,
            infinite = 0,
            backgroundcolor = "#000000",
            nextlayerid = Layer::ALL.len() + Group::ALL.len() + 1,
            nextobjectid = groups.iter().map(Vec::len).sum::<usize>() + 1,
        ];
        let mut xml = Writer::new_with_indent(Vec::new(), ' ', 1);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        element(&mut xml, "map", &map, |xml| {
            write_properties(xml, properties)?;
            self.write_tileset(xml, image)?;
            Layer::ALL.into_iter().try_for_each(|layer| self.write_tiles(xml, layer))?;
            let mut ids = 1..;
            let mut groups = Group::ALL.into_iter().zip(groups);
            groups.try_for_each(|(group, objects)| write_group(xml, group, objects, &mut ids))
        })?;
        Ok(xml.into_inner())
    }

    fn gid(&self, entry: Entry) -> usize {
        self.entries.binary_search(&entry).expect("every row has an entry") + 1
    }

    fn write_tileset(&self, xml: &mut Xml, image: &str) -> io::Result<()> {
        let (content, size) = (self.level.content(), sheet::size(&self.entries));
        let tileset = attributes![
            firstgid = 1,
            name = content.pack.title,
            tilewidth = CELL.width,
            tileheight = CELL.height,
            tilecount = size.area(),
            columns = size.width,
        ];
        element(xml, "tileset", &tileset, |xml| {
            let end = pixels(size.rect().end);
            empty(xml, "image", &attributes![source = image, width = end.x, height = end.y])?;
            self.entries.iter().enumerate().try_for_each(|(id, entry)| {
                element(xml, "tile", &attributes![id = id, type = entry.class()], |xml| {
                    write_properties(xml, &entry.properties(content))
                })
            })
        })
    }

    fn write_tiles(&self, xml: &mut Xml, layer: Layer) -> io::Result<()> {
        let size = self.level.size();
        let gid = |x, y| {
            let tile = self.level.terrain.cell(Pos::new(x, y)).tile(layer);
            tile.map_or(0, |tile| self.gid(Entry::Tile(layer, tile))).to_string()
        };
        let row = |y| Vec::from_iter((0..size.width).map(|x| gid(x, y))).join(",");
        let rows = format!("\n{}\n", Vec::from_iter((0..size.height).map(row)).join(",\n"));
        let attributes = attributes![
            id = layer as usize + 1,
            name = layer.word(),
            width = size.width,
            height = size.height,
        ];
        element(xml, "layer", &attributes, |xml| {
            let data = xml.create_element("data").with_attribute(("encoding", "csv"));
            data.write_text_content(BytesText::new(&rows)).map(drop)
        })
    }

    fn objects(&self, group: Group) -> Vec<Object> {
        match group {
            Group::Items => (self.level.items.iter().enumerate())
                .map(|(id, item)| self.picture(Entry::Item(item.goods.kind), id, item.at, item))
                .collect(),
            Group::Monsters => (self.level.monsters.iter().enumerate())
                .map(|(id, it)| self.picture(Entry::Monster(it.kind), id, it.at, it))
                .collect(),
            _ => self.marks.iter().filter(|mark| mark.group == group).map(shape).collect(),
        }
    }

    fn picture(&self, entry: Entry, number: usize, at: Pos, thing: impl Serialize) -> Object {
        let mut properties = fields(thing);
        properties.retain(|name, _| !FIXED.contains(&name.as_str()));
        properties.insert(NUMBER.into(), number.into());
        // Tiled places a picture by its bottom left corner.
        let corner = pixels(at + Pos::new(0, 1));
        let attributes = attributes![
            name = entry.name(self.level.content()),
            gid = self.gid(entry),
            x = corner.x,
            y = corner.y,
            width = CELL.width,
            height = CELL.height,
        ];
        Object { attributes, properties, polygon: None }
    }
}

fn shape(mark: &Mark) -> Object {
    let frame = mark.frame();
    let (corner, span) = (pixels(frame.min), pixels(frame.end - frame.min));
    let mut attributes = attributes![name = mark.name, x = corner.x, y = corner.y];
    let polygon = if mark.group == Group::Sectors {
        let points = mark.cells.iter().map(|&pos| pixels(pos - frame.min));
        let points: Vec<_> = points.map(|Pos { x, y }| format!("{x},{y}")).collect();
        Some(attributes![points = points.join(" ")])
    } else {
        attributes.extend(attributes![width = span.x, height = span.y]);
        None
    };
    Object { attributes, properties: mark.properties.clone(), polygon }
}

fn write_group(
    xml: &mut Xml,
    group: Group,
    objects: Vec<Object>,
    ids: &mut impl Iterator<Item = usize>,
) -> io::Result<()> {
    let (color, opacity) = match group {
        Group::Sectors => ("#70a0ff", 0.3),
        Group::Machines => ("#40e0c0", 0.5),
        Group::Gates => ("#ff40ff", 1.0),
        Group::Openers => ("#ffe040", 1.0),
        Group::Items | Group::Monsters => ("#ffffff", 1.0),
    };
    let attributes = attributes![
        id = Layer::ALL.len() + group as usize + 1,
        name = group.word(),
        color = color,
        opacity = opacity,
        locked = u8::from(group.is_fixed()),
    ];
    element(xml, "objectgroup", &attributes, |xml| {
        objects.into_iter().zip(ids).try_for_each(|(object, id)| {
            element(xml, "object", &[attributes![id = id], object.attributes].concat(), |xml| {
                write_properties(xml, &object.properties)?;
                object.polygon.iter().try_for_each(|points| empty(xml, "polygon", points))
            })
        })
    })
}

fn write_properties(xml: &mut Xml, fields: &Fields) -> io::Result<()> {
    element(xml, "properties", &Vec::new(), |xml| {
        flatten(fields).into_iter().try_for_each(|(name, value)| {
            let typed = match value {
                PropertyValue::BoolValue(truth) => attributes![type = "bool", value = truth],
                PropertyValue::IntValue(whole) => attributes![type = "int", value = whole],
                PropertyValue::FloatValue(real) => attributes![type = "float", value = real],
                PropertyValue::StringValue(text) => attributes![value = text],
                other => unreachable!("no field is flattened to {other:?}"),
            };
            empty(xml, "property", &[attributes![name = name], typed].concat())
        })
    })
}

fn element(
    xml: &mut Xml,
    name: &str,
    attributes: &Attributes,
    inside: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    xml.create_element(name).with_attributes(pairs(attributes)).write_inner_content(inside)?;
    Ok(())
}

fn empty(xml: &mut Xml, name: &str, attributes: &Attributes) -> io::Result<()> {
    xml.create_element(name).with_attributes(pairs(attributes)).write_empty().map(drop)
}

fn pairs(attributes: &Attributes) -> impl Iterator<Item = (&str, &str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}
