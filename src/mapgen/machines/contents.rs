//! Putting a part's items and monsters on its cells.

use super::builder::Request;
use super::draft::Draft;
use crate::content::{Horde, Id, MonsterKind, Part, Role};
use crate::grid::Pos;
use crate::level::{Goods, Item, ItemSource, Level, Monster, WithIds};
use crate::rng::Rng;

impl Draft<'_> {
    /// Puts an item on each cell: the part's prop, or else the machine's gift, or else its prizes.
    pub(super) fn place_items(
        &mut self,
        level: &mut Level,
        nth: usize,
        request: &Request,
        cells: &[Pos],
    ) {
        let part = &self.row.parts[nth];
        let gift = if part.holds.is_some() { request.gift } else { None };
        let mut prizes = request.prizes.iter().filter(|&&(own, _)| own == nth);
        let first = level.items.next_id();
        for &at in cells {
            let (goods, source) = match part.item.map(Goods::one).or(gift) {
                Some(prop) => (prop, ItemSource::Prop),
                None => match prizes.next() {
                    Some(&(_, prize)) => (prize, ItemSource::Reward),
                    None => break,
                },
            };
            let choice = part.choose_one.map(|_| first);
            level.items.push(Item {
                choice,
                machine: Some(self.id),
                ..Item::loose(goods, at, source)
            });
            // There is only one gift, however many cells its part has.
            if gift.is_some() {
                break;
            }
        }
        if level.items.next_id() != first {
            self.note_item(nth, Some(first));
        }
    }

    /// Puts a monster on each cell. If a horde has too few, its last is repeated.
    pub(super) fn place_monsters(
        &self,
        level: &mut Level,
        part: &Part,
        cells: &[Pos],
        rng: &mut Rng,
    ) {
        let horde = part.horde.as_ref().and_then(|role| {
            // A stream of its own, so that the weights of hordes move nothing else.
            draw_horde(level, role, &mut rng.seed().rng())
        });
        let kinds = match &horde {
            Some((_, members)) => members,
            None => part.monster.as_slice(),
        };
        for (nth, &at) in cells.iter().enumerate() {
            let Some(&kind) = kinds.get(nth).or(kinds.last()) else { break };
            level.monsters.push(Monster {
                dormant: part.dormant,
                captive: part.captive,
                machine: Some(self.id),
                horde_kind: horde.as_ref().map(|&(id, _)| id),
                ..Monster::lone(kind, at)
            });
        }
    }
}

/// A horde of a role, and its monsters, leader first.
fn draw_horde(
    level: &Level,
    role: &Role,
    rng: &mut Rng,
) -> Option<(Id<Horde>, Vec<Id<MonsterKind>>)> {
    let content = level.content();
    let depth = level.depth;
    let id = content.draw_horde(role, level.profile, depth, rng)?;
    let mut monsters = vec![content[id].leader];
    for (&kind, count) in &content[id].members {
        monsters.extend(std::iter::repeat_n(kind, count.roll(depth, rng) as usize));
    }
    Some((id, monsters))
}
