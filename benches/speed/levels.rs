//! The library: a level by stage, by layout and by size, and loading.

use super::{Bench, report, side_by_side, time};
use std::collections::BTreeMap;
use std::hint::black_box;
use std::ops::Range;
use std::time::Instant;
use undercroft::content::Layout;
use undercroft::mapgen::Event;
use undercroft::{Content, Dungeon, Options, Size, Source};

const DEPTHS: u8 = 26;
/// The part of Brogue's catalog command that is generation; the rest lets each level settle.
const BROGUE_GENERATION_SHARE: f64 = 0.70;

pub fn run(bench: &Bench) {
    let usual = |round, seeds| {
        time_level(&bench.content, Options::default(), bench.seeds(round, seeds), DEPTHS)
    };
    if let Some(brogue) = &bench.brogue {
        let theirs = |round| {
            bench.catalogue(brogue, round, 4, DEPTHS) * BROGUE_GENERATION_SHARE / f64::from(DEPTHS)
        };
        let [ours, theirs, ratio] = side_by_side(|round| usual(round, 300), theirs);
        report("Brogue CE, generation alone", theirs, "");
        report("A level of the default dungeon, proved", ours, format!("{ratio:.0} times as fast"));
    }
    stages(bench);
    for layout in [Layout::Accretion, Layout::Bsp, Layout::Growth] {
        let forced = Options { layout: Some(layout), ..Options::default() };
        let [_, own, ratio] = side_by_side(
            |round| usual(round, 40),
            |round| time_level(&bench.content, forced, bench.seeds(round, 40), DEPTHS),
        );
        report(&format!("All {layout:?}"), own, format!("{ratio:.2} of the default"));
    }
    let station = Content::builtin("station").expect("the built-in pack loads");
    let [_, own, ratio] = side_by_side(
        |round| usual(round, 40),
        |round| time_level(&station, Options::default(), bench.seeds(round, 100), 8),
    );
    report("The station", own, format!("{ratio:.2} of the default"));
    for (size, seeds, depths) in [(Size::new(250, 92), 4, DEPTHS), (Size::new(1024, 1024), 1, 8)] {
        let sized = Options { size: Some(size), ..Options::default() };
        let [_, own, ratio] = side_by_side(
            |round| usual(round, 40),
            |round| time_level(&bench.content, sized, bench.seeds(round, seeds), depths),
        );
        let per_cell = ratio * bench.content.pack.size.area() as f64 / size.area() as f64;
        report(&format!("A map of {size}"), own, format!("{per_cell:.2} times the cost per cell"));
    }
    loading(bench);
}

fn stages(bench: &Bench) {
    let (mut spent, mut planning, mut each) = (BTreeMap::new(), 0.0, Vec::new());
    for dungeon in bench.seeds(0, 200).map(|seed| Dungeon::new(&bench.content, seed)) {
        for depth in 1..=DEPTHS {
            let start = Instant::now();
            planning += time(|| _ = dungeon.plan().page(depth));
            let mut last = Instant::now();
            let built = dungeon.watch(depth, &mut |event, _| {
                if let Event::Finished(stage) = event {
                    *spent.entry(stage).or_insert(0.0) +=
                        std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64();
                }
            });
            built.expect("the level builds");
            each.push(start.elapsed().as_secs_f64());
        }
    }
    each.sort_by(f64::total_cmp);
    let (total, count) = (each.iter().sum::<f64>(), each.len() as f64);
    let slowest = &each[each.len() * 99 / 100..];
    let slowest = slowest.iter().sum::<f64>() / slowest.len() as f64;
    report(
        "The slowest 1%, on average",
        slowest,
        format!("{:.1} times the mean", slowest * count / total),
    );
    for (name, seconds) in [("plan", planning)]
        .into_iter()
        .chain(spent.into_iter().map(|(stage, seconds)| (stage.name(), seconds)))
    {
        report(&format!("  {name}"), seconds / count, format!("{:.0}%", 100.0 * seconds / total));
    }
}

/// The built-in pack; and its rows written out afresh, so that nothing was parsed ahead of time, with
/// nine more copies of each under other names.
fn loading(bench: &Bench) {
    let content = &bench.content;
    let rows = serde_json::to_value(content.definitions()).expect("rows are JSON");
    let file = |mut all: serde_json::Value, copies: Range<usize>| {
        for (row, nth) in content.rows().flat_map(|row| copies.clone().map(move |nth| (row, nth))) {
            let key = content.head(row).key();
            all[row.word()][format!("{key}_{nth}")] = rows[row.word()][key].clone();
        }
        Source::from_text("rows", &toml::to_string(&all).expect("rows are TOML"))
    };
    let load = |pack, mods| time(|| drop(Content::load(pack, mods).expect("it loads")));
    let (once, tenfold) = (file(rows.clone(), 0..0), file(rows.clone(), 1..10));
    let copies = Vec::from_iter((1..10).map(|nth| file(serde_json::json!({}), nth..nth + 1)));
    let [own, plain, _] = side_by_side(|_| load(&content.sources()[0], &[]), |_| load(&once, &[]));
    report("Loading the built-in pack", own, "");
    report(&format!("Loading its {} rows from one new file", content.rows().count()), plain, "");
    for (how, pack, mods) in [("ten files", &once, &copies[..]), ("one file", &tenfold, &[])] {
        let [_, large, ratio] = side_by_side(|_| load(&once, &[]), |_| load(pack, mods));
        report(
            &format!("Ten times the rows, in {how}"),
            large,
            format!("{ratio:.1} times as long"),
        );
    }
}

/// Seconds a level.
fn time_level(content: &Content, options: Options, seeds: Range<u64>, depths: u8) -> f64 {
    let levels = (seeds.end - seeds.start) * u64::from(depths);
    let build = |seed| {
        let dungeon =
            Dungeon::with_options(content, seed, &options).expect("the options are allowed");
        (1..=depths)
            .for_each(|depth| drop(black_box(dungeon.level(depth).expect("the level builds"))));
    };
    time(|| seeds.for_each(build)) / levels as f64
}

/// Seconds a level, for the commands to be set against.
pub fn usual(bench: &Bench, seeds: Range<u64>) -> f64 {
    time_level(&bench.content, Options::default(), seeds, DEPTHS)
}
