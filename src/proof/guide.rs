//! A walkthrough turned into commands, one turn at a time, for whatever state the game is in.

use super::{Action, Step};
use crate::content::{Quality, Traits};
use crate::grid::Pos;
use crate::rules::Lure;
use crate::sim::{Command, Creature, Knows, Route, Scene, Thing, Walk, first_step, parry, shelter};

/// The most turns spent on waiting for anything.
const PATIENCE: usize = 600;
/// The most positions looked at for a way to lead a guardian.
const MOST_POSITIONS: usize = 20_000;

/// Why a step cannot be done.
pub type Snag = &'static str;

/// Follows the steps of a walkthrough.
#[derive(Clone, Debug, Default)]
pub struct Guide {
    steps: Vec<Step>,
    nth: usize,
    /// If it goes by what the player has seen and that shows no way, it is told of the puzzles.
    how: Route,
    /// How many of this step's own commands have been given.
    given: u8,
    turns: usize,
    /// Whether this step is done, and only the waiting is left.
    is_done: bool,
    walk: Walk,
}

impl Guide {
    /// A guide at the first step.
    pub fn new(steps: Vec<Step>, how: Route) -> Guide {
        Guide { steps, how, ..Guide::default() }
    }

    /// Every step, and how many of them are behind.
    pub fn progress(&self) -> (&[Step], usize) {
        (&self.steps, self.nth)
    }

    /// Gives up on the present step.
    pub fn skip(&mut self) {
        (self.nth, self.given, self.turns, self.is_done) = (self.nth + 1, 0, 0, false);
    }

    /// What to do now; none once every step is behind.
    pub fn next(&mut self, scene: &Scene) -> Result<Option<Command>, Snag> {
        while let Some(step) = self.steps.get(self.nth).cloned() {
            self.turns += 1;
            if !self.is_done {
                if self.turns > PATIENCE + scene.floor.level.size().area() {
                    return Err("it takes too long");
                } else if let Some(command) = self.follow(scene, &step)? {
                    return Ok(Some(command));
                }
                (self.is_done, self.turns) = (true, 0);
            }
            let is_in_haste = self.next_action().is_none_or(|action| action == Action::Retreat);
            if !is_in_haste && self.turns < PATIENCE && self.must_wait(scene) {
                return Ok(Some(shelter(scene, self.how)));
            }
            self.skip();
        }
        Ok(None)
    }

    fn next_action(&self) -> Option<Action> {
        self.steps.get(self.nth + 1).map(|step| step.action)
    }

    /// Whether to wait until all is still and wounds have healed.
    fn must_wait(&self, scene: &Scene) -> bool {
        let (content, body) = (scene.content(), &scene.player.body);
        let is_hurt = self.how.knows == Knows::All
            && body.health < body.full
            && content.player.heals_in.0 > 0;
        can_wait(scene) && (is_unsettled(scene) || is_hurt)
    }

    /// The next command for a step; none if it is done.
    fn follow(&mut self, scene: &Scene, step: &Step) -> Result<Option<Command>, Snag> {
        let (floor, depth) = (&scene.floor, scene.floor.level.depth);
        let slot = step.item.and_then(|item| scene.player.holding(depth, item));
        let held = slot.ok_or("the item is not in the pack");
        let is_spent = floor.level.wires.iter().any(|wire| wire.trigger.cells().contains(&step.at))
            && !floor.is_armed(step.at);
        let bump = Command::Step(step.at - step.from);
        let is_discarded_loot = |thing: &Thing| {
            thing.is_cast_off
                && thing.origin == step.item.map(|item| (depth, item))
                && !(thing.is_prop || scene.content()[thing.goods.kind].vital)
        };
        let command = match step.action {
            Action::Take if slot.is_some() => return Ok(None),
            Action::Take if floor.things.iter().any(|(_, thing)| is_discarded_loot(thing)) => {
                return Ok(None);
            }
            Action::Take => return self.fetch(scene, step).map(Some),
            Action::Return if self.given > 0 && slot.is_some() => return Ok(None),
            Action::Return if self.given > 0 => return self.fetch(scene, step).map(Some),
            Action::Search if !floor.hides_something(step.at) => return Ok(None),
            Action::Search => Command::Search,
            Action::Unlock if !floor.level.terrain.is(step.at, Traits::SOLID) => return Ok(None),
            _ if is_spent
                && !matches!(
                    step.action,
                    Action::Retreat | Action::Leave | Action::Return | Action::Apply
                ) =>
            {
                return Ok(None);
            }
            Action::Lure => return self.lure(scene, step).map(Some),
            Action::Fight => {
                let guards = floor.crowd.iter().filter(|it| it.monster.post == Some(step.at));
                return match guards.min_by_key(|it| it.body.at.distance_squared(scene.here())) {
                    Some(guard) => self.hunt(scene, guard).map(Some),
                    None => self.go(scene, step.at),
                };
            }
            Action::Retreat | Action::Tread => {
                let hurried = step.action == Action::Retreat;
                return self.go_by(scene, step.from, Route { hurried, ..self.how });
            }
            Action::Leave => bump,
            // A stagger or a monster in the way can waste a pull, so that is tried again.
            Action::Pull | Action::Unlock if self.given > 20 => return Err("it does nothing"),
            Action::Pull => bump,
            Action::Unlock => held.map(|_| bump)?,
            _ if self.given > 0 => return Ok(None),
            Action::Return if step.at == step.from => Command::Drop(held?),
            Action::Return => held.map(|_| bump)?,
            Action::Throw => Command::Throw(held?, step.at),
            Action::Apply => Command::Apply(held?),
        };
        Ok(self.approach(scene, step.from, step.at)?.or(Some(command)))
    }

    /// What comes before doing something `at` one cell `from` another; none if it is to be done now.
    fn approach(&mut self, scene: &Scene, from: Pos, at: Pos) -> Result<Option<Command>, Snag> {
        // What it sets off may do harm, so wounds from the way there are left to heal.
        let is_unready =
            || scene.floor.is_armed(at) && self.turns < PATIENCE && self.must_wait(scene);
        if scene.here() == from && is_unready() {
            return Ok(Some(shelter(scene, self.how)));
        }
        self.given = self.given.saturating_add((scene.here() == from).into());
        self.go(scene, from)
    }

    /// Takes an item from wherever it is now.
    fn fetch(&mut self, scene: &Scene, step: &Step) -> Result<Command, Snag> {
        let origin = step.item.map(|item| (scene.floor.level.depth, item));
        if let Some(bearer) =
            scene.floor.crowd.iter().find(|it| it.pack.iter().any(|thing| thing.origin == origin))
        {
            return self.hunt(scene, bearer);
        }
        let &(at, thing) = scene
            .floor
            .things
            .iter()
            .find(|(_, thing)| thing.origin == origin)
            .ok_or("the item is gone")?;
        if !scene.player.has_room_for(scene.content(), &thing) {
            return Err("the pack is full");
        }
        let from = if at == step.at { step.from } else { at };
        match self.approach(scene, from, at)? {
            Some(command) => Ok(command),
            None if self.given > 20 => Err("the item could not be taken"),
            None if at == from => Ok(Command::Take),
            None => Ok(Command::Step(at - from)),
        }
    }

    fn hunt(&mut self, scene: &Scene, quarry: &Creature) -> Result<Command, Snag> {
        Ok(self.go(scene, quarry.body.at)?.unwrap_or(Command::Rest))
    }

    fn lure(&mut self, scene: &Scene, step: &Step) -> Result<Command, Snag> {
        let level = &scene.floor.level;
        let machine = level.machine_at(step.at);
        let lure =
            machine.and_then(|machine| Lure::of(level, machine)).ok_or("there is no guardian")?;
        let guardian = scene
            .floor
            .crowd
            .iter()
            .find(|it| it.monster.at == lure.home)
            .ok_or("there is no guardian")?;
        if self.given == 0
            && let Some(command) = self.go(scene, step.from)?
        {
            return Ok(command);
        }
        // Anything else underfoot would get in the way of the walk.
        if let Some(blow) = parry(scene) {
            return Ok(blow);
        }
        // The walk is kept to, since another from half-way may lead back to where this one began.
        let planned = self
            .walk
            .0
            .pop()
            .filter(|next| self.given > 0 && next.beside().contains(&scene.here()));
        self.given = 1;
        if let Some(next) = planned {
            return Ok(Command::Step(next - scene.here()));
        }
        let path = lure.with_rim().walk(scene.here(), guardian.body.at, step.at, MOST_POSITIONS);
        let path = path.ok_or("the guardian cannot be led there")?;
        Ok(self.walk.along(scene, path).unwrap_or(Command::Rest))
    }

    /// A step toward a cell, or a wait for the way to open; none on arrival.
    fn go(&mut self, scene: &Scene, goal: Pos) -> Result<Option<Command>, Snag> {
        self.go_by(scene, goal, self.how)
    }

    fn go_by(&mut self, scene: &Scene, goal: Pos, how: Route) -> Result<Option<Command>, Snag> {
        if scene.here() == goal {
            return Ok(None);
        }
        // A pursuer would stand in the way back.
        if self.next_action() == Some(Action::Retreat)
            && let Some(blow) = parry(scene)
        {
            return Ok(Some(blow));
        }
        // A trap that is sprung on the way is left to burn out.
        let is_at_leisure = how.knows == Knows::All && !how.hurried && self.turns < PATIENCE;
        if is_at_leisure && is_unsettled(scene) && can_wait(scene) {
            return Ok(Some(shelter(scene, how)));
        }
        let wait = || scene.floor.is_restless().then(|| shelter(scene, how));
        let mut way = self.walk.toward(scene, how, goal);
        if way.is_none() && how.knows == Knows::Seen {
            let told = Route { knows: Knows::Puzzles, ..how };
            way = (self.walk.toward(scene, told, goal))
                .or_else(|| first_step(scene, &scene.explore(told, |_, _| false)?));
        }
        way.or_else(wait).map(Some).ok_or("there is no way there")
    }
}

/// Whether a step taken now may go wrong in a way that waiting would mend.
fn is_unsettled(scene: &Scene) -> bool {
    scene.floor.is_restless() || scene.player.body.is(scene.content(), Quality::Confused)
}

/// There is no waiting while a potion that carries the player is running out.
fn can_wait(scene: &Scene) -> bool {
    !scene.player.body.is_borne(scene.content())
}
