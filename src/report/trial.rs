//! Trying each machine on real levels, to find those that cannot be placed or solved.

use super::sample::Sample;
use crate::content::{
    Content, Id, MachineKind, Mark, Place, Profile, Remark, Role, Severity, Weighted,
};
use crate::level::{Level, Origin};
use crate::mapgen::{Cause, Event, Reason};
use crate::reach::FaultKind;
use crate::{Dungeon, FailedAttempt, Options};
use std::collections::BTreeMap;

/// A machine that is placed on fewer than one site in this many is as good as absent.
const RAREST: u64 = 25;
/// A machine is given up after this many levels, and not before it has had one of each depth.
const LEVELS: u64 = 24;

/// How one machine fared when it was forced onto levels.
pub struct Trial {
    machine: Id<MachineKind>,
    /// Whether a quota draws it. A level that it does not fit is then lost.
    is_planned: bool,
    /// Its results on each kind of level that was tried.
    rounds: Vec<Round>,
    /// A level that has it.
    pub example: Option<Level>,
}

/// A kind of level that a machine may be drawn for.
#[derive(Clone, Copy)]
enum Setting {
    Profile(Id<Profile>),
    Depth(u8),
}

/// One attempt at each of some levels of a setting.
struct Round {
    setting: Setting,
    levels: u64,
    /// How many of those levels took the machine.
    placed: u64,
    /// How many took it on one of the first few sites.
    placed_soon: u64,
    rejected: BTreeMap<Reason, u64>,
    /// The seed and depth of a level that did not take it.
    failure: Option<(u64, u8)>,
}

impl Trial {
    /// Forces a machine onto levels of its own depths, from `first_seed` on, until it is clear
    /// whether it can be placed. None if nothing could ever send for it.
    pub fn of(content: &Content, machine: Id<MachineKind>, first_seed: u64) -> Option<Trial> {
        let options = Options { machine: Some(machine), ..Options::default() };
        let dungeon = Dungeon::with_options(content, first_seed, &options).ok()?;
        let mut depths: Vec<_> =
            content.depths().filter(|&depth| content[machine].weight_at(depth) > 0).collect();
        let row = &content[machine];
        let is_planned = !depths.is_empty() && (row.required || content.is_in_a_quota(row));
        if is_only_ever_last(content, machine) {
            depths = vec![content.pack.last_depth()];
        } else if depths.is_empty() {
            depths.push(1);
        }
        let mut trial = Trial { machine, is_planned, rounds: Vec::new(), example: None };
        for (profile, its_depths) in profiles_at(content, &depths) {
            if content[profile].themes.meets(&row.theme) && (is_planned || !trial.is_sound()) {
                trial.run(&dungeon, Setting::Profile(profile), &its_depths);
            }
        }
        // A forced key guard brings its own profile to a depth that has none to send for it.
        if trial.rounds.is_empty() {
            trial.run(&dungeon, Setting::Depth(depths[0]), &depths[..1]);
        }
        if is_planned && trial.is_sound() {
            for depth in [depths[0], depths[depths.len() - 1]] {
                trial.run(&dungeon, Setting::Depth(depth), &[depth]);
            }
        }
        Some(trial)
    }

    /// What is wrong with the machines of some trials. One that fails only for want of another
    /// machine that fails is passed over, and one that is never drawn is no worse than a warning.
    pub fn remarks(content: &Content, trials: &[Trial]) -> Vec<Remark> {
        let is_broken = |machine| trials.iter().any(|it| it.machine == machine && !it.is_sound());
        let mut remarks = Vec::new();
        let mut knock_ons = Vec::new();
        for trial in trials {
            let Some(remark) = trial.remark(content) else { continue };
            let is_knock_on = match trial.telling_rejection() {
                Some(reason) => role_behind(&content[trial.machine], reason)
                    .is_some_and(|role| content.machines_with(role).any(|(id, _)| is_broken(id))),
                None => true,
            };
            if is_knock_on {
                knock_ons.push(remark);
            } else {
                remarks.push(remark);
            }
        }
        if !remarks.is_empty() || !knock_ons.is_empty() {
            let used = content.rows_in_use();
            for remark in remarks.iter_mut().chain(&mut knock_ons) {
                if !used.contains(&remark.row) {
                    remark.severity = Severity::Warning;
                }
            }
        }
        if remarks.iter().all(|remark| remark.severity == Severity::Warning) {
            remarks.append(&mut knock_ons);
        }
        remarks
    }

    /// Whether some level took the machine.
    pub fn was_placed(&self) -> bool {
        self.rounds.iter().any(|round| round.placed > 0)
    }

    fn is_sound(&self) -> bool {
        self.rounds.iter().any(Round::is_sound)
    }

    fn run(&mut self, dungeon: &Dungeon, setting: Setting, depths: &[u8]) {
        let profile = match setting {
            Setting::Profile(profile) => Some(profile),
            Setting::Depth(_) => None,
        };
        let mut sample = Sample::new(dungeon, profile, depths);
        let mut round = Round {
            setting,
            levels: 0,
            placed: 0,
            placed_soon: 0,
            rejected: BTreeMap::new(),
            failure: None,
        };
        // Once the machine is known to work, it is enough that a further setting takes it at all.
        let is_known = self.is_sound();
        while let Some((dungeon, depth)) = sample.next() {
            let level = round.attempt(&dungeon, depth, self.machine);
            self.example = self.example.take().or(level);
            let has_passed = round.is_sound() || is_known && round.placed > 0;
            if has_passed || round.levels >= LEVELS && sample.has_gone_round() {
                break;
            }
        }
        if round.levels > 0 {
            self.rounds.push(round);
        }
    }

    /// The round to report: the first if none is sound, or else one that loses planned levels.
    fn failed_round(&self) -> Option<&Round> {
        if !self.is_sound() {
            self.rounds.first()
        } else if self.is_planned {
            self.rounds.iter().find(|round| round.placed == 0)
        } else {
            None
        }
    }

    fn telling_rejection(&self) -> Option<Reason> {
        let round = self.failed_round()?;
        // A site that does not suit says less than what went wrong in a fair share of those that did.
        let rank = |&(&reason, &count): &(&Reason, &u64)| {
            let is_telling = match reason.cause() {
                Cause::Unsolved(_) => true,
                _ => reason != Cause::NoSite.into() && count * 10 >= round.sites(),
            };
            (is_telling, count)
        };
        round.rejected.iter().max_by_key(rank).map(|(&reason, _)| reason)
    }

    fn remark(&self, content: &Content) -> Option<Remark> {
        let row = &content[self.machine];
        let round = self.failed_round()?;
        let (seed, depth) = round.failure?;
        let key = row.key();
        let see =
            format!("`inspect --machine {key} --seed {seed} --depth {depth}` shows the tries");
        let Some(reason) = self.telling_rejection() else {
            let cause = "it could not be tried, as what sends for it was never built".to_owned();
            return Some(Remark::warning(self.machine, "", cause, &see));
        };
        let (path, mend) = advice(row, reason);
        let mend = mend.unwrap_or(&see);
        let is_unsolved = matches!(reason, Reason::Itself(Cause::Unsolved(_)));
        let verb = if is_unsolved { "solved" } else { "placed" };
        let why = format!(
            "{}, in {}% of sites",
            crate::mapgen::describe_rejection(content, Origin::Machine(self.machine), reason),
            round.rejected[&reason] * 100 / round.sites()
        );
        if self.is_sound() {
            let setting = match round.setting {
                Setting::Profile(profile) => format!("in profile `{}`", content[profile].key()),
                Setting::Depth(depth) => format!("at depth {depth}"),
            };
            let cause = format!("a level that plans it {setting} may fail to be built: {why}");
            return Some(Remark::warning(self.machine, &path, cause, mend));
        }
        let how = if self.was_placed() { "can seldom be" } else { "cannot be" };
        let cause = format!("it {how} {verb}: {why}");
        // A pack that is made shorter may leave a machine with a fall only its last depth.
        let is_too_deep = reason.cause() == Cause::Unsolved(FaultKind::NothingBelow);
        let is_broken = !is_too_deep && (is_unsolved || !self.was_placed());
        if self.is_planned || is_broken {
            Some(Remark::error(self.machine, &path, cause, mend))
        } else {
            Some(Remark::warning(self.machine, &path, cause, mend))
        }
    }
}

impl Round {
    /// Makes the first attempt at a level, and gives the level if that is whole.
    fn attempt(&mut self, dungeon: &Dungeon, depth: u8, machine: Id<MachineKind>) -> Option<Level> {
        let page = dungeon.plan().page(depth)?;
        let own = Origin::Machine(machine);
        let mut is_placed = false;
        let sites_before = self.sites();
        let outcome = dungeon.attempt(page, 0, &mut |event, _| match event {
            Event::Placed(origin) if origin == own => is_placed = true,
            Event::Rejected(origin, reason) if origin == own => {
                *self.rejected.entry(reason).or_default() += 1;
            }
            _ => {}
        });
        let host = page.vaults.first().filter(|vault| vault.quota.is_none());
        let is_kept = match outcome {
            Ok(_) => true,
            Err(FailedAttempt::Proof(fault)) => {
                *self.rejected.entry(Cause::Unsolved(fault.kind).into()).or_default() += 1;
                false
            }
            Err(FailedAttempt::Stage(_, Reason::Vault(failed, _))) => {
                is_placed && failed != machine && host.is_none_or(|host| failed != host.machine)
            }
            // What else the level lacks is no fault of this machine's.
            Err(FailedAttempt::Stage(..)) => is_placed,
        };
        self.levels += 1;
        if is_kept {
            self.placed += 1;
            self.placed_soon += u64::from(self.sites() - sites_before <= RAREST / 2);
        } else {
            self.failure.get_or_insert((dungeon.seed(), depth));
        }
        outcome.ok()
    }

    fn sites(&self) -> u64 {
        self.placed + self.rejected.values().sum::<u64>()
    }

    /// One level that does not suit can reject a hundred sites, so levels count as well as sites.
    fn is_sound(&self) -> bool {
        let suits_sites = self.placed >= 2 && self.placed * RAREST >= self.sites();
        let suits_levels = self.placed_soon >= 2 && self.placed_soon * 3 >= self.levels;
        suits_sites || suits_levels
    }
}

/// Whether a machine is a whole drawn level with no stairs down, such as the last of a branch.
fn is_only_ever_last(content: &Content, machine: Id<MachineKind>) -> bool {
    content[machine].level_of.is_some()
        && content[machine].map.as_ref().is_some_and(|map| map.count(Mark::DOWN) == 0)
}

/// Each profile that is drawn at any of some depths, with those depths; the commonest first.
fn profiles_at(content: &Content, depths: &[u8]) -> Vec<(Id<Profile>, Vec<u8>)> {
    let mut profiles = Vec::new();
    for (id, profile) in content.profiles.iter() {
        let own: Vec<_> =
            depths.iter().copied().filter(|&depth| profile.weight_at(depth) > 0).collect();
        profiles.push((id, own));
    }
    let mille = |id: Id<Profile>, depth: u8| {
        let weight = |row: &Profile| i64::from(row.weight_at(depth));
        1000 * weight(&content[id])
            / content.profiles.iter().map(|(_, row)| weight(row)).sum::<i64>()
    };
    profiles.sort_by_cached_key(|(id, own)| {
        std::cmp::Reverse(own.iter().map(|&depth| mille(*id, depth)).sum::<i64>())
    });
    profiles
}

/// The role of the machines that failed, if that is why this one did.
fn role_behind(row: &MachineKind, reason: Reason) -> Option<&Role> {
    match reason {
        Reason::Part(place, _) => row.parts[place.part()?].hand_to.as_ref(),
        Reason::Door(_) => row.door.as_ref(),
        Reason::Itself(_)
        | Reason::Vault(..)
        | Reason::Quota(..)
        | Reason::Way(..)
        | Reason::Place(..)
        | Reason::Plot(..) => None,
    }
}

/// The field that a rejection points to, and what usually mends it.
fn advice(row: &MachineKind, reason: Reason) -> (String, Option<&'static str>) {
    let part = |place: Place| {
        let name = place.part().and_then(|part| row.parts.get_index(part));
        name.map_or(String::new(), |(name, _)| format!("parts.{name}"))
    };
    match reason {
        Reason::Part(place, _) if role_behind(row, reason).is_some() => {
            (part(place), Some("mend the machines that it is handed to"))
        }
        Reason::Itself(Cause::TooLarge) => {
            ("map".into(), Some("draw it smaller, or raise the map's `size`"))
        }
        Reason::Itself(Cause::NoJoin | Cause::NoRoom) if row.map.is_some() => {
            ("map".into(), Some("draw it smaller, or give it an `@` on more sides"))
        }
        Reason::Part(place, _) => {
            (part(place), Some("ask less of this part, or raise the machine's `size`"))
        }
        Reason::Door(_) => ("door.role".into(), Some("mend the machines of that role")),
        Reason::Itself(Cause::Unsolved(fault)) => (String::new(), cure(fault)),
        Reason::Itself(Cause::BlocksTheWay) => {
            (String::new(), Some("let it seal or block less, or build it in a room"))
        }
        Reason::Itself(_)
        | Reason::Vault(..)
        | Reason::Quota(..)
        | Reason::Way(..)
        | Reason::Place(..)
        | Reason::Plot(..) => (
            "size".into(),
            Some("let its `size` start lower, or for a room add `enlarge` to `prepare`"),
        ),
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
            "add `wall_in` to `prepare`, and close every side and corner of what it `locks`"
        }
        FaultKind::OpenerAtRisk => "keep fire and changes off its levers and locks",
        FaultKind::NothingBelow => "end its `depth` before the last",
        FaultKind::MisplacedMonster => "put its monsters on cells that they can be in",
        _ => return None,
    })
}
