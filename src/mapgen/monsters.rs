//! Hordes, placed evenly and out of sight of the up stairs. This stage moves no wall or item, and
//! never fails.

use super::Build;
use super::scenario::{Gates, Post};
use crate::content::{Content, Horde, Id, Population, Tile, Traits};
use crate::grid::{Mask, Picker, Pos, Rect};
use crate::level::{HordeId, ItemSource, Level, Monster, WithIds};
use crate::rng::{Rng, Seed};
use crate::rules::{self, Traffic};
use std::collections::BTreeMap;

/// How many hordes are drawn for one place before it is left empty.
const DRAWS: usize = 12;

/// No horde is drawn for the cells `in_view` of the stairs.
pub(super) fn place(build: &mut Build, seed: Seed, gates: &Gates, in_view: &Mask) {
    let rng = &mut seed.rng();
    let level = &mut build.level;
    let Some(rules) = &build.profile.monsters else {
        for item in level.items.iter_mut().filter(|item| item.source == ItemSource::Carried) {
            item.source = ItemSource::Even;
        }
        return;
    };
    let barred = in_view | &build.claims.owned;
    let mut taken = barred.clone();
    taken.extend(level.items.iter().map(|item| item.at));
    let content = build.content;
    // A level from a file has hordes already.
    let hordes =
        level.monsters.iter().filter_map(|it| it.horde).map(|id| id.0 + 1).max().unwrap_or(0);
    let mut placer = HordePlacer {
        content,
        rules,
        uniques: &build.page.turns.hordes,
        level,
        gates: &gates.cells,
        taken,
        haunts: BTreeMap::new(),
        traffic: None,
        hordes,
    };
    placer.add_carriers(&barred, rng);
    for post in &gates.posts {
        placer.add_guards(post, rng);
    }
    let usual = rules.hordes.roll(build.depth, rng) + rng.streak(rules.more.at(build.depth));
    for _ in placer.hordes..build.scale.count(usual, rng) as usize {
        placer.add_anywhere(rng);
    }
}

struct HordePlacer<'a> {
    content: &'a Content,
    rules: &'a Population,
    /// The `unique` hordes whose turn the level has.
    uniques: &'a [(Id<Horde>, i32)],
    level: &'a mut Level,
    /// The cells of the scenario's gates, which are still open floor.
    gates: &'a Mask,
    /// Cells where no more monsters may go.
    taken: Mask,
    /// Where hordes may be, by the tile that they must stand in.
    haunts: BTreeMap<Option<Id<Tile>>, Picker>,
    /// Worked out when the first monster that never moves is drawn.
    traffic: Option<Traffic>,
    /// How many have been placed.
    hordes: usize,
}

impl HordePlacer<'_> {
    /// Puts a horde on each item that is to be carried. One that can have none is left lying.
    fn add_carriers(&mut self, barred: &Mask, rng: &mut Rng) {
        let carried =
            self.level.items.with_ids().filter(|(_, item)| item.source == ItemSource::Carried);
        for (item, at) in carried.map(|(id, item)| (id, item.at)).collect::<Vec<_>>() {
            let horde = if barred.has(at) { None } else { self.draw_with_hands(rng) };
            let leader = horde.map(|horde| self.leader_of(horde, at, rng));
            if let Some(leader) = leader
                && self.make_room_for(&leader)
            {
                self.level.items[item].carrier = Some(self.level.monsters.next_id());
                self.add(leader, rng);
            } else {
                self.level.items[item].source = ItemSource::Even;
            }
        }
    }

    /// Puts a horde on a cell that the plot wants guarded.
    fn add_guards(&mut self, &Post { at: post, horde }: &Post, rng: &mut Rng) {
        let Some(horde) = horde.or_else(|| self.draw_with_hands(rng)) else { return };
        let first = self.level.monsters.len();
        let leader = self.leader_of(horde, post, rng);
        self.add(leader, rng);
        // One that has huddled beyond a gate, or could fly off, is no guard.
        let ground = (rules::safe_ground(&self.level.terrain) - self.gates).flood(post);
        for monster in &mut self.level.monsters[first..] {
            if ground.has(monster.at) && self.content[monster.kind].can_be_cornered() {
                monster.post = Some(post);
            }
        }
    }

    /// Draws a horde, and puts it anywhere that it can be.
    fn add_anywhere(&mut self, rng: &mut Rng) {
        let content = self.content;
        let depth = self.draw_depth(rng);
        for _ in 0..DRAWS {
            let Some(horde) = self.draw(depth, rng) else { continue };
            let haunt = haunt(&mut self.haunts, self.level, &content[horde]);
            let Some(at) = haunt.find(rng, |pos| !self.taken.has(pos)) else { continue };
            let leader = self.leader_of(horde, at, rng);
            if self.make_room_for(&leader) {
                return self.add(leader, rng);
            }
        }
    }

    /// The depth that a horde is drawn from: the level's own, or by chance a deeper one.
    fn draw_depth(&self, rng: &mut Rng) -> u8 {
        let depth = self.level.depth;
        if !rng.chance(self.rules.out_of_depth.at(depth)) {
            return depth;
        }
        let deeper = depth.saturating_add(self.rules.deeper.roll(depth, rng) as u8);
        deeper.min(self.content.pack.last_depth())
    }

    /// A roaming horde of a depth, or else of the level's own. A `unique` one is drawn only once.
    fn draw(&self, depth: u8, rng: &mut Rng) -> Option<Id<Horde>> {
        let hordes_at = |depth| &self.content.repertoire(self.level.profile, depth).hordes;
        let mut hordes = hordes_at(depth);
        if hordes.is_empty() {
            hordes = hordes_at(self.level.depth);
        }
        if self.uniques.is_empty() {
            return hordes.draw(rng);
        }
        let is_placed = |horde| self.level.monsters.iter().any(|it| it.horde_kind == Some(horde));
        let uniques = self.uniques.iter().copied().filter(|&(horde, _)| !is_placed(horde));
        rng.weighted(hordes.weights().chain(uniques))
    }

    /// A free horde that can stand on any floor, and whose leader can carry things.
    fn draw_with_hands(&self, rng: &mut Rng) -> Option<Id<Horde>> {
        let guards_at = |depth| &self.content.repertoire(self.level.profile, depth).guards;
        guards_at(self.draw_depth(rng)).draw(rng).or_else(|| guards_at(self.level.depth).draw(rng))
    }

    /// The leader of the next horde, with any mutation that they all have.
    fn leader_of(&self, id: Id<Horde>, at: Pos, rng: &mut Rng) -> Monster {
        let depth = self.level.depth;
        let horde = &self.content[id];
        let mut leader = Monster {
            horde: Some(HordeId(self.hordes)),
            horde_kind: Some(id),
            captive: horde.captive,
            ..Monster::lone(horde.leader, at)
        };
        if rng.chance(self.rules.mutated.at(depth)) {
            leader.mutation = self.content.mutations.draw(depth, rng);
        }
        leader
    }

    /// Says whether a monster can stand in its cell. One that never moves must be out of every way,
    /// and the ways then go round it.
    fn make_room_for(&mut self, monster: &Monster) -> bool {
        if !monster.never_moves(self.content) {
            return true;
        }
        let traffic = self.traffic.get_or_insert_with(|| {
            let mut traffic = Traffic::new(self.level);
            traffic.shut(self.gates);
            for other in self.level.monsters.iter().filter(|it| it.never_moves(self.content)) {
                traffic.occupy(other.at);
            }
            traffic
        });
        if traffic.may_block(monster.at) {
            return false;
        }
        traffic.occupy(monster.at);
        true
    }

    /// Puts a horde's leader in the level, and the rest near it.
    fn add(&mut self, leader: Monster, rng: &mut Rng) {
        let Some(horde) = leader.horde_kind else { return };
        let horde = &self.content[horde];
        let depth = self.level.depth;
        let at = leader.at;
        self.hordes += 1;
        self.taken.insert(at);
        self.level.monsters.push(leader);
        if horde.members.is_empty() {
            return;
        }
        let near = Rect::around(at, self.rules.huddle.at(depth));
        let haunt = haunt(&mut self.haunts, self.level, horde);
        let mut room = haunt.mask().crop(near).flood(at - near.min);
        room.erase(&self.taken, -near.min);
        let mut cells = room.list();
        for (&kind, count) in &horde.members {
            for _ in 0..count.roll(depth, rng) {
                while let Some(cell) = rng.take(&mut cells) {
                    let member = Monster { kind, at: near.min + cell, captive: false, ..leader };
                    if self.make_room_for(&member) {
                        self.taken.insert(member.at);
                        self.level.monsters.push(member);
                        break;
                    }
                }
            }
        }
    }
}

/// The cells that a horde can be in.
fn haunt<'h>(
    known: &'h mut BTreeMap<Option<Id<Tile>>, Picker>,
    level: &Level,
    horde: &Horde,
) -> &'h mut Picker {
    known.entry(horde.within).or_insert_with(|| {
        let terrain = &level.terrain;
        let unfit = Traits::UNSAFE | Traits::DOOR;
        Picker::new(match horde.within {
            Some(tile) => {
                terrain.holding(tile) - &terrain.having(unfit - level.content()[tile].traits)
            }
            None => terrain.lacking(unfit),
        })
    })
}
