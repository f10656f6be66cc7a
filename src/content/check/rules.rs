//! Checks on a machine's rules.

use super::Checker;
use crate::content::*;

/// The most steps of one order. Each is three wires, and the proof has room for 128 in a machine.
const LONGEST_ORDER: usize = 12;

impl Checker<'_, '_> {
    pub(super) fn rule(&mut self, machine: &MachineKind, nth: usize, rule: &Rule, path: &str) {
        self.rule_cause(machine, nth, rule, &format!("{path}.when"));
        self.rule_effects(&rule.then, &format!("{path}.then"));
        self.rule_logic(machine, nth, rule, path);
        if let Some(undo) = &rule.undo {
            let path = format!("{path}.undo");
            self.rule_effects(undo, &path);
            let comes_again = matches!(
                rule.when,
                When::Entered(_)
                    | When::Pressed(_)
                    | When::Bumped(_)
                    | When::Every(_)
                    | When::InOrder(_)
            );
            let cause = "only a rule that waits for `entered`, `pressed`, `bumped`, `every` or `in_order` can be undone";
            self.require(comes_again, &path, cause, "write another rule, with `resets`");
            let cause = "a rule that can be undone fires every other time";
            self.require(!rule.repeats, &path, cause, "take `repeats` out");
        }
    }

    fn rule_effects(&mut self, effects: &[Effect], path: &str) {
        self.effects(effects, path);
        let is_plain = !effects.iter().flat_map(Effect::inner).any(Effect::touches_cells);
        let cause = "the proof must know which cells change";
        self.require(
            is_plain,
            path,
            cause,
            "move such effects out of the effect that holds them, or put them in a tile's `on`",
        );
    }

    fn rule_cause(&mut self, machine: &MachineKind, nth: usize, rule: &Rule, path: &str) {
        let awaited = rule.when.rules();
        let is_after = awaited.iter().all(|other| other.0 < nth);
        let cause = "it waits on itself, or on a later rule";
        self.require(is_after, path, cause, "name a rule that is written before this one");
        let is_list = matches!(rule.when, When::All(_) | When::InOrder(_));
        self.require(
            !is_list || !awaited.is_empty(),
            path,
            "it waits on nothing",
            "list one rule or more",
        );
        if let When::Unlocked(place) = rule.when {
            let has_key = place.part().is_some_and(|part| machine.parts[part].opens_with.is_some());
            self.require(has_key, path, "no key unlocks that part", "give it `opens_with`");
        }
        if let When::Defeated(place) = rule.when {
            self.rule_guards(machine, place, path);
        }
        if let When::InOrder(order) = &rule.when {
            let is_new = |(nth, name): (usize, &RuleName)| !order[..nth].contains(name);
            let cause = "a rule has one place in an order";
            self.require(order.iter().enumerate().all(is_new), path, cause, "name each once");
            let cause = format_args!("the order has over {LONGEST_ORDER} steps");
            self.require(order.len() <= LONGEST_ORDER, path, cause, "make it shorter");
            for (name, step) in order.iter().filter_map(|it| machine.rules.get_index(it.0)) {
                let comes_again = step.undo.is_none()
                    && step.when.cue().is_some_and(|(cue, _)| cue.account().comes_again);
                let cause = format_args!("rule `{name}` cannot be done again after a mistake");
                let mend = "have it wait for `entered`, `pressed` or `bumped`, with no `undo`";
                self.require(comes_again, path, cause, mend);
            }
        }
    }

    /// Whether a part has monsters that a player on foot can defeat.
    fn rule_guards(&mut self, machine: &MachineKind, place: Place, path: &str) {
        let tables = self.tables;
        let part = place.part().map(|part| &machine.parts[part]);
        let Some(part) = part.filter(|part| part.has_creatures() && !part.captive) else {
            return self.report(
                path,
                "nobody is there to be defeated",
                "name a part with a `monster` or a `horde`, and no `captive`",
                None,
            );
        };
        let hordes = part.horde.iter().flat_map(|role| tables.hordes_with(role));
        let kinds = hordes.flat_map(|(_, horde)| horde.members.keys().chain([&horde.leader]));
        for monster in kinds.chain(&part.monster).map(|&kind| &tables[kind]) {
            let cause = format_args!("monster `{}` cannot be fought on foot", monster.key());
            self.require(
                monster.can_be_cornered(),
                path,
                cause,
                "use one that walks, and does not march",
            );
        }
        let is_woken_once = !part.dormant || machine.rules_that_wake(place).count() == 1;
        let cause = "the proof must know when those `dormant` monsters can be fought";
        self.require(is_woken_once, path, cause, "have just one rule `wake` them");
    }

    fn rule_logic(&mut self, machine: &MachineKind, nth: usize, rule: &Rule, path: &str) {
        let comes_once = |rule: &Rule| matches!(rule.when, When::Found(_) | When::Burned(_));
        let has_conditions = !rule.if_fired.is_empty() || !rule.unless.is_empty();
        let cause = "a cell is found or burned only once, whatever the conditions are then";
        let mend = "move `if` and `unless` to a rule that waits on this one, with `after` or `all`";
        self.require(!has_conditions || !comes_once(rule), path, cause, mend);
        let can_fire =
            !rule.if_fired.iter().any(|name| name.0 == nth || rule.unless.contains(name));
        let cause = "it can never fire";
        self.require(
            can_fire,
            &format!("{path}.if"),
            cause,
            "name neither this rule, nor any in its `unless`",
        );

        // Nobody can say where the clock stands when the player acts.
        let all = if let When::All(rules) = &rule.when { &rules[..] } else { &[] };
        for name in rule.if_fired.iter().chain(&rule.unless).chain(all) {
            let Some((other, _)) = machine.rules.get_index(name.0) else { continue };
            let cause = format_args!(
                "rule `{other}` goes by the clock, so the proof cannot tell whether it has fired"
            );
            self.require(
                !machine.goes_by_the_clock(*name),
                path,
                cause,
                "wait on it only with `after`",
            );
        }
        let is_fair = rule.resets.is_empty() || !machine.goes_by_the_clock(RuleName(nth));
        let cause = "a rule that goes by the clock could undo whatever the player does";
        self.require(
            is_fair,
            &format!("{path}.resets"),
            cause,
            "reset from a rule that the player sets off",
        );
    }
}
