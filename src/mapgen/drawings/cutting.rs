//! Laying a drawing's walls, floor, doors and stairs where it is to lie. The rest is its parts'.

use super::joining::Joining;
use super::{Stairs, tile_of};
use crate::content::{Figure, Id, MachineKind, Mark, SiteKind, Tile};
use crate::grid::{Mask, Pos, Rect};
use crate::level::Origin;
use crate::mapgen::machines::Site;
use crate::mapgen::{Build, Cause};
use crate::rng::Rng;
use crate::rules;

/// What the site of a drawn machine has beside its floor.
pub(in crate::mapgen) struct Drawn {
    /// Every cell that is drawn, on the window of its district.
    pub cells: Mask,
    /// The cells whose marks some part may have.
    pub marks: Vec<(Pos, Mark)>,
    /// The ways in, and the cells before and behind them.
    pub ways_in: Vec<Pos>,
    /// The stairs that it holds.
    pub stairs: Vec<Pos>,
    /// The cell before those that they have replaced.
    pub old_landing: Option<Pos>,
}

/// A figure, and where on a level it goes.
pub(super) struct Placement<'a> {
    pub kind: Id<MachineKind>,
    pub figure: &'a Figure,
    /// Where the corner of its margin lies.
    pub corner: Pos,
    /// The window of its district.
    pub window: Rect,
    /// The level's stairs that it is to hold.
    pub stairs: Stairs,
    /// The cell before those, where they stood until now.
    pub old_landing: Option<Pos>,
}

impl Placement<'_> {
    /// Fills its footprint with rock.
    pub fn bury(&self, build: &mut Build) {
        self.paint(build, &self.figure.footprint, build.profile.tiles.wall);
    }

    /// With no join, it is entered by its stairs.
    pub fn cut(&self, build: &mut Build, joining: &Joining, rng: &mut Rng) -> Result<Site, Cause> {
        let figure = self.figure;
        let row = &build.content[self.kind];
        self.paint(build, &figure.floor, build.profile.tiles.floor);
        self.paint(build, &figure.walls, tile_of(build, row, Mark::WALL));
        self.paint(build, &figure.doors, tile_of(build, row, Mark::DOOR));
        let openings = joining.joins.iter().filter(|join| !join.is_door).map(|join| join.at);
        for pos in openings.chain(joining.passages.iter().copied()) {
            build.dig(pos, Origin::Machine(self.kind));
        }
        build.claims.footing.stamp(&figure.apron, self.corner);

        let drawn = Drawn {
            cells: self.on_map(&figure.cells),
            old_landing: self.old_landing,
            marks: figure.marks.iter().map(|&(pos, mark)| (pos + self.corner, mark)).collect(),
            ways_in: joining
                .joins
                .iter()
                .flat_map(|it| [it.doorstep(), it.at, it.inside])
                .collect(),
            stairs: self
                .stairs
                .marks()
                .filter_map(|mark| self.lay_stairs(build, mark, rng))
                .collect(),
        };
        let mut cells = self.on_map(&figure.site);
        for &at in &drawn.stairs {
            cells.remove(at);
        }
        let landing = || Some([rules::landing(&build.level.terrain, *drawn.stairs.first()?)?; 2]);
        let way_in = joining.joins.first().map(|join| [join.at, join.inside]);
        let [entrance, threshold] = way_in.or_else(landing).ok_or(Cause::NoStairs)?;
        Ok(Site {
            kind: SiteKind::Room,
            size: cells.count(),
            cells,
            entrance,
            threshold,
            drawn: Some(drawn),
        })
    }

    /// Some cells of the figure, where they lie in the window.
    pub fn on_map(&self, cells: &Mask) -> Mask {
        let mut moved = Mask::over(self.window);
        moved.stamp(cells, self.corner);
        moved
    }

    /// Lays the level's stairs on one of the cells that have their mark.
    fn lay_stairs(&self, build: &mut Build, mark: Mark, rng: &mut Rng) -> Option<Pos> {
        let at = rng.weighted(self.figure.cells_of(mark).map(|pos| (pos, 1)))? + self.corner;
        let tiles = &build.profile.tiles;
        if mark == Mark::UP {
            build.put(at, tiles.up, Origin::Stairs);
            build.level.up = at;
        } else {
            build.put(at, tiles.down, Origin::Stairs);
            build.level.down = Some(at);
        }
        Some(at)
    }

    fn paint(&self, build: &mut Build, cells: &Mask, tile: Id<Tile>) {
        let origin = Origin::Machine(self.kind);
        build.level.terrain.paint(&self.on_map(cells), Pos::ZERO, &[tile], origin);
    }
}
