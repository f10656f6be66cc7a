//! Keys that take many turns: running, travelling, exploring and resting. All stop at danger.

use super::{Mode, Play};
use crate::content::{Cue, Traits};
use crate::grid::Pos;
use crate::level::{Trigger, Wire, WithIds};
use crate::rules;
use crate::sim::{Command, Creature, CreatureId, Mood, OneWays, RouteOptions, Scene, Thing, Walk};
use std::collections::BTreeSet;

impl Play {
    /// Takes a step, or asks first if it leads off safe ground into a hazard or onto a known trap.
    pub(super) fn step(&mut self, step: Pos) {
        let scene = self.scene();
        let terrain = &scene.floor.level.terrain;
        let from = scene.here();
        let to = from + step;
        let would_move = rules::can_step(terrain, from, to)
            && scene.floor.crowd.at(to).is_none()
            && scene.ending.is_none();
        if would_move && scene.is_peril(to) && !terrain.is(from, Traits::HAZARD) {
            self.mode = Mode::ConfirmStep(step);
        } else {
            self.obey(Command::Step(step));
        }
    }

    /// Goes straight on, until the way ahead or to either side changes.
    pub(super) fn run(&mut self, step: Pos) {
        let start = self.scene().here();
        let sides = [Pos::new(-step.y, step.x), Pos::new(step.y, -step.x)];
        let mut were_open = None;
        let has_run = self.keep_on(|scene| {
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
            let is_clear = seems_open(scene, ahead) && scene.floor.crowd.at(ahead).is_none();
            is_clear.then_some(Command::Step(step))
        });
        if !has_run {
            self.step(step);
        }
    }

    /// Walks to a cell, or to the side of something solid. From next to it, steps into it.
    pub(super) fn travel(&mut self, goal: Pos) {
        let scene = self.scene();
        let terrain = &scene.floor.level.terrain;
        if rules::can_reach(terrain, scene.here(), goal) {
            self.step(goal - scene.here());
            return;
        }
        let route =
            if scene.player.is_all_seeing { RouteOptions::default() } else { RouteOptions::KNOWN };
        let route = RouteOptions { one_ways: OneWays::All, ..route };
        let is_solid = terrain.is(goal, Traits::SOLID);
        let is_there = |pos: Pos| if is_solid { pos.beside().contains(&goal) } else { pos == goal };
        match scene.route(route, is_there) {
            Some(path) if !scene.is_peril(goal) => {
                // A path is listed from its end.
                let end = path.first().copied().unwrap_or(scene.here());
                let mut walk = Walk::default();
                self.keep_on(|scene| walk.toward(scene, route, end));
            }
            _ => self.say("You know of no safe way there."),
        }
    }

    pub(super) fn go_to_stairs(&mut self, stairs: Option<Pos>) {
        let scene = self.scene();
        match stairs {
            Some(at) if scene.player.is_all_seeing || scene.floor.memory[at].is_some() => {
                self.travel(at)
            }
            _ => self.say("You have not found those stairs."),
        }
    }

    pub(super) fn explore(&mut self) {
        let mut walk = Walk::default();
        let route = RouteOptions { one_ways: OneWays::Reversible, ..RouteOptions::KNOWN };
        let has_explored = self.keep_on(|scene| {
            if let Some(command) = walk.resume(scene) {
                return Some(command);
            }
            let is_wanted = |_, thing: &Thing| scene.player.has_room_for(scene.content(), thing);
            walk.along(scene, scene.explore(route, is_wanted)?)
        });
        if !has_explored {
            let mut message = String::from("You have seen all that you can walk to.");
            let leads = leads(self.scene());
            if !leads.is_empty() {
                message += &format!(" Left to try: {}.", leads.join(", "));
            }
            self.say(message);
        }
    }

    pub(super) fn recover(&mut self) {
        let has_rested = self.keep_on(|scene| {
            let is_hurt = scene.player.body.health < scene.player.body.full;
            let can_heal = scene.content().player.heals_in.0 > 0;
            (is_hurt && can_heal).then_some(Command::Rest)
        });
        if !has_rested {
            self.say("Rest would do you no good.");
        }
    }

    /// Gives commands for as long as there are any and nothing happens. Says whether there was one.
    fn keep_on(&mut self, mut next: impl FnMut(&Scene) -> Option<Command>) -> bool {
        const MOST_TURNS: usize = 2000;
        for turn in 0..MOST_TURNS {
            let Some(command) = next(self.scene()) else { return turn > 0 };
            let lookout = Lookout::of(self.scene());
            let is_done = self.obey(command);
            if !is_done || lookout.is_alarmed(self.scene()) {
                break;
            }
        }
        true
    }
}

/// Whether the player knows a cell to be one that they could run through.
fn seems_open(scene: &Scene, pos: Pos) -> bool {
    let stops = Traits::NO_FOOTING | Traits::STAIRS | Traits::FUMES;
    scene.floor.known(pos).is_some_and(|traits| !traits.intersects(stops))
}

/// How things stood before a step, to tell whether anything has happened since.
struct Lookout {
    foes: Vec<CreatureId>,
    health: i32,
    told: u64,
    level: crate::Address,
    things: usize,
}

impl Lookout {
    fn of(scene: &Scene) -> Lookout {
        Lookout {
            foes: scene.foes_in_view().iter().map(|foe| foe.id).collect(),
            health: scene.player.body.health,
            told: scene.told,
            level: scene.address(),
            things: scene.floor.things.len(),
        }
    }

    fn is_alarmed(&self, scene: &Scene) -> bool {
        const NEAR: i32 = 4;
        let is_threat = |foe: &Creature| {
            let is_closing =
                foe.mood == Mood::Hunting && foe.body.at.steps_to(scene.here()) <= NEAR;
            is_closing || !self.foes.contains(&foe.id)
        };
        let has_fumes = |pos| scene.floor.level.terrain.is(pos, Traits::FUMES);
        // Picking something up is news, but no danger.
        let taken = self.things.saturating_sub(scene.floor.things.len()) as u64;
        scene.ending.is_some()
            || scene.address() != self.level
            || scene.player.body.health < self.health
            || scene.told > self.told + taken
            || scene.here().around().into_iter().any(has_fumes)
            || scene.foes_in_view().into_iter().any(is_threat)
    }
}

/// The names of what the player has seen that may lead on: switches, locks, one-ways and keys;
/// and of any guard or thief that has seen the player.
fn leads(scene: &Scene) -> Vec<String> {
    let content = scene.content();
    let floor = &scene.floor;
    let is_seen = |&&pos: &&Pos| {
        let seems_solid = floor.known(pos).is_some_and(|traits| traits.contains(Traits::SOLID));
        seems_solid && !floor.hides_something(pos)
    };
    let mut names = Vec::new();
    for (id, wire) in floor.level.wires.with_ids() {
        if floor.can_fire(id)
            && is_lead(scene, wire)
            && let Some(&pos) = wire.trigger.cells().iter().find(is_seen)
        {
            names.push(floor.top_tile(pos).name());
        }
    }
    let walkable = floor.level.terrain.lacking(Traits::NO_FOOTING).flood(scene.here());
    for way in &floor.level.one_ways {
        if is_seen(&&way.at) && walkable.has(way.from) && !walkable.has(way.to) {
            names.push(floor.top_tile(way.at).name());
        }
    }
    for (_, thing) in &floor.things {
        if thing.is_known && content[thing.goods.kind].vital {
            names.push(scene.label(thing).name(content));
        }
    }
    for creature in floor.crowd.iter() {
        if creature.mood.is_aware() && creature.is_needed(content) {
            names.push(creature.monster.name(content));
        }
    }
    let mut listed = BTreeSet::new();
    names.retain(|name| listed.insert(name.clone()));
    names
}

/// Whether a wire is a zone's switch, or a lock whose key the player holds.
fn is_lead(scene: &Scene, wire: &Wire) -> bool {
    match wire.trigger {
        Trigger::On { cue, .. } => cue == Cue::Bumped && wire.machine.is_none(),
        Trigger::Key { .. } | Trigger::Use { .. } => scene.key_for(wire).is_some(),
        Trigger::Every { .. } | Trigger::After { .. } | Trigger::All { .. } => false,
    }
}
