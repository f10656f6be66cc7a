//! Words for masks, used again and again. A level makes and drops some hundreds of small masks,
//! and the allocator would take a tenth of its time.

use bitvec::array::BitArray;
use bitvec::vec::BitVec;
use std::cell::Cell;

/// The words in a block: enough for a map, or a window, of the usual size.
const BLOCK_WORDS: usize = 256;
/// How many spare blocks a thread keeps.
const MOST_SPARES: u32 = 96;

thread_local! {
    static SPARES: Spares = const { Spares { first: Cell::new(None), count: Cell::new(0) } };
}

/// A thread's spare blocks, as a linked list.
struct Spares {
    first: Cell<Option<Box<Block>>>,
    count: Cell<u32>,
}

/// Its words are reached at no cost, where a `BitVec` must work out each time where they end.
#[repr(C, align(16))]
struct Block {
    bits: BitArray<[u32; BLOCK_WORDS]>,
    /// While it is spare, the next spare block.
    next: Option<Box<Block>>,
}

/// Bits in a block, which goes back to its thread's spares when it is dropped; or, if they are too
/// many for that, in a vector.
pub(super) struct Buffer {
    // Two options, so that the usual case takes one test and moves no more than a pointer.
    block: Option<Box<Block>>,
    large: Option<Box<BitVec<u32>>>,
    /// How many words are in use.
    len: usize,
}

impl Buffer {
    /// `len` words, holding whatever they held before.
    #[inline]
    pub fn recycled(len: usize) -> Buffer {
        if len > BLOCK_WORDS {
            return Buffer { block: None, large: Some(new_vector(len)), len };
        }
        Buffer { block: Some(take_block()), large: None, len }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// One of the words in use.
    #[inline(always)]
    pub fn word(&self, at: usize) -> u32 {
        // Only the block's own length is checked, which is a constant.
        match &self.block {
            Some(block) => block.bits.data[at],
            None => self.words()[at],
        }
    }

    /// As [`Buffer::word`], to change it.
    #[inline(always)]
    pub fn word_mut(&mut self, at: usize) -> &mut u32 {
        match self.block {
            Some(ref mut block) => &mut block.bits.data[at],
            None => {
                let words = self.large.as_mut().map_or(&mut [][..], |bits| bits.as_raw_mut_slice());
                &mut words[at]
            }
        }
    }

    #[inline(always)]
    pub fn words(&self) -> &[u32] {
        match &self.block {
            Some(block) => &block.bits.data[..self.len],
            None => self.large.as_ref().map_or(&[], |bits| bits.as_raw_slice()),
        }
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u32] {
        match &mut self.block {
            Some(block) => &mut block.bits.data[..self.len],
            None => self.large.as_mut().map_or(&mut [], |bits| bits.as_raw_mut_slice()),
        }
    }
}

#[cold]
fn new_vector(len: usize) -> Box<BitVec<u32>> {
    Box::new(BitVec::from_vec(vec![0; len]))
}

#[cold]
fn new_block() -> Box<Block> {
    Box::new(Block { bits: BitArray::ZERO, next: None })
}

fn take_block() -> Box<Block> {
    let top = SPARES.try_with(|Spares { first, count }| {
        let mut block = first.take()?;
        first.set(block.next.take());
        count.set(count.get() - 1);
        Some(block)
    });
    top.ok().flatten().unwrap_or_else(new_block)
}

#[inline(never)]
fn give_back(mut block: Box<Block>) {
    let keep = |Spares { first, count }: &Spares| {
        if count.get() < MOST_SPARES {
            count.set(count.get() + 1);
            // A block in use has no next. Forgetting that spares the code that would drop one.
            std::mem::forget(std::mem::replace(&mut block.next, first.take()));
            first.set(Some(block));
        }
    };
    // While the thread ends there are no spares, and the block is simply freed.
    SPARES.try_with(keep).ok();
}

impl Drop for Buffer {
    #[inline]
    fn drop(&mut self) {
        if let Some(block) = self.block.take() {
            give_back(block);
        }
    }
}
