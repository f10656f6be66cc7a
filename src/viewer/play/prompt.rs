//! The modes in which the game waits for an answer: a cell, or something typed.

use super::keys::{KeyAction, Question};
use super::{Mode, Play, Purpose};
use crate::ShareCode;
use crate::content::AnyId;
use crate::grid::Pos;
use crate::sim::{Cheat, Command};
use crate::viewer::{Key, describe, listing, sentence};

impl Play {
    /// Starts choosing a cell: at the nearest foe, if it is to be hit.
    pub(super) fn aim(&mut self, purpose: Purpose) {
        let scene = self.scene();
        let start = match purpose {
            Purpose::Throw(_) | Purpose::Zap(_) => {
                scene.foes_in_view().first().map(|foe| foe.body.at)
            }
            Purpose::Look | Purpose::Teleport | Purpose::Place(_) => None,
        };
        self.mode = Mode::Cursor(purpose, start.unwrap_or(scene.here()));
    }

    pub(super) fn move_cursor(&mut self, purpose: Purpose, at: Pos, key: Key) {
        match key {
            Key::Escape => {}
            Key::Char('?') => self.act(KeyAction::Help),
            Key::Enter | Key::Char('t' | '.') => self.choose_cell(purpose, at),
            Key::Click(spot) => match self.cell_at(spot) {
                Some(pos) => self.choose_cell(purpose, pos),
                None => self.mode = Mode::Cursor(purpose, at),
            },
            _ => {
                let card = (key == Key::Char('i')).then(|| describe::card_at(self.scene(), at));
                self.mode = match card.flatten() {
                    Some(card) => Mode::Menu(card.page()),
                    None => Mode::Cursor(purpose, listing::moved_cursor(self.scene(), at, key)),
                };
            }
        }
    }

    fn choose_cell(&mut self, purpose: Purpose, at: Pos) {
        let command = match purpose {
            Purpose::Look => {
                self.travel_to(at);
                return;
            }
            Purpose::Throw(slot) => Some(Command::Throw(slot, at)),
            Purpose::Zap(slot) => Some(Command::Zap(slot, at)),
            Purpose::Teleport => Some(Command::Cheat(Cheat::Teleport(at))),
            Purpose::Place(row) => placing(row, at).map(Command::Cheat),
        };
        if let Some(command) = command {
            self.obey(command);
        }
    }

    pub(super) fn answer(&mut self, question: Question, mut typed: String, key: Key) {
        match (key, question) {
            (Key::Escape, _) => {}
            (Key::Enter, Question::Seed) => self.go_to_seed(&typed),
            (Key::Enter, Question::Depth) => self.jump_to_typed(&typed),
            (Key::Enter, Question::Name) => match self.placeable(&typed).first() {
                Some(&row) => self.aim(Purpose::Place(row)),
                None => self.say("No tile, item or monster has such a name."),
            },
            _ => {
                key.edit(&mut typed);
                self.mode = Mode::Typing(question, typed);
            }
        }
    }

    fn go_to_seed(&mut self, typed: &str) {
        let local = self.game.source().share_code();
        match typed.parse::<ShareCode>().and_then(|code| code.agree(local)) {
            Ok(seed) => self.restart(seed),
            Err(cause) => self.say(sentence(&cause.to_string())),
        }
    }
}

/// The cheat that places a row, if it is a tile, an item or a monster.
fn placing(row: AnyId, at: Pos) -> Option<Cheat> {
    if let Some(tile) = row.typed() {
        Some(Cheat::Tile(tile, at))
    } else if let Some(item) = row.typed() {
        Some(Cheat::Item(item, at))
    } else {
        row.typed().map(|monster| Cheat::Monster(monster, at))
    }
}
