//! Tables of rows, and drawing from them by weight.

use super::problem::Report;
use super::suggestion;
use super::tree::Tree;
use super::{Depths, Id, Kind, Row, Weight};
use crate::rng::{Odds, Rng, Seed};
use serde::de::{self, Deserializer};
use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::OnceLock;

/// The rows of one kind, in the order of their names.
#[derive(Debug)]
pub struct Table<T> {
    rows: Vec<Row<T>>,
    /// For each depth, once asked for: the rows that can be drawn.
    odds: OnceLock<Vec<OnceLock<Odds<Id<T>>>>>,
}

impl<T> Table<T> {
    /// Every row, with its id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Id<T>, &Row<T>)> + Clone {
        self.rows.iter().enumerate().map(|(index, row)| (Id::new(index), row))
    }

    /// The row with this name.
    pub fn id(&self, name: &str) -> Option<Id<T>> {
        self.rows.binary_search_by(|row| row.key().cmp(name)).ok().map(Id::new)
    }

    pub(super) fn row_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.rows[id.index()].fields
    }

    pub(super) fn rows_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.rows.iter_mut().map(|row| &mut row.fields)
    }

    /// Zero if there are no rows.
    pub(super) fn digest(&self) -> u64 {
        self.rows.iter().map(|row| row.head.digest).fold(Seed(0), Seed::nth).0
    }
}

impl<T: Kind> Table<T> {
    /// As [`Table::id`], for a name that someone typed: the error suggests a near one.
    pub fn find(&self, name: &str) -> Result<Id<T>, String> {
        self.id(name).ok_or_else(|| {
            let hint = suggestion(name, self.rows.iter().map(Row::key));
            format!("there is no {} named `{name}`{hint}", T::WORD)
        })
    }

    /// The rows that can be read. If some cannot, the table is fit only to tell which.
    pub(super) fn read(tree: &Tree, report: &mut Report) -> Table<T> {
        let read = |(name, raw): (&String, _)| match report.is_full() {
            true => None,
            false => Row::read(T::WORD, name, raw, report),
        };
        let rows = tree.table(T::WORD).iter().filter_map(read).collect();
        Table { rows, odds: OnceLock::new() }
    }
}

impl<T> Index<Id<T>> for Table<T> {
    type Output = Row<T>;
    #[inline]
    fn index(&self, id: Id<T>) -> &Row<T> {
        &self.rows[id.index()]
    }
}

/// A type of row that is drawn by weight and depth.
pub trait Weighted {
    /// The row's `depth` and `weight`.
    fn odds(&self) -> (Depths, &Weight);

    /// Its weight at a depth; 0 outside its range.
    fn weight_at(&self, depth: u8) -> i32 {
        let (depths, weight) = self.odds();
        if depths.contains(depth) { weight.at(depth) } else { 0 }
    }
}

impl<T: Weighted> Table<T> {
    /// One row, by its weight at `depth`.
    pub(crate) fn draw(&self, depth: u8, rng: &mut Rng) -> Option<Id<T>> {
        let weights = || Odds::new(self.iter().map(|(id, row)| (id, row.weight_at(depth))));
        let odds = self.odds.get_or_init(|| (0..=u8::MAX).map(|_| OnceLock::new()).collect());
        odds[usize::from(depth)].get_or_init(weights).draw(rng)
    }
}

/// Rows with a weight for each, written `{ name = 3, other = { 1 = 0, 26 = 5 } }`.
#[derive(Debug)]
pub struct Weights<T>(Vec<(Id<T>, Weight)>);

impl<T> Weights<T> {
    /// Each row, with its weight at `depth`.
    pub fn at(&self, depth: u8) -> impl Iterator<Item = (Id<T>, i32)> + Clone {
        self.0.iter().map(move |(id, weight)| (*id, weight.at(depth)))
    }

    /// One row, by its weight at `depth`.
    pub(crate) fn draw(&self, depth: u8, rng: &mut Rng) -> Option<Id<T>> {
        rng.weighted(self.at(depth))
    }
}

impl<T> Default for Weights<T> {
    fn default() -> Weights<T> {
        Weights(Vec::new())
    }
}

impl<'de, T: Kind> de::Deserialize<'de> for Weights<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Weights<T>, D::Error> {
        Ok(Weights(BTreeMap::deserialize(deserializer)?.into_iter().collect()))
    }
}
