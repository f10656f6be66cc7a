//! Drawings: that they appear as drawn, in every layout and role, and that mistakes in them are shown
//! where they are.

mod common;

use common::{dungeon, play};
use std::collections::BTreeSet;
use undercroft::content::{Drawing, Layout, MachineKind, Mark, Part, Problem, Traits};
use undercroft::{Content, Dungeon, Level, Options, Pos, Source};

const DRAWINGS: &str = include_str!("packs/drawings.toml");

fn forcing(content: &Content, machine: &str, layout: Option<Layout>, seed: u64) -> Dungeon {
    let machine = Some(content.machines.find(machine).unwrap());
    Dungeon::with_options(content, seed, &Options { machine, layout, ..Options::default() })
        .unwrap()
}

/// The cells of a drawing, in each of the eight ways that it can lie; as drawn first.
fn turns(map: &Drawing) -> Vec<Vec<(Pos, Mark)>> {
    let turn = |nth: usize| {
        let cell = |(Pos { x, y }, mark)| {
            let x = if nth & 1 == 0 { x } else { -x };
            let y = if nth & 2 == 0 { y } else { -y };
            (if nth & 4 == 0 { Pos::new(x, y) } else { Pos::new(y, x) }, mark)
        };
        map.cells().map(cell).collect()
    };
    (0..8).map(turn).collect()
}

/// Whether a cell is what its mark says.
fn is_as_marked(level: &Level, row: &MachineKind, pos: Pos, mark: Mark) -> bool {
    if !level.size().contains(pos) {
        return false;
    }
    let profile = &level.content()[level.profile];
    let top = level.terrain.cell(pos).top();
    let is_shuffled = |mark: &Mark| row.shuffle.iter().any(|it| it.groups.concat().contains(mark));
    let has_mark = |own: Mark| own == mark || is_shuffled(&own) && is_shuffled(&mark);
    let parts: Vec<_> = row.parts.values().filter(|part| part.mark.is_some_and(has_mark)).collect();
    let is_bare = match mark {
        Mark::WALL => top == row.walls.unwrap_or(profile.tiles.wall),
        Mark::DOOR => Some(top) == profile.doors.as_ref().map(|doors| doors.tile),
        Mark::JOIN => return true,
        Mark::UP => pos == level.up,
        Mark::DOWN => level.down.is_none_or(|down| pos == down),
        _ => top == profile.tiles.floor,
    };
    let is_filled = matches!(parts[..], [part] if part.tile.is_some() && part.chance.is_none()
        && part.count.least() as usize == row.map.iter().flat_map(Drawing::cells).filter(|it| it.1 == mark).count());
    let is_laid = |part: &&Part| {
        part.tile == Some(top) || part.material.is_some() && top == profile.tiles.wall
    };
    parts.iter().any(is_laid) || is_bare && !is_filled
}

/// The ways in which a machine's drawing is to be seen in a level, each with its cells.
fn sightings(level: &Level, name: &str) -> Vec<(usize, Vec<(Pos, Mark)>)> {
    let row = &level.content()[level.content().machines.find(name).unwrap()];
    let mut found = Vec::new();
    for (nth, cells) in turns(row.map.as_ref().unwrap()).into_iter().enumerate() {
        for at in level.size().rect().cells() {
            let moved = cells.iter().map(|&(pos, mark)| (pos - cells[0].0 + at, mark));
            if moved.clone().all(|(pos, mark)| is_as_marked(level, row, pos, mark)) {
                found.push((nth, moved.collect()));
            }
        }
    }
    found
}

#[test]
fn a_forced_drawing_appears_cell_for_cell_in_every_layout_and_is_played_through() {
    let content = dungeon(DRAWINGS);
    for (_, row) in content.machines.iter().filter(|(_, row)| row.key().starts_with("t_")) {
        for (seed, depth) in (1..).zip([1, 4, 9, 17, 26, content.pack.last_depth()]) {
            let layout = [Layout::Accretion, Layout::Bsp, Layout::Growth][seed as usize % 3];
            let level = forcing(&content, row.key(), Some(layout), seed).level(depth).unwrap();
            let seen = sightings(&level, row.key());
            assert!(!seen.is_empty(), "{}, seed {seed}\n{level}", row.key());
            let joins: Vec<_> = seen[0].1.iter().filter(|(_, mark)| *mark == Mark::JOIN).collect();
            let is_open = |&&(pos, _): &&(Pos, Mark)| !level.terrain.is(pos, Traits::SOLID);
            let is_guarded = row.role.contains("reward");
            assert!(
                joins.is_empty() || is_guarded || joins.iter().any(is_open),
                "{}\n{level}",
                row.key()
            );
            play(&level);
        }
    }
}

#[test]
fn a_drawing_lies_in_all_the_ways_that_it_allows_and_in_no_other() {
    for (fields, ways) in [
        ("", vec![0, 1, 2, 3, 4, 5, 6, 7]),
        ("turn = false", vec![0, 1]),
        ("mirror = false", vec![0, 3, 5, 6]),
        ("turn = false\nmirror = false", vec![0]),
    ] {
        let map = "#@####\n#....#\n#.#.##\n#.####\n###";
        let content =
            dungeon(&format!("[machine.hook]\nrole = 'landmark'\n{fields}\nmap = '''\n{map}'''"));
        let mut seen = BTreeSet::new();
        for seed in 1..=40 {
            let level = forcing(&content, "hook", None, seed).level(2).unwrap();
            let is_own =
                |cells: &[(Pos, Mark)]| cells.iter().all(|it| level.machine_at(it.0).is_some());
            seen.extend(sightings(&level, "hook").iter().filter(|it| is_own(&it.1)).map(|it| it.0));
        }
        assert_eq!(Vec::from_iter(seen), ways, "{fields}");
    }
}

#[test]
fn parts_share_a_mark_by_count_chance_either_and_shuffle() {
    let content = dungeon(
        r#"
        [machine.larder]
        role    = "reward"
        shuffle = ["ab"]
        map     = '''
            ##########
            #xxxxxxxx#
            #a..e..bb#
            ##@#######
        '''
        parts.bones  = { mark = "x", tile = "bones", count = "1-2" }
        parts.ash    = { mark = "x", tile = "ash" }
        parts.coin   = { mark = "x", loot = "gold", count = 2 }
        parts.straw  = { mark = "a", tile = "straw" }
        parts.grass  = { mark = "b", tile = "grass", chance = 50 }
        parts.statue = { mark = "e", tile = "statue", either = "middle" }
        parts.pier   = { mark = "e", as = '#', either = "middle" }
        "#,
    );
    let mut seen = BTreeSet::new();
    for seed in 1..=40 {
        let level = forcing(&content, "larder", None, seed).level(2).unwrap();
        let own = level.machines.iter().find(|it| content[it.kind].key() == "larder").unwrap();
        let count = |name| {
            own.cells
                .cells()
                .filter(|&pos| content[level.terrain.cell(pos).top()].key() == name)
                .count()
        };
        assert_eq!(count("bones") + count("ash"), 6);
        assert_eq!(level.items.iter().filter(|item| own.cells.has(item.at)).count(), 2);
        seen.extend(["bones", "straw", "grass", "statue"].map(|name| (name, count(name))));
    }
    let expected = [
        ("bones", 1),
        ("bones", 2),
        ("grass", 0),
        ("grass", 1),
        ("grass", 2),
        ("statue", 0),
        ("statue", 1),
        ("straw", 1),
        ("straw", 2),
    ];
    assert_eq!(Vec::from_iter(seen), expected);
}

#[test]
fn drawings_are_drawn_unforced_as_landmarks_vaults_and_key_guards() {
    let heavy = ["t_throne", "t_rimless", "t_strongroom", "t_key_shrine"];
    let patches = heavy.map(|name| format!("[patch.machine.{name}]\nweight = 300\n")).concat();
    let content = dungeon(&format!("{DRAWINGS}\n{patches}"));
    let mut seen = BTreeSet::new();
    for seed in 1..=6 {
        let run = Dungeon::new(&content, seed);
        for level in (1..=12).map(|depth| run.level(depth).unwrap()) {
            for name in level.machines.iter().map(|it| content[it.kind].key()) {
                if name.starts_with("t_") {
                    assert!(!sightings(&level, name).is_empty(), "{name}\n{level}");
                    seen.insert(name.to_owned());
                }
            }
            play(&level);
        }
    }
    assert!(heavy.iter().all(|&name| seen.contains(name)), "{seen:?}");
}

#[test]
fn a_room_can_be_drawn() {
    let content = dungeon(
        "[room.comb]\nshape.map = '''\n.#.#.\n.....\n'''\n\
         [profile.combs]\nlike = 'caves'\nthemes = []\nweight = 0\n\
         accretion = { tries = 30, first = { comb = 1 }, rooms = { comb = 1 } }\n\
         [remove]\nprofile = ['combs.scenario']",
    );
    let options = Options { profile: content.profiles.find("combs").ok(), ..Options::default() };
    let level = Dungeon::with_options(&content, 1, &options).unwrap().level(1).unwrap();
    let rows = level.to_string();
    assert!(
        rows.contains("#·#·#·#") && level.terrain.lacking(Traits::SOLID).count() > 100,
        "{rows}"
    );
}

fn problems(text: &str) -> Vec<Problem> {
    let mods = [Source::from_text("mod.toml", text)];
    let loaded = Content::load(&Source::builtin("dungeon").unwrap(), &mods);
    loaded.err().map_or(Vec::new(), |problems| problems.iter().cloned().collect())
}

/// Checks that a machine is refused for one cause, at the character that follows `»`.
#[track_caller]
fn check_mistake(cause: &str, map: &str, fields: &str) {
    let marked = format!("[machine.odd]\nrole = 'reward'\nmap = '''\n{map}\n'''\n{fields}");
    let before = marked.split('»').next().unwrap();
    let line = before.split('\n').count();
    let column = before.split('\n').next_back().unwrap().len();
    for text in [marked.replace('»', ""), marked.replace('»', "").replace('\n', "\r\n")] {
        let [problem] = &problems(&text)[..] else { panic!("{:#?}", problems(&text)) };
        assert!(problem.message().contains(cause), "{problem:?}");
        assert_eq!(problem.place(), Some(("mod.toml", line)), "{problem:?}");
        assert_eq!(problem.excerpt().unwrap().1.start, column, "{problem:?}");
    }
}

#[test]
fn a_mistake_is_shown_at_its_very_character() {
    let statue = "parts.it = { mark = 'é', tile = 'statue' }";
    check_mistake("no part has the mark `q`", "  #####\n  #é.»q#\n  ##@##", statue);
    check_mistake("a tab", "#####\n#.»\t.#\n##@##", "");
    check_mistake("a tab", "»\t#####\n\t#...#\n\t##@##", "");
    check_mistake("U+00A0", "#####\n#.»\u{a0}.#\n##@##", "");
    check_mistake("a gap in the rim", "    #####\n    #...».\n    ##@##", "");
    check_mistake("a gap in the rim", "## ##\n#.»..#\n##@##", "");
    check_mistake("nothing reaches this floor", "######\n#..#».#\n##@###", "");
    check_mistake("nothing reaches this floor", "#####\n###».#\n#..##\n##@##", "");
    check_mistake("cannot join inside", "#####\n#.»@.#\n##@##", "");
    let gold = "parts.it = { mark = '$', loot = 'gold' }";
    check_mistake("nothing reaches the item", "######\n#..#»$#\n##@###", gold);
    let secret = "parts.it = { mark = '=', tile = 'secret_door' }";
    check_mistake("no way leads to these stairs", "#######\n#..=.»>#\n##@####", secret);
    check_mistake("is not in the drawing", "###\n#.#\n#@#", "parts.it = { mark = »'z' }");
    check_mistake("one character", "###\n#.#\n#@#", "parts.it = { mark = »'zz' }");
    check_mistake("may need 3 cells", "###\n#z#\n#@#", "parts.it = { mark = 'z', count = »3 }");
    check_mistake(
        "no part's mark",
        "###\n#z#\n#@#",
        "parts.it = { mark = 'z' }\nshuffle = [»'zy']",
    );
    assert!(
        problems("[machine.odd]\nrole = 'reward'\nmap = '''\n###\n#.#\n###'''")[0]
            .message()
            .contains("no way in")
    );
    let niche = "parts.it = { mark = '$', tile = 'plinth', loot = 'gold' }";
    assert_eq!(
        problems(&format!("[machine.odd]\nrole = 'reward'\nmap = '''\n#$#\n#.#\n#@#'''\n{niche}")),
        []
    );
    let escaped = "[machine.odd]\nrole = 'reward'\nmap = \"###\\n#q#\\n#@#\"";
    assert!(problems(escaped)[0].message().contains("row 2 and column 2"));
}

#[test]
fn how_a_drawing_is_typed_changes_nothing() {
    let digest = |map: &str| {
        dungeon(&format!("[machine.hut]\nrole = 'landmark'\nmap = '''{map}'''")).digest()
    };
    let plain = digest("\n ###\n##.#\n#..#\n#@##\n");
    assert_eq!(digest("\r\n     ###  \r\n    ##.#\r\n    #..# \r\n    #@##\r\n    "), plain);
    assert_eq!(digest("\n\n ###\n##.#\n#..#\n#@##"), plain);
    assert_ne!(digest("\n####\n##.#\n#..#\n#@##\n"), plain);
}

#[test]
fn the_examples_of_the_manual_are_built_and_played() {
    let page = include_str!("../docs/drawings.md");
    let examples = page.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap());
    let text: String = examples.collect();
    let content = dungeon(&text);
    let is_example =
        |name: &str| text.contains(&format!("[machine.{name}]")) || name == "gatehouse_map";
    let names: Vec<_> =
        content.machines.iter().map(|(_, row)| row.key()).filter(|it| is_example(it)).collect();
    assert!(names.len() >= 4);
    for (name, seed) in names.into_iter().zip(1..) {
        let level = forcing(&content, name, None, seed).level(5).unwrap();
        let is_whole = name == "gatehouse_map" && level.size().width == 25;
        assert!(is_whole || !sightings(&level, name).is_empty(), "{name}\n{level}");
        play(&level);
    }
}
