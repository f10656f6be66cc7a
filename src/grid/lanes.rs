//! Eight words of a mask at a time, in the processor's vector registers.

use crate::rng::Rng;

/// How many words are worked on at once.
pub(super) const LANES: usize = 8;

/// One bit for each of 256 cells.
pub type Lanes = wide::u32x8;

/// A number of words, rounded up to whole lanes.
#[inline]
pub(super) fn whole_lanes(words: usize) -> usize {
    (words + LANES - 1) & !(LANES - 1)
}

/// The words from `at` on.
#[inline(always)]
pub(super) fn load(words: &[u32], at: usize) -> Lanes {
    let lane: [u32; LANES] = words[at..at + LANES].try_into().expect("the slice is one lane long");
    Lanes::from(lane)
}

/// Sets each lane of `out` to what `make` gives for its offset and its old value.
#[inline(always)]
pub(super) fn update(out: &mut [u32], mut make: impl FnMut(usize, Lanes) -> Lanes) {
    for (nth, lane) in out.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        *lane = make(nth * LANES, Lanes::from(*lane)).to_array();
    }
}

/// For each word, the number of bits that are set in it over three lanes.
#[inline(always)]
pub(super) fn count_three([a, b, c]: [Lanes; 3]) -> Lanes {
    // Counts are summed in ever wider fields of each word, as in `u32::count_ones`. The three lanes
    // are first added bit by bit into ones and twos, so that only two need counting.
    let halves = |words: Lanes, width: u32, mask: u32| {
        (words & Lanes::splat(mask)) + (words >> width & Lanes::splat(mask))
    };
    let nibbles =
        |words: Lanes| halves(words - (words >> 1_u32 & Lanes::splat(0x5555_5555)), 2, 0x3333_3333);
    let ones = nibbles(a ^ b ^ c);
    let twos = nibbles(a & b | c & (a ^ b));
    let bytes = halves(ones + twos + twos, 4, 0x0f0f_0f0f);
    let pairs = bytes + (bytes >> 16_u32);
    (pairs + (pairs >> 8_u32)) & Lanes::splat(0xff)
}

/// Each word of some whole lanes that is not clear, with its index. Words are looked through
/// [`MARKED`] at a time, since most masks are mostly clear.
#[inline]
pub(super) fn occupied(words: &[u32]) -> impl Iterator<Item = (usize, u32)> {
    let mut next = 0;
    let mut marks = 0_u64;
    std::iter::from_fn(move || {
        while marks == 0 {
            marks = mark_occupied(words.get(next..)?);
            next += MARKED;
        }
        let at = next - MARKED + marks.trailing_zeros() as usize;
        // Clears the lowest set bit.
        marks &= marks - 1;
        Some((at, words[at]))
    })
}

/// How many words are looked through at one go.
const MARKED: usize = u64::BITS as usize;

/// A bit for each of the first words that is not clear.
#[inline(never)]
fn mark_occupied(words: &[u32]) -> u64 {
    let lanes = words[..words.len().min(MARKED)].as_chunks::<LANES>().0;
    let mut marks = 0;
    for &lane in lanes.iter().rev() {
        let clear = Lanes::from(lane).simd_eq(Lanes::splat(0)).to_bitmask();
        marks = marks << LANES | u64::from(!clear as u8);
    }
    marks
}

/// Random bits, each set by chance, from a 32-bit XorShift stream in each word of a lane.
pub(super) struct Noise {
    state: Lanes,
    /// In 64ths.
    odds: i32,
}

impl Noise {
    pub fn new(percent: i32, rng: &mut Rng) -> Noise {
        // A stream that starts at zero stays there.
        let seeds: [u32; LANES] = std::array::from_fn(|_| rng.bits().max(1));
        Noise { state: Lanes::from(seeds), odds: (percent * 64 + 50) / 100 }
    }

    #[inline]
    pub fn next(&mut self) -> Lanes {
        if self.odds >= 64 {
            return Lanes::splat(u32::MAX);
        }
        // Each binary digit of the odds, from the lowest that is set, halves the gap to 0 or to 1.
        let mut bits = Lanes::splat(0);
        for digit in self.odds.trailing_zeros()..6 {
            self.state ^= self.state << 13_u32;
            self.state ^= self.state >> 17_u32;
            self.state ^= self.state << 5_u32;
            if self.odds >> digit & 1 == 1 {
                bits |= self.state;
            } else {
                bits &= self.state;
            }
        }
        bits
    }
}
