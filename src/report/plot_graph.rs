//! A level's plot as a graph, for a program that lays it out and draws it.

use super::html::STYLE;
use super::plot_picture::plot_picture;
use crate::export::{PlotMap, token_title};
use crate::level::Level;
use serde::Serialize;

/// A level's places and ways, in the words and colours of its pictures.
#[derive(Clone, Debug, Serialize)]
pub struct PlotGraph {
    /// The name of the plot.
    pub name: String,
    /// What its row says of it. A peeled plot has no row.
    pub about: String,
    /// Its places, `start` first.
    pub places: Vec<GraphPlace>,
    /// Its ways.
    pub ways: Vec<GraphWay>,
    /// The level with the plot drawn over it, as an SVG file.
    pub picture: String,
}

/// A node of a [`PlotGraph`].
#[derive(Clone, Debug, Serialize)]
pub struct GraphPlace {
    /// What the plot calls it.
    pub name: String,
    /// Its colour, as `#rrggbb`.
    pub color: String,
    /// The tokens that are had there, as "bar (switch)".
    pub gives: Vec<String>,
}

/// An edge of a [`PlotGraph`].
#[derive(Clone, Debug, Serialize)]
pub struct GraphWay {
    /// The name of the place at one end.
    pub from: String,
    /// That of the place at the other.
    pub to: String,
    /// What sets it apart from an open way, as "needs key, one way".
    pub terms: String,
    /// Whether it matters from which end it is met.
    pub is_directed: bool,
    /// Whether it is drawn as a broken line: it is hidden, or only a window.
    pub is_unseen: bool,
}

impl PlotGraph {
    /// None if the level has no plot.
    pub fn of(level: &Level) -> Option<PlotGraph> {
        let map = PlotMap::of(level)?;
        let plot = map.plot;
        let content = level.content();
        let places = map.places.iter().map(|place| {
            let tokens = plot.tokens.iter().filter(|token| token.place == place.name);
            GraphPlace {
                name: place.name.into(),
                color: place.color.to_string(),
                gives: tokens.map(token_title).collect(),
            }
        });
        let ways = map.ways.iter().map(|way| GraphWay {
            from: way.way.from.clone(),
            to: way.way.to.clone(),
            terms: way.terms(),
            is_directed: way.is_directed(),
            is_unseen: way.way.window || way.way.hidden,
        });
        let row = content.plots.id(&plot.name);
        Some(PlotGraph {
            name: plot.name.clone(),
            about: row.map(|row| content[row].info().about().to_string()).unwrap_or_default(),
            places: places.collect(),
            ways: ways.collect(),
            picture: picture_file(level),
        })
    }
}

/// A page's picture, with what the page would have given it.
fn picture_file(level: &Level) -> String {
    let picture = plot_picture(level, level.size().rect()).into_string();
    let root = r#"<svg xmlns="http://www.w3.org/2000/svg" font-family="system-ui, sans-serif""#;
    let inside = picture.trim_start_matches("<svg").trim_end_matches("</svg>");
    format!("{root}{inside}<style>{STYLE}</style></svg>")
}
