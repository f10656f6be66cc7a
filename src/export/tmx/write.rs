//! Writing a map.

use super::markers::Marker;
use super::properties::{Fields, fields, fit_for_xml, flatten, json_text};
use super::tileset::{Sprite, in_pixels, size_in_cells};
use super::xml::Element;
use super::{NUMBER, ObjectLayer, Original, SHOWN_FIELDS, TmxStyle};
use crate::content::{Content, Id, Layer, Profile};
use crate::export::stamp::{Stamp, rows_to_edit_with};
use crate::grid::{Pos, Size};
use crate::level::{Level, Stacks, Stored};
use crate::proof::Fault;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use serde::Serialize;
use serde_json::{Value, json};
use std::io;

type Xml = Writer<Vec<u8>>;
type Attributes = Vec<(&'static str, String)>;

/// `attributes![x = 1, y = 2]`, from any values that can be displayed.
macro_rules! attributes {
    ($($name:tt = $value:expr),* $(,)?) => {
        vec![$((stringify!($name), fit_for_xml(&$value.to_string()))),*]
    };
}

/// The level as a Tiled map. `tileset_image` is where the picture from [`tileset`](super::tileset())
/// lies, relative to the map. Only a sound level has the gates and openers that go in it.
pub fn tmx(level: &Level, tileset_image: &str) -> Result<String, Fault> {
    tmx_with(level, tileset_image, &TmxStyle::default())
}

/// As [`tmx()`], at another tile size or with art of your own. The picture at `tileset_image` is that
/// from [`tileset_with`](super::tileset_with).
pub fn tmx_with(level: &Level, tileset_image: &str, style: &TmxStyle) -> Result<String, Fault> {
    let content = level.content();
    let routes = level.routes()?;
    let mut stored = Stored::from(level);
    let definitions = rows_to_edit_with(level, &stored);
    stored.set_tiles(Stacks::default());
    let markers = Marker::all(level, &stored, &routes);
    let original =
        Original { level: stored, markers, tile_size: style.tile_size, row_ids: definitions.ids() };
    let bytes = content.naming(|| {
        let mut properties = fields(Stamp::of(level));
        properties.extend(fields(json!({
            "seed": original.level.seed, "depth": level.address().depth, "profile": level.profile,
            "definitions": json_text(&definitions), "record": json_text(&original),
        })));
        if let Some(branch) = level.address().branch {
            properties.extend(fields(json!({ "branch": branch, "difficulty": level.depth })));
        }
        properties.extend(map_extras(content, level.profile));
        let sprites = Sprite::all(content);
        let gids = gids(&sprites, content, style);
        let map = MapWriter { level, style, sprites, gids, markers: &original.markers };
        map.write(&properties, tileset_image)
    });
    let bytes = bytes.expect("memory can be written to");
    Ok(String::from_utf8(bytes).expect("only text was written") + "\n")
}

/// The `extra` fields that belong to the whole map.
pub(super) fn map_extras(content: &Content, profile: Id<Profile>) -> Fields {
    fields(json!({ "pack.extra": content.pack.extra(), "profile.extra": content[profile].extra() }))
}

/// The number of each sprite's picture: that in the art, if it has one, or else the map's own.
fn gids(sprites: &[Sprite], content: &Content, style: &TmxStyle) -> Vec<usize> {
    let gid = |(nth, &sprite): (usize, &Sprite)| {
        let in_art = style.art.as_ref().and_then(|art| art.picture_of(sprite, content));
        in_art.map_or(nth + 1, |id| first_gid_of_art(sprites) + id as usize)
    };
    sprites.iter().enumerate().map(gid).collect()
}

fn first_gid_of_art(sprites: &[Sprite]) -> usize {
    size_in_cells(sprites).area() + 1
}

struct MapWriter<'a> {
    level: &'a Level,
    style: &'a TmxStyle,
    sprites: Vec<Sprite>,
    /// For each of those.
    gids: Vec<usize>,
    markers: &'a [Marker],
}

struct NewObject {
    attributes: Attributes,
    properties: Fields,
    /// None for a rectangle or a picture.
    polygon: Option<Attributes>,
}

impl MapWriter<'_> {
    fn write(&self, properties: &Fields, image: &str) -> io::Result<Vec<u8>> {
        let size = self.level.size();
        let objects = ObjectLayer::ALL.map(|layer| self.objects(layer));
        let map = attributes![
            version = "1.8",
            orientation = "orthogonal",
            renderorder = "right-down",
            width = size.width,
            height = size.height,
            tilewidth = self.style.tile_size.width,
            tileheight = self.style.tile_size.height,
            infinite = 0,
            backgroundcolor = "#000000",
            nextlayerid = Layer::ALL.len() + ObjectLayer::ALL.len() + 1,
            nextobjectid = objects.iter().map(Vec::len).sum::<usize>() + 1,
        ];
        let mut xml = Writer::new_with_indent(Vec::new(), ' ', 1);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        element(&mut xml, "map", &map, |xml| {
            write_properties(xml, properties)?;
            self.write_tileset(xml, image)?;
            if let Some(art) = &self.style.art {
                copy(xml, &art.tileset, &attributes![firstgid = first_gid_of_art(&self.sprites)])?;
            }
            for layer in Layer::ALL {
                self.write_tiles(xml, layer)?;
            }
            let mut next_id = 1;
            for (layer, objects) in ObjectLayer::ALL.into_iter().zip(&objects) {
                write_objects(xml, layer, objects, next_id)?;
                next_id += objects.len();
            }
            Ok(())
        })?;
        Ok(xml.into_inner())
    }

    fn gid(&self, sprite: Sprite) -> usize {
        self.gids[self.sprites.binary_search(&sprite).expect("every row has a picture")]
    }

    fn write_tileset(&self, xml: &mut Xml, image: &str) -> io::Result<()> {
        let content = self.level.content();
        let size = size_in_cells(&self.sprites);
        let tileset = attributes![
            firstgid = 1,
            name = content.pack.title,
            tilewidth = self.style.tile_size.width,
            tileheight = self.style.tile_size.height,
            tilecount = size.area(),
            columns = size.width,
        ];
        element(xml, "tileset", &tileset, |xml| {
            let end = in_pixels(size.rect().end, self.style.tile_size);
            empty(xml, "image", &attributes![source = image, width = end.x, height = end.y])?;
            for (id, sprite) in self.sprites.iter().enumerate() {
                element(xml, "tile", &attributes![id = id, type = sprite.class()], |xml| {
                    write_properties(xml, &sprite.properties(content))
                })?;
            }
            Ok(())
        })
    }

    fn write_tiles(&self, xml: &mut Xml, layer: Layer) -> io::Result<()> {
        let size = self.level.size();
        let mut rows = Vec::new();
        for cells in self.level.terrain.rows() {
            let tiles = cells.iter().map(|cell| cell.tile(layer));
            let gids = tiles.map(|tile| tile.map_or(0, |tile| self.gid(Sprite::Tile(layer, tile))));
            rows.push(gids.map(|gid| gid.to_string()).collect::<Vec<_>>().join(","));
        }
        let csv = format!("\n{}\n", rows.join(",\n"));
        let attributes = attributes![
            id = layer as usize + 1,
            name = layer.word(),
            width = size.width,
            height = size.height,
        ];
        element(xml, "layer", &attributes, |xml| {
            let data = xml.create_element("data").with_attribute(("encoding", "csv"));
            data.write_text_content(BytesText::new(&csv))?;
            Ok(())
        })
    }

    fn objects(&self, layer: ObjectLayer) -> Vec<NewObject> {
        let mut objects = Vec::new();
        if layer == ObjectLayer::Items {
            for (id, item) in self.level.items.iter().enumerate() {
                objects.push(self.picture(Sprite::Item(item.goods.kind), id, item.at, item));
            }
        } else if layer == ObjectLayer::Monsters {
            for (id, monster) in self.level.monsters.iter().enumerate() {
                objects.push(self.picture(Sprite::Monster(monster.kind), id, monster.at, monster));
            }
        } else {
            let markers = self.markers.iter().filter(|marker| marker.layer == layer);
            objects.extend(markers.map(|marker| shape(marker, self.style.tile_size)));
        }
        objects
    }

    fn picture(&self, sprite: Sprite, number: usize, at: Pos, thing: impl Serialize) -> NewObject {
        let mut properties = fields(thing);
        properties.retain(|name, _| !SHOWN_FIELDS.contains(&name.as_str()));
        properties.insert(NUMBER.into(), number.into());
        // Tiled places a picture by its bottom left corner.
        let corner = in_pixels(at + Pos::new(0, 1), self.style.tile_size);
        let attributes = attributes![
            name = sprite.name(self.level.content()),
            gid = self.gid(sprite),
            x = corner.x,
            y = corner.y,
            width = self.style.tile_size.width,
            height = self.style.tile_size.height,
        ];
        NewObject { attributes, properties, polygon: None }
    }
}

fn shape(marker: &Marker, tile_size: Size) -> NewObject {
    let bounds = marker.bounds();
    let corner = in_pixels(bounds.min, tile_size);
    let mut object = NewObject {
        attributes: attributes![name = marker.name, x = corner.x, y = corner.y],
        properties: marker.properties.clone(),
        polygon: None,
    };
    if marker.layer == ObjectLayer::Sectors {
        let points = marker.cells.iter().map(|&pos| in_pixels(pos - bounds.min, tile_size));
        let points: Vec<_> = points.map(|Pos { x, y }| format!("{x},{y}")).collect();
        object.polygon = Some(attributes![points = points.join(" ")]);
    } else {
        let span = in_pixels(bounds.end - bounds.min, tile_size);
        object.attributes.extend(attributes![width = span.x, height = span.y]);
    }
    object
}

fn write_objects(
    xml: &mut Xml,
    layer: ObjectLayer,
    objects: &[NewObject],
    first_id: usize,
) -> io::Result<()> {
    let (color, opacity) = match layer {
        ObjectLayer::Sectors => ("#70a0ff", 0.3),
        ObjectLayer::Machines => ("#40e0c0", 0.5),
        ObjectLayer::Gates => ("#ff40ff", 1.0),
        ObjectLayer::Openers => ("#ffe040", 1.0),
        ObjectLayer::Items | ObjectLayer::Monsters => ("#ffffff", 1.0),
    };
    let attributes = attributes![
        id = Layer::ALL.len() + layer as usize + 1,
        name = layer.word(),
        color = color,
        opacity = opacity,
        locked = u8::from(layer.is_fixed()),
    ];
    element(xml, "objectgroup", &attributes, |xml| {
        for (object, id) in objects.iter().zip(first_id..) {
            write_object(xml, object, id)?;
        }
        Ok(())
    })
}

fn write_object(xml: &mut Xml, object: &NewObject, id: usize) -> io::Result<()> {
    let mut attributes = attributes![id = id];
    attributes.extend_from_slice(&object.attributes);
    element(xml, "object", &attributes, |xml| {
        write_properties(xml, &object.properties)?;
        match &object.polygon {
            Some(points) => empty(xml, "polygon", points),
            None => Ok(()),
        }
    })
}

fn write_properties(xml: &mut Xml, fields: &Fields) -> io::Result<()> {
    element(xml, "properties", &Vec::new(), |xml| {
        for (name, value) in flatten(fields) {
            let attributes = match (&value, value.as_f64()) {
                (Value::String(text), _) => attributes![name = name, value = text],
                (_, Some(real)) if value.is_f64() => {
                    attributes![name = name, type = "float", value = real]
                }
                (_, Some(_)) => attributes![name = name, type = "int", value = value],
                (_, None) => attributes![name = name, type = "bool", value = value],
            };
            empty(xml, "property", &attributes)?;
        }
        Ok(())
    })
}

fn element(
    xml: &mut Xml,
    tag: &str,
    attributes: &Attributes,
    inside: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    xml.create_element(tag).with_attributes(pairs(attributes)).write_inner_content(inside)?;
    Ok(())
}

/// Writes an element that was read, with some attributes in place of its own.
fn copy(xml: &mut Xml, from: &Element, given: &Attributes) -> io::Result<()> {
    let own = from.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    let kept = own.filter(|(name, _)| given.iter().all(|(other, _)| other != name));
    let start = xml.create_element(from.tag.as_str()).with_attributes(pairs(given).chain(kept));
    if !from.children.is_empty() {
        start.write_inner_content(|xml| {
            from.children.iter().try_for_each(|child| copy(xml, child, &Vec::new()))
        })?;
    } else if from.text.trim().is_empty() {
        start.write_empty()?;
    } else {
        start.write_text_content(BytesText::new(&from.text))?;
    }
    Ok(())
}

fn empty(xml: &mut Xml, tag: &str, attributes: &Attributes) -> io::Result<()> {
    xml.create_element(tag).with_attributes(pairs(attributes)).write_empty()?;
    Ok(())
}

fn pairs(attributes: &Attributes) -> impl Iterator<Item = (&str, &str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}
