//! What the player's commands do: stepping, and walking into things.

use super::{Cheat, Scene, Side, Thing, Who};
use crate::content::{Cue, Property, Quality, Traits};
use crate::grid::Pos;
use crate::level::Trigger;
use crate::rules;
use serde::{Deserialize, Serialize};

/// One thing that the player does. An item is named by its place in [`Player::pack`](super::Player::pack).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Steps by one of [`Pos::STEPS`]. Into a creature or something solid, this strikes, frees,
    /// pulls, unlocks, takes or puts back.
    Step(Pos),
    /// Looks for hidden things nearby.
    Search,
    /// Lets a turn pass.
    Rest,
    /// Picks up what lies underfoot.
    Take,
    /// Puts an item down.
    Drop(usize),
    /// Eats, drinks, reads or otherwise uses an item.
    Apply(usize),
    /// Uses the first item on the second.
    ApplyTo(usize, usize),
    /// Puts an item on, or takes it off.
    Equip(usize),
    /// Throws an item at a cell.
    Throw(usize, Pos),
    /// Aims an item's power at a cell.
    Zap(usize, Pos),
    /// Something that only a designer may do. It takes no time, and marks the run.
    Cheat(Cheat),
}

/// How a command ended.
pub(super) enum Upshot {
    /// It could not be done, and took no time.
    Refused,
    Done,
    /// The player took the stairs to this depth.
    Climbed(u8),
}

impl Scene {
    pub(super) fn obey(&mut self, command: Command) -> Upshot {
        if self.player.body.is(self.content(), Quality::Stunned) {
            self.say("You cannot stir.");
            return Upshot::Done;
        }
        let has = |slot: usize| slot < self.player.pack.len();
        match command {
            Command::Step(step) if step.steps_to(Pos::ZERO) == 1 => self.step(step),
            Command::Rest => Upshot::Done,
            Command::Search => {
                if !self.search(self.content().player.search_radius.at(self.depth()), 100) {
                    self.say("You search, and find nothing.");
                }
                Upshot::Done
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
            _ => Upshot::Refused,
        }
    }

    pub(super) fn refuse(&mut self, why: impl Into<String>) -> Upshot {
        self.say(why.into());
        Upshot::Refused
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

    fn step(&mut self, step: Pos) -> Upshot {
        let from = self.here();
        if self.player.body.is(self.content(), Quality::Confused) && self.rng.chance(50) {
            let to = from.any_around(&mut self.rng);
            if !self.is_peril(to)
                && !self.floor.level.terrain.is(to, Traits::SOLID | Traits::STAIRS)
            {
                self.step_to(to);
            }
            return Upshot::Done;
        }
        self.step_to(from + step)
    }

    fn step_to(&mut self, to: Pos) -> Upshot {
        if let Some(upshot) = self.meet(to) {
            return upshot;
        }
        let (from, content, level) = (self.here(), self.content().clone(), &self.floor.level);
        if !level.size().contains(to) {
            return Upshot::Refused;
        } else if self.is_solid(to) && (from.x == to.x || from.y == to.y) {
            return self.bump(to);
        } else if !rules::can_step(&level.terrain, from, to) {
            return Upshot::Refused;
        } else if self.player.body.is(&content, Quality::Rooted) {
            self.say("You struggle, but are held fast.");
            return Upshot::Done;
        } else if level.terrain.is(to, Traits::STAIRS) {
            return self.take_stairs(to);
        }
        self.walk(Who::Player, to);
        if let Some(guardian) = self.floor.crowd.at(from).filter(|it| it.is_guardian(&content)) {
            self.cue(Cue::Weighed, from, Some(Who::Creature(guardian.id)));
        }
        // A post that never had a guard is won by standing on it.
        self.check_post(to);
        if !self.player.body.is(&content, Quality::Flying) {
            self.gather(to);
        }
        Upshot::Done
    }

    /// Deals with whoever a step would meet. None if the step can go ahead.
    fn meet(&mut self, to: Pos) -> Option<Upshot> {
        let is_touched = rules::can_reach(&self.floor.level.terrain, self.here(), to);
        let Some(other) = self.floor.crowd.at(to).filter(|_| is_touched) else {
            return self.is_in_reach(to).then(|| self.attack(to));
        };
        let (id, content) = (other.id, self.content());
        match other.side {
            // One that has nowhere to be sent is squeezed past, so that it never bars a way.
            _ if other.is_guardian(content) => self.send_back(id).then_some(Upshot::Done),
            Side::Captive => Some(self.free(id)),
            Side::Ally if !other.is_fixed(content) => None,
            Side::Ally | Side::Wild => Some(self.attack(to)),
        }
    }

    fn take_stairs(&mut self, stairs: Pos) -> Upshot {
        let (level, content) = (&self.floor.level, self.content());
        let is_barred = level.depth == 1
            && !self.player.has_goal(content)
            && (level.down.is_some() || content.pack.goal.is_some());
        if stairs != level.up {
            Upshot::Climbed(level.depth.saturating_add(1))
        } else if is_barred {
            self.refuse(match content.pack.goal {
                Some(goal) => format!("The way out opens only for the {}.", content[goal].name()),
                None => "The way out is barred from the far side.".into(),
            })
        } else {
            Upshot::Climbed(level.depth - 1)
        }
    }

    /// Picks up what lies loose in a cell. What a machine holds is lifted only on purpose.
    fn gather(&mut self, at: Pos) {
        let is_loose = |thing: &Thing| thing.home != Some(at) && !thing.is_cast_off;
        while self.floor.thing_at(at).is_some_and(is_loose) && matches!(self.take(at), Upshot::Done)
        {
        }
    }

    fn free(&mut self, id: u32) -> Upshot {
        self.say(format!(
            "You cut {} loose, and it falls in beside you.",
            self.name(Who::Creature(id))
        ));
        self.enlist(id);
        Upshot::Done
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
    fn bump(&mut self, at: Pos) -> Upshot {
        let (content, depth, from) = (self.content().clone(), self.depth(), self.here());
        if self.floor.hides_something(at) {
            return Upshot::Refused;
        }
        let (level, tile) = (&self.floor.level, self.floor.top_tile(at));
        let (name, text, traits, is_stand) =
            (tile.name(), tile.text.to_string(), tile.traits, tile.is(Property::Stand));
        let key = self
            .floor
            .armed_wires()
            .find_map(|wire| wire.trigger.key().filter(|_| wire.trigger.cells().contains(&at)));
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
                Upshot::Refused
            };
        }
        Upshot::Done
    }
}
