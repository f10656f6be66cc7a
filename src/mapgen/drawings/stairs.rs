//! Stairs in drawings. The level's own are cut as usual, near by. The drawing is joined to the ground
//! before them, and once it is built they are walled up.

use super::Drawn;
use crate::content::{Figure, Mark, Traits};
use crate::grid::{By, Mask, Pos};
use crate::level::Origin;
use crate::mapgen::Build;
use crate::rules;

bitflags::bitflags! {
    /// Some of a level's stairs.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(in crate::mapgen) struct Stairs: u8 {
        const UP = 1;
        const DOWN = 1 << 1;
    }
}

/// The planned spots of a level's stairs.
pub(super) struct Spots {
    /// Of those that a drawing holds, each with its cell in the drawing.
    pub held: Vec<(Pos, Pos)>,
    /// Of the others.
    pub left: Vec<Pos>,
}

impl Stairs {
    /// Those that a drawing shows, that the level has, and that no other drawing has taken.
    pub(super) fn for_figure(build: &Build, figure: &Figure) -> Stairs {
        let shows = |mark| figure.cells_of(mark).next().is_some();
        let mut stairs = Stairs::empty();
        stairs.set(Stairs::UP, shows(Mark::UP));
        stairs.set(Stairs::DOWN, shows(Mark::DOWN) && build.page.down.is_some());
        stairs -= build.drawings.stairs();
        if stairs.is_all() && build.page.plot.is_some() { Stairs::UP } else { stairs }
    }

    pub(super) fn marks(self) -> impl Iterator<Item = Mark> {
        self.iter().map(|one| if one == Stairs::UP { Mark::UP } else { Mark::DOWN })
    }

    pub(super) fn sort_spots(self, build: &Build, figure: &Figure) -> Spots {
        let mut spots = Spots { held: Vec::new(), left: Vec::new() };
        for (mark, spot) in [Mark::UP, Mark::DOWN].into_iter().zip(build.level.stairs()) {
            let is_held = self.marks().any(|held| held == mark);
            match figure.cells_of(mark).next().filter(|_| is_held) {
                Some(drawn) => spots.held.push((drawn, spot)),
                None => spots.left.push(spot),
            }
        }
        spots
    }

    /// Where the first of these now stands.
    pub(super) fn first_in(self, build: &Build) -> Option<Pos> {
        match self.marks().next()? {
            Mark::UP => Some(build.level.up),
            _ => build.level.down,
        }
    }
}

/// Makes the stairs of a drawing that has been built the level's own.
pub(in crate::mapgen) fn move_stairs(build: &mut Build, drawn: &Drawn) {
    for &(mark, at) in &drawn.stairs {
        let old = match mark {
            Mark::UP => std::mem::replace(&mut build.level.up, at),
            _ => build.level.down.replace(at).unwrap_or(at),
        };
        if build.profile.drawing.is_none() {
            join_sector(build, drawn, old, at);
            wall_up(build, old);
        }
    }
}

/// Counts the ground before new stairs to the sector of the old, and so to the same place of a plot.
fn join_sector(build: &mut Build, drawn: &Drawn, old: Pos, new: Pos) {
    let level = &mut build.level;
    let Some(sectors) = &mut level.sectors else { return };
    let landing = rules::landing(&level.terrain, old);
    if let Some(sector) = landing.and_then(|landing| sectors.regions.at(landing)) {
        let ground = rules::safe_ground(level.terrain.view(drawn.cells.rect())) & &drawn.cells;
        let mut cells = Mask::new(level.terrain.size());
        cells.absorb(&ground.flood_from(new.beside(), By::Sides));
        cells -= sectors.regions.cells();
        sectors.regions.assign(&cells, Pos::ZERO, sector);
    }
}

/// Fills in stairs, and as much of their passage as leads to nothing else.
pub(super) fn wall_up(build: &mut Build, stairs: Pos) {
    let mut next = Some(stairs);
    while let Some(pos) = next {
        build.put(pos, build.profile.tiles.wall, Origin::Stairs);
        let terrain = &build.level.terrain;
        let is_open = |pos: &Pos| !terrain.is(*pos, Traits::SOLID);
        let is_stub = |pos: &Pos| {
            terrain.cell(*pos).origin() == Origin::Stairs
                && pos.beside().iter().filter(|side| is_open(side)).count() == 1
                && !build.claims.footing.has(*pos)
                && !build.claims.owned.has(*pos)
        };
        next = pos.beside().into_iter().filter(is_open).find(is_stub);
    }
}
