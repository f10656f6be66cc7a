//! The library: a level by stage, by layout, by size, and with a plot or a drawing.

use super::{Bench, mean, report, side_by_side, time};
use std::collections::BTreeMap;
use std::hint::black_box;
use std::ops::{Range, RangeInclusive};
use std::time::Instant;
use undercroft::content::Layout;
use undercroft::mapgen::Event;
use undercroft::{Content, Dungeon, Options, Size};

const DEPTHS: u8 = 26;
/// The part of Brogue's catalog command that is generation; the rest lets each level settle.
const BROGUE_GENERATION_SHARE: f64 = 0.70;

pub fn run(bench: &Bench) {
    against_brogue(bench);
    stages(bench);
    variants(bench);
    forced_rows(bench);
}

fn against_brogue(bench: &Bench) {
    let Some(brogue) = &bench.brogue else { return };
    let theirs = |round| {
        bench.catalogue(brogue, round, 4, DEPTHS) * BROGUE_GENERATION_SHARE / f64::from(DEPTHS)
    };
    let times = side_by_side(|round| usual(&bench.content, bench.seeds(round, 300)), theirs);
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
    let beside_default =
        |content: &Content, options: Options, seeds, depths: RangeInclusive<u8>| {
            side_by_side(
                |round| usual(&bench.content, bench.seeds(round, 40)),
                |round| time_level(content, options, bench.seeds(round, seeds), depths.clone()),
            )
        };
    for layout in [Layout::Accretion, Layout::Bsp, Layout::Growth] {
        let options = Options { layout: Some(layout), ..Options::default() };
        let times = beside_default(content, options, 40, 1..=DEPTHS);
        let note = format!("{:.2} of the default", times.ratio);
        report(&format!("All {layout:?}"), times.second, note);
    }
    let station = Content::builtin("station").expect("the built-in pack loads");
    let times = beside_default(&station, Options::default(), 100, 1..=8);
    report("The station", times.second, format!("{:.2} of the default", times.ratio));
    let largest = Size::new(1024, 1024);
    for (size, seeds, depths) in
        [(Size::new(250, 92), 4, 1..=DEPTHS), (largest, 1, 1..=8), (largest, 1, 10..=13)]
    {
        let work = format!("A map of {size}, depths {}-{}", depths.start(), depths.end());
        let options = Options { size: Some(size), ..Options::default() };
        let times = beside_default(content, options, seeds, depths);
        let per_cell = times.ratio * content.pack.size.area() as f64 / size.area() as f64;
        let note = format!("{per_cell:.2} times the cost per cell");
        report(&work, times.second, note);
    }
}

/// A level that must have a plot, or a drawing, beside one that is left to chance.
fn forced_rows(bench: &Bench) {
    let content = &bench.content;
    let plots =
        content.plots.iter().map(|(id, _)| Options { plot: Some(id), ..Options::default() });
    let drawings = content.machines.iter().filter(|(_, row)| row.map.is_some());
    // The drawing of a branch's last level has no stairs down, so these depths cannot have it.
    let is_a_level = |id| content.profiles.iter().any(|(_, row)| row.drawing == Some(id));
    let drawings = drawings.filter(|&(id, _)| !is_a_level(id));
    let drawings = drawings.map(|(id, _)| Options { machine: Some(id), ..Options::default() });
    for (work, each) in [("plot", Vec::from_iter(plots)), ("drawing", Vec::from_iter(drawings))] {
        let forced = |round| {
            let level = |&options| time_level(content, options, bench.seeds(round, 2), 9..=12);
            mean(&Vec::from_iter(each.iter().map(level)))
        };
        let times = side_by_side(|round| usual(&bench.content, bench.seeds(round, 40)), forced);
        let note = format!("{:.2} of the default", times.ratio);
        report(&format!("With each {work} forced in turn"), times.second, note);
    }
}

/// Seconds a level.
fn time_level(
    content: &Content,
    options: Options,
    seeds: Range<u64>,
    depths: RangeInclusive<u8>,
) -> f64 {
    let levels = (seeds.end - seeds.start) * depths.len() as u64;
    let seconds = time(|| {
        for seed in seeds {
            let dungeon = Dungeon::with_options(content, seed, &options).expect("the options fit");
            for depth in depths.clone() {
                black_box(dungeon.level(depth).expect("the level builds"));
            }
        }
    });
    seconds / levels as f64
}

/// Seconds a level, for the commands to be set against.
pub fn usual(content: &Content, seeds: Range<u64>) -> f64 {
    time_level(content, Options::default(), seeds, 1..=DEPTHS)
}
