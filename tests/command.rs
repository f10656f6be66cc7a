//! The `undercroft` command, run as scripts run it.
#![cfg(feature = "cli")]

mod common;
#[path = "common/shell.rs"]
mod shell;

use serde_json::{Value, json};
use shell::{Shell, objects};
use std::fs;
use undercroft::level::ItemId;

const BUILT: &str = include_str!("packs/built.toml");

#[test]
fn output_is_the_same_alone_or_in_a_range_on_any_number_of_threads() {
    let shell = Shell::plain();
    let generate = |options| shell.printed(&format!("generate --format json {options}"), &[]);
    let all = generate("--seeds 1-5 --depth 1-40 --threads 1");
    assert!(all == generate("--seeds 1-5 --depth 1-40 --threads 3"));
    assert_eq!(all.lines().nth(40 + 25), generate("--seed 2 --depth 26").lines().next());
}

#[test]
fn a_sweep_in_parts_gives_what_it_gives_whole() {
    let shell = Shell::frozen(BUILT);
    for command in ["catalog", "catalog --format json", "catalog --format csv", "solve", "generate"]
    {
        let part = |options| shell.printed(&format!("{command} --depth 1-3 {options}"), &[]);
        let second = part("--seeds 18-50 --threads 2");
        let head = if command.ends_with("csv") { second.find('\n').unwrap() + 1 } else { 0 };
        let whole = part("--seeds 1-50 --threads 3");
        assert_eq!(part("--seeds 1-17 --threads 1") + &second[head..], whole, "{command}");
    }
}

#[test]
fn text_shows_a_share_code_that_gives_the_same_level() {
    let shell = Shell::plain();
    let first = shell.printed("generate", &[]);
    let code = first.split([' ', ',']).nth(1).unwrap();
    assert_eq!(shell.printed("generate --seed", &[code]), first);
    assert!(!first.contains('\u{1b}'));
}

#[test]
fn json_has_the_documented_fields() {
    let line = "generate --seed 18446744073709551615 --depth 8 --format json";
    let level = &objects(&Shell::frozen("").printed(line, &[]))[0];
    assert_eq!(level["seed"], "18446744073709551615");
    assert_eq!((&level["layout"], &level["down"]), (&"accretion".into(), &Value::Null));
    let [x, y] = [0, 1].map(|axis| level["up"][axis].as_u64().unwrap() as usize);
    assert_eq!(level["walk"][y].as_str().unwrap().as_bytes()[x], b'<');
    let stack = &level["stacks"][level["cells"][y][x].as_u64().unwrap() as usize];
    assert_eq!(level["definitions"]["tile"][stack["ground"].as_str().unwrap()]["glyph"], "<");
}

#[test]
fn only_force_replaces_a_file() {
    for (line, name) in [
        ("generate -o level.png", "level.png"),
        ("generate -o level.json", "level.json"),
        ("generate -o level.tmx", "level.tmx"),
        ("generate -o level.tmx", "level.tiles.png"),
        ("generate --format tmx -o .", "seed-1-depth-01.tmx"),
        ("catalog -o loot.csv", "loot.csv"),
    ] {
        let (shell, line) = (Shell::frozen(""), format!("{line} --seed 1"));
        fs::write(shell.path(name), "mine").unwrap();
        shell.check_fails(&line, &[], 2, "--force replaces it");
        assert_eq!(fs::read(shell.path(name)).unwrap(), b"mine");
        assert_eq!(shell.path("level.tmx").exists(), name == "level.tmx");
        shell.printed(&line, &["--force"]);
        let written = fs::read(shell.path(name)).unwrap();
        assert!(written.len() > 100 && written.starts_with(b"\x89PNG") == name.ends_with("png"));
    }
}

#[test]
fn several_pictures_go_to_a_folder() {
    let shell = Shell::frozen("");
    shell.printed("generate --seeds 4-5 --depth 1-2 --format png -o new", &[]);
    assert_eq!(fs::read_dir(shell.path("new")).unwrap().count(), 4);
    assert!(shell.path("new/seed-5-depth-02.png").is_file());
}

#[test]
fn a_name_that_would_mislead_is_refused() {
    let shell = Shell::frozen("");
    for (line, status, told) in [
        ("generate -o level.svg", 2, "`.svg` names no format"),
        ("catalog -o loot.png", 2, "`.png` names no format"),
        ("stats -o figures.xls", 2, "`.xls` names no format"),
        ("generate --depth 1-3 -o many.png", 2, "several levels go in a folder"),
        ("generate -o nowhere/level.json", 1, "there is no folder `nowhere`"),
    ] {
        shell.check_fails(line, &[], status, told);
    }
    assert_eq!(shell.file_count(), 1, "only the mod is there");
    shell.printed("generate -o level.TXT", &[]);
    shell.check_fails("replay any.run", &[], 2, "leave those options out");
}

#[test]
fn a_random_seed_is_shown_wherever_the_result_goes() {
    let shell = Shell::frozen("");
    for line in
        ["generate -o a.json", "generate -o a.png", "generate --format dot", "catalog -o a.csv"]
    {
        assert!(shell.run(line, &[]).err.starts_with("Seed "), "{line}");
    }
}

#[test]
fn a_walkthrough_names_the_machine_of_each_step_that_has_one() {
    let steps = Shell::frozen("").printed("solve --machine vault --seed 5 --depth 2", &[]);
    assert!(steps.lines().any(|step| step.contains("Use the key") && step.ends_with("  (vault)")));
    assert!(steps.trim_end().ends_with("]."), "{steps}");
}

#[test]
fn a_forced_machine_that_cannot_be_placed_is_named_and_its_host_is_not() {
    let shell = Shell::frozen("[machine.vast]\nlike = 'niche'\nsize = 2000");
    let ran =
        shell.check_fails("solve --machine vast --seed 1", &[], 1, "machine `vast` could not");
    assert!(ran.err.contains("undercroft check --pack"), "{}", ran.err);
}

#[test]
fn a_forced_machine_gets_a_host_of_its_depth() {
    let shell = Shell::frozen("[machine.deep_vault]\nlike = 'vault'\ndepth = '3+'");
    let listed = |depth| shell.printed("catalog --machine niche --seeds 1-20 --depth", &[depth]);
    assert!(!listed("2").contains("deep_vault") && listed("3").contains("deep_vault"));
}

#[test]
fn a_search_says_how_to_go_on_and_knows_a_key_of_any_category() {
    let shell =
        Shell::frozen("[category.charm]\nlike = 'key'\n[patch.item.key]\ncategory = 'charm'");
    let first = shell.run("find charm --limit 1", &[]);
    let rest = first.err.trim().rsplit(' ').next().unwrap();
    assert!(rest.ends_with('-'), "{}", first.err);
    let second = shell.printed("find charm --limit 1 --seeds", &[rest]);
    assert_eq!(first.out + &second, shell.printed("find charm --limit 2", &[]));
}

#[test]
fn an_exported_level_is_verified_and_solved_without_its_pack() {
    let shell = Shell::frozen(BUILT);
    let solved = shell.printed("solve --seed 5 --depth 2", &[]);
    for options in ["--seed 5 --depth 2 -o one.tmx", "--seed 5 --depth 2 -o one.json"] {
        shell.printed(&format!("generate {options}"), &[]);
    }
    for output in ["-o all.jsonl", "--format tmx -o maps"] {
        shell.printed(&format!("generate --seeds 4-5 --depth 1-2 {output}"), &[]);
    }
    let shell = shell.without_tables();
    for file in ["one.tmx", "one.json", "maps/seed-5-depth-02.tmx"] {
        assert_eq!(
            shell.printed("verify --play", &[file]),
            "1 level proved and played, 0 faults\n"
        );
        let steps = shell.printed("solve", &[file]);
        assert_eq!(steps.split_once(", ").unwrap().1, solved.split_once(", ").unwrap().1);
    }
    for map in ["one.tmx", "maps/seed-4-depth-01.tmx"].map(|map| shell.path(map)) {
        let text = fs::read_to_string(&map).unwrap();
        let image = text.split("<image source=\"").nth(1).unwrap().split('"').next().unwrap();
        assert!(fs::read(map.with_file_name(image)).unwrap().starts_with(b"\x89PNG"));
    }
    assert_eq!(shell.printed("verify all.jsonl", &[]), "4 levels proved, 0 faults\n");
    shell.check_fails("verify one.tmx --seed 5", &[], 2, "holds its own seed");
    shell.check_fails("solve none.tmx", &[], 2, "cannot read `none.tmx`");
    shell.check_fails("verify mod.toml", &[], 1, "not a level as JSON or TMX");
    shell.check_fails("generate --format tmx", &[], 2, "say where it goes with -o");
}

#[test]
fn walling_off_a_key_in_a_map_names_the_fault_and_the_cell() {
    let map = include_str!("samples/level.tmx");
    let level = undercroft::export::read_tmx("level.tmx", map).unwrap();
    let key =
        level.items[(0..level.items.len()).map(ItemId).find(|&id| level.is_key(id)).unwrap()].at;
    // The first layers are the ground, whose corner is a wall, and then liquid and surface.
    let mut lines: Vec<_> = map.lines().map(String::from).collect();
    let layers = map.lines().enumerate().filter(|(_, line)| line.contains("<data"));
    for (top, _) in layers.take(3) {
        let corner = lines[top + 1].split(',').next().unwrap().to_owned();
        for pos in key.beside() {
            let row = &mut lines[top + 1 + pos.y as usize];
            let mut cells: Vec<_> = row.split(',').collect();
            cells[pos.x as usize] = &corner;
            *row = cells.join(",");
        }
    }
    let shell = Shell::plain();
    fs::write(shell.path("walled.tmx"), lines.join("\n")).unwrap();
    for command in ["verify", "verify --play", "solve"] {
        shell.check_fails(
            command,
            &["walled.tmx"],
            1,
            &format!("a key cannot be reached, at {key}"),
        );
    }
}

/// Each line of a CSV file that quotes nothing, as an object of strings.
fn records(csv: &str) -> Vec<Value> {
    let mut lines = csv.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let head = lines.next().unwrap();
    lines.map(|line| head.iter().copied().zip(line).collect()).collect()
}

/// A value as CSV holds it.
fn field(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

const CAPTIVES: &str = "
    [machine.gaol]
    role = 'reward'
    site = 'area'
    size = '4-9'
    parts.prisoner = { monster = 'ogre', captive = true }";

#[test]
fn the_catalog_lists_what_the_exported_levels_hold() {
    let shell = Shell::frozen(&format!("{BUILT}{CAPTIVES}"));
    let print = |command| shell.printed(&format!("{command} --seeds 1-10 --depth 1-8"), &[]);
    let (entries, text) = (objects(&print("catalog --format json")), print("catalog"));
    let (mut listed, mut lists) = (entries.iter(), text.split("  Depth ").skip(1));
    let number = |id: &Value| json!(id.as_u64().map(|id| id + 1));
    for level in objects(&print("generate --format json")) {
        let all = |name: &str| level[name].as_array().unwrap().iter();
        let items = all("items").map(|it| {
            let enchantment = (it["category"] == "weapon").then_some(&it["enchantment"]);
            json!({
                "category": it["category"], "kind": it["kind"], "quantity": it["quantity"],
                "enchantment": enchantment, "vault_number": number(&it["machine"]),
                "choice": it["choice"], "source": it["source"],
            })
        });
        let machines = all("machines").map(|it| {
            json!({ "category": "machine", "kind": it["name"], "vault_number": number(&it["id"]) })
        });
        let captives = all("monsters").filter(|it| it["captive"] == true).map(
            |it| json!({ "category": "ally", "kind": it["kind"], "ally_status_name": "captive" }),
        );
        let list = lists.next().unwrap();
        for (expected, entry) in items.chain(machines).chain(captives).zip(&mut listed) {
            assert_eq!((&entry["seed"], &entry["depth"]), (&level["seed"], &level["depth"]));
            expected.as_object().unwrap().iter().for_each(|(key, it)| assert_eq!(&entry[key], it));
            assert!(list.contains(&field(&entry["kind"])), "{entry} in {list}");
            assert_eq!(entry["source"] == "carried", entry["carried_by_monster_name"].is_string());
            let (vault, zone) = (&entry["opens_vault_number"], &entry["opens_zone"]);
            assert_eq!(entry["kind"] == "key", !vault.is_null() || !zone.is_null(), "{entry}");
            assert!(vault.is_null() || list.contains(&format!("opens vault #{vault}")));
            assert!(zone.is_null() || all("gates").any(|gate| gate["zone"] == *zone));
        }
    }
    assert_eq!((listed.next(), lists.next()), (None, None));
    for column in
        ["opens_vault_number", "opens_zone", "carried_by_monster_name", "ally_status_name"]
    {
        assert!(entries.iter().any(|entry| !entry[column].is_null()), "no {column}");
    }
}

#[test]
fn the_catalog_as_csv_is_its_json_under_brogues_columns() {
    let shell = Shell::frozen(&format!("{BUILT}{CAPTIVES}"));
    let print = |format| shell.printed("catalog --seeds 1-5 --format", &[format]);
    let csv = print("csv");
    let brogue = "dungeon_version,seed,depth,quantity,category,kind,enchantment,runic,vault_number,\
        opens_vault_number,carried_by_monster_name,ally_status_name,mutation_name,";
    assert!(csv.starts_with(brogue), "{csv}");
    let as_text = |entry: &Value| -> Value {
        entry.as_object().unwrap().iter().map(|(key, value)| (key.clone(), field(value))).collect()
    };
    assert_eq!(records(&csv), objects(&print("json")).iter().map(as_text).collect::<Vec<_>>());
}

#[test]
fn no_name_in_the_catalog_is_a_formula_to_a_spreadsheet() {
    let shell = Shell::frozen(
        "category.-cat = { glyph = '?', color = '#ffffff' }
        item.-A1 = { category = '-cat' }
        monster.-rat = { like = 'rat' }
        patch.horde.rats.leader = '-rat'
        loot.odd.categories.-cat = 1
        supply.odd = { loot = 'odd', count = 1, carried = true }",
    );
    let csv = shell.printed("catalog --seeds 1-3 --format csv", &[]);
    assert!(csv.contains(",'-cat,'-A1,") && csv.contains(",'-rat,"), "{csv}");
    assert!(!csv.split([',', '\n']).any(|field| field.starts_with(['=', '+', '-', '@'])));
    assert!(shell.printed("catalog --seed 1 --format json", &[]).contains(r#""kind":"-A1""#));
}

#[test]
fn verify_counts_levels_and_prints_the_command_for_a_fault() {
    assert!(
        Shell::plain().printed("verify --seeds 1-25", &[]).contains("1000 levels proved, 0 faults")
    );
    let shell = Shell::frozen("");
    let changes = "[supply]\na = { loot = 'common', count = 200 }\nb.like = 'a'\nc.like = 'a'";
    fs::write(shell.path("too much.toml"), changes).unwrap();
    for command in ["verify", "catalog"] {
        let line = format!("{command} --seed 3 --depth 2 --mod");
        let ran = shell.check_fails(&line, &["too much.toml"], 1, "undercroft verify --seed 3@");
        assert!((ran.out + &ran.err).contains("--mod 'too much.toml'"));
    }
}

#[test]
fn a_wrong_call_exits_with_2_and_bad_content_with_1() {
    let wrong = [
        "--seed 1@000000",
        "--seeds 9-1",
        "--depth 0",
        "--depth 41",
        "--size 9x9",
        "--size 2000x50",
        "--pack nowhere",
        "--threads 0",
    ];
    let shell = Shell::plain();
    for options in wrong {
        shell.check_fails(&format!("generate {options}"), &[], 2, "error: ");
    }
    shell.check_fails("play --terminal", &[], 2, "error: ");
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
    shell.check_fails("generate --mod", &[manifest], 1, "error: ");
}
