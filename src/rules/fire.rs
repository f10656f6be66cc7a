//! What burns, how far a fire can get, and what it leaves. Fire passes between cells that share a side.

use crate::content::{Burning, Content, Layer, Traits};
use crate::grid::{By, Mask, Pos};
use crate::level::{Cell, Terrain, View};

/// How the readiest tile in a cell burns.
pub(crate) fn fuel<'a>(content: &'a Content, cell: &Cell) -> Option<&'a Burning> {
    cell.tiles().filter_map(|tile| content[tile].burns.as_ref()).max_by_key(|burns| burns.chance.0)
}

/// Whether a cell is sure to catch from a fire beside it.
pub(crate) fn always_catches(terrain: &Terrain, pos: Pos) -> bool {
    terrain.is(pos, Traits::FUEL)
        && fuel(terrain.content(), terrain.cell(pos)).is_some_and(|burns| burns.chance.0 == 100)
}

/// A cell after a fire.
pub(crate) fn burnt(content: &Content, cell: Cell) -> Cell {
    let mut after = cell;
    // From the top down, since laying a tile clears those above it.
    for layer in Layer::ALL.into_iter().rev() {
        let Some(burns) = cell.tile(layer).and_then(|tile| content[tile].burns.as_ref()) else {
            continue;
        };
        if layer != Layer::Ground {
            after = after.without(content, layer);
        }
        if let Some(ash) = burns.leaves {
            after = after.with(content, ash);
        }
    }
    after
}

/// How far a fire gets.
pub(crate) struct FireReach {
    pub may_burn: Mask,
    /// The cells that it gets to by fuel that always catches.
    pub must_burn: Mask,
}

/// How far a fire that is lit at `sparks` gets, within a view.
pub(crate) fn fire_reach(view: View, sparks: &[Pos]) -> FireReach {
    let terrain = view.terrain();
    let takes_light = |pos| !terrain.is(pos, Traits::SOLID) || terrain.is(pos, Traits::FUEL);
    let first_caught = || {
        let lit = sparks.iter().copied().filter(|&pos| takes_light(pos));
        lit.flat_map(|pos| pos.beside().into_iter().chain([pos]))
    };
    let may_burn = view.having(Traits::FUEL).flood_from(first_caught(), By::Sides);
    let sure_fuel = may_burn.filter(|pos| always_catches(terrain, pos) || sparks.contains(&pos));
    FireReach { must_burn: sure_fuel.flood_from(first_caught(), By::Sides), may_burn }
}
