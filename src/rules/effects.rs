//! Aiming an effect: its places become cells and its dice are rolled. A machine's effects are aimed
//! when the level is built, and those of tiles and items when they happen.

use super::pour_near;
use crate::content::{Content, Effect, Id, Layer, Place, Tile, Traits};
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
        let (content, depth) = (self.terrain.content(), self.depth);
        let cells = |place: &Place| self.places[place.0].clone();
        match effect {
            Effect::Say(text) => Act::Say(text.clone()),
            Effect::Change { part, to, delay, pace } => Act::Change {
                tile: *to,
                cells: timed(cells(part), &[self.trigger], delay.0, pace.0),
            },
            Effect::Pour { spread, from, delay, pace } => {
                let (spread, sources) = (&content[*spread], cells(from));
                let poured =
                    |&source| pour_near(self.terrain, spread, depth, source, self.allowed, rng);
                let shapes: Vec<_> = sources.iter().filter_map(poured).collect();
                let bounds =
                    shapes.iter().map(|(shape, at)| shape.rect().moved(*at)).reduce(Rect::joined);
                let covered = bounds.map_or(Vec::new(), |bounds| {
                    let mut covered = Mask::over(bounds);
                    shapes.iter().for_each(|(shape, at)| covered.stamp(shape, *at));
                    covered.list()
                });
                Act::Change { tile: spread.tile, cells: timed(covered, &sources, delay.0, pace.0) }
            }
            Effect::Ignite(place) => Act::Ignite(cells(place)),
            Effect::IgniteBeside(place) => {
                let beside = self.places[place.0].iter().flat_map(|pos| pos.beside());
                Act::Ignite(beside.filter(|&pos| (self.allowed)(pos)).collect())
            }
            Effect::Gas { tile, volume, from } => {
                Act::Gas { tile: *tile, volume: volume.roll(depth, rng), cells: cells(from) }
            }
            Effect::Wake(place) => Act::Wake(cells(place)),
            Effect::March(place) => Act::March(cells(place)),
            _ => Act::Effect(effect.clone()),
        }
    }
}

/// Each cell with its turn, as a change runs through them from those nearest to `sources`.
fn timed(cells: Vec<Pos>, sources: &[Pos], delay: i32, pace: i32) -> Vec<(Pos, u32)> {
    let bounds = Rect::bounding(cells.iter().copied());
    let Some(bounds) = bounds.filter(|_| pace > 0) else {
        return cells.into_iter().map(|pos| (pos, delay as u32)).collect();
    };
    let (mut left, mut timed, mut turn) = (Mask::over(bounds), Vec::new(), delay);
    left.extend(cells);
    while !left.is_empty() {
        let nearest = |&source: &Pos| left.cells().min_by_key(|pos| pos.distance_squared(source));
        let starts = left.like(
            sources.iter().filter_map(nearest).chain(left.first().filter(|_| sources.is_empty())),
        );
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
    !traits.intersects(match tile.layer {
        Layer::Ground => Traits::STAIRS,
        Layer::Liquid => built,
        Layer::Surface => built | Traits::DEEP | Traits::HAZARD,
        Layer::Gas => Traits::SOLID,
    })
}

/// A cell once an effect has laid a tile on it. A tile that cannot lie there changes nothing.
pub(crate) fn laid(content: &Content, cell: Cell, tile: Id<Tile>) -> Cell {
    if can_lay(cell.traits(), &content[tile]) { cell.with(content, tile) } else { cell }
}
