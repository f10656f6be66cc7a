//! Keys that take many turns: running, travelling, exploring and resting. All stop at danger.

use super::{Mode, Play};
use crate::content::{Cue, Traits};
use crate::grid::Pos;
use crate::level::{Trigger, Wire};
use crate::rules;
use crate::sim::{Command, Creature, Mood, Route, Scene, Thing, Walk};

/// What there was to be wary of before a step.
struct Watch {
    foes: Vec<u32>,
    health: i32,
    told: u64,
    depth: u8,
    things: usize,
}

impl Watch {
    fn of(scene: &Scene) -> Watch {
        let foes = scene.foes_in_view().iter().map(|foe| foe.id).collect();
        Watch {
            foes,
            health: scene.player.body.health,
            told: scene.told,
            depth: scene.floor.level.depth,
            things: scene.floor.things.len(),
        }
    }

    fn is_alarmed(&self, scene: &Scene) -> bool {
        const NEAR: i32 = 4;
        let is_threat = |foe: &&Creature| {
            !self.foes.contains(&foe.id)
                || foe.mood == Mood::Hunting && foe.body.at.steps_to(scene.here()) <= NEAR
        };
        // Picking something up is news, but no danger.
        let taken = self.things.saturating_sub(scene.floor.things.len()) as u64;
        scene.ending.is_some()
            || scene.floor.level.depth != self.depth
            || scene.player.body.health < self.health
            || scene.told > self.told + taken
            || scene
                .here()
                .around()
                .iter()
                .any(|&pos| scene.floor.level.terrain.is(pos, Traits::FUMES))
            || scene.foes_in_view().iter().any(is_threat)
    }
}

impl Play {
    /// Gives commands for as long as there are any and nothing happens. Says whether there was one.
    fn keep_on(&mut self, mut next: impl FnMut(&Scene) -> Option<Command>) -> bool {
        const MOST_TURNS: usize = 2000;
        for turn in 0..MOST_TURNS {
            let (watch, Some(command)) = (Watch::of(self.scene()), next(self.scene())) else {
                return turn > 0;
            };
            if !self.obey(command) || watch.is_alarmed(self.scene()) {
                break;
            }
        }
        true
    }

    /// Takes a step, or asks first if it leads off safe ground into a hazard or onto a known trap.
    pub(super) fn step(&mut self, step: Pos) {
        let (scene, terrain) = (self.scene(), &self.scene().floor.level.terrain);
        let (from, to) = (scene.here(), scene.here() + step);
        let is_free = rules::can_step(terrain, from, to)
            && scene.floor.crowd.at(to).is_none()
            && scene.ending.is_none();
        match is_free && scene.is_peril(to) && !terrain.is(from, Traits::HAZARD) {
            true => self.mode = Mode::Confirm(step),
            false => _ = self.obey(Command::Step(step)),
        }
    }

    /// Goes straight on, until the way ahead or to either side changes.
    pub(super) fn run(&mut self, step: Pos) {
        let (start, mut sides) = (self.scene().here(), None);
        let is_taken = self.keep_on(|scene| {
            let (floor, here) = (&scene.floor, scene.here());
            let is_open = |pos| {
                floor.known(pos).is_some_and(|traits| {
                    !traits.intersects(Traits::NO_FOOTING | Traits::STAIRS | Traits::FUMES)
                })
            };
            let now = [Pos::new(-step.y, step.x), Pos::new(step.y, -step.x)]
                .map(|side| is_open(here + side));
            let is_notable = here != start
                && (sides.replace(now).is_some_and(|old| old != now)
                    || floor.level.terrain.is(here, Traits::FIXTURE));
            (!is_notable && is_open(here + step) && floor.crowd.at(here + step).is_none())
                .then_some(Command::Step(step))
        });
        if !is_taken {
            self.step(step);
        }
    }

    /// Walks to a cell; to something solid, and into it.
    pub(super) fn travel(&mut self, goal: Pos) {
        let (scene, mut walk) = (self.scene(), Walk::default());
        if rules::can_reach(&scene.floor.level.terrain, scene.here(), goal) {
            return self.step(goal - scene.here());
        }
        let how = if scene.player.is_all_seeing { Route::default() } else { Route::KNOWN };
        let is_solid = scene.floor.level.terrain.is(goal, Traits::SOLID);
        let path = scene
            .route(how, |pos| if is_solid { pos.beside().contains(&goal) } else { pos == goal });
        let Some(end) = path
            .filter(|_| !scene.is_peril(goal))
            .map(|path| path.first().copied().unwrap_or(scene.here()))
        else {
            return self.say("You know of no safe way there.");
        };
        self.keep_on(|scene| walk.toward(scene, how, end));
    }

    pub(super) fn go_to_stairs(&mut self, down: bool) {
        let (floor, sees_all) = (&self.scene().floor, self.scene().player.is_all_seeing);
        match if down { floor.level.down } else { Some(floor.level.up) }
            .filter(|&at| sees_all || floor.memory[at].is_some())
        {
            Some(stairs) => self.travel(stairs),
            None => self.say("You have not found those stairs."),
        }
    }

    pub(super) fn explore(&mut self) {
        let mut walk = Walk::default();
        let is_taken = self.keep_on(|scene| {
            let is_wanted = |_, thing: &Thing| scene.player.has_room_for(scene.content(), thing);
            walk.resume(scene)
                .or_else(|| walk.along(scene, scene.explore(Route::KNOWN, is_wanted)?))
        });
        if !is_taken {
            let leads = leads(self.scene()).join(", ");
            let left = if leads.is_empty() { leads } else { format!(" Left to try: {leads}.") };
            self.say(format!("You have seen all that you can walk to.{left}"));
        }
    }

    pub(super) fn recover(&mut self) {
        let is_hurt = |scene: &Scene| {
            scene.player.body.health < scene.player.body.full
                && scene.content().player.heals_in.0 > 0
        };
        if !self.keep_on(|scene| is_hurt(scene).then_some(Command::Rest)) {
            self.say("Rest would do you no good.");
        }
    }
}

/// What the player has seen that may lead on: a zone's switch, a lock whose key they hold, or a key.
fn leads(scene: &Scene) -> Vec<String> {
    let (content, floor) = (scene.content(), &scene.floor);
    let is_lead = |wire: &&Wire| match wire.trigger {
        Trigger::On { cue, .. } => cue == Cue::Bumped && wire.machine.is_none(),
        Trigger::Key { key, .. } => scene.player.holding(floor.level.depth, key).is_some(),
        Trigger::After { .. } | Trigger::All { .. } => false,
    };
    let is_seen = |&&pos: &&Pos| {
        floor.known(pos).is_some_and(|traits| traits.contains(Traits::SOLID))
            && !floor.hides_something(pos)
    };
    let wires = floor.armed_wires().filter(is_lead);
    let cells = wires.filter_map(|wire| wire.trigger.cells().iter().find(is_seen));
    let things = floor.things.iter().map(|(_, thing)| thing);
    let keys = things.filter(|thing| thing.is_known && content[thing.goods.kind].vital);
    let fixtures = cells.map(|&pos| floor.top_tile(pos).name());
    fixtures.chain(keys.map(|thing| thing.goods.name(content))).collect()
}
