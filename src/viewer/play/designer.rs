//! The designer's side of the game: undo, other seeds and depths, the walkthrough, and live reload.

use super::{Mode, Play};
use crate::content::{AnyId, ItemKind, Kind, MonsterKind, Tile};
use crate::proof::Guide;
use crate::run::{Recorder, World};
use crate::sim::{Cheat, Command, Frame, Game, LevelSource, Player, Route};
use crate::viewer::sentence;

impl Play {
    /// Keeps the game as it was before a key, if the key changed it.
    pub(super) fn remember(&mut self, before: Game<World>) {
        /// How many cells' worth of earlier games are kept.
        const MOST_CELLS: usize = 1_000_000;
        let is_same_run = self.recorder.is_some() || self.is_unsaved;
        if is_same_run
            && (before.depth() != self.game.depth()
                || !Frame::between(before.scene(), self.scene()).is_idle(before.scene()))
        {
            self.history.truncate(MOST_CELLS / self.scene().floor.level.size().area());
            self.history.push_front(before);
        }
    }

    pub(super) fn undo(&mut self) {
        let Some(game) = self.history.pop_front() else {
            return self.say("There is nothing more to undo.");
        };
        (self.read, self.game) = (game.scene().told, game);
        self.game.scene_mut().player.is_marked = true;
        self.say(format!("Back to turn {}.", self.scene().turn));
        self.write(Recorder::cut);
    }

    pub(super) fn jump(&mut self, depth: u8) {
        let last = self.scene().content().pack.last_depth();
        match self.game.source() {
            _ if depth == self.game.depth() => {}
            World::Dungeon(_) if (1..=last).contains(&depth) => {
                _ = self.obey(Command::Cheat(Cheat::Depth(depth)))
            }
            World::Dungeon(_) => self.say(format!("This dungeon goes from depth 1 to {last}.")),
            World::Level(_) => self.say("This file holds one level."),
        }
    }

    /// A new game. After an ending it starts from the top; otherwise at this depth, to compare.
    pub(super) fn restart(&mut self, seed: u64) {
        let world = self.game.source().with_seed(seed);
        let (is_over, sees_all) =
            (self.scene().ending.is_some(), self.scene().player.is_all_seeing);
        match world.start(if is_over { 1 } else { self.game.depth() }) {
            Ok(mut game) => {
                let player = &mut game.scene_mut().player;
                (player.is_all_seeing, player.is_marked) = (sees_all, player.is_marked || sees_all);
                self.switch_to(game, sees_all);
                self.say(format!("This is seed {}.", self.game.source().share_code()));
            }
            Err(error) => self.say(sentence(&error.to_string())),
        }
    }

    /// The tiles, items and monsters with some text in their names, best first.
    pub(super) fn placeable(&self, typed: &str) -> Vec<AnyId> {
        let (content, typed) =
            (self.scene().content(), typed.trim().to_lowercase().replace(' ', "_"));
        let key = |row: AnyId| content.head(row).key().to_lowercase();
        let rows = content
            .rows()
            .filter(|row| [Tile::WORD, ItemKind::WORD, MonsterKind::WORD].contains(&row.word()));
        let mut rows: Vec<_> =
            rows.filter(|&row| format!("{}_{}", row.word(), key(row)).contains(&typed)).collect();
        rows.sort_by_cached_key(|&row| (!key(row).starts_with(&typed), key(row).len()));
        rows
    }

    /// Gets the walkthrough of this level as it started, which marks the run.
    pub(super) fn consult(&mut self, mode: fn(Guide) -> Mode) {
        let level = self.game.source().level(self.game.depth()).ok().flatten();
        match level.map(|level| level.walkthrough()) {
            Some(Ok(steps)) => {
                self.obey(Command::Cheat(Cheat::Mark));
                self.mode = mode(Guide::new(steps, Route::default()));
            }
            Some(Err(fault)) => self.say(format!("There is no walkthrough: {fault}.")),
            None => self.say("There is no walkthrough."),
        }
    }

    /// Takes one step of the walkthrough, if it is being followed.
    pub(super) fn follow(&mut self) -> bool {
        let Mode::Following(guide) = &mut self.mode else { return false };
        let (depth, scene) = (self.game.depth(), self.game.scene());
        let blow = crate::sim::parry(scene).filter(|_| !scene.floor.is_restless());
        let next = blow.map_or_else(|| guide.next(scene), |blow| Ok(Some(blow)));
        match next {
            Ok(Some(command)) if self.obey(command) && self.game.depth() == depth => {}
            Err(snag) => {
                if let Mode::Following(guide) = &mut self.mode {
                    guide.skip();
                }
                self.say(format!("A step is passed over: {snag}."));
            }
            _ if matches!(self.mode, Mode::Following(_)) => self.mode = Mode::Play,
            _ => {}
        }
        true
    }

    /// Goes on in the same seed and depth of a world that was loaded again, in a marked run of its own.
    pub(super) fn take_up(&mut self, world: Result<World, String>) {
        let digest = self.scene().content().digest();
        let game = world.and_then(|world| match world {
            World::Dungeon(dungeon) if dungeon.content().digest() == digest => Ok(None),
            World::Dungeon(dungeon) => {
                let depth = self.game.depth().min(dungeon.content().pack.last_depth());
                let world = World::from(dungeon.with_seed(self.game.source().share_code().seed));
                world.start(depth).map(Some).map_err(|error| format!("error: {error}"))
            }
            level => level.start(0).map(Some).map_err(|error| error.to_string()),
        });
        (self.is_stale, self.read) = (game.is_err(), self.scene().told);
        self.mode = match game {
            Err(error) => Mode::Broken(error),
            Ok(None) if matches!(self.mode, Mode::Broken(_)) => Mode::Play,
            Ok(None) => return,
            Ok(Some(mut game)) => {
                let has_stayed = self.carry_over(&mut game);
                self.switch_to(game, true);
                self.say(if has_stayed {
                    "Reloaded."
                } else {
                    "Reloaded. Where you stood is no longer safe, so you are back at the stairs."
                });
                Mode::Play
            }
        };
    }

    /// Gives a new game this one's player, as far as its content has their things. Says whether they
    /// could stay where they stood.
    fn carry_over(&self, game: &mut Game<World>) -> bool {
        let (old, new) = (self.scene(), game.scene_mut());
        let (content, stairs) = (new.content().clone(), new.here());
        let written = old.content().naming(|| serde_json::to_string(&old.player)).ok();
        let kept =
            written.and_then(|text| content.naming(|| serde_json::from_str::<Player>(&text)).ok());
        // The level is new, and holds its own items again.
        new.player = kept.filter(|_| old.ending.is_none()).unwrap_or(Player {
            ward: old.player.ward,
            is_all_seeing: old.player.is_all_seeing,
            ..new.player.clone()
        });
        new.player.pack.retain(|thing| {
            thing.origin.is_none_or(|(depth, _)| depth != old.floor.level.depth || thing.is_worn)
        });
        (new.player.body.at, new.player.is_marked, new.turn) = (stairs, true, old.turn);
        let is_safe = new.is_safe(old.here());
        new.place_player(if is_safe { old.here() } else { stairs });
        is_safe
    }
}
