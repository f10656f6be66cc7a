//! What spares a creature from a tile, and so carries it over a hazard.

use crate::content::{Content, Layer, Property, Quality, Tile};
use crate::level::Cell;

/// Whether a tile gets at someone in its cell. `has` tells which qualities they have.
pub(crate) fn touches(tile: &Tile, has: impl Fn(Quality) -> bool) -> bool {
    let is_hot = tile.is(Property::Hot);
    if is_hot && has(Quality::Fireproof) {
        return false;
    }
    if tile.layer == Layer::Gas {
        return is_hot || !has(Quality::Breathless);
    }
    !has(Quality::Flying)
}

/// Whether someone with those qualities can be in a cell, whatever hazards it has.
pub(crate) fn carries_over(content: &Content, cell: &Cell, has: impl Fn(Quality) -> bool) -> bool {
    cell.tiles().map(|tile| &content[tile]).all(|tile| {
        // Being proof against a pit's heat does not stop the fall.
        let falls = tile.is(Property::Pit) && !has(Quality::Flying);
        let is_harmed = tile.blocks() && touches(tile, &has);
        !falls && !is_harmed
    })
}
