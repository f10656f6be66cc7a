//! What the Python and JavaScript packages share: the engine, spoken to in names and answering in
//! plain values.
//!
//! A position is `[x, y]`. A grid is one flat list, with cell `[x, y]` at `y * width + x`. A row in a
//! grid is its place in [`names`]. Nothing here reads a file, a clock or a checkout's `data/`.

mod error;
mod grids;
mod levels;
mod machinery;
mod play;
mod tables;
mod words;

pub use error::{Error, ErrorKind, ProblemReport};
pub use grids::{Picture, picture, tiles, transparent, walkable};
pub use levels::{
    address, addresses, contents, document, dungeon, json, lay, level, load, prove, read_level,
    save,
};
pub use machinery::Machinery;
pub use play::{Play, Status, View, command};
pub use tables::{content, names, pack, row, source, warnings};
pub use undercroft::OptionNames;
pub use undercroft::export::JsonOptions;

/// What any call here gives.
pub type Result<T> = std::result::Result<T, Error>;
