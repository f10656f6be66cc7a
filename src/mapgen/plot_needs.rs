//! What a profile must have, to build a plot.

use super::{Cause, Reason};
use crate::content::{PlotKind, Profile, TokenId, TokenKind};

/// Finds the first thing that a plot is built of and a profile lacks. `draws_guards` says whether a
/// roaming horde could stand guard.
pub(crate) fn check_plot_needs(
    profile: &Profile,
    draws_guards: bool,
    plot: &PlotKind,
) -> Result<(), Reason> {
    let scenario = profile.scenario.as_ref().ok_or(Cause::NoScenario)?;
    let has_monsters = profile.monsters.is_some();
    let has_guards = draws_guards || plot.horde_roles().next().is_some();
    let is_guards = |token: TokenId| plot[token].is == Some(TokenKind::Guards);
    for (id, way) in plot.ways_with_ids() {
        let is_guarded = way.tokens().any(is_guards);
        let is_a_fight = is_guarded || way.danger && scenario.ways.hazard.is_none();
        let lacks = [
            (way.hidden && profile.secret_doors().is_none(), Cause::NoSecretDoors),
            (way.window && profile.tiles.window.is_none(), Cause::NoWindowTile),
            (is_a_fight && !has_monsters, Cause::NoMonsters),
            (is_guarded && !has_guards, Cause::NoGuards),
        ];
        if let Some((_, cause)) = lacks.into_iter().find(|&(is_lacking, _)| is_lacking) {
            return Err(Reason::Way(id, cause));
        }
    }
    match plot.places_with_ids().find(|(_, place)| place.horde.is_some() && !has_monsters) {
        Some((id, _)) => Err(Reason::Place(id, Cause::NoMonsters)),
        None => Ok(()),
    }
}
