//! Spites: short attempts to spoil a level, and how each is carried out.

use super::any_of;
use super::choices;
use super::deed::Deed;
use super::playthrough::Playthrough;
use super::ways::{Daring, Ways};
use crate::content::{Id, ItemKind, Traits};
use crate::grid::Pos;
use crate::level::{ItemId, MachineId};
use crate::rng::Rng;

/// How long the player stands by to see what comes of a spite.
pub(super) const SHORT_LINGER: Deed = Deed::Linger(12);
pub(super) const LONG_LINGER: Deed = Deed::Linger(250);
const MOST_MEDDLING: i32 = 8;

/// One attempt to spoil a level.
pub(super) enum Spite {
    Deeds(Vec<Deed>),
    /// Does some things at hand in any order, in one machine or anywhere.
    Meddle(Option<MachineId>),
    /// Arrives in some way, and meddles.
    Arrive(Deed),
    /// Turns an item on a cell; one of the level's own is fetched if it can be.
    Turn {
        kind: Id<ItemKind>,
        own: Option<ItemId>,
        at: Pos,
    },
    /// Gets to somewhere that no careful player could, with this item or by wading.
    Stray(Option<Id<ItemKind>>),
}

impl Spite {
    /// Carries it out. None if the player did not outlive it.
    pub fn commit(&self, start: &Playthrough, rng: &mut Rng) -> Option<Playthrough> {
        let mut run = start.clone();
        match *self {
            Spite::Deeds(ref deeds) => deeds.iter().for_each(|&deed| run.perform(deed)),
            Spite::Meddle(machine) => meddle(&mut run, machine, rng),
            Spite::Arrive(deed) => {
                run.perform(deed);
                meddle(&mut run, None, rng);
            }
            Spite::Turn { kind, own, at } => turn(&mut run, kind, own, at),
            Spite::Stray(wings) => stray(&mut run, wings, rng)?,
        }
        run.is_alive().then_some(run)
    }
}

fn meddle(run: &mut Playthrough, machine: Option<MachineId>, rng: &mut Rng) {
    for _ in 0..rng.between(1, MOST_MEDDLING) {
        let ways = run.ways();
        let mut choices = choices::at_hand(run, &ways);
        if let Some(machine) = machine {
            choices.retain(|choice| run.level().machines[machine].cells.has(choice.at));
        }
        let Some(choice) = rng.take(&mut choices) else { break };
        run.perform_by(choice.deed, &ways);
    }
    run.perform(SHORT_LINGER);
}

fn turn(run: &mut Playthrough, kind: Id<ItemKind>, own: Option<ItemId>, at: Pos) {
    if let Some(item) = own {
        run.perform(Deed::Take(item));
    }
    if run.slot_of(kind).is_none() {
        run.perform(Deed::Conjure(kind));
    }
    let row = &run.content()[kind];
    let deed = if !row.zapped.is_empty() {
        Deed::Zap(kind, at)
    } else if !row.thrown.is_empty() {
        Deed::Throw(kind, at)
    } else {
        Deed::Apply(kind, at)
    };
    run.perform(deed);
    run.perform(SHORT_LINGER);
}

/// None if there is nowhere to stray to.
fn stray(run: &mut Playthrough, wings: Option<Id<ItemKind>>, rng: &mut Rng) -> Option<()> {
    let careful = run.ways();
    if let Some(kind) = wings {
        run.perform(Deed::Conjure(kind));
        run.perform(Deed::Apply(kind, run.here()));
    }
    let daring = if wings.is_some() { Daring::Careful } else { Daring::Wading };
    let further = Ways::new(run, daring, &[]);
    let is_new = |&pos: &Pos| careful.cost(pos).is_none() && !run.terrain().is(pos, Traits::UNSAFE);
    let at = any_of(further.cells.iter().copied().filter(is_new), rng)?;
    run.perform(if wings.is_some() { Deed::Tread(at) } else { Deed::Trespass(at) });
    run.perform(LONG_LINGER);
    Some(())
}
