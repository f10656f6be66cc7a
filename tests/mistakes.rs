//! What a designer is told of each kind of mistake: file, line, cause and mend.
//!
//! `INSTA_UPDATE=always cargo test --test mistakes` writes the snapshots again.

use std::collections::BTreeSet;
use std::ops::Range;
use toml::de::{DeTable, DeValue};
use undercroft::content::Problems;
use undercroft::{Content, Source};

/// The frozen pack, without the tiles that only other tests use.
const PACK: &str =
    concat!(include_str!("packs/frozen/pack.toml"), "[remove]\ntile = ['fumes', 'fence', 'lever']");

/// All that can be found without building a level.
fn review(sources: &[Source]) -> Result<(), Problems> {
    let content = Content::load(&sources[0], &sources[1..])?;
    content.locate(&content.review()).map_or(Ok(()), Err)
}

/// A mod's lines without their indentation, as a designer would have them.
fn unindented(changes: &str) -> String {
    changes.trim().lines().map(|line| line.trim_start().to_owned() + "\n").collect()
}

fn reviewed(changes: &str) -> String {
    let sources = [("pack.toml", PACK), ("mod.toml", &unindented(changes))];
    let problems = review(&sources.map(|(name, text)| Source::from_text(name, text)));
    problems.expect_err("the mistake is found").to_string()
}

/// What `undercroft check` says, which also tries the machines.
#[cfg(feature = "cli")]
fn checked(changes: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mod.toml"), unindented(changes)).unwrap();
    std::fs::create_dir(folder.path().join("pack")).unwrap();
    std::fs::write(folder.path().join("pack/pack.toml"), PACK).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_undercroft"));
    command.args(["check", "--mod", "mod.toml", "--pack", "pack"]).env_remove("CLICOLOR_FORCE");
    let output = command.current_dir(&folder).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

/// One test and one snapshot for each mod, of what `$finder` says of it.
macro_rules! mistakes {
    ($finder:ident; $($name:ident: $changes:expr,)*) => {$(
        #[test]
        fn $name() {
            let said = $finder($changes);
            insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(said) });
        }
    )*};
}

// Syntax and tables.
mistakes! { reviewed;
    unclosed_header: "[tile.moss",
    text_without_quotes: "[patch.horde.rats]\n leader = ogre",
    range_without_quotes: "[patch.autogenerator.trap]\n count = 2-5",
    curly_quotes: "[patch.horde.rats]\n leader = “ogre”",
    no_break_space: "[patch.horde.rats]\n weight =\u{a0}3",
    key_given_twice: "[patch.horde.rats]\n weight = 3\n weight = 4",
    newer_format: "format = 2",
    unknown_table: "[hordes.bats]\n leader = 'rat'",
    field_without_a_header: "weight = 3",
    double_brackets: "[[horde.bats]]\n leader = 'rat'",
    unfit_name: "[horde.'cave bats']\n leader = 'rat'",
    row_defined_twice: "[horde.rats]\n leader = 'rat'",
    infinite_number: "[patch.horde.rats]\n weight = inf",
}

// Mods.
mistakes! { reviewed;
    patch_of_no_row: "[patch.horde.rat]\n weight = 3",
    removal_of_no_row: "[remove]\n lake = ['larva']",
    removal_of_no_field: "[remove]\n horde = ['rats.size']",
    removal_of_a_row_in_use: "[remove]\n monster = ['eel']",
    like_no_row: "[horde.plague]\n like = 'ratz'",
    like_in_a_circle: "[horde.a]\n like = 'b'\n [horde.b]\n like = 'a'",
    mistake_in_a_model_is_told_once: "[horde.b]\n leader = 'rats'\n [horde.a]\n like = 'b'\n [horde.c]\n like = 'a'",
    patch_that_breaks_a_part: "[patch.machine.vault]\n parts.door.fill = true",
    patch_that_breaks_a_row: "[patch.autogenerator.trap]\n machine.role = 'reward'",
}

// Fields and values.
mistakes! { reviewed;
    unknown_field: "[patch.horde.rats]\n wieght = 3",
    unknown_field_like_no_other: "[patch.horde.rats]\n ferocity = 3",
    misspelt_common_field: "[patch.horde.rats]\n abuot = 'Rats.'",
    missing_field: "[horde.bats]\n weight = 1",
    unknown_row: "[patch.spread.grass]\n tile = 'gras'",
    unknown_row_like_no_other: "[patch.spread.grass]\n tile = 'heather'",
    unknown_word: "[patch.autogenerator.trap]\n on = 'flor'",
    unknown_cue: "[patch.tile.trap]\n on.presed = [{ harm = 2 }]",
    unknown_effect: "[patch.item.tonic]\n applied = [{ heel = 2 }]",
    effect_without_its_value: "[patch.item.tonic]\n applied = ['heal']",
    two_effects_in_one: "[patch.item.tonic]\n applied = [{ heal = 2, say = 'Ah.' }]",
    word_for_a_list: "[patch.tile.glass]\n is = 'solid'",
    word_for_a_table: "[patch.quota.vaults]\n machine = 'reward'",
    truth_in_quotes: "[patch.monster.rat]\n carries = 'yes'",
    fraction: "[patch.autogenerator.trap]\n chance = 0.5",
    number_out_of_range: "[patch.autogenerator.trap]\n chance = 101",
    range_that_runs_backward: "[patch.horde.rats]\n members = { rat = '5-2' }",
    too_many_dice: "[patch.item.dart]\n quantity = '101d2'",
    unreadable_dice: "[patch.item.dart]\n quantity = '2d'",
    curve_at_depth_zero: "[patch.horde.rats]\n weight = { 0 = 1 }",
    colour_by_name: "[patch.monster.rat]\n color = 'red'",
    glyph_outside_the_font: "[patch.monster.rat]\n glyph = 'ж'",
    control_code_in_text: "[patch.monster.rat]\n text = \"\\u001b[2J\"",
    map_past_the_limit: "[patch.pack]\n size = '2000x20'",
    several_in_several_rows: "
        [horde.bats]
        leader = 'bat'
        wieght = 3
        depth = '9-2'
        [patch.lake.lava]
        tile = 'grass'
        [patch.room.box]
        flor = 'floor'",
}

// What rows ask of each other.
mistakes! { reviewed;
    map_under_the_least: "[patch.pack]\n size = '20x20'",
    spreads_in_a_circle: "[patch.spread.grass]\n then = 'grass'",
    unsafe_floor: "[patch.profile.plain]\n tiles.floor = 'trap'",
    unsafe_shore: "[patch.lake.water]\n wreath.tile = 'lava'",
    horde_where_it_cannot_be: "[patch.horde.rats]\n within = 'lava'",
    glyph_without_a_colour: "[tile.moss]\n layer = 'surface'\n glyph = ','",
    layout_without_its_table: "[patch.profile.plain]\n layout = 'bsp'",
    depth_without_a_profile: "[patch.profile.plain]\n depth = '1-6'",
    depth_without_a_horde: "[patch.horde]\n rats.depth = 1\n eels.depth = '1-3'",
    row_that_nothing_spawns: "[monster.bat]\n glyph = 'b'\n color = '#808080'",
    key_that_no_lock_names: "[item.brass_key]\n like = 'key'",
}

// Machines.
mistakes! { reviewed;
    unknown_part: "[patch.machine.cistern]\n rules.flood.when = { taken_from = 'shlef' }",
    part_placed_by_a_later_one: "[patch.machine.cistern]\n parts.shelf.near = 'floor'",
    path_with_three_ends: "[patch.machine.niche]\n parts.way.between = ['entrance', 'shelf', 'site']",
    rule_that_waits_on_itself: "[patch.machine.niche.rules.echo]\n when.after.rule = 'echo'",
    unknown_role: "[patch.machine.vault]\n parts.key.hand_to.role = 'gaurd'",
    role_that_does_not_suit: "[machine.nook]\n like = 'niche'\n role = 'reward'",
    role_that_nothing_sends_for: "[machine.nook]\n like = 'niche'\n role = 'gaurd'",
    gift_that_no_part_holds: "[machine.nook]\n role = 'guard'\n receives = 'gift'\n site = 'area'\n size = 4",
    key_that_opens_nothing: "[patch.machine.niche]\n parts.spare = { item = 'key' }",
    item_that_no_machine_can_adopt: "[patch.machine]\n niche.depth = '1-7'\n cistern.depth = '1-7'",
    choice_of_one: "[patch.machine.niche]\n parts.weeds = { tile = 'grass', either = 'a' }",
}

#[cfg(feature = "cli")]
mistakes! { checked;
    machine_that_cannot_be_placed: "
        [machine.gallery]
        like = 'niche'
        parts.torch = { tile = 'glass', on = 'wall', far_from = 'shelf', count = 30 }",
    machine_too_large_for_any_site: "[machine.hangar]\n like = 'cistern'\n size = '900-1000'",
    machine_that_cannot_be_solved: "
        [machine.sealed]
        like = 'cistern'
        parts.floor = { tile = 'glass', at = 'entrance' }
        rules = {}",
    monster_that_is_never_woken: "
        [machine.ambush]
        like = 'niche'
        parts.lurker = { monster = 'rat', dormant = true }",
}

/// A word of a pack's file that means something to the engine.
#[derive(Clone, Debug)]
struct Word {
    file: usize,
    /// The table and the name of its row.
    row: (String, String),
    span: Range<usize>,
}

/// Notes every key and every text under `value`, other than prose and names that are being given.
fn find_words(
    value: &toml::Spanned<DeValue>,
    path: &[&str],
    note: &mut impl FnMut(&[&str], Range<usize>),
) {
    const PROSE: &[&str] = &["about", "text", "name", "title", "say", "ends", "glyph", "looks"];
    const DRAWN: &[&str] = &["map", "mark", "as", "shuffle"];
    // These name nothing else: the role of a machine that nothing sends for, and a group of branches.
    const LABELS: &[&str] = &["boss", "shop", "side_ways"];
    match (value.get_ref(), path) {
        (_, [.., "extra"]) => {}
        (_, [.., key]) if DRAWN.contains(key) => {}
        (DeValue::String(word), [.., "role" | "group"]) if LABELS.contains(&&**word) => {}
        (DeValue::String(_), [.., "casts", "does"]) => {}
        (DeValue::String(_), [.., key]) if !PROSE.contains(key) => note(path, value.span()),
        (DeValue::Array(values), _) => {
            values.iter().for_each(|value| find_words(value, path, note))
        }
        (DeValue::Table(fields), _) => {
            const SETTINGS: [&str; 7] =
                ["pack", "plan", "player", "combat", "hunger", "score", "remove"];
            let gives_names = matches!(path, ["machine" | "profile", _, "parts" | "rules"])
                || matches!(path, [table] if !SETTINGS.contains(table));
            for (key, value) in fields {
                let path = [path, &[key.get_ref()]].concat();
                if !gives_names {
                    note(&path, key.span());
                }
                find_words(value, &path, note);
            }
        }
        _ => {}
    }
}

/// Adds a letter to each of some words, and gives back those that no problem then names.
fn uncaught(files: &[&str], mut words: Vec<Word>) -> Vec<Word> {
    let mut texts: Vec<_> = files.iter().map(|&text| text.to_owned()).collect();
    words.sort_by_key(|word| std::cmp::Reverse(word.span.end));
    let own = |word: &Word| files[word.file][word.span.clone()].trim_end_matches(['"', '\'']);
    for word in &words {
        texts[word.file].insert(word.span.start + own(word).len(), 'q');
    }
    let sources =
        texts.iter().enumerate().map(|(nth, text)| Source::from_text(&nth.to_string(), text));
    let problems = review(&Vec::from_iter(sources)).err();
    words.retain(|word| {
        let line = files[word.file][..word.span.start].matches('\n').count() + 1;
        let last = own(word).rsplit([' ', '.', '"', '\'']).next().unwrap();
        let (file, misspelt) = (word.file.to_string(), format!("{last}q"));
        !problems.iter().flat_map(Problems::iter).any(|problem| {
            // Of two words that must agree, either may be the one that is pointed at.
            let names_row = problem.message().contains(&format!("`{}`", word.row.1));
            let is_near = problem.place() == Some((&file, line)) || names_row;
            is_near && problem.message().contains(&misspelt)
                || problem.mend() == format!("did you mean `{misspelt}`?")
        })
    });
    words
}

#[test]
fn every_misspelt_key_and_reference_in_the_built_in_packs_is_caught() {
    /// Well under the most problems that one load reports.
    const AT_ONCE: usize = 80;
    for name in Source::builtin_names() {
        let pack = Source::builtin(name).unwrap();
        let (files, mut words) = (Vec::from_iter(pack.files().map(|(_, text)| text)), Vec::new());
        for (file, text) in files.iter().enumerate() {
            let top = DeValue::Table(DeTable::parse(text).unwrap().into_inner());
            find_words(&toml::Spanned::new(0..0, top), &[], &mut |path, span| {
                let row = (path[0].into(), path.get(1).copied().unwrap_or_default().into());
                words.push(Word { file, row, span });
            });
        }
        assert!(words.len() > 5 * files.len(), "{name}");
        // One mistake can hide another, so what is missed among many is tried among fewer.
        for most in [AT_ONCE, AT_ONCE / 4, 4, 1] {
            let mut pending = std::mem::take(&mut words);
            while !pending.is_empty() {
                let mut rows = BTreeSet::new();
                let some = pending.extract_if(.., |word| rows.insert(word.row.clone())).take(most);
                words.extend(uncaught(&files, some.collect()));
            }
        }
        let missed = words.iter().map(|word| (&word.row, &files[word.file][word.span.clone()]));
        assert!(words.is_empty(), "in {name}: {:?}", Vec::from_iter(missed));
    }
}
