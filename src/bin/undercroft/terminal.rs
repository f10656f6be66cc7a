//! Shows the viewer in the terminal that it was started in.

use crate::interrupt;
use crossterm::event::{
    self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent,
    MouseEventKind,
};
use crossterm::{cursor, execute, queue, terminal};
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use undercroft::look::{Look, Palette};
use undercroft::viewer::{App, Key, Screen};
use undercroft::{Pos, Size};

/// The longest that a frame waits for a key.
const TICK: Duration = Duration::from_millis(25);

/// Runs until the player quits or a signal comes, and leaves the terminal as it found it.
pub fn run(app: &mut dyn App, palette: Palette) -> io::Result<()> {
    // A panic's message must come after the screen is given back, or it is wiped with it.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        give_screen_back().ok();
        report_panic(panic);
    }));
    interrupt::on_forced_end(Some(Box::new(|| {
        give_screen_back().ok();
    })));
    let outcome = take_screen().and_then(|()| present(app, palette));
    interrupt::on_forced_end(None);
    give_screen_back().and(outcome)
}

fn take_screen() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    // Crossterm reads pastes only on Unix.
    #[cfg(unix)]
    execute!(io::stdout(), event::EnableBracketedPaste)?;
    execute!(
        io::stdout(),
        terminal::EnterAlternateScreen,
        terminal::DisableLineWrap,
        event::EnableMouseCapture,
        cursor::Hide
    )
}

fn give_screen_back() -> io::Result<()> {
    let screen_outcome = execute!(
        io::stdout(),
        event::DisableBracketedPaste,
        event::DisableMouseCapture,
        terminal::EnableLineWrap,
        cursor::Show,
        terminal::LeaveAlternateScreen
    );
    terminal::disable_raw_mode().and(screen_outcome)
}

fn present(app: &mut dyn App, palette: Palette) -> io::Result<()> {
    let start = Instant::now();
    let events = read_events();
    let mut keyboard = Keyboard::default();
    let mut shown = None;
    let mut needs_drawing = true;
    while !app.has_quit() && !interrupt::is_signalled() {
        needs_drawing |= app.tick(start.elapsed());
        if needs_drawing {
            let (width, height) = terminal::size()?;
            let screen = app.draw(Size::new(width.into(), height.into()), palette);
            show(&screen, shown.as_ref(), palette)?;
            shown = Some(screen);
            needs_drawing = false;
        }
        // Take every event that is waiting, so that fast typing never queues up frames.
        for (event, read_at) in events.recv_timeout(TICK).into_iter().chain(events.try_iter()) {
            needs_drawing = true;
            let mut key = None;
            match event? {
                Event::Key(event) => key = keyboard.read(event, read_at),
                Event::Mouse(event) => key = mouse_key(event),
                Event::Paste(text) => app.paste(&text),
                Event::Resize(..) => shown = None,
                Event::FocusGained | Event::FocusLost => {}
            }
            if let Some(key) = key {
                app.press(key);
            }
        }
    }
    Ok(())
}

/// Each event, and when it came. They are read on a thread of their own, since a read never comes
/// back from a terminal that has hung up.
fn read_events() -> Receiver<(io::Result<Event>, Instant)> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        loop {
            let event = event::read();
            if sender.send((event, Instant::now())).is_err() {
                break;
            }
        }
    });
    receiver
}

/// Writes the part of each row that differs from the screen last `shown`.
fn show(screen: &Screen, shown: Option<&Screen>, palette: Palette) -> io::Result<()> {
    let old_rows: Vec<_> = match shown {
        Some(shown) if shown.cells().size() == screen.cells().size() => {
            shown.cells().rows().collect()
        }
        _ => Vec::new(),
    };
    let mut frame = Vec::new();
    for (y, row) in screen.cells().rows().enumerate() {
        if let Some(columns) = changed_columns(row, old_rows.get(y).copied()) {
            queue!(frame, cursor::MoveTo(*columns.start() as u16, y as u16))?;
            frame.extend(palette.line(&row[columns]).bytes());
        }
    }
    let mut out = io::stdout().lock();
    out.write_all(&frame)?;
    out.flush()
}

/// From the first column that has changed to the last.
fn changed_columns(row: &[Look], old_row: Option<&[Look]>) -> Option<RangeInclusive<usize>> {
    let has_changed = |&x: &usize| old_row.is_none_or(|old_row| old_row[x] != row[x]);
    let first = (0..row.len()).find(has_changed)?;
    let last = (0..row.len()).rfind(has_changed)?;
    Some(first..=last)
}

fn mouse_key(event: MouseEvent) -> Option<Key> {
    const LINES_TO_A_NOTCH: i32 = 3;
    let spot = Pos::new(event.column.into(), event.row.into());
    match event.kind {
        MouseEventKind::Moved => Some(Key::Hover(spot)),
        MouseEventKind::Down(MouseButton::Left) => Some(Key::Click(spot)),
        MouseEventKind::Down(MouseButton::Right) => Some(Key::Escape),
        MouseEventKind::ScrollDown => Some(Key::Wheel(LINES_TO_A_NOTCH)),
        MouseEventKind::ScrollUp => Some(Key::Wheel(-LINES_TO_A_NOTCH)),
        _ => None,
    }
}

/// Turns key events into keys, and drops the remains of broken escape sequences.
///
/// An arrow or a movement of the mouse is sent as Esc, `[` and more. If it comes just after a real
/// Esc, or is split by a slow link, crossterm reports its characters as keys, and `[` is a
/// designer's key.
#[derive(Default)]
struct Keyboard {
    /// What the last key was part of, and when it came.
    last: Option<(Sequence, Instant)>,
}

#[derive(Clone, Copy)]
enum Sequence {
    /// An Esc, which may have begun one.
    Possible,
    Begun,
}

impl Keyboard {
    /// Characters further apart than this were typed.
    const LONGEST_GAP: Duration = Duration::from_millis(60);

    fn read(&mut self, event: KeyEvent, now: Instant) -> Option<Key> {
        let key = key_of(event)?;
        let sequence = match self.last.take() {
            Some((sequence, then)) if now - then <= Keyboard::LONGEST_GAP => Some(sequence),
            _ => None,
        };
        match (sequence, key) {
            (_, Key::Escape) => {
                self.last = Some((Sequence::Possible, now));
                Some(key)
            }
            (Some(Sequence::Possible), Key::Char('['))
            | (Some(Sequence::Begun), Key::Char(' '..='?')) => {
                self.last = Some((Sequence::Begun, now));
                None
            }
            // Any other character ends a sequence.
            (Some(Sequence::Begun), Key::Char(_)) => None,
            _ => Some(key),
        }
    }
}

fn key_of(event: KeyEvent) -> Option<Key> {
    if event.kind == KeyEventKind::Release {
        return None;
    }
    let held = event.modifiers - KeyModifiers::SHIFT;
    if !held.is_empty() {
        return shortcut_key(event.code, held);
    }
    let arrow = |x, y| {
        let step = Pos::new(x, y);
        let is_shifted = event.modifiers.contains(KeyModifiers::SHIFT);
        Some(if is_shifted { Key::ShiftArrow(step) } else { Key::Arrow(step) })
    };
    match event.code {
        KeyCode::Char(typed) => Some(Key::Char(typed)),
        KeyCode::Up => arrow(0, -1),
        KeyCode::Down => arrow(0, 1),
        KeyCode::Left => arrow(-1, 0),
        KeyCode::Right => arrow(1, 0),
        KeyCode::Home => arrow(-1, -1),
        KeyCode::End => arrow(-1, 1),
        KeyCode::PageUp => arrow(1, -1),
        KeyCode::PageDown => arrow(1, 1),
        KeyCode::Enter => Some(Key::Enter),
        KeyCode::Tab => Some(Key::Tab),
        KeyCode::BackTab => Some(Key::BackTab),
        KeyCode::Backspace => Some(Key::Backspace),
        KeyCode::Esc => Some(Key::Escape),
        _ => None,
    }
}

/// What a key means with Ctrl, Alt or Super `held`: mostly nothing.
fn shortcut_key(code: KeyCode, held: KeyModifiers) -> Option<Key> {
    // Windows reports AltGr as Ctrl and Alt. Elsewhere its characters come with no modifier.
    let is_alt_gr = cfg!(windows) && held == KeyModifiers::CONTROL | KeyModifiers::ALT;
    match code {
        KeyCode::Char('c') if held == KeyModifiers::CONTROL => Some(Key::Interrupt),
        KeyCode::Char(typed) if is_alt_gr && !typed.is_ascii_alphanumeric() => {
            Some(Key::Char(typed))
        }
        // Alt and a character are sent as Esc and that character, so this may have been an Esc.
        KeyCode::Char(_) if held == KeyModifiers::ALT => Some(Key::Escape),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The keys that some text gives, with a gap of some milliseconds between its characters.
    fn read(text: &str, gap: u64) -> Vec<Key> {
        let mut keyboard = Keyboard::default();
        let mut now = Instant::now();
        let mut keys = Vec::new();
        for typed in text.chars() {
            let code = if typed == '\u{1b}' { KeyCode::Esc } else { KeyCode::Char(typed) };
            now += Duration::from_millis(gap);
            keys.extend(keyboard.read(code.into(), now));
        }
        keys
    }

    #[test]
    fn the_remains_of_an_escape_sequence_are_not_keys() {
        assert_eq!(read("\u{1b}[<35;10;4Mz", 1), [Key::Escape, Key::Char('z')]);
        assert_eq!(read("\u{1b}[D[", 1), [Key::Escape, Key::Char('[')]);
        assert_eq!(read("\u{1b}[z", 150), [Key::Escape, Key::Char('['), Key::Char('z')]);
    }

    #[test]
    fn a_letter_with_ctrl_alt_or_super_is_not_the_letter() {
        for bits in 0..=KeyModifiers::all().bits() {
            let modifiers = KeyModifiers::from_bits_truncate(bits);
            let key = key_of(KeyEvent::new(KeyCode::Char('r'), modifiers));
            let is_plain = (modifiers - KeyModifiers::SHIFT).is_empty();
            assert_eq!(key == Some(Key::Char('r')), is_plain, "{modifiers:?}");
        }
    }
}
