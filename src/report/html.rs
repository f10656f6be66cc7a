//! What the HTML pages share. A page needs no other file.

use crate::export;
use crate::grid::Rect;
use crate::level::Level;
use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub const STYLE: &str = include_str!("page.css");

/// A whole page, with a heading and a line under it.
pub fn document(title: &str, lead: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { (title) }
                p.lead { (lead) }
                (body)
            }
        }
    };
    page.into_string()
}

/// A picture of some of a level, as a `data:` URL.
pub fn picture_url(level: &Level, window: Rect) -> String {
    let mut bytes = Vec::new();
    export::png_of(level, window, &mut bytes).expect("memory can be written to");
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(bytes))
}

/// A name with spaces for its underscores.
pub fn spaced(name: &str) -> String {
    name.replace('_', " ")
}
