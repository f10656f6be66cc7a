//! What a level may draw: the rows of its profile's themes, and the `unique` ones whose turn it has.

use super::Build;
use crate::content::{Horde, Id, MachineKind, Role};
use crate::rng::Rng;

impl Build<'_> {
    /// The machines of a role that the level may draw now, with their weights.
    pub(super) fn machines_to_draw(
        &self,
        role: &Role,
    ) -> impl Iterator<Item = (Id<MachineKind>, i32)> + Clone {
        let weights = self.content.machines_with(role).map(|(kind, row)| {
            let weight = self.repertoire.weight_of(kind);
            (kind, if row.unique && weight > 0 { self.weight_of_unique(kind) } else { weight })
        });
        weights.filter(|&(_, weight)| weight > 0)
    }

    fn weight_of_unique(&self, kind: Id<MachineKind>) -> i32 {
        if self.level.machines.iter().any(|machine| machine.kind == kind) {
            return 0;
        }
        let turn = self.page.turns.machines.iter().find(|&&(own, _)| own == kind);
        turn.map_or(0, |&(_, weight)| weight)
    }

    /// A horde of a role, for a machine or a place of a plot.
    pub(super) fn draw_horde(&self, role: &Role, rng: &mut Rng) -> Option<Id<Horde>> {
        self.content.draw_horde(role, self.page.profile, self.depth, rng)
    }

    /// Whether there is a horde that can be posted to guard a gate.
    pub(super) fn has_guards(&self) -> bool {
        self.profile.monsters.is_some() && !self.repertoire.guards.is_empty()
    }
}
