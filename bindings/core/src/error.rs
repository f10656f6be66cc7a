//! One error for every call, worded as the command words it.

use serde::Serialize;
use undercroft::content::{InputError, Severity};
use undercroft::{Fault, Pos, Problem, Problems, ReadError, ShareCodeError};

/// Why a call failed.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// What is to blame.
    pub kind: ErrorKind,
    /// What the command would print.
    pub message: String,
    /// Each mistake, if the tables are to blame.
    pub problems: Vec<ProblemReport>,
    /// The cell, if a level breaks a guarantee.
    pub at: Option<Pos>,
}

/// What is to blame for an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// The call names something that is not there.
    Usage,
    /// The tables have mistakes.
    Content,
    /// Every attempt at a level failed.
    Build,
    /// A level breaks a guarantee.
    Fault,
    /// Some text is no level or save.
    File,
}

/// One mistake in the tables.
#[derive(Clone, Debug, Serialize)]
pub struct ProblemReport {
    /// `error` or `warning`.
    pub severity: &'static str,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub mend: String,
    /// Its file, if it has one.
    pub file: Option<String>,
    /// Its line there, from 1.
    pub line: Option<usize>,
    /// As much of that line as a message quotes.
    pub excerpt: Option<String>,
    /// The first character of the excerpt that is at fault, from 0.
    pub start: Option<usize>,
    /// The character after the last.
    pub end: Option<usize>,
}

impl Error {
    /// An error with only its words.
    pub fn new(kind: ErrorKind, message: impl ToString) -> Error {
        Error { kind, message: message.to_string(), problems: Vec::new(), at: None }
    }
}

impl From<&Problem> for ProblemReport {
    fn from(problem: &Problem) -> ProblemReport {
        let excerpt = problem.excerpt();
        let characters = |text: &str, bytes| Some(text.get(..bytes)?.chars().count());
        ProblemReport {
            severity: match problem.severity() {
                Severity::Warning => "warning",
                Severity::Error => "error",
            },
            message: problem.message().to_owned(),
            mend: problem.mend().to_owned(),
            file: problem.place().map(|(file, _)| file.to_owned()),
            line: problem.place().map(|(_, line)| line),
            start: excerpt.as_ref().and_then(|(text, marked)| characters(text, marked.start)),
            end: excerpt.as_ref().and_then(|(text, marked)| characters(text, marked.end)),
            excerpt: excerpt.map(|(text, _)| text.to_owned()),
        }
    }
}

impl From<Problems> for Error {
    fn from(problems: Problems) -> Error {
        let reports = problems.iter().map(ProblemReport::from).collect();
        Error { problems: reports, ..Error::new(ErrorKind::Content, problems) }
    }
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Error {
        Error::new(ErrorKind::Usage, error)
    }
}

impl From<ShareCodeError> for Error {
    fn from(error: ShareCodeError) -> Error {
        Error::new(ErrorKind::Usage, error)
    }
}

impl From<undercroft::Error> for Error {
    fn from(error: undercroft::Error) -> Error {
        match error {
            undercroft::Error::Unbuildable { .. } => Error::new(ErrorKind::Build, error),
            undercroft::Error::NoSuchLevel { .. } => {
                InputError::new(error.to_string(), error.mend()).into()
            }
            _ => Error::new(ErrorKind::Usage, error),
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        Error { at: Some(fault.at), ..Error::new(ErrorKind::Fault, fault) }
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Error {
        match error {
            ReadError::Content(problems) => problems.into(),
            ReadError::Format(_) | ReadError::Level(_) => Error::new(ErrorKind::File, error),
        }
    }
}
