//! Turning a machine's rules into wires. A rule is one wire, and one more if it can be undone. One
//! that waits on an order has some for each step.

use super::draft::Draft;
use super::wiring::key_of;
use crate::content::{Cue, Effect, Place, Rule, RuleName, When};
use crate::grid::Pos;
use crate::level::{Act, Level, Logic, Trigger, Wire, WireId, WithIds};
use crate::rng::Rng;
use crate::rules::Aim;

pub(super) fn wire(level: &mut Level, draft: &Draft, rng: &mut Rng) {
    let mut wirer = Wirer { level, draft, wired: Vec::with_capacity(draft.row.rules.len()) };
    for (rule, is_built) in draft.row.rules.values().zip(built_rules(draft)) {
        let wired = if is_built { wirer.add(rule, rng) } else { None };
        wirer.wired.push(wired);
    }
    // Logic may name a later rule, so it comes last.
    for (nth, rule) in draft.row.rules.values().enumerate() {
        wirer.add_logic(nth, rule);
    }
}

/// For each rule, whether it can ever fire. One on a part that was not built cannot, and nor can one
/// that waits on such a rule.
fn built_rules(draft: &Draft) -> Vec<bool> {
    let rules = &draft.row.rules;
    let has_cells =
        |rule: &Rule| rule.when.cue().is_none_or(|(_, at)| !draft.cells_of(at).is_empty());
    let mut is_built: Vec<_> = rules.values().map(has_cells).collect();
    loop {
        let is_idle = |&nth: &usize| {
            let mut awaited = rules[nth].when.rules().iter().chain(&rules[nth].if_fired);
            is_built[nth] && awaited.any(|other| !is_built[other.0])
        };
        let Some(idle) = (0..rules.len()).find(is_idle) else { return is_built };
        is_built[idle] = false;
    }
}

#[derive(Clone, Copy)]
struct WiredRule {
    wire: WireId,
    /// The wire that undoes it.
    undoing: Option<WireId>,
    /// The cell that its effects spread from.
    at: Pos,
}

struct Wirer<'a> {
    level: &'a mut Level,
    draft: &'a Draft<'a>,
    /// One for each rule so far.
    wired: Vec<Option<WiredRule>>,
}

impl Wirer<'_> {
    fn add(&mut self, rule: &Rule, rng: &mut Rng) -> Option<WiredRule> {
        if let When::InOrder(order) = &rule.when {
            return self.add_order(rule, order, rng);
        }
        let (trigger, at) = self.trigger_of(&rule.when)?;
        if let When::Defeated(part) = rule.when {
            self.post_guards(part, at);
        }
        let is_a_clock = matches!(rule.when, When::Every(_)) && rule.undo.is_none();
        // Guards fall only once.
        let repeats = is_a_clock || (rule.repeats && !matches!(rule.when, When::Defeated(_)));
        let undoing_trigger = rule.undo.as_ref().map(|undo| (trigger.clone(), undo));
        let acts = self.aimed(&rule.then, at, rng);
        let wire = self.push(Wire { repeats, ..Wire::new(None, trigger, acts) });
        let undoing = undoing_trigger.map(|(trigger, undo)| {
            let logic = Logic { if_fired: vec![wire], resets: vec![wire], ..Logic::default() };
            let acts = self.aimed(undo, at, rng);
            self.push(Wire { repeats: true, logic, ..Wire::new(None, trigger, acts) })
        });
        Some(WiredRule { wire, undoing, at })
    }

    /// Adds a wire for each step of an order, which fires if the step before it has. The last does what
    /// the rule says. A step that comes too early, or too late, resets the others.
    fn add_order(&mut self, rule: &Rule, order: &[RuleName], rng: &mut Rng) -> Option<WiredRule> {
        let causes: Vec<_> = order.iter().map(|name| self.wired[name.0]).collect::<Option<_>>()?;
        let at = causes.last()?.at;
        let after = |cause: &WiredRule| Trigger::After { wire: cause.wire, turns: 0 };
        let mut steps: Vec<WireId> = Vec::new();
        for (nth, cause) in causes.iter().enumerate() {
            // A step that could be taken only once could not be taken again after a mistake.
            self.level.wires[cause.wire].repeats = true;
            let acts =
                if nth + 1 == causes.len() { self.aimed(&rule.then, at, rng) } else { Vec::new() };
            let logic =
                Logic { if_fired: Vec::from_iter(steps.last().copied()), ..Logic::default() };
            steps.push(self.push(Wire { logic, ..Wire::new(None, after(cause), acts) }));
        }
        let (&last, earlier) = steps.split_last()?;
        for (nth, cause) in causes.iter().enumerate() {
            let too_early =
                nth.checked_sub(1).map(|before| (Vec::new(), vec![steps[before], last]));
            let too_late = earlier.get(nth + 1).map(|&next| (vec![next], vec![last]));
            for (if_fired, unless) in too_early.into_iter().chain(too_late) {
                // The first step, at any time, begins the order anew.
                let resets = earlier[usize::from(nth == 0)..].to_vec();
                let logic = Logic { if_fired, unless, resets };
                let acts = self.aimed(rule.undo.as_deref().unwrap_or_default(), cause.at, rng);
                self.push(Wire { repeats: true, logic, ..Wire::new(None, after(cause), acts) });
            }
        }
        Some(WiredRule { wire: last, undoing: None, at })
    }

    /// What fires a rule, and where.
    fn trigger_of(&self, when: &When) -> Option<(Trigger, Pos)> {
        let draft = self.draft;
        if let Some((cue, place)) = when.cue() {
            let mut cells = draft.cells_of(place).to_vec();
            let at = *cells.first()?;
            if cue == Cue::Unlocked {
                let key = key_of(draft, &draft.row.parts[place.part()?])?;
                return Some((Trigger::Key { key, cells }, at));
            }
            if cue == Cue::Defeated {
                cells.truncate(1);
            }
            return Some((Trigger::On { cue, cells }, at));
        }
        if let When::Every(turns) = when {
            let at = draft.site.entrance;
            let at =
                if self.level.machines[draft.id].cells.has(at) { at } else { draft.site.threshold };
            return Some((Trigger::Every { turns: turns.0 as u32, at }, at));
        }
        let causes: Vec<_> =
            when.rules().iter().map(|name| self.wired[name.0]).collect::<Option<_>>()?;
        let first = causes.first()?;
        let trigger = match when {
            When::After { turns, .. } => Trigger::After { wire: first.wire, turns: turns.0 as u32 },
            _ => Trigger::All { wires: causes.iter().map(|cause| cause.wire).collect() },
        };
        Some((trigger, first.at))
    }

    /// Makes the monsters of a part the guards of one cell.
    fn post_guards(&mut self, part: Place, post: Pos) {
        let cells = self.draft.cells_of(part);
        let own = self.level.monsters.iter_mut().filter(|it| it.machine == Some(self.draft.id));
        for monster in own.filter(|it| cells.contains(&it.at)) {
            monster.post = Some(post);
        }
    }

    fn add_logic(&mut self, nth: usize, rule: &Rule) {
        let Some(WiredRule { wire, undoing, .. }) = self.wired[nth] else { return };
        let wires_of = |names: &[RuleName]| {
            names.iter().filter_map(|name| Some(self.wired[name.0]?.wire)).collect::<Vec<_>>()
        };
        let mut if_fired = wires_of(&rule.if_fired);
        // Those who lie hidden cannot be defeated until they are woken.
        if let When::Defeated(part) = rule.when
            && part.part().is_some_and(|part| self.draft.row.parts[part].dormant)
        {
            if_fired.extend(wires_of(&Vec::from_iter(self.draft.row.rules_that_wake(part))));
        }
        let unless = wires_of(&rule.unless);
        let resets = wires_of(&rule.resets);
        for id in [wire].into_iter().chain(undoing) {
            let logic = &mut self.level.wires[id].logic;
            logic.if_fired.extend(&if_fired);
            logic.unless.extend(&unless);
        }
        self.level.wires[wire].logic.resets = resets;
    }

    fn aimed(&self, effects: &[Effect], at: Pos, rng: &mut Rng) -> Vec<Act> {
        let own_cells = &self.level.machines[self.draft.id].cells;
        let aim = Aim {
            terrain: &self.level.terrain,
            depth: self.level.depth,
            places: &self.draft.places,
            trigger: at,
            allowed: &|pos| own_cells.has(pos) && pos != self.draft.site.entrance,
        };
        effects.iter().map(|effect| aim.act(effect, rng)).collect()
    }

    fn push(&mut self, wire: Wire) -> WireId {
        let id = self.level.wires.next_id();
        self.level.wires.push(Wire { machine: Some(self.draft.id), ..wire });
        id
    }
}
