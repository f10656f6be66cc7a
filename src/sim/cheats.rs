//! A designer's powers.

use super::{Creature, Ending, Game, LevelSource, Refusal, Scene, Thing, Ward};
use crate::content::{Address, Id, ItemKind, Layer, MonsterKind, Tile, Traits};
use crate::grid::Pos;
use crate::level::{Goods, Monster};
use crate::rules;
use serde::{Deserialize, Serialize};

/// How many cells the gas that a designer places could fill.
const PLACED_GAS: i32 = 12;

/// Something that only a designer may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cheat {
    /// Marks the run, and does no more.
    Mark,
    /// Shows the whole map, or hides it again.
    Reveal,
    /// Stops all harm to the player, and brings them back to life; or lets it through again.
    Unharm,
    /// Moves the player to a cell.
    Teleport(Pos),
    /// Moves the player to the stairs of a depth.
    Depth(u8),
    /// Moves the player to the stairs of any level.
    Level(Address),
    /// Lays a tile.
    Tile(Id<Tile>, Pos),
    /// Makes an item.
    Item(Id<ItemKind>, Pos),
    /// Makes a monster.
    Monster(Id<MonsterKind>, Pos),
}

impl<S: LevelSource> Game<S> {
    pub(super) fn cheat(&mut self, cheat: Cheat) -> Result<bool, S::Error> {
        let is_done = if let Cheat::Depth(depth) = cheat {
            self.jump(depth.into())?
        } else if let Cheat::Level(address) = cheat {
            self.jump(address)?
        } else {
            self.scene.cheat(cheat)
        };
        if is_done {
            self.scene.player.is_marked = true;
        } else {
            self.scene.refuse(Refusal::CannotCheat);
        }
        self.scene.look();
        Ok(is_done)
    }

    /// Says whether there is such a level.
    fn jump(&mut self, to: Address) -> Result<bool, S::Error> {
        let from = self.address();
        let Some(floor) = self.floor_at(to)? else { return Ok(false) };
        self.enter(floor);
        self.scene.arrive_from(from);
        Ok(true)
    }
}

impl Scene {
    /// Says whether it could be done.
    fn cheat(&mut self, cheat: Cheat) -> bool {
        if !self.allows(cheat) {
            return false;
        }
        let content = self.content().clone();
        match cheat {
            Cheat::Mark | Cheat::Depth(_) | Cheat::Level(_) => {}
            Cheat::Reveal => self.player.is_all_seeing = !self.player.is_all_seeing,
            Cheat::Unharm if self.player.ward == Ward::Harm => self.player.ward = Ward::None,
            Cheat::Unharm => {
                self.ending.take_if(|ending| matches!(ending, Ending::Died(_)));
                self.player.ward = Ward::Harm;
                self.player.body.health = self.player.body.full;
            }
            Cheat::Teleport(to) => self.place_player(to),
            Cheat::Tile(tile, at) if content.pack.flame == Some(tile) => self.ignite(at),
            Cheat::Tile(tile, at) if content[tile].layer == Layer::Gas => {
                self.vent(at, tile, PLACED_GAS);
            }
            Cheat::Tile(tile, at) => self.floor.lay(at, tile),
            Cheat::Item(kind, at) => {
                let quantity = content[kind].quantity.roll(self.depth(), &mut self.rng);
                self.floor.add_thing(at, Thing::new(Goods { quantity, ..Goods::one(kind) }));
            }
            Cheat::Monster(kind, at) => {
                self.floor.crowd.add(Creature::new(&content, Monster::lone(kind, at)));
            }
        }
        true
    }

    /// Whether the cell that a cheat names suits it.
    fn allows(&self, cheat: Cheat) -> bool {
        let terrain = &self.floor.level.terrain;
        let is_open = |pos| !terrain.is(pos, Traits::SOLID | Traits::STAIRS);
        match cheat {
            Cheat::Mark | Cheat::Reveal | Cheat::Unharm | Cheat::Depth(_) | Cheat::Level(_) => true,
            Cheat::Teleport(at) | Cheat::Item(_, at) => is_open(at),
            Cheat::Monster(_, at) => is_open(at) && self.who_is_at(at).is_none(),
            Cheat::Tile(tile, at) => {
                let tile = &self.content()[tile];
                terrain.interior().contains(at)
                    && rules::can_lay(terrain.traits(at), tile)
                    && !tile.traits.contains(Traits::STAIRS)
            }
        }
    }
}
