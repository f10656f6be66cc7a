//! The terms of a search: `[COUNT] NAME [+ENCHANTMENT] [by DEPTH]`, with alternatives joined by `or`.

use crate::Dungeon;
use crate::content::{
    AnyId, Content, Id, ItemKind, Loot, MachineKind, MonsterKind, Part, Role, Weighted, suggestion,
};
use crate::plan::Options;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

const MOST_COUNT: usize = 1000;
/// Every way to choose among the alternatives may have to be tried.
const MOST_CHOICES: usize = 4096;

/// One alternative of a term.
#[derive(Clone, Debug)]
pub struct Want {
    pub count: usize,
    /// The rows that would do, in order.
    pub rows: Vec<AnyId>,
    pub enchantment: Option<i32>,
    pub depths: RangeInclusive<u8>,
    /// Whether only a built level can show if it is met.
    pub needs_level: bool,
}

/// One term.
#[derive(Clone, Debug)]
pub struct Term {
    /// Its place in the query.
    pub nth: usize,
    pub text: String,
    pub wants: Vec<Want>,
}

/// The terms of a search.
pub struct Query {
    pub terms: Vec<Term>,
    /// Why each alternative that can never be met was left out.
    pub warnings: Vec<String>,
}

/// One alternative, as it is written.
struct Phrase {
    count: usize,
    name: String,
    rows: Vec<AnyId>,
    enchantment: Option<i32>,
    depths: RangeInclusive<u8>,
}

/// Reads terms, and refuses any that the tables and options of `first` make impossible within `depths`.
pub fn parse(
    first: &Dungeon,
    depths: &RangeInclusive<u8>,
    terms: &[String],
) -> Result<Query, String> {
    let (content, options, in_use) =
        (first.content(), first.options(), &first.content().rows_in_use());
    let mut query = Query { terms: Vec::new(), warnings: Vec::new() };
    for (nth, text) in terms.iter().enumerate() {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let blame = |why: String| format!("in the term `{text}`: {why}");
        let spaced = text.to_lowercase().replace('+', " +");
        let words: Vec<_> = spaced.split_whitespace().collect();
        let (mut wants, mut hopeless) = (Vec::new(), Vec::new());
        for words in words.split(|&word| word == "or") {
            let phrase = phrase(content, depths, words).map_err(blame)?;
            match (Sources { content, options, depths: phrase.depths.clone(), in_use }).want(phrase)
            {
                Ok(want) => wants.push(want),
                Err(why) => hopeless.push(why),
            }
        }
        if wants.is_empty() {
            return Err(blame(hopeless.join("; ")));
        }
        query.warnings.extend(hopeless.into_iter().map(blame));
        query.terms.push(Term { nth, text, wants });
    }
    let mut choices = query.terms.iter().map(|term| term.wants.len());
    match choices.try_fold(1, usize::checked_mul) {
        Some(..=MOST_CHOICES) => Ok(query),
        _ => Err(format!("the alternatives combine in over {MOST_CHOICES} ways; use fewer")),
    }
}

fn phrase(content: &Content, range: &RangeInclusive<u8>, words: &[&str]) -> Result<Phrase, String> {
    let (mut words, mut count, mut enchantment) = (words.to_vec(), 1, None);
    let (first, mut last) = (*range.start(), *range.end());
    if let [.., "by", depth] = words[..] {
        let depth = depth.parse().ok().filter(|depth| range.contains(depth));
        last = depth.ok_or(format!("`by` takes one of the depths searched, {first} to {last}"))?;
        words.truncate(words.len() - 2);
    }
    // It may also come before the name, as hits are printed.
    if let Some(at) = words.iter().position(|word| word.starts_with('+')) {
        let plus = words.remove(at);
        enchantment = Some(plus.parse().map_err(|_| format!("`{plus}` is not an enchantment"))?);
    }
    if let [number, _, ..] = words[..]
        && number.bytes().all(|byte| byte.is_ascii_digit())
    {
        let number = number.parse().ok().filter(|count| (1..=MOST_COUNT).contains(count));
        count = number.ok_or(format!("a count is from 1 to {MOST_COUNT}"))?;
        words.remove(0);
    }
    let name = words.join("_");
    let is_astray = |word: &&str| *word == "by" || word.parse::<i32>().is_ok();
    match named(content, &name) {
        Ok(rows) => Ok(Phrase { count, name, rows, enchantment, depths: first..=last }),
        Err(_) if words.is_empty() || words.iter().any(is_astray) => {
            Err("write `[COUNT] NAME [+ENCHANTMENT] [by DEPTH]`, and quote each term".into())
        }
        Err(why) => Err(why),
    }
}

/// The items, machines and monsters that a name stands for, by key, by category or as players see it.
fn named(content: &Content, name: &str) -> Result<Vec<AnyId>, String> {
    let plain = |text: &str| text.to_lowercase().replace(' ', "_");
    let items = content.items.iter().flat_map(|(id, row)| {
        [row.key(), content[row.category].key(), &row.name()]
            .map(|name| (plain(name), AnyId::from(id)))
    });
    let machines = content.machines.iter().map(|(id, row)| (plain(row.key()), id.into()));
    let monsters = content
        .monsters
        .iter()
        .flat_map(|(id, row)| [row.key(), &row.name()].map(|name| (plain(name), id.into())));
    let all: Vec<_> = items.chain(machines).chain(monsters).collect();
    let mut rows: Vec<_> =
        all.iter().filter(|(known, _)| known == name).map(|&(_, row)| row).collect();
    rows.sort_unstable();
    rows.dedup();
    let hint = || suggestion(name, all.iter().map(|(known, _)| known.as_str()));
    if rows.is_empty() {
        Err(format!("no item, category, machine or monster is named `{name}`{}", hint()))
    } else {
        Ok(rows)
    }
}

/// Whether an item counts for a term even when a machine made it.
pub fn is_key(content: &Content, item: Id<ItemKind>) -> bool {
    content[item].vital && Some(item) != content.pack.goal
}

/// Where things can come from, within some depths.
struct Sources<'a> {
    content: &'a Content,
    options: &'a Options,
    depths: RangeInclusive<u8>,
    in_use: &'a BTreeSet<AnyId>,
}

impl Sources<'_> {
    /// What a phrase asks for, or why it can never be had.
    fn want(&self, phrase: Phrase) -> Result<Want, String> {
        let Phrase { count, name, rows, enchantment, depths } = phrase;
        let span = match (depths.start(), depths.end()) {
            (first, last) if first == last => format!("at depth {first}"),
            (first, last) => format!("at depths {first} to {last}"),
        };
        let (rows, bests): (Vec<_>, Vec<_>) =
            rows.into_iter().filter_map(|row| Some((row, self.best(row)?))).unzip();
        let best = bests.into_iter().max().ok_or(format!("`{name}` never occurs {span}"))?;
        if enchantment.is_some_and(|enchantment| enchantment > best) {
            return Err(format!("`{name}` is never better than {best:+} {span}"));
        }
        let needs_level = rows.iter().any(|&row| !self.is_planned(row));
        match self.most(&rows).filter(|&most| !needs_level && count > most) {
            Some(most) => Err(format!("a run has at most {most} of `{name}` {span}")),
            None => Ok(Want { count, rows, enchantment, depths, needs_level }),
        }
    }

    /// Whether a machine might be built at a depth. A forced one may bring any other.
    fn is_built(&self, machine: Id<MachineKind>, depth: u8) -> bool {
        let content = self.content;
        let own = |role: &Role| content.cast(role).any(|(id, _)| id == machine);
        let is_due = || {
            content.quotas.iter().any(|(_, quota)| own(&quota.machine) && quota.due.at(depth) > 0)
        };
        let occurs = content[machine].weight_at(depth) > 0 && self.in_use.contains(&machine.into());
        self.options.machine.is_some() || occurs && (!self.is_planned(machine.into()) || is_due())
    }

    /// The bags that are drawn from at a depth.
    fn bags(&self, depth: u8) -> impl Iterator<Item = Id<Loot>> {
        let supplies =
            self.content.supplies.iter().filter(move |(_, supply)| supply.depth.contains(depth));
        let machines =
            self.content.machines.iter().filter(move |&(id, _)| self.is_built(id, depth));
        supplies
            .map(|(_, supply)| supply.loot)
            .chain(machines.flat_map(|(_, row)| row.parts.values().filter_map(|part| part.loot)))
    }

    /// The best enchantment that a row can have; none if it cannot occur.
    fn best(&self, row: AnyId) -> Option<i32> {
        let at = |depth| match (row.typed(), row.typed()) {
            (Some(item), _) => self.best_item(item, depth),
            (_, Some(monster)) => self.is_met(monster, depth).then_some(0),
            _ => self.is_built(row.typed()?, depth).then_some(0),
        };
        self.depths.clone().filter_map(at).max()
    }

    fn best_item(&self, item: Id<ItemKind>, depth: u8) -> Option<i32> {
        let (content, category) = (self.content, &self.content[self.content[item].category]);
        let bags = self.bags(depth).filter(|&bag| content.bag(bag, depth).any(|held| held == item));
        let rolls = bags.map(|bag| content[bag].enchantment.as_ref());
        let rolls = rolls.chain(self.is_fed(item, depth).then_some(None));
        let best = rolls.map(|roll| match category.enchanted.at(depth) {
            0 => 0,
            _ => roll.unwrap_or(&category.enchantment).most().max(0),
        });
        best.max().or((is_key(content, item) && self.in_use.contains(&item.into())).then_some(0))
    }

    /// Whether the food floor might give an item.
    fn is_fed(&self, item: Id<ItemKind>, depth: u8) -> bool {
        let kind = &self.content[item];
        kind.nutrition.0 > 0
            && kind.weight_at(depth) > 0
            && self.content.plan.food_floor.at(depth) > 0
    }

    /// Whether a monster might be met at a depth, roaming or in a machine.
    fn is_met(&self, monster: Id<MonsterKind>, depth: u8) -> bool {
        let content = self.content;
        let rules = content.profiles.iter().filter_map(|(_, row)| row.monsters.as_ref());
        let deeper = rules.filter(|it| it.out_of_depth.at(depth) > 0).map(|it| it.deeper.most());
        let reach = depth.saturating_add(deeper.max().unwrap_or(0) as u8);
        let hordes = content.hordes.iter().map(|(_, horde)| horde);
        let mut hordes =
            hordes.filter(|it| it.leader == monster || it.members.contains_key(&monster));
        let machines = content.machines.iter().filter(|&(id, _)| self.is_built(id, depth));
        let parts: Vec<_> = machines.flat_map(|(_, row)| row.parts.values()).collect();
        // A role with no horde at this depth borrows from another.
        let is_idle = |role| content.troupe(role).all(|(_, it)| it.troupe_weight(depth) == 0);
        parts.iter().any(|part| part.monster == Some(monster))
            || hordes.any(|horde| {
                let roles = parts.iter().filter_map(|part| part.horde.as_ref());
                let mut roles = roles.filter(|role| horde.role.as_ref() == Some(&role.role));
                (depth..=reach).any(|depth| horde.weight_at(depth) > 0)
                    || roles.any(|role| horde.troupe_weight(depth) > 0 || is_idle(role))
            })
    }

    /// The most of some rows that a plan can hold, where the tables set a bound.
    fn most(&self, rows: &[AnyId]) -> Option<usize> {
        let (content, depths) = (self.content, || self.depths.clone());
        let is_fed = |item| depths().any(|depth| self.is_fed(item, depth));
        if self.options.machine.is_some()
            || self.options.size.is_some()
            || rows.iter().filter_map(|row| row.typed()).any(is_fed)
        {
            return None;
        }
        let holds = |bag, depth| content.bag(bag, depth).any(|id| rows.contains(&id.into()));
        let mut most = 0;
        for (_, supply) in content.supplies.iter() {
            for depth in depths().filter(|&at| supply.depth.contains(at) && holds(supply.loot, at))
            {
                most += (supply.more.at(depth) == 0).then_some(supply.count.most() as usize)?;
            }
        }
        let prizes =
            |part: &Part| match part.loot {
                Some(bag) if depths().any(|depth| holds(bag, depth)) => {
                    if part.choose_one.is_some() { 1 } else { part.count.most() as usize }
                }
                _ => 0,
            };
        for (_, quota) in content.quotas.iter() {
            let due = depths().map(|depth| (quota.due.at(depth) as usize).div_ceil(100));
            let each = content.cast(&quota.machine).map(|(id, row)| {
                usize::from(rows.contains(&id.into()))
                    + row.parts.values().map(prizes).sum::<usize>()
            });
            most += due.max().unwrap_or(0) * each.max().unwrap_or(0);
        }
        Some(most)
    }

    /// Whether every one of a row that a level holds is in the plan.
    fn is_planned(&self, row: AnyId) -> bool {
        let content = self.content;
        match (row.typed::<ItemKind>(), row.typed::<MachineKind>()) {
            (Some(item), _) => !is_key(content, item),
            (_, Some(machine)) => {
                let mut others =
                    content.autogenerators.iter().filter_map(|(_, row)| row.machine.as_ref());
                content[machine].stands_alone()
                    && !others.any(|role| content.cast(role).any(|(id, _)| id == machine))
            }
            _ => false,
        }
    }
}
