//! Problems in content, and where in which file they stand.

use super::hints::Hint;
use super::input::{InputError, is_unprintable, printable};
use super::source::{File, Source, files_end_to_end};
use super::syntax::Span;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::fmt;
use std::ops::Range;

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

/// One mistake in the tables. All of its texts are [printable].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    severity: Severity,
    message: String,
    mend: String,
    quote: Option<Quote>,
}

/// The line of a file that a problem is on.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Quote {
    path: String,
    line: usize,
    text: String,
    marked: Range<usize>,
}

impl Problem {
    pub(super) fn new(message: impl AsRef<str>, mend: impl AsRef<str>) -> Problem {
        Problem {
            severity: Severity::Error,
            message: printable(message.as_ref()),
            mend: printable(mend.as_ref()),
            quote: None,
        }
    }

    pub(super) fn into_warning(self) -> Problem {
        Problem { severity: Severity::Warning, ..self }
    }

    /// How much it matters.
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

    /// The text of that line, and the bytes of it that are at fault.
    pub fn excerpt(&self) -> Option<(&str, Range<usize>)> {
        self.quote.as_ref().map(|quote| (quote.text.as_str(), quote.marked.clone()))
    }

    pub(super) fn marked_text(&self) -> Option<&str> {
        let (text, marked) = self.excerpt()?;
        text.get(marked)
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
    pub(super) fn of(warnings: Vec<Problem>, errors: Vec<Problem>) -> Option<Problems> {
        let all: Vec<_> = warnings.into_iter().map(Problem::into_warning).chain(errors).collect();
        (!all.is_empty()).then_some(Problems(all))
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Problems {
        Problems(vec![problem])
    }
}

impl From<InputError> for Problems {
    fn from(error: InputError) -> Problems {
        Problem::new(error.cause(), error.mend()).into()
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

/// Collects problems during a load, one to a place.
pub(super) struct ProblemLog<'a> {
    sources: &'a [Source],
    /// Each file, with the offset at which its spans start.
    files: Vec<(usize, &'a File)>,
    entries: Vec<Entry>,
}

/// A problem in a log.
pub(super) struct Entry {
    pub problem: Problem,
    pub span: Option<Span>,
    /// How messages speak of the row that it is in.
    pub row: Option<String>,
    /// How many rows that row is `like`. `like` repeats the problems of a model, so of those in one
    /// place, that of the row with the fewest is kept.
    pub models: usize,
    pub hint: Option<Hint>,
}

impl Entry {
    /// A problem that is in no row, and has no hint.
    pub fn new(span: Option<Span>, cause: impl AsRef<str>, mend: impl AsRef<str>) -> Entry {
        Entry { problem: Problem::new(cause, mend), span, row: None, models: 0, hint: None }
    }

    /// The same problem, as one of the row that messages call `title`.
    pub fn in_row(self, title: String, models: usize) -> Entry {
        let problem =
            Problem::new(format!("in {title}: {}", self.problem.message), self.problem.mend);
        Entry { problem, row: Some(title), models, ..self }
    }
}

impl<'a> ProblemLog<'a> {
    /// The pack, and then its mods.
    pub fn sources(&self) -> &'a [Source] {
        self.sources
    }

    pub fn new(sources: &'a [Source]) -> ProblemLog<'a> {
        ProblemLog { sources, files: files_end_to_end(sources), entries: Vec::new() }
    }

    /// The offset at which the spans of the `nth` file start.
    pub fn start_of(&self, nth: usize) -> usize {
        self.files[nth].0
    }

    /// Notes a problem, unless its place has one.
    pub fn add(&mut self, span: Span, cause: impl AsRef<str>, mend: impl AsRef<str>) {
        self.add_entry(Entry::new(Some(span), cause, mend));
    }

    pub fn add_entry(&mut self, mut entry: Entry) {
        let is_same_place = |other: &Entry| other.span.is_some() && other.span == entry.span;
        self.entries.retain(|other| !is_same_place(other) || other.models <= entry.models);
        if !self.entries.iter().any(is_same_place) && !self.is_full() {
            entry.problem.quote = entry.span.as_ref().map(|span| self.quote(span));
            self.entries.push(entry);
        }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn is_full(&self) -> bool {
        self.entries.len() >= MOST_PROBLEMS
    }

    pub fn has_message(&self, message: &str) -> bool {
        self.entries.iter().any(|entry| entry.problem.message == message)
    }

    pub fn set_mend(&mut self, nth: usize, mend: &str) {
        self.entries[nth].problem.mend = printable(mend);
    }

    /// The problems, in the order of their files.
    pub fn into_problems(mut self) -> Vec<Problem> {
        self.entries.sort_by_key(|entry| entry.span.as_ref().map(|span| span.start));
        self.entries.into_iter().map(|entry| entry.problem).collect()
    }

    /// `file:line`.
    pub fn place(&self, span: &Span) -> String {
        let quote = self.quote(span);
        format!("{}:{}", quote.path, quote.line)
    }

    /// The path of the file that a span is in.
    pub fn path_at(&self, span: &Span) -> &'a str {
        &self.file_at(span.start).1.path
    }

    pub fn text_at(&self, span: &Span) -> &'a str {
        let (offset, file) = self.file_at(span.start);
        file.text.get(span.start - offset..span.end - offset).unwrap_or_default()
    }

    fn file_at(&self, offset: usize) -> (usize, &'a File) {
        self.files[self.files.partition_point(|&(start, _)| start <= offset) - 1]
    }

    fn quote(&self, span: &Span) -> Quote {
        let (offset, file) = self.file_at(span.start);
        let start = file.text.floor_char_boundary(span.start - offset);
        let line_start = file.text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line = file.text[line_start..].split('\n').next().unwrap_or_default();
        let end = line.ceil_char_boundary((span.end - offset).max(start) - line_start);
        Quote {
            path: printable(&file.path),
            line: file.text[..start].matches('\n').count() + 1,
            text: line.chars().map(shown_in_a_quote).collect(),
            marked: start - line_start..end,
        }
    }
}

/// A character, or a visible one of as many bytes, so that the marks beneath it stay in place.
fn shown_in_a_quote(c: char) -> char {
    if c == '\t' || !is_unprintable(c) {
        return c;
    }
    match c.len_utf8() {
        1 => '?',
        2 => '¿',
        _ => char::REPLACEMENT_CHARACTER,
    }
}
