//! The terrain round a group as a graph: places, and which of them touch.
//!
//! A place is a piece of a patch, or a stretch of ground that the group never changes. Such ground is
//! charted at each grade, and a stretch touches the one of a worse grade that holds it:
//!
//! ```text
//! ..~~..G..     `..`, `..` and `..` are three sure places, and `G` is a piece of a patch.
//!               `..~~..` is one place to escape by, which touches the first two and `G`.
//! ```

use super::patches::{Grade, Patch};
use super::{Bits, Surroundings, Unit};
use crate::content::{Mechanic, Traits};
use crate::grid::{Dir, Mask, Pos};
use crate::level::Level;
use crate::reach::{Fault, FaultKind};
use crate::rules;

/// A group's places.
pub(super) struct Chart {
    pub places: Vec<Place>,
    /// The sure ground that is in no place yet.
    uncharted: Mask,
    /// The ground that never changes, at each grade but [`Grade::Wall`].
    pub graded: [Bits; 4],
    /// The pieces of each patch.
    pub pieces: Vec<Bits>,
    /// Where a player may turn up from elsewhere. The first is at any stairs up.
    pub arrivals: Bits,
    /// The ground of a worse grade that leads out of the window. Where it leads is not the group's affair.
    pub outside: Bits,
    /// The ground from which a pit that is always there can be jumped down.
    pub brinks: Bits,
}

pub(super) struct Place {
    pub cells: Mask,
    pub touches: Bits,
    /// Those that it meets at a corner, which a step may cut. No route counts on such a step.
    corners: Bits,
}

impl Chart {
    /// The patches, and as yet no ground.
    pub fn begin(
        level: &Level,
        unit: &Unit,
        around: &Surroundings,
        patches: &[Patch],
    ) -> Result<Chart, Fault> {
        let mut sure = rules::safe_ground(level.terrain.view(unit.window)) - &around.unsure;
        sure |= &around.sure;
        let mut chart = Chart {
            places: Vec::with_capacity(8),
            uncharted: patches.iter().fold(sure, |sure, patch| sure - &patch.cells),
            graded: [Bits::NONE; 4],
            pieces: Vec::with_capacity(patches.len()),
            arrivals: Bits::NONE,
            outside: Bits::NONE,
            brinks: Bits::NONE,
        };
        for patch in patches {
            let mut pieces = Bits::NONE;
            let mut left = patch.cells.clone();
            while let Some(first) = left.first() {
                let piece = left.flood(first);
                left -= &piece;
                pieces.insert(chart.add(piece)?);
            }
            chart.pieces.push(pieces);
        }
        Ok(chart)
    }

    /// The place that a player at a cell stands in, which is charted if it is new.
    pub fn place_at(&mut self, pos: Pos) -> Result<Option<usize>, Fault> {
        if !self.uncharted.has(pos) {
            return Ok(self.places.iter().position(|place| place.cells.has(pos)));
        }
        let cells = self.uncharted.flood(pos);
        self.uncharted -= &cells;
        let place = self.add(cells)?;
        self.graded[Grade::Sure as usize].insert(place);
        Ok(Some(place))
    }

    /// Charts all the ground that the patches and the places so far touch, as far as the `worst` grade.
    pub fn finish(
        &mut self,
        level: &Level,
        unit: &Unit,
        around: &Surroundings,
        worst: Grade,
    ) -> Result<(), Fault> {
        let pieces = self.all_pieces();
        let rims: Vec<_> = pieces.iter().map(|piece| self.places[piece].cells.widened()).collect();
        let patched = self.cells_of(pieces);
        let air = level.terrain.view(unit.window).lacking(Traits::SOLID) | &patched;
        let steps_from = |(piece, rim): (usize, &Mask)| {
            (rim & &air).widened() & &self.places[piece].cells.with_rim()
        };
        let wide_rims: Vec<_> = pieces.iter().zip(&rims).map(steps_from).collect();
        for rim in &wide_rims {
            while let Some(pos) = (rim & &self.uncharted).first() {
                self.place_at(pos)?;
            }
        }
        let mut ground = self.cells_of(self.graded[Grade::Sure as usize]) | &self.uncharted;
        for grade in [Grade::Escape, Grade::Maybe, Grade::Air].into_iter().filter(|&it| it <= worst)
        {
            let more = ground_of_grade(level, unit, around, grade) - &patched - &ground;
            if !more.is_empty() {
                ground |= &more;
                self.add_ground(grade, &ground, &rims)?;
            }
        }
        if unit.machine.is_some() {
            self.find_arrivals(level, unit, &rims)?;
        }
        for ((piece, rim), wide_rim) in pieces.iter().zip(&rims).zip(&wide_rims) {
            for other in (0..self.places.len()).filter(|&other| other != piece) {
                if rim.meets(&self.places[other].cells) {
                    self.join(piece, other);
                } else if wide_rim.meets(&self.places[other].cells) {
                    self.places[piece].corners.insert(other);
                    self.places[other].corners.insert(piece);
                }
            }
        }
        self.find_brinks(level, unit, &patched);
        Ok(())
    }

    /// Charts those parts of some ground that hold a sure place, or touch a patch.
    fn add_ground(&mut self, grade: Grade, ground: &Mask, rims: &[Mask]) -> Result<(), Fault> {
        let sure = self.graded[Grade::Sure as usize];
        let mut starts = rims.iter().fold(self.cells_of(sure), |all, rim| all | rim) & ground;
        while let Some(start) = starts.first() {
            let cells = ground.flood(start);
            starts -= &cells;
            let held = sure.filter(|place| self.places[place].cells.meets(&cells));
            let place = self.add(cells)?;
            self.graded[grade as usize].insert(place);
            for inner in held.iter() {
                self.join(place, inner);
            }
        }
        Ok(())
    }

    /// A machine can be come upon wherever its ground leads out of the window, or to stairs.
    fn find_arrivals(&mut self, level: &Level, unit: &Unit, rims: &[Mask]) -> Result<(), Fault> {
        let mut exits = Mask::over(unit.window);
        for side in Dir::ALL {
            exits.insert_rect(unit.window.edge(side));
        }
        exits.extend(level.stairs().flat_map(Pos::beside));
        let [sure, escape, maybe, _] = self.graded;
        let leading_out = (sure | escape | maybe).filter(|it| self.places[it].cells.meets(&exits));
        self.outside = leading_out - sure;
        self.arrivals |=
            sure.filter(|it| leading_out.has(it) || self.places[it].touches.meets(self.outside));
        // A patch may lie right behind another machine's gate, with no sure ground between.
        let known = self.cells_of(sure).widened();
        let deep = level.terrain.view(unit.window).having(Traits::DEEP);
        let doorsteps = self.cells_of(self.outside) - &known - &deep;
        if doorsteps.is_empty() {
            return Ok(());
        }
        for rim in rims {
            let cells = rim & &doorsteps;
            if !cells.is_empty() {
                let place = self.add(cells)?;
                self.graded[Grade::Sure as usize].insert(place);
                self.arrivals.insert(place);
            }
        }
        Ok(())
    }

    fn find_brinks(&mut self, level: &Level, unit: &Unit, patched: &Mask) {
        let view = level.terrain.view(unit.window);
        let pits = crate::rules::pits(view) - patched;
        if !pits.is_empty() {
            let brinks = pits.widened();
            self.brinks = Bits::of(&self.places, |place| place.cells.meets(&brinks));
        }
    }

    fn add(&mut self, cells: Mask) -> Result<usize, Fault> {
        if self.places.len() == Bits::MOST {
            return Err(FaultKind::TooIntricate.at(cells.first().unwrap_or(cells.rect().min)));
        }
        self.places.push(Place { cells, touches: Bits::NONE, corners: Bits::NONE });
        Ok(self.places.len() - 1)
    }

    fn join(&mut self, one: usize, other: usize) {
        self.places[one].touches.insert(other);
        self.places[other].touches.insert(one);
    }

    pub fn all_pieces(&self) -> Bits {
        self.pieces.iter().fold(Bits::NONE, |all, &pieces| all | pieces)
    }

    /// The cells of some places.
    pub fn cells_of(&self, places: Bits) -> Mask {
        places.iter().fold(self.uncharted.like([]), |all, place| all | &self.places[place].cells)
    }

    /// The places that touch any of some.
    pub fn beside(&self, places: Bits) -> Bits {
        places.iter().fold(Bits::NONE, |all, place| all | self.places[place].touches)
    }

    /// Some places, and all that they lead to through those that are `open`.
    pub fn flood(&self, from: Bits, open: Bits) -> Bits {
        self.flood_by(from, open, |place| place.touches)
    }

    /// As [`Chart::flood`], with steps that cut corners too.
    pub fn flood_by_corners(&self, from: Bits, open: Bits) -> Bits {
        self.flood_by(from, open, |place| place.touches | place.corners)
    }

    fn flood_by(&self, from: Bits, open: Bits, next_to: impl Fn(&Place) -> Bits) -> Bits {
        let mut reached = from;
        let mut newest = from;
        while !newest.is_empty() {
            let next =
                newest.iter().fold(Bits::NONE, |all, place| all | next_to(&self.places[place]));
            newest = (next & open) - reached;
            reached |= newest;
        }
        reached
    }
}

/// The cells of a window that have a grade, as [`Grade::of`] gives it, and some that have a better.
fn ground_of_grade(level: &Level, unit: &Unit, around: &Surroundings, grade: Grade) -> Mask {
    let view = level.terrain.view(unit.window);
    match grade {
        Grade::Sure | Grade::Wall => Mask::over(unit.window),
        Grade::Escape if level.content().pack.supports(Mechanic::Swimming) => {
            (view.lacking(Traits::UNSAFE - Traits::DEEP) | &view.having(Traits::SECRET))
                - &around.unsure
        }
        Grade::Escape => view.having(Traits::SECRET) - &around.unsure,
        Grade::Maybe => {
            view.lacking(Traits::UNSAFE - Traits::FRAIL)
                | &view.having(Traits::MAY_OPEN)
                | &around.unsure
        }
        Grade::Air => view.lacking(Traits::SOLID | Traits::STAIRS),
    }
}
