//! Checks on monsters, hordes and states, and on the parts of machines that place creatures.

use super::Checker;
use crate::content::hints::nearest;
use crate::content::*;
use std::fmt;
use std::rc::Rc;

impl Checker<'_, '_> {
    pub(super) fn monster(&mut self, monster: &MonsterKind) {
        self.reactions(&monster.on);
        for cast in &monster.casts {
            self.loose_effects(&cast.then, "casts", None);
        }
        let cause = "what it carries could be put out of reach";
        let mend = "have it walk, and not march";
        self.require(!monster.carries || monster.can_be_cornered(), "carries", cause, mend);
    }

    pub(super) fn mutation(&mut self, mutation: &Mutation) {
        let tables = self.tables;
        let flies = mutation.states.iter().any(|&state| tables[state].is(Quality::Flying));
        self.require(
            !flies,
            "states",
            "a guard that flies could not be fought on foot",
            "leave that state out",
        );
    }

    pub(super) fn state(&mut self, state: &State) {
        self.reactions(&state.on);
    }

    /// The states of something that the player wears.
    pub(super) fn lasting_states(&mut self, states: &[Id<State>]) {
        for state in states.iter().map(|&state| &self.tables[state]) {
            let is_sound =
                !state.is(Quality::Stunned) && !state.carries() || state.is == [Quality::Fireproof];
            let cause = format_args!("state `{}` could leave its wearer stuck", state.key());
            let mend = "give it for a time, with `applied`";
            self.require(is_sound, "states", cause, mend);
        }
    }

    pub(super) fn horde(&mut self, horde: &Horde) {
        let Some(tile) = horde.within else { return };
        self.require(
            horde.role.is_none(),
            "within",
            "a machine places this horde",
            "leave `within` out",
        );
        for &monster in horde.members.keys().chain([&horde.leader]) {
            let monster = &self.tables[monster];
            let wanted = format!("a place where monster `{}` can be", monster.key());
            self.require_tile(tile, "within", &wanted, |tile| {
                !tile.traits.intersects(monster.moves.barred())
            });
        }
    }

    pub(super) fn part_creatures(&mut self, machine: &MachineKind, part: &Part, path: &str) {
        let is_held_back = part.dormant || part.captive;
        let cause = "nobody is there to be `dormant` or `captive`";
        self.require(
            part.has_creatures() || !is_held_back,
            path,
            cause,
            "add a `monster` or a `horde`",
        );
        let cause = "a part takes a `monster` or a `horde`, and not both";
        self.require(part.monster.is_none() || part.horde.is_none(), path, cause, "keep one");
        if let Some(role) = &part.horde {
            self.require_hordes(machine, role, &format!("{path}.horde"));
        }
        let has_goods = part.item.is_some() || part.loot.is_some() || part.holds.is_some();
        if has_goods && part.has_creatures() {
            self.require_carriers(part, path);
            let cause = "the item of a `dormant` or `captive` monster could not be had";
            self.require(!is_held_back, path, cause, "give the item a part of its own");
        }
    }

    /// Whether there is a horde of a role at every depth that a machine has.
    fn require_hordes(&mut self, machine: &MachineKind, role: &Role, path: &str) {
        let tables = self.tables;
        if tables.hordes_with(role).next().is_none() {
            let roles = tables.hordes_by_role.keys().map(String::as_str);
            self.no_such_role("horde", role, roles, &format!("{path}.role"));
            return;
        }
        let has_horde = |&depth: &u8| {
            tables.hordes_with(role).any(|(_, horde)| horde.weight_in_role(depth) > 0)
        };
        let depths = self.horde_depths.entry(role.role.to_string());
        let depths = depths.or_insert_with(|| Rc::new(tables.depths().filter(has_horde).collect()));
        let depths = Rc::clone(depths);
        self.require_by_depth(machine.depth, path, wanted_horde(tables, role), |depth| {
            depths.contains(&depth) || machine.weight_at(depth) == 0
        });
    }

    /// Whether each monster that may get a part's item can carry it.
    fn require_carriers(&mut self, part: &Part, path: &str) {
        let tables = self.tables;
        let hordes = part.horde.iter().flat_map(|role| tables.hordes_with(role));
        for carrier in hordes.map(|(_, horde)| horde.leader).chain(part.monster) {
            let carrier = &tables[carrier];
            let cause = format_args!("monster `{}` cannot hold this part's item", carrier.key());
            self.require(carrier.carries, path, cause, "give that monster `carries = true`");
        }
    }
}

/// "horde of role `x`", and any hordes whose roles look like misspellings of that.
fn wanted_horde(tables: &Tables, Role { role }: &Role) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        write!(f, "horde of role `{role}`")?;
        for (_, horde) in tables.hordes.iter() {
            if let Some(own) = &horde.role
                && own != role
                && nearest(own, std::iter::once(&**role)).is_some()
            {
                write!(f, " (`{}` has the role `{own}`)", horde.key())?;
            }
        }
        Ok(())
    })
}
