//! The terms of a search: `[COUNT] NAME [+ENCHANTMENT] [by DEPTH]`, with alternatives joined by `or`.

mod error;
mod runes;
mod sources;

pub use error::{QueryError, TermError, TermFault};

use super::row_names::{UnknownRow, findable_rows_named};
use crate::Dungeon;
use crate::content::{Addresses, AnyId, Content, Id, ItemKind, Rune};
use sources::Sources;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// The most of one thing that a term may ask for.
const MOST_COUNT: usize = 1000;
/// The most ways to choose among the alternatives, since every one may have to be tried.
const MOST_CHOICES: usize = 4096;

/// Reads terms, and refuses any that the tables and options of `first` make impossible within `levels`.
pub fn parse(
    first: &Dungeon,
    levels: impl Into<Addresses>,
    terms: &[String],
) -> Result<Query, QueryError> {
    let levels = levels.into();
    let rows_in_use = first.content().rows_in_use();
    let mut query = Query { terms: Vec::new(), warnings: Vec::new() };
    for text in terms {
        query.add_term(text, first, &levels, &rows_in_use)?;
    }
    let mut counts = query.terms.iter().map(|term| term.alternatives.len());
    match counts.try_fold(1, usize::checked_mul) {
        Some(..=MOST_CHOICES) => Ok(query),
        _ => Err(QueryError::TooManyChoices),
    }
}

/// The terms of a search.
pub struct Query {
    /// All of these must be met.
    pub terms: Vec<Term>,
    /// Why each alternative that can never be met was left out.
    pub warnings: Vec<TermError>,
}

/// One term, which is met if any of its alternatives is.
#[derive(Clone, Debug)]
pub struct Term {
    /// Its place in the query.
    pub(super) nth: usize,
    /// As it was written, with single spaces.
    pub(super) text: String,
    /// The levels that are searched.
    pub(super) levels: Addresses,
    pub(super) alternatives: Vec<Alternative>,
}

/// One way to meet a term.
#[derive(Clone, Debug)]
pub(super) struct Alternative {
    pub count: usize,
    /// The rows that would do, in order.
    pub rows: Vec<AnyId>,
    /// An item must have one of these, if there are any.
    pub runes: Vec<Id<Rune>>,
    /// The least that will do.
    pub enchantment: Option<i32>,
    /// Of the branch that is searched. If all are, those at which the trunk is left.
    pub depths: RangeInclusive<u8>,
    /// Whether it may be met by a branch, or by what a `[depth]` row adds to the trunk.
    pub needs_outline: bool,
    /// Whether only a built level can show if it is met.
    pub needs_level: bool,
}

/// An alternative as it is written, before the tables are asked whether it can be met.
struct Phrase {
    count: usize,
    name: String,
    rows: Vec<AnyId>,
    runes: Vec<Id<Rune>>,
    enchantment: Option<i32>,
    depths: RangeInclusive<u8>,
}

impl Query {
    fn add_term(
        &mut self,
        text: &str,
        first: &Dungeon,
        levels: &Addresses,
        rows_in_use: &BTreeSet<AnyId>,
    ) -> Result<(), TermError> {
        let depths = &match levels {
            Addresses::Range(_, depths) => depths.clone(),
            Addresses::All => first.content().depths(),
        };
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let error = |faults| TermError { term: text.clone(), faults };
        let spaced = text.to_lowercase().replace('+', " +");
        let words: Vec<_> = spaced.split_whitespace().collect();

        let mut alternatives = Vec::new();
        let mut hopeless = Vec::new();
        for words in words.split(|&word| word == "or") {
            let phrase = Phrase::read(words, first.content(), depths);
            let phrase = phrase.map_err(|fault| error(vec![fault]))?;
            let sources = Sources::new(first, phrase.depths.clone(), rows_in_use);
            match sources.check(phrase, levels) {
                Ok(alternative) => alternatives.push(alternative),
                Err(fault) => hopeless.push(fault),
            }
        }
        if alternatives.is_empty() {
            return Err(error(hopeless));
        }
        self.warnings.extend(hopeless.into_iter().map(|fault| error(vec![fault])));
        self.terms.push(Term { nth: self.terms.len(), text, levels: levels.clone(), alternatives });
        Ok(())
    }
}

impl Phrase {
    fn read(
        words: &[&str],
        content: &Content,
        searched: &RangeInclusive<u8>,
    ) -> Result<Phrase, TermFault> {
        let mut words = words.to_vec();
        let depths = take_depths(&mut words, searched)?;
        let enchantment = take_enchantment(&mut words)?;
        let count = take_count(&mut words)?;
        let name = words.join("_");
        let is_out_of_place = |word: &&str| *word == "by" || word.parse::<i32>().is_ok();
        let plain = findable_rows_named(content, &name).map(|rows| (rows, Vec::new()));
        match plain.or_else(|unknown| runes::runic_items(content, &words).unwrap_or(Err(unknown))) {
            Ok((rows, runes)) => Ok(Phrase { count, name, rows, runes, enchantment, depths }),
            Err(_) if words.is_empty() || words.iter().any(is_out_of_place) => {
                Err(TermFault::Malformed)
            }
            Err(UnknownRow { name, mend }) => Err(TermFault::UnknownName { name, hint: mend }),
        }
    }
}

/// Takes `by DEPTH` from the end, if it is there.
fn take_depths(
    words: &mut Vec<&str>,
    searched: &RangeInclusive<u8>,
) -> Result<RangeInclusive<u8>, TermFault> {
    let [.., "by", depth] = words[..] else { return Ok(searched.clone()) };
    words.truncate(words.len() - 2);
    match depth.parse() {
        Ok(last) if searched.contains(&last) => Ok(*searched.start()..=last),
        _ => Err(TermFault::BadDepth { searched: searched.clone() }),
    }
}

/// Takes `+N` from anywhere, since hits are printed with it before the name.
fn take_enchantment(words: &mut Vec<&str>) -> Result<Option<i32>, TermFault> {
    let Some(nth) = words.iter().position(|word| word.starts_with('+')) else { return Ok(None) };
    let word = words.remove(nth);
    word.parse().map(Some).map_err(|_| TermFault::BadEnchantment { word: word.into() })
}

/// Takes a number from the front, if a name follows it.
fn take_count(words: &mut Vec<&str>) -> Result<usize, TermFault> {
    let [number, _, ..] = words[..] else { return Ok(1) };
    if !number.bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok(1);
    }
    words.remove(0);
    match number.parse() {
        Ok(count @ 1..=MOST_COUNT) => Ok(count),
        _ => Err(TermFault::BadCount),
    }
}

/// Whether an item is a key, which counts for a term even when a machine made it.
pub(super) fn is_key(content: &Content, item: Id<ItemKind>) -> bool {
    content[item].vital && Some(item) != content.pack.goal
}
