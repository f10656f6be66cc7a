//! The deeds that a player can do on a level, and the outcomes that follow from them.

use super::Outcome;
use crate::content::Cue;
use crate::grid::Pos;
use crate::level::{ItemId, Level, MachineId, Trigger, WireId, WithIds, id_type};
use crate::rules::Toll;

/// A level's deeds, and their outcomes. [`Circuit::trace`] works it out.
#[derive(Clone, Debug)]
pub struct Circuit {
    pub deeds: Vec<Deed>,
    pub outcomes: Vec<Outcome>,
    /// Items that may be lifted only after a deed. Lifting any prize of a trapped group springs the
    /// one trap, and that is taken to be done by the first of them.
    pub(super) waiting_items: Vec<(ItemId, DeedId)>,
    /// The cells that wires make into traps for good.
    pub(super) menaced: Vec<Pos>,
}

/// One thing that a player can do: take a key, pull a lever, throw a flask.
#[derive(Clone, Debug, PartialEq)]
pub struct Deed {
    pub means: Means,
    /// It is done at any one of these.
    pub cells: Vec<Pos>,
    pub machine: Option<MachineId>,
    /// The outcomes that it has a part in.
    outcomes: Vec<OutcomeId>,
}

id_type! {
    /// A place in [`Circuit::deeds`].
    DeedId in Deed
}
id_type! {
    /// A place in [`Circuit::outcomes`].
    OutcomeId in Outcome
}

/// How a deed is done. A `tool` is the deed that takes that item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Means {
    /// By taking an item.
    Take(ItemId),
    /// By making a cue happen.
    Cue(Cue),
    /// By using a key of this wire.
    Unlock { wire: WireId },
    /// By throwing something that burns.
    Burn { tool: DeedId },
    /// By applying something that carries one over hazards, for at least some turns.
    Cross { tool: DeedId, turns: i32 },
}

impl Means {
    /// The item that is taken.
    pub fn taken(self) -> Option<ItemId> {
        if let Means::Take(item) = self { Some(item) } else { None }
    }

    /// The wire of the lock that is opened.
    pub fn lock(self) -> Option<WireId> {
        if let Means::Unlock { wire } = self { Some(wire) } else { None }
    }

    /// The cue that it raises.
    fn cue(self) -> Option<Cue> {
        match self {
            Means::Take(_) => Some(Cue::TakenFrom),
            Means::Cue(cue) => Some(cue),
            Means::Unlock { .. } => Some(Cue::Unlocked),
            Means::Burn { .. } => Some(Cue::Burned),
            Means::Cross { .. } => None,
        }
    }

    /// Whether walking onto its cell does it.
    pub fn is_underfoot(self) -> bool {
        matches!(self, Means::Cue(cue) if cue.account().is_underfoot)
    }

    /// Whether it may never come about, with nothing lost: a fire that the player need not light.
    pub(super) fn is_incidental(self) -> bool {
        matches!(self, Means::Cue(cue) if cue.account().is_incidental)
    }
}

impl Deed {
    /// Whether it sets off a trigger.
    pub(super) fn trips(&self, trigger: &Trigger) -> bool {
        let is_own_kind =
            trigger.cue().map_or(self.means.lock().is_some(), |cue| self.means.cue() == Some(cue));
        is_own_kind && trigger.cells().contains(&self.cells[0])
    }
}

impl Circuit {
    pub(super) fn with_capacity(deeds: usize, outcomes: usize) -> Circuit {
        Circuit {
            deeds: Vec::with_capacity(deeds),
            outcomes: Vec::with_capacity(outcomes),
            waiting_items: Vec::new(),
            menaced: Vec::new(),
        }
    }

    /// The cells that any outcome may block, or that wires make into traps.
    pub fn blocks(&self) -> impl Iterator<Item = Pos> {
        self.outcomes.iter().flat_map(Outcome::lost_cells).chain(self.menaced.iter().copied())
    }

    /// Those, and the cells that any outcome may open.
    pub(super) fn changing_cells(&self) -> impl Iterator<Item = Pos> {
        let opened = self
            .lasting_outcomes()
            .flat_map(|it| it.opens.iter().chain(&it.wades).chain(&it.fleeting));
        self.blocks().chain(opened.copied())
    }

    /// The deed that takes an item, if that is a deed.
    pub(super) fn taking(&self, item: ItemId) -> Option<DeedId> {
        self.deeds.find_id(|deed| deed.means == Means::Take(item))
    }

    /// Whether other items cannot be lifted until a deed is done.
    pub(super) fn is_awaited(&self, deed: DeedId) -> bool {
        self.waiting_items.iter().any(|&(_, awaited)| awaited == deed)
    }

    /// The most that a deed may cost the player, with all that it has a part in.
    pub(super) fn toll_of(&self, level: &Level, id: DeedId) -> Toll {
        let deed = &self.deeds[id];
        let mut toll = Toll::default();
        for outcome in self.outcomes_of(id) {
            toll.add(outcome.toll);
        }
        if let Some(cue) = deed.means.cue() {
            toll.add_tiles(level, cue, deed.cells[0]);
        }
        toll
    }

    /// The outcomes that a deed has a part in.
    pub fn outcomes_of(&self, deed: DeedId) -> impl Iterator<Item = &Outcome> + Clone {
        self.deeds[deed].outcomes.iter().map(|&outcome| &self.outcomes[outcome])
    }

    /// The outcomes that a deed has no part in.
    pub(super) fn outcomes_without(&self, deed: DeedId) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().filter(move |outcome| !outcome.needs.contains(&deed))
    }

    /// Whether a deed has a part in opening any cell.
    pub fn may_open(&self, deed: DeedId) -> bool {
        self.outcomes_of(deed).any(|outcome| !outcome.opens.is_empty())
    }

    /// Whether a deed has a part in blocking any cell.
    pub fn may_block(&self, deed: DeedId) -> bool {
        self.outcomes_of(deed).any(|outcome| outcome.lost_cells().next().is_some())
    }

    /// Whether an outcome only carries the player over its cells, and leaves them as they are.
    pub fn is_passing(&self, outcome: &Outcome) -> bool {
        matches!(self.deeds[outcome.needs[0]].means, Means::Cross { .. })
    }

    /// The outcomes that change their cells for good.
    pub(super) fn lasting_outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().filter(|outcome| !self.is_passing(outcome))
    }

    /// The deed with this means at these cells, which is added if it is new.
    pub(super) fn deed(
        &mut self,
        means: Means,
        cells: &[Pos],
        machine: Option<MachineId>,
    ) -> DeedId {
        let is_same = |deed: &Deed| deed.means == means && deed.cells == cells;
        if let Some(known) = self.deeds.iter().rposition(is_same) {
            return DeedId(known);
        }
        let id = self.deeds.next_id();
        self.deeds.push(Deed { means, cells: cells.to_vec(), machine, outcomes: Vec::new() });
        id
    }

    /// The outcome that needs just these deeds, which is added if it is new.
    pub(super) fn outcome(&mut self, needs: Vec<DeedId>) -> OutcomeId {
        let candidates = &self.deeds[needs[0]].outcomes;
        if let Some(&known) = candidates.iter().find(|&&id| self.outcomes[id].needs == needs) {
            return known;
        }
        self.add_outcome(Outcome::needing(needs))
    }

    pub(super) fn add_outcome(&mut self, outcome: Outcome) -> OutcomeId {
        let id = self.outcomes.next_id();
        for &deed in &outcome.needs {
            self.deeds[deed].outcomes.push(id);
        }
        self.outcomes.push(outcome);
        id
    }
}
