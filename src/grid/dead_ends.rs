//! The ground that hangs on a single cell: the bridges of the graph of a mask's parts and necks.

use super::{By, Dir, Edge, Graph, Mask, Pos};

/// Ground that can be reached only through one neck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeadEnd {
    /// The neck.
    pub entrance: Pos,
    /// The way from it to the ground.
    pub inward: Dir,
    /// The number of cells behind it.
    pub size: usize,
}

impl Mask {
    /// The ground beside each of `necks`, some cells of the mask, from which straight steps lead to
    /// no other side of that neck. They come in reading order; a side that is itself a neck has none.
    pub(crate) fn dead_ends(&self, necks: &Mask) -> Vec<DeadEnd> {
        let parts = (self - necks).regions(By::Sides);
        let necks = necks.list();
        // The nodes are the parts, and then the necks. An edge is labelled with the way from its neck.
        let first_neck = parts.count();
        let mut edges = Vec::with_capacity(necks.len() * 2);
        for (neck, &pos) in (first_neck..).zip(&necks) {
            for way in Dir::ALL.into_iter().filter(|&way| self.has(pos + way)) {
                let next = pos + way;
                if let Some(part) = parts.at(next) {
                    edges.push(Edge { ends: [neck, part], label: way });
                } else if matches!(way, Dir::East | Dir::South) {
                    let nth = necks.partition_point(|cell| (cell.y, cell.x) < (next.y, next.x));
                    edges.push(Edge { ends: [neck, first_neck + nth], label: way });
                }
            }
        }
        let graph = Graph::new(first_neck + necks.len(), edges);
        let part_sizes = parts.sizes();
        let bridges = graph.bridges(|node| part_sizes.get(node).copied().unwrap_or(1));
        let mut dead_ends = Vec::with_capacity(graph.edges().len());
        for &Edge { ends: [neck, other], label: inward } in graph.edges() {
            if other < first_neck
                && let Some(size) = bridges.size_beyond(neck, other)
            {
                dead_ends.push(DeadEnd { entrance: necks[neck - first_neck], inward, size });
            }
        }
        dead_ends
    }
}
