//! Guards whose casts come to nothing. One that must be defeated has to let itself be got at, so the
//! game lets it move neither itself nor anyone else.

use super::*;
use std::collections::BTreeSet;

impl Content {
    /// The monsters that may be posted as guards, and cast only what a guard may not.
    pub(super) fn idle_guards(&self, used: &BTreeSet<AnyId>) -> Vec<Remark> {
        let mut guards = BTreeSet::new();
        for (_, machine) in self.machines.iter().filter(|&(id, _)| used.contains(&id.into())) {
            for rule in machine.rules.values() {
                let When::Defeated(place) = rule.when else { continue };
                let Some(part) = place.part().map(|nth| &machine.parts[nth]) else { continue };
                guards.extend(part.monster);
                guards.extend(part.horde.iter().flat_map(|role| self.monsters_with(role)));
            }
        }
        let mut posts_roamers = self.profiles.iter().any(|(_, profile)| {
            let mut scenario = profile.scenario.iter();
            scenario.any(|rules| self.depths().any(|depth| rules.guarded.at(depth) > 0))
        });
        for (_, plot) in self.plots.iter().filter(|&(id, _)| used.contains(&id.into())) {
            let is_guards = |&token: &TokenId| plot[token].is == Some(TokenKind::Guards);
            for place in plot.places.iter().filter(|place| place.gives.iter().any(is_guards)) {
                guards.extend(place.horde.iter().flat_map(|role| self.monsters_with(role)));
                posts_roamers |= place.horde.is_none();
            }
        }
        // A roamer has its casts on most levels, so it is amiss only if it has no blow to fall back on.
        let roaming = self.hordes.iter().filter(|(_, row)| posts_roamers && row.role.is_none());
        let leaders = roaming.map(|(_, row)| row.leader);
        guards.extend(leaders.filter(|&id| self[id].carries && self[id].damage.is_none()));

        let is_idle = |&id: &Id<MonsterKind>| {
            !self[id].casts.is_empty() && self[id].casts.iter().all(only_moves)
        };
        let cause =
            "it may be posted as a guard, and a guard moves nobody, so its casts then do nothing";
        let mend = "give it a cast that does something else, or post another monster";
        let remark = |id| Remark::warning(id, "casts", cause.into(), mend);
        guards.into_iter().filter(is_idle).map(remark).collect()
    }

    /// The leaders and members of the hordes of a role.
    fn monsters_with(&self, role: &Role) -> Vec<Id<MonsterKind>> {
        let mut monsters = Vec::new();
        for (_, horde) in self.hordes_with(role) {
            monsters.push(horde.leader);
            monsters.extend(horde.members.keys());
        }
        monsters
    }
}

/// Whether a cast moves someone, and does no more but speak.
fn only_moves(cast: &Cast) -> bool {
    use CreatureEffect::{Leap, Say, Shove, Teleport};
    let moves =
        |effect: &Effect| matches!(effect, Effect::OnCreatures(Teleport(_) | Shove(_) | Leap));
    let does_more = |effect: &Effect| {
        !moves(effect)
            && !matches!(
                effect,
                Effect::OnCreatures(Say(_))
                    | Effect::Combinator(
                        Combinator::Burst { .. } | Combinator::Maybe { .. } | Combinator::Itself(_)
                    )
            )
    };
    cast.then.iter().any(|it| it.any(&moves)) && !cast.then.iter().any(|it| it.any(&does_more))
}
