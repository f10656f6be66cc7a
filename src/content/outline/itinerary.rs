//! Ways through a run: to some level, and through all of them to the end.

use super::{Outline, StairsKind, Stairway};
use crate::content::{Address, Id, ItemKind, Tables};
use crate::search;
use std::collections::BTreeSet;

impl Outline {
    /// The first stairs on the shortest way from a level to another that `is_end`, for a player who
    /// `has` some tokens. Of ways that are as short, it takes one into a branch, and then a portal.
    pub fn stairs_toward(
        &self,
        tables: &Tables,
        from: Address,
        has: impl Fn(Id<ItemKind>) -> bool,
        is_end: impl Fn(Address) -> bool,
    ) -> Option<Stairway> {
        let open_from = |level: Address| {
            let mut stairways = self.stairways(tables, level);
            stairways.retain(|stairway| stairway.gates.iter().all(|gate| gate.is_met(&has)));
            stairways.sort_by_key(|way| {
                (way.kind != StairsKind::Entrance, way.kind != StairsKind::Portal)
            });
            stairways
        };
        let onward =
            |level| open_from(level).iter().enumerate().map(|(nth, way)| (nth, way.to)).collect();
        let first =
            *search::fewest_moves(from, onward, |level| level != from && is_end(level))?.first()?;
        Some(open_from(from).swap_remove(first))
    }

    /// The stairs that a thorough player takes, in order: always toward the nearest level that they have
    /// not been on, taking every token. If the pack has a goal, they end on the first level.
    pub fn itinerary(&self, tables: &Tables) -> Vec<Stairway> {
        let mut itinerary = Vec::new();
        let mut visited = BTreeSet::new();
        let mut held = BTreeSet::new();
        let mut here = Address::FIRST;
        loop {
            if visited.insert(here) {
                held.extend(self.tokens_at(tables, here));
            }
            let has = |token| held.contains(&token);
            let is_home = |level| level == Address::FIRST && tables.pack.goal.is_some();
            let onward = self.stairs_toward(tables, here, has, |level| !visited.contains(&level));
            let Some(stairway) = onward.or_else(|| self.stairs_toward(tables, here, has, is_home))
            else {
                return itinerary;
            };
            here = stairway.to;
            itinerary.push(stairway);
        }
    }
}
