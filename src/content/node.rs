//! What is done with parsed values: placing, merging, removing and digesting them. Serde reads them
//! by reference (see `reader`), so a load makes no copy of a row.

use super::syntax::{Field, Fields, Node, Span, Value};
use crate::rng::Seed;
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;

impl<'a> Node<'a> {
    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub fn table(&self) -> Option<&Fields<'a>> {
        if let Value::Table(fields) = &self.value { Some(fields) } else { None }
    }

    fn shift(&mut self, offset: usize) {
        self.span = shifted(&self.span, offset);
        match &mut self.value {
            Value::List(nodes) => nodes.iter_mut().for_each(|node| node.shift(offset)),
            Value::Table(fields) => fields.shift(offset),
            _ => {}
        }
    }

    /// About how many bytes a copy takes.
    fn bulk(&self) -> usize {
        size_of::<Field>()
            + match &self.value {
                Value::Text(text) => text.len(),
                Value::List(nodes) => nodes.iter().map(Node::bulk).sum(),
                Value::Table(fields) => fields.bulk(),
                _ => 0,
            }
    }

    fn digest(&self, seed: Seed, is_ordered: bool) -> Seed {
        match &self.value {
            Value::Table(fields) => fields.digest(seed, is_ordered),
            Value::List(nodes) => {
                nodes.iter().fold(seed.nth(3), |seed, node| node.digest(seed, false)).nth(4)
            }
            // A number in quotes means what it does without them.
            Value::Text(text) => seed.named(text),
            _ => seed.named(&serde_json::to_string(&Bare(self)).expect("it is finite")),
        }
    }

    fn remove_at(&mut self, span: &Span) -> bool {
        match &mut self.value {
            Value::Table(fields) => fields.remove_at(span),
            Value::List(nodes) => match nodes.iter().position(|node| node.span == *span) {
                Some(nth) => nodes.drain(nth..=nth).count() > 0,
                None => nodes.iter_mut().any(|node| node.remove_at(span)),
            },
            _ => false,
        }
    }
}

impl<'a> Fields<'a> {
    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.0.iter().find(|field| field.key == key).map(|field| &field.node)
    }

    /// Moves every span on, to where their file starts.
    pub fn shift(&mut self, offset: usize) {
        for field in &mut self.0 {
            field.span = shifted(&field.span, offset);
            field.node.shift(offset);
        }
    }

    pub fn bulk(&self) -> usize {
        self.0.iter().map(|field| field.key.len() + field.node.bulk()).sum()
    }

    /// Lays `new` over these: headers and dotted keys merge, and any other value replaces the old
    /// one whole. Whatever `new` touches then points to it.
    pub fn merge(&mut self, new: Fields<'a>) {
        let places: BTreeMap<_, _> = self.0.iter().map(|field| &*field.key).zip(0..).collect();
        let places: Vec<Option<usize>> =
            new.0.iter().map(|field| places.get(&*field.key).copied()).collect();
        for (field, place) in new.0.into_iter().zip(places) {
            let Some(old) = place.map(|nth| &mut self.0[nth]) else {
                self.0.push(field);
                continue;
            };
            match (&mut old.node.value, field.node.value) {
                (Value::Table(inner), Value::Table(new)) if !field.node.in_braces => {
                    inner.merge(new)
                }
                (_, value) => (old.node.value, old.node.in_braces) = (value, field.node.in_braces),
            }
            (old.span, old.node.span) = (field.span, field.node.span);
        }
    }

    /// Takes out the field at a dotted path. Says whether there was one.
    pub fn remove(&mut self, path: &str) -> bool {
        let (key, rest) =
            path.split_once('.').map_or((path, None), |(key, rest)| (key, Some(rest)));
        let Some(nth) = self.0.iter().position(|field| field.key == key) else { return false };
        match (&mut self.0[nth].node.value, rest) {
            (_, None) => self.0.drain(nth..=nth).count() > 0,
            (Value::Table(inner), Some(rest)) => inner.remove(rest),
            _ => false,
        }
    }

    /// Takes out the key, value or element of a list that stands at `span`.
    pub fn remove_at(&mut self, span: &Span) -> bool {
        let count = self.0.len();
        self.0.retain(|field| field.span != *span && field.node.span != *span);
        self.0.len() < count || self.0.iter_mut().any(|field| field.node.remove_at(span))
    }

    /// Folds these into `seed`. The order of keys counts only among a machine's parts and rules.
    pub fn digest(&self, seed: Seed, is_ordered: bool) -> Seed {
        let each = self.0.iter().map(|Field { key, node, .. }| {
            node.digest(Seed(0).named(key), matches!(&**key, "parts" | "rules")).0
        });
        match is_ordered {
            true => each.fold(seed.nth(1), Seed::nth),
            false => seed.nth(2).nth(each.fold(0, u64::wrapping_add)),
        }
    }
}

pub(super) fn shifted(span: &Span, offset: usize) -> Span {
    span.start + offset..span.end + offset
}

/// Values to be written without their spans.
pub(super) struct Bare<T>(pub T);

impl Serialize for Bare<&Node<'_>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0.value {
            Value::Text(text) => text.serialize(serializer),
            Value::Whole(number) => number.serialize(serializer),
            Value::Real(number) => number.serialize(serializer),
            Value::Flag(flag) => flag.serialize(serializer),
            Value::List(nodes) => serializer.collect_seq(nodes.iter().map(Bare)),
            Value::Table(fields) => Bare(fields).serialize(serializer),
        }
    }
}

impl Serialize for Bare<&Fields<'_>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.0.iter().map(|field| (&field.key, Bare(&field.node))))
    }
}
