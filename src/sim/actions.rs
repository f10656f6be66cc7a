//! What the player's commands do.

use super::{Command, Deed, Scene, Thing};
use crate::content::{Cue, Property, Traits};
use crate::grid::{Pos, Rect};
use crate::level::Trigger;
use crate::rules;

impl Scene {
    pub(super) fn obey(&mut self, command: Command) -> Deed {
        let at = self.player.at;
        match command {
            Command::Step(step) => return self.step(at + step),
            Command::Rest => {}
            Command::Search => {
                if !self.search(self.content.player.search_radius.at(self.floor.level.depth), 100) {
                    self.say("You search, and find nothing.");
                }
            }
            Command::Take if self.take(at) => {}
            Command::Take => return self.refuse("There is nothing here to take."),
            Command::Drop(slot) | Command::Apply(slot) | Command::Throw(slot, _)
                if slot >= self.player.pack.len() =>
            {
                return self.refuse("You have no such thing.");
            }
            Command::Drop(slot) => {
                let thing = self.player.pack.remove(slot);
                self.say(format!("You put down the {}.", thing.goods.name(&self.content)));
                self.put_down(thing, at);
            }
            Command::Apply(slot) => return self.apply(slot),
            Command::Throw(_, target) if target == at => return Deed::Refused,
            Command::Throw(slot, target) => self.throw(slot, target),
        }
        Deed::Done
    }

    fn refuse(&mut self, why: impl Into<String>) -> Deed {
        self.say(why);
        Deed::Refused
    }

    fn step(&mut self, to: Pos) -> Deed {
        let (from, level) = (self.player.at, &self.floor.level);
        if from.steps_to(to) != 1 || !level.size().contains(to) {
            return Deed::Refused;
        } else if self.is_solid(to) && (from.x == to.x || from.y == to.y) {
            return self.bump(to);
        } else if !rules::can_step(&level.terrain, from, to) {
            return Deed::Refused;
        } else if to == level.up && level.depth == 1 {
            return self.refuse("The way out is barred from the far side.");
        } else if level.terrain.is(to, Traits::STAIRS) {
            return Deed::Climbed(if to == level.up { level.depth - 1 } else { level.depth + 1 });
        }
        self.pass_guards(to);
        self.floor.move_monster(to, from);
        self.player.at = to;
        self.cue(Cue::Entered, to, true);
        if !self.player.flies(&self.content) {
            self.cue(Cue::Pressed, to, true);
            // What a machine holds is lifted only on purpose.
            while self.floor.thing_at(to).is_some_and(|thing| thing.home != Some(to))
                && self.take(to)
            {}
        }
        Deed::Done
    }

    /// There is no combat, so a guard falls at a touch. A post with no guard left is won.
    fn pass_guards(&mut self, at: Pos) {
        let monsters = &mut self.floor.level.monsters;
        let fallen =
            monsters.extract_if(.., |monster| monster.at == at && monster.post.is_some()).next();
        let post = fallen.and_then(|guard| guard.post).unwrap_or(at);
        if monsters.iter().all(|monster| monster.post != Some(post)) {
            self.cue(Cue::Defeated, post, true);
        }
    }

    /// Walks into something solid: takes from it, puts back on it, unlocks it or pulls it.
    fn bump(&mut self, at: Pos) -> Deed {
        let (content, depth) = (self.content.clone(), self.floor.level.depth);
        if self.floor.hides_something(at) {
            return Deed::Refused;
        }
        let lock =
            self.floor.level.wires.iter().zip(&self.floor.fired).find_map(|(wire, &fired)| {
                match &wire.trigger {
                    Trigger::Key { key, cells } if !fired && cells.contains(&at) => Some(*key),
                    _ => None,
                }
            });
        let tile = self.floor.top_tile(at);
        let (name, text, traits, is_stand) =
            (tile.name(), tile.text.to_string(), tile.traits, tile.is(Property::Stand));
        let borrowed =
            self.player.pack.iter().position(|thing| thing.home == Some(at) && thing.id.0 == depth);
        let (level, from) = (&self.floor.level, self.player.at);
        let zone_lock = level
            .locks
            .iter()
            .find(|lock| lock.cells.contains(&at))
            .and_then(|lock| Some((lock.wire?, lock.far_side.contains(&from))));
        if let Some((wire, true)) = zone_lock {
            self.say(format!("From this side, the {name} opens at a push."));
            self.force(wire);
        } else if let Some(key) = lock {
            let needed = self.floor.level.items[key].goods.name(&content);
            let Some(slot) = self.player.holding(depth, key) else {
                return self.refuse(format!("The {name} needs the {needed}."));
            };
            self.player.pack.remove(slot);
            self.say(format!("You use the {needed} on the {name}."));
            self.unlock(key, at);
        } else if is_stand && self.take(at) {
        } else if let Some(slot) = borrowed.filter(|_| is_stand) {
            let thing = self.player.pack.remove(slot);
            self.say(format!("You put back the {}.", thing.goods.name(&content)));
            self.put_down(thing, at);
        } else if let Some((wire, _)) = zone_lock {
            let need = match &self.floor.level.wires[wire].trigger {
                Trigger::On { cue: Cue::Bumped, cells } => {
                    format!("the {}", self.floor.top_tile(cells[0]).name())
                }
                _ => "the defeat of its guards".to_owned(),
            };
            return self.refuse(format!("The {name} is opened by {need}."));
        } else if !self.cue(Cue::Bumped, at, true) {
            return if traits.contains(Traits::FIXTURE) && !text.is_empty() {
                self.refuse(text)
            } else {
                Deed::Refused
            };
        }
        Deed::Done
    }

    fn take(&mut self, at: Pos) -> bool {
        let Some(nth) = self.floor.things.iter().rposition(|(pos, _)| *pos == at) else {
            return false;
        };
        let (_, thing) = self.floor.things.remove(nth);
        self.say(format!("You take the {}.", thing.goods.name(&self.content)));
        self.player.stow(thing);
        if thing.home == Some(at) && thing.id.0 == self.floor.level.depth {
            self.cue(Cue::TakenFrom, at, true);
        }
        true
    }

    fn put_down(&mut self, thing: Thing, at: Pos) {
        self.floor.things.push((at, thing));
        self.floor.is_disturbed = true;
        if thing.home == Some(at) && thing.id.0 == self.floor.level.depth {
            self.cue(Cue::ReturnedTo, at, true);
        }
        if !self.is_solid(at) {
            self.cue(Cue::Pressed, at, at == self.player.at);
        }
    }

    fn apply(&mut self, slot: usize) -> Deed {
        let content = self.content.clone();
        let kind = &content[self.player.pack[slot].goods.kind];
        if kind.applied.is_empty() {
            return self.refuse(format!("You find no way to use the {}.", kind.name()));
        }
        self.player.draw_one(slot);
        self.say(format!("You use the {}.", kind.name()));
        self.set_off(&kind.applied, self.player.at, true);
        Deed::Done
    }

    fn throw(&mut self, slot: usize, target: Pos) {
        let (content, Some(thing)) = (self.content.clone(), self.player.draw_one(slot)) else {
            return;
        };
        let (strikes, lands) = rules::flight(&self.floor.level.terrain, self.player.at, target);
        let kind = &content[thing.goods.kind];
        self.say(format!("You throw the {}.", kind.name()));
        if self.is_solid(strikes) && !self.floor.hides_something(strikes) {
            self.cue(Cue::Bumped, strikes, false);
        }
        if kind.thrown.is_empty() {
            self.put_down(thing, lands);
        } else {
            let burns = self.floor.level.terrain.is(strikes, Traits::FUEL);
            self.set_off(&kind.thrown, if burns { strikes } else { lands }, false);
        }
    }

    /// Finds, each by chance, the hidden things in view within `radius`. Says whether it found any.
    pub(super) fn search(&mut self, radius: i32, chance: i32) -> bool {
        self.look();
        let mut any = false;
        for pos in Rect::around(self.player.at, radius).cells() {
            if self.floor.in_view.has(pos)
                && self.floor.hides_something(pos)
                && self.rng.chance(chance)
            {
                self.cue(Cue::Found, pos, false);
                let name = self.floor.unmask(pos);
                self.say(format!("You find something: {name}."));
                self.look();
                any = true;
            }
        }
        any
    }
}
