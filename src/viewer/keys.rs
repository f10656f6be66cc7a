//! Keys, what each does, and the help that lists them.

use crate::grid::Pos;
use crate::sim::Command;

/// A key press, from either presenter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    /// An arrow, or a key that stands for a diagonal.
    Arrow(Pos),
    Enter,
    Backspace,
    Escape,
    /// Ctrl-C, a signal, or the window's close button.
    Interrupt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Play(Command),
    Travel { down: bool },
    Choose(Verb),
    Reveal,
    Unharm,
    Depth(i8),
    Seed(i64),
    AskSeed,
    ShowSeed,
    Help,
    Quit,
}

/// What is to be done with an item from the pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Look,
    Apply,
    Drop,
    Throw,
}

/// The keys for each of [`Pos::STEPS`].
const STEP_KEYS: [&str; 8] = ["k8", "l6", "j2", "h4", "u9", "n3", "b1", "y7"];

/// Keys, their action, and their line in the help.
pub const BINDINGS: &[(&str, Action, &str)] = &[
    (">", Action::Travel { down: true }, "go to the stairs down"),
    ("<", Action::Travel { down: false }, "go to the stairs up"),
    ("s", Action::Play(Command::Search), "search for doors and traps"),
    ("z.5", Action::Play(Command::Rest), "rest"),
    ("g,", Action::Play(Command::Take), "take what lies here"),
    ("i", Action::Choose(Verb::Look), "look in your pack"),
    ("a", Action::Choose(Verb::Apply), "use an item"),
    ("t", Action::Choose(Verb::Throw), "throw an item"),
    ("d", Action::Choose(Verb::Drop), "put an item down"),
    ("Q", Action::Quit, "quit"),
    ("?", Action::Help, "this help"),
    ("~", Action::ShowSeed, "show the seed and its source"),
    ("!", Action::Unharm, "take no harm, or take it"),
    ("R", Action::Seed(0), "start this seed again"),
    ("r", Action::Reveal, "reveal or hide the map"),
    ("]", Action::Depth(1), "jump a depth down"),
    ("[", Action::Depth(-1), "jump a depth up"),
    ("}", Action::Seed(1), "next seed"),
    ("{", Action::Seed(-1), "previous seed"),
    ("#", Action::AskSeed, "type a seed"),
];

pub fn action(key: Key) -> Option<Action> {
    let step = |step| Action::Play(Command::Step(step));
    match key {
        Key::Arrow(way) => Some(step(way)),
        Key::Char(c) => {
            let steps = STEP_KEYS.into_iter().zip(Pos::STEPS.map(step));
            let others = BINDINGS.iter().map(|&(keys, action, _)| (keys, action));
            steps.chain(others).find(|(keys, _)| keys.contains(c)).map(|(_, action)| action)
        }
        _ => None,
    }
}
