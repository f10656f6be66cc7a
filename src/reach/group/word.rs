//! A group's word of state, and how it changes as rules fire and timers run.

use super::patches::{Form, Grade, MIXED, MOST_PATCHES};
use super::rules::Source;
use super::{Bits, Model};
use crate::level::WireId;
use crate::rules;

/// What has been taken, spent, opened or set off in a group.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::reach) struct Word {
    /// The rules that have fired, of those that are remembered.
    fired: Bits,
    /// The options that can be taken only once, and have been.
    pub(super) done: Bits,
    /// The form of each patch, two to a byte.
    forms: [u8; MOST_PATCHES / 2],
    /// What is yet to happen: by option, and then soonest first.
    pending: Vec<Task>,
}

/// Something that is yet to happen, so many turns after an option was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Task {
    option: u8,
    turn: u32,
    rule: u8,
    stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Stage {
    /// The rule fires.
    Fire,
    /// It fires if its logic then lets it.
    Judge,
    /// Its first cell changes.
    Begin,
    /// Its last cell changes.
    Finish,
    /// Its trigger answers again.
    Ready,
}

/// A rule that fired, and so many turns after the deed.
pub(super) type Firing = (usize, u32);

/// Which places can be passed, in one word.
#[derive(Clone, Copy)]
pub(super) struct Access {
    /// Those of each grade or better, but [`Grade::Wall`].
    open: [Bits; 4],
    /// The sure pieces on which a step would set something off.
    pub guarded: Bits,
    pub pits: Bits,
}

impl Access {
    pub fn at(&self, grade: Grade) -> Bits {
        self.open[grade as usize]
    }

    /// The same, with some places shut.
    pub fn without(self, places: Bits) -> Access {
        Access { open: self.open.map(|open| open - places), ..self }
    }
}

impl Word {
    /// As the level starts.
    pub(super) fn new() -> Word {
        Word { fired: Bits::NONE, done: Bits::NONE, forms: [0; _], pending: Vec::new() }
    }

    /// Whether nothing is yet to happen.
    pub(super) fn is_settled(&self) -> bool {
        self.pending.is_empty()
    }

    /// Whether each of so many options can be taken only once, and has been.
    pub fn is_spent(&self, options: usize) -> bool {
        self.done.count() as usize == options
    }

    /// The options whose consequences are still under way.
    pub(super) fn running(&self) -> Bits {
        self.pending.iter().map(|task| usize::from(task.option)).collect()
    }

    fn form(&self, patch: usize) -> u8 {
        self.forms[patch / 2] >> (patch % 2 * 4) & 0xf
    }

    fn set_form(&mut self, patch: usize, form: u8) {
        self.forms[patch / 2] ^= (self.form(patch) ^ form) << (patch % 2 * 4);
    }

    fn schedule(&mut self, task: Task) {
        if !self.pending.contains(&task) {
            let is_before = |other: &Task| (other.option, other.turn) <= (task.option, task.turn);
            self.pending.insert(self.pending.partition_point(is_before), task);
        }
    }

    /// The rules whose changes have begun and not finished.
    fn under_way(&self) -> Bits {
        let finishing = self.pending.iter().filter(|task| task.stage == Stage::Finish);
        finishing.map(|task| usize::from(task.rule)).collect()
    }
}

impl Model<'_> {
    /// What a patch is in a word; none if that is not known.
    pub(super) fn form(&self, word: &Word, patch: usize) -> Option<&Form> {
        self.patches[patch].form(word.form(patch))
    }

    pub(super) fn has_fired(&self, word: &Word, wire: WireId) -> bool {
        self.unit.rule_of(wire).is_some_and(|rule| word.fired.has(rule))
    }

    /// Those of some rules that fire if their trigger comes now.
    pub(super) fn ready(&self, word: &Word, among: Bits) -> Bits {
        among.filter(|rule| match self.rules[rule].source {
            Source::Wire(id) => {
                rules::can_fire(&self.level.wires[id], id, |other| self.has_fired(word, other))
            }
            Source::Burn(_) | Source::Push(_) => true,
        })
    }

    /// Takes an option, which trips some rules, and does all that follows from that on the same turn.
    pub(super) fn trip(
        &self,
        word: &mut Word,
        option: usize,
        tripped: Bits,
        log: &mut Vec<Firing>,
    ) {
        let task =
            |rule: usize, turn, stage| Task { option: option as u8, turn, rule: rule as u8, stage };
        for rule in self.ready(word, tripped).iter() {
            word.schedule(task(rule, 0, Stage::Fire));
            if self.options[option].busy > 0 {
                word.schedule(task(0, self.options[option].busy, Stage::Ready));
            }
        }
        self.run_until(word, option, 0, log);
    }

    /// Does the next things that are due because of one option.
    pub(super) fn advance(&self, word: &mut Word, option: usize, log: &mut Vec<Firing>) {
        if let Some(next) = word.pending.iter().find(|task| usize::from(task.option) == option) {
            self.run_until(word, option, next.turn, log);
        }
    }

    /// Does all that is due because of one option, up to and on a turn.
    pub(super) fn run_until(
        &self,
        word: &mut Word,
        option: usize,
        turn: u32,
        log: &mut Vec<Firing>,
    ) {
        let is_due = |task: &Task| usize::from(task.option) == option && task.turn <= turn;
        while let Some(next) = word.pending.iter().position(is_due) {
            let task = word.pending.remove(next);
            let rule = usize::from(task.rule);
            match task.stage {
                Stage::Judge if self.ready(word, Bits::one(rule)).is_empty() => {}
                Stage::Fire | Stage::Judge => {
                    log.push((rule, task.turn));
                    self.fire(word, task);
                }
                Stage::Begin => self.begin(word, task),
                Stage::Finish => self.finish(word, rule),
                Stage::Ready => {}
            }
        }
    }

    fn fire(&self, word: &mut Word, task: Task) {
        let nth = usize::from(task.rule);
        let rule = &self.rules[nth];
        word.fired |= Bits::one(nth) & self.remembered;
        if let Source::Wire(id) = rule.source {
            let resets = self.level.wires[id].logic.resets.iter();
            word.fired =
                word.fired - resets.filter_map(|&other| self.unit.rule_of(other)).collect();
        }
        if !rule.patches.is_empty() {
            word.schedule(Task {
                turn: task.turn + self.spans[nth][0],
                stage: Stage::Begin,
                ..task
            });
        }
        for follower in ((rule.followers | rule.lights) & self.matter).iter() {
            let trigger = &self.level.wires[self.unit.wires[follower]].trigger;
            let fired_on = |cause| {
                let has_fired =
                    self.unit.rule_of(cause) == Some(nth) || self.has_fired(word, cause);
                has_fired.then_some(task.turn)
            };
            let is_lit = rule.lights.has(follower);
            let turn = if is_lit { Some(task.turn) } else { rules::firing_turn(trigger, fired_on) };
            if let Some(turn) = turn {
                word.schedule(Task { turn, rule: follower as u8, stage: Stage::Judge, ..task });
            }
        }
    }

    fn begin(&self, word: &mut Word, task: Task) {
        let rule = usize::from(task.rule);
        for other in word.under_way().iter() {
            for patch in (self.rules[rule].patches & self.rules[other].patches).iter() {
                word.set_form(patch, MIXED);
            }
        }
        let [first, last] = self.spans[rule];
        if first == last {
            self.finish(word, rule);
        } else {
            word.schedule(Task { turn: task.turn + last - first, stage: Stage::Finish, ..task });
        }
    }

    fn finish(&self, word: &mut Word, rule: usize) {
        for patch in self.rules[rule].patches.iter() {
            for shift in self.patches[patch].shifts.iter().filter(|shift| shift.rule == rule) {
                word.set_form(patch, shift.ends_as[usize::from(word.form(patch))]);
            }
        }
    }

    pub(super) fn access(&self, word: &Word) -> Access {
        let mut access = Access { open: self.chart.graded, guarded: Bits::NONE, pits: Bits::NONE };
        let under_way = word.under_way();
        for (nth, patch) in self.patches.iter().enumerate() {
            let pieces = self.chart.pieces[nth];
            let form = self.form(word, nth);
            let mut grade = form.map_or(Grade::Maybe, |form| form.grade);
            for shift in patch.shifts.iter().filter(|shift| under_way.has(shift.rule)) {
                grade = grade.min(shift.best_meanwhile).max(Grade::Maybe);
            }
            if grade == Grade::Sure && self.is_guarded(word, patch.guards) {
                access.guarded |= pieces;
                grade = Grade::Air;
            }
            if form.is_some_and(|form| form.is_pit) {
                access.pits |= pieces;
            }
            if grade != Grade::Wall {
                access.open[grade as usize] |= pieces;
            }
        }
        for grade in 1..access.open.len() {
            access.open[grade] |= access.open[grade - 1];
        }
        access
    }

    /// Whether any of some guards keeps striking, or would change the word at a step.
    fn is_guarded(&self, word: &Word, guards: Bits) -> bool {
        let ready = self.ready(word, guards);
        if ready.is_empty() || ready.meets(self.menacing) {
            return !ready.is_empty();
        }
        let Some(option) = self.options.iter().position(|option| option.rules.meets(ready)) else {
            return false;
        };
        let mut before = word.clone();
        before.pending.clear();
        let mut after = before.clone();
        self.trip(&mut after, option, ready & self.matter, &mut Vec::new());
        after != before
    }
}
