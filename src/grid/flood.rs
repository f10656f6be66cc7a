//! Floods over a mask, and its connected parts.

use super::drain::Drain;
use super::{By, Mask, Pos};
use std::collections::BTreeMap;

/// The cells that straight steps reach over some ground, kept up to date as more is opened. An
/// opening costs only as much as it leads to.
#[derive(Clone)]
pub struct Flood {
    reached: Mask,
    /// The rest of the ground.
    dry: Mask,
}

impl Flood {
    /// Floods `ground` from those of `starts` that lie on it.
    pub fn new(ground: Mask, starts: impl IntoIterator<Item = Pos>) -> Flood {
        let reached = ground.flood_from(starts, By::Sides);
        Flood { dry: ground - &reached, reached }
    }

    /// Floods `ground` from all of `reached`, which need not lie on it.
    pub fn beyond(mut reached: Mask, ground: &Mask) -> Flood {
        let (mut dry, mut drain) = (ground - &reached, Drain::new());
        let shore = reached.select_among(&dry, |cell| cell.any_beside());
        shore.occupied().for_each(|(at, bits)| drain.seed(&mut dry, at, bits));
        reached.add_pieces(drain.run(&mut dry, By::Sides));
        Flood { reached, dry }
    }

    /// The cells that it has reached.
    pub fn reached(&self) -> &Mask {
        &self.reached
    }

    /// As [`Flood::reached`], once no more will be opened.
    pub fn into_reached(self) -> Mask {
        self.reached
    }

    /// Makes some cells ground, and floods on through them.
    pub fn open(&mut self, cells: impl IntoIterator<Item = Pos>) {
        let mut drain = Drain::new();
        for pos in cells.into_iter().filter(|&pos| !self.reached.has(pos)) {
            self.dry.insert(pos);
            if self.reached.is_beside(pos) {
                drain.seed_cell(&mut self.dry, pos);
            }
        }
        self.reached.add_pieces(drain.run(&mut self.dry, By::Sides));
    }
}

impl Mask {
    /// The cells that straight steps over the mask reach from `start`.
    #[doc(hidden)]
    pub fn flood(&self, start: Pos) -> Mask {
        self.flood_from([start], By::Sides)
    }

    /// The cells reached from any of `starts`.
    #[doc(hidden)]
    pub fn flood_from(&self, starts: impl IntoIterator<Item = Pos>, by: By) -> Mask {
        let (mut left, mut drain) = (self.clone(), Drain::new());
        starts.into_iter().for_each(|start| drain.seed_cell(&mut left, start));
        drain.run(&mut left, by);
        left.mix_in(self, |left, all| left ^ all);
        left
    }

    /// The cells of each wave that spreads from `starts` by straight steps over the mask, the
    /// first wave being those of `starts` that are in it.
    pub(crate) fn waves(&self, starts: &Mask) -> impl Iterator<Item = Mask> + use<> {
        let mut dry = self.clone();
        let next = move |wave: &Mask| {
            dry -= wave;
            Some(wave.select_among(&dry, |cell| cell.any_beside()))
        };
        std::iter::successors(Some(starts & self), next).take_while(|wave| !wave.is_empty())
    }

    /// A shortest walk of straight steps over the mask, from a cell of `to` back to one of `from`.
    pub(crate) fn path(&self, from: &Mask, to: &Mask) -> Option<Vec<Pos>> {
        let mut waves = Vec::new();
        let mut at = self.waves(from).find_map(|wave| {
            let end = (&wave & to).first();
            waves.push(wave);
            end
        })?;
        let mut path = vec![at];
        for wave in waves.iter().rev().skip(1) {
            at = at.beside().into_iter().find(|&pos| wave.has(pos))?;
            path.push(at);
        }
        Some(path)
    }

    /// The connected part with the most cells; the first in reading order, of equals.
    pub(crate) fn largest_part(mut self) -> Mask {
        let (mut left, mut drain) = (self.count() as u32, Drain::new());
        let (mut best, mut most) = (0..0, 0);
        while left > most {
            let start = drain.drained().len();
            let Some(part) = drain.next_part(&mut self, By::Sides) else { break };
            let count: u32 = part.iter().map(|&(_, bits)| bits.count_ones()).sum();
            if count > most {
                (best, most) = (start..start + part.len(), count);
            }
            left -= count;
        }
        self.words_mut().fill(0);
        self.add_pieces(&drain.drained()[best]);
        self
    }

    /// Deals the connected parts, joined by corners too, into heaps. `choose` names the heap of
    /// each part, or none.
    pub(crate) fn deal<K: Ord>(
        mut self,
        mut choose: impl FnMut() -> Option<K>,
    ) -> BTreeMap<K, Mask> {
        let (mut heaps, mut drain) = (BTreeMap::new(), Drain::new());
        while let Some(part) = drain.next_part(&mut self, By::Corners) {
            if let Some(key) = choose() {
                heaps.entry(key).or_insert_with(|| self.like([])).add_pieces(part);
            }
        }
        heaps
    }
}
