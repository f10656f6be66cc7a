//! Where the player can get to as the map now is, and by which steps.

use super::playthrough::Playthrough;
use crate::content::{Content, Layer, Property, Quality, Traits};
use crate::grid::{Grid, Pos};

use crate::rules;
use crate::sim::{Creature, Mood, Side};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// What a step costs, in steps, besides itself. A way avoids the dearer kinds of cell where it can.
const SWIM: u32 = 2;
const SECRET_DOOR: u32 = 5;
const FUMES: u32 = 12;
const WIRED: u32 = 30;
const TRAP: u32 = 300;
const KNOCK: u32 = 1000;
const POINT_OF_HARM: u32 = 2000;
const UNREACHED: u32 = u32::MAX;
/// A cell with none of these and no wire costs nothing more.
const NOTABLE: Traits = Traits::UNSAFE.union(Traits::FUMES);

/// A monster that takes more blows than this is as good as a wall, unless it is a guard or has a key.
const MOST_BLOWS: i32 = 300;

/// What the player will go through.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum Daring {
    /// Deep water, traps and secret doors; and a hazard only to get out of it.
    Careful,
    /// Also hazards that can be outlived.
    Wading,
    /// Also walls that have rules of their own, in the hope that those open them.
    Knocking,
}

/// The cheapest way to each cell.
pub(super) struct Ways {
    costs: Grid<u32>,
    /// For each cell, the place in [`Pos::STEPS`] of the step that leads into it.
    steps: Grid<u8>,
    /// The cells that can be reached, cheapest first.
    pub cells: Vec<Pos>,
}

impl Ways {
    /// The ways from the player's cell, which keep off the `barred` cells.
    pub fn new(run: &Playthrough, daring: Daring, barred: &[Pos]) -> Ways {
        Ways::until(run, daring, barred, |_| false)
    }

    /// As [`Ways::new`], but no further than the first cell that `is_end`.
    pub fn until(
        run: &Playthrough,
        daring: Daring,
        barred: &[Pos],
        is_end: impl Fn(Pos) -> bool,
    ) -> Ways {
        let terrain = run.terrain();
        let size = terrain.size();
        let mut ways = Ways {
            costs: Grid::new(size, UNREACHED),
            steps: Grid::new(size, 0),
            cells: Vec::new(),
        };
        // No step is cheaper than nothing, so none is taken into these.
        let walls = run.floor().crowd.iter().filter(|creature| is_a_wall(run.content(), creature));
        let shut: Vec<_> = walls.map(|wall| wall.body.at).chain(barred.iter().copied()).collect();
        for &pos in &shut {
            ways.costs[pos] = 0;
        }
        let start = run.here();
        let dearest = run.scene().player.body.full.unsigned_abs().saturating_mul(POINT_OF_HARM);
        ways.costs[start] = 0;
        let mut queue = Frontier { plain: VecDeque::from([(0, start)]), dear: BinaryHeap::new() };
        let notable = terrain.having(NOTABLE) | run.floor().wired_cells();
        while let Some((cost, from)) = queue.pop() {
            if cost > ways.costs[from] {
                continue;
            }
            ways.cells.push(from);
            if is_end(from) {
                break;
            }
            for (nth, step) in Pos::STEPS.into_iter().enumerate() {
                let to = from + step;
                let is_settled = ways.costs.get(to).is_none_or(|&known| known <= cost + 1);
                if is_settled {
                    continue;
                }
                let is_straight = step.x == 0 || step.y == 0;
                let is_plain =
                    !notable.has(to) && (is_straight || rules::can_step(terrain, from, to));
                let toll = if is_plain { Some(0) } else { toll(run, daring, from, to) };
                let Some(toll) = toll else { continue };
                let total = cost.saturating_add(1 + toll);
                if total < ways.costs[to] && total < dearest {
                    ways.costs[to] = total;
                    ways.steps[to] = nth as u8;
                    queue.push(total, to, toll);
                }
            }
        }
        for pos in shut.into_iter().filter(|&pos| pos != start) {
            ways.costs[pos] = UNREACHED;
        }
        ways
    }

    pub fn cost(&self, pos: Pos) -> Option<u32> {
        self.costs.get(pos).copied().filter(|&cost| cost != UNREACHED)
    }

    /// The cost of the cheapest of some cells.
    pub fn least_cost(&self, cells: impl IntoIterator<Item = Pos>) -> Option<u32> {
        cells.into_iter().filter_map(|pos| self.cost(pos)).min()
    }

    /// The cells to step to, last first, on the cheapest way to a cell that `is_end`.
    pub fn route(&self, is_end: impl Fn(Pos) -> bool) -> Option<Vec<Pos>> {
        let mut pos = self.cells.iter().copied().find(|&pos| is_end(pos))?;
        let mut route = Vec::new();
        while pos != self.cells[0] {
            route.push(pos);
            pos = pos - Pos::STEPS[usize::from(self.steps[pos])];
        }
        Some(route)
    }
}

/// The cells to go on from, each with its cost. Those that plain steps lead to come in order by
/// themselves, and are nearly all; a heap for all of them would take a third of the time.
struct Frontier {
    plain: VecDeque<(u32, Pos)>,
    dear: BinaryHeap<Reverse<(u32, Pos)>>,
}

impl Frontier {
    fn push(&mut self, cost: u32, pos: Pos, toll: u32) {
        if toll == 0 {
            self.plain.push_back((cost, pos));
        } else {
            self.dear.push(Reverse((cost, pos)));
        }
    }

    fn pop(&mut self) -> Option<(u32, Pos)> {
        match (self.plain.front(), self.dear.peek()) {
            (Some(plain), Some(Reverse(dear))) if plain.0 <= dear.0 => self.plain.pop_front(),
            (_, Some(_)) => self.dear.pop().map(|dear| dear.0),
            (_, None) => self.plain.pop_front(),
        }
    }
}

/// What a step costs besides itself. None if it cannot be taken.
pub(super) fn toll(run: &Playthrough, daring: Daring, from: Pos, to: Pos) -> Option<u32> {
    let terrain = run.terrain();
    let traits = terrain.traits(to);
    let is_straight = from.x == to.x || from.y == to.y;
    if traits.contains(Traits::SOLID) {
        return if !is_straight {
            None
        } else if traits.contains(Traits::SECRET) {
            Some(SECRET_DOOR)
        } else {
            (daring == Daring::Knocking && has_rules(run, to)).then_some(KNOCK)
        };
    }
    // A straight step may start in a secret door, which will be open by then.
    if traits.contains(Traits::STAIRS) || !(is_straight || rules::can_step(terrain, from, to)) {
        return None;
    }
    let mut toll = if is_wired_underfoot(run, to) { WIRED } else { 0 };
    for (kind, cost) in [(Traits::DEEP, SWIM), (Traits::FUMES, FUMES), (Traits::TRAP, TRAP)] {
        if traits.contains(kind) {
            toll += cost;
        }
    }
    if traits.contains(Traits::HAZARD) {
        let harm = harm_of(run, to)?;
        let is_getting_out = terrain.is(from, Traits::HAZARD) && harm_of(run, from) != Some(0);
        if harm > 0 && daring == Daring::Careful && !is_getting_out {
            return None;
        }
        toll += harm * POINT_OF_HARM;
    }
    Some(toll)
}

/// What the ground of a cell does to the player in a turn. None if they would fall.
fn harm_of(run: &Playthrough, pos: Pos) -> Option<u32> {
    let content = run.content();
    let body = &run.scene().player.body;
    let mut harm = 0;
    for tile in run.terrain().cell(pos).tiles().map(|tile| &content[tile]) {
        if tile.is(Property::Pit) && !body.is(content, Quality::Flying) {
            return None;
        }
        if tile.layer != Layer::Gas && body.is_touched_by(content, tile) {
            harm += tile.harm.0.max(0).unsigned_abs();
        }
    }
    Some(harm)
}

/// Whether a cell inside the border has a tile with rules of its own.
pub(super) fn has_rules(run: &Playthrough, pos: Pos) -> bool {
    let terrain = run.terrain();
    terrain.interior().contains(pos)
        && terrain.cell(pos).tiles().any(|tile| !run.content()[tile].on.is_empty())
}

/// Whether a wire may still answer a step into a cell.
pub(super) fn is_wired_underfoot(run: &Playthrough, pos: Pos) -> bool {
    let floor = run.floor();
    let mut wires = floor.wires_at(pos).iter();
    wires.any(|&id| floor.level.wires[id].trigger.is_underfoot() && floor.can_fire(id))
}

/// Whether a creature never moves, and a player with the starting kit could not wear it down.
pub(super) fn is_a_wall(content: &Content, creature: &Creature) -> bool {
    let can_be_passed = !creature.is_fixed(content)
        || creature.is_guardian(content)
        || creature.mood == Mood::Dormant
        || creature.side == Side::Captive;
    if can_be_passed {
        return false;
    }
    let weapons = content.player.kit.keys().filter_map(|&kind| content[kind].damage.as_ref());
    let blow = weapons.chain([&content.player.damage]).map(|damage| damage.most()).max();
    let health = creature.body.full;
    let healing = health.checked_div(creature.kind(content).heals_in.0).unwrap_or(0);
    let headway = blow.unwrap_or(0) - healing;
    let is_worth_any_patience = creature.monster.post.is_some()
        || creature.pack.iter().any(|thing| thing.is_for_a_puzzle(content));
    // The game lets no such creature heal.
    if is_worth_any_patience { blow.unwrap_or(0) <= 0 } else { headway * MOST_BLOWS < health }
}
