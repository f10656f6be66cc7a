//! What one command changed, as far as it shows. Frames play a run back without its rules.

use super::agenda::Agenda;
use super::{Creature, CreatureId, Crowd, Ending, Floor, Message, Mood, Player, Scene, Thing};
use crate::content::Knowledge;
use crate::grid::Pos;
use crate::level::{Cell, WireId};
use serde::{Deserialize, Serialize};

/// The changes from one scene to the next, on the same level.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Frame {
    /// The turn that it leads to.
    pub turn: u32,
    /// The player's cell, health and nutrition.
    you: (Pos, i32, i32),
    /// The player, if more than that has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<Player>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cells: Vec<(Pos, Cell)>,
    /// Creatures that differ only in place, health or mood.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    moved: Vec<(CreatureId, Pos, i32, Mood)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    creatures: Vec<Creature>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gone: Vec<CreatureId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    things: Option<Vec<(Pos, Thing)>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    found: Vec<Pos>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fired: Vec<WireId>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    mapped: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    trails: Vec<Pos>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blasts: Vec<(Pos, i32)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    said: Vec<Message>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<Ending>,
}

impl Frame {
    /// What has changed from `before` to `now`. Across depths, that is only what concerns the player.
    pub fn between(before: &Scene, now: &Scene) -> Frame {
        let mut frame = Frame {
            turn: now.turn,
            you: (now.here(), now.player.body.health, now.player.nutrition),
            said: now.news(before.told).cloned().collect(),
            ending: now.ending.clone(),
            ..Frame::default()
        };
        let mut player = before.player.clone();
        frame.update_briefly(&mut player);
        if player != now.player {
            frame.player = Some(now.player.clone());
        }
        if before.address() == now.address() {
            frame.note_creatures(&before.floor.crowd, &now.floor.crowd);
            frame.note_floor(&before.floor, &now.floor);
            frame.trails.clone_from(&now.trails);
            frame.blasts.clone_from(&now.blasts);
        }
        frame
    }

    fn note_creatures(&mut self, old: &Crowd, new: &Crowd) {
        let in_brief = |it: &Creature| (it.id, it.body.at, it.body.health, it.mood);
        for creature in new.iter() {
            match old.get(creature.id) {
                Some(before) if before.is_like(creature) => {
                    if in_brief(before) != in_brief(creature) {
                        self.moved.push(in_brief(creature));
                    }
                }
                Some(_) | None => self.creatures.push(creature.clone()),
            }
        }
        self.gone = old.ids_where(|creature| new.get(creature.id).is_none());
    }

    fn note_floor(&mut self, old: &Floor, new: &Floor) {
        if old.level.terrain != new.level.terrain {
            for pos in new.level.size().rect().cells() {
                let cell = new.level.terrain.cell(pos);
                if old.level.terrain.cell(pos) != cell {
                    self.cells.push((pos, *cell));
                }
            }
        }
        if old.things != new.things {
            self.things = Some(new.things.clone());
        }
        self.found = new.found.difference(&old.found).copied().collect();
        for (wire, (&had_fired, &has_fired)) in old.fired.iter().zip(&new.fired).enumerate() {
            if has_fired && !had_fired {
                self.fired.push(WireId(wire));
            }
        }
        self.mapped = old.mapped != new.mapped;
    }

    /// Gives the player the cell, health and nutrition that this frame leads to.
    fn update_briefly(&self, player: &mut Player) {
        let (at, health, nutrition) = self.you;
        player.body.at = at;
        player.body.health = health;
        player.nutrition = nutrition;
    }

    /// Whether it changes nothing of a scene but the messages.
    pub fn is_idle(&self, scene: &Scene) -> bool {
        self.agrees_with(&Frame::between(scene, scene))
    }

    /// Whether two frames tell the same story, in whatever words.
    pub fn agrees_with(&self, other: &Frame) -> bool {
        let is_same = |(a, b): (&Creature, &Creature)| {
            a.is_like(b) && a.id == b.id && a.body == b.body && a.mood == b.mood
        };
        let kind_of_ending = |frame: &Frame| frame.ending.as_ref().map(std::mem::discriminant);
        let player_of = |frame: &Frame| frame.player.clone().map(Player::without_letters);
        self.turn == other.turn
            && self.you == other.you
            && player_of(self) == player_of(other)
            && self.cells == other.cells
            && self.moved == other.moved
            && self.gone == other.gone
            && self.things == other.things
            && self.found == other.found
            && self.fired == other.fired
            && kind_of_ending(self) == kind_of_ending(other)
            && self.creatures.len() == other.creatures.len()
            && self.creatures.iter().zip(&other.creatures).all(is_same)
    }

    /// Makes the changes, but for what the player sees. The scene is then fit to show, and not to play.
    pub fn apply(&self, scene: &mut Scene) {
        self.apply_to_floor(&mut scene.floor);
        self.apply_to_crowd(&mut scene.floor.crowd);
        if let Some(player) = &self.player {
            scene.player.clone_from(player);
        }
        self.update_briefly(&mut scene.player);
        scene.turn = self.turn;
        scene.ending.clone_from(&self.ending);
        scene.trails.clone_from(&self.trails);
        scene.blasts.clone_from(&self.blasts);
        for message in &self.said {
            scene.log(message.clone());
        }
        if self.mapped {
            scene.reveal(Knowledge::Map);
        }
    }

    fn apply_to_floor(&self, floor: &mut Floor) {
        for &(pos, cell) in &self.cells {
            if floor.level.size().contains(pos) {
                floor.set(pos, cell);
            }
        }
        if let Some(things) = &self.things {
            floor.things.clone_from(things);
        }
        floor.found.extend(&self.found);
        for wire in &self.fired {
            if let Some(fired) = floor.fired.get_mut(wire.0) {
                *fired = true;
            }
        }
    }

    fn apply_to_crowd(&self, crowd: &mut Crowd) {
        for &id in &self.gone {
            crowd.remove(id);
        }
        for &(id, at, health, mood) in &self.moved {
            if let Some(creature) = crowd.get_mut(id) {
                creature.body.health = health;
                creature.mood = mood;
            }
            crowd.relocate(id, at);
        }
        for creature in &self.creatures {
            crowd.put(creature.clone());
        }
    }

    /// As [`Frame::apply`], and looks round. Says whether the scene is still sound.
    pub fn show(&self, scene: &mut Scene) -> bool {
        self.apply(scene);
        // What was yet to happen when the scene was stored comes in frames.
        scene.floor.agenda = Agenda::default();
        let is_sound = scene.is_sound();
        if is_sound {
            scene.look();
        }
        is_sound
    }
}
