//! Hordes, placed evenly and out of sight of the up stairs. This stage moves no wall or item, and
//! never fails.

use super::{Build, Reason};
use crate::content::{Content, Horde, Id, Population, Tile, Traits, Weighted};
use crate::grid::{Mask, Picker, Pos, Rect};
use crate::level::{HordeId, ItemSource, Level, Monster, WithIds};
use crate::rng::{Rng, Seed};
use crate::rules;
use std::collections::BTreeMap;

/// How many hordes are drawn for one place before it is left empty.
const DRAWS: usize = 12;

pub(super) fn place_hordes(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    let mut taken = build.watched() | &build.claims.owned;
    let (rng, level, depth) = (&mut seed.rng(), &mut build.level, build.depth);
    let mut carried = Vec::new();
    for (id, item) in level.items.iter().enumerate() {
        if item.source == ItemSource::Carried {
            carried.push((id, !taken.has(item.at)));
        }
        taken.insert(item.at);
    }
    let mut muster = build.profile.monsters.as_ref().map(|rules| Muster {
        content: build.content,
        rules,
        taken,
        haunts: BTreeMap::new(),
        hordes: 0,
    });
    for &(id, is_unseen) in &carried {
        let post = level.items[id].at;
        let leader = level.monsters.next_id();
        if muster
            .as_mut()
            .is_some_and(|muster| is_unseen && muster.add_horde(level, Some(post), rng))
        {
            level.items[id].carrier = Some(leader);
        } else {
            level.items[id].source = ItemSource::Even;
        }
    }
    let Some(mut muster) = muster else { return Ok(()) };
    for &post in &build.posts {
        let first = level.monsters.len();
        muster.add_horde(level, Some(post), rng);
        // One that has huddled beyond a gate, or could fly off, is no guard.
        let ground = (rules::safe_ground(&level.terrain) - &build.gates).flood(post);
        let is_guard =
            |it: &&mut Monster| ground.has(it.at) && muster.content[it.kind].can_be_cornered();
        level.monsters[first..]
            .iter_mut()
            .filter(is_guard)
            .for_each(|guard| guard.post = Some(post));
    }
    let count = muster.rules.hordes.roll(depth, rng) + rng.streak(muster.rules.more.at(depth));
    for _ in muster.hordes..build.scale.count(count, rng) as usize {
        muster.add_horde(level, None, rng);
    }
    Ok(())
}

struct Muster<'a> {
    content: &'a Content,
    rules: &'a Population,
    /// Cells where no more monsters may go.
    taken: Mask,
    /// Where hordes may be, by the tile that they must stand in.
    haunts: BTreeMap<Option<Id<Tile>>, Picker>,
    hordes: usize,
}

impl Muster<'_> {
    /// Draws a horde and places it; with a `post`, one whose leader has hands for the item or the watch there.
    fn add_horde(&mut self, level: &mut Level, post: Option<Pos>, rng: &mut Rng) -> bool {
        let (content, mut depth) = (self.content, level.depth);
        if rng.chance(self.rules.out_of_depth.at(depth)) {
            let deeper = depth.saturating_add(self.rules.deeper.roll(depth, rng) as u8);
            depth = deeper.min(content.pack.last_depth());
        }
        let found = match post {
            Some(post) => {
                let can_carry = |horde: &Horde| {
                    horde.within.is_none() && !horde.captive && content[horde.leader].carries
                };
                let carriers = content.hordes.iter().filter(|(_, horde)| can_carry(horde));
                rng.weighted(carriers.map(|(id, horde)| ((id, post), horde.weight_at(depth))))
            }
            None => (0..DRAWS).find_map(|_| {
                let id = content.hordes.draw(depth, rng)?;
                Some((id, self.lair(level, &content[id], rng)?))
            }),
        };
        found.map(|(id, at)| self.place(level, id, at, rng)).is_some()
    }

    fn lair(&mut self, level: &Level, horde: &Horde, rng: &mut Rng) -> Option<Pos> {
        let haunt = Muster::haunt(&mut self.haunts, level, horde);
        haunt.find(rng, |pos| !self.taken.has(pos))
    }

    fn haunt<'h>(
        haunts: &'h mut BTreeMap<Option<Id<Tile>>, Picker>,
        level: &Level,
        horde: &Horde,
    ) -> &'h mut Picker {
        haunts.entry(horde.within).or_insert_with(|| {
            let (terrain, unfit) = (&level.terrain, Traits::UNSAFE | Traits::DOOR);
            Picker::new(match horde.within {
                Some(tile) => {
                    terrain.holding(tile) - &terrain.having(unfit - level.content()[tile].traits)
                }
                None => terrain.lacking(unfit),
            })
        })
    }

    fn place(&mut self, level: &mut Level, id: Id<Horde>, at: Pos, rng: &mut Rng) {
        let (content, depth) = (self.content, level.depth);
        let is_mutated = rng.chance(self.rules.mutated.at(depth));
        let mutation = is_mutated.then(|| content.mutations.draw(depth, rng)).flatten();
        let horde = &content[id];
        let leader = Monster {
            horde: Some(HordeId(self.hordes)),
            horde_kind: Some(id),
            captive: horde.captive,
            mutation,
            ..Monster::lone(horde.leader, at)
        };
        self.hordes += 1;
        self.taken.insert(at);
        level.monsters.push(leader);
        if horde.members.is_empty() {
            return;
        }
        let near = Rect::around(at, self.rules.huddle.at(depth));
        let mut room =
            Muster::haunt(&mut self.haunts, level, horde).mask().crop(near).flood(at - near.min);
        room.erase(&self.taken, -near.min);
        let mut cells = room.list();
        for (&kind, count) in &horde.members {
            for at in (0..count.roll(depth, rng)).map_while(|_| rng.take(&mut cells)) {
                self.taken.insert(at + near.min);
                level.monsters.push(Monster { kind, at: at + near.min, captive: false, ..leader });
            }
        }
    }
}
