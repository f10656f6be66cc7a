//! Each stage on drawn levels, and on many built ones.

use super::*;
use crate::content::{Layout, Traits};
use crate::grid::Size;
use crate::level::{ItemSource, sketch};
use crate::plan::{Options, Plan};
use std::collections::BTreeMap;

/// Runs one stage on a drawn level, whose counts are those of a map of the usual size.
fn run(stage: impl Fn(&mut Build, Seed), changes: &str, seed: u64, picture: &str, edit: impl Fn(&mut Page)) -> Level {
    let content = sketch::content(changes);
    let mut page = Plan::new(&content, seed, Options::default()).page(2).unwrap().clone();
    edit(&mut page);
    let observer = &mut |_: crate::mapgen::Event, _: &Level| ();
    let mut build = Build::new(&content, seed, &page, 0, observer);
    build.level = sketch::level_of(&content, picture);
    build.claims = claims::Claims::new(build.level.size());
    stage(&mut build, Seed(seed));
    build.level
}

#[track_caller]
fn check(stage: impl Fn(&mut Build, Seed), changes: &str, before: &str, after: &str) {
    (0..8).for_each(|seed| sketch::assert_drawn(&run(&stage, changes, seed, before, |_| ()), after));
}

fn nothing(build: &Build) -> Mask {
    Mask::new(build.level.size())
}

fn open_loops(build: &mut Build, seed: Seed) {
    loops::open(build, seed, layout::Floorplan::new(nothing(build)));
}

fn place_stairs(build: &mut Build, _: Seed) {
    stairs::place(build, &layout::Floorplan::new(nothing(build))).unwrap();
}

fn place_items(build: &mut Build, seed: Seed) {
    items::place(build, seed, &scenario::Gates::new(build.level.size()), &nothing(build)).unwrap();
}

/// Calls `check` on levels of every depth and several sizes, as each stage leaves them.
fn after_each_stage(mut check: impl FnMut(Stage, &Level)) {
    let content = sketch::content(include_str!("../../tests/packs/built.toml"));
    for seed in 0..360 {
        let size = [content.pack.size, content.pack.least_size, Size::new(131, 47)][seed as usize % 3];
        let plan = Plan::new(&content, seed, Options { size: Some(size), ..Options::default() });
        let _ = build(&content, seed, plan.page(seed as u8 % 8 + 1).unwrap(), 0, None, &mut |event, level| {
            if let Event::Finished(stage) = event {
                check(stage, level);
            }
        });
    }
}

#[test]
fn a_wall_is_opened_only_where_the_walk_round_is_long() {
    let changes = "[patch.profile.plain]\nloops.apart = 8";
    let short = "##### #.#.# #.#.# #.#.# #...# #####";
    check(open_loops, changes, short, short);
    check(open_loops, changes, "
        #######
        #..#..#
        #.###.#
        #.....#
        #######", "
        #######
        #.....#
        #.###.#
        #.....#
        #######");
}

#[test]
fn clean_up_drowns_thin_walls_and_takes_stray_doors() {
    check(clean_up::after_lakes, "", "
        ###########
        #~#~#!#.+.#
        ########..#
        #.+.#~+...#
        ###########", "
        ###########
        #~~~#!#...#
        ########..#
        #.+.#~....#
        ###########");
}

#[test]
fn a_chasm_is_bridged_only_if_that_saves_a_long_walk() {
    let changes = "[patch.profile.plain]\nbridges = { tries = 9, shortest = 3, longest = 5, detour = 2 }";
    let short = "####### ###:### #.:::.# #..:..# #.....# #######";
    check(bridges::build, changes, short, short);
    check(bridges::build, changes, "
        #######
        #:::::#
        #.:::.#
        #!:::!#
        #.###.#
        #######", "
        #######
        #:::::#
        #.===.#
        #!:::!#
        #.###.#
        #######");
}

#[test]
fn stairs_dig_a_short_passage_to_their_spots() {
    let spots = |page: &mut Page| (page.up, page.down) = (Pos::new(2, 2), Some(Pos::new(9, 2)));
    let level = run(place_stairs, "", 0, "########### #####..#### #####..#### #####..#### ###########", spots);
    sketch::assert_drawn(&level, "
        ###########
        #####..####
        ##<......>#
        #####..####
        ###########");
}

#[test]
fn every_door_may_be_hidden_but_those_on_the_way_down() {
    check(secret_doors::hide, "[patch.profile.plain]\ndoors.secret.chance = 100", "
        #########
        #<.+..>##
        ##+##+###
        ##.+...+#
        #########", "
        #########
        #<.+..>##
        ##S##S###
        ##.S...S#
        #########");
}

#[test]
fn the_lottery_favours_rooms_behind_doors_but_not_for_even_items() {
    let picture = "
        ##############
        #<..+..S..####
        ##..#..#.....#
        #########....#
        ##############";
    let mut counts = BTreeMap::new();
    for (seed, source) in (0..300).zip([ItemSource::Lottery, ItemSource::Even].into_iter().cycle()) {
        let level = run(place_items, "", seed, picture, |page| page.loot = vec![(page.loot[0].0, source)]);
        let room = [4, 7].iter().filter(|&&door| level.items[0].at.x > door).count();
        *counts.entry((source == ItemSource::Even, room)).or_insert(0) += 1;
    }
    let count = |even, room| counts.get(&(even, room)).copied().unwrap_or(0);
    assert!(count(false, 2) > 145 && count(true, 2) == 0 && count(true, 0) > 50 && count(true, 1) > 50, "{counts:?}");
}

#[test]
fn no_stage_parts_the_floor_or_lets_the_masks_drift() {
    after_each_stage(|stage, level| {
        let terrain = &level.terrain;
        assert!(stage == Stage::Gates || (rules::open_ground(terrain) | &level.machine_cells()).is_connected(), "{stage:?}\n{level}");
        for one in Traits::all().iter() {
            let has = |pos| terrain.cell(pos).tiles().any(|tile| level.content()[tile].traits.contains(one));
            assert_eq!(terrain.mask(one), &(!Mask::new(level.size())).filter(has), "{stage:?} {one:?}");
        }
    });
}

#[test]
fn finished_levels_keep_the_rules_of_each_stage() {
    after_each_stage(|stage, level| {
        let (terrain, solid) = (&level.terrain, level.terrain.mask(Traits::SOLID));
        let walls = |pos: Pos| pos.beside().iter().filter(|&&pos| solid.has(pos)).count();
        match stage {
            Stage::CleanUp => {
                let diagonals = solid.select(|c| c.here & c.se & !c.e & !c.s | !c.here & !c.se & c.e & c.s);
                let is_built = level.content()[level.profile].layout != Layout::Accretion;
                assert!(is_built || diagonals.is_empty(), "{level}");
            }
            Stage::Monsters => {
                assert!(level.stairs().all(|stairs| walls(stairs) == 3), "{level}");
                assert!(terrain.mask(Traits::DOOR).cells().all(|door| walls(door) >= 2 || level.machine_cells().has(door)), "{level}");
                let seen = rules::view(terrain, level.up, 40);
                assert!(!level.monsters.iter().any(|monster| seen.has(monster.at)), "{level}");
                let cells = Mask::of(level.size(), level.items.iter().map(|item| item.at));
                assert_eq!(cells.count(), level.items.len(), "{level}");
                let mut carried = level.items.iter().filter(|item| item.source == ItemSource::Carried);
                assert!(carried.all(|item| level.monsters.iter().any(|monster| monster.at == item.at)));
            }
            _ => {}
        }
    });
}

#[test]
fn every_layout_gives_rooms_and_doorways_for_a_map_or_a_site() {
    use crate::grid::Rect;
    use layout::Area;
    let content = sketch::content(include_str!("../../tests/packs/built.toml"));
    for (seed, (_, profile)) in (0..60).zip(content.profiles.iter().cycle()) {
        let plan = Plan::new(&content, seed, Options::default());
        let mut cells = Mask::new(content.pack.size);
        cells.insert_rect(Rect::new(Pos::new(5, 3), Size::new(30, 14)));
        let start = Pos::new(5, 9);
        for area in [Area::Map { seed: Seed(seed), bounds: content.pack.size.rect() }, Area::Site { cells: &cells, start, origin: Origin::Building }] {
            let observer = &mut |_: Event, _: &Level| ();
            let mut build = Build::new(&content, seed, plan.page(2).unwrap(), 0, observer);
            let is_site = matches!(area, Area::Site { .. });
            if is_site {
                build.dig(start, Origin::Building);
            }
            let floorplan = layout::lay_out(&mut build, profile, area, &mut Seed(seed).rng());
            let level = &build.level;
            let ground = rules::open_ground(&level.terrain);
            assert!(!floorplan.rooms.is_empty() && (&floorplan.rooms - &ground).is_empty() && ground.is_connected(), "{level}");
            assert!(floorplan.doorways.iter().all(|&pos| ground.has(pos) && !floorplan.rooms.has(pos)), "{level}");
            assert!((&floorplan.secret_rooms - &floorplan.rooms).is_empty(), "{level}");
            assert!(!is_site || ground.has(start) && (&floorplan.rooms - &cells).is_empty(), "{level}");
        }
    }
}
