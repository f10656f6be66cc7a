//! The modes in which the viewer waits for an answer: a seed, an item, a target, or a second thought.

use super::keys::{self, Action, Key, Verb};
use super::{Mode, Viewer, sentence};
use crate::content::Traits;
use crate::grid::Pos;
use crate::sim::{Command, Scene};
use crate::{Error, ShareCode};

/// The letters that name the things in the pack.
pub const SLOTS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

impl Viewer {
    pub(super) fn type_seed(&mut self, mut typed: String, key: Key) -> Result<(), Error> {
        const LONGEST_CODE: usize = 27;
        match key {
            Key::Escape => return Ok(()),
            Key::Enter => {
                match typed.parse::<ShareCode>().and_then(|code| code.agree(self.share_code())) {
                    Ok(seed) => self.restart(seed)?,
                    Err(why) => self.say(sentence(&why)),
                }
                return Ok(());
            }
            Key::Backspace => drop(typed.pop()),
            Key::Char(c) if typed.len() < LONGEST_CODE => typed.push(c),
            _ => {}
        }
        self.mode = Mode::Seed(typed);
        Ok(())
    }

    pub(super) fn choose_item(&mut self, verb: Verb, key: Key) -> Result<(), Error> {
        let slot = if let Key::Char(c) = key { SLOTS.find(c) } else { None };
        let Some(slot) = slot.filter(|&slot| slot < self.scene().player.pack.len()) else {
            return Ok(());
        };
        match verb {
            Verb::Look => {
                let (goods, content) =
                    (self.scene().player.pack[slot].goods, self.scene().content());
                self.say(format!(
                    "{} {}",
                    sentence(&goods.name(content)),
                    content[goods.kind].text
                ));
            }
            Verb::Apply => self.game.play(Command::Apply(slot))?,
            Verb::Drop => self.game.play(Command::Drop(slot))?,
            Verb::Throw => self.mode = Mode::Aim { slot, target: self.scene().player.at },
        }
        Ok(())
    }

    pub(super) fn aim(&mut self, slot: usize, target: Pos, key: Key) -> Result<(), Error> {
        let Scene { floor, player, .. } = self.scene();
        match (key, keys::action(key)) {
            (Key::Escape, _) => {}
            (Key::Enter | Key::Char('t'), _) => self.game.play(Command::Throw(slot, target))?,
            (_, Some(Action::Play(Command::Step(step)))) => {
                let range = self.scene().content().player.throw_range.0;
                let moved = Some(target + step).filter(|&pos| {
                    floor.level.size().contains(pos) && pos.steps_to(player.at) <= range
                });
                self.mode = Mode::Aim { slot, target: moved.unwrap_or(target) };
            }
            _ => self.mode = Mode::Aim { slot, target },
        }
        Ok(())
    }

    /// Takes a step, or asks first if it leads off safe ground into a hazard or onto a known trap.
    pub(super) fn step(&mut self, step: Pos) -> Result<(), Error> {
        let Scene { floor, player, .. } = self.scene();
        let (terrain, to) = (&floor.level.terrain, player.at + step);
        let is_peril = |pos| {
            terrain.is(pos, Traits::HAZARD)
                || terrain.is(pos, Traits::TRAP) && !floor.hides_something(pos)
        };
        let asks = is_peril(to)
            && !terrain.is(player.at, Traits::HAZARD)
            && !player.flies(self.scene().content())
            && !player.is_dead();
        match asks && crate::rules::can_step(terrain, player.at, to) {
            true => self.mode = Mode::Confirm(step),
            false => self.game.play(Command::Step(step))?,
        }
        Ok(())
    }

    /// The question that is being asked.
    pub(super) fn question(&self) -> Option<String> {
        let Scene { floor, player, .. } = self.scene();
        Some(match &self.mode {
            Mode::Seed(typed) => format!("Seed, then Enter: {typed}_"),
            Mode::Aim { .. } => "Aim with the walking keys. Enter throws, and Esc does not.".into(),
            // Not `y`: that is a walking key, and could be struck by accident.
            Mode::Confirm(step) => format!(
                "Step into the {}? Enter does, and any other key does not.",
                floor.top_tile(player.at + *step).name()
            ),
            _ if player.is_dead() => {
                "You are dead. R starts this seed again, and } the next.".into()
            }
            _ => return None,
        })
    }
}
