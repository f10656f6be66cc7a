//! Files of levels as they really come: several to a file, of other content, odd, or far too large.
#![cfg(feature = "tmx")]

mod common;

use base64::Engine;
use common::{FROZEN, frozen, levels};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::io::{Read, Write};
use undercroft::{Content, Dungeon, Level, Source, export};

fn first_levels() -> Vec<Level> {
    levels(&frozen(""), 1).take(3).collect()
}

fn to_json(level: &Level) -> String {
    export::json(level).unwrap()
}

fn to_value(level: &Level) -> Value {
    serde_json::from_str(&to_json(level)).unwrap()
}

fn to_tmx(level: &Level) -> String {
    export::tmx(level, "tiles.png").unwrap()
}

fn read_all(bytes: impl AsRef<[u8]>) -> Result<Vec<Level>, export::ReadError> {
    export::read_levels("file", bytes.as_ref()).collect()
}

fn read_one(text: &str) -> Level {
    read_all(text).unwrap().remove(0)
}

#[track_caller]
fn check_refused(bytes: impl AsRef<[u8]>, words: &[&str]) {
    let said = read_all(bytes).map(drop).unwrap_err().to_string();
    assert!(words.iter().all(|word| said.contains(word)), "{words:?} not in: {said}");
}

/// The names of a level's rows, looked up in some content.
fn names(level: &Level, content: &Content) -> Vec<String> {
    let mut names = vec![content[level.profile].key()];
    names.extend(level.terrain.rows().flatten().map(|cell| content[cell.top()].key()));
    names.extend(level.items.iter().map(|item| content[item.goods.kind].key()));
    names.extend(level.monsters.iter().map(|monster| content[monster.kind].key()));
    names.extend(level.monsters.iter().filter_map(|it| Some(content[it.horde_kind?].key())));
    names.extend(level.machines.iter().map(|machine| content[machine.kind].key()));
    names.into_iter().map(String::from).collect()
}

#[test]
fn a_level_names_the_same_rows_in_content_that_is_loaded_later() {
    let changes =
        "[monster.aardvark]\nlike = 'rat'\n[horde.aardvarks]\nleader = 'aardvark'\ndepth = 8";
    let level = Dungeon::new(&frozen(changes), 1).level(3).unwrap();
    let wanted = names(&level, level.content());
    let files = [to_json(&level), to_tmx(&level)];
    drop(level);
    let read = files.map(|text| read_one(&text));
    let content = frozen(changes);
    for level in read {
        assert_eq!(names(&level, &content), wanted);
        assert_eq!(level, Dungeon::new(&content, 1).level(3).unwrap());
    }
}

/// A level as version 0.1 wrote it.
fn without_ids(level: &Level) -> String {
    let mut value = to_value(level);
    value.as_object_mut().unwrap().remove("row_ids").unwrap();
    value.to_string()
}

#[test]
fn a_file_without_ids_finds_them_in_a_built_in_pack() {
    let build = || Dungeon::new(&Content::builtin("station").unwrap(), 1).level(2).unwrap();
    let text = without_ids(&build());
    assert_eq!(read_one(&text), build());
}

#[test]
#[should_panic(expected = "look up a level's ids in `level.content()`")]
fn an_id_that_cannot_be_known_is_never_taken_for_another_row() {
    let changes = "[state.found_in_no_other_test]";
    let text = without_ids(&Dungeon::new(&frozen(changes), 1).level(3).unwrap());
    let level = read_one(&text);
    common::play(&level);
    let _name = frozen(changes)[level.monsters[0].kind].key();
}

#[test]
fn a_row_that_is_added_to_a_file_by_hand_can_be_used() {
    let mut value = to_value(&first_levels()[0]);
    value["definitions"]["monster"]["bat"] = json!({ "glyph": "b", "color": "#808080" });
    value["monsters"][0]["kind"] = "bat".into();
    let level = read_one(&value.to_string());
    assert_eq!(level.monsters[0].name(level.content()), "bat");
    assert_eq!(read_one(&to_json(&level)), level);
}

#[test]
fn levels_may_come_a_line_each_or_in_an_array_pretty_or_not() {
    let levels = first_levels();
    let lines: Vec<_> = levels.iter().map(to_json).collect();
    let values: Vec<_> = levels.iter().map(to_value).collect();
    let files = [
        lines.join("\n"),
        format!("\u{feff}{}\r\n\r\n", lines.join("\r\n\u{feff}")),
        values.iter().map(|value| format!("{value:#}\n")).collect(),
        json!(values).to_string(),
        format!("\n{:#}\n", json!(values)),
    ];
    for text in files {
        assert_eq!(read_all(text).unwrap(), levels);
    }
    check_refused("[]", &["empty"]);
    check_refused(format!("[{}", lines[0]), &["before its array"]);
}

#[test]
fn a_bad_line_is_named() {
    let good = to_json(&first_levels()[0]);
    let cases = [
        (
            good.replace("\"depth\":1,\"width\"", "\"depth\":\"deep\",\"width\""),
            "at line 41, column",
        ),
        (good.replace("\"stacks\"", "\"piles\""), "missing field `stacks`"),
        (good.replace("\"width\":48", "\"width\":49"), "`cells` is not 49x20"),
        (good.replace("\"format\":1", "\"format\":3"), "format 3"),
        (good.replace("\"sight\":40", "\"sight\":0"), "out of range"),
        (good[..good.len() / 2].to_owned(), "level 41"),
        ("Seed 42".to_owned(), "not a level"),
    ];
    for (bad, cause) in cases {
        check_refused(
            format!("{}{bad}\n{good}\n", format!("{good}\n").repeat(40)),
            &["line 41", cause],
        );
    }
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let level = &first_levels()[0];
    let tmj =
        r#"{ "height": 2, "layers": [], "tiledversion": "1.10", "tilesets": [], "type": "map" }"#;
    check_refused(tmj, &[".tmj", "save it as a TMX map"]);
    let own_map = r#"<map infinite="1" width="2000"><tileset source="a.tsx"/><group/></map>"#;
    check_refused(own_map, &["not exported from Undercroft", "undercroft generate"]);
    check_refused("<tileset/>", &["not a Tiled map"]);
    check_refused(r#"{ "name": "my game" }"#, &["not a level"]);
    check_refused(include_bytes!("samples/0.1/strict.run"), &["it is a run"]);
    for text in [to_json(level), to_tmx(level)] {
        for mark in ["", "\u{feff}"] {
            let units: Vec<_> = format!("{mark}{text}").encode_utf16().collect();
            check_refused(
                Vec::from_iter(units.iter().flat_map(|it| it.to_le_bytes())),
                &["UTF-16"],
            );
            check_refused(
                Vec::from_iter(units.iter().flat_map(|it| it.to_be_bytes())),
                &["UTF-16"],
            );
        }
    }
}

#[test]
fn a_map_may_hold_any_notes_tilesets_and_properties_of_its_designers() {
    let level = &first_levels()[0];
    let own_properties = r##"<properties>
        <property name="author" value="me"/><property name="tint" type="color" value="#ff00ff00"/>
        <property name="my.extra.scale" type="float" value="1.5"/>
        <property name="boss" type="class" propertytype="Boss"><properties><property name="depth" value="x"/></properties></property>
        <property name="todo">one &amp;
        two</property>"##;
    let tilesets = r#"</tileset><tileset firstgid="900" source="arrows.tsx"/>
        <tileset firstgid="950" name="photos" columns="0"><tile id="7"><image source="a.png"/></tile></tileset>"#;
    let notes = r#"<group name="Notes" offsetx="3"><layer name="ground" width="1" height="9000">
        <data encoding="base64" compression="rar"><chunk>?</chunk></data></layer><group name="more"/></group>
        <objectgroup name="notes 2"><object template="pin.tx" gid="901"/><object><text>a &lt; b</text></object></objectgroup>
        <imagelayer name="notes"><image source="sketch.png"/></imagelayer></group></map>"#;
    let map = to_tmx(level)
        .replacen("<properties>", own_properties, 1)
        .replacen("</tileset>", &format!("{tilesets}<group name=\"level\">"), 1)
        .replacen("<data ", "<properties><property name=\"z\" value=\"1\"/></properties><data ", 1)
        .replacen("</map>", notes, 1);
    assert_eq!(&read_one(&map), level);
    let (before, cells) = map.split_once("\"csv\">\n").unwrap();
    let painted = format!("{before}\"csv\">901,{}", cells.split_once(',').unwrap().1);
    check_refused(painted, &["[0, 0]", "tileset `arrows.tsx`", "`notes` layer"]);
}

/// The end of each stream is spoilt. A reader that got that far would call the layer damaged.
#[test]
fn a_layer_is_unpacked_no_further_than_the_map_needs() {
    let zeros = vec![0; 4 << 20];
    let level = flate2::Compression::fast();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), level);
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), level);
    gzip.write_all(&zeros).unwrap();
    zlib.write_all(&zeros).unwrap();
    let zstd = zstd::encode_all(&zeros[..], 1).unwrap();
    let streams = [
        ("gzip", gzip.finish().unwrap()),
        ("zlib", zlib.finish().unwrap()),
        ("zstd", zstd),
        ("", zeros),
    ];

    let mut layers = vec![
        format!("<data encoding=\"csv\">{}?", "0,".repeat(10_000)),
        format!("<data>{}<tile gid=\"?\"/>", "<tile/>".repeat(10_000)),
    ];
    for (compression, bytes) in streams {
        let digits = base64::prelude::BASE64_STANDARD.encode(&bytes[..bytes.len() - 5]);
        layers.push(format!("<data encoding=\"base64\" compression=\"{compression}\">{digits}"));
    }
    let map = to_tmx(&first_levels()[0]);
    let old = map.find("<data ").unwrap()..map.find("</data>").unwrap();
    for layer in layers {
        let mut map = map.clone();
        map.replace_range(old.clone(), &layer);
        check_refused(map, &["layer `ground` has more cells than the map"]);
    }
}

#[test]
fn input_that_would_fill_memory_is_refused_at_a_limit() {
    let level = &first_levels()[0];
    let mut value = to_value(level);
    value["width"] = 1024.into();
    value["height"] = 1024.into();
    let wide = json!({ "name": "vault", "kind": "room", "cells": [[0, 0], [1023, 1023]] });
    value["machines"] = json!(vec![wide; 5000]);
    value["definitions"]["machine"]["vault"] = json!({ "role": "a", "site": "room", "size": 4 });
    check_refused(value.to_string(), &["machines span over"]);

    let nested = "<group>".repeat(100_000);
    check_refused(to_tmx(level).replace("</map>", &nested), &["nests over 100 deep"]);

    let endless = std::io::BufReader::new(b"<map>".chain(std::io::repeat(b' ')));
    let error = export::read_levels("endless", endless).next().unwrap().unwrap_err();
    assert!(error.to_string().contains("256 MB at most"), "{error}");
}

/// Any TOML value, as text.
fn any_value() -> impl Strategy<Value = String> {
    const ODD: [&str; 16] = [
        "0.09090909090909091",
        "1e-30",
        "5e-324",
        "1.7976931348623157e308",
        "-0.0",
        "1.0",
        "1e16",
        "inf",
        "nan",
        "1e999",
        "-9223372036854775808",
        "18446744073709551616",
        "true",
        "1979-05-27T07:32:00.5-08:00",
        "07:32:00",
        "'''\n one\n\ttwo '''",
    ];
    const KEYS: [&str; 8] =
        ["", "a", "a.a", "parts", "like", "\n", "$__toml_private_datetime", "<&\""];
    let quoted = |text: &str| Value::from(text).to_string().replace('\u{7f}', "\\u007f");
    let leaf = prop_oneof![
        prop::sample::select(&ODD[..]).prop_map(String::from),
        any::<f64>().prop_map(|real| format!("{real:?}")),
        any::<f32>().prop_map(|real| format!("{real:?}")),
        any::<i64>().prop_map(|whole| whole.to_string()),
        prop::collection::vec(any::<char>(), 0..6)
            .prop_map(move |it| quoted(&String::from_iter(it))),
    ];
    leaf.prop_recursive(4, 24, 5, move |inner| {
        let table =
            prop::collection::btree_map(prop::sample::select(&KEYS[..]), inner.clone(), 0..5);
        let entry = move |(key, value): (&str, String)| format!("{} = {value}", quoted(key));
        prop_oneof![
            prop::collection::vec(inner, 0..5).prop_map(|list| format!("[{}]", list.join(", "))),
            table.prop_map(move |it| format!(
                "{{ {} }}",
                Vec::from_iter(it.into_iter().map(entry)).join(", ")
            )),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_extra_holds_comes_back_from_every_format(value in any_value()) {
        let rows = ["pack", "tile.wall", "machine.vault"];
        let changes: String = rows.map(|row| format!("patch.{row}.extra = {value}\n")).concat();
        let changes = Source::from_text("mod.toml", &changes);
        let content = Content::load(&Source::pack(FROZEN).unwrap(), &[changes]).unwrap();

        // As a run file has its rows.
        let written = serde_json::to_string(&content.definitions()).unwrap();
        let restored = Content::restore("run", &serde_json::from_str(&written).unwrap()).unwrap();
        prop_assert_eq!(restored.digest(), content.digest());

        let level = levels(&content, 5).find(|level| !level.machines.is_empty()).unwrap();
        for text in [to_json(&level), to_tmx(&level)] {
            let back = read_one(&text);
            prop_assert_eq!(back.content().pack.extra(), content.pack.extra());
            prop_assert_eq!(&back, &level);
        }
    }
}
