//! What all readers of users' input share: one error, and care over what may be printed.

use std::borrow::Cow;

/// Why some input cannot be used. It prints as "cause; mend".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}; {mend}")]
pub struct InputError {
    cause: String,
    mend: String,
}

impl InputError {
    /// Both texts may quote the input, and are made [`printable`].
    pub fn new(cause: impl AsRef<str>, mend: impl AsRef<str>) -> InputError {
        InputError { cause: printable(cause.as_ref()), mend: printable(mend.as_ref()) }
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What to do about it.
    pub fn mend(&self) -> &str {
        &self.mend
    }

    /// The same error, with the place where it was found before its cause.
    pub(crate) fn within(self, place: impl std::fmt::Display) -> InputError {
        InputError::new(format!("{place}: {}", self.cause), self.mend)
    }
}

/// Text for one line of a terminal, with `?` in place of each control code and direction mark.
pub fn printable(text: &str) -> String {
    text.replace(is_unprintable, "?")
}

/// Whether a terminal would obey a character, and not show it.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || is_direction_mark(c)
}

/// Whether it is one of Unicode's invisible characters that reorder the text around them.
pub(super) fn is_direction_mark(c: char) -> bool {
    matches!(
        c,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    )
}

/// The same JSON, with a `\u` escape for each character that is not printable.
pub(crate) fn printable_json(json: String) -> String {
    // XML cannot hold the last two, and a Tiled map carries JSON.
    match spelt_out(&json, |c| is_unprintable(c) || c == '\u{fffe}' || c == '\u{ffff}') {
        Cow::Borrowed(_) => json,
        Cow::Owned(escaped) => escaped,
    }
}

/// Text with JSON's `\u` escape for each character that `is_hidden`, so that JSON keeps its meaning.
/// Text that is all ASCII is left as it is.
pub fn spelt_out(text: &str, is_hidden: impl Fn(char) -> bool) -> Cow<'_, str> {
    if text.is_ascii() || !text.contains(&is_hidden) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_hidden(c) {
            for unit in c.encode_utf16(&mut [0; 2]) {
                shown += &format!("\\u{unit:04x}");
            }
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

/// Refuses a file that starts as UTF-16 does: with its byte-order mark, or with half of an ASCII letter.
pub(crate) fn refuse_utf16(start: &[u8]) -> Result<(), InputError> {
    match start {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=0x7f, 0, ..] | [0, 1..=0x7f, ..] => {
            Err(InputError::new("it is saved as UTF-16", "save the file as UTF-8"))
        }
        _ => Ok(()),
    }
}

/// The text in some bytes of a file, which begin on line `first_line`.
pub(crate) fn decode_utf8(bytes: Vec<u8>, first_line: usize) -> Result<String, InputError> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = first_line + valid.iter().filter(|&&byte| byte == b'\n').count();
        InputError::new(format!("line {line} is not UTF-8"), "save the file as UTF-8")
    })
}
