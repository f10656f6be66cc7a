//! Putting a part's items and monsters on its cells.

use super::parts::Draft;
use super::works::Order;
use crate::content::{Content, Horde, Id, MonsterKind, Role};
use crate::grid::Pos;
use crate::level::{Goods, Item, ItemSource, Monster, WithIds};
use crate::mapgen::Build;
use crate::rng::Rng;

impl Draft<'_> {
    pub(super) fn stock(
        &mut self,
        build: &mut Build,
        nth: usize,
        order: &Order,
        cells: &[Pos],
        rng: &mut Rng,
    ) {
        let (level, machine, part) = (&mut build.level, Some(self.id), &self.row.parts[nth]);
        let first = level.items.next_id();
        let prop = part.item.map(Goods::one);
        let props = std::iter::repeat(prop)
            .map_while(|prop| prop)
            .chain(order.gift.filter(|_| part.holds.is_some()));
        let prizes = order
            .prizes
            .iter()
            .filter(|(own, _)| *own == nth)
            .map(|&(_, goods)| (goods, ItemSource::Reward));
        let stock = props.map(|goods| (goods, ItemSource::Prop)).chain(prizes).zip(cells);
        let choice = part.choose_one.map(|_| first);
        level.items.extend(stock.map(|((goods, source), &at)| Item {
            goods,
            at,
            source,
            choice,
            machine,
            carrier: None,
        }));
        self.items[nth] = (level.items.next_id() > first).then_some(first);
        self.adopted = self.adopted.or(self.items[nth].filter(|_| part.holds.is_some()));
        // A stream of its own, so that the weights of hordes move nothing else.
        let horde = part
            .horde
            .as_ref()
            .and_then(|role| muster(build.content, role, level.depth, &mut rng.seed().rng()));
        let (horde_kind, kinds) =
            horde.map_or((None, Vec::from_iter(part.monster)), |(id, kinds)| (Some(id), kinds));
        let (dormant, captive) = (part.dormant, part.captive);
        let last = kinds.last().copied().into_iter().cycle();
        let monsters = kinds.iter().copied().chain(last).zip(cells);
        level.monsters.extend(monsters.map(|(kind, &at)| Monster {
            dormant,
            captive,
            machine,
            horde_kind,
            ..Monster::lone(kind, at)
        }));
    }
}

/// A horde of a role, and its monsters, leader first.
fn muster(
    content: &Content,
    role: &Role,
    depth: u8,
    rng: &mut Rng,
) -> Option<(Id<Horde>, Vec<Id<MonsterKind>>)> {
    // A machine may be forced onto a depth that is not its own.
    let draw = |depth| {
        rng.weighted(content.troupe(role).map(|(id, horde)| (id, horde.troupe_weight(depth))))
    };
    let id = (1..=depth).rev().chain(content.depths()).find_map(draw)?;
    let members = content[id]
        .members
        .iter()
        .flat_map(|(&kind, count)| std::iter::repeat_n(kind, count.roll(depth, rng) as usize));
    Some((id, [content[id].leader].into_iter().chain(members).collect()))
}
