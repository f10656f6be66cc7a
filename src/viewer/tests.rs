//! The viewer, driven by keys and read from its own grid.

use super::*;
use crate::level::sketch;
use crate::rng::Seed;
use crate::run::{ReplayCursor, Resumed, Strictness};
use crate::{Dungeon, Pos};
use play::tests::MemoryStore;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

fn dungeon(changes: &str) -> Dungeon {
    let game_rows = include_str!("../../tests/packs/game.toml");
    Dungeon::new(&sketch::content(&format!("{changes}\n{game_rows}")), 5)
}

pub fn world(changes: &str) -> World {
    World::from(dungeon(changes))
}

fn start(strictness: Strictness) -> (Play, MemoryStore) {
    let store = MemoryStore::default();
    let play = Play::new(world("").start(1).unwrap(), strictness, Box::new(store.clone()));
    (play, store)
}

/// Presses keys, and gives the screen. A line break is Enter.
pub fn press(app: &mut dyn App, keys: &str, size: Size) -> String {
    for typed in keys.chars() {
        app.press(match typed {
            '\n' => Key::Enter,
            '\t' => Key::Tab,
            typed => Key::Char(typed),
        });
    }
    let screen = app.draw(size, Palette::Plain);
    screen.cells().rows().map(|row| Palette::Plain.line(row) + "\n").collect()
}

#[track_caller]
pub fn check(app: &mut dyn App, keys: &str, wanted: &[&str]) {
    let screen = press(app, keys, FULL_SIZE);
    assert!(wanted.iter().all(|text| screen.contains(text)), "{wanted:?}\n{screen}");
}

/// Where some text first shows on a full screen.
#[track_caller]
pub fn spot_of(app: &mut dyn App, text: &str) -> Pos {
    let screen = press(app, "", FULL_SIZE);
    let found = screen.lines().zip(0..).find_map(|(line, y)| Some((line.split_once(text)?.0, y)));
    let (before, y) = found.unwrap_or_else(|| panic!("no `{text}` on:\n{screen}"));
    Pos::new(before.chars().count() as i32, y)
}

#[track_caller]
pub fn click_on(app: &mut dyn App, text: &str) {
    let spot = spot_of(app, text);
    app.press(Key::Click(spot));
}

type Mailbox = Rc<RefCell<Option<Result<World, ReloadError>>>>;

/// A reload that gives whatever is put in its box.
fn mailbox() -> (Reload, Mailbox) {
    let news = Rc::new(RefCell::new(None));
    let own = news.clone();
    (Box::new(move || own.take()), news)
}

#[test]
fn the_smallest_screen_shows_the_player_the_code_the_pack_and_what_is_underfoot() {
    let screen = press(&mut start(Strictness::Relaxed).0, "", SMALLEST_SIZE);
    for wanted in
        ["@", &world("").share_code().to_string(), "from frozen", "Bare floor.", "Depth 1", "60/60"]
    {
        assert!(screen.contains(wanted), "{wanted}\n{screen}");
    }
}

#[test]
fn the_help_fits_the_smallest_screen() {
    let screen = press(&mut start(Strictness::Relaxed).0, "?", SMALLEST_SIZE);
    for (.., text) in [play::keys::PLAYERS, play::keys::KEEPERS, play::keys::DESIGNERS].concat() {
        assert!(screen.contains(text), "{text}\n{screen}");
    }
}

#[test]
fn a_strict_run_is_still_strict_when_it_is_resumed() {
    let (mut play, store) = start(Strictness::Strict);
    check(&mut play, "zr", &["keys are off"]);
    play.close();
    let Resumed { game, recorder } = store.run(0).resume().unwrap();
    let mut play = Play::resume(game, recorder, Box::new(store));
    assert!(!press(&mut play, "r", FULL_SIZE).contains("marked"));
}

#[test]
fn a_long_origin_is_cut_between_its_parts() {
    for (origin, shown) in [
        ("/home/someone/undercroft/data/dungeon", "undercroft/data/dungeon"),
        ("the definitions in a_level.tmx", "in a_level.tmx"),
        ("built-in dungeon", "built-in dungeon"),
    ] {
        assert_eq!(status::seed_and_origin(world("").share_code(), origin)[3].0, shown);
    }
}

#[test]
fn designers_keys_change_the_depth_and_the_seed_and_mark_the_run() {
    let cases = [
        ("]]", "Depth 3  marked  seed 5@"),
        ("]][", "Depth 2 "),
        ("[", "Depth 1  seed"),
        ("D7\n", "Depth 7"),
        ("{", "seed 4@"),
        ("C77\n", "seed 77@"),
        ("C77@000000\n", "seed 5@"),
        ("]-", "Depth 1  marked"),
        ("Pogre\nk\n", "O ogre"),
    ];
    for (keys, wanted) in cases {
        check(&mut start(Strictness::Relaxed).0, keys, &[wanted]);
    }
    check(&mut start(Strictness::Strict).0, "]", &["Depth 1  seed", "keys are off"]);
}

#[test]
fn shift_with_a_digit_runs_and_is_no_designers_key_on_any_common_layout() {
    for shifted in "!@#$%^&*()\"£§·№¤/=+ç;:?".chars() {
        assert_eq!(play::keys::designers(Key::Char(shifted)), None, "{shifted}");
    }
    for (digit, letter) in "!@#$^&*(".chars().zip("BJNHLYKU".chars()) {
        let screen =
            |key: char| press(&mut start(Strictness::Relaxed).0, &key.to_string(), FULL_SIZE);
        assert_eq!(screen(digit), screen(letter));
    }
}

#[test]
fn pasted_text_goes_only_into_a_line_that_is_being_typed() {
    let (mut play, _) = start(Strictness::Relaxed);
    let before = press(&mut play, "", FULL_SIZE);
    play.paste("rF]zQ");
    assert_eq!(press(&mut play, "", FULL_SIZE), before);
    press(&mut play, "C", FULL_SIZE);
    play.paste("77\nr");
    check(&mut play, "", &["Enter: 77_"]);
    check(&mut play, "\n", &["seed 77@"]);
}

#[test]
fn following_the_walkthrough_wins_the_game_and_the_run_plays_back() {
    let (mut play, store) = start(Strictness::Relaxed);
    press(&mut play, "rF", FULL_SIZE);
    for _ in 0..8 {
        press(&mut play, "W", FULL_SIZE);
        for _ in 0..2000 {
            play.tick(Duration::ZERO);
        }
    }
    press(&mut play, &"<".repeat(400), FULL_SIZE);
    check(&mut play, "", &["You have escaped", "Score 1080", "marked"]);

    let mut playback = Playback::new(ReplayCursor::new(store.run(0)).unwrap());
    check(&mut playback, "t30\n", &["turn 30 of"]);
    check(&mut playback, "llh", &["turn 31 of", "paused"]);
    check(&mut playback, "d6\n", &["Depth 6"]);
    check(&mut playback, "$", &["You have escaped"]);
}

#[test]
fn to_quit_straight_after_a_reload_saves_the_run() {
    let (reload, news) = mailbox();
    let (play, _) = start(Strictness::Relaxed);
    let mut play = play.with_reload(reload);
    press(&mut play, "z", FULL_SIZE);
    news.replace(Some(Ok(world("[patch.tile.floor]\ntext = 'New floor.'"))));
    play.tick(Duration::ZERO);
    assert!(play.close().contains("run 2"));
}

#[test]
fn a_reload_goes_on_in_a_marked_copy_and_a_broken_file_keeps_the_level() {
    let (reload, news) = mailbox();
    let (play, store) = start(Strictness::Relaxed);
    let mut play = play.with_reload(reload);
    let is_player = |line: &str| line.chars().skip(21).position(|c| c == '@');
    let place = |screen: String| screen.lines().map(is_player).take(32).collect::<Vec<_>>();
    let before = place(press(&mut play, "xxS", FULL_SIZE));
    let first = store.bytes(0);

    news.replace(Some(Err(ReloadError::Other("no such thing".into()))));
    assert!(play.tick(Duration::ZERO));
    check(&mut play, "", &["error: no such thing", "files broken"]);
    news.replace(Some(Ok(world("[patch.tile.floor]\ntext = 'New floor.'"))));
    play.tick(Duration::ZERO);
    check(&mut play, "", &["Reloaded.", "marked"]);
    assert_eq!(place(press(&mut play, "", FULL_SIZE))[3..], before[3..]);

    press(&mut play, "zQ", FULL_SIZE);
    play.close();
    assert_eq!(store.bytes(0), first);
    let verdict = store.run(1).verify().unwrap();
    assert_eq!((verdict.is_marked, verdict.differs_at), (true, None));
}

#[test]
fn a_step_into_lava_asks_first() {
    let game = World::Level(Arc::new(sketch::level("##### #<.!# #####"))).start(0).unwrap();
    let mut play = Play::new(game, Strictness::Relaxed, Box::new(MemoryStore::default()));
    check(&mut play, "l", &["Step into the lava?"]);
    check(&mut play, "y", &["health 30/30"]);
    check(&mut play, "l\nz", &["You died at depth 2: lava"]);
}

#[test]
fn the_inspector_steps_both_ways_and_names_the_row_behind_a_cell() {
    let mut inspector = Inspector::new(dungeon(""), 3, None);
    check(&mut inspector, "", &["finished, and proved"]);
    check(&mut inspector, "0..", &["Placed room `", "(frozen:", "step 3 of"]);
    check(&mut inspector, ">>,", &["loops"]);
    check(&mut inspector, "$t", &["Lottery tickets", "11"]);
    check(&mut inspector, "w", &["Take the down"]);
    check(&mut inspector, "0$l", &["stage: ", "tile `"]);
}

#[test]
fn no_key_or_size_breaks_any_of_them() {
    const KEYS: &[u8] = b"hjklyubnHJKLhjklszZx<>rF!#[]{}~giatdeM;TP-wWD0.,$cm ?1avG\\sp";
    let (mut play, store) = start(Strictness::Relaxed);
    let rng = &mut Seed(1).rng();
    let mut mash = |app: &mut dyn App| {
        for nth in 0..1500 {
            let spot = FULL_SIZE.rect().pick(rng);
            let key = Key::Char(KEYS[rng.below(KEYS.len())].into());
            let others = [Key::Enter, Key::Tab, Key::Escape, Key::Hover(spot), Key::Click(spot)];
            // Four times in nine, it is the character.
            app.press(rng.below(9).checked_sub(4).map_or(key, |other| others[other]));
            if nth % 50 == 0 {
                app.paste("1é\u{202e}\n2");
            }
            app.tick(Duration::from_millis(20 * nth));
            let size = Size::new(rng.between(0, 130), rng.between(0, 40));
            let palette = if rng.chance(50) { Palette::Full } else { Palette::Plain };
            assert_eq!(app.draw(size, palette).cells().size(), size);
        }
        app.close();
    };
    mash(&mut play);
    mash(&mut Inspector::new(dungeon(""), 3, None));
    for nth in 0..store.count() {
        assert_eq!(store.run(nth).verify().unwrap().differs_at, None);
    }
    mash(&mut Playback::new(ReplayCursor::new(store.run(0)).unwrap()));
}

pub fn play_drawn(level: crate::Level) -> Play {
    play::tests::play_of(World::from(level).start(2).unwrap())
}

#[test]
fn shared_keys_go_by_one_name() {
    use crate::level::{ItemId, Trigger};
    let level = sketch::level("####### <.kk.G> #######");
    assert!(level.label(ItemId(1)).tag.is_some());
    let (items, cells) = (vec![ItemId(0), ItemId(1)], vec![sketch::pos([5, 1])]);
    let level = level.wired(Trigger::Use { items, cells, is_kept: false }, Vec::new());
    assert_eq!(level.label(ItemId(1)).tag, None);
}
