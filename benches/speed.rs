//! How long a level takes: by stage, by size, and beside Brogue CE.
//!
//! `cargo bench --bench speed -- [PATH_OF_BROGUE]`
//!
//! Things that are compared take turns, round after round, and each figure is the median of its
//! rounds. A busy machine then slows both sides of a ratio alike.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};
use undercroft::content::Layout;
use undercroft::grid::Size;
use undercroft::mapgen::Event;
use undercroft::{Content, Dungeon, Options};

const ROUNDS: u64 = 7;
const DEPTHS: u8 = 26;
/// The part of Brogue's catalog command that is generation; the rest lets each level settle.
const BROGUE_GENERATION_SHARE: f64 = 0.70;

fn main() {
    let content = Content::builtin("dungeon").expect("the built-in pack loads");
    // Fresh seeds each time, so that nothing is tuned to them.
    let first = SystemTime::UNIX_EPOCH.elapsed().map_or(1, |now| now.as_secs() % 1_000_000 * 1000);
    println!("One core, depths 1-{DEPTHS}, seeds from {first}, plan and proof included.\n");
    stages(&content, first..first + 200);
    layouts(&content, first);
    sizes(&content, first);
    match std::env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        Some(brogue) => beside_brogue(&content, first, Path::new(&brogue)),
        None => println!("For the ratio to Brogue CE: cargo bench --bench speed -- PATH_OF_BROGUE"),
    }
}

fn stages(content: &Content, seeds: Range<u64>) {
    let (mut spent, mut planning, mut each) = (BTreeMap::new(), Duration::ZERO, Vec::new());
    for dungeon in seeds.map(|seed| Dungeon::new(content, seed)) {
        for depth in 1..=DEPTHS {
            let start = Instant::now();
            dungeon.plan().page(depth);
            planning += start.elapsed();
            let mut last = Instant::now();
            let built = dungeon.watch(depth, &mut |event, _| {
                if let Event::Finished(stage) = event {
                    let now = Instant::now();
                    *spent.entry(stage).or_insert(Duration::ZERO) += now - last;
                    last = now;
                }
            });
            built.expect("the level builds");
            each.push(start.elapsed());
        }
    }
    let total: Duration = each.iter().sum();
    let micros = |time: Duration| time.as_secs_f64() * 1e6 / each.len() as f64;
    let rows = spent.into_iter().map(|(stage, time)| (stage.name(), time));
    for (name, time) in [("plan", planning)].into_iter().chain(rows).chain([("whole level", total)])
    {
        println!("{name:16}{:8.1} us{:6.0}%", micros(time), 100.0 * time.div_duration_f64(total));
    }
    let mean = micros(total);
    each.sort();
    let slow = each[each.len() * 99 / 100].as_secs_f64() * 1e6;
    println!("99th percentile {slow:8.1} us{:6.1} x the mean\n", slow / mean);
}

fn layouts(content: &Content, first: u64) {
    let time = |options, round| {
        time_level(content, options, first + round * 40..first + round * 40 + 40, DEPTHS)
    };
    for layout in [Layout::Accretion, Layout::Bsp, Layout::Growth] {
        let forced = Options { layout: Some(layout), ..Options::default() };
        let [_, own, ratio] =
            side_by_side(|round| time(Options::default(), round), |round| time(forced, round));
        println!("{:16}{own:8.1} us{ratio:6.2} x the default", format!("{layout:?}"));
    }
}

fn sizes(content: &Content, first: u64) {
    let usual = content.pack.size;
    for (size, seeds, depths) in [(Size::new(250, 92), 4, DEPTHS), (Size::new(1024, 1024), 1, 8)] {
        let [_, large, ratio] = side_by_side(
            |round| {
                time_level(
                    content,
                    Options::default(),
                    first + round * 40..first + round * 40 + 40,
                    DEPTHS,
                )
            },
            |round| {
                time_level(
                    content,
                    Options { size: Some(size), ..Options::default() },
                    first + round * seeds..first + (round + 1) * seeds,
                    depths,
                )
            },
        );
        let per_cell = ratio * usual.area() as f64 / size.area() as f64;
        println!(
            "{:16}{large:8.0} us{ratio:6.1} x {usual}; {per_cell:.2} x per cell",
            size.to_string()
        );
    }
    println!();
}

fn beside_brogue(content: &Content, first: u64, brogue: &Path) {
    const SEEDS: u64 = 4;
    let [ours, theirs, ratio] = side_by_side(
        |round| {
            time_level(
                content,
                Options::default(),
                first + round * 300..first + round * 300 + 300,
                DEPTHS,
            )
        },
        |round| {
            let numbers =
                [first + 1 + round * SEEDS, SEEDS, DEPTHS.into()].map(|number| number.to_string());
            let mut command = Command::new(brogue);
            command.args(["--csv", "--print-seed-catalog"]).args(numbers);
            let start = Instant::now();
            let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
            assert!(status.expect("Brogue starts").success(), "Brogue failed");
            start.elapsed().as_secs_f64() * 1e6 * BROGUE_GENERATION_SHARE
                / (SEEDS * u64::from(DEPTHS)) as f64
        },
    );
    println!("Brogue CE       {theirs:8.0} us a level, generation alone");
    println!("Undercroft      {ours:8.1} us a level: {ratio:.0} times as fast");
}

/// The medians of `a`, of `b`, and of `b` over `a`.
fn side_by_side(a: impl Fn(u64) -> f64, b: impl Fn(u64) -> f64) -> [f64; 3] {
    let rounds: Vec<_> =
        (0..ROUNDS).map(|round| (a(round), b(round))).map(|(a, b)| [a, b, b / a]).collect();
    [0, 1, 2].map(|column| {
        let mut figures: Vec<_> = rounds.iter().map(|round| round[column]).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    })
}

/// Microseconds a level.
fn time_level(content: &Content, options: Options, seeds: Range<u64>, depths: u8) -> f64 {
    let (start, levels) = (Instant::now(), (seeds.end - seeds.start) * u64::from(depths));
    for seed in seeds {
        let dungeon = Dungeon::with_options(content, seed, &options).expect("the size is allowed");
        (1..=depths)
            .for_each(|depth| drop(black_box(dungeon.level(depth).expect("the level builds"))));
    }
    start.elapsed().as_secs_f64() * 1e6 / levels as f64
}
