//! Where a player stands to take, pull, throw, or lead a guardian.

use super::circuit::Deed;
use super::explore::Explorer;
use super::{DeedId, Means, Move, Reliance};
use crate::content::{Cue, Property, Traits};
use crate::grid::{Mask, Pos, Rect};
use crate::level::{ItemSource, Terrain, WireId, WithIds};
use crate::rules;

/// The most positions looked at for a way to lead a guardian.
const MOST_GUARDIAN_POSITIONS: usize = 600;
/// A potion must last this many times the walk across its machine: there and back, and as long
/// again for what is done there.
const CROSSINGS_PER_POTION: i32 = 3;

/// How a deed can be done.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    /// The one of its cells that is used.
    pub at: Pos,
    /// Where the player stands.
    pub from: Pos,
    /// The deed that takes the key or the tool.
    pub with: Option<DeedId>,
}

impl Explorer<'_> {
    /// How to do a deed from some `ground`, with no tool.
    pub fn bare_stance(&self, id: DeedId, ground: &Mask) -> Option<Stance> {
        let terrain = &self.level.terrain;
        let deed = &self.circuit.deeds[id];
        match deed.means {
            Means::Take(item) if self.must_wait(item) => None,
            Means::Take(_) => first_stance(deed, None, |at| standing_place(terrain, ground, at)),
            Means::Unlock { wire } => first_stance(deed, Some(self.key_in_hand(wire)?), |at| {
                let can_turn_it =
                    |&from: &Pos| ground.has(from) && !self.level.gives_to_a_push(at, from);
                if terrain.is(at, Traits::SOLID) {
                    at.beside().into_iter().find(can_turn_it)
                } else {
                    None
                }
            }),
            Means::Cue(cue) => first_stance(deed, None, |at| self.cue_place(id, cue, at, ground)),
            Means::Burn { .. } | Means::Cross { .. } => None,
        }
    }

    /// The taking of the key that the game would use on a wire's lock.
    pub fn key_in_hand(&self, wire: WireId) -> Option<DeedId> {
        let keys = self.level.wires[wire].trigger.keys().iter();
        keys.filter_map(|&key| self.circuit.taking(key)).find(|&key| self.holds(key))
    }

    /// Where to stand to make a cue happen at a cell, with no tool.
    fn cue_place(&self, deed: DeedId, cue: Cue, at: Pos, ground: &Mask) -> Option<Pos> {
        let terrain = &self.level.terrain;
        let may_search = self.reliance != Reliance::SureWays;
        let is_footing = |pos| ground.has(pos) && !self.aloft.has(pos);
        match cue {
            Cue::Found if may_search && terrain.is_disguised(at) => beside(ground, at),
            Cue::Bumped if terrain.is(at, Traits::SOLID) => {
                let is_known = may_search || !terrain.is_disguised(at);
                if is_known { beside(ground, at) } else { None }
            }
            // A trap can be stepped on, though no route counts on it.
            Cue::Entered | Cue::Pressed
                if terrain.is(at, Traits::TRAP) || self.circuit.menaced.contains(&at) =>
            {
                if self.circuit.may_open(deed) { None } else { beside(ground, at) }
            }
            Cue::Entered | Cue::Pressed => is_footing(at).then_some(at),
            Cue::Defeated => {
                let mut guards = self.level.monsters.iter().filter(|it| it.post == Some(at));
                (is_footing(at) && guards.all(|guard| is_footing(guard.at))).then_some(at)
            }
            Cue::ReturnedTo => {
                // This comes first, since on a large map the moves are many to look through.
                let from = standing_place(terrain, ground, at)?;
                self.has_lifted_from(at).then_some(from)
            }
            Cue::Found | Cue::Bumped => None,
            // These come of other deeds, or need a tool.
            Cue::TakenFrom | Cue::Unlocked | Cue::Burned | Cue::Weighed => None,
        }
    }

    /// Whether the item of a cell has been taken, or could be chosen, and so can be put back.
    fn has_lifted_from(&self, at: Pos) -> bool {
        let lifts = |made: &Move| match *made {
            Move::Take { item, .. } => self.level.items[item].at == at,
            Move::Do(done) => {
                done.at == at && self.circuit.deeds[done.deed].means.taken().is_some()
            }
            Move::Search { .. } | Move::Push { .. } | Move::Pass { .. } => false,
        };
        let mut items = self.scope.items_of(self.level);
        self.moves.iter().any(lifts)
            || items.any(|(_, item)| item.at == at && item.choice.is_some())
    }

    /// How to do a deed from some `ground`, by throwing or applying something, or by a guardian.
    pub fn tool_stance(&self, id: DeedId, ground: &Mask) -> Option<Stance> {
        let terrain = &self.level.terrain;
        let deed = &self.circuit.deeds[id];
        match deed.means {
            Means::Burn { tool } if self.holds(tool) => self.throw(deed, tool, ground, |_| true),
            Means::Cross { tool, turns } if self.holds(tool) => {
                self.cross(deed, tool, turns, ground)
            }
            Means::Cue(Cue::Pressed) => self.throw(deed, self.missile_for(deed)?, ground, |at| {
                !terrain.is(at, Traits::SOLID) && !terrain.is_disguised(at)
            }),
            Means::Cue(Cue::Bumped) => self.throw(deed, self.missile_for(deed)?, ground, |at| {
                terrain.is(at, Traits::SOLID) && !terrain.is_disguised(at)
            }),
            Means::Cue(Cue::Weighed) => self.lure(deed, ground),
            Means::Cue(
                Cue::Entered
                | Cue::TakenFrom
                | Cue::ReturnedTo
                | Cue::Unlocked
                | Cue::Burned
                | Cue::Found
                | Cue::Defeated,
            ) => None,
            Means::Take(_) | Means::Unlock { .. } | Means::Burn { .. } | Means::Cross { .. } => {
                None
            }
        }
    }

    fn holds(&self, tool: DeedId) -> bool {
        self.is_done(tool) && !self.spent.contains(&tool)
    }

    /// The taking of a plain prop of a deed's machine, which is in hand and can do the deed if thrown.
    fn missile_for(&self, target: &Deed) -> Option<DeedId> {
        let is_missile = |deed: &Deed| {
            let Some(item) = deed.means.taken() else { return false };
            let item = &self.level.items[item];
            let kind = &self.level.content()[item.goods.kind];
            item.machine == target.machine
                && item.source == ItemSource::Prop
                && !kind.vital
                && kind.thrown.is_empty()
                && kind.applied.is_empty()
        };
        let mut deeds = self.circuit.deeds.with_ids();
        let (missile, _) = deeds.find(|&(id, deed)| self.holds(id) && is_missile(deed))?;
        let mut tripped =
            self.scope.wires_of(self.level).filter(|(_, wire)| target.trips(&wire.trigger));
        (!tripped.any(|(id, _)| rules::takes_a_hand(self.level, id))).then_some(missile)
    }

    fn throw(
        &self,
        deed: &Deed,
        tool: DeedId,
        ground: &Mask,
        can_hit: impl Fn(Pos) -> bool,
    ) -> Option<Stance> {
        let footing = ground - &self.aloft;
        first_stance(deed, Some(tool), |at| {
            if can_hit(at) { throwing_place(&self.level.terrain, &footing, at) } else { None }
        })
    }

    fn cross(&self, deed: &Deed, tool: DeedId, turns: i32, ground: &Mask) -> Option<Stance> {
        let footing = ground - &self.aloft;
        let stance = first_stance(deed, Some(tool), |at| beside(&footing, at))?;
        let machine = &self.level.machines[deed.machine?].cells;
        let near = self.ground.window(machine.rect().grown(1).within(self.ground.rect()));
        let mut site = near.like([stance.from]);
        site.absorb(machine);
        site &= &(near.like(deed.cells.iter().copied()) | &near);
        let steps_across = site.waves(&site.like([stance.from])).count() as i32;
        (turns >= CROSSINGS_PER_POTION * steps_across).then_some(stance)
    }

    fn lure(&self, deed: &Deed, ground: &Mask) -> Option<Stance> {
        let machine = deed.machine?;
        let plate = *deed.cells.first()?;
        let lure = rules::Lure::of(self.level, machine)?;
        let is_start = |&pos: &Pos| ground.has(pos) && !self.aloft.has(pos) && pos != lure.home;
        let from = self.level.machines[machine].cells.cells().find(is_start)?;
        lure.walk(from, lure.home, plate, MOST_GUARDIAN_POSITIONS)?;
        Some(Stance { at: plate, from, with: None })
    }
}

/// The stance for the first of a deed's cells that has a `place` to stand.
fn first_stance(
    deed: &Deed,
    with: Option<DeedId>,
    place: impl Fn(Pos) -> Option<Pos>,
) -> Option<Stance> {
    deed.cells.iter().find_map(|&at| Some(Stance { at, from: place(at)?, with }))
}

/// Where to stand, among `ground`, to reach what is at a cell: on it, or beside it if it is a stand.
pub(super) fn standing_place(terrain: &Terrain, ground: &Mask, at: Pos) -> Option<Pos> {
    if ground.has(at) {
        return Some(at);
    }
    let from = beside(ground, at)?;
    terrain.has_property(at, Property::Stand).then_some(from)
}

pub(super) fn beside(ground: &Mask, at: Pos) -> Option<Pos> {
    at.beside().into_iter().find(|&pos| ground.has(pos))
}

/// A cell of `ground` with a clear throw at `target`; if it can be, not one that touches it.
pub(super) fn throwing_place(terrain: &Terrain, ground: &Mask, target: Pos) -> Option<Pos> {
    let radii = (2..=terrain.content().player.throw_range.0).chain([1]);
    let mut cells = radii.flat_map(|radius| Rect::ring(target, radius));
    cells.find(|&from| ground.has(from) && rules::has_clear_throw(terrain, from, target))
}
