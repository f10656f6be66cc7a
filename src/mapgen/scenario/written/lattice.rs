//! Arranging a room for each place, and a tunnel for each way, on a lattice of every other cell.
//!
//! A *knot* is a cell with two odd coordinates. The cell between two knots is dug to join them, and
//! is where a barrier can stand. A tunnel belongs to its `from` place up to its barriers and to its
//! `to` place after them, so a later one may branch from it. If there is no other way, it passes under a
//! straight stretch of another, so a plot that cannot be drawn flat is still built.

use super::Passage;
use super::casting;
use crate::content::{Mechanic, PlaceId, PlotKind, PlotPlace, Way};
use crate::grid::{Dir, Grid, Mask, Pos, Rect, Size};
use crate::mapgen::scenario::Setting;
use crate::mapgen::scenario::sectors::Cut;
use crate::rng::Rng;
use std::collections::{BTreeMap, VecDeque};

/// How many routes are compared for a way.
const ROUTES: usize = 16;
/// The percentage of the map that the rooms grow to, each by what it must hold.
const ROOM_SHARE: usize = 60;

/// What is to be dug.
pub(super) struct Digging {
    pub floor: Mask,
    pub up: Pos,
    pub down: Option<Pos>,
    pub exit_gate: Option<Pos>,
    /// One for each way.
    pub passages: Vec<Passage>,
    /// Each runs from wall to wall under other tunnels. Only its two ends are dug.
    pub crossings: Vec<Cut>,
    /// Some cells with their places: at least one in each sector.
    pub landmarks: Vec<(Pos, PlaceId)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Knot {
    Rock,
    Room(PlaceId),
    Tunnel(PlaceId),
    /// It must stay as it is.
    Fixed,
}

/// How a route is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Course {
    /// A short one, through rock.
    Direct,
    /// A short one, that may cross other tunnels.
    Crossing,
    /// One that has its way's least `steps`.
    Winding,
}

pub(super) struct Lattice {
    knots: Grid<Knot>,
    /// The cells of barriers.
    stations: Mask,
    digging: Digging,
}

fn cell_of(knot: Pos) -> Pos {
    knot * 2 + Pos::new(1, 1)
}

/// The cells by which a crossing is entered, in the order that it is taken.
pub(super) fn crossing_ends(cut: Cut) -> [Pos; 2] {
    [cut.through.opposite(), cut.through].map(|side| cut.cells.edge(side).min)
}

fn least_steps(way: &Way) -> usize {
    way.steps.map_or(0, |steps| steps.least.into())
}

impl Lattice {
    /// One arrangement; none if some tunnel found no route.
    pub fn dig(setting: &Setting, plot: &PlotKind, rng: &mut Rng) -> Option<Digging> {
        let build = &*setting.build;
        let map = build.level.size();
        let size = Size::new((map.width - 1) / 2, (map.height - 1) / 2);
        let digging = Digging {
            floor: Mask::new(map),
            up: build.page.up,
            down: None,
            exit_gate: None,
            passages: Vec::new(),
            crossings: Vec::new(),
            landmarks: Vec::new(),
        };
        let knots = Grid::new(size, Knot::Rock);
        let mut lattice = Lattice { knots, stations: Mask::new(map), digging };
        let stairs = [build.page.up, build.page.down.unwrap_or(build.page.up)];
        let cores = place_cores(plot, size, stairs, rng)?;
        for (place, core) in cores.iter().enumerate() {
            core.cells().for_each(|knot| lattice.knots[knot] = Knot::Room(PlaceId(place)));
            lattice.digging.landmarks.push((cell_of(core.min), PlaceId(place)));
        }
        lattice.add_stairs(setting, &cores)?;
        let may_cross = build.content.pack.supports(Mechanic::OneWays);
        // A winding tunnel is in the way of any that comes after it.
        let mut ways: Vec<_> = plot.ways_with_ids().collect();
        ways.sort_by_key(|(_, way)| least_steps(way));
        let mut passages = BTreeMap::new();
        for (id, way) in ways {
            let mut route = lattice.route(way, Course::Direct, rng);
            if route.is_none() && may_cross {
                route = lattice.route(way, Course::Crossing, rng);
            }
            let mut route = route?;
            if route.cells.len() < least_steps(way) {
                route = lattice.route(way, Course::Winding, rng).unwrap_or(route);
            }
            passages.insert(id, lattice.add_tunnel(way, route));
        }
        lattice.digging.passages = passages.into_values().collect();
        lattice.grow_rooms(plot, &cores, rng);
        Some(lattice.digging)
    }

    fn add_stairs(&mut self, setting: &Setting, cores: &[Rect]) -> Option<()> {
        let page = setting.build.page;
        self.digging.up = self.recess(cores[PlaceId::START.0], page.up, 1)?.0;
        let Some(spot) = page.down else { return Some(()) };
        let core = cores[PlaceId::GOAL.0];
        if setting.exit_gate.is_none() {
            self.digging.down = Some(self.recess(core, spot, 1)?.0);
            return Some(());
        }
        let (gate, out) = self.recess(core, spot, 2)?;
        self.digging.floor.extend([gate, gate + out]);
        self.digging.exit_gate = Some(gate);
        self.digging.down = Some(gate + out * 2);
        Some(())
    }

    /// Keeps some knots of rock in a line from a room, as near to a spot as they can be. Gives the
    /// cell in the room's wall, and the way out through it.
    fn recess(&mut self, core: Rect, spot: Pos, knots: i32) -> Option<(Pos, Dir)> {
        let sides = Dir::ALL
            .into_iter()
            .flat_map(|out| core.edge(out).cells().map(move |knot| (knot, out)));
        let line = move |(knot, out): (Pos, Dir)| (1..=knots).map(move |steps| knot + out * steps);
        let free = sides.filter(|&side| line(side).all(|knot| self.knot(knot) == Knot::Rock));
        let (knot, out) =
            free.min_by_key(|&(knot, out)| (cell_of(knot) + out).distance_squared(spot))?;
        line((knot, out)).for_each(|knot| self.knots[knot] = Knot::Fixed);
        Some((cell_of(knot) + out, out))
    }

    fn knot(&self, pos: Pos) -> Knot {
        self.knots.get(pos).copied().unwrap_or(Knot::Fixed)
    }

    fn belongs_to(&self, knot: Pos, place: PlaceId) -> bool {
        [Knot::Room(place), Knot::Tunnel(place)].contains(&self.knot(knot))
    }

    /// Whether a knot is a straight stretch of tunnel, with no barrier by it, that lies across a way.
    fn can_be_crossed(&self, knot: Pos, way: Dir) -> bool {
        let cell = cell_of(knot);
        let floor = &self.digging.floor;
        matches!(self.knot(knot), Knot::Tunnel(_))
            && way.sides().iter().all(|&side| floor.has(cell + side))
            && !floor.has(cell + way)
            && !floor.has(cell + way.opposite())
            && !self.stations.is_beside(cell)
    }

    /// Of the shortest few routes for a way, one whose barriers are far from all others.
    fn route(&self, way: &Way, course: Course, rng: &mut Rng) -> Option<Route> {
        let size = self.knots.size();
        let mut starts: Vec<_> =
            size.rect().cells().filter(|&knot| self.belongs_to(knot, way.from)).collect();
        rng.shuffle(&mut starts);
        let mut before: Grid<Option<Pos>> = Grid::new(size, None);
        let mut queue = VecDeque::from(starts);
        let mut routes = Vec::new();
        while routes.len() < ROUTES
            && let Some(knot) = queue.pop_front()
        {
            let mut dirs = Dir::ALL;
            rng.shuffle(&mut dirs);
            for dir in dirs.into_iter().filter(|&dir| !self.digging.floor.has(cell_of(knot) + dir))
            {
                let mut next = knot + dir;
                while course == Course::Crossing
                    && !self.belongs_to(next, way.to)
                    && self.can_be_crossed(next, dir)
                {
                    next = next + dir;
                }
                if self.belongs_to(next, way.to) {
                    let earlier = std::iter::successors(Some(knot), |&knot| before[knot]);
                    let mut knots: Vec<_> = std::iter::once(next).chain(earlier).collect();
                    knots.reverse();
                    if course != Course::Winding || 2 * knots.len() > least_steps(way) + 2 {
                        routes.extend(self.route_along(way, &knots));
                    }
                } else if self.knot(next) == Knot::Rock && before[next].is_none() {
                    before[next] = Some(knot);
                    match course {
                        Course::Winding => queue.push_front(next),
                        Course::Direct | Course::Crossing => queue.push_back(next),
                    }
                }
            }
        }
        let others = self.stations.list();
        routes.into_iter().max_by_key(|route| {
            let first = route.cells[route.stations[0]];
            let apart = others.iter().map(|other| other.steps_to(first)).min().unwrap_or(0);
            2 * apart.min(8) - route.cells.len() as i32 - 8 * route.crossings.len() as i32
        })
    }

    /// The route through some knots, if it has room for the way's barriers.
    fn route_along(&self, way: &Way, knots: &[Pos]) -> Option<Route> {
        let wanted = casting::barriers(way).count().max(1);
        let mut route =
            Route { cells: vec![cell_of(knots[0])], stations: Vec::new(), crossings: Vec::new() };
        for pair in knots.windows(2) {
            let offset = pair[1] - pair[0];
            let step = Pos::new(offset.x.signum(), offset.y.signum());
            let knots_on = pair[0].steps_to(pair[1]);
            let between = cell_of(pair[0]) + step;
            let touches_own =
                route.stations.iter().any(|&nth| route.cells[nth].steps_to(between) <= 1);
            let is_clear =
                !touches_own && !between.around().iter().any(|&pos| self.stations.has(pos));
            if knots_on == 1 && is_clear && route.stations.len() < wanted {
                route.stations.push(route.cells.len());
            }
            if knots_on > 1 {
                let through = Dir::ALL.into_iter().find(|&dir| dir * 1 == step)?;
                let cells = Rect::spanning(between, cell_of(pair[1]) - step);
                route.crossings.push(Cut { cells, through });
            }
            route.cells.extend((1..=2 * knots_on).map(|steps| cell_of(pair[0]) + step * steps));
        }
        (route.stations.len() == wanted).then_some(route)
    }

    fn add_tunnel(&mut self, way: &Way, Route { cells, stations, crossings }: Route) -> Passage {
        let first = stations[0];
        let last = stations[stations.len() - 1];
        let is_under = |cell: Pos| crossings.iter().any(|cut| cut.cells.contains(cell));
        for (nth, &cell) in cells.iter().enumerate().filter(|&(_, &cell)| !is_under(cell)) {
            let place = if nth < last { way.from } else { way.to };
            self.digging.floor.insert(cell);
            self.digging.landmarks.push((cell, place));
            let knot = Pos::new(cell.x / 2, cell.y / 2);
            if cell_of(knot) == cell && self.knot(knot) == Knot::Rock {
                // Nothing may cut short a tunnel that has a length to keep.
                let is_fixed = (first..last).contains(&nth) || least_steps(way) > 0;
                self.knots[knot] = if is_fixed { Knot::Fixed } else { Knot::Tunnel(place) };
            }
        }
        for cut in &crossings {
            self.digging.floor.extend(crossing_ends(*cut));
            for cell in cut.cells.cells() {
                let knot = Pos::new(cell.x / 2, cell.y / 2);
                if cell_of(knot) == cell {
                    self.knots[knot] = Knot::Fixed;
                }
            }
        }
        self.digging.crossings.extend(&crossings);
        self.stations.extend(stations.iter().map(|&nth| cells[nth]));
        let station = |&nth: &usize| {
            let through = Dir::ALL.into_iter().find(|&dir| cells[nth] + dir == cells[nth + 1])?;
            Some(Cut { cells: Rect::around(cells[nth], 0), through })
        };
        Passage {
            stations: stations.iter().filter_map(station).collect(),
            tunnel: cells[1..cells.len() - 1]
                .iter()
                .copied()
                .filter(|&cell| !is_under(cell))
                .collect(),
            mouths: [cells[first - 1], cells[last + 1]],
        }
    }

    /// Rooms take turns to spread by blocks of four knots, over rock and their own tunnels.
    fn grow_rooms(&mut self, plot: &PlotKind, cores: &[Rect], rng: &mut Rng) {
        let need =
            |place: &PlotPlace| 1 + place.gives.len() + 3 * usize::from(place.machine.is_some());
        let all_needs: usize = plot.places.iter().map(need).sum();
        let all_rooms = self.knots.size().area() * ROOM_SHARE / 100;
        let most = |place: PlaceId| all_rooms * need(&plot[place]) / all_needs;
        let mut areas: Vec<_> = cores.iter().map(|core| core.size().area()).collect();
        let mut queue = VecDeque::new();
        for (place, core) in cores.iter().enumerate() {
            self.digging
                .floor
                .insert_rect(Rect::spanning(cell_of(core.min), cell_of(core.end - Pos::new(1, 1))));
            queue.extend(core.cells().map(|knot| (knot, PlaceId(place))));
        }
        rng.shuffle(queue.make_contiguous());
        while let Some((knot, place)) = queue.pop_front() {
            for corner in Rect::spanning(knot - Pos::new(1, 1), knot).cells() {
                let block = Rect::new(corner, Size::new(2, 2));
                let is_room = |&knot: &Pos| self.knot(knot) == Knot::Room(place);
                let own = block.cells().filter(is_room).count();
                let is_free = |knot| self.knot(knot) == Knot::Rock || self.belongs_to(knot, place);
                if own < 2
                    || !block.cells().all(is_free)
                    || own < 3 && areas[place.0] >= most(place)
                {
                    continue;
                }
                let new: Vec<_> = block.cells().filter(|knot| !is_room(knot)).collect();
                areas[place.0] += new.len();
                for knot in new {
                    self.knots[knot] = Knot::Room(place);
                    queue.push_back((knot, place));
                }
                self.digging.floor.insert_rect(Rect::new(cell_of(corner), Size::new(3, 3)));
            }
        }
    }
}

/// A tunnel that could be dug.
struct Route {
    /// From a knot of its `from` place to one of its `to` place.
    cells: Vec<Pos>,
    /// The places in `cells` of its barriers.
    stations: Vec<usize>,
    /// The stretches where it passes under other tunnels.
    crossings: Vec<Cut>,
}

/// A few knots for each place, each in a slot of its own. The start and the goal are in the slots
/// nearest to their `stairs`, and the rest where the ways are short.
fn place_cores(plot: &PlotKind, size: Size, stairs: [Pos; 2], rng: &mut Rng) -> Option<Vec<Rect>> {
    let count = plot.places.len() as i32;
    let slot_for =
        |columns: i32| Size::new(size.width / columns, size.height / ((count - 1) / columns + 1));
    let slot =
        (1..=count).map(slot_for).max_by_key(|slot| (2 * slot.width).min(3 * slot.height))?;
    if !slot.holds(Size::new(3, 2)) {
        return None;
    }
    let across = Size::new(size.width / slot.width, size.height / slot.height);
    let corner = |pos: Pos| Pos::new(pos.x * slot.width, pos.y * slot.height);
    let mut slots: Vec<_> = across.rect().cells().map(|pos| Rect::new(corner(pos), slot)).collect();
    rng.shuffle(&mut slots);
    for (place, spot) in stairs.into_iter().enumerate() {
        let distance = |&nth: &usize| cell_of(slots[nth].center()).distance_squared(spot);
        let nearest = (place..slots.len()).min_by_key(distance)?;
        slots.swap(place, nearest);
    }
    let length = |slots: &[Rect]| -> i32 {
        plot.ways
            .iter()
            .map(|way| slots[way.from.0].min.distance_squared(slots[way.to.0].min))
            .sum()
    };
    let movable = slots.len() - stairs.len();
    for _ in 0..movable * movable {
        let [one, other] = [(); 2].map(|()| stairs.len() + rng.below(movable));
        let before = length(&slots);
        slots.swap(one, other);
        if length(&slots) > before {
            slots.swap(one, other);
        }
    }
    let core = Size::new((slot.width - 2).clamp(2, 3), (slot.height - 1).min(2));
    let core_in = |slot: &Rect| {
        let spare = Pos::new(slot.size().width - core.width, slot.size().height - core.height);
        let offset = Pos::new((spare.x + rng.between(0, 1)) / 2, (spare.y + rng.between(0, 1)) / 2);
        Rect::new(slot.min + offset, core)
    };
    Some(slots[..plot.places.len()].iter().map(core_in).collect())
}
