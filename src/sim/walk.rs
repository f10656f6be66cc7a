//! Commands for a player who knows where they want to be: along a path, or out of harm's way.

use super::{Command, Creature, Mood, Route, Scene};
use crate::content::{Layer, Traits};
use crate::grid::Pos;
use crate::rules;

/// A path that is being followed.
#[derive(Clone, Debug, Default)]
pub struct Walk(pub(crate) Vec<Pos>);

impl Walk {
    /// Sets out along a path, given last step first.
    pub fn along(&mut self, scene: &Scene, path: Vec<Pos>) -> Option<Command> {
        self.0 = path;
        let step = first_step(scene, &self.0);
        self.0.pop();
        step
    }

    /// The next step, as long as the way ahead is as it was.
    pub fn resume(&mut self, scene: &Scene) -> Option<Command> {
        let (here, terrain) = (scene.here(), &scene.floor.level.terrain);
        // Far-off trouble is no reason to turn back: that can go on for ever, if it moves as the player does.
        const AHEAD: usize = 4;
        let is_troubled = scene.coming_changes().next().is_some()
            || self.0.iter().rev().take(AHEAD).any(|&pos| terrain.is(pos, Traits::FUMES));
        let is_clear = |&next: &Pos| {
            next.steps_to(here) == 1
                && !is_troubled
                && !scene.is_peril(next)
                && rules::can_step(terrain, here, next)
                && scene.floor.crowd.at(next).is_none()
        };
        let next = self.0.pop().filter(is_clear);
        if next.is_none() {
            self.0.clear();
        }
        next.map(|next| Command::Step(next - here))
    }

    /// A step toward a cell; none if there is no way.
    pub fn toward(&mut self, scene: &Scene, how: Route, goal: Pos) -> Option<Command> {
        let known = (self.0.first() == Some(&goal)).then(|| self.resume(scene)).flatten();
        known.or_else(|| self.along(scene, scene.route(how, |pos| pos == goal)?))
    }
}

/// The step that begins a path, which is given last step first.
pub fn first_step(scene: &Scene, path: &[Pos]) -> Option<Command> {
    path.last().map(|&next| Command::Step(next - scene.here()))
}

/// A blow at any hunter beside the player.
pub fn parry(scene: &Scene) -> Option<Command> {
    let (here, terrain) = (scene.here(), &scene.floor.level.terrain);
    let is_upon =
        |foe: &&Creature| foe.mood == Mood::Hunting && rules::can_reach(terrain, here, foe.body.at);
    scene.foes_in_view().into_iter().find(is_upon).map(|foe| Command::Step(foe.body.at - here))
}

/// Spends a turn: on the way to somewhere that fire, gas and blasts will spare, if need be.
pub fn shelter(scene: &Scene, how: Route) -> Command {
    let (floor, here, threatened) = (&scene.floor, scene.here(), scene.coming_harm());
    let (terrain, is_threatened) = (&floor.level.terrain, threatened.has(here));
    let mut exposed = terrain.having(Traits::UNSAFE) | &threatened;
    if !is_threatened {
        let fumes = terrain.mask(Traits::FUMES);
        // Gas that does no harm may yet go up in flame.
        let is_in_gas = terrain.cell(here).tile(Layer::Gas).is_some();
        if !fumes.is_empty() || is_in_gas || exposed.has(here) {
            exposed |= &terrain.having(Traits::FUEL | Traits::FUMES);
            // Fire keeps to its fuel, but gas drifts.
            if !floor.gas.is_empty() {
                exposed |= &(fumes.with_rim().with_rim() | &floor.level.machine_cells());
            }
        }
    }
    if !exposed.has(here) {
        return Command::Rest;
    }
    let path = scene.route(how, |pos| !exposed.has(pos));
    path.and_then(|path| first_step(scene, &path)).unwrap_or(Command::Rest)
}
