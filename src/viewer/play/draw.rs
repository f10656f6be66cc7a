//! The game's screen: the map and its sidebar, with whatever is being asked or shown over them.

use super::keys::{self, Question};
use super::{Mode, Play, Purpose};
use crate::grid::{Pos, Size};
use crate::look::{Look, Palette};
use crate::proof::Guide;
use crate::rules;
use crate::sim::Ward;
use crate::viewer::map::Camera;
use crate::viewer::panels;
use crate::viewer::scene_view::SceneView;
use crate::viewer::screen::{ACCENT, FAINT, PLAIN, Screen, Words};
use crate::viewer::status::seed_and_origin;

impl Play {
    pub(super) fn picture(&self, size: Size, palette: Palette) -> (Screen, Camera) {
        let scene = self.scene();
        let aimed = if let Mode::Cursor(_, at) = self.mode { Some(at) } else { None };
        let view = SceneView {
            scene,
            focus: aimed.unwrap_or(scene.here()),
            cursor: self.hover.or(aimed),
            read: self.read,
            question: self.question(),
            status: self.status(),
            beat: crate::viewer::beat(self.now),
        };
        let (mut screen, camera) = view.draw(size, palette);
        if let Mode::Cursor(Purpose::Throw(_) | Purpose::Zap(_), at) = self.mode {
            for pos in self.line_of_fire(self.hover.unwrap_or(at)) {
                camera.change(&mut screen, pos, |look| Look {
                    glyph: if palette.has_color() { look.glyph } else { '*' },
                    back: look.back.toward(ACCENT, 35),
                    ..look
                });
            }
        }
        self.draw_panel(&mut screen);
        (screen, camera)
    }

    /// What is unusual about the run, and then its seed and pack.
    fn status(&self) -> Words {
        let scene = self.scene();
        let flags = [
            ("  NOT SAVED", self.recording.failure().is_some()),
            ("  files broken", self.has_broken_files),
            ("  unharmed", scene.player.ward == Ward::Harm),
            ("  marked", scene.player.is_marked),
        ];
        let mut status = Words::new();
        for (flag, is_shown) in flags {
            if is_shown {
                status.push((flag.into(), ACCENT));
            }
        }
        status.extend(seed_and_origin(self.game.source().share_code(), scene.content().origin()));
        status
    }

    /// The cells in view that a missile would cross on its way to a target.
    fn line_of_fire(&self, target: Pos) -> impl Iterator<Item = Pos> {
        let scene = self.scene();
        let range = scene.content().player.throw_range.0;
        let line = rules::line(&scene.floor.level.terrain, scene.here(), target, range);
        line.filter(move |&pos| pos != target && scene.floor.sight.has(pos))
    }

    fn draw_panel(&self, screen: &mut Screen) {
        match &self.mode {
            Mode::Help if self.is_strict() => panels::draw_help(screen, keys::strict_help()),
            Mode::Help => panels::draw_help(screen, keys::help()),
            Mode::Messages(back) => panels::draw_messages(screen, self.scene(), *back),
            Mode::Pack(verb) => self.draw_pack(screen, *verb),
            Mode::Item(slot) => self.draw_item(screen, *slot),
            Mode::Walkthrough(guide) => draw_walkthrough(screen, guide),
            Mode::Broken(error) => panels::draw_error(screen, error),
            Mode::Ending => self.draw_ending(screen),
            Mode::Play
            | Mode::Cursor(..)
            | Mode::Typing(..)
            | Mode::ConfirmStep(_)
            | Mode::ConfirmQuit
            | Mode::Following(_)
            | Mode::Quit => {}
        }
    }

    fn draw_ending(&self, screen: &mut Screen) {
        let Some(ending) = &self.scene().ending else { return };
        let footer = if self.is_strict() {
            "Q quits. Esc shows the map."
        } else {
            "Q quits. R plays it again, } the next seed. - undoes. Esc shows the map."
        };
        panels::draw_ending(screen, self.scene(), ending, &self.whereabouts(), footer);
    }

    /// The question that is being asked.
    fn question(&self) -> Option<String> {
        let scene = self.scene();
        let question = match &self.mode {
            Mode::Typing(Question::Seed, typed) => format!("Seed, then Enter: {typed}_"),
            Mode::Typing(Question::Depth, typed) => format!("Depth, then Enter: {typed}_"),
            Mode::Typing(Question::Name, typed) => {
                let offers = self.offers(typed).join(", ");
                format!("Place what? {typed}_   Enter takes the first of: {offers}")
            }
            Mode::Cursor(purpose, at) => {
                let deed = match purpose {
                    Purpose::Look => "goes there",
                    Purpose::Throw(_) => "throws",
                    Purpose::Zap(_) => "fires",
                    Purpose::Teleport => "teleports",
                    Purpose::Place(_) => "places it",
                };
                format!(
                    "{at}  Move the cursor, or Tab to the next thing. Enter {deed}; Esc does not."
                )
            }
            // Not `y`: that is a walking key, and could be struck by accident.
            Mode::ConfirmStep(step) => {
                let tile = scene.floor.top_tile(scene.here() + *step).name();
                format!("Step into the {tile}? Enter does, and any other key does not.")
            }
            Mode::ConfirmQuit => {
                "The run could not be saved. S tries again, and Q quits without it.".into()
            }
            Mode::Following(guide) => {
                let (steps, done) = guide.progress();
                format!("{} Any key stops.", steps.get(done)?.text)
            }
            Mode::Play if scene.ending.is_some() => "The run is over. Q quits.".into(),
            _ => return None,
        };
        Some(question)
    }

    /// The first few rows that could be placed by what has been typed.
    fn offers(&self, typed: &str) -> Vec<String> {
        const FEW: usize = 4;
        let content = self.scene().content();
        let rows = self.placeable(typed).into_iter().take(FEW);
        rows.map(|row| format!("{} {}", row.word(), content.info(row).key())).collect()
    }
}

fn draw_walkthrough(screen: &mut Screen, guide: &Guide) {
    let (steps, _) = guide.progress();
    let mut lines = Vec::new();
    for (step, number) in steps.iter().zip(1..) {
        lines.extend(panels::prose(&format!("{number}. {}", step.text), PLAIN));
    }
    if lines.len() > panels::most_lines(screen) {
        lines.truncate(panels::most_lines(screen) - 1);
        lines.push(vec![("`undercroft solve` prints the rest.".into(), FAINT)]);
    }
    panels::draw(screen, "Walkthrough", &lines, "W follows it. Any other key closes this.");
}
