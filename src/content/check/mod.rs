//! What rows ask of each other: content that would break a guarantee is refused here, where that
//! can be known without building a level.

mod branches;
mod creatures;
mod drawings;
mod effects;
mod goal;
mod lore;
mod machines;
mod plots;
mod prices;
mod profiles;
mod rules;
mod set_pieces;
mod terrain;

use super::hints::{Hint, MOST_CANDIDATES, Wording};
use super::problem::{Entry, ProblemLog};
use super::tree::Tree;
use super::*;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::rc::Rc;

/// How much of a pack some tables are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extent {
    /// The rows that one level needs to be played.
    Play,
    /// What is left once broken rows are taken out. Nothing is missed for being absent.
    Fragment,
    /// A whole pack that a run file holds. It opens even if a later version is stricter.
    Stored,
    Whole,
}

pub(super) fn check(tables: &Tables, tree: &Tree, extent: Extent, log: &mut ProblemLog) {
    let mut checker = Checker {
        tables,
        tree,
        extent,
        log,
        word: "pack",
        name: "",
        checked_roles: BTreeSet::new(),
        horde_depths: BTreeMap::new(),
    };
    checker.smoke();
    checker.goal();
    checker.settings();
    checker.each(&tables.tiles, Checker::tile);
    checker.each(&tables.tiles, Checker::tile_rules);
    checker.each(&tables.spreads, Checker::spread);
    checker.each(&tables.categories, Checker::category);
    checker.each(&tables.runes, Checker::rune);
    checker.each(&tables.items, Checker::item);
    checker.each(&tables.monsters, Checker::monster);
    checker.each(&tables.mutations, Checker::mutation);
    checker.each(&tables.states, Checker::state);
    if extent > Extent::Play {
        checker.each(&tables.rooms, Checker::room);
        checker.each(&tables.lakes, Checker::lake);
        checker.each(&tables.autogenerators, Checker::autogenerator);
        checker.each(&tables.furnishings, Checker::furnishing);
        checker.each(&tables.profiles, Checker::profile);
        checker.each(&tables.supplies, Checker::supply);
        checker.each(&tables.hordes, Checker::horde);
        checker.each(&tables.machines, Checker::machine);
        checker.each(&tables.machines, Checker::prices);
        checker.each(&tables.locks, Checker::lock);
        checker.each(&tables.quotas, Checker::quota);
        checker.each(&tables.plots, Checker::plot);
        checker.set_pieces();
        checker.runs();
    }
}

/// Looks at one row at a time, and knows where its fields stand.
struct Checker<'a, 'r> {
    tables: &'a Tables,
    tree: &'a Tree<'a>,
    extent: Extent,
    log: &'a mut ProblemLog<'r>,
    word: &'static str,
    name: &'a str,
    /// Each role whose machines were found to meet some need. Many rows ask the same of one role.
    checked_roles: BTreeSet<(String, &'static str)>,
    /// For each role of hordes that has been asked for, the depths at which there is one.
    horde_depths: BTreeMap<String, Rc<BTreeSet<u8>>>,
}

impl<'a> Checker<'a, '_> {
    fn each<T: Kind>(&mut self, table: &'a Table<T>, check: impl Fn(&mut Self, &'a T)) {
        for (_, row) in table.iter() {
            self.word = T::WORD;
            self.name = row.key();
            check(self, row);
        }
    }

    /// Whether the rows come from a level or a run that was stored. The checks that only keep a
    /// player from being stranded are then left out, since the file must open all the same.
    fn is_stored(&self) -> bool {
        matches!(self.extent, Extent::Play | Extent::Stored)
    }

    /// Reports the field at the dotted `path` unless the `condition` holds.
    fn require(&mut self, condition: bool, path: &str, cause: impl Display, mend: impl Display) {
        if !condition {
            self.report(path, cause, mend, None);
        }
    }

    /// Reports the field at the dotted `path`. A hint that proves good takes the place of the mend.
    fn report(&mut self, path: &str, cause: impl Display, mend: impl Display, hint: Option<Hint>) {
        if !self.log.is_full() {
            let row = [self.word, self.name];
            let entry = self.tree.blame(row, path, &cause.to_string(), &mend.to_string());
            self.log.add_entry(Entry { hint, ..entry });
        }
    }

    /// Reports the first of `depths` that does not have what is `wanted`.
    fn require_by_depth(
        &mut self,
        depths: Depths,
        path: &str,
        wanted: impl Display,
        has_it: impl Fn(u8) -> bool,
    ) {
        if self.extent < Extent::Stored {
            return;
        }
        let lacks_it = |&depth: &u8| depths.contains(depth) && !has_it(depth);
        if let Some(depth) = self.tables.depths().find(lacks_it) {
            let mend = "give one a `depth` and a `weight` that reach it";
            self.report(path, format_args!("depth {depth} has no {wanted}"), mend, None);
        }
    }

    /// Reports a tile unless it `fits`. `wanted` says in words what it must be.
    fn require_tile(
        &mut self,
        tile: Id<Tile>,
        path: &str,
        wanted: impl Display,
        fits: impl Fn(&Tile) -> bool,
    ) {
        let tile = &self.tables[tile];
        if fits(tile) || self.log.is_full() {
            return;
        }
        let others = self.tables.tiles.iter().filter(|(_, other)| fits(other));
        let hint = Hint {
            given: tile.key().into(),
            candidates: others.take(MOST_CANDIDATES).map(|(_, other)| other.key().into()).collect(),
            wording: Wording::SuchAs,
        };
        let cause = format_args!("tile `{}` is not {wanted}", tile.key());
        self.report(path, cause, "use a tile that is", Some(hint));
    }

    fn require_floor(&mut self, tile: Id<Tile>, path: &str) {
        self.require_tile(tile, path, "plain ground that is safe to walk on", |tile| {
            tile.layer == Layer::Ground && !tile.traits.intersects(Traits::UNSAFE | Traits::FIXTURE)
        });
    }

    fn require_wall(&mut self, tile: Id<Tile>, path: &str) {
        let opening = if self.is_stored() { Traits::SECRET } else { Traits::MAY_OPEN };
        self.require_tile(tile, path, "a wall that nothing opens", |tile| {
            tile.traits.contains(Traits::SOLID) && !tile.traits.intersects(opening | Traits::FUEL)
        });
    }

    fn require_gas(&mut self, tile: Id<Tile>, path: &str) {
        self.require_tile(tile, path, "in the gas layer", |tile| tile.layer == Layer::Gas);
    }
}
