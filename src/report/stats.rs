//! A tally laid out as sheets, and put in a sentence for one row.

use super::sheet::{Line, Sheet};
use super::tally::{Count, Example, FIGURES, Fate, Pool, Tally, add};
use crate::content::{
    AnyId, Autogenerator, Content, Horde, ItemKind, Kind, Lake, MachineKind, Mutation, Profile,
    Table, Weighted,
};
use crate::level::Origin;
use std::collections::BTreeMap;

pub const DEPTHS: &str = "depths";
pub const BOT: &str = "bot";
pub const ROWS: &str = "rows";
pub const REJECTIONS: &str = "rejections";
const UNUSED: &str = "unused";

/// The tables whose rows are counted, in the order that they are listed.
const COUNTED: [&str; 10] = [
    "machine",
    "horde",
    "monster",
    "mutation",
    "item",
    "profile",
    "room",
    "lake",
    "autogenerator",
    "tile",
];

/// The sheets that have something to say, each with the figures of `before` beside its own.
pub fn sheets(tally: &Tally, before: Option<&Tally>) -> Vec<Sheet> {
    let mut all = Vec::new();
    for make in [by_depth, bot, fates, rows, metered, rejections, unused] {
        let mut sheet = make(tally);
        if let Some(before) = before {
            sheet.compare(make(before));
            if sheet.name == ROWS {
                all.insert(0, modded(&sheet, tally.content, before.content));
            }
        }
        all.push(sheet);
    }
    all.retain(|sheet| !sheet.lines.is_empty() || sheet.name == UNUSED);
    all
}

/// The lines of `rows` whose definitions differ between two contents.
fn modded(rows: &Sheet, now: &Content, before: &Content) -> Sheet {
    let [now, before] = [now, before].map(|content| {
        let entry =
            |row: AnyId| ((row.word(), content.head(row).key()), content.head(row).definition());
        content.rows().map(entry).collect::<BTreeMap<_, _>>()
    });
    let lines = rows.lines.iter().filter_map(|line| {
        let row = (&*line.keys[0], &*line.keys[1]);
        let note = match (before.get(&row), now.get(&row)) {
            (None, _) => "added",
            (_, None) => "removed",
            (before, now) => (before != now).then_some("changed")?,
        };
        Some(Line { note: note.into(), ..line.clone() })
    });
    let mut sheet =
        Sheet::new("mods", "Rows that the mods touch", &rows.keys, &rows.figures, lines);
    sheet.is_comparison = true;
    sheet
}

/// The place of a table among those that are counted.
pub fn rank(word: &str) -> Option<usize> {
    COUNTED.iter().position(|&counted| counted == word)
}

fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

fn percent(part: u64, whole: u64) -> Option<f64> {
    ratio(100 * part, whole)
}

fn levels(tally: &Tally) -> u64 {
    tally.depths.values().map(|(levels, _)| levels).sum()
}

fn by_depth(tally: &Tally) -> Sheet {
    let line = |name: String, levels, sums: &mut dyn Iterator<Item = u64>| {
        Line::new([name], sums.map(|sum| ratio(sum, levels)))
    };
    let each = tally
        .depths
        .iter()
        .map(|(depth, (levels, sums))| line(depth.to_string(), *levels, &mut sums.iter().copied()));
    let totals =
        &mut (0..FIGURES.len()).map(|nth| tally.depths.values().map(|(_, sums)| sums[nth]).sum());
    let lines = each.chain([line("all".into(), levels(tally), totals)]);
    Sheet::new(DEPTHS, "Means for a level", &["depth"], &FIGURES.map(|(name, ..)| name), lines)
}

/// How many of each row its weight asks for, given how many draws there were.
fn due(tally: &Tally) -> BTreeMap<AnyId, f64> {
    fn all<T: Kind + Weighted>(table: &Table<T>, depth: u8) -> Vec<(AnyId, i32)> {
        table.iter().map(|(id, row)| (id.into(), row.weight_at(depth))).collect()
    }
    let (content, mut due) = (tally.content, BTreeMap::new());
    for (&(pool, depth), &draws) in &tally.draws {
        let weights = match pool {
            Pool::Profiles => all(&content.profiles, depth),
            Pool::Lakes => all(&content.lakes, depth),
            Pool::Hordes => all(&content.hordes, depth),
            Pool::Mutations => all(&content.mutations, depth),
            Pool::Shelf(category) => {
                let items = content[category]
                    .items
                    .iter()
                    .filter(|&&item| content[item].meter.is_none() && !content[item].vital);
                items.map(|&item| (item.into(), content[item].weight_at(depth))).collect()
            }
            Pool::Rooms(profile) => content[profile]
                .accretion
                .iter()
                .flat_map(|it| it.rooms.at(depth))
                .map(|(id, weight)| (id.into(), weight))
                .collect(),
            Pool::Role(role) => {
                let cast = content
                    .machines
                    .iter()
                    .filter(|(_, row)| row.role.split(' ').any(|own| own == role));
                cast.map(|(id, row)| (id.into(), row.weight_at(depth))).collect()
            }
        };
        let total: f64 = weights.iter().map(|&(_, weight)| f64::from(weight)).sum();
        for (row, weight) in weights.into_iter().filter(|&(_, weight)| weight > 0) {
            *due.entry(row).or_default() += draws as f64 * f64::from(weight) / total;
        }
    }
    due
}

impl Count {
    fn runs(&self) -> u64 {
        self.firsts.values().sum()
    }

    fn median_first(&self) -> Option<u8> {
        let mut so_far = self.firsts.iter().scan(0, |sum, (&depth, runs)| {
            *sum += runs;
            Some((depth, *sum))
        });
        so_far.find(|&(_, sum)| 2 * sum >= self.runs()).map(|(depth, _)| depth)
    }
}

fn rows(tally: &Tally) -> Sheet {
    let (due, none) = (due(tally), Count::default());
    let listed =
        tally.content.rows().filter(|row| tally.rows.contains_key(row) || due.contains_key(row));
    let mut listed = Vec::from_iter(listed);
    listed.sort_by_key(|row| rank(row.word()));
    let lines = listed.into_iter().map(|row| {
        let count = tally.rows.get(&row).unwrap_or(&none);
        let figures = [
            ratio(count.times, tally.runs),
            percent(count.levels, levels(tally)),
            percent(count.runs(), tally.runs),
            count.median_first().map(f64::from),
            due.get(&row).map(|due| (100.0 * count.times as f64 / due).round()),
        ];
        Line::new([row.word().into(), tally.content.head(row).key().into()], figures)
    });
    let figures = ["per_run", "levels_%", "runs_%", "first_depth", "of_weight_%"];
    Sheet::new(
        ROWS,
        "How often each row appears (at 100% of weight, as often as its weight asks)",
        &["table", "row"],
        &figures,
        lines,
    )
}

fn metered(tally: &Tally) -> Sheet {
    let all: Vec<_> = tally
        .metered
        .iter()
        .map(|(&(item, count), &runs)| (item, count as f64, runs as f64))
        .collect();
    let lines = all.chunk_by(|a, b| a.0 == b.0).map(|own| {
        let mean_of = |figure: &dyn Fn(f64) -> f64| {
            own.iter().map(|&(_, count, runs)| figure(count) * runs).sum::<f64>()
                / tally.runs as f64
        };
        let mean = mean_of(&|count| count);
        let figures =
            [mean, mean_of(&|count| (count - mean).powi(2)).sqrt(), own[0].1, own[own.len() - 1].1];
        Line::new([tally.content[own[0].0].key().into()], figures.map(Some))
    });
    Sheet::new(
        "metered",
        "Metered items and food, for a run",
        &["item"],
        &["mean", "deviation", "least", "most"],
        lines,
    )
}

fn example_line<const N: usize>(keys: [String; N], example: &Example, out_of: u64) -> Line {
    let (seed, depth) = example.at;
    Line {
        note: format!("--seed {seed} --depth {depth}"),
        ..Line::new(keys, [ratio(example.times, out_of)])
    }
}

fn rejections(tally: &Tally) -> Sheet {
    let content = tally.content;
    let mut all = BTreeMap::new();
    for (&(row, reason), &example) in &tally.rejections {
        let origin = row.typed().map_or(Origin::Rock, Origin::Machine);
        let keys = [title(content, row), super::rejection(content, origin, reason)];
        add(&mut all, [(keys, example)]);
    }
    all.extend(
        tally.setbacks.iter().map(|(why, &example)| (["level".into(), why.clone()], example)),
    );
    let mut all = Vec::from_iter(all);
    // Rooms and features are tried many times by design. A whole level or a machine costs more.
    let cost = |row: &str| (row != "level", !row.starts_with(MachineKind::WORD));
    all.sort_by_key(|(keys, example)| (cost(&keys[0]), std::cmp::Reverse(example.times)));
    let lines = all.into_iter().map(|(keys, example)| example_line(keys, &example, tally.runs));
    Sheet::new(
        REJECTIONS,
        "Tries that were left out, each with an example",
        &["row", "reason"],
        &["per_run"],
        lines,
    )
}

fn unused(tally: &Tally) -> Sheet {
    let (content, in_use) = (tally.content, tally.content.rows_in_use());
    let occurs = |row: &dyn Weighted| tally.depths.keys().any(|&depth| row.weight_at(depth) > 0);
    let is_drawn = |row: AnyId| {
        let weighted = [
            row.typed::<MachineKind>().map(|id| occurs(&*content[id])),
            row.typed::<Lake>().map(|id| occurs(&*content[id])),
            row.typed::<Mutation>().map(|id| occurs(&*content[id])),
            row.typed::<Profile>().map(|id| occurs(&*content[id])),
            row.typed::<ItemKind>()
                .map(|id| occurs(&*content[id]) && !content.player.kit.contains_key(&id)),
            row.typed::<Horde>()
                .map(|id| tally.depths.keys().any(|&depth| content[id].troupe_weight(depth) > 0)),
            row.typed::<Autogenerator>().map(|id| {
                content[id].machine.is_none()
                    && tally.depths.keys().any(|&depth| content[id].depth.contains(depth))
            }),
        ];
        weighted.contains(&Some(true))
    };
    let unused = content
        .rows()
        .filter(|row| !tally.rows.contains_key(row) && (is_drawn(*row) || !in_use.contains(row)));
    let lines = unused.map(|row| Line {
        note: content.place(row),
        ..Line::new([row.word().into(), content.head(row).key().into()], [])
    });
    Sheet::new(UNUSED, "Rows that never appeared", &["table", "row"], &[], lines)
}

fn bot(tally: &Tally) -> Sheet {
    let runs = |test: &dyn Fn(u8, &Result<Fate, String>) -> bool| {
        percent(
            tally
                .endings
                .iter()
                .filter(|((deepest, fate), _)| test(*deepest, fate))
                .map(|(_, example)| example.times)
                .sum(),
            tally.runs,
        )
    };
    let depths = 1..=tally.endings.keys().map(|(deepest, _)| *deepest).max().unwrap_or(0);
    let lines = depths.map(|depth| {
        let died = runs(&|deepest, fate| deepest == depth && matches!(fate, Ok(Fate::Died(_))));
        Line::new([depth.to_string()], [runs(&|deepest, _| deepest >= depth), died])
    });
    Sheet::new(BOT, "How far the bot gets", &["depth"], &["reached_%", "died_%"], lines)
}

fn fates(tally: &Tally) -> Sheet {
    let mut all = BTreeMap::new();
    for ((_, fate), &example) in &tally.endings {
        let words = match fate {
            Ok(Fate::Finished) => "finished".into(),
            Ok(Fate::Died(cause)) => format!("died: {cause}"),
            Err(halt) => halt.clone(),
        };
        add(&mut all, [(words, example)]);
    }
    let mut all = Vec::from_iter(all);
    all.sort_by_key(|(_, example)| std::cmp::Reverse(example.times));
    let lines = all.into_iter().map(|(words, example)| {
        example_line([words], &Example { times: 100 * example.times, ..example }, tally.runs)
    });
    Sheet::new("endings", "How the bot's runs end", &["ending"], &["runs_%"], lines)
}

/// The tries of one row that were left out.
pub fn rejections_of(tally: &Tally, row: AnyId) -> Sheet {
    let (all, own) = (rejections(tally), title(tally.content, row));
    let lines = all.lines.into_iter().filter(|line| line.keys[0] == own);
    let lines = lines.map(|line| Line { keys: line.keys[1..].into(), ..line });
    Sheet::new(all.name, all.title, &all.keys[1..], &all.figures, lines)
}

fn title(content: &Content, row: AnyId) -> String {
    format!("{} {}", row.word(), content.head(row).key())
}

/// How often one row appears, plainly.
pub fn answer(tally: &Tally, row: AnyId) -> String {
    let Some((count, first)) =
        tally.rows.get(&row).and_then(|count| Some((count, count.median_first()?)))
    else {
        return if rank(row.word()).is_some() {
            format!("never, in {}", super::plural(tally.runs, "run"))
        } else {
            "not counted; ask for the rows that it leads to".into()
        };
    };
    let [runs, each] = [percent(count.runs(), tally.runs), ratio(count.times, tally.runs)]
        .map(Option::unwrap_or_default);
    let share = due(tally).get(&row).map(|due| {
        format!(", {:.0}% of what its weight asks for", 100.0 * count.times as f64 / due)
    });
    let runs = if runs < 1.0 { format!("{runs:.1}") } else { format!("{:.0}", runs.floor()) };
    format!(
        "in {runs}% of runs, first at depth {first} on median; {each:.2} a run{}",
        share.unwrap_or_default()
    )
}
