//! The names that stand for ids in files.
//!
//! Serde has no way to hand context to a derived impl, so the names in force are kept per thread.
//! Without that, each type that holds an id would need a twin that holds strings.

use super::hints::{Hint, nearest};
use super::reader::{FieldError, from_text};
use super::syntax::Node;
use super::tree::{RawRow, Tree, is_fit_name};
use super::{AnyId, Content, Id, InputError, KINDS, Kind, MachineKind, Place, RowIds};
use serde::de::{Deserialize, Deserializer};
use serde::ser::{self, Serialize, Serializer};
use std::cell::RefCell;
use std::sync::Arc;

/// The names of the rows of each kind.
#[derive(Clone, Debug, Default)]
pub(super) struct Names(Arc<[TableNames]>);

#[derive(Debug)]
struct TableNames {
    /// In order.
    names: Vec<String>,
    /// The index of each one's id. These rise too.
    indexes: Vec<u16>,
}

/// What names mean on this thread.
#[derive(Default)]
struct NamesInForce {
    names: Names,
    /// The content that the names are of, once it is loaded.
    content: Option<Content>,
    /// The parts of the row being read.
    parts: Vec<String>,
    /// The rules of the row being read.
    rules: Vec<String>,
    /// The rows that the row being read has named.
    named: Vec<AnyId>,
}

thread_local! {
    static SCOPE: RefCell<NamesInForce> = RefCell::default();
}

impl Names {
    /// Without `ids`, the rows of each table are numbered from 0.
    pub fn of(tree: &Tree, ids: Option<&RowIds>) -> Names {
        let of_table = |word: &&str| {
            let names: Vec<_> = tree.table(word).keys().cloned().collect();
            let indexes = match ids {
                Some(ids) => ids.indexes(word, &names),
                None => (0..names.len() as u16).collect(),
            };
            TableNames { names, indexes }
        };
        Names(KINDS.iter().map(of_table).collect())
    }

    /// The ids of one table, in the order of their names.
    pub fn ids<T: Kind>(&self) -> impl Iterator<Item = Id<T>> {
        self.0[usize::from(T::NTH)].indexes.iter().map(|&index| Id::new(index.into()))
    }

    pub fn name(&self, id: AnyId) -> Option<&str> {
        let table = self.0.get(usize::from(id.kind))?;
        Some(&table.names[table.indexes.binary_search(&id.index).ok()?])
    }

    /// Does `work` with these names in force.
    pub fn during<R>(&self, content: Option<&Content>, work: impl FnOnce() -> R) -> R {
        let outer = SCOPE.replace(NamesInForce {
            names: self.clone(),
            content: content.cloned(),
            parts: vec![Place::HERE.into()],
            ..NamesInForce::default()
        });
        let result = work();
        SCOPE.set(outer);
        result
    }
}

impl Content {
    /// Does `work`, in which serde writes this content's ids as names and reads them back.
    pub fn naming<R>(&self, work: impl FnOnce() -> R) -> R {
        self.names.during(Some(self), work)
    }

    /// The content of the [`Content::naming`] that is under way.
    pub(crate) fn in_force() -> Result<Content, InputError> {
        SCOPE.with_borrow(|scope| scope.content.clone()).ok_or_else(out_of_scope)
    }
}

fn out_of_scope() -> InputError {
    InputError::new("ids have no names here", "call serde inside their `Content::naming`")
}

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
        read_name(deserializer, NamesInForce::row_id)
    }
}

impl<T: Kind> Serialize for Id<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SCOPE.with_borrow(|scope| match scope.names.name((*self).into()) {
            Some(name) => serializer.serialize_str(name),
            None => Err(ser::Error::custom(out_of_scope())),
        })
    }
}

/// The name that serde would write for a row.
pub(super) fn name_in_force(row: AnyId) -> Result<String, InputError> {
    SCOPE.with_borrow(|scope| scope.names.name(row).map(str::to_owned)).ok_or_else(out_of_scope)
}

/// Reads the name of one of the parts of the row being read.
pub(super) fn part_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    read_name(deserializer, |scope, name| scope.position("part", name, &scope.parts))
}

/// Reads the name of one of the rules of the row being read.
pub(super) fn rule_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    read_name(deserializer, |scope, name| scope.position("rule", name, &scope.rules))
}

fn read_name<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    find: impl FnOnce(&mut NamesInForce, &str) -> Result<T, FieldError>,
) -> Result<T, D::Error> {
    from_text(deserializer, "a name in quotes", |name| {
        SCOPE.with_borrow_mut(|scope| find(scope, name))
    })
}

impl NamesInForce {
    fn row_id<T: Kind>(&mut self, name: &str) -> Result<Id<T>, FieldError> {
        let table = self.names.0.get(usize::from(T::NTH)).ok_or_else(out_of_scope)?;
        let Ok(place) = table.names.binary_search_by(|known| known.as_str().cmp(name)) else {
            return Err(self.unknown(T::WORD, name, &table.names));
        };
        let id = Id::new(table.indexes[place].into());
        if self.content.is_none() {
            self.named.push(id.into());
        }
        Ok(id)
    }

    fn position(&self, word: &str, name: &str, names: &[String]) -> Result<usize, FieldError> {
        names.iter().position(|known| known == name).ok_or_else(|| self.unknown(word, name, names))
    }

    fn unknown(&self, word: &str, name: &str, names: &[String]) -> FieldError {
        let cause = format!("there is no {word} named `{name}`");
        let known = names.iter().map(String::as_str);
        if self.content.is_some() {
            let mend = nearest(name, known);
            return FieldError::new(cause, mend.as_deref().unwrap_or("name one that it defines"));
        }
        let categories = self.names.0.get(usize::from(super::Category::NTH));
        let has_no_category = categories.is_some_and(|table| table.names.is_empty());
        let mend = if word == super::ItemKind::WORD && has_no_category && is_fit_name(name) {
            format!(
                "add `[category.key]` with `glyph = \"-\"` and `color = \"#ffe880\"`, which is all that a token needs; any other item also needs `[item.{name}]` with `category = \"key\"`"
            )
        } else if KINDS.contains(&word) && is_fit_name(name) {
            format!("add it, as `[{word}.{name}]`")
        } else {
            format!("name another {word}, or add one")
        };
        FieldError::new(cause, mend).with_hint(Hint::for_unknown(name, known))
    }
}
