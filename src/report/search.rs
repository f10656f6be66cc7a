//! Finding the seeds that match some terms: from the plan as far as may be, and only then from levels.

use super::query::{Term, Want, is_key};
use crate::content::{AnyId, Content, ItemKind, MachineKind, MonsterKind};
use crate::level::{Goods, ItemSource, Level};
use crate::plan::Scout;
use crate::{Dungeon, Error};
use serde::Serialize;

/// An item, a machine or a monster that some term has a use for.
#[derive(Clone, Copy)]
struct Find {
    row: AnyId,
    depth: u8,
    enchantment: i32,
    /// Finds of which only one can be had share this.
    lot: usize,
}

/// A seed that matches.
#[derive(Serialize)]
pub struct Hit {
    pub seed: String,
    pub matches: Vec<Match>,
}

/// One thing that goes to meet a term.
#[derive(Serialize)]
pub struct Match {
    pub term: String,
    pub table: &'static str,
    pub kind: String,
    pub name: String,
    pub enchantment: i32,
    pub depth: u8,
}

/// Tests seeds against some terms.
#[derive(Clone)]
pub struct Search<'a> {
    first: &'a Dungeon,
    terms: &'a [Term],
    /// The terms that the plan alone can answer, each with the last depth that it looks at.
    planned: Vec<(&'a Term, u8)>,
    /// For each item, whether some term names it.
    named: Vec<bool>,
    scout: Scout,
    finds: Vec<Find>,
}

impl Want {
    #[inline]
    fn takes(&self, find: &Find) -> bool {
        self.enchantment.is_none_or(|least| find.enchantment >= least)
            && self.depths.contains(&find.depth)
            && self.rows.contains(&find.row)
    }

    /// Whether it might be met, if no other term took anything.
    #[inline]
    fn is_possible(&self, finds: &[Find]) -> bool {
        finds.len() >= self.count
            && finds.iter().filter(|find| self.takes(find)).count() >= self.count
    }
}

impl<'a> Search<'a> {
    /// `first` gives the content and the options.
    pub fn new(first: &'a Dungeon, terms: &'a [Term]) -> Search<'a> {
        let wants = || terms.iter().flat_map(|term| &term.wants);
        let named: Vec<_> = first
            .content()
            .items
            .iter()
            .map(|(id, _)| wants().any(|want| want.rows.contains(&id.into())))
            .collect();
        let planned = terms.iter().filter(|term| term.wants.iter().all(|want| !want.needs_level));
        let planned = planned.map(|term| (term, last_depth(term.wants.iter()))).collect();
        let scout = Scout::new(first.content(), first.options(), |item| named[item.index()]);
        Search { first, terms, planned, named, scout, finds: Vec::new() }
    }

    /// Whether levels must be built for seeds that pass the plan.
    pub fn builds(&self) -> bool {
        self.planned.len() < self.terms.len()
    }

    /// Tests one seed.
    pub fn test(&mut self, seed: u64) -> Result<Option<Hit>, Error> {
        if !self.planned.is_empty() && !self.scan(seed) {
            return Ok(None);
        } else if self.builds() {
            let (dungeon, wants) =
                (self.first.with_seed(seed), || self.terms.iter().flat_map(|term| &term.wants));
            self.finds.clear();
            for depth in (1..=last_depth(wants()))
                .filter(|depth| wants().any(|want| want.depths.contains(depth)))
            {
                self.survey(&dungeon.level(depth)?);
                let is_lost = |term: &Term| {
                    last_depth(term.wants.iter()) == depth
                        && !term.wants.iter().any(|want| want.is_possible(&self.finds))
                };
                if self.terms.iter().any(is_lost) {
                    return Ok(None);
                }
            }
        }
        let content = self.first.content();
        let describe = |(term, find): (&Term, Find)| Match {
            term: term.text.clone(),
            table: find.row.word(),
            kind: content.head(find.row).key().into(),
            name: name(content, &find),
            enchantment: find.enchantment,
            depth: find.depth,
        };
        let shares = share_out(self.terms, &self.finds, &mut Vec::new());
        Ok(shares.map(|shares| Hit {
            seed: seed.to_string(),
            matches: shares.into_iter().map(describe).collect(),
        }))
    }

    /// Reads the plan, and says whether each planned term might be met.
    fn scan(&mut self, seed: u64) -> bool {
        let Search { first, planned, named, scout, finds, .. } = self;
        let (content, last, mut is_possible) =
            (first.content(), planned.iter().map(|term| term.1).max(), true);
        finds.clear();
        scout.scan(seed, |depth, loot, vaults| {
            let mut add = |row: AnyId, enchantment, lot: Option<usize>| {
                finds.push(Find { row, depth, enchantment, lot: lot.unwrap_or(finds.len()) });
                finds.len() - 1
            };
            for (goods, _) in loot.iter().filter(|(goods, _)| named[goods.kind.index()]) {
                add(goods.kind.into(), goods.enchantment, None);
            }
            for vault in vaults {
                add(vault.machine.into(), 0, None);
                for prizes in vault.prizes.chunk_by(|a, b| a.0 == b.0) {
                    let (is_choice, mut lot) =
                        (content[vault.machine].parts[prizes[0].0].choose_one.is_some(), None);
                    for (_, goods) in prizes.iter().filter(|(_, goods)| named[goods.kind.index()]) {
                        let own = add(goods.kind.into(), goods.enchantment, lot);
                        lot = lot.or(is_choice.then_some(own));
                    }
                }
            }
            is_possible = planned.iter().all(|(term, last)| {
                *last != depth || term.wants.iter().any(|want| want.is_possible(finds))
            });
            is_possible && Some(depth) < last
        });
        is_possible
    }

    fn survey(&mut self, level: &Level) {
        let (content, first, depth) = (
            level.content(),
            self.finds.iter().map(|find| find.lot + 1).max().unwrap_or(0),
            level.depth,
        );
        let items = level.items.iter().enumerate().filter(|(_, item)| {
            item.source != ItemSource::Prop || is_key(content, item.goods.kind)
        });
        let items = items.map(|(id, item)| {
            (AnyId::from(item.goods.kind), item.goods.enchantment, item.choice.unwrap_or(id))
        });
        let others = level
            .machines
            .iter()
            .map(|machine| AnyId::from(machine.kind))
            .chain(level.monsters.iter().map(|monster| monster.kind.into()));
        let all = items.chain(others.zip(level.items.len()..).map(|(row, lot)| (row, 0, lot)));
        let all =
            all.map(|(row, enchantment, lot)| Find { row, depth, enchantment, lot: first + lot });
        self.finds.extend(all.filter(|find| {
            self.terms.iter().flat_map(|term| &term.wants).any(|want| want.takes(find))
        }));
    }
}

fn last_depth<'w>(wants: impl Iterator<Item = &'w Want>) -> u8 {
    wants.map(|want| *want.depths.end()).max().unwrap_or(0)
}

fn name(content: &Content, find: &Find) -> String {
    let item = find
        .row
        .typed::<ItemKind>()
        .map(|kind| Goods { kind, quantity: 1, enchantment: find.enchantment }.name(content));
    let monster = || find.row.typed::<MonsterKind>().map(|kind| content[kind].name());
    item.or_else(monster)
        .or_else(|| Some(content[find.row.typed::<MachineKind>()?].key().into()))
        .unwrap_or_default()
}

/// Gives each term finds of its own, trying each of its alternatives in turn. `seats` are the wants
/// that are chosen so far, one for each thing that they ask for.
fn share_out<'t>(
    terms: &'t [Term],
    finds: &[Find],
    seats: &mut Vec<(&'t Term, &'t Want)>,
) -> Option<Vec<(&'t Term, Find)>> {
    let Some((term, rest)) = terms.split_first() else {
        // For each lot, the seat that has it and by which of its finds.
        let mut owners = vec![None; finds.iter().map(|find| find.lot + 1).max().unwrap_or(0)];
        let is_met = (0..seats.len())
            .all(|seat| seat_one(seat, seats, finds, &mut vec![false; owners.len()], &mut owners));
        let mut shares: Vec<_> = owners.into_iter().flatten().collect();
        shares.sort_by_key(|&(seat, find)| (std::ptr::from_ref(seats[seat].0), find.depth));
        return is_met
            .then(|| shares.into_iter().map(|(seat, find)| (seats[seat].0, find)).collect());
    };
    let taken = seats.len();
    term.wants.iter().filter(|want| want.is_possible(finds)).find_map(|want| {
        seats.truncate(taken);
        seats.extend(std::iter::repeat_n((term, want), want.count));
        share_out(rest, finds, seats)
    })
}

/// Finds a lot for one seat, moving others if need be: one step of a bipartite matching.
fn seat_one(
    seat: usize,
    seats: &[(&Term, &Want)],
    finds: &[Find],
    asked: &mut [bool],
    owners: &mut [Option<(usize, Find)>],
) -> bool {
    let suitable = || finds.iter().filter(|find| seats[seat].1.takes(find));
    let free = suitable().find(|find| owners[find.lot].is_none());
    let freed = free.or_else(|| {
        suitable().find(|find| {
            !std::mem::replace(&mut asked[find.lot], true)
                && owners[find.lot]
                    .is_some_and(|(other, _)| seat_one(other, seats, finds, asked, owners))
        })
    });
    freed.map(|&find| owners[find.lot] = Some((seat, find))).is_some()
}
