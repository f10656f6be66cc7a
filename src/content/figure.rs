//! A drawing as it is to lie: turned, with the rock that it needs round it, and its ways in. Each is
//! worked out once, when a level first asks for it.
//!
//! An open drawing is given an apron of floor, and any cell of the rock round that is a way in.

use super::{Drawing, MachineKind, Mark};
use crate::grid::{Dir, Mask, Pos, Rect, Size, Stencil, Turn};
use std::fmt;
use std::sync::OnceLock;

/// Its cells count from the corner of its margin.
pub(crate) struct Figure {
    /// The cells that are drawn, and the spaces that they enclose.
    pub cells: Mask,
    /// The floor round an open drawing.
    pub apron: Mask,
    /// Those two, and the rock that keeps them from the rest of the level.
    pub footprint: Mask,
    /// The least rectangle that holds the footprint.
    pub bounds: Rect,
    /// The footprint in one piece, counted from the corner of those bounds; and that as a stencil.
    pub block: Mask,
    pub stencil: Stencil,
    /// What is laid as wall, as door and as floor, before any part is.
    pub walls: Mask,
    pub doors: Mask,
    pub floor: Mask,
    /// The cells that its rules know as `site`: all but its walls and its rim.
    pub site: Mask,
    /// What is safe ground, whatever its parts do.
    pub sure: Mask,
    /// What is not sure to be wall.
    pub unwalled: Mask,
    /// The cells whose marks some part may have, and those of stairs.
    pub marks: Vec<(Pos, Mark)>,
    pub stairs: Vec<(Pos, Mark)>,
    pub joins: Vec<Join>,
}

/// One way into a figure.
#[derive(Clone, Copy)]
pub(crate) struct Join {
    pub at: Pos,
    /// The side that the level lies on.
    pub out: Dir,
    /// The cell that it leads to.
    pub inside: Pos,
    /// Whether it is a door in the rim, and no `@`.
    pub is_door: bool,
}

impl Join {
    /// The cell before it.
    pub fn doorstep(self) -> Pos {
        self.at + self.out
    }

    /// Whether it is passed without a turn.
    pub fn is_straight(self) -> bool {
        self.inside + self.out == self.at
    }

    pub fn moved(self, offset: Pos) -> Join {
        Join { at: self.at + offset, inside: self.inside + offset, ..self }
    }
}

/// The figures of one machine, one for each turn.
#[derive(Default)]
pub(crate) struct Figures([OnceLock<Box<Figure>>; 8]);

impl fmt::Debug for Figures {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Figures")
    }
}

impl MachineKind {
    /// Its drawing in one turn, if it has a drawing.
    pub(crate) fn figure(&self, turn: Turn) -> Option<&Figure> {
        let map = self.map.as_ref()?;
        let nth = usize::from(turn.quarters) * 2 + usize::from(turn.is_mirrored);
        let new = || Box::new(Figure::new(self, &map.turned(turn, Figure::MARGIN)));
        Some(self.figures.0[nth].get_or_init(new))
    }
}

impl Figure {
    /// The spaces on every side: an apron, the rock round it, and a doorstep.
    pub const MARGIN: i32 = 3;

    fn new(row: &MachineKind, drawing: &Drawing) -> Figure {
        let legend = &row.legend;
        let outside = drawing.outside();
        let cells = !outside.clone();
        let rim = outside.widened() & &cells;
        let apron = if legend.is_open { cells.with_rim() & &outside } else { cells.like([]) };
        let is_rim_wall = |mark| mark == Mark::JOIN && !legend.is_open;
        let unwalled = drawing.mask(|mark| !legend.is_rock(mark) && !is_rim_wall(mark)) | &apron;
        let walls = &cells - &drawing.mask(|mark| mark != Mark::WALL && !is_rim_wall(mark));
        let has_rim = !legend.is_open && row.level_of.is_none();
        let site = if has_rim { &cells - &walls - &rim } else { &cells - &walls };

        let footprint = unwalled.with_rim() | &cells;
        let bounds = footprint.bounds().expect("a drawing has a cell");
        let block = in_one_piece(footprint.crop(bounds), bounds.size());
        let joins = if legend.is_open {
            let ways_in = apron.widened() - &apron - &cells;
            joins(drawing, &ways_in, &apron, &(outside - &footprint))
        } else {
            let may_join =
                |mark| mark == Mark::JOIN || legend.is_door(mark) && !row.guards_entrance();
            joins(drawing, &(drawing.mask(may_join) & &rim), &unwalled, &outside)
        };
        let is_dealt =
            |mark: Mark| mark.is_free() || row.parts.values().any(|it| it.mark == Some(mark));
        Figure {
            stencil: Stencil::new(&block),
            doors: drawing.mask(|mark| mark == Mark::DOOR),
            floor: (&cells - &walls) | &apron,
            sure: drawing.mask(|mark| legend.is_sure(mark) && !is_rim_wall(mark)) | &apron,
            marks: drawing.cells().filter(|&(_, mark)| is_dealt(mark)).collect(),
            stairs: drawing.cells().filter(|(_, mark)| mark.is_stairs()).collect(),
            cells,
            apron,
            footprint,
            bounds,
            block,
            walls,
            site,
            unwalled,
            joins,
        }
    }

    /// The cells that are drawn as some stairs.
    pub fn cells_of(&self, stairs: Mark) -> impl Iterator<Item = Pos> + Clone + '_ {
        self.stairs.iter().filter(move |&&(_, mark)| mark == stairs).map(|&(pos, _)| pos)
    }
}

/// A shape of some size, or if it is in pieces the whole of its rectangle.
fn in_one_piece(shape: Mask, size: Size) -> Mask {
    let is_whole = shape.first().is_some_and(|first| shape.flood(first) == shape);
    if is_whole { shape } else { !Mask::new(size) }
}

/// A join for each side of some `ways_in` that faces the outside, if it leads inside.
fn joins(drawing: &Drawing, ways_in: &Mask, inside: &Mask, outside: &Mask) -> Vec<Join> {
    let mut joins = Vec::new();
    for at in ways_in.cells() {
        let is_door = !matches!(drawing.at(at), Mark::JOIN | Mark::SPACE);
        for out in Dir::ALL.into_iter().filter(|&out| outside.has(at + out)) {
            let [left, right] = out.sides();
            let mut onward = [out.opposite(), left, right].into_iter().map(|way| at + way);
            let inside = onward.find(|&pos| inside.has(pos));
            joins.extend(inside.map(|inside| Join { at, out, inside, is_door }));
        }
    }
    joins
}
