//! Trying each machine on real levels, to find those that cannot be placed or solved.

use crate::content::{Content, Id, MachineKind, Place, Remark, Weighted};
use crate::level::{Level, Origin};
use crate::mapgen::{Cause, Event, Reason};
use crate::reach::FaultKind;
use crate::{Dungeon, Error, Options};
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
    /// The seed and depth of the last level that was tried, and why there was none.
    last: (u64, u8, Option<Error>),
}

impl Trial {
    /// Forces a machine onto levels of its own depths, from `first_seed` on, until it is clear
    /// whether it can be placed. None if nothing could ever send for it.
    pub fn of(content: &Content, machine: Id<MachineKind>, first_seed: u64) -> Option<Trial> {
        const LEVELS: usize = 6;
        const SITES: u64 = 200;
        let (example, placed, rejected, last) = Default::default();
        let mut trial = Trial { machine, example, placed, rejected, last };
        let mut depths: Vec<_> =
            content.depths().filter(|&depth| content[machine].weight_at(depth) > 0).collect();
        depths.extend(depths.is_empty().then_some(1));
        let options = Options { machine: Some(machine), ..Options::default() };
        let first = Dungeon::with_options(content, 0, &options).ok()?;
        for (nth, seed) in (1..=LEVELS).zip(first_seed..) {
            let depth = depths[depths.len() * (2 * nth + 1) / 7 % depths.len()];
            let built = first.with_seed(seed).watch(depth, &mut |event, _| match event {
                Event::Placed(origin) if origin == Origin::Machine(machine) => trial.placed += 1,
                Event::Rejected(origin, reason) if origin == Origin::Machine(machine) => {
                    *trial.rejected.entry(reason).or_default() += 1
                }
                _ => {}
            });
            let error = built.map(|built| _ = trial.example.get_or_insert(built.level)).err();
            trial.last = (seed, depth, error);
            if nth > 1 && trial.is_sound() || trial.sites() >= SITES {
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
        let (row, (seed, depth, error)) = (&content[self.machine], &self.last);
        let see = format!(
            "`inspect --machine {} --seed {seed} --depth {depth}` shows the tries",
            row.key()
        );
        let remark = |path: &str, cause, mend| Remark {
            row: self.machine.into(),
            path: path.into(),
            cause,
            mend,
        };
        if self.is_sound() {
            return None;
        }
        // A site that does not suit says less than what went wrong in those that did.
        let telling =
            |&(reason, &count): &(&Reason, &u64)| (*reason != Cause::NoSite.into(), count);
        let Some((&reason, count)) = self.rejected.iter().max_by_key(telling) else {
            return Some(remark(
                "",
                format!("no level can be built with it: {}", error.as_ref()?),
                see,
            ));
        };
        let part = |place: Place| {
            let name = place.part().and_then(|part| row.parts.get_index(part));
            name.map_or(String::new(), |(name, _)| format!("parts.{name}"))
        };
        let (path, verb, mend) = match reason {
            Reason::Part(place, Cause::NoCell) => {
                (part(place), "placed", "ask less of this part, or raise the machine's `size`")
            }
            Reason::Part(place, _) => {
                (part(place), "placed", "mend the machines that it is handed to")
            }
            Reason::Door(_) => ("door.role".into(), "placed", "mend the machines of that role"),
            Reason::Itself(Cause::Unsolved(fault)) => {
                (String::new(), "solved", cure(fault).unwrap_or(&see))
            }
            Reason::Itself(Cause::BlocksTheWay) => {
                (String::new(), "placed", "let it seal or block less, or build it in a room")
            }
            _ => (
                "size".into(),
                "placed",
                "let its `size` start lower, or for a room add `enlarge` to `prepare`",
            ),
        };
        let why = super::rejection(content, Origin::Machine(self.machine), reason);
        let how = if self.example.is_some() { "can seldom be" } else { "cannot be" };
        let cause = format!("it {how} {verb}: {why}, in {}% of sites", count * 100 / self.sites());
        Some(remark(&path, cause, mend.into()))
    }
}

/// What usually mends a machine that the solver refuses.
fn cure(fault: FaultKind) -> Option<&'static str> {
    Some(match fault {
        FaultKind::ItemOutOfReach | FaultKind::KeyOutOfReach => {
            "add a rule or a key that opens the way to it, and can itself be reached"
        }
        FaultKind::TriggerOutOfReach => {
            "put the part that its rule waits on where one can get at it"
        }
        FaultKind::NoWayThrough | FaultKind::DeadEnd | FaultKind::Stranded => {
            "leave a safe path, or give the `change` a `delay` or `pace` that can be outrun"
        }
        FaultKind::TrapFallsShort => {
            "let each `gas` and `ignite` come within a cell of its trigger"
        }
        FaultKind::NeverWoken => "add a rule that will `wake` the `dormant` part",
        FaultKind::LockBypassed => {
            "add `wall_in` to `prepare`, and close every side of what it `locks`"
        }
        FaultKind::OpenerAtRisk => "keep fire and changes off its levers and locks",
        FaultKind::NothingBelow => "end its `depth` before the last",
        FaultKind::MisplacedMonster => "put its monsters on cells that they can be in",
        _ => return None,
    })
}
