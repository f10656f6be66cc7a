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
    let mut openings = Vec::new();
    let mut stretches = vec![(0..length, 0)];
    while let Some((stretch, step)) = stretches.pop() {
        let opening = at_step(step, rules, depth, rng);
        let wanted = match opening {
            Opening::Door if rng.chance(rules.wide_doors.at(depth)) => rng.between(2, 3),
            Opening::Door => 1,
            Opening::Window => rules.window_width.roll(depth, rng),
        };
        let width = (wanted as usize).min(stretch.len());
        let slack = stretch.len() - width;
        let start = stretch.start + slack / 3 + rng.below(slack - 2 * (slack / 3) + 1);
        openings.push((opening, start..start + width));
        let pier = rules.pier.at(depth) as usize;
        let sides = [stretch.start..start.saturating_sub(pier), start + width + pier..stretch.end];
        stretches
            .extend(sides.into_iter().filter(|side| !side.is_empty()).map(|side| (side, step + 1)));
    }
    openings
}

/// Step 0 is a door. Later steps go round the profile's odds of a window.
pub(super) fn at_step(step: usize, rules: &Links, depth: u8, rng: &mut Rng) -> Opening {
    let odds =
        step.checked_sub(1).and_then(|step| rules.windows.get(step % rules.windows.len().max(1)));
    if odds.is_some_and(|odds| rng.chance(odds.at(depth))) {
        Opening::Window
    } else {
        Opening::Door
    }
}
