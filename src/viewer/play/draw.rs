//! The game's screen: the map and its sidebar, with whatever is being asked or shown over them.

use super::keys::Question;
use super::{Mode, Play, Purpose, travel};
use crate::grid::{Pos, Size};
use crate::look::Palette;
use crate::rules;
use crate::sim::{Deed, LevelSource, Ward};
use crate::viewer::describe;
use crate::viewer::map::Mark;
use crate::viewer::scene_view::{Pointing, SceneView};
use crate::viewer::screen::{ACCENT, Screen, Words};
use crate::viewer::sidebar::Buttons;
use crate::viewer::status::seed_and_origin;

const BUTTONS: Buttons = &[('x', "explore"), ('Z', "rest"), ('i', "pack"), ('m', "levels")];

impl Play {
    pub(super) fn picture(&self, size: Size, palette: Palette) -> (Screen, Pointing) {
        let scene = self.scene();
        let (aimed, shows_cards) = match self.mode {
            Mode::Cursor(purpose, at) => (Some(at), matches!(purpose, Purpose::Look)),
            Mode::Offer(lead) => (None, lead.deed == Deed::Lift || self.hover.is_some()),
            _ => (None, matches!(self.mode, Mode::Play)),
        };
        let offered = if let Mode::Offer(lead) = self.mode { Some(lead.at) } else { None };
        // With no colours, the cursor would hide what is offered.
        let cursor =
            self.hover.or(aimed).or(offered.filter(|_| shows_cards || palette.has_color()));
        let view = SceneView {
            scene,
            focus: aimed.unwrap_or(scene.here()),
            cursor,
            shows_cards,
            marks: self.marks(self.hover.or(aimed)),
            read: self.read,
            question: self.question(),
            status: self.status(),
            buttons: BUTTONS,
            beat: crate::viewer::beat(self.now),
        };
        view.draw(size, palette)
    }

    /// The way that was just walked, the way to the cursor or the line of fire, and what is flying.
    fn marks(&self, cursor: Option<Pos>) -> Vec<Mark> {
        let scene = self.scene();
        let mut marks = Vec::from_iter(self.visit.footsteps.iter().map(|&at| Mark::footstep(at)));
        if self.shows_stealth {
            let exposed = scene.exposure();
            marks.extend(
                exposed.cells().filter(|&pos| scene.floor.sight.has(pos)).map(Mark::exposure),
            );
        }
        let path = match (&self.mode, cursor) {
            (Mode::Cursor(Purpose::Throw(_) | Purpose::Zap(_), _), Some(at)) => {
                self.line_of_fire(at)
            }
            (Mode::Cursor(Purpose::Look, _) | Mode::Play | Mode::Offer(_), Some(at)) => {
                travel::path_to(scene, at)
            }
            (Mode::Play | Mode::Offer(_), None) if self.is_interrupted() => {
                self.destination().map(|at| travel::path_to(scene, at)).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        marks.extend(path.into_iter().map(Mark::path));
        marks.extend(self.motion.marks(self.now));
        marks
    }

    /// Whether the last key set out on a journey, and something has cut it short.
    fn is_interrupted(&self) -> bool {
        self.bound_for.is_some() && !self.visit.footsteps.is_empty()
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
    fn line_of_fire(&self, target: Pos) -> Vec<Pos> {
        let scene = self.scene();
        let range = scene.content().player.throw_range.0;
        let line = rules::line(&scene.floor.level.terrain, scene.here(), target, range);
        line.filter(|&pos| pos != target && scene.floor.sight.has(pos)).collect()
    }

    /// The question that is being asked.
    fn question(&self) -> Option<String> {
        let scene = self.scene();
        let outline = self.game.source().outline();
        let question = match &self.mode {
            Mode::Typing(Question::Seed, typed) => format!("Seed, then Enter: {typed}_"),
            Mode::Typing(Question::Depth, typed) => {
                format!("Depth or address, then Enter: {typed}_")
            }
            Mode::Typing(Question::Name, typed) => {
                let offers = self.offers(typed).join(", ");
                format!("Place what? {typed}_   Enter takes the first of: {offers}")
            }
            Mode::Cursor(purpose, at) => {
                let deed = match purpose {
                    Purpose::Look => match scene.lead_at(*at) {
                        Some(lead) => describe::lead_deed(scene, outline, lead),
                        None => "goes there".into(),
                    },
                    Purpose::Throw(_) => "throws".into(),
                    Purpose::Zap(_) => "fires".into(),
                    Purpose::Teleport => "teleports".into(),
                    Purpose::Place(_) => "places it".into(),
                };
                format!("{at}  Enter {deed}. Tab: the next thing. Esc: back.")
            }
            // Not `y`: that is a walking key, and could be struck by accident.
            Mode::Confirm(question, _) => {
                format!("{question} Enter does, and any other key does not.")
            }
            Mode::Offer(lead) if lead.deed == Deed::Fight => {
                let is_near = lead.is_done_from(scene, scene.here());
                let verb = if is_near { "strikes" } else { "goes for" };
                let journey = if self.is_interrupted() { " G goes on." } else { "" };
                format!("Enter {verb} the {}.{journey}", describe::lead_name(scene, *lead))
            }
            Mode::Offer(lead) => {
                let deed = describe::lead_deed(scene, outline, *lead);
                format!("Enter {deed}. x goes on to the next thing.")
            }
            Mode::ConfirmQuit => {
                "The run could not be saved. S tries again, and Q quits without it.".into()
            }
            Mode::Following(guide) => {
                let (steps, done) = guide.progress();
                format!("{} Any key stops.", steps.get(done)?.text)
            }
            Mode::Play if scene.ending.is_some() => {
                "The run is over. Esc tells its story, and Q quits.".into()
            }
            Mode::Play if self.is_interrupted() => "G goes on.".into(),
            Mode::Play | Mode::Menu(_) | Mode::Quit | Mode::Left => return None,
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
