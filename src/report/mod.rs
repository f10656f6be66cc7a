//! What a designer or a seed hunter asks of many dungeons: figures, catalogues, searches and trials.

pub mod catalog;
mod gallery;
mod html;
mod page;
pub mod playtest;
mod plot_graph;
mod plot_picture;
pub mod plot_trial;
pub mod query;
pub mod range;
mod row_names;
mod runs;
mod sample;
mod scatter;
pub mod search;
mod sheet;
pub mod stats;
pub mod survey;
pub mod tally;
pub mod trial;
pub mod way_down;

pub use gallery::{Exhibit, gallery};
pub use page::page;
pub use plot_graph::{GraphPlace, GraphWay, PlotGraph};
pub use row_names::{UnknownRow, rows_named};
pub use runs::{Runs, WITHOUT_AND_WITH_MODS};
pub use scatter::Scatter;
pub use sheet::Sheet;

use std::borrow::Cow;

/// "1 level", "2 levels".
pub fn plural(count: u64, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// Text that no spreadsheet takes for a formula.
fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}
