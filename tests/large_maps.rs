//! Work on a large map grows with its area, and no faster.

mod common;

use undercroft::{Content, Dungeon, Options, Size, proof};

#[test]
fn the_walkthrough_of_a_large_map_does_not_zigzag_and_still_plays() {
    let content = Content::builtin("dungeon").unwrap();
    // The distance from each step to the next, for each thousand cells of the map.
    let walk = |size: Size, seeds: u64| {
        let options = Options { size: Some(size), ..Options::default() };
        let mut distance = 0;
        for seed in 1..=seeds {
            let level = Dungeon::with_options(&content, seed, &options).unwrap().level(12).unwrap();
            let steps = level.walkthrough().unwrap();
            assert_eq!(proof::replay(&level, &steps), Ok(()), "seed {seed}");
            distance += steps.windows(2).map(|it| it[0].at.steps_to(it[1].at)).sum::<i32>();
        }
        1000 * distance as usize / (seeds as usize * size.area())
    };
    let (usual, large) = (walk(Size::new(79, 29), 40), walk(Size::new(474, 174), 1));
    assert!(large < 2 * usual, "{large} against {usual}");
}

#[test]
fn a_large_map_with_nothing_to_do_but_leave_has_a_walkthrough() {
    let content = common::frozen("[remove]\nquota = ['vaults']");
    let options = Options { size: Some(Size::new(160, 40)), ..Options::default() };
    let level = Dungeon::with_options(&content, 1, &options).unwrap().level(1).unwrap();
    assert!(!level.items.is_empty());
    assert_eq!(level.walkthrough().unwrap().len(), 1);
}

#[test]
fn maps_just_large_enough_for_a_tour_can_be_played() {
    let content = Content::builtin("dungeon").unwrap();
    let options = Options { size: Some(Size::new(160, 40)), ..Options::default() };
    for seed in 1..=3 {
        for level in Dungeon::with_options(&content, seed, &options).unwrap().levels() {
            common::play(&level.unwrap());
        }
    }
}

#[test]
fn the_largest_map_is_built_though_the_rock_of_some_drawings_is_cut_off() {
    let content = Content::builtin("dungeon").unwrap();
    let options = Options { size: Some(Size::new(1024, 1024)), ..Options::default() };
    let level = Dungeon::with_options(&content, 263_200_001, &options).unwrap().level(5).unwrap();
    let drawn = level.machines.iter().filter(|machine| content[machine.kind].map.is_some());
    assert!(drawn.count() > 100);
}
