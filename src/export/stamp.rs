//! What every exported level says of itself, and the reading of the rows that it carries.

use crate::DUNGEON_VERSION;
use crate::content::{Content, Problems};
use serde::{Deserialize, Serialize};

/// The format number of exported levels.
pub const LEVEL_FORMAT: u32 = 1;

/// Why a file gives no level.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// It is not JSON, or a field is missing or wrong.
    #[error("{0}")]
    Json(#[from] serde_json::Error),
    /// A later version wrote it.
    #[error("it is in format {0}, and this version reads format {LEVEL_FORMAT}; update Undercroft")]
    Format(u32),
    /// The rows that it carries are not sound.
    #[error("{0}")]
    Content(#[from] Problems),
    /// Its parts do not fit together.
    #[error("{0}")]
    Level(String),
}

impl From<String> for ReadError {
    fn from(why: String) -> ReadError {
        ReadError::Level(why)
    }
}

#[derive(Serialize)]
pub(super) struct Stamp {
    format: u32,
    dungeon_version: u32,
    content: String,
}

impl Stamp {
    pub fn of(content: &Content) -> Stamp {
        let content = format!("{:016x}", content.digest());
        Stamp { format: LEVEL_FORMAT, dungeon_version: DUNGEON_VERSION, content }
    }

    /// The content of a JSON object that has a stamp and `definitions`.
    pub fn content(origin: &str, text: &str) -> Result<Content, ReadError> {
        #[derive(Deserialize)]
        struct Format {
            format: u32,
        }
        #[derive(Deserialize)]
        struct Rows {
            content: String,
            definitions: serde_json::Value,
        }
        Stamp::check_format(serde_json::from_str::<Format>(text)?.format)?;
        let Rows { content, definitions } = serde_json::from_str(text)?;
        Stamp::restore(origin, &content, &definitions)
    }

    /// This comes first, since another format may lay out all else differently.
    pub fn check_format(format: u32) -> Result<(), ReadError> {
        if format == LEVEL_FORMAT { Ok(()) } else { Err(ReadError::Format(format)) }
    }

    /// The content of some definitions, which keeps the digest of what they were taken from.
    pub fn restore(
        origin: &str,
        digest: &str,
        definitions: &serde_json::Value,
    ) -> Result<Content, ReadError> {
        let digest = u64::from_str_radix(digest, 16);
        let digest = digest.map_err(|_| ReadError::Level("`content` is not a digest".into()))?;
        Ok(Content::restore_for_play(
            &format!("the definitions in {origin}"),
            definitions,
            digest,
            None,
        )?)
    }
}
