//! Set pieces: the profiles, plots and machines that are `required`, and what they ask of a depth.

use super::*;
use crate::rng::Odds;

/// A row that can be `required`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetPiece {
    Profile(Id<Profile>),
    Plot(Id<PlotKind>),
    Machine(Id<MachineKind>),
}

/// A set piece that is also `unique`, and so is met exactly once in every run.
#[derive(Debug)]
pub(crate) struct OnceInEveryRun {
    pub piece: SetPiece,
    /// The depths where it may be, with its weight at each.
    pub depths: Vec<(u8, i32)>,
}

/// What is `required` of every level of one depth.
#[derive(Debug)]
pub(crate) struct DepthNeeds {
    /// The profiles to draw from: the `required` ones, if there are any.
    pub profiles: Odds<Id<Profile>>,
    /// One of these is built.
    pub plots: Vec<(Id<PlotKind>, i32)>,
    /// Each of these is built.
    pub machines: Vec<Id<MachineKind>>,
    /// The quotas that are due, and have no machine below this depth to wait for.
    pub closing_quotas: Vec<Id<Quota>>,
}

impl SetPiece {
    pub fn row(self) -> AnyId {
        match self {
            SetPiece::Profile(id) => id.into(),
            SetPiece::Plot(id) => id.into(),
            SetPiece::Machine(id) => id.into(),
        }
    }

    pub fn is_of_same_kind(self, other: SetPiece) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }
}

impl Tables {
    /// The rows that are `required` and `unique`, in the order in which they are given depths: profiles,
    /// plots and then machines, and of each kind those with the fewest depths first.
    pub(crate) fn once_in_every_run(&self) -> &[OnceInEveryRun] {
        self.once_in_every_run.get_or_init(|| self.list_once_in_every_run())
    }

    pub(super) fn list_once_in_every_run(&self) -> Vec<OnceInEveryRun> {
        let mut all = Vec::new();
        let profiles = self.profiles.iter().filter(|(_, row)| row.required && row.unique);
        all.extend(self.with_depths(profiles, SetPiece::Profile));
        let plots = self.plots.iter().filter(|(_, row)| row.required && row.unique);
        all.extend(self.with_depths(plots, SetPiece::Plot));
        let machines = self.machines.iter().filter(|(_, row)| row.required && row.unique);
        all.extend(self.with_depths(machines, SetPiece::Machine));
        all
    }

    fn with_depths<'t, T: Weighted + 't>(
        &self,
        rows: impl Iterator<Item = (Id<T>, &'t Row<T>)>,
        piece: fn(Id<T>) -> SetPiece,
    ) -> Vec<OnceInEveryRun> {
        let mut listed = Vec::new();
        for (id, row) in rows {
            let depths = self.depths().map(|depth| (depth, row.weight_at(depth)));
            let depths: Vec<_> = depths.filter(|&(_, weight)| weight > 0).collect();
            if !depths.is_empty() {
                listed.push(OnceInEveryRun { piece: piece(id), depths });
            }
        }
        listed.sort_by_key(|once| once.depths.len());
        listed
    }
}

impl DepthNeeds {
    pub(super) fn new(tables: &Tables, depth: u8) -> DepthNeeds {
        /// A quota counts its machines in hundredths.
        const ONE: i32 = 100;
        let profiles = tables.profiles.iter().filter(|(_, row)| !(row.required && row.unique));
        let profiles = profiles.filter(|(_, row)| row.weight_at(depth) > 0);
        let is_any_required = profiles.clone().any(|(_, row)| row.required);
        let profiles = profiles.filter(|(_, row)| row.required == is_any_required);

        let plots = tables.plots.iter().filter(|(_, row)| row.required && !row.unique);
        let plots = plots.map(|(id, row)| (id, row.weight_at(depth)));
        let machines = tables.machines.iter().filter(|(_, row)| row.required && !row.unique);
        let machines = machines.filter(|(_, row)| row.weight_at(depth) > 0);

        let has_machine = |quota: &Quota, depth| {
            tables.machines_with(&quota.machine).any(|(_, row)| row.weight_at(depth) > 0)
        };
        let is_closing = |quota: &Quota| {
            let mut below = tables.depths().skip(depth.into());
            quota.due.at(depth) >= ONE
                && has_machine(quota, depth)
                && !below.any(|depth| has_machine(quota, depth))
        };
        let quotas = tables.quotas.iter().filter(|(_, quota)| is_closing(quota));
        DepthNeeds {
            profiles: Odds::new(profiles.map(|(id, row)| (id, row.weight_at(depth)))),
            plots: plots.filter(|&(_, weight)| weight > 0).collect(),
            machines: machines.map(|(id, _)| id).collect(),
            closing_quotas: quotas.map(|(id, _)| id).collect(),
        }
    }
}
