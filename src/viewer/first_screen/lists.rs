//! The menus of the first screen.

use super::{Pick, SavedRun};
use crate::run::{Summary, World};
use crate::sim::{Ending, capitalized};
use crate::viewer::Key;
use crate::viewer::describe::counted;
use crate::viewer::menu::Menu;
use crate::viewer::screen::{ACCENT, BRIGHT, FAINT, PLAIN, Words};
use crate::{Level, Size};
use std::cmp::Reverse;

pub const HOME_WIDTH: i32 = 56;
/// How many scores are listed.
const BEST: usize = 15;

/// A level to show behind the menus. A huge one would take too long to build for that.
pub fn backdrop_level(world: &World) -> Option<Level> {
    const DEPTH: u8 = 5;
    const LARGEST: Size = Size::new(256, 256);
    let World::Dungeon(dungeon) = world else { return None };
    let depth = DEPTH.min(dungeon.content().pack.last_depth());
    LARGEST.holds(dungeon.size_at(depth)).then(|| dungeon.level(depth).ok())?
}

pub fn home(world: &World, runs: &[SavedRun], today: u64) -> Menu<Pick> {
    let content = world.content();
    let mut menu = Menu::new("").sticky().with_width(HOME_WIDTH);
    let title = capitalized(&content.pack.title).to_uppercase();
    let is_short = 2 * title.chars().count() < HOME_WIDTH as usize - 4;
    let title =
        if is_short { title.chars().flat_map(|letter| [letter, ' ']).collect() } else { title };
    menu.add_text(format!("{:^1$}", title.trim_end(), HOME_WIDTH as usize - 4), ACCENT);
    menu.add_gap();

    let entry = |name: &str, note: String| vec![(format!("{name:16}"), BRIGHT), (note, FAINT)];
    let unfinished = Vec::from_iter(runs.iter().filter(|run| run.summary.ending.is_none()));
    if let Some(SavedRun { name, summary, .. }) = unfinished.first() {
        let note = format!("depth {}, {}", summary.deepest, counted(summary.turns, "turn"));
        menu.add_choice(Some('c'), entry("Continue", note), Pick::Resume(name.clone()));
    }
    menu.add_choice(Some('n'), entry("New run", "of a random seed".into()), Pick::New);
    menu.add_choice(Some('s'), entry("Seed", "type one, or a share code".into()), Pick::Seed);
    menu.add_choice(
        Some('d'),
        entry("The day's seed", format!("{today}, played strictly")),
        Pick::Daily,
    );
    menu.add_gap();
    if unfinished.len() > 1 {
        let note = format!("{} to go on with", unfinished.len());
        menu.add_choice(Some('o'), entry("Other runs", note), Pick::Unfinished);
    }
    menu.add_choice(Some('r'), entry("Replays", counted(runs.len() as i64, "run")), Pick::Replays);
    let best = ranked(runs).first().map(|run| run.summary.score.to_string());
    menu.add_choice(Some('b'), entry("Best scores", best.unwrap_or_default()), Pick::Scores);
    menu.add_choice(Some('q'), entry("Quit", String::new()), Pick::Quit);
    menu.add_shortcut(Key::Char('Q'), Pick::Quit);
    menu.without_a_way_out().selecting(|_| true)
}

pub fn unfinished(runs: &[SavedRun]) -> Menu<Pick> {
    let runs = runs.iter().filter(|run| run.summary.ending.is_none());
    list("Go on with which?", runs.map(|run| (line(run), Pick::Resume(run.name.clone()))))
}

pub fn replays(runs: &[SavedRun]) -> Menu<Pick> {
    list("Watch which?", runs.iter().map(|run| (line(run), Pick::Watch(run.name.clone()))))
}

pub fn scores(runs: &[SavedRun]) -> Menu<Pick> {
    let rows = ranked(runs).into_iter().take(BEST).zip(1..).map(|(run, rank)| {
        let score = (format!("{rank:2}. {:6}  ", run.summary.score), ACCENT);
        ([vec![score], line(run)].concat(), Pick::Watch(run.name.clone()))
    });
    list("Best scores of unmarked runs: choose one to watch it", rows)
}

/// The unmarked runs that are over, the best first. Ties go to fewer turns.
fn ranked(runs: &[SavedRun]) -> Vec<&SavedRun> {
    let counts = |run: &&SavedRun| run.summary.ending.is_some() && !run.summary.is_marked;
    let mut ranked = Vec::from_iter(runs.iter().filter(counts));
    ranked.sort_by_key(|run| (Reverse(run.summary.score), run.summary.turns));
    ranked
}

fn list(title: &str, rows: impl Iterator<Item = (Words, Pick)>) -> Menu<Pick> {
    let mut menu = Menu::new(title).with_way_back(Pick::Home).sticky();
    for (words, pick) in rows {
        menu.add_choice(None, words, pick);
    }
    if !menu.has_choices() {
        menu.add_text("There are none yet.", PLAIN);
    }
    menu.selecting(|_| true)
}

fn line(run: &SavedRun) -> Words {
    let Summary { code, ending, deepest, turns, is_marked, .. } = &run.summary;
    let fate = match ending {
        Some(Ending::Died(cause)) => format!("died ({cause})"),
        Some(Ending::Won) => "won".into(),
        Some(Ending::Left) => "left".into(),
        None => counted(*turns, "turn"),
    };
    let mark = if *is_marked { ", marked" } else { "" };
    vec![
        (format!("{}  ", run.date), FAINT),
        (format!("depth {deepest}, {fate}{mark}"), BRIGHT),
        (format!("  {code}"), FAINT),
    ]
}
