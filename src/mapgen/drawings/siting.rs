//! Cutting a drawing into a level: in the rock that is set aside for it, or else wherever the level can
//! spare the room. Only its walls, floor, doors and stairs are laid here. The rest is its parts'.

use super::figure::{Figure, Join, MARGIN};
use super::joining::{Joining, Surround};
use super::{Stairs, tile_of};
use crate::content::{Drawing, Id, MachineKind, Mark, SiteKind, Tile, Traits};
use crate::grid::{Mask, Picker, Pos, Rect, Stencil, Turn};
use crate::level::Origin;
use crate::mapgen::machines::{Site, off_limits};
use crate::mapgen::{Build, Cause};
use crate::rng::Rng;
use crate::rules;

/// How many turns are tried for a drawing that has no rock set aside, and how many places for each.
const TURNS: usize = 4;
const PLACES: usize = 50;

/// What the site of a drawn machine has beside its floor.
pub(in crate::mapgen) struct Drawn {
    /// Every cell that is drawn, on the window of its district.
    pub cells: Mask,
    /// The cells whose marks some part may have.
    pub marks: Vec<(Pos, Mark)>,
    /// The ways in, and the cells before and behind them.
    pub ways_in: Vec<Pos>,
    /// The stairs that it holds.
    pub stairs: Vec<(Mark, Pos)>,
}

/// Cuts a drawing into a window. With a `zone`, it is joined to that ground.
pub(in crate::mapgen) fn site(
    build: &mut Build,
    kind: Id<MachineKind>,
    map: &Drawing,
    window: Rect,
    gates: &Mask,
    zone: Option<&Mask>,
    rng: &mut Rng,
) -> Result<Site, Cause> {
    let row = &build.content[kind];
    if row.level_of.is_some() {
        return whole_map(build, kind, map, rng);
    }
    let reserve = build.reserve_for(kind).filter(|it| it.rock.within(window) == it.rock);
    if let Some(reserve) = reserve {
        build.claims.walls.remove_rect(reserve.rock);
    }
    let off_limits = off_limits(build, window, zone);
    let (figure, corner, stairs) = match reserve {
        Some(it) => (Figure::new(row, map, it.turn), it.figure.min, it.stairs),
        None => {
            let (figure, corner) =
                find_place(build, row, map, &off_limits, rng).ok_or(Cause::NoRoom)?;
            (figure, corner, Stairs::empty())
        }
    };
    let cutter = Cutter { kind, row, figure: &figure, corner, window: off_limits.rect() };
    let joining = match stands_on_floor(build, &figure, corner) {
        Some(join) => Joining { joins: vec![join], passages: Vec::new() },
        None => {
            cutter.paint(build, &figure.footprint, build.profile.tiles.wall);
            let gates = gates.window(cutter.window);
            let stairs = stairs.first_in(build);
            let surround =
                Surround { row, figure: &figure, corner, gates, off_limits: &off_limits, stairs };
            surround.join(build, rng).ok_or(Cause::NoJoin)?
        }
    };
    cutter.cut(build, &joining, stairs, rng)
}

/// Cuts a drawing that is a whole level. It is entered by its stairs up.
fn whole_map(
    build: &mut Build,
    kind: Id<MachineKind>,
    map: &Drawing,
    rng: &mut Rng,
) -> Result<Site, Cause> {
    let row = &build.content[kind];
    let figure = &Figure::new(row, map, Turn::default());
    let corner = -row.frame().ok_or(Cause::NoSite)?.min - Pos::new(MARGIN, MARGIN);
    let stairs = if build.page.down.is_some() { Stairs::all() } else { Stairs::UP };
    if stairs.marks().any(|mark| map.count(mark) == 0) {
        return Err(Cause::NoStairs);
    }
    let cutter = Cutter { kind, row, figure, corner, window: build.level.size().rect() };
    cutter.cut(build, &Joining { joins: Vec::new(), passages: Vec::new() }, stairs, rng)
}

/// If an open drawing and its apron lie on safe ground, a way from the apron into it.
fn stands_on_floor(build: &Build, figure: &Figure, corner: Pos) -> Option<Join> {
    let is_safe = |pos| !build.level.terrain.is(pos + corner, Traits::UNSAFE);
    if figure.apron.is_empty() || !figure.apron.cells().chain(figure.cells.cells()).all(is_safe) {
        return None;
    }
    let join =
        figure.joins.iter().find(|join| figure.cells.has(join.inside + join.out.opposite()))?;
    Some(join.moved(corner + join.out.opposite() * 1))
}

/// A turn and a corner for a drawing: on open floor if it is open and finds some, or else where it
/// buries the least ground.
fn find_place(
    build: &Build,
    row: &MachineKind,
    map: &Drawing,
    off_limits: &Mask,
    rng: &mut Rng,
) -> Option<(Figure, Pos)> {
    let view = build.level.terrain.view(off_limits.rect());
    let mut taken = Mask::new(build.level.size());
    taken.absorb(&(view.having(Traits::THRESHOLD).with_rim() | off_limits));
    let allowed = Mask::of_rect(taken.size(), off_limits.rect()) - &taken;
    let mut safe = Mask::new(build.level.size());
    safe.absorb(&rules::safe_ground(view));
    let mut floor = Picker::new(&safe & &allowed);
    let mut turns: Vec<_> = row.turns().collect();
    for _ in 0..TURNS {
        let figure = Figure::new(row, map, rng.take(&mut turns)?);
        let corner = match row.legend.is_open {
            true => place_on_floor(&figure, &mut floor, rng),
            false => None,
        };
        let choices = build.profile.machines.dig_choices.at(build.depth) as usize;
        let corner = corner
            .or_else(|| place_beside_floor(&figure, &mut floor, &allowed, &safe, choices, rng));
        if let Some(corner) = corner {
            return Some((figure, corner));
        }
    }
    None
}

fn place_on_floor(figure: &Figure, floor: &mut Picker, rng: &mut Rng) -> Option<Pos> {
    let covered = &figure.cells | &figure.apron;
    let bounds = covered.bounds()?;
    let shape = covered.crop(bounds);
    let inner = shape.first()?;
    let at = floor.mask().fitting(&shape)?.pick(inner, inner, floor.mask(), rng)?;
    Some(at - bounds.min)
}

/// Of a few places that have a way in near some floor and part nothing, the one that buries least.
fn place_beside_floor(
    figure: &Figure,
    floor: &mut Picker,
    allowed: &Mask,
    safe: &Mask,
    choices: usize,
    rng: &mut Rng,
) -> Option<Pos> {
    let bounds = figure.bounds();
    let mut shape = figure.footprint.crop(bounds);
    if shape.first().is_none_or(|first| shape.flood(first) != shape) {
        shape = !Mask::new(bounds.size());
    }
    let stencil = Stencil::new(&shape);
    let mut any_place = || {
        let join = figure.joins.get(rng.below(figure.joins.len().max(1)))?;
        Some(floor.pick(rng)? - join.doorstep() - join.out * rng.between(0, 3) + bounds.min)
    };
    let places = (0..PLACES).filter_map(|_| any_place());
    let fitting = places
        .filter(|&at| allowed.holds(&shape, at) && stencil.spares(&safe.crop(stencil.window(at))));
    let buried = |&at: &Pos| (safe.crop(Rect::new(at, shape.size())) & &shape).count();
    Some(fitting.take(choices).min_by_key(buried)? - bounds.min)
}

/// Lays one figure on a level.
struct Cutter<'c> {
    kind: Id<MachineKind>,
    row: &'c MachineKind,
    figure: &'c Figure,
    corner: Pos,
    window: Rect,
}

impl Cutter<'_> {
    fn cut(
        &self,
        build: &mut Build,
        joining: &Joining,
        stairs: Stairs,
        rng: &mut Rng,
    ) -> Result<Site, Cause> {
        let Figure { drawing, cells, apron, edge, .. } = self.figure;
        let is_wall = |mark| mark == Mark::WALL || mark == Mark::JOIN && apron.is_empty();
        let walls = cells - &drawing.mask(|mark| !is_wall(mark));
        let doors = drawing.mask(|mark| mark == Mark::DOOR);
        self.paint(build, &(cells - &walls | apron), build.profile.tiles.floor);
        self.paint(build, &walls, tile_of(build, self.row, Mark::WALL));
        self.paint(build, &doors, tile_of(build, self.row, Mark::DOOR));
        let origin = Origin::Machine(self.kind);
        let openings =
            joining.joins.iter().map(|join| join.at).filter(|&at| !doors.has(at - self.corner));
        for pos in openings.chain(joining.passages.iter().copied()) {
            build.dig(pos, origin);
        }

        let mut floor = self.on_map(&(cells - &walls));
        if apron.is_empty() && self.row.level_of.is_none() {
            floor -= &self.on_map(edge);
        }
        let is_dealt =
            |mark: Mark| mark.is_free() || self.row.parts.values().any(|it| it.mark == Some(mark));
        let marks = drawing.cells().filter(|&(_, mark)| is_dealt(mark));
        let drawn = Drawn {
            cells: self.on_map(cells),
            marks: marks.map(|(pos, mark)| (pos + self.corner, mark)).collect(),
            ways_in: joining
                .joins
                .iter()
                .flat_map(|it| [it.doorstep(), it.at, it.inside])
                .collect(),
            stairs: stairs.marks().filter_map(|mark| self.lay_stairs(build, mark, rng)).collect(),
        };
        for &(_, at) in &drawn.stairs {
            floor.remove(at);
        }
        build.claims.footing.absorb(&self.on_map(apron));
        let landing = || {
            let landing = rules::landing(&build.level.terrain, drawn.stairs.first()?.1)?;
            Some([landing; 2])
        };
        let way_in = joining.joins.first().map(|join| [join.at, join.inside]);
        let [entrance, threshold] = way_in.or_else(landing).ok_or(Cause::NoStairs)?;
        Ok(Site {
            kind: SiteKind::Room,
            size: floor.count(),
            cells: floor,
            entrance,
            threshold,
            drawn: Some(drawn),
        })
    }

    /// Lays stairs on one of the cells that have their mark.
    fn lay_stairs(&self, build: &mut Build, mark: Mark, rng: &mut Rng) -> Option<(Mark, Pos)> {
        let at = self.figure.drawing.mask(|own| own == mark).pick(rng)? + self.corner;
        let tiles = &build.profile.tiles;
        build.put(at, if mark == Mark::UP { tiles.up } else { tiles.down }, Origin::Stairs);
        Some((mark, at))
    }

    fn paint(&self, build: &mut Build, cells: &Mask, tile: Id<Tile>) {
        build.level.terrain.paint(
            &self.on_map(cells),
            Pos::ZERO,
            &[tile],
            Origin::Machine(self.kind),
        );
    }

    /// Some cells of the figure, where they lie in the window.
    fn on_map(&self, cells: &Mask) -> Mask {
        let mut moved = Mask::over(self.window);
        moved.stamp(cells, self.corner);
        moved
    }
}
