//! Shows the viewer in the terminal that it was started in.

use super::screen::Screen;
use super::{Key, Viewer};
use crate::grid::{Pos, Size};
use crate::look::Palette;
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::{cursor, execute, queue, terminal};
use signal_hook::consts::TERM_SIGNALS;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Runs until the player quits or a signal comes, and leaves the terminal as it found it.
pub fn run(viewer: &mut Viewer, palette: Palette) -> io::Result<()> {
    let signalled = Arc::new(AtomicBool::new(false));
    for &signal in TERM_SIGNALS {
        signal_hook::flag::register(signal, signalled.clone())?;
    }
    // A panic's message must come after the screen is given back, or it is wiped with it.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let _ = restore();
        report_panic(panic);
    }));
    terminal::enable_raw_mode()?;
    let outcome = execute!(
        io::stdout(),
        terminal::EnterAlternateScreen,
        terminal::DisableLineWrap,
        cursor::Hide
    )
    .and_then(|()| present(viewer, palette, &signalled));
    restore().and(outcome)
}

fn restore() -> io::Result<()> {
    let screen = execute!(
        io::stdout(),
        terminal::EnableLineWrap,
        cursor::Show,
        terminal::LeaveAlternateScreen
    );
    terminal::disable_raw_mode().and(screen)
}

fn present(viewer: &mut Viewer, palette: Palette, signalled: &AtomicBool) -> io::Result<()> {
    let mut shown = None;
    while !viewer.has_quit() {
        let (width, height) = terminal::size()?;
        let screen = viewer.draw(Size::new(width.into(), height.into()));
        show(&screen, shown.as_ref(), palette)?;
        shown = Some(screen);
        while !event::poll(Duration::from_millis(200))? {
            if signalled.load(Ordering::Relaxed) {
                return Ok(());
            }
        }
        // Take every key that is waiting, so that fast typing never queues up frames.
        while !viewer.has_quit() && event::poll(Duration::ZERO)? {
            match event::read()? {
                Event::Key(event) => key(event).into_iter().for_each(|key| viewer.press(key)),
                Event::Resize(..) => shown = None,
                _ => {}
            }
        }
    }
    Ok(())
}

/// Writes the rows that differ from those last `shown`.
fn show(screen: &Screen, shown: Option<&Screen>, palette: Palette) -> io::Result<()> {
    let mut frame = Vec::new();
    let mut old_rows = shown.into_iter().flat_map(|shown| shown.0.rows());
    for (row, y) in screen.0.rows().zip(0..) {
        if old_rows.next() != Some(row) {
            queue!(frame, cursor::MoveTo(0, y))?;
            frame.extend(palette.line(row).bytes());
        }
    }
    let mut out = io::stdout().lock();
    out.write_all(&frame)?;
    out.flush()
}

fn key(event: KeyEvent) -> Option<Key> {
    let arrow = |x, y| Key::Arrow(Pos::new(x, y));
    let with_control = event.modifiers == KeyModifiers::CONTROL;
    Some(match event.code {
        _ if event.kind == KeyEventKind::Release => return None,
        KeyCode::Char('c') if with_control => Key::Interrupt,
        KeyCode::Char(c) if !with_control => Key::Char(c),
        KeyCode::Up => arrow(0, -1),
        KeyCode::Down => arrow(0, 1),
        KeyCode::Left => arrow(-1, 0),
        KeyCode::Right => arrow(1, 0),
        KeyCode::Home => arrow(-1, -1),
        KeyCode::End => arrow(-1, 1),
        KeyCode::PageUp => arrow(1, -1),
        KeyCode::PageDown => arrow(1, 1),
        KeyCode::Enter => Key::Enter,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Esc => Key::Escape,
        _ => return None,
    })
}
