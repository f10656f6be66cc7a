//! Ranges of seeds and depths, as people type them.

use undercroft::ShareCode;

/// What may stand between the two ends, longest first. Each includes both ends.
const BETWEEN: [&str; 9] = ["...", "..=", "..", "…", "-", "–", "—", ":", " to "];

/// From one value to another, or to the last that there is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberRange<T> {
    pub first: T,
    pub last: Option<T>,
}

/// Why some text is no range.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RangeError {
    #[error("a range goes from the lesser to the greater")]
    Backward,
    #[error("this takes one number or one range, such as 1-5, and no commas")]
    List,
    #[error("a depth is a number from 1 to the pack's last")]
    Depth,
    #[error("{0}")]
    Seed(<ShareCode as std::str::FromStr>::Err),
}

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
    Trunk(NumberRange<u8>),
    Branch(String, NumberRange<u8>),
    All,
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
