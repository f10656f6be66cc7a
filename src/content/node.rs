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
            Value::List(nodes) => {
                for node in nodes {
                    node.shift(offset);
                }
            }
            Value::Table(fields) => fields.shift(offset),
            _ => {}
        }
    }

    /// About how many bytes a copy takes.
    fn size_in_bytes(&self) -> usize {
        let inside = match &self.value {
            Value::Text(text) => text.len(),
            Value::List(nodes) => nodes.iter().map(Node::size_in_bytes).sum(),
            Value::Table(fields) => fields.size_in_bytes(),
            Value::Whole(_) | Value::Real(_) | Value::Flag(_) => 0,
        };
        size_of::<Field>() + inside
    }

    fn digest(&self, seed: Seed) -> Seed {
        match &self.value {
            Value::Table(fields) => fields.digest(seed),
            Value::List(nodes) => {
                nodes.iter().fold(seed.nth(3), |seed, node| node.digest(seed)).nth(4)
            }
            // A number in quotes means what it does without them.
            Value::Text(text) => seed.named(text),
            Value::Whole(_) | Value::Real(_) | Value::Flag(_) => {
                seed.named(&serde_json::to_string(&Bare(self)).expect("it is finite"))
            }
        }
    }

    fn remove_at(&mut self, span: &Span) -> bool {
        match &mut self.value {
            Value::Table(fields) => fields.remove_at(span),
            Value::List(nodes) => {
                let count = nodes.len();
                nodes.retain(|node| node.span != *span);
                nodes.len() < count || nodes.iter_mut().any(|node| node.remove_at(span))
            }
            _ => false,
        }
    }
}

impl<'a> Fields<'a> {
    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.0.iter().find(|field| field.key == key).map(|field| &field.node)
    }

    /// The value at a dotted path of keys.
    pub fn at(&self, path: &str) -> Option<&Node<'a>> {
        match path.split_once('.') {
            Some((key, rest)) => self.get(key)?.table()?.at(rest),
            None => self.get(path),
        }
    }

    /// As [`Fields::at`], to be changed.
    pub fn at_mut(&mut self, path: &str) -> Option<&mut Node<'a>> {
        let (key, rest) = path.split_once('.').unzip();
        let field = self.0.iter_mut().find(|field| field.key == key.unwrap_or(path))?;
        match (rest, &mut field.node) {
            (None, node) => Some(node),
            (Some(rest), Node { value: Value::Table(inner), .. }) => inner.at_mut(rest),
            (Some(_), _) => None,
        }
    }

    /// Moves every span on, to where their file starts.
    pub fn shift(&mut self, offset: usize) {
        for field in &mut self.0 {
            field.span = shifted(&field.span, offset);
            field.node.shift(offset);
        }
    }

    pub fn size_in_bytes(&self) -> usize {
        self.0.iter().map(|field| field.key.len() + field.node.size_in_bytes()).sum()
    }

    /// Lays `new` over these: headers and dotted keys merge, and any other value replaces the old
    /// one whole. Whatever `new` touches then points to it.
    pub fn merge(&mut self, new: Fields<'a>) {
        let places: BTreeMap<_, _> = self.0.iter().map(|field| &*field.key).zip(0..).collect();
        let places: Vec<Option<usize>> =
            new.0.iter().map(|field| places.get(&*field.key).copied()).collect();
        for (field, place) in new.0.into_iter().zip(places) {
            match place {
                Some(nth) => self.0[nth].merge(field),
                None => self.0.push(field),
            }
        }
    }

    /// Takes out the field at a dotted path. Says whether there was one.
    pub fn remove(&mut self, path: &str) -> bool {
        let Some((key, rest)) = path.split_once('.') else {
            let count = self.0.len();
            self.0.retain(|field| field.key != path);
            return self.0.len() < count;
        };
        let field = self.0.iter_mut().find(|field| field.key == key);
        match field.map(|field| &mut field.node.value) {
            Some(Value::Table(inner)) => inner.remove(rest),
            _ => false,
        }
    }

    /// Takes out the key, value or element of a list that stands at `span`.
    pub fn remove_at(&mut self, span: &Span) -> bool {
        let count = self.0.len();
        self.0.retain(|field| field.span != *span && field.node.span != *span);
        self.0.len() < count || self.0.iter_mut().any(|field| field.node.remove_at(span))
    }

    /// Folds these into `seed`, in a way that does not depend on their order.
    pub fn digest(&self, seed: Seed) -> Seed {
        seed.nth(2).nth(self.0.iter().map(Field::digest).fold(0, u64::wrapping_add))
    }

    fn digest_in_order(&self, seed: Seed) -> Seed {
        self.0.iter().map(Field::digest).fold(seed.nth(1), Seed::nth)
    }
}

impl<'a> Field<'a> {
    fn merge(&mut self, new: Field<'a>) {
        self.span = new.span;
        self.node.span = new.node.span;
        match (&mut self.node.value, new.node.value) {
            (Value::Table(old), Value::Table(fields)) if !new.node.in_braces => old.merge(fields),
            (_, value) => {
                self.node.value = value;
                self.node.in_braces = new.node.in_braces;
            }
        }
    }

    /// The order of keys counts only among a machine's parts and rules.
    fn digest(&self) -> u64 {
        let seed = Seed(0).named(&self.key);
        match self.node.table() {
            Some(fields) if self.key == "parts" || self.key == "rules" => {
                fields.digest_in_order(seed).0
            }
            _ => self.node.digest(seed).0,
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
