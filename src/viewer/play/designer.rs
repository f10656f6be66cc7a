//! The designer's side of the game: undo, other seeds and depths, placing things, and the
//! walkthrough.

use super::travel::Visit;
use super::{Mode, Play};
use crate::content::{Address, AnyId, ItemKind, Kind, MonsterKind, Tile};
use crate::proof::Guide;
use crate::run::World;
use crate::sim::{self, Cheat, Command, Frame, Game, LevelSource, RouteOptions};
use crate::viewer::menu::Menu;
use crate::viewer::screen::PLAIN;
use crate::viewer::{Choice, Key, sentence};

impl Play {
    /// Keeps the game as it was before a key, if the key changed it.
    pub(super) fn remember(&mut self, before: Game<World>) {
        /// How many cells' worth of earlier games are kept.
        const MOST_CELLS: usize = 1_000_000;
        // If the key started another run, that has yet to begin.
        if !self.recording.has_begun() {
            return;
        }
        let is_unchanged = before.address() == self.game.address()
            && Frame::between(before.scene(), self.scene()).is_idle(before.scene());
        if !is_unchanged {
            let mut cells = 0;
            self.history.retain(|earlier| {
                cells += earlier.scene().bulk();
                cells <= MOST_CELLS
            });
            self.history.push_front(before);
        }
    }

    pub(super) fn undo(&mut self) {
        let Some(game) = self.history.pop_front() else {
            self.say("There is nothing more to undo.");
            return;
        };
        self.read = game.scene().told;
        self.game = game;
        self.visit = Visit::default();
        self.game.scene_mut().player.is_marked = true;
        self.say(format!("Back to turn {}.", self.scene().turn));
        self.recording.note_change(&self.game);
    }

    pub(super) fn jump(&mut self, level: Address) {
        match self.game.source() {
            _ if level == self.game.address() => {}
            World::Level(_) => self.say("This file holds one level."),
            World::Dungeon(dungeon) if !dungeon.outline().contains(level) => {
                self.say(sentence(&dungeon.lack_of(level).to_string()));
            }
            World::Dungeon(_) => {
                self.obey(Command::Cheat(Cheat::Level(level)));
            }
        }
    }

    pub(super) fn jump_to_typed(&mut self, typed: &str) {
        let text = serde_json::Value::from(typed.trim());
        match self.scene().content().naming(|| serde_json::from_value(text)) {
            Ok(level) => self.jump(level),
            Err(_) => self.say("Type a depth, or a branch with a colon and a depth."),
        }
    }

    /// A new game. After an ending it starts from the top; otherwise at this depth, to compare.
    pub(super) fn restart(&mut self, seed: u64) {
        let level = if self.scene().ending.is_some() { 1.into() } else { self.game.address() };
        let mut game =
            match self.game.source().with_seed(seed).start_near(level, self.scene().content()) {
                Ok(game) => game,
                Err(error) => {
                    self.say(sentence(&error.to_string()));
                    return;
                }
            };
        if self.scene().player.is_all_seeing {
            let player = &mut game.scene_mut().player;
            player.is_all_seeing = true;
            player.is_marked = true;
        }
        self.switch_to(game);
        self.give_head_start();
        self.say(format!("This is seed {}.", self.game.source().share_code()));
    }

    /// Gives the player what the plan holds for the depths above theirs: its loot, and one prize of
    /// each vault.
    pub(super) fn give_head_start(&mut self) {
        let World::Dungeon(dungeon) = self.game.source() else { return };
        let mut finds = Vec::new();
        for page in (1..self.game.depth()).filter_map(|depth| dungeon.plan().page(depth)) {
            let loot = page.loot.iter().map(|&(goods, _)| goods);
            let prizes = page.vaults.iter().filter_map(|vault| Some(vault.prizes.first()?.1));
            finds.push(Vec::from_iter(loot.chain(prizes)));
        }
        if !finds.is_empty() {
            self.game.scene_mut().outfit(&finds);
            self.recording.note_change(&self.game);
            self.say("You have what a run would have found by now.");
        }
    }

    /// The tiles, items and monsters with some text in their names, best first.
    pub(super) fn placeable(&self, typed: &str) -> Vec<AnyId> {
        let content = self.scene().content();
        let typed = typed.trim().to_lowercase().replace(' ', "_");
        let key = |row: AnyId| content.info(row).key().to_lowercase();
        let mut rows = Vec::new();
        for row in content.rows() {
            let can_be_placed =
                [Tile::WORD, ItemKind::WORD, MonsterKind::WORD].contains(&row.word());
            if can_be_placed && format!("{}_{}", row.word(), key(row)).contains(&typed) {
                rows.push(row);
            }
        }
        rows.sort_by_cached_key(|&row| (!key(row).starts_with(&typed), key(row).len()));
        rows
    }

    /// Goes into a mode with the walkthrough of this level as it started. That marks the run.
    pub(super) fn consult_walkthrough(&mut self, mode: fn(Guide) -> Mode) {
        let Ok(Some(level)) = self.game.source().level_at(self.game.address()) else {
            self.say("There is no walkthrough.");
            return;
        };
        match level.walkthrough() {
            Ok(steps) => {
                self.obey(Command::Cheat(Cheat::Mark));
                self.mode = mode(Guide::new(steps, RouteOptions::default()));
            }
            Err(fault) => self.say(format!("There is no walkthrough: {fault}.")),
        }
    }

    /// Gives one command of the walkthrough, if it is being followed. Says whether it is.
    pub(super) fn follow_walkthrough(&mut self) -> bool {
        let Mode::Following(guide) = &mut self.mode else { return false };
        let scene = self.game.scene();
        let next = match sim::parry(scene) {
            Some(blow) if !scene.floor.is_restless() => Ok(Some(blow)),
            _ => guide.next(scene),
        };
        match next {
            Ok(Some(command)) => {
                let level = self.game.address();
                let is_done = self.obey(command);
                let must_stop = !is_done || self.game.address() != level;
                // The command may have ended the run, and so set a mode of its own.
                if must_stop && matches!(self.mode, Mode::Following(_)) {
                    self.mode = Mode::Play;
                }
            }
            Ok(None) => self.mode = Mode::Play,
            Err(cause) => {
                guide.skip();
                self.say(format!("A step is passed over: {cause}."));
            }
        }
        true
    }
}

pub(super) fn show_walkthrough(guide: Guide) -> Mode {
    let mut menu = Menu::new("Walkthrough");
    for (step, number) in guide.progress().0.iter().zip(1..) {
        menu.add_words(vec![(format!("{number:2}. {}", step.text), PLAIN)], 4);
    }
    menu.add_button(Key::Char('W'), "follow it", Choice::Key(Key::Char('W')));
    Mode::Menu(menu)
}
