//! What stops a walk of many turns, and the words that say so.

use crate::content::{Id, Layer, State, Tile, Traits};
use crate::grid::Pos;
use crate::sim::{Creature, CreatureId, GameEvent, ItemEvent, Mood, Scene};
use crate::viewer::describe::{counted, heading, mood_word};
use std::collections::BTreeSet;

/// A hunter this near stops every step.
const NEAR: i32 = 4;
/// Under this percentage of their health, a poison or the like stops the player at every step.
const AILING_BELOW: i32 = 50;

/// How things stood before a step, to tell whether anything has happened since.
pub struct Lookout {
    /// The foes in view that were after the player, and could get at them.
    hunters: Vec<CreatureId>,
    health: i32,
    /// Whether the player was losing health already, by hunger or some state that they know of.
    was_ailing: bool,
    told: u64,
}

/// A reason to stop.
pub enum Alarm {
    /// The player has just been told something, which speaks for itself.
    News,
    /// These words say why.
    Because(String),
    /// These words tell of a foe, which is in this cell.
    Foe(String, Pos),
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
        let body = &scene.player.body;
        let harms =
            |&state: &Id<State>| scene.content()[state].harm.at(scene.floor.level.depth) > 0;
        let was_ailing = body.states.keys().any(harms) || scene.player.is_starving(scene.content());
        Lookout { hunters, health: body.health, was_ailing, told: scene.told }
    }

    /// The `quarry` is the foe that the player is going for. It is no alarm that this comes nearer.
    pub fn alarm(
        &self,
        scene: &Scene,
        met: &BTreeSet<CreatureId>,
        quarry: Option<CreatureId>,
    ) -> Option<Alarm> {
        let is_threat = |foe: &&Creature| {
            let is_expected = Some(foe.id) == quarry && scene.told == self.told;
            let is_near = !is_expected && foe.body.at.steps_to(scene.here()) <= NEAR;
            let is_closing =
                foe.mood == Mood::Hunting && (is_near || !self.hunters.contains(&foe.id));
            (is_closing || !met.contains(&foe.id)) && scene.can_come(foe)
        };
        if let Some(foe) = scene.foes_in_view().into_iter().find(is_threat) {
            return Some(Alarm::Foe(sighting(scene, foe), foe.body.at));
        }
        // Picking something up is news, but no danger.
        let mut news = scene.news(self.told);
        if news.any(|message| !matches!(message.event, GameEvent::Item(_, ItemEvent::Taken))) {
            return Some(Alarm::News);
        }
        let body = &scene.player.body;
        let is_borne = self.was_ailing && body.percent_of_health() >= AILING_BELOW;
        if body.health < self.health && !is_borne {
            let is_starving = scene.player.is_starving(scene.content());
            let plight = if is_starving { "starving" } else { "losing health" };
            return Some(Alarm::Because(format!("You stop, as you are {plight}.")));
        }
        let fumes = scene.here().around().into_iter().find(|&pos| has_fumes(scene, pos))?;
        Some(Alarm::Because(format!("You stop for the {}.", scene.floor.top_tile(fumes).name())))
    }
}

/// Whether a cell holds a flame or a gas that would get at the player.
pub fn has_fumes(scene: &Scene, pos: Pos) -> bool {
    let terrain = &scene.floor.level.terrain;
    let content = scene.content();
    let gets_at_them = |gas: Id<Tile>| scene.player.body.is_touched_by(content, &content[gas]);
    terrain.is(pos, Traits::FUMES) && terrain.cell(pos).tile(Layer::Gas).is_some_and(gets_at_them)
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
