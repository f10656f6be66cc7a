//! Finding the seeds that match some terms: from the plan as far as may be, and only then from levels.

mod assignment;
mod outline;

use super::query::{Alternative, Term, is_key};
use crate::content::{Address, AnyId, Content, Id, ItemKind, MonsterKind, Rune, StairsKind};
use crate::level::{Goods, ItemSource, Level};
use crate::plan::{Scout, Vault};
use crate::{Dungeon, Error};
use assignment::Assignment;
use serde::{Serialize, Serializer};

/// Tests seeds against some terms. It keeps its buffers from seed to seed, so give each thread a clone.
#[derive(Clone)]
pub struct Search<'a> {
    /// Gives the content and the options.
    first: &'a Dungeon,
    terms: &'a [Term],
    /// The terms that the plan alone can answer, each with the last depth that it looks at.
    planned_terms: Vec<(&'a Term, u8)>,
    /// For each item, whether some term names it.
    is_named: Vec<bool>,
    scout: Scout,
    /// Whether the scout, which knows only the plain trunk, may miss something.
    needs_outline: bool,
    /// What has been found in the seed at hand.
    finds: Vec<Find>,
    assignment: Assignment<'a>,
}

impl<'a> Search<'a> {
    /// `first` gives the content and the options.
    pub fn new(first: &'a Dungeon, terms: &'a [Term]) -> Search<'a> {
        let content = first.content();
        let mut is_named = Vec::new();
        for (item, _) in content.items.iter() {
            is_named.push(alternatives(terms).any(|wanted| wanted.rows.contains(&item.into())));
        }
        let mut planned_terms = Vec::new();
        for term in terms {
            if term.alternatives.iter().all(|alternative| !alternative.needs_level) {
                planned_terms.push((term, term.last_depth()));
            }
        }
        Search {
            first,
            terms,
            planned_terms,
            scout: Scout::new(content, first.options(), |item| is_named[item.index()]),
            needs_outline: alternatives(terms).any(|wanted| wanted.needs_outline),
            is_named,
            finds: Vec::new(),
            assignment: Assignment::default(),
        }
    }

    /// Tests one seed. It fails only if a level that is needed cannot be built.
    pub fn test(&mut self, seed: u64) -> Result<Option<Hit<'a>>, Error> {
        if !self.planned_terms.is_empty() && !self.plan_may_match(seed) {
            return Ok(None);
        }
        if self.builds() && !self.levels_may_match(seed)? {
            return Ok(None);
        }
        if !self.assignment.meet_all(self.terms, &self.finds) {
            return Ok(None);
        }
        let content = self.first.content();
        let matches = self.assignment.pairs().map(|(term, find)| Match::new(term, find, content));
        Ok(Some(Hit { seed, matches: matches.collect() }))
    }

    /// Whether levels must be built for seeds that pass the plan.
    pub fn builds(&self) -> bool {
        self.planned_terms.len() < self.terms.len()
    }

    /// Takes the finds from the plan, and says whether each planned term might be met.
    fn plan_may_match(&mut self, seed: u64) -> bool {
        if self.needs_outline {
            return self.pages_may_match(seed);
        }
        let Search { first, planned_terms, is_named, scout, finds, .. } = self;
        let last_depth = planned_terms.iter().map(|&(_, last)| last).max().unwrap_or(0);
        let mut may_match = true;
        finds.clear();
        scout.scan(seed, |depth, loot, vaults| {
            let spot = Spot { level: depth.into(), depth };
            for (goods, _) in loot {
                if is_named[goods.kind.index()] {
                    finds.push(Find::item(goods, spot, finds.len()));
                }
            }
            for vault in vaults {
                add_vault(finds, vault, spot, first.content(), is_named);
            }
            let mut ending_here = planned_terms.iter().filter(|&&(_, last)| last == depth);
            may_match = ending_here.all(|(term, _)| term.may_be_met(finds));
            may_match && depth < last_depth
        });
        may_match
    }

    /// Takes the finds from built levels, and says whether each term might be met.
    fn levels_may_match(&mut self, seed: u64) -> Result<bool, Error> {
        let dungeon = self.first.with_seed(seed);
        self.finds.clear();
        for spots in self.spots(&dungeon).chunk_by(|one, next| one.depth == next.depth) {
            for &spot in spots {
                self.add_level(&dungeon.level_at(spot.level)?, spot);
            }
            let mut ending_here =
                self.terms.iter().filter(|term| term.last_depth() == spots[0].depth);
            if !ending_here.all(|term| term.may_be_met(&self.finds)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Adds those things in a level that some term has a use for.
    fn add_level(&mut self, level: &Level, spot: Spot) {
        let first_group = group_count(&self.finds);
        let mut add = |find: Find| {
            if alternatives(self.terms).any(|wanted| wanted.takes(&find)) {
                self.finds.push(find);
            }
        };
        for (nth, item) in level.items.iter().enumerate() {
            if item.source != ItemSource::Prop || is_key(level.content(), item.goods.kind) {
                let group = first_group + item.choice.map_or(nth, |first| first.0);
                add(Find::item(&item.goods, spot, group));
            }
        }
        let machines = level.machines.iter().map(|machine| AnyId::from(machine.kind));
        let monsters = level.monsters.iter().map(|monster| AnyId::from(monster.kind));
        let free_groups = first_group + level.items.len()..;
        let plot = level.plot.as_ref().and_then(|plot| level.content().plots.id(&plot.name));
        let shapes = plot.map(AnyId::from).into_iter().chain([level.profile.into()]);
        let entrances = level.exits().filter(|exit| exit.kind == StairsKind::Entrance);
        let shapes = shapes.chain(entrances.filter_map(|exit| exit.to?.branch).map(AnyId::from));
        for (row, group) in machines.chain(monsters).chain(shapes).zip(free_groups) {
            add(Find::other(row, spot, group));
        }
    }
}

/// Adds a planned vault, and those of its prizes that are named.
fn add_vault(
    finds: &mut Vec<Find>,
    vault: &Vault,
    spot: Spot,
    content: &Content,
    is_named: &[bool],
) {
    finds.push(Find::other(vault.machine.into(), spot, finds.len()));
    for prizes in vault.prizes.chunk_by(|(part, _), (next_part, _)| part == next_part) {
        let (part, _) = prizes[0];
        let is_choice = content[vault.machine].parts[part].choose_one.is_some();
        let shared_group = finds.len();
        for (_, goods) in prizes {
            if is_named[goods.kind.index()] {
                let group = if is_choice { shared_group } else { finds.len() };
                finds.push(Find::item(goods, spot, group));
            }
        }
    }
}

fn alternatives(terms: &[Term]) -> impl Iterator<Item = &Alternative> {
    terms.iter().flat_map(|term| &term.alternatives)
}

/// A level that is searched.
#[derive(Clone, Copy)]
struct Spot {
    level: Address,
    /// What a term's `by` goes by.
    depth: u8,
}

/// An item, a machine, a monster, a branch, a plot or a profile that some term may have a use for.
#[derive(Clone, Copy)]
struct Find {
    row: AnyId,
    level: Address,
    /// As in [`Spot`].
    depth: u8,
    enchantment: i32,
    rune: Option<Id<Rune>>,
    /// Finds of which only one can be had share a group. Any other has one to itself.
    group: usize,
}

impl Find {
    fn item(goods: &Goods, spot: Spot, group: usize) -> Find {
        Find {
            enchantment: goods.enchantment,
            rune: goods.rune,
            ..Find::other(goods.kind.into(), spot, group)
        }
    }

    fn other(row: AnyId, spot: Spot, group: usize) -> Find {
        Find { row, level: spot.level, depth: spot.depth, enchantment: 0, rune: None, group }
    }

    /// What players call it.
    fn name(&self, content: &Content) -> String {
        if let Some(kind) = self.row.typed::<ItemKind>() {
            Goods { enchantment: self.enchantment, rune: self.rune, ..Goods::one(kind) }
                .name(content)
        } else if let Some(kind) = self.row.typed::<MonsterKind>() {
            content[kind].name()
        } else {
            content.info(self.row).key().into()
        }
    }
}

/// One more than the highest group.
fn group_count(finds: &[Find]) -> usize {
    finds.iter().map(|find| find.group + 1).max().unwrap_or(0)
}

impl Term {
    /// Whether it might be met, if no other term took anything.
    #[inline]
    fn may_be_met(&self, finds: &[Find]) -> bool {
        self.alternatives.iter().any(|alternative| alternative.may_be_met(finds))
    }

    fn last_depth(&self) -> u8 {
        self.alternatives.iter().map(|alternative| *alternative.depths.end()).max().unwrap_or(0)
    }
}

impl Alternative {
    #[inline]
    fn takes(&self, find: &Find) -> bool {
        self.enchantment.is_none_or(|least| find.enchantment >= least)
            && (self.runes.is_empty() || find.rune.is_some_and(|rune| self.runes.contains(&rune)))
            && self.depths.contains(&find.depth)
            && self.rows.contains(&find.row)
    }

    /// Whether it might be met, if no other term took anything.
    #[inline]
    fn may_be_met(&self, finds: &[Find]) -> bool {
        finds.len() >= self.count
            && finds.iter().filter(|find| self.takes(find)).count() >= self.count
    }
}

/// A seed that matches.
#[derive(Serialize)]
pub struct Hit<'a> {
    /// It is written as text, since JavaScript's numbers lose 64-bit values.
    #[serde(serialize_with = "as_text")]
    pub seed: u64,
    /// What met the terms, by term and then by depth.
    pub matches: Vec<Match<'a>>,
}

/// "2 x ring at depth 1, wand at depth 3".
impl std::fmt::Display for Hit<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let is_alike = |one: &Match, other: &Match| {
            one.name == other.name && (one.branch, one.depth) == (other.branch, other.depth)
        };
        let mut finds = Vec::new();
        for alike in self.matches.chunk_by(is_alike) {
            let times = if alike.len() > 1 { format!("{} x ", alike.len()) } else { String::new() };
            let branch = alike[0].branch.map_or(String::new(), |branch| format!("{branch}:"));
            finds.push(format!("{times}{} at depth {branch}{}", alike[0].name, alike[0].depth));
        }
        f.write_str(&finds.join(", "))
    }
}

/// How many of the seeds that were searched match: "3 found, 1 in 40".
pub fn rate(hits: u64, searched: u64) -> String {
    if hits == 0 {
        "none found".into()
    } else if hits == searched {
        "all match".into()
    } else if searched / hits < 10 {
        format!("{hits} found, {}%", 100 * hits / searched)
    } else {
        format!("{hits} found, 1 in {}", searched / hits)
    }
}

/// "Searched 120 seeds: 3 found, 1 in 40."
pub fn summary(hits: u64, searched: u64) -> String {
    format!("Searched {}: {}.", super::plural(searched, "seed"), rate(hits, searched))
}

fn as_text<S: Serializer>(seed: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(seed)
}

/// One thing that goes to meet a term.
#[derive(Serialize)]
pub struct Match<'a> {
    /// The term, as it was written.
    pub term: &'a str,
    /// `item`, `machine`, `monster`, `branch`, `plot` or `profile`.
    pub table: &'static str,
    /// The name of its row.
    pub kind: &'a str,
    /// What players call it.
    pub name: String,
    /// An item's enchantment, or 0.
    pub enchantment: i32,
    /// The name of the row of an item's rune, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rune: Option<&'a str>,
    /// Where it is.
    pub depth: u8,
    /// The branch that that depth is of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<&'a str>,
}

impl<'a> Match<'a> {
    fn new(term: &'a Term, find: Find, content: &'a Content) -> Match<'a> {
        Match {
            term: &term.text,
            table: find.row.word(),
            kind: content.info(find.row).key(),
            name: find.name(content),
            enchantment: find.enchantment,
            rune: find.rune.map(|rune| content[rune].key()),
            depth: find.level.depth,
            branch: find.level.branch.map(|branch| content[branch].key()),
        }
    }
}
