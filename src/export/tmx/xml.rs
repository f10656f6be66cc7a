//! From the text of a map to a tree of elements, without the designer's notes.

use crate::content::InputError;
use crate::export::error::refuse;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::fmt::Display;

/// The elements that are layers of a map, or groups of them.
pub(super) const LAYER_TAGS: [&str; 4] = ["layer", "objectgroup", "imagelayer", "group"];
/// Twice what a level with the most items and monsters has.
const MOST_ELEMENTS: usize = 4_000_000;
const DEEPEST: usize = 100;
pub(super) const SAVE_AGAIN: &str = "save the map from Tiled again";

#[derive(Default)]
pub(super) struct Element {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// In the `data` of a layer that has an element for each cell, their numbers as CSV.
    pub text: String,
}

/// The outermost element. Layers and groups whose names start with `notes` are left out unread.
pub(super) fn parse(text: &str) -> Result<Element, InputError> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    read_tree(&mut reader).map_err(|error| {
        let read = &text.as_bytes()[..(reader.buffer_position() as usize).min(text.len())];
        let line = read.iter().filter(|&&byte| byte == b'\n').count() + 1;
        error.within(format_args!("line {line}"))
    })
}

fn read_tree(reader: &mut Reader<&[u8]>) -> Result<Element, InputError> {
    // The element being read, and those around it.
    let mut current = Element::default();
    let mut outer: Vec<Element> = Vec::new();
    let mut count = 0;
    loop {
        match reader.read_event().map_err(broken)? {
            Event::Start(tag) => {
                let element = Element::of(&tag)?;
                if element.is_notes() {
                    reader.read_to_end(tag.name()).map_err(broken)?;
                } else if current.tag == "data" && element.tag == "tile" {
                    current.text += element.attribute("gid").unwrap_or("0");
                    current.text.push(',');
                    reader.read_to_end(tag.name()).map_err(broken)?;
                } else {
                    count += 1;
                    check_limits(count, outer.len())?;
                    outer.push(std::mem::replace(&mut current, element));
                }
            }
            Event::End(_) => {
                let Some(mut parent) = outer.pop() else { return Err(broken("a stray end tag")) };
                if outer.is_empty() {
                    return Ok(current);
                }
                parent.children.push(current);
                current = parent;
            }
            Event::Text(text) => current.text += &text.xml10_content(),
            Event::CData(text) => current.text += &text.xml10_content(),
            Event::GeneralRef(name) => {
                current.text +=
                    &unescape(&format!("&{};", name.xml10_content())).map_err(broken)?;
            }
            Event::Eof => return refuse("the file ends in the middle of the map", SAVE_AGAIN),
            _ => {}
        }
    }
}

fn check_limits(count: usize, depth: usize) -> Result<(), InputError> {
    if count > MOST_ELEMENTS || depth > DEEPEST {
        let cause =
            format!("the map has over {MOST_ELEMENTS} elements, or nests over {DEEPEST} deep");
        return refuse(cause, "move what is no part of the level into a `notes` group");
    }
    Ok(())
}

fn broken(why: impl Display) -> InputError {
    InputError::new(format!("its XML is broken ({why})"), SAVE_AGAIN)
}

impl Element {
    fn of(tag: &BytesStart) -> Result<Element, InputError> {
        let mut attributes = Vec::new();
        // The check for a repeated attribute would take a time that grows with their square.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(broken)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(broken)?;
            attributes.push((attribute.key.as_ref().to_owned(), value.into_owned()));
        }
        Ok(Element { tag: tag.local_name().as_ref().to_owned(), attributes, ..Element::default() })
    }

    fn is_notes(&self) -> bool {
        LAYER_TAGS.contains(&self.tag.as_str()) && self.name().to_lowercase().starts_with("notes")
    }

    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }

    /// Its `name` attribute; empty if it has none.
    pub fn name(&self) -> &str {
        self.attribute("name").unwrap_or_default()
    }

    /// An attribute that is a number; 0 if it is left out.
    pub fn number<T: std::str::FromStr + Default>(&self, key: &str) -> Result<T, InputError> {
        let Some(text) = self.attribute(key) else { return Ok(T::default()) };
        let cause =
            || format!("the `{key}` of a `<{}>` is `{text}`, which is no such number", self.tag);
        text.parse().map_err(|_| InputError::new(cause(), SAVE_AGAIN))
    }

    pub fn children<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child<'a>(&'a self, tag: &'a str) -> Option<&'a Element> {
        self.children(tag).next()
    }
}
