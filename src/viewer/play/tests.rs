//! What the game keeps through a reload, and through a store that fails.

use super::{Play, RunStore};
use crate::Dungeon;
use crate::level::sketch;
use crate::run::{Recorder, RunFile, Strictness, World};
use crate::sim::{Cheat, Command, Floor, Game, Scene};
use crate::viewer::{App, Key};
use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::time::Duration;

/// Keeps runs in memory. Clones share them.
#[derive(Clone, Default)]
pub struct MemoryStore(Rc<RefCell<Stored>>);

#[derive(Default)]
struct Stored {
    runs: Vec<Vec<u8>>,
    finished: usize,
    is_full: bool,
}

impl MemoryStore {
    pub fn count(&self) -> usize {
        self.0.borrow().runs.len()
    }

    pub fn bytes(&self, nth: usize) -> Vec<u8> {
        self.0.borrow().runs[nth].clone()
    }

    pub fn run(&self, nth: usize) -> RunFile {
        RunFile::read(self.bytes(nth), "run").unwrap()
    }
}

impl RunStore for MemoryStore {
    fn write(&mut self, run: &Recorder) -> io::Result<()> {
        let stored = &mut *self.0.borrow_mut();
        if stored.is_full {
            return Err(io::Error::other("the disk is full"));
        }
        stored.runs.truncate(stored.finished);
        stored.runs.push(run.bytes().to_vec());
        Ok(())
    }

    fn finish(&mut self, run: Recorder) -> io::Result<()> {
        self.write(&run)?;
        self.0.borrow_mut().finished += 1;
        Ok(())
    }

    fn place(&self) -> Option<String> {
        (self.count() > self.0.borrow().finished).then(|| format!("run {}", self.count()))
    }

    fn farewell(&self, _: &Scene) -> Option<String> {
        self.place()
    }
}

pub fn play_of(game: Game<World>) -> Play {
    Play::new(game, Strictness::Relaxed, Box::new(MemoryStore::default()))
}

pub fn play_in(world: World) -> Play {
    play_of(world.start(1).unwrap())
}

fn world(changes: &str) -> World {
    let game = include_str!("../../../tests/packs/game.toml");
    World::from(Dungeon::new(&sketch::content(&format!("{changes}\n{game}")), 5))
}

fn start(changes: &str) -> (Play, MemoryStore) {
    let store = MemoryStore::default();
    let game = world(changes).start(1).unwrap();
    (Play::new(game, Strictness::Relaxed, Box::new(store.clone())), store)
}

fn press(play: &mut Play, keys: &str) {
    for key in keys.chars() {
        play.press(Key::Char(key));
    }
}

fn reload(play: &mut Play, changes: &str) {
    let mut saved = Some(Ok(world(changes)));
    play.reload = Some(Box::new(move || saved.take()));
    play.tick(Duration::ZERO);
}

fn last_message(play: &Play) -> String {
    play.scene().messages.back().unwrap().to_string()
}

fn pack(play: &Play) -> Vec<String> {
    let scene = play.scene();
    scene.player.pack.iter().map(|thing| thing.goods.name(scene.content())).collect()
}

/// Gives the player something that no starting kit holds.
fn add_to_pack(play: &mut Play, item: &str) {
    let kind = play.scene().content().items.find(item).unwrap();
    play.obey(Command::Cheat(Cheat::Item(kind, play.scene().here())));
    assert!(play.obey(Command::Take));
}

fn explored(floor: &Floor) -> usize {
    floor.level.size().rect().cells().filter(|&pos| floor.memory[pos].is_some()).count()
}

const TRINKETS: &str = "
    item.lantern = { category = 'weapon' }
    item.whistle = { category = 'weapon' }
    state.dizzy = {}";
const RENAMED: &str = "
    item.lamp = { category = 'weapon' }
    item.whistle = { category = 'weapon' }";

#[test]
fn a_reload_keeps_all_that_still_exists_and_names_the_rest() {
    let (mut play, _) = start(TRINKETS);
    add_to_pack(&mut play, "lantern");
    add_to_pack(&mut play, "whistle");
    let dizzy = play.scene().content().states.find("dizzy").unwrap();
    let player = &mut play.game.scene_mut().player;
    player.body.states.insert(dizzy, 100);
    player.kills = 7;
    let mut kept = pack(&play);
    kept.retain(|name| name != "lantern");

    reload(&mut play, RENAMED);
    assert_eq!(last_message(&play), "Reloaded. Gone from the tables: dizzy, lantern.");
    assert_eq!((pack(&play), play.scene().player.kills), (kept, 7));
}

#[test]
fn a_change_that_is_taken_back_before_the_next_move_costs_nothing() {
    let (mut play, _) = start(TRINKETS);
    add_to_pack(&mut play, "lantern");
    let before = pack(&play);
    reload(&mut play, RENAMED);
    reload(&mut play, TRINKETS);
    assert_eq!(pack(&play), before);
}

const REPAINTED: &str = "[patch.tile.floor]\ntext = 'New floor.'";

#[test]
fn loot_of_this_level_stays_in_the_pack_and_off_the_floor() {
    let (mut play, _) = start("");
    let things = &play.scene().floor.things;
    let (at, _) = *things.iter().find(|(_, thing)| thing.home.is_none() && !thing.is_prop).unwrap();
    play.obey(Command::Cheat(Cheat::Teleport(at)));
    assert!(play.obey(Command::Take));
    let before = (pack(&play), play.scene().floor.things.len());
    reload(&mut play, REPAINTED);
    assert_eq!((pack(&play), play.scene().floor.things.len()), before);
}

#[test]
fn a_reload_keeps_the_map_of_every_depth_unless_its_walls_have_moved() {
    let (mut play, _) = start("");
    play.obey(Command::Cheat(Cheat::Unharm));
    press(&mut play, "xxxxxx]xxxxxx");
    let maps = |play: &Play| {
        [explored(&play.scene().floor), explored(play.game.floors_left().next().unwrap())]
    };
    let before = maps(&play);
    reload(&mut play, REPAINTED);
    assert_eq!(maps(&play), before);

    let mut other = play.game.source().with_seed(6).start(2).unwrap();
    other.carry_over(&play.game);
    assert_eq!(explored(other.floors_left().next().unwrap()), 0);
}

#[test]
fn after_a_full_disk_saving_or_quitting_stores_the_whole_run_unmarked() {
    for key in ["S", "Q"] {
        let (mut play, store) = start("");
        press(&mut play, &"z".repeat(30));
        store.0.borrow_mut().is_full = true;
        press(&mut play, &"z".repeat(60));
        press(&mut play, "S");
        assert_eq!(last_message(&play), "NOT saved: the disk is full.");

        store.0.borrow_mut().is_full = false;
        press(&mut play, key);
        let verdict = store.run(0).verify().unwrap();
        assert_eq!((verdict.turns, verdict.is_marked, verdict.differs_at), (90, false, None));
        assert_eq!(store.count(), 1);
    }
}

#[test]
fn quitting_asks_first_if_the_run_cannot_be_saved() {
    let (mut play, store) = start("");
    store.0.borrow_mut().is_full = true;
    press(&mut play, "zQ");
    assert!(!play.has_quit());
    press(&mut play, "Q");
    assert!(play.has_quit() && play.close().ends_with("could not be saved."));
}

#[test]
fn an_undo_stores_no_floor_again() {
    let (mut play, store) = start("");
    play.obey(Command::Cheat(Cheat::Unharm));
    press(&mut play, "]]]]]]]zzzzzzzzzzS");
    let before = store.bytes(0).len();
    press(&mut play, "zS");
    let snapshot = store.bytes(0).len() - before;
    press(&mut play, "----------");
    assert!(store.bytes(0).len() - before < 13 * snapshot);

    // Back up the stairs, so that floors which were left are in play again.
    press(&mut play, "---]]");
    play.close();
    let resumed = store.run(0).resume().unwrap().game;
    assert_eq!(resumed.floors_left().count(), play.game.floors_left().count());
    assert_eq!(store.run(0).verify().unwrap().differs_at, None);
}
