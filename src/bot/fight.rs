//! How the bot deals with the foes that it sees.

use super::{WAYS, care};
use crate::content::Traits;
use crate::grid::Pos;
use crate::rules;
use crate::sim::{Command, Creature, CreatureId, Mood, Scene, first_step};
use std::collections::BTreeMap;

/// How many steps it will go to meet a foe.
const LONGEST_CHASE: usize = 7;
/// How many blows any one foe is worth, and how many of those a turn of chasing counts for.
const MOST_EFFORT: u32 = 300;
const EFFORT_OF_CHASING: u32 = 8;

/// The effort that it has spent on each foe of a level.
#[derive(Default)]
pub(super) struct Fights(BTreeMap<CreatureId, u32>);

impl Fights {
    /// Deals with the nearest foe that is worth the trouble. With `overtime` it stops chasing, and
    /// with more it strikes only what is in its way.
    pub fn fight(&mut self, scene: &Scene, overtime: usize) -> Option<Command> {
        let foes = scene.foes_in_view();
        if let Some(command) = care::last_resort(scene, &foes) {
            return Some(command);
        }
        let terrain = &scene.floor.level.terrain;
        let must_move_on =
            terrain.is(scene.here(), Traits::FUMES | Traits::HAZARD) || scene.is_shifting();
        if must_move_on || overtime >= 2 {
            return None;
        }
        foes.into_iter().find_map(|foe| self.engage(scene, foe, overtime))
    }

    fn engage(&mut self, scene: &Scene, foe: &Creature, overtime: usize) -> Option<Command> {
        let here = scene.here();
        let at = foe.body.at;
        let terrain = &scene.floor.level.terrain;
        let effort = self.0.entry(foe.id).or_default();
        if *effort > MOST_EFFORT {
            return None;
        }
        if rules::can_reach(terrain, here, at) {
            *effort += 1;
            return Some(care::zap(scene, foe).unwrap_or(Command::Step(at - here)));
        }
        if overtime > 0 || foe.mood != Mood::Hunting || at.steps_to(here) > LONGEST_CHASE as i32 {
            return None;
        }
        *effort += EFFORT_OF_CHASING;
        if let Some(zap) = care::zap(scene, foe) {
            return Some(zap);
        }
        let path = scene.route(WAYS, |pos| pos == at)?;
        let is_risky = |&pos: &Pos| terrain.is(pos, Traits::DEEP | Traits::FUMES | Traits::HAZARD);
        if path.len() > LONGEST_CHASE || path.iter().any(is_risky) {
            return None;
        }
        first_step(scene, &path)
    }
}
