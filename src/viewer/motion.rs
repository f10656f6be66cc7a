//! Missiles, bolts and blasts, shown as they move. The game has already gone on, so no key waits for
//! them: the next one simply takes their place.

use super::map::Mark;
use super::screen::{ACCENT, BRIGHT};
use crate::content::{Color, Target};
use crate::grid::Pos;
use crate::look::Look;
use crate::rules;
use crate::sim::{CreatureEvent, GameEvent, ItemEvent, Scene};
use std::time::Duration;

/// The time for a missile to cross a cell, and for a blast to grow by one.
const FLIGHT_PACE: Duration = Duration::from_millis(25);
const BLAST_PACE: Duration = Duration::from_millis(50);
/// All the flights of a turn are hurried to fit in this, and so are its blasts.
const LONGEST: Duration = Duration::from_millis(400);
const BLAST: Color = Color::hex(0xffb060);

/// What moved on the last turn, and when it is shown where.
#[derive(Default)]
pub struct Motion {
    started: Duration,
    glimpses: Vec<Glimpse>,
}

/// A mark that shows for a time.
struct Glimpse {
    from: Duration,
    until: Duration,
    mark: Mark,
}

impl Motion {
    /// That of a scene's last turn, whose messages are those after `read`.
    pub fn of(scene: &Scene, read: u64, now: Duration) -> Motion {
        let mut motion = Motion { started: now, glimpses: Vec::new() };
        let landed = motion.add_flights(scene, read);
        motion.add_blasts(scene, landed);
        motion
    }

    /// Gives the time at which the last one lands.
    fn add_flights(&mut self, scene: &Scene, read: u64) -> Duration {
        let cells =
            Vec::from_iter(scene.trails.iter().copied().filter(|&pos| scene.floor.sight.has(pos)));
        let pace = FLIGHT_PACE.min(LONGEST / cells.len().max(1) as u32);
        let mut heads = scene.news(read).filter_map(|message| head_of(scene, &message.event));
        let mut time = Duration::ZERO;
        for flight in cells.chunk_by(|&one, &next| one.steps_to(next) == 1) {
            let (glyph, color) = heads.next().unwrap_or(('*', ACCENT));
            for &at in flight {
                let head = Mark { at, glyph, color, tint: 0, is_on_top: true };
                let tail = Mark { at, glyph: '∙', color, tint: 35, is_on_top: false };
                self.glimpses.push(Glimpse { from: time, until: time + 4 * pace, mark: tail });
                self.glimpses.push(Glimpse { from: time, until: time + pace, mark: head });
                time += pace;
            }
        }
        time
    }

    fn add_blasts(&mut self, scene: &Scene, start: Duration) {
        /// A chain of blasts may hold any number. No more than these could be told apart.
        const MOST: usize = 16;
        let level = &scene.floor.level;
        let blasts = scene.blasts.iter().filter(|(middle, _)| level.size().contains(*middle));
        for &(middle, radius) in blasts.take(MOST) {
            let radius = radius.clamp(1, level.size().width);
            let pace = BLAST_PACE.min(LONGEST / radius as u32);
            let reached = rules::view_window(&level.terrain, middle, radius);
            for at in reached.cells().filter(|&pos| scene.floor.sight.has(pos)) {
                let from = start + pace * distance(middle, at);
                let mark = Mark { at, glyph: '*', color: BLAST, tint: 55, is_on_top: false };
                self.glimpses.push(Glimpse { from, until: from + 2 * pace, mark });
            }
        }
    }

    /// Whether anything of it is still to be shown, or to be wiped.
    pub fn lasts_past(&self, time: Duration) -> bool {
        self.glimpses.iter().any(|glimpse| self.started + glimpse.until > time)
    }

    /// What shows of it at a time.
    pub fn marks(&self, now: Duration) -> impl Iterator<Item = Mark> {
        let time = now.saturating_sub(self.started);
        let shown = self.glimpses.iter().filter(move |it| (it.from..it.until).contains(&time));
        shown.map(|glimpse| glimpse.mark)
    }
}

fn distance(from: Pos, to: Pos) -> u32 {
    from.distance_squared(to).isqrt() as u32
}

/// The glyph and the colour of what an event sends flying.
fn head_of(scene: &Scene, event: &GameEvent) -> Option<(char, Color)> {
    let content = scene.content();
    match *event {
        GameEvent::Item(label, ItemEvent::Thrown) => {
            let look = Look::BLANK.with_label(&label, content);
            Some((look.glyph, look.color))
        }
        GameEvent::Item(_, ItemEvent::Zapped) => Some(('*', BRIGHT)),
        GameEvent::Creature(_, CreatureEvent::Cast(kind, nth)) => {
            (content[kind].casts[nth].at != Target::Itself).then_some(('*', content[kind].color))
        }
        _ => None,
    }
}
