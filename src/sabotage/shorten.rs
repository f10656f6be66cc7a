//! Making sure of a spoiled game, and cutting it down to the deeds that spoil it.

use super::deed::Deed;
use super::finding::{Finding, FindingKind};
use super::finish::Patience;
use super::playthrough::{Pace, Playthrough};
use super::{judge, trespass};
use crate::level::Level;

/// The most shorter games that are tried.
const MOST_TRIES: usize = 60;

/// Fails if a game that seems spoiled is so too when every step is walked: a stride skips what the
/// game does for a player who swims, or squeezes between two hazards. The finding has as few deeds as
/// still show it.
pub(super) fn confirm(
    level: &Level,
    run: &Playthrough,
    kind: FindingKind,
) -> Result<(), Box<Finding>> {
    let fault_of = |run: &Playthrough, patience| match kind {
        FindingKind::LockBypassed(nth) => trespass::is_behind(level, nth, run).then_some(kind),
        _ if run.is_alive() => judge(run, patience),
        _ => None,
    };
    let whole = walked(level, &run.deeds);
    let Some(kind) = fault_of(&whole, Patience::Long) else { return Ok(()) };
    let shows = |run: &Playthrough, patience| fault_of(run, patience) == Some(kind);
    let mut deeds = run.deeds.clone();
    for nth in (0..deeds.len()).rev().take(MOST_TRIES) {
        let mut fewer = deeds.clone();
        fewer.remove(nth);
        if shows(&walked(level, &fewer), Patience::Short) {
            deeds = fewer;
        }
    }
    let short = walked(level, &deeds);
    let shown = if shows(&short, Patience::Long) { short } else { whole };
    Err(Box::new(Finding::new(level, &shown, kind)))
}

fn walked(level: &Level, deeds: &[Deed]) -> Playthrough {
    let mut run = Playthrough::new(level, Pace::Walking);
    for &deed in deeds {
        run.perform(deed);
    }
    run
}
