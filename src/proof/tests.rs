//! Small drawn levels that each break one guarantee.

use super::{Fault, FaultKind::*, *};
use crate::level::{Origin, sketch};

#[track_caller]
fn check_fault(kind: FaultKind, [x, y]: [i32; 2], picture: &str) {
    assert_eq!(prove(&sketch::level(picture)), Err(Fault { kind, at: Pos::new(x, y) }));
}

const SOUND: &str = "
    ###########
    #<.+.r.S.¡#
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
