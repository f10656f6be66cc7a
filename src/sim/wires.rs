//! Triggers firing, and their effects coming to pass.

use super::Scene;
use crate::content::{Cue, Effect, Id, Tile};
use crate::grid::Pos;
use crate::level::{Act, Trigger};
use crate::rules::{self, Aim};

/// Something that is yet to happen. `on_player` says whether the player set it off in person.
pub(super) enum Task {
    Wire { wire: usize, on_player: bool },
    Act { act: Act, on_player: bool },
    Lay(Pos, Id<Tile>),
}

impl Scene {
    /// Tells the tiles and the wires of a cell that something happened there. Says whether any cared.
    pub(super) fn cue(&mut self, cue: Cue, at: Pos, on_player: bool) -> bool {
        let content = self.content.clone();
        let mut cared = self.fire_wires(on_player, |trigger| matches!(trigger, Trigger::On { cue: own, cells } if *own == cue && cells.contains(&at)));
        for tile in self.floor.level.terrain.cell(at).tiles() {
            if let Some(effects) = content[tile].on.get(&cue) {
                self.set_off(effects, at, on_player);
                cared = true;
            }
        }
        if cared && matches!(cue, Cue::Entered | Cue::Pressed) {
            self.floor.found.insert(at);
        }
        cared
    }

    pub(super) fn unlock(&mut self, key: usize, at: Pos) {
        self.fire_wires(true, |trigger| matches!(trigger, Trigger::Key { key: own, cells } if *own == key && cells.contains(&at)));
    }

    /// Opens what a gate's wire opens, and leaves its opener as it is.
    pub(super) fn force(&mut self, wire: usize) {
        if let Some(act) = self.floor.level.wires[wire].acts.last().cloned() {
            self.schedule(0, Task::Act { act, on_player: true });
        }
    }

    /// Sets off the effects of a tile or an item.
    pub(super) fn set_off(&mut self, effects: &[Effect], at: Pos, on_player: bool) {
        for effect in effects {
            let level = &self.floor.level;
            let allowed = &|pos| level.terrain.interior().contains(pos);
            let aim = Aim {
                terrain: &level.terrain,
                depth: level.depth,
                places: &[vec![at]],
                trigger: at,
                allowed,
            };
            let act = aim.act(effect, &mut self.rng);
            self.schedule(0, Task::Act { act, on_player });
        }
    }

    /// The world's turn: what is due happens, fire burns, and gas drifts.
    pub(super) fn live(&mut self) {
        self.burn();
        self.drift();
        while let Some(tasks) = self.floor.pending.remove(&self.floor.clock) {
            for task in tasks {
                match task {
                    Task::Wire { wire, on_player } => self.fire(wire, on_player),
                    Task::Act { act, on_player } => self.perform(act, on_player),
                    Task::Lay(pos, tile) => self.floor.set(
                        pos,
                        rules::laid(&self.content, *self.floor.level.terrain.cell(pos), tile),
                    ),
                }
            }
        }
        self.floor.clock += 1;
        if std::mem::take(&mut self.floor.is_disturbed) {
            self.settle_occupants();
        }
    }

    /// For each cell that is about to change: the tile, and how many more turns it stays as it is.
    pub fn coming_changes(&self) -> impl Iterator<Item = (Pos, Id<Tile>, u32)> {
        self.floor.pending.iter().flat_map(move |(turn, tasks)| {
            tasks.iter().filter_map(move |task| match *task {
                Task::Lay(pos, tile) => Some((pos, tile, turn - self.floor.clock)),
                _ => None,
            })
        })
    }

    fn schedule(&mut self, delay: u32, task: Task) {
        self.floor.pending.entry(self.floor.clock + delay).or_default().push(task);
    }

    fn fire_wires(&mut self, on_player: bool, is_hit: impl Fn(&Trigger) -> bool) -> bool {
        let wires = self.floor.level.wires.iter().zip(&self.floor.fired).enumerate();
        let hit: Vec<_> = wires
            .filter(|(_, (wire, fired))| (wire.repeats || !**fired) && is_hit(&wire.trigger))
            .map(|(id, _)| id)
            .collect();
        hit.iter().for_each(|&wire| self.schedule(0, Task::Wire { wire, on_player }));
        !hit.is_empty()
    }

    fn fire(&mut self, id: usize, on_player: bool) {
        let wire = &self.floor.level.wires[id];
        if std::mem::replace(&mut self.floor.fired[id], true) && !wire.repeats {
            return;
        }
        let acts = wire.acts.iter().map(|act| (0, Task::Act { act: act.clone(), on_player }));
        let waiting = self.floor.level.wires.iter().enumerate().filter_map(|(wire, other)| {
            let delay = match &other.trigger {
                Trigger::After { wire, turns } if *wire == id => *turns,
                Trigger::All { wires }
                    if wires.contains(&id) && wires.iter().all(|&wire| self.floor.fired[wire]) =>
                {
                    0
                }
                _ => return None,
            };
            Some((delay, Task::Wire { wire, on_player }))
        });
        for (delay, task) in acts.chain(waiting).collect::<Vec<_>>() {
            self.schedule(delay, task);
        }
    }

    fn perform(&mut self, act: Act, on_player: bool) {
        match act {
            Act::Say(text) => self.say(&*text),
            Act::Change { tile, cells } => cells
                .into_iter()
                .for_each(|(pos, delay)| self.schedule(delay, Task::Lay(pos, tile))),
            Act::Cage { tile, mut cells } => {
                cells.retain(|&pos| self.floor.thing_at(pos).is_some());
                cells.into_iter().for_each(|pos| self.schedule(0, Task::Lay(pos, tile)));
                self.say("Bars drop over the rest. They will rise if this is put back.");
            }
            Act::Ignite(cells) => cells.into_iter().for_each(|pos| self.ignite(pos)),
            Act::Gas { tile, volume, cells } => {
                cells.into_iter().for_each(|pos| self.vent(pos, tile, volume))
            }
            Act::Wake(cells) => {
                let monsters = self.floor.level.monsters.iter_mut();
                monsters
                    .filter(|monster| cells.contains(&monster.at))
                    .for_each(|monster| monster.dormant = false);
                self.floor.is_disturbed = true;
            }
            _ if !on_player => {}
            Act::Effect(Effect::Harm(harm)) => {
                let harm = harm.roll(self.floor.level.depth, &mut self.rng);
                self.hurt(harm, "a trap")
            }
            Act::Effect(Effect::Heal(amount)) => self.player.heal(&self.content, amount.least()),
            Act::Effect(Effect::Give { state, turns }) => {
                drop(self.player.states.insert(state, turns.least()))
            }
            Act::Effect(Effect::Teleport(distance)) => self.teleport(distance.0),
            Act::Effect(_) | Act::March(_) => {}
        }
    }
}
