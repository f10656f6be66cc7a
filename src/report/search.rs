//! Finding the seeds that match some terms: from the plan as far as may be, and only then from levels.

use super::query::{Term, Want, is_key};
use crate::content::{AnyId, Content, ItemKind, MachineKind, MonsterKind};
use crate::level::{Goods, ItemSource, Level};
use crate::plan::Scout;
use crate::{Dungeon, Error};
use serde::{Serialize, Serializer};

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
pub struct Hit<'a> {
    #[serde(serialize_with = "as_text")]
    pub seed: u64,
    pub matches: Vec<Match<'a>>,
}

/// JavaScript's numbers lose 64-bit values.
fn as_text<S: Serializer>(seed: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(seed)
}

/// One thing that goes to meet a term.
#[derive(Serialize)]
pub struct Match<'a> {
    pub term: &'a str,
    pub table: &'static str,
    pub kind: &'a str,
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
    sharing: Sharing<'a>,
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

impl Term {
    #[inline]
    fn is_possible(&self, finds: &[Find]) -> bool {
        self.wants.iter().any(|want| want.is_possible(finds))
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
        Search {
            first,
            terms,
            planned,
            named,
            scout,
            finds: Vec::new(),
            sharing: Sharing::default(),
        }
    }

    /// Whether levels must be built for seeds that pass the plan.
    pub fn builds(&self) -> bool {
        self.planned.len() < self.terms.len()
    }

    /// Tests one seed.
    pub fn test(&mut self, seed: u64) -> Result<Option<Hit<'a>>, Error> {
        let is_met = (self.planned.is_empty() || self.scan(seed))
            && (!self.builds() || self.build(seed)?)
            && self.sharing.meets(self.terms, &self.finds);
        let content = self.first.content();
        let describe = |(term, find): (&'a Term, Find)| Match {
            term: &term.text,
            table: find.row.word(),
            kind: content.head(find.row).key(),
            name: name(content, &find),
            enchantment: find.enchantment,
            depth: find.depth,
        };
        Ok(is_met.then(|| Hit { seed, matches: self.sharing.shares().map(describe).collect() }))
    }

    /// Builds the levels, and says whether each term might be met.
    fn build(&mut self, seed: u64) -> Result<bool, Error> {
        let (dungeon, terms) = (self.first.with_seed(seed), self.terms);
        let wants = || terms.iter().flat_map(|term| &term.wants);
        let is_wanted = |depth: &u8| wants().any(|want| want.depths.contains(depth));
        self.finds.clear();
        for depth in (1..=last_depth(wants())).filter(is_wanted) {
            self.survey(&dungeon.level(depth)?);
            let mut due = terms.iter().filter(|term| last_depth(term.wants.iter()) == depth);
            if !due.all(|term| term.is_possible(&self.finds)) {
                return Ok(false);
            }
        }
        Ok(true)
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
            is_possible =
                planned.iter().all(|(term, last)| *last != depth || term.is_possible(finds));
            is_possible && Some(depth) < last
        });
        is_possible
    }

    /// Adds what a level holds to the finds.
    fn survey(&mut self, level: &Level) {
        let (content, first, depth) = (level.content(), lots(&self.finds), level.depth);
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

/// One more than the greatest lot.
fn lots(finds: &[Find]) -> usize {
    finds.iter().map(|find| find.lot + 1).max().unwrap_or(0)
}

/// Gives each term finds of its own: a bipartite matching of seats to lots.
#[derive(Clone, Default)]
struct Sharing<'t> {
    /// The wants that are chosen so far, once for each thing that they ask for.
    seats: Vec<(&'t Term, &'t Want)>,
    /// For each lot, the seat that has it and by which of its finds.
    owners: Vec<Option<(usize, Find)>>,
    /// For each lot, whether its owner has been asked to make way for the seat at hand.
    asked: Vec<bool>,
}

impl<'t> Sharing<'t> {
    /// Whether all the terms can be met at once.
    fn meets(&mut self, terms: &'t [Term], finds: &[Find]) -> bool {
        self.seats.clear();
        self.choose(terms, finds)
    }

    /// What each term was given, by term and then by depth.
    fn shares(&mut self) -> impl Iterator<Item = (&'t Term, Find)> {
        let Sharing { seats, owners, .. } = self;
        let share = |&(seat, find): &(usize, Find)| (seats[seat].0, find);
        owners.retain(Option::is_some);
        owners.sort_by_key(|owner| {
            owner.map(|(seat, find)| (seats[seat].0.nth, find.depth, find.row, find.enchantment))
        });
        owners.iter().flatten().map(share)
    }

    /// Tries each alternative of each term in turn.
    fn choose(&mut self, terms: &'t [Term], finds: &[Find]) -> bool {
        let Some((term, rest)) = terms.split_first() else {
            self.owners.clear();
            self.owners.resize(lots(finds), None);
            return (0..self.seats.len()).all(|seat| {
                self.asked.clear();
                self.asked.resize(self.owners.len(), false);
                self.seat(seat, finds)
            });
        };
        let taken = self.seats.len();
        term.wants.iter().filter(|want| want.is_possible(finds)).any(|want| {
            self.seats.truncate(taken);
            self.seats.extend(std::iter::repeat_n((term, want), want.count));
            self.choose(rest, finds)
        })
    }

    /// Finds a lot for one seat, moving others if need be.
    fn seat(&mut self, seat: usize, finds: &[Find]) -> bool {
        let want = self.seats[seat].1;
        let free = finds.iter().find(|find| self.owners[find.lot].is_none() && want.takes(find));
        let freed = free.or_else(|| {
            finds.iter().filter(|find| want.takes(find)).find(|find| {
                !std::mem::replace(&mut self.asked[find.lot], true)
                    && self.owners[find.lot].is_some_and(|(other, _)| self.seat(other, finds))
            })
        });
        freed.map(|&find| self.owners[find.lot] = Some((seat, find))).is_some()
    }
}
