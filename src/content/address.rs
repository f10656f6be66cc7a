//! Which level of a run is meant.

use super::{Branch, Id, Tables, names};
use serde::de::value::StrDeserializer;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::ops::RangeInclusive;

/// One level of a run: a depth of the trunk, or of a branch. A plain number is one of the trunk.
///
/// It is written `7` or `warren:2`. With serde that is text, inside
/// [`naming`](super::Content::naming).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    /// None on the trunk.
    pub branch: Option<Id<Branch>>,
    /// Which of its levels, from 1. This is not how hard the level is, but on the trunk.
    pub depth: u8,
}

impl Default for Address {
    fn default() -> Address {
        Address::FIRST
    }
}

impl From<u8> for Address {
    fn from(depth: u8) -> Address {
        Address { branch: None, depth }
    }
}

impl Address {
    /// Where a run begins.
    pub const FIRST: Address = Address { branch: None, depth: 1 };

    /// Another depth of the same branch.
    pub fn with_depth(self, depth: u8) -> Address {
        Address { depth, ..self }
    }

    /// The next level down.
    pub fn below(self) -> Address {
        self.with_depth(self.depth.saturating_add(1))
    }

    /// The same in other tables, if they have a branch of that name.
    pub(crate) fn in_other(self, own: &Tables, other: &Tables) -> Option<Address> {
        let Some(branch) = self.branch else { return Some(self) };
        Some(Address { branch: Some(other.branches.id(own[branch].key())?), ..self })
    }

    /// As it is typed: "7", or "warren:2".
    pub fn text(self, tables: &Tables) -> String {
        match self.branch {
            Some(branch) => format!("{}:{}", tables[branch].key(), self.depth),
            None => self.depth.to_string(),
        }
    }

    /// What players call it: "depth 7", or "goblin warren 2".
    pub fn name(self, tables: &Tables) -> String {
        match self.branch {
            Some(branch) => format!("{} {}", tables[branch].name(), self.depth),
            None => format!("depth {}", self.depth),
        }
    }
}

impl Serialize for Address {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(branch) = self.branch else { return serializer.collect_str(&self.depth) };
        let name = names::name_in_force(branch.into()).map_err(serde::ser::Error::custom)?;
        serializer.collect_str(&format_args!("{name}:{}", self.depth))
    }
}

impl<'de> Deserialize<'de> for Address {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Address, D::Error> {
        deserializer.deserialize_any(AddressVisitor)
    }
}

struct AddressVisitor;

impl Visitor<'_> for AddressVisitor {
    type Value = Address;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an address such as \"7\" or \"warren:2\"")
    }

    fn visit_u64<E: de::Error>(self, depth: u64) -> Result<Address, E> {
        let wrong = |_| E::invalid_value(de::Unexpected::Unsigned(depth), &self);
        u8::try_from(depth).map(Address::from).map_err(wrong)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Address, E> {
        let (branch, depth) = match text.split_once(':') {
            Some((name, depth)) => (Some(Id::deserialize(StrDeserializer::new(name))?), depth),
            None => (None, text),
        };
        match depth.parse() {
            Ok(depth @ 1..) => Ok(Address { branch, depth }),
            _ => Err(E::invalid_value(de::Unexpected::Str(text), &self)),
        }
    }
}

/// Some levels of a run, as `--depth` names them. A plain range is one of the trunk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Addresses {
    /// Some depths of a branch, or with none of the trunk.
    Range(Option<Id<Branch>>, RangeInclusive<u8>),
    /// The trunk, and every branch.
    All,
}

impl From<RangeInclusive<u8>> for Addresses {
    fn from(depths: RangeInclusive<u8>) -> Addresses {
        Addresses::Range(None, depths)
    }
}

impl From<&RangeInclusive<u8>> for Addresses {
    fn from(depths: &RangeInclusive<u8>) -> Addresses {
        depths.clone().into()
    }
}

impl From<&Addresses> for Addresses {
    fn from(levels: &Addresses) -> Addresses {
        levels.clone()
    }
}

impl Addresses {
    /// Whether a level is among them.
    pub fn contains(&self, address: Address) -> bool {
        match self {
            Addresses::Range(branch, depths) => {
                *branch == address.branch && depths.contains(&address.depth)
            }
            Addresses::All => true,
        }
    }

    /// The depths, if they are all of the trunk.
    pub fn on_the_trunk(&self) -> Option<RangeInclusive<u8>> {
        match self {
            Addresses::Range(None, depths) => Some(depths.clone()),
            Addresses::Range(Some(_), _) | Addresses::All => None,
        }
    }

    /// Those that some run may have: the trunk's first, and then each branch's by name.
    pub fn list(&self, tables: &Tables) -> Vec<Address> {
        let branches = tables.branches.iter().map(|(id, _)| Some(id));
        let levels_of =
            |branch| (1..=tables.most_depths(branch)).map(move |depth| Address { branch, depth });
        let all = std::iter::once(None).chain(branches).flat_map(levels_of);
        all.filter(|&address| self.contains(address)).collect()
    }

    /// As they are typed: "1-5", "warren:1-3", or "all".
    pub fn text(&self, tables: &Tables) -> String {
        match self {
            Addresses::Range(branch, depths) => {
                let first = Address { branch: *branch, depth: *depths.start() };
                format!("{}-{}", first.text(tables), depths.end())
            }
            Addresses::All => "all".into(),
        }
    }
}
