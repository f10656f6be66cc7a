//! A player who takes all that they can reach, and sets off all that they can, until nothing is left.

use super::circuit::Deed;
use super::stance::{Stance, beside, retreat, standing_place};
use super::tour::Stop;
use super::{Circuit, DeedId, Fault, FaultKind, Means, Outcome, Scope, safety};
use crate::content::Traits;
use crate::grid::{By, Flood, Mask, Pos};
use crate::level::{ItemId, Level, MachineId, WithIds};
use crate::rules;

/// One thing that the player does, in its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// Takes a prize that sets nothing off.
    Take { item: ItemId, from: Pos },
    /// Finds a secret door.
    Search { door: Pos, from: Pos },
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
    /// What can be walked, if nothing is ever blocked.
    pub ground: Mask,
    /// What may ever be blocked.
    blocked: Mask,
    /// Ground only while a tool carries the player.
    pub aloft: Mask,
    /// Over all the ground that is never blocked.
    walked: Flood,
    /// For each deed, whether it has been done.
    done: Vec<bool>,
    /// The deeds whose items have been thrown or applied.
    pub spent: Vec<DeedId>,
    /// The items still to be had, of those that no deed takes.
    wanted: Vec<ItemId>,
    pub moves: Vec<Move>,
    /// For each item in the scope, where it is taken from.
    stances: Vec<Pos>,
}

impl<'a> Explorer<'a> {
    /// One who keeps off all that may be `blocked`.
    pub fn new(
        level: &'a Level,
        circuit: &'a Circuit,
        scope: Scope,
        start: &Mask,
        blocked: impl IntoIterator<Item = Pos>,
    ) -> Explorer<'a> {
        let ground = rules::safe_ground(level.terrain.view(scope.window));
        let blocked = ground.like(blocked);
        let lasting = &ground - &blocked;
        let has_deed = |item| circuit.deeds.iter().any(|deed| deed.means == Means::Take(item));
        let items = (scope.items..level.items.len()).map(ItemId);
        Explorer {
            level,
            circuit,
            scope,
            reliance: Reliance::SureWays,
            tour: None,
            stop: None,
            aloft: ground.like([]),
            walked: Flood::beyond(&lasting & start, &lasting),
            ground,
            blocked,
            done: vec![false; circuit.deeds.len()],
            spent: Vec::new(),
            wanted: items.filter(|&item| !has_deed(item)).collect(),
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
        loop {
            self.work_through_scope()?;
            if !self.search_anywhere() {
                return Ok(());
            }
        }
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
            self.collect(None);
            if !self.make_progress()? {
                return Ok(());
            }
        }
    }

    /// Whether something at a cell, perhaps of a machine, is of the present stop.
    fn is_at_stop(&self, machine: Option<MachineId>, pos: Pos) -> bool {
        self.stop.is_none_or(|stop| stop == Stop::of(self.level, machine, pos))
    }

    /// Whether a deed is still to be done, and is of the present stop.
    fn is_due(&self, id: DeedId) -> bool {
        let deed = &self.circuit.deeds[id];
        !self.is_done(id) && self.is_at_stop(deed.machine, deed.cells[0])
    }

    /// Does the least risky thing that is left. Says whether there was any.
    fn make_progress(&mut self) -> Result<bool, Fault> {
        let circuit = self.circuit;
        if self.do_each(|deed| !circuit.may_block(deed))? {
            return Ok(true);
        }
        if self.do_each(|deed| circuit.may_block(deed))? {
            return Ok(true);
        }
        if self.search_toward_a_goal() {
            return Ok(true);
        }
        self.use_a_tool()
    }

    /// Checks that all was had, and that nothing can go wrong. `outside` is where the player began.
    /// Gives the moves, and where to stand to take each item.
    pub fn finish(self, outside: &Mask) -> Result<(Vec<Move>, Vec<Pos>), Fault> {
        let level = self.level;
        let first_undone = |test: &dyn Fn(Means) -> bool| {
            self.undone().find(|deed| test(deed.means)).map(|deed| deed.cells[0])
        };
        let takes_key = |means: Means| means.taken().is_some_and(|item| level.is_key(item));
        FaultKind::KeyOutOfReach.unless(first_undone(&takes_key))?;
        // A tool need not be of use, and fire need not come.
        let is_trigger = |means: Means| {
            matches!(means, Means::Cue(_) | Means::Unlock { .. }) && !means.is_incidental()
        };
        FaultKind::TriggerOutOfReach.unless(first_undone(&is_trigger))?;
        FaultKind::ItemOutOfReach.unless(first_undone(&|means| means.taken().is_some()))?;
        FaultKind::ItemOutOfReach.unless(self.wanted.first().map(|&item| level.items[item].at))?;
        safety::check(level, self.circuit, self.scope, &self.reached_on_foot(), outside)?;
        Ok((self.moves, self.stances))
    }

    pub fn reached(&self) -> &Mask {
        self.walked.reached()
    }

    fn reached_on_foot(&self) -> Mask {
        self.reached() - &self.aloft
    }

    pub fn unreached_stairs(&self) -> Option<Pos> {
        self.level.stairs().find(|&stairs| !self.reached().is_beside(stairs))
    }

    pub fn is_done(&self, deed: DeedId) -> bool {
        self.done[deed.0]
    }

    fn undone(&self) -> impl Iterator<Item = &Deed> {
        self.circuit.deeds.with_ids().filter(|&(id, _)| !self.is_done(id)).map(|(_, deed)| deed)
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

    /// Makes some cells ground, and walks on over those that are never blocked.
    fn walk_over(&mut self, cells: impl Iterator<Item = Pos>) {
        let cells = cells.inspect(|&pos| self.ground.insert(pos));
        self.walked.open(cells.filter(|&pos| !self.blocked.has(pos)));
    }

    /// Takes the wanted items that can be reached; or those on some `ground` that is about to go.
    fn collect(&mut self, ground: Option<&Mask>) {
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.retain(|&id| {
            let item = &self.level.items[id];
            // Of a choose-one group, the first is taken and the rest need only be in reach.
            let is_lifted = item.machine.is_some() && item.choice.is_none_or(|first| first == id);
            let ground = ground.unwrap_or(self.walked.reached());
            let Some(from) = standing_place(&self.level.terrain, ground, item.at) else {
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

    /// Does each deed that `is_chosen` and needs no tool. Says whether any was done.
    fn do_each(&mut self, is_chosen: impl Fn(DeedId) -> bool) -> Result<bool, Fault> {
        let mut is_any_done = false;
        for (deed, _) in self.circuit.deeds.with_ids() {
            if self.is_due(deed) && is_chosen(deed) {
                is_any_done |= self.try_deed(deed, Explorer::bare_stance)?.is_some();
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
            if self.is_due(deed)
                && let Some(stance) = self.try_deed(deed, Explorer::tool_stance)?
            {
                self.spent.extend(stance.with);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Opens one secret door with a deed or a prize behind it.
    fn search_toward_a_goal(&mut self) -> bool {
        if self.reliance != Reliance::AllWaysWithSearches || self.goals().next().is_none() {
            return false;
        }
        let Some(secrets) = self.unfound_doors() else { return false };
        let hidden = (&self.ground | &secrets) - self.reached();
        let leading = hidden.flood_from((self.round_the_goals() & &hidden).cells(), By::Sides);
        self.find_a_door(&(secrets & &leading))
    }

    /// Opens any secret door, for a tool may have to be thrown from behind one.
    fn search_anywhere(&mut self) -> bool {
        let Some(secrets) = self.unfound_doors() else { return false };
        let is_found = self.goals().next().is_some() && self.find_a_door(&secrets);
        if !is_found {
            // What is left hides only loot, which the walkthrough passes over.
            self.walk_over(secrets.cells());
        }
        true
    }

    /// The secret doors that are still to be searched for, if there are any.
    fn unfound_doors(&self) -> Option<Mask> {
        if self.reliance != Reliance::AllWaysWithSearches {
            return None;
        }
        let doors =
            self.level.terrain.view(self.scope.window).having(Traits::SECRET) - &self.ground;
        if doors.is_empty() { None } else { Some(doors) }
    }

    /// The cells of the deeds and prizes that are left at the present stop.
    fn goals(&self) -> impl Iterator<Item = Pos> {
        let deeds = self.circuit.deeds.with_ids();
        let deeds = deeds.filter(|&(id, deed)| self.is_due(id) && !deed.means.is_incidental());
        let items = self.wanted.iter().map(|&item| &self.level.items[item]);
        let prizes =
            items.filter(|item| item.machine.is_some() && self.is_at_stop(item.machine, item.at));
        deeds.flat_map(|(_, deed)| deed.cells.iter().copied()).chain(prizes.map(|item| item.at))
    }

    /// The cells in and around the goals, and the machines that they lie in.
    fn round_the_goals(&self) -> Mask {
        let goals = self.reached().like(self.goals());
        let machines = self.level.machine_cells().window(self.scope.window);
        (machines.flood_from(goals.cells(), By::Corners) | &goals).widened()
    }

    /// Opens one of some doors that the player can stand beside: the first, or at a stop the nearest.
    /// Says whether there was one.
    fn find_a_door(&mut self, doors: &Mask) -> bool {
        let goal = self.stop.and_then(|_| self.goals().next());
        let in_reach = doors.cells().filter_map(|door| Some((door, beside(self.reached(), door)?)));
        let nearest = in_reach.min_by_key(|(door, _)| goal.map(|goal| door.distance_squared(goal)));
        let Some((door, from)) = nearest else { return false };
        self.moves.push(Move::Search { door, from });
        self.walk_over([door].into_iter());
        true
    }

    /// Does a deed, if `find_stance` finds where from.
    fn try_deed(
        &mut self,
        deed: DeedId,
        find_stance: impl Fn(&Self, DeedId, &Mask) -> Option<Stance>,
    ) -> Result<Option<Stance>, Fault> {
        let means = self.circuit.deeds[deed].means;
        let doomed = self.circuit.may_block(deed).then(|| self.reached_before(deed));
        let ground = doomed.as_ref().unwrap_or(self.reached());
        let Some(stance) = find_stance(self, deed, ground) else { return Ok(None) };
        let Stance { at, from, with } = stance;
        if doomed.is_some() && !means.is_underfoot() {
            self.collect(doomed.as_ref());
        }
        if let Some(item) = means.taken() {
            self.stances[item.0 - self.scope.items] = from;
        }
        let helps = self.complete(deed);
        let retreat = match doomed {
            Some(doomed) => {
                let ground = doomed | self.reached();
                retreat(self.level, self.circuit, deed, from, &ground, &self.reached_on_foot())
                    .ok_or(FaultKind::Stranded.at(from))?
            }
            None => from,
        };
        self.moves.push(Move::Do(DoneDeed { deed, at, from, with, retreat, helps }));
        Ok(Some(stance))
    }

    /// What can be reached on the way to a deed. The cells that it alone blocks are still there.
    fn reached_before(&self, deed: DeedId) -> Mask {
        let others = self.circuit.outcomes_without(deed);
        let blocked = self.ground.like(others.flat_map(|outcome| outcome.blocks.iter().copied()));
        Flood::beyond(self.reached().clone(), &(&self.ground - &blocked)).into_reached()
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

        self.done[deed.0] = true;
        let mut leads_further = false;
        for outcome in circuit.outcomes_of(deed) {
            if outcome.opens.is_empty() || !outcome.needs.iter().all(|&need| self.is_done(need)) {
                continue;
            }
            if circuit.is_passing(outcome) {
                leads_further |= self.pass_over(&outcome.opens);
            } else {
                self.open_for_good(&outcome.opens);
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

    fn open_for_good(&mut self, cells: &[Pos]) {
        for &pos in cells {
            self.aloft.remove(pos);
        }
        self.walk_over(cells.iter().copied());
    }

    /// Is carried over some cells. Says whether there is new ground beyond them.
    fn pass_over(&mut self, cells: &[Pos]) -> bool {
        let crossed = self.ground.like(cells.iter().copied()) - &self.ground;
        let known = &crossed | self.reached();
        self.aloft |= &crossed;
        self.walk_over(crossed.cells());
        !(self.reached() - &known).is_empty()
    }
}
