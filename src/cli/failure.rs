//! Why a command stopped short, and the exit status that says so.

use super::console;
use super::sweep::LevelFailure;
use crate::content::Problems;
use std::fmt::Display;
use std::io;

/// The exit status after Ctrl-C, or any other signal to stop.
pub const INTERRUPTED: u8 = 130;

/// Why a command stopped short.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The call was wrong.
    #[error("{0}")]
    Usage(String),
    /// A problem was found.
    #[error("{0}")]
    Found(String),
    #[error(transparent)]
    Level(#[from] Box<LevelFailure>),
    #[error(transparent)]
    Content(#[from] Problems),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("interrupted")]
    Interrupted,
}

impl Failure {
    /// A wrong call.
    pub fn usage(cause: impl Display) -> Failure {
        Failure::Usage(cause.to_string())
    }

    /// A problem that was found.
    pub fn found(cause: impl Display) -> Failure {
        Failure::Found(cause.to_string())
    }

    /// Adds what to do about a wrong call or a problem.
    pub fn with_mend(mut self, mend: impl Display) -> Failure {
        if let Failure::Usage(text) | Failure::Found(text) = &mut self {
            *text += &format!("; {mend}");
        }
        self
    }

    /// Whether it is only that the reader of the output has had enough.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Failure::Io(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }

    /// Says what went wrong, on standard error.
    pub fn tell(&self) {
        match self {
            Failure::Interrupted => {}
            Failure::Content(problems) => console::tell_styled(&format!("{problems:#}")),
            _ => console::tell(format!("error: {self}")),
        }
    }

    pub fn exit_status(&self) -> u8 {
        match self {
            Failure::Found(_) | Failure::Level(_) | Failure::Content(_) | Failure::Io(_) => 1,
            Failure::Usage(_) => 2,
            Failure::Interrupted => INTERRUPTED,
        }
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Failure {
        Failure::found(error)
    }
}
