//! The examples in `docs/themes.md`, each as a mod of its own; and furnishings, symmetry and stairs in
//! the built-in kinds of level.

mod common;

use common::{dungeon, frozen, try_frozen};
use std::collections::BTreeSet;
use undercroft::content::Traits;
use undercroft::level::{Level, Origin};
use undercroft::mapgen::{Event, Stage};
use undercroft::{By, Content, Dungeon, Options, Pos, Rect, Source};

/// The dungeon with the example that has some header. `check` must have nothing to say of it.
fn example(header: &str) -> Content {
    let blocks = include_str!("../docs/themes.md").split("```toml").skip(1);
    let mut mods = blocks.map(|rest| rest.split("```").next().unwrap());
    let content = dungeon(mods.find(|text| text.contains(header)).unwrap());
    assert_eq!(content.locate(&content.review()), None);
    content
}

/// A level of a profile for each of some seeds.
fn levels_of(content: &Content, profile: &str, depth: u8, seeds: u64) -> Vec<Level> {
    let options = Options { profile: content.profiles.id(profile), ..Options::default() };
    let first = Dungeon::with_options(content, 1, &options).unwrap();
    (1..=seeds).map(|seed| first.with_seed(seed).level(depth).unwrap()).collect()
}

fn tiles_of(level: &Level) -> BTreeSet<&str> {
    let tiles = level.terrain.rows().flatten().flat_map(|cell| cell.tiles());
    tiles.map(|tile| level.content()[tile].key()).collect()
}

#[test]
fn the_ice_level_has_nothing_of_the_caves_in_it() {
    let content = example("[profile.ice]");
    let caves = dungeon("");
    let scattered = caves.autogenerators.iter().filter_map(|(_, row)| row.tile);
    let poured = caves.spreads.iter().map(|(_, spread)| spread.tile);
    let of_caves = scattered.chain(poured).chain(caves.lakes.iter().map(|(_, lake)| lake.tile));
    let of_caves: BTreeSet<_> = of_caves.map(|tile| caves[tile].key()).collect();
    for level in levels_of(&content, "ice", 4, 20) {
        let tiles = tiles_of(&level);
        assert!(tiles.contains("snow") && tiles.is_disjoint(&of_caves), "{tiles:?}");
        let monsters = BTreeSet::from_iter(level.monsters.iter().map(|it| content[it.kind].key()));
        assert_eq!(monsters, ["snow_ape"].into());
        assert!(level.machines.is_empty() && level.size().width == 60);
        common::play(&level);
    }
}

#[test]
fn the_boss_is_met_once_in_every_run_and_bars_the_stairs() {
    let content = example("[machine.queens_parlour]");
    let queen = content.monsters.id("rat_queen").unwrap();
    let mut depths = BTreeSet::new();
    for seed in 1..=15 {
        let dungeon = Dungeon::new(&content, seed);
        let levels = (3..=7).map(|depth| dungeon.level(depth).unwrap());
        let met = Vec::from_iter(levels.filter(|it| it.monsters.iter().any(|it| it.kind == queen)));
        let [level] = &met[..] else { panic!("seed {seed} has {} queens", met.len()) };
        let is_gate = |pos| content[level.terrain.cell(pos).top()].key() == "portcullis";
        assert!(Rect::around(level.down.unwrap(), 2).cells().any(is_gate));
        common::play(level);
        depths.insert(level.depth);
    }
    assert_eq!(depths, [4, 5, 6].into());
}

#[test]
fn the_town_begins_every_run_and_is_safe() {
    let content = example("[profile.town]");
    for seed in 1..=10 {
        let dungeon = Dungeon::new(&content, seed);
        let town = dungeon.level(1).unwrap();
        assert_eq!(content[town.profile].key(), "town");
        let perils = town.terrain.having(Traits::TRAP | Traits::HAZARD | Traits::DEEP);
        assert!(town.monsters.is_empty() && perils.is_empty());
        let wares = town.items.iter().filter(|item| (40..=90).contains(&item.goods.price));
        assert_eq!(wares.count(), 3);
        common::play(&town);
        assert_ne!(dungeon.level(2).unwrap().profile, town.profile);
    }
}

#[test]
fn the_brewhouse_is_furnished_and_the_sky_hall_has_an_outside() {
    let content = example("[furnishing.brewhouse]");
    let brewhouse = Origin::Furnishing(content.furnishings.id("brewhouse").unwrap());
    let has_one = |level: &Level| level.terrain.rows().flatten().any(|it| it.origin() == brewhouse);
    assert!(levels_of(&content, "keep", 3, 10).iter().any(has_one));

    let content = example("[profile.sky_hall]");
    for level in levels_of(&content, "sky_hall", 12, 5) {
        let is_sky = |pos| content[level.terrain.cell(pos).top()].key() == "open_sky";
        let sky = Vec::from_iter(level.size().rect().cells().filter(|&pos| is_sky(pos)));
        assert!(level.size().width == 99 && sky.len() > 100);
        let is_solid = |pos| level.terrain.is(pos, Traits::SOLID);
        assert!(sky.iter().all(|pos| pos.around().into_iter().all(is_solid)));
    }
}

#[test]
fn every_row_of_the_dungeon_states_its_theme() {
    let content = dungeon("");
    let has_theme = ["lake", "autogenerator", "furnishing", "horde", "machine", "plot"];
    let rows = content.rows().filter(|row| has_theme.contains(&row.word()));
    let silent = rows
        .map(|row| content.info(row))
        .filter(|row| row.definition().get("theme").is_none() && !row.key().ends_with("_map"));
    assert_eq!(Vec::from_iter(silent.map(|row| row.key())), [""; 0]);
}

#[test]
fn every_layout_can_be_mirrored_in_every_way_at_odd_and_even_sizes() {
    let built = include_str!("packs/built.toml");
    let mirrors =
        [("left_right", [true, false]), ("top_bottom", [false, true]), ("both", [true; 2])];
    for (mirror, [across, down]) in mirrors {
        for (gallery, size) in [(0, "48x20"), (0, "61x25"), (3, "48x20"), (3, "61x25")] {
            let mirrored = format!(
                "[patch.profile.plain]\nsize = '{size}'
                symmetry = {{ mirror = '{mirror}', gallery = {gallery}, joined = 50 }}"
            );
            let mods = [built, &mirrored].map(|text| Source::from_text("mod.toml", text));
            let content = Content::load(&Source::pack(common::FROZEN).unwrap(), &mods).unwrap();
            let mut layouts = Vec::new();
            for seed in 1..=15 {
                let mut check = |event: Event, level: &Level| {
                    if event != Event::Finished(Stage::Layout) {
                        return;
                    }
                    let size = level.size();
                    let is_like = |a, b| level.terrain.cell(a) == level.terrain.cell(b);
                    for pos in size.rect().cells() {
                        let [x, y] = [size.width - 1 - pos.x, size.height - 1 - pos.y];
                        assert!(!across || is_like(pos, Pos::new(x, pos.y)), "{level}");
                        assert!(!down || is_like(pos, Pos::new(pos.x, y)), "{level}");
                    }
                    let open =
                        level.terrain.lacking(Traits::SOLID) | level.terrain.mask(Traits::SECRET);
                    assert_eq!(open.flood(open.cells().next().unwrap()), open, "{level}");
                };
                let built = Dungeon::new(&content, seed).watch(3, &mut check).unwrap();
                layouts.push(content[built.level.profile].layout as u8);
            }
            assert_eq!(BTreeSet::from_iter(layouts).len(), 3);
        }
    }
}

#[test]
fn stairs_stand_in_a_wall_and_never_in_a_pillar() {
    let content = dungeon("");
    for kind in ["keep", "palace", "cistern", "caves"] {
        for level in levels_of(&content, kind, 12, 40) {
            for stairs in level.stairs() {
                let rock = level.terrain.mask(Traits::SOLID);
                let wall = rock.flood_from(stairs.beside(), By::Sides);
                let runs_on = wall.cells().any(|pos| !Rect::around(stairs, 3).contains(pos));
                assert!(runs_on, "{kind}, seed {}:\n{level}", level.seed);
            }
        }
    }
}

#[test]
fn furniture_never_parts_the_floor() {
    let content = frozen(
        "patch.profile.plain.furnished = 100
        furnishing.crammed.pieces = [{ tile = 'glass', at = 'rows', every = 2 }, { tile = 'lava' }]",
    );
    for seed in 1..=30 {
        let built = Dungeon::new(&content, seed).watch(2, &mut |event, level| {
            if event == Event::Finished(Stage::Furnishings) {
                let open = level.terrain.lacking(Traits::NO_FOOTING | Traits::STAIRS)
                    | level.terrain.mask(Traits::SECRET);
                assert_eq!(open.flood(open.cells().next().unwrap()), open, "{level}");
                assert!(tiles_of(level).contains("lava"));
            }
        });
        built.unwrap();
    }
    let pit = try_frozen("furnishing.pit.pieces = [{ tile = 'chasm' }]").unwrap_err();
    assert!(pit.to_string().contains("as a pit is not"));
}
