//! Playing a walkthrough move by move in the real game, so that the two cannot drift apart.

use super::{Action, Guide, Step};
use crate::grid::Pos;
use crate::level::Level;
use crate::sim::{Ending, Game, Route, Ward};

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
    pub what: String,
}

/// Follows the steps on the level, with only its guards and its machines' monsters, who get in the
/// way but do no harm. The player must get all that the steps name, and leave alive.
pub fn replay(level: &Level, steps: &[Step]) -> Result<(), Mishap> {
    // At depth 1 the stairs up lead nowhere, so a last level is played no higher than 2.
    let mut level =
        Level { depth: level.depth.max(1 + u8::from(level.down.is_none())), ..level.clone() };
    level.monsters.retain(|monster| monster.post.is_some() || monster.machine.is_some());
    let (mut game, mut guide) =
        (Game::new(level.clone(), level), Guide::new(steps.to_vec(), Route::default()));
    game.scene_mut().player.ward = Ward::Monsters;
    let what = loop {
        // Neither hunger nor a full pack is the level's fault.
        let full = game.scene().content().hunger.full.0;
        let player = &mut game.scene_mut().player;
        player.pack.retain(|thing| {
            thing.is_prop || thing.origin.is_some_and(|(_, id)| wanted(&guide, id))
        });
        player.nutrition = full;
        let is_leaving =
            steps.get(guide.progress().1).is_none_or(|step| step.action == Action::Leave);
        match &game.scene().ending {
            Some(Ending::Died(cause)) => break format!("the player died ({cause})"),
            Some(_) if is_leaving => return Ok(()),
            Some(_) => break "the player fell".into(),
            None => {}
        }
        match guide.next(game.scene()) {
            Ok(Some(command)) => _ = game.play(command),
            Ok(None) => return Ok(()),
            Err(snag) => break snag.into(),
        }
    };
    let nth = guide.progress().1;
    let text = steps.get(nth).map(|step| step.text.clone()).unwrap_or_default();
    Err(Mishap { number: nth + 1, text, at: game.scene().here(), what })
}

/// Whether a step that is yet to be finished names an item.
fn wanted(guide: &Guide, item: usize) -> bool {
    let (steps, done) = guide.progress();
    steps.iter().skip(done).any(|step| step.item == Some(item))
}
