//! The ground that hangs on a single cell: the bridges of the graph of a mask's parts and necks.

use super::{By, Dir, Mask, Pos};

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

/// A part or a neck, with its place in a spanning tree.
#[derive(Clone, Copy, Default)]
struct Node {
    /// Its cells; and then those of all below it too.
    size: usize,
    /// The last of its links, counted from 1.
    last_link: usize,
    /// From 1 at a root; 0 until it is met.
    depth: usize,
    parent: usize,
    root: usize,
    /// Whether the link to its parent lies on a loop.
    is_looped: bool,
}

impl Mask {
    /// The ground beside each of `necks`, some cells of the mask, from which straight steps lead to
    /// no other side of that neck. They come in reading order; a side that is itself a neck has none.
    pub(crate) fn dead_ends(&self, necks: &Mask) -> Vec<DeadEnd> {
        let (parts, cells) = ((self - necks).regions(By::Sides), necks.list());
        let sizes = parts.sizes().into_iter().chain(cells.iter().map(|_| 1));
        let mut nodes: Vec<_> = sizes.map(|size| Node { size, ..Node::default() }).collect();
        // Where each link leads, and the link before it from the same node.
        let mut links = Vec::with_capacity(cells.len() * 4);
        let mut ways = Vec::with_capacity(cells.len() * 2);
        for (neck, &pos) in (parts.count()..).zip(&cells) {
            let mut link = |from: usize, to: usize| {
                links.push((to, nodes[from].last_link));
                nodes[from].last_link = links.len();
            };
            for way in Dir::ALL.into_iter().filter(|&way| self.has(pos + way)) {
                if let Some(part) = parts.at(pos + way) {
                    link(neck, part);
                    link(part, neck);
                    ways.push((neck, way, part));
                } else {
                    let other = pos + way;
                    let nth = cells.partition_point(|cell| (cell.y, cell.x) < (other.y, other.x));
                    link(neck, parts.count() + nth);
                }
            }
        }
        span(&mut nodes, &links);
        let dead_end = |(neck, inward, part): (usize, Dir, usize)| {
            let (below, size) = if nodes[part].parent == neck {
                (part, nodes[part].size)
            } else if nodes[neck].parent == part {
                (neck, nodes[nodes[neck].root].size - nodes[neck].size)
            } else {
                return None;
            };
            let entrance = cells[neck - parts.count()];
            (!nodes[below].is_looped).then_some(DeadEnd { entrance, inward, size })
        };
        ways.into_iter().filter_map(dead_end).collect()
    }
}

/// Grows a spanning forest, marks those of its links that lie on loops, and totals the sizes.
fn span(nodes: &mut [Node], links: &[(usize, usize)]) {
    let (mut met, mut done) = (Vec::with_capacity(nodes.len()), 0);
    for root in 0..nodes.len() {
        if nodes[root].depth == 0 {
            nodes[root] = Node { depth: 1, parent: root, root, ..nodes[root] };
            met.push(root);
        }
        while let Some(&from) = met.get(done) {
            done += 1;
            let Node { mut last_link, depth, parent, .. } = nodes[from];
            while let Some(&(to, before)) = links.get(last_link.wrapping_sub(1)) {
                last_link = before;
                if nodes[to].depth == 0 {
                    nodes[to] = Node { depth: depth + 1, parent: from, root, ..nodes[to] };
                    met.push(to);
                } else if to != parent {
                    mark_loop(nodes, from, to);
                }
            }
        }
    }
    for &node in met.iter().rev() {
        let Node { parent, size, .. } = nodes[node];
        if parent != node {
            nodes[parent].size += size;
        }
    }
}

/// Marks the way through the tree between the two ends of a further link.
fn mark_loop(nodes: &mut [Node], mut a: usize, mut b: usize) {
    while a != b {
        let lower = if nodes[a].depth > nodes[b].depth { &mut a } else { &mut b };
        nodes[*lower].is_looped = true;
        *lower = nodes[*lower].parent;
    }
}
