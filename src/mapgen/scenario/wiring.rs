//! The wires that join a plot's openers to its gates.
//!
//! Each thing that a player does is one wire: a key turned, a switch worked, the last guard gone. If
//! that alone opens one gate, the wire does so itself. Otherwise the gate has wires of its own, which
//! wait on those.

use super::gates::Gates;
use super::graph::{Gate, PlotGraph};
use super::openers::{Opener, Openers};
use crate::content::{Cue, Id, LockKind, Tile, TokenId, TokenKind};
use crate::grid::Pos;
use crate::level::{Act, Lock, Logic, Trigger, Wire, WireId, WithIds};
use crate::mapgen::{Build, change_at_once};

pub(super) fn wire<'a>(
    build: &mut Build<'a>,
    gates: &mut Gates,
    graph: &PlotGraph<'a>,
    openers: &Openers,
) {
    let mut wirer = Wirer { build, graph, openers: &openers.tokens, events: Vec::new() };
    for token in (0..graph.tokens.len()).map(TokenId) {
        let events = wirer.wire_token(token);
        wirer.events.push(events);
    }
    for (gate, &winch) in graph.gates.iter().zip(&openers.winches) {
        let shut = wirer.shut_tile(gate);
        let wire = wirer.wire_gate(gate, winch, shut);
        let is_open_at_first = gate.conditions() == gate.unless.len();
        let tile = if is_open_at_first { open_tile(wirer.build, shut) } else { shut };
        gates.lay_at_last(&gate.lock.cells, tile);
        wirer.build.level.locks.push(Lock { wire: Some(wire), ..gate.lock.clone() });
    }
}

/// Wires a switch to open some cells, and to do nothing else.
pub(super) fn wire_bulkhead(build: &mut Build, switch: Pos, cells: &[Pos], look: Id<LockKind>) {
    let mut wire = switch_wire(build, switch, look, Outcome::Opens);
    wire.acts.push(change_at_once(open_tile(build, build.content[look].gate), cells));
    build.level.wires.push(wire);
}

struct Wirer<'w, 'a> {
    build: &'w mut Build<'a>,
    graph: &'w PlotGraph<'a>,
    openers: &'w [Opener],
    /// For each token.
    events: Vec<Events>,
}

/// The wires that tell what has been done with a token.
#[derive(Clone, Copy)]
enum Events {
    /// It is used on each gate apart, or on none.
    None,
    /// It has been had, for good.
    Had(WireId),
    Toggled {
        on: WireId,
        off: WireId,
    },
}

/// Whether a deed is sure to open a gate.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Opens,
    MayNotOpen,
}

impl Wirer<'_, '_> {
    fn wire_token(&mut self, id: TokenId) -> Events {
        let opener = &self.openers[id.0];
        let look = self.graph.tokens[id.0].look;
        let gates = self.graph.gates_of(id);
        let is_alone = gates.clone().all(|gate| gate.conditions() == 1);
        let outcome = if is_alone { Outcome::Opens } else { Outcome::MayNotOpen };
        let wire = match (opener.kind, &opener.items[..], &opener.cells[..]) {
            (TokenKind::Key, &[key], _) => {
                let cells = gates.flat_map(|gate| gate.lock.cells.iter().copied()).collect();
                Wire::new(None, Trigger::Key { key, cells }, Vec::new())
            }
            (TokenKind::Switch, _, &[at]) => switch_wire(self.build, at, look, outcome),
            (TokenKind::Guards, _, &[post]) => {
                let trigger = Trigger::On { cue: Cue::Defeated, cells: vec![post] };
                let news = say(self.build, "The last guard is gone", look, outcome);
                Wire::new(None, trigger, vec![news])
            }
            (TokenKind::Toggle, _, cells @ [_, ..]) => return self.wire_toggle(cells, look),
            _ => return Events::None,
        };
        Events::Had(self.add(wire))
    }

    /// Two wires on one cue: the first turns it on, and the second undoes the first.
    fn wire_toggle(&mut self, cells: &[Pos], look: Id<LockKind>) -> Events {
        let content = self.build.content;
        let LockKind { switch, thrown, .. } = *content[look];
        let name = content[switch].name();
        let throw = |news: String, tile| {
            let trigger = Trigger::On { cue: Cue::Bumped, cells: cells.to_vec() };
            Wire::new(
                None,
                trigger,
                vec![Act::Say(news.as_str().into()), change_at_once(tile, cells)],
            )
        };
        let on = self.add(throw(format!("You throw the {name} over, and its gates move."), thrown));
        let logic = Logic { if_fired: vec![on], unless: Vec::new(), resets: vec![on] };
        let back = throw(format!("You throw the {name} back, and its gates move."), switch);
        let off = self.add(Wire { repeats: true, logic, ..back });
        Events::Toggled { on, off }
    }

    /// Adds a gate's own wires, and gives one whose last act opens it.
    fn wire_gate(&mut self, gate: &Gate, winch: Option<Pos>, shut: Id<Tile>) -> WireId {
        let cells = &gate.lock.cells;
        let open = change_at_once(open_tile(self.build, shut), cells);
        let mut test = self.test_of(gate);
        // A winch is worked, or a shared key spent, only once all else is done, and then for good.
        let mut last_deed = None;
        if let (Some(at), Some(winch)) = (winch, gate.winch) {
            let has_shared_key = self.shared_key_of(gate).is_some();
            let outcome = if has_shared_key { Outcome::MayNotOpen } else { Outcome::Opens };
            last_deed = Some(switch_wire(self.build, at, winch.look, outcome));
        }
        if let Some(keys) = self.shared_key_of(gate) {
            let trigger =
                Trigger::Use { items: keys.items.clone(), cells: cells.clone(), is_kept: false };
            if let Some(winch) = last_deed.replace(Wire::new(None, trigger, Vec::new())) {
                test.if_fired.push(self.add(winch));
            }
        }
        if let Some(mut deed) = last_deed {
            deed.acts.push(open);
            return self.add(Wire { logic: test, ..deed });
        }
        let is_toggle = |token: &TokenId| self.openers[token.0].kind == TokenKind::Toggle;
        if gate.needs.iter().chain(&gate.unless).any(is_toggle) {
            return self.wire_toggled_gate(gate, &test, open, shut);
        }
        if let (&[token], &[only]) = (&gate.needs[..], &test.if_fired[..])
            && self.graph.gates_of(token).count() == 1
        {
            self.build.level.wires[only].acts.push(open);
            return only;
        }
        self.add(Wire::new(None, Trigger::All { wires: test.if_fired }, vec![open]))
    }

    /// Which wires must have fired for a gate to open, and which not. Adds one for each tool.
    fn test_of(&mut self, gate: &Gate) -> Logic {
        let mut test = Logic::default();
        for &token in &gate.needs {
            let opener = &self.openers[token.0];
            match self.events[token.0] {
                Events::Had(wire) | Events::Toggled { on: wire, .. } => test.if_fired.push(wire),
                Events::None if opener.kind == TokenKind::Tool => {
                    let items = opener.items.clone();
                    let trigger =
                        Trigger::Use { items, cells: gate.lock.cells.clone(), is_kept: true };
                    test.if_fired.push(self.add(Wire::new(None, trigger, Vec::new())));
                }
                Events::None => {}
            }
        }
        test.unless.extend(self.toggles(&gate.unless).map(|(on, _)| on));
        test
    }

    /// A repeating wire for each event that may open a gate, and one for each that shuts it.
    fn wire_toggled_gate(
        &mut self,
        gate: &Gate,
        test: &Logic,
        open: Act,
        shut: Id<Tile>,
    ) -> WireId {
        let after = |wire, act: &Act| Wire {
            repeats: true,
            ..Wire::new(None, Trigger::After { wire, turns: 0 }, vec![act.clone()])
        };
        let mut opening = test.if_fired.clone();
        opening.extend(self.toggles(&gate.unless).map(|(_, off)| off));
        let mut shutting = test.unless.clone();
        shutting.extend(self.toggles(&gate.needs).map(|(_, off)| off));

        let first = self.build.level.wires.next_id();
        for event in opening {
            self.add(Wire { logic: test.clone(), ..after(event, &open) });
        }
        let shut = change_at_once(shut, &gate.lock.cells);
        for event in shutting {
            self.add(after(event, &shut));
        }
        first
    }

    /// The wires that turn each of some tokens on and off, as far as they are toggles.
    fn toggles(&self, tokens: &[TokenId]) -> impl Iterator<Item = (WireId, WireId)> {
        tokens.iter().filter_map(|token| match self.events[token.0] {
            Events::Toggled { on, off } => Some((on, off)),
            Events::None | Events::Had(_) => None,
        })
    }

    fn shared_key_of(&self, gate: &Gate) -> Option<&Opener> {
        let mut openers = gate.needs.iter().map(|token| &self.openers[token.0]);
        openers.find(|opener| opener.kind == TokenKind::SharedKey)
    }

    /// A gate looks like the door of the first item that it needs, or else like what else opens it.
    fn shut_tile(&self, gate: &Gate) -> Id<Tile> {
        let content = self.build.content;
        let look = |token: &TokenId| &content[self.graph.tokens[token.0].look];
        let is_item = |token: &&TokenId| !self.openers[token.0].items.is_empty();
        let door = gate.needs.iter().find(is_item).map(|token| look(token).door);
        let first = gate.needs.iter().chain(&gate.unless).next().map(|token| look(token).gate);
        let winched = gate.winch.map(|winch| content[winch.look].gate);
        door.or(first).or(winched).expect("a gate hangs on something")
    }

    fn add(&mut self, wire: Wire) -> WireId {
        let id = self.build.level.wires.next_id();
        self.build.level.wires.push(wire);
        id
    }
}

fn switch_wire(build: &Build, at: Pos, look: Id<LockKind>, outcome: Outcome) -> Wire {
    let lock = &build.content[look];
    let deed = format!("You work the {}", build.content[lock.switch].name());
    let acts = vec![say(build, &deed, look, outcome), change_at_once(lock.thrown, &[at])];
    Wire::new(None, Trigger::On { cue: Cue::Bumped, cells: vec![at] }, acts)
}

/// Tells of a deed, and of what it does to the gate of a lock.
fn say(build: &Build, deed: &str, look: Id<LockKind>, outcome: Outcome) -> Act {
    let news = match outcome {
        Outcome::Opens => {
            format!("{deed}, and the {} opens.", build.content[build.content[look].gate].name())
        }
        Outcome::MayNotOpen => format!("{deed}, and somewhere a bolt slides back."),
    };
    Act::Say(news.as_str().into())
}

fn open_tile(build: &Build, shut: Id<Tile>) -> Id<Tile> {
    build.content[shut].opens_to.unwrap_or(build.profile.tiles.floor)
}
