//! What the player sees: all in a clear line, less what darkness hides.

use super::{Creature, Mood, Scene, Who};
use crate::content::{Behaviour, Content, Cue, Knowledge, Layer, Property, Quality, Traits};
use crate::grid::{Mask, Pos, Rect, Size};
use crate::level::{Cell, Level};
use crate::rules;

/// The cells that the player sees.
#[derive(Clone)]
pub struct Sight {
    seen: Mask,
    /// Those in a clear line, lit or not. Sight is symmetric, so these can see the player.
    in_line: Mask,
    /// The eye, its reach and its lamp that those are for, until something that matters changes.
    eye: Option<(Pos, i32, i32)>,
    /// The cells that the level's own lamps shine on, in some window.
    lit: Option<Mask>,
}

impl Default for Sight {
    fn default() -> Sight {
        let nothing = Mask::new(Size::new(1, 1));
        Sight { seen: nothing.clone(), in_line: nothing, eye: None, lit: None }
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

    pub(super) fn is_in_line(&self, pos: Pos) -> bool {
        self.in_line.has(pos)
    }

    pub(super) fn forget(&mut self) {
        (self.eye, self.lit) = (None, None);
    }

    pub(super) fn note_change(&mut self, content: &Content, old: &Cell, new: &Cell) {
        let glows = |cell: &Cell| cell.tiles().any(|tile| content[tile].light.is_some());
        self.eye = None;
        if glows(old) || glows(new) || (old.traits() ^ new.traits()).contains(Traits::OPAQUE) {
            self.lit = None;
        }
    }

    fn lit(&mut self, level: &Level, around: Rect) -> &Mask {
        // With this to spare, the player can walk a while before it is worked out again.
        const SPARE: i32 = 20;
        let map = level.size().rect();
        let needed = around.within(map);
        self.lit.take_if(|lit| needed.within(lit.rect()) != needed);
        self.lit.get_or_insert_with(|| {
            let mut lit = Mask::over(around.grown(SPARE).within(map));
            for (source, light) in rules::lamps(&level.terrain, lit.rect()) {
                rules::light(&level.terrain, source, light, |pos, _| lit.insert(pos));
            }
            lit
        })
    }
}

impl Scene {
    /// Brings the player's sight and memory up to date.
    pub(super) fn look(&mut self) {
        let (content, depth, here) = (self.content().clone(), self.depth(), self.here());
        let limit = self.player.body.sight_limit(&content, depth);
        let reach = content.player.sight.at(depth).min(limit.unwrap_or(i32::MAX));
        let lamp = self.player.light(&content).map_or(0, |light| light.radius.0);
        let floor = &mut self.floor;
        if floor.sight.eye.replace((here, reach, lamp)) != Some((here, reach, lamp)) {
            let level = &floor.level;
            let gloom = content[level.profile]
                .gloom
                .as_ref()
                .map_or(reach, |gloom| gloom.at(depth))
                .max(lamp);
            let in_line = rules::view(&level.terrain, here, reach);
            let is_dim = |pos: Pos| {
                // Tiles that swallow light leave a lamp a quarter of its reach.
                let range = if level.terrain.has_property(pos, Property::Dark) {
                    (lamp / 4).max(1)
                } else {
                    gloom
                };
                pos.distance_squared(here) > range * (range + 1)
            };
            let mut hidden = in_line.filter(is_dim);
            if !hidden.is_empty() {
                let lit = floor.sight.lit(level, Rect::around(here, reach));
                hidden = hidden.filter(|pos| !lit.has(pos));
            }
            (floor.sight.seen, floor.sight.in_line) = (&in_line - &hidden, in_line);
            for pos in floor.sight.seen.cells() {
                let cell = *level.terrain.cell(pos);
                floor.memory[pos] = Some(if cell.tile(Layer::Gas).is_some() {
                    cell.without(&content, Layer::Gas)
                } else {
                    cell
                });
            }
        }
        floor.things.iter_mut().for_each(|(at, thing)| thing.is_known |= floor.sight.seen.has(*at));
    }

    /// Whether the player sees or senses a creature.
    pub fn sees(&self, creature: &Creature) -> bool {
        let (content, at, sight) = (self.content(), creature.body.at, &self.floor.sight);
        let kind = creature.kind(content);
        let is_plain = || {
            let lurks = kind.does(Behaviour::Lurks) && creature.mood == Mood::Unaware;
            at.steps_to(self.here()) <= 1 || !(lurks || creature.body.is(content, Quality::Unseen))
        };
        creature.mood != Mood::Dormant
            && (self.player.is_all_seeing
                || (sight.has(at) || kind.light.is_some() && sight.is_in_line(at)) && is_plain()
                || self.player.body.is(content, Quality::Sensing))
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

    /// "you", "the rat", or "something" if the player cannot tell.
    pub(super) fn name(&self, who: Who) -> String {
        match who {
            Who::Player => "you".into(),
            Who::Creature(id) => {
                match self.floor.crowd.get(id).filter(|creature| self.sees(creature)) {
                    Some(creature) => format!("the {}", creature.monster.name(self.content())),
                    None => "something".into(),
                }
            }
        }
    }

    /// Tells what someone does, if the player is there to see it. `verbs` are for "you" and "it".
    pub(super) fn tell_of(&mut self, who: Who, verbs: [&str; 2], rest: &str) {
        let is_seen = |at| self.floor.sight.has(at);
        if self.body(who).is_some_and(|body| is_seen(body.at)) {
            let verb = verbs[usize::from(who != Who::Player)];
            self.say(format!("{} {verb}{rest}.", super::capitalized(&self.name(who))));
        }
    }

    /// Finds, each by chance, the hidden things in view within `radius`. Says whether it found any.
    pub(super) fn search(&mut self, radius: i32, chance: i32) -> bool {
        let mut any = false;
        for pos in Rect::around(self.here(), radius).cells() {
            if self.floor.sight.has(pos)
                && self.floor.hides_something(pos)
                && self.rng.chance(chance)
            {
                let name = self.discover(pos);
                self.say(format!("You find something: {name}."));
                self.look();
                any = true;
            }
        }
        any
    }

    fn discover(&mut self, pos: Pos) -> String {
        self.cue(Cue::Found, pos, None);
        self.floor.unmask(pos)
    }

    pub(super) fn reveal(&mut self, knowledge: Knowledge) {
        match knowledge {
            Knowledge::Map => {
                self.floor.mapped = self.floor.mapped.wrapping_add(1);
                for pos in rules::exposed(&self.floor.level.terrain).cells() {
                    self.floor.memory[pos] = Some(
                        self.floor.level.terrain.cell(pos).without(self.content(), Layer::Gas),
                    );
                }
            }
            Knowledge::Secrets => {
                for pos in self.floor.level.size().rect().cells() {
                    if self.floor.hides_something(pos) {
                        self.discover(pos);
                    }
                }
            }
            Knowledge::Items => {
                self.floor.things.iter_mut().for_each(|(_, thing)| thing.is_known = true)
            }
        }
    }
}

/// With a capital at its start.
pub(crate) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
