//! Small drawn levels whose wires can take something away.

use super::tests::{check, check_solved};
use super::{Action::*, FaultKind::*, *};
use crate::content::Cue::*;
use crate::grid::Pos;
use crate::level::sketch::{self, level, on, pos};
use crate::level::{Act, ItemId, Logic, OneWay, Trigger, Wire, WireId};

fn lay(level: &Level, tile: &str, cells: &[[i32; 2]], delay: u32) -> Act {
    let tile = level.content().tiles.id(tile).unwrap();
    Act::Change { tile, cells: cells.iter().map(|&cell| (pos(cell), delay)).collect() }
}

fn effect(level: &Level, json: &str) -> Act {
    Act::Effect(level.content().naming(|| serde_json::from_str(json)).unwrap())
}

fn repeating(mut level: Level) -> Level {
    level.wires.last_mut().unwrap().repeats = true;
    level
}

/// With a lever that opens some gates and shuts others, and then does the reverse.
fn toggled(mut level: Level, lever: [i32; 2], opens: &[[i32; 2]], shuts: &[[i32; 2]]) -> Level {
    let wire = WireId(level.wires.len());
    let forth = vec![lay(&level, "floor", opens, 0), lay(&level, "gate", shuts, 0)];
    let back = vec![lay(&level, "gate", opens, 0), lay(&level, "floor", shuts, 0)];
    let logic = Logic { if_fired: vec![wire], resets: vec![wire], ..Logic::default() };
    level.wires.push(Wire::new(None, on(Bumped, lever), forth));
    level.wires.push(Wire { repeats: true, logic, ..Wire::new(None, on(Bumped, lever), back) });
    level
}

fn with_ledge(mut level: Level, from: [i32; 2], to: [i32; 2]) -> Level {
    let at = Pos::new((from[0] + to[0]) / 2, (from[1] + to[1]) / 2);
    level.one_ways.push(OneWay { at, from: pos(from), to: pos(to) });
    level
}

/// With each of some gates opened by any one of all the level's keys.
fn sharing_keys(mut level: Level, gates: &[[i32; 2]]) -> Level {
    let is_key = |&id: &ItemId| level.content()[level.items[id].goods.kind].vital;
    let items: Vec<_> = (0..level.items.len()).map(ItemId).filter(is_key).collect();
    for &gate in gates {
        let trigger = Trigger::Use { items: items.clone(), cells: vec![pos(gate)], is_kept: false };
        let opening = lay(&level, "floor", &[gate], 0);
        level = level.wired(trigger, vec![opening]);
    }
    level
}

#[test]
fn only_a_player_who_pulled_the_lever_first_gets_back_from_the_island() {
    let island = |lever: [i32; 2]| level("
        ###L##L#
        #<...!.#
        ##>#...#
        ######¡#
        ########").changing(TakenFrom, [6, 3], "lava", &[[5, 2]], 0).changing(Bumped, lever, "shallow", &[[5, 1]], 0).owned();
    check(Stranded, [6, 1], island([3, 0]));
    check_solved(island([6, 0]), &[Take, Pull, Leave]);
}

#[test]
fn a_gate_may_shut_again_if_it_can_be_opened_from_both_sides() {
    let timed = |levers: &[[i32; 2]], turns| {
        let hall = level("###L###L## #<...G..¡# ##>####### ##########");
        let acts = vec![lay(&hall, "floor", &[[5, 1]], 0), lay(&hall, "gate", &[[5, 1]], turns)];
        let cells = levers.iter().map(|&lever| pos(lever)).collect();
        repeating(hall.wired(Trigger::On { cue: Bumped, cells }, acts)).owned()
    };
    check(Stranded, [6, 1], timed(&[[3, 0]], 6));
    check_solved(timed(&[[3, 0], [7, 0]], 6), &[Pull, Retreat, Take, Pull, Retreat, Leave]);
    // Nobody is quick enough to get out.
    check(Stranded, [6, 1], timed(&[[3, 0], [7, 0]], 2));
}

#[test]
fn a_lever_that_works_both_ways_is_worked_as_often_as_need_be() {
    let hall = level("
        ##L###L####
        #¡.G.....¡#
        #####<#>###
        ###########");
    let mut hall = toggled(hall, [6, 0], &[[3, 1]], &[[8, 1]]).owned();
    check_solved(hall.clone(), &[Take, Pull, Take, Leave]);
    // A second lever, behind the gate, can shut the player in only until it is worked again.
    for wire in &mut hall.wires {
        wire.trigger = Trigger::On { cue: Bumped, cells: vec![pos([6, 0]), pos([2, 0])] };
    }
    check_solved(hall, &[Take, Pull, Take, Leave]);
}

#[test]
fn a_secret_door_is_searched_for_though_only_a_toggle_is_behind_it() {
    let hall = level("
        #######L#####
        #.¡..S...G..#
        ##<#>########
        #############");
    let hall = toggled(hall, [7, 0], &[[9, 1]], &[]).owned();
    let steps = walkthrough(&hall, &solve(&hall).unwrap());
    assert!(steps.iter().any(|step| step.action == Search && step.at == pos([5, 1])));
    assert_eq!(replay(&hall, &steps), Ok(()));
}

#[test]
fn a_toggle_in_the_way_down_must_let_a_player_back_up() {
    let hall = |lever| toggled(level("##L##L##### #<..G....># ###########"), lever, &[[4, 1]], &[]);
    check(NoWayBack, [9, 1], hall([2, 0]));
    let mut both = hall([2, 0]);
    for wire in &mut both.wires {
        wire.trigger = Trigger::On { cue: Bumped, cells: vec![pos([2, 0]), pos([5, 0])] };
    }
    check_solved(both, &[Pull, Leave]);
}

#[test]
fn a_key_that_is_spent_on_the_closet_leaves_the_stairs_shut() {
    let hall = |picture| {
        let mut hall = sharing_keys(level(picture), &[[4, 1], [3, 2]]).locking([4, 1], [5, 1]);
        hall.locks[0].far_side = vec![pos([5, 1])];
        hall.locks[0].wire = Some(WireId(0));
        hall
    };
    check(DeadEnd, [6, 1], hall("######## #<k.G.># ###G#### ###.#### ########"));
    check_solved(hall("######## #<k.G.># ###G#### ###k#### ########"), &[Take, Unlock, Take, Unlock, Leave]);
}

#[test]
fn a_ledge_needs_a_way_back() {
    let ledge = || with_ledge(level("
        #########
        #<..W..>#
        ##.###.##
        ##..G..L#
        #########"), [3, 1], [5, 1]);
    check(NoWayBack, [7, 1], ledge());
    check_solved(ledge().changing(Bumped, [7, 3], "floor", &[[4, 3]], 0), &[Pass, Leave]);
}

#[test]
fn a_tool_opens_every_way_that_needs_it() {
    let mut hall = level("######### #<k.G.G¡# ##>###### #########");
    for gate in [[4, 1], [6, 1]] {
        let opening = lay(&hall, "floor", &[gate], 0);
        hall = hall.wired(Trigger::Use { items: vec![ItemId(0)], cells: vec![pos(gate)], is_kept: true }, vec![opening]);
    }
    check_solved(hall.owned(), &[Take, Unlock, Unlock, Take, Leave]);
}

#[test]
fn a_cell_that_harms_holds_or_moves_each_time_is_no_way_down() {
    let content = sketch::content("[state]\nstuck = { is = ['rooted'] }");
    for json in [r#"{"harm": 1}"#, r#"{"teleport": 3}"#, r#"{"shove": -1}"#, r#"{"give": {"state": "stuck", "turns": 2}}"#] {
        let hall = sketch::level_of(&content, "####### #<...># #######");
        let act = effect(&hall, json);
        let hall = hall.wired(on(Entered, [3, 1]), vec![act]).owned();
        assert_eq!(prove(&hall), Ok(()));
        check(NoWayThrough, [5, 1], repeating(hall));
    }
}

#[test]
fn a_rule_on_the_way_can_be_lived_through() {
    let content = sketch::content("[state]\nstuck = { is = ['rooted'] }\nsick = { harm = 3 }");
    let altar = |json: &str| {
        let hall = sketch::level_of(&content, "######## #<....¡# ##>##### ########");
        let mut hall = hall.changing(TakenFrom, [6, 1], "chasm", &[[6, 1], [5, 1]], 4).owned();
        let act = effect(&hall, json);
        hall.wires[0].acts.push(act);
        hall
    };
    check_solved(altar(r#"{"harm": 29}"#), &[Take, Retreat, Leave]);
    check_solved(altar(r#"{"give": {"state": "stuck", "turns": 2}}"#), &[Take, Retreat, Leave]);
    for json in [
        r#"{"harm": 30}"#,
        r#"{"maybe": {"chance": 1, "then": [{"harm": "1-30"}]}}"#,
        r#"{"give": {"state": "sick", "turns": 10}}"#,
        r#"{"give": {"state": "stuck", "turns": 4}}"#,
        r#"{"shove": 1}"#,
    ] {
        check(Lethal, [6, 1], altar(json));
    }
}

#[test]
fn a_fuse_needs_somewhere_to_run_to() {
    let closet = level("###L### #<..G¡# ##>#### #######");
    let blow = vec![lay(&closet, "floor", &[[4, 1]], 0), effect(&closet, r#"{"burst": {"radius": 3, "then": [{"harm": 99}]}}"#)];
    check(Lethal, [3, 0], closet.wired(on(Bumped, [3, 0]), vec![]).wired(Trigger::After { wire: WireId(0), turns: 9 }, blow).owned());
}

#[test]
fn the_goal_is_had_by_sure_ways() {
    let content = sketch::content("[item.crown]\ncategory = 'key'\nvital = true\n[patch.pack]\ngoal = 'crown'\n[loot.crown]\nitems = { crown = 1 }");
    let hall = |between| {
        let mut hall = sketch::level_of(&content, &format!("####### #<..{between}.# ##>#### #######")).with_prop("crown", [5, 1]);
        hall.items[0].source = crate::level::ItemSource::Reward;
        hall
    };
    check_solved(hall('.'), &[Take, Leave]);
    check(NoWayThrough, [5, 1], hall('S'));
    check(NoWayThrough, [5, 1], hall('='));
}

#[test]
fn a_race_against_a_timer_may_be_won_or_lost() {
    let race = |loser: &str| {
        let hall = level("##L##L#### #<.....G¡# ##>####### ##########");
        let (open, doom) = (lay(&hall, "floor", &[[7, 1]], 0), lay(&hall, loser, &[[4, 1]], 0));
        let mut hall = hall.wired(on(Bumped, [2, 0]), vec![]).wired(on(Bumped, [5, 0]), vec![open]);
        hall = hall.wired(Trigger::After { wire: WireId(0), turns: 9 }, vec![doom]);
        // Only a player who pulls both levers in time meets the doom.
        hall.wires[2].logic.if_fired = vec![WireId(1)];
        hall.owned()
    };
    assert_eq!(prove(&race("water")), Ok(()));
    check(Stranded, [5, 1], race("lava"));
}

#[test]
fn flames_on_a_clock_bar_the_way_until_they_are_turned_off() {
    let jets = || {
        let hall = level("##L##### #<....¡# ##>##### ########").wired(on(Bumped, [2, 0]), vec![]);
        repeating(hall.wired(Trigger::Every { turns: 3, at: pos([4, 1]) }, vec![Act::Ignite(vec![pos([4, 1])])])).owned()
    };
    check(ItemOutOfReach, [6, 1], jets());
    let mut stopped = jets();
    stopped.wires[1].logic.unless = vec![WireId(0)];
    check_solved(stopped, &[Pull, Take, Leave]);
}

#[test]
fn a_corner_that_can_be_cut_leads_to_an_island_too() {
    let island = level("
        ###L####
        #<...!##
        ##>#!¡##
        ########").changing(TakenFrom, [5, 2], "lava", &[[4, 1]], 0).changing(Bumped, [3, 0], "shallow", &[[5, 1], [4, 2]], 0);
    check(Stranded, [5, 2], island.owned());
}

#[test]
fn no_wire_may_cover_a_fuse() {
    let fuse = level("##L#L##### #<...,,B¡# ##>####### ##########").wired(on(Bumped, [2, 0]), vec![Act::Ignite(vec![pos([5, 1])])]);
    check_solved(fuse.clone().owned(), &[Pull, Take, Leave]);
    check(OpenerAtRisk, [6, 1], fuse.changing(Bumped, [4, 0], "shallow", &[[6, 1]], 0).owned());
}
