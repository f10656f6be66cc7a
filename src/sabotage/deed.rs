//! Deeds: the things that the player sets out to do, each of which takes some commands.

use super::playthrough::{Move, Playthrough};
use super::walk::Walk;
use super::ways::Ways;
use crate::content::{Id, ItemKind, Traits};
use crate::grid::Pos;
use crate::level::ItemId;
use crate::rules;
use crate::sim::{Cheat, Command, CreatureId, Side};

/// The longest wait that a rule can ask for, and a little more.
pub(super) const LONGEST_WAIT: u32 = 1100;
/// With nothing to wait for, the player waits this long: the game may yet carry something back.
const IDLE_WAIT: u32 = 45;
/// The longest that the player shelters from something that does not end.
const LONGEST_SHELTER: u32 = 150;
/// The player walks up to a creature from this far, so that it has time to run.
const STALKING_STEPS: usize = 6;
const LONGEST_CHASE: usize = 300;
const LONGEST_DRIVE: usize = 20;

/// Something that the player sets out to do. An item that is named by its kind is the newest of that
/// kind in the pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Deed {
    /// Goes to some stairs, and stops short of taking them.
    Reach(Pos),
    Tread(Pos),
    /// Walks into something solid: a lever, a lock, a ledge.
    Bump {
        at: Pos,
        from: Option<Pos>,
    },
    Search(Pos),
    Take(ItemId),
    /// Returns what was lifted from a cell.
    PutBack(Pos),
    Slay(CreatureId),
    /// Leads a guardian onto this plate.
    Lead(Pos),
    Throw(Id<ItemKind>, Pos),
    Zap(Id<ItemKind>, Pos),
    /// Goes to a cell, and there drinks, reads or otherwise uses an item.
    Apply(Id<ItemKind>, Pos),
    /// Rests until something changes.
    Wait,
    /// Makes for some stairs, and rests there until all is calm.
    Shelter,
    /// Jumps into the nearest pit, and climbs back.
    Jump,
    /// Rests until all is calm, for at most so many turns.
    Linger(u32),
    /// Chases a creature about.
    Startle(CreatureId),
    Drop(Id<ItemKind>),
    /// Is handed an item.
    Conjure(Id<ItemKind>),
    /// Goes to a cell by any means that can be outlived.
    Trespass(Pos),
    /// Trespasses behind the lock at this place in the level's list.
    GetRound(usize),
    ClimbIn,
    FallIn(Pos),
}

impl Deed {
    /// Whether only a player who means harm would do it.
    pub fn is_spiteful(self) -> bool {
        matches!(
            self,
            Deed::Linger(_) | Deed::Drop(_) | Deed::Conjure(_) | Deed::Trespass(_) | Deed::Zap(..)
        )
    }
}

impl Playthrough {
    /// Does as much of a deed as can be done.
    pub fn perform(&mut self, deed: Deed) {
        self.attempt(deed, None);
    }

    /// As [`Playthrough::perform`], given the ways from here.
    pub fn perform_by(&mut self, deed: Deed, ways: &Ways) {
        self.attempt(deed, Some(ways));
    }

    fn attempt(&mut self, deed: Deed, ways: Option<&Ways>) {
        if !self.is_alive() {
            return;
        }
        let could_rest = !self.has_tasks() && !self.terrain().is(self.here(), Traits::HAZARD);
        if could_rest && self.scene().player.body.is_hurt() {
            self.make(Move::Heal);
        }
        self.deeds.push(deed);
        match deed {
            Deed::Reach(stairs) => _ = self.go(ways, &|pos| stairs.beside().contains(&pos)),
            Deed::Tread(at) => self.tread(at, ways),
            Deed::Bump { at, from } => self.bump(at, from, ways),
            Deed::Search(at) => {
                if self.get_ready(ways, &|pos| at.beside().contains(&pos)) {
                    self.command(Command::Search);
                }
            }
            Deed::Take(item) => self.take(item, ways),
            Deed::PutBack(at) => self.put_back(at, ways),
            Deed::Slay(creature) => self.slay(creature, ways),
            Deed::Lead(plate) => self.lead_guardian(plate, ways),
            Deed::Throw(kind, at) => self.aim(kind, at, Command::Throw, ways),
            Deed::Zap(kind, at) => self.aim(kind, at, Command::Zap, ways),
            Deed::Apply(kind, at) => {
                self.get_ready(ways, &|pos| pos.steps_to(at) <= 1);
                self.use_item(kind, Command::Apply);
            }
            Deed::Wait => self.wait(),
            Deed::Shelter => self.shelter(ways),
            Deed::Jump => self.jump(ways),
            Deed::Linger(turns) => self.linger(turns),
            Deed::Startle(creature) => self.startle(creature),
            Deed::Drop(kind) => self.use_item(kind, Command::Drop),
            Deed::Conjure(kind) => {
                if self.command(Command::Cheat(Cheat::Item(kind, self.here()))) {
                    self.command(Command::Take);
                }
            }
            Deed::Trespass(at) => _ = self.trespass(at, Vec::new()),
            Deed::GetRound(nth) => self.get_round(nth),
            Deed::ClimbIn => _ = self.make(Move::ClimbIn),
            Deed::FallIn(toward) => _ = self.make(Move::FallIn(toward)),
        }
    }

    /// Goes somewhere, and says whether the player is there and fit to act.
    fn get_ready(&mut self, ways: Option<&Ways>, is_end: &dyn Fn(Pos) -> bool) -> bool {
        if self.go(ways, is_end) {
            self.wait_for_wits();
        }
        is_end(self.here())
    }

    fn use_item(&mut self, kind: Id<ItemKind>, command: impl Fn(usize) -> Command) {
        if let Some(slot) = self.slot_of(kind) {
            self.command(command(slot));
        }
    }

    fn tread(&mut self, at: Pos, ways: Option<&Ways>) {
        if self.here() == at {
            self.go(ways, &|pos| pos != at);
            self.go(None, &|pos| pos == at);
        } else {
            self.go(ways, &|pos| pos == at);
        }
    }

    fn bump(&mut self, at: Pos, from: Option<Pos>, ways: Option<&Ways>) {
        let is_end = |pos| from.map_or_else(|| at.beside().contains(&pos), |from| from == pos);
        if !self.get_ready(ways, &is_end) {
            return;
        }
        if self.floor().hides_something(at) {
            self.command(Command::Search);
        }
        // A creature in the wall takes the first blow.
        if self.floor().crowd.at(at).is_some() && is_end(self.here()) {
            self.command(Command::Step(at - self.here()));
        }
        if is_end(self.here()) && self.terrain().is(at, Traits::SOLID) {
            self.command(Command::Step(at - self.here()));
        }
    }

    fn take(&mut self, item: ItemId, ways: Option<&Ways>) {
        let Some(at) = self.place_of(item) else { return };
        if self.terrain().is(at, Traits::SOLID) {
            return self.bump(at, None, ways);
        }
        if self.get_ready(ways, &|pos| pos == at) {
            // It may lie under others.
            for _ in 0..self.floor().things.len() {
                if self.place_of(item) != Some(self.here()) || !self.command(Command::Take) {
                    return;
                }
            }
        }
    }

    fn put_back(&mut self, at: Pos, ways: Option<&Ways>) {
        if self.terrain().is(at, Traits::SOLID) {
            return self.bump(at, None, ways);
        }
        if self.get_ready(ways, &|pos| pos == at)
            && let Some(slot) = self.pack().iter().position(|thing| thing.home == Some(at))
        {
            self.command(Command::Drop(slot));
        }
    }

    fn slay(&mut self, id: CreatureId, mut ways: Option<&Ways>) {
        for _ in 0..LONGEST_CHASE {
            let Some(creature) = self.floor().crowd.get(id) else { return };
            if creature.side == Side::Ally || !self.is_alive() {
                return;
            }
            let at = creature.body.at;
            let terrain = self.terrain();
            let is_end = |pos| rules::can_reach(terrain, pos, at);
            let route = match ways.take() {
                Some(ways) => ways.route(is_end),
                None => Ways::until(self, self.daring, &[], is_end).route(is_end),
            };
            let Some(route) = route else { return };
            // The nearer it is, the sooner the player looks again.
            let next = route.get(route.len().saturating_sub(1).min(STALKING_STEPS));
            let has_acted = match next {
                Some(&next) => self.go(None, &|pos| pos == next),
                None => self.command(Command::Step(at - self.here())),
            };
            if !has_acted {
                return;
            }
        }
    }

    /// Drives a creature before the player, and never strikes it.
    fn startle(&mut self, id: CreatureId) {
        for _ in 0..LONGEST_DRIVE {
            let Some(creature) = self.floor().crowd.get(id) else { return };
            let at = creature.body.at;
            let is_end = |pos: Pos| pos.steps_to(at) <= 1;
            let walk = Walk {
                is_end: &is_end,
                daring: self.daring,
                barred: vec![at],
                last_steps: STALKING_STEPS,
            };
            if !self.walk(None, walk) {
                return;
            }
            if self.floor().crowd.at(at).is_some() {
                self.command(Command::Rest);
            }
        }
    }

    /// The nearest cell from which a missile gets to a target; one out of its splash if there is any.
    pub fn firing_spot(&self, ways: &Ways, target: Pos) -> Option<Pos> {
        let range = self.content().player.throw_range.0;
        let spots = || {
            let near = ways.cells.iter().copied().filter(|pos| pos.steps_to(target) <= range);
            near.filter(|&pos| pos != target && rules::has_clear_throw(self.terrain(), pos, target))
        };
        spots().find(|pos| pos.steps_to(target) > 2).or_else(|| spots().next())
    }

    fn aim(
        &mut self,
        kind: Id<ItemKind>,
        target: Pos,
        command: fn(usize, Pos) -> Command,
        ways: Option<&Ways>,
    ) {
        let Some(ways) = ways else { return self.aim(kind, target, command, Some(&self.ways())) };
        let Some(spot) = self.firing_spot(ways, target) else { return };
        if self.get_ready(Some(ways), &|pos| pos == spot) {
            self.use_item(kind, |slot| command(slot, target));
        }
    }

    fn wait(&mut self) {
        let outline = |run: &Playthrough| {
            let places: Vec<_> = run.floor().things.iter().map(|&(at, _)| at).collect();
            (run.terrain().having(Traits::BARRIER), run.here(), places)
        };
        let before = outline(self);
        let was_calm = self.is_calm();
        let turns = if was_calm && !self.scene().is_astray() { IDLE_WAIT } else { LONGEST_WAIT };
        for _ in 0..turns + self.longest_period() {
            let has_rested = self.command(Command::Rest);
            if !has_rested || outline(self) != before || (self.is_calm() && !was_calm) {
                return;
            }
        }
    }

    fn linger(&mut self, turns: u32) {
        for _ in 0..turns {
            if self.is_calm() || !self.command(Command::Rest) {
                return;
            }
        }
    }

    fn shelter(&mut self, ways: Option<&Ways>) {
        let stairs: Vec<_> = self.level().stairs().flat_map(Pos::beside).collect();
        if !self.go(ways, &|pos| stairs.contains(&pos)) {
            let ways = self.ways();
            let furthest =
                ways.cells.iter().rev().find(|&&pos| !self.terrain().is(pos, Traits::UNSAFE));
            if let Some(&furthest) = furthest {
                self.go(Some(&ways), &|pos| pos == furthest);
            }
        }
        for _ in 0..LONGEST_SHELTER {
            if !self.has_tasks() || !self.command(Command::Rest) {
                return;
            }
        }
    }

    /// A pit that the player could step into from a cell.
    pub fn pit_beside(&self, pos: Pos) -> Option<Pos> {
        let terrain = self.terrain();
        self.level().down?;
        let is_open = |&pit: &Pos| {
            rules::is_pit(terrain.content(), terrain.cell(pit))
                && rules::can_step(terrain, pos, pit)
        };
        pos.around().into_iter().find(is_open)
    }

    fn jump(&mut self, ways: Option<&Ways>) {
        let Some(ways) = ways else { return self.jump(Some(&self.ways())) };
        let mut brinks = ways.cells.iter().filter_map(|&pos| Some((pos, self.pit_beside(pos)?)));
        let Some((brink, pit)) = brinks.next() else { return };
        // The first step may be a blow at something that flies there.
        for ways in [Some(ways), None] {
            if self.get_ready(ways, &|pos| pos == brink) {
                self.command(Command::Step(pit - brink));
            }
            if self.here() != brink {
                return;
            }
        }
    }
}
