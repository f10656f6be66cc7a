//! From wires to openers, and to what each finally does to the terrain.

use super::{Fault, FaultKind, Scope};
use crate::content::{Cue, Effect, Id, Property, Quality, State, Tile, Traits};
use crate::grid::{Mask, Pos};
use crate::level::{Act, ItemSource, Level, Trigger, Wire};
use crate::rules;

/// A level's openers, and their outcomes.
#[derive(Clone, Debug, Default)]
pub struct Circuit {
    /// Each thing that a player can set off. Outcomes name them by their places here.
    pub openers: Vec<Opener>,
    /// What follows.
    pub outcomes: Vec<Outcome>,
    /// For each opener, the outcomes that it has a part in.
    parts: Vec<Vec<usize>>,
    /// Items whose lifting fires an opener, with that opener.
    wired_items: Vec<(usize, usize)>,
}

/// One thing that a player can set off.
#[derive(Clone, Debug, PartialEq)]
pub struct Opener {
    /// How.
    pub means: Means,
    /// Where: at any one of these.
    pub cells: Vec<Pos>,
    /// The machine that it belongs to.
    pub machine: Option<usize>,
}

/// How an opener is set off. A `tool` or `key` is the opener that takes that item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Means {
    /// By taking the item with this id.
    Take(usize),
    Cue(Cue),
    Unlock {
        key: usize,
    },
    /// By throwing something that burns.
    Burn {
        tool: usize,
    },
    /// By applying something that carries one over hazards, for at least some turns.
    Cross {
        tool: usize,
        turns: i32,
    },
}

/// All that happens once each of some openers has been used.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Those openers.
    pub needs: Vec<usize>,
    /// The cells that must become walkable.
    pub opens: Vec<Pos>,
    /// The turns until the last of those has opened, and all that waits on this has been told.
    pub delay: u32,
    /// The cells that may become unwalkable for good.
    pub blocks: Vec<Pos>,
    /// Cells that end up fit to swim in, or as traps.
    pub(super) wades: Vec<Pos>,
    /// Cells that end up as pits.
    pub(super) pits: Vec<Pos>,
    /// Cells that cannot be walked or swum from some turn on, if only for a while.
    pub(super) deadlines: Vec<(Pos, u32)>,
    /// What happens to which cell, and when: a tile is laid, or with none it burns.
    events: Vec<(Pos, u32, Option<Id<Tile>>)>,
}

impl Circuit {
    pub(crate) fn trace(level: &Level, scope: Scope) -> Result<Circuit, Fault> {
        let most = level.wires.len() - scope.wires + level.items.len() - scope.items;
        let mut circuit = Circuit {
            openers: Vec::with_capacity(most),
            outcomes: Vec::with_capacity(level.wires.len() - scope.wires),
            parts: Vec::with_capacity(most),
            wired_items: Vec::new(),
        };
        for (id, item) in level.items.iter().enumerate().skip(scope.items) {
            if item.source == ItemSource::Prop {
                circuit.add_prop(level, scope, id);
            }
        }
        // For each wire: the outcome that it is part of, and its turn in that.
        let mut timing: Vec<(usize, u32)> = Vec::with_capacity(level.wires.len() - scope.wires);
        for wire in &level.wires[scope.wires..] {
            let (outcome, turn) = match &wire.trigger {
                Trigger::After { wire, turns } => {
                    let (outcome, turn) = timing[wire - scope.wires];
                    (outcome, turn + turns)
                }
                Trigger::All { wires } => {
                    for (cause, turn) in wires.iter().map(|wire| timing[wire - scope.wires]) {
                        circuit.outcomes[cause].delay = circuit.outcomes[cause].delay.max(turn);
                    }
                    let causes =
                        wires.iter().map(|wire| &circuit.outcomes[timing[wire - scope.wires].0]);
                    let mut needs: Vec<_> =
                        causes.flat_map(|cause| cause.needs.iter().copied()).collect();
                    needs.sort_unstable();
                    needs.dedup();
                    (circuit.outcome(needs), 0)
                }
                Trigger::Key { key, cells } => {
                    let key = circuit.taking(level, *key);
                    (circuit.outcome_of(Means::Unlock { key }, cells, wire.machine), 0)
                }
                Trigger::On { cue, cells } => circuit.cued(level, scope, *cue, cells, wire),
            };
            timing.push((outcome, turn));
            for act in &wire.acts {
                circuit.outcomes[outcome].add(level, scope, act, turn);
            }
        }
        circuit.outcomes.iter_mut().try_for_each(|outcome| outcome.settle(level))?;
        circuit.forget_idle_blocks(level);
        super::safety::traps_reach(level, scope, &circuit, &timing)?;
        Ok(circuit)
    }

    /// The cells that any outcome may block.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = Pos> {
        self.outcomes.iter().flat_map(|outcome| outcome.blocks.iter().copied())
    }

    /// The outcomes that an opener has a part in.
    pub fn outcomes_of(&self, opener: usize) -> impl Iterator<Item = &Outcome> + Clone {
        self.parts[opener].iter().map(|&outcome| &self.outcomes[outcome])
    }

    /// Whether an outcome only carries the player over its cells, and leaves them as they are.
    pub fn is_passing(&self, outcome: &Outcome) -> bool {
        matches!(self.openers[outcome.needs[0]].means, Means::Cross { .. })
    }

    /// Whether an item cannot be lifted until some opener, of those not `used`, has been.
    pub(super) fn must_wait(&self, item: usize, used: &[bool]) -> bool {
        self.wired_items.iter().any(|&(wired, opener)| wired == item && !used[opener])
    }

    fn opener(&mut self, means: Means, cells: &[Pos], machine: Option<usize>) -> usize {
        let same =
            self.openers.iter().rposition(|other| other.means == means && other.cells == cells);
        same.unwrap_or_else(|| {
            self.openers.push(Opener { means, cells: cells.to_vec(), machine });
            self.parts.push(Vec::new());
            self.openers.len() - 1
        })
    }

    fn taking(&mut self, level: &Level, item: usize) -> usize {
        self.opener(Means::Take(item), &[level.items[item].at], level.items[item].machine)
    }

    fn outcome(&mut self, needs: Vec<usize>) -> usize {
        let known = self.parts[needs[0]]
            .iter()
            .copied()
            .find(|&outcome| self.outcomes[outcome].needs == needs);
        known.unwrap_or_else(|| {
            needs.iter().for_each(|&opener| self.parts[opener].push(self.outcomes.len()));
            self.outcomes.push(Outcome { needs, ..Outcome::default() });
            self.outcomes.len() - 1
        })
    }

    fn outcome_of(&mut self, means: Means, cells: &[Pos], machine: Option<usize>) -> usize {
        let opener = self.opener(means, cells, machine);
        self.outcome(vec![opener])
    }

    fn cued(
        &mut self,
        level: &Level,
        scope: Scope,
        cue: Cue,
        cells: &[Pos],
        wire: &Wire,
    ) -> (usize, u32) {
        if cue == Cue::TakenFrom {
            let lying = (scope.items..level.items.len())
                .filter(|&item| cells.contains(&level.items[item].at));
            if let Some(first) = lying.clone().next() {
                let opener = self.taking(level, first);
                self.wired_items.extend(lying.skip(1).map(|item| (item, opener)));
                return (self.outcome(vec![opener]), 0);
            }
        } else if cue == Cue::Burned {
            // A fire that must get there sets it off as surely as a wire would.
            let burns = |outcome: &Outcome| {
                let fire = outcome
                    .events
                    .iter()
                    .find(|(pos, _, tile)| tile.is_none() && cells.contains(pos));
                fire.map(|&(_, turn, _)| turn)
            };
            if let Some(found) = self
                .outcomes
                .iter()
                .enumerate()
                .find_map(|(at, outcome)| Some((at, burns(outcome)?)))
            {
                return found;
            }
        }
        (self.outcome_of(Means::Cue(cue), cells, wire.machine), 0)
    }

    /// Adds the taking of a prop, and whatever it can do for its machine.
    fn add_prop(&mut self, level: &Level, scope: Scope, item: usize) {
        let (content, terrain, tool) = (level.content(), &level.terrain, self.taking(level, item));
        let (kind, Some(machine)) =
            (&content[level.items[item].goods.kind], level.items[item].machine)
        else {
            return;
        };
        // A tool that was handed on is for the machine that made it.
        let guard = &level.machines[machine];
        let machine = guard
            .parent
            .filter(|_| {
                content[guard.kind].receives.is_some()
                    && !content[guard.kind].makes(level.items[item].goods.kind)
            })
            .unwrap_or(machine);
        let cells = &level.machines[machine].cells;
        if kind.thrown.iter().any(|effect| matches!(effect, Effect::Ignite(_))) {
            let is_fuse = |pos| {
                let mut wires = level.wires[scope.wires..].iter();
                wires.any(|wire| wire.trigger.is_cued(Cue::Burned, pos))
            };
            let targets = cells.filter(|pos| {
                terrain.is(pos, Traits::FUEL) && (terrain.is(pos, Traits::SOLID) || is_fuse(pos))
            });
            if let Some(first) = targets.first() {
                let targets = targets.flood(first).list();
                let outcome = self.outcome_of(Means::Burn { tool }, &targets, Some(machine));
                self.outcomes[outcome].add(level, scope, &Act::Ignite(vec![first]), 0);
                if kind.thrown.iter().any(|effect| matches!(effect, Effect::IgniteBeside(_))) {
                    let splash: Vec<_> = targets.iter().flat_map(|pos| pos.beside()).collect();
                    // Where it lands is not known, so nothing is relied on and any bridge may go.
                    let [bridges, _] = fire(level, scope, &splash);
                    self.outcomes[outcome].blocks.extend(bridges.cells());
                }
            }
        }
        for effect in &kind.applied {
            let Effect::Give { state, turns } = effect else { continue };
            let crossed: Vec<_> =
                cells.cells().filter(|&pos| carries_over(level, &content[*state], pos)).collect();
            if !crossed.is_empty() {
                let outcome = self.outcome_of(
                    Means::Cross { tool, turns: turns.least() },
                    &crossed,
                    Some(machine),
                );
                self.outcomes[outcome].opens = crossed;
            }
        }
    }

    /// A cell that was never walkable, and that nothing opens, cannot be blocked.
    fn forget_idle_blocks(&mut self, level: &Level) {
        if self.blocks().next().is_some() {
            let lasting = self.outcomes.iter().filter(|outcome| !self.is_passing(outcome));
            let opened: Vec<_> =
                lasting.flat_map(|outcome| outcome.opens.iter().copied()).collect();
            for outcome in &mut self.outcomes {
                outcome
                    .blocks
                    .retain(|&pos| is_walkable(level.terrain.traits(pos)) || opened.contains(&pos));
            }
        }
    }
}

impl Outcome {
    fn add(&mut self, level: &Level, scope: Scope, act: &Act, turn: u32) {
        match act {
            Act::Change { tile, cells } => self
                .events
                .extend(cells.iter().map(|&(pos, delay)| (pos, turn + delay, Some(*tile)))),
            Act::Ignite(sparks) => {
                let [bridges, must] = fire(level, scope, sparks);
                self.events.extend(must.cells().map(|pos| (pos, turn, None)));
                self.blocks.extend((bridges - &must).cells());
            }
            _ => {}
        }
    }

    /// Plays each cell's events in order, and notes how it ends.
    fn settle(&mut self, level: &Level) -> Result<(), Fault> {
        let content = level.content();
        // By cell and then by turn, as one number.
        let order =
            |Pos { x, y }, turn| (i64::from(x) << 48) + (i64::from(y) << 32) + i64::from(turn);
        self.events.sort_by_key(|&(pos, turn, _)| order(pos, turn));
        for events in self.events.chunk_by(|a, b| a.0 == b.0) {
            let (pos, first) = (events[0].0, *level.terrain.cell(events[0].0));
            let (mut cell, mut was_open, mut is_blocked) = (first, false, false);
            for &(_, turn, tile) in events {
                cell = tile.map_or_else(
                    || rules::burnt(content, cell),
                    |tile| rules::laid(content, cell, tile),
                );
                // A tile that could not be laid now may be once another outcome has opened the cell.
                is_blocked = !is_walkable(cell.traits())
                    && tile.is_none_or(|tile| !is_walkable(content[tile].traits));
                was_open |= !cell.traits().contains(Traits::SOLID);
                if cell.traits().intersects(Traits::SOLID | Traits::HAZARD) {
                    self.deadlines.push((pos, turn));
                }
            }
            let (before, after) = (first.traits(), cell.traits());
            let shuts_again = was_open && (before & after).contains(Traits::SOLID);
            FaultKind::Stranded.unless(shuts_again.then_some(pos))?;
            let falls = after.contains(Traits::FALLS);
            FaultKind::NothingBelow.unless((falls && level.down.is_none()).then_some(pos))?;
            let opens = is_walkable(after) && !is_walkable(before);
            self.delay = self.delay.max(if opens { events[events.len() - 1].1 } else { 0 });
            let lists = [
                (&mut self.opens, opens),
                (&mut self.blocks, is_blocked),
                (
                    &mut self.wades,
                    !is_walkable(after) && !after.intersects(Traits::SOLID | Traits::HAZARD),
                ),
                (&mut self.pits, falls && after.contains(Traits::HAZARD)),
            ];
            lists.into_iter().filter(|&(_, holds)| holds).for_each(|(list, _)| list.push(pos));
        }
        Ok(())
    }

    /// Whether fire is all that it changes the terrain by.
    pub(super) fn only_burns(&self) -> bool {
        self.events.iter().all(|(_, _, tile)| tile.is_none())
    }

    /// Whether it lays a tile on a cell, or burns it.
    pub(super) fn changes(&self, pos: Pos) -> bool {
        self.events.iter().any(|event| event.0 == pos)
    }
}

/// The bridges that sparks at some cells may burn, and all that they must.
fn fire(level: &Level, scope: Scope, sparks: &[Pos]) -> [Mask; 2] {
    let fuel = level.terrain.view(scope.window).having(Traits::FUEL);
    let [may, must] = rules::fire_reach(&level.terrain, &fuel, sparks);
    [may.filter(|pos| level.terrain.is(pos, Traits::FRAIL)), must]
}

/// As [`rules::open_ground`], for one cell.
fn is_walkable(traits: Traits) -> bool {
    !traits.intersects(Traits::UNSAFE - Traits::FRAIL) || traits.contains(Traits::SECRET)
}

/// Whether a state makes a hazardous cell safe to be in.
fn carries_over(level: &Level, state: &State, pos: Pos) -> bool {
    let (content, cell) = (level.content(), level.terrain.cell(pos));
    let is_hot =
        || cell.tiles().all(|tile| !content[tile].blocks() || content[tile].is(Property::Hot));
    cell.traits().intersects(Traits::HAZARD | Traits::DEEP)
        && (state.is(Quality::Flying) || state.is(Quality::Fireproof) && is_hot())
}
