//! Mistakes that do not stop a level from being built: rows that nothing uses, and draws that come
//! up empty at some depth.

use super::problem::Report;
use super::stored::closure;
use super::tree::{Tree, title};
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
    /// Looks for rows that can never appear, and for machines that send for nothing.
    pub fn review(&self) -> Vec<Remark> {
        let used = self.rows_in_use();
        let unused = self.rows().filter(|row| !used.contains(row));
        // Leaving rows out is the very point of a list of mechanics.
        let unused = unused.filter(|_| self.pack.mechanics.is_none());
        let mut remarks: Vec<_> = unused.map(|row| self.unused(row)).collect();
        for (id, machine) in self.machines.iter().filter(|&(id, _)| used.contains(&id.into())) {
            let handed = machine.parts.iter().filter_map(|(name, part)| {
                Some((part.hand_to.as_ref()?, format!("parts.{name}.hand_to"), "adopt the item"))
            });
            let door = machine.door.iter().map(|role| (role, "door".into(), "guard the door"));
            for (role, path, job) in handed.chain(door) {
                let is_cast = |depth| self.cast(role).any(|(_, row)| row.weight_at(depth) > 0);
                if let Some(depth) =
                    self.depths().find(|&depth| machine.weight_at(depth) > 0 && !is_cast(depth))
                {
                    let cause =
                        format!("at depth {depth}, no machine of role `{}` can {job}", role.role);
                    remarks.push(Remark::new(
                        id,
                        &path,
                        cause,
                        "widen the `depth` of one, or narrow this row's",
                    ));
                }
            }
        }
        for (id, quota) in self.quotas.iter().filter(|_| self.pack.mechanics.is_none()) {
            let is_cast =
                |depth| self.cast(&quota.machine).any(|(_, row)| row.weight_at(depth) > 0);
            let rises =
                |depth| quota.due.at(depth) > if depth > 1 { quota.due.at(depth - 1) } else { 0 };
            if let Some(depth) = self.depths().find(|&depth| rises(depth) && !is_cast(depth)) {
                let cause =
                    format!("at depth {depth} a machine falls due, and there is none to draw");
                remarks.push(Remark::new(
                    id,
                    "machine",
                    cause,
                    "widen the `depth` of a machine of this role",
                ));
            }
        }
        for (id, profile) in self.profiles.iter() {
            let lacks = |&depth: &u8| {
                let has_horde = self.hordes.iter().any(|(_, row)| row.weight_at(depth) > 0);
                profile.weight_at(depth) > 0 && profile.monsters.is_some() && !has_horde
            };
            if let Some(depth) = self.depths().find(lacks) {
                let cause = format!("depth {depth} has no horde to draw");
                remarks.push(Remark::new(id, "monsters", cause, "widen the `depth` of a horde"));
            }
        }
        remarks
    }

    /// Remarks as problems, each pointing into its file.
    pub fn blame(&self, remarks: Vec<Remark>) -> Result<(), Problems> {
        let mut report = Report::new(self.sources.iter());
        let tree = (!remarks.is_empty()).then(|| Tree::merge(self.sources.iter(), &mut report));
        for (Remark { row, path, cause, mend }, tree) in
            remarks.into_iter().zip(tree.iter().cycle())
        {
            let (word, name) = (row.word(), self.head(row).key());
            report.add(
                tree.span(word, name, &path),
                format!("in {}: {cause}", title(word, name)),
                Some(mend),
            );
        }
        report.verdict()
    }

    /// The rows that can turn up in some dungeon or game.
    pub fn rows_in_use(&self) -> BTreeSet<AnyId> {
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
        let (machines, items) = (drawn(self, &self.machines), drawn(self, &self.items));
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
        let never = || "it never appears".to_owned();
        if row.typed::<ItemKind>().is_some_and(|item| self[item].vital) {
            let mend = "name it in a `[lock]`, or in a part that another `opens_with`";
            return Remark::new(row, "", "this key opens nothing".into(), mend);
        } else if let Some(machine) = row.typed::<MachineKind>().map(|machine| &self[machine])
            && self.depths().any(|depth| machine.weight_at(depth) > 0)
        {
            let asked =
                self.roles.iter().filter(|(_, cast)| cast.len() > 1).map(|(role, _)| role.as_str());
            let asked = asked.filter(|&role| role != &*machine.role);
            let mend = problem::nearest(&machine.role, asked);
            let mend = mend.unwrap_or("ask for it in a `[quota]` or an `[autogenerator]`".into());
            return Remark::new(
                row,
                "role",
                format!("nothing sends for the role `{}`", machine.role),
                &mend,
            );
        }
        let mend = match row.word() {
            "tile" => "lay it with an autogenerator, a spread, a lake or a machine",
            "spread" => "pour it with an autogenerator, a part or an effect",
            "room" => "give it a weight in a profile's `accretion.rooms`",
            "category" | "item" => "give it a weight, and put it or its category in a `[loot]` bag",
            "loot" => "draw from it with a `[supply]` or a part",
            "monster" => "put it in a horde or a machine",
            "state" => "`give` it with an effect",
            "lock" => "list it in a profile's `scenario.locks`",
            _ => "give it a `weight` at some `depth` of this pack, where something draws it",
        };
        Remark::new(row, "", never(), mend)
    }
}
