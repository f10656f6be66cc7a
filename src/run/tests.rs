//! Run files, written by the bot and read back.

use super::*;
use crate::bot::Bot;
use crate::level::sketch;
use crate::rng::Seed;
use crate::sim::{Cheat, Ending, Scene};
use std::fs;
use std::path::{Path, PathBuf};

const GAME: &str = include_str!("../../tests/packs/game.toml");

fn game(changes: &str, seed: u64) -> Game<World> {
    World::from(Dungeon::new(&sketch::content(&format!("{changes}\n{GAME}")), seed))
        .start(1)
        .unwrap()
}

/// All of a scene that is stored, but for its messages.
fn state(scene: &Scene) -> String {
    scene
        .content()
        .naming(|| serde_json::to_string(&(&scene.floor, &scene.player, scene.turn, &scene.ending)))
        .unwrap()
}

/// What a scene looks like.
fn looks(scene: &Scene) -> String {
    let creatures: Vec<_> = scene.floor.crowd.iter().map(|it| (it.id, &it.body, it.mood)).collect();
    scene
        .content()
        .naming(|| {
            serde_json::to_string(&(
                &scene.floor.level,
                &scene.floor.things,
                creatures,
                &scene.player,
                scene.turn,
            ))
        })
        .unwrap()
}

/// Has the bot play to the end, and never saves: the file is as a kill would leave it.
fn played(folder: &Path, seed: u64, mut watch: impl FnMut(&Game<World>)) -> (PathBuf, Game<World>) {
    let (path, mut game) = (folder.join(format!("{seed}.run")), game("", seed));
    let mut recorder = Recorder::create(&path, &game, Default::default()).unwrap();
    watch(&game);
    Bot::play(&mut game, |game, command| {
        recorder.record(command, game).unwrap();
        watch(game);
    })
    .unwrap();
    recorder.flush().unwrap();
    (path, game)
}

#[test]
fn a_run_verifies_resumes_and_plays_back_turn_for_turn() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 1..=3 {
        let mut seen = Vec::new();
        let (path, game) = played(folder.path(), seed, |game| seen.push(looks(game.scene())));
        let run = RunFile::read(&path).unwrap();
        let verdict = run.verify().unwrap();
        assert_eq!(
            (verdict.differs_at, verdict.is_marked, verdict.score),
            (None, false, game.scene().score())
        );
        assert_eq!(state(run.resume().unwrap().0.scene()), state(game.scene()));

        let mut reel = Reel::new(run).unwrap();
        for (step, wanted) in seen.iter().enumerate() {
            assert_eq!((reel.step as usize, &looks(&reel.scene)), (step, wanted));
            assert_eq!(reel.advance().unwrap(), step + 1 < seen.len());
        }
        for step in [seen.len() / 2, 1, seen.len() - 1] {
            reel.go_to_step(step as u32).unwrap();
            assert_eq!(looks(&reel.scene), seen[step]);
        }
        assert!(
            reel.go_to_depth(2).unwrap()
                && reel.scene.floor.level.depth == 2
                && !reel.go_to_depth(99).unwrap()
        );
    }
}

#[test]
fn a_file_cut_short_anywhere_resumes_and_comes_to_the_same_end() {
    let (folder, rng) = (tempfile::tempdir().unwrap(), &mut Seed(1).rng());
    let (path, whole) = played(folder.path(), 4, |_| ());
    let (bytes, run) = (fs::read(&path).unwrap(), RunFile::read(&path).unwrap());
    let records = run.records.iter().filter(|record| record.label.kind == record::Kind::Steps);
    let commands: Vec<_> = records
        .flat_map(|record| run.steps_in(record).unwrap())
        .map(|(command, _)| command)
        .collect();
    let start = run.records[1].packed.end;
    for _ in 0..6 {
        fs::write(&path, &bytes[..start + rng.below(bytes.len() - start)]).unwrap();
        let (mut recorder, mut game) = Recorder::resume(&path).unwrap();
        for &command in &commands[game.scene().turn as usize..] {
            assert!(game.play(command).unwrap());
            recorder.record(command, &game).unwrap();
        }
        recorder.save(&game).unwrap();
        assert_eq!(state(game.scene()), state(whole.scene()));
        let run = RunFile::read(&path).unwrap();
        assert_eq!(
            (run.verify().unwrap().differs_at, state(run.resume().unwrap().0.scene())),
            (None, state(whole.scene()))
        );
    }
}

#[test]
fn the_file_is_never_fifty_turns_behind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("5.run");
    played(folder.path(), 5, |game| {
        if game.scene().turn % 97 == 0 {
            let stored =
                record::index(&fs::read(&path).unwrap()).unwrap().last().unwrap().label.turn;
            assert!(game.scene().turn - stored < 50);
        }
    });
}

#[test]
fn a_damaged_or_newer_file_is_refused_and_left_as_it_is() {
    let (folder, rng) = (tempfile::tempdir().unwrap(), &mut Seed(2).rng());
    let (path, _) = played(folder.path(), 1, |_| ());
    let bytes = fs::read(&path).unwrap();
    let refusal = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        let why = Recorder::resume(&path).err().expect("it is refused").to_string();
        assert_eq!(fs::read(&path).unwrap(), bytes);
        why
    };
    for _ in 0..200 {
        let mut bytes = bytes.clone();
        let at = 17 + rng.below(bytes.len() - 17);
        bytes[at] ^= 1 << rng.below(8);
        assert!(refusal(&bytes).contains("damaged at byte"));
    }
    assert!(
        refusal(&[b"undercroft run 2", &bytes[16..]].concat()).contains("format 2, which is newer")
    );
    assert!(refusal(b"{}").contains("not a run file"));
}

#[test]
fn a_file_is_never_replaced_or_written_by_two() {
    let folder = tempfile::tempdir().unwrap();
    let (path, game) = (folder.path().join("a.run"), game("", 1));
    let first = Recorder::create(&path, &game, Default::default()).unwrap();
    assert!(Recorder::create(&path, &game, Default::default()).is_err());
    assert!(matches!(Recorder::resume(&path), Err(RunError::Busy)));
    drop(first);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_run_outlives_a_change_of_rules() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut played) = (folder.path().join("a.run"), game("", 2));
    let mut recorder = Recorder::create(&path, &played, Default::default()).unwrap();
    let mut bot = Bot::default();
    for turn in 0..300 {
        let command = bot.command(&played).unwrap();
        if played.play(command).unwrap() {
            // A rule that only the version which played it had.
            played.scene_mut().player.body.full += i32::from(turn == 40);
            recorder.record(command, &played).unwrap();
        }
    }
    recorder.save(&played).unwrap();
    drop(recorder);
    let run = RunFile::read(&path).unwrap();
    assert!(run.verify().unwrap().differs_at.is_some_and(|turn| (38..=41).contains(&turn)));
    let mut reel = Reel::new(run).unwrap();
    reel.go_to_turn(100).unwrap();
    assert_eq!((reel.scene.turn, reel.scene.player.body.full), (100, 61));
    assert_eq!(state(Recorder::resume(&path).unwrap().1.scene()), state(played.scene()));
}

#[test]
fn a_cheat_or_an_undo_marks_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let is_marked = |name: &str, meddle: &dyn Fn(&mut Recorder, &mut Game<World>)| {
        let (path, mut game) = (folder.path().join(name), game("", 1));
        let mut recorder = Recorder::create(&path, &game, Default::default()).unwrap();
        meddle(&mut recorder, &mut game);
        recorder.save(&game).unwrap();
        let verdict = RunFile::read(&path).unwrap().verify().unwrap();
        verdict.differs_at.is_none().then_some(verdict.is_marked)
    };
    let playing = |command| {
        move |recorder: &mut Recorder, game: &mut Game<World>| {
            game.play(command).unwrap();
            recorder.record(command, game).unwrap();
        }
    };
    assert_eq!(is_marked("a", &playing(Command::Rest)), Some(false));
    assert_eq!(is_marked("b", &playing(Command::Cheat(Cheat::Depth(3)))), Some(true));
    assert_eq!(is_marked("c", &|recorder, game| recorder.cut(game).unwrap()), Some(true));
}

/// This file must open in every later version. It is never written again.
#[test]
fn the_sample_of_format_1_resumes_and_plays_back() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/format-1.run");
    let run = RunFile::read(Path::new(sample)).unwrap();
    assert_eq!(
        (run.code.seed, run.world.content().pack.title.to_string()),
        (3, "the test pit".into())
    );
    let (game, _) = run.resume().unwrap();
    assert_eq!(
        (game.floors_left().count(), game.scene().player.has_goal(game.scene().content())),
        (7, true)
    );
    let mut reel = Reel::new(run).unwrap();
    while reel.advance().unwrap() {}
    assert_eq!((reel.scene.ending.clone(), reel.scene.score()), (Some(Ending::Won), 1080));
}
