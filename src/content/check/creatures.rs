//! Checks on monsters, hordes and states, and on the parts of machines that place creatures.

use super::Checker;
use crate::content::hints::nearest;
use crate::content::*;
use std::rc::Rc;

impl Checker<'_, '_> {
    pub(super) fn monster(&mut self, monster: &MonsterKind) {
        self.reactions(&monster.on);
        monster.casts.iter().for_each(|cast| self.loose_effects(&cast.then, "casts", None));
        let complaint = "what it carries could be put out of reach; have it walk, and not march";
        self.require(!monster.carries || monster.can_be_cornered(), "carries", complaint);
    }

    pub(super) fn mutation(&mut self, mutation: &Mutation) {
        let tables = self.tables;
        let flies = mutation.states.iter().any(|&state| tables[state].is(Quality::Flying));
        self.require(
            !flies,
            "states",
            "a guard that flies could not be fought on foot; leave that state out",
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
            let complaint = format_args!(
                "state `{}` could leave its wearer stuck; give it for a time, with `applied`",
                state.key()
            );
            self.require(is_sound, "states", complaint);
        }
    }

    pub(super) fn horde(&mut self, horde: &Horde) {
        let Some(tile) = horde.within else { return };
        self.require(
            horde.role.is_none(),
            "within",
            "a machine places this horde; leave `within` out",
        );
        for &monster in horde.members.keys().chain([&horde.leader]) {
            let monster = &self.tables[monster];
            let role = format!("a place where monster `{}` can be", monster.key());
            self.require_tile(tile, "within", &role, |tile| {
                !tile.traits.intersects(monster.moves.barred())
            });
        }
    }

    pub(super) fn part_creatures(&mut self, machine: &MachineKind, part: &Part, path: &str) {
        let tables = self.tables;
        self.require(
            part.has_creatures() || !(part.dormant || part.captive),
            path,
            "nobody is there to be `dormant` or `captive`; add a `monster` or a `horde`",
        );
        self.require(
            part.monster.is_none() || part.horde.is_none(),
            path,
            "a part takes a `monster` or a `horde`, and not both; keep one",
        );
        if let Some(role) = &part.horde {
            let roles = tables.hordes_by_role.keys().map(String::as_str);
            if tables.hordes_with(role).next().is_none() {
                self.no_such_role("horde", role, roles, &format!("{path}.horde.role"));
                return;
            }
            let lack = std::fmt::from_fn(|f| {
                write!(f, "horde of role `{}`", role.role)?;
                let mut near = tables.hordes.iter().filter_map(|(_, horde)| {
                    let own = horde.role.as_deref().filter(|&own| own != &*role.role)?;
                    nearest(own, [&*role.role].into_iter()).map(|_| (horde.key(), own))
                });
                near.try_for_each(|(horde, own)| write!(f, " (`{horde}` has the role `{own}`)"))
            });
            let occurs = |&depth: &u8| {
                tables.hordes_with(role).any(|(_, horde)| horde.weight_in_role(depth) > 0)
            };
            let depths = self.horde_depths.entry(role.role.to_string());
            let depths =
                depths.or_insert_with(|| Rc::new(tables.depths().filter(occurs).collect())).clone();
            self.require_by_depth(machine.depth, &format!("{path}.horde"), &lack, |depth| {
                depths.contains(&depth) || machine.weight_at(depth) == 0
            });
        }
        let has_goods = part.item.is_some() || part.loot.is_some() || part.holds.is_some();
        let hordes =
            part.horde.iter().filter(|_| has_goods).flat_map(|role| tables.hordes_with(role));
        let leaders =
            hordes.map(|(_, horde)| horde.leader).chain(part.monster.filter(|_| has_goods));
        for leader in leaders.map(|leader| &tables[leader]) {
            let complaint = format_args!(
                "monster `{}` cannot hold this part's item; give that monster `carries = true`",
                leader.key()
            );
            self.require(leader.carries, path, complaint);
        }
        let is_free = !(has_goods && part.has_creatures() && (part.dormant || part.captive));
        self.require(
            is_free,
            path,
            "the item of a `dormant` or `captive` monster could not be had; give the item a part of its own",
        );
    }
}
