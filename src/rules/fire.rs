//! What burns, how far a fire can get, and what it leaves. Fire passes between cells that share a side.

use crate::content::{Burning, Content, Layer, Traits};
use crate::grid::{By, Mask, Pos};
use crate::level::{Cell, Terrain};

/// How the readiest tile in a cell burns.
pub(crate) fn fuel<'a>(content: &'a Content, cell: &Cell) -> Option<&'a Burning> {
    cell.tiles().filter_map(|tile| content[tile].burns.as_ref()).max_by_key(|burns| burns.chance.0)
}

/// A cell after a fire.
pub(crate) fn burnt(content: &Content, cell: Cell) -> Cell {
    // From the top down, since laying a tile clears those above it.
    Layer::ALL.into_iter().rev().fold(cell, |now, layer| {
        let Some(burns) = cell.tile(layer).and_then(|tile| content[tile].burns.as_ref()) else {
            return now;
        };
        let bare = if layer == Layer::Ground { now } else { now.without(content, layer) };
        burns.leaves.map_or(bare, |ash| bare.with(content, ash))
    })
}

/// The cells of `fuel` that a fire lit at `sparks` may burn, and those that it must.
pub(crate) fn fire_reach(terrain: &Terrain, fuel_cells: &Mask, sparks: &[Pos]) -> [Mask; 2] {
    let lit = sparks
        .iter()
        .filter(|&&pos| !terrain.is(pos, Traits::SOLID) || terrain.is(pos, Traits::FUEL));
    let caught = || lit.clone().flat_map(|&pos| pos.beside().into_iter().chain([pos]));
    let may = fuel_cells.flood_from(caught(), By::Sides);
    let is_sure =
        |pos| fuel(terrain.content(), terrain.cell(pos)).is_some_and(|burns| burns.chance.0 == 100);
    let must =
        may.filter(|pos| is_sure(pos) || sparks.contains(&pos)).flood_from(caught(), By::Sides);
    [may, must]
}
