//! What must not be lost or be in the way. After anything that may have cut them off, vital items
//! come back to the player, guards and thieves to where they can be fought, and monsters that never
//! move are put out of every way.

use super::{Creature, CreatureEvent, CreatureId, GameEvent, ItemEvent, Mood, Scene, Thing, Who};
use crate::content::{Property, Traits};
use crate::grid::{By, Mask, Pos};
use crate::level::Act;
use crate::rules::{self, Traffic};
use std::cell::OnceCell;

/// What becomes of a thing once the terrain has changed.
#[derive(PartialEq)]
enum Fate {
    Stays,
    Rescued,
    Lost,
}

/// Floods of the whole map, each made only if it is asked for.
#[derive(Default)]
struct Reaches {
    now: OnceCell<Mask>,
    ever: OnceCell<Mask>,
}

impl Scene {
    /// If anything has been disturbed: shoves everyone out of walls, and sees to creatures and items.
    pub(super) fn settle_occupants(&mut self) {
        if !self.floor.is_disturbed {
            return;
        }
        if self.is_solid(self.here()) {
            self.place_player(self.nearest_haven(self.here()));
            self.tell(GameEvent::ShovedAside);
        }
        self.end_excursion_if_back();
        let reaches = Reaches::default();
        self.settle_creatures(&reaches);
        self.clear_the_ways();
        self.floor.is_disturbed = false;
        self.settle_things(&reaches);
    }

    /// What the player can walk to as the level is now. For one who has left proven ground, that is
    /// also what they could walk to from where they left it.
    fn reach_now<'a>(&self, reaches: &'a Reaches) -> &'a Mask {
        reaches.now.get_or_init(|| {
            let starts = self.excursion.iter().map(|excursion| excursion.from).chain([self.here()]);
            let reach = self.ground_and_bridges().flood_from(starts, By::Sides);
            if reach.is_empty() { self.firm_ground() } else { reach }
        })
    }

    /// What could be walked to from the stairs, if all that may ever open did.
    fn reach_ever<'a>(&self, reaches: &'a Reaches) -> &'a Mask {
        let level = &self.floor.level;
        let landings = level.stairs().flat_map(Pos::beside);
        reaches.ever.get_or_init(|| rules::prospects(level).flood_from(landings, By::Sides))
    }

    /// The cell nearest to `to` that the player can walk to, and that is as quiet as can be had.
    fn nearest_in_reach(&self, to: Pos, reaches: &Reaches) -> Pos {
        let level = &self.floor.level;
        let mut free = self.reach_now(reaches) & &self.floor.proven_ground();
        free.remove(self.here());
        for creature in self.floor.crowd.iter() {
            free.remove(creature.body.at);
        }
        let quiet =
            &free - &level.machine_cells() - &level.terrain.having(Traits::DOOR | Traits::FUMES);
        let nearest = quiet.nearest(to).or_else(|| free.nearest(to));
        nearest.unwrap_or_else(|| self.nearest_haven(to))
    }

    fn settle_creatures(&mut self, reaches: &Reaches) {
        let content = self.content().clone();
        let is_at_risk = |it: &Creature| {
            it.mood != Mood::Dormant && (it.is_needed(&content) || self.is_solid(it.body.at))
        };
        for id in self.floor.crowd.ids_where(is_at_risk) {
            let Some(creature) = self.floor.crowd.get(id) else { continue };
            if let Some(to) = self.refuge_of(creature, reaches) {
                self.move_aside(id, to);
            }
        }
    }

    /// Where a creature must go; none if it can stay. The proof answers for a needed one as long as
    /// it can be walked to from where it began, and that place is not cut off for good.
    fn refuge_of(&self, creature: &Creature, reaches: &Reaches) -> Option<Pos> {
        let content = self.content();
        let at = creature.body.at;
        let home = creature.monster.at;
        let is_set_in_a_wall = creature.is_fixed(content) && self.is_solid(at);
        if !creature.is_needed(content) {
            return if is_set_in_a_wall { None } else { Some(self.nearest_haven(at)) };
        }
        let terrain = &self.floor.level.terrain;
        let ever = self.reach_ever(reaches);
        let is_at_home = at == home && (is_set_in_a_wall || !terrain.is(at, Traits::UNSAFE));
        if is_at_home && (ever.has(at) || (is_set_in_a_wall && ever.is_beside(at))) {
            return None;
        }
        if self.reach_now(reaches).has(at) {
            return None;
        }
        let mut round_home = rules::safe_ground(terrain).flood(home) & ever;
        if round_home.has(at) {
            return None;
        }
        round_home = round_home.filter(|pos| self.who_is_at(pos).is_none());
        Some(round_home.nearest(at).unwrap_or_else(|| self.nearest_in_reach(at, reaches)))
    }

    /// Moves each monster that never moves out of any way that it has come to stand in.
    fn clear_the_ways(&mut self) {
        let still = self.floor.crowd.ids_where(|it| it.may_be_in_a_way(self.content()));
        if still.is_empty() {
            return;
        }
        let mut traffic = Traffic::new(&self.floor.level);
        for id in still {
            let Some(mut at) = self.place_of(Who::Creature(id)) else { continue };
            if traffic.blocks(at) && !self.is_as_placed(id) {
                let ground = rules::safe_ground(&self.floor.level.terrain).flood(at);
                let aside =
                    ground.filter(|pos| !traffic.may_block(pos) && self.who_is_at(pos).is_none());
                let Some(to) = aside.nearest(at) else {
                    self.tell_of(Who::Creature(id), CreatureEvent::Faded);
                    self.take_away(id);
                    continue;
                };
                self.move_aside(id, to);
                at = to;
            }
            traffic.occupy(at);
        }
    }

    /// Whether a creature is as the level placed it, with no wire fired that could have narrowed a way.
    fn is_as_placed(&self, id: CreatureId) -> bool {
        let floor = &self.floor;
        let is_placed = |it: &Creature| {
            it.body.at == it.monster.at && floor.level.monsters.contains(&it.monster)
        };
        floor.firings == 0 && floor.crowd.get(id).is_some_and(is_placed)
    }

    fn move_aside(&mut self, id: CreatureId, to: Pos) {
        self.tell_of(Who::Creature(id), CreatureEvent::Moved);
        self.floor.crowd.relocate(id, to);
    }

    fn settle_things(&mut self, reaches: &Reaches) {
        let fate = |(at, thing): &(Pos, Thing)| self.fate_of(thing, *at, reaches);
        let fates: Vec<_> = self.floor.things.iter().map(fate).collect();
        if fates.iter().all(|fate| *fate == Fate::Stays) {
            return;
        }
        for ((at, thing), fate) in std::mem::take(&mut self.floor.things).into_iter().zip(fates) {
            match fate {
                Fate::Stays => self.floor.add_thing(at, thing),
                Fate::Rescued => {
                    self.tell_of_item(&thing, ItemEvent::Rescued);
                    self.floor.moved.extend(thing.id_at(self.address()));
                    let to = self.nearest_in_reach(at, reaches);
                    self.floor.add_thing(to, Thing { is_known: true, ..thing });
                }
                Fate::Lost if self.floor.sight.has(at) => {
                    self.tell_of_item(&thing, ItemEvent::Lost)
                }
                Fate::Lost => {}
            }
        }
    }

    fn fate_of(&self, thing: &Thing, at: Pos, reaches: &Reaches) -> Fate {
        let level = &self.floor.level;
        let is_in_hazard = level.terrain.is(at, Traits::HAZARD);
        if !thing.is_vital(self.content()) {
            return if is_in_hazard { Fate::Lost } else { Fate::Stays };
        }
        let is_as_made = thing.id_at(level.address()).is_some_and(|id| {
            !self.floor.moved.contains(&id) && level.items.get(id.0).is_some_and(|it| it.at == at)
        });
        let is_on_a_stand = level.terrain.has_property(at, Property::Stand);
        let is_in_reach = if is_as_made {
            let ever = self.reach_ever(reaches);
            ever.has(at) || (ever.is_beside(at) && (is_on_a_stand || self.may_become_a_stand(at)))
        } else {
            let now = self.reach_now(reaches);
            now.has(at) || (now.is_beside(at) && is_on_a_stand)
        };
        let stays_on_it = |creature: &Creature| creature.may_be_in_a_way(self.content());
        let is_buried = !is_as_made && self.floor.crowd.at(at).is_some_and(stays_on_it);
        if is_in_reach && !is_in_hazard && !is_buried { Fate::Stays } else { Fate::Rescued }
    }

    /// Whether a wire lays a stand on a cell, as the one that lifts a cage does.
    fn may_become_a_stand(&self, at: Pos) -> bool {
        let lays_a_stand = |act: &Act| {
            act.tile().is_some_and(|tile| self.content()[tile].is(Property::Stand))
                && act.cells().any(|pos| pos == at)
        };
        self.floor.level.wires.iter().flat_map(|wire| &wire.acts).any(lays_a_stand)
    }
}
