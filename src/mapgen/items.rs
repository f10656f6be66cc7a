//! The lottery that gives each planned item a cell. Cells behind doors hold more tickets, and
//! cells behind secret doors far more.

use super::chambers::Chambers;
use super::{Build, Cause, Event, Reason};
use crate::content::{Lottery, Traits};
use crate::grid::{Grid, Mask, Picker, Pos, Rect, Run};
use crate::level::{Item, ItemSource};
use crate::rng::{Rng, Seed, holder};
use crate::rules;

/// Tickets are counted in parts, so that one can lose nine tenths, and again. This many make one.
pub const TICKET: u32 = 1000;

pub(super) fn place_items(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    let (rng, depth) = (&mut seed.rng(), build.depth);
    let mut tickets = Tickets::new(build);
    build.tell(Event::Lottery(&tickets.cells));
    let mut in_the_open = Picker::new(tickets.in_the_open.clone());

    let mut items = Vec::with_capacity(build.page.loot.len());
    for &(goods, source) in &build.page.loot {
        let is_free = |pos| tickets.cells[pos] > 0;
        let at = match source {
            ItemSource::Even => in_the_open.find(rng, is_free),
            ItemSource::Carried => {
                in_the_open.find(rng, |pos| is_free(pos) && !build.watched().has(pos))
            }
            _ => None,
        };
        let at = at.or_else(|| tickets.draw(rng)).ok_or(Cause::NoSite)?;
        tickets.thin_round(at, &build.profile.lottery, depth);
        items.push(Item::loose(goods, at, source));
    }
    build.level.items.extend(items);
    Ok(())
}

struct Tickets {
    cells: Grid<u32>,
    rows: Vec<u64>,
    /// The cells with tickets that no secret door hides.
    in_the_open: Mask,
}

impl Tickets {
    fn new(build: &Build) -> Tickets {
        let (level, machines, lottery) =
            (&build.level, &build.claims.owned, &build.profile.lottery);
        let (terrain, size) = (&level.terrain, level.size());
        let ground = rules::open_ground(terrain);
        let chambers =
            Chambers::new(&ground, &(terrain.having(Traits::DOOR | Traits::SECRET) | &build.gates));
        let [cell, door, secret_door] = [
            &lottery.cell.at(level.depth),
            &lottery.door.at(level.depth),
            &lottery.secret_door.at(level.depth),
        ]
        .map(|&tickets| tickets as u64);
        let is_secret = |pos| terrain.is(pos, Traits::SECRET);
        let tolls = chambers.tolls(level.up, |pos| if is_secret(pos) { secret_door } else { door });
        let secrets = chambers.tolls(level.up, |pos| is_secret(pos).into());

        let roomy = ground.select_among(&ground, |cell| !cell.is_neck())
            - &terrain.having(Traits::FIXTURE | Traits::FRAIL)
            - machines;
        let each = |toll: u64| ((cell + toll) * u64::from(TICKET)).min(u32::MAX.into()) as u32;
        let (regions, mut cells) = (&chambers.regions, Grid::new(size, 0));
        let rows = regions.fill(&roomy, &mut cells, |chamber| tolls.cost(chamber).map_or(0, each));
        let in_the_open = regions.union(|chamber| secrets.cost(chamber) == Some(0)) & &roomy;
        Tickets { cells, rows, in_the_open }
    }

    fn draw(&self, rng: &mut Rng) -> Option<Pos> {
        let ticket = rng.below_wide(self.rows.iter().sum());
        let rows = self.cells.rows().zip(0..).zip(self.rows.iter().copied());
        let ((row, y), ticket) = holder(rows, ticket)?;
        let (x, _) = holder((0..).zip(row.iter().map(|&held| held.into())), ticket)?;
        Some(Pos::new(x, y))
    }

    /// Takes all the tickets of a cell, and most of those nearby, so that items do not heap.
    fn thin_round(&mut self, at: Pos, lottery: &Lottery, depth: u8) {
        self.rows[at.y as usize] -= u64::from(std::mem::take(&mut self.cells[at]));
        let near = Rect::around(at, lottery.nearby.at(depth)).within(self.cells.size().rect());
        // In 65,536ths, rounded up: no cell loses its last ticket.
        let keep = (lottery.keep.at(depth) as u64 * 65_536 / 100).max(1);
        for y in near.min.y..near.end.y {
            let mut lost = 0;
            for held in
                self.cells.run_mut(Run { start: Pos::new(near.min.x, y), len: near.size().width })
            {
                let kept = ((u64::from(*held) * keep + 65_535) >> 16) as u32;
                lost += u64::from(std::mem::replace(held, kept) - kept);
            }
            self.rows[y as usize] -= lost;
        }
    }
}
