//! Finding a drawing its place: in the rock that is set aside for it, or else wherever the level can
//! spare the room.

use super::cutting::Placement;
use super::joining::{self, Joining};
use super::{Reserve, Stairs};
use crate::content::{Figure, Id, Join, MachineKind, Traits};
use crate::grid::{Mask, Picker, Pos, Rect, Turn};
use crate::mapgen::machines::{Site, off_limits};
use crate::mapgen::{Build, Cause};
use crate::rng::Rng;
use crate::rules;

/// How many turns are tried for a drawing that has no rock set aside, and how many places for each.
const TURNS: usize = 4;
const PLACES: usize = 50;
/// Rock is near some ground if it is within this many cells.
const NEAR: i32 = 4;

/// Cuts a drawing into a window. `gates` are still open floor. With a `zone`, it is joined to that ground.
pub(in crate::mapgen) fn site(
    build: &mut Build,
    kind: Id<MachineKind>,
    window: Rect,
    gates: &Mask,
    zone: Option<&Mask>,
    rng: &mut Rng,
) -> Result<Site, Cause> {
    let row = &build.content[kind];
    if row.level_of.is_some() {
        return whole_map(build, kind, rng);
    }
    // A guard that is wanted far from its rock may still find room where it is wanted.
    let guarded_zone = zone.filter(|_| row.receives.is_some());
    let reserve = build.reserve_for(kind).filter(|Reserve { rock, .. }| {
        rock.within(window) == *rock
            && guarded_zone.is_none_or(|zone| zone.meets_rect(rock.grown(NEAR)))
    });
    if let Some(reserve) = reserve {
        build.claims.walls.remove_rect(reserve.rock);
    }
    let stairs = reserve.map_or(Stairs::empty(), |reserve| reserve.stairs);
    let old_landing = stairs.take_out(build);
    let off_limits = off_limits(build, window, zone);
    let place = match reserve {
        Some(reserve) => row.figure(reserve.turn).zip(Some(reserve.corner)),
        None => SpareRoom::of(build, &off_limits).find(row, rng),
    };
    let (figure, corner) = place.ok_or(Cause::NoRoom)?;
    let placement =
        Placement { kind, figure, corner, window: off_limits.rect(), stairs, old_landing };
    let joining = match way_in_from_floor(build, figure, corner) {
        Some(join) => Joining { joins: vec![join], passages: Vec::new() },
        None => {
            placement.bury(build);
            joining::join(build, &placement, &off_limits, gates, zone, rng).ok_or(Cause::NoJoin)?
        }
    };
    placement.cut(build, &joining, rng)
}

/// Cuts a drawing that is a whole level.
fn whole_map(build: &mut Build, kind: Id<MachineKind>, rng: &mut Rng) -> Result<Site, Cause> {
    let row = &build.content[kind];
    let (figure, frame) = row.figure(Turn::default()).zip(row.frame()).ok_or(Cause::NoSite)?;
    let corner = -frame.min - Pos::new(Figure::MARGIN, Figure::MARGIN);
    let stairs = if build.page.down.is_some() { Stairs::all() } else { Stairs::UP };
    if !Stairs::shown_in(figure).contains(stairs) {
        return Err(Cause::NoStairs);
    }
    let placement = Placement {
        kind,
        figure,
        corner,
        window: build.level.size().rect(),
        stairs,
        old_landing: None,
    };
    placement.cut(build, &Joining::default(), rng)
}

/// If an open drawing and its apron lie on safe ground, a way from the apron into it.
fn way_in_from_floor(build: &Build, figure: &Figure, corner: Pos) -> Option<Join> {
    let is_safe = |pos| !build.level.terrain.is(pos + corner, Traits::UNSAFE);
    if figure.apron.is_empty() || !figure.apron.cells().chain(figure.cells.cells()).all(is_safe) {
        return None;
    }
    let mut inner = figure.joins.iter().map(|join| join.moved(join.out.opposite() * 1));
    Some(inner.find(|join| figure.cells.has(join.inside))?.moved(corner))
}

/// The room that a finished layout can spare. Its masks are of the whole map.
struct SpareRoom {
    /// What may be built over.
    allowed: Mask,
    safe: Mask,
    /// The cells that are both.
    floor: Picker,
    /// How many places that will do are compared.
    choices: usize,
}

impl SpareRoom {
    fn of(build: &Build, off_limits: &Mask) -> SpareRoom {
        let window = off_limits.rect();
        let map = build.level.size().rect();
        let view = build.level.terrain.view(window);
        let allowed = (!(view.having(Traits::THRESHOLD).with_rim() | off_limits)).window(map);
        let safe = rules::safe_ground(view).window(map);
        let choices = build.profile.machines.dig_choices.at(build.depth) as usize;
        SpareRoom { floor: Picker::new(&safe & &allowed), allowed, safe, choices }
    }

    /// A figure and its corner: on open floor if it has no rim and finds some, or else beside floor.
    fn find<'r>(&mut self, row: &'r MachineKind, rng: &mut Rng) -> Option<(&'r Figure, Pos)> {
        let mut turns: Vec<_> = row.turns().collect();
        for _ in 0..TURNS {
            let figure = row.figure(rng.take(&mut turns)?)?;
            let on_floor = if row.legend.is_open { self.on_floor(figure, rng) } else { None };
            if let Some(corner) = on_floor.or_else(|| self.beside_floor(figure, rng)) {
                return Some((figure, corner));
            }
        }
        None
    }

    fn on_floor(&self, figure: &Figure, rng: &mut Rng) -> Option<Pos> {
        let covered = &figure.cells | &figure.apron;
        let bounds = covered.bounds()?;
        let shape = covered.crop(bounds);
        // One in pieces may have an empty row, which cannot be fitted.
        let handle = shape.first().filter(|&first| shape.flood(first) == shape)?;
        let floor = self.floor.mask();
        Some(floor.fitting(&shape)?.pick(handle, handle, floor, rng)? - bounds.min)
    }

    /// Of a few places that have a way in near some floor and part nothing, the one that buries least.
    fn beside_floor(&mut self, figure: &Figure, rng: &mut Rng) -> Option<Pos> {
        let Figure { block, stencil, bounds, joins, .. } = figure;
        let SpareRoom { allowed, safe, floor, choices } = self;
        let mut any_place = || {
            let join = joins.get(rng.below(joins.len().max(1)))?;
            Some(floor.pick(rng)? - join.doorstep() - join.out * rng.between(0, 3) + bounds.min)
        };
        let fits =
            |&at: &Pos| allowed.holds(block, at) && stencil.spares(&safe.crop(stencil.window(at)));
        let buried = |&at: &Pos| (safe.crop(Rect::new(at, block.size())) & block).count();
        let places = (0..PLACES).filter_map(|_| any_place()).filter(fits);
        Some(places.take(*choices).min_by_key(buried)? - bounds.min)
    }
}
