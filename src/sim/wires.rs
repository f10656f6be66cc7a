//! Triggers firing, and their effects coming to pass.

use super::{Mood, Scene, Who};
use crate::content::{Cue, Effect, Id, Tile, Traits};
use crate::grid::{Mask, Pos};
use crate::level::{Act, Level, Trigger};
use crate::rules::{self, Aim};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Who and what is behind an effect.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Occasion {
    /// Its cause, if that is someone.
    pub by: Option<Who>,
    /// Its subject.
    pub on: Option<Who>,
    /// Where it falls.
    pub at: Pos,
    /// Where it comes from, if its cause is nobody or is gone.
    pub source: Pos,
    /// The percentage of their written amounts that its effects have.
    pub force: i32,
    /// What a death is put down to.
    pub blame: Arc<str>,
    /// The item in the player's pack that it is for.
    pub chosen: Option<usize>,
}

impl Occasion {
    pub fn new(by: Option<Who>, on: Option<Who>, at: Pos, blame: &str) -> Occasion {
        Occasion { by, on, at, source: at, force: 100, blame: blame.into(), chosen: None }
    }
}

/// Something that is yet to happen.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Task {
    Wire(usize, Occasion),
    Act(Act, Occasion),
    Lay(Pos, Id<Tile>),
}

impl Task {
    pub fn is_sound(&self, level: &Level) -> bool {
        let size = level.size();
        match self {
            Task::Wire(wire, occasion) => *wire < level.wires.len() && size.contains(occasion.at),
            Task::Act(act, occasion) => {
                act.cells().chain([occasion.at]).all(|pos| size.contains(pos))
            }
            Task::Lay(pos, _) => size.contains(*pos),
        }
    }
}

impl Scene {
    /// Tells the tiles and the wires of a cell that something happened there, and to whom. Says
    /// whether any cared.
    pub(super) fn cue(&mut self, cue: Cue, at: Pos, on: Option<Who>) -> bool {
        // A machine counts on the player being where its trigger is, unless that is a plate.
        let is_for_wires = cue != Cue::Entered || on == Some(Who::Player);
        let is_hit = |trigger: &Trigger| trigger.is_cued(cue, at);
        let mut cared = is_for_wires && self.fire_wires(at, on, is_hit);
        for tile in self.floor.level.terrain.cell(at).tiles() {
            if self.content()[tile].on.contains_key(&cue) {
                let content = self.content().clone();
                self.set_off(
                    &content[tile].on[&cue],
                    Occasion::new(None, on, at, &content[tile].name()),
                );
                cared = true;
            }
        }
        if cared
            && matches!(cue, Cue::Entered | Cue::Pressed)
            && (on == Some(Who::Player) || self.floor.sight.has(at))
            && self.floor.hides_something(at)
        {
            self.floor.found.insert(at);
        }
        cared
    }

    pub(super) fn unlock(&mut self, key: usize, at: Pos) {
        self.fire_wires(at, Some(Who::Player), |trigger| {
            trigger.key() == Some(key) && trigger.cells().contains(&at)
        });
    }

    /// Opens what a gate's wire opens, and leaves its opener as it is.
    pub(super) fn force(&mut self, wire: usize) {
        if let Some(act) = self.floor.level.wires[wire].acts.last().cloned() {
            self.schedule(0, Task::Act(act, Occasion::new(None, None, self.here(), "")));
        }
    }

    /// Sets off the effects of a tile, an item or a creature.
    pub(super) fn set_off(&mut self, effects: &[Effect], occasion: Occasion) {
        for effect in effects {
            let level = &self.floor.level;
            let allowed = &|pos| level.terrain.interior().contains(pos);
            let (places, trigger) = (&[vec![occasion.at]], occasion.at);
            let aim = Aim { terrain: &level.terrain, depth: level.depth, places, trigger, allowed };
            let act = aim.act(effect, &mut self.rng);
            self.schedule(0, Task::Act(act, occasion.clone()));
        }
    }

    /// Does all that is due, and all that follows from it at once.
    pub(super) fn resolve(&mut self) {
        // Tiles can be written to set each other off without end.
        const LONGEST_CHAIN: usize = 64;
        for _ in 0..LONGEST_CHAIN {
            let Some(mut tasks) = self.floor.pending.remove(&self.floor.clock) else { return };
            tasks.truncate(16 * self.floor.level.size().area());
            for task in tasks {
                match task {
                    Task::Wire(wire, occasion) => self.fire(wire, occasion),
                    Task::Act(act, occasion) => self.perform(act, &occasion),
                    Task::Lay(pos, tile) => self.floor.set(
                        pos,
                        rules::laid(self.content(), *self.floor.level.terrain.cell(pos), tile),
                    ),
                }
            }
        }
        self.floor.pending.remove(&self.floor.clock);
    }

    /// For each cell that is about to change: the tile, and how many more turns it stays as it is.
    pub(crate) fn coming_changes(&self) -> impl Iterator<Item = (Pos, Id<Tile>, u32)> {
        self.floor.pending.iter().flat_map(move |(turn, tasks)| {
            tasks.iter().filter_map(move |task| match *task {
                Task::Lay(pos, tile) => Some((pos, tile, turn - self.floor.clock)),
                _ => None,
            })
        })
    }

    /// The cells that may soon be harmed: by the sparks and blasts of wires that are due, and by the
    /// blasts of tiles that a fire can reach.
    pub(super) fn coming_harm(&self) -> Mask {
        let (content, level) = (self.content(), &self.floor.level);
        let (terrain, mut harmed) = (&level.terrain, Mask::new(level.size()));
        let (mut sparks, mut effects) = (Vec::new(), Vec::new());
        for task in self.floor.pending.values().flatten() {
            let Task::Wire(wire, occasion) = task else { continue };
            for act in &level.wires[*wire].acts {
                match act {
                    Act::Ignite(cells) => sparks.extend(cells),
                    Act::Effect(effect) => effects.push((occasion.at, effect)),
                    _ => {}
                }
            }
        }
        harmed.extend(sparks.iter().copied());
        sparks.extend(self.floor.fires.keys());
        if !sparks.is_empty() {
            let [may_burn, _] = rules::fire_reach(terrain, &terrain.having(Traits::FUEL), &sparks);
            for at in may_burn.cells().filter(|at| !self.floor.fires.contains_key(at)) {
                let tiles = terrain.cell(at).tiles();
                let burnt = tiles.filter_map(|tile| content[tile].on.get(&Cue::Burned));
                effects.extend(burnt.flatten().map(|effect| (at, effect)));
            }
        }
        for (at, effect) in effects {
            if let Effect::Burst { radius, .. } = effect
                && effect.any(&|effect| matches!(effect, Effect::Harm(_)))
            {
                harmed |= &rules::view(terrain, at, radius.0);
            }
        }
        harmed
    }

    fn schedule(&mut self, delay: u32, task: Task) {
        self.floor.pending.entry(self.floor.clock.saturating_add(delay)).or_default().push(task);
    }

    fn fire_wires(&mut self, at: Pos, on: Option<Who>, is_hit: impl Fn(&Trigger) -> bool) -> bool {
        let wires = self.floor.level.wires.iter().zip(&self.floor.fired).enumerate();
        let hit =
            wires.filter(|(_, (wire, fired))| (wire.repeats || !**fired) && is_hit(&wire.trigger));
        let hit: Vec<_> = hit.map(|(id, _)| id).collect();
        hit.iter().for_each(|&wire| {
            self.schedule(0, Task::Wire(wire, Occasion::new(None, on, at, "trap")))
        });
        !hit.is_empty()
    }

    fn fire(&mut self, id: usize, occasion: Occasion) {
        let wire = &self.floor.level.wires[id];
        if std::mem::replace(&mut self.floor.fired[id], true) && !wire.repeats {
            return;
        }
        let acts = wire.acts.iter().map(|act| (0, Task::Act(act.clone(), occasion.clone())));
        let waiting = self.floor.level.wires.iter().enumerate().filter_map(|(wire, other)| {
            let causes = other.trigger.causes();
            let is_due =
                causes.contains(&id) && causes.iter().all(|&cause| self.floor.fired[cause]);
            let delay = if let Trigger::After { turns, .. } = other.trigger { turns } else { 0 };
            is_due.then(|| (delay, Task::Wire(wire, occasion.clone())))
        });
        for (delay, task) in acts.chain(waiting).collect::<Vec<_>>() {
            self.schedule(delay, task);
        }
    }

    fn perform(&mut self, act: Act, occasion: &Occasion) {
        match act {
            Act::Say(text) => {
                let is_own = [occasion.by, occasion.on].contains(&Some(Who::Player))
                    || occasion.by.or(occasion.on).is_none();
                if is_own || self.floor.sight.has(occasion.at) {
                    self.say(&*text);
                }
            }
            Act::Change { tile, cells } => {
                for (pos, delay) in cells {
                    self.schedule(delay, Task::Lay(pos, tile));
                }
            }
            Act::Cage { tile, mut cells } => {
                cells.retain(|&pos| self.floor.thing_at(pos).is_some());
                for pos in cells {
                    self.schedule(0, Task::Lay(pos, tile));
                }
                self.say("Bars drop over the rest. They will rise if this is put back.");
            }
            Act::Ignite(cells) => {
                for pos in cells {
                    self.ignite(pos);
                }
            }
            Act::Gas { tile, volume, cells } => {
                for pos in cells {
                    self.vent(pos, tile, volume);
                }
            }
            Act::Wake(cells) => self.wake(&cells),
            Act::March(homes) => self.march(&homes),
            Act::Effect(effect) => self.befall(&effect, occasion),
        }
    }

    /// Brings out the dormant monsters of some cells, and rouses any others that began there.
    fn wake(&mut self, cells: &[Pos]) {
        let called = self.floor.crowd.iter().filter(|it| cells.contains(&it.monster.at));
        for mut creature in called.cloned().collect::<Vec<_>>() {
            let id = creature.id;
            if creature.mood == Mood::Dormant {
                if self.who_is_at(creature.body.at).is_some() {
                    creature.body.at = self.nearest_haven(creature.body.at);
                }
                creature.mood = Mood::Unaware;
                self.floor.crowd.put(creature);
            }
            self.provoke(Who::Creature(id));
        }
        self.floor.is_disturbed = true;
    }
}
