//! Mistakes in content, and where in which file they stand.

use super::source::{File, Source};
use super::syntax::Span;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::fmt;
use std::ops::Range;

/// Parts a message from its mend on their way through serde, which carries one string.
pub(super) const HINT: &str = "\n= ";

/// More than this many problems are seldom separate mistakes.
const MOST_PROBLEMS: usize = 100;

/// How much a [`Problem`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The content works, though perhaps not as its designer meant.
    Warning,
    /// The content must be mended.
    Error,
}

/// One mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    severity: Severity,
    message: String,
    mend: String,
    quote: Option<Quote>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Quote {
    path: String,
    line: usize,
    text: String,
    marked: Range<usize>,
}

impl Problem {
    pub(super) fn new(message: String, mend: impl Into<String>) -> Problem {
        // Both may quote what a user wrote.
        let inert = |text: String| text.replace(char::is_control, "?");
        let severity = Severity::Error;
        Problem { severity, message: inert(message), mend: inert(mend.into()), quote: None }
    }

    /// How much it matters. All that a load reports are errors.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it.
    pub fn mend(&self) -> &str {
        &self.mend
    }

    /// The file and line, if it has one.
    pub fn place(&self) -> Option<(&str, usize)> {
        self.quote.as_ref().map(|quote| (quote.path.as_str(), quote.line))
    }

    fn group(&self) -> Group<'_> {
        let level = match self.severity {
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let group = Group::with_title(level.primary_title(&self.message));
        let Some(quote) = &self.quote else {
            return group.element(Level::HELP.message(&self.mend));
        };
        let mark = AnnotationKind::Primary.span(quote.marked.clone()).label(&self.mend);
        let snippet = Snippet::source(&quote.text).line_start(quote.line).path(&quote.path);
        group.element(snippet.annotation(mark))
    }
}

/// Every mistake found in a load. It prints as a compiler would; in colour with `{:#}`.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
pub struct Problems(Vec<Problem>);

impl Problems {
    /// The problems, in the order of their files.
    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.0.iter()
    }

    /// Some warnings and then some errors, as one list; none if there are neither.
    pub(super) fn of(warnings: Option<Problems>, errors: Option<Problems>) -> Option<Problems> {
        let warnings = warnings.into_iter().flat_map(|warnings| warnings.0);
        let warnings = warnings.map(|problem| Problem { severity: Severity::Warning, ..problem });
        let all: Vec<_> = warnings.chain(errors.into_iter().flat_map(|errors| errors.0)).collect();
        (!all.is_empty()).then_some(Problems(all))
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Problems {
        Problems(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let renderer = if f.alternate() { Renderer::styled() } else { Renderer::plain() };
        let texts: Vec<_> =
            self.iter().map(|problem| renderer.render(&[problem.group()])).collect();
        f.write_str(&texts.join("\n\n"))?;
        if texts.len() >= MOST_PROBLEMS {
            write!(f, "\n\nOnly the first {MOST_PROBLEMS} problems are shown.")?;
        }
        Ok(())
    }
}

// `?` in `main` and `unwrap` print this form, so it too is for people.
impl fmt::Debug for Problems {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

/// Collects problems during a load.
pub(super) struct Report<'a> {
    /// Each file, with the offset at which its spans start.
    files: Vec<(usize, &'a File)>,
    /// Each problem, with its place and how many models its row has.
    found: Vec<(Option<Span>, usize, Problem)>,
}

impl<'a> Report<'a> {
    pub fn new(sources: impl Iterator<Item = &'a Source>) -> Report<'a> {
        let files = sources.flat_map(|source| source.files.iter()).scan(0, |next, file| {
            let start = std::mem::replace(next, *next + file.text.len() + 1);
            Some((start, file))
        });
        Report { files: files.collect(), found: Vec::new() }
    }

    /// The offset at which the spans of the `nth` file start.
    pub fn start_of(&self, nth: usize) -> usize {
        self.files[nth].0
    }

    /// Notes a problem, unless its place has one.
    pub fn add(&mut self, span: impl Into<Option<Span>>, message: String, mend: impl Into<String>) {
        self.note(span.into(), 0, Problem::new(message, mend));
    }

    /// Notes a problem of a row that has some `models`. `like` repeats the mistakes of a model, so of
    /// those in one place, that of the row with the fewest is kept.
    pub fn add_in(
        &mut self,
        row: &str,
        models: usize,
        span: Option<Span>,
        cause: &str,
        mend: &str,
    ) {
        self.note(span, models, Problem::new(format!("in {row}: {cause}"), mend));
    }

    fn note(&mut self, span: Option<Span>, models: usize, problem: Problem) {
        let is_here = |other: &Option<Span>| span.is_some() && *other == span;
        self.found.retain(|(other, its, _)| !is_here(other) || *its <= models);
        if !self.found.iter().any(|(other, ..)| is_here(other)) && !self.is_full() {
            let quote = span.as_ref().map(|span| self.quote(span));
            self.found.push((span, models, Problem { quote, ..problem }));
        }
    }

    pub fn is_full(&self) -> bool {
        self.found.len() >= MOST_PROBLEMS
    }

    /// `file:line`.
    pub fn place(&self, span: &Span) -> String {
        let quote = self.quote(span);
        format!("{}:{}", quote.path, quote.line)
    }

    pub fn verdict(&mut self) -> Result<(), Problems> {
        self.found.sort_by_key(|(span, ..)| span.as_ref().map(|span| span.start));
        let problems: Vec<_> = self.found.drain(..).map(|(.., problem)| problem).collect();
        if problems.is_empty() { Ok(()) } else { Err(Problems(problems)) }
    }

    fn file_at(&self, offset: usize) -> (usize, &'a File) {
        self.files[self.files.partition_point(|&(start, _)| start <= offset) - 1]
    }

    fn quote(&self, span: &Span) -> Quote {
        let (offset, file) = self.file_at(span.start);
        let start = file.text.floor_char_boundary(span.start - offset);
        let line_start = file.text[..start].rfind('\n').map_or(0, |at| at + 1);
        let text = file.text[line_start..].split('\n').next().unwrap_or_default();
        let end = text.ceil_char_boundary((span.end - offset).max(start) - line_start);
        Quote {
            path: file.path.replace(char::is_control, "?"),
            line: file.text[..start].matches('\n').count() + 1,
            // The renderer makes the lower control codes visible. The upper ones take two bytes each.
            text: text.replace(|c| ('\u{80}'..'\u{a0}').contains(&c), "¿"),
            marked: start - line_start..end,
        }
    }
}

/// "did you mean …?", if one of `known` is near enough to `given`.
pub(crate) fn nearest<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let given: String = given.to_lowercase().chars().take(64).collect();
    let farthest = given.len().div_ceil(4);
    let known = known.filter(|name| name.len().abs_diff(given.len()) <= farthest);
    let scored = known.map(|name| (strsim::osa_distance(&given, &name.to_lowercase()), name));
    let (distance, name) = scored.min()?;
    (distance <= farthest).then(|| format!("did you mean `{name}`?"))
}

/// The mend when none of the known words is near.
pub(super) fn one_of(words: &[&str]) -> String {
    format!("expected one of: {}", words.join(", "))
}

/// As [`nearest`], to go on the end of a sentence; empty if none is near.
pub(crate) fn suggestion<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> String {
    nearest(given, known).map(|hint| format!("; {hint}")).unwrap_or_default()
}
