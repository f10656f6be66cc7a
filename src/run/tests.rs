//! Run files, written by the bot and read back.

use super::*;
use crate::Dungeon;
use crate::bot::Bot;
use crate::level::sketch;
use crate::rng::Seed;
use crate::sim::{Cheat, Ending, Game, Scene};

const GAME: &str = include_str!("../../tests/packs/game.toml");

fn game(seed: u64) -> Game<World> {
    World::from(Dungeon::new(&sketch::content(GAME), seed)).start(1).unwrap()
}

fn read(bytes: &[u8]) -> RunFile {
    RunFile::read(bytes.to_vec(), "run").unwrap()
}

/// All of a scene that is stored, but for its messages.
fn state(scene: &Scene) -> String {
    let stored = (&scene.floor, &scene.player, scene.turn, &scene.ending);
    scene.content().naming(|| serde_json::to_string(&stored)).unwrap()
}

/// What a scene looks like.
fn looks(scene: &Scene) -> String {
    let floor = &scene.floor;
    let creatures = Vec::from_iter(floor.crowd.iter().map(|it| (it.id, &it.body, it.mood)));
    let shown = (&floor.level, &floor.things, creatures, &scene.player, scene.turn);
    scene.content().naming(|| serde_json::to_string(&shown)).unwrap()
}

/// Has the bot play to the end, with no last snapshot: the bytes are as a kill would leave them.
fn played(seed: u64, mut watch: impl FnMut(&Game<World>, &Recorder)) -> (Vec<u8>, Game<World>) {
    let mut game = game(seed);
    let mut recorder = Recorder::new(&game, Strictness::Relaxed);
    watch(&game, &recorder);
    Bot::play(&mut game, |game, command| {
        recorder.record(command, game);
        watch(game, &recorder);
    })
    .unwrap();
    recorder.flush();
    (recorder.bytes().to_vec(), game)
}

#[test]
fn a_run_verifies_resumes_and_plays_back_turn_for_turn() {
    for seed in 1..=3 {
        let mut seen = Vec::new();
        let (bytes, game) = played(seed, |game, _| seen.push(looks(game.scene())));
        let run = read(&bytes);
        let verdict = run.verify().unwrap();
        assert_eq!(
            (verdict.differs_at, verdict.is_marked, verdict.score),
            (None, false, game.scene().score())
        );
        assert_eq!(state(run.resume().unwrap().game.scene()), state(game.scene()));

        let mut cursor = ReplayCursor::new(run).unwrap();
        for (step, wanted) in seen.iter().enumerate() {
            assert_eq!((cursor.step as usize, &looks(&cursor.scene)), (step, wanted));
            assert_eq!(cursor.advance().unwrap(), step + 1 < seen.len());
        }
        for step in [seen.len() / 2, 1, seen.len() - 1] {
            cursor.go_to_step(step as u32).unwrap();
            assert_eq!(looks(&cursor.scene), seen[step]);
        }
        assert!(cursor.go_to_depth(2).unwrap());
        assert_eq!(cursor.scene.floor.level.depth, 2);
        assert!(!cursor.go_to_depth(99).unwrap());
    }
}

#[test]
fn a_file_cut_short_or_zeroed_anywhere_resumes_unmarked_and_comes_to_the_same_end() {
    let (bytes, whole) = played(4, |_, _| ());
    let run = read(&bytes);
    let mut commands = Vec::new();
    for record in run.records.iter().filter(|record| record.label.kind == record::RecordKind::Steps)
    {
        commands.extend(run.steps_in(record).unwrap().into_iter().map(|(command, _)| command));
    }
    let start = run.records[1].packed.end;
    let mut rng = Seed(1).rng();
    for round in 0..9 {
        let at = start + rng.below(bytes.len() - start - 600);
        let mut harmed = bytes.clone();
        match round % 3 {
            0 => harmed.truncate(at),
            1 => harmed[at..].fill(0),
            _ => harmed[at..at + 512].fill(0),
        }
        let run = read(&harmed);
        let is_zeroed = round % 3 > 0;
        assert_eq!((run.damage.is_some(), run.verify().is_err()), (is_zeroed, is_zeroed));

        let Resumed { mut game, mut recorder } = run.resume().unwrap();
        for &command in &commands[game.scene().turn as usize..] {
            assert!(game.play(command).unwrap());
            recorder.record(command, &game);
        }
        recorder.snapshot(&game);
        let run = read(recorder.bytes());
        let verdict = run.verify().unwrap();
        assert_eq!((verdict.differs_at, verdict.is_marked), (None, false));
        assert_eq!(state(run.resume().unwrap().game.scene()), state(whole.scene()));
    }
}

#[test]
fn resuming_a_saved_run_adds_nothing_to_it() {
    let (bytes, _) = played(1, |_, _| ());
    let resave = |bytes: &[u8]| {
        let Resumed { game, mut recorder } = read(bytes).resume().unwrap();
        recorder.snapshot(&game);
        recorder.bytes().to_vec()
    };
    let saved = resave(&bytes);
    assert!(resave(&saved) == saved);
}

#[test]
fn the_file_is_never_fifty_turns_behind() {
    played(5, |game, recorder| {
        if game.scene().turn % 97 == 0 {
            let records = record::index(recorder.bytes()).unwrap().records;
            assert!(game.scene().turn - records.last().unwrap().label.turn < 50);
        }
    });
}

#[test]
fn a_file_that_is_damaged_in_its_midst_or_newer_is_refused() {
    let (bytes, _) = played(1, |_, _| ());
    let refusal = |bytes: Vec<u8>| RunFile::read(bytes, "run").err().unwrap().to_string();
    let last_record = read(&bytes).last_record().packed.start - 22;
    let mut rng = Seed(2).rng();
    for _ in 0..200 {
        let mut bytes = bytes.clone();
        bytes[17 + rng.below(last_record - 17)] ^= 1 << rng.below(8);
        assert!(refusal(bytes).contains("damaged at byte"));
    }
    let newer = [b"undercroft run 3", &bytes[16..]].concat();
    assert!(refusal(newer).contains("format 3, which is newer"));
    assert!(refusal(b"{}".into()).contains("not a run file"));
}

#[test]
fn a_run_outlives_a_change_of_rules() {
    let mut played = game(2);
    let mut recorder = Recorder::new(&played, Strictness::Relaxed);
    let mut bot = Bot::default();
    for turn in 0..300 {
        let command = bot.command(&played).unwrap();
        if played.play(command).unwrap() {
            // A rule that only the version which played it had.
            played.scene_mut().player.body.full += i32::from(turn == 40);
            recorder.record(command, &played);
        }
    }
    recorder.snapshot(&played);
    let run = read(recorder.bytes());
    assert!(run.verify().unwrap().differs_at.is_some_and(|turn| (38..=41).contains(&turn)));
    assert_eq!(state(run.resume().unwrap().game.scene()), state(played.scene()));
    let mut cursor = ReplayCursor::new(run).unwrap();
    cursor.go_to_turn(100).unwrap();
    assert_eq!((cursor.scene.turn, cursor.scene.player.body.full), (100, 61));
}

#[test]
fn a_cheat_or_an_undo_marks_the_run() {
    let is_marked_by = |command: Option<Command>| {
        let mut game = game(1);
        let mut recorder = Recorder::new(&game, Strictness::Relaxed);
        match command {
            Some(command) => {
                game.play(command).unwrap();
                recorder.record(command, &game);
            }
            None => recorder.cut(&game),
        }
        recorder.snapshot(&game);
        let verdict = read(recorder.bytes()).verify().unwrap();
        assert_eq!(verdict.differs_at, None);
        verdict.is_marked
    };
    assert!(!is_marked_by(Some(Command::Rest)));
    assert!(is_marked_by(Some(Command::Cheat(Cheat::Depth(3)))));
    assert!(is_marked_by(None));
}

/// This file must open in every later version. It is never written again.
#[test]
fn the_sample_of_format_1_resumes_and_plays_back() {
    let run = read(include_bytes!("../../tests/samples/format-1.run"));
    let title = run.world.content().pack.title.to_string();
    assert_eq!((run.code.seed, &*title), (3, "the test pit"));
    let game = run.resume().unwrap().game;
    assert_eq!(game.floors_left().count(), 7);
    assert!(game.scene().player.has_goal(game.scene().content()));
    let mut cursor = ReplayCursor::new(run).unwrap();
    cursor.go_to_step(u32::MAX).unwrap();
    assert_eq!((cursor.scene.ending.clone(), cursor.scene.score()), (Some(Ending::Won), 1080));
}
