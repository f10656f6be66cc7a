//! What must not be lost. When the player, a key, a guard, or a thief with a key is cut off, it is
//! moved to where the stairs can be reached.

use super::{Creature, GameEvent, ItemEvent, Mood, Scene, Thing, Who};
use crate::content::{Id, Property, State, Traits};
use crate::grid::{By, Mask, Pos};
use crate::rules::{self, WaysOut};
use std::cell::LazyCell;

/// What becomes of a thing once the terrain has changed.
#[derive(PartialEq)]
enum Fate {
    Stays,
    Rescued,
    Lost,
}

impl Scene {
    /// A state runs out. If it had carried the player somewhere with no way out, they drift back.
    pub(super) fn end_state(&mut self, who: Who, state: Id<State>) {
        let content = self.content().clone();
        let Some(body) = self.body_mut(who) else { return };
        if body.states.remove(&state).is_none() {
            return;
        }
        self.floor.is_disturbed |= content[state].carries();
        if who != Who::Player {
            return;
        }
        if !content[state].ends.is_empty() {
            self.tell(GameEvent::StateEnded(state));
        }
        if content[state].carries() && self.is_marooned() {
            self.place_player(self.nearest_haven(self.here()));
            self.tell(GameEvent::CarriedBack);
        }
    }

    /// Whether the player has a footing, and no way from it to the stairs or a pit.
    fn is_marooned(&self) -> bool {
        let terrain = &self.floor.level.terrain;
        let pack = &self.content().pack;
        let ways_out = WaysOut::new(terrain.into(), pack, &rules::open_ground(terrain));
        let to_stairs = self.reach(&ways_out.passable);
        !terrain.is(self.here(), Traits::HAZARD)
            && !ways_out.escapable(pack, &to_stairs).has(self.here())
    }

    /// After the terrain has changed: shoves everyone out of walls, and sees to the guards and items.
    pub(super) fn settle_occupants(&mut self) {
        if self.is_solid(self.here()) {
            self.place_player(self.nearest_haven(self.here()));
            self.tell(GameEvent::ShovedAside);
        }
        self.settle_creatures();
        self.settle_things();
    }

    fn settle_creatures(&mut self) {
        let content = self.content();
        let level = &self.floor.level;
        // Behind a shut gate, the proof has answered for it: what matters is that it is not cut off.
        let afoot = LazyCell::new(|| {
            let mut ground = rules::open_ground(&level.terrain);
            ground.extend(level.locks.iter().flat_map(|lock| lock.cells.iter().copied()));
            ground.flood_from(level.up.beside(), By::Sides)
        });
        let is_misplaced = |it: &Creature| {
            let at = it.body.at;
            let is_walled_in = self.is_solid(at) && !it.is_fixed(content);
            let is_cut_off = at != it.monster.at && it.is_needed(content) && !afoot.has(at);
            it.mood != Mood::Dormant && (is_walled_in || is_cut_off)
        };
        let misplaced = self.floor.crowd.ids_where(is_misplaced);
        drop(afoot);
        for id in misplaced {
            if let Some(at) = self.place_of(Who::Creature(id)) {
                self.floor.crowd.relocate(id, self.nearest_haven(at));
            }
        }
    }

    fn settle_things(&mut self) {
        let reach = LazyCell::new(|| self.reach(&rules::open_ground(&self.floor.level.terrain)));
        let fate = |(at, thing): &(Pos, Thing)| self.fate_of(thing, *at, &reach);
        let fates: Vec<_> = self.floor.things.iter().map(fate).collect();
        drop(reach);
        if fates.iter().all(|fate| *fate == Fate::Stays) {
            return;
        }
        for ((at, thing), fate) in std::mem::take(&mut self.floor.things).into_iter().zip(fates) {
            match fate {
                Fate::Stays => self.floor.add_thing(at, thing),
                Fate::Rescued => {
                    self.tell_of_item(&thing, ItemEvent::Rescued);
                    self.floor.add_thing(self.nearest_haven(at), thing);
                }
                Fate::Lost if self.floor.sight.has(at) => {
                    self.tell_of_item(&thing, ItemEvent::Lost)
                }
                Fate::Lost => {}
            }
        }
    }

    /// `reach` is all that the player can walk to. It takes a flood of the map, so it is worked out
    /// only if a vital item has been moved.
    fn fate_of(
        &self,
        thing: &Thing,
        at: Pos,
        reach: &LazyCell<Mask, impl FnOnce() -> Mask>,
    ) -> Fate {
        let level = &self.floor.level;
        let is_in_hazard = level.terrain.is(at, Traits::HAZARD);
        if !self.content()[thing.goods.kind].vital {
            return if is_in_hazard { Fate::Lost } else { Fate::Stays };
        }
        if is_in_hazard {
            return Fate::Rescued;
        }
        // Where it was made, the proof has answered for it.
        let as_made = thing.id_at(level.depth).and_then(|id| level.items.get(id.0));
        if as_made.is_some_and(|item| item.at == at) {
            return Fate::Stays;
        }
        let is_on_a_stand = level.terrain.has_property(at, Property::Stand);
        let is_in_reach = reach.has(at) || (is_on_a_stand && reach.is_beside(at));
        if is_in_reach { Fate::Stays } else { Fate::Rescued }
    }
}
