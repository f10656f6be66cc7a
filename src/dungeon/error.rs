//! Why an attempt at a level was thrown away, and why there is no level at all.

use super::ATTEMPTS;
use crate::content::{Address, Content};
use crate::grid::Size;
use crate::mapgen::{Reason, Stage};
use crate::reach::Fault;

/// Why there is no level. It prints as its cause, and [`Error::mend`] says what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The dungeon is not that deep.
    #[error("there is no depth {depth}: this dungeon goes from 1 to {last}")]
    NoSuchDepth {
        /// The depth that was asked for.
        depth: u8,
        /// The deepest that there is.
        last: u8,
    },
    /// The run lacks a branch, or has a shorter one.
    #[error("there is no {branch}:{depth}: {}", length_of(branch, *last))]
    NoSuchLevel {
        /// The name of its row.
        branch: String,
        /// The depth in it that was asked for.
        depth: u8,
        /// The deepest that this run has; 0 for none.
        last: u8,
    },
    /// The options ask for a map that is too small or too large.
    #[error(
        "a map of {size} is not between this pack's least, {least}, and {0}x{0}",
        Size::LONGEST
    )]
    BadSize {
        /// The size that was asked for.
        size: Size,
        /// The pack's least.
        least: Size,
    },
    /// The options force a layout that no level of the pack can have.
    #[error("this pack has no profile with that layout")]
    NoSuchLayout,
    /// The options force a layout, and a profile that has another.
    #[error("profile `{profile}` does not have that layout")]
    OtherLayout {
        /// The name of its row.
        profile: String,
    },
    /// The options force a plot that the pack's `mechanics` rule out.
    #[error("plot `{plot}` needs a mechanic that this pack does not list")]
    UnsupportedPlot {
        /// The name of its row.
        plot: String,
    },
    /// The options force a machine that nothing can bring onto a level.
    #[error(
        "machine `{machine}` cannot stand alone, and no machine, plot or scenario here sends for it"
    )]
    Unwanted {
        /// The name of its row.
        machine: String,
    },
    /// The options force a machine that the pack's `mechanics` rule out.
    #[error("machine `{machine}` needs a mechanic that this pack does not list")]
    Unsupported {
        /// The name of its row.
        machine: String,
    },
    /// Every attempt at the level failed.
    #[error("depth {level} could not be built in {ATTEMPTS} attempts; most often, {why}")]
    Unbuildable {
        /// The level.
        address: Address,
        /// The same as it is typed.
        level: String,
        /// How most of them failed.
        commonest: FailedAttempt,
        /// The same in words, with the names of any rows.
        why: String,
    },
}

fn length_of(branch: &str, last: u8) -> String {
    match last {
        0 => format!("this seed's run has no `{branch}`"),
        _ => format!("in this seed's run it goes from 1 to {last}"),
    }
}

impl Error {
    /// What to do about it.
    pub fn mend(&self) -> &'static str {
        match self {
            Error::NoSuchDepth { .. } => "ask for one of the pack's depths",
            Error::NoSuchLevel { .. } => {
                "try another seed; `undercroft find` takes a branch's name"
            }
            Error::BadSize { .. } => "ask for a size between those two",
            Error::NoSuchLayout => "give a profile that `layout`, and a `weight` at some depth",
            Error::Unwanted { .. } => "name its role in a `hand_to`, a `door` or a place of a plot",
            Error::OtherLayout { .. } => "force the profile or the layout, and not both",
            Error::Unsupported { .. } | Error::UnsupportedPlot { .. } => {
                "add what it needs to the pack's `mechanics`"
            }
            Error::Unbuildable { .. } => "check the content, which names the row at fault",
        }
    }
}

/// Why one attempt at a level was thrown away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailedAttempt {
    /// A stage could not place what it must.
    Stage(Stage, Reason),
    /// The proof refused the level.
    Proof(Fault),
}

impl FailedAttempt {
    /// In words, naming the row if there is one.
    pub fn describe(&self, content: &Content) -> String {
        match *self {
            FailedAttempt::Proof(fault) => format!("the proof found that {fault}"),
            FailedAttempt::Stage(_, Reason::Vault(machine, cause)) => {
                format!("machine `{}` could not be placed: {cause}", content[machine].key())
            }
            FailedAttempt::Stage(_, Reason::Plot(plot, cause)) => {
                format!("plot `{}` could not be built, as {cause}", content[plot].key())
            }
            FailedAttempt::Stage(_, Reason::Quota(quota, _)) => {
                format!("quota `{}` asked for more machines than fit", content[quota].key())
            }
            FailedAttempt::Stage(stage, reason) => {
                format!("the {} stage could not place something: {}", stage.name(), reason.cause())
            }
        }
    }

    /// As [`FailedAttempt::describe`], without the cell where it showed.
    pub fn cause(&self, content: &Content) -> String {
        match self {
            FailedAttempt::Proof(fault) => format!("the proof found that {}", fault.kind),
            FailedAttempt::Stage(..) => self.describe(content),
        }
    }

    /// Whether the two have one cause, wherever it showed.
    pub fn is_like(&self, other: &FailedAttempt) -> bool {
        match (self, other) {
            (FailedAttempt::Proof(a), FailedAttempt::Proof(b)) => a.kind == b.kind,
            _ => self == other,
        }
    }
}
