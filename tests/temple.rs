//! The example pack of the other kind of game, and the built-in dungeon's side ways.

use undercroft::{Content, Dungeon, Source, journey};

#[test]
fn the_temple_is_won_by_the_book_and_in_spite() {
    let pack = Source::pack("examples/temple").unwrap();
    let content = Content::load(&pack, &[]).unwrap();
    for seed in 1..=3 {
        let run = Dungeon::new(&content, seed);
        assert_eq!(run.outline().addresses().count(), 11);
        journey::replay(&run, &journey::walkthrough(&run).unwrap()).unwrap();
        journey::sabotage(&run).unwrap();
    }
}

#[test]
fn a_run_has_two_or_three_side_ways_and_each_ends_in_its_own_prize() {
    let content = Content::builtin("dungeon").unwrap();
    let mut prizes = std::collections::BTreeMap::new();
    for seed in 1..=20 {
        let run = Dungeon::new(&content, seed);
        let last_levels = run.outline().addresses().filter(|it| it.branch.is_some());
        let last_levels = last_levels.map(|it| (it.branch, it));
        let last_levels = std::collections::BTreeMap::from_iter(last_levels);
        assert!((2..=3).contains(&last_levels.len()), "seed {seed}");
        for (branch, address) in last_levels {
            let level = run.level_at(address).unwrap();
            let prize = level.items.iter().find(|item| item.machine.is_some()).unwrap();
            prizes.insert(prize.goods.kind, branch);
        }
    }
    assert_eq!(prizes.len(), 6);
}
