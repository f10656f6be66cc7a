//! Safe arrival, and items that must not be lost: whoever is moved against their will ends where
//! the stairs can be reached, and so does a key.

use super::Scene;
use crate::content::{Id, Property, State, Traits};
use crate::grid::{Mask, Pos};
use crate::rules;

impl Scene {
    /// What can be walked to over `ground`, as the level is now, from the stairs on the player's side
    /// of any shut gates.
    fn reach(&self, ground: &Mask) -> Mask {
        let (level, near) = (&self.floor.level, self.player.at.beside());
        let ways = level.terrain.lacking(Traits::BARRIER).flood_from(near, false);
        let own = level.stairs().find(|&stairs| ways.is_beside(stairs)).unwrap_or(level.up);
        ground.flood_from(own.beside(), false)
    }

    /// Free cells with a safe way to the stairs, which no machine can change.
    pub fn haven(&self) -> Mask {
        let level = &self.floor.level;
        let mut haven = self.reach(&rules::safe_ground(&level.terrain)) - &level.machine_cells();
        haven -= &level.terrain.having(Traits::DOOR | Traits::FUMES);
        level.monsters.iter().for_each(|monster| haven.remove(monster.at));
        haven
    }

    fn nearest_haven(&self, to: Pos) -> Pos {
        let landing =
            || rules::landing(&self.floor.level.terrain, self.floor.level.up).unwrap_or(to);
        self.haven().cells().min_by_key(|pos| pos.distance_squared(to)).unwrap_or_else(landing)
    }

    /// Puts the player on a cell, and looks round.
    pub fn place_player(&mut self, at: Pos) {
        self.player.at = at;
        if self.floor.level.monsters.iter().any(|monster| monster.at == at) {
            self.floor.move_monster(at, self.nearest_haven(at));
        }
        self.look();
    }

    pub(super) fn arrive_by(&mut self, stairs: Pos) {
        self.place_player(rules::landing(&self.floor.level.terrain, stairs).unwrap_or(stairs));
    }

    /// Lands the player as near as is safe to the cell that they fell from.
    pub fn land_from_a_fall(&mut self, over: Pos) {
        self.player.at = self.floor.level.up;
        self.place_player(self.nearest_haven(over));
        self.say(format!("You fall, and land at depth {}.", self.floor.level.depth));
        let harm = self.content.player.fall_harm.roll(self.floor.level.depth, &mut self.rng);
        self.hurt(harm, "the fall");
    }

    pub(super) fn teleport(&mut self, distance: i32) {
        let (haven, from) = (self.haven(), self.player.at);
        let far = haven.filter(|pos| pos.steps_to(from) >= distance);
        if let Some(to) = far.pick(&mut self.rng).or_else(|| haven.pick(&mut self.rng)) {
            self.place_player(to);
        }
    }

    /// A state runs out. If it had carried the player somewhere with no way back, they drift there.
    pub(super) fn end_state(&mut self, state: Id<State>) {
        let (content, terrain) = (self.content.clone(), &self.floor.level.terrain);
        let ways = rules::open_ground(terrain)
            | &(terrain.mask(Traits::DEEP) - terrain.mask(Traits::HAZARD));
        let here = ways.flood(self.player.at);
        let pits = terrain.mask(Traits::FALLS) & terrain.mask(Traits::HAZARD);
        let is_stuck =
            !here.is_empty() && !here.meets(&self.reach(&ways)) && !here.widened().meets(&pits);
        self.messages.extend(Some(content[state].ends.to_string()).filter(|text| !text.is_empty()));
        if is_stuck && content[state].carries() {
            self.place_player(self.nearest_haven(self.player.at));
            self.say("The last of it carries you back to firm ground.");
        }
    }

    /// After the terrain has changed: shoves creatures out of walls, and sees to the items.
    pub(super) fn settle_occupants(&mut self) {
        if self.is_solid(self.player.at) {
            self.place_player(self.nearest_haven(self.player.at));
            self.say("You are shoved aside.");
        }
        let content = self.content.clone();
        for nth in 0..self.floor.level.monsters.len() {
            let monster = self.floor.level.monsters[nth];
            let is_misplaced =
                self.floor.level.terrain.is(monster.at, content[monster.kind].moves.barred());
            if !monster.dormant && (is_misplaced || monster.at == self.player.at) {
                self.floor.level.monsters[nth].at = self.nearest_haven(monster.at);
            }
        }
        let reach = self.reach(&rules::open_ground(&self.floor.level.terrain));
        for (mut at, thing) in std::mem::take(&mut self.floor.things) {
            let (level, name) = (&self.floor.level, thing.goods.name(&content));
            let is_stand = level.terrain.has_property(at, Property::Stand);
            let is_gone = level.terrain.is(at, Traits::HAZARD);
            // Where it was made, the proof has answered for it, unless the ground itself has gone.
            let is_as_made =
                thing.id.0 == level.depth && level.items[thing.id.1].at == at && !is_gone;
            let is_in_reach = reach.has(at) || is_stand && reach.is_beside(at);
            if content[thing.goods.kind].vital && !is_as_made && !is_in_reach {
                at = self.nearest_haven(at);
                self.say(format!("The {name} skitters back within reach."));
            } else if is_gone {
                if self.floor.in_view.has(at) {
                    self.say(format!("The {name} is lost."));
                }
                continue;
            }
            self.floor.things.push((at, thing));
        }
    }
}
