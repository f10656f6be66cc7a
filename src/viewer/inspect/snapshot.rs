//! A level part of the way through its building.

use super::history::{cite, describe_origin};
use crate::Dungeon;
use crate::content::Address;
use crate::grid::{Grid, Mask, Pos};
use crate::level::{ItemSource, Level, Origin};
use crate::mapgen::{Event, Stage, TICKET};

pub struct Snapshot {
    pub level: Level,
    /// The cells that the last step changed.
    pub changed: Mask,
    /// Each cell's tickets for the loot, once they are dealt.
    pub tickets: Option<Grid<u32>>,
}

impl Snapshot {
    /// The level after one of the steps of its history.
    pub fn after(dungeon: &Dungeon, address: Address, wanted_step: usize) -> Snapshot {
        let mut step = 0;
        let mut terrain_before = None;
        let mut level_after = None;
        let mut tickets = None;
        // The history has already told of any failure.
        let _outcome = dungeon.watch_at(address, &mut |event, level| {
            if step <= wanted_step {
                if event == Event::Begun {
                    terrain_before = None;
                    tickets = None;
                } else if let Event::Lottery(dealt) = event {
                    tickets = Some(dealt.clone());
                }
            }
            if step + 1 == wanted_step {
                terrain_before = Some(level.terrain.clone());
            } else if step == wanted_step {
                level_after = Some(level.clone());
            }
            step += 1;
        });
        let level = level_after.expect("the same level is built by the same steps");

        let mut changed = Mask::new(level.size());
        if let Some(before) = terrain_before {
            let cells = level.size().rect().cells();
            changed.extend(cells.filter(|&pos| before.cell(pos) != level.terrain.cell(pos)));
        }
        Snapshot { level, changed, tickets }
    }

    /// How many whole tickets a cell has; none before they are dealt.
    pub fn tickets_at(&self, pos: Pos) -> u32 {
        self.tickets.as_ref().map_or(0, |tickets| tickets[pos] / TICKET)
    }

    /// What is in a cell, and which stage and row put it there.
    pub fn describe_cell(&self, pos: Pos) -> Vec<String> {
        let level = &self.level;
        let cell = level.terrain.cell(pos);
        let origin = cell.origin();
        let stage = stage_of(origin).name();
        let mut lines = vec![format!("{pos} {stage} stage: {}", describe_origin(level, origin))];
        for tile in cell.tiles().rev() {
            lines.push(cite(level, tile.into()));
        }
        for item in level.items.iter().filter(|item| item.at == pos) {
            let row = cite(level, item.goods.kind.into());
            lines.push(format!("{row}, {}", describe_source(item.source)));
        }
        for monster in level.monsters.iter().filter(|monster| monster.at == pos) {
            let row = cite(level, monster.kind.into());
            lines.push(if monster.dormant { format!("{row}, dormant") } else { row });
            if let Some(horde) = monster.horde_kind {
                lines.push(format!("of {}", cite(level, horde.into())));
            }
        }
        let mut owners = level.machines.iter().filter(|machine| machine.cells.has(pos));
        if let Some(owner) = owners.find(|machine| origin != Origin::Machine(machine.kind)) {
            lines.push(format!("belongs to {}", cite(level, owner.kind.into())));
        }
        if self.tickets_at(pos) > 0 {
            lines.push(format!("lottery tickets: {}", self.tickets_at(pos)));
        }
        lines
    }
}

fn stage_of(origin: Origin) -> Stage {
    match origin {
        Origin::Rock | Origin::Room(_) | Origin::Building => Stage::Layout,
        Origin::Scenario | Origin::Plot(_) => Stage::Scenario,
        Origin::Loop => Stage::Loops,
        Origin::Door => Stage::Doors,
        Origin::Lake(_) => Stage::Lakes,
        Origin::CleanUp | Origin::Play => Stage::CleanUp,
        Origin::Bridge(_) => Stage::Bridges,
        Origin::Stairs => Stage::Stairs,
        Origin::Furnishing(_) => Stage::Furnishings,
        Origin::Autogenerator(_) => Stage::Autogenerators,
        Origin::Machine(_) => Stage::Machines,
    }
}

fn describe_source(source: ItemSource) -> &'static str {
    match source {
        ItemSource::Lottery => "won by the lottery",
        ItemSource::Even => "placed evenly",
        ItemSource::Carried => "carried",
        ItemSource::Reward => "a prize",
        ItemSource::Prop => "a prop",
    }
}
