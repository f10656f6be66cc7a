//! The terms of a search: `[COUNT] NAME [+ENCHANTMENT] [by DEPTH]`, with alternatives joined by `or`.

use crate::content::{
    AnyId, Content, Id, ItemKind, Loot, MachineKind, MonsterKind, Weighted, nearest,
};
use crate::plan::Options;
use std::ops::RangeInclusive;

/// The category whose props count as items.
const KEYS: &str = "key";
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
    pub text: String,
    pub wants: Vec<Want>,
}

/// Reads terms, and refuses any that the tables make impossible within `depths`.
pub fn parse(
    content: &Content,
    options: &Options,
    depths: &RangeInclusive<u8>,
    terms: &[String],
) -> Result<Vec<Term>, String> {
    let term = |text: &String| {
        let words: Vec<_> = text.split_whitespace().collect();
        let wants = words
            .split(|word| word.eq_ignore_ascii_case("or"))
            .map(|words| want(content, options, depths, words));
        let text = words.join(" ").replace(char::is_control, "?");
        let wants = wants.collect::<Result<_, _>>().map_err(|why| {
            format!("in the term `{text}`: {}", why.replace(char::is_control, "?"))
        })?;
        Ok(Term { text, wants })
    };
    let terms: Vec<_> = terms.iter().map(term).collect::<Result<_, String>>()?;
    match terms.iter().try_fold(1usize, |choices, term| choices.checked_mul(term.wants.len())) {
        Some(..=MOST_CHOICES) => Ok(terms),
        _ => Err(format!("the alternatives combine in over {MOST_CHOICES} ways; use fewer")),
    }
}

fn want(
    content: &Content,
    options: &Options,
    range: &RangeInclusive<u8>,
    mut words: &[&str],
) -> Result<Want, String> {
    let (mut count, mut enchantment, mut last) = (1, None, *range.end());
    if let [rest @ .., by, depth] = words
        && by.eq_ignore_ascii_case("by")
    {
        let depth = depth.parse().ok().filter(|depth| range.contains(depth));
        (words, last) = (
            rest,
            depth.ok_or(format!("`by` takes a depth from {} to {}", range.start(), range.end()))?,
        );
    }
    if let [rest @ .., plus] = words
        && plus.starts_with('+')
    {
        (words, enchantment) =
            (rest, Some(plus.parse().map_err(|_| format!("`{plus}` is not an enchantment"))?));
    }
    if let [number, rest @ ..] = words
        && !rest.is_empty()
        && number.bytes().all(|byte| byte.is_ascii_digit())
    {
        let number = number.parse().ok().filter(|count| (1..=MOST_COUNT).contains(count));
        (words, count) = (rest, number.ok_or(format!("a count is from 1 to {MOST_COUNT}"))?);
    }
    if words.is_empty() {
        return Err("write `[COUNT] NAME [+ENCHANTMENT] [by DEPTH]`".into());
    }
    let name = words.join("_").to_lowercase();
    let (rows, depths) = (named(content, &name)?, *range.start()..=last);
    let sources =
        Sources { content, options, depths: depths.clone(), in_use: content.rows_in_use() };
    let possible: Vec<_> =
        rows.iter().copied().filter(|&row| sources.best(row).is_some()).collect();
    let span = format!("at depths {} to {last}", range.start());
    let best = possible
        .iter()
        .filter_map(|&row| sources.best(row))
        .max()
        .ok_or(format!("`{name}` never occurs {span}"))?;
    if enchantment.is_some_and(|enchantment| enchantment > best) {
        return Err(format!("`{name}` is never better than {best:+} {span}"));
    } else if let Some(most) = sources.most(&possible).filter(|&most| count > most) {
        return Err(format!("a run has at most {most} of `{name}` {span}"));
    }
    Ok(Want {
        count,
        needs_level: possible.iter().any(|&row| !sources.is_planned(row)),
        rows: possible,
        enchantment,
        depths,
    })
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
    let hint = || {
        nearest(name, all.iter().map(|(known, _)| known.as_str()))
            .map(|hint| format!("; {hint}"))
            .unwrap_or_default()
    };
    if rows.is_empty() {
        Err(format!("no item, category, machine or monster is named `{name}`{}", hint()))
    } else {
        Ok(rows)
    }
}

/// Whether an item counts for a term even when a machine made it.
pub fn is_key(content: &Content, item: Id<ItemKind>) -> bool {
    content[content[item].category].key() == KEYS
}

/// Where things can come from, within some depths.
struct Sources<'a> {
    content: &'a Content,
    options: &'a Options,
    depths: RangeInclusive<u8>,
    in_use: std::collections::BTreeSet<AnyId>,
}

impl Sources<'_> {
    /// Whether a machine might be built at a depth. A forced one may bring any other.
    fn is_built(&self, machine: Id<MachineKind>, depth: u8) -> bool {
        let content = self.content;
        let own = |role: &crate::content::Role| content.cast(role).any(|(id, _)| id == machine);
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
        let (content, mut depths) = (self.content, self.depths.clone());
        if let Some(item) = row.typed::<ItemKind>() {
            let (kind, category) = (&content[item], &content[content[item].category]);
            let drawn = depths
                .clone()
                .flat_map(|depth| self.bags(depth).map(move |bag| (bag, depth)))
                .filter(|&(bag, depth)| content.bag(bag, depth).contains(&item));
            let best = drawn.map(|(bag, depth)| {
                if category.enchanted.at(depth) > 0 {
                    content[bag].enchantment.as_ref().unwrap_or(&category.enchantment).most().max(0)
                } else {
                    0
                }
            });
            let is_fed = kind.nutrition.0 > 0
                && depths.any(|depth| {
                    kind.weight_at(depth) > 0 && content.plan.food_floor.at(depth) > 0
                });
            best.max()
                .or((is_fed || is_key(content, item) && self.in_use.contains(&row)).then_some(0))
        } else if let Some(monster) = row.typed::<MonsterKind>() {
            let occurs = |depth: u8| {
                let deeper = content
                    .profiles
                    .iter()
                    .filter_map(|(_, row)| row.monsters.as_ref())
                    .filter(|it| it.out_of_depth.at(depth) > 0);
                let reach = depth
                    .saturating_add(deeper.map(|it| it.deeper.most()).max().unwrap_or(0) as u8);
                let mut hordes = content.hordes.iter().filter(|(_, horde)| {
                    horde.leader == monster || horde.members.contains_key(&monster)
                });
                let mut machines = content.machines.iter().filter(|(_, row)| {
                    row.parts.values().any(|part| part.monster == Some(monster))
                });
                hordes.any(|(_, horde)| {
                    self.options.machine.is_some()
                        || (depth..=reach).any(|depth| horde.troupe_weight(depth) > 0)
                }) || machines.any(|(id, _)| self.is_built(id, depth))
            };
            depths.any(occurs).then_some(0)
        } else {
            row.typed()
                .filter(|&machine| depths.any(|depth| self.is_built(machine, depth)))
                .map(|_| 0)
        }
    }

    /// The most of some planned machines that a run can hold, where that is known.
    fn most(&self, rows: &[AnyId]) -> Option<usize> {
        let content = self.content;
        let is_plain = self.options.machine.is_none() && self.options.size.is_none();
        let quotas = content.quotas.iter().filter(|(_, quota)| {
            content.cast(&quota.machine).any(|(id, _)| rows.contains(&id.into()))
        });
        let due = quotas.map(|(_, quota)| {
            (1..=*self.depths.end())
                .map(|depth| (quota.due.at(depth) as usize).div_ceil(100))
                .max()
                .unwrap_or(0)
        });
        (is_plain
            && rows.iter().all(|&row| row.typed::<MachineKind>().is_some() && self.is_planned(row)))
        .then(|| due.sum())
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
