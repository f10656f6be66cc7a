//! A patch that grows from one cell by chance, a wave at a time.

use super::{Mask, Pos, Rect};
use crate::rng::Rng;
use std::cell::Cell;

thread_local! {
    static SPARE: Cell<(Vec<bool>, Vec<u32>)> = const { Cell::new((Vec::new(), Vec::new())) };
}

impl Mask {
    /// The cells that a patch covers from `start`, on a grid the size of `within`. Each cell passes
    /// it to each beside it by `chance` in a hundred, which drops by `falloff` with each wave.
    /// It keeps to the cells that it `admits`.
    #[inline]
    pub(crate) fn seep(
        within: Rect,
        start: Pos,
        [mut chance, falloff]: [i32; 2],
        admits: impl Fn(Pos) -> bool,
        rng: &mut Rng,
    ) -> Mask {
        let (size, mut stream) = (within.size(), rng.clone());
        // With a margin, so that no step needs a test for the edge.
        let shift = (size.width as u32 + 2).next_power_of_two().ilog2();
        let (pitch, corner) = (1 << shift, within.min - Pos::new(1, 1));
        let (mut is_dry, mut queue) = SPARE.try_with(Cell::take).unwrap_or_default();
        is_dry.clear();
        is_dry.resize(pitch * (size.height as usize + 2), true);
        let first = ((start.y - corner.y) << shift | (start.x - corner.x)) as u32;
        let mut patch = Mask::new(size);
        queue.resize(queue.len().max(128), 0);
        queue[0] = first;
        is_dry[first as usize] = false;
        let (mut done, mut len) = (0, 1);
        while done < len {
            let (wave, odds) = (done..len, chance * 256 / 100);
            queue.resize(queue.len().max(len + 4 * wave.len()), 0);
            (done, chance) = (len, chance - falloff);
            for nth in wave {
                let at = queue[nth] as usize;
                let from = Pos::new((at & (pitch - 1)) as i32 - 1, (at >> shift) as i32 - 1);
                if !size.contains(from) || !admits(from + within.min) {
                    continue;
                }
                patch.insert(from);
                // One byte of a roll for each side. Chance is hard to foresee, so it takes no branch.
                let (rolls, free) = (stream.bits().to_le_bytes(), &mut queue[len..][..4]);
                let mut passed = 0;
                for (side, to) in [at - pitch, at + 1, at + pitch, at - 1].into_iter().enumerate() {
                    let passes = is_dry[to] & (i32::from(rolls[side]) < odds);
                    is_dry[to] ^= passes;
                    free[passed] = to as u32;
                    passed += usize::from(passes);
                }
                len += passed;
            }
        }
        *rng = stream;
        let _ = SPARE.try_with(|spare| spare.set((is_dry, queue)));
        patch
    }
}
