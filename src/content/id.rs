//! Typed ids of rows.

use super::KINDS;
use serde::de::DeserializeOwned;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU16;
use std::{cmp, fmt};

/// A type of row.
pub trait Kind: DeserializeOwned {
    /// Its word in TOML: `tile` for `[tile.grass]`.
    const WORD: &str;
    /// Its place among the kinds.
    const NTH: u8;
}

/// Names one row of a table. Ids follow the order of the names, so moving a row changes nothing.
///
/// With serde it is written and read as the row's name, inside [`naming`](super::Content::naming).
pub struct Id<T>(NonZeroU16, PhantomData<fn() -> T>);

impl<T> Id<T> {
    pub(crate) fn new(index: usize) -> Id<T> {
        Id(NonZeroU16::MIN.saturating_add(index as u16), PhantomData)
    }

    /// The row's place in its table, from 0. A level from a file has only some rows of each table,
    /// and they keep the places that they had.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0.get()) - 1
    }
}

// Derives would ask the same of `T`.
impl<T> Copy for Id<T> {}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Id<T> {
        *self
    }
}

impl<T> Eq for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Id<T>) -> bool {
        self.0 == other.0
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Id<T>) -> cmp::Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Id<T>) -> Option<cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{}", self.index())
    }
}

/// Names one row of any table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AnyId {
    pub(super) kind: u8,
    pub(super) index: u16,
}

impl AnyId {
    /// The word of each table of rows.
    pub fn words() -> impl Iterator<Item = &'static str> {
        KINDS.iter().copied()
    }

    /// The word of its table.
    pub fn word(self) -> &'static str {
        KINDS[usize::from(self.kind)]
    }

    /// The row's [place](Id::index) in its table.
    pub fn index(self) -> usize {
        self.index.into()
    }

    /// Its typed id, if it is a row of that type.
    pub fn typed<T: Kind>(self) -> Option<Id<T>> {
        (self.kind == T::NTH).then(|| Id::new(self.index.into()))
    }
}

impl<T: Kind> From<Id<T>> for AnyId {
    fn from(id: Id<T>) -> AnyId {
        AnyId { kind: T::NTH, index: id.index() as u16 }
    }
}
