//! A level's address and stairs, as they are stored.

use super::Stored;
use crate::content::{Address, Id, InputError, StairGate, StairsKind, Tile};
use crate::grid::Pos;
use crate::level::{Level, Links, SideStairs, WayUp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct StoredExit {
    pub at: Pos,
    pub to: Option<Address>,
    pub kind: StairsKind,
    pub tile: Id<Tile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gates: Vec<StairGate>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    closed: bool,
}

impl StoredExit {
    pub fn all(level: &Level) -> Vec<StoredExit> {
        let mut exits = Vec::new();
        for exit in level.exits() {
            let closed = exit.kind == StairsKind::Up && level.links.way_up == WayUp::Closed;
            let gates = exit.gates.to_vec();
            exits.push(StoredExit {
                at: exit.at,
                to: exit.to,
                kind: exit.kind,
                tile: exit.tile,
                gates,
                closed,
            });
        }
        exits
    }

    #[cfg(feature = "tmx")]
    pub fn is_side_stairs(&self) -> bool {
        matches!(self.kind, StairsKind::Entrance | StairsKind::Portal)
    }

    /// The tile that it has in place of its own, while it is shut.
    #[cfg(feature = "tmx")]
    pub fn shut_tile(&self) -> Option<Id<Tile>> {
        self.gates.iter().find_map(|gate| gate.tile)
    }
}

impl Stored {
    /// How hard the level is.
    pub(super) fn depth_in_effect(&self) -> u8 {
        self.branch.and(self.difficulty).unwrap_or(self.depth).max(1)
    }

    /// The cells of the stairs up and down are fields of their own, and are not read from `exits`.
    pub(super) fn links(&self) -> Result<Links, InputError> {
        let in_branch =
            self.branch.map(|branch| Address { branch: Some(branch), depth: self.depth });
        let mut links = Links { in_branch, gives: self.gives.clone(), ..Links::default() };
        for exit in &self.exits {
            let StoredExit { at, kind, tile, .. } = *exit;
            let gates = exit.gates.clone();
            match (kind, exit.to) {
                (StairsKind::Up, _) if exit.closed => links.way_up = WayUp::Closed,
                (StairsKind::Up, Some(to)) if to.branch != self.branch => {
                    links.way_up = WayUp::To(to)
                }
                (StairsKind::Up, _) => {}
                (StairsKind::Down, _) => links.gates = gates,
                (StairsKind::Entrance | StairsKind::Portal, Some(to)) => {
                    links.side_stairs.push(SideStairs { at, kind, to, tile, gates });
                }
                (StairsKind::Entrance | StairsKind::Portal, None) => {
                    let cause = format!("the stairs at {at} lead nowhere");
                    return Err(InputError::new(cause, "give them a `to`"));
                }
            }
        }
        Ok(links)
    }
}
