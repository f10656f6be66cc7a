//! Rows that count on a table which their profiles leave out.

use super::*;
use std::collections::BTreeSet;

impl Content {
    /// The roaming hordes and the lakes whose themes are listed only by profiles that place none.
    pub(super) fn rows_without_a_stage(&self) -> Vec<Remark> {
        let roams = |row: &AnyId| row.typed::<Horde>().is_some_and(|id| self[id].role.is_none());
        let hordes = self.drawn(&self.hordes).into_iter().filter(roams).filter_map(|row| {
            let example = "`monsters = { hordes = \"2-4\" }`";
            self.lack_of_stage(row, "monsters", example, |profile| profile.monsters.is_some())
        });
        let lakes = self.drawn(&self.lakes).into_iter().filter_map(|row| {
            self.lack_of_stage(row, "lakes", "one", |profile| profile.lakes.is_some())
        });
        hordes.chain(lakes).collect()
    }

    fn lack_of_stage(
        &self,
        row: AnyId,
        stage: &str,
        example: &str,
        has_stage: impl Fn(&Profile) -> bool,
    ) -> Option<Remark> {
        let theme = self.theme_of(row)?;
        let own = Vec::from_iter(self.profiles.iter().filter(|(_, it)| it.themes.meets(theme)));
        let (_, profile) = own.first().filter(|_| !own.iter().any(|(_, it)| has_stage(it)))?;
        let cause = format!("no profile of its theme has a `{stage}` table, so it never appears");
        let mut mend = format!("give profile `{}` {example}", profile.key());
        if profile.is_whole_level() {
            mend += &format!(", and list \"{stage}\" in its `stages`");
        }
        Some(Remark::warning(row, "", cause, &mend))
    }

    /// The first door of a drawing that some profile in use would build as floor.
    pub(super) fn doors_without_a_tile(
        &self,
        id: Id<MachineKind>,
        used: &BTreeSet<AnyId>,
    ) -> Option<Remark> {
        let machine = &self[id];
        let is_plain_door = |mark: Mark| {
            let mut parts = machine.parts.values().filter(|it| it.mark == Some(mark)).peekable();
            let is_bare = mark == Mark::DOOR && parts.peek().is_none();
            is_bare
                || parts.any(|it| it.tile.is_none() && it.material.unwrap_or(mark) == Mark::DOOR)
        };
        let (_, profile) = self.profiles.iter().find(|&(profile, row)| {
            row.doors.is_none() && used.contains(&profile.into()) && self.may_build(profile, id)
        })?;
        let (cell, _) = machine.map.as_ref()?.cells().find(|&(_, mark)| is_plain_door(mark))?;
        let cause =
            format!("profile `{}` has no `doors`, so this door is built as floor", profile.key());
        let mend = "give the profile `doors = { tile = \"door\", chance = 0 }`, or draw `.` here";
        Some(Remark { cell: Some(cell), ..Remark::warning(id, "map", cause, mend) })
    }

    fn may_build(&self, id: Id<Profile>, machine: Id<MachineKind>) -> bool {
        let (profile, machine) = (&self[id], &self[machine]);
        if let Some(owner) = machine.level_of {
            return owner == id;
        }
        // One with no weight is named by a branch or a depth, and may be as hard as any.
        let mut depths = self.depths().filter(|&depth| profile.weight_at(depth) > 0).peekable();
        let shares_a_depth = depths.peek().is_none() || depths.any(|it| machine.weight_at(it) > 0);
        shares_a_depth && profile.themes.meets(&machine.theme) && profile.runs(LaterStage::Machines)
    }
}
