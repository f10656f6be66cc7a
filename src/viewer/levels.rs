//! The map of the run: where the player has been, which stairs are untried, and what each shut gate
//! asks for.

use super::Choice;
use super::describe::{self, fixture_name};
use super::map::fixture_look;
use super::menu::Menu;
use super::screen::{ACCENT, BRIGHT, FAINT, PLAIN, Words};
use crate::content::{Address, StairsKind};
use crate::grid::Pos;
use crate::sim::{Floor, Game, capitalized};

/// Somewhere in a run that can be travelled to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub level: Address,
    /// With none, anywhere on that level will do.
    pub at: Option<Pos>,
}

/// Each level that the player has been on, with what is left open there. A branch comes under the level
/// of its entrance.
pub fn levels<S>(game: &Game<S>, title: &str) -> Menu<Choice> {
    let content = game.scene().content();
    let stairs = game.known_stairs();
    let gates = game.shut_gates();
    let mut menu = Menu::new(title);
    let mut letters = ('a'..='z').chain('A'..='Z');
    for (floor, nesting) in in_order(game) {
        let level = floor.level.address();
        let margin = "  ".repeat(nesting);
        let name = (format!("{margin}{}", capitalized(&level.name(content))), BRIGHT);
        let note = if level == game.address() {
            ("  you are here".into(), ACCENT)
        } else if game.way_to(level).is_none() {
            ("  no known stairs lead there".into(), FAINT)
        } else {
            (String::new(), FAINT)
        };
        menu.add_choice(None, vec![name, note], Choice::Go(Place { level, at: None }));

        let mut add = |at: Pos, rest: Words| {
            let look = fixture_look(floor, at);
            let mut words = vec![(format!("{margin}  {} ", look.glyph), look.color)];
            words.push((fixture_name(floor, at), PLAIN));
            words.extend(rest);
            menu.add_choice(letters.next(), words, Choice::Go(Place { level, at: Some(at) }));
        };
        let gates = Vec::from_iter(gates.iter().filter(|gate| gate.level == level));
        for stairs in stairs.iter().filter(|stairs| stairs.level == level && !stairs.is_tried) {
            if !gates.iter().any(|gate| gate.at == stairs.at) {
                add(
                    stairs.at,
                    vec![
                        (format!(" to {}: ", stairs.to.name(content)), PLAIN),
                        ("untried".into(), ACCENT),
                    ],
                );
            }
        }
        for gate in gates {
            let to = floor.level.exit_at(gate.at).and_then(|exit| exit.to);
            let to = to.map(|to| format!(" to {}", to.name(content))).unwrap_or_default();
            let needs = format!("{to}: {}", describe::need_of(gate, content));
            add(gate.at, vec![(needs, if gate.is_met { ACCENT } else { PLAIN })]);
        }
    }
    let here = Choice::Go(Place { level: game.address(), at: None });
    menu.selecting(|choice| *choice == here)
}

/// The floors that have been visited, each with how many entrances lie between it and the trunk.
fn in_order<S>(game: &Game<S>) -> Vec<(&Floor, usize)> {
    let mut waiting = game.floors();
    let mut ordered = Vec::new();
    // A branch that was jumped into, past its entrance, comes last.
    while let Some(branch) = waiting.first().map(|floor| floor.level.address()) {
        add_branch(&mut waiting, branch, 0, &mut ordered);
    }
    ordered
}

/// Moves the floors of one level's branch to the list, each followed by the branches that it leads to.
fn add_branch<'a>(
    waiting: &mut Vec<&'a Floor>,
    of: Address,
    nesting: usize,
    ordered: &mut Vec<(&'a Floor, usize)>,
) {
    let own =
        Vec::from_iter(waiting.extract_if(.., |floor| floor.level.address().branch == of.branch));
    for floor in own {
        ordered.push((floor, nesting));
        let entrances = floor.level.exits().filter(|exit| exit.kind == StairsKind::Entrance);
        for first in entrances.filter_map(|exit| exit.to) {
            add_branch(waiting, first, nesting + 1, ordered);
        }
    }
}
