//! What the player's commands do: stepping, and walking into things.

use super::{Command, Deed, Scene, Side, Who};
use crate::content::{Behaviour, Cue, Property, Quality, Traits};
use crate::grid::Pos;
use crate::level::Trigger;
use crate::rules;

impl Scene {
    pub(super) fn obey(&mut self, command: Command) -> Deed {
        if self.player.body.is(self.content(), Quality::Stunned) {
            self.say("You cannot stir.");
            return Deed::Done;
        }
        let has = |slot: usize| slot < self.player.pack.len();
        match command {
            Command::Step(step) if step.steps_to(Pos::ZERO) == 1 => self.step(step),
            Command::Rest => Deed::Done,
            Command::Search => {
                if !self.search(self.content().player.search_radius.at(self.depth()), 100) {
                    self.say("You search, and find nothing.");
                }
                Deed::Done
            }
            Command::Take => self.take(self.here()),
            Command::Drop(slot) if has(slot) => self.drop(slot, self.here(), "put down"),
            Command::Equip(slot) if has(slot) => self.equip(slot),
            Command::Apply(slot) if has(slot) => self.apply(slot, None),
            Command::ApplyTo(slot, other) if has(slot) && has(other) && slot != other => {
                self.apply(slot, Some(other))
            }
            Command::Throw(slot, target) if has(slot) && target != self.here() => {
                self.throw(slot, target)
            }
            Command::Zap(slot, target) if has(slot) && target != self.here() => {
                self.zap(slot, target)
            }
            _ => Deed::Refused,
        }
    }

    pub(super) fn refuse(&mut self, why: impl Into<String>) -> Deed {
        self.say(why.into());
        Deed::Refused
    }

    /// Whether the player knows that a step into a cell would be the worse for them.
    pub fn is_peril(&self, pos: Pos) -> bool {
        let (content, body) = (self.content(), &self.player.body);
        let tiles = || {
            self.floor
                .level
                .terrain
                .cell(pos)
                .tiles()
                .map(|tile| &content[self.floor.seeming(pos, tile)])
        };
        self.floor.known(pos).is_some_and(|traits| traits.intersects(Traits::HAZARD | Traits::TRAP))
            && tiles().any(|tile| {
                tile.traits.intersects(Traits::HAZARD | Traits::TRAP)
                    && body.is_touched_by(content, tile)
            })
    }

    fn step(&mut self, step: Pos) -> Deed {
        let from = self.here();
        if self.player.body.is(self.content(), Quality::Confused) && self.rng.chance(50) {
            let to = from + Pos::STEPS[self.rng.below(Pos::STEPS.len())];
            if !self.is_peril(to)
                && !self.floor.level.terrain.is(to, Traits::SOLID | Traits::STAIRS)
            {
                self.step_to(to);
            }
            return Deed::Done;
        }
        self.step_to(from + step)
    }

    fn step_to(&mut self, to: Pos) -> Deed {
        let (from, content) = (self.here(), self.content().clone());
        let other = self
            .floor
            .crowd
            .at(to)
            .filter(|_| rules::can_reach(&self.floor.level.terrain, from, to));
        match other.map(|other| {
            (
                other.id,
                other.side,
                other.kind(&content).does(Behaviour::Marches),
                other.is_fixed(&content),
            )
        }) {
            Some((id, _, true, _)) if self.send_back(id) => return Deed::Done,
            // One that has nowhere to be sent is squeezed past, so that it never bars a way.
            Some((_, _, true, _)) => {}
            Some((id, Side::Captive, ..)) => return self.free(id),
            Some((_, Side::Wild, ..) | (.., true)) => return self.attack(to),
            Some(_) => {}
            None if self.is_in_reach(to) => return self.attack(to),
            None => {}
        }
        let level = &self.floor.level;
        if !level.size().contains(to) {
            return Deed::Refused;
        } else if self.is_solid(to) && (from.x == to.x || from.y == to.y) {
            return self.bump(to);
        } else if !rules::can_step(&level.terrain, from, to) {
            return Deed::Refused;
        } else if self.player.body.is(&content, Quality::Rooted) {
            self.say("You struggle, but are held fast.");
            return Deed::Done;
        } else if to == level.up
            && level.depth == 1
            && !self.player.has_goal(&content)
            && (level.down.is_some() || content.pack.goal.is_some())
        {
            return self.refuse(match content.pack.goal {
                Some(goal) => format!("The way out opens only for the {}.", content[goal].name()),
                None => "The way out is barred from the far side.".into(),
            });
        } else if level.terrain.is(to, Traits::STAIRS) {
            return Deed::Climbed(if to == level.up {
                level.depth - 1
            } else {
                level.depth.saturating_add(1)
            });
        }
        self.walk(Who::Player, to);
        if let Some(guardian) =
            self.floor.crowd.at(from).filter(|it| it.kind(&content).does(Behaviour::Marches))
        {
            self.cue(Cue::Weighed, from, Some(Who::Creature(guardian.id)));
        }
        // A post that never had a guard is won by standing on it.
        self.check_post(to);
        if !self.player.body.is(&content, Quality::Flying) {
            // What a machine holds is lifted only on purpose.
            while self
                .floor
                .thing_at(to)
                .is_some_and(|thing| thing.home != Some(to) && !thing.is_cast_off)
                && matches!(self.take(to), Deed::Done)
            {}
        }
        Deed::Done
    }

    fn free(&mut self, id: u32) -> Deed {
        self.say(format!(
            "You cut {} loose, and it falls in beside you.",
            self.name(Who::Creature(id))
        ));
        self.enlist(id);
        Deed::Done
    }

    /// A blow sends a guardian back to where it began. Says whether that cell was free.
    fn send_back(&mut self, id: u32) -> bool {
        let home = self.floor.crowd.get(id).map(|guardian| guardian.monster.at);
        let Some(home) = home.filter(|&home| self.who_is_at(home).is_none()) else { return false };
        self.say(format!(
            "Your blow rings, and {} is back where it began.",
            self.name(Who::Creature(id))
        ));
        self.floor.crowd.relocate(id, home);
        true
    }

    /// Walks into something solid: takes from it, puts back on it, unlocks it or pulls it.
    fn bump(&mut self, at: Pos) -> Deed {
        let (content, depth, from) = (self.content().clone(), self.depth(), self.here());
        if self.floor.hides_something(at) {
            return Deed::Refused;
        }
        let (level, tile) = (&self.floor.level, self.floor.top_tile(at));
        let (name, text, traits, is_stand) =
            (tile.name(), tile.text.to_string(), tile.traits, tile.is(Property::Stand));
        let mut unfired = level.wires.iter().zip(&self.floor.fired).filter(|(_, fired)| !**fired);
        let key = unfired.find_map(|(wire, _)| {
            wire.trigger.key().filter(|_| wire.trigger.cells().contains(&at))
        });
        let borrowed = self.player.pack.iter().position(|thing| self.is_home(thing, at));
        let zone_lock = level.locks.iter().find(|lock| lock.cells.contains(&at));
        let zone_lock =
            zone_lock.and_then(|lock| Some((lock.wire?, lock.far_side.contains(&from))));

        if let Some((wire, true)) = zone_lock {
            self.say(format!("From this side, the {name} opens at a push."));
            self.force(wire);
        } else if let Some(key) = key {
            let needed = self.floor.level.items[key].goods.name(&content);
            let Some(slot) = self.player.holding(depth, key) else {
                return self.refuse(format!("The {name} needs the {needed}."));
            };
            self.player.give_up(&content, slot);
            self.say(format!("You use the {needed} on the {name}."));
            self.unlock(key, at);
        } else if is_stand && self.floor.thing_at(at).is_some() {
            return self.take(at);
        } else if let Some(slot) = borrowed.filter(|_| is_stand) {
            return self.drop(slot, at, "put back");
        } else if let Some((wire, _)) = zone_lock {
            let need = match &self.floor.level.wires[wire].trigger {
                Trigger::On { cue: Cue::Bumped, cells } => {
                    format!("the {}", self.floor.top_tile(cells[0]).name())
                }
                _ => "the defeat of its guards".to_owned(),
            };
            return self.refuse(format!("The {name} is opened by {need}."));
        } else if !self.cue(Cue::Bumped, at, Some(Who::Player)) {
            return if traits.contains(Traits::FIXTURE) && !text.is_empty() {
                self.refuse(text)
            } else {
                Deed::Refused
            };
        }
        Deed::Done
    }
}
