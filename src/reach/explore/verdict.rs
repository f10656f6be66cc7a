//! Whether an explorer who can go no further has had all that the level holds.

use super::{DoneDeed, Explorer, Move, Progress, Reliance};
use crate::grid::{Flood, Mask, Pos};
use crate::level::WithIds;
use crate::reach::circuit::Deed;
use crate::reach::stance::{beside, standing_place};
use crate::reach::{DeedId, Fault, FaultKind, Means, safety};

impl Explorer<'_> {
    /// Checks that all was had, and that nothing can go wrong. `outside` is where the player began.
    /// Gives the moves, and where to stand to take each item.
    pub fn finish(mut self, outside: &Mask) -> Result<(Vec<Move>, Vec<Pos>), Fault> {
        let reached = self.ever_reached().into_owned();
        self.pass_over_the_rest(&reached);
        let level = self.level;
        let first_undone = |test: &dyn Fn(Means) -> bool| {
            self.undone().find(|(_, deed)| test(deed.means)).map(|(_, deed)| deed.cells[0])
        };
        let is_a_trap = |(id, deed): &(DeedId, &Deed)| {
            self.progress[id.0] == Progress::InGroup
                && deed.means.taken().is_some_and(|item| !self.must_wait(item))
                && standing_place(&level.terrain, &reached, deed.cells[0]).is_some()
        };
        FaultKind::Lethal.unless(self.undone().find(is_a_trap).map(|(_, deed)| deed.cells[0]))?;
        let takes_key = |means: Means| means.taken().is_some_and(|item| level.is_key(item));
        FaultKind::KeyOutOfReach.unless(first_undone(&takes_key))?;
        // A tool need not be of use, and fire need not come.
        let is_trigger = |means: Means| {
            matches!(means, Means::Cue(_) | Means::Unlock { .. }) && !means.is_incidental()
        };
        FaultKind::TriggerOutOfReach.unless(first_undone(&is_trigger))?;
        FaultKind::ItemOutOfReach.unless(first_undone(&|means| means.taken().is_some()))?;
        FaultKind::ItemOutOfReach.unless(self.wanted.first().map(|&item| level.items[item].at))?;
        safety::check(
            level,
            self.circuit,
            self.groups,
            self.scope,
            &(reached - &self.aloft),
            outside,
        )?;
        Ok((self.moves, self.stances))
    }

    /// Counts as done what this order of play had no need of or gave up, and some other does.
    fn pass_over_the_rest(&mut self, reached: &Mask) {
        let circuit = self.circuit;
        let is_lock = |(_, deed): (DeedId, &Deed)| deed.means.lock().is_some();
        if self.reliance != Reliance::SureWays
            && (!self.wanted.is_empty() || self.undone().any(is_lock))
        {
            self.offer_what_secret_doors_lead_to();
        }
        for (id, deed) in circuit.deeds.with_ids() {
            if self.progress[id.0] != Progress::InGroup {
                continue;
            }
            let footing =
                |&at: &Pos| Some((at, if reached.has(at) { at } else { beside(reached, at)? }));
            let stance = deed.cells.iter().find_map(footing);
            if let Means::Cue(_) = deed.means
                && let Some((at, from)) = stance
            {
                let done = DoneDeed { deed: id, at, from, with: None, retreat: from, helps: false };
                self.moves.push(Move::Do(done));
                self.progress[id.0] = Progress::Done;
            } else if self.is_offered(id) {
                self.progress[id.0] = Progress::Done;
            }
        }
        if !self.wanted.is_empty() && !self.groups.is_empty() {
            let mut offered = self.offered_cells();
            // Secret doors that hide only loot are opened last, when a gate may have shut on them.
            if self.reliance == Reliance::AllWaysWithSearches {
                offered |=
                    Flood::beyond(reached.clone(), &(&self.ground - &self.blocked)).reached();
            }
            let mut wanted = std::mem::take(&mut self.wanted);
            wanted.retain(|&id| {
                let at = self.level.items[id].at;
                self.must_wait(id) || standing_place(&self.level.terrain, &offered, at).is_none()
            });
            self.wanted = wanted;
        }
    }
}
