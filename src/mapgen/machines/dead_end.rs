//! Finding a room for a machine: a dead end of the right size, behind a neck that can be a doorway.

use super::District;
use super::site::{Site, off_limits};
use crate::content::{MachineKind, Preparation, SiteKind, Traits};
use crate::grid::{By, DeadEnd, Mask, Rect};
use crate::mapgen::Build;
use crate::rng::Rng;
use crate::rules;
use std::ops::RangeInclusive;

pub(super) fn find(
    build: &Build,
    district: &mut District,
    row: &MachineKind,
    zone: Option<&Mask>,
    size: usize,
    rng: &mut Rng,
) -> Option<Site> {
    let window = district.window;
    let mut least = row.size.least();
    if row.prepare.contains(&Preparation::Enlarge) {
        least /= build.profile.machines.enlargement.at(build.depth);
    }
    let sizes = least as usize..=row.size.most() as usize;
    let may_suit = |dead_end: &&DeadEnd| {
        sizes.contains(&dead_end.size) && zone.is_none_or(|zone| zone.has(dead_end.entrance))
    };
    let all = district.dead_ends.get_or_insert_with(|| dead_ends(build, window));
    let mut candidates: Vec<_> = all.iter().filter(may_suit).collect();
    if candidates.is_empty() {
        return None;
    }
    let ground = rules::open_ground(build.level.terrain.view(window));
    let search =
        DeadEndSearch { build, row, sizes, ground, off_limits: off_limits(build, window, zone) };
    while let Some(dead_end) = rng.take(&mut candidates) {
        if let Some(cells) = search.room_in(dead_end) {
            let entrance = dead_end.entrance;
            let threshold = entrance + dead_end.inward;
            return Some(Site {
                kind: SiteKind::Room,
                cells,
                entrance,
                threshold,
                size,
                drawn: None,
            });
        }
    }
    None
}

/// The dead ends of a window whose necks open straight into a room.
fn dead_ends(build: &Build, window: Rect) -> Vec<DeadEnd> {
    let largest = build.profile.machines.largest_dead_end.at(build.depth) as usize;
    let view = build.level.terrain.view(window);
    let ground = rules::open_ground(view);
    let walls = view.having(Traits::SOLID) - &view.having(Traits::MAY_OPEN);
    let necks = walls.select_among(&ground, |wall| wall.is_gap());
    let entrances = (&ground - &necks).select_among(&necks, |room| room.any_beside());
    let mut dead_ends = ground.dead_ends(&entrances);
    dead_ends.retain(|&DeadEnd { entrance, inward, size }| {
        size <= largest && !necks.has(entrance + inward) && ground.has(entrance + inward.opposite())
    });
    dead_ends
}

/// What a room is measured against. The level may have changed since its dead ends were listed.
struct DeadEndSearch<'s, 'a> {
    build: &'s Build<'a>,
    row: &'s MachineKind,
    /// How much floor will do.
    sizes: RangeInclusive<usize>,
    ground: Mask,
    off_limits: Mask,
}

impl DeadEndSearch<'_, '_> {
    /// The cells of the room that a dead end makes, if it suits.
    fn room_in(&self, dead_end: &DeadEnd) -> Option<Mask> {
        if !self.can_be_doorway(dead_end) {
            return None;
        }
        let DeadEnd { entrance, inward, .. } = *dead_end;
        let front = entrance + inward.opposite();
        let mut ground = self.ground.clone();
        ground.remove(entrance);
        let floor = ground.flood(entrance + inward);
        if !self.sizes.contains(&floor.count()) || floor.meets(&self.off_limits) || floor.has(front)
        {
            return None;
        }

        let window = ground.rect();
        let view = self.build.level.terrain.view(window);
        let mut unwalled = view.lacking(Traits::SOLID) | &view.having(Traits::MAY_OPEN) | &ground;
        unwalled.remove(entrance);
        let enclosed = unwalled.flood_from([entrance + inward], By::Corners);
        let enclosure = self.build.profile.machines.enclosure.at(self.build.depth) as usize;
        let is_walled = !enclosed.has(front)
            && !enclosed.meets(&self.off_limits)
            && enclosed.count() <= enclosure * self.sizes.end();
        // A lake can be walled off, but not floor that touches the room at a corner.
        let can_be_walled = || {
            self.row.prepare.contains(&Preparation::WallIn)
                && !(floor.with_rim() - &floor).meets(&(&self.off_limits & &unwalled | &ground))
        };
        if !is_walled && !can_be_walled() {
            return None;
        }
        let cells = if is_walled { enclosed } else { floor };
        // What another machine has put up is no wall: it may open.
        if cells.with_rim().meets(&self.build.claims.owned.window(window)) {
            return None;
        }
        Some(cells)
    }

    /// Whether the way into a dead end lies between two walls, with free, safe ground before it.
    fn can_be_doorway(&self, dead_end: &DeadEnd) -> bool {
        let terrain = &self.build.level.terrain;
        let DeadEnd { entrance, inward, .. } = *dead_end;
        let front = entrance + inward.opposite();
        let is_wall = |pos| terrain.is(pos, Traits::SOLID) && !self.ground.has(pos);
        self.ground.has(entrance)
            && !terrain.is(entrance, Traits::FRAIL)
            && !terrain.is(front, Traits::UNSAFE | Traits::DOOR)
            && inward.sides().iter().all(|&side| is_wall(entrance + side))
            && rules::is_clear_of_doors(terrain, entrance)
            && !self.off_limits.has(entrance)
            && !self.build.claims.owned.has(front)
    }
}
