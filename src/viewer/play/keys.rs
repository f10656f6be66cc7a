//! The keys of the game, what each does, and the help that lists them.

use crate::sim::{Cheat, Command};
use crate::viewer::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Play(Command),
    Stairs { down: bool },
    Explore,
    Recover,
    Look,
    Choose(Verb),
    Messages,
    ShowSeed,
    Help,
    Save,
    Quit,
    Teleport,
    Ask(Question),
    Depth(i8),
    Seed(i64),
    Undo,
    ShowWalkthrough,
    FollowWalkthrough,
}

/// What is to be done with an item from the pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Look,
    Apply,
    Equip,
    Drop,
    Throw,
    /// Have the item in this place used on it.
    Receive(usize),
}

/// Something that is answered by typing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Seed,
    Depth,
    Name,
}

/// Keys, their action, and their line in the help.
type Binding = (&'static str, Action, &'static str);

pub const PLAYERS: &[Binding] = &[
    ("x", Action::Explore, "explore"),
    (">", Action::Stairs { down: true }, "go to the stairs down"),
    ("<", Action::Stairs { down: false }, "go to the stairs up"),
    ("; /", Action::Look, "look; Enter goes there"),
    ("s", Action::Play(Command::Search), "search for doors and traps"),
    ("z . 5", Action::Play(Command::Rest), "rest a turn"),
    ("Z", Action::Recover, "rest until healed"),
    ("g ,", Action::Play(Command::Take), "take what lies here"),
    ("i", Action::Choose(Verb::Look), "look in your pack"),
    ("a", Action::Choose(Verb::Apply), "eat, drink, read or aim"),
    ("e", Action::Choose(Verb::Equip), "wear, wield or put away"),
    ("t", Action::Choose(Verb::Throw), "throw"),
    ("d", Action::Choose(Verb::Drop), "put down"),
    ("M", Action::Messages, "earlier messages"),
    ("~", Action::ShowSeed, "the seed and the run file"),
    ("S", Action::Save, "save now"),
    ("Q", Action::Quit, "save and quit"),
];

/// Those that mark a run, or leave it for another. `--strict` turns them off.
pub const DESIGNERS: &[Binding] = &[
    ("r", Action::Play(Command::Cheat(Cheat::Reveal)), "reveal or hide the map"),
    ("!", Action::Play(Command::Cheat(Cheat::Unharm)), "take no harm, or take it"),
    ("T", Action::Teleport, "teleport"),
    ("P", Action::Ask(Question::Name), "place a tile, item, monster"),
    ("-", Action::Undo, "undo"),
    ("w", Action::ShowWalkthrough, "show the walkthrough"),
    ("W", Action::FollowWalkthrough, "follow the walkthrough"),
    ("]", Action::Depth(1), "jump a depth down"),
    ("[", Action::Depth(-1), "jump a depth up"),
    ("D", Action::Ask(Question::Depth), "jump to any depth"),
    ("}", Action::Seed(1), "next seed"),
    ("{", Action::Seed(-1), "previous seed"),
    ("#", Action::Ask(Question::Seed), "type a seed"),
    ("R", Action::Seed(0), "start this seed again"),
];

fn bound(bindings: &[Binding], key: Key) -> Option<Action> {
    let Key::Char(c) = key else { return None };
    bindings.iter().find(|(keys, ..)| c != ' ' && keys.contains(c)).map(|&(_, action, _)| action)
}

pub fn players(key: Key) -> Option<Action> {
    match key {
        Key::Char('?') => Some(Action::Help),
        Key::Tab | Key::Enter => Some(Action::Look),
        _ => key.step().map(|step| Action::Play(Command::Step(step))).or(bound(PLAYERS, key)),
    }
}

pub fn designers(key: Key) -> Option<Action> {
    bound(DESIGNERS, key)
}

/// The two columns of the help.
pub fn help(is_strict: bool) -> [(&'static str, Vec<(&'static str, &'static str)>); 2] {
    let lines = |bindings: &'static [Binding]| bindings.iter().map(|&(keys, _, text)| (keys, text));
    let walking = [("hjklyubn", "walk, strike, use; or arrows"), ("Shift", "with those, run")];
    let mouse = [("", ""), ("Mouse", "point to look, click to go")];
    let designers = lines(DESIGNERS).filter(|_| !is_strict).chain(mouse).collect();
    [
        ("Playing", walking.into_iter().chain(lines(PLAYERS)).collect()),
        (if is_strict { "Pointing" } else { "Designing: these mark the run" }, designers),
    ]
}
