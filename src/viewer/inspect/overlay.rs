//! What can be drawn over a level that is being inspected. Each says its piece in glyphs as well as colours.

use super::history::Still;
use crate::content::{Color, Traits};
use crate::grid::{Pos, Rect};
use crate::level::{Act, Level};
use crate::look::Look;
use crate::mapgen::TICKET;
use crate::rules;
use crate::viewer::Key;
use crate::viewer::screen::{ACCENT, BRIGHT, PANEL, WRONG};

#[derive(Clone, Copy, PartialEq)]
pub enum Overlay {
    None,
    Sectors,
    Zones,
    Chokepoints,
    Tickets,
    Machines,
    Walkthrough,
}

const KEYS: [(&str, Overlay, &str); 6] = [
    ("s", Overlay::Sectors, "Sectors"),
    ("z", Overlay::Zones, "Zones"),
    ("c", Overlay::Chokepoints, "Chokepoints"),
    ("t", Overlay::Tickets, "Lottery tickets"),
    ("m", Overlay::Machines, "Machines and wires"),
    ("w", Overlay::Walkthrough, "Walkthrough"),
];

/// Changes the look of a cell.
type Paint<'a> = &'a mut dyn FnMut(Pos, &dyn Fn(Look) -> Look);

impl Overlay {
    pub fn of_key(key: Key) -> Option<Overlay> {
        let Key::Char(key) = key else { return None };
        KEYS.iter().find(|(own, ..)| own.starts_with(key)).map(|&(_, overlay, _)| overlay)
    }

    pub fn help() -> Vec<(&'static str, &'static str)> {
        KEYS.iter().map(|&(key, _, title)| (key, title)).collect()
    }

    /// Its title, and how to read it.
    pub fn legend(self, still: &Still) -> Vec<String> {
        let (level, content) = (&still.level, still.level.content());
        let lines: Vec<String> = match self {
            Overlay::None => return Vec::new(),
            Overlay::Sectors | Overlay::Zones if level.sectors.is_none() => {
                vec!["The scenario stage cuts these.".into()]
            }
            Overlay::Sectors => vec!["A letter for each; a capital if it is secret.".into()],
            Overlay::Zones => vec!["0 is the start, and the rest open in order.".into()],
            Overlay::Chokepoints => vec!["X parts the floor.".into(), "o has a way round.".into()],
            Overlay::Tickets if still.tickets.is_none() => {
                vec!["The items stage deals these.".into()]
            }
            Overlay::Tickets => vec!["Each cell shows how many digits its tickets run to.".into()],
            Overlay::Machines => {
                let machines =
                    level.machines.iter().enumerate().map(|(id, machine)| {
                        format!("{} {}", letter(id), content[machine.kind].key())
                    });
                ["! sets a wire off.".into(), "* is changed by one.".into(), String::new()]
                    .into_iter()
                    .chain(machines)
                    .collect()
            }
            Overlay::Walkthrough => match level.walkthrough() {
                Ok(steps) => steps
                    .iter()
                    .enumerate()
                    .map(|(nth, step)| format!("{} {}", letter(nth), step.text))
                    .collect(),
                Err(fault) => vec![format!("None yet: {fault}.")],
            },
        };
        KEYS.iter()
            .filter(|(_, own, _)| *own == self)
            .map(|(.., title)| title.to_string())
            .chain(lines)
            .collect()
    }

    pub fn draw(self, still: &Still, window: Rect, paint: Paint) {
        self.label_areas(still, window, paint);
        self.flag_cells(&still.level, window, paint);
    }

    fn label_areas(self, still: &Still, window: Rect, paint: Paint) {
        let level = &still.level;
        // Fixtures and occupants keep their glyphs.
        let mut label = |pos: Pos, glyph: char, tint: Color| {
            let is_taken = level.terrain.is(pos, Traits::FIXTURE | Traits::NO_FOOTING)
                || level.items.iter().any(|it| it.at == pos)
                || level.monsters.iter().any(|it| it.at == pos);
            let back = |look: Look| look.back.toward(tint, 30);
            paint(pos, &|look| {
                if is_taken {
                    Look { back: back(look), ..look }
                } else {
                    Look { glyph, color: tint, back: back(look) }
                }
            });
        };
        let sector = |pos| {
            level
                .sectors
                .as_ref()
                .and_then(|sectors| Some((sectors.regions.at(pos)?, &sectors.list)))
        };
        for pos in window.cells() {
            match (self, sector(pos), still.tickets.as_ref().map(|tickets| tickets[pos] / TICKET)) {
                (Overlay::Sectors, Some((nth, list)), _) => label(
                    pos,
                    if list[nth].secret { letter(nth).to_ascii_uppercase() } else { letter(nth) },
                    hue(nth),
                ),
                (Overlay::Zones, Some((nth, list)), _) => {
                    label(pos, digit(list[nth].zone), hue(list[nth].zone))
                }
                (Overlay::Tickets, _, Some(tickets @ 1..)) => label(
                    pos,
                    digit(tickets.ilog10() as usize + 1),
                    Color::hex(0x5878d0).toward(ACCENT, 30 * tickets.ilog10().min(3) as i32),
                ),
                (Overlay::Machines, ..) => {
                    if let Some(id) = level.machine_at(pos) {
                        label(pos, letter(id), hue(id));
                    }
                }
                _ => {}
            }
        }
    }

    fn flag_cells(self, level: &Level, window: Rect, paint: Paint) {
        let mut flag = |pos: Pos, glyph: char, back: Color| {
            paint(pos, &|_| Look { glyph, color: PANEL, back })
        };
        match self {
            Overlay::Chokepoints => chokepoints(level, window).for_each(|(pos, parts)| {
                if parts { flag(pos, 'X', WRONG) } else { flag(pos, 'o', Color::hex(0x7890b0)) }
            }),
            Overlay::Machines => {
                let changed = level.wires.iter().flat_map(|wire| &wire.acts).flat_map(Act::cells);
                changed
                    .for_each(|pos| paint(pos, &|look| Look { glyph: '*', color: BRIGHT, ..look }));
                level.wires.iter().flat_map(|wire| wire.trigger.cells()).for_each(|&pos| {
                    paint(pos, &|_| Look { glyph: '!', color: PANEL, back: ACCENT })
                });
            }
            Overlay::Walkthrough => level
                .walkthrough()
                .iter()
                .flatten()
                .enumerate()
                .for_each(|(nth, step)| flag(step.at, letter(nth), ACCENT)),
            _ => {}
        }
    }
}

/// The necks in a window, and whether each parts the floor.
fn chokepoints(level: &Level, window: Rect) -> impl Iterator<Item = (Pos, bool)> {
    let mut ground = rules::open_ground(&level.terrain);
    level.locks.iter().for_each(|lock| ground.extend(lock.cells.iter().copied()));
    let necks: Vec<_> =
        ground.select(|cell| cell.here & cell.is_neck()).window(window).cells().collect();
    necks.into_iter().map(move |neck| {
        ground.remove(neck);
        let sides: Vec<_> = neck.beside().into_iter().filter(|&side| ground.has(side)).collect();
        let parts = sides.first().is_some_and(|&first| {
            let reached = ground.flood(first);
            !sides.iter().all(|&side| reached.has(side))
        });
        ground.insert(neck);
        (neck, parts)
    })
}

fn letter(nth: usize) -> char {
    (b'a' + (nth % 26) as u8).into()
}

fn digit(nth: usize) -> char {
    char::from_digit((nth % 36) as u32, 36).unwrap_or('?')
}

fn hue(nth: usize) -> Color {
    const HUES: [u32; 9] =
        [0x68b0f0, 0xf0a050, 0x70d080, 0xe878c8, 0xe8d860, 0x60d8d0, 0xf07070, 0xa890f8, 0xb0c070];
    Color::hex(HUES[nth % HUES.len()])
}
