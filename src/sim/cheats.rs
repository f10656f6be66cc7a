//! A designer's powers.

use super::{Creature, Game, LevelSource, Scene, Thing, Ward};
use crate::content::{Id, ItemKind, Layer, MonsterKind, Tile, Traits};
use crate::grid::Pos;
use crate::level::{Goods, Monster};
use crate::rules;
use serde::{Deserialize, Serialize};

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
    /// Lays a tile.
    Tile(Id<Tile>, Pos),
    /// Makes an item.
    Item(Id<ItemKind>, Pos),
    /// Makes a monster.
    Monster(Id<MonsterKind>, Pos),
}

impl<S: LevelSource> Game<S> {
    pub(super) fn cheat(&mut self, cheat: Cheat) -> Result<bool, S::Error> {
        let is_done = match cheat {
            Cheat::Depth(depth) => {
                let (from, floor) = (self.depth(), self.floor_at(depth)?);
                floor
                    .map(|floor| {
                        self.enter(floor);
                        self.scene.arrive_from(from);
                    })
                    .is_some()
            }
            _ => self.scene.cheat(cheat),
        };
        match is_done {
            true => self.scene.player.is_marked = true,
            false => self.scene.say("That cannot be done there."),
        }
        self.scene.look();
        Ok(is_done)
    }
}

impl Scene {
    fn cheat(&mut self, cheat: Cheat) -> bool {
        let (content, terrain) = (self.content().clone(), &self.floor.level.terrain);
        let is_open = |pos| !terrain.is(pos, Traits::SOLID | Traits::STAIRS);
        match cheat {
            Cheat::Mark | Cheat::Depth(_) => {}
            Cheat::Reveal => self.player.is_all_seeing ^= true,
            Cheat::Unharm if self.player.ward == Ward::Harm => self.player.ward = Ward::None,
            Cheat::Unharm => {
                self.ending.take_if(|ending| matches!(ending, super::Ending::Died(_)));
                (self.player.ward, self.player.body.health) = (Ward::Harm, self.player.body.full);
            }
            Cheat::Teleport(to) if is_open(to) => self.place_player(to),
            Cheat::Tile(tile, at)
                if terrain.interior().contains(at)
                    && rules::can_lay(terrain.traits(at), &content[tile]) =>
            {
                const CLOUD: i32 = 12;
                match content[tile].layer {
                    _ if content[tile].traits.contains(Traits::STAIRS) => return false,
                    Layer::Gas if content.pack.flame == Some(tile) => self.ignite(at),
                    Layer::Gas => self.vent(at, tile, CLOUD),
                    _ => self.floor.set(at, terrain.cell(at).with(&content, tile)),
                }
            }
            Cheat::Item(kind, at) if is_open(at) => {
                let quantity = content[kind].quantity.roll(self.depth(), &mut self.rng);
                self.floor.things.push((at, Thing::new(Goods { kind, quantity, enchantment: 0 })));
            }
            Cheat::Monster(kind, at) if is_open(at) && self.who_is_at(at).is_none() => {
                self.floor.crowd.add(Creature::new(&content, Monster::lone(kind, at)));
            }
            _ => return false,
        }
        true
    }
}
