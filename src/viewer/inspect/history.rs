//! The steps by which a level was built. Only their words are kept: building is so quick that the
//! level at any step is had by building it again.

use crate::content::{Address, AnyId};
use crate::level::{Level, Origin};
use crate::mapgen::{Event, Stage};
use crate::viewer::sentence;
use crate::{Dungeon, mapgen};

pub struct History {
    /// One for each event of the building, through all its attempts. Never empty.
    pub steps: Vec<BuildStep>,
    /// The stages that were run, in order.
    pub stages: Vec<Stage>,
}

pub struct BuildStep {
    pub text: String,
    pub stage: Stage,
    /// Whether something was left out or thrown away.
    pub is_rejection: bool,
    pub ends_stage: bool,
}

impl History {
    pub fn of(dungeon: &Dungeon, address: Address) -> History {
        let mut steps: Vec<BuildStep> = Vec::new();
        let mut attempt_starts = Vec::new();
        let mut stage_start = 0;
        let outcome = dungeon.watch_at(address, &mut |event, level| {
            if event == Event::Begun {
                attempt_starts.push(steps.len());
                stage_start = steps.len();
            }
            steps.push(BuildStep {
                text: describe_event(event, level, attempt_starts.len()),
                // A stage is named only as it ends. Until then, its steps are put down to the last.
                stage: Stage::Proof,
                is_rejection: matches!(event, Event::Rejected(..) | Event::LakeRejected),
                ends_stage: matches!(event, Event::Finished(_)),
            });
            if let Event::Finished(stage) = event {
                for step in &mut steps[stage_start..] {
                    step.stage = stage;
                }
                stage_start = steps.len();
            }
        });

        match outcome {
            Ok(built) => {
                for (&start, failed) in attempt_starts.iter().skip(1).zip(built.failed_attempts) {
                    let why = failed.describe(dungeon.content());
                    steps[start].add_rejection(&format!("The last was thrown away: {why}."));
                }
            }
            Err(error) => {
                if let Some(last) = steps.last_mut() {
                    last.add_rejection(&sentence(&error.to_string()));
                }
            }
        }
        let mut stages: Vec<_> = steps.iter().map(|step| step.stage).collect();
        stages.sort_unstable();
        stages.dedup();
        History { steps, stages }
    }

    /// The index of the last step.
    pub fn last(&self) -> usize {
        self.steps.len() - 1
    }
}

impl BuildStep {
    fn add_rejection(&mut self, why: &str) {
        self.text = format!("{} {why}", self.text);
        self.is_rejection = true;
    }
}

fn describe_event(event: Event, level: &Level, attempt: usize) -> String {
    match event {
        Event::Begun => {
            let profile = cite(level, level.profile.into());
            format!("Attempt {attempt} begins in solid rock, by {profile}.")
        }
        Event::Placed(origin) => format!("Placed {}.", describe_origin(level, origin)),
        Event::Rejected(origin, reason) => {
            let why = mapgen::describe_rejection(level.content(), origin, reason);
            format!("Left out {}: {why}.", describe_origin(level, origin))
        }
        Event::LakeRejected => {
            "Left out a lake: wherever it was tried, it would have parted the floor.".into()
        }
        Event::Lottery(_) => "Each cell has its tickets for the loot; t shows them.".into(),
        Event::Finished(Stage::Proof) => "The level is finished, and proved.".into(),
        Event::Finished(stage) => format!("The {} stage is over.", stage.name()),
    }
}

/// What an origin made, and by which row; that of the profile, if it has none of its own.
pub fn describe_origin(level: &Level, origin: Origin) -> String {
    let what = match origin {
        Origin::Room(_)
        | Origin::Lake(_)
        | Origin::Furnishing(_)
        | Origin::Autogenerator(_)
        | Origin::Machine(_)
        | Origin::Plot(_) => "",
        Origin::Rock => "rock of ",
        Origin::Building => "a room of ",
        Origin::Scenario => "the plot of ",
        Origin::Loop => "a loop of ",
        Origin::Door => "a door of ",
        Origin::CleanUp | Origin::Play => "a mend to ",
        Origin::Bridge(_) => "a bridge over ",
        Origin::Stairs => "stairs of ",
    };
    let row = origin.row().unwrap_or(level.profile.into());
    format!("{what}{}", cite(level, row))
}

/// A row and where it is written: "tile `grass` (tiles/growth.toml:4)".
pub fn cite(level: &Level, row: AnyId) -> String {
    let content = level.content();
    let place = content.place(row);
    let shown = match place.strip_prefix(content.origin()) {
        // A pack of one file leaves only the line number.
        Some(within_pack) if !within_pack.starts_with(':') => {
            within_pack.trim_start_matches(std::path::is_separator)
        }
        _ => &place,
    };
    format!("{} `{}` ({shown})", row.word(), content.info(row).key())
}
