//! How the explorer goes through a group: by the paths of its search, to whatever is still to be had
//! there, and then out again.

use super::explore::{DoneDeed, Explorer, Move, Reliance};
use super::group::{Bits, Group, Posture, Prospect, State, Step, What, Word};
use super::{DeedId, Fault, Means};
use crate::content::Cue;
use crate::content::Traits;
use crate::grid::{Flood, Mask, Pos};
use crate::search::{Edge, StateId};

/// How far the explorer has got with one group.
pub(super) struct Visit {
    word: Word,
    /// The arrival that they came by, while they cannot simply walk back to it.
    away_from: Option<usize>,
    /// The places that they have been in; and those since they last got any further.
    seen: Bits,
    seen_lately: Bits,
    /// The options that have failed since then, for want of a tool.
    failed: Bits,
    /// All that some order of play has been found to get to, whether or not this one does.
    offered: Prospect,
    /// For each state, what the steps that may be relied on lead to.
    prospects: Vec<Prospect>,
    /// Whether nothing more can be done.
    is_over: bool,
    /// Every aim is met within as many steps as there are states. This guards against any that is not.
    steps_left: usize,
}

/// What the explorer goes into a group for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// An item of its own, or a place that they have not been in.
    SomethingNew,
    /// The way that they came in.
    WayOut,
    /// A place where they left something undone, and may now do it.
    SecondLook,
    /// The cells beside some stairs.
    Stairs(Pos),
}

impl Visit {
    pub fn new(group: &Group) -> Visit {
        Visit {
            word: group.first_word(),
            away_from: None,
            seen: Bits::NONE,
            seen_lately: Bits::NONE,
            failed: Bits::NONE,
            offered: Prospect::default(),
            prospects: Vec::new(),
            is_over: false,
            steps_left: 100 + 20 * group.graph.states().len(),
        }
    }
}

impl Explorer<'_> {
    /// Walks on the cells of each group that may now be relied on, and works out what it offers.
    pub(super) fn trust_groups(&mut self) {
        let groups = self.groups;
        for (nth, group) in groups.iter().enumerate() {
            if self.visits[nth].prospects.is_empty() && self.trusts(group) {
                self.open_for_good(group.open_cells(&self.visits[nth].word).cells());
                self.visits[nth].prospects = self.prospects_of(group);
            } else if self.trusts(group) && !self.visits[nth].is_over {
                self.visits[nth].prospects = self.prospects_of(group);
            }
        }
        self.note_progress();
    }

    fn trusts(&self, group: &Group) -> bool {
        group.is_reliable || self.reliance != Reliance::SureWays
    }

    /// For each state, what can be got to by steps from which there is a way back.
    fn prospects_of(&self, group: &Group) -> Vec<Prospect> {
        let graph = &group.graph;
        let is_step = |edge: &Edge<Option<Step>>| self.step_of(edge).is_some();
        let places = graph.gather(|_, state| state.region, is_step);
        let leads_back = |edge: &Edge<Option<Step>>| {
            is_step(edge) && places[edge.to.0].holds(group.needed_from(graph.state(edge.to)))
        };
        let here = |id, state: &State| {
            let steps = graph
                .edges_from(id)
                .iter()
                .filter(|edge| leads_back(edge))
                .filter_map(|edge| edge.by);
            Prospect {
                places: state.region,
                options: state.done() | steps.map(|it| it.option).collect(),
            }
        };
        graph.gather(here, leads_back)
    }

    /// The step of an edge, if it has one that may be relied on.
    fn step_of(&self, edge: &Edge<Option<Step>>) -> Option<Step> {
        edge.by.filter(|step| step.is_plain || self.reliance != Reliance::SureWays)
    }

    /// Something new has been done, so places and tools are worth another try.
    pub(super) fn note_progress(&mut self) {
        for visit in &mut self.visits {
            visit.seen_lately = Bits::NONE;
            visit.failed = Bits::NONE;
        }
    }

    /// Tells each group that takes an item for a key that it has been fetched.
    pub(super) fn note_fetched(&mut self, deed: DeedId) {
        for (group, visit) in self.groups.iter().zip(&mut self.visits) {
            group.note_fetched(&mut visit.word, deed);
        }
    }

    /// Takes a step toward an aim in each machine's group. Says whether any was taken.
    pub(super) fn step_in_machines(&mut self, aim: Aim) -> Result<bool, Fault> {
        let mut is_any_taken = false;
        for (nth, group) in self.groups.iter().enumerate() {
            let is_due =
                self.is_at_stop(group.machine(), Pos::ZERO) || self.visits[nth].away_from.is_some();
            if group.machine().is_some() && is_due && self.step_in(nth, aim)? {
                is_any_taken = true;
                // What lies in there is seen to before the way out is taken. And things that are done
                // in order are done at one go, since a walk there and back might spoil the order.
                if self.visits[nth].away_from.is_some() || group.has_logic() {
                    break;
                }
            }
        }
        Ok(is_any_taken)
    }

    /// Takes a step toward an aim through the level's own gates. Says whether there was one.
    pub(super) fn step_through_gates(&mut self, aim: Aim) -> Result<bool, Fault> {
        match self.groups.iter().position(|group| group.machine().is_none()) {
            Some(nth) => self.step_in(nth, aim),
            None => Ok(false),
        }
    }

    fn step_in(&mut self, nth: usize, aim: Aim) -> Result<bool, Fault> {
        let group = &self.groups[nth];
        let visit = &self.visits[nth];
        let is_idle = visit.is_over
            || visit.steps_left == 0
            || (aim == Aim::WayOut && visit.away_from.is_none());
        if is_idle || !self.trusts(group) {
            return Ok(false);
        }
        let present = group.places_with(&self.reached().window(group.window()));
        let starts = self.starts_in(nth, present);
        let visit = &mut self.visits[nth];
        let prospect =
            starts.iter().fold(Prospect::default(), |all, id| all | visit.prospects[id.0]);
        visit.seen |= present;
        visit.seen_lately |= present;
        visit.offered = visit.offered | prospect;
        let has_step =
            |&id: &StateId| group.graph.edges_from(id).iter().any(|edge| edge.by.is_some());
        if !starts.iter().any(has_step) {
            visit.is_over = !starts.is_empty() && visit.word.is_spent(group.options().len());
            return Ok(false);
        }
        while let Some(edge) = self.next_edge(nth, aim, &starts, present, prospect) {
            if self.take_step(nth, edge, present)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The states that the explorer is as good as in.
    fn starts_in(&self, nth: usize, present: Bits) -> Vec<StateId> {
        let visit = &self.visits[nth];
        let is_start = |state: &State| {
            let is_own_origin = match visit.away_from {
                Some(origin) => state.origin == origin,
                None => present.has(state.origin) || self.groups[nth].machine().is_none(),
            };
            state.region.meets(present) && is_own_origin && state.word == visit.word
        };
        self.groups[nth]
            .graph
            .states()
            .filter(|(_, state)| is_start(state))
            .map(|(id, _)| id)
            .collect()
    }

    /// The first step of the shortest path to an aim: if it can be, of one that gives nothing up.
    fn next_edge(
        &self,
        nth: usize,
        aim: Aim,
        starts: &[StateId],
        present: Bits,
        prospect: Prospect,
    ) -> Option<Edge<Option<Step>>> {
        let group = &self.groups[nth];
        let visit = &self.visits[nth];
        let is_left = |what| matches!(what, What::Deed(deed) if self.is_item_left(deed));
        let items = Bits::of(group.options(), |option| is_left(option.what)) & prospect.options;
        let has_choice = group.options().len() > 1 || !present.holds(prospect.places);
        let business = if has_choice {
            self.places_with_business(group) & prospect.places
        } else {
            Bits::NONE
        };
        let wanted = match aim {
            Aim::SomethingNew => {
                Prospect { places: (business | group.links()) - visit.seen, options: items }
            }
            Aim::SecondLook => {
                Prospect { places: business - visit.seen_lately, options: Bits::NONE }
            }
            Aim::WayOut => {
                Prospect { places: visit.away_from.into_iter().collect(), options: Bits::NONE }
            }
            Aim::Stairs(at) => {
                let beside = Mask::over(group.window()).like(at.beside());
                let places = group.places_with(&beside);
                Prospect {
                    places: if places.meets(present) { Bits::NONE } else { places },
                    options: Bits::NONE,
                }
            }
        };
        if !wanted.places.meets(prospect.places) && wanted.options.is_empty() {
            return None;
        }
        let is_end = |id| {
            let state = group.graph.state(id);
            state.region.meets(wanted.places) || state.done().meets(wanted.options)
        };
        let is_safe = |edge: &Edge<Option<Step>>| {
            self.step_of(edge).is_some_and(|step| {
                let is_fetch = matches!(group.options()[step.option].what, What::Fetch(_));
                let needed = group.needed_from(group.graph.state(edge.to));
                !is_fetch
                    && !visit.failed.has(step.option)
                    && visit.prospects[edge.to.0].places.holds(needed)
            })
        };
        let loses_nothing = |edge: &Edge<Option<Step>>| {
            let left = visit.prospects[edge.to.0];
            is_safe(edge) && left.places.holds(business) && left.options.holds(items)
        };
        let path = group.graph.path(starts.iter().copied(), loses_nothing, is_end);
        path.or_else(|| group.graph.path(starts.iter().copied(), is_safe, is_end))?.first().copied()
    }

    fn is_item_left(&self, deed: DeedId) -> bool {
        self.circuit.deeds[deed].means.taken().is_some() && !self.is_done(deed)
    }

    /// The places of a group that lead to something that is still to be had or done, and is not its own.
    fn places_with_business(&self, group: &Group) -> Bits {
        let own: Vec<_> =
            group.options().iter().filter_map(|option| option.what.own_deed()).collect();
        let deeds =
            self.undone().filter(|(id, deed)| !deed.means.is_incidental() && !own.contains(id));
        let items = self.wanted.iter().map(|&item| self.level.items[item].at);
        let cells = deeds.flat_map(|(_, deed)| deed.cells.iter().copied()).chain(items);
        group.places_leading_to(&Mask::over(group.window()).like(cells).widened())
    }

    /// Says whether it could be taken.
    fn take_step(
        &mut self,
        nth: usize,
        edge: Edge<Option<Step>>,
        present: Bits,
    ) -> Result<bool, Fault> {
        let group = &self.groups[nth];
        let Some(step) = edge.by else { return Ok(false) };
        let option = &group.options()[step.option];
        let spot = option.spots[step.spot];
        // The chart of the level's gates takes some machines' gates as open that may not be yet.
        if !self.reached().has(spot.from) && !self.reached().is_beside(spot.from) {
            self.visits[nth].failed.insert(step.option);
            return Ok(false);
        }
        match option.what {
            What::Deed(deed) | What::Fetch(deed) => {
                let Some(with) = self.means_for(deed, spot.from, spot.posture) else {
                    self.visits[nth].failed.insert(step.option);
                    return Ok(false);
                };
                let (at, from) = (spot.at, spot.from);
                self.record(DoneDeed { deed, at, from, with, retreat: step.retreat, helps: true })?;
            }
            What::Push => self.moves.push(Move::Push { gate: spot.at, from: spot.from }),
            What::Pass(to, _) => self.moves.push(Move::Pass { at: spot.at, from: spot.from, to }),
        }
        self.visits[nth].steps_left -= 1;
        self.enter_state(nth, group.graph.state(edge.to), present, step.retreat);
        Ok(true)
    }

    /// The taking of the key or tool that a deed needs from a cell, if it needs one. None if the deed
    /// cannot be done now.
    fn means_for(&self, deed: DeedId, from: Pos, posture: Posture) -> Option<Option<DeedId>> {
        if posture == Posture::Afar {
            return Some(self.tool_stance(deed, &self.ground.like([from]))?.with);
        }
        match self.circuit.deeds[deed].means {
            Means::Unlock { wire } => self.key_in_hand(wire).map(Some),
            Means::Take(item) if self.must_wait(item) => None,
            Means::Cue(Cue::Defeated) => self.bare_stance(deed, self.reached()).map(|_| None),
            Means::Take(_) | Means::Cue(_) | Means::Burn { .. } | Means::Cross { .. } => Some(None),
        }
    }

    /// Brings the ground, and what is reached of it, into line with a group's new state, in which the
    /// player is at a cell.
    fn enter_state(&mut self, nth: usize, state: &State, present: Bits, at: Pos) {
        let group = &self.groups[nth];
        let visit = &mut self.visits[nth];
        let was_open = group.open_cells(&visit.word);
        let is_open = group.open_cells(&state.word);
        visit.word = state.word.clone();
        let is_away = group.machine().is_some() && !state.region.has(state.origin);
        visit.away_from = is_away.then_some(state.origin);
        let shut = &was_open - &is_open;
        if shut.is_empty() && state.region.holds(present) {
            self.open_for_good((is_open - &was_open).cells());
            return;
        }
        self.remember_reached();
        self.ground.erase(&shut, Pos::ZERO);
        self.ground.absorb(&is_open);
        self.aloft.erase(&is_open, Pos::ZERO);
        // If every way out of the window is kept, all beyond it stays reached, and needs no new flood.
        let mut reached = self.ground.like([]);
        if group.machine().is_some() && !is_away && state.region.holds(present & group.arrivals()) {
            reached |= self.reached();
            reached.remove_rect(group.window().grown(-1));
        }
        let region = group.cells_of(state.region);
        if region.has(at) {
            reached.insert(at);
        } else {
            reached.absorb(&region);
        }
        self.walked = Flood::beyond(reached & &self.ground, &self.ground);
    }

    /// Counts as offered all that lies beyond a gate of the level's that is behind a secret door. The
    /// explorer does not go there: no step of the group finds a door, so none leads there or back.
    pub(super) fn offer_what_secret_doors_lead_to(&mut self) {
        let Some(nth) = self.groups.iter().position(|group| group.machine().is_none()) else {
            return;
        };
        let group = &self.groups[nth];
        let graph = &group.graph;
        let joined = self.places_joined_by_secret_doors(group);
        let mut offered = self.visits[nth].offered;
        let mut is_met = vec![false; graph.states().len()];
        let home = group.places_with(&Mask::over(group.window()).like(self.level.up.beside()));
        let is_first = |state: &State| state.word == group.first_word() && state.region.meets(home);
        let mut pending: Vec<_> =
            graph.states().filter(|(_, state)| is_first(state)).map(|(id, _)| id).collect();
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut is_met[id.0], true) {
                continue;
            }
            let state = graph.state(id);
            offered = offered | Prospect { places: state.region, options: state.done() };
            for edge in graph.edges_from(id) {
                let next = graph.state(edge.to);
                let joins = |places: &Bits| places.meets(state.region) && places.meets(next.region);
                if edge.by.is_some() || (next.word == state.word && joined.iter().any(joins)) {
                    pending.push(edge.to);
                }
            }
        }
        self.visits[nth].offered = offered;
    }

    /// Each set of a group's places that secret doors make into one.
    fn places_joined_by_secret_doors(&self, group: &Group) -> Vec<Bits> {
        let view = self.level.terrain.view(group.window());
        let mut doors = view.having(Traits::SECRET);
        let ground = (view.lacking(Traits::UNSAFE) | &doors) - &group.patched_cells();
        doors &= &ground;
        let mut joined = Vec::new();
        while let Some(door) = doors.first() {
            let cells = ground.flood(door);
            doors -= &cells;
            joined.push(group.places_with(&cells));
        }
        joined
    }

    /// Whether some order of play does a group's deed, though this one may not.
    pub(super) fn is_offered(&self, deed: DeedId) -> bool {
        self.groups.iter().zip(&self.visits).any(|(group, visit)| {
            visit
                .offered
                .options
                .iter()
                .any(|option| group.options()[option].what == What::Deed(deed))
        })
    }

    /// The cells of groups that some order of play gets to, though this one may not.
    pub(super) fn offered_cells(&self) -> Mask {
        let mut cells = self.ground.like([]);
        for (group, visit) in self.groups.iter().zip(&self.visits) {
            cells.absorb(&group.cells_of(visit.offered.places));
        }
        cells
    }
}
