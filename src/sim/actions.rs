//! What the player's commands do: stepping, and walking into things.

use super::{Cheat, CreatureEvent, CreatureId, GameEvent, ItemEvent, Refusal, Scene, Side, Who};
use crate::content::{Cue, Id, Property, Quality, Tile, Traits};
use crate::grid::Pos;
use crate::level::{Trigger, WireId};
use crate::rules;
use serde::{Deserialize, Serialize};

/// One thing that the player does. An item is named by its place in [`Player::pack`](super::Player::pack).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Steps by one of [`Pos::STEPS`]. Into a creature or something solid, this strikes, frees,
    /// pulls, unlocks, takes or puts back.
    Step(Pos),
    /// Looks for hidden things nearby.
    Search,
    /// Lets a turn pass.
    Rest,
    /// Picks up what lies underfoot.
    Take,
    /// Pays for what lies in a cell, underfoot or on a stand beside the player, and takes it.
    Buy(Pos),
    /// Puts an item down.
    Drop(usize),
    /// Eats, drinks, reads or otherwise uses an item.
    Apply(usize),
    /// Uses the first item on the second.
    ApplyTo(usize, usize),
    /// Puts an item on, or takes it off.
    Equip(usize),
    /// Throws an item at a cell.
    Throw(usize, Pos),
    /// Aims an item's power at a cell.
    Zap(usize, Pos),
    /// Something that only a designer may do. It takes no time, and marks the run.
    Cheat(Cheat),
}

/// How a command ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CommandResult {
    /// It could not be done, and took no time.
    Refused,
    Done,
    /// The player took the stairs in this cell.
    Climbed(Pos),
}

impl Scene {
    pub(super) fn obey(&mut self, command: Command) -> CommandResult {
        if self.ending.is_some() {
            return CommandResult::Refused;
        }
        if self.player.body.is(self.content(), Quality::Stunned) {
            self.tell(GameEvent::CannotStir);
            return CommandResult::Done;
        }
        if !self.makes_sense(command) {
            return CommandResult::Refused;
        }
        let result = self.carry_out(command);
        if result != CommandResult::Refused && self.content().combat.stealth.is_some() {
            self.player.is_resting = command == Command::Rest;
        }
        result
    }

    fn carry_out(&mut self, command: Command) -> CommandResult {
        match command {
            Command::Step(step) => self.step(step),
            Command::Rest => CommandResult::Done,
            Command::Search => self.search_with_care(),
            Command::Take => self.take(self.here()),
            Command::Buy(at) => self.buy(at),
            Command::Drop(slot) => self.drop(slot, self.here(), ItemEvent::PutDown),
            Command::Equip(slot) => self.equip(slot),
            Command::Apply(slot) => self.apply(slot, None),
            Command::ApplyTo(slot, other) => self.apply(slot, Some(other)),
            Command::Throw(slot, target) => self.throw(slot, target),
            Command::Zap(slot, target) => self.zap(slot, target),
            // It may change the depth, so the game sees to it.
            Command::Cheat(_) => CommandResult::Refused,
        }
    }

    /// Whether a command names only items that are in the pack, and a step or target that can be.
    fn makes_sense(&self, command: Command) -> bool {
        let has = |slot: usize| slot < self.player.pack.len();
        match command {
            Command::Step(step) => Pos::STEPS.contains(&step),
            Command::Drop(slot) | Command::Equip(slot) | Command::Apply(slot) => has(slot),
            Command::ApplyTo(slot, other) => has(slot) && has(other) && slot != other,
            Command::Throw(slot, target) | Command::Zap(slot, target) => {
                has(slot) && target != self.here()
            }
            Command::Buy(at) => self.floor.level.size().contains(at),
            Command::Rest | Command::Search | Command::Take | Command::Cheat(_) => true,
        }
    }

    pub(super) fn refuse(&mut self, why: Refusal) -> CommandResult {
        self.tell(GameEvent::Refused(why));
        CommandResult::Refused
    }

    /// Whether the player knows that a step into a cell would be the worse for them.
    pub fn is_peril(&self, pos: Pos) -> bool {
        const PERIL: Traits = Traits::HAZARD.union(Traits::TRAP);
        if !self.floor.known(pos).is_some_and(|traits| traits.intersects(PERIL)) {
            return false;
        }
        let content = self.content();
        self.floor.level.terrain.cell(pos).tiles().any(|tile| {
            let tile = &content[self.floor.seeming(pos, tile)];
            tile.traits.intersects(PERIL) && self.player.body.is_touched_by(content, tile)
        })
    }

    fn search_with_care(&mut self) -> CommandResult {
        let radius = self.content().player.search_radius.at(self.depth());
        if !self.search(radius, 100) {
            self.tell(GameEvent::FoundNothing);
        }
        CommandResult::Done
    }

    fn step(&mut self, step: Pos) -> CommandResult {
        if !self.staggers(Who::Player) {
            return self.step_to(self.here() + step);
        }
        let to = self.here().any_around(&mut self.rng);
        if !self.is_peril(to) && !self.floor.level.terrain.is(to, Traits::SOLID | Traits::STAIRS) {
            self.step_to(to);
        }
        CommandResult::Done
    }

    fn step_to(&mut self, to: Pos) -> CommandResult {
        if let Some(result) = self.meet(to) {
            return result;
        }
        let from = self.here();
        let content = self.content().clone();
        let terrain = &self.floor.level.terrain;
        if !terrain.size().contains(to) {
            return CommandResult::Refused;
        }
        if self.is_solid(to) && from.beside().contains(&to) {
            return self.bump(to);
        }
        if !rules::can_step(terrain, from, to) {
            return CommandResult::Refused;
        }
        if self.player.body.is(&content, Quality::Rooted) {
            self.tell(GameEvent::HeldFast);
            return CommandResult::Done;
        }
        if terrain.is(to, Traits::STAIRS) {
            return self.take_stairs(to);
        }

        self.note_step(to);
        self.walk(Who::Player, to);
        if let Some(swapped) = self.floor.crowd.at(from)
            && swapped.is_guardian(&content)
        {
            self.cue(Cue::Weighed, from, Some(Who::Creature(swapped.id)));
        }
        // A post that never had a guard is won by standing on it.
        self.check_post(to);
        if !self.player.body.is(&content, Quality::Flying) {
            self.gather(to);
        }
        CommandResult::Done
    }

    /// Deals with whoever a step would meet. None if the step can go ahead.
    fn meet(&mut self, to: Pos) -> Option<CommandResult> {
        let is_touched = rules::can_reach(&self.floor.level.terrain, self.here(), to);
        let other = if is_touched { self.floor.crowd.at(to) } else { None };
        let Some(other) = other else {
            return if self.is_in_reach(to) { Some(self.attack(to)) } else { None };
        };
        let id = other.id;
        if other.is_guardian(self.content()) {
            return self.send_back(id);
        }
        match other.side {
            Side::Captive => Some(self.free(id)),
            Side::Ally if !other.is_fixed(self.content()) => None,
            Side::Ally | Side::Wild => Some(self.attack(to)),
        }
    }

    /// Picks up what lies loose in a cell. What a machine holds is lifted only on purpose.
    fn gather(&mut self, at: Pos) {
        while self.floor.thing_at(at).is_some_and(|thing| thing.is_loose_at(at)) {
            if self.take(at) == CommandResult::Refused {
                break;
            }
        }
    }

    fn free(&mut self, id: CreatureId) -> CommandResult {
        self.tell(GameEvent::Creature(self.actor(Who::Creature(id)), CreatureEvent::Freed));
        self.enlist(id);
        CommandResult::Done
    }

    /// A blow sends a guardian back to where it began. None if that cell is taken: the player then
    /// squeezes past, so that a guardian never bars a way.
    fn send_back(&mut self, id: CreatureId) -> Option<CommandResult> {
        let home = self.floor.crowd.get(id)?.monster.at;
        if self.who_is_at(home).is_some() {
            return None;
        }
        self.tell(GameEvent::Creature(self.actor(Who::Creature(id)), CreatureEvent::SentBack));
        self.floor.crowd.relocate(id, home);
        Some(CommandResult::Done)
    }

    /// Walks into something solid.
    fn bump(&mut self, at: Pos) -> CommandResult {
        if self.floor.hides_something(at) {
            return CommandResult::Refused;
        }
        let tile = self.floor.level.terrain.cell(at).top();
        match self.meaning_of_bump(at) {
            Bump::PushOpen(wire) => {
                self.tell(GameEvent::PushedOpen(tile));
                self.open_gate(wire);
                CommandResult::Done
            }
            Bump::Pass(to) => self.pass_one_way(to, tile),
            Bump::Unlock(wire) => self.try_key(wire, at, tile),
            Bump::Take => self.take(at),
            Bump::PutBack(slot) => self.drop(slot, at, ItemEvent::PutBack),
            Bump::ShutGate(wire) => self.refuse(self.what_opens(wire, tile)),
            Bump::Work => self.work(at, tile),
        }
    }

    fn meaning_of_bump(&self, at: Pos) -> Bump {
        let floor = &self.floor;
        let mut one_ways = floor.level.one_ways.iter();
        if let Some(way) = one_ways.find(|way| way.at == at && way.from == self.here()) {
            return Bump::Pass(way.to);
        }
        let lock = floor.level.locks.iter().find(|lock| lock.cells.contains(&at));
        let gate_wire = lock.and_then(|lock| lock.wire);
        let is_on_far_side = lock.is_some_and(|lock| lock.far_side.contains(&self.here()));
        if let Some(wire) = gate_wire
            && is_on_far_side
        {
            return Bump::PushOpen(wire);
        }
        if let Some(wire) = self.keyhole_at(at) {
            return Bump::Unlock(wire);
        }
        if floor.top_tile(at).is(Property::Stand) {
            if floor.thing_at(at).is_some() {
                return Bump::Take;
            }
            if let Some(slot) = self.player.pack.iter().position(|thing| self.is_home(thing, at)) {
                return Bump::PutBack(slot);
            }
        }
        gate_wire.map_or(Bump::Work, Bump::ShutGate)
    }

    /// The wire of a cell that waits for a key: one whose key is held, if any is.
    fn keyhole_at(&self, at: Pos) -> Option<WireId> {
        let wires = &self.floor.level.wires;
        let here = self.floor.wires_at(at).iter().copied();
        let keyholes = here.filter(|&id| {
            !wires[id].trigger.keys().is_empty()
                && !self.floor.has_fired(id)
                && self.floor.can_fire(id)
        });
        keyholes.min_by_key(|&id| self.key_for(&wires[id]).is_none())
    }

    fn pass_one_way(&mut self, to: Pos, tile: Id<Tile>) -> CommandResult {
        if self.has_quality(Who::Player, Quality::Rooted) {
            self.tell(GameEvent::HeldFast);
            return CommandResult::Done;
        }
        self.tell(GameEvent::PassedOneWay(tile));
        self.floor.is_disturbed = true;
        self.walk(Who::Player, to);
        self.gather(to);
        CommandResult::Done
    }

    fn try_key(&mut self, wire: WireId, at: Pos, lock: Id<Tile>) -> CommandResult {
        let level = &self.floor.level;
        let wire = &level.wires[wire];
        let Some((key, slot)) = self.key_for(wire) else {
            return self.refuse(Refusal::NeedsKey(lock, level.label(wire.trigger.keys()[0])));
        };
        let label = level.label(key);
        if !wire.trigger.keeps_its_key() {
            self.player.give_up(level.content(), slot);
        }
        self.tell(GameEvent::Item(label, ItemEvent::Unlocked(lock)));
        self.unlock(key, at);
        CommandResult::Done
    }

    /// What a gate waits for, as far as the wire that opens it shows.
    fn what_opens(&self, wire: WireId, gate: Id<Tile>) -> Refusal {
        let level = &self.floor.level;
        let wire = self.floor.wire_awaited_by(wire);
        if let Trigger::On { cue: Cue::Bumped, cells } = &wire.trigger {
            let switch = level.terrain.cell(cells[0]).top();
            return Refusal::NeedsSwitch { gate, switch: self.floor.seeming(cells[0], switch) };
        }
        if wire.trigger.cue() == Some(Cue::Defeated) {
            return Refusal::NeedsGuardsDefeated(gate);
        }
        Refusal::Inert(gate)
    }

    /// Pulls a lever, or whatever else answers to being walked into.
    fn work(&mut self, at: Pos, tile: Id<Tile>) -> CommandResult {
        if self.cue(Cue::Bumped, at, Some(Who::Player)) {
            return CommandResult::Done;
        }
        let row = &self.content()[tile];
        if row.traits.contains(Traits::FIXTURE) && !row.text.is_empty() {
            return self.refuse(Refusal::Inert(tile));
        }
        CommandResult::Refused
    }
}

/// What walking into something solid means.
enum Bump {
    /// A zone's gate, with this wire, is met from its far side.
    PushOpen(WireId),
    /// A one-way cell is met from the side that leads here.
    Pass(Pos),
    /// A lock, with this wire, is met.
    Unlock(WireId),
    Take,
    /// The item in this place of the pack came from that stand.
    PutBack(usize),
    /// A zone's gate, with this wire, is met from the front.
    ShutGate(WireId),
    Work,
}
