//! Masks as sets: `&`, `|`, `-` and `!`.

use super::Mask;
use super::lanes::{LANES, Lanes, update};
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not, Sub, SubAssign};

impl Mask {
    /// The lanes of another mask of the same window.
    #[inline(always)]
    fn lanes_of<'a>(&self, other: &'a Mask) -> impl Iterator<Item = Lanes> + use<'a> {
        assert!(self.shares_window(other), "masks of two windows");
        other.words().as_chunks::<LANES>().0.iter().map(|&lane| Lanes::from(lane))
    }

    /// Sets each lane to `mix` of itself and the other's. Two clear bits must give a clear one.
    #[inline(always)]
    pub(super) fn mix_in(&mut self, other: &Mask, mix: impl Fn(Lanes, Lanes) -> Lanes) {
        let others = self.lanes_of(other);
        for (own, other) in self.words_mut().as_chunks_mut::<LANES>().0.iter_mut().zip(others) {
            *own = mix(Lanes::from(*own), other).to_array();
        }
    }

    /// As [`Mask::mix_in`], into a new mask.
    #[inline(always)]
    fn mixed(&self, other: &Mask, mix: impl Fn(Lanes, Lanes) -> Lanes) -> Mask {
        let mut mixed = self.stale();
        let pairs = self.lanes_of(self).zip(self.lanes_of(other));
        for (out, (a, b)) in mixed.words_mut().as_chunks_mut::<LANES>().0.iter_mut().zip(pairs) {
            *out = mix(a, b).to_array();
        }
        mixed
    }
}

macro_rules! set_operator {
    ($Op:ident $op:ident, $Assign:ident $assign:ident, $mix:expr) => {
        impl $Assign<&Mask> for Mask {
            fn $assign(&mut self, other: &Mask) {
                self.mix_in(other, $mix);
            }
        }
        impl $Op<&Mask> for Mask {
            type Output = Mask;
            #[inline]
            fn $op(mut self, other: &Mask) -> Mask {
                self.$assign(other);
                self
            }
        }
        impl $Op<&Mask> for &Mask {
            type Output = Mask;
            fn $op(self, other: &Mask) -> Mask {
                self.mixed(other, $mix)
            }
        }
    };
}
set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
set_operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
set_operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);

impl Not for Mask {
    type Output = Mask;
    fn not(mut self) -> Mask {
        update(self.lanes_mut(), |_, own| !own);
        self.clear_spare();
        self
    }
}
