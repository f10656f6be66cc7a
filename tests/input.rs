//! Packs and mods as people really write and save them.

mod common;

use common::{FROZEN, frozen, levels, try_frozen};
use serde_json::json;
use std::fs;
use undercroft::content::Severity;
use undercroft::{Content, Problems, Source, content, export};

const DIRECTION_MARKS: &str = "\u{61c}\u{200e}\u{200f}\u{202a}\u{202e}\u{2066}\u{2069}";

/// A folder that holds the frozen pack, in a file of this name.
fn folder_with_pack(name: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(format!("{FROZEN}/pack.toml"), folder.path().join(name)).unwrap();
    folder
}

fn load(folder: &tempfile::TempDir) -> Result<Content, Problems> {
    Content::load(&Source::pack(folder.path())?, &[])
}

#[track_caller]
fn check_refused<T>(outcome: Result<T, Problems>, words: &[&str]) {
    let said = outcome.err().expect("it is refused").to_string();
    assert!(words.iter().all(|word| said.contains(word)), "{words:?} not in: {said}");
}

#[test]
fn the_pack_file_may_have_any_letter_case() {
    for name in ["pack.TOML", "Pack.toml"] {
        assert_eq!(load(&folder_with_pack(name)).unwrap().digest(), frozen("").digest());
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_nowhere_matters_only_if_it_is_named_as_a_table() {
    let folder = folder_with_pack("pack.toml");
    let link = |to: &str, name: &str| std::os::unix::fs::symlink(to, folder.path().join(name));
    link("gone.png", "sprites.png").unwrap();
    link("itself", "itself").unwrap();
    assert_eq!(load(&folder).unwrap().digest(), frozen("").digest());
    link("gone.toml", "lakes.toml").unwrap();
    check_refused(load(&folder), &["lakes.toml", "a link to nowhere"]);
}

#[test]
fn a_table_saved_as_txt_is_named() {
    let words = ["lakes.toml.txt", "ends in `.txt`", "rename it"];
    let folder = folder_with_pack("pack.toml");
    fs::write(folder.path().join("lakes.toml.txt"), "[lake.pond]\ntile = 'water'").unwrap();
    let warnings = load(&folder).unwrap().warnings().unwrap();
    assert!(warnings.iter().all(|problem| problem.severity() == Severity::Warning));
    check_refused(Err::<(), _>(warnings), &words);
    check_refused(Source::read(folder.path().join("lakes.toml")), &words);

    fs::write(folder.path().join("more.toml"), "patch.lake.pond.weight = 1").unwrap();
    check_refused(load(&folder), &words);

    fs::remove_file(folder.path().join("more.toml")).unwrap();
    fs::remove_file(folder.path().join("pack.toml")).unwrap();
    check_refused(Source::read(folder.path()), &words);
    check_refused(load(&folder_with_pack("pack.toml.txt")), &["pack.toml.txt", "rename it"]);
}

#[cfg(feature = "cli")]
#[test]
fn the_command_warns_of_a_table_saved_as_txt() {
    let folder = folder_with_pack("pack.toml");
    fs::write(folder.path().join("lakes.toml.txt"), "").unwrap();
    let mut generate = std::process::Command::new(env!("CARGO_BIN_EXE_undercroft"));
    let output = generate.args(["generate", "--pack"]).arg(folder.path()).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && said.contains("lakes.toml.txt` is not read"), "{said}");
}

#[test]
fn a_mod_may_have_any_line_ends_and_its_format_in_quotes() {
    let clean = "format = 1\n[patch.monster.rat]\ntext = '''\nsmall\nand grey'''\n";
    for saved in [clean.replace('\n', "\r"), clean.replace('1', "'1'")] {
        assert_eq!(frozen(&saved).digest(), frozen(clean).digest());
    }
}

#[test]
fn what_pasting_leaves_behind_is_named() {
    check_refused(try_frozen("```toml\n[state.wet]\n```"), &["mod.toml:1", "Markdown"]);
    check_refused(try_frozen("patch.monster.rat.glyph = 'e\u{301}'"), &["separate accent"]);
    check_refused(try_frozen("\u{200e}[state.wet]"), &["invisible character"]);
}

#[test]
fn utf16_is_named() {
    let folder = folder_with_pack("pack.toml");
    for text in ["\u{feff}[state.wet]", "[state.wet]"] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<_> = text.encode_utf16().flat_map(to_bytes).collect();
            fs::write(folder.path().join("wet.toml"), bytes).unwrap();
            check_refused(load(&folder), &["wet.toml", "UTF-16", "save the file as UTF-8"]);
        }
    }
}

/// The names that the one problem of a mod suggests in place of `wrong`.
fn suggested(template: &str, wrong: &str) -> Vec<String> {
    let problems = try_frozen(&template.replace("NAME", wrong)).unwrap_err();
    let mend = problems.iter().next().unwrap().mend();
    if let Some(list) = mend.strip_prefix("expected one of: ") {
        return list.split(", ").map(String::from).collect();
    }
    let suggests = mend.starts_with("did you mean") || mend.contains("such as");
    mend.split('`').skip(1).step_by(2).filter(|_| suggests).map(String::from).collect()
}

#[test]
fn whatever_a_hint_suggests_is_accepted() {
    let templates = [
        "patch.lake.water.wreath.tile = 'NAME'",
        "patch.lake.chasm.bridge = 'NAME'",
        "patch.spread.glass.tile = 'NAME'",
        "patch.autogenerator.trap.tile = 'NAME'",
        "patch.horde.eels.within = 'NAME'",
        "patch.tile.secret.found = 'NAME'",
        "patch.tile.trap.disguise = 'NAME'",
        "patch.tile.fence.burns.leaves = 'NAME'",
        "patch.tile.trap.on.pressed = [{ say = 'Oh.' }, { change = { to = 'NAME' } }]",
        "patch.item.wisp.thrown = [{ change = { to = 'NAME' } }]",
        "patch.machine.vault.parts.door.tile = 'NAME'",
        "patch.machine.niche.parts.torch = { tile = 'NAME', on = 'wall' }",
        "patch.machine.vault.parts.key.item = 'NAME'",
        "[tile.floors]\nlike = 'NAME'",
        "patch.quota.vaults.machine.role = 'NAME'",
        "remove.tile = ['NAME']",
    ];
    let mut suggestions = 0;
    for template in templates {
        for wrong in
            ["fire", "up", "water", "lavaa", "flor", "floorz", "dor", "gaurd", "nothing_like_it"]
        {
            if try_frozen(&template.replace("NAME", wrong)).is_ok() {
                continue;
            }
            for name in suggested(template, wrong) {
                let refusal = try_frozen(&template.replace("NAME", &name)).err();
                assert_eq!(refusal, None, "`{name}` for `{wrong}` in: {template}");
                suggestions += 1;
            }
        }
    }
    assert!(suggestions > 60, "{suggestions}");
}

#[test]
fn direction_marks_load_and_are_never_printed() {
    let has_marks = |text: &str| text.contains(|c| DIRECTION_MARKS.contains(c));
    let content = frozen(&format!(
        "[patch.monster.rat]\nname = 'r{DIRECTION_MARKS}at'\nabout = '{DIRECTION_MARKS}'\n\
         extra.'{DIRECTION_MARKS}' = '{DIRECTION_MARKS}'"
    ));
    let rat = &content[content.monsters.find("rat").unwrap()];
    assert_eq!(rat.name(), "rat");
    assert_eq!(rat.extra().unwrap()[DIRECTION_MARKS], DIRECTION_MARKS);
    for level in levels(&content, 1) {
        assert!(!has_marks(&export::inventory(&level)));
        assert!(!has_marks(&export::json(&level).unwrap()));
    }
    let mistakes = [
        "patch.horde.rats.leader = 'rMARKat' # MARK",
        "[horde.'MARK']",
        "MARK[horde.a]",
        "patch.horde.rats.'MARK' = 1",
        "patch.monster.rat.glyph = 'MARK'",
    ];
    for mistake in mistakes {
        let changes = Source::from_text(DIRECTION_MARKS, &mistake.replace("MARK", DIRECTION_MARKS));
        let problems = Content::load(&Source::pack(FROZEN).unwrap(), &[changes]).unwrap_err();
        assert!(!has_marks(&problems.to_string()), "{problems}");
    }
    assert!(!has_marks(&content.tiles.find(DIRECTION_MARKS).unwrap_err().to_string()));
}

#[test]
fn extra_holds_anything() {
    let content = frozen(
        "patch.pack.extra = 'only text'\n\
         patch.player.extra = [inf, -inf, nan, 1e999, 18446744073709551615, 2026-05-27, [[]], {}]",
    );
    assert_eq!(content.pack.extra().unwrap(), "only text");
    let wanted =
        json!(["inf", "-inf", "nan", "1e999", "18446744073709551615", "2026-05-27", [[]], {}]);
    assert_eq!(content.player.extra().unwrap(), &wanted);
    let extra = &content::schema()["definitions"]["Tile"]["properties"]["extra"];
    assert!(extra["description"].is_string() && extra.get("type").is_none());
}

#[test]
fn the_schema_takes_the_amounts_and_depths_that_a_load_takes() {
    let schema = content::schema();
    let fields = &schema["definitions"]["ItemKind"]["properties"];
    let patterns = [
        ("quantity", &fields["quantity"]["anyOf"][0]["pattern"]),
        ("depth", &fields["depth"]["pattern"]),
    ];
    let texts = "3|2-5|2 – 5|2d4+1|d6|2D4 - 1| 7 |17+|3 +|||lots|2d|d|2..5|1.5|3-|2d4x|1 2|2-5-7";
    for (field, pattern) in patterns {
        let pattern = regex_lite::Regex::new(pattern.as_str().unwrap()).unwrap();
        for text in texts.split('|') {
            let loads = try_frozen(&format!("patch.item.dart.{field} = '{text}'")).is_ok();
            assert_eq!(pattern.is_match(text), loads, "{field} = '{text}'");
        }
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_least_pack_keeps_its_stairs_apart() {
    let folder = tempfile::tempdir().unwrap();
    let mut init = std::process::Command::new(env!("CARGO_BIN_EXE_undercroft"));
    assert!(init.args(["init", "--minimal"]).arg(folder.path()).output().unwrap().status.success());
    let content = load(&folder).unwrap();
    let apart = |level: undercroft::Level| Some(level.up.steps_to(level.down?));
    let nearest = levels(&content, 40).filter_map(apart).min().unwrap();
    assert!(nearest >= 14, "{nearest}");
}
