//! A layout or a stage that is written outside the engine.

use super::layout::Floorplan;
use super::{Build, Cause, Stage, drawings};
use crate::content::{CellClass, Id, MonsterKind, Tile, Traits};
use crate::grid::{Around, Mask, Pos, Rect};
use crate::level::{Goods, Item, ItemSource, Level, Monster, Origin};
use crate::rng::{Rng, Seed};
use crate::rules;

/// A layout or a stage of your own, for `Dungeon::extended`.
///
/// The level is still proved, and built again if it fails. Take all chance from `rng`, and a seed
/// always gives the same level.
#[allow(unused_variables)]
pub trait Extension {
    /// Digs the rooms of a level, in place of its profile's layout; or with none, leaves that to the
    /// profile. `level` is still solid rock, and `bounds` is the part of it that may be dug. It is not
    /// asked about a level that is one whole drawing.
    fn lay_out(&self, level: &Level, bounds: Rect, rng: &mut Rng) -> Option<Rooms> {
        None
    }

    /// Adds to a level. It is called after each stage from [`Stage::Stairs`] to [`Stage::Gates`].
    fn after(&self, stage: Stage, site: &mut Worksite, rng: &mut Rng) {}
}

/// What a layout of your own has dug.
///
/// The engine leaves out what is beyond the bounds, and the rock that it needs for stairs and drawings.
/// It then joins the pieces with passages, and fills in any of under a dozen cells.
#[derive(Clone, Debug, Default)]
pub struct Rooms {
    /// The floor of rooms and corridors.
    pub floor: Vec<Pos>,
    /// Openings of one cell between them, which may take a door or a gate. Any that is not between two
    /// walls is plain floor.
    pub doorways: Vec<Pos>,
}

/// A level under construction, as a stage of your own may change it. Each change is refused if it would
/// undo earlier work, and later stages leave what you have placed alone.
pub struct Worksite<'w, 'a> {
    build: &'w mut Build<'a>,
}

impl Worksite<'_, '_> {
    /// The level so far.
    pub fn level(&self) -> &Level {
        &self.build.level
    }

    /// The plain floor that no machine, gate, item or monster has.
    pub fn free_floor(&self) -> Vec<Pos> {
        let floor = rules::cells_of_class(&self.level().terrain, CellClass::Floor);
        floor.cells().filter(|&pos| self.is_free(pos)).collect()
    }

    /// Lays a tile on plain floor or plain wall. False if the cell is taken, or the tile cannot lie
    /// there or would block a way.
    pub fn lay(&mut self, pos: Pos, tile: Id<Tile>) -> bool {
        let terrain = &self.level().terrain;
        let row = &self.build.content[tile];
        let is_safe = |pos| !terrain.is(pos, Traits::UNSAFE);
        let is_a_way = || {
            self.build.claims.footing.has(pos)
                || pos.beside().into_iter().any(|side| terrain.is(side, Traits::THRESHOLD))
                || (is_safe(pos) && Around::of(pos, is_safe).is_neck())
        };
        let fits = self.is_free(pos)
            && !terrain.is(pos, Traits::FIXTURE | Traits::FRAIL)
            && rules::can_lay(terrain.traits(pos), row)
            && !(row.blocks() && is_a_way());
        if fits {
            self.build.put(pos, tile, Origin::Play);
            self.build.claims.owned.insert(pos);
        }
        fits
    }

    /// Puts some goods on [free floor](Worksite::free_floor). False if the cell is none of that.
    pub fn put_item(&mut self, pos: Pos, goods: Goods) -> bool {
        let is_claimed = self.claim_floor(pos);
        if is_claimed {
            self.build.level.items.push(Item::loose(goods, pos, ItemSource::Even));
        }
        is_claimed
    }

    /// Puts a monster on [free floor](Worksite::free_floor). False if the cell is none of that.
    pub fn put_monster(&mut self, pos: Pos, kind: Id<MonsterKind>) -> bool {
        let is_claimed = self.claim_floor(pos);
        if is_claimed {
            self.build.level.monsters.push(Monster::lone(kind, pos));
        }
        is_claimed
    }

    fn claim_floor(&mut self, pos: Pos) -> bool {
        let is_floor = rules::is_of_class(self.level().terrain.traits(pos), CellClass::Floor);
        let can_be_had = is_floor && self.is_free(pos);
        if can_be_had {
            self.build.claims.owned.insert(pos);
            self.build.claims.footing.insert(pos);
        }
        can_be_had
    }

    fn is_free(&self, pos: Pos) -> bool {
        let Build { level, claims, .. } = &*self.build;
        level.terrain.interior().contains(pos)
            && !claims.owned.has(pos)
            && !claims.walls.has(pos)
            && !level.items.iter().any(|item| item.at == pos)
            && !level.monsters.iter().any(|monster| monster.at == pos)
    }
}

/// Runs the extension's stage, if there is one.
pub(super) fn after(build: &mut Build, stage: Stage) {
    if let Some(extension) = build.extension
        && stage >= Stage::Stairs
    {
        let rng = &mut build.seed.named(stage.name()).named("extension").rng();
        extension.after(stage, &mut Worksite { build }, rng);
    }
}

/// Runs the extension's layout, if it has one for this level.
pub(super) fn lay_out(build: &mut Build, seed: Seed) -> Result<Option<Floorplan>, Cause> {
    let bounds = build.bounds().grown(-1);
    let own = build.extension.and_then(|it| it.lay_out(&build.level, bounds, &mut seed.rng()));
    let Some(Rooms { floor, mut doorways }) = own else { return Ok(None) };

    let cells = floor.into_iter().chain(doorways.iter().copied());
    let mut floor = Mask::of(build.level.size(), cells.filter(|&pos| bounds.contains(pos)));
    floor -= &build.claims.walls;
    for spot in build.level.stairs() {
        floor.remove_rect(Rect::around(spot, 2));
    }
    build.level.terrain.paint(&floor, Pos::ZERO, &[build.profile.tiles.floor], Origin::Building);

    doorways.sort_unstable();
    doorways.dedup();
    doorways.retain(|&pos| floor.has(pos) && Around::of(pos, |pos| floor.has(pos)).is_gap());
    let rooms = &floor - &floor.like(doorways.iter().copied());
    let mut floorplan = Floorplan { doorways, has_necks: true, ..Floorplan::new(rooms) };
    drawings::join_pieces(build, &mut floorplan)?;
    Ok(Some(floorplan))
}
