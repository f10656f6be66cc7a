//! Whether a machine that has just been built can be solved, and leaves the rest of the level open.

use super::draft::Draft;
use crate::content::{SiteKind, Traits};
use crate::grid::{Mask, Rect};
use crate::level::Level;
use crate::mapgen::{Build, Cause};
use crate::reach::{self, Circuit, Fault, Need, Scope};
use crate::rules;

/// The ground of a window, as it was before a machine was built there.
pub(super) struct Surroundings<'a> {
    window: Rect,
    /// The cells of the scenario's gates, which will be shut.
    gates: &'a Mask,
    was_safe: Mask,
}

impl<'a> Surroundings<'a> {
    pub fn note(level: &Level, window: Rect, gates: &'a Mask) -> Surroundings<'a> {
        let was_safe = rules::safe_ground(level.terrain.view(window)) - &gates.window(window);
        Surroundings { window, gates, was_safe }
    }

    /// `scope` holds all that the machine added. One in a `zone` must be solved from that alone.
    pub fn check(
        &self,
        build: &Build,
        draft: &Draft,
        scope: Scope,
        zone: Option<&Mask>,
    ) -> Result<(), Cause> {
        let level = &build.level;
        let seals = draft.row.parts.values().any(|part| part.seals);
        // At the last depth even scenery is checked, since nothing there may fall.
        let is_scenery = level.wires.len() == scope.wires
            && level.items.len() == scope.items
            && level.monsters.len() == scope.monsters;
        if is_scenery && !seals && !build.is_last_depth() {
            return Ok(());
        }
        let unsolved = |fault: Fault| Cause::Unsolved(fault.kind);
        let circuit = Circuit::trace(level, scope).map_err(unsolved)?;
        let own = &level.machines[draft.id].cells;
        let may_block = seals || circuit.blocks().any(|pos| own.has(pos));
        if may_block && self.is_cut(build, draft, &circuit) {
            return Err(Cause::BlocksTheWay);
        }
        let mut start = rules::open_ground(level.terrain.view(self.window))
            - &build.claims.owned.window(self.window);
        if let Some(zone) = zone {
            start &= &zone.window(self.window);
        }
        let need = match (zone, draft.site.kind) {
            (None, _) => Need::Nothing,
            (Some(_), SiteKind::Door) => Need::ItemsAnd(draft.behind),
            (Some(_), SiteKind::Room | SiteKind::Area) => Need::Items,
        };
        reach::check(level, &circuit, scope, &start, need).map_err(unsolved)?;
        Ok(())
    }

    /// Whether what a machine seals or may block cuts off any cells but its own.
    fn is_cut(&self, build: &Build, draft: &Draft, circuit: &Circuit) -> bool {
        let Surroundings { window, gates, ref was_safe } = *self;
        let site = &draft.site;
        let view = build.level.terrain.view(window);
        let own = build.level.machines[draft.id].cells.window(window);
        let mut is_safe =
            rules::safe_ground(view) - &was_safe.like(circuit.blocks()) - &gates.window(window);
        // A gate in the entrance is meant to shut off what lies behind it.
        if site.kind != SiteKind::Area {
            is_safe.insert(site.entrance);
        }
        // Other machines answer for their own cells, but must not lose the floor that leads to them.
        let unowned = was_safe - &build.claims.owned.window(window);
        let mut needed = &unowned | &(build.claims.footing.window(window) - &own);
        if site.kind != SiteKind::Room {
            needed |= &view.having(Traits::STAIRS | Traits::SECRET | Traits::FRAIL).widened();
        }
        let mut beside = own.widened() & &unowned & &is_safe;
        while let Some(anchor) = beside.first() {
            let before = was_safe.flood(anchor);
            let after = is_safe.flood(anchor);
            if (&before - &after).meets(&needed) {
                return true;
            }
            beside -= &(before | &after);
        }
        false
    }
}
