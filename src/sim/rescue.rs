//! Safe arrival, and what must not be lost: whoever is moved against their will ends where the
//! stairs can be reached, and so does a key, a guard, or a thief with either.

use super::{Creature, Mood, Scene, Side, Who};
use crate::content::{Id, Property, State, Traits};
use crate::grid::{By, Mask, Pos};
use crate::rules;

impl Scene {
    /// What can be walked to over `ground`, as the level is now, from the stairs on the player's side
    /// of any shut gates.
    fn reach(&self, ground: &Mask) -> Mask {
        let (level, near) = (&self.floor.level, self.here().beside());
        let ways = level.terrain.lacking(Traits::BARRIER).flood_from(near, By::Sides);
        let own = level.stairs().find(|&stairs| ways.is_beside(stairs)).unwrap_or(level.up);
        ground.flood_from(own.beside(), By::Sides)
    }

    /// The cells from which one can walk to the stairs.
    pub(super) fn firm_ground(&self) -> Mask {
        let terrain = &self.floor.level.terrain;
        self.reach(&rules::open_ground(terrain)) - terrain.mask(Traits::SOLID)
    }

    /// Whether the player could stand on a cell, and walk from it to the stairs.
    pub(crate) fn is_safe(&self, pos: Pos) -> bool {
        self.firm_ground().has(pos) && !self.floor.level.terrain.is(pos, Traits::FUMES)
    }

    /// Free cells with a safe way to the stairs, which no machine can change.
    pub(crate) fn haven(&self) -> Mask {
        let level = &self.floor.level;
        let mut haven = self.reach(&rules::safe_ground(&level.terrain)) - &level.machine_cells();
        haven -= &level.terrain.having(Traits::DOOR | Traits::FUMES);
        self.floor.crowd.iter().for_each(|creature| haven.remove(creature.body.at));
        haven.remove(self.here());
        haven
    }

    pub(super) fn nearest_haven(&self, to: Pos) -> Pos {
        let landing =
            || rules::landing(&self.floor.level.terrain, self.floor.level.up).unwrap_or(to);
        self.haven().cells().min_by_key(|pos| pos.distance_squared(to)).unwrap_or_else(landing)
    }

    /// Puts the player on a cell, and looks round. Any creature there makes way.
    #[doc(hidden)]
    pub fn place_player(&mut self, at: Pos) {
        self.player.body.at = at;
        if let Some(id) = self.floor.crowd.at(at).map(|creature| creature.id) {
            self.floor.crowd.relocate(id, self.nearest_haven(at));
        }
        self.look();
    }

    pub(super) fn arrive_by(&mut self, stairs: Pos) {
        self.place_player(rules::landing(&self.floor.level.terrain, stairs).unwrap_or(stairs));
    }

    /// Arrives by the stairs that lead here from another depth.
    pub(super) fn arrive_from(&mut self, depth: u8) {
        let level = &self.floor.level;
        self.arrive_by(level.down.filter(|_| depth > level.depth).unwrap_or(level.up));
    }

    /// Takes the allies that can see the player out of the level.
    pub(super) fn gather_allies(&mut self) -> Vec<Creature> {
        let follows = |it: &&Creature| {
            it.side == Side::Ally
                && !it.is_fixed(self.content())
                && self.floor.sight.is_in_line(it.body.at)
        };
        let ids: Vec<_> = self.floor.crowd.iter().filter(follows).map(|ally| ally.id).collect();
        ids.into_iter().filter_map(|id| self.floor.crowd.remove(id)).collect()
    }

    pub(super) fn bring(&mut self, allies: Vec<Creature>) {
        for mut ally in allies {
            let at = self.nearest_haven(self.here());
            (ally.body.at, ally.monster.at, ally.monster.machine) = (at, at, None);
            self.floor.crowd.add(ally);
        }
    }

    /// Lands the player as near as is safe to the cell that they fell from.
    #[doc(hidden)]
    pub fn land_from_a_fall(&mut self, over: Pos) {
        self.player.body.at = self.floor.level.up;
        self.place_player(self.nearest_haven(over));
        self.say(format!("You fall, and land at depth {}.", self.depth()));
        let harm =
            self.floor.level.content().player.fall_harm.roll(self.floor.level.depth, &mut self.rng);
        self.hurt(Who::Player, harm, None, "a fall");
    }

    pub(super) fn teleport(&mut self, who: Who, distance: i32) {
        let (haven, Some(from)) = (self.haven(), self.body(who).map(|body| body.at)) else {
            return;
        };
        let far = haven.filter(|pos| pos.steps_to(from) >= distance);
        match (far.pick(&mut self.rng).or_else(|| haven.pick(&mut self.rng)), who) {
            (Some(to), Who::Player) => self.place_player(to),
            (Some(to), Who::Creature(id)) => {
                self.tell_of(who, ["", "is"], " gone");
                self.floor.crowd.relocate(id, to);
            }
            (None, _) => {}
        }
    }

    /// A state runs out. If it had carried the player somewhere with no way back, they drift there.
    pub(super) fn end_state(&mut self, who: Who, state: Id<State>) {
        let content = self.content().clone();
        if self.body_mut(who).and_then(|body| body.states.remove(&state)).is_none() {
            return;
        }
        self.floor.is_disturbed |= content[state].carries();
        if who == Who::Player && !content[state].ends.is_empty() {
            self.say(&*content[state].ends);
        }
        if who == Who::Player && content[state].carries() && self.is_marooned() {
            self.place_player(self.nearest_haven(self.here()));
            self.say("The last of it carries you back to firm ground.");
        }
    }

    fn is_marooned(&self) -> bool {
        let terrain = &self.floor.level.terrain;
        let ways = rules::open_ground(terrain)
            | &(terrain.mask(Traits::DEEP) - terrain.mask(Traits::HAZARD));
        let here = ways.flood(self.here());
        let pits = terrain.mask(Traits::FALLS) & terrain.mask(Traits::HAZARD);
        !here.is_empty() && !here.meets(&self.reach(&ways)) && !here.widened().meets(&pits)
    }

    /// After the terrain has changed: shoves everyone out of walls, and sees to the guards and items.
    pub(super) fn settle_occupants(&mut self) {
        if self.is_solid(self.here()) {
            self.place_player(self.nearest_haven(self.here()));
            self.say("You are shoved aside.");
        }
        let (content, reach) =
            (self.content().clone(), self.reach(&rules::open_ground(&self.floor.level.terrain)));
        let terrain = &self.floor.level.terrain;
        // Behind a shut gate, the proof has answered for it: what matters is that it is not cut off.
        let mut afoot = rules::open_ground(terrain);
        afoot.extend(self.floor.level.locks.iter().flat_map(|lock| lock.cells.iter().copied()));
        let afoot = afoot.flood_from(self.floor.level.up.beside(), By::Sides);
        let is_misplaced = |it: &&Creature| {
            let is_walled_in = terrain.is(it.body.at, Traits::SOLID) && !it.is_fixed(&content);
            it.mood != Mood::Dormant
                && (is_walled_in
                    || it.is_needed(&content)
                        && it.body.at != it.monster.at
                        && !afoot.has(it.body.at))
        };
        for (id, at) in self
            .floor
            .crowd
            .iter()
            .filter(is_misplaced)
            .map(|it| (it.id, it.body.at))
            .collect::<Vec<_>>()
        {
            self.floor.crowd.relocate(id, self.nearest_haven(at));
        }
        for (mut at, thing) in std::mem::take(&mut self.floor.things) {
            let level = &self.floor.level;
            let is_gone = level.terrain.is(at, Traits::HAZARD);
            // Where it was made, the proof has answered for it, unless the ground itself has gone.
            let made = thing
                .origin
                .filter(|&(depth, _)| depth == level.depth)
                .and_then(|(_, id)| level.items.get(id));
            let is_as_made = made.is_some_and(|item| item.at == at) && !is_gone;
            let is_in_reach = || {
                reach.has(at)
                    || level.terrain.has_property(at, Property::Stand) && reach.is_beside(at)
            };
            if content[thing.goods.kind].vital && !is_as_made && !is_in_reach() {
                at = self.nearest_haven(at);
                self.say(format!("The {} skitters back within reach.", thing.goods.name(&content)));
            } else if is_gone {
                if self.floor.sight.has(at) {
                    self.say(format!("The {} is lost.", thing.goods.name(&content)));
                }
                continue;
            }
            self.floor.things.push((at, thing));
        }
    }
}
