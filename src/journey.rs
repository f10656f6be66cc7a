//! A whole run, played by the book: each level's walkthrough on the first visit, and the stairs that the
//! run's [itinerary](crate::content::Outline::itinerary) names.
//!
//! ```
//! use undercroft::{Content, Dungeon, journey};
//!
//! let dungeon = Dungeon::new(&Content::builtin("station")?, 42);
//! let legs = journey::walkthrough(&dungeon)?;
//! assert_eq!(legs[0].level.depth, 1);
//! journey::replay(&dungeon, &legs)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use crate::content::{Address, Content, StairsKind};
use crate::grid::Pos;
use crate::level::Level;
use crate::proof::{self, Action, Fault, Guide, Step, StepError};
use crate::sabotage::{self, SpoiledRun};
use crate::sim::{Command, Ending, Game, LevelSource, RouteOptions, Ward};
use crate::{Dungeon, Error, rules};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

/// A stagger, or a creature in the way, can waste a step onto stairs.
const MOST_TRIES: usize = 30;

/// One stay on a level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leg {
    /// The level.
    pub level: Address,
    /// What is done there: on the first stay its own walkthrough, and then the taking of some stairs.
    /// In a run with no goal, the last leg takes none.
    pub steps: Vec<Step>,
}

/// Why a run has no walkthrough, or that does not win it.
#[derive(Debug, thiserror::Error)]
pub enum JourneyError {
    /// A level cannot be built.
    #[error(transparent)]
    Level(#[from] Error),
    /// A level has no walkthrough.
    #[error(transparent)]
    Fault(#[from] Fault),
    /// The game did not go as the walkthrough says.
    #[error("in the run's walkthrough, on {level}, \"{step}\" failed at {at}: {cause}")]
    Step {
        /// What players call the level.
        level: String,
        /// The step's words.
        step: String,
        /// Where the player was.
        at: Pos,
        /// What happened.
        cause: StepError,
    },
    /// Every step was taken, and the game is not won.
    #[error("the run's walkthrough ends, and the game is not won")]
    NotWon,
    /// A spiteful player could not win.
    #[error(transparent)]
    Spoiled(#[from] SpoiledRun),
}

/// The steps that lead through every level of a run, and win it.
pub fn walkthrough(dungeon: &Dungeon) -> Result<Vec<Leg>, JourneyError> {
    let content = dungeon.content();
    let itinerary = dungeon.outline().itinerary(content);
    let mut levels = BTreeMap::new();
    let mut legs = Vec::new();
    let mut here = Address::FIRST;
    for stairway in itinerary.iter().map(Some).chain([None]) {
        let mut steps = Vec::new();
        if let Entry::Vacant(unvisited) = levels.entry(here) {
            let level = dungeon.level_at(here)?;
            steps = level.walkthrough()?;
            steps.retain(|step| step.action != Action::Leave);
            unvisited.insert(level);
        }
        let level = &levels[&here];
        let way_out = (StairsKind::Up, None);
        let (kind, to) = stairway.map_or(way_out, |stairway| (stairway.kind, Some(stairway.to)));
        if to.is_some() || content.pack.goal.is_some() {
            steps.extend(leave(level, kind, to));
        }
        legs.push(Leg { level: here, steps });
        here = to.unwrap_or(here);
    }
    Ok(legs)
}

fn leave(level: &Level, kind: StairsKind, to: Option<Address>) -> Option<Step> {
    let content = level.content();
    let exit = level.exits().find(|exit| exit.kind == kind && exit.to == to)?;
    let whither = to.map_or("and win".into(), |to| format!("to depth {}", to.text(content)));
    let usual = &content[level.profile].tiles;
    let has_own_tile = exit.tile != usual.up && exit.tile != usual.down;
    let stairs = match kind {
        StairsKind::Entrance if !has_own_tile => "branch's entrance".to_owned(),
        StairsKind::Portal if !has_own_tile => "portal".to_owned(),
        _ => content[exit.tile].name().to_string(),
    };
    let mut text = format!("Take the {stairs} at {}, {whither}.", exit.at);
    for gate in exit.gates {
        text += &format!(
            " That needs {}.",
            gate.words(|token| format!("the {}", content[token].name()))
        );
    }
    let from = rules::landing(&level.terrain, exit.at).unwrap_or(exit.at);
    Some(Step { action: Action::Leave, at: exit.at, from, item: None, text })
}

/// Follows a run's walkthrough in one game, with the monsters and the mercies of [`proof::replay`]. Where
/// no plain walk leads to some stairs, as on the way back over a ledge, the player finds one by trial.
pub fn replay(dungeon: &Dungeon, legs: &[Leg]) -> Result<(), JourneyError> {
    let source = Levels { dungeon, change: proof::without_roamers };
    let mut game = Game::new(source, proof::without_roamers(dungeon.level(1)?));
    game.scene_mut().player.ward = Ward::Monsters;
    for (nth, leg) in legs.iter().enumerate() {
        let next = legs.get(nth + 1).map(|next| next.level);
        play_leg(&mut game, leg, next).map_err(|(step, cause)| JourneyError::Step {
            level: leg.level.name(dungeon.content()),
            step: leg.steps.get(step).map(|step| step.text.clone()).unwrap_or_default(),
            at: game.scene().here(),
            cause,
        })?;
    }
    if is_won(&game, dungeon.content()) { Ok(()) } else { Err(JourneyError::NotWon) }
}

/// Has a spiteful player try to spoil a run, and then win it. See [`sabotage::sabotage_run`].
pub fn sabotage(dungeon: &Dungeon) -> Result<(), JourneyError> {
    Ok(sabotage::sabotage_run(Levels { dungeon, change: |level| level }, dungeon.level(1)?)?)
}

fn is_won(game: &Game<Levels>, content: &Content) -> bool {
    match content.pack.goal {
        Some(_) => game.scene().ending == Some(Ending::Won),
        None => game.scene().player.deepest == content.pack.last_depth(),
    }
}

/// An error comes with the place of its step.
fn play_leg(
    game: &mut Game<Levels>,
    leg: &Leg,
    next: Option<Address>,
) -> Result<(), (usize, StepError)> {
    let leaving = leg.steps.last().filter(|step| step.action == Action::Leave);
    let work = &leg.steps[..leg.steps.len() - usize::from(leaving.is_some())];
    let player = &mut game.scene_mut().player;
    player.body.health = player.body.full;
    // With a step still to come, the guide waits for all to be still after the last of the work.
    let mut guide = Guide::new(leg.steps.clone(), RouteOptions::default());
    proof::follow(game, &mut guide, work.len()).map_err(|cause| (guide.progress().1, cause))?;

    let Some(step) = leaving else { return Ok(()) };
    take_stairs(game, step).map_err(|cause| (work.len(), cause))?;
    if next.is_none_or(|next| game.address() == next) {
        Ok(())
    } else {
        Err((work.len(), StepError::Fell))
    }
}

fn take_stairs(game: &mut Game<Levels>, step: &Step) -> Result<(), StepError> {
    let level = game.address();
    let walk = Step { action: Action::Tread, ..step.clone() };
    for _ in 0..MOST_TRIES {
        let mut guide = Guide::new(vec![walk.clone()], RouteOptions::default());
        match proof::follow(game, &mut guide, 1) {
            Err(StepError::NoWay) if sabotage::find_way_to(game, step.at) => {}
            outcome => outcome?,
        }
        game.play(Command::Step(step.at - game.scene().here())).map_err(|_| StepError::NoWay)?;
        if game.address() != level || game.scene().ending == Some(Ending::Won) {
            return Ok(());
        }
    }
    Err(StepError::NoEffect)
}

/// The levels of a dungeon, each with some change.
#[derive(Clone)]
struct Levels<'a> {
    dungeon: &'a Dungeon,
    change: fn(Level) -> Level,
}

impl LevelSource for Levels<'_> {
    type Error = Error;

    fn level(&self, depth: u8) -> Result<Option<Level>, Error> {
        self.level_at(depth.into())
    }

    fn level_at(&self, address: Address) -> Result<Option<Level>, Error> {
        Ok(LevelSource::level_at(self.dungeon, address)?.map(self.change))
    }
}
