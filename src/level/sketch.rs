//! Levels drawn as text, for tests. A tile is drawn with its glyph in the frozen pack, and so is
//! an item or a monster, which stands on floor.

use super::{Goods, Item, ItemSource, Level, Monster, Origin, Terrain};
use crate::content::{Content, Id, Source};
use crate::grid::{Pos, Size};

/// The frozen pack, with a mod laid over it.
pub fn content(changes: &str) -> Content {
    let pack = Source::from_text("frozen", include_str!("../../tests/packs/frozen/pack.toml"));
    Content::load(&pack, &[Source::from_text("changes", changes)]).unwrap()
}

pub fn level(picture: &str) -> Level {
    level_of(&content(""), picture)
}

pub fn level_of(content: &Content, picture: &str) -> Level {
    let rows: Vec<Vec<_>> = picture.split_whitespace().map(|row| row.chars().collect()).collect();
    let size = Size::new(rows[0].len() as i32, rows.len() as i32);
    let (profile, floor) = (Id::new(0), content.tiles.id("floor").unwrap());
    let terrain = Terrain::new(content, size, floor);
    let (items, monsters) = (Vec::new(), Vec::new());
    let mut level =
        Level { seed: 0, depth: 2, profile, terrain, up: Pos::ZERO, down: None, items, monsters };
    for at in size.rect().cells() {
        let glyph = rows[at.y as usize][at.x as usize];
        let tile =
            content.tiles.iter().find(|(_, tile)| tile.glyph.is_some_and(|own| own.0 == glyph));
        let item = content.items.iter().find(|(_, item)| content[item.category].glyph.0 == glyph);
        let monster = content.monsters.iter().find(|(_, monster)| monster.glyph.0 == glyph);
        match (tile, item, monster) {
            (Some((tile, _)), ..) => level.terrain.put(at, &[tile], Origin::Rock),
            (_, Some((kind, _)), _) => {
                let goods = Goods { kind, quantity: 1, enchantment: 0 };
                level.items.push(Item { goods, at, source: ItemSource::Lottery });
            }
            (.., Some((kind, _))) => {
                level.monsters.push(Monster {
                    kind,
                    at,
                    horde: 0,
                    horde_kind: Id::new(0),
                    mutation: None,
                });
            }
            _ => panic!("nothing is drawn as {glyph}"),
        }
        match glyph {
            '<' => level.up = at,
            '>' => level.down = Some(at),
            _ => {}
        }
    }
    level
}

/// Checks that the uppermost tiles of a level are as drawn.
#[track_caller]
pub fn assert_drawn(level: &Level, picture: &str) {
    let glyph =
        |pos| level.terrain.cell(pos).tiles().rev().find_map(|tile| level.content()[tile].glyph);
    let row = |y| (0..level.size().width).filter_map(|x| Some(glyph(Pos::new(x, y))?.0)).collect();
    let drawn: Vec<String> = (0..level.size().height).map(row).collect();
    assert!(drawn.iter().eq(picture.split_whitespace()), "the level is:\n{}", drawn.join("\n"));
}
