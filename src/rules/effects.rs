//! Aiming an effect: its places become cells and its dice are rolled. A machine's effects are aimed
//! when the level is built, and those of tiles and items when they happen.

use super::pour_near;
use crate::content::{
    CellEffect, Content, CreatureEffect, Effect, Id, Layer, Place, Spread, Tile, Traits,
};
use crate::grid::{Mask, Pos, Rect};
use crate::level::{Act, Cell, Terrain};
use crate::rng::Rng;

/// All that is needed to aim effects.
pub(crate) struct Aim<'a> {
    pub terrain: &'a Terrain,
    pub depth: u8,
    /// The cells of each [`Place`].
    pub places: &'a [Vec<Pos>],
    /// Where the trigger is: changes run outward from there.
    pub trigger: Pos,
    /// The cells that a spread may be poured over.
    pub allowed: &'a dyn Fn(Pos) -> bool,
}

impl Aim<'_> {
    pub fn act(&self, effect: &Effect, rng: &mut Rng) -> Act {
        match effect {
            Effect::OnCells(effect) => self.act_on_cells(effect, rng),
            Effect::OnCreatures(CreatureEffect::Say(text)) => Act::Say(text.clone()),
            Effect::OnCreatures(_) | Effect::Combinator(_) => Act::Effect(effect.clone()),
        }
    }

    fn act_on_cells(&self, effect: &CellEffect, rng: &mut Rng) -> Act {
        let cells = |place: &Place| self.places[place.0].clone();
        match effect {
            CellEffect::Change { part, to, delay, pace } => Act::Change {
                tile: *to,
                cells: timed(cells(part), &[self.trigger], delay.0, pace.0),
            },
            CellEffect::Pour { spread, from, delay, pace } => {
                let spread = &self.terrain.content()[*spread];
                let sources = &self.places[from.0];
                let covered = self.poured(spread, sources, rng);
                Act::Change { tile: spread.tile, cells: timed(covered, sources, delay.0, pace.0) }
            }
            CellEffect::Ignite(place) => Act::Ignite(cells(place)),
            CellEffect::IgniteBeside(place) => {
                let beside = self.places[place.0].iter().flat_map(|pos| pos.beside());
                Act::Ignite(beside.filter(|&pos| (self.allowed)(pos)).collect())
            }
            CellEffect::Gas { tile, volume, from } => {
                Act::Gas { tile: *tile, volume: volume.roll(self.depth, rng), cells: cells(from) }
            }
            CellEffect::Wake(place) => Act::Wake(cells(place)),
            CellEffect::March(place) => Act::March(cells(place)),
        }
    }

    /// The cells that a spread covers, when it is poured from each of some sources.
    fn poured(&self, spread: &Spread, sources: &[Pos], rng: &mut Rng) -> Vec<Pos> {
        let pour = |&source| pour_near(self.terrain, spread, self.depth, source, self.allowed, rng);
        let shapes: Vec<_> = sources.iter().filter_map(pour).collect();
        let extents = shapes.iter().map(|(shape, at)| shape.rect().moved(*at));
        let Some(bounds) = extents.reduce(Rect::joined) else { return Vec::new() };
        let mut covered = Mask::over(bounds);
        for (shape, at) in &shapes {
            covered.stamp(shape, *at);
        }
        covered.list()
    }
}

/// Each cell with its turn, as a change runs through them from those nearest to `sources`.
fn timed(cells: Vec<Pos>, sources: &[Pos], delay: i32, pace: i32) -> Vec<(Pos, u32)> {
    if pace == 0 {
        return cells.into_iter().map(|pos| (pos, delay as u32)).collect();
    }
    let Some(bounds) = Rect::bounding(cells.iter().copied()) else { return Vec::new() };
    let mut left = Mask::over(bounds);
    left.extend(cells);
    let mut timed = Vec::new();
    let mut turn = delay;
    // Each round runs through the parts that the last one did not join.
    while let Some(first) = left.first() {
        let nearest = |&source: &Pos| left.nearest(source);
        let mut starts = left.like(sources.iter().filter_map(nearest));
        if sources.is_empty() {
            starts.insert(first);
        }
        for wave in left.waves(&starts) {
            timed.extend(wave.cells().map(|pos| (pos, turn as u32)));
            left -= &wave;
            turn += pace;
        }
    }
    timed
}

/// Whether a tile can lie in a cell with these traits.
pub(crate) fn can_lay(traits: Traits, tile: &Tile) -> bool {
    let built = Traits::SOLID | Traits::DOOR | Traits::STAIRS;
    let barred = match tile.layer {
        Layer::Ground => Traits::STAIRS,
        Layer::Liquid => built,
        Layer::Surface => built | Traits::DEEP | Traits::HAZARD,
        Layer::Gas => Traits::SOLID,
    };
    !traits.intersects(barred)
}

/// A cell once an effect has laid a tile on it. A tile that cannot lie there changes nothing.
pub(crate) fn laid(content: &Content, cell: Cell, tile: Id<Tile>) -> Cell {
    if can_lay(cell.traits(), &content[tile]) { cell.with(content, tile) } else { cell }
}
