//! The terrain as the search sees it: *nodes* of safe ground, and the *links* that do or could join
//! them.
//!
//! A sector with a lake in it may have several shores, and each is a node. They are a *bundle*, which
//! can belong to one place only, since a swimmer gets from one to the next. A large map has more
//! shores than a word has bits, so there all but those midway between the stairs are merged.

use crate::content::{CellClass, Traits};
use crate::grid::{By, Dir, Groups, Mask, Pos, Rect, Regions};
use crate::mapgen::scenario::Setting;
use crate::mapgen::scenario::sectors::Cut;
use crate::rng::Rng;
use crate::rules;

/// A set of nodes, one bit each.
pub(super) type Nodes = u64;

pub(super) const MOST_NODES: usize = Nodes::BITS as usize;

/// No two nodes are offered more tunnels than this.
const TUNNELS_A_PAIR: u8 = 3;

/// Each node of a set.
pub(super) fn each(mut nodes: Nodes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let node = (nodes != 0).then(|| nodes.trailing_zeros() as usize);
        nodes &= nodes.wrapping_sub(1);
        node
    })
}

/// A cell, and its node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Port {
    pub node: usize,
    pub at: Pos,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LinkKind {
    Opening,
    SecretDoor,
    /// It is still rock.
    Tunnel,
}

/// A link, as it is taken from one of its ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub cut: Cut,
    pub kind: LinkKind,
    /// Its near mouth and its far one.
    pub ports: [Port; 2],
}

impl Link {
    pub fn reversed(self) -> Link {
        Link { cut: self.cut.reversed(), kind: self.kind, ports: [self.ports[1], self.ports[0]] }
    }
}

pub(super) struct LinkMap {
    /// Each link from both of its ends, by node, with a node's tunnels after its openings.
    links: Vec<Link>,
    /// For each node, where its openings begin in `links`, and then where its tunnels do.
    starts: Vec<usize>,
    /// For each node, those that an opening joins it to; and those that any link does.
    neighbours: Vec<[Nodes; 2]>,
    /// For each node, its bundle.
    pub bundles: Vec<Nodes>,
    /// For each node, its number of cells.
    pub sizes: Vec<usize>,
    /// For each sector, one of its nodes.
    pub sector_nodes: Vec<Option<usize>>,
    /// Where the walk begins and ends.
    pub stairs: [Port; 2],
    /// The cut that an exit gate stands in, toward the stairs. It is no link.
    pub exit: Option<Cut>,
}

impl LinkMap {
    /// None if the stairs have no nodes of their own.
    pub fn of(setting: &Setting, rng: &mut Rng) -> Option<LinkMap> {
        let sectors = &setting.sectors;
        if sectors.down == Some(sectors.up) {
            return None;
        }
        let terrain = &setting.build.level.terrain;
        let ground = rules::safe_ground(terrain) & sectors.regions.cells();
        let shores = ground.regions(By::Sides);
        let exit = exit_cut(setting);
        let mut links = openings(setting, &shores, exit);
        let mut stairs = stair_ports(setting, &shores, &links, exit, rng)?;

        let nodes = number_nodes(shores.count(), &links, stairs);
        let count = nodes.iter().flatten().max().map_or(0, |last| last + 1);
        let mut sizes = vec![0; count];
        for (node, size) in nodes.iter().zip(shores.sizes()) {
            if let &Some(node) = node {
                sizes[node] += size;
            }
        }
        let mut groups = Groups::new(count);
        let mut sector_nodes = vec![None; sectors.count()];
        links.retain(|link| link.ports.iter().all(|port| nodes[port.node].is_some()));
        for port in links.iter_mut().flat_map(|link| &mut link.ports).chain(&mut stairs) {
            port.node = nodes[port.node]?;
            let first = *sector_nodes[sectors.regions.at(port.at)?].get_or_insert(port.node);
            groups.merge(port.node, first);
        }
        let bundles = bundles(groups);
        if bundles[stairs[0].node] == bundles[stairs[1].node] {
            return None;
        }
        let port_at = |at: Pos| Some(Port { node: nodes[shores.at(at)?]?, at });
        add_tunnels(setting, ground, port_at, &bundles, &mut links);
        let (links, starts) = by_node(&links, count);
        let mut neighbours = vec![[0; 2]; count];
        for Link { kind, ports: [near, far], .. } in &links {
            let [by_opening, by_any] = &mut neighbours[near.node];
            *by_opening |= Nodes::from(*kind != LinkKind::Tunnel) << far.node;
            *by_any |= 1 << far.node;
        }
        Some(LinkMap { links, starts, neighbours, bundles, sizes, sector_nodes, stairs, exit })
    }

    /// The openings that lead from a node, secret or not.
    pub fn openings(&self, node: usize) -> &[Link] {
        &self.links[self.starts[2 * node]..self.starts[2 * node + 1]]
    }

    /// All the links that lead from a node.
    pub fn links(&self, node: usize) -> &[Link] {
        &self.links[self.starts[2 * node]..self.starts[2 * node + 2]]
    }

    /// Some nodes, with all the `free` ones that openings lead to from them.
    pub fn flood(&self, mut nodes: Nodes, free: Nodes) -> Nodes {
        let mut front = nodes;
        while front != 0 {
            front = each(front).fold(0, |all, node| all | self.neighbours[node][0]) & free & !nodes;
            nodes |= front;
        }
        nodes
    }

    /// The nodes that any link joins to some others.
    pub fn linked_to(&self, nodes: Nodes) -> Nodes {
        each(nodes).fold(0, |all, node| all | self.neighbours[node][1])
    }

    pub fn count(&self) -> usize {
        self.bundles.len()
    }
}

/// The cut of the exit gate, taken toward the stairs down.
pub(super) fn exit_cut(setting: &Setting) -> Option<Cut> {
    let gate = setting.exit_gate?;
    let down = setting.build.level.down?;
    let through = Dir::ALL.into_iter().min_by_key(|&way| (gate + way).distance_squared(down))?;
    Some(Cut { cells: Rect::around(gate, 0), through })
}

/// The links that are there already. Their nodes are still numbers of shores.
fn openings(setting: &Setting, shores: &Regions, exit: Option<Cut>) -> Vec<Link> {
    let sectors = &setting.sectors;
    let cuts = sectors.graph.edges().iter().map(|edge| &edge.label).chain(&sectors.inner_cuts);
    let mut links = Vec::with_capacity(96);
    for &cut in cuts.filter(|cut| exit.is_none_or(|exit| exit.cells != cut.cells)) {
        let port = |face: Rect| Some(Port { node: shores.at(face.center())?, at: face.center() });
        let is_secret = setting.build.level.terrain.is(cut.cells.min, Traits::SECRET);
        let kind = if is_secret { LinkKind::SecretDoor } else { LinkKind::Opening };
        if let (Some(near), Some(far)) = (port(cut.near_face()), port(cut.far_face())) {
            links.push(Link { cut, kind, ports: [near, far] });
        }
    }
    links
}

/// Where the walk begins and ends. At the last depth it ends somewhere far from the stairs up.
fn stair_ports(
    setting: &Setting,
    shores: &Regions,
    links: &[Link],
    exit: Option<Cut>,
    rng: &mut Rng,
) -> Option<[Port; 2]> {
    let level = &setting.build.level;
    let up = rules::landing(&level.terrain, level.up)?;
    let down = match (exit, level.down) {
        (Some(exit), _) => exit.near_face().min,
        (None, Some(down)) => rules::landing(&level.terrain, down)?,
        (None, None) => {
            let choices = setting.rules.opener_choices.at(level.depth);
            let mouths = (0..choices).filter_map(|_| links.get(rng.below(links.len().max(1))));
            mouths.map(|link| link.ports[0].at).max_by_key(|at| at.distance_squared(up))?
        }
    };
    let port = |at| Some(Port { node: shores.at(at)?, at });
    Some([port(up)?, port(down)?])
}

/// The node of each shore that has an opening or stairs. If there are too many, those nearest to the
/// middle between the stairs have one each, and every other joins one that it leads to.
fn number_nodes(shores: usize, links: &[Link], stairs: [Port; 2]) -> Vec<Option<usize>> {
    let mut ports: Vec<_> = links.iter().flat_map(|link| link.ports).collect();
    if shores > MOST_NODES {
        let middle = Rect::spanning(stairs[0].at, stairs[1].at).center();
        ports.sort_by_key(|port| port.at.distance_squared(middle));
    }
    let mut nodes = vec![None; shores];
    let mut numbered = Vec::with_capacity(MOST_NODES);
    for port in stairs.iter().chain(&ports) {
        if nodes[port.node].is_none() && numbered.len() < MOST_NODES {
            nodes[port.node] = Some(numbered.len());
            numbered.push(port.node);
        }
    }
    if numbered.len() < MOST_NODES {
        return nodes;
    }
    let mut beside = vec![Vec::new(); shores];
    for link in links.iter().flat_map(|&link| [link, link.reversed()]) {
        beside[link.ports[0].node].push((link.ports[1].node, link.kind));
    }
    // A secret door is the last resort, since the search takes a node to be open throughout.
    for allowed in [LinkKind::Opening, LinkKind::SecretDoor] {
        let mut next = 0;
        while let Some(&shore) = numbered.get(next) {
            next += 1;
            for &(other, kind) in &beside[shore] {
                if nodes[other].is_none() && (kind == LinkKind::Opening || kind == allowed) {
                    nodes[other] = nodes[shore];
                    numbered.push(other);
                }
            }
        }
    }
    nodes
}

fn bundles(mut groups: Groups) -> Vec<Nodes> {
    let mut bundles = vec![0; groups.things()];
    for node in 0..bundles.len() {
        bundles[groups.find(node)] |= 1 << node;
    }
    for node in 0..bundles.len() {
        bundles[node] = bundles[groups.find(node)];
    }
    bundles
}

/// Adds straight tunnels between bundles, through rock with a wall on either hand, shortest first.
fn add_tunnels(
    setting: &Setting,
    ground: Mask,
    port_at: impl Fn(Pos) -> Option<Port>,
    bundles: &[Nodes],
    links: &mut Vec<Link>,
) {
    let level = &setting.build.level;
    let terrain = &level.terrain;
    let walls = terrain.mask(Traits::SOLID) - terrain.mask(Traits::MAY_OPEN);
    let mut rock = rules::cells_of_class(terrain, CellClass::Wall) & &walls;
    rock -= &setting.build.claims.walls;
    let mut mouths = ground - terrain.mask(Traits::DOOR);
    for pos in level.stairs().flat_map(Pos::beside) {
        mouths.remove(pos);
    }
    let mut counts = vec![0; bundles.len() * bundles.len()];
    for through in [Dir::East, Dir::South] {
        let is_across = through.is_across();
        let after = |mask: &Mask, among: &Mask| match is_across {
            true => mask.select_among(among, |cell| cell.w),
            false => mask.select_among(among, |cell| cell.n),
        };
        let before = |mask: &Mask, among: &Mask| match is_across {
            true => mask.select_among(among, |cell| cell.e),
            false => mask.select_among(among, |cell| cell.s),
        };
        let walled = match is_across {
            true => walls.select_among(&rock, |wall| wall.n & wall.s),
            false => walls.select_among(&rock, |wall| wall.w & wall.e),
        };
        let last_cells = before(&mouths, &walled);
        let mut front = after(&mouths, &walled);
        for length in 1..=setting.rules.fitting.longest_tunnel.at(level.depth) {
            let ends = &front & &last_cells;
            let mut last_offered = None;
            for end in ends.cells() {
                // Of tunnels that lie side by side, one in four is enough.
                let side = if is_across { Dir::North } else { Dir::West };
                if ends.has(end + side) && (end.x + end.y) % 4 != 0 {
                    continue;
                }
                let cut = Cut { cells: Rect::spanning(end + through * (1 - length), end), through };
                let Some(near) = port_at(end + through * -length) else { continue };
                let Some(far) = port_at(end + through) else { continue };
                let pair = near.node.min(far.node) * bundles.len() + near.node.max(far.node);
                let is_a_twin = last_offered == Some(end + side);
                if bundles[near.node] != bundles[far.node]
                    && counts[pair] < TUNNELS_A_PAIR
                    && !is_a_twin
                {
                    counts[pair] += 1;
                    last_offered = Some(end);
                    links.push(Link { cut, kind: LinkKind::Tunnel, ports: [near, far] });
                }
            }
            front = after(&front, &walled);
        }
    }
}

/// Each link from both its ends, sorted as a [`LinkMap`] keeps them, with where each part starts.
fn by_node(links: &[Link], count: usize) -> (Vec<Link>, Vec<usize>) {
    let part = |link: &Link| 2 * link.ports[0].node + usize::from(link.kind == LinkKind::Tunnel);
    let joining = links.iter().filter(|link| link.ports[0].node != link.ports[1].node);
    let directed = joining.flat_map(|&link| [link, link.reversed()]);
    let mut starts = vec![0; 2 * count + 2];
    directed.clone().for_each(|link| starts[part(&link) + 2] += 1);
    for nth in 1..starts.len() {
        starts[nth] += starts[nth - 1];
    }
    let Some(&first) = links.first() else { return (Vec::new(), starts) };
    let mut sorted = vec![first; starts[starts.len() - 1]];
    directed.for_each(|link| {
        let next = &mut starts[part(&link) + 1];
        sorted[*next] = link;
        *next += 1;
    });
    (sorted, starts)
}
