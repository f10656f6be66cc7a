//! Playing a walkthrough move by move in the real game, so that the two cannot drift apart.

use super::{Action, Guide, Step, StepError};
use crate::content::Address;
use crate::grid::Pos;
use crate::level::{ItemId, Level, MonsterId, WayUp};
use crate::sim::{Ending, Game, LevelSource, RouteOptions, Scene, Ward};
use std::collections::BTreeMap;

/// The step of a walkthrough that went wrong in the game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("step {number} ({text}) failed at {at}: {cause}")]
pub struct ReplayError {
    /// The step, counted from 1.
    pub number: usize,
    /// Its words.
    pub text: String,
    /// Where the player was.
    pub at: Pos,
    /// What happened.
    pub cause: StepError,
}

/// Follows the steps on the level, with only its guards and its machines' monsters, who get in the
/// way but do no harm. The player must get all that the steps name, and leave alive.
pub fn replay(level: &Level, steps: &[Step]) -> Result<(), ReplayError> {
    let level = played_alone(without_roamers(level.clone()));
    let mut game = Game::new(level.clone(), level);
    game.scene_mut().player.ward = Ward::Monsters;
    let mut guide = Guide::new(steps.to_vec(), RouteOptions::default());
    follow(&mut game, &mut guide, steps.len()).map_err(|cause| {
        let (_, nth) = guide.progress();
        let text = steps.get(nth).map(|step| step.text.clone()).unwrap_or_default();
        ReplayError { number: nth + 1, text, at: game.scene().here(), cause }
    })
}

/// With no other level in the game, nothing could open its stairs, and any that lead on will do.
fn played_alone(mut level: Level) -> Level {
    level.links.way_up = WayUp::To(Address::FIRST);
    for gate in &mut level.links.gates {
        gate.count = 0;
    }
    level
}

/// A level with only its guards and its machines' monsters.
pub(crate) fn without_roamers(mut level: Level) -> Level {
    level.monsters.retain(|monster| monster.post.is_some() || monster.machine.is_some());
    level.hand_out_items(ItemId(0), MonsterId(0));
    level
}

/// Plays until so many of a guide's steps are behind.
pub(crate) fn follow<S: LevelSource>(
    game: &mut Game<S>,
    guide: &mut Guide,
    count: usize,
) -> Result<(), StepError> {
    let level = game.address();
    let steps = guide.progress().0.iter().enumerate();
    let last_uses: BTreeMap<_, _> =
        steps.filter_map(|(nth, step)| Some((step.item?, nth))).collect();
    loop {
        let (steps, nth) = guide.progress();
        let is_leaving = steps.get(nth).is_none_or(|step| step.action == Action::Leave);
        match &game.scene().ending {
            Some(Ending::Died(cause)) => return Err(StepError::Died(cause.clone())),
            Some(Ending::Won | Ending::Left) if is_leaving => return Ok(()),
            Some(Ending::Won | Ending::Left) => return Err(StepError::Fell),
            None if game.address() != level => return Err(StepError::Fell),
            None => {}
        }
        relieve(game.scene_mut(), |item| last_uses.get(&item).is_some_and(|&last| last >= nth));
        let advice = guide.next(game.scene());
        if guide.progress().1 >= count {
            return Ok(());
        }
        let Some(command) = advice? else { return Ok(()) };
        // A command that is refused is given again, until the guide gives up.
        game.play(command).map_err(|_| StepError::Fell)?;
    }
}

/// Neither hunger nor a full pack is the level's fault. Of loot, only what `is_wanted` is kept.
fn relieve(scene: &mut Scene, is_wanted: impl Fn(ItemId) -> bool) {
    scene.player.nutrition = scene.content().hunger.full.0;
    let level = scene.floor.level.address();
    let content = scene.content().clone();
    scene.player.pack.retain(|thing| {
        thing.is_for_a_puzzle(&content) || thing.id_at(level).is_some_and(&is_wanted)
    });
}
