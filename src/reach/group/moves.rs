//! All that can happen in one state of a group: what the player can count on doing, and what may
//! come about whether they like it or not.

use super::options::{GroupOption, Posture, Remote, Spot, What};
use super::patches::{Form, Grade};
use super::word::{Access, Word};
use super::{Bits, Model};
use crate::content::{Cue, Mechanic};
use crate::grid::Pos;
use crate::level::WithIds;
use crate::reach::Means;
use crate::rules;
use crate::search::{Puzzle, Transition};

/// A word, and where the player is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::reach) struct State {
    pub word: Word,
    /// The places that they can walk about in.
    pub region: Bits,
    /// The arrival by which they came, and must be able to leave.
    pub origin: usize,
}

impl State {
    /// The options that can be taken only once, and have been.
    pub fn done(&self) -> Bits {
        self.word.done
    }
}

/// An option that is taken on purpose, and waited out.
#[derive(Clone, Copy, Debug)]
pub(in crate::reach) struct Step {
    pub option: usize,
    pub spot: usize,
    /// Where the player gets to at once, and waits.
    pub retreat: Pos,
    /// Whether it takes no search, and nothing that could be wasted.
    pub is_plain: bool,
}

/// The moves from one state, as they are found.
struct Finder<'a, 'm> {
    model: &'a Model<'m>,
    state: &'a State,
    access: Access,
    /// Where the player may be, on foot.
    roam: Bits,
    found: &'a mut Vec<Transition<State, Option<Step>>>,
}

impl Puzzle for Model<'_> {
    type State = State;
    /// None for a move that no walkthrough makes.
    type Move = Option<Step>;

    fn moves(&self, state: &State, found: &mut Vec<Transition<State, Option<Step>>>) {
        let access = self.access(&state.word);
        let roam =
            self.chart.flood_by_corners(state.region, access.at(Grade::Maybe) - self.chart.outside);
        let mut finder = Finder { model: self, state, access, roam, found };
        finder.add_arrivals();
        if state.word.is_settled() {
            finder.add_escapes();
        }
        for option in state.word.running().iter() {
            let mut word = state.word.clone();
            self.advance(&mut word, option, &mut Vec::new());
            finder.add_mishap(&word, roam);
        }
        let in_range = self.chart.flood(roam, access.at(Grade::Air));
        for option in 0..self.options.len() {
            finder.add_option(option, in_range);
        }
    }
}

impl Model<'_> {
    /// The states of a player who turns up from elsewhere: by a teleport, a fall, or the stairs.
    pub(super) fn arrivals(&self, word: &Word, access: &Access) -> impl Iterator<Item = State> {
        let sure = access.at(Grade::Sure);
        (self.chart.arrivals & sure).iter().map(move |place| State {
            word: word.clone(),
            region: self.chart.flood(Bits::one(place), sure),
            origin: if self.unit.machine.is_some() { place } else { self.home },
        })
    }

    /// What a spot's cell is in a word; none if that is not known.
    fn form_at(&self, word: &Word, spot: &Spot) -> Option<Form> {
        match spot.patch {
            Some(patch) => self.form(word, patch).copied(),
            None => Some(Form::of(self.level.content(), *self.level.terrain.cell(spot.at))),
        }
    }

    /// Whether putting back can be counted on: only while the game keeps the item from harm.
    fn is_sure_to_return(&self, word: &Word, spot: &Spot) -> bool {
        let item = self.level.items.find_id(|item| item.at == spot.at);
        item.is_some_and(|item| rules::is_pledged(self.level, item))
            && spot.rules.iter().all(|rule| !self.has_fired(word, self.unit.wires[rule]))
    }
}

impl Finder<'_, '_> {
    fn add(&mut self, to: State, by: Option<Step>, is_sure: bool) {
        if to != *self.state || by.is_some() {
            self.found.push(Transition { by, to, is_sure });
        }
    }

    fn add_arrivals(&mut self) {
        let access = self.access;
        for state in self.model.arrivals(&self.state.word, &access) {
            self.add(state, None, false);
        }
    }

    /// Swimming, searching, crossing what may be open, and jumping down a pit.
    fn add_escapes(&mut self) {
        let Model { chart, level, .. } = self.model;
        let State { word, region, origin } = self.state;
        let sure = self.access.at(Grade::Sure);
        let escape = chart.flood(*region, self.access.at(Grade::Escape));
        let mut left = (self.roam & sure) - *region;
        while let Some(place) = left.first() {
            let region = chart.flood(Bits::one(place), sure);
            left = left - region;
            self.add(
                State { word: word.clone(), region, origin: *origin },
                None,
                escape.has(place),
            );
        }
        let is_by_a_pit =
            escape.meets(chart.brinks) || chart.beside(escape).meets(self.access.pits);
        let landing = self.model.landing_from_below.unwrap_or(*origin);
        if is_by_a_pit && level.content().pack.supports(Mechanic::Falling) && sure.has(landing) {
            let region = chart.flood(Bits::one(landing), sure);
            self.add(State { word: word.clone(), region, origin: *origin }, None, true);
        }
    }

    /// The word has changed, with the player in any of some places. One who is left with no footing
    /// steps off it, or else the game sees to them.
    fn add_mishap(&mut self, word: &Word, places: Bits) {
        let chart = &self.model.chart;
        let access = self.model.access(word);
        let sure = access.at(Grade::Sure);
        let mut left = (places | chart.beside(places - sure)) & sure;
        while let Some(place) = left.first() {
            let region = chart.flood(Bits::one(place), sure);
            left = left - region;
            self.add(State { word: word.clone(), region, origin: self.state.origin }, None, false);
        }
        if !places.meets(sure) {
            self.add_arrivals_in(word, &access);
        }
    }

    fn add_arrivals_in(&mut self, word: &Word, access: &Access) {
        for state in self.model.arrivals(word, access) {
            self.add(state, None, false);
        }
    }

    fn add_option(&mut self, nth: usize, in_range: Bits) {
        let model = self.model;
        let option = &model.options[nth];
        let word = &self.state.word;
        if word.running().has(nth) || !self.has_what_it_takes(option) {
            return;
        }
        let is_near = |spot: &Spot| in_range.has(spot.place);
        let (remote, when) = option.remote;
        let may_be_hit = option.spots.iter().any(is_near) || !model.is_charted_to_the_air;
        if !remote.is_empty()
            && (when == Remote::Always || may_be_hit)
            && let Some(after) = self.tripped(nth, remote)
        {
            self.add_mishap(&after, self.roam);
        }
        let mut tried_for = Vec::new();
        for (spot_nth, spot) in option.spots.iter().enumerate() {
            if !is_near(spot) || !self.suits(spot) {
                continue;
            }
            let entry = self.entry_to(spot);
            // Of the many cells of a guarded piece, one for each way onto it is enough.
            if tried_for.contains(&(spot.place, entry, spot.rules, spot.posture)) {
                continue;
            }
            tried_for.push((spot.place, entry, spot.rules, spot.posture));
            let Some(after) = self.tripped(nth, spot.rules) else { continue };
            if !entry.meets(self.roam) {
                // By flying, after which the game brings the player back to an arrival.
                self.add_arrivals_in(&after, &model.access(&after));
                continue;
            }
            let place = if let What::Pass(_, place) = option.what { place } else { spot.place };
            self.add_mishap(&after, Bits::one(place));
            let is_new = !(option.is_once && word.done.has(nth));
            if word.is_settled() && is_new && entry.meets(self.state.region) {
                self.add_steps(nth, spot_nth);
            }
        }
    }

    fn has_what_it_takes(&self, option: &GroupOption) -> bool {
        let done = self.state.word.done;
        let has_key = (done & option.keys).count() > (done & option.spenders).count();
        (option.keys.is_empty() || has_key) && option.taking.is_none_or(|taking| done.has(taking))
    }

    /// Whether a spot's cell is now such that the option can be taken so.
    fn suits(&self, spot: &Spot) -> bool {
        let form = self.model.form_at(&self.state.word, spot);
        match spot.posture {
            Posture::Against => form.is_none_or(|form| form.is_solid),
            Posture::AtStand => form.is_none_or(|form| form.is_stand),
            Posture::On => form.is_none_or(|form| !form.is_solid),
            Posture::Afar | Posture::Any => true,
        }
    }

    /// The places from which a spot is walked to with nothing set off on the way.
    fn entry_to(&self, spot: &Spot) -> Bits {
        let chart = &self.model.chart;
        if spot.posture != Posture::On || !self.access.guarded.has(spot.place) {
            return Bits::one(spot.place);
        }
        let beside = chart.places[spot.place].touches & self.access.at(Grade::Maybe);
        beside.filter(|place| chart.places[place].cells.is_beside(spot.at))
    }

    /// The word just after an option has tripped some rules; none if it does nothing.
    fn tripped(&self, nth: usize, rules: Bits) -> Option<Word> {
        let model = self.model;
        let option = &model.options[nth];
        let before = &self.state.word;
        let is_lock = !option.keys.is_empty();
        if is_lock && model.ready(before, rules).is_empty() {
            return None;
        }
        let mut word = before.clone();
        if option.is_once {
            word.done.insert(nth);
        }
        model.trip(&mut word, nth, rules, &mut Vec::new());
        (word != *before || matches!(option.what, What::Pass(..))).then_some(word)
    }

    /// Adds the taking of an option by a player who then gets to safety, and waits for all to settle.
    fn add_steps(&mut self, nth: usize, spot_nth: usize) {
        let model = self.model;
        let option = &model.options[nth];
        let spot = &option.spots[spot_nth];
        let before = &self.state.word;
        let Some(form) = model.form_at(before, spot) else { return };
        let is_a_trap = spot.posture == Posture::On && spot.rules.meets(model.menacing);
        if is_a_trap || option.toll.harm() >= model.level.content().player.health.0 {
            return;
        }
        let mut word = before.clone();
        let mut firings = Vec::new();
        if option.is_once {
            word.done.insert(nth);
        }
        model.trip(&mut word, nth, spot.rules, &mut firings);
        let means = option.deed().map(|deed| model.circuit.deeds[deed].means);
        if let Some(taking) = option.taking {
            // The item is lifted again at once.
            model.trip(&mut word, nth, model.options[taking].rules, &mut firings);
        }
        // The deed may arm a trigger that lies on the way to safety.
        let meanwhile = self.access.without(model.access(&word).guarded - Bits::one(spot.place));
        model.run_until(&mut word, nth, u32::MAX, &mut firings);

        let is_sure = spot.posture != Posture::Afar
            && (means != Some(Means::Cue(Cue::ReturnedTo))
                || model.is_sure_to_return(before, spot));
        let is_plain = is_sure && !form.is_disguised && means != Some(Means::Cue(Cue::Found));
        for (region, retreat) in
            model.ends_of_run(self.state, &meanwhile, option, spot, &word, &firings)
        {
            let step = Step { option: nth, spot: spot_nth, retreat, is_plain };
            let to = State { word: word.clone(), region, origin: self.state.origin };
            self.add(to, Some(step), is_sure);
        }
    }
}
