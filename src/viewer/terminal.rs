//! Shows the viewer in the terminal that it was started in.

use super::screen::Screen;
use super::{App, Key};
use crate::grid::{Pos, Size};
use crate::look::Palette;
use crossterm::event::{
    self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use crossterm::{cursor, execute, queue, terminal};
use signal_hook::consts::TERM_SIGNALS;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// Runs until the player quits or a signal comes, and leaves the terminal as it found it.
pub fn run(viewer: &mut dyn App, palette: Palette) -> io::Result<()> {
    let signalled = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, signalled.clone())?;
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
        event::EnableMouseCapture,
        cursor::Hide
    )
    .and_then(|()| present(viewer, palette, &signalled));
    restore().and(outcome)
}

fn restore() -> io::Result<()> {
    let screen = execute!(
        io::stdout(),
        event::DisableMouseCapture,
        terminal::EnableLineWrap,
        cursor::Show,
        terminal::LeaveAlternateScreen
    );
    terminal::disable_raw_mode().and(screen)
}

fn present(viewer: &mut dyn App, palette: Palette, signalled: &AtomicBool) -> io::Result<()> {
    const TICK: Duration = Duration::from_millis(25);
    let (start, mut shown, mut is_stale) = (Instant::now(), None, true);
    // On a thread of its own, since it never comes back from a terminal that has hung up.
    let (sender, events) = mpsc::channel();
    std::thread::spawn(move || while sender.send(event::read()).is_ok() {});
    while !viewer.has_quit() && !signalled.load(Ordering::Relaxed) {
        if viewer.tick(start.elapsed()) | std::mem::take(&mut is_stale) {
            let (width, height) = terminal::size()?;
            let screen =
                viewer.draw(Size::new(width.into(), height.into()), palette != Palette::Plain);
            show(&screen, shown.as_ref(), palette)?;
            shown = Some(screen);
        }
        // Take every key that is waiting, so that fast typing never queues up frames.
        for event in events.recv_timeout(TICK).into_iter().chain(events.try_iter()) {
            is_stale = true;
            match event? {
                Event::Key(event) => {
                    // A key hard on the heels of Esc comes as that key with Alt.
                    let escape = (event.modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT)
                        .then_some(Key::Escape);
                    escape.into_iter().chain(key(event)).for_each(|key| viewer.press(key));
                }
                Event::Mouse(mouse) => {
                    let spot = Pos::new(mouse.column.into(), mouse.row.into());
                    match mouse.kind {
                        MouseEventKind::Moved => viewer.press(Key::Hover(spot)),
                        MouseEventKind::Down(MouseButton::Left) => viewer.press(Key::Click(spot)),
                        _ => {}
                    }
                }
                Event::Resize(..) => shown = None,
                _ => {}
            }
        }
    }
    Ok(())
}

/// Writes the part of each row that differs from the one last `shown`.
fn show(screen: &Screen, shown: Option<&Screen>, palette: Palette) -> io::Result<()> {
    let mut frame = Vec::new();
    let mut old_rows = shown
        .filter(|shown| shown.0.size() == screen.0.size())
        .into_iter()
        .flat_map(|shown| shown.0.rows());
    for (row, y) in screen.0.rows().zip(0..) {
        let old = old_rows.next();
        let mut changed = (0..row.len()).filter(|&x| old.is_none_or(|old| old[x] != row[x]));
        if let Some(first) = changed.next() {
            queue!(frame, cursor::MoveTo(first as u16, y))?;
            frame.extend(palette.line(&row[first..=changed.next_back().unwrap_or(first)]).bytes());
        }
    }
    let mut out = io::stdout().lock();
    out.write_all(&frame)?;
    out.flush()
}

fn key(event: KeyEvent) -> Option<Key> {
    let arrow = |x, y| {
        if event.modifiers == KeyModifiers::SHIFT {
            Key::Dash(Pos::new(x, y))
        } else {
            Key::Arrow(Pos::new(x, y))
        }
    };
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
        KeyCode::Tab => Key::Tab,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Esc => Key::Escape,
        _ => return None,
    })
}
