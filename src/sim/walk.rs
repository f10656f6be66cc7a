//! Commands for a player who knows where they want to be: along a path, or out of harm's way.

use super::{Command, Creature, Mood, RouteOptions, Scene};
use crate::content::{Layer, Traits};
use crate::grid::{By, Mask, Pos};
use crate::rules;

/// How many steps ahead fumes are a reason to look for another way. Far-off trouble is none: turning
/// back from it can go on for ever, if it moves as the player does.
const LOOK_AHEAD: usize = 4;
/// When a long walk is troubled, only this many steps are planned afresh. To plan it all again at each
/// monster in the way would take most of the time on a large map.
const LONGEST_STRETCH: usize = 100;

/// A path that is being followed.
#[derive(Clone, Debug, Default)]
pub struct Walk {
    /// The cells to come, last first.
    path: Vec<Pos>,
}

impl Walk {
    /// Sets out along a path, given last step first.
    pub fn along(&mut self, scene: &Scene, path: Vec<Pos>) -> Option<Command> {
        let step = first_step(scene, &path);
        self.path = path;
        self.path.pop();
        step
    }

    /// Takes the next cell off the path, whatever has become of it.
    pub fn take_next(&mut self) -> Option<Pos> {
        self.path.pop()
    }

    /// The next step, as long as the way ahead is as it was.
    pub fn resume(&mut self, scene: &Scene) -> Option<Command> {
        let step = self.step_if_clear(scene);
        if step.is_none() {
            self.path.clear();
        }
        step
    }

    fn step_if_clear(&mut self, scene: &Scene) -> Option<Command> {
        let here = scene.here();
        let terrain = &scene.floor.level.terrain;
        let mut ahead = self.path.iter().rev().take(LOOK_AHEAD);
        let is_troubled = scene.is_shifting() || ahead.any(|&pos| terrain.is(pos, Traits::FUMES));
        let &next = self.path.last()?;
        let is_clear = next.steps_to(here) == 1
            && !scene.is_peril(next)
            && scene.pit_beyond(next).is_none()
            && rules::can_step(terrain, here, next)
            && scene.floor.crowd.at(next).is_none();
        if is_troubled || !is_clear {
            return None;
        }
        self.path.pop();
        Some(Command::Step(next - here))
    }

    /// A step toward a cell; none if there is no way.
    pub fn toward(&mut self, scene: &Scene, options: RouteOptions, goal: Pos) -> Option<Command> {
        if self.path.first() == Some(&goal) {
            if let Some(step) = self.step_if_clear(scene) {
                return Some(step);
            }
            if let Some(path) = self.with_new_stretch(scene, options) {
                return self.along(scene, path);
            }
            self.path.clear();
        }
        self.along(scene, scene.route(options, |pos| pos == goal)?)
    }

    /// The same path, with its next stretch planned afresh. None if it has no more than that left.
    fn with_new_stretch(&self, scene: &Scene, options: RouteOptions) -> Option<Vec<Pos>> {
        let (later, stretch) = self.path.split_at(self.path.len().checked_sub(LONGEST_STRETCH)?);
        let join = *stretch.first()?;
        if scene.is_peril(join) || join == scene.here() {
            return None;
        }
        Some([later, &scene.route(options, |pos| pos == join)?].concat())
    }
}

/// The step that begins a path, which is given last step first.
pub fn first_step(scene: &Scene, path: &[Pos]) -> Option<Command> {
    path.last().map(|&next| Command::Step(next - scene.here()))
}

/// A blow at any hunter beside the player.
pub fn parry(scene: &Scene) -> Option<Command> {
    let here = scene.here();
    let terrain = &scene.floor.level.terrain;
    let is_upon =
        |foe: &&Creature| foe.mood == Mood::Hunting && rules::can_reach(terrain, here, foe.body.at);
    scene.foes_in_view().into_iter().find(is_upon).map(|foe| Command::Step(foe.body.at - here))
}

/// Spends a turn: on the way to somewhere that fire, gas and blasts will spare, if need be.
pub fn shelter(scene: &Scene, options: RouteOptions) -> Command {
    let exposed = exposed_cells(scene);
    if !exposed.has(scene.here()) {
        return Command::Rest;
    }
    let path = scene.route(options, |pos| !exposed.has(pos));
    path.and_then(|path| first_step(scene, &path)).unwrap_or(Command::Rest)
}

/// The cells that are no place to wait.
fn exposed_cells(scene: &Scene) -> Mask {
    let floor = &scene.floor;
    let terrain = &floor.level.terrain;
    let here = scene.here();
    let threatened = scene.coming_harm();
    let mut exposed = terrain.having(Traits::UNSAFE) | &threatened | &floor.cells_to_keep_off();
    let changes = scene.coming_changes().chain(scene.changes_of_due_wires());
    exposed.extend(changes.filter(|it| scene.content()[it.tile].blocks()).map(|it| it.at));
    // With a blast coming, any cell out of its reach will do.
    if threatened.has(here) {
        return exposed;
    }
    let fumes = terrain.mask(Traits::FUMES);
    // Gas that does no harm may yet go up in flame.
    let is_in_gas = terrain.cell(here).tile(Layer::Gas).is_some();
    if !fumes.is_empty() || is_in_gas || exposed.has(here) {
        exposed |= &terrain.having(Traits::FUEL | Traits::FUMES);
        // Fire keeps to its fuel, but gas drifts, and may fill any machine that it has got to.
        if !floor.gas.is_empty() {
            let mut near = fumes.with_rim().with_rim();
            near.extend(is_in_gas.then_some(here));
            let machines = floor.level.machine_cells();
            exposed |= &machines.flood_from((&near & &machines).cells(), By::Corners);
            exposed |= &near;
        }
    }
    exposed
}
