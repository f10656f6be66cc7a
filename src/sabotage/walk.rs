//! Getting somewhere, one command at a time, whatever happens on the way.

use super::deed::LONGEST_WAIT;
use super::playthrough::{Pace, Playthrough};
use super::ways::{self, Daring, Ways};
use crate::content::{Id, Quality, Tile, Traits};
use crate::grid::Pos;
use crate::sim::{Cheat, Command};

/// A walk is given up after this many steps that did not go as planned.
const MOST_SETBACKS: usize = 80;
/// A shorter stretch is walked.
const SHORTEST_STRIDE: usize = 3;
/// The longest that the player waits to come to their senses.
const LONGEST_DAZE: usize = 200;

/// What came of trying one step.
enum Progress {
    Made,
    /// The turn went on a blow, a search or a struggle.
    Delayed,
    /// The player is not where the route expects, or it is shut.
    Lost,
    /// The cell is no way through.
    Barred(Pos),
}

/// A walk to be taken.
pub(super) struct Walk<'a> {
    pub is_end: &'a dyn Fn(Pos) -> bool,
    pub daring: Daring,
    /// The cells to keep off.
    pub barred: Vec<Pos>,
    /// How many of its last steps are walked at any pace.
    pub last_steps: usize,
}

impl Playthrough {
    /// Walks to the nearest cell that `is_end`, and says whether the player got there.
    pub fn go(&mut self, ways: Option<&Ways>, is_end: &dyn Fn(Pos) -> bool) -> bool {
        self.walk(ways, Walk { is_end, daring: self.daring, barred: Vec::new(), last_steps: 1 })
    }

    /// As [`Playthrough::go`]. `ways` are those from here, if they are known already.
    pub fn walk(&mut self, ways: Option<&Ways>, mut walk: Walk) -> bool {
        let first = match ways {
            Some(ways) => ways.route(walk.is_end),
            None => self.route(&walk),
        };
        let Some(mut route) = first else { return false };
        let mut setbacks = 0;
        while self.is_alive() && setbacks < MOST_SETBACKS {
            if route.is_empty() {
                return true;
            }
            self.stride(&mut route, walk.last_steps);
            match self.step_along(&mut route, walk.daring) {
                Progress::Made => continue,
                Progress::Delayed => {}
                Progress::Lost => match self.route(&walk) {
                    Some(other) => route = other,
                    None if self.wait_for_way(&route, walk.daring) => {}
                    None => return false,
                },
                Progress::Barred(pos) => {
                    walk.barred.push(pos);
                    let Some(other) = self.route(&walk) else { return false };
                    route = other;
                }
            }
            setbacks += 1;
        }
        false
    }

    /// What has shut across a route may open again. Says whether it has.
    fn wait_for_way(&mut self, route: &[Pos], daring: Daring) -> bool {
        let here = self.here();
        let Some(&next) = route.last().filter(|next| next.steps_to(here) == 1) else {
            return false;
        };
        let turns = if self.has_tasks() { LONGEST_WAIT } else { 0 };
        for _ in 0..turns + self.longest_period() {
            if !self.is_in_motion() || !self.command(Command::Rest) {
                break;
            }
            if ways::toll(self, daring, here, next).is_some() {
                return true;
            }
        }
        false
    }

    fn route(&self, walk: &Walk) -> Option<Vec<Pos>> {
        Ways::until(self, walk.daring, &walk.barred, walk.is_end).route(walk.is_end)
    }

    /// Skips the next cells of a route, as far as nothing could happen on them.
    fn stride(&mut self, route: &mut Vec<Pos>, last_steps: usize) {
        let is_held = !self.scene().player.body.states.is_empty();
        let is_on_route = route.last().is_some_and(|next| next.steps_to(self.here()) == 1);
        if self.pace == Pace::Walking || self.is_in_motion() || is_held || !is_on_route {
            return;
        }
        let ahead = route.iter().skip(last_steps).rev();
        let length = ahead.take_while(|&&pos| self.is_uneventful(pos)).count();
        if length >= SHORTEST_STRIDE {
            let end = route.len() - length;
            if self.command(Command::Cheat(Cheat::Teleport(route[end]))) {
                route.truncate(end);
            }
        }
    }

    fn is_uneventful(&self, pos: Pos) -> bool {
        const EVENTFUL: Traits = Traits::BARRIER.union(Traits::TRAP).union(Traits::FUMES);
        let changes_cells = |tile: Id<Tile>| {
            self.content()[tile].on.values().flatten().any(|effect| effect.touches_cells())
        };
        !self.terrain().is(pos, EVENTFUL)
            && self.floor().wires_at(pos).is_empty()
            && self.floor().crowd.at(pos).is_none()
            && !self.terrain().cell(pos).tiles().any(changes_cells)
    }

    fn step_along(&mut self, route: &mut Vec<Pos>, daring: Daring) -> Progress {
        let from = self.here();
        let Some(&to) = route.last() else { return Progress::Made };
        if from.steps_to(to) != 1 || ways::toll(self, daring, from, to).is_none() {
            return Progress::Lost;
        }
        if self.terrain().is(to, Traits::SOLID) {
            return self.open_wall(to);
        }
        if self.floor().crowd.at(to).is_some_and(|it| ways::is_a_wall(self.content(), it)) {
            return Progress::Barred(to);
        }
        // Being thrown elsewhere by a cell that does so each time is no way of getting past it.
        let before = ways::is_wired_underfoot(self, to).then(|| self.clone());
        if !self.command(Command::Step(to - from)) {
            return Progress::Barred(to);
        }
        if self.here() == to {
            route.pop();
            return Progress::Made;
        }
        if let Some(before) = before
            && self.here().steps_to(from) > 1
            && ways::is_wired_underfoot(self, to)
        {
            *self = before;
            return Progress::Barred(to);
        }
        if self.here() == from { Progress::Delayed } else { Progress::Lost }
    }

    /// Searches a wall, and knocks on it.
    fn open_wall(&mut self, wall: Pos) -> Progress {
        for _ in 0..2 {
            self.wait_for_wits();
            if self.floor().hides_something(wall) {
                self.command(Command::Search);
            } else if self.here().beside().contains(&wall) {
                self.command(Command::Step(wall - self.here()));
            }
            if !self.terrain().is(wall, Traits::SOLID) {
                return Progress::Delayed;
            }
        }
        Progress::Barred(wall)
    }

    /// Rests until the player's next command will be carried out as it is given.
    pub fn wait_for_wits(&mut self) {
        for _ in 0..LONGEST_DAZE {
            let body = &self.scene().player.body;
            let is_dazed = [Quality::Stunned, Quality::Confused]
                .into_iter()
                .any(|quality| body.is(self.content(), quality));
            if !is_dazed || !self.command(Command::Rest) {
                return;
            }
        }
    }
}
