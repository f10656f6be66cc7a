//! The floor as a graph: chambers, and the doors between them.

use crate::grid::{By, CheapestRoutes, Edge, Graph, Mask, Pos, Regions};

pub(super) struct Chambers {
    pub regions: Regions,
    /// Each edge is a way through a door, and is labelled with the door's cell.
    graph: Graph<Pos>,
}

impl Chambers {
    /// Parts `ground` at its `doors`.
    pub fn new(ground: &Mask, doors: &Mask) -> Chambers {
        let regions = (ground - doors).regions(By::Sides);
        let mut edges = Vec::with_capacity(32);
        for door in doors.cells() {
            let sides = door.beside().map(|pos| regions.at(pos));
            for (nth, side) in sides.into_iter().enumerate() {
                let Some(chamber) = side else { continue };
                for &other in sides[..nth].iter().flatten().filter(|&&other| other != chamber) {
                    edges.push(Edge { ends: [chamber, other], label: door });
                }
            }
        }
        let graph = Graph::new(regions.count(), edges);
        Chambers { regions, graph }
    }

    /// The cheapest routes from the chamber before some stairs, where each door takes a `toll`.
    pub fn routes_from(&self, stairs: Pos, toll: impl Fn(Pos) -> u64) -> CheapestRoutes {
        self.graph.cheapest_routes(self.before(stairs), |&door| toll(door))
    }

    /// The doors on the route to other stairs, last first.
    pub fn doors_on_route(
        &self,
        routes: &CheapestRoutes,
        stairs: Pos,
    ) -> impl Iterator<Item = Pos> {
        let edges = self.before(stairs).into_iter().flat_map(|chamber| routes.edges_to(chamber));
        edges.map(|edge| self.graph.edges()[edge].label)
    }

    fn before(&self, stairs: Pos) -> Option<usize> {
        stairs.beside().into_iter().find_map(|pos| self.regions.at(pos))
    }
}
