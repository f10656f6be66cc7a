//! The deeds that a player can do on a level, and the outcomes that follow from them.

use super::Outcome;
use crate::content::Cue;
use crate::grid::Pos;
use crate::level::{ItemId, MachineId, WithIds, id_type};

/// A level's deeds, and their outcomes. [`Circuit::trace`] works it out.
#[derive(Clone, Debug)]
pub struct Circuit {
    pub deeds: Vec<Deed>,
    pub outcomes: Vec<Outcome>,
    /// Items that may be lifted only after a deed. Lifting any prize of a trapped group springs the
    /// one trap, and that is taken to be done by the first of them.
    pub(super) waiting_items: Vec<(ItemId, DeedId)>,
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

/// How a deed is done. A `tool` or `key` is the deed that takes that item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Means {
    /// By taking an item.
    Take(ItemId),
    /// By making a cue happen.
    Cue(Cue),
    /// By using a key.
    Unlock { key: DeedId },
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

    /// Whether walking onto its cell does it.
    pub fn is_underfoot(self) -> bool {
        matches!(self, Means::Cue(cue) if cue.account().is_underfoot)
    }

    /// Whether it may never come about, with nothing lost: a fire that the player need not light.
    pub(super) fn is_incidental(self) -> bool {
        matches!(self, Means::Cue(cue) if cue.account().is_incidental)
    }
}

impl Circuit {
    pub(super) fn with_capacity(deeds: usize, outcomes: usize) -> Circuit {
        Circuit {
            deeds: Vec::with_capacity(deeds),
            outcomes: Vec::with_capacity(outcomes),
            waiting_items: Vec::new(),
        }
    }

    /// The cells that any outcome may block.
    pub fn blocks(&self) -> impl Iterator<Item = Pos> {
        self.outcomes.iter().flat_map(|outcome| outcome.blocks.iter().copied())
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
        self.outcomes_of(deed).any(|outcome| !outcome.blocks.is_empty())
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
        let id = self.outcomes.next_id();
        for &deed in &needs {
            self.deeds[deed].outcomes.push(id);
        }
        self.outcomes.push(Outcome::needing(needs));
        id
    }
}
