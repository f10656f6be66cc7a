//! From a binding to the cells: each place is given what is left beside it, the result is checked on
//! masks, and only then is anything carved.

use super::casting::{self, Barrier, Casting};
use super::links::{Link, LinkKind, LinkMap, MOST_NODES, Nodes, each};
use super::search::Binding;
use super::{Fit, Passage};
use crate::content::{CellClass, PlaceId, Traits, Way};
use crate::grid::{Flood, Mask, Pos, Rect};
use crate::level::Origin;
use crate::mapgen::layout::Floorplan;
use crate::mapgen::scenario::Setting;
use crate::mapgen::scenario::sectors::Cut;
use crate::mapgen::{Build, Cause, Reason};
use crate::rng::Rng;
use crate::rules;

/// A fit that is known to hold, and is not carved yet.
pub(super) struct Territory {
    fit: Fit,
    /// The link of each way.
    links: Vec<Link>,
    /// The other openings between places, which are to be walled.
    walled: Vec<Cut>,
    /// The secret doors that a leg passes, which are to be plain ones.
    revealed: Vec<Cut>,
    /// The cells of lakes that are to be made fordable.
    fords: Vec<Pos>,
    /// Ground that walls will cut off from all but swimmers.
    cut_off: Mask,
}

impl Territory {
    pub fn of(
        setting: &Setting,
        map: &LinkMap,
        casting: &Casting,
        binding: &Binding,
    ) -> Result<Territory, Reason> {
        let links: Vec<_> = binding.links.iter().flatten().copied().collect();
        let (node_owners, are_all_joined) = share_out(map, casting, binding, &links);
        let owner = |node: &Option<usize>| node.map_or(PlaceId::GOAL, |node| node_owners[node]);
        let owners: Vec<_> = map.sector_nodes.iter().map(owner).collect();
        let passages = casting.plot.ways.iter().zip(&links).map(|(way, link)| passage(way, link));

        let is_bound = |cut: &Cut| links.iter().any(|link| link.cut.cells == cut.cells);
        let edges = setting.sectors.graph.edges().iter();
        let borders = edges.filter(|edge| owners[edge.ends[0]] != owners[edge.ends[1]]);
        let walled = borders.map(|edge| edge.label).filter(|cut| !is_bound(cut)).collect();
        let mut territory = Territory {
            fit: Fit { owners, grounds: Vec::new(), passages: passages.collect() },
            walled,
            revealed: secret_doors_on_legs(map, binding),
            links,
            fords: Vec::new(),
            cut_off: Mask::new(setting.build.level.size()),
        };
        territory.check(setting, map, casting)?;
        if !are_all_joined || map.count() == MOST_NODES {
            territory.join_cut_off_shores(setting, casting, map.stairs[0].at)?;
        }
        Ok(territory)
    }

    /// The fewest cells that a place with contents needs.
    pub fn least_area(setting: &Setting, casting: &Casting, place: PlaceId) -> usize {
        let fitting = &setting.rules.fitting;
        let has_machine = casting.plot[place].machine.is_some();
        let least = if has_machine { &fitting.machine_area } else { &fitting.place_area };
        least.at(setting.build.depth) as usize
    }

    /// Works out the ground of each place, and whether the plot is all that it seemed.
    fn check(&mut self, setting: &Setting, map: &LinkMap, casting: &Casting) -> Result<(), Reason> {
        let level = &setting.build.level;
        let fitting = &setting.rules.fitting;
        let mut open = self.carved(casting, rules::safe_ground(&level.terrain));
        for (id, _) in casting.plot.ways_with_ids() {
            let saving = fitting.least_saving.at(level.depth);
            if casting::must_save_steps(casting.plot, id)
                && !self.links[id.0].cut.saves(saving, &open)
            {
                return Err(Reason::Way(id, Cause::ShortDetour));
            }
        }
        let stations = self.fit.passages.iter().flat_map(|passage| &passage.stations);
        for station in stations.chain(&map.exit) {
            open.remove_rect(station.cells);
        }
        for (id, _) in casting.plot.places_with_ids() {
            let mouths = casting.plot.ways.iter().zip(&self.links).flat_map(|(way, link)| {
                [way.from, way.to].into_iter().zip(link.ports).filter(|&(end, _)| end == id)
            });
            let mut ports = mouths.map(|(_, port)| port).chain(map.stairs.get(id.0).copied());
            let ground = open.flood(ports.next().ok_or(Cause::NoSite)?.at);
            if !ports.all(|port| ground.has(port.at)) {
                return Err(Reason::Place(id, Cause::BlocksTheWay));
            }
            if casting.has_contents(id) && ground.count() < Self::least_area(setting, casting, id) {
                return Err(Reason::Place(id, Cause::TooSmall));
            }
            self.fit.grounds.push(ground);
        }
        Ok(())
    }

    /// A wall may shut the only dry way to a shore of another place's lake. That is given a ford.
    fn join_cut_off_shores(
        &mut self,
        setting: &Setting,
        casting: &Casting,
        start: Pos,
    ) -> Result<(), Reason> {
        let fitting = &setting.rules.fitting;
        let depth = setting.build.depth;
        let before = rules::open_ground(&setting.build.level.terrain);
        let after = self.carved(casting, before.clone());
        let mut joined = Flood::new(after.clone(), [start]);
        self.cut_off = after - joined.reached();
        if !self.cut_off.is_empty() {
            self.cut_off &= &before.flood(start);
        }
        while self.cut_off.count() > fitting.most_cut_off.at(depth) as usize {
            let water = setting.sectors.regions.cells();
            let ford = water.path(&self.cut_off, joined.reached()).ok_or(Cause::BlocksTheWay)?;
            self.fords.extend(ford.iter().filter(|&&pos| !before.has(pos)));
            if self.fords.len() > fitting.longest_ford.at(depth) as usize {
                return Err(Cause::BlocksTheWay.into());
            }
            joined.open(ford);
            self.cut_off -= joined.reached();
        }
        Ok(())
    }

    /// Some ground as it will be once the plot is carved, with every gate open.
    fn carved(&self, casting: &Casting, mut ground: Mask) -> Mask {
        for cut in self.links.iter().map(|link| &link.cut).chain(&self.revealed) {
            ground.insert_rect(cut.cells);
        }
        let passages = casting.plot.ways.iter().zip(&self.fit.passages);
        let windows = passages.filter(|(way, _)| way.window).map(|(_, it)| &it.stations[0]);
        for cut in windows.chain(&self.walled) {
            ground.remove_rect(cut.cells);
        }
        ground
    }

    /// Digs the tunnels, and walls the other openings between places.
    pub fn carve(
        mut self,
        setting: &mut Setting,
        floorplan: &Floorplan,
        casting: &Casting,
        rng: &mut Rng,
    ) -> Fit {
        let Setting { build, sectors, rules, .. } = setting;
        let origin = Origin::Plot(casting.id);
        for &cut in &self.walled {
            wall_up(build, cut, origin);
        }
        for &pos in &self.fords {
            make_fordable(build, pos, origin);
        }
        let door = build.profile.doors.as_ref().map_or(build.profile.tiles.floor, |it| it.tile);
        for cut in &self.revealed {
            build.put(cut.cells.min, door, origin);
        }
        for (way, link) in casting.plot.ways.iter().zip(&self.links) {
            if link.kind != LinkKind::Opening {
                link.cut.cells.cells().for_each(|pos| build.dig(pos, origin));
            }
            build.claims.footing.insert_rect(link.cut.near_face().joined(link.cut.far_face()));
            if !way.hidden && !way.window {
                self.revealed.push(link.cut);
            }
        }
        for face in self.revealed.iter().flat_map(|cut| [cut.near_face(), cut.far_face()]) {
            if let Some(sector) = sectors.regions.at(face.min) {
                sectors.is_secret[sector] = false;
            }
        }
        if floorplan.has_necks {
            let chance = rules.fitting.roughness.at(build.depth);
            for (link, passage) in self.links.iter().zip(&self.fit.passages) {
                let bulges = roughen(build, link.cut, passage, chance, origin, rng);
                for ground in &mut self.fit.grounds {
                    let own: Vec<_> = bulges.iter().filter(|&&pos| ground.is_beside(pos)).collect();
                    ground.extend(own.into_iter().copied());
                }
            }
        }
        build.claims.owned |= &self.cut_off;
        self.fit
    }
}

/// The place of each node. Places spread from their ports, a ring at a time: first by plain openings,
/// then by secret doors too, and last from any shore of their bundles. Also says whether every node
/// was reached without that last resort.
fn share_out(
    map: &LinkMap,
    casting: &Casting,
    binding: &Binding,
    links: &[Link],
) -> (Vec<PlaceId>, bool) {
    let mut owned = binding.claims;
    let mut reached = owned.map(|_| 0);
    for (way, link) in casting.plot.ways.iter().zip(links) {
        reached[way.from.0] |= 1 << link.ports[0].node;
        reached[way.to.0] |= 1 << link.ports[1].node;
    }
    let places = casting.plot.places.len();
    spread(map, &mut owned[..places], &mut reached, LinkKind::Opening);
    spread(map, &mut owned[..places], &mut reached, LinkKind::SecretDoor);
    let are_all_joined = reached == owned;
    while reached != owned {
        reached = owned;
        spread(map, &mut owned[..places], &mut reached, LinkKind::SecretDoor);
    }
    let mut owners = vec![PlaceId::GOAL; map.count()];
    for (place, &nodes) in owned.iter().enumerate() {
        each(nodes).for_each(|node| owners[node] = PlaceId(place));
    }
    (owners, are_all_joined)
}

/// Spreads each place from the nodes that it has `reached`, by openings and by links that are
/// `allowed`, over its own nodes and those that are free.
fn spread(map: &LinkMap, owned: &mut [Nodes], reached: &mut [Nodes], allowed: LinkKind) {
    let mut taken = owned.iter().fold(0, |all, nodes| all | nodes);
    let mut fronts = reached.to_vec();
    while fronts.iter().any(|&front| front != 0) {
        // The later places of a row are the side ones, which need the room more.
        for place in (0..owned.len()).rev() {
            let front = std::mem::take(&mut fronts[place]);
            for link in each(front).flat_map(|node| map.openings(node)) {
                let next = link.ports[1].node;
                let is_open = link.kind == LinkKind::Opening || link.kind == allowed;
                if is_open && (!taken | owned[place]) & !reached[place] & 1 << next != 0 {
                    owned[place] |= map.bundles[next];
                    taken |= map.bundles[next];
                    reached[place] |= 1 << next;
                    fronts[place] |= 1 << next;
                }
            }
        }
    }
}

/// The secret doors between two nodes that one place has claimed.
fn secret_doors_on_legs(map: &LinkMap, binding: &Binding) -> Vec<Cut> {
    let mut doors = Vec::new();
    for &claim in &binding.claims {
        for link in each(claim).flat_map(|node| map.openings(node)) {
            let [near, far] = link.ports.map(|port| port.node);
            if link.kind == LinkKind::SecretDoor && near < far && claim & 1 << far != 0 {
                doors.push(link.cut);
            }
        }
    }
    doors
}

/// Barriers stand a cell apart from the `from` end on. A last one that is met from the `to` end
/// stands at that end: a shortcut's gate, a ledge or a window.
fn passage(way: &Way, link: &Link) -> Passage {
    let Cut { cells, through } = link.cut;
    let first = cells.edge(through.opposite());
    let station = |steps: i32| Cut { cells: first.moved(through * steps), through };
    let barriers = casting::barriers(way);
    let mut stations: Vec<_> =
        (0..barriers.clone().count().max(1) as i32).map(|nth| station(2 * nth)).collect();
    let is_last_far = match barriers.last() {
        Some(Barrier::Ledge | Barrier::Window) => true,
        Some(Barrier::Gate) => way.shortcut,
        Some(Barrier::SecretDoor) | None => false,
    };
    if is_last_far {
        stations.pop();
        stations.push(station(link.cut.length() - 1));
    }
    let mut tunnel = Vec::new();
    if link.kind == LinkKind::Tunnel {
        tunnel.extend((0..link.cut.length()).map(|steps| first.min + through * steps));
    }
    Passage { stations, tunnel, mouths: link.ports.map(|port| port.at) }
}

/// Shuts an opening for good. At the end of a corridor it is given a window, which makes the dead
/// end worth the walk.
fn wall_up(build: &mut Build, cut: Cut, origin: Origin) {
    let solid = build.level.terrain.mask(Traits::SOLID);
    let is_corridor =
        |face: Rect| cut.through.sides().iter().all(|&side| solid.has(face.edge(side).min + side));
    let is_dead_end =
        !cut.is_wide() && (is_corridor(cut.near_face()) || is_corridor(cut.far_face()));
    let tiles = &build.profile.tiles;
    let tile = tiles.window.filter(|_| is_dead_end).unwrap_or(tiles.wall);
    for pos in cut.cells.cells() {
        build.put(pos, tile, origin);
    }
    build.claims.walls.insert_rect(cut.cells);
}

/// Makes a cell of a lake like its wreath, if that is safe to tread, or else plain floor.
fn make_fordable(build: &mut Build, pos: Pos, origin: Origin) {
    let content = build.content;
    let wreath = match build.level.terrain.cell(pos).origin() {
        Origin::Lake(lake) => content[lake].wreath.as_ref().map(|wreath| wreath.tile),
        _ => None,
    };
    build.dig(pos, origin);
    if let Some(tile) = wreath.filter(|&tile| !content[tile].blocks()) {
        build.put(pos, tile, origin);
    }
    build.claims.footing.insert(pos);
}

/// Takes bites out of a tunnel's sides, away from its ends and its barriers, where rock is left
/// behind them. Gives the cells that were dug.
fn roughen(
    build: &mut Build,
    cut: Cut,
    passage: &Passage,
    chance: i32,
    origin: Origin,
    rng: &mut Rng,
) -> Vec<Pos> {
    let mut bulges = Vec::new();
    let inner = passage.tunnel.get(1..passage.tunnel.len().max(1) - 1).unwrap_or_default();
    let is_by_station = |pos: Pos| passage.stations.iter().any(|it| it.cells.contains(pos));
    for &pos in inner.iter().filter(|&&pos| !is_by_station(pos)) {
        for side in cut.through.sides() {
            let terrain = &build.level.terrain;
            let is_rock = |pos: Pos| {
                rules::is_of_class(terrain.traits(pos), CellClass::Wall)
                    && !terrain.is(pos, Traits::MAY_OPEN)
                    && !build.claims.walls.has(pos)
            };
            let bulge = pos + side;
            let behind = [-1, 0, 1].map(|steps| bulge + side + cut.through * steps);
            if terrain.interior().contains(bulge)
                && is_rock(bulge)
                && behind.into_iter().all(is_rock)
                && rng.chance(chance)
            {
                build.dig(bulge, origin);
                bulges.push(bulge);
            }
        }
    }
    bulges
}
