//! Shows the viewer in a bracket-lib window. Nothing outside this folder knows of that library.
//!
//! Bracket-lib draws the cells into a buffer at the font's own size, and `enlarge.frag` copies that
//! to the window at the size that the [`Viewport`] gives.

mod keyboard;
mod viewport;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;

use crate::{console, interrupt};
use bracket_lib::terminal::{
    BACKEND, BACKEND_INTERNAL, BError, BEvent, BTerm, BTermBuilder, GameState, INPUT, RGB, Shader,
    main_loop, to_cp437,
};
use keyboard::{Input, Keyboard, Modifiers};
use std::time::Instant;
use undercroft::content::Color;
use undercroft::look::Palette;
use undercroft::viewer::{App, FULL_SIZE, Key, SMALLEST_SIZE};
use undercroft::{Pos, Size};
use viewport::{GLYPH, Viewport};
use winit::dpi::{PhysicalPosition, PhysicalSize};

/// Whether there is a display to open a window on. Without one, bracket-lib panics.
pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Why no window could be opened.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    /// A display is named, but nothing is there.
    #[error("the display does not answer")]
    NoAnswer,
    /// The display cannot give what is needed, such as OpenGL.
    #[error("{0}")]
    Refused(Box<dyn std::error::Error + Send + Sync>),
}

/// An open window.
pub struct Window {
    context: BTerm,
    /// Held for as long as the window is open.
    #[cfg(all(unix, not(target_os = "macos")))]
    _super_grab: Option<x11::SuperGrab>,
}

impl Window {
    /// Opens one that suits the monitor.
    pub fn open() -> Result<Window, WindowError> {
        let mut context = build_context()?;
        install_enlarging_shader(&mut context);
        let backend = BACKEND.lock();
        let wrapper = backend.context_wrapper.as_ref().ok_or(WindowError::NoAnswer)?;
        let window = wrapper.wc.window();
        fit_to_monitor(window);
        Ok(Window {
            context,
            #[cfg(all(unix, not(target_os = "macos")))]
            _super_grab: x11::SuperGrab::on(window),
        })
    }

    /// Runs until the player quits or a signal comes, and then ends the process.
    pub fn run(self, app: impl App + 'static) -> BError {
        let presenter = Presenter {
            app,
            start: Instant::now(),
            keyboard: Keyboard::default(),
            viewport: Viewport::in_window(Size::new(0, 0)),
            pointer: None,
            needs_drawing: true,
        };
        main_loop(self.context, presenter)
    }
}

fn build_context() -> Result<BTerm, WindowError> {
    let builder = BTermBuilder::vga(FULL_SIZE.width, FULL_SIZE.height)
        .with_title("Undercroft")
        .with_gutter(0)
        // This is what lets it be resized.
        .with_fitscreen(true)
        .with_fps_cap(60.0)
        .with_advanced_input(true);
    // A display that is named but does not answer is a panic, and not one to print.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| ()));
    let built = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| builder.build()));
    std::panic::set_hook(report_panic);
    built.map_err(|_| WindowError::NoAnswer)?.map_err(WindowError::Refused)
}

/// Bracket-lib's own last pass takes the nearest pixel, which doubles some strokes of a letter and
/// drops others. Ours takes the place of its scanline effect, the one pass that can be given numbers
/// without `unsafe`.
fn install_enlarging_shader(context: &mut BTerm) {
    const SCANLINE_SHADER: usize = 3;
    if let Some(gl) = &BACKEND.lock().gl {
        let shader = Shader::new(gl, include_str!("enlarge.vert"), include_str!("enlarge.frag"));
        BACKEND_INTERNAL.lock().shaders[SCANLINE_SHADER] = shader;
        context.post_scanlines = true;
    }
}

/// Tells `enlarge.frag` where to draw, in the three numbers of the scanline effect's colour.
fn aim_enlarging_shader(context: &mut BTerm, viewport: Viewport) {
    let left = viewport.corner.x;
    let top_from_bottom = context.height_pixels as i32 - viewport.corner.y;
    let cell_size = viewport.cell.width * 1024 + viewport.cell.height;
    context.screen_burn_color =
        RGB { r: left as f32, g: top_from_bottom as f32, b: cell_size as f32 };
}

/// Bracket-lib keeps the margins of a window's last size, and overflows if the next is narrower than
/// they are. Nothing here draws by them.
fn forget_margins() {
    let scaler = &mut BACKEND.lock().screen_scaler;
    scaler.smooth_gutter_x = 0;
    scaler.smooth_gutter_y = 0;
}

/// Gives a window its least size and its first, and puts it in the middle of its monitor.
fn fit_to_monitor(window: &winit::window::Window) {
    let least_width = SMALLEST_SIZE.width * GLYPH.width;
    let least_height = SMALLEST_SIZE.height * GLYPH.height;
    window.set_min_inner_size(Some(PhysicalSize::new(least_width, least_height)));

    let Some(monitor) = window.current_monitor().or_else(|| window.available_monitors().next())
    else {
        return;
    };
    let room = Size::new(monitor.size().width as i32, monitor.size().height as i32);
    let size = viewport::opening_size(room);
    window.set_inner_size(PhysicalSize::new(size.width, size.height));
    // A little above the middle, since the title bar is still to be added.
    let left = monitor.position().x + (room.width - size.width) / 2;
    let top = monitor.position().y + (room.height - size.height) / 3;
    window.set_outer_position(PhysicalPosition::new(left, top));
}

struct Presenter<A> {
    app: A,
    start: Instant,
    keyboard: Keyboard,
    viewport: Viewport,
    /// The pixel that the mouse was last at.
    pointer: Option<Pos>,
    needs_drawing: bool,
}

impl<A: App + 'static> GameState for Presenter<A> {
    fn tick(&mut self, context: &mut BTerm) {
        if context.quitting {
            return;
        }
        self.follow_size(context);
        self.handle_events(context);
        self.needs_drawing |= self.app.tick(self.start.elapsed());
        if self.app.has_quit() || interrupt::is_signalled() {
            // The loop never returns, so this is the last chance to save.
            console::tell(self.app.close());
            context.quit();
        } else if self.needs_drawing {
            self.draw(context);
            self.needs_drawing = false;
        }
    }
}

impl<A: App> Presenter<A> {
    fn follow_size(&mut self, context: &mut BTerm) {
        let size = Size::new(context.width_pixels as i32, context.height_pixels as i32);
        let viewport = Viewport::in_window(size);
        self.needs_drawing |= viewport != self.viewport;
        self.viewport = viewport;
        aim_enlarging_shader(context, viewport);
        forget_margins();
    }

    /// Drains the queue of events. `context.key` holds one key a frame, and drops the rest.
    fn handle_events(&mut self, context: &BTerm) {
        let events: Vec<_> = std::iter::from_fn(|| INPUT.lock().pop()).collect();
        let held = Modifiers { shift: context.shift, control: context.control, alt: context.alt };
        self.keyboard.begin_frame(&events, held);
        for event in &events {
            let input = match *event {
                BEvent::CloseRequested => Some(Input::Key(Key::Interrupt)),
                BEvent::CursorMoved { position } => {
                    self.pointer = Some(Pos::new(position.x, position.y));
                    self.pointed_cell().map(|cell| Input::Key(Key::Hover(cell)))
                }
                BEvent::MouseButtonDown { button: 0 } => {
                    self.pointed_cell().map(|cell| Input::Key(Key::Click(cell)))
                }
                BEvent::MouseButtonDown { button: 1 } => Some(Input::Key(Key::Escape)),
                _ => self.keyboard.read(event),
            };
            match input {
                Some(Input::Key(key)) => self.app.press(key),
                Some(Input::Paste) => self.paste(),
                None => continue,
            }
            self.needs_drawing = true;
        }
    }

    fn pointed_cell(&self) -> Option<Pos> {
        self.viewport.cell_at(self.pointer?)
    }

    /// Pastes the clipboard, if it holds text.
    fn paste(&mut self) {
        if let Ok(text) = arboard::Clipboard::new().and_then(|mut clipboard| clipboard.get_text()) {
            self.app.paste(&text);
        }
    }

    fn draw(&mut self, context: &mut BTerm) {
        let screen = self.app.draw(self.viewport.grid, Palette::Full);
        let rgb = |Color([red, green, blue])| RGB::from_u8(red, green, blue);
        context.cls();
        for pos in self.viewport.grid.rect().cells() {
            let look = screen.cells()[pos];
            context.set(pos.x, pos.y, rgb(look.color), rgb(look.back), to_cp437(look.glyph));
        }
    }
}

#[cfg(test)]
mod tests {
    use undercroft::content::Glyph;

    #[test]
    fn the_window_can_draw_every_glyph_that_the_loader_accepts() {
        let accepted = (' '..'\u{3000}').filter(|&c| Glyph::nearest(c).0 == c);
        let blank: String = accepted.filter(|&c| super::to_cp437(c) == 0).collect();
        assert_eq!(blank, "");
    }
}
