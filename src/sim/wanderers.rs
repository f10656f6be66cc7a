//! Hordes that come to a level while it is played. They are creatures only: the level's own list of
//! monsters stays as it was built, and they carry nothing.

use super::{Creature, Mood, Scene, Side};
use crate::content::{Horde, Id, Traits, Wanderers};
use crate::grid::Mask;
use crate::level::Monster;
use crate::rng::Seed;

impl Scene {
    /// Lets a horde in, if one is due and there is room for it.
    pub(super) fn admit_wanderers(&mut self) {
        let content = self.content().clone();
        let Some(rules) = &content.combat.wanderers else { return };
        if !self.is_horde_due(rules) {
            return;
        }
        let has_come = |it: &&Creature| it.mind.is_wanderer && it.side == Side::Wild;
        if self.floor.crowd.iter().filter(has_come).count() >= rules.most.0 as usize {
            return;
        }
        let mut hordes = self.roaming_hordes();
        let Some(horde) = self.rng.take(&mut hordes) else { return };
        let room = self.room_for_wanderers(rules);
        self.admit(horde, room);
    }

    /// Each stretch of turns but the first has one turn on which a horde comes.
    fn is_horde_due(&self, rules: &Wanderers) -> bool {
        let every = rules.every.at(self.depth()) as u32;
        let stretch = self.floor.clock / every;
        let seed = Seed(self.floor.level.seed).nth(self.depth().into()).nth(stretch.into());
        stretch > 0 && u64::from(self.floor.clock % every) == seed.0 % u64::from(every)
    }

    /// The kind of each horde that the level began with, of those that could have walked in.
    fn roaming_hordes(&self) -> Vec<Id<Horde>> {
        let content = self.content();
        let can_walk_in = |horde: &Horde| {
            let mut kinds = horde.members.keys().chain([&horde.leader]).map(|&kind| &content[kind]);
            horde.role.is_none()
                && horde.within.is_none()
                && !horde.captive
                && !horde.unique
                && kinds.all(|kind| !kind.never_moves(content) && !kind.is_fixed())
        };
        let hordes = self.floor.level.monsters.chunk_by(|a, b| a.horde == b.horde);
        let leaders = hordes.map(|members| &members[0]);
        let free = leaders.filter(|leader| leader.machine.is_none() && leader.post.is_none());
        free.filter_map(|leader| leader.horde_kind)
            .filter(|&id| can_walk_in(&content[id]))
            .collect()
    }

    /// The free cells from which the player could be walked to, out of their view and far enough off.
    fn room_for_wanderers(&self, rules: &Wanderers) -> Mask {
        let here = self.here();
        let ground = self.floor.proven_ground().flood(here) - self.floor.wired_cells();
        let ground = ground - &self.floor.level.terrain.having(Traits::STAIRS);
        self.free_cells_of(ground).filter(|pos| {
            (rules.beyond.0..=self.range_of_moves().max(rules.beyond.0 * 2))
                .contains(&pos.steps_to(here))
                && !self.floor.sight.is_in_line(pos)
        })
    }

    fn admit(&mut self, id: Id<Horde>, mut room: Mask) {
        let content = self.content().clone();
        let Some(middle) = room.pick(&mut self.rng) else { return };
        room = room.flood(middle);
        let mut kinds = vec![content[id].leader];
        for (&kind, count) in &content[id].members {
            let count = count.roll(self.depth(), &mut self.rng);
            kinds.extend(std::iter::repeat_n(kind, count as usize));
        }
        for kind in kinds {
            let Some(at) = room.nearest(middle) else { return };
            room.remove(at);
            let monster = Monster { horde_kind: Some(id), ..Monster::lone(kind, at) };
            let mut creature = Creature::new(&content, monster);
            creature.mood = Mood::Unaware;
            creature.mind.is_wanderer = true;
            creature.mind.prowls = true;
            self.add_creature(creature);
        }
    }
}
