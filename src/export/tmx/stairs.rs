//! Finding a map's stairs, which are where their tiles are.

use super::read::has_tile;
use crate::content::{Content, Id, InputError, Tile};
use crate::export::error::refuse;
use crate::grid::{Grid, Pos};
use crate::level::{Cell, Stored};

/// Moves each of a level's stairs to its tile.
pub(super) fn find_stairs(
    cells: &Grid<Option<Cell>>,
    level: &mut Stored,
    content: &Content,
) -> Result<(), InputError> {
    let tiles = &content[level.profile].tiles;
    let shut_tile = level
        .exits
        .iter()
        .find(|exit| Some(exit.at) == level.down)
        .and_then(|exit| exit.shut_tile());
    let mut stairs = vec![(&mut level.up, tiles.up)];
    stairs.extend(level.down.as_mut().map(|at| (at, shut_tile.unwrap_or(tiles.down))));
    for exit in level.exits.iter_mut().filter(|exit| exit.is_side_stairs()) {
        let tile = exit.shut_tile().unwrap_or(exit.tile);
        stairs.push((&mut exit.at, tile));
    }

    let mut all_tiles = vec![tiles.up, tiles.down];
    all_tiles.extend(stairs.iter().map(|&(_, tile)| tile));
    for tile in all_tiles {
        let own = stairs.iter_mut().filter(|(_, own)| *own == tile).map(|(at, _)| &mut **at);
        move_to_tile(cells, own.collect(), tile, content[tile].key())?;
    }
    Ok(())
}

/// Several stairs may have one tile. Those that have not moved are then known by their places.
fn move_to_tile(
    cells: &Grid<Option<Cell>>,
    mut stairs: Vec<&mut Pos>,
    tile: Id<Tile>,
    name: &str,
) -> Result<(), InputError> {
    let mut painted: Vec<_> =
        cells.size().rect().cells().filter(|&pos| has_tile(cells, pos, tile)).collect();
    match (stairs.len(), &painted[..]) {
        (0, [at, ..]) => {
            return refuse(format!("`{name}` at {at} has no depth to lead to"), "paint over it");
        }
        (1.., []) => return refuse(format!("the map has no `{name}`"), "paint one"),
        (1, [one, other, ..]) => {
            return refuse(format!("`{name}` is at {one} and at {other}"), "keep one");
        }
        (count, _) if count != painted.len() => {
            let cause = format!("`{name}` is in {} cells, for {count} stairs", painted.len());
            return refuse(cause, format!("paint it in {count}"));
        }
        _ => {}
    }
    stairs.retain(|at| {
        let place = painted.iter().position(|pos| pos == *at);
        place.map(|place| painted.remove(place)).is_none()
    });
    match (&mut stairs[..], &painted[..]) {
        ([], _) => Ok(()),
        ([moved], &[at]) => {
            **moved = at;
            Ok(())
        }
        _ => refuse(format!("several stairs of tile `{name}` were moved"), "move only one of them"),
    }
}
