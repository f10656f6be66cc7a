//! A second opinion on a level, which shares no reasoning with the proof: a seeded player does its
//! worst in the real game, and must then still finish, by trial and error.
//!
//! The player knows the whole map. Monsters do it no harm and fall at a blow, it is never hungry,
//! and it is healed whenever it could have rested.
//!
//! ```
//! use undercroft::{Content, Dungeon, sabotage};
//!
//! let level = Dungeon::new(&Content::builtin("dungeon")?, 42).level(3)?;
//! sabotage::sabotage(&level)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod choices;
mod deed;
mod finding;
mod finish;
mod guardian;
mod playthrough;
mod run;
mod shorten;
mod shortlist;
mod spite;
#[cfg(test)]
#[rustfmt::skip]
mod tests;
mod trespass;
mod walk;
mod ways;

pub use finding::{Finding, FindingKind, MissingGoal};
pub(crate) use run::find_way_to;
pub use run::{SpoiledRun, sabotage_run};
#[cfg(feature = "report")]
pub(crate) use shortlist::usable_item;

use crate::Dungeon;
use crate::content::AnyId;
use crate::level::{ItemId, Level, WithIds};
use crate::rng::{Rng, Seed};
use deed::Deed;
use finish::{Aims, Failure, Patience};
use playthrough::{Pace, Playthrough};
use std::collections::BTreeSet;

/// How many spites are tried on a level, and how many to try one row.
const SPITES: usize = 20;
const SPITES_FOR_A_ROW: usize = 10;
/// To finish takes more deeds on a heavier level, and each costs more. So past this [`weight`] there
/// are fewer spites.
const HEAVY: usize = 50_000;
const CELLS_FOR_A_WIRE: usize = 50;
const FEWEST_SPITES: usize = 3;

/// Tries to spoil a level. The same level always gives the same result.
pub fn sabotage(level: &Level) -> Result<(), Box<Finding>> {
    try_spites(level, None, SPITES)
}

/// A shorter try, which goes first for the machines of one row, or with the items of one.
pub fn sabotage_row(level: &Level, row: AnyId) -> Result<(), Box<Finding>> {
    try_spites(level, Some(row), SPITES_FOR_A_ROW)
}

fn try_spites(level: &Level, favourite: Option<AnyId>, count: usize) -> Result<(), Box<Finding>> {
    let mut rng = Seed(level.seed).named("sabotage").nth(level.depth.into()).rng();
    let mut trail =
        play_fairly(level, Pace::Striding).or_else(|_| play_fairly(level, Pace::Walking))?;

    try_the_rest(&mut trail);
    let count = (count * HEAVY / weight(level)).clamp(FEWEST_SPITES, count);
    for entry in shortlist::shortlist(level, &trail, favourite, &mut rng).into_iter().take(count) {
        let Some(run) = entry.spite.commit(&trail[entry.from], &mut rng) else { continue };
        if let Some(kind) = judge(&run, Patience::Long) {
            shorten::confirm(level, &run, kind)?;
        }
    }
    match trespass::find(level, &trail) {
        Some((run, kind)) => shorten::confirm(level, &run, kind),
        None => Ok(()),
    }
}

/// How much there is to a level, in cells. A usual one has about 4,000.
pub(crate) fn weight(level: &Level) -> usize {
    level.size().area() + CELLS_FOR_A_WIRE * level.wires.len()
}

/// Looks for the pack's goal, if it has one, on the levels of a run.
pub fn find_goal(dungeon: &Dungeon) -> Result<(), MissingGoal> {
    let content = dungeon.content();
    let Some(goal) = content.pack.goal else { return Ok(()) };
    // A level that cannot be built is a fault of its own, and may be the one.
    let may_have_goal = |address| {
        dungeon
            .level_at(address)
            .ok()
            .is_none_or(|level| level.items.iter().any(|item| item.goods.kind == goal))
    };
    let addresses = Vec::from_iter(dungeon.outline().addresses());
    if addresses.into_iter().rev().any(may_have_goal) {
        return Ok(());
    }
    Err(MissingGoal { name: content[goal].name() })
}

/// Plays a level with no spite, fetching every key. Gives the game as it stood after each deed.
fn play_fairly(level: &Level, pace: Pace) -> Result<Vec<Playthrough>, Box<Finding>> {
    let start = Playthrough::new(level, pace);
    let is_vital = |id: &ItemId| level.content()[level.items[*id].goods.kind].vital;
    let keys: BTreeSet<_> = level.items.with_ids().map(|(id, _)| id).filter(is_vital).collect();
    let fetch = |keys| finish::finish(&start, &Aims::new(&start, keys), Patience::Long);
    if let Ok(trail) = fetch(keys.clone()) {
        return Ok(trail);
    }
    let trail = fetch(BTreeSet::new()).map_err(|failure| fair_finding(level, failure))?;
    // One key may be had only in place of another.
    for key in keys {
        fetch(BTreeSet::from([key])).map_err(|failure| fair_finding(level, failure))?;
    }
    Ok(trail)
}

/// What it means that a player with no spite fails. The run shows how far they got.
fn fair_finding(level: &Level, failure: Failure) -> Box<Finding> {
    let (run, kind) = match failure.death {
        Some(death) => (death, FindingKind::Deadly),
        None => (failure.furthest, failure.lack),
    };
    Box::new(Finding::new(level, &run, kind))
}

/// Goes on from the end of a trail, and does once each thing that finishing did not call for.
fn try_the_rest(trail: &mut Vec<Playthrough>) {
    let Some(mut run) = trail.last().cloned() else { return };
    let mut tried: BTreeSet<_> = run.deeds.iter().copied().collect();
    while trail.len() < run.most_copies() {
        let ways = run.ways();
        let mut untried = choices::at_hand(&run, &ways);
        untried.retain(|choice| !tried.contains(&choice.deed));
        let Some(choice) = untried.into_iter().min_by_key(|choice| choice.distance) else { return };
        tried.insert(choice.deed);
        let mut next = run.clone();
        next.perform_by(choice.deed, &ways);
        if !next.is_alive() {
            continue;
        }
        trail.push(next.clone());
        if next.has_tasks() {
            next.perform(Deed::Shelter);
            if next.is_alive() {
                trail.push(next.clone());
            }
        }
        if next.is_alive() {
            run = next;
        }
    }
}

/// What is wrong, if a player who has come this far cannot finish.
fn judge(run: &Playthrough, patience: Patience) -> Option<FindingKind> {
    let aims = Aims::new(run, run.keys_let_go());
    let failure = finish::finish(run, &aims, patience).err()?;
    if failure.is_outlived {
        return Some(failure.lack);
    }
    // Whoever brings death on themselves has no complaint, but a prize is there to be lifted.
    run.has_just_lifted_a_prize().then_some(FindingKind::DeadlyPrize)
}

/// One of some things, by chance.
fn any_of<T>(things: impl IntoIterator<Item = T>, rng: &mut Rng) -> Option<T> {
    rng.take(&mut things.into_iter().collect())
}
