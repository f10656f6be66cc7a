//! What exports have for other people's games: resolved rows, JSON with no definitions, and own art.
//! The Python package's tests hold real output to the schema, with another validator.

#![cfg(feature = "tmx")]

use serde_json::{Value, json};

use undercroft::export::{self, Art, JsonOptions, TmxStyle};
use undercroft::{Content, Dungeon, Size, Source};

const ART: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="mine &amp; yours" tilewidth="16" tileheight="16" tilecount="4" columns="4">
 <image source="sheet.png" width="64" height="16"/>
 <tile id="1"><properties><property name="name" value="floor"/></properties></tile>
 <tile id="2" type="monster"><properties><property name="name" value="rat"/></properties></tile>
 <tile id="3"><properties><property name="name" value="no_such_row"/></properties></tile>
</tileset>"#;

fn with_mod(text: &str) -> Content {
    let change = Source::from_text("mod.toml", text);
    Content::load(&Source::builtin("dungeon").unwrap(), &[change]).unwrap()
}

#[test]
fn a_resolved_row_has_its_defaults_and_its_depths_numbers() {
    let content = with_mod(
        r##"[tile.odd_vent]
        color = { 1 = "#000000", 11 = "#6400c8" }
        glyph = "^"
        back = "#000000"
        extra = { 1 = 2 }
        on.pressed = [{ gas = { tile = "odd_gas", volume = { 1 = "10-20", 11 = 40 } } }]
        [tile.odd_gas]
        layer = "gas"
        back = "#102030"
        fades = 5"##,
    );
    let row = content.resolved(content.tiles.find("odd_vent").unwrap(), 6);
    let gas = json!({ "tile": "odd_gas", "volume": { "least": 25, "most": 30 }, "from": "here" });
    assert_eq!(row["on"], json!({ "pressed": [{ "gas": gas }] }));
    let fields = ["name", "color", "layer", "harm", "is", "burns", "extra"].map(|it| &row[it]);
    assert_eq!(json!(fields), json!(["odd vent", "#320064", "ground", 0, [], null, { "1": 2 }]));
}

fn assert_is_plain(value: &Value, row: &str) {
    let is_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    match value {
        Value::Object(fields) => {
            for (key, field) in fields.iter().filter(|(key, _)| *key != "depth") {
                assert!(!is_number(key), "a curve in {row}");
                assert_is_plain(field, row);
            }
        }
        Value::Array(list) => list.iter().for_each(|one| assert_is_plain(one, row)),
        Value::String(text) => assert!(!is_number(text) || text.len() == 1, "`{text}` in {row}"),
        _ => {}
    }
}

#[test]
fn no_built_in_row_of_play_keeps_a_curve_or_dice() {
    let tables = ["tile", "spread", "category", "item", "monster", "mutation", "rune", "state"];
    for content in Source::builtin_names().map(|name| Content::builtin(name).unwrap()) {
        for row in content.rows().filter(|row| tables.contains(&row.word())) {
            assert_is_plain(&content.resolved(row, 9), content.info(row).key());
        }
    }
}

#[test]
fn json_without_definitions_is_read_while_its_content_is_at_hand() {
    let level = Dungeon::new(&with_mod("patch.monster.rat.health = 61"), 3).level(7).unwrap();
    let lean =
        export::json_with(&level, JsonOptions { definitions: false, resolved: false }).unwrap();
    assert!(lean.len() * 3 < export::json(&level).unwrap().len() * 2);
    assert_eq!(export::read_json("lean", &lean).unwrap(), level);
    drop(level);
    assert!(export::read_json("lean", &lean).unwrap_err().to_string().contains("no `definitions`"));
}

#[test]
fn a_map_is_read_back_at_any_tile_size_with_its_runes_and_curses() {
    let content = Content::builtin("dungeon").unwrap();
    let mut level = Dungeon::new(&content, 3).level(7).unwrap();
    let loose = level.items.iter_mut().find(|item| item.machine.is_none()).unwrap();
    loose.goods.rune = content.runes.iter().next().map(|(rune, _)| rune);
    loose.goods.cursed = true;
    for size in [Size::new(1, 1), Size::new(8, 8), Size::new(32, 48)] {
        let style = TmxStyle::new(Some(size), None).unwrap();
        let map = export::tmx_with(&level, "tiles.png", &style).unwrap();
        assert_eq!(export::read_tmx("map", &map).unwrap(), level);
        let mut picture = Vec::new();
        export::tileset_with(&content, 7, &style, &mut picture).unwrap();
        assert_eq!(picture[16..20], (16 * size.width).to_be_bytes());
    }
    assert!(TmxStyle::new(Some(Size::new(999, 9)), None).is_err());
}

#[test]
fn own_art_outlives_a_new_row() {
    let rats =
        "[tile.aaa]\nglyph = '.'\ncolor = '#101010'\nback = '#000000'\n[monster.aaa]\nlike = 'rat'";
    for content in [with_mod(""), with_mod(rats)] {
        let mut level = Dungeon::new(&content, 1).level(1).unwrap();
        level.monsters[0].kind = content.monsters.find("rat").unwrap();
        let art = Art::read(&format!("\u{feff}{}", ART.replace('\n', "\r\n"))).unwrap();
        assert_eq!(art.unknown_names(&content), ["no_such_row"]);
        let map = export::tmx_with(&level, "tiles.png", &TmxStyle::new(None, Some(art)).unwrap());
        let map = map.unwrap();
        let (_, rest) = map.rsplit_once("<tileset firstgid=\"").unwrap();
        let first: usize = rest.split('"').next().unwrap().parse().unwrap();
        assert!(map.contains(&format!(",{0},{0},", first + 1)));
        assert!(map.contains(&format!("name=\"rat\" gid=\"{}\"", first + 2)));
        assert_eq!(export::read_tmx("map", &map).unwrap(), level);

        let painted = map.replacen(&format!(",{},", first + 1), &format!(",{},", first + 3), 1);
        let error = export::read_tmx("map", &painted).unwrap_err().to_string();
        assert!(error.contains("there is no tile named `no_such_row`"), "{error}");
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_command_finds_the_arts_picture_from_the_map_and_never_writes_over_it() {
    use std::fs;
    use std::process::{Command, Output};
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_undercroft"));
        command.args(line.split(' ')).current_dir(&folder).output().unwrap()
    };
    for name in ["art", "maps"] {
        fs::create_dir(folder.path().join(name)).unwrap();
    }
    fs::write(folder.path().join("art/mine.tsx"), ART).unwrap();
    let made = run("generate --seed 1 --tileset art/mine.tsx -o maps/one.tmx");
    assert!(made.status.success() && String::from_utf8_lossy(&made.stderr).contains("no_such_row"));
    let map = fs::read_to_string(folder.path().join("maps/one.tmx")).unwrap();
    assert!(map.contains("source=\"../art/sheet.png\""));
    assert!(run("verify maps/one.tmx").status.success());

    assert!(run("generate --seed 1 --tile-size 16x16 -o own.tmx").status.success());
    assert!(run("generate --seed 2 --tileset own.tmx -o next.tmx").status.success());
    assert!(run("verify next.tmx").status.success());
    let refused = run("generate --seed 2 --tileset own.tmx -o own.tmx --force");
    assert!(String::from_utf8_lossy(&refused.stderr).contains("written over"));
    assert_eq!(run("generate --seed 1 --resolved").status.code(), Some(2));
}
