//! Eight words of a mask at a time, in the processor's vector registers.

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

#[inline(always)]
pub(super) fn is_clear(lanes: Lanes) -> bool {
    lanes == Lanes::splat(0)
}
