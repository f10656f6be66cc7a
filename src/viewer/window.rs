//! Shows the viewer in a bracket-lib window. No other file knows of that library.

use super::tableau::FULL_SIZE;
use super::{App, Key};
use crate::content::Color;
use crate::grid::Pos;
use bracket_lib::terminal::{BError, BEvent, BTerm, BTermBuilder, GameState, INPUT};
use bracket_lib::terminal::{RGB, VirtualKeyCode, main_loop, to_cp437};
use std::time::Instant;

/// Whether there is a display to open a window on. Without one, bracket-lib panics.
pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// An open window.
pub struct Window(BTerm);

impl Window {
    /// Opens one, or says why not.
    pub fn open() -> Result<Window, String> {
        let builder = BTermBuilder::vga(FULL_SIZE.width, FULL_SIZE.height)
            .with_title("Undercroft")
            .with_tile_dimensions(12, 24)
            .with_fps_cap(60.0)
            .with_advanced_input(true);
        // A display that is named but does not answer is a panic too, and not one to print.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(|_| ()));
        let built = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| builder.build()));
        std::panic::set_hook(report_panic);
        let built = built.map_err(|_| "the display does not answer".to_owned())?;
        built.map(Window).map_err(|error| error.to_string())
    }

    /// Runs until the player quits, and then ends the process.
    pub fn run(self, viewer: impl App + 'static) -> BError {
        main_loop(
            self.0,
            Presenter {
                viewer,
                start: Instant::now(),
                is_stale: true,
                is_shifted: false,
                is_closed: false,
            },
        )
    }
}

struct Presenter<A> {
    viewer: A,
    start: Instant,
    is_stale: bool,
    is_shifted: bool,
    is_closed: bool,
}

impl<A: App + 'static> GameState for Presenter<A> {
    fn tick(&mut self, window: &mut BTerm) {
        let (x, y) = window.mouse_pos();
        // `window.key` holds one key a frame, and drops the rest.
        while let Some(event) = INPUT.lock().pop() {
            self.is_stale |= matches!(event, BEvent::Resized { .. });
            if let BEvent::KeyboardInput {
                key: VirtualKeyCode::LShift | VirtualKeyCode::RShift,
                pressed,
                ..
            } = event
            {
                self.is_shifted = pressed;
            }
            if let Some(key) = key(&event, Pos::new(x, y), self.is_shifted) {
                self.viewer.press(key);
                self.is_stale = true;
            }
        }
        self.is_stale |= self.viewer.tick(self.start.elapsed());
        if self.viewer.has_quit() {
            // The loop never returns, so this is the last chance to save.
            if !std::mem::replace(&mut self.is_closed, true) {
                eprintln!("{}", self.viewer.close());
            }
            window.quit();
        } else if std::mem::take(&mut self.is_stale) {
            let screen = self.viewer.draw(FULL_SIZE, true);
            let rgb = |Color([red, green, blue])| RGB::from_u8(red, green, blue);
            for pos in FULL_SIZE.rect().cells() {
                let look = screen.0[pos];
                window.set(pos.x, pos.y, rgb(look.color), rgb(look.back), to_cp437(look.glyph));
            }
        }
    }
}

fn key(event: &BEvent, mouse: Pos, is_shifted: bool) -> Option<Key> {
    let arrow =
        |x, y| if is_shifted { Key::Dash(Pos::new(x, y)) } else { Key::Arrow(Pos::new(x, y)) };
    Some(match *event {
        BEvent::CloseRequested | BEvent::Character { c: '\u{3}' } => Key::Interrupt,
        BEvent::Character { c } if !c.is_control() => Key::Char(c),
        BEvent::CursorMoved { .. } => Key::Hover(mouse),
        BEvent::MouseButtonDown { button: 0 } => Key::Click(mouse),
        BEvent::KeyboardInput { key, pressed: true, .. } => match key {
            VirtualKeyCode::Up => arrow(0, -1),
            VirtualKeyCode::Down => arrow(0, 1),
            VirtualKeyCode::Left => arrow(-1, 0),
            VirtualKeyCode::Right => arrow(1, 0),
            VirtualKeyCode::Home => arrow(-1, -1),
            VirtualKeyCode::End => arrow(-1, 1),
            VirtualKeyCode::PageUp => arrow(1, -1),
            VirtualKeyCode::PageDown => arrow(1, 1),
            VirtualKeyCode::Return | VirtualKeyCode::NumpadEnter => Key::Enter,
            VirtualKeyCode::Tab => Key::Tab,
            VirtualKeyCode::Back => Key::Backspace,
            VirtualKeyCode::Escape => Key::Escape,
            _ => return None,
        },
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use crate::content::Glyph;

    #[test]
    fn the_window_can_draw_every_glyph_that_the_loader_accepts() {
        let accepted = (' '..'\u{3000}').filter(|&c| Glyph::nearest(c).0 == c);
        let blank: String = accepted.filter(|&c| super::to_cp437(c) == 0).collect();
        assert_eq!(blank, "");
    }
}
