//! Whether all that a level names is there. A file may say anything, and a level's fields are open to
//! change, so this comes before anything is built from the one or asked of the other.

use super::{Item, Level, Lock, MachineId, Monster, OneWay, Wire, WireId};
use crate::grid::{Pos, Size};

/// The lists of a level, or of its stored form.
pub(crate) struct Lists<'a> {
    pub up: Pos,
    /// The cells of all other stairs.
    pub stairs: Vec<Pos>,
    pub items: &'a [Item],
    pub monsters: &'a [Monster],
    pub wires: &'a [Wire],
    pub locks: &'a [Lock],
    pub one_ways: &'a [OneWay],
    /// For each machine, the one that sent for it.
    pub parents: Vec<Option<MachineId>>,
}

/// Something that a level names, and does not have.
pub(crate) enum Gap {
    OffTheMap(Pos),
    /// The thing at a cell names an id that is past the end of its list.
    UnknownId {
        list: &'static str,
        id: usize,
        at: Pos,
    },
    /// A wire has no cause, or a number out of range.
    UnsoundWire {
        wire: WireId,
        at: Pos,
    },
}

impl Level {
    pub(crate) fn check_integrity(&self) -> Result<(), Gap> {
        let lists = Lists {
            up: self.up,
            stairs: self.down.into_iter().chain(self.side_stairs()).collect(),
            items: &self.items,
            monsters: &self.monsters,
            wires: &self.wires,
            locks: &self.locks,
            one_ways: &self.one_ways,
            parents: self.machines.iter().map(|machine| machine.parent).collect(),
        };
        lists.check(self.size())
    }
}

impl Lists<'_> {
    pub fn check(&self, size: Size) -> Result<(), Gap> {
        if let Some(pos) = self.cells().find(|&pos| !size.contains(pos)) {
            return Err(Gap::OffTheMap(pos));
        }
        self.check_wires()?;
        self.check_other_ids()
    }

    fn cells(&self) -> impl Iterator<Item = Pos> {
        let stairs = self.stairs.iter().copied().chain([self.up]);
        let items = self.items.iter().map(|item| item.at);
        let monsters = self.monsters.iter().flat_map(|it| it.post.into_iter().chain([it.at]));
        let wires = self.wires.iter().flat_map(Wire::cells);
        let locks = self.locks.iter();
        let locks = locks.flat_map(|lock| {
            let lists = [&lock.cells, &lock.far_side, &lock.other_ways];
            lists.into_iter().flatten().chain(&lock.before).chain([&lock.behind])
        });
        let one_ways = self.one_ways.iter().flat_map(|way| [way.at, way.from, way.to]);
        stairs.chain(items).chain(monsters).chain(wires).chain(locks.copied()).chain(one_ways)
    }

    fn check_wires(&self) -> Result<(), Gap> {
        for (nth, wire) in self.wires.iter().enumerate() {
            let at = wire.cells().next().unwrap_or(self.up);
            for key in wire.trigger.keys() {
                check_id("item", Some(key.0), self.items.len(), at)?;
            }
            for other in wire.logic.wires() {
                check_id("wire", Some(other.0), self.wires.len(), at)?;
            }
            self.check_owner(wire.machine, at)?;
            for cause in wire.trigger.causes() {
                check_id("earlier wire", Some(cause.0), nth, at)?;
            }
            if !wire.is_sound() {
                return Err(Gap::UnsoundWire { wire: WireId(nth), at });
            }
        }
        Ok(())
    }

    fn check_other_ids(&self) -> Result<(), Gap> {
        for item in self.items {
            check_id("item", item.choice.map(|id| id.0), self.items.len(), item.at)?;
            self.check_owner(item.machine, item.at)?;
        }
        for monster in self.monsters {
            self.check_owner(monster.machine, monster.at)?;
        }
        for (nth, parent) in self.parents.iter().enumerate() {
            check_id("earlier machine", parent.map(|id| id.0), nth, self.up)?;
        }
        for lock in self.locks {
            check_id("wire", lock.wire.map(|id| id.0), self.wires.len(), lock.behind)?;
        }
        Ok(())
    }

    fn check_owner(&self, machine: Option<MachineId>, at: Pos) -> Result<(), Gap> {
        check_id("machine", machine.map(|id| id.0), self.parents.len(), at)
    }
}

fn check_id(list: &'static str, id: Option<usize>, count: usize, at: Pos) -> Result<(), Gap> {
    match id {
        Some(id) if id >= count => Err(Gap::UnknownId { list, id, at }),
        Some(_) | None => Ok(()),
    }
}
