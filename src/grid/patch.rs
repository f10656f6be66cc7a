//! A patch that grows from one cell by chance, a wave at a time.

use super::{Mask, Pos, Rect};
use crate::rng::Rng;
use std::cell::Cell;

thread_local! {
    /// The lists of the last patch, to save the next one allocating them.
    static SPARE: Cell<(Vec<bool>, Vec<u32>)> = const { Cell::new((Vec::new(), Vec::new())) };
}

impl Mask {
    /// The cells that a patch covers from `start`, on a grid the size of `within`. Each cell passes
    /// it to each beside it by `chance` in a hundred, which drops by `falloff` with each wave.
    /// It keeps to the cells that it `admits`.
    #[inline]
    pub(crate) fn grow_patch(
        within: Rect,
        start: Pos,
        [mut chance, falloff]: [i32; 2],
        admits: impl Fn(Pos) -> bool,
        rng: &mut Rng,
    ) -> Mask {
        let size = within.size();
        // A copy of the stream can stay in registers.
        let mut stream = rng.clone();
        // Cells are numbered row by row. There is a margin, so that no step needs a test for the
        // edge, and a row is a power of two long, so that no number needs dividing.
        let row_shift = (size.width as u32 + 2).next_power_of_two().ilog2();
        let row_len = 1 << row_shift;
        let margin_corner = within.min - Pos::new(1, 1);
        let first = ((start.y - margin_corner.y) << row_shift | (start.x - margin_corner.x)) as u32;

        let (mut is_unreached, mut queue) = SPARE.try_with(Cell::take).unwrap_or_default();
        is_unreached.clear();
        is_unreached.resize(row_len * (size.height as usize + 2), true);
        is_unreached[first as usize] = false;
        queue.resize(queue.len().max(128), 0);
        queue[0] = first;
        let mut queued = 1;
        let mut wave = 0..queued;

        let mut patch = Mask::new(size);
        while !wave.is_empty() {
            let chance_in_256 = chance * 256 / 100;
            queue.resize(queue.len().max(queued + 4 * wave.len()), 0);
            for nth in wave.clone() {
                let at = queue[nth] as usize;
                let pos = Pos::new((at & (row_len - 1)) as i32 - 1, (at >> row_shift) as i32 - 1);
                if !size.contains(pos) || !admits(pos + within.min) {
                    continue;
                }
                patch.insert(pos);
                // One byte of a roll for each side. Chance is hard to foresee, so it takes no branch:
                // every side is written to the queue, and counted only if the patch passes to it.
                let rolls = stream.bits().to_le_bytes();
                let queue_end = &mut queue[queued..][..4];
                let mut passed = 0;
                let sides = [at - row_len, at + 1, at + row_len, at - 1];
                for (side, to) in sides.into_iter().enumerate() {
                    let passes = is_unreached[to] & (i32::from(rolls[side]) < chance_in_256);
                    is_unreached[to] ^= passes;
                    queue_end[passed] = to as u32;
                    passed += usize::from(passes);
                }
                queued += passed;
            }
            wave = wave.end..queued;
            chance -= falloff;
        }
        *rng = stream;
        // While the thread ends there is nowhere to keep them, and they are simply freed.
        SPARE.try_with(|spare| spare.set((is_unreached, queue))).ok();
        patch
    }
}
