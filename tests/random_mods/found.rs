//! Machines that random mods found faults with, each cut down to what matters.

use super::generator::{MACHINE, Pack, RandomMod};
use super::trial::{Outcome, try_mod};

/// Checks that a vault's key guard with these parts and rules is placed, and has no fault.
#[track_caller]
fn check(rows: &str) {
    let text = format!(
        "[machine.{MACHINE}]
        role = 'guard'
        receives = 'gift'
        site = 'room'
        size = '10-30'
        prepare = ['wall_in', 'clear', 'drain', 'enlarge']
        parts.niche = {{ holds = 'gift', tile = 'gate', on = 'wall' }}
        {rows}"
    );
    let outcome = try_mod(&RandomMod { pack: Pack::Frozen, depth: 2, text }, 2);
    assert!(matches!(outcome, Outcome::Placed), "{outcome:?}");
}

const OPEN: &str = "{ change = { part = 'niche', to = 'floor' } }";

#[test]
fn a_key_is_spent_in_a_lock_whose_rule_repeats() {
    check(&format!(
        "parts.key = {{ item = 'key' }}
        parts.lock = {{ tile = 'lever', on = 'wall', opens_with = 'key' }}
        rules.open = {{ when.unlocked = 'lock', then = [{OPEN}], repeats = true }}"
    ));
}

#[test]
fn a_stand_sinks_into_the_floor_when_its_item_is_put_back() {
    check(&format!(
        "parts.scales = {{ tile = 'plinth', item = 'tonic' }}
        rules.open = {{ when.returned_to = 'scales', then = [{OPEN}] }}
        rules.sink = {{ when.returned_to = 'scales', then = [{{ change = {{ part = 'scales', to = 'floor' }} }}] }}"
    ));
}

#[test]
fn a_lever_is_pulled_once_though_another_rule_waits_at_its_cell() {
    check(&format!(
        "parts.lever = {{ tile = 'lever', on = 'wall' }}
        rules.open = {{ when.bumped = 'lever', then = [{OPEN}] }}
        rules.idle = {{ when.burned = 'lever', then = [{{ say = 'It chars.' }}] }}"
    ));
}
