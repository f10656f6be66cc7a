//! Masks made by asking the same question of every cell's neighbourhood.

use super::{Dir, Mask, Pos, Rect};

/// A cell and its eight neighbours, for 32 cells at once. Combine the fields with `&`, `|` and `!`
/// as if each were one `bool`. Cells off the grid count as not in the mask.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Around {
    pub nw: u32,
    pub n: u32,
    pub ne: u32,
    pub w: u32,
    pub here: u32,
    pub e: u32,
    pub sw: u32,
    pub s: u32,
    pub se: u32,
}

impl Around {
    /// The neighbourhood of one cell, in the lowest bit of each field.
    #[inline]
    pub fn of(pos: Pos, has: impl Fn(Pos) -> bool) -> Around {
        let [n, e, s, w, ne, se, sw, nw] = pos.around().map(|pos| has(pos).into());
        Around { nw, n, ne, w, here: has(pos).into(), e, sw, s, se }
    }

    /// Whether the cell is the only link between the cells beside it, short of a longer way round.
    #[inline]
    pub fn is_neck(self) -> u32 {
        // Going clockwise, each separate arc of neighbours ends once.
        let ends = |side: u32, corner: u32, next: u32| side & !(corner & next);
        let (n, e) = (ends(self.n, self.ne, self.e), ends(self.e, self.se, self.s));
        let (s, w) = (ends(self.s, self.sw, self.w), ends(self.w, self.nw, self.n));
        n & e | s & w | (n | e) & (s | w)
    }

    /// Whether the cells to the west and east are in the mask, and those above and below are not.
    #[inline]
    pub fn is_gap_across(self) -> u32 {
        self.w & self.e & !self.n & !self.s
    }

    /// Whether the cells above and below are in the mask, and those to the west and east are not.
    #[inline]
    pub fn is_gap_down(self) -> u32 {
        self.facing(Dir::East).is_gap_across()
    }

    /// The same neighbourhood, turned so that `dir` is north.
    #[inline]
    pub fn facing(self, dir: Dir) -> Around {
        let turn = |a: Around| Around {
            nw: a.ne,
            n: a.e,
            ne: a.se,
            w: a.n,
            here: a.here,
            e: a.s,
            sw: a.nw,
            s: a.w,
            se: a.sw,
        };
        (0..dir as usize).fold(self, |around, _| turn(around))
    }

    /// Whether any of the four straight neighbours is in the mask.
    #[inline]
    pub fn any_beside(self) -> u32 {
        self.n | self.e | self.s | self.w
    }

    /// Whether any of the eight neighbours is in the mask.
    #[inline]
    pub fn any_around(self) -> u32 {
        self.any_beside() | self.nw | self.ne | self.sw | self.se
    }

    /// The number of neighbours in the mask, as four binary digits, lowest first.
    #[inline]
    fn count(self) -> [u32; 4] {
        let add = |a: u32, b: u32, c: u32| (a ^ b ^ c, a & b | c & (a ^ b));
        let (top, top_carry) = add(self.nw, self.n, self.ne);
        let (bottom, bottom_carry) = add(self.sw, self.s, self.se);
        let (ones, ones_carry) = add(top, bottom, self.w ^ self.e);
        let (twos, twos_carry) = add(top_carry, bottom_carry, self.w & self.e);
        let fours = twos & ones_carry;
        [ones, twos ^ ones_carry, fours ^ twos_carry, fours & twos_carry]
    }
}

/// Whether a count in binary digits is at least `least`.
#[inline]
fn at_least(count: [u32; 4], least: i32) -> u32 {
    (0..4).fold(u32::MAX, |so_far, digit| {
        let clear = ((least >> digit & 1) - 1) as u32;
        count[digit] & so_far | clear & (count[digit] | so_far)
    })
}

impl Mask {
    /// The cells whose neighbourhood passes `test`.
    #[inline]
    pub fn select(&self, test: impl Fn(Around) -> u32) -> Mask {
        let mut chosen = self.clone();
        self.select_into(&mut chosen, test);
        chosen.clear_spare();
        chosen
    }

    /// With every cell that shares a side with one of its own.
    pub fn widened(&self) -> Mask {
        self.select(|cell| cell.here | cell.any_beside())
    }

    /// With every cell that touches one of its own, at a corner too.
    pub fn with_rim(&self) -> Mask {
        self.select(|cell| cell.here | cell.any_around())
    }

    /// The cells outside the mask that have it `ahead`, and on neither hand.
    pub fn faces(&self, ahead: Dir) -> Mask {
        let test = |cell: Around| cell.n & !(cell.here | cell.w | cell.e);
        // One arm for each way, so that the turn is made while compiling.
        match ahead {
            Dir::North => self.select(test),
            Dir::East => self.select(|cell| test(cell.facing(Dir::East))),
            Dir::South => self.select(|cell| test(cell.facing(Dir::South))),
            Dir::West => self.select(|cell| test(cell.facing(Dir::West))),
        }
    }

    /// Rounds of a cellular automaton: a cell joins if at least `birth` of its eight neighbours
    /// are in, and stays if at least `survival` are.
    pub fn smoothed(mut self, rounds: i32, birth: i32, survival: i32) -> Mask {
        let mut next = self.clone();
        for _ in 0..rounds {
            self.select_into(&mut next, |cell| {
                let count = cell.count();
                cell.here & at_least(count, survival) | !cell.here & at_least(count, birth)
            });
            next.clear_spare();
            std::mem::swap(&mut self, &mut next);
        }
        self
    }

    /// Whether a walk of at most `steps` straight steps over the mask joins two of its cells.
    pub fn joins_within(&self, from: Pos, to: Pos, steps: i32) -> bool {
        let direct = (from.x - to.x).abs() + (from.y - to.y).abs();
        if direct > steps {
            return false;
        }
        // A walk that strays further than this has no steps left to come back.
        let reach = Rect::spanning(from, to).grown((steps - direct) / 2);
        let reach = reach.within(self.size().rect());
        let open = self.crop(reach);
        let mut wave = Mask::of(open.size(), [from - reach.min]);
        let mut next = wave.clone();
        for _ in 0..steps {
            wave.select_into(&mut next, |cell| cell.here | cell.any_beside());
            next &= &open;
            std::mem::swap(&mut wave, &mut next);
            if wave.has(to - reach.min) {
                return true;
            }
        }
        from == to
    }

    /// Writes `test` of every neighbourhood over the rows of `out`, spare bits included.
    #[inline]
    fn select_into(&self, out: &mut Mask, test: impl Fn(Around) -> u32) {
        #[inline]
        fn apply(words: &[u32], stride: usize, out: &mut [u32], test: impl Fn(Around) -> u32) {
            // Slices of one known length let the compiler drop bounds checks and use vectors.
            let len = out.len();
            let [above, row, below] = [0, 1, 2].map(|row| &words[row * stride..][..len + 2]);
            for (at, word) in out.iter_mut().enumerate() {
                let west = |row: &[u32]| row[at + 1] << 1 | row[at] >> 31;
                let east = |row: &[u32]| row[at + 1] >> 1 | row[at + 2] << 31;
                *word = test(Around {
                    nw: west(above),
                    n: above[at + 1],
                    ne: east(above),
                    w: west(row),
                    here: row[at + 1],
                    e: east(row),
                    sw: west(below),
                    s: below[at + 1],
                    se: east(below),
                });
            }
        }
        apply(self.words(), self.stride, out.body_mut(), test);
    }
}
