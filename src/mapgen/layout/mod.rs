//! The layout stage, and the one interface of all layouts: given a [`Canvas`], a layout digs rooms in
//! its rock and returns a [`Floorplan`]. The canvas is the whole map, or the site of a machine.

mod accretion;
mod built;
mod mirror;

use super::{Build, Cause, Reason, drawings, extension};
use crate::content::{Id, LayoutSettings, Profile, Tile};
use crate::grid::{Mask, Pos, Rect};
use crate::level::Origin;
use crate::rng::{Rng, Seed};

pub(super) fn lay_out_map(build: &mut Build, seed: Seed) -> Result<Floorplan, Reason> {
    if build.profile.is_whole_level() {
        return drawings::lay_whole_level(build, seed);
    }
    if let Some(floorplan) = extension::lay_out(build, seed)? {
        return Ok(floorplan);
    }
    let bounds = build.bounds();
    let mut floorplan = match &build.profile.symmetry {
        Some(symmetry) => mirror::lay_out_mirrored(build, symmetry, bounds, seed),
        None => lay_out(build, build.profile, Area::Map { seed, bounds }, &mut seed.rng()),
    };
    drawings::clear(build, &mut floorplan)?;
    if floorplan.rooms.is_empty() {
        return Err(Cause::NoRoom.into());
    }
    Ok(floorplan)
}

/// Runs the layout of a profile in an area that is solid rock.
pub(super) fn lay_out<'a>(
    build: &mut Build<'a>,
    profile: &'a Profile,
    area: Area,
    rng: &mut Rng,
) -> Floorplan {
    let canvas = &mut Canvas { build, profile, area };
    match profile.layout_settings().expect("the loader checks that a layout has its tables") {
        LayoutSettings::Accretion(rules) => accretion::lay_out(canvas, rules, rng),
        LayoutSettings::Bsp(rules, links) => built::bsp::lay_out(canvas, rules, links, rng),
        LayoutSettings::Growth(rules, links) => built::growth::lay_out(canvas, rules, links, rng),
    }
}

/// Where a layout is run.
#[derive(Clone, Copy)]
pub(super) enum Area<'s> {
    /// The whole map. Rock must be left round the planned spots of the stairs, and where it is
    /// claimed for drawings.
    Map {
        /// The stage's seed, for a layout that wants further streams.
        seed: Seed,
        /// The part of the map to fill, with its outer wall.
        bounds: Rect,
    },
    /// The site of a machine.
    Site {
        cells: &'s Mask,
        /// Its one cell of floor, to which the rooms must be joined.
        start: Pos,
        /// The machine, which all the digging is put down to.
        origin: Origin,
    },
}

/// What a layout has dug.
pub(super) struct Floorplan {
    /// The floor of its rooms and corridors, which the doorways part from each other. If this is
    /// empty, the layout has failed.
    pub rooms: Mask,
    /// The floor of those rooms that only a secret door leads to.
    pub secret_rooms: Mask,
    /// Openings of one cell, which may take a door.
    pub doorways: Vec<Pos>,
    /// Openings of several cells in a line.
    pub wide_doorways: Vec<Rect>,
    /// The part of `rooms` that lies between the halves of a mirrored layout.
    pub gallery: Option<Rect>,
    /// Whether rooms narrow, as caves do, at places where a gate could stand as well as in a doorway.
    pub has_necks: bool,
}

impl Floorplan {
    /// Rooms with no doorway, secret or neck.
    pub fn new(rooms: Mask) -> Floorplan {
        Floorplan {
            secret_rooms: rooms.like([]),
            rooms,
            doorways: Vec::new(),
            wide_doorways: Vec::new(),
            gallery: None,
            has_necks: false,
        }
    }
}

/// What a layout works on.
struct Canvas<'c, 'a> {
    build: &'c mut Build<'a>,
    /// Whose tiles it builds with. In a site, this is not the level's own.
    profile: &'a Profile,
    area: Area<'c>,
}

impl Canvas<'_, '_> {
    /// What a change is put down to: on the map a layout's `own` origin, and in a site its machine.
    fn origin(&self, own: Origin) -> Origin {
        match self.area {
            Area::Map { .. } => own,
            Area::Site { origin, .. } => origin,
        }
    }

    fn is_map(&self) -> bool {
        matches!(self.area, Area::Map { .. })
    }

    fn put(&mut self, pos: Pos, tile: Id<Tile>, own: Origin) {
        self.build.put(pos, tile, self.origin(own));
    }

    /// Makes a cell plain floor.
    fn dig(&mut self, pos: Pos, own: Origin) {
        self.put(pos, self.profile.tiles.floor, own);
    }

    /// Lays a tile under a shape whose corner is `at`.
    fn paint(&mut self, shape: &Mask, at: Pos, tile: Id<Tile>, own: Origin) {
        let origin = self.origin(own);
        self.build.level.terrain.paint(shape, at, &[tile], origin);
    }
}
