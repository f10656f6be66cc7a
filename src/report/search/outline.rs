//! Searching the levels that a run's outline gives it, and what that adds to their pages.

use super::{Find, Search, Spot, add_vault, alternatives};
use crate::Dungeon;
use crate::content::{Addresses, Branch};
use crate::plan::Page;

impl Search<'_> {
    /// The levels of a run that some term looks at, shallowest first.
    pub(super) fn spots(&self, dungeon: &Dungeon) -> Vec<Spot> {
        let Some(levels) = self.terms.first().map(|term| &term.levels) else { return Vec::new() };
        let outline = dungeon.outline();
        let mut spots = Vec::new();
        for level in outline.addresses().filter(|&level| levels.contains(level)) {
            let depth =
                if *levels == Addresses::All { outline.trunk_depth(level) } else { level.depth };
            if alternatives(self.terms).any(|wanted| wanted.depths.contains(&depth)) {
                spots.push(Spot { level, depth });
            }
        }
        spots.sort_by_key(|spot| spot.depth);
        spots
    }

    /// Takes the finds from whole pages, and says whether each planned term might be met.
    pub(super) fn pages_may_match(&mut self, seed: u64) -> bool {
        let dungeon = self.first.with_seed(seed);
        let mut rows = alternatives(self.terms).flat_map(|wanted| &wanted.rows);
        let needs_pages = rows.any(|row| row.typed::<Branch>().is_none());
        self.finds.clear();
        for spot in self.spots(&dungeon) {
            for branch in dungeon.outline().branches().iter().filter(|it| it.entrance == spot.level)
            {
                self.finds.push(Find::other(branch.id.into(), spot, self.finds.len()));
            }
            if needs_pages && let Some(page) = dungeon.plan().page(spot.level) {
                self.add_page(page, spot);
            }
        }
        self.planned_terms.iter().all(|(term, _)| term.may_be_met(&self.finds))
    }

    fn add_page(&mut self, page: &Page, spot: Spot) {
        let prizes = page.hoards.iter().flat_map(|hoard| &hoard.prizes);
        for goods in page.loot.iter().map(|(goods, _)| goods).chain(prizes) {
            if self.is_named[goods.kind.index()] {
                self.finds.push(Find::item(goods, spot, self.finds.len()));
            }
        }
        for vault in &page.vaults {
            add_vault(&mut self.finds, vault, spot, self.first.content(), &self.is_named);
        }
    }
}
