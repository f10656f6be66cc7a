//! Levels go out as JSON and as Tiled maps, and come back: unchanged, edited or damaged.
#![cfg(feature = "tmx")]

mod common;

use common::{dungeon, frozen, levels};
use serde_json::{Value, json};
use undercroft::content::{Cue, Layer, Traits};
use undercroft::export::{self, ReadError};
use undercroft::level::{Act, ItemId, ItemSource, Trigger};
use undercroft::proof::{self, Fault, FaultKind};
use undercroft::{By, Content, Dungeon, Level, Pos, Rng, Seed, Source};

const SAMPLE_JSON: &str = include_str!("samples/level.json");
const SAMPLE_TMX: &str = include_str!("samples/level.tmx");

fn read_tmx(text: &str) -> Result<Level, ReadError> {
    export::read_tmx("level.tmx", text)
}

fn read_json(text: &str) -> Result<Level, ReadError> {
    export::read_json("level.json", text)
}

fn to_json(level: &Level) -> String {
    export::json(level).unwrap()
}

/// The order of an object's keys does not count, and nor do the ids, which the samples lack.
fn parsed(level: &Level) -> Value {
    let mut value: Value = serde_json::from_str(&to_json(level)).unwrap();
    value["row_ids"].take();
    value
}

fn to_tmx(level: &Level) -> String {
    export::tmx(level, "level.tiles.png").unwrap()
}

#[track_caller]
fn check_round_trip(level: &Level) {
    let text = to_json(level);
    for (format, back) in [("JSON", read_json(&text)), ("TMX", read_tmx(&to_tmx(level)))] {
        let place = format!("{format} of seed {}, depth {}", level.seed, level.depth);
        let back = back.unwrap_or_else(|why| panic!("{place}: {why}"));
        assert!(back == *level, "the {place}");
        let back = parsed(&back);
        for (field, value) in parsed(level).as_object().unwrap() {
            assert_eq!(&back[field], value, "`{field}` in the {place}");
        }
    }
}

#[test]
fn a_level_is_the_same_after_either_format() {
    for content in Source::builtin_names().map(|name| Content::builtin(name).unwrap()) {
        let seeds = 160_u64.div_ceil(content.pack.last_depth().into());
        levels(&content, seeds).for_each(|level| check_round_trip(&level));
    }
}

#[test]
fn rows_that_only_a_wire_names_are_carried() {
    let content = frozen(
        "[state.dizzy]\n[monster.ghost]\nglyph = 'g'\ncolor = '#ffffff'\n\
         [patch.machine.niche.rules.haunt]\nwhen.taken_from = 'shelf'\n\
         then = [{ give = { state = 'dizzy', turns = 3 } }, { summon = { monster = 'ghost', count = 1 } }]",
    );
    let is_haunted = |level: &Level| {
        level.wires.iter().flat_map(|wire| &wire.acts).any(|act| matches!(act, Act::Effect(_)))
    };
    let level = levels(&content, 10).find(is_haunted).unwrap();
    check_round_trip(&level);
    let back = read_json(&to_json(&level)).unwrap();
    assert!(back.content().states.id("dizzy").is_some());
    assert!(back.content().monsters.id("ghost").is_some());
}

#[test]
fn extra_tables_and_odd_text_reach_both_formats() {
    let content = frozen(
        r#"[patch.pack]
        title = "<b>&\"pit\"</b>"
        extra = { music = "drone" }
        [patch.tile.wall]
        extra = { sprite = 7, grip = 0.5, big = 5000000000, tags = ["a"], note = { text = "<a> & \"b\"\n\u0001\uffff" } }
        [patch.item.tonic]
        extra = { cursed = true }
        [patch.machine.vault]
        extra = { fanfare = 2 }"#,
    );
    let level = levels(&content, 5).find(|level| !level.machines.is_empty()).unwrap();
    check_round_trip(&level);
    let rows = &parsed(&level)["definitions"];
    assert_eq!(rows["tile"]["wall"]["extra"]["sprite"], 7);
    assert_eq!(rows["machine"]["vault"]["extra"], json!({ "fanfare": 2 }));
    let map = to_tmx(&level);
    for property in [
        r#""pack.extra.music" value="drone""#,
        r#""extra.sprite" type="int" value="7""#,
        r#""extra.grip" type="float" value="0.5""#,
        r#""extra.big" value="5000000000""#,
        r#""extra.cursed" type="bool" value="true""#,
        r#""extra.fanfare" type="int" value="2""#,
        r#""extra.note.text" value="&lt;a&gt; &amp; &quot;b&quot;&#10;"#,
    ] {
        assert!(map.contains(property), "{property}");
    }
    assert!(!map.contains("<b>") && !map.contains(['\u{1}', '\u{ffff}']));
    let back = read_tmx(&map).unwrap();
    let extra = |content: &Content| content[content.tiles.id("wall").unwrap()].extra().cloned();
    assert_eq!(extra(back.content()), extra(&content));
}

#[test]
fn the_tileset_has_the_size_that_the_map_states() {
    let (content, mut picture) = (dungeon(""), Vec::new());
    export::tileset(&content, 1, &mut picture).unwrap();
    let picture = png::Decoder::new(std::io::Cursor::new(picture)).read_info().unwrap();
    let (width, height) = picture.info().size();
    let map = to_tmx(&Dungeon::new(&content, 1).level(1).unwrap());
    assert!(map.contains(&format!(r#""level.tiles.png" width="{width}" height="{height}""#)));
}

/// The samples are never written again: they stand for the files that users already have.
#[test]
fn the_samples_hold_their_level() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    // Saved by Tiled 1.8.2, in each of its other layer encodings.
    let saved = ["xml", "gzip", "zlib", "zstd", "base64"].map(|encoding| {
        let path = format!("{}/tests/samples/level.{encoding}.tmx", env!("CARGO_MANIFEST_DIR"));
        std::fs::read_to_string(path).unwrap()
    });
    let maps = saved.iter().map(String::as_str).chain([SAMPLE_TMX]);
    let maps = maps.flat_map(|text| [read_tmx(text), read_tmx(&windows(text))]);
    for level in maps.chain([read_json(SAMPLE_JSON), read_json(&windows(SAMPLE_JSON))]) {
        let level = level.unwrap();
        let shown = format!("{level}{}", export::inventory(&level));
        assert_eq!(shown, include_str!("samples/level.txt"));
        assert_eq!(parsed(&level), parsed(&read_json(SAMPLE_JSON).unwrap()));
        common::play(&level);
    }
}

/// A map, edited as text in the ways that Tiled would.
#[derive(Clone)]
struct Map(String);

impl Map {
    fn sample() -> (Map, Level) {
        (Map(SAMPLE_TMX.into()), read_tmx(SAMPLE_TMX).unwrap())
    }

    #[track_caller]
    fn replace(self, old: &str, new: &str) -> Map {
        assert!(self.0.contains(old), "{old}");
        Map(self.0.replacen(old, new, 1))
    }

    fn gid(&self, name: &str) -> usize {
        let before = self.0.split(&format!(r#""name" value="{name}""#)).next().unwrap();
        before.matches("<tile id").count()
    }

    /// Erases the cell if there is no tile.
    fn paint(mut self, layer: &str, at: Pos, tile: Option<&str>) -> Map {
        let gid = tile.map_or(0, |tile| self.gid(tile)).to_string();
        let layer = self.0.find(&format!(r#"name="{layer}" width"#)).unwrap();
        let start = layer + self.0[layer..].find("csv\">\n").unwrap() + 6;
        let row = self.0[start..].split_inclusive('\n').take(at.y as usize);
        let start = start + row.map(str::len).sum::<usize>();
        let before = self.0[start..].split_inclusive(',').take(at.x as usize);
        let start = start + before.map(str::len).sum::<usize>();
        let end = start + self.0[start..].find([',', '\n']).unwrap();
        self.0.replace_range(start..end, &gid);
        self
    }

    /// Puts other text in place of the `nth` object of a layer.
    fn change(self, layer: &str, nth: usize, change: impl Fn(&str) -> String) -> Map {
        let layer = self.0.split(&format!(r#"name="{layer}" color"#)).nth(1).unwrap();
        let object = layer.split_inclusive("</object>").nth(nth).unwrap();
        let object = &object[object.find("<object ").unwrap()..];
        Map(self.0.replace(object, &change(object)))
    }

    fn drag(self, layer: &str, nth: usize, by: Pos) -> Map {
        self.change(layer, nth, |object| {
            [(" x=\"", by.x * 9), (" y=\"", by.y * 14)].iter().fold(
                object.into(),
                |text, (key, by)| {
                    let (head, rest) = text.split_once(key).unwrap();
                    let (value, tail) = rest.split_once('"').unwrap();
                    format!("{head}{key}{}\"{tail}", value.parse::<i32>().unwrap() + by)
                },
            )
        })
    }

    fn add(self, layer: &str, name: &str, at: Pos) -> Map {
        let (gid, x, y) = (self.gid(name), at.x * 9, at.y * 14 + 14);
        let new =
            format!(r#"<object id="900" gid="{gid}" x="{x}" y="{y}" width="9" height="14"/>"#);
        self.change(layer, 0, |first| format!("{first}{new}"))
    }

    #[track_caller]
    fn read(&self) -> Level {
        read_tmx(&self.0).unwrap_or_else(|why| panic!("{why}"))
    }

    #[track_caller]
    fn check_refused(&self, words: &[&str]) {
        let why = read_tmx(&self.0).map(drop).unwrap_err().to_string();
        assert!(words.iter().all(|word| why.contains(word)), "{words:?} not in: {why}");
    }
}

/// The first opener of a kind: its id and its cell.
fn opener(level: &Level, kind: &str) -> (usize, Pos) {
    let json = parsed(level);
    let openers = json["openers"].as_array().unwrap();
    let id = openers.iter().position(|opener| opener["kind"] == kind).unwrap();
    (id, serde_json::from_value(openers[id]["at"].clone()).unwrap())
}

fn key(level: &Level) -> usize {
    (0..level.items.len()).find(|&id| level.is_key(ItemId(id))).unwrap()
}

/// Bare cells that can be walked to from the stairs up before anything is opened, nearest first.
fn free_cells(level: &Level) -> Vec<Pos> {
    let first = level.terrain.lacking(Traits::UNSAFE).flood_from(level.up.beside(), By::Sides);
    let bare = first - &level.machine_cells() - &level.terrain.having(Traits::FIXTURE);
    let things = level.items.iter().map(|it| it.at).chain(level.monsters.iter().map(|it| it.at));
    let things: Vec<_> = things.collect();
    let mut cells: Vec<_> = bare.cells().filter(|pos| !things.contains(pos)).collect();
    cells.sort_by_key(|pos| pos.steps_to(level.up));
    cells
}

#[test]
fn walling_off_a_key_is_a_fault_at_its_cell() {
    let (map, level) = Map::sample();
    let at = level.items[key(&level)].at;
    let walled = at.beside().into_iter().fold(map, |map, pos| {
        let bare = ["liquid", "surface"].iter().fold(map, |map, layer| map.paint(layer, pos, None));
        bare.paint("ground", pos, Some("wall"))
    });
    assert_eq!(proof::prove(&walled.read()), Err(Fault { kind: FaultKind::KeyOutOfReach, at }));
}

#[test]
fn tiles_stairs_items_and_monsters_are_as_the_designer_left_them() {
    let (map, level) = Map::sample();
    let (free, key, down) = (free_cells(&level), key(&level), level.down.unwrap());
    let loose = level.items.iter().position(|item| item.source == ItemSource::Lottery).unwrap();
    let stairs = down.beside().into_iter().find(|&pos| !level.terrain.is(pos, Traits::SOLID));
    let map = (map.paint("surface", free[0], Some("grass")))
        .drag("items", key, free[1] - level.items[key].at)
        .change("items", loose, |_| String::new())
        .add("items", "bread", free[2])
        .drag("monsters", 0, free[3] - level.monsters[0].at)
        .add("monsters", "ogre", free[4]);
    let edited = map.read();
    let content = edited.content();
    assert_eq!(edited.terrain.cell(free[0]).tile(Layer::Surface), content.tiles.id("grass"));
    assert!(edited.items.iter().all(|item| item.at != level.items[loose].at));
    assert!(
        (0..edited.items.len())
            .any(|id| edited.is_key(ItemId(id)) && edited.items[id].at == free[1])
    );
    let (bread, ogre) = (edited.items.last().unwrap(), edited.monsters.last().unwrap());
    assert_eq!((bread.goods.name(content), bread.at), ("bread".into(), free[2]));
    assert_eq!((ogre.name(content), ogre.at), ("ogre".into(), free[4]));
    assert_eq!(edited.monsters[0].at, free[3]);
    common::play(&edited);

    let map = map.paint("ground", down, Some("wall"));
    assert_eq!(map.paint("ground", stairs.unwrap(), Some("down")).read().down, stairs);
}

#[test]
fn a_moved_lever_is_worked_at_its_new_cell() {
    let (map, level) = Map::sample();
    let (id, old) = opener(&level, "switch");
    let is_wall = |pos: &Pos| {
        level.terrain.is(*pos, Traits::OPAQUE) && !level.terrain.is(*pos, Traits::FIXTURE)
    };
    let new = free_cells(&level).into_iter().flat_map(Pos::beside).find(is_wall).unwrap();
    let map = map.paint("ground", old, Some("wall"));
    map.check_refused(&["opener", "needs tile `lever`", &old.to_string(), "paint it"]);
    let edited = map.paint("ground", new, Some("lever")).drag("openers", id, new - old).read();
    let moved = Trigger::On { cue: Cue::Bumped, cells: vec![new] };
    assert!(edited.wires.iter().any(|wire| wire.trigger == moved));
    assert!(common::play(&edited).iter().any(|step| step.at == new));
}

#[test]
fn a_gate_can_be_moved_along_its_corridor() {
    let mut moved = 0;
    for level in levels(&frozen(include_str!("packs/built.toml")), 10) {
        let json = parsed(&level);
        let Some(lock) = level.locks.first().filter(|lock| lock.zone.is_some()) else { continue };
        let (&[old], new) = (&lock.cells[..], lock.behind) else { continue };
        let is_open = |pos: &&Pos| !level.terrain.is(**pos, Traits::SOLID | Traits::DOOR);
        let onward: Vec<_> = new.around().iter().filter(is_open).copied().collect();
        let is_bare = level.terrain.cell(new).tiles().count() == 1;
        if onward != [new + new - old] || !is_bare || level.machine_cells().has(new) {
            continue;
        }
        let mut gates = json["gates"].as_array().unwrap().iter();
        let id = gates.position(|gate| gate["cells"] == json!([old])).unwrap();
        let map = Map(to_tmx(&level)).paint("ground", old, Some("floor"));
        let edited = map.paint("ground", new, Some("gate")).drag("gates", id, new - old).read();
        assert_eq!((&edited.locks[0].cells, &edited.locks[0].far_side), (&vec![new], &onward));
        common::play(&edited);
        moved += 1;
    }
    assert!(moved > 0);
}

#[test]
fn a_key_that_is_taken_out_of_its_trap_leaves_no_trap_behind() {
    let floods = |level: &Level| {
        level.wires.iter().find_map(|wire| match &wire.trigger {
            Trigger::On { cue: Cue::TakenFrom, cells } if cells.len() == 1 => Some(cells[0]),
            _ => None,
        })
    };
    let level = levels(&frozen(""), 10).find(|level| floods(level).is_some()).unwrap();
    let at = floods(&level).unwrap();
    let key = level.items.iter().position(|item| item.at == at).unwrap();
    let edited = Map(to_tmx(&level)).drag("items", key, free_cells(&level)[0] - at).read();
    assert_eq!((edited.wires.len() + 1, edited.items[key].machine), (level.wires.len(), None));
    common::play(&edited);
}

#[test]
fn an_edit_that_cannot_be_honoured_is_refused_with_its_mend() {
    let (map, level) = Map::sample();
    let (map, key, at) = (|| map.clone(), key(&level), free_cells(&level)[0]);
    let (cell, key_cell) = (&at.to_string(), &level.items[key].at.to_string());
    let gone = |_: &str| String::new();
    let coloured = |object: &str| object.replace("\"quantity\"", "\"colour\"");
    let cases: [(Map, &[&str]); 19] = [
        (map().change("items", key, gone), &["`key` was deleted", key_cell, "put it back"]),
        (map().change("gates", 0, gone), &["gate 0", "deleted"]),
        (map().change("gates", 0, |gate| gate.repeat(2)), &["layer `gates`", "is new"]),
        (map().change("items", 0, coloured), &["`colour`", "remove it"]),
        (map().drag("items", 0, Pos::new(99, 0)), &["layer `items`", "off the map"]),
        (map().drag("machines", 0, Pos::new(1, 0)), &["machine 0", "move it back"]),
        (map().add("items", "rat", at), &[cell, "belongs in layer `monsters`"]),
        (map().paint("ground", at, Some("water")), &[cell, "belongs in layer `liquid`"]),
        (map().paint("ground", at, None), &[cell, "`ground` is empty"]),
        (map().paint("ground", at, Some("up")), &[cell, "keep one"]),
        (map().paint("ground", level.up, Some("wall")), &["no `up`", "paint one"]),
        (map().replace(r#"infinite="0""#, r#"infinite="1""#), &["Infinite off"]),
        (map().replace("csv\">\n", "csv\">1,"), &["more cells"]),
        (map().replace("width&quot;:24", "width&quot;:25"), &["resized from 25x14 to 24x14"]),
        (map().replace(r#"name="gas""#, r#"name="fog""#), &["layer `fog`", "delete it"]),
        (map().replace(r#"name="gas""#, r#"name="gas" offsetx="9""#), &["`gas` has an offset"]),
        (map().replace(r#"type="int" value="1""#, r#"type="int" value="3""#), &["format 3"]),
        (
            map().replace("</map>", r#"<group name="mine" offsety="1"/></map>"#),
            &["`mine` has an offset"],
        ),
        (map().replace("</map>", r#"<layer name="gas"/></map>"#), &["`gas` is there twice"]),
    ];
    cases.iter().for_each(|(map, words)| map.check_refused(words));
}

/// Most changes are to numbers, since those get past the parser.
fn corrupt(text: &str, rng: &mut Rng) -> String {
    const ODD: [&str; 8] = ["0", "-1", "255", "1024", "65536", "2147483647", "4294967295", "1e99"];
    let mut text = text.to_owned();
    for _ in 0..rng.between(1, 3) {
        let at = text.floor_char_boundary(rng.below(text.len()));
        let start = at + text[at..].find(|c: char| c.is_ascii_digit()).unwrap_or(0);
        let digits = text[start..].find(|c: char| !c.is_ascii_digit()).unwrap_or(0);
        let span = at..text.floor_char_boundary(at + rng.below(60));
        match rng.below(10) {
            0 => text.replace_range(span, ""),
            1 => text.insert_str(at, &String::from(&text[span])),
            2 | 3 => text.replace_range(start..start + digits, ODD[rng.below(ODD.len())]),
            _ => text.replace_range(start..start + digits, &rng.below(24).to_string()),
        }
    }
    text
}

#[test]
fn a_damaged_file_gives_an_error_or_a_level_that_can_be_judged() {
    type Reader = fn(&str) -> Result<Level, ReadError>;
    let rich: Vec<_> = levels(&dungeon(""), 1).step_by(8).map(|level| to_json(&level)).collect();
    let files = rich.iter().map(|text| (text.as_str(), read_json as Reader, 200));
    let samples = [(SAMPLE_JSON, read_json as Reader, 1500), (SAMPLE_TMX, read_tmx, 1500)];
    for (nth, (text, read, tries)) in files.chain(samples).enumerate() {
        let damaged = (0..tries).map(|n| corrupt(text, &mut Seed(nth as u64).nth(n).rng()));
        // Exporting solves the level, and then walks through it.
        let verdicts = damaged.filter_map(|text| Some(export::json(&read(&text).ok()?).is_ok()));
        let verdicts: Vec<_> = verdicts.collect();
        assert!(verdicts.contains(&true) && verdicts.len() < tries as usize, "file {nth}");
    }
}

/// Changes one value somewhere inside, and leaves it valid JSON.
fn mutate(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Array(list) if !list.is_empty() => match (rng.below(12), rng.below(list.len())) {
            (0, _) => list.clear(),
            (1, nth) => list.push(list[nth].clone()),
            (_, nth) => mutate(&mut list[nth], rng),
        },
        Value::Object(fields) if !fields.is_empty() => {
            let nth = rng.below(fields.len());
            mutate(fields.values_mut().nth(nth).unwrap(), rng)
        }
        Value::Bool(truth) => *truth = !*truth,
        _ if rng.chance(10) => *value = Value::Null,
        _ => *value = rng.between(-1, 8).into(),
    }
}

#[test]
fn parts_that_do_not_fit_give_an_error_or_a_level_that_can_be_judged() {
    let (content, rng) = (dungeon(""), &mut Seed(1).rng());
    let mut verdicts = std::collections::BTreeSet::new();
    for level in levels(&content, 1) {
        let stored = content.naming(|| serde_json::to_value(&level).unwrap());
        for field in ["wiring", "locks", "items", "monsters", "machines", "sectors"].repeat(8) {
            let mut stored = stored.clone();
            mutate(&mut stored[field], rng);
            let level = content.naming(|| serde_json::from_value::<Level>(stored));
            verdicts.insert(level.ok().map(|level| export::json(&level).is_ok()));
        }
    }
    assert_eq!(Vec::from_iter(verdicts), [None, Some(false), Some(true)]);
}
