//! Patches: cells that a group's rules change alike, so that one small number tells what they all are.

use super::rules::{Rule, Source};
use super::{Bits, Unit};
use crate::content::{Content, Layer, Mechanic, Property, Traits};
use crate::grid::{Mask, Pos};
use crate::level::{Cell, Level, Trigger};
use crate::reach::outcome::ChangeKind;
use crate::reach::{Fault, FaultKind};
use crate::rules;

/// A patch has one of this many forms, and a word has room for this many patches.
pub(super) const FORMS: usize = 16;
pub(super) const MOST_PATCHES: usize = 48;
/// The form of a patch that two changes ran over at once. Any cell of it may be either.
pub(super) const MIXED: u8 = FORMS as u8 - 1;

/// Cells that begin alike, and are changed alike.
pub(super) struct Patch {
    pub cells: Mask,
    /// What its cells may become, beginning with what they are.
    pub forms: Vec<Form>,
    /// The rules that change it.
    pub shifts: Vec<Shift>,
    /// The rules that are set off by a step onto it, or that keep striking it.
    pub guards: Bits,
}

/// One thing that a patch may be.
#[derive(Clone, Copy)]
pub(super) struct Form {
    pub cell: Cell,
    pub grade: Grade,
    pub is_pit: bool,
    pub is_solid: bool,
    pub is_stand: bool,
    pub is_disguised: bool,
}

/// How far a cell can be counted on, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grade {
    /// Safe ground.
    Sure,
    /// Someone who is cut off can get out by it: a secret door, or deep water.
    Escape,
    /// It may be passed, and may not: a bridge that can burn, or another machine's gate.
    Maybe,
    /// It can be flown over, or thrown across.
    Air,
    Wall,
}

/// What one rule does to a patch.
pub(super) struct Shift {
    pub rule: usize,
    /// For each form, the one that it ends as.
    pub ends_as: [u8; FORMS],
    /// The best that it may be while the change is under way.
    pub best_meanwhile: Grade,
}

/// One rule's bearing on one cell.
#[derive(Clone, Copy)]
struct Entry {
    at: Pos,
    rule: usize,
    turn: u32,
    /// None if the rule only guards the cell.
    change: Option<ChangeKind>,
}

/// The patches of some rules. Each rule is told which it changes. Cells that are always `menaced` are
/// never counted on, and need none.
pub(super) fn of(
    level: &Level,
    unit: &Unit,
    menaced: &[Pos],
    rules: &mut [Rule],
) -> Result<Vec<Patch>, Fault> {
    let mut entries = entries(level, rules);
    let counted = !Mask::over(unit.window).like(menaced.iter().copied());
    entries.retain(|entry| counted.has(entry.at));
    entries.sort_by_key(|entry| (entry.at.x, entry.at.y, entry.rule, entry.turn));
    // For each kind of cell that has been met: its entries, and its patch unless it needs none.
    let mut kinds: Vec<(&[Entry], Option<usize>)> = Vec::new();
    let mut patches: Vec<Patch> = Vec::new();
    for own in entries.chunk_by(|a, b| a.at == b.at) {
        let patch = match kinds.iter().find(|(other, _)| are_alike(level, own, other)) {
            Some(&(_, patch)) => patch,
            None => {
                let patch = Patch::new(level, unit, own)?.map(|patch| {
                    patches.push(patch);
                    patches.len() - 1
                });
                kinds.push((own, patch));
                patch
            }
        };
        if let Some(patch) = patch {
            patches[patch].cells.insert(own[0].at);
        }
    }
    if patches.len() > MOST_PATCHES {
        return Err(FaultKind::TooIntricate.at(unit.at));
    }
    for (nth, patch) in patches.iter().enumerate() {
        for shift in &patch.shifts {
            rules[shift.rule].patches.insert(nth);
        }
    }
    Ok(patches)
}

fn entries(level: &Level, rules: &[Rule]) -> Vec<Entry> {
    let mut entries = Vec::with_capacity(rules.iter().map(|rule| rule.changes.len() + 1).sum());
    for (nth, rule) in rules.iter().enumerate() {
        let entry = |at, turn, change| Entry { at, rule: nth, turn, change };
        entries.extend(rule.changes.iter().map(|it| entry(it.at, it.turn, Some(it.kind))));
        let Source::Wire(id) = rule.source else { continue };
        let trigger = &level.wires[id].trigger;
        if trigger.is_underfoot() && rules::is_momentous(level, id) {
            entries.extend(trigger.cells().iter().map(|&at| entry(at, 0, None)));
        } else if matches!(trigger, Trigger::Every { .. }) && !level.wires[id].logic.is_empty() {
            entries.extend(rules::menace(level, id).into_iter().map(|at| entry(at, 0, None)));
        }
    }
    entries
}

/// Whether two cells, each with its entries, will always be the same to walk on.
fn are_alike(level: &Level, one: &[Entry], other: &[Entry]) -> bool {
    let bearing = |entry: &Entry| (entry.rule, entry.change);
    if !one.iter().map(bearing).eq(other.iter().map(bearing)) {
        return false;
    }
    let [first, second] = [one, other].map(|entries| level.terrain.cell(entries[0].at));
    let burns = || one.iter().any(|entry| entry.change == Some(ChangeKind::Burn));
    let differ_only_on_top = || {
        [Layer::Ground, Layer::Liquid].iter().all(|&layer| first.tile(layer) == second.tile(layer))
            && !(first.traits() ^ second.traits()).intersects(Traits::UNSAFE)
    };
    first == second || (differ_only_on_top() && !burns())
}

impl Patch {
    /// The patch of a cell with these entries, as yet with no cells. None if nothing that the rules
    /// do to it matters.
    fn new(level: &Level, unit: &Unit, entries: &[Entry]) -> Result<Option<Patch>, Fault> {
        let content = level.content();
        let mut forms = vec![Form::of(content, *level.terrain.cell(entries[0].at))];
        let of_each_rule = || {
            let runs = entries.chunk_by(|a, b| a.rule == b.rule);
            runs.filter(|run| run.iter().any(|entry| entry.change.is_some()))
        };
        let unchanged = |run: &[Entry]| Shift {
            rule: run[0].rule,
            ends_as: [MIXED; FORMS],
            best_meanwhile: Grade::Wall,
        };
        let mut shifts: Vec<_> = of_each_rule().map(unchanged).collect();
        let mut nth = 0;
        while let Some(&form) = forms.get(nth) {
            for (shift, run) in shifts.iter_mut().zip(of_each_rule()) {
                let mut end = form;
                for change in run.iter().filter_map(|entry| entry.change) {
                    end = Form::of(content, change.applied(content, end.cell));
                    shift.best_meanwhile = shift.best_meanwhile.min(end.grade);
                }
                let known = forms.iter().position(|other| other.cell == end.cell);
                shift.ends_as[nth] = known.unwrap_or(forms.len()) as u8;
                if known.is_none() {
                    forms.push(end);
                }
            }
            if forms.len() > usize::from(MIXED) {
                return Err(FaultKind::TooIntricate.at(entries[0].at));
            }
            nth += 1;
        }
        let guards: Bits =
            entries.iter().filter(|it| it.change.is_none()).map(|it| it.rule).collect();
        let changes_and_back = entries.len() > 1 && has_a_fleeting_form(content, forms[0], entries);
        let matters =
            !guards.is_empty() || changes_and_back || forms.iter().any(|it| !it.is_like(forms[0]));
        Ok(matters.then(|| Patch { cells: Mask::over(unit.window), forms, shifts, guards }))
    }

    /// What it is in one of its forms; none if that is [`MIXED`].
    pub fn form(&self, nth: u8) -> Option<&Form> {
        self.forms.get(usize::from(nth))
    }
}

/// Whether a cell is ever unlike itself while a rule is at work on it.
fn has_a_fleeting_form(content: &Content, first: Form, entries: &[Entry]) -> bool {
    let mut changes = entries.iter().filter_map(|entry| entry.change);
    changes.any(|change| !Form::of(content, change.applied(content, first.cell)).is_like(first))
}

impl Form {
    pub fn of(content: &Content, cell: Cell) -> Form {
        let traits = cell.traits();
        let is_solid = traits.contains(Traits::SOLID);
        let tiles = || cell.tiles().map(|tile| &content[tile]);
        Form {
            cell,
            grade: Grade::of(content, traits),
            is_pit: rules::is_pit(content, &cell),
            is_solid,
            is_stand: is_solid && tiles().any(|tile| tile.is(Property::Stand)),
            is_disguised: is_solid && tiles().any(|tile| tile.disguise.is_some()),
        }
    }

    fn is_like(self, other: Form) -> bool {
        let bearing = |it: Form| (it.grade, it.is_pit, it.is_solid, it.is_stand, it.is_disguised);
        bearing(self) == bearing(other)
    }
}

impl Grade {
    pub fn of(content: &Content, traits: Traits) -> Grade {
        let obstacles = traits & Traits::UNSAFE;
        if obstacles.is_empty() {
            Grade::Sure
        } else if traits.contains(Traits::SECRET)
            || (obstacles == Traits::DEEP && content.pack.supports(Mechanic::Swimming))
        {
            Grade::Escape
        } else if obstacles == Traits::FRAIL || traits.contains(Traits::MAY_OPEN) {
            Grade::Maybe
        } else if obstacles.intersects(Traits::SOLID | Traits::STAIRS) {
            Grade::Wall
        } else {
            Grade::Air
        }
    }
}
