//! Cutting a spoiled game down to the deeds that spoil it.

use super::deed::Deed;
use super::finding::{Finding, FindingKind};
use super::finish::Patience;
use super::playthrough::{Pace, Playthrough};
use super::{judge, trespass};
use crate::level::Level;

/// The most shorter games that are tried.
const MOST_TRIES: usize = 60;

/// The finding of a spoiled game, with as few deeds as still show it, and played on foot if it shows
/// that way too.
pub(super) fn finding(level: &Level, run: &Playthrough, kind: FindingKind) -> Box<Finding> {
    let shows = |run: &Playthrough, patience| match kind {
        FindingKind::LockBypassed(nth) => trespass::is_behind(level, nth, run),
        _ => run.is_alive() && judge(run, patience) == Some(kind),
    };
    let mut deeds = run.deeds.clone();
    for nth in (0..deeds.len()).rev().take(MOST_TRIES) {
        let mut fewer = deeds.clone();
        fewer.remove(nth);
        if shows(&replay(level, &fewer, Pace::Striding), Patience::Short) {
            deeds = fewer;
        }
    }
    let tries = [(&deeds, Pace::Walking), (&deeds, Pace::Striding), (&run.deeds, Pace::Walking)];
    let mut replays = tries.into_iter().map(|(deeds, pace)| replay(level, deeds, pace));
    let shortest = replays.find(|run| shows(run, Patience::Long));
    Box::new(Finding::new(level, shortest.as_ref().unwrap_or(run), kind))
}

/// The same deeds with every step walked, if the player then fares the same.
pub(super) fn on_foot(level: &Level, run: &Playthrough) -> Option<Playthrough> {
    let walked = replay(level, &run.deeds, Pace::Walking);
    (walked.is_alive() == run.is_alive()).then_some(walked)
}

fn replay(level: &Level, deeds: &[Deed], pace: Pace) -> Playthrough {
    let mut run = Playthrough::new(level, pace);
    for &deed in deeds {
        run.perform(deed);
    }
    // What follows is only a search, and need not be watched.
    run.pace = Pace::Striding;
    run
}
