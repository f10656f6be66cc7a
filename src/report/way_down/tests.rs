//! Ways down drawn levels.

use super::*;
use crate::content::Cue;
use crate::level::sketch::{level, on, pos};
use crate::level::{Act, ItemId, Logic, OneWay, Trigger, Wire, WireId};

#[track_caller]
fn measures(level: &Level) -> Measures {
    let way = WayDown::of(level).unwrap();
    assert_eq!((way.route.first(), way.route.last()), (Some(&level.up), level.down.as_ref()));
    assert!(way.route.windows(2).all(|pair| pair[0].beside().contains(&pair[1])));
    way.measures
}

fn lay(level: &Level, tile: &str, at: [i32; 2]) -> Act {
    Act::Change { tile: level.content().tiles.id(tile).unwrap(), cells: vec![(pos(at), 0)] }
}

#[test]
fn a_key_is_fetched_and_measured() {
    let picture = "
        ############
        #k........##
        #########.##
        <.........G>
        ############";
    let measures = measures(&level(picture).keyed([1, 1], [10, 3]));
    let expected = Measures {
        steps: 31,
        direct_steps: 11,
        retrodden_steps: 0,
        is_lock_met_first: Some(true),
        way_back: Some(11),
        openers: 1,
        bare_openers: 1,
    };
    assert_eq!(measures, expected);
}

#[test]
fn a_key_on_the_way_is_found_before_its_lock() {
    let level = level("############ <k........G> ############").keyed([1, 1], [10, 1]);
    assert_eq!(measures(&level).is_lock_met_first, Some(false));
}

#[test]
fn a_gate_is_left_shut_if_the_way_round_is_shorter_and_nothing_unsure_is_counted_on() {
    let picture = "
        #########
        #k#.....#
        #.#.###.#
        #...^~S.#
        #.#.###.#
        #.#.#G#.#
        <...G...>
        #########";
    assert_eq!(measures(&level(picture).keyed([1, 1], [4, 6])).steps, 18);
    let without_the_way_round = picture.replacen("#k#.....#", "#..k#...#", 1);
    assert_eq!(measures(&level(&without_the_way_round).keyed([3, 1], [4, 6])).steps, 18);
    assert_eq!(WayDown::of(&level(&without_the_way_round)), Err(WayDownError::NoWay));
}

#[test]
fn a_ledge_is_taken_from_above_only() {
    let ledge = |from, to| {
        let mut level = level("####### #.....# #.###.# <..W..> #######");
        level.one_ways.push(OneWay { at: pos([3, 3]), from: pos(from), to: pos(to) });
        measures(&level).steps
    };
    assert_eq!([ledge([2, 3], [4, 3]), ledge([4, 3], [2, 3])], [6, 10]);
}

#[test]
fn a_shared_key_opens_one_door() {
    let mut level = level("######### #k####### #.####### <.k.G.G.> #########");
    for door in [[4, 3], [6, 3]] {
        let items = vec![ItemId(0), ItemId(1)];
        let opening = lay(&level, "floor", door);
        level = level
            .wired(Trigger::Use { items, cells: vec![pos(door)], is_kept: false }, vec![opening]);
    }
    assert_eq!(measures(&level).steps, 12);
}

/// The lever opens the first gate and shuts the second, so the one between must be worked too.
#[test]
fn a_toggle_is_worked_both_ways() {
    let mut level = level("#L###L### #.###.### #.###.### <..G....> #########");
    let cells = vec![pos([1, 0]), pos([5, 0])];
    let lever = Trigger::On { cue: Cue::Bumped, cells };
    let turn_on = vec![lay(&level, "floor", [3, 3]), lay(&level, "gate", [7, 3])];
    let turn_off = vec![lay(&level, "gate", [3, 3]), lay(&level, "floor", [7, 3])];
    let logic = Logic { if_fired: vec![WireId(0)], resets: vec![WireId(0)], ..Logic::default() };
    level.wires.push(Wire::new(None, lever.clone(), turn_on));
    level.wires.push(Wire { repeats: true, logic, ..Wire::new(None, lever, turn_off) });
    assert_eq!(measures(&level).steps, 16);
}

/// Searched set by set, these would make 2^40 states.
#[test]
fn many_bulkheads_are_opened_in_passing() {
    const COUNT: i32 = 40;
    let row = |first: &str, bay: &str, last: &str| {
        format!("{first}{}{last} ", bay.repeat(COUNT as usize))
    };
    let wall = row("#", "###", "##");
    let picture =
        [&*wall, &row("#", "..L", ".#"), &row("<", "..G", ".>"), &row("#", "..G", ".#"), &wall];
    let mut level = level(&picture.concat());
    for x in (1..=COUNT).map(|nth| 3 * nth) {
        let acts = vec![lay(&level, "floor", [x, 2]), lay(&level, "floor", [x, 3])];
        level = level.wired(on(Cue::Bumped, [x, 1]), acts);
    }
    let measures = measures(&level);
    assert_eq!((measures.steps, measures.openers), (5 * COUNT as u32 + 2, 0));
}
