//! Stepping through the building of a level.

mod history;
mod overlay;

use super::map::Camera;
use super::screen::{ACCENT, BRIGHT, FAINT, PLAIN, Screen, WRONG, line, wrap};
use super::tableau::{Panes, draw_status, provenance};
use super::{App, Key, Reload, panels};
use crate::Dungeon;
use crate::grid::{Pos, Rect, Size};
use crate::look::{self, Look};
use crate::run::World;
use history::{History, Still};
use overlay::Overlay;
use std::time::Duration;

pub struct Inspector {
    dungeon: Dungeon,
    depth: u8,
    history: History,
    /// The moment that is shown, and the level as it then stood.
    at: usize,
    still: Still,
    overlay: Overlay,
    /// Whether stepping stops at tries that were left out.
    shows_rejected: bool,
    cursor: Option<Pos>,
    /// Where the map is kept. The mouse does not move it.
    focus: Pos,
    camera: Option<Camera>,
    reload: Option<Reload>,
    mode: Mode,
}

#[derive(PartialEq)]
enum Mode {
    Look,
    Help,
    Broken(String),
    Quit,
}

impl Inspector {
    /// Starts at the finished level.
    pub fn new(dungeon: Dungeon, depth: u8, reload: Option<Reload>) -> Inspector {
        let history = History::of(&dungeon, depth);
        let (at, forced) = (history.moments.len() - 1, dungeon.options().machine);
        let still = Still::of(&dungeon, depth, at);
        let own = still.level.machines.iter().find(|machine| Some(machine.kind) == forced);
        let focus =
            own.and_then(|machine| machine.cells.bounds()).map_or(still.level.up, Rect::center);
        let overlay = if forced.is_some() { Overlay::Machines } else { Overlay::None };
        Inspector {
            dungeon,
            depth,
            history,
            at,
            still,
            overlay,
            shows_rejected: true,
            cursor: None,
            focus,
            camera: None,
            reload,
            mode: Mode::Look,
        }
    }

    /// Shows another level, in the same way.
    fn open(&mut self, dungeon: Dungeon, depth: u8) {
        let depth = depth.clamp(1, dungeon.content().pack.last_depth());
        let cursor = self.cursor.filter(|&pos| dungeon.size().contains(pos));
        *self = Inspector {
            overlay: self.overlay,
            shows_rejected: self.shows_rejected,
            cursor,
            ..Inspector::new(dungeon, depth, self.reload.take())
        };
    }

    fn go(&mut self, to: Option<usize>) {
        if let Some(to) = to {
            (self.at, self.still) = (to, Still::of(&self.dungeon, self.depth, to));
            self.focus = self
                .still
                .changed
                .bounds()
                .filter(|_| self.cursor.is_none())
                .map_or(self.focus, Rect::center);
        }
    }

    fn act(&mut self, key: Key) {
        if let Some(overlay) = Overlay::of_key(key) {
            return self.overlay = if self.overlay == overlay { Overlay::None } else { overlay };
        }
        let (moments, seed, size) =
            (&self.history.moments, self.dungeon.seed(), self.dungeon.size());
        let (mut later, mut earlier) = (self.at + 1..moments.len(), (0..self.at).rev());
        let is_shown = |&nth: &usize| self.shows_rejected || !moments[nth].is_rejection;
        match key {
            Key::Char('.' | ' ') => self.go(later.find(is_shown)),
            Key::Char(',') | Key::Backspace => self.go(earlier.find(is_shown)),
            Key::Char('>') => self.go(later.find(|&nth| moments[nth].ends_stage)),
            Key::Char('<') => self.go(earlier.find(|&nth| moments[nth].ends_stage || nth == 0)),
            Key::Char('0') => self.go(Some(0)),
            Key::Char('$') => self.go(Some(moments.len() - 1)),
            Key::Char('x') => self.shows_rejected ^= true,
            Key::Char('}' | '{') => self.open(
                self.dungeon.with_seed(seed.wrapping_add_signed(if key == Key::Char('}') {
                    1
                } else {
                    -1
                })),
                self.depth,
            ),
            Key::Char(']') => self.open(self.dungeon.clone(), self.depth.saturating_add(1)),
            Key::Char('[') => self.open(self.dungeon.clone(), self.depth - 1),
            Key::Char('?') => self.mode = Mode::Help,
            Key::Char('q' | 'Q') => self.mode = Mode::Quit,
            Key::Escape => self.cursor = None,
            Key::Hover(spot) | Key::Click(spot) => {
                self.cursor = self.camera.and_then(|camera| camera.cell_at(spot, size))
            }
            _ => {
                let moved = key
                    .stride()
                    .map(|step| self.cursor.map_or(self.focus, |cursor| cursor + step))
                    .filter(|&pos| size.contains(pos));
                (self.cursor, self.focus) = (moved.or(self.cursor), moved.unwrap_or(self.focus));
            }
        }
    }

    fn draw_sidebar(&self, screen: &mut Screen, area: Rect) {
        let legend = self.overlay.legend(&self.still);
        let stage = self.history.moments[self.at].stage;
        let stages = self.history.stages.iter().map(|&own| match own.cmp(&stage) {
            std::cmp::Ordering::Equal => (format!("> {}", own.name()), ACCENT),
            order => (format!("  {}", own.name()), if order.is_lt() { PLAIN } else { FAINT }),
        });
        let lines: Vec<_> = match legend.split_first() {
            Some((title, rest)) => [(title.clone(), BRIGHT)]
                .into_iter()
                .chain(
                    rest.iter()
                        .flat_map(|text| wrap(text, area.size().width))
                        .map(|text| (text, PLAIN)),
                )
                .collect(),
            None => [("Stages".into(), BRIGHT)].into_iter().chain(stages).collect(),
        };
        (0..area.size().height)
            .zip(lines)
            .for_each(|(y, (text, color))| _ = screen.write(line(area, y), &text, color));
    }
}

impl App for Inspector {
    fn press(&mut self, key: Key) {
        match (&self.mode, key) {
            (Mode::Quit, _) | (_, Key::Interrupt) => self.mode = Mode::Quit,
            (Mode::Look, _) => self.act(key),
            (_, Key::Hover(_)) => {}
            _ => self.mode = Mode::Look,
        }
    }

    fn tick(&mut self, _: Duration) -> bool {
        match self.reload.as_mut().and_then(|reload| reload()) {
            Some(Ok(World::Dungeon(dungeon))) => {
                let (stage, is_last) = (
                    self.history.moments[self.at].stage,
                    self.at + 1 == self.history.moments.len(),
                );
                self.open(dungeon.with_seed(self.dungeon.seed()), self.depth);
                // Someone who was studying one stage wants to see that stage again.
                self.go(self
                    .history
                    .moments
                    .iter()
                    .rposition(|moment| moment.stage == stage)
                    .filter(|_| !is_last));
            }
            Some(Err(error)) => self.mode = Mode::Broken(error),
            _ => return false,
        }
        true
    }

    fn draw(&mut self, size: Size, has_color: bool) -> Screen {
        let (mut screen, panes, level) = (Screen::new(size), Panes::of(size), &self.still.level);
        let (camera, moment) =
            (Camera::on(self.focus, panes.map, level.size()), &self.history.moments[self.at]);
        let (looks, window) =
            (look::overview(level, false), camera.window.within(level.size().rect()));
        window.cells().for_each(|pos| camera.change(&mut screen, pos, |_| looks[pos]));
        for pos in
            self.still.changed.window(window).cells().filter(|_| self.overlay == Overlay::None)
        {
            let tint = if moment.is_rejection { WRONG } else { ACCENT };
            camera
                .change(&mut screen, pos, |look| Look { back: look.back.toward(tint, 30), ..look });
        }
        self.overlay
            .draw(&self.still, window, &mut |pos, change| camera.change(&mut screen, pos, change));
        if let Some(pos) = self.cursor {
            camera.show_cursor(&mut screen, pos, has_color);
        }
        self.draw_sidebar(&mut screen, panes.sidebar);

        let color = if moment.is_rejection { WRONG } else { BRIGHT };
        let news = wrap(&moment.text, panes.messages.size().width);
        (0..panes.messages.size().height)
            .zip(news)
            .for_each(|(y, text)| _ = screen.write(line(panes.messages, y), &text, color));
        match self.cursor {
            Some(pos) => panels::draw_note(
                &mut screen,
                panes.map,
                pos.y - camera.window.min.y,
                &self.still.account(pos),
            ),
            None => {
                _ = screen.write(
                    panes.flavour,
                    ", . step   < > by stages   s z c t m w overlays   arrows or mouse point",
                    FAINT,
                )
            }
        }
        let place = format!(
            " Depth {}  step {} of {}  {}",
            self.depth,
            self.at + 1,
            self.history.moments.len(),
            moment.stage.name()
        );
        let source = provenance(self.dungeon.share_code(), level.content().origin());
        draw_status(&mut screen, panes.status, [(place, BRIGHT)].iter().chain(&source));
        match &self.mode {
            Mode::Help => panels::draw_help(
                &mut screen,
                [("Stepping", STEPPING.into()), ("Overlays", Overlay::help())],
            ),
            Mode::Broken(error) => panels::draw_error(&mut screen, error),
            _ => {}
        }
        self.camera = Some(camera);
        screen
    }

    fn has_quit(&self) -> bool {
        self.mode == Mode::Quit
    }

    fn close(&mut self) -> String {
        format!("That was seed {}, depth {}", self.dungeon.share_code(), self.depth)
    }
}

const STEPPING: [(&str, &str); 9] = [
    (". ,", "one step on, or back"),
    ("> <", "one stage on, or back"),
    ("0 $", "the start, or the end"),
    ("x", "skip rejected tries, or not"),
    ("} {", "next seed, previous seed"),
    ("] [", "a depth down, or up"),
    ("arrows", "point at a cell; or mouse"),
    ("Esc", "stop pointing"),
    ("q", "quit"),
];
