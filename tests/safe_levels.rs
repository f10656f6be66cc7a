//! Rows that once gave levels which could be spoiled are placed safely, or refused.

mod common;

use common::{frozen, levels, try_frozen};
use std::collections::BTreeSet;
use undercroft::content::Traits;
use undercroft::proof::{self, FaultKind};
use undercroft::{Content, Dungeon, Level, Options, Pos, Size, Source};

/// The cells that steps lead to from the stairs up, over those that are open.
fn reach(level: &Level, steps: &[Pos], is_open: impl Fn(Pos) -> bool) -> BTreeSet<Pos> {
    let mut reached = BTreeSet::new();
    let mut pending = vec![level.up];
    while let Some(pos) = pending.pop() {
        let next = steps.iter().map(|&step| pos + step);
        pending.extend(next.filter(|&to| is_open(to) && reached.insert(to)));
    }
    reached
}

fn straight() -> [Pos; 4] {
    Pos::new(0, 0).beside()
}

#[test]
fn monsters_that_never_move_cut_nothing_off() {
    for fields in
        ["does = ['stands']", "does = ['sleeps', 'flees']", "does = ['hunts'], states = ['rooted']"]
    {
        let content = frozen(&format!(
            "state.rooted.is = ['rooted']
            monster.stone = {{ glyph = '0', color = '#808080', {fields} }}
            horde.stones = {{ leader = 'stone', members.stone = 4, weight = 1000 }}"
        ));
        let stone = content.monsters.id("stone").unwrap();
        let mut count = 0;
        for level in levels(&content, 3) {
            let stones = level.monsters.iter().filter(|monster| monster.kind == stone);
            let stones = BTreeSet::from_iter(stones.map(|monster| monster.at));
            let is_safe = |pos| !level.terrain.is(pos, Traits::UNSAFE);
            let round_them =
                reach(&level, &straight(), |pos| is_safe(pos) && !stones.contains(&pos));
            assert_eq!(round_them, &reach(&level, &straight(), is_safe) - &stones, "{level}");
            count += stones.len();
        }
        assert!(count > 200, "{count} were placed");
    }
}

#[test]
fn a_monster_that_is_moved_in_front_of_the_stairs_fails_the_proof() {
    let sturdy = frozen("patch.monster = { rat.health = 50, eel.health = 50 }");
    let mut level = Dungeon::new(&sturdy, 1).level(1).unwrap();
    let is_safe = |&pos: &Pos| !level.terrain.is(pos, Traits::UNSAFE);
    let landing = level.up.beside().into_iter().find(is_safe).unwrap();
    level.monsters.last_mut().unwrap().at = landing;
    assert_eq!(proof::prove(&level).unwrap_err().kind, FaultKind::MonsterInTheWay);
}

#[test]
fn a_wall_that_may_open_is_scattered_where_it_joins_nothing() {
    let rules = [
        "on.bumped = [{ change.to = 'secret' }]",
        "on.bumped = [{ maybe = { chance = 50, then = [{ change.to = 'fence' }] } }]",
        "disguise = 'wall', found = 'fence'",
    ];
    for rule in rules {
        let content = frozen(&format!(
            "tile.plaster = {{ like = 'glass', {rule} }}
            spread.plaster = {{ tile = 'plaster', chance = 100, falloff = 30, over = ['wall'] }}
            autogenerator.cracks = {{ tile = 'plaster', on = 'wall', count = 40 }}
            autogenerator.patches = {{ spread = 'plaster', on = 'wall', count = 4 }}"
        ));
        let plaster = content.tiles.id("plaster").unwrap();
        let mut count = 0;
        for level in levels(&content, 2) {
            let is_plaster =
                |pos| level.size().contains(pos) && level.terrain.cell(pos).top() == plaster;
            let is_open = |pos| {
                !level.terrain.is(pos, Traits::SOLID) || level.terrain.is(pos, Traits::SECRET)
            };
            let through = reach(&level, &Pos::STEPS, |pos| is_open(pos) || is_plaster(pos));
            let gained = &through - &reach(&level, &Pos::STEPS, is_open);
            assert!(gained.iter().all(|&pos| is_plaster(pos)), "{level}");
            count += gained.len();
        }
        assert!(count > 200, "{count} were placed");
    }
}

#[test]
fn a_secret_door_whose_rule_changes_it_is_refused() {
    for rule in
        ["{ change.to = 'wall' }", "{ maybe = { chance = 5, then = [{ change.to = 'secret' }] } }"]
    {
        let problems = try_frozen(&format!("patch.tile.secret.on.found = [{rule}]")).unwrap_err();
        assert!(problems.to_string().contains("with `found`"), "{problems}");
    }
}

#[test]
fn a_stored_run_opens_though_its_secret_door_would_now_be_refused() {
    let mut rows = serde_json::to_value(frozen("").definitions()).unwrap();
    rows["tile"]["secret"]["on"] = serde_json::json!({ "found": [{ "change": { "to": "wall" } }] });
    assert!(Content::restore("old.run", &rows).is_ok());
}

/// The frozen pack with a goal, and some rows that are to give it.
fn with_goal(rows: &str) -> Result<Content, String> {
    let changes = format!(
        "patch.pack.goal = 'crown'
        item.crown = {{ category = 'key', vital = true, weight = 0 }}
        loot.crown.items = {{ crown = 1 }}
        loot.chancy.items = {{ crown = 99, tonic = 1 }}
        {rows}"
    );
    try_frozen(&changes).map_err(|problems| problems.to_string())
}

fn throne(due: &str, fields: &str) -> String {
    format!(
        "quota.goal = {{ machine.role = 'goal', due = {due} }}
        machine.throne = {{ role = 'goal', site = 'area', size = '4-9', {fields} }}"
    )
}

#[test]
fn no_run_lacks_its_goal_whatever_the_dice() {
    let empty = "machine.empty = { role = 'goal', site = 'area', size = 4, depth = 7 }";
    for rows in [
        String::new(),
        throne("{ 7 = 0, 8 = 99 }", "parts.it.loot = 'crown'"),
        throne("{ 8 = 0, 9 = 100 }", "parts.it.loot = 'crown'"),
        throne("100", "depth = '9+', parts.it.loot = 'crown'"),
        throne("100", "parts.it.loot = 'chancy'"),
        throne("100", "parts.it = { loot = 'crown', count = '0-1' }"),
        throne("{ 6 = 0, 8 = 100 }", "parts.it.loot = 'crown'") + "\n" + empty,
        "supply.goal = { loot = 'crown', count = 1, feeds = true }".into(),
        "supply.goal = { loot = 'crown', count = '0-1' }".into(),
    ] {
        let content = with_goal(&rows).unwrap();
        assert!((1..=300).all(|seed| goals_planned(&content, seed) > 0), "{rows}");
    }
    let sure = with_goal(&throne("{ 6 = 0, 8 = 100 }", "parts.it.loot = 'crown'")).unwrap();
    assert!((1..=50).all(|seed| goals_planned(&sure, seed) == 1));
}

fn goals_planned(content: &Content, seed: u64) -> usize {
    let dungeon = Dungeon::new(content, seed);
    let mut kinds = Vec::new();
    for page in dungeon.plan().pages() {
        kinds.extend(page.loot.iter().map(|(goods, _)| goods.kind));
        kinds.extend(page.vaults.iter().flat_map(|vault| &vault.prizes).map(|(_, it)| it.kind));
    }
    kinds.into_iter().filter(|&kind| Some(kind) == content.pack.goal).count()
}

#[test]
fn a_mod_that_leaves_the_goal_no_place_or_makes_a_key_of_it_is_refused() {
    let emptied = Source::from_text("mod.toml", "patch.loot.amulet.items.amulet = 0");
    let problems = Content::load(&Source::builtin("dungeon").unwrap(), &[emptied]).unwrap_err();
    assert!(problems.to_string().contains("no bag of loot holds `amulet`"), "{problems}");
    let problems = try_frozen("patch.pack.goal = 'key'").unwrap_err();
    assert!(problems.to_string().contains("is also a key"), "{problems}");
}

#[test]
fn a_goal_that_is_loose_loot_is_on_every_map_and_behind_no_secret_door() {
    let content = with_goal("supply.goal = { loot = 'crown', count = 1, depth = 8 }").unwrap();
    let small = Options { size: Some(Size::new(32, 16)), ..Options::default() };
    for seed in 1..=30 {
        let level = Dungeon::with_options(&content, seed, &small).unwrap().level(8).unwrap();
        let crown = level.items.iter().find(|item| Some(item.goods.kind) == content.pack.goal);
        let in_the_open = reach(&level, &straight(), |pos| !level.terrain.is(pos, Traits::SOLID));
        assert!(in_the_open.contains(&crown.unwrap().at), "{level}");
    }
}

/// The first has a race, and a boiler that puffs far from it. The second has guards on both sides of a
/// window.
#[test]
fn the_walkthrough_is_followed_past_far_gas_and_between_two_guards() {
    let content = Content::builtin("dungeon").unwrap();
    let [race, guarded] = [(7_000_252, 4), (7_000_992, 8)]
        .map(|(seed, depth)| Dungeon::new(&content, seed).level(depth).unwrap());
    for name in ["hairpin_race", "blow_off"] {
        assert!(race.machines.iter().any(|it| Some(it.kind) == content.machines.id(name)));
    }
    assert_eq!(guarded.monsters.iter().filter(|it| it.post.is_some()).count(), 2);
    for level in [race, guarded] {
        assert_eq!(proof::replay(&level, &level.walkthrough().unwrap()), Ok(()));
    }
}
