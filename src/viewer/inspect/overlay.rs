//! What can be drawn over a level that is being inspected. Each overlay speaks in glyphs as well as
//! colours, for terminals that have none.

use super::snapshot::Snapshot;
use crate::content::{Color, Traits, printable};
use crate::export::{PlotMap, WayOnMap, hue, token_title};
use crate::grid::{Mask, Pos, Rect};
use crate::level::{Act, Level};
use crate::look::Look;
use crate::rules;
use crate::viewer::Key;
use crate::viewer::map::Camera;
use crate::viewer::screen::{ACCENT, BRIGHT, PANEL, Screen, WRONG};

/// A chokepoint with a way round it.
const BYPASSED: Color = Color::hex(0x7890b0);
/// A cell with under ten tickets.
const FEW_TICKETS: Color = Color::hex(0x5878d0);

#[derive(Clone, Copy, PartialEq)]
pub enum Overlay {
    Sectors,
    Zones,
    Plot,
    Chokepoints,
    Tickets,
    Machines,
    Walkthrough,
}

impl Overlay {
    pub const ALL: [Overlay; 7] = [
        Overlay::Plot,
        Overlay::Sectors,
        Overlay::Zones,
        Overlay::Chokepoints,
        Overlay::Tickets,
        Overlay::Machines,
        Overlay::Walkthrough,
    ];

    pub fn draw(self, screen: &mut Screen, camera: Camera, snapshot: &Snapshot) {
        let mut painter = Painter { screen, camera, level: &snapshot.level };
        match self {
            Overlay::Sectors => painter.sectors(),
            Overlay::Zones => painter.zones(),
            Overlay::Plot => painter.plot(),
            Overlay::Chokepoints => painter.chokepoints(),
            Overlay::Tickets => painter.tickets(snapshot),
            Overlay::Machines => painter.machines_and_wires(),
            Overlay::Walkthrough => painter.walkthrough(),
        }
    }

    /// The overlay that a key turns on and off.
    pub fn of_key(key: Key) -> Option<Overlay> {
        let Key::Char(typed) = key else { return None };
        Overlay::ALL.into_iter().find(|overlay| overlay.key().starts_with(typed))
    }

    pub fn key(self) -> &'static str {
        match self {
            Overlay::Sectors => "s",
            Overlay::Zones => "z",
            Overlay::Plot => "p",
            Overlay::Chokepoints => "c",
            Overlay::Tickets => "t",
            Overlay::Machines => "m",
            Overlay::Walkthrough => "w",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Overlay::Sectors => "Sectors",
            Overlay::Zones => "Zones",
            Overlay::Plot => "Plot",
            Overlay::Chokepoints => "Chokepoints",
            Overlay::Tickets => "Lottery tickets",
            Overlay::Machines => "Machines and wires",
            Overlay::Walkthrough => "Walkthrough",
        }
    }

    /// How to read it.
    pub fn legend(self, snapshot: &Snapshot) -> Vec<String> {
        let level = &snapshot.level;
        match self {
            Overlay::Sectors | Overlay::Zones if level.sectors.is_none() => {
                vec!["The scenario stage cuts these.".into()]
            }
            Overlay::Sectors => vec!["A letter for each; a capital if it is secret.".into()],
            Overlay::Zones => vec!["0 is the start, and the rest open in order.".into()],
            Overlay::Chokepoints => vec!["X parts the floor.".into(), "o has a way round.".into()],
            Overlay::Tickets if snapshot.tickets.is_none() => {
                vec!["The items stage deals these.".into()]
            }
            Overlay::Tickets => vec!["Each cell shows how many digits its tickets run to.".into()],
            Overlay::Plot => plot_legend(level),
            Overlay::Machines => machines_legend(level),
            Overlay::Walkthrough => walkthrough_legend(level),
        }
    }
}

fn plot_legend(level: &Level) -> Vec<String> {
    let Some(map) = PlotMap::of(level) else {
        let why = if level.sectors.is_some() {
            "This level has none."
        } else {
            "The scenario stage fits it."
        };
        return vec![why.into()];
    };
    let mut lines = vec![map.plot.name.clone(), String::new()];
    for (nth, way) in map.ways.iter().enumerate() {
        let link = if way.is_directed() { '→' } else { '↔' };
        let mut line = format!("{} {} {link} {}", way_number(nth), way.way.from, way.way.to);
        let terms = way.terms();
        if !terms.is_empty() {
            line += &format!(": {terms}");
        }
        lines.push(line);
    }
    lines.push(String::new());
    for (nth, token) in map.plot.tokens.iter().enumerate() {
        lines.push(format!("{} {}", token_letter(nth), token_title(token)));
    }
    lines.iter().map(|line| printable(line)).collect()
}

fn machines_legend(level: &Level) -> Vec<String> {
    let mut lines = vec!["! sets a wire off.".into(), "* is changed by one.".into(), String::new()];
    for (nth, machine) in level.machines.iter().enumerate() {
        lines.push(format!("{} {}", letter(nth), level.content()[machine.kind].key()));
    }
    lines
}

fn walkthrough_legend(level: &Level) -> Vec<String> {
    match level.walkthrough() {
        Ok(steps) => {
            let steps = steps.iter().enumerate();
            steps.map(|(nth, step)| format!("{} {}", letter(nth), step.text)).collect()
        }
        Err(fault) => vec![format!("None yet: {fault}.")],
    }
}

/// Draws overlays on the part of a level that is shown.
struct Painter<'a> {
    screen: &'a mut Screen,
    camera: Camera,
    level: &'a Level,
}

impl Painter<'_> {
    fn sectors(&mut self) {
        let Some(sectors) = &self.level.sectors else { return };
        for pos in self.window().cells() {
            let Some(nth) = sectors.regions.at(pos) else { continue };
            let is_secret = sectors.list[nth].secret;
            let glyph = if is_secret { letter(nth).to_ascii_uppercase() } else { letter(nth) };
            self.label(pos, glyph, hue(nth));
        }
    }

    fn zones(&mut self) {
        let Some(sectors) = &self.level.sectors else { return };
        for pos in self.window().cells() {
            let Some(nth) = sectors.regions.at(pos) else { continue };
            let zone = sectors.list[nth].zone;
            self.label(pos, digit(zone.0), hue(zone.0));
        }
    }

    fn plot(&mut self) {
        let Some(map) = PlotMap::of(self.level) else { return };
        for place in &map.places {
            for pos in place.cells.window(self.window()).cells() {
                self.tint(pos, place.color);
            }
        }
        for &pos in map.ways.iter().flat_map(|way| &way.way.tunnel) {
            self.tint(pos, BRIGHT);
        }
        for place in &map.places {
            let name = printable(place.name);
            let first = place.heart - Pos::new(name.chars().count() as i32 / 2, 0);
            for (letter, x) in name.chars().zip(0..) {
                self.flag(first + Pos::new(x, 0), letter, place.color);
            }
        }
        for way in map.ways.iter().filter(|way| way.is_directed()) {
            self.flag(way.at + way.heading, arrow(way), BRIGHT);
        }
        for (nth, way) in map.ways.iter().enumerate() {
            self.flag(way.at, way_number(nth), BRIGHT);
        }
        for (nth, token) in map.plot.tokens.iter().enumerate() {
            self.flag(token.at, token_letter(nth), ACCENT);
        }
    }

    fn chokepoints(&mut self) {
        let mut ground = rules::open_ground(&self.level.terrain);
        for lock in &self.level.locks {
            ground.extend(lock.cells.iter().copied());
        }
        let necks = ground.select(|cell| cell.here & cell.is_neck()).window(self.window());
        for neck in necks.cells() {
            ground.remove(neck);
            if are_sides_joined(&ground, neck) {
                self.flag(neck, 'o', BYPASSED);
            } else {
                self.flag(neck, 'X', WRONG);
            }
            ground.insert(neck);
        }
    }

    fn tickets(&mut self, snapshot: &Snapshot) {
        for pos in self.window().cells() {
            let Some(magnitude) = snapshot.tickets_at(pos).checked_ilog10() else { continue };
            let tint = FEW_TICKETS.toward(ACCENT, 30 * magnitude.min(3) as i32);
            self.label(pos, digit(magnitude as usize + 1), tint);
        }
    }

    fn machines_and_wires(&mut self) {
        let level = self.level;
        for pos in self.window().cells() {
            if let Some(machine) = level.machine_at(pos) {
                self.label(pos, letter(machine.0), hue(machine.0));
            }
        }
        for pos in level.wires.iter().flat_map(|wire| &wire.acts).flat_map(Act::cells) {
            self.camera.change(self.screen, pos, |look| Look { glyph: '*', color: BRIGHT, ..look });
        }
        for &pos in level.wires.iter().flat_map(|wire| wire.trigger.cells()) {
            self.flag(pos, '!', ACCENT);
        }
    }

    fn walkthrough(&mut self) {
        let Ok(steps) = self.level.walkthrough() else { return };
        for (nth, step) in steps.iter().enumerate() {
            self.flag(step.at, letter(nth), ACCENT);
        }
    }

    /// The cells of the level that are shown.
    fn window(&self) -> Rect {
        self.camera.window.within(self.level.size().rect())
    }

    /// Tints one cell of an area, and writes on it unless a fixture or an occupant is there.
    fn label(&mut self, pos: Pos, glyph: char, tint: Color) {
        let level = self.level;
        let is_taken = level.terrain.is(pos, Traits::FIXTURE | Traits::NO_FOOTING)
            || level.items.iter().any(|item| item.at == pos)
            || level.monsters.iter().any(|monster| monster.at == pos);
        self.camera.change(self.screen, pos, |look| {
            let back = look.back.toward(tint, 30);
            if is_taken { Look { back, ..look } } else { Look { glyph, color: tint, back } }
        });
    }

    fn tint(&mut self, pos: Pos, tint: Color) {
        self.camera
            .change(self.screen, pos, |look| Look { back: look.back.toward(tint, 30), ..look });
    }

    /// Makes one cell stand out, whatever is in it.
    fn flag(&mut self, pos: Pos, glyph: char, back: Color) {
        self.camera.change(self.screen, pos, |_| Look { glyph, color: PANEL, back });
    }
}

/// Whether all the ground beside a cell is in one piece.
fn are_sides_joined(ground: &Mask, pos: Pos) -> bool {
    let mut sides = pos.beside().into_iter().filter(|&side| ground.has(side));
    let Some(first) = sides.next() else { return true };
    let reached = ground.flood(first);
    sides.all(|side| reached.has(side))
}

/// `a` to `z`, and round again.
fn letter(nth: usize) -> char {
    (b'a' + (nth % 26) as u8).into()
}

/// `0` to `9`, then `a` to `z`, and round again.
fn digit(nth: usize) -> char {
    char::from_digit((nth % 36) as u32, 36).unwrap_or('?')
}

fn way_number(nth: usize) -> char {
    digit(nth + 1)
}

fn token_letter(nth: usize) -> char {
    letter(nth).to_ascii_uppercase()
}

fn arrow(way: &WayOnMap) -> char {
    match way.heading {
        Pos { x: 1, .. } => '→',
        Pos { x: -1, .. } => '←',
        Pos { y: -1, .. } => '↑',
        _ => '↓',
    }
}
