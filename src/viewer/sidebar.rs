//! The player's condition, and then what is in view, nearest first.

use super::screen::{ACCENT, BRIGHT, FAINT, PANEL, PLAIN, Screen, line, wrap};
use crate::content::{Color, Layer, Traits};
use crate::grid::{Pos, Rect, Size};
use crate::look::Look;
use crate::sim::{Body, Creature, Mood, Scene, Side};

const HEALTH: Color = Color::hex(0x2c5a48);
const WOUND: Color = Color::hex(0x902828);
const FOOD: Color = Color::hex(0x54482c);

/// One line of an entry, under its name.
enum Detail {
    Text(String, Color),
    /// Words over a bar that is filled to one number's share of another.
    Bar(String, [i32; 2], Color),
}

struct Entry {
    at: Pos,
    look: Look,
    name: String,
    details: Vec<Detail>,
}

/// The creatures in view, and then the items and fixtures, each name once.
fn in_view(scene: &Scene) -> Vec<Entry> {
    let (floor, content, blank) = (&scene.floor, scene.content(), Look::BLANK);
    let creatures =
        floor.crowd.iter().filter(|it| scene.sees(it) && floor.sight.has(it.body.at)).map(|it| {
            Entry {
                at: it.body.at,
                look: blank.with_monster(&it.monster, content),
                name: it.monster.name(content),
                details: [health(&it.body, mood(scene, it))]
                    .into_iter()
                    .chain(states(scene, &it.body))
                    .collect(),
            }
        });
    let items = floor.things.iter().filter(|(at, _)| floor.sight.has(*at));
    let items = items.map(|(at, it)| Entry {
        at: *at,
        look: blank.with_item(&it.goods, content),
        name: it.goods.name(content),
        details: Vec::new(),
    });
    let is_notable = |&pos: &Pos| {
        floor.known(pos).is_some_and(|traits| {
            traits.contains(Traits::FIXTURE)
                && (traits.intersects(Traits::STAIRS | Traits::TRAP) || floor.is_armed(pos))
        }) && floor.thing_at(pos).is_none()
    };
    let fixtures = floor.sight.cells().cells().filter(is_notable).map(|at| {
        // By itself, whatever drifts over it.
        let cell = floor.level.terrain.cell(at).without(content, Layer::Gas);
        let look = Look::of_cell(&floor.level, at, &cell, floor.found.contains(&at));
        Entry { at, look, name: content[floor.seeming(at, cell.top())].name(), details: Vec::new() }
    });
    let mut entries: Vec<_> = creatures.chain(items).chain(fixtures).collect();
    entries
        .sort_by_key(|entry| (entry.details.is_empty(), entry.at.distance_squared(scene.here())));
    let mut named = std::collections::BTreeSet::new();
    entries.retain(|entry| !entry.details.is_empty() || named.insert(entry.name.clone()));

    entries
}

pub fn draw(screen: &mut Screen, area: Rect, scene: &Scene) {
    let (text_area, mut y) = (Rect { min: area.min + Pos::new(2, 0), ..area }, 0);
    for entry in [you(scene)].into_iter().chain(in_view(scene)) {
        let name = wrap(&entry.name, text_area.size().width);
        if y + (name.len() + entry.details.len()) as i32 > area.size().height {
            break;
        }
        screen.put(line(area, y).min, entry.look);
        for text in name {
            screen.write(
                line(text_area, y),
                &text,
                if entry.details.is_empty() { PLAIN } else { BRIGHT },
            );
            y += 1;
        }
        for detail in &entry.details {
            draw_detail(screen, line(area, y), detail);
            y += 1;
        }
        y += i32::from(!entry.details.is_empty());
    }
}

fn draw_detail(screen: &mut Screen, area: Rect, detail: &Detail) {
    let (text, color) = match detail {
        Detail::Text(text, color) => (text, *color),
        Detail::Bar(text, [part, whole], fill) => {
            let filled = (i64::from(*part) * i64::from(area.size().width) + i64::from(*whole) - 1)
                / i64::from(*whole);
            screen.fill(area, PANEL);
            screen.fill(Rect::new(area.min, Size::new(filled as i32, 1)).within(area), *fill);
            (text, BRIGHT)
        }
    };
    screen.write(area, &format!(" {text}"), color);
}

fn you(scene: &Scene) -> Entry {
    let (player, content) = (&scene.player, scene.content());
    let mut details = vec![health(&player.body, "health")];
    details.extend(hunger(scene).map(|word| {
        Detail::Bar(
            word.into(),
            [player.nutrition, content.hunger.full.0],
            if player.is_hungry(content) { WOUND } else { FOOD },
        )
    }));
    if content.player.strength.0 > 0 {
        details.push(Detail::Text(
            format!("str {}  armor {}", player.might(content), player.armor(content)),
            FAINT,
        ));
    }
    details.extend(states(scene, &player.body));
    Entry {
        at: scene.here(),
        look: Look::BLANK.with(content.player.glyph.0, content.player.color),
        name: "you".into(),
        details,
    }
}

fn health(body: &Body, word: &str) -> Detail {
    Detail::Bar(
        format!("{word} {}/{}", body.health, body.full),
        [body.health, body.full],
        if body.health * 3 < body.full { WOUND } else { HEALTH },
    )
}

fn hunger(scene: &Scene) -> Option<&'static str> {
    (scene.content().hunger.full.0 > 0).then(|| match scene.player.nutrition {
        0 => "starving",
        _ if scene.player.is_hungry(scene.content()) => "hungry",
        _ => "fed",
    })
}

fn states(scene: &Scene, body: &Body) -> impl Iterator<Item = Detail> {
    body.states.iter().map(|(&state, ends)| {
        Detail::Text(
            format!("{} ({})", scene.content()[state].name(), ends.saturating_sub(scene.turn)),
            ACCENT,
        )
    })
}

fn mood(scene: &Scene, creature: &Creature) -> &'static str {
    match (creature.side, creature.mood) {
        _ if creature.is_guardian(scene.content()) => "guardian",
        (Side::Ally, _) => "ally",
        (Side::Captive, _) => "captive",
        (_, Mood::Dormant | Mood::Asleep) => "asleep",
        (_, Mood::Unaware) if creature.monster.post.is_some() => "on guard",
        (_, Mood::Unaware) => "unaware",
        (_, Mood::Hunting) => "hunting",
        (_, Mood::Fleeing) => "fleeing",
    }
}

/// The player's condition, for a screen with no sidebar.
pub fn in_brief(scene: &Scene) -> impl Iterator<Item = (String, Color)> {
    let (body, content) = (&scene.player.body, scene.content());
    let hunger = hunger(scene).filter(|_| scene.player.is_hungry(content)).map(String::from);
    let states = hunger.into_iter().chain(body.states.keys().map(|&state| content[state].name()));
    [(format!("  {}/{}", body.health, body.full), BRIGHT)]
        .into_iter()
        .chain(states.map(|state| (format!(" {state}"), ACCENT)))
}
