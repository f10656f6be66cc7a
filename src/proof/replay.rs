//! Playing a walkthrough move by move in the real game, so that the two cannot drift apart.

use super::{Action, Step};
use crate::content::Traits;
use crate::grid::{Mask, Pos};
use crate::level::Level;
use crate::sim::{Command, Game, Route, Scene};

/// The most turns spent on getting anywhere, or on waiting for anything.
const PATIENCE: usize = 600;

/// How a replay went wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("step {number} ({text}) failed at {at}: {what}")]
pub struct Mishap {
    /// The step, counted from 1.
    pub number: usize,
    /// Its words.
    pub text: String,
    /// Where the player was.
    pub at: Pos,
    /// What happened.
    pub what: &'static str,
}

/// Follows the steps on the level without its monsters. The player must get all that they name, and
/// leave alive.
pub fn replay(level: &Level, steps: &[Step]) -> Result<(), Mishap> {
    // At depth 1 the stairs up lead nowhere, so the copy lies no higher than 2.
    let depth = level.depth.clamp(1 + u8::from(level.down.is_none()), u8::MAX - 1);
    let Ok(game) = Game::new(Level { monsters: Vec::new(), ..level.clone() }, depth);
    let mut bot = Bot { game, depth, machines: level.machine_cells() };
    for (nth, step) in steps.iter().enumerate() {
        let is_in_haste = steps.get(nth + 1).is_some_and(|next| next.action == Action::Retreat);
        let outcome = bot.follow(step).and_then(|()| {
            if is_in_haste || step.action == Action::Leave { Ok(()) } else { bot.recover() }
        });
        outcome.map_err(|what| Mishap {
            number: nth + 1,
            text: step.text.clone(),
            at: bot.scene().player.at,
            what,
        })?;
    }
    Ok(())
}

struct Bot {
    game: Game<Level>,
    depth: u8,
    machines: Mask,
}

type Outcome = Result<(), &'static str>;

impl Bot {
    fn scene(&self) -> &Scene {
        self.game.scene()
    }

    fn follow(&mut self, step: &Step) -> Outcome {
        self.go(step.from, step.action == Action::Retreat)?;
        let bump = Command::Step(step.at - step.from);
        let slot =
            |bot: &Bot| step.item.and_then(|item| bot.scene().player.holding(bot.depth, item));
        let held = slot(self).ok_or("the item is not in the pack");
        let take = if step.at == step.from { Command::Take } else { bump };
        match step.action {
            Action::Retreat | Action::Tread | Action::Fight | Action::Lure => Ok(()),
            Action::Search => self.play(Command::Search),
            Action::Pull => self.play(bump),
            Action::Unlock => self.play(held.map(|_| bump)?),
            Action::Throw => self.play(Command::Throw(held?, step.at)),
            Action::Apply => self.play(Command::Apply(held?)),
            Action::Take | Action::Return => {
                if step.action == Action::Return {
                    self.play(if step.at == step.from { Command::Drop(held?) } else { bump })?;
                }
                self.play(take)?;
                slot(self).map(drop).ok_or("the item could not be taken")
            }
            Action::Leave => {
                let Ok(()) = self.game.play(bump);
                (self.game.depth() != self.depth).then_some(()).ok_or("the stairs led nowhere")
            }
        }
    }

    fn play(&mut self, command: Command) -> Outcome {
        let Ok(()) = self.game.play(command);
        match (self.scene().player.is_dead(), self.game.depth() == self.depth) {
            (true, _) => Err("the player died"),
            (_, false) => Err("the player fell"),
            _ => Ok(()),
        }
    }

    /// Walks to a cell, and waits for the way to open if something is still happening.
    fn go(&mut self, goal: Pos, hurried: bool) -> Outcome {
        for _ in 0..PATIENCE + self.machines.size().area() {
            match self.scene().route(Route { hurried, ..Route::default() }, |pos| pos == goal) {
                Some(path) if path.is_empty() => return Ok(()),
                Some(path) => self.walk(path)?,
                None if self.scene().floor.is_restless() => self.shelter()?,
                None => break,
            }
        }
        Err("there is no way there")
    }

    /// Takes the first step of a path, and the rest for as long as nothing stirs.
    fn walk(&mut self, mut path: Vec<Pos>) -> Outcome {
        while let Some(next) = path.pop() {
            let was_restless = self.scene().floor.is_restless();
            self.play(Command::Step(next - self.scene().player.at))?;
            if was_restless || self.scene().floor.is_restless() || self.scene().player.at != next {
                break;
            }
        }
        Ok(())
    }

    /// Waits until all is still and wounds have healed, unless a potion is running out.
    fn recover(&mut self) -> Outcome {
        for _ in 0..PATIENCE {
            let (Scene { floor, player, .. }, content) = (self.scene(), self.scene().content());
            let is_carried = player.states.keys().any(|&state| content[state].carries());
            if is_carried || !floor.is_restless() && player.health == content.player.health.0 {
                break;
            }
            self.shelter()?;
        }
        Ok(())
    }

    /// Spends a turn: on the way to somewhere that fire and gas will spare, if need be.
    fn shelter(&mut self) -> Outcome {
        let terrain = &self.scene().floor.level.terrain;
        let fumes = terrain.mask(Traits::FUMES);
        if fumes.is_empty() && !terrain.is(self.scene().player.at, Traits::UNSAFE) {
            return self.play(Command::Rest);
        }
        let exposed = fumes.with_rim().with_rim()
            | &terrain.having(Traits::FUEL | Traits::UNSAFE)
            | &self.machines;
        let path = self.scene().route(Route::default(), |pos| !exposed.has(pos));
        match path.and_then(|mut path| path.pop()) {
            Some(next) => self.play(Command::Step(next - self.scene().player.at)),
            None => self.play(Command::Rest),
        }
    }
}
