//! Mistakes that do not stop a level from being built: rows that nothing uses, and draws that come
//! up empty at some depth.

use super::problem::ProblemLog;
use super::stored::closure;
use super::tree::Tree;
use super::*;
use crate::grid::Pos;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Something wrong with one row. [`Content::locate`] finds it in its file.
#[derive(Clone, Debug)]
pub struct Remark {
    /// How much it matters.
    pub severity: Severity,
    /// The row.
    pub row: AnyId,
    /// The dotted path of the field; empty for the whole row.
    pub path: String,
    /// The character, if the field is a drawing.
    pub cell: Option<Pos>,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub mend: String,
}

impl Remark {
    pub(crate) fn error(row: impl Into<AnyId>, path: &str, cause: String, mend: &str) -> Remark {
        let severity = Severity::Error;
        Remark {
            severity,
            row: row.into(),
            path: path.into(),
            cell: None,
            cause,
            mend: mend.into(),
        }
    }

    pub(crate) fn warning(row: impl Into<AnyId>, path: &str, cause: String, mend: &str) -> Remark {
        Remark { severity: Severity::Warning, ..Remark::error(row, path, cause, mend) }
    }
}

impl Content {
    /// Looks for rows that can never appear, and for draws that have nothing to draw.
    pub fn review(&self) -> Vec<Remark> {
        let used = self.rows_in_use();
        let mut remarks = Vec::new();
        // Leaving rows out is the very point of a list of mechanics.
        if self.pack.mechanics.is_none() {
            remarks.extend(self.stray_machine_roles());
            remarks.extend(self.stray_horde_roles());
            remarks.extend(self.stray_themes());
            let stageless = self.rows_without_a_stage();
            let their_rows = stageless.iter().flat_map(|remark| &self.info(remark.row).uses);
            let mut explained: BTreeSet<AnyId> = their_rows.copied().collect();
            remarks.extend(stageless);
            explained.extend(remarks.iter().map(|remark| remark.row));
            let unused = self.rows().filter(|row| !used.contains(row) && !explained.contains(row));
            remarks.extend(unused.map(|row| self.unused(row)));
            remarks.extend(self.quotas.iter().filter_map(|(id, _)| self.unmet_quota(id)));
        }
        for (id, machine) in self.machines.iter().filter(|&(id, _)| used.contains(&id.into())) {
            remarks.extend(self.unanswered_calls(id));
            remarks.extend(lone_choices(id, machine));
            remarks.extend(self.doors_without_a_tile(id, &used));
        }
        remarks.extend(self.idle_guards(&used));
        remarks.extend(self.profiles.iter().filter_map(|(id, _)| self.lack_of_hordes(id)));
        remarks.extend(self.calls_out_of_theme());
        remarks
    }

    /// The file that each profile's `file` names, from the folder of the table that names it.
    pub(crate) fn level_files(&self) -> Vec<(Id<Profile>, PathBuf)> {
        let mut named =
            self.profiles.iter().filter_map(|(id, row)| Some((id, row.file.as_ref()?))).peekable();
        if named.peek().is_none() {
            return Vec::new();
        }
        let mut log = ProblemLog::new(&self.sources);
        let tree = Tree::merge(&self.sources, &mut log);
        let with_path = |(id, file): (Id<Profile>, &String)| {
            let field = tree.field([Profile::WORD, self[id].key()], "file")?;
            Some((id, Path::new(log.path_at(&field.span)).with_file_name("").join(file)))
        };
        named.filter_map(with_path).collect()
    }

    /// Remarks as problems that point into their files, warnings first; none if there are none.
    pub fn locate(&self, remarks: &[Remark]) -> Option<Problems> {
        if remarks.is_empty() {
            return None;
        }
        let tree = Tree::merge(&self.sources, &mut ProblemLog::new(&self.sources));
        // A log for each severity, so that no warning takes the place of an error.
        let located = |severity: Severity| {
            let mut log = ProblemLog::new(&self.sources);
            for remark in remarks.iter().filter(|remark| remark.severity == severity) {
                let row = [remark.row.word(), self.info(remark.row).key()];
                let Remark { path, cause, mend, .. } = remark;
                log.add_entry(match remark.cell {
                    Some(cell) => tree.blame_cell(&log, row, (path, cell), cause, mend),
                    None => tree.blame(row, path, cause, mend),
                });
            }
            log.into_problems()
        };
        Problems::of(located(Severity::Warning), located(Severity::Error))
    }

    /// The first depth that `asks` for a role and has no machine of it.
    fn first_depth_without(&self, role: &Role, asks: impl Fn(u8) -> bool) -> Option<u8> {
        let has_one = |depth| self.machines_with(role).any(|(_, row)| row.weight_at(depth) > 0);
        self.depths().find(|&depth| asks(depth) && !has_one(depth))
    }

    fn unmet_quota(&self, id: Id<Quota>) -> Option<Remark> {
        let quota = &self[id];
        let depth = self.first_depth_without(&quota.machine, |depth| quota.due.rise(depth) > 0)?;
        let cause = format!("at depth {depth} a machine falls due, and there is none to draw");
        let mend = "widen the `depth` of a machine of this role";
        Some(Remark::error(id, "machine.role", cause, mend))
    }

    fn lack_of_hordes(&self, id: Id<Profile>) -> Option<Remark> {
        let profile = &self[id];
        // Themes with no roaming horde at any depth are meant to be empty, as is a pack with none.
        let mut roaming = self.hordes.iter().filter(|(_, row)| row.role.is_none());
        if !roaming.any(|(_, row)| row.theme.meets(&profile.themes)) {
            return None;
        }
        let wants_hordes = |depth| profile.monsters.is_some() && profile.weight_at(depth) > 0;
        let has_horde = |depth| !self.repertoire(id, depth).hordes.is_empty();
        let depth = self.depths().find(|&depth| wants_hordes(depth) && !has_horde(depth))?;
        let cause = format!("depth {depth} has no horde to draw");
        Some(Remark::error(id, "monsters", cause, "widen the `depth` of a horde"))
    }

    /// The calls of a machine that no other answers, at some depth.
    fn unanswered_calls(&self, id: Id<MachineKind>) -> Vec<Remark> {
        let machine = &self[id];
        let mut calls = Vec::new();
        for (name, part) in &machine.parts {
            if let Some(role) = &part.hand_to {
                calls.push((role, format!("parts.{name}.hand_to.role"), "adopt the item"));
            }
        }
        if let Some(role) = &machine.door {
            calls.push((role, "door.role".to_owned(), "guard the door"));
        }
        let remark = |(role, path, job): (&Role, String, _)| {
            let depth = self.first_depth_without(role, |depth| machine.weight_at(depth) > 0)?;
            let cause = format!("at depth {depth}, no machine of role `{}` can {job}", role.role);
            Some(Remark::error(id, &path, cause, "widen the `depth` of one, or narrow this row's"))
        };
        calls.into_iter().filter_map(remark).collect()
    }

    /// The machines that have a role for which nothing asks.
    fn stray_machine_roles(&self) -> Vec<Remark> {
        let mut calls = Vec::new();
        calls.extend(self.quotas.iter().map(|(_, row)| &row.machine));
        calls.extend(self.autogenerators.iter().filter_map(|(_, row)| row.machine.as_ref()));
        calls.extend(self.profiles.iter().filter_map(|(_, row)| row.key_guards()));
        calls.extend(self.machines.iter().flat_map(|(_, row)| row.calls()));
        calls.extend(self.plots.iter().flat_map(|(_, row)| row.machine_roles()));
        calls.extend(self.rewards().filter_map(|reward| reward.machine));
        let asked = calls.into_iter().map(|role| &*role.role).collect();
        let mend = "ask for it in a `[quota]` or an `[autogenerator]`";
        let first_stray = |(id, row): (Id<MachineKind>, &Row<MachineKind>)| {
            row.role.split(' ').find_map(|role| stray_role(id.into(), role, &asked, mend))
        };
        self.machines
            .iter()
            .filter(|(_, row)| !row.required && row.level_of.is_none())
            .filter_map(first_stray)
            .collect()
    }

    /// The hordes that have a role for which nothing asks.
    fn stray_horde_roles(&self) -> Vec<Remark> {
        let parts = self.machines.iter().flat_map(|(_, row)| row.parts.values());
        let in_plots = self.plots.iter().flat_map(|(_, row)| row.horde_roles());
        let in_ways = self.profiles.iter().filter_map(|(_, row)| row.fights());
        let calls = parts.filter_map(|part| part.horde.as_ref()).chain(in_plots).chain(in_ways);
        let asked = calls
            .chain(self.rewards().filter_map(|reward| reward.horde))
            .map(|role| &*role.role)
            .collect();
        let mend = "ask for it in a part's `horde.role`, or leave `role` out";
        let stray = |(id, row): (Id<Horde>, &Row<Horde>)| {
            stray_role(id.into(), row.role.as_ref()?, &asked, mend)
        };
        self.hordes.iter().filter_map(stray).collect()
    }

    /// The rows that can turn up in some dungeon or game.
    pub(crate) fn rows_in_use(&self) -> BTreeSet<AnyId> {
        let machines = BTreeSet::from_iter(self.drawn(&self.machines));
        let items = BTreeSet::from_iter(self.drawn(&self.items));
        let is_listed = |row: &AnyId| {
            let mut profiles = self.profiles.iter();
            self.theme_of(*row).is_none_or(|theme| profiles.any(|(_, it)| it.themes.meets(theme)))
        };
        closure(
            self.rows_always_in_use().into_iter().filter(is_listed).collect::<Vec<_>>(),
            |row| {
                let mut next = self.info(row).uses.clone();
                let called =
                    self.roles_called_by(row).into_iter().flat_map(|role| self.machines_with(role));
                next.extend(
                    called.map(|(id, _)| AnyId::from(id)).filter(|id| machines.contains(id)),
                );
                if let Some(profile) = row.typed::<Profile>() {
                    if self[profile].lakes.is_some() {
                        next.extend(self.drawn(&self.lakes));
                    }
                    if self.depths().any(|depth| self[profile].furnished.at(depth) > 0) {
                        next.extend(self.drawn(&self.furnishings));
                    }
                    if self[profile].monsters.is_some() {
                        next.extend(self.drawn(&self.hordes));
                        next.extend(self.drawn(&self.mutations));
                        let fights = self[profile]
                            .fights()
                            .into_iter()
                            .flat_map(|role| self.hordes_with(role));
                        next.extend(fights.map(|(id, _)| AnyId::from(id)));
                    }
                } else if let Some(machine) = row.typed::<MachineKind>() {
                    for role in self[machine].parts.values().filter_map(|part| part.horde.as_ref())
                    {
                        next.extend(self.hordes_with(role).map(|(id, _)| AnyId::from(id)));
                    }
                } else if let Some(plot) = row.typed::<PlotKind>() {
                    for role in self[plot].horde_roles() {
                        next.extend(self.hordes_with(role).map(|(id, _)| AnyId::from(id)));
                    }
                } else if let Some(category) = row.typed::<Category>() {
                    let occurs = |&(_, rune): &(Id<Rune>, &Row<Rune>)| {
                        self.depths().any(|depth| self.rune_weight(rune, category, depth) > 0)
                    };
                    next.extend(self.runes.iter().filter(occurs).map(|(id, _)| AnyId::from(id)));
                } else if let Some(bag) = row.typed::<Loot>() {
                    let categories = self[bag].categories.at(1);
                    for &item in categories.flat_map(|(category, _)| &self[category].items) {
                        if self[item].meter.is_some() || items.contains(&item.into()) {
                            next.push(item.into());
                        }
                    }
                }
                next.retain(is_listed);
                next
            },
        )
    }

    /// The rows that are used with no other row to name them.
    fn rows_always_in_use(&self) -> Vec<AnyId> {
        let occurs = |depths: Depths| self.depths().any(|depth| depths.contains(depth));
        let mut rows = self.drawn(&self.profiles);
        rows.extend(self.drawn(&self.plots));
        let is_required =
            |row: &AnyId| row.typed::<MachineKind>().is_some_and(|id| self[id].required);
        rows.extend(self.drawn(&self.machines).into_iter().filter(is_required));
        rows.extend(self.settings().into_iter().flat_map(|(_, info)| &info.uses));
        rows.extend(self.quotas.iter().map(|(id, _)| AnyId::from(id)));
        rows.extend(self.rows_of_runs());
        let features = self.autogenerators.iter().filter(|(_, row)| occurs(row.depth));
        rows.extend(features.map(|(id, _)| AnyId::from(id)));
        let supplies = self.supplies.iter().filter(|(_, row)| occurs(row.depth));
        rows.extend(supplies.map(|(id, _)| AnyId::from(id)));
        if self.plan.food_floor.at(self.pack.last_depth()) > 0 {
            let is_food = |row: &AnyId| {
                row.typed::<ItemKind>().is_some_and(|item| self[item].nutrition.0 > 0)
            };
            rows.extend(self.drawn(&self.items).into_iter().filter(is_food));
        }
        rows
    }

    /// The branches and `[depth]` rows that have a depth to be at, and the guards that they ask for.
    fn rows_of_runs(&self) -> Vec<AnyId> {
        let branches = self.branches.iter().filter(|(_, row)| row.can_occur(self));
        let mut rows: Vec<_> = branches.map(|(id, _)| AnyId::from(id)).collect();
        let depths = self.depth_rows.iter().filter(|(_, row)| row.can_occur(self));
        rows.extend(depths.map(|(id, _)| AnyId::from(id)));
        for Reward { machine, horde, .. } in self.rewards() {
            rows.extend(
                machine
                    .into_iter()
                    .flat_map(|role| self.machines_with(role))
                    .map(|(id, _)| AnyId::from(id)),
            );
            rows.extend(
                horde
                    .into_iter()
                    .flat_map(|role| self.hordes_with(role))
                    .map(|(id, _)| AnyId::from(id)),
            );
        }
        rows
    }

    /// The rows of a table that have a weight at some depth.
    pub(super) fn drawn<T: Kind + Weighted>(&self, table: &Table<T>) -> Vec<AnyId> {
        let has_weight = |row: &T| self.depths().any(|depth| row.weight_at(depth) > 0);
        table.iter().filter(|(_, row)| has_weight(row)).map(|(id, _)| id.into()).collect()
    }

    /// The roles of the machines that a row sends for.
    fn roles_called_by(&self, row: AnyId) -> Vec<&Role> {
        if let Some(quota) = row.typed::<Quota>() {
            vec![&self[quota].machine]
        } else if let Some(feature) = row.typed::<Autogenerator>() {
            self[feature].machine.iter().collect()
        } else if let Some(machine) = row.typed::<MachineKind>() {
            self[machine].calls().collect()
        } else if let Some(plot) = row.typed::<PlotKind>() {
            self[plot].machine_roles().collect()
        } else if let Some(profile) = row.typed::<Profile>() {
            let scenario = self[profile].scenario.iter();
            let hands_keys =
                |rules: &&Scenario| self.depths().any(|depth| rules.handed.at(depth) > 0);
            scenario.filter(hands_keys).filter_map(|rules| rules.hand_to.as_ref()).collect()
        } else {
            Vec::new()
        }
    }

    fn unused(&self, row: AnyId) -> Remark {
        if row.typed::<ItemKind>().is_some_and(|item| self[item].vital) {
            let mend = "name it in a `[lock]`, or in a part that another `opens_with`";
            return Remark::warning(row, "", "this key opens nothing".into(), mend);
        }
        let mend = match row.word() {
            "tile" => "lay it with an autogenerator, a spread, a lake or a machine",
            "spread" => "pour it with an autogenerator, a part or an effect",
            "room" => "give it a weight in a profile's `accretion.rooms`",
            "category" | "item" => "give it a weight, and put it or its category in a `[loot]` bag",
            "loot" => "draw from it with a `[supply]` or a part",
            "furnishing" => {
                "give it a `weight` at some `depth`, and a profile of its theme `furnished`"
            }
            "monster" => "put it in a horde or a machine",
            "machine" => {
                "give it a `weight` at some `depth`, as well as whatever sends for its role"
            }
            "rune" => {
                "give one of its categories a `runic` chance, and a `curse` if it is `cursed`"
            }
            "state" => "`give` it with an effect",
            "branch" => "give it a `chance`, and a `from` that its trunk or branch reaches",
            "depth" => "give it an `at` that its trunk or branch reaches",
            "lock" => "list it in a profile's `scenario.locks`",
            _ => "give it a `weight` at some `depth` of this pack, where something draws it",
        };
        Remark::warning(row, "", "nothing spawns it, so it never appears".into(), mend)
    }
}

/// A remark on a role that is not among those `asked` for. One that looks misspelt is an error.
fn stray_role(row: AnyId, role: &str, asked: &BTreeSet<&str>, mend: &str) -> Option<Remark> {
    if asked.contains(role) {
        return None;
    }
    let cause = format!("nothing sends for the role `{role}`");
    Some(match hints::nearest(role, asked.iter().copied()) {
        Some(spelling) => Remark::error(row, "role", cause, &spelling),
        None => Remark::warning(row, "role", cause, mend),
    })
}

/// The parts that are alone with their `either` word, and so are always built.
fn lone_choices(id: Id<MachineKind>, machine: &MachineKind) -> impl Iterator<Item = Remark> {
    machine.parts.iter().filter_map(move |(name, part)| {
        let word = part.either.as_ref()?;
        let sharing = machine.parts.values().filter(|other| other.either == part.either).count();
        let cause = format!("no other part has `either = \"{word}\"`, so this one is always built");
        let mend = "give another part the same word, or take it out";
        (sharing == 1).then(|| Remark::warning(id, &format!("parts.{name}.either"), cause, mend))
    })
}
