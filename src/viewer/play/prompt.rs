//! The modes in which the game waits for an answer: an item, a cell, or something typed.

use super::keys::{self, Action, Question, Verb};
use super::{Mode, Play, Purpose};
use crate::ShareCode;
use crate::content::Effect;
use crate::grid::Pos;
use crate::sim::{Cheat, Command};
use crate::viewer::{Key, sentence};

/// The letters that name the things in the pack.
pub const SLOTS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

impl Play {
    pub(super) fn scroll(&mut self, back: usize, key: Key) {
        if let Some(Pos { x: 0, y }) = key.step() {
            self.mode = Mode::Messages(
                back.saturating_add_signed(-y as isize).min(self.scene().messages.len()),
            );
        }
    }

    /// Whether a verb makes sense for an item.
    pub(super) fn suits(&self, verb: Verb, slot: usize) -> bool {
        let (content, thing) = (self.scene().content(), &self.scene().player.pack[slot]);
        let kind = &content[thing.goods.kind];
        match verb {
            Verb::Look | Verb::Drop | Verb::Throw => true,
            Verb::Apply => {
                !kind.applied.is_empty() || !kind.zapped.is_empty() || kind.nutrition.0 > 0
            }
            Verb::Equip => content[kind.category].slots.0 > 0,
            Verb::Receive(used) => used != slot && thing.can_be_enchanted(content),
        }
    }

    pub(super) fn choose_item(&mut self, verb: Verb, key: Key) {
        let slot = if let Key::Char(c) = key { SLOTS.find(c) } else { None };
        if let Some(slot) = slot.filter(|&slot| slot < self.scene().player.pack.len()) {
            self.handle(verb, slot);
        }
    }

    /// From an item's own panel, the key of any verb acts on it.
    pub(super) fn use_item(&mut self, slot: usize, key: Key) {
        match keys::players(key) {
            Some(Action::Choose(verb)) if verb != Verb::Look => self.handle(verb, slot),
            _ => self.mode = Mode::Pack(Verb::Look),
        }
    }

    fn handle(&mut self, verb: Verb, slot: usize) {
        let kind = &self.scene().content()[self.scene().player.pack[slot].goods.kind];
        let command = match verb {
            Verb::Look => return self.mode = Mode::Item(slot),
            Verb::Throw => return self.aim(Purpose::Throw(slot)),
            Verb::Apply if !kind.zapped.is_empty() => return self.aim(Purpose::Zap(slot)),
            Verb::Apply
                if kind.applied.iter().any(|effect| matches!(effect, Effect::Enchant(_))) =>
            {
                return self.mode = Mode::Pack(Verb::Receive(slot));
            }
            Verb::Apply => Command::Apply(slot),
            Verb::Receive(used) => Command::ApplyTo(used, slot),
            Verb::Equip => Command::Equip(slot),
            Verb::Drop => Command::Drop(slot),
        };
        self.obey(command);
    }

    /// Starts choosing a cell: at the nearest foe, if it is to be hit.
    pub(super) fn aim(&mut self, purpose: Purpose) {
        let foes = self.scene().foes_in_view();
        let foe = foes.first().filter(|_| matches!(purpose, Purpose::Throw(_) | Purpose::Zap(_)));
        self.mode = Mode::Cursor(purpose, foe.map_or(self.scene().here(), |foe| foe.body.at));
    }

    pub(super) fn move_cursor(&mut self, purpose: Purpose, at: Pos, key: Key) {
        let moved = match key {
            Key::Escape => return,
            Key::Enter | Key::Char('t' | '.') => return self.choose_cell(purpose, at),
            Key::Click(spot) => return self.choose_cell(purpose, self.cell_at(spot).unwrap_or(at)),
            Key::Tab => self.next_sight(at),
            _ => key.cursor_step().map(|step| at + step),
        };
        self.mode = Mode::Cursor(
            purpose,
            moved.filter(|&pos| self.scene().floor.level.size().contains(pos)).unwrap_or(at),
        );
    }

    /// The creature or item in view that comes after the one at a cell.
    fn next_sight(&self, at: Pos) -> Option<Pos> {
        let scene = self.scene();
        let creatures =
            scene.floor.crowd.iter().filter(|it| scene.sees(it)).map(|it| (0, it.body.at));
        let mut all: Vec<_> = creatures
            .chain(scene.floor.things.iter().map(|&(at, _)| (1, at)))
            .filter(|&(_, at)| scene.floor.sight.has(at))
            .collect();
        all.sort_by_key(|&(rank, pos)| (rank, pos.distance_squared(scene.here()), pos));
        let next = all.iter().rposition(|&(_, pos)| pos == at).map_or(0, |nth| nth + 1);
        all.get(next).or(all.first()).map(|&(_, pos)| pos)
    }

    fn choose_cell(&mut self, purpose: Purpose, at: Pos) {
        let command = match purpose {
            Purpose::Look => return self.travel(at),
            Purpose::Throw(slot) => Some(Command::Throw(slot, at)),
            Purpose::Zap(slot) => Some(Command::Zap(slot, at)),
            Purpose::Teleport => Some(Command::Cheat(Cheat::Teleport(at))),
            Purpose::Place(row) => {
                let item = || row.typed().map(|item| Cheat::Item(item, at));
                row.typed()
                    .map(|tile| Cheat::Tile(tile, at))
                    .or_else(item)
                    .or(row.typed().map(|monster| Cheat::Monster(monster, at)))
                    .map(Command::Cheat)
            }
        };
        if let Some(command) = command {
            self.obey(command);
        }
    }

    pub(super) fn answer(&mut self, question: Question, mut typed: String, key: Key) {
        match (key, question) {
            (Key::Escape, _) => {}
            (Key::Enter, Question::Seed) => match typed
                .parse::<ShareCode>()
                .and_then(|code| code.agree(self.game.source().share_code()))
            {
                Ok(seed) => self.restart(seed),
                Err(why) => self.say(sentence(&why)),
            },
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
}
