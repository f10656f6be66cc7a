//! Masks made by asking the same question of every cell's neighbourhood.

use super::lanes::{Lanes, load, update};
use super::mask::bits_from;
use super::{Dir, Mask, Pos, Rect};
use std::ops::{BitAnd, BitOr, Not};

/// A cell and its eight neighbours, for many cells at once. Combine the fields with `&`, `|` and
/// `!` as if each were one `bool`. Cells off the grid count as not in the mask.
#[derive(Clone, Copy)]
pub struct Around<B = Lanes> {
    /// Above, to the left.
    pub nw: B,
    /// Above.
    pub n: B,
    /// Above, to the right.
    pub ne: B,
    /// To the left.
    pub w: B,
    /// The cell itself.
    pub here: B,
    /// To the right.
    pub e: B,
    /// Below, to the left.
    pub sw: B,
    /// Below.
    pub s: B,
    /// Below, to the right.
    pub se: B,
}

impl Around<bool> {
    /// The neighbourhood of one cell.
    #[inline(always)]
    pub fn of(pos: Pos, has: impl Fn(Pos) -> bool) -> Self {
        let row =
            |y| [has(pos + Pos::new(-1, y)), has(pos + Pos::new(0, y)), has(pos + Pos::new(1, y))];
        let [nw, n, ne] = row(-1);
        let [w, here, e] = row(0);
        let [sw, s, se] = row(1);
        Around { nw, n, ne, w, here, e, sw, s, se }
    }
}

impl<B: Copy + BitAnd<Output = B> + BitOr<Output = B> + Not<Output = B>> Around<B> {
    /// Whether the cell is the only link between the cells beside it, short of a longer way round.
    #[inline(always)]
    pub fn is_neck(self) -> B {
        // Going clockwise, each separate arc of neighbours ends once.
        let ends = |side: B, corner: B, next: B| side & !(corner & next);
        let n = ends(self.n, self.ne, self.e);
        let e = ends(self.e, self.se, self.s);
        let s = ends(self.s, self.sw, self.w);
        let w = ends(self.w, self.nw, self.n);
        // Whether at least two of the four are set.
        n & e | s & w | (n | e) & (s | w)
    }

    /// Whether the cells to the west and east are in the mask, and those above and below are not.
    #[inline(always)]
    pub fn is_gap_across(self) -> B {
        self.w & self.e & !self.n & !self.s
    }

    /// Whether the cells above and below are in the mask, and those to the west and east are not.
    #[inline(always)]
    pub fn is_gap_down(self) -> B {
        self.facing(Dir::East).is_gap_across()
    }

    /// Whether the cell is a gap either way.
    #[inline(always)]
    pub fn is_gap(self) -> B {
        self.is_gap_across() | self.is_gap_down()
    }

    /// The same neighbourhood, turned so that `dir` is north.
    #[inline(always)]
    pub fn facing(self, dir: Dir) -> Self {
        let turn = |a: Self| Around {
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
    #[inline(always)]
    pub fn any_beside(self) -> B {
        self.n | self.e | self.s | self.w
    }

    /// Whether all eight neighbours are in the mask.
    #[inline(always)]
    pub fn all_around(self) -> B {
        self.n & self.e & self.s & self.w & self.nw & self.ne & self.sw & self.se
    }

    /// Whether any of the eight neighbours is in the mask.
    #[inline(always)]
    pub fn any_around(self) -> B {
        self.any_beside() | self.nw | self.ne | self.sw | self.se
    }
}

impl Around {
    /// Reads three rows, each from one word early. Only `WIDE` rows have more words than one, and
    /// so bits to carry between them.
    #[inline(always)]
    fn load<const WIDE: bool>([above, row, below]: [&[u32]; 3], at: usize) -> Around {
        #[inline(always)]
        fn west_here_east<const WIDE: bool>(row: &[u32], at: usize) -> [Lanes; 3] {
            let here = load(row, at + 1);
            let mut west = here << 1_u32;
            let mut east = here >> 1_u32;
            if WIDE {
                west |= load(row, at) >> 31_u32;
                east |= load(row, at + 2) << 31_u32;
            }
            [west, here, east]
        }
        let [nw, n, ne] = west_here_east::<WIDE>(above, at);
        let [w, here, e] = west_here_east::<WIDE>(row, at);
        let [sw, s, se] = west_here_east::<WIDE>(below, at);
        Around { nw, n, ne, w, here, e, sw, s, se }
    }

    /// The number of neighbours in the mask, as four binary digits, lowest first.
    #[inline(always)]
    fn count(self) -> [Lanes; 4] {
        // A full adder: the sum of three bits, and the carry.
        let add = |a: Lanes, b: Lanes, c: Lanes| (a ^ b ^ c, a & b | c & (a ^ b));
        let (top, top_carry) = add(self.nw, self.n, self.ne);
        let (bottom, bottom_carry) = add(self.sw, self.s, self.se);
        let (ones, ones_carry) = add(top, bottom, self.w ^ self.e);
        let (twos, twos_carry) = add(top_carry, bottom_carry, self.w & self.e);
        let fours = twos & ones_carry;
        [ones, twos ^ ones_carry, fours ^ twos_carry, fours & twos_carry]
    }
}

/// Whether a count in binary digits is at least `least`.
#[inline(always)]
fn at_least(count: [Lanes; 4], least: i32) -> Lanes {
    let [ones, twos, fours, eights] = count;
    match least {
        ..=0 => Lanes::splat(u32::MAX),
        1 => eights | fours | twos | ones,
        2 => eights | fours | twos,
        3 => eights | fours | twos & ones,
        4 => eights | fours,
        5 => eights | fours & (twos | ones),
        6 => eights | fours & twos,
        7 => eights | fours & twos & ones,
        8 => eights,
        9.. => Lanes::splat(0),
    }
}

impl Mask {
    /// The cells whose neighbourhood passes `test`.
    #[inline]
    pub(crate) fn select(&self, test: impl Fn(Around) -> Lanes) -> Mask {
        let mut chosen = self.with_stale_body();
        self.select_into(&mut chosen, test);
        chosen.clear_spare();
        chosen
    }

    /// The cells of `among` whose neighbourhood in this mask passes `test`.
    #[inline]
    pub(crate) fn select_among(&self, among: &Mask, test: impl Fn(Around) -> Lanes) -> Mask {
        assert!(self.shares_window(among), "masks of two windows");
        let mut chosen = self.with_stale_body();
        let out = chosen.lanes_mut();
        let among = &among.lanes()[..out.len()];
        select_words(
            self.words(),
            self.stride,
            out,
            #[inline(always)]
            |at, cell| test(cell) & load(among, at),
        );
        chosen
    }

    /// The neighbourhood of one cell of the grid.
    #[inline]
    pub(crate) fn around(&self, pos: Pos) -> Around<bool> {
        let words = self.words();
        let at = self.word_of(pos + Dir::West);
        let row = |at: usize| {
            let bits = bits_from(words, at, (pos.x - 1) & 31);
            [bits & 1 != 0, bits & 2 != 0, bits & 4 != 0]
        };
        let [nw, n, ne] = row(at - self.stride);
        let [w, here, e] = row(at);
        let [sw, s, se] = row(at + self.stride);
        Around { nw, n, ne, w, here, e, sw, s, se }
    }

    /// With every cell that shares a side with one of its own.
    pub fn widened(&self) -> Mask {
        self.select(|cell| cell.here | cell.any_beside())
    }

    /// With every cell that touches one of its own, at a corner too.
    pub(crate) fn with_rim(&self) -> Mask {
        self.select(|cell| cell.here | cell.any_around())
    }

    /// Rounds of a cellular automaton: a cell joins if at least `birth` of its eight neighbours
    /// are in, and stays if at least `survival` are.
    pub(crate) fn smoothed(mut self, rounds: i32, birth: i32, survival: i32) -> Mask {
        let mut next = self.with_stale_body();
        for _ in 0..rounds {
            self.select_into(
                &mut next,
                #[inline(always)]
                |cell| {
                    let count = cell.count();
                    cell.here & at_least(count, survival) | !cell.here & at_least(count, birth)
                },
            );
            next.clear_spare();
            std::mem::swap(&mut self, &mut next);
        }
        self
    }

    /// Whether a walk of at most `steps` straight steps over the mask joins two of its cells.
    pub(crate) fn joins_within(&self, from: Pos, to: Pos, steps: i32) -> bool {
        let direct = (from.x - to.x).abs() + (from.y - to.y).abs();
        if direct > steps {
            return false;
        }
        // A walk that strays further than this has no steps left to come back.
        let reach = Rect::spanning(from, to).grown((steps - direct) / 2);
        let reach = reach.within(self.rect());
        let open = self.crop(reach);
        let mut wave = Mask::of(open.size(), [from - reach.min]);
        let mut next = wave.clone();
        let goal = to - reach.min;
        let goal_word = open.word_of(goal);
        let goal_bit = 1 << (goal.x & 31);
        // The loop is short and runs often, so it works on bare words that are looked up once.
        let stride = open.stride;
        let open = open.lanes();
        let mut wave = wave.words_mut();
        let mut next = next.words_mut();
        for _ in 0..steps {
            let step = |at, cell: Around| (cell.here | cell.any_beside()) & load(open, at);
            select_words(wave, stride, &mut next[stride + 1..][..open.len()], step);
            if next[goal_word] & goal_bit != 0 {
                return true;
            }
            std::mem::swap(&mut wave, &mut next);
        }
        from == to
    }

    /// Writes `test` of every neighbourhood over the lanes of `out`, spare bits included.
    #[inline]
    fn select_into(&self, out: &mut Mask, test: impl Fn(Around) -> Lanes) {
        select_words(
            self.words(),
            self.stride,
            out.lanes_mut(),
            #[inline(always)]
            |_, cell| test(cell),
        );
    }
}

/// Sets each lane of `out` to `test` of its offset and its neighbourhoods in `words`.
#[inline(always)]
fn select_words(
    words: &[u32],
    stride: usize,
    out: &mut [u32],
    test: impl Fn(usize, Around) -> Lanes,
) {
    // Slices of one known length let the compiler drop the bounds checks.
    let rows = [0, 1, 2].map(|row| &words[row * stride..][..out.len() + 2]);
    if stride == 1 {
        update(out, |at, _| test(at, Around::load::<false>(rows, at)));
    } else {
        update(out, |at, _| test(at, Around::load::<true>(rows, at)));
    }
}
