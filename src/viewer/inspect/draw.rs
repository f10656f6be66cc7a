//! The inspector's screen.

use super::Inspector;
use super::history::BuildStep;
use super::overlay::Overlay;
use crate::content::Color;
use crate::grid::{Rect, Size};
use crate::look::{self, Look, Palette};
use crate::viewer::map::Camera;
use crate::viewer::panels::{self, HelpColumn};
use crate::viewer::panes::Panes;
use crate::viewer::screen::{ACCENT, BRIGHT, FAINT, PLAIN, Screen, WRONG, wrap_in_color};
use crate::viewer::status;
use std::cmp::Ordering;

const KEYS_IN_BRIEF: &str =
    ", . step   < > by stages   p s z c t m w overlays   arrows or mouse point";

impl Inspector {
    /// The screen, and where the map lies on it.
    pub(super) fn draw_screen(&self, size: Size, palette: Palette) -> (Screen, Camera) {
        let panes = Panes::of(size);
        let camera = Camera::on(self.focus, panes.map, self.snapshot.level.size());
        let mut screen = Screen::new(size);

        self.draw_map(&mut screen, camera);
        if let Some(area) = panes.sidebar {
            screen.write_lines(area, &self.sidebar_lines(area.size().width));
        }
        self.draw_step_text(&mut screen, panes.messages);
        if let Some(pos) = self.cursor {
            camera.show_cursor(&mut screen, pos, palette);
            let row = pos.y - camera.window.min.y;
            panels::draw_note(&mut screen, panes.map, row, &self.snapshot.describe_cell(pos));
        } else {
            screen.write(panes.description, KEYS_IN_BRIEF, FAINT);
        }
        self.draw_status(&mut screen, panes.status);
        (screen, camera)
    }

    fn shown_step(&self) -> &BuildStep {
        &self.history.steps[self.step]
    }

    /// The level, under the overlay; or with none, with the last step's changes tinted.
    fn draw_map(&self, screen: &mut Screen, camera: Camera) {
        let level = &self.snapshot.level;
        let looks = look::overview(level);
        let window = camera.window.within(level.size().rect());
        for pos in window.cells() {
            camera.change(screen, pos, |_| looks[pos]);
        }
        if let Some(overlay) = self.overlay {
            overlay.draw(screen, camera, &self.snapshot);
            return;
        }
        let tint = if self.shown_step().is_rejection { WRONG } else { ACCENT };
        for pos in self.snapshot.changed.window(window).cells() {
            camera.change(screen, pos, |look| Look { back: look.back.toward(tint, 30), ..look });
        }
    }

    /// The overlay's legend; or with none, the list of stages.
    fn sidebar_lines(&self, width: i32) -> Vec<(String, Color)> {
        if let Some(overlay) = self.overlay {
            let mut lines = vec![(overlay.title().into(), BRIGHT)];
            for text in overlay.legend(&self.snapshot) {
                lines.extend(wrap_in_color(&text, width, PLAIN));
            }
            return lines;
        }
        let mut lines = vec![("Stages".into(), BRIGHT)];
        for stage in &self.history.stages {
            let (pointer, color) = match stage.cmp(&self.shown_step().stage) {
                Ordering::Less => (' ', PLAIN),
                Ordering::Equal => ('>', ACCENT),
                Ordering::Greater => (' ', FAINT),
            };
            lines.push((format!("{pointer} {}", stage.name()), color));
        }
        lines
    }

    fn draw_step_text(&self, screen: &mut Screen, area: Rect) {
        let step = self.shown_step();
        let color = if step.is_rejection { WRONG } else { BRIGHT };
        let lines = wrap_in_color(&step.text, area.size().width, color);
        // A long text runs on over the map.
        let area = Rect::new(area.min, Size::new(area.size().width, lines.len() as i32));
        screen.fill(area, Look::BLANK.back);
        screen.write_lines(area, &lines);
    }

    fn draw_status(&self, screen: &mut Screen, area: Rect) {
        let place = format!(
            " Depth {}  step {} of {}  {}",
            self.address.text(self.dungeon.content()),
            self.step + 1,
            self.history.steps.len(),
            self.shown_step().stage.name()
        );
        let origin = self.dungeon.content().origin();
        let mut words = vec![(place, BRIGHT)];
        words.extend(status::seed_and_origin(self.dungeon.share_code(), origin));
        status::draw(screen, area, &words);
    }
}

pub(super) fn help() -> [HelpColumn; 2] {
    let stepping = vec![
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
    let overlays = Overlay::ALL.map(|overlay| (overlay.key(), overlay.title()));
    [
        HelpColumn { heading: "Stepping", lines: stepping },
        HelpColumn { heading: "Overlays", lines: overlays.into() },
    ]
}
