//! A walkthrough turned into commands, one turn at a time, for whatever state the game is in.

use super::{Action, Step};
use crate::content::{Cue, Property, Quality, Traits};
use crate::grid::Pos;
use crate::level::{Wire, WireId};
use crate::rules::{self, Lure};
use crate::sim::{
    Command, Creature, Knows, RouteOptions, Scene, Thing, Walk, first_step, parry, shelter,
};

/// The most turns spent on waiting for anything.
const PATIENCE: usize = 600;
/// The most positions looked at for a way to lead a guardian.
const MOST_POSITIONS: usize = 20_000;
/// A stagger or a monster in the way can waste a try, so a pull or a take has this many.
const MOST_TRIES: u8 = 20;

/// Why a step of a walkthrough cannot be done.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StepError {
    /// Its cell cannot be reached.
    #[error("there is no way there")]
    NoWay,
    /// It is still not done, long after it should have been.
    #[error("it takes too long")]
    TooLong,
    /// A lever or a lock does not answer.
    #[error("it does nothing")]
    NoEffect,
    /// The player lacks the item that it uses.
    #[error("the item is not in the pack")]
    ItemNotHeld,
    /// The item that it takes is nowhere on the level.
    #[error("the item is gone")]
    ItemGone,
    /// The item that it takes stays where it is.
    #[error("the item could not be taken")]
    ItemNotTaken,
    /// There is no room for that item.
    #[error("the pack is full")]
    PackFull,
    /// Its machine has lost its guardian.
    #[error("there is no guardian")]
    NoGuardian,
    /// No walk brings the guardian onto its plate.
    #[error("the guardian cannot be led there")]
    GuardianStuck,
    /// The player was killed, by this.
    #[error("the player died ({0})")]
    Died(String),
    /// The player dropped out of the level.
    #[error("the player fell")]
    Fell,
}

/// What to do toward a step; none if it is done.
type Advice = Result<Option<Command>, StepError>;

/// Follows the steps of a walkthrough.
#[derive(Clone, Debug, Default)]
pub struct Guide {
    steps: Vec<Step>,
    /// The place of the present step.
    nth: usize,
    /// If it goes by what the player has seen and that shows no way, it is told of the puzzles.
    options: RouteOptions,
    /// How many of this step's own commands have been given.
    tries: u8,
    /// The turns spent on this step, or on the waiting after it.
    turns: usize,
    /// Whether this step is done, and only the waiting is left.
    is_done: bool,
    /// The wires of this step's cell that had fired when it was begun.
    fired_at_first: Option<Vec<WireId>>,
    walk: Walk,
}

impl Guide {
    /// A guide at the first step.
    pub fn new(steps: Vec<Step>, options: RouteOptions) -> Guide {
        Guide { steps, options, ..Guide::default() }
    }

    /// What to do now; none once every step is behind.
    pub fn next(&mut self, scene: &Scene) -> Advice {
        while let Some(step) = self.steps.get(self.nth).cloned() {
            self.turns += 1;
            if !self.is_done {
                if self.turns > PATIENCE + scene.floor.level.size().area() {
                    return Err(StepError::TooLong);
                }
                if let Some(command) = self.follow(scene, &step)? {
                    return Ok(Some(command));
                }
                self.is_done = true;
                self.turns = 0;
            }
            let is_in_haste = self.next_action().is_none_or(|action| action == Action::Retreat);
            if !is_in_haste && self.should_wait(scene) {
                return Ok(Some(shelter(scene, self.options)));
            }
            self.skip();
        }
        Ok(None)
    }

    /// Every step, and how many of them are behind.
    pub fn progress(&self) -> (&[Step], usize) {
        (&self.steps, self.nth)
    }

    /// Gives up on the present step.
    pub fn skip(&mut self) {
        self.nth += 1;
        self.tries = 0;
        self.turns = 0;
        self.is_done = false;
        self.fired_at_first = None;
    }

    fn next_action(&self) -> Option<Action> {
        self.steps.get(self.nth + 1).map(|step| step.action)
    }

    /// Whether to wait until all is still and wounds have healed.
    fn should_wait(&self, scene: &Scene) -> bool {
        let would_heal = self.options.knows == Knows::All
            && scene.player.body.is_hurt()
            && scene.content().player.heals_in.0 > 0;
        self.can_wait(scene) && (is_unsettled(scene) || would_heal)
    }

    /// There is no waiting while a potion that carries the player is running out.
    fn can_wait(&self, scene: &Scene) -> bool {
        self.turns < PATIENCE && !scene.player.body.is_carried(scene.content())
    }

    fn follow(&mut self, scene: &Scene, step: &Step) -> Advice {
        self.fired_at_first.get_or_insert_with(|| fired_for(scene, step));
        if self.is_behind(scene, step) {
            return Ok(None);
        }
        if must_land_first(scene, step) {
            return Ok(Some(Command::Rest));
        }
        let held = || slot_of(scene, step).ok_or(StepError::ItemNotHeld);
        let bump = Command::Step(step.at - step.from);
        let command = match step.action {
            Action::Take => return self.fetch(scene, step).map(Some),
            Action::Return if self.tries > 0 => return self.fetch(scene, step).map(Some),
            Action::Lure => return self.lure(scene, step).map(Some),
            Action::Fight => return self.fight(scene, step.at),
            Action::Tread => return self.go(scene, step.from),
            Action::Retreat => {
                return self.go_by(
                    scene,
                    step.from,
                    RouteOptions { hurried: true, ..self.options },
                );
            }
            Action::Pull | Action::Pass | Action::Unlock if self.tries > MOST_TRIES => {
                return Err(StepError::NoEffect);
            }
            Action::Search => Command::Search,
            Action::Leave | Action::Pull | Action::Pass => bump,
            Action::Return if step.at == step.from => Command::Drop(held()?),
            Action::Unlock | Action::Return => {
                held()?;
                bump
            }
            Action::Throw => Command::Throw(held()?, step.at),
            Action::Apply => Command::Apply(held()?),
        };
        let on_the_way = self.approach(scene, step.from, step.at)?;
        Ok(Some(on_the_way.unwrap_or(command)))
    }

    /// Whether a step has been done, or no longer needs to be.
    fn is_behind(&self, scene: &Scene, step: &Step) -> bool {
        let floor = &scene.floor;
        let is_held = slot_of(scene, step).is_some();
        let wires = || {
            let all = floor.wires_at(step.at).iter().map(|&id| (id, &floor.level.wires[id]));
            all.filter(|(_, wire)| answers_to(wire, step.action))
        };
        let is_armed = |(id, _): (WireId, &Wire)| !floor.fired[id.0] && floor.can_fire(id);
        let has_fired = wires().next().is_some() && !wires().any(is_armed);
        // Whether such a trigger has been set off this time shows only in the trying.
        let comes_again =
            wires().any(|(id, wire)| wire.repeats || rules::takes_a_hand(&floor.level, id));
        let is_open = !floor.level.terrain.is(step.at, Traits::SOLID);
        let is_gate = || {
            floor
                .level
                .locks
                .iter()
                .any(|lock| lock.far_side.contains(&step.from) && lock.cells.contains(&step.at))
        };
        match step.action {
            Action::Take => is_held || is_discarded_loot(scene, step),
            Action::Return => self.tries > 0 && (is_held || is_past_retaking(scene, step)),
            Action::Search => !floor.hides_something(step.at),
            Action::Unlock => {
                let takes_it =
                    |wire: &Wire| step.item.is_some_and(|key| wire.trigger.keys().contains(&key));
                let is_spent = self.tries > 0 && !is_held;
                is_open
                    || is_spent
                    || !wires().any(|(id, wire)| floor.can_fire(id) && takes_it(wire))
            }
            Action::Pull if is_gate() => is_open,
            Action::Pull | Action::Throw if comes_again => self.tries > 0,
            Action::Tread if comes_again => false,
            Action::Pull | Action::Tread => has_fired,
            // One wire may arm another at the same cell as it fires.
            Action::Fight | Action::Lure => {
                has_fired || self.fired_at_first != Some(fired_for(scene, step))
            }
            Action::Pass => self.tries > 0 && scene.here() != step.from,
            Action::Throw => has_fired || self.tries > 0,
            Action::Apply => self.tries > 0,
            Action::Retreat | Action::Leave => false,
        }
    }

    /// What comes before doing something `at` one cell `from` another; none if it is to be done now.
    fn approach(&mut self, scene: &Scene, from: Pos, at: Pos) -> Advice {
        if scene.here() != from {
            return self.go(scene, from);
        }
        // What it sets off may do harm, so wounds from the way there are left to heal.
        if !scene.floor.wires_at(at).is_empty() && self.should_wait(scene) {
            return Ok(Some(shelter(scene, self.options)));
        }
        self.tries = self.tries.saturating_add(1);
        Ok(None)
    }

    /// Takes an item from wherever it is now.
    fn fetch(&mut self, scene: &Scene, step: &Step) -> Result<Command, StepError> {
        let floor = &scene.floor;
        let is_meant = |thing: &Thing| thing.id_at(floor.level.address()) == step.item;
        if let Some(carrier) = floor.crowd.iter().find(|it| it.pack.iter().any(is_meant)) {
            return self.hunt(scene, carrier);
        }
        let lying = floor.things.iter().find(|(_, thing)| is_meant(thing));
        let &(at, thing) = lying.ok_or(StepError::ItemGone)?;
        if !scene.player.has_room_for(scene.content(), &thing) {
            return Err(StepError::PackFull);
        }
        // A rule may have made its cell a stand, or taken its stand away, since the walkthrough was written.
        let from = if at != step.at || !floor.level.terrain.is(at, Traits::SOLID) {
            at
        } else if step.from != at {
            step.from
        } else {
            let sides = at.beside().into_iter().filter(|&pos| floor.is_proven(pos));
            sides.min_by_key(|pos| pos.distance_squared(scene.here())).ok_or(StepError::NoWay)?
        };
        if let Some(command) = self.approach(scene, from, at)? {
            return Ok(command);
        }
        // Its niche may be yet to open, and a bump on a wall lets no time pass.
        let is_shut_in = at != from && !floor.level.terrain.has_property(at, Property::Stand);
        if is_shut_in && floor.is_restless() {
            self.tries = 0;
            return Ok(Command::Rest);
        }
        if self.tries > MOST_TRIES {
            return Err(StepError::ItemNotTaken);
        }
        Ok(if at == from { Command::Take } else { Command::Step(at - from) })
    }

    /// Goes after the guards of a post in turn, and with none left stands on it. Which is nearest may
    /// change at each step, so only one that can be struck is taken out of turn.
    fn fight(&mut self, scene: &Scene, post: Pos) -> Advice {
        let guards = scene.floor.crowd.iter().filter(|it| it.monster.post == Some(post));
        let can_strike = |at: Pos| rules::can_reach(&scene.floor.level.terrain, scene.here(), at);
        match guards.min_by_key(|it| (!can_strike(it.body.at), it.id)) {
            Some(guard) => self.hunt(scene, guard).map(Some),
            None => self.go(scene, post),
        }
    }

    fn hunt(&mut self, scene: &Scene, quarry: &Creature) -> Result<Command, StepError> {
        Ok(self.go(scene, quarry.body.at)?.unwrap_or(Command::Rest))
    }

    fn lure(&mut self, scene: &Scene, step: &Step) -> Result<Command, StepError> {
        let level = &scene.floor.level;
        let machine = level.machine_at(step.at).ok_or(StepError::NoGuardian)?;
        let lure = Lure::of(level, machine).ok_or(StepError::NoGuardian)?;
        let guardian = scene.floor.crowd.iter().find(|it| it.monster.at == lure.home);
        let guardian = guardian.ok_or(StepError::NoGuardian)?;
        let has_begun = self.tries > 0;
        if !has_begun && let Some(command) = self.go(scene, step.from)? {
            return Ok(command);
        }
        // Anything else underfoot would get in the way of the walk.
        if let Some(blow) = parry(scene) {
            return Ok(blow);
        }
        self.tries = 1;
        // The walk is kept to, since another from half-way may lead back to where this one began.
        if let Some(next) = self.walk.take_next()
            && has_begun
            && next.beside().contains(&scene.here())
        {
            return Ok(Command::Step(next - scene.here()));
        }
        let path = lure.with_rim().walk(scene.here(), guardian.body.at, step.at, MOST_POSITIONS);
        Ok(self.walk.along(scene, path.ok_or(StepError::GuardianStuck)?).unwrap_or(Command::Rest))
    }

    /// A step toward a cell, or a wait for the way to open; none on arrival.
    fn go(&mut self, scene: &Scene, goal: Pos) -> Advice {
        self.go_by(scene, goal, self.options)
    }

    fn go_by(&mut self, scene: &Scene, goal: Pos, options: RouteOptions) -> Advice {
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
        let is_at_leisure = options.knows == Knows::All && !options.hurried;
        if is_at_leisure && is_unsettled(scene) && self.can_wait(scene) {
            return Ok(Some(shelter(scene, options)));
        }
        if let Some(step) = self.step_toward(scene, goal, options) {
            // Wounds are left to heal before a step that may give another.
            let is_wired =
                matches!(step, Command::Step(by) if scene.floor.is_armed(scene.here() + by));
            if is_at_leisure && is_wired && self.should_wait(scene) {
                self.walk = Walk::default();
                return Ok(Some(shelter(scene, options)));
            }
            return Ok(Some(step));
        }
        if scene.floor.is_restless() {
            return Ok(Some(shelter(scene, options)));
        }
        if scene.is_astray() {
            return Ok(Some(Command::Rest));
        }
        Err(StepError::NoWay)
    }

    fn step_toward(&mut self, scene: &Scene, goal: Pos, options: RouteOptions) -> Option<Command> {
        let step = self.walk.toward(scene, options, goal);
        if step.is_some() || options.knows != Knows::Seen {
            return step;
        }
        let told = RouteOptions { knows: Knows::Puzzles, ..options };
        let step = self.walk.toward(scene, told, goal);
        step.or_else(|| first_step(scene, &scene.explore(told, |_, _| false)?))
    }
}

/// Whether a wire is of the kind that an action sets off. One cell may have several kinds.
fn answers_to(wire: &Wire, action: Action) -> bool {
    let cue = wire.trigger.cue();
    match action {
        Action::Pull => cue == Some(Cue::Bumped),
        Action::Tread => wire.trigger.is_underfoot(),
        Action::Fight => cue == Some(Cue::Defeated),
        Action::Lure => cue == Some(Cue::Weighed),
        Action::Throw => matches!(cue, Some(Cue::Bumped | Cue::Pressed | Cue::Burned)),
        Action::Unlock => !wire.trigger.keys().is_empty(),
        Action::Take | Action::Return | Action::Search | Action::Apply => false,
        Action::Pass | Action::Retreat | Action::Leave => false,
    }
}

/// The wires that a step sets off, and that count as fired.
fn fired_for(scene: &Scene, step: &Step) -> Vec<WireId> {
    let floor = &scene.floor;
    let wires = floor.wires_at(step.at).iter().copied();
    wires
        .filter(|&id| floor.fired[id.0] && answers_to(&floor.level.wires[id], step.action))
        .collect()
}

/// Whether an item that was put back has been destroyed or shut in by what that set off.
fn is_past_retaking(scene: &Scene, step: &Step) -> bool {
    let terrain = &scene.floor.level.terrain;
    let is_meant = |thing: &Thing| thing.id_at(scene.floor.level.address()) == step.item;
    let Some(&(at, _)) = scene.floor.things.iter().find(|(_, thing)| is_meant(thing)) else {
        return true;
    };
    terrain.is(at, Traits::NO_FOOTING) && !terrain.has_property(at, Property::Stand)
}

/// Where in the pack a step's item is.
fn slot_of(scene: &Scene, step: &Step) -> Option<usize> {
    scene.player.holding(scene.floor.level.address(), step.item?)
}

/// Whether a step's item is mere loot, which the player has had and put down.
fn is_discarded_loot(scene: &Scene, step: &Step) -> bool {
    scene.floor.things.iter().any(|(_, thing)| {
        thing.is_cast_off
            && thing.id_at(scene.floor.level.address()) == step.item
            && !thing.is_for_a_puzzle(scene.content())
    })
}

/// Whether the player has come up to a plate or a guardian's glyphs with a potion still bearing them.
fn must_land_first(scene: &Scene, step: &Step) -> bool {
    let level = &scene.floor.level;
    let is_plate = |&wire: &WireId| level.wires[wire].trigger.is_cued(Cue::Pressed, step.at);
    let takes_weight = step.action == Action::Lure
        || (step.action == Action::Tread && scene.floor.wires_at(step.at).iter().any(is_plate));
    takes_weight
        && scene.here().steps_to(step.from) <= 1
        && !level.terrain.is(scene.here(), Traits::NO_FOOTING)
        && scene.player.body.keeps_until(scene.content(), Quality::Flying).is_some()
}

/// Whether a step taken now may go wrong in a way that waiting would mend.
fn is_unsettled(scene: &Scene) -> bool {
    scene.floor.is_restless() || scene.player.body.is(scene.content(), Quality::Confused)
}
