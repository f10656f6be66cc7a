//! What the player and the creatures have in common: a place, health, and states.

use crate::content::{Content, Id, Quality, State, Tile};
use crate::grid::{Pos, Size};
use crate::rules;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// No figure of a body or an item grows past this.
pub(super) const LARGEST_FIGURE: i32 = 1_000_000;

/// A living thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Its cell.
    pub at: Pos,
    /// The harm that it can still take.
    pub health: i32,
    /// Its health when it is unhurt.
    pub full: i32,
    /// The states that it is in for a time, each with the turn on which that ends.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub states: BTreeMap<Id<State>, u32>,
    /// The states of its kind, its mutation or its gear, each with what its numbers are multiplied by.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) lasting: Vec<(Id<State>, i16)>,
}

impl Body {
    pub(super) fn new(at: Pos, full: i32) -> Body {
        Body { at, health: full, full, states: BTreeMap::new(), lasting: Vec::new() }
    }

    /// Whether it has less than its full health.
    pub fn is_hurt(&self) -> bool {
        self.health < self.full
    }

    /// How much of its full health it has, rounded down.
    pub fn percent_of_health(&self) -> i32 {
        (i64::from(self.health) * 100 / i64::from(self.full.max(1))) as i32
    }

    /// Every state that it is in, and how many times over.
    pub fn all_states(&self) -> impl Iterator<Item = (Id<State>, i32)> {
        let timed = self.states.keys().map(|&state| (state, 1));
        timed.chain(self.lasting.iter().map(|&(state, times)| (state, times.into())))
    }

    /// Whether any of its states has a quality.
    pub fn is(&self, content: &Content, quality: Quality) -> bool {
        self.all_states().any(|(state, _)| content[state].is(quality))
    }

    /// Whether some state that will run out is getting it across hazards.
    pub(crate) fn is_carried(&self, content: &Content) -> bool {
        self.states.keys().any(|&state| content[state].carries())
    }

    /// How far its states let it see, if they set a limit.
    pub(super) fn sight_limit(&self, content: &Content, depth: u8) -> Option<i32> {
        self.all_states()
            .filter_map(|(state, _)| Some(content[state].sight.as_ref()?.at(depth)))
            .min()
    }

    /// The sum of one number over all its states.
    pub(crate) fn bonus(&self, content: &Content, number: impl Fn(&State) -> i32) -> i32 {
        let each = self
            .all_states()
            .map(|(state, times)| i64::from(number(&content[state])) * i64::from(times));
        each.sum::<i64>().clamp((-LARGEST_FIGURE).into(), LARGEST_FIGURE.into()) as i32
    }

    /// A figure, once its states have added their percentages.
    pub(crate) fn scaled(
        &self,
        content: &Content,
        figure: i32,
        change: impl Fn(&State) -> i32,
    ) -> i32 {
        percent_of(figure, 100 + self.bonus(content, change))
    }

    /// Whether a tile in its cell gets at it.
    pub(crate) fn is_touched_by(&self, content: &Content, tile: &Tile) -> bool {
        rules::touches(tile, |quality| self.is(content, quality))
    }

    /// The turn on which the last of its passing states with some quality ends.
    pub(crate) fn keeps_until(&self, content: &Content, quality: Quality) -> Option<u32> {
        let giving = self.states.iter().filter(|(state, _)| content[**state].is(quality));
        giving.map(|(_, &ends)| ends).max()
    }

    pub(super) fn heal(&mut self, amount: i32) {
        if self.health > 0 {
            self.health = self.health.saturating_add(amount).min(self.full);
        }
    }

    pub(super) fn toughen(&mut self, amount: i32) {
        self.full = (self.full + amount).min(LARGEST_FIGURE);
        self.heal(amount);
    }

    /// What time heals on one turn, if it takes `heals_in` to heal it all.
    pub(super) fn heal_with_time(&mut self, content: &Content, heals_in: i32, turn: u32) {
        if heals_in > 0 && self.is_hurt() {
            let pace = self.scaled(content, 100 * self.full, |state| state.healing.0);
            self.heal(share_of_turn(pace, 100 * heals_in, turn));
        }
    }

    pub(super) fn is_sound(&self, size: Size) -> bool {
        size.contains(self.at)
            && (1..=LARGEST_FIGURE).contains(&self.full)
            && (-LARGEST_FIGURE..=self.full).contains(&self.health)
    }
}

/// A percentage of a figure. A percentage under 0 counts as 0.
pub(super) fn percent_of(figure: i32, percent: i32) -> i32 {
    (i64::from(figure) * i64::from(percent.max(0)) / 100).min(1000 * i64::from(LARGEST_FIGURE))
        as i32
}

/// What falls to one turn of an `amount` that is spread evenly over every so many `turns`.
pub(super) fn share_of_turn(amount: i32, turns: i32, turn: u32) -> i32 {
    let by = |turn: i64| i64::from(amount) * turn / i64::from(turns);
    (by(i64::from(turn) + 1) - by(turn.into())) as i32
}
