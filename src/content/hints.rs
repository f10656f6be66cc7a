//! Hints that name what to write in place of a wrong name.
//!
//! A name is only suggested once it has been tried: the files are loaded again with it written in.
//! So `wreath.tile = "lavaa"` is not told to use `lava`, which is no shore.

use super::problem::{Problem, ProblemLog};
use super::syntax::Span;
use super::{Source, source};

/// The most names that are tried for one problem.
pub(super) const MOST_CANDIDATES: usize = 12;
/// How much text may be loaded again in all. A very large pack gets shorter hints.
const MOST_BYTES_TRIED: usize = 32 << 20;

/// Names that might mend a problem. If none does, the problem keeps the mend that it has.
#[derive(Clone, Debug)]
pub(super) struct Hint {
    /// The name that is wrong.
    pub given: String,
    pub candidates: Vec<String>,
    pub wording: Wording,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Wording {
    DidYouMean,
    OneOf,
    SuchAs,
}

impl Hint {
    /// For a name that is none of those `known`: the nearest, or all of them if they are few.
    pub fn for_unknown<'a>(
        given: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Option<Hint> {
        if let Some(hint) = Hint::for_misspelt(given, known.clone()) {
            return Some(hint);
        }
        let candidates: Vec<_> = known.take(MOST_CANDIDATES).map(String::from).collect();
        let are_few = candidates.len() < MOST_CANDIDATES;
        are_few.then(|| Hint { given: given.into(), candidates, wording: Wording::OneOf })
    }

    /// For a name that is near to one of those `known`.
    pub fn for_misspelt<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> Option<Hint> {
        let candidates = vec![nearest_name(given, known)?.into()];
        Some(Hint { given: given.into(), candidates, wording: Wording::DidYouMean })
    }

    fn most_shown(&self) -> usize {
        match self.wording {
            Wording::DidYouMean => 1,
            Wording::OneOf => MOST_CANDIDATES,
            Wording::SuchAs => 4,
        }
    }

    fn mend(&self, names: &[&str]) -> String {
        match self.wording {
            Wording::DidYouMean => did_you_mean(names[0]),
            Wording::OneOf => one_of(names),
            Wording::SuchAs => format!("use one that is, such as `{}`", names.join("`, `")),
        }
    }
}

/// A hint, with the names that have passed so far.
struct Attempt<'a> {
    /// The place of its problem in the log.
    problem: usize,
    hint: &'a Hint,
    /// How messages speak of the row that the wrong name is in.
    row: Option<&'a str>,
    name_at: Span,
    passed: Vec<&'a str>,
}

/// Tries the hints in a log, and gives each problem's place there with its better mend. One load
/// tries one name for every hint.
pub(super) fn try_hints(
    log: &ProblemLog,
    sources: &[Source],
    load: impl Fn(&[Source]) -> Vec<Problem>,
) -> Vec<(usize, String)> {
    let mut attempts = attempts_in(log);
    let bytes: usize = sources.iter().map(Source::bytes).sum();
    let rounds = (MOST_BYTES_TRIED / bytes.max(1)).clamp(1, MOST_CANDIDATES);
    for round in 0..rounds {
        let mut open: Vec<_> =
            attempts.iter_mut().filter(|attempt| attempt.is_open(round)).collect();
        if open.is_empty() {
            break;
        }
        let edits = open.iter().map(|attempt| (attempt.name_at.clone(), attempt.candidate(round)));
        let mut problems = load(&source::edited(sources, edits.collect()));
        problems.retain(|problem| !log.has_message(problem.message()));
        for attempt in &mut open {
            let name = attempt.candidate(round);
            if !problems.iter().any(|problem| attempt.is_blamed(name, problem)) {
                attempt.passed.push(name);
            }
        }
    }
    attempts.retain(|attempt| !attempt.passed.is_empty());
    attempts.iter().map(|attempt| (attempt.problem, attempt.hint.mend(&attempt.passed))).collect()
}

fn attempts_in<'a>(log: &'a ProblemLog) -> Vec<Attempt<'a>> {
    let mut attempts = Vec::new();
    for (problem, entry) in log.entries().iter().enumerate() {
        if let (Some(hint), Some(span)) = (&entry.hint, &entry.span)
            && let Some(offset) = find_name(log.text_at(span), &hint.given)
        {
            let start = span.start + offset;
            let name_at = start..start + hint.given.len();
            let row = entry.row.as_deref();
            attempts.push(Attempt { problem, hint, row, name_at, passed: Vec::new() });
        }
    }
    attempts
}

/// Where a name starts in some TOML: as a value, or else as the first word of a key or a path.
fn find_name(text: &str, name: &str) -> Option<usize> {
    let in_quotes = |quote: char| Some(text.find(&format!("{quote}{name}{quote}"))? + 1);
    let unquoted = text.trim_start_matches(['"', '\'']);
    let at_start = unquoted.starts_with(name).then_some(text.len() - unquoted.len());
    in_quotes('"').or(in_quotes('\'')).or(at_start)
}

impl<'a> Attempt<'a> {
    fn is_open(&self, round: usize) -> bool {
        round < self.hint.candidates.len() && self.passed.len() < self.hint.most_shown()
    }

    fn candidate(&self, round: usize) -> &'a str {
        &self.hint.candidates[round]
    }

    /// Whether a new problem speaks of the name that was tried, or of the row that it was put in.
    fn is_blamed(&self, name: &str, problem: &Problem) -> bool {
        let message = problem.message();
        // A key that is now there twice stops the whole file from being read.
        let is_repeated = problem.marked_text() == Some(name);
        is_repeated
            || message.contains(&format!("`{name}`"))
            || self.row.is_some_and(|row| message.contains(row))
    }
}

/// The one of `known` that `given` is most likely a misspelling of, if any is near enough.
pub(super) fn nearest_name<'a>(
    given: &str,
    known: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let given: String = given.to_lowercase().chars().take(64).collect();
    let farthest = given.len().div_ceil(4);
    let known = known.filter(|name| name.len().abs_diff(given.len()) <= farthest);
    let scored = known.map(|name| (strsim::osa_distance(&given, &name.to_lowercase()), name));
    let (distance, name) = scored.min()?;
    (distance <= farthest).then_some(name)
}

/// "did you mean …?", if one of `known` is near enough to `given`.
pub fn nearest<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    nearest_name(given, known).map(did_you_mean)
}

/// "; did you mean …?", to go on the end of a sentence; empty if none of `known` is near.
pub fn suggestion<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> String {
    nearest(given, known).map(|hint| format!("; {hint}")).unwrap_or_default()
}

fn did_you_mean(name: &str) -> String {
    format!("did you mean `{name}`?")
}

/// The mend when none of the known words is near.
pub(super) fn one_of(words: &[&str]) -> String {
    format!("expected one of: {}", words.join(", "))
}
