//! Levels drawn as text, for tests. A tile is drawn with its glyph in the frozen pack, and so is
//! an item or a monster, which stands on floor.

use super::*;
use crate::content::{Cue, Source};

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
    let mut level = Level::bare(0, 2, profile, terrain);
    for at in size.rect().cells() {
        let glyph = rows[at.y as usize][at.x as usize];
        let tile =
            content.tiles.iter().find(|(_, tile)| tile.glyph.is_some_and(|own| own.0 == glyph));
        let item = content.items.iter().find(|(_, item)| content[item.category].glyph.0 == glyph);
        let monster = content.monsters.iter().find(|(_, monster)| monster.glyph.0 == glyph);
        match (tile, item, monster) {
            (Some((tile, _)), ..) => level.terrain.put(at, &[tile], Origin::Rock),
            (_, Some((kind, _)), _) => {
                let goods = Goods::one(kind);
                let source =
                    if content[kind].vital { ItemSource::Prop } else { ItemSource::Lottery };
                level.items.push(Item::loose(goods, at, source));
            }
            (.., Some((kind, _))) => {
                level.monsters.push(Monster::lone(kind, at));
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

/// Wires for drawn levels. Tiles and items are named as in the frozen pack.
impl Level {
    /// With one more wire.
    pub fn wired(mut self, trigger: Trigger, acts: Vec<Act>) -> Level {
        self.wires.push(Wire::new(None, trigger, acts));
        self
    }

    /// With a cue at one cell laying a tile on others, a turn apart from `delay` on.
    pub fn changing(
        self,
        cue: Cue,
        at: [i32; 2],
        tile: &str,
        cells: &[[i32; 2]],
        delay: u32,
    ) -> Level {
        let tile = self.content().tiles.id(tile).unwrap();
        let cells = cells.iter().map(|&cell| pos(cell)).zip(delay..).collect();
        self.wired(on(cue, at), vec![Act::Change { tile, cells }])
    }

    /// With the item at one cell opening the gate at another.
    pub fn keyed(self, key: [i32; 2], gate: [i32; 2]) -> Level {
        let key = self.items.find_id(|item| item.at == pos(key)).unwrap();
        let tile = self.content().tiles.id("floor").unwrap();
        self.wired(
            Trigger::Key { key, cells: vec![pos(gate)] },
            vec![Act::Change { tile, cells: vec![(pos(gate), 0)] }],
        )
    }

    /// With the promise that a gate shuts a cell in.
    pub fn locking(mut self, gate: [i32; 2], behind: [i32; 2]) -> Level {
        self.locks.push(Lock::new(vec![pos(gate)], pos(behind)));
        self
    }

    /// As one machine that owns every cell, wire and item.
    pub fn owned(mut self) -> Level {
        self.machines.push(Machine {
            kind: Id::new(0),
            parent: None,
            cells: !Mask::new(self.size()),
        });
        self.wires.iter_mut().for_each(|wire| wire.machine = Some(MachineId(0)));
        self.items.iter_mut().for_each(|item| item.machine = Some(MachineId(0)));
        self
    }

    /// With a prop put on a cell.
    pub fn with_prop(mut self, kind: &str, at: [i32; 2]) -> Level {
        let goods = Goods::one(self.content().items.id(kind).unwrap());
        self.items.push(Item::loose(goods, pos(at), ItemSource::Prop));
        self
    }
}

pub fn pos([x, y]: [i32; 2]) -> Pos {
    Pos::new(x, y)
}

pub fn on(cue: Cue, at: [i32; 2]) -> Trigger {
    Trigger::On { cue, cells: vec![pos(at)] }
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
