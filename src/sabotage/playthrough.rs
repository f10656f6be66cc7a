//! One line of play: a game, and all that was done to bring it there.

use super::deed::Deed;
use super::ways::{Daring, Ways};
use crate::content::{Content, Id, ItemKind, Traits};
use crate::grid::Pos;
use crate::level::{ItemId, Level, Terrain, Trigger, Wire};
use crate::rules;
use crate::sim::{Command, Ending, Floor, Game, LevelSource, Scene, Thing, Ward};
use std::collections::BTreeSet;
use std::convert::Infallible;

/// The copies of a game that are kept to go back to hold about this many cells between them.
const CELLS_KEPT: usize = 2_000_000;
const FEWEST_COPIES: usize = 6;

/// One thing that happens to the game. All but a command stand for play that is not played out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Move {
    Command(Command),
    /// The player has eaten.
    Feed,
    /// The player has rested.
    Heal,
    /// The player climbs in from the depth below.
    ClimbIn,
    /// The player falls in from the depth above, toward a cell.
    FallIn(Pos),
}

impl Move {
    /// Says whether it could be done.
    pub fn make<S: LevelSource>(self, game: &mut Game<S>) -> bool {
        let scene = game.scene_mut();
        match self {
            Move::Command(command) => return game.play(command).unwrap_or(false),
            Move::Feed => scene.player.nutrition = scene.content().hunger.full.0,
            Move::Heal => scene.player.body.health = scene.player.body.full,
            Move::ClimbIn => {
                let level = &scene.floor.level;
                let stairs = level.down.unwrap_or(level.up);
                let landing = rules::landing(&level.terrain, stairs).unwrap_or(stairs);
                scene.ending = None;
                scene.place_player(landing);
            }
            Move::FallIn(toward) => scene.land_from_a_fall(toward),
        }
        true
    }
}

/// A game of one level, in which monsters do no harm and fall at a blow.
pub(super) fn start<S: LevelSource>(source: S, level: &Level) -> Game<S> {
    let mut game = Game::new(source, level.clone());
    game.scene_mut().player.ward = Ward::Monsters;
    game
}

/// A source with no levels, which costs nothing to copy.
#[derive(Clone)]
struct NoOtherLevel;

impl LevelSource for NoOtherLevel {
    type Error = Infallible;
    fn level(&self, _: u8) -> Result<Option<Level>, Infallible> {
        Ok(None)
    }
}

/// How long walks are taken.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    /// Step by step.
    Walking,
    /// While nothing is about to happen, ground where nothing can is skipped by a designer's teleport.
    Striding,
}

/// A game, and how it came about. A clone goes its own way.
#[derive(Clone)]
pub(super) struct Playthrough {
    game: Game<NoOtherLevel>,
    pub pace: Pace,
    pub deeds: Vec<Deed>,
    pub moves: Vec<Move>,
    /// The level's vital items that the player has held at some time.
    pub keys_had: BTreeSet<ItemId>,
    /// Whether the player has fallen, flown or come from below, and so may be behind a shut gate.
    pub has_left_the_ground: bool,
    /// The place in the level's list of a lock that the player has got round.
    pub got_round: Option<usize>,
    /// Whoever has waded somewhere may wade back.
    pub daring: Daring,
}

impl Playthrough {
    pub fn new(level: &Level, pace: Pace) -> Playthrough {
        Playthrough::of(start(NoOtherLevel, level), pace)
    }

    /// A copy of a scene of some other game. Its moves can then be made there, to the same effect.
    pub fn going_on(scene: &Scene, pace: Pace) -> Playthrough {
        Playthrough::of(Game::resume(NoOtherLevel, scene.clone(), []), pace)
    }

    fn of(game: Game<NoOtherLevel>, pace: Pace) -> Playthrough {
        Playthrough {
            game,
            pace,
            deeds: Vec::new(),
            moves: Vec::new(),
            keys_had: BTreeSet::new(),
            has_left_the_ground: false,
            got_round: None,
            daring: Daring::Careful,
        }
    }

    /// Gives a command, and says whether the game took it. Whoever falls to the depth below climbs
    /// back, and finds the level as it was left.
    pub fn command(&mut self, command: Command) -> bool {
        if self.scene().player.is_starving(self.content()) {
            self.make(Move::Feed);
        }
        let is_done = self.make(Move::Command(command));
        if self.scene().ending == Some(Ending::Left) {
            self.make(Move::ClimbIn);
        }
        let keys: Vec<_> = self.keys_held().collect();
        self.keys_had.extend(keys);
        is_done
    }

    pub fn make(&mut self, step: Move) -> bool {
        let is_done = step.make(&mut self.game);
        if is_done {
            self.moves.push(step);
        }
        self.has_left_the_ground |=
            matches!(step, Move::ClimbIn | Move::FallIn(_)) || self.is_carried();
        is_done
    }

    pub fn scene(&self) -> &Scene {
        self.game.scene()
    }

    pub fn floor(&self) -> &Floor {
        &self.scene().floor
    }

    /// The level as it now is.
    pub fn level(&self) -> &Level {
        &self.floor().level
    }

    pub fn terrain(&self) -> &Terrain {
        &self.level().terrain
    }

    pub fn content(&self) -> &Content {
        self.scene().content()
    }

    pub fn here(&self) -> Pos {
        self.scene().here()
    }

    pub fn pack(&self) -> &[Thing] {
        &self.scene().player.pack
    }

    /// The ways from where the player stands.
    pub fn ways(&self) -> Ways {
        Ways::new(self, self.daring, &[])
    }

    pub fn is_alive(&self) -> bool {
        self.scene().ending.is_none()
    }

    /// Whether a state that will run out gets the player over hazards.
    pub fn is_carried(&self) -> bool {
        self.scene().player.body.is_carried(self.content())
    }

    /// Whether anything is due to happen on a later turn.
    pub fn has_tasks(&self) -> bool {
        self.floor().has_tasks()
    }

    /// The most turns from one firing of a wire that goes by the clock to the next; 0 with no such wire.
    pub fn longest_period(&self) -> u32 {
        let period =
            |wire: &Wire| if let Trigger::Every { turns, .. } = wire.trigger { turns } else { 0 };
        self.floor()
            .clockwork()
            .iter()
            .map(|&id| period(&self.level().wires[id]))
            .max()
            .unwrap_or(0)
    }

    /// Whether the map may yet change by itself.
    pub fn is_in_motion(&self) -> bool {
        self.has_tasks() || self.longest_period() > 0
    }

    /// Whether time alone would change nothing, for the level or the player, but by clockwork.
    pub fn is_calm(&self) -> bool {
        !self.floor().is_restless()
            && self.scene().player.body.states.is_empty()
            && !self.terrain().is(self.here(), Traits::HAZARD)
    }

    /// The place in the pack of the newest item of a kind.
    pub fn slot_of(&self, kind: Id<ItemKind>) -> Option<usize> {
        self.pack().iter().rposition(|thing| thing.goods.kind == kind)
    }

    /// The id of a thing, if it is one of the level's own.
    pub fn id_of(&self, thing: &Thing) -> Option<ItemId> {
        thing.id_at(self.level().address())
    }

    /// Where one of the level's items lies, unless it is carried or gone.
    pub fn place_of(&self, item: ItemId) -> Option<Pos> {
        let mut things = self.floor().things.iter();
        things.find(|(_, thing)| self.id_of(thing) == Some(item)).map(|&(at, _)| at)
    }

    pub fn keys_held(&self) -> impl Iterator<Item = ItemId> {
        let vital = self.pack().iter().filter(|thing| self.content()[thing.goods.kind].vital);
        vital.filter_map(|thing| self.id_of(thing))
    }

    /// The vital items that the player has had, and that now lie somewhere.
    pub fn keys_let_go(&self) -> BTreeSet<ItemId> {
        self.keys_had.iter().copied().filter(|&key| self.place_of(key).is_some()).collect()
    }

    /// Whether the last deed was to take an item, and none before it was spiteful.
    pub fn has_just_lifted_a_prize(&self) -> bool {
        matches!(self.deeds.last(), Some(Deed::Take(_)))
            && !self.deeds.iter().any(|deed| deed.is_spiteful())
    }

    /// How many copies of this game may be kept at once.
    pub fn most_copies(&self) -> usize {
        (CELLS_KEPT / self.scene().bulk()).max(FEWEST_COPIES)
    }
}
