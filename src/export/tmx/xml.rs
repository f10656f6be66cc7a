//! From text to a [`tiled::Map`], around what that crate cannot read or would panic on.
//!
//! It has no XML layer encoding, so such a layer is rewritten as CSV. It counts a layer's cells
//! only in an infinite map, so each layer is handed over as the one chunk of such a map.

use crate::grid::Size;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, Writer};
use std::error::Error;
use std::io::{self, Cursor};
use std::path::Path;

type Outcome<T> = Result<T, Box<dyn Error>>;

pub(super) fn parse(text: &str) -> Result<tiled::Map, String> {
    let text = rewrite(&text.replace("\r\n", "\n")).map_err(|why| why.to_string())?;
    // Nothing else is asked for: a tileset or a template in another file has been refused.
    let open = |_: &Path| io::Result::Ok(Cursor::new(text.as_slice()));
    tiled::Loader::with_reader(open).load_tmx_map("map.tmx").map_err(|why| match why {
        tiled::Error::InvalidTileFound => {
            "a tile layer has fewer cells than the map; save the map from Tiled again".into()
        }
        why => format!("it is not a sound Tiled map: {why}"),
    })
}

fn rewrite(text: &str) -> Outcome<Vec<u8>> {
    let (mut reader, mut writer) = (Reader::from_str(text), Writer::new(Vec::new()));
    reader.config_mut().expand_empty_elements = true;
    let mut size = None;
    loop {
        let tag = match next(&mut reader)? {
            Event::Eof => return Ok(writer.into_inner()),
            Event::Start(tag) => tag,
            other => {
                writer.write_event(other)?;
                continue;
            }
        };
        let tag = match (tag.local_name().as_ref(), size) {
            ("map", None) => {
                size = Some(size_of(&tag)?);
                as_infinite(&tag)?
            }
            ("data", Some(size)) => {
                write_chunk(&mut reader, &mut writer, &tag, size)?;
                continue;
            }
            (_, Some(size)) => check(&tag, size).map(|()| tag.borrow())?,
            (_, None) => return Err("it is XML, but not a Tiled map".into()),
        };
        writer.write_event(Event::Start(tag))?;
    }
}

fn next<'a>(reader: &mut Reader<&'a [u8]>) -> Outcome<Event<'a>> {
    let event = reader.read_event();
    Ok(event.map_err(|why| format!("its XML breaks at byte {}: {why}", reader.error_position()))?)
}

fn attribute(tag: &BytesStart, name: &str) -> Outcome<Option<String>> {
    Ok(tag.try_get_attribute(name)?.map(|attribute| attribute.value.into_owned()))
}

fn size_of(tag: &BytesStart) -> Outcome<Size> {
    let side = |name| -> Outcome<i32> {
        let side = attribute(tag, name)?.and_then(|side| side.parse().ok());
        let side = side.filter(|side| (1..=Size::LONGEST).contains(side));
        Ok(side.ok_or(format!("the {name} of a map or a layer must be 1 to {}", Size::LONGEST))?)
    };
    Ok(Size::new(side("width")?, side("height")?))
}

fn as_infinite<'a>(map: &'a BytesStart) -> Outcome<BytesStart<'a>> {
    if attribute(map, "infinite")?.is_some_and(|infinite| infinite != "0") {
        return Err("the map is infinite; turn Infinite off in Map > Map Properties".into());
    }
    let mut attributes = map.attributes().collect::<Result<Vec<_>, _>>()?;
    attributes.retain(|attribute| attribute.key.as_ref() != "infinite");
    Ok(BytesStart::new("map").with_attributes(attributes).with_attributes([("infinite", "1")]))
}

fn check(tag: &BytesStart, size: Size) -> Outcome<()> {
    // Ids are sixteen bits, for each of tiles, items and monsters.
    const MOST_TILES: u32 = 4 << 16;
    let name = attribute(tag, "name")?.unwrap_or_default();
    let why = match tag.local_name().as_ref() {
        "layer" if size_of(tag)? != size => format!("layer `{name}` is not {size}, as the map is"),
        "group" => format!("`{name}` is a group layer; move its layers out, and delete it"),
        "chunk" => "a layer is in chunks; save the map from Tiled with Infinite off".into(),
        "tileset" => {
            let count = attribute(tag, "tilecount")?.and_then(|count| count.parse().ok());
            let is_whole = count.is_some_and(|count: u32| count <= MOST_TILES)
                && attribute(tag, "columns")?.is_some();
            match attribute(tag, "source")? {
                Some(file) => format!("tileset `{file}` is another file; embed it or remove it"),
                None if is_whole => return Ok(()),
                None => format!("tileset `{name}` has a wrong `tilecount` or no `columns`"),
            }
        }
        _ => match attribute(tag, "template")? {
            Some(file) => format!("an object is made from template `{file}`; detach it"),
            None => return Ok(()),
        },
    };
    Err(why.into())
}

fn write_chunk(
    reader: &mut Reader<&[u8]>,
    writer: &mut Writer<Vec<u8>>,
    data: &BytesStart,
    size: Size,
) -> Outcome<()> {
    let (mut text, mut gids) = (String::new(), Vec::new());
    loop {
        match next(reader)? {
            Event::Start(tile) => {
                check(&tile, size)?;
                gids.push(attribute(&tile, "gid")?.unwrap_or("0".into()));
            }
            Event::Text(part) => text.push_str(&part.into_inner()),
            Event::End(end) if end.name() == data.name() => break,
            Event::Eof => return Err("the file ends in the middle of a layer".into()),
            _ => {}
        }
    }
    let mut data = data.borrow();
    let encoding = attribute(&data, "encoding")?;
    if encoding.is_none() {
        text = gids.join(",");
        data.push_attribute(("encoding", "csv"));
    }
    if encoding.is_none_or(|it| it == "csv") && text.split(',').count() > size.area() {
        return Err("a tile layer has more cells than the map; save it from Tiled again".into());
    }
    let (width, height) = (size.width.to_string(), size.height.to_string());
    writer.write_event(Event::Start(data.borrow()))?;
    (writer.create_element("chunk"))
        .with_attributes([("x", "0"), ("y", "0"), ("width", &width), ("height", &height)])
        .write_text_content(quick_xml::events::BytesText::from_escaped(text))?;
    Ok(writer.write_event(Event::End(data.to_end()))?)
}
