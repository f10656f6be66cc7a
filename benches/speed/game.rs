//! The game: the bot, run files, and the viewer's answer to a key or a saved file.

use super::{Bench, median, report, time};
use std::time::Duration;
use undercroft::internal::{App, Archive, Bot, Key, Palette, Play, Recorder, RunFile, World};
use undercroft::sim::{Cheat, Command, Game};
use undercroft::{Content, Dungeon, Size, Source};

fn start(content: &Content, seed: u64, depth: u8) -> Game<World> {
    World::from(Dungeon::new(content, seed)).start(depth).expect("the level builds")
}

pub fn run(bench: &Bench) {
    let mut turns = 0;
    let seconds = time(|| {
        for mut game in bench.seeds(0, 10).map(|seed| start(&bench.content, seed, 1)) {
            Bot::play(&mut game, |_, _| turns += 1).expect("the bot does not stall");
        }
    });
    report(
        "A turn of the bot",
        seconds / f64::from(turns),
        format!("{:.0} a second", f64::from(turns) / seconds),
    );
    whole_run(bench);
    frames(bench);
}

/// A run that goes all the way down and back.
fn whole_run(bench: &Bench) {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let (path, mut game) =
        (folder.path().join("whole.run"), start(&bench.content, bench.first_seed, 1));
    let mut recorder =
        Recorder::create(&path, &game, Default::default()).expect("the file is written");
    let mut record =
        |game: &Game<World>, command| recorder.record(command, game).expect("the file is written");
    game.play(Command::Cheat(Cheat::Unharm)).expect("no level is built");
    record(&game, Command::Cheat(Cheat::Unharm));
    Bot::play(&mut game, &mut record).expect("the bot does not stall");
    drop(recorder);
    let megabytes = path.metadata().expect("the file is there").len() as f64 / 1e6;
    let resume = median(
        (0..7).map(|_| time(|| drop(Recorder::resume(&path).expect("it resumes")))).collect(),
    );
    report(
        &format!("Resuming a run of {} turns", game.scene().turn),
        resume,
        format!("{megabytes:.1} MB"),
    );
    report(
        "Verifying it",
        time(|| drop(RunFile::read(&path).and_then(|run| run.verify()).expect("it verifies"))),
        "",
    );
}

fn frames(bench: &Bench) {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let play = |game, reload| {
        Play::new(game, None, Archive::in_folder(folder.path().into()), false, reload)
    };
    let show = |play: &mut Play| {
        play.draw(Size::new(100, 34), Palette::Full)
            .cells()
            .rows()
            .for_each(|row| drop(std::hint::black_box(Palette::Full.line(row))))
    };
    for (name, keys) in [("A key to a lit frame", "!"), ("The same, with the map revealed", "!r")] {
        let mut each = Vec::new();
        for (seed, depth) in bench.seeds(0, 26).zip(1..) {
            let mut play = play(start(&bench.content, seed, depth), None);
            keys.chars().for_each(|key| play.press(Key::Char(key)));
            for key in "hhhjjjlllkkkuuubbbnnnyyy".chars().cycle().take(96) {
                each.push(time(|| {
                    play.press(Key::Char(key));
                    show(&mut play);
                }));
            }
        }
        each.sort_by(f64::total_cmp);
        report(
            name,
            each.iter().sum::<f64>() / each.len() as f64,
            format!("99% within {:.2} ms", 1e3 * each[each.len() * 99 / 100]),
        );
    }
    let (seed, mut saves) = (bench.first_seed, 0);
    let reload = Box::new(move || {
        saves += 1;
        let change = Source::from_text("change", &format!("[patch.player]\nhealth = {saves}"));
        let content = Content::load(&Source::builtin("dungeon").ok()?, &[change]).ok()?;
        Some(Ok(World::from(Dungeon::new(&content, seed))))
    });
    let mut play = play(start(&bench.content, seed, 12), Some(reload));
    let mut reload = || {
        play.tick(Duration::ZERO);
        show(&mut play);
    };
    report(
        "Reading the pack again, to a new frame",
        median((0..7).map(|_| time(&mut reload)).collect()),
        "",
    );
}
