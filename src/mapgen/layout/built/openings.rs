//! The doors and windows of one shared wall: one near its middle, then the same again in the
//! stretch on either side.

use crate::content::Links;
use crate::rng::Rng;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Opening {
    Door,
    Window,
}

/// The openings in a wall of some length, and the cells of each. The first is always a door.
pub(super) fn along(
    length: usize,
    rules: &Links,
    depth: u8,
    rng: &mut Rng,
) -> Vec<(Opening, Range<usize>)> {
    let pier = rules.pier.at(depth) as usize;
    let mut openings = Vec::new();
    let mut stretches = vec![(0..length, 0)];
    while let Some((stretch, step)) = stretches.pop() {
        let opening = at_step(step, rules, depth, rng);
        let width = roll_width(opening, rules, depth, rng).min(stretch.len());
        // The opening takes any place in the middle third of those that it could.
        let slack = stretch.len() - width;
        let margin = slack / 3;
        let start = stretch.start + margin + rng.below(slack - 2 * margin + 1);
        openings.push((opening, start..start + width));
        let before = stretch.start..start.saturating_sub(pier);
        let after = start + width + pier..stretch.end;
        for side in [before, after] {
            if !side.is_empty() {
                stretches.push((side, step + 1));
            }
        }
    }
    openings
}

/// Step 0 is a door. Later steps go round the profile's odds of a window.
pub(super) fn at_step(step: usize, rules: &Links, depth: u8, rng: &mut Rng) -> Opening {
    if step == 0 || rules.windows.is_empty() {
        return Opening::Door;
    }
    let odds = &rules.windows[(step - 1) % rules.windows.len()];
    if rng.chance(odds.at(depth)) { Opening::Window } else { Opening::Door }
}

fn roll_width(opening: Opening, rules: &Links, depth: u8, rng: &mut Rng) -> usize {
    let width = match opening {
        Opening::Door if rng.chance(rules.wide_doors.at(depth)) => {
            rules.wide_door_width.roll(depth, rng)
        }
        Opening::Door => 1,
        Opening::Window => rules.window_width.roll(depth, rng),
    };
    width as usize
}
