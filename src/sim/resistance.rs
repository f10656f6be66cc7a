//! The cells that resist loose effects: those of items, creatures and tiles, which no proof foresees.
//! A staff may grow ferns on any floor, but not over the powder trail that leads to a key.

use super::{Floor, GameEvent, Scene};
use crate::content::{Cue, Id, Property, Tile, Traits};
use crate::grid::Pos;
use crate::level::{Act, Cell, WireId};
use crate::rules;
use std::collections::BTreeSet;

impl Scene {
    /// Lays a tile for a loose effect, unless that would ruin the cell.
    pub(super) fn lay_loosely(&mut self, pos: Pos, tile: Id<Tile>) {
        if self.floor.lay_unless_ruinous(pos, tile) {
            return;
        }
        let old = self.floor.level.terrain.cell(pos);
        let event = GameEvent::Resisted(self.floor.seeming(pos, old.top()));
        // One spread may meet many such cells, and a word of it would give a secret away.
        let is_news = self.messages.back().is_none_or(|last| last.event != event);
        if is_news && self.floor.sight.has(pos) && !self.floor.hides_something(pos) {
            self.tell(event);
        }
    }
}

impl Floor {
    /// Lays a tile for a loose effect. False if the cell resists.
    pub(super) fn lay_unless_ruinous(&mut self, pos: Pos, tile: Id<Tile>) -> bool {
        let old = *self.level.terrain.cell(pos);
        let new = rules::laid(self.level.content(), old, tile);
        let resists = new != old && self.is_ruined_by(pos, &new);
        if !resists {
            self.set(pos, new);
        }
        !resists
    }

    /// Whether a cell is counted on, and would no longer serve as `new`.
    fn is_ruined_by(&self, pos: Pos, new: &Cell) -> bool {
        let content = self.level.content();
        let old = self.level.terrain.cell(pos);
        let is_safe = |cell: &Cell| !cell.traits().intersects(Traits::UNSAFE);
        let is_stand = |cell: &Cell| cell.tiles().any(|tile| content[tile].is(Property::Stand));
        let readiness = |cell: &Cell| rules::fuel(content, cell).map(|burns| burns.chance.0);
        let loses_footing = (is_safe(old) && !is_safe(new))
            || (rules::is_open_ground(old.traits()) && !rules::is_open_ground(new.traits()));
        let loses_stand = is_stand(old) && !is_stand(new) && self.thing_at(pos).is_some();
        let loses_fuel = readiness(new) < readiness(old) && self.is_fuse(pos);
        let is_trigger = self.wires_at(pos).iter().any(|&wire| self.may_fire_again(wire));
        loses_footing || loses_stand || loses_fuel || is_trigger
    }

    fn may_fire_again(&self, id: WireId) -> bool {
        let wires = &self.level.wires;
        !self.has_fired(id)
            || wires[id].repeats
            || wires.iter().any(|wire| wire.logic.resets.contains(&id))
    }

    /// Whether fuel that always catches joins a cell to a fence, to a cell whose burning a wire waits
    /// for, or to one that a wire lights.
    fn is_fuse(&self, start: Pos) -> bool {
        let terrain = &self.level.terrain;
        let acts = self.level.wires.iter().flat_map(|wire| &wire.acts);
        let sparks: BTreeSet<_> =
            acts.filter(|act| matches!(act, Act::Ignite(_))).flat_map(Act::cells).collect();
        let is_fence = |pos| {
            terrain.traits(pos).contains(Traits::SOLID | Traits::FUEL)
                && self.level.machine_at(pos).is_some()
        };
        let is_awaited = |pos| {
            let mut wires = self.wires_at(pos).iter();
            wires.any(|&id| self.level.wires[id].trigger.is_cued(Cue::Burned, pos))
        };
        let is_an_end = |pos: Pos| is_fence(pos) || is_awaited(pos) || sparks.contains(&pos);
        if is_an_end(start) {
            return true;
        }
        let mut met = BTreeSet::from([start]);
        let mut pending = Vec::from_iter(rules::always_catches(terrain, start).then_some(start));
        while let Some(pos) = pending.pop() {
            for side in pos.beside() {
                if is_an_end(side) {
                    return true;
                }
                if rules::always_catches(terrain, side) && met.insert(side) {
                    pending.push(side);
                }
            }
        }
        false
    }
}
