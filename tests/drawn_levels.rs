//! Profiles that are one whole drawing or file, and their place in a run.

mod common;

use common::{dungeon, play};
use undercroft::content::{Problems, Traits};
use undercroft::level::ItemSource;
use undercroft::sim::Game;
use undercroft::{Content, Dungeon, Level, Options, Pos, Source, export, sabotage};

const KEEP: &str = r#"
[profile.donjon]
like     = "caves"
depth    = "2-5"
required = true
map      = '''
    ###############################
    #.......#.............#~#~#...#
    #.<.....+..C...I...C..###g#.$.#
    #.......++.....o......G.......#
    ####+####..C...I...C..#####.>.#
    #...k...#.............#.b.g...#
    ###############################
'''
parts.gate   = { mark = "G", tile = "iron_door", opens_with = "key" }
parts.key    = { mark = "k", tile = "altar", item = "iron_key" }
parts.warden = { mark = "o", monster = "goblin" }
parts.piers  = { mark = "I", tile = "pillar" }
parts.pits   = { mark = "C", tile = "chasm" }
parts.lava   = { mark = "~", tile = "lava" }
parts.glass  = { mark = "g", tile = "window" }
parts.beast  = { mark = "b", monster = "troll" }
parts.prize  = { mark = "$", loot = "treasure" }
"#;

fn load(text: &str) -> Result<Content, Problems> {
    Content::load(&Source::builtin("dungeon").unwrap(), &[Source::from_text("mod.toml", text)])
}

fn has_the_plans_loot(run: &Dungeon, level: &Level) -> bool {
    let page = run.plan().page(level.depth).unwrap();
    let prizes = page.vaults.iter().flat_map(|vault| &vault.prizes).map(|&(_, goods)| goods);
    let mut planned = page.loot.iter().map(|&(goods, _)| goods).chain(prizes);
    planned.all(|goods| level.items.iter().any(|item| item.goods == goods))
}

#[test]
fn a_drawn_level_is_as_drawn_and_loses_none_of_the_plan() {
    let content = dungeon(KEEP);
    let map = content[content.machines.find("donjon_map").unwrap()].map.clone().unwrap();
    for seed in 1..=5 {
        let options = Options { size: Some("100x40".parse().unwrap()), ..Options::default() };
        let run = Dungeon::with_options(&content, seed, &options).unwrap();
        let level = run.level(3).unwrap();
        assert_eq!(level.size(), map.size());
        for (pos, mark) in map.cells() {
            let name = match mark.0 {
                '#' => "wall",
                // The entrance of a branch.
                '.' if level.exit_at(pos).is_some() => continue,
                '.' | 'o' | 'b' | '$' => "floor",
                '+' => "door",
                '<' => "stairs_up",
                '>' => "stairs_down",
                _ => continue,
            };
            assert_eq!(content[level.terrain.cell(pos).top()].key(), name, "{pos}\n{level}");
        }
        assert_eq!(level.monsters.len(), 2);
        assert!(has_the_plans_loot(&run, &level));
        assert!(level.items.iter().any(|item| item.source == ItemSource::Reward));
        play(&level);
        // The early vault is due by depth 3.
        let pages = (1..=6).map(|depth| run.plan().page(depth).unwrap());
        assert!(pages.flat_map(|page| &page.vaults).any(|vault| vault.quota.is_some()));
    }
}

#[test]
fn falls_land_safely_and_a_gate_gives_to_someone_who_climbs_in() {
    let content = dungeon(KEEP);
    let run = Dungeon::new(&content, 1);
    let level = run.level(2).unwrap();
    let gate = Pos::new(22, 3);
    assert!(
        level.locks.iter().any(|lock| lock.cells == [gate] && lock.far_side == [Pos::new(23, 3)])
    );
    sabotage::sabotage(&level).map_err(|finding| finding.to_string()).unwrap();
    for toward in [Pos::new(24, 5), Pos::new(23, 1), Pos::new(28, 2), Pos::new(70, 20)] {
        let mut game = Game::new(run.clone(), level.clone());
        game.scene_mut().land_from_a_fall(toward);
        assert!(game.scene().here().x < gate.x && game.scene().is_safe(game.scene().here()));
    }
}

#[test]
fn the_stages_that_it_lists_follow_and_leave_its_walls_and_parts_alone() {
    let hall = format!("#{}#\n", ".".repeat(50)).repeat(7);
    let wall = "#".repeat(52);
    let map = format!(
        "{wall}\n{hall}#.{0}I{0}.>#\n{hall}#+{1}\n#<{1}\n{wall}",
        ".".repeat(23),
        &wall[2..]
    );
    let map = map.replace("#<#", "#.<");
    let profile = |stages: &str| {
        format!(
            "[profile.hall]\nlike = 'caves'\nrequired = true\ndepth = '1-20'\nstages = [{stages}]\n\
             parts.idol = {{ mark = 'I', tile = 'statue' }}\nmap = '''\n{map}'''"
        )
    };
    type Sign = fn(&Level) -> bool;
    let signs: [(&str, Sign); 4] = [
        ("'lakes'", |level| level.terrain.mask(Traits::WET).count() > 40),
        ("'autogenerators'", |level| !level.terrain.mask(Traits::COVERED).is_empty()),
        ("'machines'", |level| level.machines.len() > 1),
        ("'monsters'", |level| !level.monsters.is_empty()),
    ];
    let all = "'lakes', 'autogenerators', 'scenario', 'machines', 'monsters'";
    for stages in ["", all].into_iter().chain(signs.map(|(stage, _)| stage)) {
        let content = dungeon(&profile(stages));
        let run = Dungeon::new(&content, 1);
        // What every run must have is built whatever the stages.
        let pages = (1..=12).filter_map(|depth| run.plan().page(depth));
        let plain = pages.filter(|page| page.vaults.len() == 1 && page.hoards.is_empty());
        let levels = Vec::from_iter(plain.map(|page| run.level(page.depth).unwrap()));
        for level in &levels {
            assert_eq!(content[level.terrain.cell(Pos::new(25, 8)).top()].key(), "statue");
            play(level);
        }
        for (stage, is_seen) in
            signs.into_iter().filter(|(stage, _)| stages.is_empty() || stages.contains(stage))
        {
            assert_eq!(levels.iter().any(is_seen), !stages.is_empty(), "{stage} of [{stages}]");
        }
    }
}

#[test]
fn the_least_level_and_one_with_no_rim_have_room_for_their_loot() {
    for map in ["#########\n<.......>\n#########", "<....\n.....\n....>"] {
        let content =
            dungeon(&format!("[profile.nook]\nlike = 'caves'\nweight = 0\nmap = '''\n{map}'''"));
        let options = Options { profile: content.profiles.find("nook").ok(), ..Options::default() };
        for depth in [1, 2, 20] {
            play(&Dungeon::with_options(&content, 1, &options).unwrap().level(depth).unwrap());
        }
    }
}

#[test]
fn mistakes_in_a_drawn_level_are_named() {
    for (map, cause) in [
        ("#####\n#..>#\n#####", "no stairs up"),
        ("#####\n#<..#\n#####", "no stairs down"),
        ("######\n#<#.>#\n######", "nothing reaches this floor"),
        ("######\n#<..>#\n##.###", "gap in the rim"),
        ("######\n#<..>#\n##@###", "nothing joins"),
        ("######\n#<.q>#\n######", "no part has the mark"),
    ] {
        let text = format!("[profile.nook]\nlike = 'caves'\nmap = '''\n{map}'''");
        let problems = load(&text).unwrap_err().to_string();
        assert!(problems.contains(cause), "{problems}");
    }
    let misspelt = load(&KEEP.replace("required", "requird")).unwrap_err();
    assert_eq!(misspelt.iter().count(), 1, "{misspelt}");
}

#[test]
#[cfg(feature = "tmx")]
fn a_tiled_map_takes_its_place_in_a_run_and_travels_with_the_tables() {
    let builtin = dungeon("");
    let mut drafts = (1..).map(|seed| Dungeon::new(&builtin, seed).level(6).unwrap());
    let draft = drafts.find(|level| !level.locks.is_empty()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let tables = "[profile.mine_own]\nlike = 'caves'\ndepth = 2\nrequired = true\nfile = 'own.tmx'";
    std::fs::write(folder.path().join("mod.toml"), tables).unwrap();
    let load = || {
        Content::load(&Source::builtin("dungeon").unwrap(), &[Source::read(folder.path()).unwrap()])
    };
    let missing = load().unwrap_err().to_string();
    assert!(missing.contains("own.tmx") && missing.contains("mod.toml:5"), "{missing}");

    std::fs::write(folder.path().join("own.tmx"), export::tmx(&draft, "tiles.png").unwrap())
        .unwrap();
    let content = load().unwrap();
    let stored =
        Content::restore("run", &serde_json::to_value(content.definitions()).unwrap()).unwrap();
    for content in [content, stored] {
        let run = Dungeon::new(&content, 9);
        let level = run.level(2).unwrap();
        assert_eq!((level.depth, level.seed, level.wires.len()), (2, 9, draft.wires.len()));
        assert_eq!(level.terrain.mask(Traits::SOLID), draft.terrain.mask(Traits::SOLID));
        assert_eq!(level.monsters.len(), draft.monsters.len());
        assert!(level.items.len() > draft.items.len() && has_the_plans_loot(&run, &level));
        play(&level);
    }
}

#[test]
fn a_drawn_level_is_stored_and_read_back() {
    let content = dungeon(KEEP);
    let stored =
        Content::restore("run", &serde_json::to_value(content.definitions()).unwrap()).unwrap();
    assert_eq!(stored.digest(), content.digest());
    let level = Dungeon::new(&content, 1).level(2).unwrap();
    assert_eq!(export::read_json("level", &export::json(&level).unwrap()).unwrap(), level);
}
