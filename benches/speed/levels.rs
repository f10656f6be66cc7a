//! The library: a level by stage, by layout and by size, and loading.

use super::{Bench, mean, report, side_by_side, time};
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
    against_brogue(bench);
    stages(bench);
    variants(bench);
    loading(bench);
}

fn against_brogue(bench: &Bench) {
    let Some(brogue) = &bench.brogue else { return };
    let theirs = |round| {
        bench.catalogue(brogue, round, 4, DEPTHS) * BROGUE_GENERATION_SHARE / f64::from(DEPTHS)
    };
    let times = side_by_side(|round| usual(bench, bench.seeds(round, 300)), theirs);
    report("Brogue CE, generation alone", times.second, "");
    let note = format!("{:.0} times as fast", times.ratio);
    report("A level of the default dungeon, proved", times.first, note);
}

fn stages(bench: &Bench) {
    let mut by_stage = BTreeMap::new();
    let mut planning = 0.0;
    let mut by_level = Vec::new();
    for seed in bench.seeds(0, 200) {
        let dungeon = Dungeon::new(&bench.content, seed);
        for depth in 1..=DEPTHS {
            let start = Instant::now();
            planning += time(|| dungeon.plan().page(depth));
            let mut stage_start = Instant::now();
            let built = dungeon.watch(depth, &mut |event, _| {
                if let Event::Finished(stage) = event {
                    *by_stage.entry(stage).or_insert(0.0) += stage_start.elapsed().as_secs_f64();
                    stage_start = Instant::now();
                }
            });
            built.expect("the level builds");
            by_level.push(start.elapsed().as_secs_f64());
        }
    }
    by_level.sort_by(f64::total_cmp);
    let usual = mean(&by_level);
    let slowest = mean(&by_level[by_level.len() * 99 / 100..]);
    report("The slowest 1%, on average", slowest, format!("{:.1} times the mean", slowest / usual));

    let report_share = |name: &str, seconds: f64| {
        let each = seconds / by_level.len() as f64;
        report(&format!("  {name}"), each, format!("{:.0}%", 100.0 * each / usual));
    };
    report_share("plan", planning);
    for (stage, seconds) in by_stage {
        report_share(stage.name(), seconds);
    }
}

/// Other layouts, packs and sizes, each beside the default.
fn variants(bench: &Bench) {
    let content = &bench.content;
    let beside_default = |content: &Content, options: Options, seeds: u64, depths: u8| {
        side_by_side(
            |round| usual(bench, bench.seeds(round, 40)),
            |round| time_level(content, options, bench.seeds(round, seeds), depths),
        )
    };
    for layout in [Layout::Accretion, Layout::Bsp, Layout::Growth] {
        let options = Options { layout: Some(layout), ..Options::default() };
        let times = beside_default(content, options, 40, DEPTHS);
        let note = format!("{:.2} of the default", times.ratio);
        report(&format!("All {layout:?}"), times.second, note);
    }
    let station = Content::builtin("station").expect("the built-in pack loads");
    let times = beside_default(&station, Options::default(), 100, 8);
    report("The station", times.second, format!("{:.2} of the default", times.ratio));
    for (size, seeds, depths) in [(Size::new(250, 92), 4, DEPTHS), (Size::new(1024, 1024), 1, 8)] {
        let options = Options { size: Some(size), ..Options::default() };
        let times = beside_default(content, options, seeds, depths);
        let per_cell = times.ratio * content.pack.size.area() as f64 / size.area() as f64;
        let note = format!("{per_cell:.2} times the cost per cell");
        report(&format!("A map of {size}"), times.second, note);
    }
}

/// The built-in pack; and its rows written out afresh, so that nothing was parsed ahead of time, with
/// nine more copies of each under other names.
fn loading(bench: &Bench) {
    let content = &bench.content;
    let rows = serde_json::to_value(content.definitions()).expect("rows are JSON");
    let with_copies = |mut all: serde_json::Value, copies: Range<usize>| {
        for row in content.rows() {
            let key = content.info(row).key();
            for nth in copies.clone() {
                all[row.word()][format!("{key}_{nth}")] = rows[row.word()][key].clone();
            }
        }
        Source::from_text("rows", &toml::to_string(&all).expect("rows are TOML"))
    };
    let once = with_copies(rows.clone(), 0..0);
    let tenfold = with_copies(rows.clone(), 1..10);
    let copies =
        Vec::from_iter((1..10).map(|nth| with_copies(serde_json::json!({}), nth..nth + 1)));
    let load = |pack, mods| time(|| Content::load(pack, mods).expect("it loads"));

    let times = side_by_side(|_| load(&content.sources()[0], &[]), |_| load(&once, &[]));
    report("Loading the built-in pack", times.first, "");
    let count = content.rows().count();
    report(&format!("Loading its {count} rows from one new file"), times.second, "");
    for (how, pack, mods) in [("ten files", &once, &copies[..]), ("one file", &tenfold, &[])] {
        let times = side_by_side(|_| load(&once, &[]), |_| load(pack, mods));
        let note = format!("{:.1} times as long", times.ratio);
        report(&format!("Ten times the rows, in {how}"), times.second, note);
    }
}

/// Seconds a level.
fn time_level(content: &Content, options: Options, seeds: Range<u64>, depths: u8) -> f64 {
    let levels = (seeds.end - seeds.start) * u64::from(depths);
    let seconds = time(|| {
        for seed in seeds {
            let dungeon = Dungeon::with_options(content, seed, &options).expect("the options fit");
            for depth in 1..=depths {
                black_box(dungeon.level(depth).expect("the level builds"));
            }
        }
    });
    seconds / levels as f64
}

/// Seconds a level, for the commands to be set against.
pub fn usual(bench: &Bench, seeds: Range<u64>) -> f64 {
    time_level(&bench.content, Options::default(), seeds, DEPTHS)
}
