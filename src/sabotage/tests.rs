use super::*;
use crate::content::{Cue, CreatureEffect, Effect};
use crate::level::sketch::{self, level, level_of, on, pos};
use crate::level::{Act, Logic, OneWay, Trigger, Wire, WireId};
use FindingKind::*;

fn found(level: &Level) -> Option<FindingKind> {
    sabotage(level).err().map(|finding| finding.kind)
}

#[track_caller]
fn assert_sound(level: &Level) {
    if let Err(finding) = sabotage(level) {
        panic!("{finding}");
    }
}

/// Lays a tile on one cell, at once.
fn lay(level: &Level, tile: &str, at: [i32; 2]) -> Vec<Act> {
    vec![Act::Change { tile: level.content().tiles.id(tile).unwrap(), cells: vec![(pos(at), 0)] }]
}

/// Adds a wire that repeats, with the wires that it needs, that bar it and that it resets.
fn add_wire(level: &mut Level, trigger: Trigger, acts: Vec<Act>, [if_fired, unless, resets]: [&[usize]; 3]) {
    let ids = |wires: &[usize]| wires.iter().map(|&nth| WireId(nth)).collect();
    let logic = Logic { if_fired: ids(if_fired), unless: ids(unless), resets: ids(resets) };
    level.wires.push(Wire { repeats: true, logic, ..Wire::new(None, trigger, acts) });
}

const ONE_GATE: &str = "
    ###L########
    <.k...G....>
    #.....#....#
    ############";

#[test]
fn a_gate_needs_its_opener() {
    assert_sound(&level(ONE_GATE).keyed([2, 1], [6, 1]).pushed_from([7, 1]));
    assert_eq!(found(&level(ONE_GATE)), Some(NoWayDown));
}

impl Level {
    /// With the gate of the last wire as a lock that opens at a push from its far side.
    fn pushed_from(mut self, behind: [i32; 2]) -> Level {
        self = self.locking([behind[0] - 1, behind[1]], behind);
        let wire = WireId(self.wires.len() - 1);
        let lock = self.locks.last_mut().unwrap();
        lock.far_side = vec![pos(behind)];
        lock.wire = Some(wire);
        self
    }
}

#[test]
fn a_gate_that_is_met_shut_from_below_is_found() {
    let finding = sabotage(&level(ONE_GATE).keyed([2, 1], [6, 1])).unwrap_err();
    assert_eq!((finding.kind, finding.deeds), (NoWayUp, vec!["climb in from below".to_owned()]));
}

#[test]
fn a_key_behind_its_own_door_is_found() {
    let level = level("
        ########
        <......>
        ###G####
        ###k####
        ########").keyed([3, 3], [3, 2]);
    assert_eq!(found(&level), Some(ItemLost(ItemId(0))));
}

#[test]
fn a_lever_that_shuts_the_way_is_pulled_though_nothing_calls_for_it() {
    let level = level("
        ##L#####
        <......>
        ########").changing(Cue::Bumped, [2, 0], "wall", &[[4, 1]], 0).owned();
    let finding = sabotage(&level).unwrap_err();
    assert_eq!(finding.to_string(), "the stairs down cannot be reached, after this: walk into the lever at [2, 0]");
}

#[test]
fn a_way_down_that_kills_is_found_and_one_that_hurts_is_not() {
    let costing = |harm: i32| {
        let harm = Effect::OnCreatures(serde_json::from_value::<CreatureEffect>(serde_json::json!({ "harm": harm })).unwrap());
        let level = level(ONE_GATE).wired(on(Cue::Bumped, [3, 0]), vec![Act::Effect(harm)]);
        level.changing(Cue::Bumped, [3, 0], "floor", &[[6, 1]], 0).pushed_from([7, 1])
    };
    assert_sound(&costing(29));
    assert_eq!(found(&costing(30)), Some(Deadly));
}

#[test]
fn a_lock_is_got_round_by_swimming_by_wading_and_by_knocking() {
    let plaster = r##"[tile.plaster]
        like = "lever"
        glyph = "P"
        on.bumped = [{ change = { to = "secret" } }]"##;
    let content = sketch::content(plaster);
    for (way, is_a_way) in [("~~", true), (".!", true), ("!!", false), (".P", true), ("::", false), (".#", false)] {
        let picture = format!("
            #########
            <.k.G...>
            #..###..#
            #..{way}...#
            #########");
        let level = level_of(&content, &picture).keyed([2, 1], [4, 1]).pushed_from([5, 1]);
        assert_eq!(found(&level), is_a_way.then_some(LockBypassed(0)), "{way}");
    }
}

#[test]
fn a_fixed_monster_is_a_wall_only_if_it_cannot_be_worn_down() {
    let with_health = |health: i32| {
        let stone = format!("[monster.stone]\nglyph = '0'\ncolor = '#808080'\nhealth = {health}\ndoes = ['stands']");
        level_of(&sketch::content(&stone), "####### <..0..> #######")
    };
    assert_sound(&with_health(20));
    assert_eq!(found(&with_health(5000)), Some(NoWayDown));
}

#[test]
fn a_tool_that_can_be_thrown_away_is_found() {
    let level = level("
        ##########
        <......B.>
        #......#.#
        ##########").with_prop("wisp", [2, 1]).owned();
    let start = Playthrough::new(&level, Pace::Walking);
    assert_eq!(judge(&start, Patience::Short), None);
    assert!(matches!(found(&level), Some(NoWayDown | NoWayUp)));
}

/// Whether a fair player finishes, whatever a spiteful one could do.
fn is_finished(level: &Level) -> bool {
    play_fairly(level, Pace::Striding).is_ok()
}

#[test]
fn levers_are_tried_in_every_order() {
    let mut level = level("
        ##L#L#L#L####
        <.........G.>
        #############");
    // The order is 6, 2, 8, 4, and any other pull starts it again.
    let order = [6, 2, 8, 4];
    for (nth, x) in order.into_iter().enumerate() {
        let acts = if nth == 3 { lay(&level, "floor", [10, 1]) } else { Vec::new() };
        let before: Vec<_> = (0..nth).collect();
        add_wire(&mut level, on(Cue::Bumped, [x, 0]), acts, [&before, &[], &[]]);
    }
    for (nth, x) in order.into_iter().enumerate().skip(1) {
        add_wire(&mut level, on(Cue::Bumped, [x, 0]), Vec::new(), [&[], &[nth - 1], &[0, 1, 2]]);
    }
    assert!(is_finished(&level));
}

#[test]
fn a_lever_that_works_both_ways_is_thrown_twice() {
    let mut level = level("
        ##L#######
        <....G.k.#
        #.########
        #.G.>#####
        ##########");
    let on_acts = [lay(&level, "floor", [5, 1]), lay(&level, "gate", [1, 2])].concat();
    let off_acts = [lay(&level, "gate", [5, 1]), lay(&level, "floor", [1, 2])].concat();
    add_wire(&mut level, on(Cue::Bumped, [2, 0]), on_acts, [&[], &[0], &[]]);
    add_wire(&mut level, on(Cue::Bumped, [2, 0]), off_acts, [&[0], &[], &[0]]);
    assert!(is_finished(&level.keyed([7, 1], [2, 3])));
}

#[test]
fn a_timed_gate_is_run_for_and_a_clocked_one_is_waited_for() {
    let picture = "
        ##L###########
        <.........G..>
        ##############";
    let timed = |turns| {
        let mut level = level(picture);
        let (open, shut) = (lay(&level, "floor", [10, 1]), lay(&level, "gate", [10, 1]));
        add_wire(&mut level, on(Cue::Bumped, [2, 0]), open, [&[]; 3]);
        add_wire(&mut level, Trigger::After { wire: WireId(0), turns }, shut, [&[]; 3]);
        level
    };
    assert!(is_finished(&timed(12)));
    assert!(!is_finished(&timed(4)));

    let mut clocked = timed(3);
    clocked.wires[0].trigger = Trigger::Every { turns: 200, at: pos([10, 1]) };
    assert!(is_finished(&clocked));
}

#[test]
fn a_shared_key_that_is_spent_on_a_closet_is_found() {
    let with_keys = |keys: &str| {
        let mut level = level(&format!("
            #########
            <.{keys}..G.>
            ###G#####
            ###.#####
            #########"));
        let items: Vec<_> = level.items.with_ids().map(|(id, _)| id).collect();
        for gate in [[3, 2], [6, 1]] {
            let acts = lay(&level, "floor", gate);
            level = level.wired(Trigger::Use { items: items.clone(), cells: vec![pos(gate)], is_kept: false }, acts);
        }
        level.pushed_from([7, 1])
    };
    assert_sound(&with_keys("kk"));
    assert!(is_finished(&with_keys("k.")));
    assert_eq!(found(&with_keys("k.")), Some(NoWayDown));
}

#[test]
fn a_ledge_with_no_way_back_is_found() {
    let with_ledges = |ways: &[[i32; 3]]| {
        let mut level = level("
            ########
            <..W...>
            #..W...#
            ########");
        for &[y, from, to] in ways {
            level.one_ways.push(OneWay { at: pos([3, y]), from: pos([from, y]), to: pos([to, y]) });
        }
        level
    };
    assert_sound(&with_ledges(&[[1, 2, 4], [2, 4, 2]]));
    assert_eq!(found(&with_ledges(&[[1, 2, 4]])), Some(NoWayUp));
}

#[cfg(feature = "viewer")]
#[test]
fn the_run_file_of_a_finding_plays_back_to_the_spoiled_level() {
    let level = level("
        ##########L#####
        <..............>
        ################").changing(Cue::Bumped, [10, 0], "wall", &[[12, 1]], 0).owned();
    let finding = sabotage(&level).unwrap_err();
    let run = crate::run::RunFile::read(finding.run_file(&level), "finding").unwrap();
    assert_eq!(run.verify().unwrap().differs_at, None);
    let game = run.resume().unwrap().game;
    assert_eq!((game.scene().turn, game.scene().here()), (10, pos([10, 1])));
    assert_eq!(game.scene().floor.fired, [true]);
}

#[test]
fn the_levels_of_the_frozen_pack_cannot_be_spoiled() {
    let dungeon = Dungeon::new(&sketch::content(""), 1);
    for level in dungeon.levels() {
        assert_sound(&level.unwrap());
    }
}

#[test]
fn a_gate_that_shuts_again_is_waited_behind() {
    let level = level("
        ##L#####
        <......>
        ###G####
        ###..###
        ########").changing(Cue::Bumped, [2, 0], "floor", &[[3, 2]], 1).locking([3, 2], [4, 3]);
    let shut = lay(&level, "gate", [3, 2]);
    assert_sound(&level.clone().owned());
    assert_eq!(found(&level.wired(Trigger::After { wire: WireId(0), turns: 30 }, shut).owned()), Some(Stranded));
}

#[test]
fn a_cell_that_teleports_each_time_is_no_way_through() {
    let mut level = level("############ <..........> ############");
    let teleport = Effect::OnCreatures(serde_json::from_str(r#"{ "teleport": 2 }"#).unwrap());
    level = level.wired(on(Cue::Entered, [3, 1]), vec![Act::Effect(teleport)]);
    assert!(is_finished(&level));
    level.wires[0].repeats = true;
    assert_eq!(found(&level), Some(NoWayDown));
}

#[test]
fn the_goal_must_be_had() {
    let content = sketch::content("[patch.pack]\ngoal = 'idol'\n[item.idol]\ncategory = 'food'\nweight = 0\nvital = true\n[loot.idol]\nitems.idol = 1");
    let with_goal_at = |at| level_of(&content, "###### <....> #G#### #..k.# ######").keyed([3, 3], [1, 2]).with_prop("idol", at);
    let is_won = |level: &Level| judge(&Playthrough::new(level, Pace::Walking), Patience::Short).is_none();
    assert!(is_won(&with_goal_at([2, 1])));
    assert_eq!(found(&with_goal_at([2, 3])), Some(ItemLost(ItemId(1))));
}

#[test]
fn a_gate_in_a_cycle_is_got_round_only_by_a_way_that_is_not_meant() {
    let with_middle = |middle: char| {
        let mut level = level(&format!("
            ########
            <.kG...>
            #..{middle}...#
            #......#
            ########")).keyed([2, 1], [3, 1]).pushed_from([4, 1]);
        level.locks[0].before = Some(pos([2, 1]));
        level.locks[0].other_ways = vec![pos([3, 3])];
        level
    };
    assert_sound(&with_middle('#'));
    assert_eq!(found(&with_middle('~')), Some(LockBypassed(0)));
}

#[test]
fn a_player_whom_the_game_carries_back_is_not_stranded() {
    // The way in is a squeeze between two cells of lava, and the plate shuts it.
    let level = level("
        ##############
        <............>
        #.....!!!!!!!#
        #....!.......#
        #....!.......#
        ##############");
    let level = level.changing(Cue::Entered, [12, 4], "lava", &[[5, 2]], 0).owned();
    let mut strode = Playthrough::new(&level, Pace::Striding);
    strode.perform(Deed::Tread(pos([12, 4])));
    assert_eq!(strode.floor().fired, [true]);
    assert_sound(&level);
}

#[test]
fn a_fixed_guard_is_worn_down_even_if_its_kind_heals() {
    let healing_in = |turns: i32| {
        let stone = format!("[monster.stone]\nglyph = '0'\ncolor = '#808080'\nhealth = 5000\nheals_in = {turns}\ndoes = ['stands']");
        let mut level = level_of(&sketch::content(&stone), "####### <...G.> #.0.#.# #######");
        level.monsters[0].post = Some(pos([2, 2]));
        level.changing(Cue::Defeated, [2, 2], "floor", &[[4, 1]], 0)
    };
    assert!(is_finished(&healing_in(0)));
    assert!(is_finished(&healing_in(100)));
}
