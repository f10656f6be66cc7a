//! Taking stairs, the gates that tokens open, and keeping tokens with the player.

use super::{CommandResult, Floor, GameEvent, Refusal, Scene, Thing};
use crate::content::{Address, StairsKind};
use crate::grid::Pos;
use crate::level::{Origin, WayUp};

impl Scene {
    pub(super) fn take_stairs(&mut self, stairs: Pos) -> CommandResult {
        let level = &self.floor.level;
        let Some(exit) = level.exit_at(stairs) else { return CommandResult::Refused };
        if exit.to.is_none() {
            return self.take_the_way_out(stairs);
        }
        if let Some(gate) = exit.gates.iter().find(|gate| !self.player.can_open(gate)) {
            self.tell(GameEvent::StairsShut(gate.clone()));
            return CommandResult::Refused;
        }
        if !exit.gates.is_empty() {
            self.floor.open_stairs(stairs);
            self.tell(GameEvent::StairsOpened);
        }
        CommandResult::Climbed(stairs)
    }

    fn take_the_way_out(&mut self, stairs: Pos) -> CommandResult {
        let level = &self.floor.level;
        if level.links.way_up == WayUp::Closed {
            return self.refuse(Refusal::WayUpClosed);
        }
        let goal = self.content().pack.goal;
        let is_more_to_do = level.exits().count() > 1 || goal.is_some();
        if is_more_to_do && !self.player.has_goal(self.content()) {
            return self.refuse(Refusal::WayOutBarred(goal));
        }
        CommandResult::Climbed(stairs)
    }

    /// Tells the player where some kind of stairs have brought them.
    pub(super) fn tell_of_arrival(&mut self, by: StairsKind) {
        self.tell(match (self.address(), by) {
            (Address { branch: None, depth }, StairsKind::Up) => GameEvent::ClimbedUp(depth),
            (Address { branch: None, depth }, StairsKind::Down) => GameEvent::ClimbedDown(depth),
            (address, _) => GameEvent::CameTo(address, by),
        });
        let has_come_down = matches!(by, StairsKind::Down | StairsKind::Entrance);
        if has_come_down && self.floor.level.links.way_up == WayUp::Closed {
            self.tell(GameEvent::StairsClosed);
        }
    }
}

impl Floor {
    /// Takes the gates off some stairs, for good.
    fn open_stairs(&mut self, at: Pos) {
        let Some(tile) = self.level.exit_at(at).map(|exit| exit.tile) else { return };
        self.level.terrain.put(at, &[tile], Origin::Play);
        self.memory[at] = Some(*self.level.terrain.cell(at));
        let links = &mut self.level.links;
        match links.side_stairs.iter_mut().find(|stairs| stairs.at == at) {
            Some(stairs) => stairs.gates.clear(),
            None => links.gates.clear(),
        }
    }

    /// Takes out the tokens that have been moved from where they were found, wherever they lie and
    /// whoever has them. They follow the player, since the run's proof counts on none being left behind.
    pub(super) fn give_up_tokens(&mut self) -> Vec<Thing> {
        let Floor { level, moved, things, crowd, .. } = self;
        let must_follow = |thing: &Thing| {
            level.content()[thing.goods.kind].vital
                && level.content().is_token(thing.goods.kind)
                && thing.id_at(level.address()).is_none_or(|id| moved.contains(&id))
        };
        let lying = things.extract_if(.., |(_, thing)| must_follow(thing));
        let mut tokens: Vec<_> = lying.map(|(_, thing)| thing).collect();
        for id in crowd.ids_where(|creature| creature.pack.iter().any(must_follow)) {
            if let Some(thief) = crowd.get_mut(id) {
                tokens.extend(thief.pack.extract_if(.., |thing| must_follow(thing)));
            }
        }
        tokens
    }
}
