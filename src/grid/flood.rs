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
        let mut dry = ground - &reached;
        let mut drain = Drain::new();
        let shore = reached.select_among(&dry, |cell| cell.any_beside());
        for (at, bits) in shore.occupied() {
            drain.start_from(&mut dry, at, bits);
        }
        reached.add_pieces(drain.fill(&mut dry, By::Sides));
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
                drain.start_from_cell(&mut self.dry, pos);
            }
        }
        self.reached.add_pieces(drain.fill(&mut self.dry, By::Sides));
    }
}

impl Mask {
    /// The cells that straight steps over the mask reach from `start`.
    pub fn flood(&self, start: Pos) -> Mask {
        self.flood_from([start], By::Sides)
    }

    /// The cells reached from any of `starts`.
    pub fn flood_from(&self, starts: impl IntoIterator<Item = Pos>, by: By) -> Mask {
        let mut left = self.clone();
        let mut drain = Drain::new();
        for start in starts {
            drain.start_from_cell(&mut left, start);
        }
        drain.fill(&mut left, by);
        // What is no longer left is what was reached.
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
        let mut earlier_waves = Vec::new();
        let mut end = None;
        for wave in self.waves(from) {
            end = (&wave & to).first();
            if end.is_some() {
                break;
            }
            earlier_waves.push(wave);
        }
        let mut at = end?;
        let mut path = vec![at];
        for wave in earlier_waves.iter().rev() {
            at = at.beside().into_iter().find(|&pos| wave.has(pos))?;
            path.push(at);
        }
        Some(path)
    }

    /// The connected part with the most cells; the first in reading order, of equals.
    pub(crate) fn largest_part(mut self) -> Mask {
        let mut drain = Drain::new();
        let mut cells_left = self.count() as u32;
        let mut largest_pieces = 0..0;
        let mut largest_count = 0;
        while cells_left > largest_count {
            let first_piece = drain.drained().len();
            let Some(part) = drain.next_part(&mut self, By::Sides) else { break };
            let count: u32 = part.iter().map(|piece| piece.bits.count_ones()).sum();
            if count > largest_count {
                largest_pieces = first_piece..first_piece + part.len();
                largest_count = count;
            }
            cells_left -= count;
        }
        self.words_mut().fill(0);
        self.add_pieces(&drain.drained()[largest_pieces]);
        self
    }

    /// Sorts the connected parts, joined by corners too, into groups. `choose` names the group of
    /// each part, or none.
    pub(crate) fn group_parts<K: Ord>(
        mut self,
        mut choose: impl FnMut() -> Option<K>,
    ) -> BTreeMap<K, Mask> {
        let mut groups = BTreeMap::new();
        let mut drain = Drain::new();
        while let Some(part) = drain.next_part(&mut self, By::Corners) {
            if let Some(key) = choose() {
                groups.entry(key).or_insert_with(|| self.like([])).add_pieces(part);
            }
        }
        groups
    }
}
