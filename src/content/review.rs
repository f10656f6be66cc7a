//! Mistakes that do not stop a level from being built: rows that nothing uses, and draws that come
//! up empty at some depth.

use super::problem::Report;
use super::stored::closure;
use super::tree::Tree;
use super::*;
use std::collections::BTreeSet;

/// Something wrong with one row.
#[derive(Clone, Debug)]
pub struct Remark {
    /// The row.
    pub row: AnyId,
    /// The dotted path of the field; empty for the whole row.
    pub path: String,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub mend: String,
}

impl Remark {
    fn new(row: impl Into<AnyId>, path: &str, cause: String, mend: &str) -> Remark {
        Remark { row: row.into(), path: path.into(), cause, mend: mend.into() }
    }
}

impl Content {
    /// Looks for rows that can never appear, and for draws that have nothing to draw.
    #[doc(hidden)]
    pub fn review(&self) -> Vec<Remark> {
        let (used, mut remarks) = (self.rows_in_use(), Vec::new());
        // Leaving rows out is the very point of a list of mechanics.
        if self.pack.mechanics.is_none() {
            let unused = self.rows().filter(|row| !used.contains(row));
            remarks.extend(self.stray_roles());
            let explained: BTreeSet<_> = remarks.iter().map(|remark| remark.row).collect();
            remarks
                .extend(unused.filter(|row| !explained.contains(row)).map(|row| self.unused(row)));
            remarks.extend(self.quotas.iter().filter_map(|(id, quota)| self.unmet(id, quota)));
        }
        for (id, machine) in self.machines.iter().filter(|&(id, _)| used.contains(&id.into())) {
            remarks.extend(self.unanswered(id, machine));
            remarks.extend(lone_choices(id, machine));
        }
        for (id, profile) in self.profiles.iter().filter(|(_, row)| row.monsters.is_some()) {
            let has_horde = |depth| self.hordes.iter().any(|(_, row)| row.weight_at(depth) > 0);
            if let Some(depth) =
                self.depths().find(|&depth| profile.weight_at(depth) > 0 && !has_horde(depth))
            {
                let cause = format!("depth {depth} has no horde to draw");
                remarks.push(Remark::new(id, "monsters", cause, "widen the `depth` of a horde"));
            }
        }
        remarks
    }

    /// The first depth that `asks` for a role and has no machine of it.
    fn first_uncast(&self, role: &Role, asks: impl Fn(u8) -> bool) -> Option<u8> {
        self.depths()
            .find(|&depth| asks(depth) && self.cast(role).all(|(_, row)| row.weight_at(depth) == 0))
    }

    fn unmet(&self, id: Id<Quota>, quota: &Quota) -> Option<Remark> {
        let depth = self.first_uncast(&quota.machine, |depth| quota.due.rise(depth) > 0)?;
        let cause = format!("at depth {depth} a machine falls due, and there is none to draw");
        Some(Remark::new(id, "machine.role", cause, "widen the `depth` of a machine of this role"))
    }

    /// The calls of a machine that no other answers, at some depth.
    fn unanswered(&self, id: Id<MachineKind>, machine: &MachineKind) -> Vec<Remark> {
        let handed = machine.parts.iter().filter_map(|(name, part)| {
            Some((part.hand_to.as_ref()?, format!("parts.{name}.hand_to.role"), "adopt the item"))
        });
        let door = machine.door.iter().map(|role| (role, "door.role".into(), "guard the door"));
        let remark = |(role, path, job): (&Role, String, _)| {
            let depth = self.first_uncast(role, |depth| machine.weight_at(depth) > 0)?;
            let cause = format!("at depth {depth}, no machine of role `{}` can {job}", role.role);
            Some(Remark::new(id, &path, cause, "widen the `depth` of one, or narrow this row's"))
        };
        handed.chain(door).filter_map(remark).collect()
    }

    /// The machines and hordes that have a role for which nothing asks.
    fn stray_roles(&self) -> Vec<Remark> {
        let machines = || self.machines.iter().map(|(_, row)| row);
        let scenarios = self.profiles.iter().filter_map(|(_, row)| row.scenario.as_ref());
        let called = (self.quotas.iter().map(|(_, row)| &row.machine))
            .chain(self.autogenerators.iter().filter_map(|(_, row)| row.machine.as_ref()))
            .chain(scenarios.filter_map(|scenario| scenario.hand_to.as_ref()))
            .chain(machines().flat_map(|row| row.calls()));
        let called: BTreeSet<_> = called.map(|role| &*role.role).collect();
        let parts = machines().flat_map(|row| row.parts.values());
        let mustered: BTreeSet<_> =
            parts.filter_map(|part| Some(&*part.horde.as_ref()?.role)).collect();
        let stray = |row: AnyId, role: &str, asked: &BTreeSet<&str>, how: &str| {
            (!asked.contains(role)).then(|| {
                let mend = problem::nearest(role, asked.iter().copied()).unwrap_or(how.into());
                Remark::new(row, "role", format!("nothing sends for the role `{role}`"), &mend)
            })
        };
        let how = "ask for it in a `[quota]` or an `[autogenerator]`";
        let of_machines = self.machines.iter().filter_map(|(id, row)| {
            row.role.split(' ').find_map(|role| stray(id.into(), role, &called, how))
        });
        let how = "ask for it in a part's `horde.role`, or leave `role` out";
        let of_hordes = self
            .hordes
            .iter()
            .filter_map(|(id, row)| stray(id.into(), row.role.as_ref()?, &mustered, how));
        of_machines.chain(of_hordes).collect()
    }

    /// Remarks as problems, each pointing into its file.
    #[doc(hidden)]
    pub fn blame(&self, remarks: Vec<Remark>) -> Result<(), Problems> {
        let mut report = Report::new(self.sources.iter());
        let tree = (!remarks.is_empty()).then(|| Tree::merge(self.sources.iter(), &mut report));
        for (Remark { row, path, cause, mend }, tree) in
            remarks.into_iter().zip(tree.iter().cycle())
        {
            tree.blame([row.word(), self.head(row).key()], &path, &cause, &mend, &mut report);
        }
        report.verdict()
    }

    /// The rows that can turn up in some dungeon or game.
    pub(crate) fn rows_in_use(&self) -> BTreeSet<AnyId> {
        fn drawn<T: Kind + Weighted>(content: &Content, table: &Table<T>) -> Vec<AnyId> {
            let rows = table
                .iter()
                .filter(|(_, row)| content.depths().any(|depth| row.weight_at(depth) > 0));
            rows.map(|(id, _)| id.into()).collect()
        }
        let occurs = |depths: Depths| self.depths().any(|depth| depths.contains(depth));
        let mut roots = drawn(self, &self.profiles);
        roots.extend(self.settings().into_iter().flat_map(|(_, head)| &head.uses));
        roots.extend(self.quotas.iter().map(|(id, _)| AnyId::from(id)));
        let features = self.autogenerators.iter().filter(|(_, row)| occurs(row.depth));
        roots.extend(features.map(|(id, _)| AnyId::from(id)));
        let supplies = self.supplies.iter().filter(|(_, row)| occurs(row.depth));
        roots.extend(supplies.map(|(id, _)| AnyId::from(id)));
        let [machines, items] =
            [drawn(self, &self.machines), drawn(self, &self.items)].map(BTreeSet::from_iter);
        let is_food =
            |row: &&AnyId| row.typed::<ItemKind>().is_some_and(|item| self[item].nutrition.0 > 0);
        roots.extend(
            items
                .iter()
                .filter(is_food)
                .filter(|_| self.plan.food_floor.at(self.pack.last_depth()) > 0),
        );

        closure(roots, |row| {
            let (mut next, mut roles) = (self.head(row).uses.clone(), Vec::new());
            roles.extend(row.typed::<Quota>().map(|quota| &self[quota].machine));
            roles.extend(row.typed::<Autogenerator>().and_then(|row| self[row].machine.as_ref()));
            if let Some(profile) = row.typed::<Profile>().map(|profile| &self[profile]) {
                roles.extend(
                    profile.scenario.as_ref().and_then(|scenario| scenario.hand_to.as_ref()),
                );
                next.extend(profile.lakes.iter().flat_map(|_| drawn(self, &self.lakes)));
                next.extend(profile.monsters.iter().flat_map(|_| drawn(self, &self.hordes)));
                next.extend(profile.monsters.iter().flat_map(|_| drawn(self, &self.mutations)));
            } else if let Some(machine) = row.typed::<MachineKind>().map(|machine| &self[machine]) {
                roles.extend(machine.calls());
                let troupes = machine.parts.values().filter_map(|part| part.horde.as_ref());
                next.extend(
                    troupes.flat_map(|role| self.troupe(role)).map(|(id, _)| AnyId::from(id)),
                );
            } else if let Some(bag) = row.typed::<Loot>().map(|bag| &self[bag]) {
                let stock = bag.categories.at(1).flat_map(|(category, _)| &self[category].items);
                let is_drawn = |&&item: &&Id<ItemKind>| {
                    self[item].meter.is_some() || items.contains(&item.into())
                };
                next.extend(stock.filter(is_drawn).map(|&item| AnyId::from(item)));
            }
            let cast =
                roles.into_iter().flat_map(|role| self.cast(role)).map(|(id, _)| AnyId::from(id));
            next.extend(cast.filter(|id| machines.contains(id)));
            next
        })
    }

    fn unused(&self, row: AnyId) -> Remark {
        if row.typed::<ItemKind>().is_some_and(|item| self[item].vital) {
            let mend = "name it in a `[lock]`, or in a part that another `opens_with`";
            return Remark::new(row, "", "this key opens nothing".into(), mend);
        }
        let mend = match row.word() {
            "tile" => "lay it with an autogenerator, a spread, a lake or a machine",
            "spread" => "pour it with an autogenerator, a part or an effect",
            "room" => "give it a weight in a profile's `accretion.rooms`",
            "category" | "item" => "give it a weight, and put it or its category in a `[loot]` bag",
            "loot" => "draw from it with a `[supply]` or a part",
            "monster" => "put it in a horde or a machine",
            "machine" => {
                "give it a `weight` at some `depth`, as well as whatever sends for its role"
            }
            "state" => "`give` it with an effect",
            "lock" => "list it in a profile's `scenario.locks`",
            _ => "give it a `weight` at some `depth` of this pack, where something draws it",
        };
        Remark::new(row, "", "nothing spawns it, so it never appears".into(), mend)
    }
}

/// The parts that are alone with their `either` word, and so are always built.
fn lone_choices(id: Id<MachineKind>, machine: &MachineKind) -> impl Iterator<Item = Remark> {
    machine.parts.iter().filter_map(move |(name, part)| {
        let word = part.either.as_ref()?;
        let sharing = machine.parts.values().filter(|other| other.either == part.either).count();
        let cause = format!("no other part has `either = \"{word}\"`, so this one is always built");
        let mend = "give another part the same word, or take it out";
        (sharing == 1).then(|| Remark::new(id, &format!("parts.{name}.either"), cause, mend))
    })
}
