//! What stops a walk of many turns, and the words that say so.

use crate::content::Traits;
use crate::sim::{Creature, CreatureId, GameEvent, ItemEvent, Mood, Scene};
use crate::viewer::describe::{counted, heading, mood_word};
use std::collections::BTreeSet;

/// A hunter this near stops every step.
const NEAR: i32 = 4;

/// How things stood before a step, to tell whether anything has happened since.
pub struct Lookout {
    /// The foes in view that were after the player, and could get at them.
    hunters: Vec<CreatureId>,
    health: i32,
    told: u64,
}

/// A reason to stop.
pub enum Alarm {
    /// The player has just been told something, which speaks for itself.
    News,
    /// These words say why.
    Because(String),
}

impl Lookout {
    /// `met` holds the foes that the player has been warned of, or has had in view.
    pub fn before_a_step(scene: &Scene, met: &mut BTreeSet<CreatureId>) -> Lookout {
        let mut hunters = Vec::new();
        for foe in scene.foes_in_view().into_iter().filter(|foe| scene.can_come(foe)) {
            met.insert(foe.id);
            if foe.mood == Mood::Hunting {
                hunters.push(foe.id);
            }
        }
        Lookout { hunters, health: scene.player.body.health, told: scene.told }
    }

    pub fn alarm(&self, scene: &Scene, met: &BTreeSet<CreatureId>) -> Option<Alarm> {
        let is_threat = |foe: &&Creature| {
            let is_near = foe.body.at.steps_to(scene.here()) <= NEAR;
            let is_closing =
                foe.mood == Mood::Hunting && (is_near || !self.hunters.contains(&foe.id));
            (is_closing || !met.contains(&foe.id)) && scene.can_come(foe)
        };
        if let Some(foe) = scene.foes_in_view().into_iter().find(is_threat) {
            return Some(Alarm::Because(sighting(scene, foe)));
        }
        // Picking something up is news, but no danger.
        let mut news = scene.news(self.told);
        if news.any(|message| !matches!(message.event, GameEvent::Item(_, ItemEvent::Taken))) {
            return Some(Alarm::News);
        }
        if scene.player.body.health < self.health {
            return Some(Alarm::Because("You stop, as you are losing health.".into()));
        }
        let has_fumes = |&pos: &_| scene.floor.level.terrain.is(pos, Traits::FUMES);
        let fumes = scene.here().around().into_iter().find(has_fumes)?;
        Some(Alarm::Because(format!("You stop for the {}.", scene.floor.top_tile(fumes).name())))
    }
}

/// Why a player who has just come to a level goes no further, if there is a reason.
pub fn on_arrival(scene: &Scene) -> Option<String> {
    let foe = scene.foes_in_view().into_iter().find(|foe| scene.can_come(foe))?;
    Some(sighting(scene, foe))
}

/// "You stop for the rat: asleep, 12 cells north."
fn sighting(scene: &Scene, foe: &Creature) -> String {
    let offset = foe.body.at - scene.here();
    let distance = counted(foe.body.at.steps_to(scene.here()), "cell");
    let name = foe.monster.name(scene.content());
    format!("You stop for the {name}: {}, {distance} {}.", mood_word(scene, foe), heading(offset))
}
