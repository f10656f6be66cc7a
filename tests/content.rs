//! Loading packs and mods: the merge, the messages, and files as people save them.

mod common;

use common::{FROZEN, frozen, try_frozen};
use std::fs;
use undercroft::rng::Seed;
use undercroft::{Content, Dungeon, Source};

/// Checks that a mod gives one problem, on a line of its own file, with these words in it.
#[track_caller]
fn check_problem(changes: &str, line: usize, words: &[&str]) {
    let problems = try_frozen(changes).expect_err("the mod is refused");
    let places: Vec<_> = problems.iter().map(|problem| problem.place()).collect();
    assert_eq!(places, [Some(("mod.toml", line))], "{problems}");
    assert!(words.iter().all(|word| problems.to_string().contains(word)), "{problems}");
}

#[test]
fn a_mistake_is_shown_as_a_compiler_would() {
    assert_eq!(
        try_frozen("\n[patch.spread.grass]\ntile = \"gras\"").unwrap_err().to_string(),
        "error: in spread `grass`: there is no tile named `gras`
 --> mod.toml:3:8
  |
3 | tile = \"gras\"
  |        ^^^^^^ did you mean `grass`?"
    );
}

#[test]
fn mistakes_name_their_line_and_cause() {
    check_problem(
        "[patch.horde.rats]\nwieght = 3",
        2,
        &["unknown field", "did you mean `weight`?"],
    );
    check_problem("[patch.horde.rats]\nleader = 'Rat'", 2, &["did you mean `rat`?"]);
    check_problem("[patch.horde.rat]\nweight = 3", 1, &["no horde named `rat`", "`rats`?"]);
    check_problem("[hordes.bats]\nleader = 'rat'", 1, &["no table named", "`horde`?"]);
    check_problem(
        "\n[horde.rats]\nleader = 'rat'",
        2,
        &["already defined", "pack.toml:", "[patch.horde.rats]"],
    );
    check_problem("[horde.bats]\nweight = 1", 1, &["missing field `leader`"]);
    check_problem("[horde.a]\nlike = 'a'", 2, &["like each other"]);
    check_problem("[horde.\"a b\"]\nleader = 'rat'", 1, &["cannot name"]);
    check_problem("[patch.horde.rats]\nmembers = { rat = '5-2' }", 2, &["backward"]);
    check_problem("[patch.horde.rats]\nweight = { 0 = 1 }", 2, &["from 1 to 255"]);
    check_problem("[patch.horde.rats]\nwithin = 'lava'", 2, &["where monster `rat` can be"]);
    check_problem("[patch.autogenerator.trap]\nchance = 101", 2, &["0 to 100"]);
    check_problem("[patch.autogenerator.trap]\non = 'flor'", 2, &["did you mean `floor`?"]);
    check_problem("[patch.monster.rat]\nglyph = '🐀'", 2, &["not in the font"]);
    check_problem("[patch.monster.rat]\ntext = \"\\u001b[2J\"", 2, &["control code"]);
    check_problem("[patch.monster.rat]\ncolor = 'red'", 2, &["#ff8000"]);
    check_problem("[patch.spread.grass]\nthen = 'grass'", 2, &["loops"]);
    check_problem("[patch.lake.water]\nwreath.tile = 'lava'", 2, &["safe to walk in"]);
    check_problem("[patch.profile.plain]\ntiles.floor = 'trap'", 2, &["plain ground"]);
    check_problem("[patch.pack]\nsize = '20x20'", 2, &["under the least"]);
    check_problem("[remove]\nlake = ['larva']", 2, &["`lava`?"]);
    check_problem("[remove]\nhorde = ['rats.size']", 2, &["has no `size`"]);
    check_problem("format = 2", 1, &["cannot read that format"]);
    check_problem("\n\n[tile.a\n", 3, &["unclosed table"]);
}

#[test]
fn every_row_with_a_mistake_is_reported_once() {
    let changes = "[horde]\na = { leader = 'x' }\nb.like = 'a'\nc = { leader = 'y' }";
    assert_eq!(try_frozen(changes).unwrap_err().iter().count(), 2);
}

#[test]
fn headers_and_dotted_keys_merge_and_braces_replace() {
    let rooms = |changes| {
        let content = frozen(changes);
        let profile = content.profiles.iter().next().unwrap().1;
        profile.definition()["accretion"]["first"].to_string()
    };
    assert_eq!(
        rooms("[patch.profile.plain.accretion.first]\nbox = 5"),
        r#"{"cross":2,"cave":1,"box":5}"#
    );
    assert_eq!(rooms("[patch.profile.plain]\naccretion.first.cave = 5"), r#"{"cross":2,"cave":5}"#);
    assert_eq!(rooms("[patch.profile.plain]\naccretion.first = { box = 5 }"), r#"{"box":5}"#);
    assert_eq!(rooms("[remove]\nprofile = ['plain.accretion.first.cross']"), r#"{"cave":1}"#);
}

#[test]
fn like_follows_its_model_through_patches_and_extra_is_passed_on() {
    let content =
        frozen("[horde.more]\nlike = 'ogre'\nextra = { xp = 7 }\n[patch.horde.ogre]\nweight = 3");
    let more = &content[content.hordes.id("more").unwrap()];
    assert_eq!((content[more.leader].key(), more.weight.at(6)), ("ogre", 3));
    assert!(
        frozen("[horde.lone]\nlike = 'rats'\n[remove]\nhorde = ['lone.members']")
            .hordes
            .iter()
            .any(|(_, row)| row.key() == "lone" && row.members.is_empty())
    );
    assert_eq!(more.extra().unwrap()["xp"], 7);
}

#[test]
fn a_pack_is_the_same_however_it_was_saved() {
    let text = fs::read_to_string(format!("{FROZEN}/pack.toml")).unwrap();
    let (settings, rows) = text.split_at(text.find("[room]").unwrap());
    let folder = tempfile::Builder::new().prefix("mon donjon é ").tempdir().unwrap();
    let save = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    save("pack.toml", &format!("\u{feff}{}", settings.replace('\n', "  \r\n\r\n")));
    save("A.TOML", &rows.replace("tries    = 24", "tries = '24'").replace(" = ", "\t=\t"));
    ["pack.toml~", ".#pack.toml", "pack.toml.bak"]
        .iter()
        .for_each(|backup| save(backup, "not TOML"));
    let load = || Content::load(&Source::pack(folder.path())?, &[]);
    assert_eq!(load().unwrap().digest(), frozen("").digest());

    fs::write(folder.path().join("b.toml"), b"\n# caf\xe9").unwrap();
    assert!(load().unwrap_err().to_string().contains("b.toml`: line 2 is not UTF-8"));
}

#[test]
fn no_number_in_a_pack_causes_a_panic() {
    let text = fs::read_to_string(format!("{FROZEN}/pack.toml")).unwrap();
    let digits: Vec<_> =
        text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
    let (rng, mut built) = (&mut Seed(1).rng(), 0);
    for seed in 0..1200 {
        let (mut text, at) = (text.clone(), digits[rng.below(digits.len())]);
        text.replace_range(at..=at, ["0", "1", "9", "20", "99", "-1", "99999999999"][rng.below(7)]);
        if let Ok(content) = Content::load(&Source::from_text("pack", &text), &[]) {
            built +=
                usize::from(Dungeon::new(&content, seed).level(rng.between(1, 8) as u8).is_ok());
        }
    }
    assert!(built > 400, "{built}");
}
