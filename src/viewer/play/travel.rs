//! Keys that take many turns: running, travelling and resting. All stop at danger, and say why.

use super::lookout::{Alarm, Lookout, has_fumes};
use super::{Mode, Play};
use crate::content::Traits;
use crate::grid::Pos;
use crate::rules;
use crate::sim::{
    Command, CreatureId, Deed, Knows, Lead, Mood, OneWays, RouteOptions, Scene, Walk,
};
use crate::viewer::describe::lead_name;
use crate::viewer::sidebar::is_badly_hurt;
use std::collections::BTreeSet;

/// What the viewer keeps in mind for as long as the player is on one level.
#[derive(Default)]
pub struct Visit {
    /// The foes that no longer stop a walk by coming into view.
    met: BTreeSet<CreatureId>,
    /// The leads that exploring has already brought the player to.
    pub offered: BTreeSet<Pos>,
    /// The cells that were walked through since the last key.
    pub footsteps: Vec<Pos>,
}

/// How far a walk got.
#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    /// There was no step to take.
    None,
    /// There are no more.
    Finished,
    /// Something stopped it, and the player has been told what.
    Halted,
}

/// Where the player is to be: in a cell, or where a lead can be done from.
#[derive(Clone, Copy)]
pub enum Goal {
    Cell(Pos),
    Lead(Lead),
}

impl Goal {
    fn of_cell(scene: &Scene, at: Pos) -> Goal {
        scene.lead_at(at).map_or(Goal::Cell(at), Goal::Lead)
    }

    fn is_met_at(self, scene: &Scene, pos: Pos) -> bool {
        let is_there = match self {
            Goal::Cell(at) if scene.floor.level.terrain.is(at, Traits::SOLID) => {
                at.beside().contains(&pos)
            }
            Goal::Cell(at) => pos == at,
            Goal::Lead(lead) => lead.is_done_from(scene, pos),
        };
        let is_stairs = || scene.floor.level.terrain.is(pos, Traits::STAIRS);
        is_there && (pos == scene.here() || !(scene.is_peril(pos) || is_stairs()))
    }

    /// The way there, last step first.
    fn path(self, scene: &Scene) -> Option<Vec<Pos>> {
        scene.route(travel_options(scene), |pos| self.is_met_at(scene, pos))
    }
}

fn travel_options(scene: &Scene) -> RouteOptions {
    let knows = if scene.player.is_all_seeing { Knows::All } else { Knows::Seen };
    RouteOptions { knows, one_ways: OneWays::All, ..RouteOptions::KNOWN }
}

/// The cells that travel to a cell would go through.
pub fn path_to(scene: &Scene, at: Pos) -> Vec<Pos> {
    let is_known = scene.player.is_all_seeing || scene.floor.memory[at].is_some();
    if is_known { Goal::of_cell(scene, at).path(scene).unwrap_or_default() } else { Vec::new() }
}

impl Play {
    /// Takes a step, or asks first if the player can tell that they would be the worse for it.
    pub(super) fn step(&mut self, step: Pos) {
        match warning(self.scene(), step) {
            Some(question) => self.mode = Mode::Confirm(question, Command::Step(step)),
            None => {
                self.obey(Command::Step(step));
            }
        }
    }

    /// Goes straight on, until the way ahead or to either side changes.
    pub(super) fn run(&mut self, step: Pos) {
        let start = self.scene().here();
        let sides = [Pos::new(-step.y, step.x), Pos::new(step.y, -step.x)];
        let mut were_open = None;
        let progress = self.keep_on(|scene| {
            let here = scene.here();
            if here != start {
                let are_open = sides.map(|side| seems_open(scene, here + side));
                let have_changed = were_open.is_some_and(|were_open| were_open != are_open);
                were_open = Some(are_open);
                if have_changed || scene.floor.level.terrain.is(here, Traits::FIXTURE) {
                    return None;
                }
            }
            let ahead = here + step;
            let is_clear = seems_open(scene, ahead)
                && scene.floor.crowd.at(ahead).is_none()
                && warning(scene, step).is_none();
            is_clear.then_some(Command::Step(step))
        });
        if progress == Progress::None {
            self.step(step);
        }
    }

    /// Goes to a cell, and does what there is to do there. Says whether it got there.
    pub(super) fn travel(&mut self, at: Pos) -> bool {
        let scene = self.scene();
        let goal = Goal::of_cell(scene, at);
        let is_next = rules::can_step(&scene.floor.level.terrain, scene.here(), at)
            && at.steps_to(scene.here()) == 1;
        if is_next && (matches!(goal, Goal::Cell(_)) || warning(scene, at - scene.here()).is_some())
        {
            self.step(at - scene.here());
            return true;
        }
        let Some(goal) = self.go(goal) else { return false };
        if let Goal::Lead(lead) = goal {
            self.follow(lead);
        }
        true
    }

    /// Does the deed of a lead that the player has come to.
    pub(super) fn follow(&mut self, lead: Lead) {
        match lead.command(self.scene()) {
            Command::Step(step) => self.step(step),
            command => {
                self.obey(command);
            }
        }
    }

    /// Walks until a goal is met. Gives it as it then stands, since a creature may have moved; none if
    /// the walk was stopped, or nothing is left to do there.
    pub(super) fn go(&mut self, mut goal: Goal) -> Option<Goal> {
        let quarry = match goal {
            Goal::Lead(Lead { at, deed: Deed::Fight }) => {
                self.scene().floor.crowd.at(at).map(|it| it.id)
            }
            Goal::Lead(_) | Goal::Cell(_) => None,
        };
        let mut walk = Walk::default();
        let mut end = None;
        let progress = self.keep_after(quarry, |scene| {
            if let Some(creature) = quarry.and_then(|id| scene.floor.crowd.get(id)) {
                goal = Goal::Lead(Lead { at: creature.body.at, deed: Deed::Fight });
            }
            if goal.is_met_at(scene, scene.here()) {
                return None;
            }
            if !end.is_some_and(|end| goal.is_met_at(scene, end)) {
                end = goal.path(scene)?.first().copied();
            }
            walk.toward(scene, travel_options(scene), end?)
        });
        let scene = self.scene();
        if progress == Progress::Halted {
            return None;
        }
        if !goal.is_met_at(scene, scene.here()) {
            self.bound_for = None;
            self.say("You know of no safe way there.");
            return None;
        }
        match goal {
            // It was picked up in passing.
            Goal::Lead(Lead { at, deed: Deed::Lift }) if scene.floor.thing_at(at).is_none() => {
                Some(Goal::Cell(at))
            }
            goal => Some(goal),
        }
    }

    pub(super) fn recover(&mut self) {
        let progress = self.keep_on(|scene| {
            let content = scene.content();
            let can_heal = content.player.heals_in.0 > 0 && !scene.player.is_starving(content);
            (scene.player.body.is_hurt() && can_heal).then_some(Command::Rest)
        });
        match progress {
            Progress::None => self.say("Rest would do you no good."),
            Progress::Finished => self.say("You are rested."),
            Progress::Halted => {}
        }
    }

    /// Gives commands for as long as there are any and nothing happens.
    pub(super) fn keep_on(&mut self, next: impl FnMut(&Scene) -> Option<Command>) -> Progress {
        self.keep_after(None, next)
    }

    /// The same, for a player who may be going for a foe.
    fn keep_after(
        &mut self,
        quarry: Option<CreatureId>,
        mut next: impl FnMut(&Scene) -> Option<Command>,
    ) -> Progress {
        const MOST_TURNS: usize = 2000;
        for turn in 0..MOST_TURNS {
            let scene = self.game.scene();
            let Some(command) = next(scene) else {
                return if turn == 0 { Progress::None } else { Progress::Finished };
            };
            if let Some(lead) = in_the_way(scene, command) {
                self.say(format!("The {} is in the way.", lead_name(scene, lead)));
                self.mode = Mode::Offer(lead);
                return Progress::Halted;
            }
            if let Command::Step(step) = command
                && let Some(question) = warning(scene, step)
            {
                self.mode = Mode::Confirm(question, command);
                return Progress::Halted;
            }
            let lookout = Lookout::before_a_step(scene, &mut self.visit.met);
            self.visit.footsteps.push(scene.here());
            if !self.obey(command) || self.scene().ending.is_some() {
                return Progress::Halted;
            }
            match lookout.alarm(self.scene(), &self.visit.met, quarry) {
                None => continue,
                Some(Alarm::News) => {}
                Some(Alarm::Because(words)) => self.say(words),
                Some(Alarm::Foe(words, at)) => {
                    self.say(words);
                    let scene = self.scene();
                    let lead = Lead { at, deed: Deed::Fight };
                    if !is_badly_hurt(&scene.player.body) && Goal::Lead(lead).path(scene).is_some()
                    {
                        self.mode = Mode::Offer(lead);
                    }
                }
            }
            return Progress::Halted;
        }
        self.say(format!("You pause after {MOST_TURNS} turns."));
        Progress::Halted
    }
}

/// What to ask before a step that leads into a hazard or fumes, onto a trap, or off one and into a pit.
fn warning(scene: &Scene, step: Pos) -> Option<String> {
    let floor = &scene.floor;
    let terrain = &floor.level.terrain;
    let from = scene.here();
    let to = from + step;
    if !rules::can_step(terrain, from, to) || floor.crowd.at(to).is_some() || scene.ending.is_some()
    {
        return None;
    }
    let name = |pos| floor.top_tile(pos).name();
    let meets_fumes = has_fumes(scene, to) && !has_fumes(scene, from);
    if meets_fumes || (scene.is_peril(to) && !terrain.is(from, Traits::HAZARD)) {
        Some(format!("Step into the {}?", name(to)))
    } else if scene.is_known_menace(to) && !scene.is_known_menace(from) {
        Some(format!("Step onto the {}?", name(to)))
    } else {
        let pit = scene.pit_beyond(to)?;
        Some(format!("That way you would be flung into the {}. Step there?", name(pit)))
    }
}

/// The creature that a step would strike or free, unless it is after the player already.
fn in_the_way(scene: &Scene, command: Command) -> Option<Lead> {
    let Command::Step(step) = command else { return None };
    let creature = scene.floor.crowd.at(scene.here() + step)?;
    let is_hunter = creature.is_foe(scene.content()) && creature.mood == Mood::Hunting;
    let lead = scene.lead_at(creature.body.at).filter(|_| !is_hunter)?;
    matches!(lead.deed, Deed::Fight | Deed::Free).then_some(lead)
}

/// Whether the player knows a cell to be one that they could run through.
fn seems_open(scene: &Scene, pos: Pos) -> bool {
    let stops = Traits::NO_FOOTING | Traits::STAIRS | Traits::FUMES;
    scene.floor.known(pos).is_some_and(|traits| !traits.intersects(stops))
}
