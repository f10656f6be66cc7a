//! Trying each machine on real levels, to find those that cannot be placed or solved.

use crate::content::{Content, Id, MachineKind, Place, Remark, Weighted};
use crate::level::{Level, Origin};
use crate::mapgen::{Cause, Event, Reason};
use crate::{Dungeon, Options};
use std::collections::BTreeMap;

/// A machine that is placed on fewer than one site in this many is as good as absent.
const RAREST: u64 = 25;

/// How one machine fared when it was forced onto levels.
pub struct Trial {
    machine: Id<MachineKind>,
    /// A level that has it.
    pub example: Option<Level>,
    placed: u64,
    rejected: BTreeMap<Reason, u64>,
}

impl Trial {
    /// Forces a machine onto levels of its own depths, until it is clear whether it can be placed.
    /// None if nothing could ever send for it.
    pub fn of(content: &Content, machine: Id<MachineKind>) -> Option<Trial> {
        const LEVELS: u64 = 6;
        const SITES: u64 = 200;
        let mut trial = Trial { machine, example: None, placed: 0, rejected: BTreeMap::new() };
        let mut depths: Vec<_> =
            content.depths().filter(|&depth| content[machine].weight_at(depth) > 0).collect();
        depths.extend(depths.is_empty().then_some(1));
        let first = Dungeon::with_options(
            content,
            0,
            &Options { machine: Some(machine), ..Options::default() },
        )
        .ok()?;
        for seed in 1..=LEVELS {
            let depth = depths[depths.len() * (2 * seed as usize + 1) / 7 % depths.len()];
            let built = first.with_seed(seed).watch(depth, &mut |event, _| match event {
                Event::Placed(origin) if origin == Origin::Machine(machine) => trial.placed += 1,
                Event::Rejected(origin, reason) if origin == Origin::Machine(machine) => {
                    *trial.rejected.entry(reason).or_default() += 1
                }
                _ => {}
            });
            trial.example = trial.example.or(built.ok().map(|built| built.level));
            if seed > 1 && trial.is_sound() || trial.sites() >= SITES {
                break;
            }
        }
        Some(trial)
    }

    fn sites(&self) -> u64 {
        self.placed + self.rejected.values().sum::<u64>()
    }

    fn is_sound(&self) -> bool {
        self.example.is_some() && self.placed * RAREST >= self.sites()
    }

    /// What is wrong with the machine, if it is never placed or hardly ever.
    pub fn remark(&self, content: &Content) -> Option<Remark> {
        let (&reason, &count) =
            self.rejected.iter().max_by_key(|(_, count)| **count).filter(|_| !self.is_sound())?;
        let row = &content[self.machine];
        let part = |place: Place| Some(format!("parts.{}", row.parts.get_index(place.part()?)?.0));
        let (path, verb, mend) = match reason {
            Reason::Part(place, Cause::NoCell) => {
                (part(place), "placed", "ask less of this part, or raise the machine's `size`")
            }
            Reason::Part(place, _) => {
                (part(place), "placed", "mend the machines that it is handed to")
            }
            Reason::Door(_) => (Some("door".into()), "placed", "mend the machines of that role"),
            Reason::Itself(Cause::Unsolved(_)) => {
                (None, "solved", "see how far it gets with `undercroft inspect --machine`")
            }
            Reason::Itself(Cause::BlocksTheWay) => {
                (None, "placed", "let it seal or block less, or build it in a room")
            }
            _ => (Some("size".into()), "placed", "widen its `size`, or let it `enlarge` its room"),
        };
        let why = super::rejection(content, Origin::Machine(self.machine), reason);
        let how = if self.example.is_some() { "can seldom be" } else { "cannot be" };
        let cause = format!("it {how} {verb}: {why}, in {}% of sites", count * 100 / self.sites());
        Some(Remark {
            row: self.machine.into(),
            path: path.unwrap_or_default(),
            cause,
            mend: mend.into(),
        })
    }
}
