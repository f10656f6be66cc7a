//! A designer's first rows on the minimal pack: they work, or the message names the cause and its mend.
#![cfg(feature = "cli")]

mod common;
#[path = "common/shell.rs"]
mod shell;

use shell::Shell;

const MINIMAL: &str = include_str!("../src/bin/undercroft/minimal.toml");
const BRANCH: &str = "[branch.hive]\nfrom = '1-2'\ndepths = 2\ngives = 'royal_seal'\n\
    [depth.3]\nneeds = 'royal_seal'\n";
const BEES: &str = "[horde.bees]\nleader = 'bee'\n[monster.bee]\nglyph = 'b'\ncolor = '#ffff00'\n";
const HUT: &str = "[autogenerator.huts]\nmachine.role = 'hut'\ncount = 1\n\
    [machine.hut]\nrole = 'hut'\nmap = '''\n#####\n#...#\n#...#\n##+##\n'''\n";

/// A plot whose way to the crypt has some more fields.
fn plot(way: &str) -> String {
    format!(
        "[plot.round]\nways = [{{ from = 'start', to = 'goal', needs = 'key' }},\n\
         {{ from = 'start', to = 'crypt' }}, {{ from = 'start', to = 'nook', {way} }}]\n\
         places.crypt.gives = 'key'\n"
    )
}

/// The minimal pack, less the lines that begin in some ways, and with more rows.
fn pack(without: &[&str], rows: &str) -> Shell {
    let kept = MINIMAL.lines().filter(|line| !without.iter().any(|it| line.starts_with(it)));
    Shell::with(&[("pack.toml", &Vec::from_iter(kept).join("\n")), ("mine.toml", rows)])
}

#[track_caller]
fn check_says(shell: &Shell, words: &[&str]) -> String {
    let ran = shell.run("check --pack .", &[]);
    let told = ran.out + &ran.err;
    assert!(words.iter().all(|word| told.contains(word)), "{told}");
    told
}

#[test]
fn a_first_plot_branch_horde_and_drawing_need_no_other_rows() {
    let shell = pack(&[], &format!("{BRANCH}{BEES}{HUT}{}", plot("hidden = false")));
    check_says(&shell, &["No problems"]);
    shell.printed("verify --pack . --seeds 1-3 --depth all --play", &[]);
}

#[test]
fn a_door_that_would_be_floor_is_pointed_at() {
    check_says(&pack(&["doors "], HUT), &["profile `halls` has no `doors`", "mine.toml:10:3"]);
}

#[test]
fn a_token_with_no_category_is_told_the_row_that_mends_it() {
    let lock = MINIMAL.find("# A lock").unwrap()..MINIMAL.find("[room.box]").unwrap();
    let bare = MINIMAL.replace(&MINIMAL[lock], "").replace("scenario  =", "# ");
    let with = |rows: &str| Shell::with(&[("pack.toml", &bare), ("mine.toml", rows)]);
    check_says(&with(BRANCH), &["`[category.key]` with `glyph = \"-\"` and `color = \"#ffe880\"`"]);
    let mended = format!("{BRANCH}[category.key]\nglyph = '-'\ncolor = '#ffe880'");
    check_says(&with(&mended), &["No problems"]);
}

#[test]
fn a_plot_is_told_what_its_profile_lacks() {
    let guards = plot("hidden = false") + "tokens.key.is = 'guards'";
    for (without, rows, mend) in [
        (&["scenario "][..], plot("hidden = false"), "`scenario = "),
        (&[], plot("hidden = true"), "`doors.secret = "),
        (&["monsters "], plot("danger = true"), "`monsters = "),
        (&[], guards, "a horde"),
    ] {
        check_says(&pack(without, &rows), &[&format!("give profile `halls` {mend}")]);
    }
}

#[test]
fn a_horde_is_told_that_its_profile_places_no_monsters() {
    let told = check_says(&pack(&["monsters "], BEES), &["give profile `halls` `monsters = "]);
    assert!(!told.contains("nothing spawns it"), "{told}");
}

#[test]
fn a_run_tells_an_entrance_from_the_stairs_down() {
    for (without, name) in [(&[][..], "side stairs"), (&["stairs       ="], "branch's entrance")] {
        let text = pack(without, BRANCH).printed("solve --pack . --seed 1 --depth all", &[]);
        let step = text.lines().find(|line| line.contains("to depth hive:1.")).unwrap();
        assert!(step.contains(name) && text.contains("Depth hive:1\n"), "{text}");
    }
}

#[test]
fn a_mark_with_no_part_may_be_a_wall() {
    check_says(&pack(&[], &HUT.replace("#####", "xxxxx")), &["`as = \"#\"`"]);
}

#[test]
fn a_guard_that_only_moves_others_is_warned_of() {
    let bee = |then: &str| {
        format!(
            "{BEES}carries = true\ncasts = [{{ does = 'buzzes', range = 5, every = 3, then = [{then}] }}]\n"
        )
    };
    let in_hut = HUT.replacen("#...#", "#.b.#", 1)
        + "parts.bee = { mark = 'b', monster = 'bee' }\n\
           rules.won = { when.defeated = 'bee', then = [{ say = 'Quiet.' }] }";
    let in_plot = plot("hidden = false") + "tokens.key.is = 'guards'";
    for post in [in_hut, in_plot] {
        check_says(&pack(&[], &(bee("{ shove = 2 }") + &post)), &["a guard moves nobody"]);
        let stings = bee("{ shove = 2 }, { harm = 1 }") + &post;
        check_says(&pack(&[], &stings), &["No problems"]);
    }
}

/// A plot whose key is in a drawn shrine, behind a gate in a row of the drawing.
fn shrine(gate_row: &str) -> String {
    format!(
        "{}places.crypt.machine.role = 'shrine'
        [machine.shrine]
        role = 'shrine'
        receives = 'key'
        map = '''
            #######
            ###k###
            {gate_row}
            l.....#
            ###@###
        '''
        parts.prize = {{ mark = 'k', holds = 'key' }}
        parts.gate = {{ mark = 'G', tile = 'brass_gate', locks = 'prize' }}
        parts.lever = {{ mark = 'l', tile = 'brass_lever' }}
        rules.open = {{ when.bumped = 'lever', then = [{{ change = {{ part = 'gate', to = 'floor' }} }}] }}",
        plot("hidden = false")
    )
}

#[test]
fn a_machine_that_only_a_plot_sends_for_can_be_forced_and_is_tried() {
    let shell = pack(&[], &shrine("#.#G#.#"));
    check_says(&shell, &["No problems", "1 machine placed"]);
    assert!(shell.printed("generate --pack . --machine shrine --seed 1", &[]).contains("shrine"));
    check_says(&pack(&[], &shrine("#..G..#")), &["in machine `shrine`", "every side and corner"]);
}
