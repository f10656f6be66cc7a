//! A master seed as people pass it on.

use std::fmt;
use std::str::FromStr;

/// A master seed as people pass it on: `42@9f3a1c`, or a bare `42`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShareCode {
    /// The master seed.
    pub seed: u64,
    /// A digest of the content, the options and [`DUNGEON_VERSION`](super::DUNGEON_VERSION).
    pub tail: Option<u32>,
}

/// Why a share code gives no seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShareCodeError {
    /// What stands before any `@` is no seed.
    #[error("a seed is a number from 0 to {}", u64::MAX)]
    BadSeed,
    /// What stands after the `@` is no digest.
    #[error("a share code ends in six hex digits, as in 42@9f3a1c")]
    BadTail,
    /// The code names the levels of other content.
    #[error("{given} needs another pack, mods, options or version; here that seed is {here}")]
    OtherContent {
        /// The code.
        given: ShareCode,
        /// The code of its seed, with the content at hand.
        here: ShareCode,
    },
}

impl ShareCode {
    /// The seed, unless this code was made with other content or options than `local`.
    pub fn agree(self, local: ShareCode) -> Result<u64, ShareCodeError> {
        let here = ShareCode { seed: self.seed, ..local };
        if self.tail.is_some() && self != here {
            return Err(ShareCodeError::OtherContent { given: self, here });
        }
        Ok(self.seed)
    }
}

impl fmt::Display for ShareCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.tail {
            Some(tail) => write!(f, "{}@{tail:06x}", self.seed),
            None => write!(f, "{}", self.seed),
        }
    }
}

impl FromStr for ShareCode {
    type Err = ShareCodeError;

    fn from_str(text: &str) -> Result<ShareCode, ShareCodeError> {
        let (seed, tail) = match text.split_once('@') {
            Some((seed, tail)) => (seed, Some(tail.trim())),
            None => (text, None),
        };
        let seed = seed.trim().parse().map_err(|_| ShareCodeError::BadSeed)?;
        Ok(ShareCode { seed, tail: tail.map(read_tail).transpose()? })
    }
}

fn read_tail(digits: &str) -> Result<u32, ShareCodeError> {
    if digits.len() != 6 {
        return Err(ShareCodeError::BadTail);
    }
    u32::from_str_radix(digits, 16).map_err(|_| ShareCodeError::BadTail)
}
