//! The game's screen: the scene, with whatever is being asked or shown over it.

use super::keys::{self, Question, Verb};
use super::prompt::SLOTS;
use super::{Mode, Play, Purpose};
use crate::grid::{Pos, Size};
use crate::look::{Look, Palette};
use crate::proof::Guide;
use crate::rules;
use crate::sim::{Thing, Ward};
use crate::viewer::map::Camera;
use crate::viewer::panels;
use crate::viewer::scene_view::SceneView;
use crate::viewer::screen::{ACCENT, BRIGHT, FAINT, PLAIN, Screen, Words};
use crate::viewer::status::seed_and_origin;

impl Play {
    pub(super) fn picture(&self, size: Size, palette: Palette) -> (Screen, Camera) {
        let (scene, player) = (self.scene(), &self.scene().player);
        let aimed = if let Mode::Cursor(_, at) = self.mode { Some(at) } else { None };
        let marks = [
            ("  NOT SAVED", self.is_unsaved),
            ("  files broken", self.is_stale),
            ("  unharmed", player.ward == Ward::Harm),
            ("  marked", player.is_marked),
        ];
        let mut status: Vec<_> = marks
            .into_iter()
            .filter(|mark| mark.1)
            .map(|(mark, _)| (mark.into(), ACCENT))
            .collect();
        status.extend(seed_and_origin(self.game.source().share_code(), scene.content().origin()));
        let (focus, cursor) = (aimed.unwrap_or(scene.here()), self.hover.or(aimed));
        let view = SceneView {
            scene,
            focus,
            cursor,
            read: self.read,
            question: self.question(),
            status,
            beat: crate::viewer::beat(self.now),
        };
        let (mut screen, camera) = view.draw(size, palette);
        match &self.mode {
            Mode::Cursor(Purpose::Throw(_) | Purpose::Zap(_), at) => {
                let target = cursor.unwrap_or(*at);
                let way = rules::line(
                    &scene.floor.level.terrain,
                    scene.here(),
                    target,
                    scene.content().player.throw_range.0,
                );
                way.filter(|&pos| pos != target && scene.floor.sight.has(pos))
                    .for_each(|pos| mark_way(&mut screen, camera, pos, palette));
            }
            Mode::Help if self.terms.is_strict => {
                panels::draw_help(&mut screen, keys::strict_help())
            }
            Mode::Help => panels::draw_help(&mut screen, keys::help()),
            Mode::Messages(back) => panels::draw_messages(&mut screen, scene, *back),
            Mode::Pack(verb) => self.draw_pack(&mut screen, *verb),
            Mode::Item(slot) => self.draw_item(&mut screen, *slot),
            Mode::Walkthrough(guide) => draw_walkthrough(&mut screen, guide),
            Mode::Broken(error) => panels::draw_error(&mut screen, error),
            Mode::Ending => {
                let footer = if self.terms.is_strict {
                    "Q quits. Esc shows the map."
                } else {
                    "Q quits. R plays it again, } the next seed. - undoes. Esc shows the map."
                };
                if let Some(ending) = &scene.ending {
                    panels::draw_ending(&mut screen, scene, ending, &self.whereabouts(), footer);
                }
            }
            _ => {}
        }
        (screen, camera)
    }

    /// The question that is being asked.
    fn question(&self) -> Option<String> {
        let (scene, content) = (self.scene(), self.scene().content());
        Some(match &self.mode {
            Mode::Typing(Question::Seed, typed) => format!("Seed, then Enter: {typed}_"),
            Mode::Typing(Question::Depth, typed) => format!("Depth, then Enter: {typed}_"),
            Mode::Typing(Question::Name, typed) => {
                let names: Vec<_> = self
                    .placeable(typed)
                    .iter()
                    .take(4)
                    .map(|&row| format!("{} {}", row.word(), content.head(row).key()))
                    .collect();
                format!("Place what? {typed}_   Enter takes the first of: {}", names.join(", "))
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
            Mode::Confirm(step) => format!(
                "Step into the {}? Enter does, and any other key does not.",
                scene.floor.top_tile(scene.here() + *step).name()
            ),
            Mode::Following(guide) => {
                let (steps, done) = guide.progress();
                format!("{} Any key stops.", steps.get(done)?.text)
            }
            Mode::Play if scene.ending.is_some() => "The run is over. Q quits.".into(),
            _ => return None,
        })
    }

    fn draw_pack(&self, screen: &mut Screen, verb: Verb) {
        let (content, player) = (self.scene().content(), &self.scene().player);
        let title = match verb {
            Verb::Look => "Your pack",
            Verb::Apply => "Use what?",
            Verb::Equip => "Wear, wield or put away what?",
            Verb::Drop => "Put down what?",
            Verb::Throw => "Throw what?",
            Verb::Receive(_) => "Use it on what?",
        };
        let listed = player
            .pack
            .iter()
            .zip(SLOTS.chars())
            .enumerate()
            .filter(|&(slot, _)| self.suits(verb, slot));
        let lines: Vec<Words> = listed
            .map(|(_, (thing, letter))| {
                let look = Look::BLANK.with_item(&thing.goods, content);
                let charges = thing
                    .charges(content)
                    .map(|[left, most]| format!(" [{left}/{most}]"))
                    .unwrap_or_default();
                let worn = if thing.is_worn { " (in use)" } else { "" };
                vec![
                    (format!("{letter} "), ACCENT),
                    (format!("{} ", look.glyph), look.color),
                    (thing.goods.name(content) + &charges, PLAIN),
                    (worn.into(), BRIGHT),
                ]
            })
            .collect();
        let footer = if lines.is_empty() {
            "You have nothing of the kind. Any key closes this."
        } else {
            "A letter chooses. Esc closes this."
        };
        panels::draw(screen, title, &lines, footer);
    }

    fn draw_item(&self, screen: &mut Screen, slot: usize) {
        let (content, thing) = (self.scene().content(), &self.scene().player.pack[slot]);
        let mut lines = panels::prose(&content[thing.goods.kind].text, PLAIN);
        lines.push(Vec::new());
        lines.extend(self.figures(thing).iter().flat_map(|figure| panels::prose(figure, ACCENT)));
        let verbs = [
            (Verb::Apply, "a uses it. "),
            (Verb::Equip, "e wears it. "),
            (Verb::Throw, "t throws it. "),
            (Verb::Drop, "d puts it down."),
        ];
        let footer: String = verbs
            .into_iter()
            .filter(|&(verb, _)| self.suits(verb, slot))
            .map(|(_, text)| text)
            .collect();
        panels::draw(screen, &crate::sim::capitalized(&thing.goods.name(content)), &lines, &footer);
    }

    /// What an item is good for, in numbers.
    fn figures(&self, thing: &Thing) -> Vec<String> {
        let (content, player, goods) = (self.scene().content(), &self.scene().player, &thing.goods);
        let kind = &content[goods.kind];
        let states: Vec<_> = kind.states.iter().map(|&state| content[state].name()).collect();
        let figures = [
            player
                .harm_of(content, goods)
                .map(|[least, most]| format!("In your hands it does {least} to {most} harm.")),
            (kind.defence.0 > 0)
                .then(|| format!("On you it gives {} armor.", player.defence_of(content, goods))),
            (kind.strength.0 > 0).then(|| {
                format!(
                    "It asks for {} strength, and you have {}.",
                    kind.strength.0,
                    player.might(content)
                )
            }),
            (!states.is_empty())
                .then(|| format!("While it is in use, you are {}.", states.join(" and "))),
            thing.charges(content).map(|[left, most]| format!("It has {left} of {most} charges.")),
            kind.charges
                .as_ref()
                .filter(|it| it.every.0 > 0)
                .map(|it| format!("One comes back every {} turns.", it.every.0)),
            (kind.nutrition.0 > 0)
                .then(|| format!("It would keep you going for {} turns.", kind.nutrition.0)),
            (kind.value.0 > 0).then(|| {
                format!(
                    "It adds {} to your score.",
                    i64::from(kind.value.0) * i64::from(goods.quantity)
                )
            }),
        ];
        figures.into_iter().flatten().collect()
    }
}

fn mark_way(screen: &mut Screen, camera: Camera, pos: Pos, palette: Palette) {
    camera.change(screen, pos, |look| Look {
        glyph: if palette.has_color() { look.glyph } else { '*' },
        back: look.back.toward(ACCENT, 35),
        ..look
    });
}

fn draw_walkthrough(screen: &mut Screen, guide: &Guide) {
    let steps = guide
        .progress()
        .0
        .iter()
        .zip(1..)
        .flat_map(|(step, number)| panels::prose(&format!("{number}. {}", step.text), PLAIN));
    let mut lines: Vec<_> = steps.collect();
    if lines.len() > panels::most_lines(screen) {
        lines.truncate(panels::most_lines(screen) - 1);
        lines.push(vec![("`undercroft solve` prints the rest.".into(), FAINT)]);
    }
    panels::draw(screen, "Walkthrough", &lines, "W follows it. Any other key closes this.");
}
