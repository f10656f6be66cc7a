//! Machines that random mods found faults with, each cut down to what matters.

use super::generator::{MACHINE, Pack, RandomMod};
use super::trial::{Outcome, try_mod};

/// Checks that a machine is placed, and has no fault.
#[track_caller]
fn check(rows: &str) {
    let outcome = outcome_of(rows);
    assert!(matches!(outcome, Outcome::Placed), "{outcome:?}");
}

#[track_caller]
fn check_never_placed(rows: &str) {
    let outcome = outcome_of(rows);
    assert!(matches!(outcome, Outcome::NeverPlaced(_)), "{outcome:?}");
}

/// What comes of a vault's key guard with these parts and rules.
fn outcome_of(rows: &str) -> Outcome {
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
    try_mod(&RandomMod { pack: Pack::Frozen, depth: 2, text }, 2)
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

#[test]
fn a_clock_may_not_wall_up_what_must_be_lifted() {
    check_never_placed(&format!(
        "parts.scales = {{ tile = 'plinth', item = 'tonic' }}
        rules.open = {{ when.taken_from = 'scales', then = [{OPEN}] }}
        rules.clock = {{ when.every = 1, then = [{{ change = {{ part = 'scales', to = 'wall' }} }}] }}"
    ));
}

#[test]
fn the_floor_of_a_guardians_puzzle_may_not_fall_away() {
    check_never_placed(&format!(
        "parts.guardian = {{ monster = 'beadle', far_from = 'entrance' }}
        parts.plate = {{ near = 'entrance' }}
        parts.glyphs = {{ fill = true }}
        rules.march = {{ when.entered = 'glyphs', then = [{{ march = 'guardian' }}], repeats = true }}
        rules.open = {{ when.weighed = 'plate', then = [{OPEN}] }}
        rules.fall = {{ when.entered = 'plate', then = [{{ change = {{ part = 'guardian', to = 'chasm' }} }}] }}
        [monster.beadle]
        glyph = 'b'
        color = '#ffffff'
        does = ['marches']"
    ));
}

#[test]
fn no_item_lies_where_each_step_walls_in_or_harms() {
    for then in ["{ harm = 45 }", "{ change = { part = 'ring', to = 'wall', delay = 4 } }"] {
        check_never_placed(&format!(
            "parts.prize = {{ item = 'tonic', clearance = 1 }}
            parts.ring = {{ around = 'prize' }}
            rules.open = {{ when.taken_from = 'prize', then = [{OPEN}] }}
            rules.trap = {{ when.entered = 'prize', then = [{then}], repeats = true, resets = ['open'] }}"
        ));
    }
}

#[test]
fn no_rule_buries_an_item_unbidden_or_makes_the_floor_treacherous() {
    let wall_in = "{ change = { part = 'prize', to = 'wall' } }";
    for (when, then) in [
        ("entered = 'prize'", wall_in),
        ("defeated = 'guard'", wall_in),
        ("taken_from = 'prize'", "{ change = { part = 'site', to = 'secret' } }"),
        ("entered = 'mat'", "{ shove = 1 }"),
    ] {
        let repeats = then.contains("shove");
        check_never_placed(&format!(
            "parts.prize = {{ item = 'tonic' }}
            parts.guard = {{ monster = 'rat' }}
            parts.mat = {{ count = 3 }}
            rules.open = {{ when.taken_from = 'prize', then = [{OPEN}] }}
            rules.trap = {{ when.{when}, then = [{then}], repeats = {repeats} }}"
        ));
    }
}

#[test]
fn no_item_lies_where_the_step_to_it_moves_the_player_or_takes_floor_away() {
    for then in ["{ teleport = 5 }", "{ change = { part = 'mat', to = 'lava', delay = 2 } }"] {
        check_never_placed(&format!(
            "parts.prize = {{ item = 'tonic' }}
            parts.mat = {{ near = 'prize' }}
            rules.open = {{ when.taken_from = 'prize', then = [{OPEN}] }}
            rules.trap = {{ when.entered = 'prize', then = [{then}] }}"
        ));
    }
}

#[test]
fn guards_fall_once_whatever_their_rules_repeat_or_reset() {
    for more in ["then = [{ teleport = 5 }], repeats = true", "then = [], resets = ['open']"] {
        check(&format!(
            "parts.guard = {{ monster = 'rat', near = 'entrance' }}
            rules.open = {{ when.defeated = 'guard', then = [{OPEN}] }}
            rules.more = {{ when.defeated = 'guard', {more} }}"
        ));
    }
}

#[test]
fn a_potion_that_must_be_put_back_is_no_way_over_lava() {
    check_never_placed(&format!(
        "parts.lever = {{ tile = 'plinth', item = 'tonic', clearance = 1 }}
        parts.ring = {{ tile = 'lava', around = 'lever', seals = true }}
        parts.scales = {{ tile = 'plinth', item = 'wings' }}
        rules.open = {{ when.taken_from = 'lever', then = [{OPEN}] }}
        rules.back = {{ when.returned_to = 'scales', then = [{{ say = 'It clicks.' }}] }}"
    ));
}

#[test]
fn no_item_is_counted_on_once_it_has_been_drowned() {
    check_never_placed(&format!(
        "parts.prize = {{ item = 'tonic' }}
        parts.mat = {{ near = 'prize' }}
        parts.lever = {{ tile = 'lever', on = 'wall' }}
        rules.flood = {{ when.pressed = 'mat', then = [{{ change = {{ part = 'prize', to = 'lava' }} }}] }}
        rules.open = {{ when.bumped = 'lever', then = [{OPEN}, {{ change = {{ part = 'prize', to = 'floor' }} }}] }}"
    ));
}

#[test]
fn a_thief_with_a_prize_keeps_out_of_pits_and_in_reach() {
    for state in ["flying", "confused"] {
        check(&format!(
            "parts.lever = {{ tile = 'lever', on = 'wall' }}
            parts.thief = {{ monster = 'imp', item = 'tonic' }}
            parts.pits = {{ tile = 'chasm', count = 3, near = 'thief' }}
            rules.open = {{ when.bumped = 'lever', then = [{OPEN}] }}
            [state.innate]
            is = ['{state}']
            [monster.imp]
            like = 'rat'
            does = ['keeps_away', 'flits']
            states = ['innate']"
        ));
    }
}

#[test]
fn no_retreat_leads_over_a_trigger_that_the_deed_has_armed() {
    check_never_placed(&format!(
        "parts.mat = {{ clearance = 1 }}
        parts.ring = {{ around = 'mat' }}
        rules.fidget = {{ when.entered = 'ring', repeats = true }}
        rules.kneel = {{ when.entered = 'mat', repeats = true, resets = ['fidget'] }}
        rules.open = {{ when.after = {{ rule = 'kneel', turns = 6 }}, repeats = true, unless = ['fidget'], then = [{OPEN}] }}"
    ));
}

#[test]
fn a_player_who_is_made_to_fly_waits_for_a_slow_niche() {
    check(
        "parts.lever = { tile = 'lever', on = 'wall', near = 'niche' }
        rules.open = { when.bumped = 'lever', then = [{ change = { part = 'niche', to = 'floor', delay = 30 } }] }
        rules.lift = { when.bumped = 'lever', then = [{ give = { state = 'aloft', turns = 90 } }] }
        [state.aloft]
        is = ['flying']",
    );
}

#[test]
fn a_swimmer_behind_a_timed_gate_is_not_carried_out() {
    let text = format!(
        "[machine.{MACHINE}]
        role = 'guard'
        receives = 'gift'
        map = '''
            #######
            #k.~~.#
            ##L##G#
            #.....#
            ###@###
        '''
        parts.prize = {{ mark = 'k', holds = 'gift' }}
        parts.moat = {{ mark = '~', tile = 'moat' }}
        parts.gate = {{ mark = 'G', tile = 'gate' }}
        parts.lever = {{ mark = 'L', tile = 'lever' }}
        rules.open = {{ when.bumped = 'lever', then = [{{ change = {{ part = 'gate', to = 'floor' }} }}] }}
        rules.shut = {{ when.after = {{ rule = 'open', turns = 28 }}, then = [{{ change = {{ part = 'gate', to = 'gate' }} }}], resets = ['open'], repeats = true }}
        [tile.moat]
        layer = 'liquid'
        glyph = '~'
        color = '#0000ff'
        is = ['deep']"
    );
    let outcome = try_mod(&RandomMod { pack: Pack::Frozen, depth: 2, text }, 2);
    assert!(matches!(outcome, Outcome::Placed), "{outcome:?}");
}

#[test]
fn nothing_that_is_set_off_unbidden_kills_or_takes_a_way_away() {
    let opened = format!(
        "parts.lever = {{ tile = 'lever', on = 'wall' }}
        rules.open = {{ when.bumped = 'lever', then = [{OPEN}] }}"
    );
    let guarded = |harm: i32| {
        format!(
            "{opened}
            parts.guard = {{ monster = 'rat' }}
            rules.spite = {{ when.defeated = 'guard', then = [{{ harm = {harm} }}] }}"
        )
    };
    check(&guarded(5));
    check_never_placed(&guarded(45));
    let hidden = |tile: &str| {
        format!(
            "{opened}
            parts.mat = {{ count = 1 }}
            parts.crack = {{ tile = 'crack', on = 'wall' }}
            rules.leak = {{ when.found = 'crack', then = [{{ change = {{ part = 'mat', to = '{tile}' }} }}] }}
            [tile.crack]
            like = 'secret'
            found = 'glass'"
        )
    };
    check(&hidden("shallow"));
    check_never_placed(&hidden("lava"));
    let vented = |volume: i32| {
        format!(
            "{opened}
            parts.vent = {{ count = 1 }}
            rules.puff = {{ when.every = 7, then = [{{ gas = {{ tile = 'fumes', volume = {volume}, from = 'vent' }} }}] }}"
        )
    };
    check(&vented(2));
    check_never_placed(&vented(40));
    check_never_placed(&vented(2).replace("every = 7", "every = 1"));
}

#[test]
fn a_fire_gets_no_fuel_that_its_harm_was_not_worked_out_on() {
    let lit = |tile: &str| {
        format!(
            "parts.prize = {{ item = 'tonic' }}
            rules.open = {{ when.taken_from = 'prize', then = [{OPEN}] }}
            parts.mat = {{ fill = true }}
            rules.strew = {{ when.taken_from = 'prize', then = [{{ change = {{ part = 'mat', to = '{tile}' }} }}] }}
            rules.light = {{ when.taken_from = 'prize', then = [{{ ignite = 'prize' }}] }}"
        )
    };
    check(&lit("shallow"));
    check_never_placed(&lit("grass"));
}

#[test]
fn a_stand_that_sinks_leaves_no_item_on_a_fatal_cell() {
    check_never_placed(&format!(
        "parts.prize = {{ tile = 'plinth', item = 'tonic' }}
        parts.lever = {{ tile = 'lever', on = 'wall' }}
        rules.open = {{ when.bumped = 'lever', then = [{OPEN}, {{ change = {{ part = 'prize', to = 'floor' }} }}] }}
        rules.trap = {{ when.entered = 'prize', then = [{{ harm = 45 }}] }}"
    ));
}

#[test]
fn a_floor_that_shoves_at_every_other_step_is_never_placed() {
    check_never_placed(&format!(
        "parts.prize = {{ item = 'tonic' }}
        parts.mat = {{ count = 3 }}
        rules.open = {{ when.taken_from = 'prize', then = [{OPEN}] }}
        rules.trap = {{ when.entered = 'mat', then = [{{ shove = 1 }}], undo = [{{ say = 'It clicks.' }}] }}"
    ));
}

#[test]
fn a_potion_is_drunk_to_get_to_a_stand_in_a_pool() {
    check(&format!(
        "parts.prize = {{ tile = 'plinth', item = 'tonic', clearance = 1 }}
        parts.pool = {{ tile = 'acid', around = 'prize', seals = true }}
        parts.potion = {{ item = 'wings', near = 'entrance' }}
        rules.open = {{ when.taken_from = 'prize', then = [{OPEN}] }}
        [tile.acid]
        like = 'water'
        harm = 1"
    ));
}

#[test]
fn nothing_is_thrown_at_a_lever_that_takes_a_hand() {
    let walled_off = |logic: &str| {
        format!(
            "parts.lever = {{ tile = 'lever', clearance = 1 }}
            parts.pit = {{ tile = 'chasm', around = 'lever', seals = true }}
            parts.stone = {{ item = 'tonic', near = 'entrance' }}
            rules.open = {{ when.bumped = 'lever', then = [{OPEN}] }}
            rules.echo = {{ when.after = {{ rule = 'open', turns = 3 }}, then = [{{ say = 'It rings.' }}]{logic} }}"
        )
    };
    check(&walled_off(""));
    check_never_placed(&walled_off(", unless = ['open']"));
}

#[test]
fn what_opens_the_way_to_drawn_stairs_cannot_be_used_up() {
    let text = format!(
        "[machine.{MACHINE}]
        role = 'scenery'
        map = '''
            #########
            #....G.>#
            #.T..####
            ###@#####
        '''
        parts.gate = {{ mark = 'G', tile = 'gate' }}
        parts.scales = {{ mark = 'T', tile = 'plinth', item = 'wisp' }}
        rules.open = {{ when.returned_to = 'scales', then = [{{ change = {{ part = 'gate', to = 'floor' }} }}] }}"
    );
    let outcome = try_mod(&RandomMod { pack: Pack::Frozen, depth: 2, text }, 2);
    assert!(matches!(outcome, Outcome::Placed), "{outcome:?}");
}
