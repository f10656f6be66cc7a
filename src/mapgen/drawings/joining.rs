//! Joining a drawing to the level. All its ways in lead to one stretch of ground, and no passage
//! touches any other, so it is no way round a gate, a secret door or a plot's long walk.

use super::cutting::Placement;
use crate::content::{Figure, Join, Traits};
use crate::grid::{By, Mask, Pos};
use crate::mapgen::Build;
use crate::rng::Rng;
use crate::rules;

/// How many stretches of ground are tried, nearest first.
const STRETCHES: usize = 4;
/// A drawing is joined to no ground that is further off than this.
const LONGEST_PASSAGE: usize = 30;
/// The longest passage to a way in that nothing needs.
const LONGEST_SPARE_PASSAGE: usize = 2;

/// The ways into a drawing, and the rock that is to be dug for them.
#[derive(Default)]
pub(super) struct Joining {
    /// The first is its entrance.
    pub joins: Vec<Join>,
    pub passages: Vec<Pos>,
}

/// Joins a figure whose footprint is solid. No passage is dug or ends `off_limits`.
pub(super) fn join(
    build: &Build,
    placement: &Placement,
    off_limits: &Mask,
    gates: &Mask,
    zone: Option<&Mask>,
    rng: &mut Rng,
) -> Option<Joining> {
    let view = build.level.terrain.view(placement.window);
    let ground = ground_in_stretches(build, placement, gates, zone);
    let doors = view.having(Traits::DOOR);
    let mut mouths = &ground - off_limits - &doors.widened();
    if let Some(landing) = placement.old_landing {
        mouths &= &ground.flood(landing);
    }
    let mut joins: Vec<_> =
        placement.figure.joins.iter().map(|it| it.moved(placement.corner)).collect();
    rng.shuffle(&mut joins);
    let doorsteps = mouths.like(joins.iter().map(|join| join.doorstep()));
    let kept = placement.on_map(&placement.figure.footprint) - &doorsteps;
    let rock = view.having(Traits::SOLID) - off_limits - &kept;
    let open = view.lacking(Traits::SOLID) | &view.having(Traits::MAY_OPEN);
    let fixed = build.claims.owned.window(placement.window) | &doors;
    let is_guarded = build.content[placement.kind].guards_entrance();
    for _ in 0..STRETCHES {
        let mut waves = (&rock | &mouths).waves(&doorsteps).take(LONGEST_PASSAGE);
        let stretch = ground.flood((waves.find(|wave| wave.meets(&mouths))? & &mouths).first()?);
        let by_others = ((&open - &stretch) | &fixed).with_rim();
        let digger = Digger { rock: &rock - &by_others, mouths: &mouths & &stretch };
        let clear = joins.iter().copied().filter(|join| !by_others.has(join.at)).collect();
        let joining = match is_guarded {
            true => open_one(digger, clear),
            false => open_all(placement, digger, clear),
        };
        if joining.is_some() {
            return joining;
        }
        mouths -= &stretch;
    }
    None
}

/// The safe ground of any `zone`, parted at the gates and the open ways of the level's plot.
fn ground_in_stretches(
    build: &Build,
    placement: &Placement,
    gates: &Mask,
    zone: Option<&Mask>,
) -> Mask {
    let level = &build.level;
    let mut ground = rules::safe_ground(level.terrain.view(placement.window));
    ground.erase(gates, Pos::ZERO);
    let ways = level.plot.iter().flat_map(|plot| &plot.ways).flat_map(|way| &way.cells);
    for &pos in ways.chain(level.locks.iter().flat_map(|lock| &lock.other_ways)) {
        ground.remove(pos);
    }
    if let Some(zone) = zone {
        ground &= &zone.window(placement.window);
    }
    ground
}

/// Opens the one way in that a guarded drawing has: a straight one, if there is any.
fn open_one(mut digger: Digger, mut joins: Vec<Join>) -> Option<Joining> {
    if joins.iter().any(|join| join.is_straight()) {
        joins.retain(|join| join.is_straight());
    }
    let (join, passages) = digger.dig_shortest(joins.iter())?;
    Some(Joining { joins: vec![join], passages })
}

/// Opens one `@`, every door, a way into each piece of floor, and any more that take little digging.
fn open_all(placement: &Placement, mut digger: Digger, mut joins: Vec<Join>) -> Option<Joining> {
    let Figure { sure, apron, .. } = placement.figure;
    let inside = |join: &Join| join.inside - placement.corner;
    let mut joining = Joining::default();
    let mut reached = sure.like([]);
    loop {
        let has_opening = joining.has_opening();
        let is_needed = |join: &&Join| !has_opening || join.is_door || !reached.has(inside(join));
        let Some((join, passage)) = digger.dig_shortest(joins.iter().filter(is_needed)) else {
            break;
        };
        joining.add(join, passage, &mut joins);
        reached |= &sure.flood(inside(&join));
        reached.insert(inside(&join));
    }
    if !joining.is_enough_for(placement) {
        return None;
    }
    let longest = if apron.is_empty() { LONGEST_SPARE_PASSAGE } else { 0 };
    while let Some(join) = joins.pop() {
        if let Some(passage) = digger.dig_straight(join, longest) {
            joining.add(join, passage, &mut joins);
        }
    }
    Some(joining)
}

impl Joining {
    /// Whether any of its joins is no door.
    fn has_opening(&self) -> bool {
        self.joins.iter().any(|join| !join.is_door)
    }

    /// Whether an `@` is open, if there is one, and no way in is parted by walls from all that are.
    fn is_enough_for(&self, placement: &Placement) -> bool {
        let Figure { unwalled, joins, .. } = placement.figure;
        let insides = self.joins.iter().map(|join| join.inside - placement.corner);
        let reached = unwalled.flood_from(insides, By::Sides);
        !self.joins.is_empty()
            && (self.has_opening() || joins.iter().all(|join| join.is_door))
            && joins.iter().all(|join| reached.has(join.inside))
    }

    /// Opens a join, and takes its cell out of those that are `left`.
    fn add(&mut self, join: Join, passage: Vec<Pos>, left: &mut Vec<Join>) {
        left.retain(|other| other.at != join.at);
        self.joins.push(join);
        self.passages.extend(passage);
    }
}

/// Finds passages from doorsteps to one stretch of ground.
struct Digger {
    /// What may be dug.
    rock: Mask,
    /// Where a passage may end.
    mouths: Mask,
}

impl Digger {
    /// The one of some joins with the shortest passage, and that passage. Later ones may end in it.
    fn dig_shortest<'j>(
        &mut self,
        mut joins: impl Iterator<Item = &'j Join> + Clone,
    ) -> Option<(Join, Vec<Pos>)> {
        joins.clone().next()?;
        let doorsteps = self.rock.like(joins.clone().map(|join| join.doorstep()));
        let path = (&self.rock | &self.mouths).path(&doorsteps, &self.mouths)?;
        let join = *joins.find(|join| Some(&join.doorstep()) == path.last())?;
        self.mouths.extend(path.iter().copied());
        Some((join, path[1..].to_vec()))
    }

    /// A passage straight out from a join, if one of up to `longest` cells comes to the ground.
    fn dig_straight(&mut self, join: Join, longest: usize) -> Option<Vec<Pos>> {
        let mut passage = Vec::new();
        let mut pos = join.doorstep();
        while !self.mouths.has(pos) {
            let is_walled = join.out.sides().iter().all(|&side| !self.mouths.has(pos + side));
            if !is_walled || !self.rock.has(pos) || passage.len() == longest {
                return None;
            }
            passage.push(pos);
            pos = pos + join.out;
        }
        self.mouths.extend(passage.iter().copied());
        Some(passage)
    }
}
