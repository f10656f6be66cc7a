//! The lottery that gives each planned item a cell. Cells behind doors hold more tickets, and
//! cells behind secret doors far more.

use super::chambers::Chambers;
use super::scenario::Gates;
use super::{Build, Cause, Event, Reason};
use crate::content::{Lottery, Traits};
use crate::grid::{By, Grid, Mask, Picker, Pos, Rect, Span};
use crate::level::{Item, ItemSource};
use crate::rng::{Rng, Seed, ticket_holder};
use crate::rules;

/// Tickets are counted in parts, so that one can lose nine tenths, and again. This many make one.
pub const TICKET: u32 = 1000;

/// `gates` count as doors. Nothing that a monster carries goes on the cells `in_view` of the stairs,
/// if it can be helped.
pub(super) fn place(
    build: &mut Build,
    seed: Seed,
    gates: &Gates,
    in_view: &Mask,
) -> Result<(), Reason> {
    let rng = &mut seed.rng();
    let (mut tickets, in_the_open) = Tickets::deal(build, &gates.cells);
    build.tell(Event::Lottery(&tickets.cells));
    let mut in_the_open = Picker::new(in_the_open);
    build.level.items.reserve(build.page.loot.len());
    for (nth, &(goods, source)) in build.page.loot.iter().enumerate() {
        if gates.prizes.contains(&nth) {
            continue;
        }
        let is_free = |pos| tickets.cells[pos] > 0;
        let even_cell = match source {
            ItemSource::Even => in_the_open.find(rng, is_free),
            ItemSource::Carried => in_the_open.find(rng, |pos| is_free(pos) && !in_view.has(pos)),
            ItemSource::Lottery | ItemSource::Reward | ItemSource::Prop => None,
        };
        let at = even_cell.or_else(|| tickets.draw(rng));
        let at = at.or_else(|| cell_in_a_corridor(build, rng)).ok_or(Cause::NoSite)?;
        tickets.thin_round(at, &build.profile.lottery, build.depth);
        build.level.items.push(Item::loose(goods, at, source));
    }
    Ok(())
}

/// A level that is one drawing may have too few other cells, and would have no more at a second attempt.
fn cell_in_a_corridor(build: &Build, rng: &mut Rng) -> Option<Pos> {
    if !build.profile.is_whole_level() {
        return None;
    }
    let level = &build.level;
    let ground = rules::safe_ground(&level.terrain).flood_from(level.up.beside(), By::Sides);
    let taken = ground.like(level.items.iter().map(|item| item.at)) | &build.claims.owned;
    (ground - &taken).pick(rng)
}

struct Tickets {
    cells: Grid<u32>,
    /// The total of each row of cells.
    rows: Vec<u64>,
}

impl Tickets {
    /// The tickets of every cell; and the cells with tickets that no secret door hides.
    fn deal(build: &Build, gates: &Mask) -> (Tickets, Mask) {
        let level = &build.level;
        let terrain = &level.terrain;
        let lottery = &build.profile.lottery;
        let per_cell = lottery.cell.at(level.depth) as u64;
        let per_door = lottery.door.at(level.depth) as u64;
        let per_secret_door = lottery.secret_door.at(level.depth) as u64;

        let ground = rules::open_ground(terrain);
        let doors = terrain.having(Traits::DOOR | Traits::SECRET) | gates;
        let chambers = Chambers::new(&ground, &doors);
        let is_secret = |door| terrain.is(door, Traits::SECRET);
        let toll = |door| if is_secret(door) { per_secret_door } else { per_door };
        let by_tickets = chambers.routes_from(level.up, toll);
        let by_secrets = chambers.routes_from(level.up, |door| is_secret(door).into());

        let roomy = ground.select_among(&ground, |cell| !cell.is_neck())
            - &terrain.having(Traits::FIXTURE | Traits::FRAIL)
            - &build.claims.owned;
        let tickets_in = |chamber| match by_tickets.cost(chamber) {
            Some(tolls) => {
                u32::try_from((per_cell + tolls) * u64::from(TICKET)).unwrap_or(u32::MAX)
            }
            None => 0,
        };
        let mut cells = Grid::new(level.size(), 0);
        let rows = chambers.regions.fill(&roomy, &mut cells, tickets_in);
        let in_the_open = chambers.regions.union(|chamber| by_secrets.cost(chamber) == Some(0));
        (Tickets { cells, rows }, in_the_open & &roomy)
    }

    /// The cell that holds one ticket, drawn from them all: first its row, and then its column.
    fn draw(&self, rng: &mut Rng) -> Option<Pos> {
        let ticket = rng.below_wide(self.rows.iter().sum());
        let (y, ticket) = ticket_holder(self.rows.iter().copied().enumerate(), ticket)?;
        let row = self.cells.rows().nth(y)?;
        let (x, _) = ticket_holder(row.iter().map(|&held| held.into()).enumerate(), ticket)?;
        Some(Pos::new(x as i32, y as i32))
    }

    /// Takes all the tickets of a cell, and most of those nearby, so that items do not heap.
    fn thin_round(&mut self, at: Pos, lottery: &Lottery, depth: u8) {
        /// The share that a cell keeps is counted in these parts, so that the division is a shift.
        const WHOLE: u64 = 1 << 16;
        self.rows[at.y as usize] -= u64::from(self.cells[at]);
        self.cells[at] = 0;
        let near = Rect::around(at, lottery.nearby.at(depth)).within(self.cells.size().rect());
        let share = (lottery.keep.at(depth) as u64 * WHOLE / 100).max(1);
        for y in near.min.y..near.end.y {
            let span = Span { start: Pos::new(near.min.x, y), len: near.size().width };
            let mut lost = 0;
            for held in self.cells.span_mut(span) {
                // Rounded up, so that no cell loses its last ticket.
                let kept = ((u64::from(*held) * share + (WHOLE - 1)) >> WHOLE.ilog2()) as u32;
                lost += u64::from(*held - kept);
                *held = kept;
            }
            self.rows[y as usize] -= lost;
        }
    }
}
