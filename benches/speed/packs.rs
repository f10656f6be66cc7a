//! Loading a pack, and how that and a level grow with the pack's size.

use super::{Bench, levels, report, side_by_side, time};
use serde_json::{Value, json};
use std::ops::Range;
use undercroft::{Content, Source};

pub fn run(bench: &Bench) {
    loading(bench);
    many_drawings_and_plots(bench);
}

/// The built-in pack; and its rows written out afresh, so that nothing was parsed ahead of time, with
/// nine more copies of each under other names.
fn loading(bench: &Bench) {
    let content = &bench.content;
    let rows = serde_json::to_value(content.definitions()).expect("rows are JSON");
    let with_copies = |mut all: Value, copies: Range<usize>| {
        for row in content.rows() {
            let key = content.info(row).key();
            for nth in copies.clone() {
                let mut copy = rows[row.word()][key].clone();
                // The drawing of a whole level is one only for the profile that names it.
                if let Some(Value::String(drawing)) = copy.get_mut("drawing") {
                    *drawing = format!("{drawing}_{nth}");
                }
                all[row.word()][format!("{key}_{nth}")] = copy;
            }
        }
        Source::from_text("rows", &toml::to_string(&all).expect("rows are TOML"))
    };
    let once = with_copies(rows.clone(), 0..0);
    let tenfold = with_copies(rows.clone(), 1..10);
    let copies = Vec::from_iter((1..10).map(|nth| with_copies(json!({}), nth..nth + 1)));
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

/// The dungeon with mods that copy its drawings and plots: some, and four times as many.
fn many_drawings_and_plots(bench: &Bench) {
    let content = &bench.content;
    let pack = &content.sources()[0];
    let drawings = content.machines.iter().filter(|(_, row)| row.map.is_some() && !row.required);
    let is_a_level = |id| content.profiles.iter().any(|(_, row)| row.drawing == Some(id));
    let drawings = drawings.filter(|&(id, _)| !is_a_level(id));
    let drawings = Vec::from_iter(drawings.map(|(_, row)| row.key()));
    let plots = Vec::from_iter(content.plots.iter().map(|(_, row)| row.key()));
    for (drawing_count, plot_count) in [(500, 50), (2000, 200)] {
        let text =
            copies("machine", &drawings, drawing_count) + &copies("plot", &plots, plot_count);
        let mods = [Source::from_text("copies", &text)];
        let load = |mods| Content::load(pack, mods).expect("it loads");
        let times = side_by_side(|_| time(|| load(&[])), |_| time(|| load(&mods)));
        let work = format!("Loading {drawing_count} more drawings and {plot_count} plots");
        report(&work, times.second, format!("{:.1} times as long", times.ratio));

        let large = load(&mods);
        let level = |content, round| levels::usual(content, bench.seeds(round, 100));
        let times = side_by_side(|round| level(content, round), |round| level(&large, round));
        report("  A level of that", times.second, format!("{:.2} of the default", times.ratio));
    }
}

/// So many rows of a table, which are like each of some `models` in turn.
fn copies(table: &str, models: &[&str], count: usize) -> String {
    let copy = |(nth, model)| format!("{table}.copy_{nth}.like = '{model}'\n");
    (0..count).zip(models.iter().cycle()).map(copy).collect()
}
