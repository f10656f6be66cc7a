//! A drawing as it is to lie: turned, with the rock that it needs round it, and its ways in.
//!
//! An open drawing is given an apron of floor, and any cell of the rock round that is a way in.

use crate::content::{Drawing, MachineKind, Mark};
use crate::grid::{Dir, Mask, Pos, Rect, Turn};

/// The spaces on every side of a figure: an apron, the rock round it, and a doorstep.
pub(super) const MARGIN: i32 = 3;

/// Its masks count from the corner of its margin.
pub(super) struct Figure {
    pub drawing: Drawing,
    /// The cells that are drawn, and the spaces that they enclose.
    pub cells: Mask,
    /// The floor round an open drawing.
    pub apron: Mask,
    /// Those two, and the rock that keeps them from the rest of the level.
    pub footprint: Mask,
    /// The drawn cells that touch the outside.
    pub edge: Mask,
    pub joins: Vec<Join>,
}

/// One way into a figure.
#[derive(Clone, Copy)]
pub(super) struct Join {
    pub at: Pos,
    /// The side that the level lies on.
    pub out: Dir,
    /// The cell that it leads to.
    pub inside: Pos,
}

impl Join {
    /// The cell before it.
    pub fn doorstep(self) -> Pos {
        self.at + self.out
    }

    pub fn moved(self, offset: Pos) -> Join {
        Join { at: self.at + offset, inside: self.inside + offset, ..self }
    }
}

impl Figure {
    pub fn new(row: &MachineKind, map: &Drawing, turn: Turn) -> Figure {
        let legend = &row.legend;
        let drawing = map.turned(turn, MARGIN);
        let mut outside = drawing.outside();
        let cells = !outside.clone();
        let edge = outside.widened() & &cells;
        let (apron, inside, ways_in);
        if legend.is_open {
            apron = cells.with_rim() & &outside;
            inside = &cells | &apron;
            ways_in = apron.widened() - &inside;
            outside -= &inside.with_rim();
        } else {
            apron = cells.like([]);
            inside = drawing.mask(|mark| !legend.is_rock(mark) && mark != Mark::JOIN);
            let may_join =
                |mark| mark == Mark::JOIN || legend.is_door(mark) && !row.guards_entrance();
            ways_in = drawing.mask(may_join) & &edge;
        }
        let mut joins = Vec::new();
        for at in ways_in.cells() {
            for out in Dir::ALL.into_iter().filter(|&out| outside.has(at + out)) {
                let [left, right] = out.sides();
                let mut onward = [out.opposite(), left, right].into_iter().map(|way| at + way);
                joins.extend(onward.find(|&pos| inside.has(pos)).map(|inside| Join {
                    at,
                    out,
                    inside,
                }));
            }
        }
        let footprint = inside.with_rim() | &cells;
        Figure { drawing, cells, apron, footprint, edge, joins }
    }

    /// The least rectangle that holds its footprint.
    pub fn bounds(&self) -> Rect {
        self.footprint.bounds().expect("a drawing has a cell")
    }
}
