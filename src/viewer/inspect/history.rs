//! The steps by which a level was built. Only their words are kept: building is so quick that the
//! level at any step is had by building it again.

use crate::content::AnyId;
use crate::grid::{Grid, Mask, Pos};
use crate::level::{ItemSource, Level, Origin};
use crate::mapgen::{Event, Stage, TICKET};
use crate::viewer::sentence;
use crate::{Dungeon, report};

pub struct History {
    pub moments: Vec<Moment>,
    /// Those that were run, in order.
    pub stages: Vec<Stage>,
}

/// One step.
pub struct Moment {
    pub text: String,
    pub stage: Stage,
    pub is_rejection: bool,
    pub ends_stage: bool,
}

impl History {
    pub fn of(dungeon: &Dungeon, depth: u8) -> History {
        let (content, mut moments, mut begun) =
            (dungeon.content(), Vec::<Moment>::new(), Vec::new());
        let outcome = dungeon.watch(depth, &mut |event, level| {
            let text = match event {
                Event::Begun => {
                    begun.push(moments.len());
                    format!(
                        "Attempt {} begins in solid rock, by {}.",
                        begun.len(),
                        cite(level, level.profile.into())
                    )
                }
                Event::Placed(origin) => format!("Placed {}.", describe(level, origin).1),
                Event::Rejected(origin, reason) => format!(
                    "Left out {}: {}.",
                    describe(level, origin).1,
                    report::rejection(content, origin, reason)
                ),
                Event::LakeRejected => {
                    "Left out a lake: wherever it was tried, it would have parted the floor.".into()
                }
                Event::Lottery(_) => "Each cell has its tickets for the loot; t shows them.".into(),
                Event::Finished(Stage::Proof) => "The level is finished, and proved.".into(),
                Event::Finished(stage) => format!("The {} stage is over.", stage.name()),
            };
            let is_rejection = matches!(event, Event::Rejected(..) | Event::LakeRejected);
            moments.push(Moment {
                text,
                stage: Stage::Proof,
                is_rejection,
                ends_stage: matches!(event, Event::Finished(_)),
            });
            if let Event::Finished(stage) = event {
                let own = moments
                    .iter_mut()
                    .skip(*begun.last().unwrap_or(&0))
                    .filter(|moment| moment.stage == Stage::Proof);
                own.for_each(|moment| moment.stage = stage);
            }
        });
        let last = moments.len() - 1;
        let mut blame = |nth: usize, why: String| {
            moments[nth].text += &format!(" {why}");
            moments[nth].is_rejection = true;
        };
        match outcome {
            Ok(built) => begun.iter().skip(1).zip(built.setbacks).for_each(|(&nth, setback)| {
                blame(nth, format!("The last was thrown away: {}.", setback.describe(content)))
            }),
            Err(error) => blame(last, sentence(&error.to_string())),
        }
        let mut stages: Vec<_> = moments.iter().map(|moment| moment.stage).collect();
        stages.sort_unstable();
        stages.dedup();
        History { moments, stages }
    }
}

/// A level part of the way through its building.
pub struct Still {
    pub level: Level,
    /// The cells that the last step changed.
    pub changed: Mask,
    pub tickets: Option<Grid<u32>>,
}

impl Still {
    /// The level after its `nth` step.
    pub fn of(dungeon: &Dungeon, depth: u8, nth: usize) -> Still {
        let (mut count, mut before, mut now, mut tickets) = (0, None, None, None);
        let _ = dungeon.watch(depth, &mut |event, level| {
            match event {
                Event::Begun if count <= nth => tickets = None,
                Event::Lottery(own) if count <= nth => tickets = Some(own.clone()),
                _ => {}
            }
            if count + 1 == nth {
                before = Some(level.terrain.clone());
            } else if count == nth {
                before.take_if(|_| event == Event::Begun);
                now = Some(level.clone());
            }
            count += 1;
        });
        let level = now.expect("the same level is built by the same steps");
        let differs = |pos: &Pos| {
            before.as_ref().is_some_and(|before| before.cell(*pos) != level.terrain.cell(*pos))
        };
        Still {
            changed: Mask::of(level.size(), level.size().rect().cells().filter(differs)),
            level,
            tickets,
        }
    }

    /// What is in a cell, and which stage and row put it there.
    pub fn account(&self, pos: Pos) -> Vec<String> {
        let (level, cell) = (&self.level, self.level.terrain.cell(pos));
        let (stage, maker) = describe(level, cell.origin());
        let mut lines = vec![format!("{pos} {} stage: {maker}", stage.name())];
        lines.extend(cell.tiles().rev().map(|tile| cite(level, tile.into())));
        for item in level.items.iter().filter(|item| item.at == pos) {
            let how = match item.source {
                ItemSource::Lottery => "won by the lottery",
                ItemSource::Even => "placed evenly",
                ItemSource::Carried => "carried",
                ItemSource::Reward => "a prize",
                ItemSource::Prop => "a prop",
            };
            lines.push(format!("{}, {how}", cite(level, item.goods.kind.into())));
        }
        for monster in level.monsters.iter().filter(|monster| monster.at == pos) {
            lines.push(
                cite(level, monster.kind.into()) + if monster.dormant { ", dormant" } else { "" },
            );
            lines.extend(
                monster.horde_kind.map(|horde| format!("of {}", cite(level, horde.into()))),
            );
        }
        let owner = level.machines.iter().find(|machine| {
            machine.cells.has(pos) && cell.origin() != Origin::Machine(machine.kind)
        });
        lines.extend(
            owner.map(|machine| format!("belongs to {}", cite(level, machine.kind.into()))),
        );
        lines.extend(
            self.tickets
                .as_ref()
                .filter(|tickets| tickets[pos] > 0)
                .map(|tickets| report::plural(u64::from(tickets[pos] / TICKET), "lottery ticket")),
        );
        lines
    }
}

/// "tile `grass` (tiles/growth.toml:4)".
fn cite(level: &Level, row: AnyId) -> String {
    let (content, place) = (level.content(), level.content().place(row));
    let short = place
        .strip_prefix(content.origin())
        .map_or(&*place, |rest| rest.trim_start_matches(std::path::is_separator));
    format!(
        "{} `{}` ({})",
        row.word(),
        content.head(row).key(),
        if short.starts_with(':') { &place } else { short }
    )
}

/// The stage that an origin is of, and its row; that of the profile, if it has none of its own.
fn describe(level: &Level, origin: Origin) -> (Stage, String) {
    let (stage, what) = match origin {
        Origin::Rock => (Stage::Layout, "rock of "),
        Origin::Room(_) => (Stage::Layout, ""),
        Origin::Building => (Stage::Layout, "a room of "),
        Origin::Scenario => (Stage::Scenario, "the plot of "),
        Origin::Loop => (Stage::Loops, "a loop of "),
        Origin::Door => (Stage::Doors, "a door of "),
        Origin::Lake(_) => (Stage::Lakes, ""),
        Origin::CleanUp | Origin::Play => (Stage::CleanUp, "a mend to "),
        Origin::Bridge(_) => (Stage::Bridges, "a bridge over "),
        Origin::Stairs => (Stage::Stairs, "stairs of "),
        Origin::Autogenerator(_) => (Stage::Autogenerators, ""),
        Origin::Machine(_) => (Stage::Machines, ""),
    };
    (stage, format!("{what}{}", cite(level, origin.row().unwrap_or(level.profile.into()))))
}
