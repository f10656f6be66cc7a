//! What rows ask of each other: content that would break a guarantee is refused here, where that
//! can be known without building a level.

mod creatures;
mod effects;
mod machines;
mod profiles;
mod terrain;

use super::hints::{Hint, MOST_CANDIDATES, Wording};
use super::problem::{Entry, ProblemLog};
use super::tree::Tree;
use super::*;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// How much of a pack some tables are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extent {
    /// The rows that one level needs to be played.
    Play,
    /// What is left once broken rows are taken out. Nothing is missed for being absent.
    Fragment,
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
    checker.settings();
    checker.each(&tables.tiles, Checker::tile);
    checker.each(&tables.tiles, Checker::tile_rules);
    checker.each(&tables.spreads, Checker::spread);
    checker.each(&tables.items, Checker::item);
    checker.each(&tables.monsters, Checker::monster);
    checker.each(&tables.mutations, Checker::mutation);
    checker.each(&tables.states, Checker::state);
    if extent > Extent::Play {
        checker.each(&tables.rooms, Checker::room);
        checker.each(&tables.lakes, Checker::lake);
        checker.each(&tables.autogenerators, Checker::autogenerator);
        checker.each(&tables.profiles, Checker::profile);
        checker.each(&tables.supplies, Checker::supply);
        checker.each(&tables.hordes, Checker::horde);
        checker.each(&tables.machines, Checker::machine);
        checker.each(&tables.locks, Checker::lock);
        checker.each(&tables.quotas, Checker::quota);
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
    /// Many rows ask the same of one role, so what has been found out about each is kept. These are
    /// the roles of machines that meet some need, and the depths at which hordes have a role.
    checked_roles: BTreeSet<(String, &'static str)>,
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

    /// Reports the field at the dotted `path` unless it is `sound`. A semicolon parts the cause from
    /// the mend.
    fn require(&mut self, sound: bool, path: &str, complaint: impl std::fmt::Display) {
        if !sound && !self.log.is_full() {
            let complaint = complaint.to_string();
            let (cause, mend) = complaint.rsplit_once("; ").expect("a complaint has a mend");
            self.log.add_entry(self.tree.blame([self.word, self.name], path, cause, mend));
        }
    }

    /// Reports the first depth in `depths` that is not `sound`.
    fn require_by_depth(
        &mut self,
        depths: Depths,
        path: &str,
        lack: impl std::fmt::Display,
        sound: impl Fn(u8) -> bool,
    ) {
        let mut all = self.tables.depths().filter(|&depth| depths.contains(depth));
        if let Some(depth) = all.find(|&depth| self.extent == Extent::Whole && !sound(depth)) {
            self.require(
                false,
                path,
                format_args!(
                    "depth {depth} has no {lack}; give one a `depth` and a `weight` that reach it"
                ),
            );
        }
    }

    fn require_tile(
        &mut self,
        tile: Id<Tile>,
        path: &str,
        role: impl std::fmt::Display,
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
        let cause = format!("tile `{}` is not {role}", tile.key());
        let entry = self.tree.blame([self.word, self.name], path, &cause, "use a tile that is");
        self.log.add_entry(Entry { hint: Some(hint), ..entry });
    }

    fn require_floor(&mut self, tile: Id<Tile>, path: &str) {
        self.require_tile(tile, path, "plain ground that is safe to walk on", |tile| {
            tile.layer == Layer::Ground && !tile.traits.intersects(Traits::UNSAFE | Traits::FIXTURE)
        });
    }

    fn require_wall(&mut self, tile: Id<Tile>, path: &str) {
        self.require_tile(tile, path, "a wall that nothing opens", |tile| {
            tile.traits.contains(Traits::SOLID)
                && !tile.traits.intersects(Traits::SECRET | Traits::FUEL)
        });
    }

    fn require_gas(&mut self, tile: Id<Tile>, path: &str) {
        self.require_tile(tile, path, "in the gas layer", |tile| tile.layer == Layer::Gas);
    }
}
