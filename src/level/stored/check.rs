//! What a stored level must be before it is built: within limits, and naming only what it has.

use super::Stored;
use crate::content::InputError;
use crate::grid::{Pos, Size};
use crate::level::Item;
use crate::level::integrity::{Gap, Lists};

const SHORTEST_SIDE: i32 = 3;
/// Of items, of monsters, and so on. The largest map has under a tenth of this.
const MOST_OF_A_KIND: usize = 100_000;
/// The area of the rectangles round all machines. Each gets a mask of that size, so two far cells
/// in a file ask for much memory. On the largest map they come to about a thousandth of this.
const MOST_MACHINE_AREA: usize = 1 << 29;
const START_AGAIN: &str = "undo that edit, or export the level again";

impl Stored {
    /// Whether all but the tiles is in range.
    pub fn check(&self) -> Result<(), InputError> {
        self.check_limits()?;
        self.check_lists().and_then(|()| self.check_areas()).map_err(explain)?;
        self.check_machine_area()?;
        self.check_items()
    }

    fn all_items(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().map(|stored| &stored.item)
    }

    fn check_limits(&self) -> Result<(), InputError> {
        let sides = SHORTEST_SIDE..=Size::LONGEST;
        if !sides.contains(&self.width) || !sides.contains(&self.height) {
            let cause = format!("the map is {}x{}", self.width, self.height);
            let mend = format!("make it {SHORTEST_SIDE} to {} cells each way", Size::LONGEST);
            return Err(InputError::new(cause, mend));
        }
        if self.depth == 0 {
            return Err(InputError::new("its depth is 0", "make that 1 or more"));
        }
        let counts = [
            ("items", self.items.len()),
            ("monsters", self.monsters.len()),
            ("machines", self.machines.len()),
            ("wires", self.wiring.len()),
            ("exits", self.exits.len()),
            ("locks", self.locks.len()),
            ("one-way cells", self.one_ways.len()),
        ];
        for (things, count) in counts {
            if count > MOST_OF_A_KIND {
                let cause = format!("it has over {MOST_OF_A_KIND} {things}");
                return Err(InputError::new(cause, "take some out"));
            }
        }
        Ok(())
    }

    fn check_lists(&self) -> Result<(), Gap> {
        let items: Vec<_> = self.all_items().copied().collect();
        let lists = Lists {
            up: self.up,
            stairs: self.exits.iter().map(|exit| exit.at).chain(self.down).collect(),
            items: &items,
            monsters: &self.monsters,
            wires: &self.wiring,
            locks: &self.locks,
            one_ways: &self.one_ways,
            parents: self.machines.iter().map(|machine| machine.parent).collect(),
        };
        lists.check(self.size())
    }

    /// The machines, sectors and zones, for which memory is set aside as the level is built.
    fn check_areas(&self) -> Result<(), Gap> {
        for lock in &self.locks {
            if let Some(zone) = lock.zone
                && zone.0 > self.locks.len().max(self.sectors.len())
            {
                return Err(Gap::UnknownId { list: "zone", id: zone.0, at: lock.behind });
            }
        }
        let mut cells: Vec<Pos> = Vec::new();
        if let Some(plot) = &self.plot {
            if let Some(id) = plot.sectors().find(|&id| id >= self.sectors.len()) {
                return Err(Gap::UnknownId { list: "sector", id, at: self.up });
            }
            cells.extend(plot.cells());
        }
        cells.extend(self.machines.iter().flat_map(|machine| &machine.cells));
        for &[x, y, length] in self.sectors.iter().flat_map(|sector| &sector.runs) {
            cells.push(Pos::new(x, y));
            cells.push(Pos::new(x.saturating_add(length.max(1) - 1), y));
        }
        match cells.into_iter().find(|&pos| !self.size().contains(pos)) {
            Some(pos) => Err(Gap::OffTheMap(pos)),
            None => Ok(()),
        }
    }

    fn check_machine_area(&self) -> Result<(), InputError> {
        /// A mask takes whole words for each row, however narrow it is.
        const NARROWEST: i32 = 64;
        let sizes = self.machines.iter().map(|machine| machine.bounds().size());
        let areas = sizes.map(|size| (size.width.max(NARROWEST) * size.height) as usize);
        if areas.fold(0, usize::saturating_add) > MOST_MACHINE_AREA {
            let cause = format!("its machines span over {MOST_MACHINE_AREA} cells in all");
            return Err(InputError::new(cause, "keep the cells of each close together"));
        }
        Ok(())
    }

    fn check_items(&self) -> Result<(), InputError> {
        for item in self.all_items() {
            if item.goods.price < 0 {
                let cause = format!("the item at {} has a price below 0", item.at);
                return Err(InputError::new(cause, "raise its `price`, or leave that out"));
            }
            if item.goods.quantity < 1 || item.goods.enchantment.unsigned_abs() > 999 {
                return Err(InputError::new(
                    format!("the item at {} has a number out of range", item.at),
                    "give it a `quantity` of 1 or more, and an `enchantment` of -999 to 999",
                ));
            }
        }
        Ok(())
    }
}

fn explain(gap: Gap) -> InputError {
    match gap {
        Gap::OffTheMap(pos) => InputError::new(format!("{pos} is off the map"), "move it on"),
        Gap::UnknownId { list, id, .. } => {
            InputError::new(format!("there is no {list} {id}"), START_AGAIN)
        }
        Gap::UnsoundWire { wire, .. } => {
            let cause = format!("wire {wire} has no cause, or a number out of range");
            InputError::new(cause, START_AGAIN)
        }
    }
}
