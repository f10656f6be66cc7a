//! Typed ids, and the names that stand for them in files.
//!
//! Serde has no way to hand context to a derived impl, so the names in force are kept per thread.
//! Without that, each type that holds an id would need a twin that holds strings.

use super::number::from_text;
use super::problem::{HINT, nearest};
use super::syntax::Node;
use super::tree::{RawRow, Tree};
use super::{Content, KINDS, MachineKind, Place};
use serde::de::{Deserialize, DeserializeOwned, Deserializer};
use serde::ser::{self, Serialize, Serializer};
use std::cell::RefCell;
use std::marker::PhantomData;
use std::num::NonZeroU16;
use std::sync::Arc;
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
/// With serde it is written and read as the row's name, inside [`Content::naming`].
pub struct Id<T>(NonZeroU16, PhantomData<fn() -> T>);

impl<T> Id<T> {
    pub(crate) fn new(index: usize) -> Id<T> {
        Id(NonZeroU16::MIN.saturating_add(index as u16), PhantomData)
    }

    /// The row's place in its table, from 0.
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
    /// The word of its table.
    pub fn word(self) -> &'static str {
        KINDS[usize::from(self.kind)]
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

/// For each kind, the names of its rows in order.
#[derive(Clone, Debug, Default)]
pub(super) struct Names(Arc<[Vec<String>]>);

/// What names mean on this thread.
#[derive(Default)]
struct Scope {
    names: Names,
    /// The content that the names are of, once it is loaded.
    content: Option<Content>,
    /// The parts and rules of the row being read.
    parts: Vec<String>,
    rules: Vec<String>,
    /// The rows that the row being read has named.
    named: Vec<AnyId>,
}

thread_local! {
    static SCOPE: RefCell<Scope> = RefCell::default();
}

impl Names {
    pub fn of(tree: &Tree) -> Names {
        Names(KINDS.iter().map(|word| tree.table(word).keys().cloned().collect()).collect())
    }

    pub fn name(&self, id: AnyId) -> &str {
        &self.0[usize::from(id.kind)][usize::from(id.index)]
    }

    /// Does `work` with these names in force.
    pub fn during<R>(&self, content: Option<&Content>, work: impl FnOnce() -> R) -> R {
        let (names, content, parts) = (self.clone(), content.cloned(), vec![Place::HERE.into()]);
        let outer = SCOPE.replace(Scope { names, content, parts, ..Scope::default() });
        let result = work();
        SCOPE.set(outer);
        result
    }

    fn of_kind<T: Kind>(&self) -> &[String] {
        self.0.get(usize::from(T::NTH)).map_or(&[], Vec::as_slice)
    }
}

impl Content {
    /// Does `work`, in which serde writes this content's ids as names and reads them back.
    pub fn naming<R>(&self, work: impl FnOnce() -> R) -> R {
        self.names.during(Some(self), work)
    }

    /// The content of the [`Content::naming`] that is under way.
    pub(crate) fn in_force() -> Result<Content, &'static str> {
        SCOPE.with_borrow(|scope| scope.content.clone()).ok_or(OUT_OF_SCOPE)
    }
}

const OUT_OF_SCOPE: &str = "ids have names only inside `Content::naming`";

/// Sets the names that only one row knows.
pub(super) fn enter_row(word: &str, row: &RawRow) {
    let keys = |field| {
        let table = row.fields.get(field).and_then(Node::table);
        table.into_iter().flat_map(|table| table.0.iter().map(|field| field.key.to_string()))
    };
    let given = if word == MachineKind::WORD { &Place::GIVEN[..] } else { &[Place::HERE] };
    SCOPE.with_borrow_mut(|scope| {
        scope.parts = given.iter().map(|&name| name.to_owned()).chain(keys("parts")).collect();
        scope.rules = keys("rules").collect();
        scope.named.clear();
    });
}

/// The rows that have been named since [`enter_row`].
pub(super) fn rows_named() -> Vec<AnyId> {
    let mut named = SCOPE.with_borrow_mut(|scope| std::mem::take(&mut scope.named));
    named.sort_unstable();
    named.dedup();
    named
}

impl<'de, T: Kind> Deserialize<'de> for Id<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Id<T>, D::Error> {
        read_name(deserializer, |scope, name| {
            let names = scope.names.of_kind::<T>();
            let found = names.binary_search_by(|known| known.as_str().cmp(name));
            let id = found.map(Id::new).map_err(|_| unknown(T::WORD, name, names))?;
            if scope.content.is_none() {
                scope.named.push(id.into());
            }
            Ok(id)
        })
    }
}

impl<T: Kind> Serialize for Id<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SCOPE.with_borrow(|scope| match scope.names.of_kind::<T>().get(self.index()) {
            Some(name) => serializer.serialize_str(name),
            None => Err(ser::Error::custom(OUT_OF_SCOPE)),
        })
    }
}

/// Reads the name of one of the parts of the row being read.
pub(super) fn part_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    read_name(deserializer, |scope, name| position("part", name, &scope.parts))
}

/// Reads the name of one of the rules of the row being read.
pub(super) fn rule_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    read_name(deserializer, |scope, name| position("rule", name, &scope.rules))
}

fn position(word: &str, name: &str, names: &[String]) -> Result<usize, String> {
    names.iter().position(|known| known == name).ok_or_else(|| unknown(word, name, names))
}

fn read_name<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    find: impl FnOnce(&mut Scope, &str) -> Result<T, String>,
) -> Result<T, D::Error> {
    from_text(deserializer, "a name in quotes", |name| {
        SCOPE.with_borrow_mut(|scope| find(scope, name))
    })
}

fn unknown(word: &str, name: &str, names: &[String]) -> String {
    const FEW: usize = 12;
    let hint =
        nearest(name, names.iter().map(String::as_str)).unwrap_or_else(|| match names.len() {
            1..FEW => format!("expected one of: {}", names.join(", ")),
            _ if KINDS.contains(&word) => format!("add it, as `[{word}.{name}]`"),
            _ => format!("add that {word}, or name another"),
        });
    format!("there is no {word} named `{name}`{HINT}{hint}")
}
