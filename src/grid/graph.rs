//! Numbered nodes with edges between them: the rooms of a map and its doors, say.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// An undirected graph whose edges each have a label. Two nodes may have several edges.
pub struct Graph<L> {
    edges: Vec<Edge<L>>,
    /// The exits of all nodes, one node after another.
    exits: Vec<Exit>,
    /// Where the exits of each node begin; and last, where they all end.
    starts: Vec<usize>,
}

/// An edge of a [`Graph`].
#[derive(Clone, Copy, Debug)]
pub struct Edge<L> {
    /// The two nodes that it joins.
    pub ends: [usize; 2],
    /// What else is known of it.
    pub label: L,
}

/// An edge, as it is seen from one of its ends.
#[derive(Clone, Copy, Default)]
struct Exit {
    to: usize,
    edge: usize,
}

impl<L> Graph<L> {
    /// A graph of the nodes under `count`.
    pub fn new(count: usize, edges: Vec<Edge<L>>) -> Graph<L> {
        // Each node's number of exits becomes the end of its stretch. That is then filled from the
        // back, which leaves it at the start.
        let mut starts = vec![0; count + 1];
        for node in edges.iter().flat_map(|edge| edge.ends) {
            starts[node] += 1;
        }
        for node in 1..=count {
            starts[node] += starts[node - 1];
        }
        let mut exits = vec![Exit::default(); 2 * edges.len()];
        for (edge, &Edge { ends: [a, b], .. }) in edges.iter().enumerate().rev() {
            for (from, to) in [(a, b), (b, a)] {
                starts[from] -= 1;
                exits[starts[from]] = Exit { to, edge };
            }
        }
        Graph { edges, exits, starts }
    }

    /// How many nodes there are.
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The edges, in the order that they were given.
    pub fn edges(&self) -> &[Edge<L>] {
        &self.edges
    }

    /// The other end of each of a node's edges, in the order of those.
    #[inline]
    pub fn neighbours(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        self.exits(node).iter().map(|exit| exit.to)
    }

    #[inline]
    fn exits(&self, node: usize) -> &[Exit] {
        &self.exits[self.starts[node]..self.starts[node + 1]]
    }

    /// The cheapest route from `start` to each node, where each edge takes a `toll`. Of two equal edges
    /// between the same nodes, the later is taken.
    pub fn cheapest_routes(
        &self,
        start: Option<usize>,
        toll: impl Fn(&L) -> u64,
    ) -> CheapestRoutes {
        let mut arrivals = vec![None; self.count()];
        let mut queue = BinaryHeap::with_capacity(16);
        if let Some(start) = start {
            arrivals[start] = Some(Arrival { cost: 0, back: None });
            queue.push(Reverse((0, start)));
        }
        while let Some(Reverse((so_far, from))) = queue.pop() {
            for &Exit { to, edge } in self.exits(from).iter().rev() {
                let cost = so_far + toll(&self.edges[edge].label);
                if arrivals[to].is_none_or(|known| cost < known.cost) {
                    arrivals[to] = Some(Arrival { cost, back: Some(Exit { to: from, edge }) });
                    queue.push(Reverse((cost, to)));
                }
            }
        }
        CheapestRoutes { arrivals }
    }

    /// Finds the edges that lie on no loop. `size` gives the size of each node.
    pub fn bridges(&self, size: impl Fn(usize) -> usize) -> CutEdges {
        let unmet = |node| TreeNode { size: size(node), ..TreeNode::default() };
        let mut forest = CutEdges { nodes: (0..self.count()).map(unmet).collect() };
        // A spanning forest, grown breadth first. Each edge outside it closes a loop.
        let mut met = Vec::with_capacity(self.count());
        let mut done = 0;
        for root in 0..self.count() {
            if forest.nodes[root].depth == 0 {
                forest.hang(root, root, root);
                met.push(root);
            }
            while let Some(&from) = met.get(done) {
                done += 1;
                for to in self.neighbours(from) {
                    if forest.nodes[to].depth == 0 {
                        forest.hang(to, from, root);
                        met.push(to);
                    } else if to != forest.nodes[from].parent {
                        forest.mark_loop(from, to);
                    }
                }
            }
        }
        for &node in met.iter().rev() {
            let TreeNode { parent, size, .. } = forest.nodes[node];
            if parent != node {
                forest.nodes[parent].size += size;
            }
        }
        forest
    }
}

/// What [`Graph::cheapest_routes`] found.
pub struct CheapestRoutes {
    arrivals: Vec<Option<Arrival>>,
}

#[derive(Clone, Copy)]
struct Arrival {
    cost: u64,
    /// The first step back toward the start.
    back: Option<Exit>,
}

impl CheapestRoutes {
    /// The tolls on the way to a node, if it can be reached.
    pub fn cost(&self, node: usize) -> Option<u64> {
        Some(self.arrivals[node]?.cost)
    }

    /// The places in [`Graph::edges`] of the edges on the way to a node, last first.
    pub fn edges_to(&self, node: usize) -> impl Iterator<Item = usize> {
        let back = |node: usize| self.arrivals[node]?.back;
        std::iter::successors(back(node), move |step| back(step.to)).map(|step| step.edge)
    }
}

/// What [`Graph::bridges`] found.
pub struct CutEdges {
    nodes: Vec<TreeNode>,
}

/// A node's place in a spanning forest.
#[derive(Clone, Copy, Default)]
struct TreeNode {
    /// Its own size; and in the end, that of all below it too.
    size: usize,
    /// From 1 at a root; 0 until it is met.
    depth: usize,
    parent: usize,
    root: usize,
    /// Whether the edge to its parent lies on a loop.
    is_looped: bool,
}

impl CutEdges {
    /// If the edge between two neighbours is the only way between them, the size of all on the side
    /// of `to`.
    pub fn size_beyond(&self, from: usize, to: usize) -> Option<usize> {
        let near = &self.nodes[from];
        let far = &self.nodes[to];
        if far.parent == from && !far.is_looped {
            Some(far.size)
        } else if near.parent == to && !near.is_looped {
            Some(self.nodes[near.root].size - near.size)
        } else {
            None
        }
    }

    fn hang(&mut self, node: usize, parent: usize, root: usize) {
        let depth = self.nodes[parent].depth + 1;
        self.nodes[node] = TreeNode { depth, parent, root, ..self.nodes[node] };
    }

    /// Marks the way through the tree between the two ends of a further edge.
    fn mark_loop(&mut self, mut a: usize, mut b: usize) {
        while a != b {
            let lower = if self.nodes[a].depth > self.nodes[b].depth { &mut a } else { &mut b };
            self.nodes[*lower].is_looped = true;
            *lower = self.nodes[*lower].parent;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each edge is labelled with its toll.
    ///
    /// ```text
    ///   0 - 1 - 3 = 4    5
    ///    \ /
    ///     2
    /// ```
    fn graph() -> Graph<u64> {
        let edges = [([0, 1], 9), ([0, 2], 1), ([2, 1], 1), ([1, 3], 1), ([3, 4], 1), ([3, 4], 1)];
        Graph::new(6, edges.map(|(ends, label)| Edge { ends, label }).to_vec())
    }

    #[test]
    fn neighbours_come_in_the_order_of_the_edges() {
        assert_eq!(graph().neighbours(1).collect::<Vec<_>>(), [0, 2, 3]);
    }

    #[test]
    fn the_cheapest_route_need_not_be_the_shortest() {
        let routes = graph().cheapest_routes(Some(0), |&toll| toll);
        assert_eq!([routes.cost(4), routes.cost(5)], [Some(4), None]);
        assert_eq!(routes.edges_to(4).collect::<Vec<_>>(), [5, 3, 2, 1]);
    }

    #[test]
    fn neither_a_loop_nor_a_double_edge_is_a_bridge() {
        let bridges = graph().bridges(|_| 1);
        let sizes =
            [(1, 3), (3, 1), (0, 1), (3, 4)].map(|(from, to)| bridges.size_beyond(from, to));
        assert_eq!(sizes, [Some(2), Some(3), None, None]);
    }
}
