//! Where a monster that never moves may stand: nowhere that someone has to pass.

use super::safe_ground;
use crate::content::{Property, Traits};
use crate::grid::{Around, Mask, Pos};
use crate::level::{Level, Monster};

/// The ground that players cross and the things that they walk up to.
pub(crate) struct Traffic {
    /// Safe ground, but for the cells where such monsters already stand.
    ground: Mask,
    /// What is used from the next cell: stairs, gates, levers, stands, secret doors and bridges.
    approached: Mask,
    /// What is used by stepping on it.
    trodden: Mask,
}

impl Traffic {
    /// The traffic of a level, with no monster in it yet.
    pub fn new(level: &Level) -> Traffic {
        let terrain = &level.terrain;
        let ground = safe_ground(terrain);
        let mut approached = terrain.having(Traits::THRESHOLD - Traits::DOOR);
        let mut trodden = ground.like([]);
        for wire in &level.wires {
            let cells = wire.trigger.cells();
            approached.extend(cells.iter().copied().filter(|&pos| terrain.is(pos, Traits::SOLID)));
            if let [only] = *cells {
                trodden.insert(only);
            }
        }
        approached.extend(level.locks.iter().flat_map(|lock| lock.cells.iter().copied()));
        approached.extend(level.one_ways.iter().map(|way| way.at));
        for item in &level.items {
            if terrain.has_property(item.at, Property::Stand) {
                approached.insert(item.at);
            } else if item.carrier.is_none() && level.content()[item.goods.kind].vital {
                trodden.insert(item.at);
            }
        }
        Traffic { ground, approached, trodden }
    }

    /// Takes some cells of floor to be gates that are shut.
    pub fn shut(&mut self, gates: &Mask) {
        self.ground -= gates;
        self.approached |= gates;
    }

    /// Notes a monster that stands for good on a cell.
    pub fn occupy(&mut self, pos: Pos) {
        self.ground.remove(pos);
    }

    /// Whether a monster on a cell may be in a way, as far as the cells round it show.
    pub fn may_block(&self, pos: Pos) -> bool {
        self.ground.has(pos) && (self.is_needed(pos) || self.is_neck(pos))
    }

    /// Whether it is in a way. Only for a neck is the rest of the map looked at.
    pub fn blocks(&self, pos: Pos) -> bool {
        self.ground.has(pos) && (self.is_needed(pos) || (self.is_neck(pos) && self.parts(pos)))
    }

    fn is_neck(&self, pos: Pos) -> bool {
        Around::of(pos, |pos| self.ground.has(pos)).is_neck()
    }

    /// Whether a cell must be trodden, or is the one place nearby to use something from.
    fn is_needed(&self, pos: Pos) -> bool {
        let has_other_place = |thing: Pos| {
            thing.beside().into_iter().any(|side| side.steps_to(pos) == 1 && self.ground.has(side))
        };
        let mut things = pos.beside().into_iter().filter(|&side| self.approached.has(side));
        self.trodden.has(pos) || things.any(|thing| !has_other_place(thing))
    }

    /// Whether there is no way round a cell.
    fn parts(&self, pos: Pos) -> bool {
        let mut rest = self.ground.clone();
        rest.remove(pos);
        let mut sides = pos.beside().into_iter().filter(|&side| rest.has(side));
        let Some(first) = sides.next() else { return false };
        let reached = rest.flood(first);
        sides.any(|side| !reached.has(side))
    }
}

impl Level {
    /// The cell of the first monster, of those from `first` on, that never moves and is in a way.
    /// Guards and the carriers of vital items do not count, since they must be fought in any case. Nor
    /// does one that any blow of a bare hand kills.
    pub(crate) fn first_monster_in_a_way(&self, first: usize) -> Option<Pos> {
        let content = self.content();
        let carries_a_vital_item = |nth: usize| {
            let mut carried =
                self.items.iter().filter(|it| it.carrier.is_some_and(|id| id.0 == nth));
            carried.any(|item| content[item.goods.kind].vital)
        };
        let is_frail = |monster: &Monster| {
            let kind = &content[monster.kind];
            let is_plain = kind.states.is_empty() && kind.on.is_empty() && kind.casts.is_empty();
            let percent = monster.mutation.map_or(100, |mutation| content[mutation].health.0);
            is_plain && kind.health.0 * percent / 100 <= content.player.damage.least()
        };
        let mut traffic = None;
        for (nth, monster) in self.monsters.iter().enumerate().skip(first) {
            let is_still = !monster.dormant && monster.never_moves(content);
            if !is_still || monster.post.is_some() || is_frail(monster) || carries_a_vital_item(nth)
            {
                continue;
            }
            let traffic = traffic.get_or_insert_with(|| Traffic::new(self));
            if traffic.blocks(monster.at) {
                return Some(monster.at);
            }
            traffic.occupy(monster.at);
        }
        None
    }
}
