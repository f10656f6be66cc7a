//! A player who takes all that they can reach, and sets off all that they can, until nothing is left.
//!
//! A deed that only ever opens is done as soon as it can be, since its order cannot matter. Every other
//! is in a [`Group`], and is done only as a step on a path of that group's search.

mod secret_doors;
mod verdict;

use super::circuit::Deed;
use super::group::Group;
use super::stance::{Stance, standing_place};
use super::tour::Stop;
use super::visit::{Aim, Visit};
use super::{Circuit, DeedId, Fault, Means, Outcome, Scope};
use crate::content::Traits;
use crate::grid::{Flood, Mask, Pos};
use crate::level::{ItemId, Level, MachineId, WithIds};
use crate::rules;
use std::borrow::Cow;

/// One thing that the player does, in its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// Takes a prize that sets nothing off.
    Take { item: ItemId, from: Pos },
    /// Finds a secret door.
    Search { door: Pos, from: Pos },
    /// Pushes a gate open from its far side.
    Push { gate: Pos, from: Pos },
    /// Goes through a one-way cell.
    Pass { at: Pos, from: Pos, to: Pos },
    /// Does one of the circuit's deeds.
    Do(DoneDeed),
}

/// A deed, as it was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DoneDeed {
    pub deed: DeedId,
    /// The one of its cells that is used.
    pub at: Pos,
    /// Where the player stands.
    pub from: Pos,
    /// The deed that takes the item which is used on it, thrown or applied.
    pub with: Option<DeedId>,
    /// The safe cell that the player gets to afterwards.
    pub retreat: Pos,
    /// Whether it brings the player any nearer to anything.
    pub helps: bool,
}

/// What the player may rely on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reliance {
    /// No secret door, no bridge that can burn, and no tool that can be wasted.
    SureWays,
    /// All of those.
    AllWays,
    /// All of those, and the finding of each secret door is a move of its own.
    AllWaysWithSearches,
}

pub(super) struct Explorer<'a> {
    pub level: &'a Level,
    pub circuit: &'a Circuit,
    pub scope: Scope,
    pub reliance: Reliance,
    /// The stops to call at, in order. With no tour, all of the scope is taken at once.
    pub tour: Option<Vec<Stop>>,
    /// The stop that the player is at.
    stop: Option<Stop>,
    pub groups: &'a [Group<'a>],
    /// One for each group.
    pub visits: Vec<Visit>,
    /// What can be walked now.
    pub ground: Mask,
    /// What only a group can open, and what nothing can.
    blocked: Mask,
    /// Ground only while a tool carries the player.
    pub aloft: Mask,
    /// Over the ground, from where the player is.
    pub walked: Flood,
    /// What was reached before the last time that a way shut.
    reached_before: Option<Mask>,
    progress: Vec<Progress>,
    /// The deeds whose items have been thrown, applied or left in a lock.
    pub spent: Vec<DeedId>,
    /// The harm that has been taken, by a player who does not heal.
    pub wounds: i32,
    /// The items still to be had, of those that no deed takes.
    pub wanted: Vec<ItemId>,
    pub moves: Vec<Move>,
    /// For each item in the scope, where it is taken from.
    stances: Vec<Pos>,
}

/// Where things stand with one deed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    /// It is to be done as soon as it can be.
    Due,
    /// It is left to its group.
    InGroup,
    Done,
}

impl<'a> Explorer<'a> {
    /// One who can walk all of `start`.
    pub fn new(
        level: &'a Level,
        circuit: &'a Circuit,
        groups: &'a [Group<'a>],
        scope: Scope,
        start: &Mask,
    ) -> Explorer<'a> {
        let ground = rules::safe_ground(level.terrain.view(scope.window));
        let mut blocked = ground.like(circuit.blocks());
        let mut progress = vec![Progress::Due; circuit.deeds.len()];
        for group in groups {
            blocked.absorb(&group.patched_cells());
            for deed in group.options().iter().filter_map(|option| option.what.own_deed()) {
                progress[deed.0] = Progress::InGroup;
            }
        }
        let ground = ground - &blocked;
        let mut is_wanted = vec![true; level.items.len() - scope.items];
        for item in circuit.deeds.iter().filter_map(|deed| deed.means.taken()) {
            is_wanted[item.0 - scope.items] = false;
        }
        let items = scope.items_of(level).map(|(id, _)| id);
        Explorer {
            level,
            circuit,
            scope,
            reliance: Reliance::SureWays,
            tour: None,
            stop: None,
            groups,
            visits: groups.iter().map(Visit::new).collect(),
            aloft: ground.like([]),
            walked: Flood::beyond(&ground & start, &ground),
            reached_before: None,
            ground,
            blocked,
            progress,
            spent: Vec::new(),
            wounds: 0,
            wanted: items.filter(|item| is_wanted[item.0 - scope.items]).collect(),
            moves: Vec::new(),
            stances: level.items[scope.items..].iter().map(|item| item.at).collect(),
        }
    }

    /// Does all that can be done.
    pub fn go(&mut self, reliance: Reliance) -> Result<(), Fault> {
        self.reliance = reliance;
        match reliance {
            Reliance::SureWays => {}
            Reliance::AllWays => self.walk_over_all(Traits::FRAIL | Traits::SECRET),
            Reliance::AllWaysWithSearches => self.walk_over_all(Traits::FRAIL),
        }
        self.trust_groups();
        loop {
            self.work_through_scope()?;
            if !self.go_further()? {
                return Ok(());
            }
        }
    }

    /// Moves on, once all that can be walked to has been seen to. Says whether there was any way to.
    fn go_further(&mut self) -> Result<bool, Fault> {
        if self.step_through_gates(Aim::SomethingNew)? {
            return Ok(true);
        }
        // What is left after the sure ways is looked at again with all the others.
        let is_last_round =
            self.reliance != Reliance::SureWays || self.first_unreached_need().is_some();
        if is_last_round
            && (self.step_in_machines(Aim::SecondLook)?
                || self.step_through_gates(Aim::SecondLook)?)
        {
            return Ok(true);
        }
        Ok(self.search_anywhere())
    }

    /// Makes for the stairs that the level is left by.
    pub fn leave(&mut self) -> Result<(), Fault> {
        let stairs = self.level.way_on();
        while self.step_through_gates(Aim::Stairs(stairs))? {}
        Ok(())
    }

    /// Goes to and fro along the tour, since what is done at one stop may open a way at another.
    fn work_through_scope(&mut self) -> Result<(), Fault> {
        let Some(mut tour) = self.tour.take() else { return self.work_through_stop() };
        loop {
            let moves_before = self.moves.len();
            for &stop in &tour {
                self.stop = Some(stop);
                self.work_through_stop()?;
            }
            self.stop = None;
            if self.moves.len() == moves_before {
                self.tour = Some(tour);
                return Ok(());
            }
            tour.reverse();
        }
    }

    fn work_through_stop(&mut self) -> Result<(), Fault> {
        loop {
            self.collect();
            if !self.make_progress()? {
                return Ok(());
            }
        }
    }

    /// Whether something at a cell, perhaps of a machine, is of the present stop.
    pub fn is_at_stop(&self, machine: Option<MachineId>, pos: Pos) -> bool {
        self.stop.is_none_or(|stop| stop == Stop::of(self.level, machine, pos))
    }

    /// Whether a deed is still to be done, and is of the present stop.
    fn is_due(&self, id: DeedId) -> bool {
        self.progress[id.0] == Progress::Due && self.is_of_stop(id)
    }

    fn is_of_stop(&self, id: DeedId) -> bool {
        let deed = &self.circuit.deeds[id];
        self.is_at_stop(deed.machine, deed.cells[0])
    }

    /// Does the least risky thing that is left. Says whether there was any.
    fn make_progress(&mut self) -> Result<bool, Fault> {
        Ok(self.do_each()?
            || self.search_toward_a_goal()
            || self.step_in_machines(Aim::SomethingNew)?
            || self.use_a_tool()?
            || self.step_in_machines(Aim::WayOut)?)
    }

    /// Where the player can walk now.
    pub fn reached(&self) -> &Mask {
        self.walked.reached()
    }

    /// Notes what is reached, before some of it is lost.
    pub fn remember_reached(&mut self) {
        self.reached_before = Some(self.ever_reached().into_owned());
    }

    fn ever_reached(&self) -> Cow<'_, Mask> {
        match &self.reached_before {
            Some(before) => Cow::Owned(before | self.reached()),
            None => Cow::Borrowed(self.reached()),
        }
    }

    /// Whether the player has been able to stand on a cell.
    pub fn has_reached(&self, pos: Pos) -> bool {
        self.reached().has(pos)
            || self.reached_before.as_ref().is_some_and(|before| before.has(pos))
    }

    /// Stairs that have not been reached, or the cell of a goal or a token that has not been taken.
    pub fn first_unreached_need(&self) -> Option<Pos> {
        let level = self.level;
        let is_needed = |item: ItemId| level.is_needed(&level.items[item]);
        let is_reached = |stairs: Pos| stairs.beside().into_iter().any(|pos| self.has_reached(pos));
        let mut stairs = level
            .stairs()
            .chain(level.side_stairs())
            .filter(|&stairs| self.scope.is_whole && !is_reached(stairs));
        stairs.next().or_else(|| self.first_item_left(is_needed))
    }

    /// The cell of an item that passes a test, and is still to be taken by a deed.
    pub fn first_item_left(&self, test: impl Fn(ItemId) -> bool) -> Option<Pos> {
        let mut deeds = self.undone().map(|(_, deed)| deed);
        deeds.find(|deed| deed.means.taken().is_some_and(&test)).map(|deed| deed.cells[0])
    }

    pub fn is_done(&self, deed: DeedId) -> bool {
        self.progress[deed.0] == Progress::Done
    }

    pub fn undone(&self) -> impl Iterator<Item = (DeedId, &Deed)> {
        self.circuit.deeds.with_ids().filter(|&(id, _)| !self.is_done(id))
    }

    /// Whether an item cannot be lifted until some deed has been done.
    pub fn must_wait(&self, item: ItemId) -> bool {
        let mut waiting = self.circuit.waiting_items.iter();
        waiting.any(|&(other, deed)| other == item && !self.is_done(deed))
    }

    /// Makes ground of every cell with any of these traits, but for hazards.
    fn walk_over_all(&mut self, traits: Traits) {
        let view = self.level.terrain.view(self.scope.window);
        self.walk_over((view.having(traits) - &view.having(Traits::HAZARD)).cells());
    }

    /// Makes ground of those of some cells that are never blocked, and walks on.
    pub fn walk_over(&mut self, cells: impl Iterator<Item = Pos>) {
        let cells = cells.filter(|&pos| !self.blocked.has(pos));
        self.walked.open(cells.inspect(|&pos| self.ground.insert(pos)));
    }

    /// Makes some cells ground that needs no tool, and walks on.
    pub fn open_for_good(&mut self, cells: impl Iterator<Item = Pos>) {
        self.walked.open(cells.inspect(|&pos| {
            self.ground.insert(pos);
            self.aloft.remove(pos);
        }));
    }

    /// Takes the wanted items that can be reached.
    fn collect(&mut self) {
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.retain(|&id| {
            let item = &self.level.items[id];
            // Of a choose-one group, the first is taken and the rest need only be in reach.
            let is_lifted = item.machine.is_some() && item.choice.is_none_or(|first| first == id);
            let Some(from) = standing_place(&self.level.terrain, self.walked.reached(), item.at)
            else {
                return true;
            };
            if is_lifted && (self.must_wait(id) || !self.is_at_stop(item.machine, item.at)) {
                return true;
            }
            self.stances[id.0 - self.scope.items] = from;
            if is_lifted {
                self.moves.push(Move::Take { item: id, from });
            }
            false
        });
        self.wanted = wanted;
    }

    /// Does each deed that is due and needs no tool. Says whether any was done.
    fn do_each(&mut self) -> Result<bool, Fault> {
        let mut is_any_done = false;
        for (deed, _) in self.circuit.deeds.with_ids() {
            if self.is_due(deed) {
                is_any_done |= self.try_deed(deed, Explorer::bare_stance)?;
            }
        }
        Ok(is_any_done)
    }

    /// Uses one tool, so that all that it leads to is done while it lasts.
    fn use_a_tool(&mut self) -> Result<bool, Fault> {
        if self.reliance == Reliance::SureWays {
            return Ok(false);
        }
        for (deed, _) in self.circuit.deeds.with_ids() {
            if self.is_due(deed) && self.try_deed(deed, Explorer::tool_stance)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Does a deed, if `find_stance` finds where from. Says whether it did.
    fn try_deed(
        &mut self,
        deed: DeedId,
        find_stance: impl Fn(&Self, DeedId, &Mask) -> Option<Stance>,
    ) -> Result<bool, Fault> {
        let Some(Stance { at, from, with }) = find_stance(self, deed, self.reached()) else {
            return Ok(false);
        };
        let helps = self.complete(deed);
        self.record(DoneDeed { deed, at, from, with, retreat: from, helps })?;
        self.note_progress();
        Ok(true)
    }

    /// Notes that a deed has been done, and what it used up and cost.
    pub fn record(&mut self, done: DoneDeed) -> Result<(), Fault> {
        let means = self.circuit.deeds[done.deed].means;
        self.progress[done.deed.0] = Progress::Done;
        if let Some(item) = means.taken() {
            self.stances[item.0 - self.scope.items] = done.from;
            self.note_fetched(done.deed);
            self.note_progress();
        }
        if !means.lock().is_some_and(|wire| self.level.wires[wire].trigger.keeps_its_key()) {
            self.spent.extend(done.with);
        }
        self.moves.push(Move::Do(done));
        if done.helps { self.pay_for(&done) } else { Ok(()) }
    }

    /// Marks a deed as done, and opens what it completes. Says whether that helps the player.
    fn complete(&mut self, deed: DeedId) -> bool {
        let circuit = self.circuit;
        let means = circuit.deeds[deed].means;
        let opens = circuit.may_open(deed);
        // A fire trap may happen to clear some cells. That is a reason to tread on it only if more
        // than those cells is then reached.
        let is_fire_trap =
            opens && means.is_underfoot() && circuit.outcomes_of(deed).all(Outcome::only_burns);
        let reached_if_idle = is_fire_trap.then(|| {
            let cleared = circuit.outcomes_of(deed).flat_map(|outcome| &outcome.opens);
            self.ground.like(cleared.copied()) | self.reached()
        });

        self.progress[deed.0] = Progress::Done;
        let mut leads_further = false;
        for outcome in circuit.outcomes_of(deed) {
            if outcome.opens.is_empty() || !outcome.needs.iter().all(|&need| self.is_done(need)) {
                continue;
            }
            if circuit.is_passing(outcome) {
                leads_further |= self.pass_over(&outcome.opens);
            } else {
                for &pos in &outcome.opens {
                    self.aloft.remove(pos);
                }
                self.walk_over(outcome.opens.iter().copied());
            }
        }
        match means {
            Means::Take(_) => true,
            Means::Cross { .. } => leads_further,
            Means::Cue(_) | Means::Unlock { .. } | Means::Burn { .. } => {
                opens && reached_if_idle.as_ref() != Some(self.reached())
            }
        }
    }

    /// Is carried over some cells. Says whether there is new ground beyond them, or a stand that only they
    /// touch.
    fn pass_over(&mut self, cells: &[Pos]) -> bool {
        let crossed = self.ground.like(cells.iter().copied()) - &self.ground;
        let can_get =
            |ground: &Mask, at: Pos| standing_place(&self.level.terrain, ground, at).is_some();
        let mut items = self.scope.items_of(self.level).map(|(_, item)| item.at);
        let has_stand = items.any(|at| can_get(&crossed, at) && !can_get(self.reached(), at));
        let known = &crossed | self.reached();
        self.aloft |= &crossed;
        // A group may yet change these cells, but until then the tool carries the player over them.
        self.walked.open(crossed.cells());
        self.ground |= &crossed;
        has_stand || !(self.reached() - &known).is_empty()
    }
}
