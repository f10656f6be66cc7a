//! Stairs in drawings. The level's own are cut as usual, by one of the drawing's ways in, and the
//! plot is fitted to them. They are then walled up, and the drawing is joined to the ground before them.

use super::Drawn;
use crate::content::{Figure, Mark, Traits};
use crate::grid::{By, Pos};
use crate::level::{Level, Origin};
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
    /// Those that a drawing shows.
    pub(super) fn shown_in(figure: &Figure) -> Stairs {
        let of_mark =
            |&(_, mark): &(Pos, Mark)| if mark == Mark::UP { Stairs::UP } else { Stairs::DOWN };
        figure.stairs.iter().map(of_mark).collect()
    }

    /// Those of them that the level has, and that no other drawing has taken.
    pub(super) fn for_figure(build: &Build, figure: &Figure) -> Stairs {
        let mut stairs = Stairs::shown_in(figure) - build.drawings.stairs();
        if build.page.down.is_none() {
            stairs -= Stairs::DOWN;
        }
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

    /// Walls up these of a level's stairs, for a drawing to hold them. Gives the cell before the first.
    pub(super) fn take_out(self, build: &mut Build) -> Option<Pos> {
        let mut first: Option<Pos> = None;
        for (one, stairs) in Stairs::all().iter().zip(build.level.stairs()) {
            if self.contains(one) {
                first = first.or(wall_up(build, stairs));
            }
        }
        first
    }
}

/// Counts the ground before a drawing's stairs to the sector of those that it has replaced, and so to
/// the same place of a plot.
pub(in crate::mapgen) fn extend_sector(level: &mut Level, drawn: &Drawn) {
    let Some(sectors) = &mut level.sectors else { return };
    let Some(sector) = drawn.old_landing.and_then(|landing| sectors.regions.at(landing)) else {
        return;
    };
    let ground = rules::safe_ground(level.terrain.view(drawn.cells.rect())) & &drawn.cells;
    let before_stairs =
        ground.flood_from(drawn.stairs.iter().flat_map(|at| at.beside()), By::Sides);
    let cells = before_stairs.window(level.terrain.size().rect()) - sectors.regions.cells();
    sectors.regions.assign(&cells, Pos::ZERO, sector);
}

/// Fills in stairs, and as much of their passage as leads to nothing else. Gives the ground before that.
pub(super) fn wall_up(build: &mut Build, stairs: Pos) -> Option<Pos> {
    let mut pos = stairs;
    loop {
        build.put(pos, build.profile.tiles.wall, Origin::Stairs);
        let terrain = &build.level.terrain;
        pos = rules::landing(terrain, pos)?;
        let is_stub = terrain.cell(pos).origin() == Origin::Stairs
            && pos.beside().iter().filter(|&&side| !terrain.is(side, Traits::SOLID)).count() == 1
            && !build.claims.footing.has(pos)
            && !build.claims.owned.has(pos);
        if !is_stub {
            return Some(pos);
        }
    }
}
