//! What the player sees: all in a clear line, less what darkness hides.

use super::lamplight::Lamplight;
use super::{Actor, Creature, Floor, GameEvent, Mood, Scene, Who};
use crate::content::{Behaviour, Content, Cue, Id, Knowledge, Property, Quality, Tile, Traits};
use crate::grid::{Mask, Pos, Rect, Size};
use crate::level::{Act, Cell, Level};
use crate::rules;

/// The cells that the player sees.
#[derive(Clone)]
pub struct Sight {
    seen: Mask,
    /// Those in a clear line, lit or not. Sight is symmetric, so these can see the player.
    in_line: Mask,
    /// What those are for, until something that matters changes.
    eye: Option<Eye>,
    /// None until there is a dim cell to ask about.
    lamplight: Option<Lamplight>,
}

/// Where the player looks from, and how well.
#[derive(Clone, Copy, PartialEq)]
struct Eye {
    at: Pos,
    reach: i32,
    /// How far the player's own light goes.
    lamp: i32,
}

impl Default for Sight {
    fn default() -> Sight {
        let nothing = Mask::new(Size::new(1, 1));
        Sight { seen: nothing.clone(), in_line: nothing, eye: None, lamplight: None }
    }
}

impl Sight {
    /// Whether the player sees a cell.
    #[inline]
    pub fn has(&self, pos: Pos) -> bool {
        self.seen.has(pos)
    }

    /// The cells that the player sees.
    pub fn cells(&self) -> &Mask {
        &self.seen
    }

    /// Whether a cell is in a clear line from the player, lit or not.
    pub fn is_in_line(&self, pos: Pos) -> bool {
        self.in_line.has(pos)
    }

    /// Has the next look take in the items again.
    pub(super) fn note_new_thing(&mut self) {
        self.eye = None;
    }

    pub(super) fn note_change(&mut self, content: &Content, pos: Pos, old: &Cell, new: &Cell) {
        let glows = |cell: &Cell| cell.tiles().any(|tile| content[tile].light.is_some());
        self.eye = None;
        let changes_light =
            glows(old) || glows(new) || (old.traits() ^ new.traits()).contains(Traits::OPAQUE);
        if changes_light && let Some(lamplight) = &mut self.lamplight {
            lamplight.forget_around(pos);
        }
    }

    fn look_from(&mut self, level: &Level, eye: Eye) {
        let content = level.content();
        let gloom = content[level.profile].gloom.as_ref();
        let usual_range = gloom.map_or(eye.reach, |gloom| gloom.at(level.depth)).max(eye.lamp);
        let range_in_dark = (eye.lamp * content.player.light_in_dark.0 / 100).max(1);
        let is_dim = |pos: Pos| {
            let is_dark = level.terrain.has_property(pos, Property::Dark);
            let range = if is_dark { range_in_dark } else { usual_range };
            pos.distance_squared(eye.at) > range * (range + 1)
        };
        let in_line = rules::view_window(&level.terrain, eye.at, eye.reach);
        let mut hidden = in_line.filter(is_dim);
        if let Some(bounds) = hidden.bounds() {
            let lamplight = self.lamplight.get_or_insert_with(|| Lamplight::new(&level.terrain));
            let lit = lamplight.within(&level.terrain, bounds);
            hidden = hidden.filter(|pos| !lit.has(pos));
        }
        self.seen = &in_line - &hidden;
        self.in_line = in_line;
        self.eye = Some(eye);
    }
}

impl Floor {
    /// How many turns the player has spent here.
    pub fn turns(&self) -> u32 {
        self.clock
    }

    /// Whether the player learns of a change to a cell wherever they are: a gate has opened or shut,
    /// or some wire has taken away what was in the way. What the clock does is not told.
    pub(super) fn is_heard_of(&self, pos: Pos, old: &Cell) -> bool {
        let new = self.level.terrain.cell(pos);
        let is_laid = |act: &Act| {
            let is_there = |tile| new.tiles().any(|own| own == tile);
            let is_change = matches!(*act, Act::Change { tile, .. } if is_there(tile));
            is_change
                && !old.tiles().any(|own| Some(own) == act.tile())
                && act.cells().any(|cell| cell == pos)
        };
        let is_gate = || self.level.locks.iter().any(|lock| lock.cells.contains(&pos));
        let is_wired = || self.level.wires.iter().flat_map(|wire| &wire.acts).any(is_laid);
        let has_shut_or_opened = (old.traits() ^ new.traits()).contains(Traits::SOLID);
        let was_in_the_way = old.traits().intersects(Traits::NO_FOOTING);
        ((has_shut_or_opened && is_gate()) || (was_in_the_way && is_wired()))
            && !self.triggers().shifting.has(pos)
    }

    /// Whether the player has had a cell in view, or knows that there is nothing in it to see.
    pub(super) fn is_explored(&self, pos: Pos) -> bool {
        self.memory.get(pos) != Some(&None) && !self.only_mapped.contains(&pos)
    }
}

impl Scene {
    /// Brings the player's sight and memory up to date.
    pub(super) fn look(&mut self) {
        let eye = self.eye();
        let floor = &mut self.floor;
        if floor.sight.eye == Some(eye) {
            return;
        }
        floor.sight.look_from(&floor.level, eye);
        for pos in floor.sight.seen.cells() {
            floor.memory[pos] = Some(floor.without_gas(pos));
            floor.only_mapped.remove(&pos);
        }
        for (at, thing) in &mut floor.things {
            thing.is_known |= floor.sight.seen.has(*at);
        }
    }

    fn eye(&self) -> Eye {
        let content = self.content();
        let usual_reach = content.player.sight.at(self.depth());
        let limit = self.player.body.sight_limit(content, self.depth());
        Eye {
            at: self.here(),
            reach: limit.map_or(usual_reach, |limit| limit.min(usual_reach)),
            lamp: self.player.light(content).map_or(0, |light| light.radius.0),
        }
    }

    /// Whether the player sees or senses a creature.
    pub fn sees(&self, creature: &Creature) -> bool {
        let content = self.content();
        if creature.mood == Mood::Dormant {
            return false;
        }
        if self.player.is_all_seeing || self.player.body.is(content, Quality::Sensing) {
            return true;
        }
        let at = creature.body.at;
        let kind = creature.kind(content);
        let sight = &self.floor.sight;
        let is_lit = sight.has(at) || (kind.light.is_some() && sight.is_in_line(at));
        let lurks = kind.does(Behaviour::Lurks) && creature.mood == Mood::Unaware;
        let hides = lurks || creature.body.is(content, Quality::Unseen);
        is_lit && (!hides || at.steps_to(self.here()) <= 1)
    }

    /// The foes that the player sees in a clear line, nearest first.
    pub fn foes_in_view(&self) -> Vec<&Creature> {
        let is_met = |it: &&Creature| {
            self.floor.sight.is_in_line(it.body.at) && it.is_foe(self.content()) && self.sees(it)
        };
        let mut foes: Vec<_> = self.floor.crowd.iter().filter(is_met).collect();
        foes.sort_by_key(|foe| foe.body.at.distance_squared(self.here()));
        foes
    }

    /// Someone, as far as the player can tell who.
    pub(super) fn actor(&self, who: Who) -> Actor {
        let Who::Creature(id) = who else { return Actor::Player };
        match self.floor.crowd.get(id) {
            Some(creature) if self.sees(creature) => {
                Actor::Seen { id, kind: creature.monster.kind, mutation: creature.monster.mutation }
            }
            Some(_) | None => Actor::Unseen,
        }
    }

    /// Finds, each by chance, the hidden things in view within `radius`. Says whether it found any.
    pub(super) fn search(&mut self, radius: i32, chance: i32) -> bool {
        let mut is_any_found = false;
        for pos in Rect::around(self.here(), radius).cells() {
            if self.floor.sight.has(pos)
                && self.floor.hides_something(pos)
                && self.rng.chance(chance)
                && let Some(tile) = self.discover(pos)
            {
                self.tell(GameEvent::Found(tile));
                self.look();
                is_any_found = true;
            }
        }
        is_any_found
    }

    /// Sees through a cell's disguise, and gives the tile that was hidden.
    fn discover(&mut self, pos: Pos) -> Option<Id<Tile>> {
        self.cue(Cue::Found, pos, None);
        self.floor.unmask(pos)
    }

    pub(super) fn reveal(&mut self, knowledge: Knowledge) {
        match knowledge {
            Knowledge::Map => {
                self.floor.mapped = self.floor.mapped.wrapping_add(1);
                for pos in rules::exposed(&self.floor.level.terrain).cells() {
                    if self.floor.memory[pos].is_none() && !self.is_solid(pos) {
                        self.floor.only_mapped.insert(pos);
                    }
                    self.floor.memory[pos] = Some(self.floor.without_gas(pos));
                }
            }
            Knowledge::Secrets => {
                for pos in self.floor.level.size().rect().cells() {
                    if self.floor.hides_something(pos) {
                        self.discover(pos);
                    }
                }
            }
            Knowledge::Auras => self.sense_auras(),
            Knowledge::Items => {
                for (_, thing) in &mut self.floor.things {
                    thing.is_known = true;
                }
            }
        }
    }
}
