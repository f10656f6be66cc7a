//! What the saboteur found, in words and as a run file.

use super::deed::Deed;
use super::playthrough::{Move, Pace, Playthrough};
use crate::content::{AnyId, Id, ItemKind};
use crate::grid::Pos;
use crate::level::{ItemId, Level};
use crate::sim::Ending;
use std::fmt;

/// A finding's words tell of no more deeds than the last so many.
const MOST_DEEDS_TOLD: usize = 8;

/// A level that can be spoiled, and how.
#[derive(Clone, Debug, thiserror::Error)]
pub struct Finding {
    /// What is wrong at the end.
    pub kind: FindingKind,
    /// What the player did, deed by deed: "take the iron key at 12,5".
    pub deeds: Vec<String>,
    /// The rows that had a part in it, those of the last deed first.
    pub rows: Vec<AnyId>,
    outcome: String,
    #[cfg_attr(not(feature = "viewer"), expect(dead_code, reason = "only a run file shows them"))]
    moves: Vec<Move>,
}

/// What is wrong with a spoiled level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FindingKind {
    /// The player can get to neither stairs.
    Stranded,
    /// The player cannot get to the stairs down.
    NoWayDown,
    /// The player cannot get back to the stairs up.
    NoWayUp,
    /// A key or the goal cannot be had.
    ItemLost(ItemId),
    /// A fair player dies of the level's rules.
    Deadly,
    /// Whoever lifts some prize dies of it, whatever they do next.
    DeadlyPrize,
    /// The player got round the lock at this place in [`Level::locks`].
    LockBypassed(usize),
}

/// A run with no goal, in a pack that names one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no level of this run has the {name}, so it cannot be won")]
pub struct MissingGoal {
    /// What players call the goal.
    pub name: String,
}

impl Finding {
    pub(super) fn new(level: &Level, run: &Playthrough, kind: FindingKind) -> Finding {
        let start = Playthrough::new(level, Pace::Walking);
        Finding {
            kind,
            deeds: run.deeds.iter().map(|&deed| describe(&start, deed)).collect(),
            rows: rows(level, run, kind),
            outcome: outcome(level, run, kind),
            moves: run.moves.clone(),
        }
    }

    /// The bytes of a run file that shows it, given the level that it was found on.
    #[cfg(feature = "viewer")]
    pub fn run_file(&self, level: &Level) -> Vec<u8> {
        use crate::run::{Recorder, World};
        let mut game = super::playthrough::start(World::from(level.clone()), level);
        let mut recorder = Recorder::marked(&game);
        for &step in &self.moves {
            step.make(&mut game);
            match step {
                Move::Command(command) => recorder.record(command, &game),
                Move::Feed | Move::Heal | Move::ClimbIn | Move::FallIn(_) => recorder.cut(&game),
            }
        }
        recorder.snapshot(&game);
        recorder.bytes().to_vec()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.outcome)?;
        let untold = self.deeds.len().saturating_sub(MOST_DEEDS_TOLD);
        if !self.deeds.is_empty() {
            let start = if untold > 0 { "…; " } else { "" };
            write!(f, ", after this: {start}{}", self.deeds[untold..].join("; "))?;
        }
        Ok(())
    }
}

fn outcome(level: &Level, run: &Playthrough, kind: FindingKind) -> String {
    match kind {
        FindingKind::Stranded => format!("the player is stranded at {}", run.here()),
        FindingKind::NoWayDown => "the stairs down cannot be reached".into(),
        FindingKind::NoWayUp => "the stairs up cannot be reached".into(),
        FindingKind::ItemLost(item) => {
            format!("the {} cannot be had", level.label(item).name(level.content()))
        }
        FindingKind::Deadly => match &run.scene().ending {
            Some(Ending::Died(cause)) => {
                format!("a fair player cannot get through alive ({cause})")
            }
            _ => "a fair player cannot get through alive".into(),
        },
        FindingKind::DeadlyPrize => "the player dies, whatever they do".into(),
        FindingKind::LockBypassed(nth) => {
            let lock = &level.locks[nth];
            let gate = lock.cells.first().copied().unwrap_or(lock.behind);
            format!("the player is behind {}, which is still shut", cell(level, gate))
        }
    }
}

/// "the lever at 12,5".
fn cell(level: &Level, at: Pos) -> String {
    format!("the {} at {at}", level.content()[level.terrain.cell(at).top()].name())
}

/// A deed in words, with things named as they were at the start.
fn describe(start: &Playthrough, deed: Deed) -> String {
    let level = start.level();
    let creature = |id| {
        start.floor().crowd.get(id).map_or("newcomer".into(), |it| it.monster.name(level.content()))
    };
    let content = level.content();
    let name = |kind: Id<ItemKind>| content[kind].name();
    match deed {
        Deed::Reach(stairs) => format!("go to {}", cell(level, stairs)),
        Deed::Tread(at) => format!("go to {}", cell(level, at)),
        Deed::Bump { at, .. } => format!("walk into {}", cell(level, at)),
        Deed::Search(at) => format!("search at {at}"),
        Deed::Take(item) => format!("take the {}", level.label(item).name(content)),
        Deed::PutBack(at) => format!("put it back on {}", cell(level, at)),
        Deed::Slay(id) => format!("kill the {}", creature(id)),
        Deed::Lead(plate) => format!("lead the guardian to {}", cell(level, plate)),
        Deed::Throw(kind, at) => format!("throw the {} at {}", name(kind), cell(level, at)),
        Deed::Zap(kind, at) => format!("zap the {} at {}", name(kind), cell(level, at)),
        Deed::Apply(kind, at) => format!("use the {} near {at}", name(kind)),
        Deed::Wait | Deed::Linger(_) => "wait".into(),
        Deed::Shelter => "run for the stairs".into(),
        Deed::Jump => "jump into a pit, and climb back".into(),
        Deed::Startle(id) => format!("chase the {}", creature(id)),
        Deed::Drop(kind) => format!("drop the {}", name(kind)),
        Deed::Conjure(kind) => format!("be given the {}", name(kind)),
        Deed::Trespass(at) => format!("wade to {at}"),
        Deed::GetRound(nth) => {
            format!("walk, swim, wade or knock a way to {}", level.locks[nth].behind)
        }
        Deed::ClimbIn => "climb in from below".into(),
        Deed::FallIn(toward) => format!("fall in near {toward}"),
    }
}

/// The rows of the monsters that are walls, of what was lost, and of what each deed used or was done to, latest first.
fn rows(level: &Level, run: &Playthrough, kind: FindingKind) -> Vec<AnyId> {
    let mut rows = Vec::new();
    let add_cell = |rows: &mut Vec<AnyId>, at: Pos| {
        rows.extend(level.machine_at(at).map(|id| AnyId::from(level.machines[id].kind)));
        rows.extend(level.terrain.cell(at).tiles().map(AnyId::from));
    };
    let walls = run.floor().crowd.iter().filter(|it| super::ways::is_a_wall(level.content(), it));
    rows.extend(walls.map(|wall| AnyId::from(wall.monster.kind)));
    if let FindingKind::ItemLost(item) = kind {
        add_cell(&mut rows, level.items[item].at);
    }
    add_cell(&mut rows, run.here());
    for &deed in run.deeds.iter().rev() {
        match deed {
            Deed::Tread(at)
            | Deed::Bump { at, .. }
            | Deed::Search(at)
            | Deed::PutBack(at)
            | Deed::Lead(at) => add_cell(&mut rows, at),
            Deed::Take(item) => add_cell(&mut rows, level.items[item].at),
            Deed::Throw(kind, at) | Deed::Zap(kind, at) | Deed::Apply(kind, at) => {
                rows.push(kind.into());
                add_cell(&mut rows, at);
            }
            _ => {}
        }
    }
    rows
}
