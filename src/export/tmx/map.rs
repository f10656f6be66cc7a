//! Tiled's own format, as far as a level uses it: layers, their cells, and objects.

use super::checked_tile_size;
use super::properties::{Properties, read_properties};
use super::xml::{Element, LAYER_TAGS, SAVE_AGAIN};
use crate::content::InputError;
use crate::export::error::refuse;
use crate::grid::Size;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use std::collections::BTreeMap;
use std::io::{self, Read};

/// A picture's number among those of all the map's tilesets. 0 is none.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Gid(u32);

impl Gid {
    /// The highest bits say how the picture is flipped and turned.
    const FLIPS: u32 = 0xf << 28;

    pub fn number(self) -> u32 {
        self.0 & !Gid::FLIPS
    }

    pub fn is_flipped(self) -> bool {
        self.0 & Gid::FLIPS != 0
    }
}

/// The size of a map, if its grid is still that of an exported level.
pub(super) fn grid_size(map: &Element) -> Result<Size, InputError> {
    if map.attribute("infinite").is_some_and(|infinite| infinite != "0") {
        return refuse("the map is infinite", "turn Infinite off in Map > Map Properties");
    }
    if map.attribute("orientation") != Some("orthogonal") {
        return refuse("the map's grid was changed", "make the map orthogonal again");
    }
    Ok(Size::new(map.number("width")?, map.number("height")?))
}

/// The pixels of one of a map's cells.
pub(super) fn tile_size(map: &Element) -> Result<Size, InputError> {
    checked_tile_size(Size::new(map.number("tilewidth")?, map.number("tileheight")?))
}

/// The layers of a map, by name, out of any groups. Each must be one of those `known`.
pub(super) fn layers<'a>(
    map: &'a Element,
    known: &[&str],
) -> Result<BTreeMap<&'a str, &'a Element>, InputError> {
    let mut layers = BTreeMap::new();
    let mut pending: Vec<_> = map.children.iter().rev().collect();
    while let Some(layer) = pending.pop() {
        if !LAYER_TAGS.contains(&layer.tag.as_str()) {
            continue;
        }
        let name = layer.name();
        if layer.number::<f32>("offsetx")? != 0.0 || layer.number::<f32>("offsety")? != 0.0 {
            let mend = "set that to 0, and move what is in it instead";
            return refuse(format!("layer `{name}` has an offset"), mend);
        }
        if layer.tag == "group" {
            pending.extend(layer.children.iter().rev());
        } else if !known.contains(&name) {
            let cause = format!("layer `{name}` is none of {}", known.join(", "));
            return refuse(cause, "delete it, or start its name with `notes`");
        } else if layers.insert(name, layer).is_some() {
            return refuse(format!("layer `{name}` is there twice"), "merge the two");
        }
    }
    Ok(layers)
}

/// The cells of a tile layer, row by row. No more is unpacked than a map of this size can hold.
pub(super) fn cells(layer: &Element, size: Size) -> Result<Vec<Gid>, InputError> {
    let name = layer.name();
    let Some(data) = layer.child("data").filter(|data| data.child("chunk").is_none()) else {
        return refuse(format!("layer `{name}` is no plain tile layer"), "make it one again");
    };
    let enough = size.area() + 1;
    let cells = match data.attribute("encoding") {
        None | Some("csv") => read_csv(&data.text, enough),
        Some("base64") => read_base64(&data.text, data.attribute("compression"), enough),
        Some(other) => Err(io::Error::other(format!("there is no encoding `{other}`"))),
    };
    match cells {
        Ok(cells) if cells.len() == size.area() => Ok(cells),
        Ok(cells) => {
            let amount = if cells.len() < size.area() { "fewer" } else { "more" };
            refuse(format!("layer `{name}` has {amount} cells than the map"), SAVE_AGAIN)
        }
        Err(why) => refuse(format!("the cells of layer `{name}` are damaged ({why})"), SAVE_AGAIN),
    }
}

fn read_csv(text: &str, most_cells: usize) -> io::Result<Vec<Gid>> {
    let numbers = text.trim_end().split_terminator(',').take(most_cells);
    numbers.map(|number| number.trim().parse().map(Gid).map_err(io::Error::other)).collect()
}

fn read_base64(text: &str, compression: Option<&str>, most_cells: usize) -> io::Result<Vec<Gid>> {
    let digits: String = text.split_whitespace().collect();
    let packed = BASE64_STANDARD.decode(digits).map_err(io::Error::other)?;
    let unpacker: Box<dyn Read> = match compression {
        None | Some("") => Box::new(packed.as_slice()),
        Some("gzip") => Box::new(GzDecoder::new(packed.as_slice())),
        Some("zlib") => Box::new(ZlibDecoder::new(packed.as_slice())),
        Some("zstd") => Box::new(zstd::Decoder::with_buffer(packed.as_slice())?),
        Some(other) => return Err(io::Error::other(format!("there is no compression `{other}`"))),
    };
    let mut bytes = Vec::new();
    unpacker.take((most_cells * size_of::<u32>()) as u64).read_to_end(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().map(|&word| Gid(u32::from_le_bytes(word))).collect())
}

/// An object of an object layer. Its lengths are in pixels.
pub(super) struct Object<'a> {
    pub id: u32,
    pub name: &'a str,
    /// Its picture, if it is a tile object.
    pub gid: Option<Gid>,
    pub x: f32,
    pub y: f32,
    pub rotation: f32,
    pub shape: ObjectShape,
    pub properties: Properties,
    /// The pixels of a cell of its map.
    pub tile_size: Size,
}

#[derive(PartialEq)]
pub(super) enum ObjectShape {
    Rectangle { width: f32, height: f32 },
    Polygon(Vec<(f32, f32)>),
    Other,
}

/// The objects of a layer, oldest first.
pub(super) fn objects(layer: &Element, tile_size: Size) -> Result<Vec<Object<'_>>, InputError> {
    if layer.tag != "objectgroup" {
        let cause = format!("layer `{}` is no object layer", layer.name());
        return refuse(cause, "make it one again");
    }
    let objects = layer.children("object").map(|object| Object::of(object, tile_size));
    let mut objects = objects.collect::<Result<Vec<_>, _>>()?;
    objects.sort_by_key(|object| object.id);
    Ok(objects)
}

impl Object<'_> {
    fn of(element: &Element, tile_size: Size) -> Result<Object<'_>, InputError> {
        if let Some(file) = element.attribute("template") {
            return refuse(format!("an object is made from template `{file}`"), "detach it");
        }
        let gid = Gid(element.number("gid")?);
        Ok(Object {
            id: element.number("id")?,
            name: element.name(),
            gid: (gid.number() != 0).then_some(gid),
            x: element.number("x")?,
            y: element.number("y")?,
            rotation: element.number("rotation")?,
            shape: ObjectShape::of(element)?,
            properties: read_properties(element),
            tile_size,
        })
    }
}

impl ObjectShape {
    fn of(object: &Element) -> Result<ObjectShape, InputError> {
        let Some(shape) = object.children.iter().find(|child| child.tag != "properties") else {
            let width = object.number("width")?;
            let height = object.number("height")?;
            return Ok(ObjectShape::Rectangle { width, height });
        };
        let read_point = |point: &str| {
            let (x, y) = point.split_once(',')?;
            Some((x.parse().ok()?, y.parse().ok()?))
        };
        let points = shape.attribute("points").unwrap_or_default().split_whitespace();
        Ok(match points.map(read_point).collect() {
            Some(points) if shape.tag == "polygon" => ObjectShape::Polygon(points),
            _ => ObjectShape::Other,
        })
    }
}
