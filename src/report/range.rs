//! Ranges of seeds and depths, as people type them.

use super::plural;
use crate::content::{Addresses, InputError};
use crate::{Content, Error, ShareCode};
use std::ops::RangeInclusive;

/// What may stand between the two ends, longest first. Each includes both ends.
const BETWEEN: [&str; 9] = ["...", "..=", "..", "…", "-", "–", "—", ":", " to "];

/// From one value to another, or to the last that there is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberRange<T> {
    /// The least.
    pub first: T,
    /// The greatest, or none for the last that there is.
    pub last: Option<T>,
}

/// Why some text is no range.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RangeError {
    /// Its ends are the wrong way round.
    #[error("a range goes from the lesser to the greater")]
    Backward,
    /// It has commas.
    #[error("this takes one number or one range, such as 1-5, and no commas")]
    List,
    /// An end is no depth.
    #[error("a depth is a number from 1 to the pack's last")]
    Depth,
    /// An end is no seed.
    #[error("{0}")]
    Seed(<ShareCode as std::str::FromStr>::Err),
}

/// Why some content has none of the levels that a range names.
#[derive(Debug, thiserror::Error)]
pub enum LevelRangeError {
    /// It has no such branch.
    #[error(transparent)]
    Branch(#[from] InputError),
    /// Its trunk ends sooner.
    #[error(transparent)]
    PastTrunk(Error),
    /// The branch ends sooner.
    #[error("there is no {branch}:{depth}: it has at most {}", plural((*most).into(), "level"))]
    PastBranch {
        /// The name of the branch.
        branch: String,
        /// The depth that was asked for.
        depth: u8,
        /// The most levels that the branch has in any run.
        most: u8,
    },
}

impl NumberRange<ShareCode> {
    /// The seeds, without the tails of their codes.
    pub fn seeds(&self) -> RangeInclusive<u64> {
        self.first.seed..=self.last.map_or(u64::MAX, |last| last.seed)
    }
}

/// How many seeds there are in a range, as far as 64 bits count.
pub fn seed_count(seeds: &RangeInclusive<u64>) -> u64 {
    (seeds.end() - seeds.start()).saturating_add(1)
}

/// `42`, `42@9f3a1c`, `1-1000` or `1000+`.
pub fn seeds(text: &str) -> Result<NumberRange<ShareCode>, RangeError> {
    let range = read(text, |end| end.parse::<ShareCode>().map_err(RangeError::Seed))?;
    if range.last.is_some_and(|last| last.seed < range.first.seed) {
        return Err(RangeError::Backward);
    }
    Ok(range)
}

/// Some levels, with any branch still a name.
#[derive(Clone, Debug, PartialEq)]
pub enum LevelRange {
    /// Some depths of the trunk.
    Trunk(NumberRange<u8>),
    /// Some depths of the branch of that name.
    Branch(String, NumberRange<u8>),
    /// The trunk, and every branch.
    All,
}

impl LevelRange {
    /// Those levels, if the content can have them.
    pub fn addresses(&self, content: &Content) -> Result<Addresses, LevelRangeError> {
        let (branch, &NumberRange { first, last }) = match self {
            LevelRange::All => return Ok(Addresses::All),
            LevelRange::Trunk(depths) => (None, depths),
            LevelRange::Branch(name, depths) => (Some(content.branches.find(name)?), depths),
        };
        let most = content.most_depths(branch);
        let depth = last.unwrap_or(most.max(first));
        match branch {
            _ if depth <= most => Ok(Addresses::Range(branch, first..=depth)),
            None => Err(LevelRangeError::PastTrunk(Error::NoSuchDepth { depth, last: most })),
            Some(branch) => {
                let branch = content[branch].key().to_owned();
                Err(LevelRangeError::PastBranch { branch, depth, most })
            }
        }
    }
}

/// `1-5`, `warren:2`, `warren:1-3`, `warren` for the whole of it, or `all`.
pub fn levels(text: &str) -> Result<LevelRange, RangeError> {
    let text = text.trim();
    if text.eq_ignore_ascii_case("all") {
        return Ok(LevelRange::All);
    }
    if !text.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        return depths(text).map(LevelRange::Trunk);
    }
    let (name, range) = text.split_once(':').unwrap_or((text, "1+"));
    Ok(LevelRange::Branch(name.trim().to_owned(), depths(range)?))
}

fn depths(text: &str) -> Result<NumberRange<u8>, RangeError> {
    let range = read(text, |end| match end.parse::<u8>() {
        Ok(depth @ 1..) => Ok(depth),
        _ => Err(RangeError::Depth),
    })?;
    if range.last.is_some_and(|last| last < range.first) {
        return Err(RangeError::Backward);
    }
    Ok(range)
}

fn read<T: Copy>(
    text: &str,
    read_end: impl Fn(&str) -> Result<T, RangeError>,
) -> Result<NumberRange<T>, RangeError> {
    let text = text.trim();
    if text.contains(',') {
        return Err(RangeError::List);
    }
    if let Some(first) = text.strip_suffix('+') {
        return Ok(NumberRange { first: read_end(first.trim())?, last: None });
    }
    let Some((first, last)) = BETWEEN.iter().find_map(|between| text.split_once(between)) else {
        let only = read_end(text)?;
        return Ok(NumberRange { first: only, last: Some(only) });
    };
    // `..5` starts at 1. `-5` does not: it reads as a negative number.
    let first = if text.starts_with("..") { "1" } else { first.trim() };
    let last = if last.is_empty() { None } else { Some(read_end(last.trim())?) };
    Ok(NumberRange { first: read_end(first)?, last })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_reads_the_same_however_it_is_typed() {
        for text in ["1-5", "1..5", "1..=5", "1...5", "1–5", " 1 - 5 ", "1:5", "1 to 5", "..5"] {
            assert_eq!(depths(text), Ok(NumberRange { first: 1, last: Some(5) }), "{text}");
            assert_eq!(seeds(text), seeds("1-5"), "{text}");
        }
        for text in ["5+", "5-", "5..", "5 +"] {
            assert_eq!(depths(text), Ok(NumberRange { first: 5, last: None }), "{text}");
            assert_eq!(seeds(text).unwrap().last, None, "{text}");
        }
    }

    #[test]
    fn what_is_no_range_is_refused_for_its_cause() {
        assert_eq!(depths("5..1"), Err(RangeError::Backward));
        assert_eq!(seeds("1,2,3"), Err(RangeError::List));
        for text in ["", "0", "-5", "+", "1-5+", "1-2-3", "256"] {
            assert_eq!(depths(text), Err(RangeError::Depth), "{text}");
        }
    }
}
