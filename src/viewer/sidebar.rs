//! The player's condition, and then what is in view, nearest first.

use super::screen::{ACCENT, BRIGHT, FAINT, PANEL, PLAIN, Screen, Words, line, wrap};
use crate::content::{Color, Layer, Traits};
use crate::grid::{Pos, Rect, Size};
use crate::look::Look;
use crate::sim::{Body, Creature, Floor, Mood, Scene, Side};
use std::collections::BTreeSet;

const HEALTH: Color = Color::hex(0x2c5a48);
const WOUND: Color = Color::hex(0x902828);
const FOOD: Color = Color::hex(0x54482c);

/// Draws as many whole entries as fit.
pub fn draw(screen: &mut Screen, area: Rect, scene: &Scene) {
    let mut entries = vec![player_entry(scene)];
    entries.extend(creature_entries(scene));
    entries.extend(object_entries(scene));

    let name_area = Rect { min: area.min + Pos::new(2, 0), ..area };
    let mut y = 0;
    for entry in entries {
        let name_lines = wrap(&entry.name, name_area.size().width);
        if y + (name_lines.len() + entry.details.len()) as i32 > area.size().height {
            break;
        }
        let is_creature = !entry.details.is_empty();
        let name_color = if is_creature { BRIGHT } else { PLAIN };
        screen.put(line(area, y).min, entry.look);
        for text in name_lines {
            screen.write(line(name_area, y), &text, name_color);
            y += 1;
        }
        for detail in &entry.details {
            detail.draw(screen, line(area, y));
            y += 1;
        }
        if is_creature {
            y += 1;
        }
    }
}

/// The player's condition, for a screen with no sidebar.
pub fn in_brief(scene: &Scene) -> Words {
    let body = &scene.player.body;
    let content = scene.content();
    let mut words = vec![(format!("  {}/{}", body.health, body.full), BRIGHT)];
    if let Some(word) = hunger_word(scene)
        && scene.player.is_hungry(content)
    {
        words.push((format!(" {word}"), ACCENT));
    }
    for &state in body.states.keys() {
        words.push((format!(" {}", content[state].name()), ACCENT));
    }
    words
}

/// One thing in the list.
struct Entry {
    at: Pos,
    look: Look,
    name: String,
    /// Only creatures have any.
    details: Vec<Detail>,
}

/// One line of an entry, under its name.
enum Detail {
    Text {
        text: String,
        color: Color,
    },
    /// Text over a bar that is filled to `part` in `whole`.
    Bar {
        text: String,
        part: i32,
        whole: i32,
        fill: Color,
    },
}

impl Detail {
    fn draw(&self, screen: &mut Screen, area: Rect) {
        match self {
            Detail::Text { text, color } => {
                screen.write(area, &format!(" {text}"), *color);
            }
            Detail::Bar { text, part, whole, fill } => {
                let width = area.size().width as u64;
                let filled = ((*part).max(0) as u64 * width).div_ceil((*whole).max(1) as u64);
                screen.fill(area, PANEL);
                screen.fill(Rect::new(area.min, Size::new(filled.min(width) as i32, 1)), *fill);
                screen.write(area, &format!(" {text}"), BRIGHT);
            }
        }
    }
}

fn player_entry(scene: &Scene) -> Entry {
    let player = &scene.player;
    let content = scene.content();
    let mut details = vec![health_bar(&player.body, "health")];
    if let Some(word) = hunger_word(scene) {
        details.push(Detail::Bar {
            text: word.into(),
            part: player.nutrition,
            whole: content.hunger.full.0,
            fill: if player.is_hungry(content) { WOUND } else { FOOD },
        });
    }
    if content.player.strength.0 > 0 {
        let text = format!("str {}  armor {}", player.might(content), player.armor(content));
        details.push(Detail::Text { text, color: FAINT });
    }
    details.extend(state_details(scene, &player.body));
    let look = Look::BLANK.with(content.player.glyph.0, content.player.color);
    Entry { at: scene.here(), look, name: "you".into(), details }
}

/// The creatures in view, nearest first.
fn creature_entries(scene: &Scene) -> Vec<Entry> {
    let content = scene.content();
    let mut entries = Vec::new();
    for creature in scene.floor.crowd.iter() {
        if !scene.sees(creature) || !scene.floor.sight.has(creature.body.at) {
            continue;
        }
        let mut details = vec![health_bar(&creature.body, mood_word(scene, creature))];
        details.extend(state_details(scene, &creature.body));
        entries.push(Entry {
            at: creature.body.at,
            look: Look::BLANK.with_monster(&creature.monster, content),
            name: creature.monster.name(content),
            details,
        });
    }
    entries.sort_by_key(|entry| entry.at.distance_squared(scene.here()));
    entries
}

/// The items and notable fixtures in view, nearest first, and each name once.
fn object_entries(scene: &Scene) -> Vec<Entry> {
    let floor = &scene.floor;
    let content = scene.content();
    let mut entries = Vec::new();
    for (at, thing) in floor.things.iter() {
        if floor.sight.has(*at) {
            let look = Look::BLANK.with_item(&thing.goods, content);
            let name = scene.label(thing).name(content);
            entries.push(Entry { at: *at, look, name, details: Vec::new() });
        }
    }
    for at in floor.sight.cells().cells().filter(|&at| is_notable_fixture(scene, at)) {
        // By itself, whatever drifts over it.
        let cell = floor.level.terrain.cell(at).without(content, Layer::Gas);
        let tiles = cell.tiles().map(|tile| floor.seeming(at, tile));
        let look = Look::of_tiles(&floor.level, at, tiles, 0);
        let name = content[floor.seeming(at, cell.top())].name();
        entries.push(Entry { at, look, name, details: Vec::new() });
    }
    entries.sort_by_key(|entry| entry.at.distance_squared(scene.here()));
    let mut listed = BTreeSet::new();
    entries.retain(|entry| listed.insert(entry.name.clone()));
    entries
}

/// Whether a cell is known to hold stairs, a trap, a one-way or something to be worked, with no item on it.
fn is_notable_fixture(scene: &Scene, pos: Pos) -> bool {
    let floor = &scene.floor;
    let Some(traits) = floor.known(pos) else { return false };
    let is_one_way = floor.level.one_ways.iter().any(|way| way.at == pos);
    traits.contains(Traits::FIXTURE)
        && (traits.intersects(Traits::STAIRS | Traits::TRAP)
            || is_one_way
            || floor.is_armed(pos)
            || is_toggle(floor, pos))
        && floor.thing_at(pos).is_none()
}

/// Whether a cell holds a lever that can be worked back.
fn is_toggle(floor: &Floor, pos: Pos) -> bool {
    floor.wires_at(pos).iter().any(|&wire| !floor.level.wires[wire].logic.resets.is_empty())
}

fn health_bar(body: &Body, word: &str) -> Detail {
    let is_badly_hurt = body.health * 3 < body.full;
    Detail::Bar {
        text: format!("{word} {}/{}", body.health, body.full),
        part: body.health,
        whole: body.full,
        fill: if is_badly_hurt { WOUND } else { HEALTH },
    }
}

/// Each state that a body is in, with the turns that are left of it.
fn state_details(scene: &Scene, body: &Body) -> impl Iterator<Item = Detail> {
    body.states.iter().map(|(&state, last_turn)| {
        let turns_left = last_turn.saturating_sub(scene.turn);
        let text = format!("{} ({turns_left})", scene.content()[state].name());
        Detail::Text { text, color: ACCENT }
    })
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

fn mood_word(scene: &Scene, creature: &Creature) -> &'static str {
    if creature.is_guardian(scene.content()) {
        return "guardian";
    }
    match (creature.side, creature.mood) {
        (Side::Ally, _) => "ally",
        (Side::Captive, _) => "captive",
        (_, Mood::Dormant | Mood::Asleep) => "asleep",
        (_, Mood::Unaware) if creature.monster.post.is_some() => "on guard",
        (_, Mood::Unaware) => "unaware",
        (_, Mood::Hunting) => "hunting",
        (_, Mood::Fleeing) => "fleeing",
    }
}
