//! The player on one level. The files beside this one each add to what a scene can do.

use super::astray::Excursion;
use super::{Body, Creature, CreatureEvent, CreatureId, Floor, GameEvent, Message, Player, Thing};
use crate::content::{Address, Content, Quality, Traits};
use crate::grid::Pos;
use crate::level::Level;
use crate::rng::{Rng, Seed};
use crate::rules;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;

/// How many messages a scene keeps.
const MESSAGES_KEPT: usize = 100;

/// The player on one level: all that a turn can change.
#[derive(Clone, Serialize, Deserialize)]
pub struct Scene {
    /// The level, and what the player knows of it.
    pub floor: Floor,
    /// The player.
    pub player: Player,
    /// How many turns have passed.
    pub turn: u32,
    /// The last things that the player was told, oldest first.
    pub messages: VecDeque<Message>,
    /// How many there have been in all.
    pub told: u64,
    /// How the run ended, once it has.
    pub ending: Option<Ending>,
    /// Where and when the player left the ground that the proof follows, until they are back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) excursion: Option<Excursion>,
    /// The cells that missiles and bolts passed through on the last turn.
    #[serde(skip)]
    pub trails: Vec<Pos>,
    /// The middle and the radius of each burst of the last turn.
    #[serde(skip)]
    pub blasts: Vec<(Pos, i32)>,
    /// Drawn afresh for each turn, so that a saved game needs no state for it.
    #[serde(skip, default = "unseeded")]
    pub(super) rng: Rng,
}

fn unseeded() -> Rng {
    Seed(0).rng()
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The player was killed, by this.
    Died(String),
    /// The player got out with the goal.
    Won,
    /// The player went where the game has no level.
    Left,
}

/// The player, or a creature by its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Who {
    Player,
    Creature(CreatureId),
}

impl Scene {
    /// A new player, at the up stairs of a level.
    pub(super) fn new(level: Level) -> Scene {
        let up = level.up;
        let mut scene = Scene {
            player: Player::new(level.content(), up, level.address()),
            floor: Floor::new(level),
            turn: 0,
            messages: VecDeque::new(),
            told: 0,
            ending: None,
            excursion: None,
            trails: Vec::new(),
            blasts: Vec::new(),
            rng: unseeded(),
        };
        scene.arrive_by(up);
        scene
    }

    /// The tables that the game runs on.
    pub fn content(&self) -> &Content {
        self.floor.level.content()
    }

    /// The player's cell.
    pub fn here(&self) -> Pos {
        self.player.body.at
    }

    /// Tells the player something in words of your own.
    pub fn say(&mut self, words: impl Into<Arc<str>>) {
        self.tell(GameEvent::Said(words.into()));
    }

    /// Tells the player of an event.
    pub(super) fn tell(&mut self, event: GameEvent) {
        self.log(Message::new(event, self.content()));
    }

    /// Tells what someone does, if the player is there to see it.
    pub(super) fn tell_of(&mut self, who: Who, event: CreatureEvent) {
        if self.place_of(who).is_some_and(|at| self.floor.sight.has(at)) {
            self.tell(GameEvent::Creature(self.actor(who), event));
        }
    }

    pub(super) fn log(&mut self, message: Message) {
        if self.messages.len() >= MESSAGES_KEPT {
            self.messages.pop_front();
        }
        self.messages.push_back(message);
        self.told += 1;
    }

    /// What the player has been told since [`Scene::told`] stood at `told`.
    pub fn news(&self, told: u64) -> impl Iterator<Item = &Message> {
        let fresh = self.told.saturating_sub(told).min(self.messages.len() as u64);
        self.messages.iter().skip(self.messages.len() - fresh as usize)
    }

    /// What the run is worth so far.
    pub fn score(&self) -> i64 {
        let content = self.content();
        let worth = |each: i32, count: i32| i64::from(each) * i64::from(count);
        let mut score = worth(content.score.depth.0, self.player.deepest.into());
        score += worth(content.score.kill.0, self.player.kills);
        if self.ending == Some(Ending::Won) {
            score += i64::from(content.score.victory.0);
        }
        for thing in &self.player.pack {
            score += worth(content[thing.goods.kind].value.0, thing.goods.quantity);
        }
        score
    }

    /// About how much memory a copy takes, in cells of a map: for whoever keeps copies to go back to.
    pub fn bulk(&self) -> usize {
        self.floor.level.size().area() + self.floor.agenda.len()
    }

    /// Whether all that a stored scene names is there, so that it can be played.
    pub(crate) fn is_sound(&self) -> bool {
        let size = self.floor.level.size();
        self.floor.is_sound()
            && self.player.body.is_sound(size)
            && self.excursion.is_none_or(|excursion| size.contains(excursion.from))
            && self.player.pack.iter().all(Thing::is_sound)
    }

    pub(super) fn leave(&mut self) {
        self.tell(GameEvent::Left);
        self.ending = Some(Ending::Left);
    }

    /// Which level the player is on.
    pub fn address(&self) -> Address {
        self.floor.level.address()
    }

    /// How hard that level is.
    pub(super) fn depth(&self) -> u8 {
        self.floor.level.depth
    }

    pub(super) fn is_solid(&self, pos: Pos) -> bool {
        self.floor.level.terrain.is(pos, Traits::SOLID)
    }

    /// The creature that someone is, unless they are the player or are gone.
    pub(super) fn creature(&self, who: Who) -> Option<&Creature> {
        if let Who::Creature(id) = who { self.floor.crowd.get(id) } else { None }
    }

    /// Whether someone who has no say in it can be moved from one cell into the next.
    pub(super) fn can_blunder(&self, from: Pos, to: Pos) -> bool {
        let terrain = &self.floor.level.terrain;
        rules::can_step(terrain, from, to)
            && !terrain.is(to, Traits::STAIRS)
            && self.who_is_at(to).is_none()
    }

    pub(super) fn body(&self, who: Who) -> Option<&Body> {
        match who {
            Who::Player => Some(&self.player.body),
            Who::Creature(id) => self.floor.crowd.get(id).map(|creature| &creature.body),
        }
    }

    pub(super) fn place_of(&self, who: Who) -> Option<Pos> {
        Some(self.body(who)?.at)
    }

    pub(super) fn has_quality(&self, who: Who, quality: Quality) -> bool {
        self.body(who).is_some_and(|body| body.is(self.content(), quality))
    }

    /// Anything of a body but its place may be changed through this.
    pub(super) fn body_mut(&mut self, who: Who) -> Option<&mut Body> {
        match who {
            Who::Player => Some(&mut self.player.body),
            Who::Creature(id) => self.floor.crowd.get_mut(id).map(|creature| &mut creature.body),
        }
    }

    pub(super) fn who_is_at(&self, pos: Pos) -> Option<Who> {
        if pos == self.here() {
            return Some(Who::Player);
        }
        Some(Who::Creature(self.floor.crowd.at(pos)?.id))
    }
}
