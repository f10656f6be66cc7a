//! Small drawn levels that each break one guarantee.

use super::{FaultKind::*, *};
use crate::content::{Cue::*, Id};
use crate::grid::{Mask, Pos};
use crate::level::sketch::{self, level, on, pos};
use crate::level::{Act, Machine, Origin, Trigger, ItemId, MachineId, WireId};

#[track_caller]
fn check_fault(kind: FaultKind, at: [i32; 2], picture: &str) {
    check(kind, at, level(picture));
}

#[track_caller]
pub fn check(kind: FaultKind, at: [i32; 2], level: Level) {
    assert_eq!(prove(&level), Err(Fault { kind, at: pos(at) }));
}

/// Checks that a level is proved, and that its walkthrough has these actions and plays.
#[track_caller]
pub fn check_solved(level: Level, actions: &[Action]) {
    let steps = walkthrough(&level, &solve(&level).unwrap());
    assert_eq!(steps.iter().map(|step| step.action).collect::<Vec<_>>(), actions);
    assert_eq!((prove(&level), replay(&level, &steps)), (Ok(()), Ok(())));
}

const SOUND: &str = "
    ###########
    #<.+...S.¡#
    ##.###.####
    #;.#>..=.)#
    ###########";

#[test]
fn a_sound_level_passes() {
    assert_eq!(prove(&sketch::level(SOUND)), Ok(()));
}

#[test]
fn the_way_down_crosses_no_hazard_trap_secret_door_or_frail_bridge() {
    for obstacle in ['~', '!', ':', '^', 'S', '=', 'W', '#'] {
        check_fault(NoWayThrough, [5, 1], &format!("####### #<.{obstacle}.># #######"));
    }
}

#[test]
fn the_way_down_takes_no_diagonal() {
    check_fault(NoWayThrough, [4, 2], "
        ######
        #<.~##
        ##~.>#
        ######");
}

#[test]
fn every_item_can_be_reached_on_foot_and_not_through_stairs() {
    for obstacle in ['~', '!', '^', '#'] {
        check_fault(ItemOutOfReach, [4, 2], &format!("###### #<.>## ##.{obstacle}¡# ######"));
    }
    check_fault(ItemOutOfReach, [4, 1], "###### #<.>¡# ######");
}

#[test]
fn the_border_is_solid_and_doors_stand_apart() {
    check_fault(OpenBorder, [2, 0], "##.## #<.># #####");
    check_fault(OpenBorder, [2, 0], "##S## #<.># #####");
    check_fault(DoorsTouch, [3, 1], "######## #<.++.># ########");
}

#[test]
fn a_plant_in_lava_is_a_fault() {
    let mut level = sketch::level("###### #<.>## ##!### ######");
    let (grass, at) = (level.content().tiles.id("grass").unwrap(), Pos::new(2, 2));
    level.terrain.put(at, &[grass], Origin::Rock);
    assert_eq!(prove(&level), Err(Fault { kind: LayersClash, at }));
}

#[test]
fn a_monster_inside_a_statue_is_a_fault() {
    let mut level = sketch::level("###### #<r>## ##W### ######");
    let at = Pos::new(2, 2);
    level.monsters[0].at = at;
    assert_eq!(prove(&level), Err(Fault { kind: MisplacedMonster, at }));
}

const VAULT: &str = "
    ########
    #<.k.G¡#
    ##>#####
    ########";

#[test]
fn a_key_opens_its_vault() {
    let vault = level(VAULT).keyed([3, 1], [5, 1]).locking([5, 1], [6, 1]).owned();
    check_solved(vault, &[Action::Take, Action::Unlock, Action::Take, Action::Leave]);
}

#[test]
fn a_key_behind_its_own_door() {
    check(KeyOutOfReach, [6, 1], level("
        ########
        #<..G.k#
        ##>#####
        ########").keyed([6, 1], [4, 1]));
}

#[test]
fn a_key_among_the_prizes_of_a_choose_one_vault() {
    let mut vault = level(VAULT).keyed([3, 1], [5, 1]);
    vault.items[0].choice = Some(ItemId(0));
    check(KeyAmongPrizes, [3, 1], vault);
}

#[test]
fn the_way_down_needs_no_tool_that_can_be_wasted() {
    check(NoWayThrough, [6, 1], level("######## #<..B.># ########").with_prop("wisp", [2, 1]).owned());
    let side_room = level("######## #<..B.¡# ##>##### ########").with_prop("wisp", [2, 1]).owned();
    check_solved(side_room, &[Action::Take, Action::Throw, Action::Take, Action::Leave]);
}

#[test]
fn lifting_a_key_opens_a_chasm_across_the_only_dry_path() {
    check(DeadEnd, [1, 1], level("
        ########
        #<.¡..>#
        ########").changing(TakenFrom, [3, 1], "chasm", &[[4, 1]], 0));
}

#[test]
fn one_machines_lava_counts_on_floor_that_another_will_collapse() {
    let two_ways = level("
        ########
        #<....>#
        ##.##.##
        ##....##
        ########").changing(Pressed, [2, 2], "lava", &[[3, 1]], 0);
    assert_eq!(prove(&two_ways), Ok(()));
    check(DeadEnd, [1, 1], two_ways.changing(Pressed, [5, 2], "chasm", &[[3, 3]], 0));
}

#[test]
fn a_collapse_must_be_outrun_and_leave_no_one_stuck() {
    let hall = |tile, delay| {
        level("######## #<....¡# ##>##### ########").changing(TakenFrom, [6, 1], tile, &[[5, 1], [4, 1], [3, 1]], delay).owned()
    };
    check_solved(hall("chasm", 2), &[Action::Take, Action::Retreat, Action::Leave]);
    check_solved(hall("water", 0), &[Action::Take, Action::Retreat, Action::Leave]);
    check(Lethal, [6, 1], hall("chasm", 1));
    // A player could run, but one who stays is left on an island in the lava.
    check(Stranded, [6, 1], hall("lava", 2));
}

#[test]
fn a_gate_that_shuts_again_could_shut_someone_in() {
    let level = level("####### #<..G.# ##>L### #######").changing(Bumped, [3, 2], "floor", &[[4, 1]], 0);
    check(Stranded, [5, 1], level.changing(Bumped, [3, 2], "gate", &[[4, 1]], 5));
}

#[test]
fn a_lever_faces_only_rock() {
    check(TriggerOutOfReach, [5, 2], level("
        #######
        #<.>###
        #####L#
        #######").changing(Bumped, [5, 2], "floor", &[[2, 2]], 0));
}

#[test]
fn a_plate_needs_a_clear_throw_and_something_to_throw() {
    let plate = |between| level(&format!("
        ########
        #<..{between}:.#
        ##>G####
        ###¡####
        ########")).changing(Pressed, [6, 1], "floor", &[[3, 2]], 0);
    check_solved(plate(':').with_prop("dart", [2, 1]).owned(), &[Action::Take, Action::Throw, Action::Take, Action::Leave]);
    check(TriggerOutOfReach, [6, 1], plate('W').with_prop("dart", [2, 1]).owned());
    check(TriggerOutOfReach, [6, 1], plate(':').owned());
}

#[test]
fn a_potion_carries_the_player_to_an_island_only_if_there_is_a_way_back() {
    let island = || level("######## #<..!!¡# ##>##### ########").with_prop("wings", [2, 1]);
    let bridged = island().changing(TakenFrom, [6, 1], "shallow", &[[5, 1], [4, 1]], 0);
    check_solved(bridged.owned(), &[Action::Take, Action::Apply, Action::Take, Action::Leave]);
    check(Stranded, [6, 1], island().owned());
}

#[test]
fn a_vent_lies_a_corridor_away_from_its_key() {
    let vented = |vent| {
        let level = level("######### #<.¡.+..# ##>###### #########");
        let tile = level.content().tiles.id("fumes").unwrap();
        level.wired(on(TakenFrom, [3, 1]), vec![Act::Gas { tile, volume: 20, cells: vec![pos(vent)] }])
    };
    assert_eq!(prove(&vented([4, 1])), Ok(()));
    check(TrapFallsShort, [7, 1], vented([7, 1]));
}

#[test]
fn a_lake_covers_an_ambushs_trigger() {
    let mut ambush = level("####### #<.r~~# ##>#### #######");
    ambush.monsters[0].dormant = true;
    check(NeverWoken, [3, 1], ambush.clone());
    check(TriggerOutOfReach, [5, 1], ambush.wired(on(Pressed, [5, 1]), vec![Act::Wake(vec![pos([3, 1])])]));
}

#[test]
fn rats_burst_from_a_wall_that_is_also_the_next_vaults_wall() {
    let vault = level("
        ########
        #<.k.G.#
        ##>..#.#
        ########").keyed([3, 1], [5, 1]).locking([5, 1], [6, 1]);
    assert_eq!(prove(&vault), Ok(()));
    check(LockBypassed, [6, 1], vault.changing(Entered, [3, 2], "floor", &[[5, 2]], 0));
}

#[test]
fn no_diagonal_gap_swim_or_secret_door_gets_round_a_gate() {
    for rows in ["##>.##.# ###...## ########", "##>..~.# ######## ########", "##>..S.# ######## ########"] {
        let vault = level(&format!("######## #<.k.G.# {rows}")).keyed([3, 1], [5, 1]);
        check(LockBypassed, [6, 1], vault.locking([5, 1], [6, 1]));
    }
}

#[test]
fn a_blast_removes_the_only_lever() {
    let gated = level("####### #<..G.# ##>L### #######").changing(Bumped, [3, 2], "floor", &[[4, 1]], 0);
    check(OpenerAtRisk, [3, 2], gated.changing(Pressed, [2, 1], "floor", &[[3, 2]], 0));
}

#[test]
fn nothing_falls_from_the_last_depth() {
    check_fault(NothingBelow, [3, 1], "##### #<.:# #####");
    check(NothingBelow, [3, 1], level("##### #<..# #####").changing(Pressed, [2, 1], "chasm", &[[3, 1]], 0));
}

#[test]
fn a_turret_from_one_machine_stands_in_anothers_room() {
    let mut level = level("###### #<..r# ##>### ######");
    for cell in [[3, 1], [4, 1]] {
        level.machines.push(Machine { kind: Id::new(0), parent: None, cells: Mask::of(level.size(), [pos(cell)]) });
    }
    level.monsters[0].machine = Some(MachineId(0));
    check(Trespass, [4, 1], level);
}

#[test]
fn a_key_to_a_vault_that_was_never_built() {
    check_fault(StrayKey, [3, 1], "##### #<.k# ##>## #####");
}

#[test]
fn a_gate_can_wait_for_several_switches_and_a_fuse() {
    let level = level("
        ##L#L#####
        #<....,,.#
        ##>G######
        ###¡######
        ##########");
    let floor = level.content().tiles.id("floor").unwrap();
    let level = level
        .wired(on(Bumped, [2, 0]), vec![Act::Ignite(vec![pos([6, 1])])])
        .wired(on(Burned, [7, 1]), vec![])
        .wired(on(Bumped, [4, 0]), vec![])
        .wired(Trigger::All { wires: vec![WireId(1), WireId(2)] }, vec![Act::Change { tile: floor, cells: vec![(pos([3, 2]), 0)] }]);
    check_solved(level.owned(), &[Action::Pull, Action::Pull, Action::Take, Action::Leave]);
}

#[test]
fn a_pursuer_is_dealt_with_before_a_collapse_is_set_off() {
    let content = sketch::content("[patch.monster.rat]\ndoes = ['hunts']");
    let hall = sketch::level_of(&content, "
        ############
        #<........¡#
        ##>r########
        ############");
    let mut hall = hall.changing(TakenFrom, [10, 1], "chasm", &[[8, 1]], 3).owned();
    hall.monsters[0].machine = Some(MachineId(0));
    check_solved(hall, &[Action::Take, Action::Retreat, Action::Leave]);
}

#[test]
fn a_fire_trap_on_the_way_is_left_to_burn_out() {
    let content = sketch::content("[patch.tile.grass]\nburns = { chance = 100, turns = 30 }");
    let hall = sketch::level_of(&content, "############################## #<....,,,,,,,,,,,,,,,,,,,,,.># ##############################");
    let grass = (6..27).map(|x| pos([x, 1])).collect();
    check_solved(hall.wired(on(Entered, [5, 1]), vec![Act::Ignite(grass)]).owned(), &[Action::Leave]);
}

#[test]
fn a_lit_fuse_is_run_from() {
    let hall = level("
        ##########
        #<.....L¡#
        ##>##.####
        #####:####
        ##########");
    let floor = hall.content().tiles.id("floor").unwrap();
    let blast = serde_json::from_str(r#"{"burst": {"radius": 3, "then": [{"harm": 999}]}}"#).unwrap();
    let blow = vec![Act::Change { tile: floor, cells: vec![(pos([7, 1]), 0)] }, Act::Effect(blast)];
    let hall = hall.wired(on(Bumped, [7, 1]), vec![]).wired(Trigger::After { wire: WireId(0), turns: 5 }, blow);
    assert!(hall.walkthrough().unwrap()[0].text.ends_with("What that sets off takes 5 turns."));
    check_solved(hall.owned(), &[Action::Pull, Action::Take, Action::Leave]);
}

#[test]
fn a_walkthrough_tells_of_a_timer_that_a_gate_waits_for() {
    let hall = level("##L#L##### #<....G¡## ##>####### ##########");
    let open = Act::Change { tile: hall.content().tiles.id("floor").unwrap(), cells: vec![(pos([6, 1]), 0)] };
    let hall = hall.wired(on(Bumped, [2, 0]), vec![]).wired(Trigger::After { wire: WireId(0), turns: 30 }, vec![]);
    let hall = hall.wired(on(Bumped, [4, 0]), vec![]).wired(Trigger::All { wires: vec![WireId(1), WireId(2)] }, vec![open]);
    let texts: Vec<_> = hall.walkthrough().unwrap().into_iter().map(|step| step.text).collect();
    assert_eq!(texts[..2], ["Work the lever at [2, 0]. What that sets off takes 30 turns.", "Work the lever at [4, 0]."]);
}

#[test]
fn wounds_heal_before_a_toll_is_paid() {
    let hall = sketch::level_of(&sketch::content("[patch.player]\nheals_in = 50"), "######L### #<.....G¡# ##>####### ##########");
    let harm = || Act::Effect(serde_json::from_str(r#"{"harm": 20}"#).unwrap());
    let mut hall = hall.changing(Bumped, [6, 0], "floor", &[[7, 1]], 0).wired(on(Entered, [4, 1]), vec![harm()]);
    hall.wires[0].acts.push(harm());
    check_solved(hall.owned(), &[Action::Pull, Action::Take, Action::Leave]);
}

#[test]
fn a_fire_is_not_waited_out_beside_a_keg_that_it_will_reach() {
    let content = sketch::content("
        [patch.tile.grass]
        burns = { chance = 100, turns = 2 }
        [tile.keg]
        like = 'grass'
        glyph = '0'
        on.burned = [{ burst = { radius = 3, then = [{ harm = 999 }] } }]");
    let hall = sketch::level_of(&content, "
        ##################
        #<..............>#
        ########,#########
        ########0,,,,,,,,#
        ##################");
    check_solved(hall.wired(on(Entered, [8, 1]), vec![Act::Ignite(vec![pos([16, 3])])]).owned(), &[Action::Leave]);
}

#[test]
fn giddiness_is_waited_out_before_a_ledge() {
    let content = sketch::content("[state]\ngiddy = { is = ['confused'] }");
    let ledge = sketch::level_of(&content, "
        ##################
        ####^^^^^^^^^^^###
        #<..............>#
        ####^^^^^^^^^^^###
        ##################");
    let give = content.naming(|| serde_json::from_str(r#"{"give": {"state": "giddy", "turns": 20}}"#)).unwrap();
    check_solved(ledge.wired(on(Entered, [3, 2]), vec![Act::Effect(give)]).owned(), &[Action::Leave]);
}

#[test]
fn a_guardian_may_be_led_from_just_outside_its_machine() {
    let mut hall = level("######### #<.....r# #########").wired(on(Entered, [5, 1]), vec![Act::March(vec![pos([7, 1])])]).owned();
    hall.wires[0].repeats = true;
    hall.machines[0].cells.remove(pos([4, 1]));
    let lure = || crate::rules::Lure::of(&hall, MachineId(0)).unwrap();
    let walk = |lure: crate::rules::Lure| lure.walk(pos([3, 1]), pos([7, 1]), pos([6, 1]), 100);
    assert_eq!((walk(lure()), walk(lure().with_rim())), (None, Some(vec![pos([5, 1]), pos([4, 1])])));
}

#[test]
fn a_walkthrough_treads_on_a_fire_trap_only_to_get_somewhere() {
    let fenced = |picture| level(picture).wired(on(Pressed, [4, 1]), vec![Act::Ignite(vec![pos([5, 1])])]).owned();
    check_solved(fenced("######## #<...B## ##>##### ########"), &[Action::Leave]);
    check_solved(fenced("######## #<...B¡# ##>##### ########"), &[Action::Tread, Action::Take, Action::Leave]);
}

#[test]
fn a_bridge_within_the_splash_of_a_flask_counts_as_lost() {
    let lost = |thrown: &str| {
        let content = sketch::content(&format!("[patch.item.wisp]\nthrown = [{thrown}]"));
        let level = sketch::level_of(&content, "######### #<..==.B# ##>###### #########").with_prop("wisp", [2, 1]);
        solve(&level.owned()).map(|solution| solution.circuit.blocks().count())
    };
    assert_eq!(lost("{ ignite = 'here' }"), Ok(0));
    assert_eq!(lost("{ ignite = 'here' }, { ignite_beside = 'here' }"), Ok(2));
}

#[test]
fn a_player_who_fell_past_the_gates_meets_them_shut_on_the_way_back_up() {
    let mut level = level("######### #<.k.G.># #########").keyed([3, 1], [5, 1]).locking([5, 1], [6, 1]);
    check(NoWayBack, [7, 1], level.clone());
    level.locks[0].far_side = vec![pos([6, 1])];
    check_solved(level, &[Action::Take, Action::Unlock, Action::Leave]);
}

#[test]
fn a_level_that_was_changed_in_any_way_gets_a_verdict() {
    let sound = || level("###### #<..># ##G### ##.### ######").with_prop("key", [3, 1]).keyed([3, 1], [2, 2]).owned();
    assert_eq!(prove(&sound()), Ok(()));
    type Change = fn(&mut Level);
    let changes: [(FaultKind, Change); 9] = [
        (UnknownId, |level| level.items.clear()),
        (UnknownId, |level| level.machines.clear()),
        (UnknownId, |level| level.items[0].choice = Some(ItemId(7))),
        (UnknownId, |level| level.machines[0].parent = Some(MachineId(0))),
        (UnknownId, |level| level.wires[0].trigger = Trigger::After { wire: WireId(0), turns: 1 }),
        (UnsoundWire, |level| level.wires[0].trigger = Trigger::All { wires: Vec::new() }),
        (OffTheMap, |level| level.items[0].at = pos([-1, 900])),
        (OffTheMap, |level| level.up = pos([i32::MAX, 0])),
        (StrayKey, |level| level.wires.clear()),
    ];
    for (kind, change) in changes {
        let mut level = sound();
        change(&mut level);
        let verdicts = [prove(&level).err(), level.walkthrough().err(), level.routes().err()];
        assert_eq!(verdicts.map(|fault| fault.map(|fault| fault.kind)), [Some(kind); 3]);
    }
}

#[test]
fn a_wire_that_waits_on_all_of_others_fires_after_the_last_of_them_here_as_in_the_game() {
    let hall = level("######## #<..G..# ##L###># ########");
    let lay = |name| vec![Act::Change { tile: hall.content().tiles.id(name).unwrap(), cells: vec![(pos([4, 1]), 0)] }];
    let (opening, shutting) = (lay("floor"), lay("wall"));
    let hall = hall
        .wired(on(Bumped, [2, 2]), Vec::new())
        .wired(Trigger::After { wire: WireId(0), turns: 1 }, opening)
        .wired(Trigger::After { wire: WireId(0), turns: 3 }, Vec::new())
        .wired(Trigger::All { wires: vec![WireId(1), WireId(2)] }, shutting);
    check(NoWayThrough, [6, 2], hall);
}

#[test]
fn a_player_who_still_flies_lands_before_treading_a_plate() {
    let vault = level("######## #<...G¡# ##>##### ########").changing(Pressed, [4, 1], "floor", &[[5, 1]], 0);
    let vault = vault.owned().with_prop("wings", [2, 1]);
    let step = |action| Step { action, at: pos([2, 1]), from: pos([2, 1]), item: Some(ItemId(1)), text: String::new() };
    let mut steps = vec![step(Action::Take), step(Action::Apply)];
    steps.extend(vault.walkthrough().unwrap().into_iter().filter(|step| step.item != Some(ItemId(1))));
    assert_eq!((steps[2].action, replay(&vault, &steps)), (Action::Tread, Ok(())));
}
