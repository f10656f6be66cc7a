//! What one command changed, as far as it shows. Frames play a run back without its rules.

use super::{Creature, Ending, Mood, Player, Scene, Thing};
use crate::content::Knowledge;
use crate::grid::Pos;
use crate::level::Cell;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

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
    moved: Vec<(u32, Pos, i32, Mood)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    creatures: Vec<Creature>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gone: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    things: Option<Vec<(Pos, Thing)>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    found: Vec<Pos>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fired: Vec<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    mapped: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    trails: Vec<Pos>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    said: Vec<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<Ending>,
}

impl Frame {
    /// What has changed from `before` to `now`. Across depths, that is only what concerns the player.
    pub fn between(before: &Scene, now: &Scene) -> Frame {
        let (old, new) = (&before.floor, &now.floor);
        let mut player = before.player.clone();
        (player.body.at, player.body.health, player.nutrition) =
            (now.here(), now.player.body.health, now.player.nutrition);
        let mut frame = Frame {
            turn: now.turn,
            you: (player.body.at, player.body.health, player.nutrition),
            player: (player != now.player).then(|| now.player.clone()),
            said: now.news(before.told).cloned().collect(),
            ending: now.ending.clone(),
            ..Frame::default()
        };
        if old.level.depth != new.level.depth {
            return frame;
        }
        for creature in new.crowd.iter() {
            let brief = |it: &Creature| (it.id, it.body.at, it.body.health, it.mood);
            match old.crowd.get(creature.id).filter(|old| old.is_like(creature)) {
                Some(old) => {
                    frame.moved.extend((brief(old) != brief(creature)).then(|| brief(creature)))
                }
                None => frame.creatures.push(creature.clone()),
            }
        }
        let cells = new.level.size().rect().cells().map(|pos| (pos, *new.level.terrain.cell(pos)));
        Frame {
            cells: if old.level.terrain == new.level.terrain {
                Vec::new()
            } else {
                cells.filter(|(pos, cell)| old.level.terrain.cell(*pos) != cell).collect()
            },
            gone: old
                .crowd
                .iter()
                .map(|it| it.id)
                .filter(|&id| new.crowd.get(id).is_none())
                .collect(),
            things: (old.things != new.things).then(|| new.things.clone()),
            found: new.found.difference(&old.found).copied().collect(),
            fired: (0..new.fired.len())
                .filter(|&wire| new.fired[wire] && old.fired.get(wire) == Some(&false))
                .collect(),
            mapped: old.mapped != new.mapped,
            trails: now.trails.clone(),
            ..frame
        }
    }

    /// Whether it changes nothing of a scene but the messages.
    pub fn is_idle(&self, scene: &Scene) -> bool {
        self.agrees_with(&Frame::between(scene, scene))
    }

    /// Whether two frames tell the same story, in whatever words.
    pub fn agrees_with(&self, other: &Frame) -> bool {
        let is_same = |(a, b): (&Creature, &Creature)| {
            a.is_like(b) && (a.id, &a.body, a.mood) == (b.id, &b.body, b.mood)
        };
        (self.turn, self.you, &self.player, &self.cells, &self.moved)
            == (other.turn, other.you, &other.player, &other.cells, &other.moved)
            && (&self.gone, &self.things, &self.found, &self.fired)
                == (&other.gone, &other.things, &other.found, &other.fired)
            && self.ending.as_ref().map(std::mem::discriminant)
                == other.ending.as_ref().map(std::mem::discriminant)
            && self.creatures.len() == other.creatures.len()
            && self.creatures.iter().zip(&other.creatures).all(is_same)
    }

    /// Makes the changes, but for what the player sees. The scene is then fit to show, and not to play.
    pub fn apply(&self, scene: &mut Scene) {
        let (size, floor) = (scene.floor.level.size(), &mut scene.floor);
        self.cells
            .iter()
            .filter(|(pos, _)| size.contains(*pos))
            .for_each(|&(pos, cell)| floor.set(pos, cell));
        self.gone.iter().for_each(|&id| drop(floor.crowd.remove(id)));
        for &(id, at, health, mood) in &self.moved {
            if let Some(it) = floor.crowd.get_mut(id) {
                (it.body.health, it.mood) = (health, mood);
            }
            floor.crowd.relocate(id, at);
        }
        self.creatures.iter().for_each(|creature| floor.crowd.put(creature.clone()));
        if let Some(things) = &self.things {
            floor.things.clone_from(things);
        }
        floor.found.extend(&self.found);
        for &wire in &self.fired {
            if let Some(fired) = floor.fired.get_mut(wire) {
                *fired = true;
            }
        }
        if let Some(player) = &self.player {
            scene.player.clone_from(player);
        }
        (scene.player.body.at, scene.player.body.health, scene.player.nutrition) = self.you;
        (scene.turn, scene.ending, scene.trails) =
            (self.turn, self.ending.clone(), self.trails.clone());
        self.said.iter().for_each(|message| scene.say(message.clone()));
        if self.mapped {
            scene.reveal(Knowledge::Map);
        }
    }

    /// As [`Frame::apply`], and looks round. Says whether the scene is still sound.
    pub fn show(&self, scene: &mut Scene) -> bool {
        self.apply(scene);
        // What was yet to happen when the scene was stored comes in frames.
        scene.floor.pending.clear();
        scene.is_sound().then(|| scene.look()).is_some()
    }
}
