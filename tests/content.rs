//! Loading packs and mods: the merge, files as people save them, the limits, and odd values.

mod common;

use common::{FROZEN, dungeon, frozen, levels, try_frozen};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::sync::mpsc;
use std::time::Duration;
use undercroft::bot::Bot;
use undercroft::sim::{Command, Ward};
use undercroft::{Content, Dungeon, Options, Rng, Seed, Source, content, export, proof};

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
fn a_patch_changes_settings_that_the_pack_left_out() {
    assert_eq!(frozen("[patch.score]\nkill = 7").score.kill.0, 7);
}

#[test]
fn a_pack_is_the_same_however_it_was_saved() {
    let text = fs::read_to_string(format!("{FROZEN}/pack.toml")).unwrap();
    let (settings, rows) = text.split_at(text.find("[room]").unwrap());
    let folder = tempfile::Builder::new().prefix("mon donjon é ").tempdir().unwrap();
    let save = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let settings = settings.replace("# A small pack", "# Un petit « pack »");
    save("pack.toml", &format!("\u{feff}{}", settings.replace('\n', "  # ñ\r\n\r\n")));
    save("A.TOML", &rows.replace("tries    = 24", "tries = '24'").replace(" = ", "\t=\t"));
    for backup in ["pack.toml~", ".#pack.toml", "#pack.toml#", ".pack.toml.swp", "pack.toml.bak"] {
        save(backup, "not TOML");
    }
    let load = || Content::load(&Source::pack(folder.path())?, &[]);
    let (saved, original) = (load().unwrap(), frozen(""));
    assert_eq!(saved.digest(), original.digest());
    let dungeons = |content| {
        Vec::from_iter(levels(content, 2).map(|it| export::inventory(&it) + &it.to_string()))
    };
    assert_eq!(dungeons(&saved), dungeons(&original));

    fs::write(folder.path().join("b.toml"), b"\n# caf\xe9").unwrap();
    assert!(load().unwrap_err().to_string().contains("b.toml`: line 2 is not UTF-8"));
}

#[test]
fn input_past_a_limit_is_refused() {
    let many = |count, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let model = format!("[horde.big]\nextra.text = '{}'\n", "x".repeat(1 << 20));
    let cases = [
        ("over 50000 state rows", many(50_001, &|nth| format!("[state.s{nth}]\n"))),
        ("over 64 parts", many(65, &|nth| format!("patch.machine.niche.parts.p{nth} = {{}}\n"))),
        ("chains over 32", many(40, &|nth| format!("state.s{}.like = 's{nth}'\n", nth + 1))),
        (
            "copies over 128 MB",
            model + &many(200, &|nth| format!("[horde.h{nth}]\nlike = 'big'\n")),
        ),
        ("nest over 48", format!("patch.pack.extra.a = {}{}", "[".repeat(60), "]".repeat(60))),
        ("over 2000 bytes", format!("patch.pack.title = '{}'", "x".repeat(2001))),
        ("from 1 to 1024", "patch.pack.size = '1025x30'".into()),
        ("first 100 problems", many(500, &|nth| format!("horde.h{nth}.leader = 'x'\n"))),
    ];
    for (limit, changes) in cases {
        assert!(try_frozen(&changes).unwrap_err().to_string().contains(limit), "{limit}");
    }
    // A file far larger than memory could hold is refused without being read to its end.
    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len(if cfg!(unix) { 1 << 36 } else { 17 << 20 }).unwrap();
    assert!(Source::read(huge.path()).unwrap_err().to_string().contains("16 MB"));
}

#[test]
fn the_reference_is_up_to_date() {
    let is_same =
        include_str!("../docs/reference.md").replace("\r\n", "\n") == content::reference();
    assert!(is_same, "run `cargo run -- schema --format markdown > docs/reference.md`");
}

/// The TOML in a page of the docs, as one mod.
fn examples(page: &str) -> String {
    page.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

#[test]
fn the_tutorial_makes_a_flooded_crypt() {
    let content = dungeon(&examples(include_str!("../docs/tutorial.md")));
    assert_eq!(content.locate(&content.review()), None);
    let water = content.tiles.id("black_water").unwrap();
    let crypts = (1..=8).map(|seed| Dungeon::new(&content, seed).level(2).unwrap());
    let crypts: Vec<_> = crypts.filter(|level| content[level.profile].key() == "crypt").collect();
    let choir = content.hordes.id("drowned_choir");
    let monks = crypts.iter().flat_map(|level| level.monsters.iter().map(move |it| (level, it)));
    let monks: Vec<_> = monks.filter(|(_, monk)| monk.horde_kind == choir).collect();
    assert!(crypts.len() > 4 && monks.len() > 4, "{} crypts, {} monks", crypts.len(), monks.len());
    for (level, monk) in monks {
        assert_eq!(content[monk.kind].key(), "drowned_monk");
        assert_eq!(level.terrain.cell(monk.at).tile(content::Layer::Liquid), Some(water));
    }

    let machine = content.machines.id("sunken_tomb");
    let forced = Dungeon::with_options(&content, 1, &Options { machine, ..Options::default() });
    let level = forced.unwrap().level(2).unwrap();
    assert!(level.machines.iter().any(|placed| Some(placed.kind) == machine));
    common::play(&level);
}

#[test]
fn the_examples_in_the_guide_to_tables_load() {
    let content = dungeon(&examples(include_str!("../docs/tables.md")));
    assert!(content.hordes.id("rat_plague").is_some() && content.lakes.id("brimstone").is_none());
}

/// The values that rows give to each key, from which others take theirs.
type Pool<'a> = BTreeMap<&'a str, Vec<&'a Value>>;

fn gather<'a>(value: &'a Value, pool: &mut Pool<'a>) {
    value.as_array().into_iter().flatten().for_each(|value| gather(value, pool));
    for (key, value) in value.as_object().into_iter().flatten() {
        pool.entry(key).or_default().push(value);
        gather(value, pool);
    }
}

/// Changes one value under `key` to an extreme, or to what some other row has there.
fn mutate(key: &str, value: &mut Value, pool: &Pool, rng: &mut Rng) {
    const EXTREMES: [i64; 12] = [-100, -1, 0, 1, 2, 9, 30, 50, 100, 200, 1000, 10_000];
    let goes_in = rng.chance(85);
    match value {
        Value::Object(fields) if goes_in && !fields.is_empty() => {
            let nth = rng.below(fields.len());
            let (key, value) = fields.iter_mut().nth(nth).unwrap();
            mutate(key, value, pool, rng);
        }
        Value::Array(values) if goes_in && values.first().is_some_and(Value::is_object) => {
            let nth = rng.below(values.len());
            mutate(key, &mut values[nth], pool, rng);
        }
        Value::Bool(flag) => *flag = !*flag,
        _ if value.is_number()
            || value.as_str().is_some_and(|it| it.starts_with(char::is_numeric)) =>
        {
            *value = EXTREMES[rng.below(EXTREMES.len())].into();
        }
        _ => pool.get(key).into_iter().for_each(|all| *value = all[rng.below(all.len())].clone()),
    }
}

/// Rows that bring a row into the first turns of a game.
fn showcase(table: &str, name: &str) -> Value {
    let horde = |leader| json!({ "shown": { "leader": leader, "weight": 1_000_000 } });
    match table {
        "monster" => json!({ "horde": horde(name) }),
        "state" => json!({ "horde": horde("giver"), "monster": { "giver": {
            "glyph": "g", "color": "#808080", "damage": 1, "does": ["wanders", "hunts"],
            "health": 30, "states": [name], "on": { "hit": [{ "give": { "state": name, "turns": 20 } }] }
        } } }),
        "item" => json!({ "patch": { "player": { "kit": { name: 2 } } } }),
        _ => json!({}),
    }
}

/// Builds a level, proves it, and has the bot play on it. Says whether there was a level.
fn exercise(content: &Content, machine: Option<&str>, seed: u64) -> bool {
    const TURNS: usize = 120;
    let options = Options {
        machine: machine.and_then(|name| content.machines.id(name)),
        ..Options::default()
    };
    let depth = 1 + (seed % u64::from(content.pack.last_depth())) as u8;
    let Ok(dungeon) = Dungeon::with_options(content, seed, &options) else { return false };
    let Ok(level) = dungeon.level(depth) else { return false };
    assert_eq!(proof::prove(&level), Ok(()));
    let (mut game, mut bot) = (undercroft::sim::Game::new(dungeon, level), Bot::default());
    game.scene_mut().player.ward = Ward::Harm;
    for _ in 0..TURNS {
        let command = bot.command(&game).unwrap_or(Command::Rest);
        if game.play(command).is_err() {
            break;
        }
    }
    true
}

/// Changes a few values of one row at a time, `cases` times over, or `UNDERCROFT_CASES`.
fn check_mutations(sources: &[Source], tables: &[&str], cases: u64) {
    const PATIENCE: Duration = Duration::from_secs(120);
    let cases = std::env::var("UNDERCROFT_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let content = Content::load(&sources[0], &sources[1..]).unwrap();
    let (all, mut pool) = (serde_json::to_value(content.definitions()).unwrap(), Pool::new());
    gather(&all, &mut pool);
    let mut built = 0;
    for seed in 0..cases {
        let (rng, table) = (&mut Seed(seed).rng(), tables[seed as usize % tables.len()]);
        let rows = all[table].as_object().unwrap();
        let (name, row) = rows.iter().nth(rng.below(rows.len())).unwrap();
        let (mut row, mut changes) = (row.clone(), showcase(table, name));
        // Prose would take most of the changes.
        row.as_object_mut()
            .into_iter()
            .for_each(|row| row.retain(|key, _| key != "text" && key != "about"));
        (0..rng.between(1, 3)).for_each(|_| mutate(name, &mut row, &pool, rng));
        changes["patch"][table][name] = row;
        let changes = toml::to_string(&changes).unwrap();
        let mods = [&sources[1..], &[Source::from_text("mod.toml", &changes)]].concat();
        let (pack, machine) = (sources[0].clone(), (table == "machine").then(|| name.clone()));
        let (sender, outcome) = mpsc::channel();
        std::thread::spawn(move || {
            let content = Content::load(&pack, &mods);
            sender.send(content.is_ok_and(|content| exercise(&content, machine.as_deref(), seed)))
        });
        let outcome = outcome.recv_timeout(PATIENCE);
        built +=
            u64::from(outcome.unwrap_or_else(|why| panic!("{why}: seed {seed}, with\n{changes}")));
    }
    assert!(built > cases / 4, "only {built} of {cases} cases gave a level");
}

#[test]
fn no_value_in_the_frozen_pack_causes_a_panic_a_hang_or_an_unproved_level() {
    let built = Source::from_text("built.toml", include_str!("packs/built.toml"));
    let tables = [
        "profile",
        "pack",
        "room",
        "profile",
        "plan",
        "tile",
        "spread",
        "lake",
        "profile",
        "player",
        "autogenerator",
        "supply",
        "quota",
        "category",
        "horde",
        "machine",
        "profile",
        "lock",
        "loot",
    ];
    check_mutations(&[Source::pack(FROZEN).unwrap(), built], &tables, 400);
}

#[test]
fn no_value_in_a_built_in_row_causes_a_panic_a_hang_or_an_unproved_level() {
    let tables = ["monster", "machine", "item", "machine", "state"];
    check_mutations(&[Source::builtin("dungeon").unwrap()], &tables, 100);
}
