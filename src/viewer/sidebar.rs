//! The player's condition, and what is worth their notice: in a column beside the map, or on a narrow
//! screen in a strip below it.

use super::Key;
use super::describe::{self, mood_word};
use super::listing::{Entry, Subject};
use super::screen::{
    ACCENT, BRIGHT, FAINT, PANEL, PLAIN, POINTED, Screen, Target, WRONG, Words, length, line,
    wrap_words,
};
use crate::content::Color;
use crate::grid::{Pos, Rect, Size};
use crate::sim::{Body, Scene};

const HEALTH: Color = Color::hex(0x2c5a48);
pub const WOUND: Color = Color::hex(0xa82424);
const FOOD: Color = Color::hex(0x54482c);

/// Keys that can be clicked, each with what it does.
pub type Buttons = &'static [(char, &'static str)];

/// What is listed, and how.
pub struct Sidebar<'a> {
    pub scene: &'a Scene,
    pub entries: Vec<Entry<'a>>,
    /// The cell that is being looked at.
    pub cursor: Option<Pos>,
    pub buttons: Buttons,
}

/// One line of the column.
enum Line {
    Text(Words),
    /// Text over a bar that is filled to `part` in `whole`.
    Bar {
        text: String,
        part: i32,
        whole: i32,
        fill: Color,
    },
}

/// Whether someone is near enough to death to be warned.
pub fn is_badly_hurt(body: &Body) -> bool {
    body.health * 3 < body.full
}

impl Sidebar<'_> {
    /// Draws as many whole entries as fit, and says how many more there are.
    pub fn draw_column(&self, screen: &mut Screen, mut area: Rect) {
        const BUTTONS_TO_A_LINE: usize = 2;
        for buttons in self.buttons.chunks(BUTTONS_TO_A_LINE).rev() {
            area.end.y = (area.end.y - 1).max(area.min.y);
            draw_buttons(screen, line(area, area.size().height), buttons);
        }
        let Size { width, height } = area.size();
        let mut y = 0;
        for own in self.player_lines(width) {
            own.draw(screen, line(area, y));
            y += 1;
        }
        screen.add_hotspot(Rect::new(area.min, Size::new(width, y)), Target::Key(Key::Char('c')));
        let mut last = None;
        for (nth, entry) in self.entries.iter().enumerate() {
            let before = lines_between(last, entry.subject);
            let lines = self.entry_lines(entry, width);
            let top = y + before.len() as i32;
            let bottom = top + lines.len() as i32;
            if bottom >= height {
                let place = line(area, y.min(height - 1));
                screen.write(place, &format!("{} more: Tab", self.entries.len() - nth), FAINT);
                screen.add_hotspot(place, Target::Key(Key::Tab));
                return;
            }
            let place = Rect::new(line(area, top).min, Size::new(width, bottom - top));
            if self.cursor == Some(entry.at) {
                screen.fill(place, POINTED);
            }
            for own in before.iter().chain(&lines) {
                own.draw(screen, line(area, y));
                y += 1;
            }
            screen.put(place.min, entry.look);
            screen.add_hotspot(place, Target::Cell(entry.at));
            last = Some(entry.subject);
        }
    }

    fn player_lines(&self, width: i32) -> Vec<Line> {
        let scene = self.scene;
        let player = &scene.player;
        let content = scene.content();
        let glyph = (format!("{} ", content.player.glyph.0), content.player.color);
        let mut name = vec![glyph, ("you".into(), BRIGHT)];
        if is_badly_hurt(&player.body) {
            name.push(("  LOW HEALTH".into(), WRONG));
        }
        let mut lines = vec![Line::Text(name), health_bar(&player.body, "health")];
        if let Some(word) = hunger_word(scene) {
            let fill = if player.is_hungry(content) { WOUND } else { FOOD };
            let whole = content.hunger.full.0;
            lines.push(Line::Bar { text: word.into(), part: player.nutrition, whole, fill });
        }
        for text in describe::brief_figures(scene) {
            lines.extend(detail(&text, FAINT, width));
        }
        lines.extend(self.state_lines(&player.body, width));
        lines
    }

    fn entry_lines(&self, entry: &Entry, width: i32) -> Vec<Line> {
        let color = if matches!(entry.subject, Subject::Object) { PLAIN } else { BRIGHT };
        let name = wrap_words(&[(format!("  {}", entry.name), color)], width, 2);
        let mut lines = Vec::from_iter(name.into_iter().map(Line::Text));
        if let Subject::Creature(creature) = entry.subject {
            lines.push(health_bar(&creature.body, mood_word(self.scene, creature)));
            lines.extend(self.state_lines(&creature.body, width));
        }
        lines
    }

    /// Each state that a body is in, with the turns that are left of it.
    fn state_lines(&self, body: &Body, width: i32) -> Vec<Line> {
        let scene = self.scene;
        let mut lines = Vec::new();
        for (&state, last_turn) in &body.states {
            let turns_left = last_turn.saturating_sub(scene.turn);
            lines.extend(detail(
                &format!("{} ({turns_left})", scene.content()[state].name()),
                ACCENT,
                width,
            ));
        }
        lines
    }

    /// Draws as many whole entries as fit side by side. `shown` is the part of the map on the screen.
    pub fn draw_strip(&self, screen: &mut Screen, mut area: Rect, shown: Rect) {
        const ROOM_FOR_THE_COUNT: i32 = 4;
        if self.entries.is_empty() {
            draw_buttons(screen, area, self.buttons);
        }
        let is_foe = |entry: &&Entry| matches!(entry.subject, Subject::Creature(_));
        let wanted = self
            .entries
            .iter()
            .filter(is_foe)
            .map(|entry| length(&self.in_strip(entry, shown, true)) + 1);
        let are_named = wanted.sum::<i32>() + ROOM_FOR_THE_COUNT <= area.size().width;
        for (nth, entry) in self.entries.iter().enumerate() {
            let words = self.in_strip(entry, shown, are_named);
            if length(&words) + ROOM_FOR_THE_COUNT > area.size().width {
                screen.write(area, &format!("+{}", self.entries.len() - nth), FAINT);
                screen.add_hotspot(area, Target::Key(Key::Tab));
                return;
            }
            let place = Rect::new(area.min, Size::new(length(&words), 1));
            screen.fill(place, if self.cursor == Some(entry.at) { POINTED } else { PANEL });
            if let Subject::Creature(creature) = entry.subject {
                let body = &creature.body;
                fill_bar(screen, place, body.health, body.full, color_of_health(body));
            }
            screen.write_words(place, &words);
            screen.add_hotspot(place, Target::Cell(entry.at));
            area.min.x += length(&words) + 1;
        }
    }

    /// An entry in a few words, with an arrow if it is off the screen. In a crowd, creatures go by
    /// their glyphs and their health alone.
    fn in_strip(&self, entry: &Entry, shown: Rect, is_named: bool) -> Words {
        let text = match entry.subject {
            Subject::Creature(creature) => {
                let health = format!("{}/{}", creature.body.health, creature.body.full);
                let mood = mood_word(self.scene, creature);
                if is_named { format!("{} {health} {mood}", entry.name) } else { health }
            }
            Subject::Lead | Subject::Object => entry.name.clone(),
        };
        let arrow = match entry.at {
            Pos { y, .. } if y < shown.min.y => " ↑",
            Pos { y, .. } if y >= shown.end.y => " ↓",
            Pos { x, .. } if x < shown.min.x => " ←",
            Pos { x, .. } if x >= shown.end.x => " →",
            _ => "",
        };
        let color = if matches!(entry.subject, Subject::Creature(_)) { BRIGHT } else { PLAIN };
        vec![
            (format!("{} ", entry.look.glyph), entry.look.color),
            (text, color),
            (arrow.into(), ACCENT),
        ]
    }
}

/// The gap and the heading that come before an entry.
fn lines_between(last: Option<Subject>, next: Subject) -> Vec<Line> {
    let heading =
        |text: &str| vec![Line::Text(Words::new()), Line::Text(vec![(text.into(), FAINT)])];
    match (last, next) {
        (None, Subject::Creature(_)) => vec![Line::Text(Words::new())],
        (_, Subject::Creature(_))
        | (Some(Subject::Lead), Subject::Lead)
        | (Some(Subject::Object), Subject::Object) => Vec::new(),
        (_, Subject::Lead) => heading("Within reach"),
        (_, Subject::Object) => heading("In view"),
    }
}

fn detail(text: &str, color: Color, width: i32) -> impl Iterator<Item = Line> + use<> {
    wrap_words(&[(format!(" {text}"), color)], width, 1).into_iter().map(Line::Text)
}

fn draw_buttons(screen: &mut Screen, area: Rect, buttons: &[(char, &str)]) {
    const WIDTH: i32 = 10;
    for (nth, &(key, label)) in (0..).zip(buttons) {
        let place = Rect::new(area.min + Pos::new(nth * WIDTH, 0), Size::new(WIDTH, 1));
        screen.write_words(place, &[(key.into(), ACCENT), (format!(" {label}"), FAINT)]);
        screen.add_hotspot(place, Target::Key(Key::Char(key)));
    }
}

/// The player's condition, for a screen with no sidebar.
pub fn in_brief(scene: &Scene) -> Words {
    let body = &scene.player.body;
    let content = scene.content();
    let mut words = vec![(format!("  {}/{}", body.health, body.full), BRIGHT)];
    if is_badly_hurt(body) {
        words.push((" LOW HEALTH".into(), BRIGHT));
    }
    if let Some(word) = hunger_word(scene)
        && scene.player.is_hungry(content)
    {
        words.push((format!(" {word}"), ACCENT));
    }
    for (&state, last_turn) in &body.states {
        let turns_left = last_turn.saturating_sub(scene.turn);
        words.push((format!(" {} ({turns_left})", content[state].name()), ACCENT));
    }
    words
}

impl Line {
    fn draw(&self, screen: &mut Screen, area: Rect) {
        match self {
            Line::Text(words) => screen.write_words(area, words),
            Line::Bar { text, part, whole, fill } => {
                screen.fill(area, PANEL);
                fill_bar(screen, area, *part, *whole, *fill);
                screen.write(area, &format!(" {text}"), BRIGHT);
            }
        }
    }
}

fn fill_bar(screen: &mut Screen, area: Rect, part: i32, whole: i32, fill: Color) {
    let width = area.size().width as u64;
    let filled = (part.max(0) as u64 * width).div_ceil(whole.max(1) as u64);
    screen.fill(Rect::new(area.min, Size::new(filled.min(width) as i32, 1)), fill);
}

fn color_of_health(body: &Body) -> Color {
    if is_badly_hurt(body) { WOUND } else { HEALTH }
}

fn health_bar(body: &Body, word: &str) -> Line {
    Line::Bar {
        text: format!("{word} {}/{}", body.health, body.full),
        part: body.health,
        whole: body.full,
        fill: color_of_health(body),
    }
}

/// None if the pack has no hunger.
fn hunger_word(scene: &Scene) -> Option<&'static str> {
    if scene.content().hunger.full.0 <= 0 {
        None
    } else if scene.player.nutrition == 0 {
        Some("starving")
    } else if scene.player.is_hungry(scene.content()) {
        Some("hungry")
    } else {
        Some("fed")
    }
}
