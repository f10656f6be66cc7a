//! Colours, glyphs and text, checked so that any screen can show them as they are.

use super::curve::{Curve, Point, Segment, read_point};
use super::input::is_direction_mark;
use super::reader::from_text;
use super::{Bounded, InputError};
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
    #[inline]
    pub(crate) fn map(self, change: impl Fn(usize, i32) -> i32) -> Color {
        // Written out, since `array::map` is not inlined here, and took an eighth of a frame.
        let channel = |at: usize| change(at, self.0[at].into()).clamp(0, 255) as u8;
        Color([channel(0), channel(1), channel(2)])
    }

    /// The colour `percent` of the way to `other`.
    pub(crate) fn toward(self, other: Color, percent: i32) -> Color {
        self.map(|at, own| own + (i32::from(other.0[at]) - own) * percent / 100)
    }
}

impl Point for Color {
    const WRITTEN: &str = "a colour such as \"#ff8000\"";

    fn parse(text: &str) -> Result<Color, InputError> {
        if let Some(digits) = text.trim().strip_prefix('#')
            && digits.len() == 6
            && !digits.starts_with('+')
            && let Ok(rgb) = u32::from_str_radix(digits, 16)
        {
            return Ok(Color::hex(rgb));
        }
        Err(Color::unreadable(text))
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Color, D::Error> {
        read_point(deserializer)
    }
}

impl Curve<Color> {
    /// The colour at a depth.
    pub fn at(&self, depth: u8) -> Color {
        match self.segment(depth) {
            Segment::Level(color) => color,
            Segment::Slope { from, to, gone, length } => from.toward(to, gone * 100 / length),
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

    fn parse(text: &str) -> Result<Glyph, InputError> {
        if text.contains(|c| ('\u{300}'..='\u{36f}').contains(&c)) {
            let cause = "this glyph is saved as a letter and a separate accent";
            return Err(InputError::new(cause, "type it again, as one character"));
        }
        let Ok(glyph) = text.parse() else {
            return Err(InputError::new("a glyph is one character", "write one, such as \"#\""));
        };
        if Glyph::nearest(glyph).0 != glyph {
            let cause = format!("{glyph:?} is not in the font");
            return Err(InputError::new(cause, "use code page 437"));
        }
        Ok(Glyph(glyph))
    }
}

impl<'de> Deserialize<'de> for Glyph {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Glyph, D::Error> {
        from_text(deserializer, "one character in quotes", Glyph::parse)
    }
}

/// Words for people to read: one line, with no control codes. Direction marks are left out, since
/// in a terminal they would reorder what is printed around them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Text(String);

impl Text {
    const LONGEST: usize = 2000;

    fn parse(text: &str) -> Result<Text, InputError> {
        let text = if text.is_ascii() { text } else { &text.replace(is_direction_mark, "") };
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some(control) = text.chars().find(|c| c.is_control()) {
            let cause = format!("text cannot hold the control code {control:?}");
            return Err(InputError::new(cause, "take it out"));
        }
        if text.len() > Text::LONGEST {
            let cause = format!("text is over {} bytes long", Text::LONGEST);
            return Err(InputError::new(cause, "shorten it"));
        }
        Ok(Text(text))
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Text, D::Error> {
        from_text(deserializer, "text in quotes", Text::parse)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text(text.replace(is_direction_mark, "").replace(char::is_control, " ").trim().to_owned())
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

/// As `#rrggbb`.
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}
