//! Safe arrival: whoever takes the stairs, falls or is teleported ends where the stairs can be reached.

use super::{Creature, CreatureEvent, GameEvent, Scene, Side, Who};
use crate::content::{Address, StairsKind, Traits};
use crate::grid::{By, Mask, Pos};
use crate::level::Exit;
use crate::rules;

impl Scene {
    /// What can be walked to over `ground`, as the level is now, from the stairs on the player's side
    /// of any shut gates.
    pub(super) fn reach(&self, ground: &Mask) -> Mask {
        let level = &self.floor.level;
        let ways =
            level.terrain.lacking(Traits::BARRIER).flood_from(self.here().beside(), By::Sides);
        let stairs = level.stairs().find(|&stairs| ways.is_beside(stairs)).unwrap_or(level.up);
        ground.flood_from(stairs.beside(), By::Sides)
    }

    /// The cells from which one can walk to the stairs.
    pub(super) fn firm_ground(&self) -> Mask {
        let terrain = &self.floor.level.terrain;
        self.reach(&rules::open_ground(terrain)) - terrain.mask(Traits::SOLID)
    }

    /// Whether the player could stand on a cell, and walk from it to the stairs.
    pub fn is_safe(&self, pos: Pos) -> bool {
        self.firm_ground().has(pos) && !self.floor.level.terrain.is(pos, Traits::FUMES)
    }

    /// Free cells with a safe way to the stairs, which no machine can change.
    pub(crate) fn haven(&self) -> Mask {
        self.free_cells_of(self.reach(&self.floor.proven_ground()))
    }

    /// Those that the player could walk to, if there are any. So a teleport does not undo a ledge or a
    /// gate that has shut behind them.
    fn haven_on_this_side(&self) -> Option<Mask> {
        let haven = self.free_cells_of(self.floor.proven_ground().flood(self.here()));
        if self.excursion.is_some() || haven.is_empty() { None } else { Some(haven) }
    }

    pub(super) fn free_cells_of(&self, ground: Mask) -> Mask {
        let level = &self.floor.level;
        let mut haven = ground - &level.machine_cells();
        haven -= &level.terrain.having(Traits::DOOR | Traits::FUMES);
        for creature in self.floor.crowd.iter() {
            haven.remove(creature.body.at);
        }
        haven.remove(self.here());
        haven
    }

    pub(super) fn nearest_haven(&self, to: Pos) -> Pos {
        let level = &self.floor.level;
        let nearest = self.haven().nearest(to);
        nearest.or_else(|| rules::landing(&level.terrain, level.up)).unwrap_or(to)
    }

    /// Puts the player on a cell, and looks round. Any creature there makes way.
    pub fn place_player(&mut self, at: Pos) {
        self.player.body.at = at;
        self.excursion = None;
        self.floor.is_disturbed = true;
        if let Some(creature) = self.floor.crowd.at(at) {
            self.floor.crowd.relocate(creature.id, self.nearest_haven(at));
        }
        self.look();
    }

    pub(super) fn arrive_by(&mut self, stairs: Pos) {
        self.place_player(rules::landing(&self.floor.level.terrain, stairs).unwrap_or(stairs));
    }

    /// Arrives by the stairs that lead here from another level, or from its branch.
    pub(super) fn arrive_from(&mut self, from: Address) {
        let level = &self.floor.level;
        let leads_there = |exit: &Exit| match exit.kind {
            StairsKind::Down | StairsKind::Entrance => {
                exit.to.is_some_and(|to| to.branch == from.branch && to.depth <= from.depth)
            }
            StairsKind::Up | StairsKind::Portal => false,
        };
        let stairs = level.exits().find(leads_there).map_or(level.up, |exit| exit.at);
        self.arrive_by(stairs);
    }

    /// Takes the allies that can see the player out of the level.
    pub(super) fn gather_allies(&mut self) -> Vec<Creature> {
        let followers = self.floor.crowd.ids_where(|it| {
            it.side == Side::Ally
                && !it.is_fixed(self.content())
                && self.floor.sight.is_in_line(it.body.at)
        });
        followers.into_iter().filter_map(|id| self.floor.crowd.remove(id)).collect()
    }

    pub(super) fn bring(&mut self, allies: Vec<Creature>) {
        for mut ally in allies {
            let at = self.nearest_haven(self.here());
            ally.body.at = at;
            ally.monster.at = at;
            ally.monster.machine = None;
            self.floor.crowd.add(ally);
        }
    }

    /// Lands the player as near as is safe to a cell that they fell toward, and harms them.
    pub fn land_from_a_fall(&mut self, toward: Pos) {
        let event = match self.address() {
            Address { branch: None, depth } => GameEvent::Fell(depth),
            address => GameEvent::FellTo(address),
        };
        self.land(toward, event);
    }

    pub(super) fn land(&mut self, toward: Pos, event: GameEvent) {
        self.player.body.at = self.floor.level.up;
        self.place_player(self.nearest_haven(toward));
        let depth = self.depth();
        self.tell(event);
        let harm = self.floor.level.content().player.fall_harm.roll(depth, &mut self.rng);
        self.hurt(Who::Player, harm, None, "a fall");
        self.settle_occupants();
    }

    pub(super) fn teleport(&mut self, who: Who, distance: i32) {
        let Some(from) = self.place_of(who) else { return };
        let haven = self.haven_on_this_side().unwrap_or_else(|| self.haven());
        let far = haven.filter(|pos| pos.steps_to(from) >= distance);
        let Some(to) = far.pick(&mut self.rng).or_else(|| haven.pick(&mut self.rng)) else {
            return;
        };
        match who {
            Who::Player => self.place_player(to),
            Who::Creature(id) => {
                self.tell_of(who, CreatureEvent::Vanished);
                self.floor.crowd.relocate(id, to);
                self.floor.is_disturbed = true;
            }
        }
    }
}
