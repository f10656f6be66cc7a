//! The modes in which the game waits for an answer: a cell, or something typed.

use super::keys::Question;
use super::{Mode, Play, Purpose};
use crate::ShareCode;
use crate::content::AnyId;
use crate::grid::Pos;
use crate::sim::{Cheat, Command};
use crate::viewer::{Key, sentence};

impl Play {
    /// Starts choosing a cell: at the nearest foe, if it is to be hit.
    pub(super) fn aim(&mut self, purpose: Purpose) {
        let scene = self.scene();
        let is_attack = matches!(purpose, Purpose::Throw(_) | Purpose::Zap(_));
        let start = match scene.foes_in_view().first() {
            Some(foe) if is_attack => foe.body.at,
            _ => scene.here(),
        };
        self.mode = Mode::Cursor(purpose, start);
    }

    pub(super) fn move_cursor(&mut self, purpose: Purpose, at: Pos, key: Key) {
        match key {
            Key::Escape => {}
            Key::Enter | Key::Char('t' | '.') => self.choose_cell(purpose, at),
            Key::Click(spot) => self.choose_cell(purpose, self.cell_at(spot).unwrap_or(at)),
            Key::Tab => self.mode = Mode::Cursor(purpose, self.next_in_view(at).unwrap_or(at)),
            _ => {
                let moved = key.cursor_step().map_or(at, |step| at + step);
                let is_on_map = self.scene().floor.level.size().contains(moved);
                self.mode = Mode::Cursor(purpose, if is_on_map { moved } else { at });
            }
        }
    }

    /// The creature or item in view that comes after the one at a cell: creatures first, and of
    /// each the nearest first.
    fn next_in_view(&self, at: Pos) -> Option<Pos> {
        let scene = self.scene();
        let floor = &scene.floor;
        let creatures = floor.crowd.iter().filter(|creature| scene.sees(creature));
        let mut creatures = Vec::from_iter(creatures.map(|creature| creature.body.at));
        let mut items = Vec::from_iter(floor.things.iter().map(|&(at, _)| at));
        for cells in [&mut creatures, &mut items] {
            cells.retain(|&pos| floor.sight.has(pos));
            cells.sort_by_key(|&pos| (pos.distance_squared(scene.here()), pos));
        }
        let all = [creatures, items].concat();
        let next = all.iter().rposition(|&pos| pos == at).map_or(0, |nth| nth + 1);
        all.get(next).or(all.first()).copied()
    }

    fn choose_cell(&mut self, purpose: Purpose, at: Pos) {
        let command = match purpose {
            Purpose::Look => {
                self.travel(at);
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
            (Key::Enter, Question::Depth) => self.jump(typed.trim().parse().unwrap_or(0)),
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

    /// Moves through the earlier messages.
    pub(super) fn scroll(&mut self, back: usize, key: Key) {
        if let Some(Pos { x: 0, y }) = key.step() {
            let back = back.saturating_add_signed(-y as isize);
            self.mode = Mode::Messages(back.min(self.scene().messages.len()));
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
