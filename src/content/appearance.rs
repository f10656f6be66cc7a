//! Colours, glyphs and text, checked so that any screen can show them as they are.

use super::number::{Bounded, Curve, Point, from_text};
use super::problem::HINT;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;
use std::ops::Deref;

/// Red, green and blue, written `"#rrggbb"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Color(pub [u8; 3]);

impl Color {
    /// A colour from a number such as `0xff8000`.
    pub(crate) const fn hex(rgb: u32) -> Color {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Color([red, green, blue])
    }

    /// Each channel changed by `change`, which is given its place and value.
    pub(crate) fn map(self, change: impl Fn(usize, i32) -> i32) -> Color {
        Color([0, 1, 2].map(|at| change(at, self.0[at].into()).clamp(0, 255) as u8))
    }

    /// The colour `percent` of the way to `other`.
    pub(crate) fn toward(self, other: Color, percent: i32) -> Color {
        self.map(|at, own| own + (i32::from(other.0[at]) - own) * percent / 100)
    }
}

impl Point for Color {
    const WRITTEN: &str = "a colour such as \"#ff8000\"";
    fn parse(text: &str) -> Result<Color, String> {
        let digits = text.trim().strip_prefix('#').filter(|digits| digits.len() == 6);
        let digits = digits.filter(|digits| !digits.starts_with('+'));
        let rgb = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        rgb.map(Color::hex).ok_or_else(|| Self::refusal(text))
    }
}

impl Curve<Color> {
    /// The colour at a depth.
    pub fn at(&self, depth: u8) -> Color {
        match self.bracket(depth) {
            (from, None) => from,
            (from, Some((to, gone, span))) => from.toward(to, gone * 100 / span),
        }
    }
}

/// A glow that fades with distance.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Light {
    /// What it adds at its source.
    pub color: Color,
    /// How many cells it reaches.
    pub radius: Bounded<0, 30>,
}

/// One character of code page 437, which the window's font and the pictures' both hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph(pub char);

impl Glyph {
    /// The character if the fonts have it, its plain twin if it is a curly quote or a dash, or `?`.
    pub fn nearest(wanted: char) -> Glyph {
        Glyph(match wanted {
            '‘' | '’' => '\'',
            '“' | '”' => '"',
            '–' | '—' => '-',
            _ if wanted.is_control() || wanted.is_whitespace() => ' ',
            _ if ibm437::char_offset_impl(wanted) == ibm437::char_offset_impl('?') => '?',
            _ => wanted,
        })
    }
}

impl<'de> Deserialize<'de> for Glyph {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Glyph, D::Error> {
        from_text(deserializer, "one character in quotes", |text| {
            let glyph: char = text
                .parse()
                .map_err(|_| format!("a glyph is one character{HINT}write one, such as \"#\""))?;
            if Glyph::nearest(glyph).0 != glyph {
                return Err(format!("{glyph:?} is not in the font{HINT}use code page 437"));
            }
            Ok(Glyph(glyph))
        })
    }
}

/// Words for people to read: one line, with no control characters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Text(String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Text, D::Error> {
        const LONGEST: usize = 2000;
        from_text(deserializer, "text in quotes", |text| {
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            match text.chars().find(|c| c.is_control()) {
                Some(control) => {
                    Err(format!("text cannot hold the control code {control:?}{HINT}take it out"))
                }
                None if text.len() > LONGEST => {
                    Err(format!("text is over {LONGEST} bytes long{HINT}shorten it"))
                }
                None => Ok(Text(text)),
            }
        })
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text(text.replace(char::is_control, " ").trim().to_owned())
    }
}

impl Deref for Text {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}
