//! The keys of the game, what each does, and the help that lists them.

use crate::content::StairsKind;
use crate::sim::{Cheat, Command};
use crate::viewer::Key;
use crate::viewer::pack::Verb;
use crate::viewer::panels::HelpColumn;

/// What a key asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyAction {
    Play(Command),
    /// To take stairs of the first kind, or else of the second.
    Stairs([StairsKind; 2]),
    Levels,
    GoOn,
    Explore,
    Recover,
    Look,
    LookAtNext,
    Yourself,
    Discoveries,
    ShowStealth,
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

/// Something that is answered by typing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Seed,
    Depth,
    Name,
}

/// Keys with spaces between them, their action, and their line in the help.
type Binding = (&'static str, KeyAction, &'static str);

pub const PLAYERS: &[Binding] = &[
    ("x", KeyAction::Explore, "explore; then find a task"),
    (">", KeyAction::Stairs([StairsKind::Down, StairsKind::Entrance]), "go to the stairs down"),
    ("<", KeyAction::Stairs([StairsKind::Up, StairsKind::Portal]), "go to the stairs up"),
    ("m", KeyAction::Levels, "levels, stairs and gates"),
    ("G", KeyAction::GoOn, "go on with a journey"),
    ("; /", KeyAction::Look, "look; Tab: the next thing"),
    ("s", KeyAction::Play(Command::Search), "search for doors and traps"),
    ("z . 5", KeyAction::Play(Command::Rest), "rest a turn"),
    ("Z", KeyAction::Recover, "rest until healed"),
    ("g ,", KeyAction::Play(Command::Take), "take what lies here"),
    ("i", KeyAction::Choose(Verb::Look), "look in your pack"),
    ("a", KeyAction::Choose(Verb::Apply), "eat, drink, read or aim"),
    ("e", KeyAction::Choose(Verb::Equip), "wear, wield or put away"),
    ("t", KeyAction::Choose(Verb::Throw), "throw"),
    ("d", KeyAction::Choose(Verb::Drop), "put down"),
    ("c", KeyAction::Yourself, "your figures and states"),
    ("\\", KeyAction::Discoveries, "the kinds you have learnt"),
    ("v", KeyAction::ShowStealth, "show where you are noticed"),
    ("M", KeyAction::Messages, "earlier messages"),
];

/// Those that see to the run file.
pub const KEEPERS: &[Binding] = &[
    ("~", KeyAction::ShowSeed, "the seed and the run file"),
    ("S", KeyAction::Save, "save now"),
    ("Q", KeyAction::Quit, "save and quit"),
];

/// Those that mark a run, or leave it for another. `--strict` turns them off. None may be a symbol
/// that Shift and a digit type, since players run with those.
pub const DESIGNERS: &[Binding] = &[
    ("r", KeyAction::Play(Command::Cheat(Cheat::Reveal)), "reveal the map and all items"),
    ("F", KeyAction::Play(Command::Cheat(Cheat::Unharm)), "feel no harm, or feel it"),
    ("T", KeyAction::Teleport, "teleport"),
    ("P", KeyAction::Ask(Question::Name), "place a tile, item, monster"),
    ("-", KeyAction::Undo, "undo"),
    ("w", KeyAction::ShowWalkthrough, "show the walkthrough"),
    ("W", KeyAction::FollowWalkthrough, "follow the walkthrough"),
    ("]", KeyAction::Depth(1), "jump a depth down"),
    ("[", KeyAction::Depth(-1), "jump a depth up"),
    ("D", KeyAction::Ask(Question::Depth), "jump to any depth"),
    ("}", KeyAction::Seed(1), "next seed"),
    ("{", KeyAction::Seed(-1), "previous seed"),
    ("C", KeyAction::Ask(Question::Seed), "type a seed or its code"),
    ("R", KeyAction::Seed(0), "start this seed again"),
];

/// What a key does for any player.
pub fn players(key: Key) -> Option<KeyAction> {
    if let Some(step) = key.step() {
        return Some(KeyAction::Play(Command::Step(step)));
    }
    match key {
        Key::Char('?') => Some(KeyAction::Help),
        Key::Enter => Some(KeyAction::Look),
        Key::Tab | Key::BackTab => Some(KeyAction::LookAtNext),
        _ => bound_action(PLAYERS, key).or_else(|| bound_action(KEEPERS, key)),
    }
}

/// What a key does for a designer, besides.
pub fn designers(key: Key) -> Option<KeyAction> {
    bound_action(DESIGNERS, key)
}

fn bound_action(bindings: &[Binding], key: Key) -> Option<KeyAction> {
    let Key::Char(typed) = key else { return None };
    let is_bound = |keys: &str| keys.split(' ').any(|own| own.starts_with(typed));
    bindings.iter().find(|(keys, ..)| is_bound(keys)).map(|&(_, action, _)| action)
}

/// The help, with the designer's keys.
pub fn help() -> [HelpColumn; 2] {
    let mut lines = help_lines(DESIGNERS);
    lines.extend([("", ""), ("", "These do not:"), MOUSE_HELP]);
    lines.extend(help_lines(KEEPERS));
    [players_help(), HelpColumn { heading: "Designing: these mark the run", lines }]
}

/// The help of a strict game.
pub fn strict_help() -> [HelpColumn; 2] {
    let lines = [vec![MOUSE_HELP], help_lines(KEEPERS)].concat();
    [players_help(), HelpColumn { heading: "Pointing and saving", lines }]
}

const MOUSE_HELP: (&str, &str) = ("Mouse", "point to look, click to go");

fn players_help() -> HelpColumn {
    let mut lines = vec![("arrows", "or hjklyubn: walk; Shift runs")];
    lines.extend(help_lines(PLAYERS));
    HelpColumn { heading: "Playing", lines }
}

fn help_lines(bindings: &[Binding]) -> Vec<(&'static str, &'static str)> {
    bindings.iter().map(|&(keys, _, text)| (keys, text)).collect()
}
