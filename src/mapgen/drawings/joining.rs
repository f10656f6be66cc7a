//! Joining a drawing to the level. All its ways in lead to one stretch of ground, and no passage
//! touches any other, so it is no way round a gate or a secret door.

use super::figure::{Figure, Join};
use crate::content::{MachineKind, Mark, Traits};
use crate::grid::{By, Mask, Pos};
use crate::mapgen::Build;
use crate::rng::Rng;
use crate::rules;

/// How many stretches of ground are tried, nearest first.
const STRETCHES: usize = 4;
/// The longest passage to a way in that nothing needs.
const LONGEST_SPARE_PASSAGE: usize = 2;

/// The ways into a drawing, and the rock that is to be dug for them.
pub(super) struct Joining {
    /// The first is its entrance.
    pub joins: Vec<Join>,
    pub passages: Vec<Pos>,
}

/// The level round a figure whose footprint is solid. All masks are on the window of its district.
pub(super) struct Surround<'s> {
    pub row: &'s MachineKind,
    pub figure: &'s Figure,
    pub corner: Pos,
    /// The cells of the scenario's gates.
    pub gates: Mask,
    /// Where no passage may end, or be dug.
    pub off_limits: &'s Mask,
    /// If it must be joined to the ground before some stairs, their cell.
    pub stairs: Option<Pos>,
}

impl Surround<'_> {
    pub fn join(&self, build: &Build, rng: &mut Rng) -> Option<Joining> {
        let window = self.off_limits.rect();
        let view = build.level.terrain.view(window);
        let ground = rules::safe_ground(view) - &self.gates;
        let mut mouths = &ground - self.off_limits - &view.having(Traits::DOOR).widened();
        if let Some(stairs) = self.stairs {
            mouths &= &ground.flood_from(stairs.beside(), By::Sides);
        }
        let mut joins: Vec<_> = self.figure.joins.iter().map(|it| it.moved(self.corner)).collect();
        rng.shuffle(&mut joins);
        let mut footprint = mouths.like([]);
        footprint.stamp(&self.figure.footprint, self.corner);
        let open = view.lacking(Traits::SOLID) | &view.having(Traits::MAY_OPEN);
        let fixed = build.claims.owned.window(window) | &view.having(Traits::DOOR);
        let mut rock = view.having(Traits::SOLID) - self.off_limits - &footprint;
        rock.extend(joins.iter().map(|join| join.doorstep()).filter(|&pos| {
            footprint.has(pos)
                && !self.off_limits.has(pos)
                && build.level.terrain.interior().contains(pos)
        }));
        for _ in 0..STRETCHES {
            let doorsteps = mouths.like(joins.iter().map(|join| join.doorstep()));
            let nearest =
                (&rock | &mouths).waves(&doorsteps).find_map(|wave| (wave & &mouths).first())?;
            let stretch = ground.flood(nearest);
            let by_others = (&open - &stretch | &fixed).with_rim();
            let digger = Digger { rock: &rock - &by_others, mouths: &mouths & &stretch };
            let clear = joins.iter().copied().filter(|join| !by_others.has(join.at));
            if let Some(joining) = self.join_all(digger, clear.collect()) {
                return Some(joining);
            }
            mouths -= &stretch;
        }
        None
    }

    /// Opens a way into each piece of the drawing, and any more that take little digging.
    fn join_all(&self, mut digger: Digger, mut joins: Vec<Join>) -> Option<Joining> {
        let Figure { drawing, apron, .. } = self.figure;
        let legend = &self.row.legend;
        let sure = drawing.mask(|mark| legend.is_sure(mark) && mark != Mark::JOIN) | apron;
        let inside = |join: &Join| join.inside - self.corner;
        let is_door = |join: &Join| legend.is_door(drawing.at(join.at - self.corner));
        let is_guarded = self.row.guards_entrance();
        if is_guarded && joins.iter().any(|join| join.inside + join.out == join.at) {
            joins.retain(|join| join.inside + join.out == join.at);
        }
        let mut joining = Joining { joins: Vec::new(), passages: Vec::new() };
        let mut reached = sure.like([]);
        loop {
            let has_opening = !joining.joins.iter().all(is_door);
            let is_needed =
                |join: &&Join| !has_opening || is_door(join) || !reached.has(inside(join));
            let Some((join, passage)) = digger.dig_shortest(joins.iter().filter(is_needed)) else {
                break;
            };
            joining.add(join, passage, &mut joins);
            reached |= &sure.flood(inside(&join));
            reached.insert(inside(&join));
            if is_guarded {
                return Some(joining);
            }
        }
        let lacks_opening = joining.joins.iter().all(is_door) && drawing.count(Mark::JOIN) > 0;
        if lacks_opening || !self.reaches_every_piece(&joining) {
            return None;
        }
        while let Some(join) = joins.pop() {
            if let Some(passage) = digger.dig_short(join, apron.is_empty()) {
                joining.add(join, passage, &mut joins);
            }
        }
        Some(joining)
    }

    /// Whether no way in is parted by walls from all of those that have been opened.
    fn reaches_every_piece(&self, joining: &Joining) -> bool {
        let Figure { drawing, apron, joins, .. } = self.figure;
        let unwalled =
            drawing.mask(|mark| !self.row.legend.is_rock(mark) && mark != Mark::JOIN) | apron;
        let reached =
            unwalled.flood_from(joining.joins.iter().map(|it| it.inside - self.corner), By::Sides);
        !joining.joins.is_empty() && joins.iter().all(|join| reached.has(join.inside))
    }
}

impl Joining {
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
        let doorsteps = self.rock.like(joins.clone().map(|join| join.doorstep()));
        let path = (&self.rock | &self.mouths).path(&doorsteps, &self.mouths)?;
        let join = *joins.find(|join| Some(&join.doorstep()) == path.last())?;
        self.mouths.extend(path.iter().copied());
        Some((join, path[1..].to_vec()))
    }

    /// A passage straight out from a join, if the ground is near. Unless it `may_dig`, it has no cell.
    fn dig_short(&mut self, join: Join, may_dig: bool) -> Option<Vec<Pos>> {
        let mut passage = Vec::new();
        let mut pos = join.doorstep();
        while !self.mouths.has(pos) {
            let is_walled = join.out.sides().iter().all(|&side| !self.mouths.has(pos + side));
            if !may_dig
                || !is_walled
                || !self.rock.has(pos)
                || passage.len() == LONGEST_SPARE_PASSAGE
            {
                return None;
            }
            passage.push(pos);
            pos = pos + join.out;
        }
        self.mouths.extend(passage.iter().copied());
        Some(passage)
    }
}
