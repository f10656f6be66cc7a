//! What can be wrong with the terms of a search.

use super::{MOST_CHOICES, MOST_COUNT};
use std::fmt;
use std::ops::RangeInclusive;

/// Why a search is refused.
#[derive(Debug, thiserror::Error)]
pub enum QueryError {
    /// A term cannot be read, or can never be met.
    #[error(transparent)]
    Term(#[from] TermError),
    /// There are too many alternatives to try every combination.
    #[error("the alternatives combine in over {MOST_CHOICES} ways; use fewer")]
    TooManyChoices,
}

/// A term, and what is wrong with it.
#[derive(Debug, thiserror::Error)]
pub struct TermError {
    /// As it was written.
    pub term: String,
    /// One for each alternative that is at fault.
    pub faults: Vec<TermFault>,
}

impl fmt::Display for TermError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut clauses = Vec::new();
        for fault in &self.faults {
            clauses.push(fault.to_string());
            clauses.extend(fault.mend());
        }
        write!(f, "in the term `{}`: {}", self.term, clauses.join("; "))
    }
}

/// What is wrong with one alternative. It is displayed as its cause alone.
#[derive(Debug, thiserror::Error)]
pub enum TermFault {
    /// Its words are missing or out of order.
    #[error("it cannot be read")]
    Malformed,
    /// Its count is 0, or too large.
    #[error("a count is from 1 to {MOST_COUNT}")]
    BadCount,
    /// Something other than a number follows its `+`.
    #[error("`{word}` is not an enchantment")]
    BadEnchantment {
        /// With the `+`.
        word: String,
    },
    /// Its `by` is not followed by a depth that is searched.
    #[error("`by` takes one of the depths searched, {} to {}", searched.start(), searched.end())]
    BadDepth {
        /// The depths that are.
        searched: RangeInclusive<u8>,
    },
    /// Nothing has its name.
    #[error("no item, category, machine, monster, branch, plot or profile is named `{name}`")]
    UnknownName {
        /// In lower case, with `_` for spaces.
        name: String,
        /// The suggestion of a name that is near to it.
        hint: Option<String>,
    },
    /// The tables never give what it names.
    #[error("`{name}` never occurs {}", at(depths))]
    NeverOccurs {
        /// What it names.
        name: String,
        /// Where it looks.
        depths: RangeInclusive<u8>,
    },
    /// The tables never give so high an enchantment.
    #[error("`{name}` is never better than {best:+} {}", at(depths))]
    NeverSoGood {
        /// What it names.
        name: String,
        /// The highest that they give.
        best: i32,
        /// Where it looks.
        depths: RangeInclusive<u8>,
    },
    /// The tables never give so many.
    #[error("a run has at most {most} of `{name}` {}", at(depths))]
    NeverSoMany {
        /// What it names.
        name: String,
        /// The most that they give.
        most: usize,
        /// Where it looks.
        depths: RangeInclusive<u8>,
    },
}

impl TermFault {
    /// What to write instead, where the cause does not say.
    pub fn mend(&self) -> Option<String> {
        match self {
            TermFault::Malformed => {
                Some("write `[COUNT] NAME [+ENCHANTMENT] [by DEPTH]`, and quote each term".into())
            }
            TermFault::UnknownName { hint, .. } => hint.clone(),
            TermFault::BadCount
            | TermFault::BadEnchantment { .. }
            | TermFault::BadDepth { .. }
            | TermFault::NeverOccurs { .. }
            | TermFault::NeverSoGood { .. }
            | TermFault::NeverSoMany { .. } => None,
        }
    }
}

/// "at depth 3", or "at depths 1 to 5".
fn at(depths: &RangeInclusive<u8>) -> String {
    let (first, last) = depths.clone().into_inner();
    if first == last { format!("at depth {first}") } else { format!("at depths {first} to {last}") }
}
