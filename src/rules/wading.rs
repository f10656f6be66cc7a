//! How far a player with starting health gets through lava and the like, and lives.

use crate::content::{Content, Layer, Traits};
use crate::grid::{Around, By, Mask};
use crate::level::{Cell, View};

/// The hazards that can be waded from some `dry` cells, in eight directions. Each is within half of
/// the longest run that can be outlived, so two shores are joined just where such a run joins them.
/// Any dry cell is a place to rest until all wounds have healed.
///
/// ```text
///   .!!!!!.    With runs of up to 4 cells,     .ww!ww.
///   .!!!!..    the lower row is a way over:    .wwww..
/// ```
pub(crate) fn wadeable(view: View, dry: &Mask) -> Mask {
    let terrain = view.terrain();
    let mut hazards = view.having(Traits::HAZARD);
    if hazards.is_empty() {
        return hazards;
    }
    hazards -= &(view.having(Traits::SOLID) | &super::pits(view));
    let mut waded = hazards.like([]);
    // Where two kinds of hazard touch, both are taken to be as mild as the milder.
    while let Some((mildest, harm)) = mildest_of(view, &hazards) {
        let is_alone = mildest == hazards;
        let lakes =
            if is_alone { mildest } else { hazards.flood_from(mildest.cells(), By::Corners) };
        hazards -= &lakes;
        waded |= &match longest_wade(terrain.content(), harm) {
            Some(run) => near_the_shore(&lakes, dry, run.div_ceil(2)),
            None => lakes,
        };
    }
    waded
}

/// Those of some hazards that do the least harm, and that harm.
fn mildest_of(view: View, hazards: &Mask) -> Option<(Mask, i32)> {
    let terrain = view.terrain();
    let harm_at = |pos| harm_of(terrain.content(), terrain.cell(pos));
    let first = hazards.first()?;
    // Most levels have one kind, and cells are compared faster than their harm is summed.
    let usual = terrain.cell(first);
    if hazards.cells().all(|pos| terrain.cell(pos) == usual) {
        return Some((hazards.clone(), harm_at(first)));
    }
    let least = hazards.cells().map(harm_at).min()?;
    Some((hazards.filter(|pos| harm_at(pos) == least), least))
}

fn harm_of(content: &Content, cell: &Cell) -> i32 {
    let underfoot = cell.tiles().map(|tile| &content[tile]).filter(|tile| tile.layer != Layer::Gas);
    underfoot.map(|tile| tile.harm.0).sum()
}

/// The most cells in a row, each of this harm, that the player may outlive. None if they heal as
/// fast as they are hurt. Harm comes before healing in a turn, and the first point may heal at once.
fn longest_wade(content: &Content, harm: i32) -> Option<u64> {
    let health = i64::from(content.player.health.0);
    let heals_in = i64::from(content.player.heals_in.0);
    let harm = i64::from(harm);
    if harm >= health {
        return Some(0);
    }
    if heals_in == 0 {
        return (harm > 0).then(|| ((health - 1) / harm) as u64);
    }
    // A run of n is outlived if (n * harm - health) * heals_in < (n - 1) * health.
    let net_loss = harm * heals_in - health;
    (net_loss > 0).then(|| (((heals_in - 1) * health - 1) / net_loss).max(1) as u64)
}

/// The cells of some lakes that are within so many steps of a dry cell.
fn near_the_shore(lakes: &Mask, dry: &Mask, steps: u64) -> Mask {
    if steps == 0 {
        return lakes.like([]);
    }
    let mut near = dry.select_among(lakes, Around::any_around);
    for _ in 1..steps {
        let further = near.select_among(lakes, |cell| cell.here | cell.any_around());
        if further == near {
            break;
        }
        near = further;
    }
    near
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::sketch;
    use crate::proof::{FaultKind, prove};
    use crate::sim::{Command, Game};

    fn content(harm: i32, heals_in: i32) -> Content {
        sketch::content(&format!(
            "patch.tile.lava.harm = {harm}\npatch.player.heals_in = {heals_in}"
        ))
    }

    /// Whether the game lets a player cross so much lava, on any of some turns.
    fn is_outlived(content: &Content, run: u64) -> bool {
        let row = format!("#<.{}.#", "!".repeat(run as usize));
        let wall = "#".repeat(row.len());
        let level = sketch::level_of(content, &format!("{wall} {row} {wall}"));
        (0..10).any(|turn| {
            let mut game = Game::new(level.clone(), level.clone());
            game.scene_mut().turn = turn;
            for _ in 0..=run {
                let Ok(_) = game.play(Command::Step(sketch::pos([1, 0])));
            }
            game.scene().ending.is_none()
        })
    }

    #[test]
    fn the_longest_wade_is_the_longest_that_the_game_allows() {
        for heals_in in [0, 20, 150] {
            for harm in [3, 4, 7, 15, 29, 30] {
                let content = content(harm, heals_in);
                let run = longest_wade(&content, harm).unwrap();
                let outlived = [run, run + 1].map(|run| is_outlived(&content, run));
                assert_eq!(outlived, [true, false], "{run} cells of {harm}, healing in {heals_in}");
            }
        }
    }

    #[test]
    fn a_pool_that_may_burn_away_to_a_pit_can_be_waded() {
        let content = sketch::content("patch.tile.lava.on.burned = [{ change.to = 'chasm' }]");
        let level = sketch::level_of(&content, "####### #<!.:.# #######");
        let dry = crate::rules::safe_ground(&level.terrain);
        assert_eq!(wadeable((&level.terrain).into(), &dry).list(), [sketch::pos([2, 1])]);
    }

    #[test]
    fn a_gate_must_hold_against_a_wade_by_way_of_an_island() {
        let fault = |lake: &str| {
            let picture = format!("########### #<k..G....# ##.#>###.## ##{lake}## ###########");
            let level = sketch::level_of(&content(14, 150), &picture);
            prove(&level.keyed([2, 1], [5, 1]).locking([5, 1], [6, 1])).err().map(|it| it.kind)
        };
        assert_eq!([fault("!!!!!!!"), fault("!!!.!!!")], [None, Some(FaultKind::LockBypassed)]);
    }
}
