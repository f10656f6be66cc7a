//! A user's own tileset. Its pictures stand for rows by name, so it outlives any change to the pack.

use super::properties::read_properties;
use super::tileset::{Sprite, check_placement, class_of};
use super::xml::{self, Element};
use crate::content::{Content, InputError};
use crate::export::error::refuse;
use crate::export::without_bom;
use crate::grid::Size;
use std::collections::BTreeMap;

/// Far more than any pack has rows, and few enough that no picture's number meets Tiled's flags.
const MOST_PICTURES: u32 = 1 << 24;

/// A Tiled tileset of your own. A picture with a `name` property stands for the tile, item or monster
/// of that name. If its class is `tile`, `item` or `monster`, it stands only for that.
pub struct Art {
    pub(super) tileset: Element,
    tile_size: Size,
    /// By class and name. The class is empty for a picture that suits any.
    pictures: BTreeMap<(String, String), u32>,
}

impl Art {
    /// From a tileset (TSX), or from a map (TMX) that has one embedded: its last with any `name`.
    pub fn read(text: &str) -> Result<Art, InputError> {
        let text = without_bom(text).trim_start();
        if !text.starts_with('<') {
            return refuse("it is no Tiled tileset", "in Tiled, save the tileset as TSX (.tsx)");
        }
        let root = xml::parse(text)?;
        let mut tilesets = if root.tag == "map" { root.children } else { vec![root] };
        tilesets.retain(|it| it.tag == "tileset" && named_pictures(it).next().is_some());
        let Some(tileset) = tilesets.pop() else {
            let mend = "give each picture a `name` property, with the name of its row";
            return refuse("it has no picture with a `name`", mend);
        };
        check_placement(&tileset)?;
        let mut pictures = BTreeMap::new();
        for (tile, class, name) in named_pictures(&tileset) {
            let id = tile.number("id")?;
            if id >= MOST_PICTURES {
                return refuse(format!("`{name}` is picture {id}"), "use a smaller tileset");
            }
            pictures.entry((class.to_owned(), name)).or_insert(id);
        }
        let tile_size = Size::new(tileset.number("tilewidth")?, tileset.number("tileheight")?);
        Ok(Art { tileset, tile_size, pictures })
    }

    /// The pixels of each picture.
    pub fn tile_size(&self) -> Size {
        self.tile_size
    }

    /// Changes the path of each image, which must be relative to the map that it goes in.
    pub fn move_images(&mut self, mut moved: impl FnMut(&str) -> String) {
        let mut pending = vec![&mut self.tileset];
        while let Some(element) = pending.pop() {
            if element.tag == "image" {
                for (_, path) in element.attributes.iter_mut().filter(|(key, _)| key == "source") {
                    *path = moved(path);
                }
            }
            pending.extend(&mut element.children);
        }
    }

    /// The names of its pictures that stand for nothing in some content.
    pub fn unknown_names(&self, content: &Content) -> Vec<&str> {
        let is_known = |(class, name): &&(String, String)| {
            let mut classes =
                Sprite::CLASSES.into_iter().filter(|it| class.is_empty() || it == class);
            classes.any(|class| Sprite::named(class, name, content).is_ok())
        };
        self.pictures.keys().filter(|key| !is_known(key)).map(|(_, name)| name.as_str()).collect()
    }

    /// The id of its picture of a row.
    pub(super) fn picture_of(&self, sprite: Sprite, content: &Content) -> Option<u32> {
        let key = |class: &str| (class.to_owned(), sprite.name(content).to_owned());
        self.pictures.get(&key(sprite.class())).or_else(|| self.pictures.get(&key(""))).copied()
    }
}

/// Each `<tile>` that has a name, with its class if that is the word of a table, and that name.
pub(super) fn named_pictures(tileset: &Element) -> impl Iterator<Item = (&Element, &str, String)> {
    tileset.children("tile").filter_map(|tile| {
        let name = read_properties(tile).get("name")?.as_str()?.trim().to_owned();
        let is_its_class = |class: &&str| class.eq_ignore_ascii_case(class_of(tile));
        Some((tile, Sprite::CLASSES.into_iter().find(is_its_class).unwrap_or_default(), name))
    })
}
