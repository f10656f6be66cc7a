//! Mistakes with themes that do not stop a level from being built: a word that is on one side only,
//! and a row that sends for what its themes lack.

use super::*;
use std::collections::BTreeSet;

impl Content {
    /// The rows with a theme that no profile lists, and the profiles that list one that no row has.
    pub(super) fn stray_themes(&self) -> Vec<Remark> {
        let listed = self.listed_themes();
        let mut worn = BTreeSet::new();
        let mut remarks = Vec::new();
        for row in self.rows() {
            let Some(theme) = self.theme_of(row) else { continue };
            worn.extend(theme.words());
            let Some(word) = first_stray(theme, &listed) else { continue };
            let cause = format!("no profile lists the theme `{word}`");
            remarks.push(match nearest(word, listed.iter().copied()) {
                Some(spelling) => Remark::error(row, "theme", cause, &spelling),
                None => Remark::warning(row, "theme", cause, "add it to a profile's `themes`"),
            });
        }
        for (id, profile) in self.profiles.iter() {
            let Some(word) = first_stray(&profile.themes, &worn) else { continue };
            let cause = format!("no row has the theme `{word}`");
            let mend = "give it to a lake, an autogenerator, a horde, a machine or a plot";
            remarks.push(match nearest(word, worn.iter().copied()) {
                Some(spelling) => Remark::error(id, "themes", cause, &spelling),
                None => Remark::warning(id, "themes", cause, mend),
            });
        }
        remarks
    }

    /// The machines and plots that a profile cannot draw, though they are in its themes, because what
    /// they send for is not.
    pub(super) fn calls_out_of_theme(&self) -> Vec<Remark> {
        let mut remarks = Vec::new();
        for (id, machine) in self.machines.iter() {
            let hordes = machine.parts.values().filter_map(|part| part.horde.as_ref());
            let calls = Calls { machines: machine.calls().collect(), hordes: hordes.collect() };
            remarks.extend(self.call_out_of_theme(id.into(), &**machine, &calls));
        }
        for (id, plot) in self.plots.iter() {
            let machines = plot.machine_roles().collect();
            let calls = Calls { machines, hordes: plot.horde_roles().collect() };
            remarks.extend(self.call_out_of_theme(id.into(), &**plot, &calls));
        }
        remarks
    }

    fn call_out_of_theme(&self, id: AnyId, row: &dyn Weighted, calls: &Calls) -> Option<Remark> {
        let theme = self.theme_of(id)?;
        if calls.machines.is_empty() && calls.hordes.is_empty() {
            return None;
        }
        for (profile_id, profile) in self.profiles.iter().filter(|(_, it)| it.themes.meets(theme)) {
            let is_shared = |&depth: &u8| row.weight_at(depth) > 0 && profile.weight_at(depth) > 0;
            for depth in self.depths().filter(is_shared) {
                let Some((word, role)) = self.first_lacking(calls, profile_id, depth) else {
                    continue;
                };
                let cause = format!(
                    "it sends for a {word} of role `{}`, and at depth {depth} the themes of profile `{}` have none",
                    role.role,
                    profile.key()
                );
                let mend = format!("give such a {word} one of those themes");
                return Some(Remark::warning(id, "theme", cause, &mend));
            }
        }
        None
    }

    /// A call that other themes could answer at a depth, and a profile's own cannot.
    fn first_lacking<'c>(
        &self,
        calls: &Calls<'c>,
        profile: Id<Profile>,
        depth: u8,
    ) -> Option<(&'static str, &'c Role)> {
        let lacks_machine = |role: &&&Role| {
            !self.repertoire(profile, depth).answers(self, role)
                && self.machines_with(role).any(|(_, machine)| {
                    machine.weight_at(depth) > 0 && !machine.theme.meets(&self[profile].themes)
                })
        };
        let lacks_horde = |role: &&&Role| !self.has_horde_in(&self[profile].themes, role);
        (calls.machines.iter().find(lacks_machine).map(|&role| (MachineKind::WORD, role)))
            .or_else(|| calls.hordes.iter().find(lacks_horde).map(|&role| (Horde::WORD, role)))
    }
}

/// The roles that one row sends for.
struct Calls<'c> {
    machines: Vec<&'c Role>,
    hordes: Vec<&'c Role>,
}

/// A word that is not `known`. The default is never amiss, since nobody had to write it.
fn first_stray<'t>(themes: &'t Themes, known: &BTreeSet<&str>) -> Option<&'t str> {
    themes.words().find(|&word| word != Themes::DEFAULT && !known.contains(word))
}
