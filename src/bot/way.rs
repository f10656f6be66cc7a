//! Which stairs the bot takes. It keeps to the trunk, and leaves it only for tokens that it cannot get on
//! without. Like a player who has read the manual, it knows which levels have those.

use crate::content::{Address, StairsKind};
use crate::grid::Pos;
use crate::level::Exit;
use crate::sim::{Game, LevelSource};

pub(super) enum Way {
    Stairs(Pos),
    /// What would open a way must be on this level.
    Shut,
    /// There is nowhere further to go.
    Bottom,
}

/// The way on down; or for one who `is_leaving`, the way out.
pub(super) fn onward<S: LevelSource>(game: &Game<S>, is_leaving: bool) -> Way {
    let scene = game.scene();
    let level = &scene.floor.level;
    let here = level.address();
    let kind = if is_leaving { StairsKind::Up } else { StairsKind::Down };
    let usual = level.exits().find(|exit| exit.kind == kind);
    let is_open = |exit: &Exit| {
        (exit.to.is_some() || here == Address::FIRST)
            && exit.gates.iter().all(|gate| scene.player.can_open(gate))
    };
    let open = usual.filter(is_open);
    let is_plain = |exit: &Exit| {
        here.branch.is_none() && (is_leaving || exit.to.is_some_and(|to| !game.has_visited(to)))
    };
    if let Some(exit) = open.filter(is_plain) {
        return Way::Stairs(exit.at);
    }
    let has_token_left = level.links.gives.iter().any(|&token| !scene.player.has(token));
    match by_the_outline(game, is_leaving).or(open.map(|exit| exit.at)) {
        _ if has_token_left && !is_leaving => Way::Shut,
        Some(stairs) => Way::Stairs(stairs),
        None if usual.is_some() => Way::Shut,
        None => Way::Bottom,
    }
}

fn by_the_outline<S: LevelSource>(game: &Game<S>, is_leaving: bool) -> Option<Pos> {
    let scene = game.scene();
    let content = scene.content();
    let outline = game.source().outline()?;
    let has = |token| scene.player.has(token);
    let toward = |is_end: &dyn Fn(Address) -> bool| {
        outline.stairs_toward(content, game.address(), has, is_end)
    };
    let is_at_bottom = scene.player.deepest == content.pack.last_depth();
    let stairway = if is_leaving {
        toward(&|level| level == Address::FIRST)?
    } else if is_at_bottom && content.pack.goal.is_none_or(|goal| !content.is_token(goal)) {
        return None;
    } else {
        let is_deeper =
            |level: Address| level.branch.is_none() && level.depth > scene.player.deepest;
        toward(&is_deeper)
            .or_else(|| toward(&|level| !outline.tokens_at(content, level).into_iter().all(has)))?
    };
    let mut exits = scene.floor.level.exits();
    Some(exits.find(|exit| exit.kind == stairway.kind && exit.to == Some(stairway.to))?.at)
}
