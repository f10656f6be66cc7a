//! Tables of rows, and drawing from them by weight.

use super::hints::nearest;
use super::names::Names;
use super::problem::ProblemLog;
use super::tree::Tree;
use super::{Depths, Id, InputError, Kind, Row, Weight};
use crate::rng::{Odds, Rng, Seed};
use serde::de::{self, Deserializer};
use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::OnceLock;

/// The rows of one kind, in the order of their names. Indexing it panics if the id is of other
/// content, and names no row here.
#[derive(Debug)]
pub struct Table<T> {
    /// The rows, each at the index of its id; empty if there are gaps between their ids.
    dense: Vec<Row<T>>,
    /// The rows otherwise, as in a level that was read from a file. They are kept apart so that
    /// looking up a row of whole content costs no more than indexing a slice.
    sparse: Vec<Row<T>>,
    /// For each id from the first in `sparse` to the last, the place of its row there.
    sparse_places: Vec<Option<u16>>,
    /// For each depth, once asked for: the rows that can be drawn.
    odds: OnceLock<Vec<OnceLock<Odds<Id<T>>>>>,
}

impl<T> Table<T> {
    fn new(rows: Vec<Row<T>>) -> Table<T> {
        let mut table = Table {
            dense: Vec::new(),
            sparse: Vec::new(),
            sparse_places: Vec::new(),
            odds: OnceLock::new(),
        };
        if rows.last().is_none_or(|last| last.id.index() == rows.len() - 1) {
            table.dense = rows;
            return table;
        }
        for (place, row) in rows.iter().enumerate() {
            table.sparse_places.resize(row.id.index() - rows[0].id.index(), None);
            table.sparse_places.push(Some(place as u16));
        }
        table.sparse = rows;
        table
    }

    fn rows(&self) -> &[Row<T>] {
        if self.sparse.is_empty() { &self.dense } else { &self.sparse }
    }

    /// Every row, with its id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Id<T>, &Row<T>)> + Clone {
        self.rows().iter().map(|row| (row.id, row))
    }

    /// The row with this name.
    pub fn id(&self, name: &str) -> Option<Id<T>> {
        let place = self.rows().binary_search_by(|row| row.key().cmp(name)).ok()?;
        Some(self.rows()[place].id)
    }

    pub(super) fn row_mut(&mut self, id: Id<T>) -> &mut T {
        if self.sparse.is_empty() {
            return &mut self.dense[id.index()].fields;
        }
        let place = self.sparse_place(id);
        &mut self.sparse[place].fields
    }

    pub(super) fn rows_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.dense.iter_mut().chain(&mut self.sparse).map(|row| &mut row.fields)
    }

    /// Zero if there are no rows.
    pub(super) fn digest(&self) -> u64 {
        self.rows().iter().map(|row| row.info.digest).fold(Seed(0), Seed::nth).0
    }

    fn sparse_place(&self, id: Id<T>) -> usize {
        let first = self.sparse.first().map_or(0, |row| row.id.index());
        match self.sparse_places.get(id.index().wrapping_sub(first)) {
            Some(&Some(place)) => place.into(),
            _ => panic!(
                "this id names no row of this content; look up a level's ids in `level.content()`"
            ),
        }
    }

    #[cold]
    fn sparse_row(&self, id: Id<T>) -> &Row<T> {
        &self.sparse[self.sparse_place(id)]
    }
}

impl<T: Kind> Table<T> {
    /// As [`Table::id`], for a name that someone typed: the error suggests a near one.
    pub fn find(&self, name: &str) -> Result<Id<T>, InputError> {
        self.id(name).ok_or_else(|| {
            let mend = nearest(name, self.rows().iter().map(Row::key));
            let cause = format!("there is no {} named `{name}`", T::WORD);
            InputError::new(cause, mend.as_deref().unwrap_or("name one that the tables have"))
        })
    }

    /// The rows that can be read. The others are logged.
    pub(super) fn read(tree: &Tree, names: &Names, log: &mut ProblemLog) -> Table<T> {
        let raw_rows = tree.table(T::WORD);
        let mut rows = Vec::with_capacity(raw_rows.len());
        for ((name, raw), id) in raw_rows.iter().zip(names.ids()) {
            if log.is_full() {
                break;
            }
            rows.extend(Row::read(T::WORD, name, id, raw, log));
        }
        Table::new(rows)
    }
}

impl<T> Index<Id<T>> for Table<T> {
    type Output = Row<T>;
    #[inline]
    fn index(&self, id: Id<T>) -> &Row<T> {
        match self.dense.get(id.index()) {
            Some(row) => row,
            None => self.sparse_row(id),
        }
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
