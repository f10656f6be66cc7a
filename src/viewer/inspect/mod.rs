//! Stepping through the building of a level.

mod draw;
mod history;
mod overlay;
mod snapshot;

use super::map::Camera;
use super::menu::{Answer, Menu};
use super::screen::Screen;
use super::{App, Key, Reload, panels};
use crate::Dungeon;
use crate::content::Address;
use crate::grid::{Pos, Rect, Size};
use crate::look::Palette;
use crate::run::World;
use history::History;
use overlay::Overlay;
use snapshot::Snapshot;
use std::time::Duration;

/// Shows a level at any step of its building, and tells which row put what where.
pub struct Inspector {
    dungeon: Dungeon,
    address: Address,
    history: History,
    /// The step that is shown, as an index into the history.
    step: usize,
    /// The level as it stood after that step.
    snapshot: Snapshot,
    overlay: Option<Overlay>,
    /// Whether stepping stops at tries that were left out.
    shows_rejected: bool,
    cursor: Option<Pos>,
    /// The cell that the map is kept on. The mouse does not move it.
    focus: Pos,
    /// Where the map was last drawn.
    camera: Option<Camera>,
    reload: Option<Reload>,
    mode: Mode,
}

enum Mode {
    Look,
    /// Showing the help, or why the files were not loaded.
    Panel(Box<Menu<Key>>),
    Quit,
}

impl Inspector {
    /// Starts at the finished level.
    pub fn new(dungeon: Dungeon, address: impl Into<Address>, reload: Option<Reload>) -> Inspector {
        let address = address.into();
        let history = History::of(&dungeon, address);
        let step = history.last();
        let snapshot = Snapshot::after(&dungeon, address, step);

        let forced_kind = dungeon.options().machine;
        let machines = &snapshot.level.machines;
        let forced = machines.iter().find(|machine| Some(machine.kind) == forced_kind);
        let forced_bounds = forced.and_then(|machine| machine.cells.bounds());
        let overlay = if forced_kind.is_some() {
            Some(Overlay::Machines)
        } else {
            dungeon.options().plot.map(|_| Overlay::Plot)
        };
        Inspector {
            focus: forced_bounds.map_or(snapshot.level.up, Rect::center),
            overlay,
            dungeon,
            address,
            history,
            step,
            snapshot,
            shows_rejected: true,
            cursor: None,
            camera: None,
            reload,
            mode: Mode::Look,
        }
    }

    /// The dungeon that is shown.
    pub fn dungeon(&self) -> &Dungeon {
        &self.dungeon
    }

    /// Which of its levels is shown.
    pub fn address(&self) -> Address {
        self.address
    }

    /// Acts on a key that is pressed with no panel open.
    fn act(&mut self, key: Key) {
        if let Some(step) = self.step_for(key) {
            self.go_to(step);
            return;
        }
        if let Some(overlay) = Overlay::of_key(key) {
            self.overlay = if self.overlay == Some(overlay) { None } else { Some(overlay) };
            return;
        }
        let seed = self.dungeon.seed();
        match key {
            Key::Char('x') => self.shows_rejected = !self.shows_rejected,
            Key::Char('}') => self.open(self.dungeon.with_seed(seed.wrapping_add(1)), self.address),
            Key::Char('{') => self.open(self.dungeon.with_seed(seed.wrapping_sub(1)), self.address),
            Key::Char(']') => self.open(self.dungeon.clone(), self.neighbour(1)),
            Key::Char('[') => self.open(self.dungeon.clone(), self.neighbour(-1)),
            Key::Char('?') => {
                self.mode = Mode::Panel(Box::new(panels::help(draw::help(), |key| key)))
            }
            Key::Char('q' | 'Q') => self.mode = Mode::Quit,
            Key::Escape => self.cursor = None,
            Key::Hover(spot) | Key::Click(spot) => {
                let size = self.dungeon.size_at(self.address);
                self.cursor = self.camera.and_then(|camera| camera.cell_at(spot, size));
            }
            _ => self.move_cursor(key),
        }
    }

    /// The step that a key goes to, if it goes to any.
    fn step_for(&self, key: Key) -> Option<usize> {
        let steps = &self.history.steps;
        let mut later = self.step + 1..steps.len();
        let mut earlier = (0..self.step).rev();
        let is_shown = |&nth: &usize| self.shows_rejected || !steps[nth].is_rejection;
        match key {
            Key::Char('.' | ' ') => later.find(is_shown),
            Key::Char(',') | Key::Backspace => earlier.find(is_shown),
            Key::Char('>') => later.find(|&nth| steps[nth].ends_stage),
            Key::Char('<') => earlier.find(|&nth| steps[nth].ends_stage || nth == 0),
            Key::Char('0') => Some(0),
            Key::Char('$') => Some(self.history.last()),
            _ => None,
        }
    }

    fn go_to(&mut self, step: usize) {
        self.step = step;
        self.snapshot = Snapshot::after(&self.dungeon, self.address, step);
        if self.cursor.is_none()
            && let Some(changed) = self.snapshot.changed.bounds()
        {
            self.focus = changed.center();
        }
    }

    /// The first walking key shows the cursor, and the next ones move it.
    fn move_cursor(&mut self, key: Key) {
        let Some(step) = key.cursor_step() else { return };
        let moved = self.cursor.map_or(self.focus, |cursor| cursor + step);
        if self.dungeon.size_at(self.address).contains(moved) {
            self.cursor = Some(moved);
            self.focus = moved;
        }
    }

    /// The level so many after this one. Those of the branches come after the trunk's.
    fn neighbour(&self, by: isize) -> Address {
        let mut addresses = self.dungeon.outline().addresses();
        let place = addresses.clone().position(|address| address == self.address);
        let wanted = place.and_then(|place| place.checked_add_signed(by));
        wanted.and_then(|place| addresses.nth(place)).unwrap_or(self.address)
    }

    /// Shows another level, in the same way.
    fn open(&mut self, dungeon: Dungeon, address: Address) {
        let address = dungeon.counterpart(address, self.dungeon.content());
        let cursor = self.cursor.filter(|&pos| dungeon.size_at(address).contains(pos));
        *self = Inspector {
            overlay: self.overlay,
            shows_rejected: self.shows_rejected,
            cursor,
            ..Inspector::new(dungeon, address, self.reload.take())
        };
    }

    /// Shows the same level from new tables. Someone who was studying one stage sees it again.
    fn rebuild(&mut self, dungeon: &Dungeon) {
        let stage = self.history.steps[self.step].stage;
        let was_at_end = self.step == self.history.last();
        self.open(dungeon.with_seed(self.dungeon.seed()), self.address);
        let end_of_stage = self.history.steps.iter().rposition(|step| step.stage == stage);
        if !was_at_end && let Some(step) = end_of_stage {
            self.go_to(step);
        }
    }
}

impl App for Inspector {
    fn press(&mut self, key: Key) {
        match (&mut self.mode, key) {
            (Mode::Quit, _) | (_, Key::Interrupt) => self.mode = Mode::Quit,
            (Mode::Look, _) => self.act(key),
            (Mode::Panel(panel), _) => match panel.press(key) {
                Answer::Pending => {}
                Answer::Closed => self.mode = Mode::Look,
                Answer::Chosen(key) => {
                    self.mode = Mode::Look;
                    self.act(key);
                }
            },
        }
    }

    /// Nothing is typed in the inspector.
    fn paste(&mut self, _: &str) {}

    fn tick(&mut self, _: Duration) -> bool {
        match self.reload.as_mut().and_then(|reload| reload()) {
            Some(Ok(World::Dungeon(dungeon))) => self.rebuild(&dungeon),
            Some(Err(error)) => self.mode = Mode::Panel(Box::new(panels::error(&error))),
            _ => return false,
        }
        true
    }

    fn draw(&mut self, size: Size, palette: Palette) -> Screen {
        let (mut screen, camera) = self.draw_screen(size, palette);
        if let Mode::Panel(panel) = &mut self.mode {
            panel.draw(&mut screen);
        }
        self.camera = Some(camera);
        screen
    }

    fn has_quit(&self) -> bool {
        matches!(self.mode, Mode::Quit)
    }

    fn close(&mut self) -> String {
        format!(
            "That was seed {}, depth {}",
            self.dungeon.share_code(),
            self.address.text(self.dungeon.content())
        )
    }
}
