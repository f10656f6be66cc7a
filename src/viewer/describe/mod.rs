//! What the player is told on looking at something. All of it is worked out from the rows.

mod effects;
mod item;
mod monster;
mod player;
#[cfg(test)]
mod tests;

pub use item::{item, item_look, item_name};
pub use monster::mood_word;
pub use player::{brief_figures, player};

use super::menu::Menu;
use super::screen::{ACCENT, PLAIN, Words};
use super::sentence;
use crate::content::{Color, Content, Cue, Layer, Outline, Property, Row, StairsKind, Tile};
use crate::grid::Pos;
use crate::level::{Exit, Level};
use crate::sim::{Asks, Deed, Floor, Lead, Scene, ShutGate, Thing};
use effects::Wording;

/// All that is known of a creature or an item.
pub struct Card {
    pub title: String,
    pub paragraphs: Vec<Words>,
}

impl Card {
    fn new(title: &str) -> Card {
        Card { title: crate::sim::capitalized(title), paragraphs: Vec::new() }
    }

    /// All of it, in a panel of its own.
    pub fn page<T: Clone>(self) -> Menu<T> {
        Menu::page(self.title, self.paragraphs)
    }

    /// Adds some sentences as one paragraph, if there are any.
    fn add(&mut self, color: Color, sentences: impl IntoIterator<Item = String>) {
        let sentences = Vec::from_iter(sentences.into_iter().filter(|text| !text.is_empty()));
        if sentences.is_empty() {
            return;
        }
        if !self.paragraphs.is_empty() {
            self.paragraphs.push(Words::new());
        }
        self.paragraphs.push(vec![(sentences.join(" "), color)]);
    }

    /// Adds some sentences, each on a line of its own.
    fn add_lines(&mut self, color: Color, sentences: Vec<String>) {
        let mut sentences = sentences.into_iter();
        self.add(color, sentences.next());
        self.paragraphs.extend(sentences.map(|text| vec![(text, color)]));
    }

    fn add_prose(&mut self, sentences: impl IntoIterator<Item = String>) {
        self.add(PLAIN, sentences);
    }

    fn add_figures(&mut self, sentences: impl IntoIterator<Item = String>) {
        self.add(ACCENT, sentences);
    }
}

/// The card of the creature or the item that the player knows to be in a cell.
pub fn card_at(scene: &Scene, at: Pos) -> Option<Card> {
    if let Some(creature) = scene.floor.crowd.at(at).filter(|creature| scene.sees(creature)) {
        return Some(monster::monster(scene, creature));
    }
    let thing = scene.floor.thing_at(at).filter(|it| it.is_known || scene.player.is_all_seeing)?;
    Some(item(scene, thing, None))
}

/// What the player senses underfoot.
pub fn underfoot(scene: &Scene) -> String {
    if let Some(thing) = scene.floor.thing_at(scene.here()) {
        return format!("{} Press g to take it.", sentence(&item_name(scene, thing)));
    }
    let tile = scene.floor.top_tile(scene.here());
    let (name, text) = (tile.name(), tile.text.to_string());
    if text.is_empty() || text.to_lowercase().contains(&name.to_lowercase()) {
        text
    } else {
        format!("{} {text}", sentence(&name))
    }
}

/// The terrain of a cell, as the player sees or remembers it.
pub fn terrain(scene: &Scene, at: Pos) -> String {
    let Some(tile) = known_tile(scene, at) else {
        return "You have not seen what is there.".into();
    };
    let is_seen = scene.floor.sight.has(at) || scene.player.is_all_seeing;
    let name =
        if is_seen { sentence(&tile.name()) } else { format!("You remember: {}.", tile.name()) };
    let mut sentences =
        vec![name, heading_of_one_way(&scene.floor.level, at), tile.text.to_string()];
    sentences.extend(ways_on(scene, at));
    sentences.extend(ways_of_tile(scene, tile));
    sentences.retain(|text| !text.is_empty());
    sentences.join(" ")
}

/// The uppermost tile that the player takes a cell to have.
pub fn known_tile(scene: &Scene, at: Pos) -> Option<&Row<Tile>> {
    let floor = &scene.floor;
    if scene.player.is_all_seeing {
        return Some(&scene.content()[floor.level.terrain.cell(at).top()]);
    }
    if floor.sight.has(at) {
        return Some(floor.top_tile(at));
    }
    Some(&scene.content()[floor.seeming(at, floor.memory[at]?.top())])
}

/// What a tile does to whoever is in it.
fn ways_of_tile(scene: &Scene, tile: &Tile) -> Vec<String> {
    let wording = Wording::of(scene, "you");
    let mut sentences = Vec::new();
    if tile.harm.0 > 0 {
        sentences.push(format!("It does {} harm a turn.", tile.harm.0));
    }
    if let Some(given) = &tile.gives {
        sentences.push(format!("It leaves you {}.", scene.content()[given.state].name()));
    }
    for cue in [Cue::Entered, Cue::Pressed] {
        if let Some(phrase) = tile.on.get(&cue).and_then(|effects| wording.effects(effects)) {
            sentences.push(format!("A step there {phrase}."));
        }
    }
    if tile.is(Property::Pit) {
        sentences.push("It drops you to the depth below.".into());
    }
    if tile.burns.is_some() {
        sentences
            .push(if tile.layer == Layer::Gas { "It can catch fire." } else { "It burns." }.into());
    }
    sentences
}

/// "It leads east.", for a cell that can be passed in just one direction.
fn heading_of_one_way(level: &Level, at: Pos) -> String {
    let mut passes = level.one_ways.iter().filter(|way| way.at == at);
    let (Some(way), None) = (passes.next(), passes.next()) else { return String::new() };
    format!("It leads {}.", heading(way.at - way.from))
}

/// The nearest of the eight points of the compass: "north-east".
pub fn heading(offset: Pos) -> &'static str {
    const POINTS: [[&str; 3]; 3] = [
        ["north-west", "north", "north-east"],
        ["west", "here", "east"],
        ["south-west", "south", "south-east"],
    ];
    let side = |own: i32, other: i32| {
        let is_slight = 2 * own.abs() < other.abs();
        (if is_slight { 1 } else { 1 + own.signum() }) as usize
    };
    POINTS[side(offset.y, offset.x)][side(offset.x, offset.y)]
}

/// What the player calls whatever a lead is at.
pub fn lead_name(scene: &Scene, lead: Lead) -> String {
    let floor = &scene.floor;
    let name = match lead.deed {
        Deed::Lift => floor.thing_at(lead.at).map(|thing| item_name(scene, thing)),
        Deed::Free | Deed::Fight => {
            floor.crowd.at(lead.at).map(|it| it.monster.name(scene.content()))
        }
        Deed::PutBack(_)
        | Deed::Work
        | Deed::Unlock
        | Deed::Tread
        | Deed::Pass(_)
        | Deed::Climb => None,
    };
    name.unwrap_or_else(|| fixture_name(floor, lead.at))
}

/// What the player calls a cell, whatever drifts over it.
pub fn fixture_name(floor: &Floor, at: Pos) -> String {
    let content = floor.level.content();
    let cell = floor.level.terrain.cell(at).without(content, Layer::Gas);
    content[floor.seeming(at, cell.top())].name()
}

/// "needs the jade key, which you have".
pub fn need_of(gate: &ShutGate, content: &Content) -> String {
    let comfort = if gate.is_met { ", which you have" } else { "" };
    format!("needs {}{comfort}", gate.asks.words(content))
}

/// Where the stairs of a cell lead, and what a gate there needs.
fn ways_on(scene: &Scene, at: Pos) -> Vec<String> {
    let content = scene.content();
    let to = scene.floor.level.exit_at(at).and_then(|exit| exit.to);
    let mut sentences = Vec::from_iter(to.map(|to| format!("It leads to {}.", to.name(content))));
    let gates = scene.floor.shut_gates(&scene.player);
    let is_part = |gate: &&ShutGate| {
        let mut locks = scene.floor.level.locks.iter();
        gate.at == at || locks.any(|lock| lock.cells.contains(&at) && lock.cells.contains(&gate.at))
    };
    let told = gates.iter().filter(is_part).filter(|gate| gate.asks != Asks::Unknown);
    sentences.extend(told.map(|gate| format!("It {}.", need_of(gate, content))));
    sentences
}

/// What is done at a lead: "unlocks the amber door".
pub fn lead_deed(scene: &Scene, outline: Option<&Outline>, lead: Lead) -> String {
    let name = lead_name(scene, lead);
    match lead.deed {
        Deed::Lift if scene.floor.thing_at(lead.at).is_some_and(|it| it.goods.price > 0) => {
            format!("asks for the {name}")
        }
        Deed::Lift => format!("takes the {name}"),
        Deed::PutBack(slot) => {
            format!("puts the {} back on the {name}", item_name(scene, &scene.player.pack[slot]))
        }
        Deed::Work if scene.floor.wires_at(lead.at).is_empty() => format!("goes up to the {name}"),
        Deed::Work => format!("works the {name}"),
        Deed::Unlock => match tool_for(scene, lead.at) {
            Some(tool) => format!("uses the {} on the {name}", item_name(scene, tool)),
            None => format!("unlocks the {name}"),
        },
        Deed::Tread => format!("treads on the {name}"),
        Deed::Pass(_) => format!("goes past the {name}, which lets nobody back"),
        Deed::Free => format!("frees the {name}"),
        Deed::Fight => format!("strikes the {name}"),
        Deed::Climb => match scene.floor.level.exit_at(lead.at) {
            Some(Exit { to: Some(to), kind, .. }) => {
                let content = scene.content();
                let closes = matches!(kind, StairsKind::Down | StairsKind::Entrance)
                    && outline.is_some_and(|outline| outline.above(content, to).is_none());
                let warning = if closes { ", and the way closes behind you" } else { "" };
                format!("takes the {name} to {}{warning}", to.name(content))
            }
            Some(_) | None => format!("takes the {name}"),
        },
    }
}

/// What the player has that opens a cell, if it is kept afterwards.
fn tool_for(scene: &Scene, at: Pos) -> Option<&Thing> {
    let wires = scene.floor.wires_at(at).iter().map(|&id| &scene.floor.level.wires[id]);
    let mut keeping = wires.filter(|wire| wire.trigger.keeps_its_key());
    let (_, slot) = keeping.find_map(|wire| scene.key_for(wire))?;
    Some(&scene.player.pack[slot])
}

/// "a", "a and b", "a, b and c".
pub fn listed(parts: &[String]) -> String {
    match parts {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}

/// "1 turn", "3 turns".
pub fn counted(count: impl Into<i64>, noun: &str) -> String {
    match count.into() {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// "3", "2-5".
fn span(least: i32, most: i32) -> String {
    if least == most { least.to_string() } else { format!("{least}-{most}") }
}
