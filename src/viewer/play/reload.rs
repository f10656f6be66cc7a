//! Live reload: going on in the same seed and depth of a world whose files were saved.

use super::{Mode, Play};
use crate::run::World;
use crate::sim::{Game, LeftBehind};
use crate::viewer::{ReloadError, panels};

impl Play {
    /// Takes up the world that the files now give, if they have been saved. Says whether they were.
    pub(super) fn reload_if_saved(&mut self) -> bool {
        let Some(reload) = &mut self.reload else { return false };
        let Some(loaded) = reload() else { return false };
        let started = loaded.and_then(|world| {
            self.start_in(world).map_err(|error| ReloadError::Other(error.into()))
        });
        let were_broken = std::mem::replace(&mut self.has_broken_files, started.is_err());
        self.read = self.scene().told;
        match started {
            Ok(Some(game)) => self.go_on_in(game),
            Ok(None) if were_broken && matches!(self.mode, Mode::Menu(_)) => self.mode = Mode::Play,
            Ok(None) => {}
            Err(error) => self.mode = Mode::Menu(panels::error(&error)),
        }
        true
    }

    /// A new game at this seed and depth of a world, unless its rows are those in play.
    fn start_in(&self, world: World) -> Result<Option<Game<World>>, crate::Error> {
        let content = world.content();
        let is_dungeon = matches!(world, World::Dungeon(_));
        if is_dungeon && content.digest() == self.scene().content().digest() {
            return Ok(None);
        }
        let played = self.last_played.as_ref().unwrap_or(&self.game);
        let seed = played.source().share_code().seed;
        world.with_seed(seed).start_near(played.address(), played.scene().content()).map(Some)
    }

    /// Moves the player to a new game, in a marked run of its own.
    fn go_on_in(&mut self, mut game: Game<World>) {
        let played = self.last_played.take().unwrap_or_else(|| self.game.clone());
        let lost = game.carry_over(&played);
        self.switch_to(game);
        self.last_played = Some(played);
        self.mode = Mode::Play;
        self.say(describe(&lost));
    }
}

fn describe(lost: &LeftBehind) -> String {
    let mut text = String::from("Reloaded.");
    if !lost.without_rows.is_empty() {
        text += &format!(" Gone from the tables: {}.", lost.without_rows.join(", "));
    }
    if !lost.without_uses.is_empty() {
        text += &format!(" Gone from its level: {}.", lost.without_uses.join(", "));
    }
    if lost.place {
        text += " Where you stood is no longer safe, so you are back at the stairs.";
    }
    text
}
