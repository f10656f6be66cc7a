//! Text for people to read: messages on standard error, and verdicts on standard output.
//!
//! Much of it quotes files and their names, so all of it is made plain text first. A closed stream
//! never changes what a command decides.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use undercroft::content::printable;
use undercroft::look::Palette;

/// Writes a line or more to standard error.
pub fn tell(message: impl Display) {
    tell_styled(&inert(&message.to_string()));
}

/// As [`tell`], for text with colours of its own, whose quotations hold no control codes.
pub fn tell_styled(text: &str) {
    // If standard error is closed, there is nowhere to say so.
    writeln!(anstream::stderr(), "{}", visible(text)).ok();
}

/// Whether anything is reading standard output.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Present,
    Gone,
}

/// Writes a line or more of a verdict to standard output. A closed pipe is no error: the caller must
/// still come to its verdict, and exit by it.
pub fn print_verdict(text: impl Display) -> io::Result<Reader> {
    match writeln!(io::stdout(), "{}", inert(&text.to_string())) {
        Ok(()) => Ok(Reader::Present),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(Reader::Gone),
        Err(error) => Err(error),
    }
}

/// A path on one line, so that its name cannot pass for a line of a verdict.
pub fn path_in_line(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// A path as a shell would need it typed.
pub fn quoted(path: &Path) -> String {
    shlex::try_quote(&path_in_line(path)).unwrap_or_default().into_owned()
}

/// Text with nothing in it for a terminal to obey, but for line breaks.
fn inert(text: &str) -> String {
    visible(&text.replace(|c: char| c.is_control() && c != '\n', "?")).into_owned()
}

/// Text with each invisible character spelt out as in JSON, so that JSON keeps its meaning.
pub fn visible(text: &str) -> Cow<'_, str> {
    undercroft::content::spelt_out(text, is_invisible)
}

/// Whether a character outside ASCII shows nothing itself, but may change how others show: a control
/// code, a direction mark, a joiner, a tag, or a separator of lines.
fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{80}'..='\u{9f}' | '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}'
        | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}'
        | '\u{13430}'..='\u{1343f}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}'
        | '\u{e0000}'..='\u{e007f}')
}

/// Passes text on through [`visible`]. Each write must hold whole characters.
pub struct Visible<W>(pub W);

impl<W: Write> Write for Visible<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(visible(&String::from_utf8_lossy(bytes)).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// The colours that standard output can show.
pub fn palette() -> Palette {
    if anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never {
        Palette::Plain
    } else if anstyle_query::truecolor() {
        Palette::Full
    } else {
        Palette::Indexed
    }
}

/// A bar on standard error, if that is a terminal. A count too large to mean anything is left out.
pub fn progress_bar(count: u64, noun: &str) -> ProgressBar {
    const ENDLESS: u64 = 1 << 48;
    let target =
        if count > 1 { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
    let template = if count < ENDLESS {
        format!("{{wide_bar}} {{human_pos}} of {{human_len}} {noun}, {{eta}} left{{msg}}")
    } else {
        format!("{{human_pos}} {noun} in {{elapsed}}{{msg}}")
    };
    let style = ProgressStyle::with_template(&template).expect("the template is sound");
    ProgressBar::with_draw_target(Some(count), target)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}
