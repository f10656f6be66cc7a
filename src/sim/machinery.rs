//! A level's wires and tiles at work, for a game that has its own player, creatures, fire and gas.

use super::agenda::{EffectContext, Task};
use super::wiring::Chain;
use super::{Floor, Thing, Who};
use crate::content::{Cue, Effect, Id, Text, Tile, Traits};
use crate::grid::Pos;
use crate::level::{Act, Cell, ItemId, Level, MonsterId, WireId, WithIds};
use crate::rng::{Rng, Seed};
use crate::rules;
use serde::{Deserialize, Serialize};

/// A level whose wires and tiles answer to cues, just as they do in the game.
///
/// Tell it what happens with [`cue`](Machinery::cue), and call [`end_turn`](Machinery::end_turn) once a
/// turn. It changes the terrain itself, and hands back all else for you to act on. A cell that is off
/// the map answers nothing.
#[derive(Clone)]
pub struct Machinery {
    pub(crate) floor: Floor,
}

/// Who made a cue happen. Some wires answer only to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doer {
    /// The player, in person.
    Player,
    /// A creature, a missile, or nobody.
    Other,
}

/// One thing that came of a cue, or of time passing.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Happening {
    /// When, by [`Machinery::turn`].
    pub turn: u32,
    /// What.
    #[serde(flatten)]
    pub what: What,
}

/// What happened. The first two are done already, and the rest are for your own rules to carry out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case", tag = "kind")]
pub enum What {
    /// A wire fired.
    Fired {
        /// The wire.
        wire: WireId,
    },
    /// The tiles of a cell changed.
    Changed {
        /// Where.
        at: Pos,
        /// What it now is.
        cell: Cell,
    },
    /// The player is to be told something.
    Say {
        /// The words.
        text: Text,
    },
    /// Some cells are set alight. Call [`Machinery::burn`] for each cell that your fire consumes.
    Ignite {
        /// The sparks.
        cells: Vec<Pos>,
        /// All that must burn in the end, for the level's puzzles to work.
        reaches: Vec<Pos>,
    },
    /// Gas is let out.
    Gas {
        /// The gas.
        tile: Id<Tile>,
        /// About how many cells it could fill, from each vent.
        volume: i32,
        /// The vents.
        cells: Vec<Pos>,
    },
    /// Some monsters come out of hiding, or are roused.
    Wake {
        /// Their places in [`Level::monsters`].
        monsters: Vec<MonsterId>,
    },
    /// Some guardians take a step toward the player.
    March {
        /// Their places in [`Level::monsters`].
        monsters: Vec<MonsterId>,
    },
    /// An effect falls on whoever set it off.
    Effect {
        /// Where.
        at: Pos,
        /// The effect, as in the tables.
        effect: Effect,
    },
}

impl Machinery {
    /// The level as it starts, with no wire fired.
    pub fn new(level: Level) -> Machinery {
        Machinery { floor: Floor::new(level) }
    }

    /// The level as it now is. Its lists of items and monsters stay as they started.
    pub fn level(&self) -> &Level {
        &self.floor.level
    }

    /// How many turns have ended.
    pub fn turn(&self) -> u32 {
        self.floor.clock
    }

    /// Whether anything that has been set off is yet to happen.
    pub fn is_busy(&self) -> bool {
        self.floor.has_tasks()
    }

    /// Says that something happened at a cell, and gives what follows on this turn.
    ///
    /// [`Cue::Found`] also takes off the cell's disguise. [`Cue::TakenFrom`] and [`Cue::ReturnedTo`]
    /// keep track of which stands are empty, since a cage shuts only on a prize.
    pub fn cue(&mut self, cue: Cue, at: Pos, doer: Doer) -> Vec<Happening> {
        self.act_at(at, |floor, rng| {
            if cue == Cue::TakenFrom {
                floor.things.retain(|&(place, _)| place != at);
            } else if cue == Cue::ReturnedTo {
                let own = floor.level.items.iter().filter(|item| item.at == at);
                floor.things.extend(own.map(|item| (at, Thing::new(item.goods))));
            }
            floor.cue(cue, at, (doer == Doer::Player).then_some(Who::Player), rng);
            if cue == Cue::Found {
                floor.unmask(at);
            }
        })
    }

    /// Someone steps into a cell on foot: it is [`Cue::Entered`], and then [`Cue::Pressed`].
    pub fn step_on(&mut self, at: Pos, doer: Doer) -> Vec<Happening> {
        self.act_at(at, |floor, rng| {
            for cue in [Cue::Entered, Cue::Pressed] {
                floor.cue(cue, at, (doer == Doer::Player).then_some(Who::Player), rng);
            }
        })
    }

    /// The items, any one of which would now unlock a cell; none if it is no lock.
    pub fn keys_for(&self, at: Pos) -> Vec<ItemId> {
        self.floor.armed_wires_at(at).flat_map(|wire| wire.trigger.keys()).copied().collect()
    }

    /// The player uses an item on a cell. Nothing follows unless it is one of the cell's
    /// [keys](Machinery::keys_for).
    pub fn unlock(&mut self, key: ItemId, at: Pos) -> Vec<Happening> {
        if !self.keys_for(at).contains(&key) {
            return Vec::new();
        }
        self.act_at(at, |floor, rng| floor.unlock(key, at, rng))
    }

    /// The player walks into a solid cell, `from` one beside it. That opens a gate from its far side,
    /// and is otherwise [`Cue::Bumped`].
    pub fn bump(&mut self, at: Pos, from: Pos) -> Vec<Happening> {
        let mut locks = self.level().locks.iter();
        let lock = locks.find(|lock| lock.cells.contains(&at) && lock.far_side.contains(&from));
        match lock.and_then(|lock| lock.wire) {
            Some(wire) => self.act_at(at, |floor, _| floor.open_gate(wire, from)),
            None => self.cue(Cue::Bumped, at, Doer::Player),
        }
    }

    /// Fire consumes a cell: it is [`Cue::Burned`], and becomes what its tiles leave. A cell with
    /// nothing to burn is let be.
    pub fn burn(&mut self, at: Pos) -> Vec<Happening> {
        if !self.level().terrain.is(at, Traits::FUEL) {
            return Vec::new();
        }
        self.act_at(at, |floor, rng| {
            floor.cue(Cue::Burned, at, None, rng);
            floor.set(at, rules::burnt(floor.level.content(), *floor.level.terrain.cell(at)));
        })
    }

    /// Lays a tile by your own rules, as [`Level::lay`] does.
    pub fn lay(&mut self, at: Pos, tile: Id<Tile>) -> Vec<Happening> {
        self.act_at(at, |floor, _| floor.level.lay(at, tile))
    }

    /// Ends a turn, and gives what fell due on it: timers, slow changes and clockwork.
    pub fn end_turn(&mut self) -> Vec<Happening> {
        let mut happenings = Vec::new();
        self.floor.keep_time();
        self.resolve(&mut happenings);
        self.floor.clock += 1;
        happenings
    }

    /// All that would come of a cue, now and on later turns, if nothing else were done. Nothing
    /// changes. Clockwork is left out, since it never ends.
    pub fn foresee(&self, cue: Cue, at: Pos, doer: Doer) -> Vec<Happening> {
        let mut future = self.clone();
        let mut happenings = future.cue(cue, at, doer);
        // A wire waits only on earlier ones, and no tile answers to being laid, so this ends.
        while let Some(turn) = future.next_turn_with_tasks() {
            future.floor.clock = turn;
            future.resolve(&mut happenings);
        }
        happenings
    }

    fn next_turn_with_tasks(&self) -> Option<u32> {
        self.floor.agenda.iter().next().map(|(turn, _)| turn)
    }

    /// Does something at a cell, and then all that is due.
    fn act_at(&mut self, at: Pos, act: impl FnOnce(&mut Floor, &mut Rng)) -> Vec<Happening> {
        let mut happenings = Vec::new();
        if self.level().size().contains(at) {
            let seed = Seed(self.level().seed).nth(self.turn().into());
            let rng = &mut seed.nth(at.x as u64).nth(at.y as u64).rng();
            self.change(at, &mut happenings, |floor| act(floor, rng));
            self.resolve(&mut happenings);
        }
        happenings
    }

    /// Does something, and notes any change that it makes to one cell.
    fn change(&mut self, at: Pos, happenings: &mut Vec<Happening>, work: impl FnOnce(&mut Floor)) {
        let before = *self.level().terrain.cell(at);
        work(&mut self.floor);
        let cell = *self.level().terrain.cell(at);
        if cell != before {
            happenings.push(self.now(What::Changed { at, cell }));
        }
    }

    fn now(&self, what: What) -> Happening {
        Happening { turn: self.turn(), what }
    }

    fn resolve(&mut self, happenings: &mut Vec<Happening>) {
        let mut chain = Chain::default();
        while let Some(tasks) = chain.next_link(&mut self.floor) {
            for task in tasks {
                match task {
                    Task::Wire(wire, context) => {
                        if self.floor.fire(wire, &context) {
                            happenings.push(self.now(What::Fired { wire }));
                        }
                    }
                    Task::Act(act, context) => {
                        let what = self.perform(*act, &context);
                        happenings.extend(what.map(|what| self.now(what)));
                    }
                    Task::Lay(at, tile) => self.change(at, happenings, |floor| floor.lay(at, tile)),
                    Task::LayLoosely(at, tile) => self.change(at, happenings, |floor| {
                        floor.lay_unless_ruinous(at, tile);
                    }),
                    Task::Ready(_) => {}
                }
            }
        }
    }

    /// Schedules an act on the terrain. Any other is handed back.
    fn perform(&mut self, act: Act, context: &EffectContext) -> Option<What> {
        Some(match act {
            Act::Change { tile, cells } => {
                self.floor.schedule_change(tile, cells, context);
                return None;
            }
            Act::Cage { tile, cells } => {
                self.floor.schedule_cage(tile, cells);
                return None;
            }
            Act::Say(text) => What::Say { text },
            Act::Ignite(cells) => {
                What::Ignite { reaches: self.level().sure_to_burn(&cells), cells }
            }
            Act::Gas { tile, volume, cells } => What::Gas { tile, volume, cells },
            Act::Wake(cells) => What::Wake { monsters: self.monsters_from(&cells) },
            Act::March(cells) => What::March { monsters: self.monsters_from(&cells) },
            Act::Effect(effect) => What::Effect { at: context.at, effect },
        })
    }

    /// The monsters that began on some cells.
    fn monsters_from(&self, cells: &[Pos]) -> Vec<MonsterId> {
        let monsters = self.level().monsters.with_ids();
        monsters.filter(|(_, monster)| cells.contains(&monster.at)).map(|(id, _)| id).collect()
    }
}
