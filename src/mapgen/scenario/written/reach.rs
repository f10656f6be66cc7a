//! The walks that lead from one port over the nodes that its place could claim.

use super::links::{LinkKind, LinkMap, MOST_NODES, Nodes, Port, each};
use crate::grid::{Pos, Rect};

/// The shortest walk from a port to each node. Lengths are reckoned as if each node were open floor,
/// from one door to the next.
pub(super) struct Reach {
    /// The nodes that have a walk.
    pub nodes: Nodes,
    walks: [Walk; MOST_NODES],
}

#[derive(Clone, Copy)]
struct Walk {
    /// The bundles that it passes through.
    path: Nodes,
    /// Where it enters its last node.
    entry: Pos,
    steps: i32,
    /// The node before that one.
    before: Option<u8>,
    /// How many secret doors it passes, which would have to be made plain ones.
    secret_doors: u8,
}

/// The number of straight steps between two cells on open floor.
fn steps_between(one: Pos, other: Pos) -> i32 {
    (one.x - other.x).abs() + (one.y - other.y).abs()
}

impl Reach {
    pub fn new() -> Reach {
        let walk = Walk { path: 0, entry: Pos::ZERO, steps: 0, before: None, secret_doors: 0 };
        Reach { nodes: 0, walks: [walk; MOST_NODES] }
    }

    /// Finds the walks from `start` that keep to the `allowed` nodes, and enter their last in at
    /// `most` steps.
    pub fn spread(&mut self, map: &LinkMap, start: Port, allowed: Nodes, most: i32) {
        let path = map.bundles[start.node];
        self.walks[start.node] =
            Walk { path, entry: start.at, steps: 0, before: None, secret_doors: 0 };
        self.nodes = 1 << start.node;
        let mut pending = self.nodes;
        while let Some(node) = each(pending).next() {
            pending &= !(1 << node);
            let walk = self.walks[node];
            for link in map.openings(node) {
                let [near, far] = link.ports;
                let steps = walk.steps + steps_between(walk.entry, near.at) + 2;
                let is_new = self.nodes & 1 << far.node == 0;
                if allowed & 1 << far.node == 0
                    || steps > most
                    || !is_new && steps >= self.walks[far.node].steps
                {
                    continue;
                }
                self.walks[far.node] = Walk {
                    path: walk.path | map.bundles[far.node],
                    entry: far.at,
                    steps,
                    before: Some(node as u8),
                    secret_doors: walk
                        .secret_doors
                        .saturating_add(u8::from(link.kind == LinkKind::SecretDoor)),
                };
                self.nodes |= 1 << far.node;
                pending |= 1 << far.node;
            }
        }
    }

    /// The bundles on the walk to a node.
    pub fn path(&self, node: usize) -> Nodes {
        self.walks[node].path
    }

    pub fn secret_doors(&self, node: usize) -> i32 {
        self.walks[node].secret_doors.into()
    }

    pub fn steps_to(&self, port: Port) -> i32 {
        let walk = &self.walks[port.node];
        walk.steps + steps_between(walk.entry, port.at)
    }

    /// Whether the walk to a port comes within some cells of another, whichever way it turns in each
    /// room.
    pub fn passes(&self, port: Port, seen: Pos, within: i32) -> bool {
        let near = Rect::around(seen, within);
        let is_near =
            |one: Pos, other: Pos| Rect::spanning(one, other).within(near).size().area() > 0;
        let mut end = port.at;
        let mut node = Some(port.node);
        while let Some(walk) = node.map(|node| &self.walks[node]) {
            let corners = [Pos::new(walk.entry.x, end.y), Pos::new(end.x, walk.entry.y)];
            if corners.iter().all(|&corner| is_near(walk.entry, corner) || is_near(corner, end)) {
                return true;
            }
            end = walk.entry;
            node = walk.before.map(usize::from);
        }
        false
    }
}
