//! The game: the bot, run files, and the viewer's answer to a key or a saved file.

use super::{Bench, mean, median, report, time};
use std::hint::black_box;
use std::io;
use std::time::Duration;
use undercroft::bot::Bot;
use undercroft::look::Palette;
use undercroft::run::{Recorder, RunFile, Strictness, World};
use undercroft::sim::{Cheat, Command, Game};
use undercroft::viewer::{App, Key, Play, RunStore};
use undercroft::{Content, Dungeon, Scene, Size, Source};

pub fn run(bench: &Bench) {
    bot_turns(bench);
    whole_run(bench);
    frames(bench, "A key to a lit frame", "F");
    frames(bench, "The same, with the map revealed", "Fr");
    reloads(bench);
}

fn bot_turns(bench: &Bench) {
    let mut turns = 0.0;
    let seconds = time(|| {
        for seed in bench.seeds(0, 10) {
            let mut game = start(&bench.content, seed, 1);
            Bot::play(&mut game, |_, _| turns += 1.0).expect("the bot does not stall");
        }
    });
    report("A turn of the bot", seconds / turns, format!("{:.0} a second", turns / seconds));
}

/// A run that goes all the way down and back.
fn whole_run(bench: &Bench) {
    let mut game = start(&bench.content, bench.first_seed, 1);
    let mut recorder = Recorder::new(&game, Strictness::Relaxed);
    let no_harm = Command::Cheat(Cheat::Unharm);
    game.play(no_harm).expect("no level is built");
    recorder.record(no_harm, &game);
    Bot::play(&mut game, |game, command| recorder.record(command, game))
        .expect("the bot does not stall");
    recorder.flush();

    let read = || RunFile::read(recorder.bytes().to_vec(), "run").expect("it is read");
    let resume = |_| time(|| read().resume().expect("it resumes"));
    let work = format!("Resuming a run of {} turns", game.scene().turn);
    let megabytes = recorder.bytes().len() as f64 / 1e6;
    report(&work, median((0..7).map(resume).collect()), format!("{megabytes:.1} MB"));
    report("Verifying it", time(|| read().verify().expect("it verifies")), "");
}

/// Walking about, after some `first_keys`.
fn frames(bench: &Bench, work: &str, first_keys: &str) {
    let mut each = Vec::new();
    for (seed, depth) in bench.seeds(0, 26).zip(1..) {
        let mut play = play(start(&bench.content, seed, depth));
        for key in first_keys.chars() {
            play.press(Key::Char(key));
        }
        for key in "hhhjjjlllkkkuuubbbnnnyyy".repeat(4).chars() {
            each.push(time(|| {
                play.press(Key::Char(key));
                show(&mut play);
            }));
        }
    }
    each.sort_by(f64::total_cmp);
    report(work, mean(&each), format!("99% within {:.2} ms", 1e3 * each[each.len() * 99 / 100]));
}

fn reloads(bench: &Bench) {
    let seed = bench.first_seed;
    let mut saves = 0;
    let reload = Box::new(move || {
        saves += 1;
        let change = Source::from_text("change", &format!("[patch.player]\nhealth = {saves}"));
        let content = Content::load(&Source::builtin("dungeon").ok()?, &[change]).ok()?;
        Some(Ok(World::from(Dungeon::new(&content, seed))))
    });
    let mut play = play(start(&bench.content, seed, 12)).with_reload(reload);
    let reload_once = |_| {
        time(|| {
            play.tick(Duration::ZERO);
            show(&mut play);
        })
    };
    report("Reading the pack again, to a new frame", median((0..7).map(reload_once).collect()), "");
}

fn start(content: &Content, seed: u64, depth: u8) -> Game<World> {
    World::from(Dungeon::new(content, seed)).start(depth).expect("the level builds")
}

fn play(game: Game<World>) -> Play {
    Play::new(game, Strictness::Relaxed, Box::new(NoStore))
}

fn show(play: &mut Play) {
    for row in play.draw(Size::new(100, 34), Palette::Full).cells().rows() {
        black_box(Palette::Full.line(row));
    }
}

/// Runs are recorded, but kept nowhere.
struct NoStore;

impl RunStore for NoStore {
    fn write(&mut self, _: &Recorder) -> io::Result<()> {
        Ok(())
    }

    fn finish(&mut self, _: Recorder) -> io::Result<()> {
        Ok(())
    }

    fn place(&self) -> Option<String> {
        None
    }

    fn farewell(&self, _: &Scene) -> Option<String> {
        None
    }
}
