//! Sectors and zones on drawn levels.

use super::*;
use crate::grid::Mask;
use crate::level::{Level, sketch};
use crate::mapgen::claims::Claims;
use crate::plan::{Options, Plan};

/// Runs the scenario on a drawn level, with every drawn door as a doorway.
fn run(scenario: &str, seed: u64, picture: &str) -> Level {
    let content = sketch::content(&format!(
        "[lock.only]\nkey = 'key'\ndoor = 'gate'\nswitch = 'lever'\nthrown = 'glass'\ngate = 'gate'\n\
         [patch.profile.plain.scenario]\nlocks = ['only']\nleast_area = 0\n{scenario}"
    ));
    let plan = Plan::new(&content, seed, Options::default());
    let observer = &mut |_: crate::mapgen::Event, _: &Level| ();
    let mut build = Build::new(&content, seed, plan.page(2).unwrap(), 0, observer);
    build.level = sketch::level_of(&content, picture);
    build.claims = Claims::new(build.level.size());
    let doorways = build.level.terrain.mask(crate::content::Traits::DOOR).list();
    let floorplan = Floorplan { doorways, has_necks: true, ..Floorplan::new(Mask::new(build.level.size())) };
    let mut districts = District::all(&build);
    write(&mut build, Seed(seed), &floorplan, None, &mut districts).unwrap().shut(&mut build);
    assert_eq!(crate::proof::prove(&build.level), Ok(()), "{}", build.level);
    build.level
}

/// The zone of each cell of one row.
fn zones(level: &Level, y: i32) -> String {
    let zone = |x| level.zone_at(sketch::pos([x, y])).map_or('-', |zone| char::from(b'0' + zone.0 as u8));
    (0..level.size().width).map(zone).collect()
}

const ROW: &str = "
    ###################
    ###################
    ##...#...#...#...##
    #<...+...+...+...>#
    ##...#...#...#...##
    ###S###############
    ##...##############
    ###################";

#[test]
fn peeling_begins_at_the_down_stairs_and_never_takes_the_start_or_a_lone_secret_room() {
    for seed in 0..10 {
        assert_eq!(zones(&run("zones = 1\nkeys = 0", seed, ROW), 2), "--000-000-000-111--");
        let level = run("zones = 9\nkeys = 0", seed, ROW);
        assert_eq!([zones(&level, 2), zones(&level, 6)], ["--000-111-222-333--", "--000--------------"]);
    }
}

#[test]
fn a_zone_takes_in_neighbours_and_whatever_hangs_on_it() {
    assert_eq!(zones(&run("zones = 1\nkeys = 0\ngrow = 95", 1, ROW), 2), "--000-111-111-111--");
    let beyond = "
        ###############
        ###############
        ##...#...#...##
        #<...+...+...##
        ##...#...#...##
        #######>#######
        ###############";
    assert_eq!(zones(&run("zones = 1\nkeys = 0", 1, beyond), 2), "--000-111-111--");
}

#[test]
fn each_opener_lies_in_the_zone_before_its_own_and_in_no_secret_room() {
    for (seed, keys) in (0..20).zip([0, 1, 2, 3].into_iter().cycle()) {
        let level = run(&format!("zones = 3\nkeys = {keys}"), seed, ROW);
        assert_eq!(level.items.len(), keys);
        for lock in &level.locks {
            let at = match &level.wires[lock.wire.unwrap()].trigger {
                crate::level::Trigger::Key { key, .. } => level.items[*key].at,
                switch => switch.cells()[0],
            };
            let sides = [at].into_iter().chain(at.beside()).filter_map(|pos| level.zone_at(pos));
            assert!(at.y < 6 && sides.into_iter().all(|zone| Some(zone.0 + 1) == lock.zone.map(|zone| zone.0)), "{level}");
        }
    }
}

#[test]
fn one_opener_opens_every_link_and_deep_water_is_a_link() {
    let level = run("zones = 1\nkeys = 1", 1, "
        #############
        ##...#...####
        #<...+...####
        ##...#....>##
        ##...S...####
        ##...#...####
        #############");
    assert_eq!((level.locks.len(), level.locks[0].cells.len()), (1, 2));
    assert!(run("zones = 1\nkeys = 1", 1, "
        #############
        ##...#...####
        #<...+....>##
        ##...#...####
        ##...~...####
        #############").locks.is_empty());
}

#[test]
fn a_neck_of_three_is_a_wide_gate_and_never_takes_a_key() {
    let hourglass = |neck: &str| format!("############### ##.....#.....## {neck} ##.....#.....## ###############");
    let three = run("zones = 1\nkeys = 3", 1, &hourglass("##...........## #<...........># ##...........##"));
    assert_eq!((three.locks[0].cells.len(), three.items.len()), (3, 0));
    assert!(run("zones = 1\nkeys = 3", 1, &hourglass("##...........## #<...........># ##...........## ##...........##")).locks.is_empty());
}
