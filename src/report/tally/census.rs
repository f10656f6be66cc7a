//! What is counted in one level.

use crate::Dungeon;
use crate::content::{AnyId, Category, Content, Id, Layer, Profile, Traits};
use crate::level::{Item, ItemSource, Level, Origin};

/// The rows that appear in a level, and the draws that chose them.
pub struct Census<'a> {
    content: &'a Content,
    /// Each with a number of times. A row may be listed more than once.
    pub rows: Vec<(AnyId, u64)>,
    /// The pool of each draw.
    pub draws: Vec<Pool<'a>>,
}

/// Rows that are drawn against each other by weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pool<'a> {
    Profiles,
    Plots(Id<Profile>),
    Lakes(Id<Profile>),
    Hordes(Id<Profile>),
    Mutations,
    /// The unmetered items of a category.
    Items(Id<Category>),
    Rooms(Id<Profile>),
    Machines {
        profile: Id<Profile>,
        role: &'a str,
    },
}

impl<'a> Census<'a> {
    /// `placed` is all that was placed while the level was built, in order.
    pub fn of(
        content: &'a Content,
        dungeon: &Dungeon,
        level: &Level,
        placed: &[Origin],
    ) -> Census<'a> {
        let mut census = Census { content, rows: Vec::new(), draws: Vec::new() };
        census.add(level.profile, (!content[level.profile].unique).then_some(Pool::Profiles));
        if let Some(plot) = level.plot.as_ref().and_then(|plot| content.plots.id(&plot.name)) {
            census.add(plot, (!content[plot].unique).then_some(Pool::Plots(level.profile)));
        }
        census.add_tiles(level);
        census.add_placed(level, placed);
        census.add_items(level);
        census.add_monsters(level);
        census.add_machines(dungeon, level);
        census
    }

    /// Adds one appearance of a row, with the pool that it was drawn from, if any.
    fn add(&mut self, row: impl Into<AnyId>, pool: Option<Pool<'a>>) {
        self.rows.push((row.into(), 1));
        self.draws.extend(pool);
    }

    /// A tile appears once for each of its cells.
    fn add_tiles(&mut self, level: &Level) {
        let mut cell_counts = vec![0; self.content.tiles.iter().len()];
        for row in level.terrain.rows() {
            for same in row.chunk_by(|a, b| a == b) {
                for layer in [Layer::Ground, Layer::Liquid, Layer::Surface] {
                    if let Some(tile) = same[0].tile(layer) {
                        cell_counts[tile.index()] += same.len() as u64;
                    }
                }
            }
        }
        for ((tile, _), count) in self.content.tiles.iter().zip(cell_counts) {
            if count > 0 {
                self.rows.push((tile.into(), count));
            }
        }
    }

    fn add_placed(&mut self, level: &Level, placed: &[Origin]) {
        for (nth, &origin) in placed.iter().enumerate() {
            match origin {
                // The first room is drawn from a list of its own.
                Origin::Room(room) if nth == 0 => self.add(room, None),
                Origin::Room(room) => self.add(room, Some(Pool::Rooms(level.profile))),
                Origin::Lake(lake) => self.add(lake, Some(Pool::Lakes(level.profile))),
                Origin::Furnishing(row) => self.add(row, None),
                Origin::Autogenerator(row) => self.add(row, None),
                _ => {}
            }
        }
    }

    fn add_items(&mut self, level: &Level) {
        for item in &level.items {
            let kind = &self.content[item.goods.kind];
            let is_drawn = kind.meter.is_none() && item.source != ItemSource::Prop;
            self.add(item.goods.kind, is_drawn.then_some(Pool::Items(kind.category)));
            if let Some(rune) = item.goods.rune {
                self.add(rune, None);
            }
        }
    }

    /// A horde and its mutation appear once, however many members it has.
    fn add_monsters(&mut self, level: &Level) {
        let hordes = level.monsters.chunk_by(|a, b| {
            a.horde == b.horde && a.machine == b.machine && a.horde_kind == b.horde_kind
        });
        for members in hordes {
            for monster in members {
                self.add(monster.kind, None);
            }
            let leader = &members[0];
            if let Some(horde) = leader.horde_kind {
                let is_roaming = leader.horde.is_some() && !self.content[horde].unique;
                self.add(horde, is_roaming.then_some(Pool::Hordes(level.profile)));
            }
            if let Some(mutation) = leader.mutation {
                self.add(mutation, Some(Pool::Mutations));
            }
        }
    }

    /// A machine was drawn for the role that its parent or its quota asked for, or else for its first.
    fn add_machines(&mut self, dungeon: &Dungeon, level: &Level) {
        let content = self.content;
        let mut planned = Vec::new();
        if let Some(page) = dungeon.plan().page(level.address()) {
            planned.extend(&page.vaults);
        }
        for machine in &level.machines {
            let mut roles = content[machine.kind].role.split(' ');
            let role = if let Some(parent) = machine.parent {
                let parent = &content[level.machines[parent].kind];
                roles.find(|&role| parent.calls().any(|call| &*call.role == role))
            } else if let Some(nth) = planned.iter().position(|vault| vault.machine == machine.kind)
            {
                planned.remove(nth).quota.map(|quota| &*content[quota].machine.role)
            } else {
                roles.next()
            };
            let pool = role.map(|role| Pool::Machines { profile: level.profile, role });
            self.add(machine.kind, pool.filter(|_| !content[machine.kind].unique));
        }
    }
}

/// Something that is measured of each level.
#[derive(Clone, Copy)]
pub struct Figure {
    /// One word, for the head of a column.
    pub name: &'static str,
    pub caption: &'static str,
    pub measure: fn(&Level) -> usize,
}

pub const FIGURES: [Figure; 12] = [
    Figure {
        name: "open",
        caption: "Open cells",
        measure: |level| level.size().area() - cells_with(level, Traits::SOLID),
    },
    Figure {
        name: "lake",
        caption: "Deep or harmful cells",
        measure: |level| level.terrain.having(Traits::DEEP | Traits::HAZARD).count(),
    },
    Figure {
        name: "growth",
        caption: "Overgrown cells",
        measure: |level| cells_with(level, Traits::COVERED),
    },
    Figure {
        name: "traps",
        caption: "Trapped cells",
        measure: |level| cells_with(level, Traits::TRAP),
    },
    Figure { name: "doors", caption: "Doors", measure: |level| cells_with(level, Traits::DOOR) },
    Figure {
        name: "secret",
        caption: "Secret doors",
        measure: |level| cells_with(level, Traits::SECRET),
    },
    Figure {
        name: "zones",
        caption: "Locked zones",
        measure: |level| level.locks.iter().filter(|lock| lock.zone.is_some()).count(),
    },
    Figure { name: "machines", caption: "Machines", measure: |level| level.machines.len() },
    Figure {
        name: "prizes",
        caption: "Prizes",
        measure: |level| items_where(level, |item| item.source == ItemSource::Reward),
    },
    Figure {
        name: "items",
        caption: "Other loot",
        measure: |level| {
            items_where(level, |item| item.machine.is_none() && item.source != ItemSource::Prop)
        },
    },
    Figure { name: "hordes", caption: "Hordes", measure: roaming_hordes },
    Figure { name: "monsters", caption: "Monsters", measure: |level| level.monsters.len() },
];

fn cells_with(level: &Level, one_trait: Traits) -> usize {
    level.terrain.mask(one_trait).count()
}

fn items_where(level: &Level, test: fn(&Item) -> bool) -> usize {
    level.items.iter().filter(|item| test(item)).count()
}

fn roaming_hordes(level: &Level) -> usize {
    let last = level.monsters.iter().filter_map(|monster| monster.horde).max();
    last.map_or(0, |last| last.0 + 1)
}
