//! The levels in a file of any format, read one at a time.

use super::ReadError;
use super::error::refuse;
use super::json::{JsonText, explain};
use crate::content::{InputError, refuse_utf16};
use crate::level::Level;
use serde::Deserialize;
use serde_json::value::RawValue;
use std::io::{self, BufRead, Read};

/// Of one level. The largest map takes about a tenth of this.
const MOST_BYTES: u64 = 256 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The levels in a file: JSON objects one after another or in an array, on one line each or
/// pretty-printed; or, with the `tmx` feature, a Tiled map. `origin` stands for the file in messages.
///
/// An error past the first level says which it is in, and on what line that starts. After one that is not
/// well-formed JSON, no more levels follow.
pub fn read_levels<R: BufRead>(
    origin: &str,
    input: R,
) -> impl Iterator<Item = Result<Level, ReadError>> + use<R> {
    let input = Input { bytes: input, line: 1, column: 1 };
    Levels { origin: origin.to_owned(), input, state: StreamState::Start, count: 0 }
}

struct Levels<R> {
    origin: String,
    input: Input<R>,
    state: StreamState,
    /// How many have been begun.
    count: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum StreamState {
    Start,
    OutsideArray,
    InsideArray,
    Done,
}

impl<R: BufRead> Iterator for Levels<R> {
    type Item = Result<Level, ReadError>;

    fn next(&mut self) -> Option<Result<Level, ReadError>> {
        if self.state == StreamState::Done {
            return None;
        }
        match self.find_level() {
            Ok(Some(b'<')) => Some(self.read_map()),
            Ok(Some(_)) => Some(self.read_object()),
            Ok(None) => None,
            Err(error) => {
                self.state = StreamState::Done;
                Some(Err(error.into()))
            }
        }
    }
}

impl<R: BufRead> Levels<R> {
    /// Moves on to the next level, and gives its first byte.
    fn find_level(&mut self) -> Result<Option<u8>, InputError> {
        if self.state == StreamState::Start {
            refuse_other_files(self.input.peek()?)?;
            self.state = StreamState::OutsideArray;
        }
        loop {
            let ahead = self.input.peek()?;
            // Files that were joined end to end have one of these at each seam.
            if ahead.starts_with(BYTE_ORDER_MARK) {
                self.input.bytes.consume(BYTE_ORDER_MARK.len());
                continue;
            }
            let Some(&byte) = ahead.first() else { return self.check_end().map(|()| None) };
            match (byte, self.state) {
                (b'{', _) => return Ok(Some(byte)),
                (b'<', StreamState::OutsideArray) if self.count == 0 => return Ok(Some(byte)),
                (b'[', StreamState::OutsideArray) => self.state = StreamState::InsideArray,
                (b']', StreamState::InsideArray) => self.state = StreamState::OutsideArray,
                (b',', StreamState::InsideArray) => {}
                _ if byte.is_ascii_whitespace() => {}
                _ => {
                    let cause = format!("line {} is not a level as JSON or TMX", self.input.line);
                    return refuse(cause, "`undercroft generate` writes both");
                }
            }
            self.input.bytes.consume(1);
            self.input.count(&[byte]);
        }
    }

    fn check_end(&self) -> Result<(), InputError> {
        if self.state == StreamState::InsideArray {
            refuse("the file ends before its array does", "add the `]`, or export it again")
        } else if self.count == 0 {
            refuse("it is empty", "`undercroft generate` writes levels")
        } else {
            Ok(())
        }
    }

    fn read_object(&mut self) -> Result<Level, ReadError> {
        self.count += 1;
        let Input { line, column, .. } = self.input;
        let place = format!("level {}, on line {line}", self.count);
        let object = match self.input.read_object() {
            Ok(object) => object,
            Err(error) => {
                self.state = StreamState::Done;
                return Err(error.within(place).into());
            }
        };
        let json = JsonText { text: object.get(), line, column };
        if self.count == 1 && line == 1 {
            return json.read_level(&self.origin);
        }
        json.read_level(&format!("{}, line {line}", self.origin))
            .map_err(|error| error.within(place))
    }

    #[cfg(feature = "tmx")]
    fn read_map(&mut self) -> Result<Level, ReadError> {
        self.state = StreamState::Done;
        let mut bytes = Vec::new();
        (&mut self.input.bytes).take(MOST_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() as u64 == MOST_BYTES {
            return Err(too_long().into());
        }
        super::read_tmx(&self.origin, &crate::content::decode_utf8(bytes, self.input.line)?)
    }

    #[cfg(not(feature = "tmx"))]
    fn read_map(&mut self) -> Result<Level, ReadError> {
        self.state = StreamState::Done;
        Err(InputError::new("it is XML", "turn on the `tmx` feature to read Tiled maps").into())
    }
}

/// Bytes, and the place in their file of the next.
struct Input<R> {
    bytes: R,
    line: usize,
    column: usize,
}

impl<R: BufRead> Input<R> {
    fn peek(&mut self) -> Result<&[u8], InputError> {
        self.bytes.fill_buf().map_err(unreadable)
    }

    /// Takes note of bytes that have been read.
    fn count(&mut self, read: &[u8]) {
        match read.iter().rposition(|&byte| byte == b'\n') {
            Some(last_break) => {
                self.line += read.iter().filter(|&&byte| byte == b'\n').count();
                self.column = read.len() - last_break;
            }
            None => self.column += read.len(),
        }
    }

    /// Reads up to an object's closing brace, and no further.
    fn read_object(&mut self) -> Result<Box<RawValue>, InputError> {
        let mut limited = (&mut self.bytes).take(MOST_BYTES);
        let mut parser = serde_json::Deserializer::from_reader(&mut limited);
        match Box::<RawValue>::deserialize(&mut parser) {
            Ok(object) => {
                self.count(object.get().as_bytes());
                Ok(object)
            }
            Err(_) if limited.limit() == 0 => Err(too_long()),
            Err(error) if error.is_io() => Err(unreadable(error.into())),
            Err(error) => Err(explain(&error, self.line, self.column)),
        }
    }
}

/// Names the files that are likely to be given in place of a level.
fn refuse_other_files(start: &[u8]) -> Result<(), InputError> {
    if start.starts_with(b"undercroft run ") {
        return refuse("it is a run, and not a level", "open it with `play` or `replay`");
    }
    refuse_utf16(start)
}

fn unreadable(error: io::Error) -> InputError {
    InputError::new(error.to_string(), "name a file that you may read")
}

fn too_long() -> InputError {
    let cause = format!("a level may take {} MB at most", MOST_BYTES >> 20);
    InputError::new(cause, "take out what was added to it")
}
