//! Words for masks, used again and again. A level makes and drops some hundreds of small masks,
//! and the allocator would take a tenth of its time.

use bitvec::vec::BitVec;
use std::cell::RefCell;

/// How many spare buffers a thread keeps.
const KEPT: usize = 48;

thread_local! {
    static SPARE: RefCell<Vec<BitVec<u32>>> = const { RefCell::new(Vec::new()) };
}

/// Bits that go back to their thread's spares when they are dropped.
pub(super) struct Buffer {
    bits: BitVec<u32>,
    /// How many of its words are in use.
    len: usize,
}

impl Buffer {
    /// `len` words, holding whatever they held before.
    #[inline]
    pub fn stale(len: usize) -> Buffer {
        let spare = SPARE.try_with(|spare| spare.borrow_mut().pop()).ok().flatten();
        let bits = spare
            .filter(|bits| bits.len() >= len * 32)
            .unwrap_or_else(|| BitVec::from_vec(vec![0; len]));
        Buffer { bits, len }
    }

    #[inline]
    pub fn words(&self) -> &[u32] {
        &self.bits.as_raw_slice()[..self.len]
    }

    #[inline]
    pub fn words_mut(&mut self) -> &mut [u32] {
        &mut self.bits.as_raw_mut_slice()[..self.len]
    }
}

impl Drop for Buffer {
    #[inline]
    fn drop(&mut self) {
        let bits = std::mem::take(&mut self.bits);
        // While the thread ends there are no spares, and the words are simply freed.
        let _ = SPARE.try_with(|spare| {
            let mut spare = spare.borrow_mut();
            if spare.len() < KEPT {
                spare.push(bits);
            }
        });
    }
}
