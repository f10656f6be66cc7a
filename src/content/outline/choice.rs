//! Which branches a run has. They are settled one at a time, so that a branch which needs a token can
//! wait for one that gives it. A seed takes one path through those steps, and the proof takes all.

use crate::content::{Branch, DepthRow, Id, ItemKind, Row, Tables};
use crate::rng::Seed;
use crate::search::{Puzzle, StateGraph, TooManyStates, Transition};
use std::collections::BTreeSet;

/// Some of a pack's branches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct BranchSet(u64);

impl BranchSet {
    pub fn has(self, id: Id<Branch>) -> bool {
        self.0 >> id.index() & 1 == 1
    }

    pub fn with(self, id: Id<Branch>) -> BranchSet {
        BranchSet(self.0 | 1 << id.index())
    }

    pub fn without(self, id: Id<Branch>) -> BranchSet {
        BranchSet(self.0 & !(1 << id.index()))
    }

    pub fn shared_with(self, other: BranchSet) -> BranchSet {
        BranchSet(self.0 & other.0)
    }

    pub fn ids(self) -> impl Iterator<Item = Id<Branch>> {
        let end = u64::BITS - self.0.leading_zeros();
        (0..end as usize).map(Id::new).filter(move |&id| self.has(id))
    }
}

impl FromIterator<Id<Branch>> for BranchSet {
    fn from_iter<I: IntoIterator<Item = Id<Branch>>>(ids: I) -> BranchSet {
        ids.into_iter().fold(BranchSet::default(), BranchSet::with)
    }
}

/// How far the choosing has got.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Chosen {
    present: BranchSet,
    /// Those that are present, and those that have been passed over.
    settled: BranchSet,
}

/// One thing that is left to chance.
struct Step {
    /// The branches that it bears on.
    about: BranchSet,
    /// What its numbers come from, so that no other row changes them.
    stream: u64,
    /// Each outcome, with its weight.
    outcomes: Vec<(Chosen, i32)>,
}

/// The branches of one run.
pub(super) fn draw(tables: &Tables, seed: Seed) -> BranchSet {
    let mut chosen = Chosen::default();
    while let Some(step) = chosen.next_step(tables)
        && let Some(next) = seed.nth(step.stream).rng().weighted(step.outcomes.iter().copied())
    {
        chosen = next;
    }
    chosen.present
}

/// Each way in which a run can have some of the branches that `matter`.
pub(super) fn all(
    tables: &Tables,
    matter: BranchSet,
    most_states: usize,
) -> Result<BTreeSet<BranchSet>, TooManyStates> {
    let graph =
        StateGraph::explore(&Choosing { tables, matter }, [Chosen::default()], most_states)?;
    let ends = graph.states().filter(|&(id, _)| graph.edges_from(id).is_empty());
    Ok(ends.map(|(_, chosen)| chosen.present.shared_with(matter)).collect())
}

/// Every branch that can occur, and whose tokens the rest of those give.
pub(super) fn all_at_once(tables: &Tables) -> BranchSet {
    let possible = tables.branches.iter().filter(|(_, row)| row.can_occur(tables));
    let mut all = Chosen { present: possible.map(|(id, _)| id).collect(), ..Chosen::default() };
    while let Some(unready) = all.present.ids().find(|&id| !all.is_ready(tables, id)) {
        all.present = all.present.without(unready);
    }
    all.present
}

struct Choosing<'a> {
    tables: &'a Tables,
    matter: BranchSet,
}

impl Puzzle for Choosing<'_> {
    type State = Chosen;
    type Move = ();

    fn moves(&self, chosen: &Chosen, found: &mut Vec<Transition<Chosen, ()>>) {
        let Some(Step { about, outcomes, .. }) = chosen.next_step(self.tables) else { return };
        let wanted = if about.shared_with(self.matter).0 == 0 { 1 } else { usize::MAX };
        let possible = outcomes.into_iter().filter(|&(_, weight)| weight > 0).take(wanted);
        found.extend(possible.map(|(to, _)| Transition { by: (), to, is_sure: true }));
    }
}

impl Chosen {
    fn next_step(self, tables: &Tables) -> Option<Step> {
        if !tables.has_branching() {
            return None;
        }
        let mut ready = tables.branches.iter().filter(|&(id, _)| self.is_ready(tables, id));
        if let Some((id, row)) = ready.clone().find(|(_, row)| row.group.is_none()) {
            return Some(self.by_chance(id, row));
        }
        let (_, first) = ready.next()?;
        Some(self.in_group(tables, first.group.as_deref()?))
    }

    /// Whether a branch is still to be settled, and the run has all that it hangs on.
    fn is_ready(self, tables: &Tables, id: Id<Branch>) -> bool {
        let row = &tables[id];
        let can_open =
            || row.stair_gate().is_none_or(|gate| gate.is_met(|token| self.gives(tables, token)));
        !self.settled.has(id)
            && row.on.is_none_or(|on| self.present.has(on))
            && row.can_occur(tables)
            && (row.is_sure() || can_open())
    }

    fn gives(self, tables: &Tables, token: Id<ItemKind>) -> bool {
        let is_present = |row: &Row<DepthRow>| {
            row.on.is_none_or(|on| self.present.has(on)) && row.can_occur(tables)
        };
        self.present.ids().any(|id| tables[id].gives.0.contains(&token))
            || tables
                .depth_rows
                .iter()
                .any(|(_, row)| row.gives.0.contains(&token) && is_present(row))
    }

    fn having(self, id: Id<Branch>) -> Chosen {
        Chosen { present: self.present.with(id), settled: self.settled.with(id) }
    }

    fn by_chance(self, id: Id<Branch>, row: &Row<Branch>) -> Step {
        let without = Chosen { settled: self.settled.with(id), ..self };
        Step {
            about: BranchSet::default().with(id),
            stream: Seed(0).named(row.key()).0,
            outcomes: vec![(self.having(id), row.chance.0), (without, 100 - row.chance.0)],
        }
    }

    /// One more of a group, or no more. Each count within its range is as likely as another.
    fn in_group(self, tables: &Tables, group: &str) -> Step {
        let members = tables.branches.iter().filter(|(_, row)| row.group.as_deref() == Some(group));
        let about: BranchSet = members.map(|(id, _)| id).collect();
        let had = self.present.shared_with(about).0.count_ones() as i32;
        let (least, most) =
            tables.plan.groups.get(group).map_or((1, 1), |count| (count.least(), count.most()));
        let counts_above = (most - had).max(0);

        let ready = about.ids().filter(|&id| self.is_ready(tables, id));
        let mut outcomes: Vec<_> = ready.map(|id| (self.having(id), tables[id].weight.0)).collect();
        let total = outcomes.iter().map(|&(_, weight)| weight).sum();
        for (_, weight) in &mut outcomes {
            *weight *= counts_above;
        }
        let no_more = Chosen { settled: BranchSet(self.settled.0 | about.0), ..self };
        outcomes.push((no_more, if had < least { 0 } else { total }));
        Step { about, stream: Seed(had as u64).named("group").named(group).0, outcomes }
    }
}
