//! Why a file gives no level.

use super::LEVEL_FORMAT;
use crate::content::{InputError, Problems};
use std::fmt::Display;

/// Why a file gives no level.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// A later version wrote it.
    #[error("{}", newer_format(*.0))]
    Format(u32),
    /// The rows that it carries are not sound.
    #[error("{0}")]
    Content(#[from] Problems),
    /// It cannot be parsed, it is no level, or its parts do not fit together.
    #[error("{0}")]
    Level(#[from] InputError),
}

impl ReadError {
    /// The same error, with the place where it was found. Problems have their place already.
    pub(super) fn within(self, place: impl Display) -> ReadError {
        match self {
            ReadError::Format(format) => newer_format(format).within(place).into(),
            ReadError::Content(problems) => problems.into(),
            ReadError::Level(error) => error.within(place).into(),
        }
    }
}

fn newer_format(format: u32) -> InputError {
    let cause =
        format!("it is in format {format}, and this version reads formats 1 to {LEVEL_FORMAT}");
    InputError::new(cause, "update Undercroft")
}

/// As `Err(InputError::new(..))`.
pub(super) fn refuse<T>(cause: impl AsRef<str>, mend: impl AsRef<str>) -> Result<T, InputError> {
    Err(InputError::new(cause, mend))
}
