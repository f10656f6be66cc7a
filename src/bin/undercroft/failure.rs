//! Why a command stopped short, and the exit status that says so.

use crate::console;
use crate::sweep::LevelFailure;
use std::fmt::{self, Display};
use std::io;
use undercroft::content::Problems;

/// The exit status after Ctrl-C, or any other signal to stop.
pub const INTERRUPTED: u8 = 130;

/// Why a command stopped short.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The call was wrong.
    #[error("{0}")]
    Usage(Complaint),
    /// A problem was found.
    #[error("{0}")]
    Found(Complaint),
    #[error(transparent)]
    Level(#[from] Box<LevelFailure>),
    #[error(transparent)]
    Content(#[from] Problems),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("interrupted")]
    Interrupted,
}

/// What is wrong, and perhaps what to do about it.
#[derive(Debug)]
pub struct Complaint {
    cause: String,
    mend: Option<String>,
}

impl Display for Complaint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.mend {
            Some(mend) => write!(f, "{}; {mend}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl Failure {
    /// A wrong call.
    pub fn usage(cause: impl Display) -> Failure {
        Failure::Usage(Complaint { cause: cause.to_string(), mend: None })
    }

    /// A problem that was found.
    pub fn found(cause: impl Display) -> Failure {
        Failure::Found(Complaint { cause: cause.to_string(), mend: None })
    }

    /// Adds what to do about a wrong call or a problem.
    pub fn with_mend(mut self, mend: impl Display) -> Failure {
        if let Failure::Usage(complaint) | Failure::Found(complaint) = &mut self {
            complaint.mend = Some(mend.to_string());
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

impl From<undercroft::Error> for Failure {
    fn from(error: undercroft::Error) -> Failure {
        Failure::found(error)
    }
}
