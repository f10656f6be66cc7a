//! Groups: deeds that bear on each other, of which some can take something away. A collapse, a gate
//! that shuts again, a lever that works both ways and a key that fits two doors each make one.
//!
//! Every state of a group that play can reach is listed, by [`crate::search`]. Each machine is
//! searched apart, and must let a player leave by the way that they came. The level's own gates are
//! searched together, and must always leave a way to both stairs and the goal.

mod bits;
mod chart;
mod moves;
mod options;
mod patches;
mod rules;
mod run;
mod units;
mod word;

pub(super) use bits::Bits;
pub(super) use moves::{State, Step};
pub(super) use options::{GroupOption, Posture, What};
pub(super) use word::Word;

use super::{Circuit, DeedId, Fault, FaultKind, Scope};
use crate::grid::{By, Mask, Pos, Rect};
use crate::level::{Level, MachineId, WithIds};
use crate::search::{StateGraph, StateId};
use chart::Chart;
use options::Lister;
use patches::{Grade, Patch};
use rules::Rule;
use std::ops::BitOr;
use units::{Surroundings, Unit};

/// The most states that are looked at for one machine, and for a level's own gates.
const MOST_STATES_OF_A_MACHINE: usize = 4_000;
const MOST_STATES_OF_GATES: usize = 400_000;

/// A group that has been searched, and has no dead end.
pub(super) struct Group<'a> {
    model: Model<'a>,
    pub graph: StateGraph<State, Option<Step>>,
    /// Whether the way down may count on it: whatever is done there, all that others need of it can
    /// still be had.
    pub is_reliable: bool,
}

/// A group as places, rules and options.
struct Model<'a> {
    level: &'a Level,
    circuit: &'a Circuit,
    unit: Unit,
    rules: Vec<Rule>,
    /// For each rule, the turns of its first and last changes.
    spans: Vec<[u32; 2]>,
    /// The rules that are searched; those whose firing is part of the word; and those that make a trap
    /// of their cells.
    matter: Bits,
    remembered: Bits,
    menacing: Bits,
    patches: Vec<Patch>,
    chart: Chart,
    is_charted_to_the_air: bool,
    options: Vec<GroupOption>,
    /// The places that others need a way to.
    links: Bits,
    /// For the level's gates, the places at the stairs.
    home: usize,
    landing_from_below: Option<usize>,
}

/// What can be got to from a state.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Prospect {
    pub places: Bits,
    /// The options that are taken by then, or on the way.
    pub options: Bits,
}

impl BitOr for Prospect {
    type Output = Prospect;
    fn bitor(self, other: Prospect) -> Prospect {
        Prospect { places: self.places | other.places, options: self.options | other.options }
    }
}

impl<'a> Group<'a> {
    /// Searches every group of a scope.
    pub fn all(
        level: &'a Level,
        circuit: &'a Circuit,
        scope: Scope,
    ) -> Result<Vec<Group<'a>>, Fault> {
        let units = Unit::all(level, circuit, scope);
        if units.is_empty() {
            return Ok(Vec::new());
        }
        let mut changing = Mask::over(scope.window);
        changing.extend(circuit.changing_cells());
        let of_note =
            changing.like(circuit.deeds.iter().flat_map(|deed| deed.cells.iter().copied()));
        let search = |unit: Unit| {
            let around = unit.surroundings(level, &changing, &of_note);
            Group::search(Model::new(level, circuit, unit, around)?)
        };
        units.into_iter().map(search).collect()
    }

    fn search(model: Model<'a>) -> Result<Group<'a>, Fault> {
        let word = Word::new();
        let access = model.access(&word);
        let most = if model.unit.machine.is_some() {
            MOST_STATES_OF_A_MACHINE
        } else {
            MOST_STATES_OF_GATES
        };
        let graph = StateGraph::explore(&model, model.arrivals(&word, &access), most)
            .map_err(|_| FaultKind::TooIntricate.at(model.unit.at))?;
        let here = |_, state: &State| Prospect { places: state.region, options: state.word.done };
        let prospects = graph.gather(here, |edge| edge.is_sure);
        let mut group = Group { model, graph, is_reliable: true };
        group.check_for_dead_ends(&prospects)?;
        group.is_reliable = group.keeps_what_others_need(&prospects);
        Ok(group)
    }

    fn settled_states(&self) -> impl Iterator<Item = (StateId, &State)> {
        self.graph.states().filter(|(_, state)| state.word.is_settled())
    }

    /// The places that a player in a state must be able to get to.
    pub fn needed_from(&self, state: &State) -> Bits {
        if self.machine().is_some() { Bits::one(state.origin) } else { self.model.links }
    }

    fn check_for_dead_ends(&self, prospects: &[Prospect]) -> Result<(), Fault> {
        let Model { level, chart, unit, .. } = &self.model;
        for (id, state) in self.settled_states() {
            let needed = self.needed_from(state);
            let places = prospects[id.0].places;
            let Some(lost) = (needed - places).first() else { continue };
            let lost_cells = &chart.places[lost].cells;
            let stairs = level.stairs().find(|&stairs| lost_cells.is_beside(stairs));
            let at = stairs.or(lost_cells.first()).unwrap_or(unit.at);
            let is_start = state.word == Word::new() && state.region.meets(chart.arrivals);
            return Err(if !is_start && !places.meets(chart.arrivals) {
                FaultKind::Stranded.at(chart.cells_of(state.region).first().unwrap_or(at))
            } else if !is_start {
                FaultKind::DeadEnd.at(at)
            } else if state.region.has(self.model.home) {
                FaultKind::NoWayThrough.at(at)
            } else {
                FaultKind::NoWayBack.at(level.down.unwrap_or(at))
            });
        }
        Ok(())
    }

    /// Whether, whatever has been done, someone who arrives can get all that they could at the start of
    /// what others need: the ways on, and every vital item.
    fn keeps_what_others_need(&self, prospects: &[Prospect]) -> bool {
        let model = &self.model;
        let is_vital = |deed: DeedId| {
            let item = model.circuit.deeds[deed].means.taken();
            item.is_some_and(|item| model.level.content()[model.level.items[item].goods.kind].vital)
        };
        let vital =
            Bits::of(&model.options, |it| matches!(it.what, What::Deed(deed) if is_vital(deed)));
        let arrivals = || self.settled_states().filter(|(_, state)| state.region.has(state.origin));
        arrivals().all(|(id, state)| {
            let first = arrivals().find(|(_, first)| first.origin == state.origin);
            let at_first = first.map_or(Prospect::default(), |(first, _)| prospects[first.0]);
            let now = prospects[id.0];
            let mut lost = ((at_first.options & vital) - now.options).iter();
            now.places.holds(at_first.places & model.links)
                && lost.all(|it| model.comes_back(state, it))
        })
    }

    pub fn machine(&self) -> Option<MachineId> {
        self.model.unit.machine
    }

    /// Whether any of its wires has an `if`, an `unless` or a `resets`.
    pub fn has_logic(&self) -> bool {
        self.model.unit.has_logic(self.model.level)
    }

    pub fn window(&self) -> Rect {
        self.model.unit.window
    }

    pub fn options(&self) -> &[GroupOption] {
        &self.model.options
    }

    /// Where a player turns up from elsewhere.
    pub fn arrivals(&self) -> Bits {
        self.model.chart.arrivals
    }

    /// The places that others need a way to.
    pub fn links(&self) -> Bits {
        self.model.links
    }

    /// The cells of some places.
    pub fn cells_of(&self, places: Bits) -> Mask {
        self.model.chart.cells_of(places)
    }

    /// The cells that it changes or guards.
    pub fn patched_cells(&self) -> Mask {
        self.cells_of(self.model.chart.all_pieces())
    }

    /// Those of them that can be walked in a word.
    pub fn open_cells(&self, word: &Word) -> Mask {
        self.cells_of(self.model.chart.all_pieces() & self.model.access(word).at(Grade::Sure))
    }

    /// The places that can be stood in, and that have any of some cells of its window.
    pub fn places_with(&self, cells: &Mask) -> Bits {
        let chart = &self.model.chart;
        let standing = chart.graded[Grade::Sure as usize] | chart.all_pieces();
        standing.filter(|place| chart.places[place].cells.meets(cells))
    }

    /// As [`Group::places_with`], with those that lead to such a cell by ways that are not the group's.
    pub fn places_leading_to(&self, cells: &Mask) -> Bits {
        let chart = &self.model.chart;
        let [sure, escape, maybe, _] = chart.graded;
        let wider = (escape | maybe).filter(|place| chart.places[place].cells.meets(cells));
        self.places_with(cells) | (chart.beside(wider) & sure)
    }

    /// The word as the level starts.
    pub fn first_word(&self) -> Word {
        Word::new()
    }

    /// Notes in a word that a key has been fetched, if it is one of the group's.
    pub fn note_fetched(&self, word: &mut Word, deed: DeedId) {
        word.done |= Bits::of(self.options(), |option| option.what == What::Fetch(deed));
    }
}

impl<'a> Model<'a> {
    fn new(
        level: &'a Level,
        circuit: &'a Circuit,
        mut unit: Unit,
        mut around: Surroundings,
    ) -> Result<Model<'a>, Fault> {
        let mut rules = rules::of(level, circuit, &unit)?;
        let patches = patches::of(level, &unit, &circuit.menaced, &mut rules)?;
        let matter = rules::that_matter(level, &unit, &rules);
        let errands = errands(level, circuit, &unit, &mut around);
        let mut chart = Chart::begin(level, &unit, &around, &patches)?;
        let mut stairs = Vec::with_capacity(2);
        for at in level.stairs().filter(|&at| unit.window.contains(at)) {
            stairs.extend(chart.place_at(units::landing_of(level, at)?)?);
        }
        chart.arrivals = stairs.iter().copied().collect();
        let mut links = chart.arrivals;
        // Whoever comes back from a branch finds the level as they left it, so that is no arrival.
        for at in level.side_stairs().filter(|&at| unit.window.contains(at)) {
            links |= chart.place_at(units::landing_of(level, at)?)?.into_iter().collect::<Bits>();
        }
        for errand in &errands {
            links |= errand.settle(&mut chart, &mut unit)?;
        }

        let lister = Lister {
            level,
            circuit,
            unit: &unit,
            rules: &rules,
            matter,
            patches: &patches,
            chart: &mut chart,
        };
        let mut options = lister.list()?;
        // With one thing to do, flying to it changes the order of nothing.
        let is_charted_to_the_air = options.len() > 1;
        chart.finish(
            level,
            &unit,
            &around,
            if is_charted_to_the_air { Grade::Air } else { Grade::Maybe },
        )?;
        options::fetch_from_arrivals(&chart, &mut options);
        let sure = chart.graded[Grade::Sure as usize];
        if unit.machine.is_some() {
            links =
                chart.arrivals | sure.filter(|it| chart.places[it].cells.meets(&around.of_note));
        }
        Ok(Model {
            level,
            circuit,
            spans: rules.iter().map(Rule::span).collect(),
            remembered: rules::remembered(level, &unit),
            menacing: Bits::of(&unit.wires, |&wire| !crate::rules::menace(level, wire).is_empty()),
            home: stairs.first().copied().unwrap_or(0),
            landing_from_below: stairs.get(1).copied().filter(|_| unit.machine.is_none()),
            unit,
            rules,
            matter,
            patches,
            chart,
            is_charted_to_the_air,
            options,
            links,
        })
    }

    /// Whether the vital item that an option takes is cut off for good, so that the game brings it back.
    fn comes_back(&self, state: &State, option: usize) -> bool {
        let Some(deed) = self.options[option].deed() else { return false };
        let access = self.access(&state.word);
        let mut hopes = crate::rules::prospects(self.level).window(self.unit.window);
        hopes -= &self
            .chart
            .cells_of(self.chart.all_pieces() - access.at(Grade::Maybe) - access.guarded);
        hopes |= &crate::rules::openings(self.level).window(self.unit.window);
        let reached = hopes.flood_from(self.chart.cells_of(self.chart.arrivals).cells(), By::Sides);
        let at = self.circuit.deeds[deed].cells[0];
        !reached.has(at) && !reached.is_beside(at)
    }
}

/// Something that the level's gates must leave a way to, and that lies in a machine or on the floor.
struct Errand {
    /// The taking of a key; none for the goal.
    key: Option<DeedId>,
    /// The cells of all that must be done to get it.
    cells: Vec<Pos>,
}

fn errands(
    level: &Level,
    circuit: &Circuit,
    unit: &Unit,
    around: &mut Surroundings,
) -> Vec<Errand> {
    if unit.machine.is_some() {
        return Vec::new();
    }
    let keys = unit
        .fetched
        .iter()
        .filter_map(|&(deed, _)| Some((Some(deed), circuit.deeds[deed].means.taken()?)));
    let goals = level.items.with_ids().filter(|(_, item)| level.is_needed(item));
    let items = keys.chain(goals.map(|(id, _)| (None, id)));
    items
        .map(|(key, item)| Errand {
            key,
            cells: unit.open_the_way_to(level, circuit, item, around),
        })
        .collect()
}

impl Errand {
    /// Charts its places. A key that is got in one place is fetched there. Of anything else, it gives
    /// the places that must always be in reach.
    fn settle(&self, chart: &mut Chart, unit: &mut Unit) -> Result<Bits, Fault> {
        let mut places = Bits::NONE;
        let mut footing = None;
        for &at in &self.cells {
            for from in [at].into_iter().chain(at.beside()) {
                if let Some(place) = chart.place_at(from)? {
                    places.insert(place);
                    footing = Some(from);
                    break;
                }
            }
        }
        let Some(key) = self.key else { return Ok(places) };
        for (_, from) in unit.fetched.iter_mut().filter(|(deed, _)| *deed == key) {
            *from = footing;
        }
        Ok(if places.count() > 1 { places } else { Bits::NONE })
    }
}
