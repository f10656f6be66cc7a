//! What the player knows of the whole run: where they have been, which stairs they have seen, what each
//! shut gate asks for, and the way from here to any of those.

use super::{Floor, Game, Player};
use crate::content::{Address, Content, Cue, StairGate, StairsKind, Traits};
use crate::grid::Pos;
use crate::level::{ItemLabel, Lock, Wire};
use crate::search;

/// Stairs that the player has seen, and that lead to another level.
#[derive(Clone, Debug, PartialEq)]
pub struct KnownStairs {
    /// The level that they are on.
    pub level: Address,
    /// Their cell.
    pub at: Pos,
    /// What they are for.
    pub kind: StairsKind,
    /// Where they lead.
    pub to: Address,
    /// Whether the player has been there.
    pub is_tried: bool,
    /// Whether they are open, or the player has what opens them.
    pub can_be_taken: bool,
}

/// A gate that the player has seen, and that is still shut.
#[derive(Clone, Debug, PartialEq)]
pub struct ShutGate {
    /// The level that it is on.
    pub level: Address,
    /// Its cell, or one of them.
    pub at: Pos,
    /// What it asks for.
    pub asks: Asks,
    /// Whether the player is carrying that.
    pub is_met: bool,
}

/// What a shut gate asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Asks {
    /// Tokens from other levels. Such a gate is on stairs.
    Tokens(StairGate),
    /// A key or a tool of its own level.
    Key(ItemLabel),
    /// A lever, or the like.
    Switch,
    /// That its guards be defeated.
    Guards,
    /// That it be burnt.
    Fire,
    /// Something that does not show.
    Unknown,
}

impl Asks {
    /// In words that may follow "needs": "the jade key", "any 2 of the sun seal and …".
    pub fn words(&self, content: &Content) -> String {
        match self {
            Asks::Tokens(gate) => gate.words(|token| format!("the {}", content[token].name())),
            Asks::Key(key) => format!("the {}", key.name(content)),
            Asks::Switch => "a switch".into(),
            Asks::Guards => "its guards defeated".into(),
            Asks::Fire => "fire".into(),
            Asks::Unknown => "something unseen".into(),
        }
    }
}

impl<S> Game<S> {
    /// Each floor that the player has been on, this one included: the trunk's, and then each branch's.
    pub fn floors(&self) -> Vec<&Floor> {
        let left = self.floors_left().map(|floor| &**floor);
        let mut floors: Vec<_> = left.chain([&self.scene.floor]).collect();
        floors.sort_by_key(|floor| floor.level.address());
        floors
    }

    /// Whether the player has been on a level.
    pub fn has_visited(&self, level: Address) -> bool {
        level == self.address() || self.floors_left().any(|floor| floor.level.address() == level)
    }

    /// All the stairs that the player has seen, level by level.
    pub fn known_stairs(&self) -> Vec<KnownStairs> {
        let player = &self.scene.player;
        let mut known = Vec::new();
        for floor in self.floors() {
            for exit in floor.level.exits().filter(|exit| floor.memory[exit.at].is_some()) {
                let Some(to) = exit.to else { continue };
                known.push(KnownStairs {
                    level: floor.level.address(),
                    at: exit.at,
                    kind: exit.kind,
                    to,
                    is_tried: self.has_visited(to),
                    can_be_taken: exit.gates.iter().all(|gate| player.can_open(gate)),
                });
            }
        }
        known
    }

    /// All the gates that the player has seen and that are still shut, level by level.
    pub fn shut_gates(&self) -> Vec<ShutGate> {
        self.floors().into_iter().flat_map(|floor| floor.shut_gates(&self.scene.player)).collect()
    }

    /// The fewest known stairs that lead to a level, in the order that they are taken; none at all if
    /// the player is on it.
    pub fn way_to(&self, level: Address) -> Option<Vec<KnownStairs>> {
        let known = self.known_stairs();
        let onward = |from: Address| {
            let open =
                known.iter().filter(move |stairs| stairs.level == from && stairs.can_be_taken);
            open.map(|stairs| (stairs, stairs.to)).collect()
        };
        let way = search::fewest_moves(self.address(), onward, |address| address == level)?;
        Some(way.into_iter().cloned().collect())
    }
}

impl Player {
    /// Whether they carry enough of a gate's tokens.
    pub fn can_open(&self, gate: &StairGate) -> bool {
        gate.is_met(|token| self.has(token))
    }
}

impl Floor {
    /// The gates here that the player has seen, and that are still shut.
    pub fn shut_gates(&self, player: &Player) -> Vec<ShutGate> {
        let level = self.level.address();
        let mut gates = Vec::new();
        for exit in self.level.exits().filter(|exit| self.memory[exit.at].is_some()) {
            for gate in exit.gates {
                let asks = Asks::Tokens(gate.clone());
                gates.push(ShutGate { level, at: exit.at, asks, is_met: player.can_open(gate) });
            }
        }
        gates.extend(self.level.locks.iter().filter_map(|lock| self.shut_gate(lock, player)));
        gates
    }

    fn shut_gate(&self, lock: &Lock, player: &Player) -> Option<ShutGate> {
        let is_seen_shut = |pos: Pos| {
            self.memory[pos].is_some()
                && self.level.terrain.is(pos, Traits::SOLID)
                && !self.hides_something(pos)
        };
        let at = lock.cells.iter().copied().find(|&pos| is_seen_shut(pos))?;
        let level = &self.level;
        let wires_here = self.wires_at(at).iter().map(|&id| &level.wires[id]);
        let keys: Vec<_> = wires_here.flat_map(|wire| wire.trigger.keys()).copied().collect();
        let opener = lock.wire.map(|wire| self.wire_awaited_by(wire));
        let asks = match (keys.first(), opener.and_then(|wire: &Wire| wire.trigger.cue())) {
            (Some(&key), _) => Asks::Key(level.label(key)),
            (None, Some(Cue::Bumped)) => Asks::Switch,
            (None, Some(Cue::Defeated)) => Asks::Guards,
            (None, _) if self.top_tile(at).burns.is_some() => Asks::Fire,
            (None, _) => Asks::Unknown,
        };
        let is_met = keys.iter().any(|&key| player.holding(level.address(), key).is_some());
        Some(ShutGate { level: level.address(), at, asks, is_met })
    }
}
