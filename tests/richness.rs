//! The built-in dungeon's caves against Brogue CE 1.15.1, whose figures were measured over seeds 1-300 and
//! depths 1-26; and its other kinds of level against its caves.
//! `cargo test --test richness -- --nocapture` prints the tables.

mod common;

use std::collections::BTreeSet;
use undercroft::content::{Layer, Traits};
use undercroft::level::{ItemSource, Level, Origin};
use undercroft::mapgen::Event;
use undercroft::{Content, Dungeon, Options, Pos, Size, walking_distances};

const GREENERY: &[&str] =
    &["grass", "dry_grass", "ferns", "brambles", "reeds", "bluebells", "feverfew", "match_grass"];
const FUNGUS: &[&str] =
    &["glowcaps", "toadstools", "ember_moss", "shy_caps", "inkcaps", "starwort"];

/// A level, and what its stages placed.
struct Sample(Level, Vec<Origin>);

/// A figure; Brogue's means for all depths, for 1-5 and for 22-26; and how to count it.
type Figure = (&'static str, [f64; 3], fn(&Sample) -> usize);

#[rustfmt::skip]
const FIGURES: &[Figure] = &[
    ("open cells", [1111., 1073., 1129.], |it| it.0.terrain.lacking(Traits::SOLID).count()),
    ("walkable cells", [834., 781., 862.], |it| it.0.terrain.lacking(Traits::NO_FOOTING - Traits::TRAP).count()),
    ("rooms attached", [15.2, 15.8, 14.8], |it| it.rooms() - 1),
    ("loop openings", [3.7, 4.3, 3.2], |it| it.placed(|origin| origin == Origin::Loop)),
    ("doors", [6.2, 9.0, 3.4], |it| it.having(Traits::DOOR)),
    ("secret doors", [3.0, 0.5, 5.3], |it| it.having(Traits::SECRET)),
    ("lakes", [3.5, 3.7, 3.4], |it| it.placed(|origin| matches!(origin, Origin::Lake(_)))),
    ("lake cells", [269., 285., 258.], |it| it.having(Traits::DEEP | Traits::HAZARD)),
    ("vegetation", [184., 251., 187.], |it| it.covered_by(GREENERY) + it.covered_by(FUNGUS)),
    ("grass and foliage", [98., 240., 4.9], |it| it.covered_by(GREENERY)),
    ("traps", [7.9, 3.8, 10.1], |it| it.having(Traits::TRAP)),
    ("lottery items", [4.7, 5.7, 4.5], |it| it.loose_items(false)),
    ("gold piles", [4.2, 1.3, 5.8], |it| it.loose_items(true)),
    ("hordes", [7.5, 7.5, 7.5], |it| it.0.monsters.iter().filter_map(|monster| Some(monster.horde?.0 + 1)).max().unwrap_or(0)),
    ("monsters", [14.2, 9.1, 15.1], |it| it.0.monsters.iter().filter(|monster| !monster.dormant).count()),
    ("steps between stairs", [60., 59.8, 58.7], Sample::walk),
];

impl Sample {
    fn of(dungeon: &Dungeon, depth: u8) -> Sample {
        let mut placed = Vec::new();
        let built = dungeon.watch(depth, &mut |event, _| match event {
            Event::Begun => placed.clear(),
            Event::Placed(origin) => placed.push(origin),
            _ => {}
        });
        Sample(built.unwrap().level, placed)
    }

    fn placed(&self, is_counted: fn(Origin) -> bool) -> usize {
        self.1.iter().filter(|&&origin| is_counted(origin)).count()
    }

    fn rooms(&self) -> usize {
        let accreted = self.placed(|origin| matches!(origin, Origin::Room(_)));
        if accreted > 0 { accreted } else { self.0.sectors.as_ref().unwrap().list.len() }
    }

    fn having(&self, traits: Traits) -> usize {
        self.0.terrain.having(traits).count()
    }

    fn covered_by(&self, names: &[&str]) -> usize {
        let Level { terrain, .. } = &self.0;
        let tiles = terrain
            .mask(Traits::COVERED)
            .cells()
            .filter_map(|pos| terrain.cell(pos).tile(Layer::Surface));
        tiles.filter(|&tile| names.contains(&self.0.content()[tile].key())).count()
    }

    /// The cells that are neither the profile's bare floor nor its bare wall.
    fn dressed_cells(&self) -> usize {
        let tiles = &self.0.content()[self.0.profile].tiles;
        let cells = self.0.terrain.rows().flatten();
        cells.filter(|cell| ![tiles.floor, tiles.wall].contains(&cell.top())).count()
    }

    fn kinds_of_tile(&self) -> usize {
        BTreeSet::from_iter(self.0.terrain.rows().flatten().map(|cell| cell.top())).len()
    }

    fn loose_items(&self, gold: bool) -> usize {
        let loose = self
            .0
            .items
            .iter()
            .filter(|item| matches!(item.source, ItemSource::Lottery | ItemSource::Even));
        loose.filter(|item| (self.0.content()[item.goods.kind].key() == "gold") == gold).count()
    }

    /// In the game's steps, with the gates of the scenario and of arenas open, and no swimming or secret door.
    fn walk(&self) -> usize {
        let Level { terrain, up, down, .. } = &self.0;
        let mut ground = terrain.lacking(Traits::NO_FOOTING);
        ground.extend(common::gate_cells(&self.0));
        let before_stairs = self.0.locks.iter().filter(|lock| !lock.far_side.is_empty());
        ground.extend(before_stairs.flat_map(|lock| lock.cells.iter().copied()));
        let distances = walking_distances(terrain, &ground, *up);
        distances.to(down.unwrap()).unwrap() as usize
    }
}

fn content() -> Content {
    Content::builtin("dungeon").unwrap()
}

/// The options that build every level with one profile.
fn only(profile: &str) -> Options {
    Options { profile: Some(content().profiles.find(profile).unwrap()), ..Options::default() }
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// For each level of depths 1-26: its depth, its stairs, and every figure.
fn measure(seeds: u64, options: &Options) -> Vec<(u8, [Pos; 2], Vec<f64>)> {
    let content = content();
    let dungeons = (1..=seeds).map(|seed| Dungeon::with_options(&content, seed, options).unwrap());
    let samples =
        dungeons.flat_map(|dungeon| (1..=26).map(move |depth| Sample::of(&dungeon, depth)));
    let row = |it: Sample| {
        let figures = FIGURES.iter().map(|(.., count)| count(&it) as f64);
        (it.0.depth, [it.0.up, it.0.down.unwrap()], figures.collect())
    };
    samples.map(row).collect()
}

#[test]
fn levels_are_as_rich_as_brogues_and_change_with_depth_as_they_do() {
    let (levels, mut misses) = (measure(300, &only("caves")), Vec::new());
    println!("{:22}{:>27}{:>27}", "", "ours: all, 1-5, 22-26", "Brogue's");
    for (nth, (name, theirs, _)) in FIGURES.iter().enumerate() {
        let ours = [1..=26, 1..=5, 22..=26].map(|depths| {
            mean(levels.iter().filter(|level| depths.contains(&level.0)).map(|level| level.2[nth]))
        });
        println!(
            "{name:22}{}",
            ours.iter().chain(theirs).map(|mean| format!("{mean:9.1}")).collect::<String>()
        );
        let is_trend = (theirs[2] / theirs[1] - 1.0).abs() > 0.04;
        if (ours[0] / theirs[0] - 1.0).abs() > 0.2
            || is_trend && (ours[2] > ours[1]) != (theirs[2] > theirs[1])
        {
            misses.push(name);
        }
    }
    let pairs = levels.windows(2).filter(|pair| pair[1].0 > pair[0].0);
    let gap = mean(pairs.map(|pair| f64::from(pair[0].1[1].distance_squared(pair[1].1[0])).sqrt()));
    println!("stairs down to the stairs up below: {gap:.2} cells; Brogue's 2.4");
    assert!(gap <= 2.4 && misses.is_empty(), "{misses:?}");
}

#[test]
fn a_large_map_is_as_densely_furnished() {
    let (size, mut misses) = (Size::new(250, 92), Vec::new());
    let scale = size.area() as f64 / content().pack.size.area() as f64;
    let [usual, large] =
        [measure(60, &only("caves")), measure(6, &Options { size: Some(size), ..only("caves") })];
    for (nth, &(name, ..)) in
        FIGURES.iter().enumerate().filter(|(_, figure)| !figure.0.starts_with("steps"))
    {
        let [usual, large] =
            [&usual, &large].map(|levels| mean(levels.iter().map(|level| level.2[nth])));
        let density = large / scale / usual;
        println!("{name:22}{density:6.2} times as dense at {size}");
        // Metered items, a quarter of the lottery's, do not scale.
        if density < if name == "lottery items" { 0.65 } else { 0.85 } {
            misses.push(name);
        }
    }
    assert!(misses.is_empty(), "{misses:?}");
}

type Count = fn(&Sample) -> usize;

/// What any kind of level has, whatever it is made of.
#[rustfmt::skip]
const FIGURES_OF_ANY_KIND: &[(&str, Count)] = &[
    ("walkable", |it| it.0.terrain.lacking(Traits::NO_FOOTING - Traits::TRAP).count()),
    ("dressed", Sample::dressed_cells),
    ("tiles", Sample::kinds_of_tile),
    ("traps", |it| it.having(Traits::TRAP)),
    ("items", |it| it.0.items.len()),
    ("monsters", |it| it.0.monsters.len()),
    ("machines", |it| it.0.machines.len()),
    ("plot %", |it| 100 * usize::from(it.0.plot.is_some())),
];

const OTHER_KINDS: [&str; 9] =
    ["catacombs", "cistern", "forge", "fungal", "glacier", "keep", "mine", "palace", "ziggurat"];

#[test]
fn every_other_kind_of_level_is_as_rich_as_the_caves_of_its_depths() {
    let content = content();
    let measure = |kind: &str, depths: &[u8]| {
        let first = Dungeon::with_options(&content, 1, &only(kind)).unwrap();
        let levels = (1..=200).zip(depths.iter().cycle());
        let samples = levels.map(|(seed, &depth)| Sample::of(&first.with_seed(seed), depth));
        let samples: Vec<_> = samples.collect();
        let figures = FIGURES_OF_ANY_KIND.iter();
        Vec::from_iter(figures.map(|(_, count)| mean(samples.iter().map(|it| count(it) as f64))))
    };
    let mut misses = Vec::new();
    let heads = FIGURES_OF_ANY_KIND.iter().map(|(name, _)| format!("{name:>16}"));
    println!("{:10}{}", "", String::from_iter(heads));
    for kind in OTHER_KINDS {
        let profile = &content[content.profiles.find(kind).unwrap()];
        let depths = Vec::from_iter((1..=26).filter(|&depth| profile.depth.contains(depth)));
        let figures = measure(kind, &depths).into_iter().zip(measure("caves", &depths));
        print!("{kind:10}");
        for ((name, _), (own, caves)) in FIGURES_OF_ANY_KIND.iter().zip(figures) {
            print!("{own:8.1} /{caves:6.1}");
            if own < 0.8 * caves {
                misses.push((kind, name));
            }
        }
        println!();
    }
    assert!(misses.is_empty(), "{misses:?}");
}

#[test]
fn half_of_all_levels_are_caves_and_nearly_every_run_sees_most_other_kinds() {
    const RUNS: u64 = 1000;
    let content = content();
    let kinds_of = |seed| {
        let dungeon = Dungeon::new(&content, seed);
        let pages = (1..=26).map(|depth| dungeon.plan().page(depth).unwrap());
        Vec::from_iter(pages.map(|page| content[page.profile].key()))
    };
    let runs: Vec<_> = (1..=RUNS).map(kinds_of).collect();
    let share = |is_so: &dyn Fn(&[&str]) -> bool| mean(runs.iter().map(|run| is_so(run).into()));
    let caves = mean(runs.iter().flatten().map(|&kind| (kind == "caves").into()));
    let sees_most = share(&|run| OTHER_KINDS.iter().filter(|kind| run.contains(kind)).count() >= 5);
    println!("by depth 26: caves are {caves:.3} of levels; {sees_most:.3} of runs see most others");
    assert!((0.45..=0.55).contains(&caves) && sees_most >= 0.95);
    for kind in OTHER_KINDS {
        let seen = share(&|run| run.contains(&kind));
        println!("{kind:10}{seen:.3} of runs");
        assert!(seen >= 0.7, "{kind}");
    }
}

#[test]
fn metered_items_and_food_are_as_steady_as_brogues() {
    let (content, mut misses) = (content(), Vec::new());
    let runs: Vec<_> = (1..=2000).map(|seed| Dungeon::new(&content, seed)).collect();
    let goods =
        [("strength", 8.7, 0.9), ("life", 6.7, 0.8), ("enchanting", 14.8, 1.7), ("food", 9.7, 0.5)];
    for (name, their_mean, their_deviation) in goods {
        let count = |run: &Dungeon| {
            let loot = (1..=26).flat_map(|depth| &run.plan().page(depth).unwrap().loot);
            let kinds = loot.map(|(goods, _)| &content[goods.kind]);
            kinds.filter(|kind| kind.key() == name || content[kind.category].key() == name).count()
                as f64
        };
        let ours = mean(runs.iter().map(count));
        let deviation = mean(runs.iter().map(|run| (count(run) - ours).powi(2))).sqrt();
        println!(
            "{name:12}{ours:6.2} ± {deviation:.2} a run; Brogue's {their_mean} ± {their_deviation}"
        );
        if (ours / their_mean - 1.0).abs() > 0.1 || !(0.2..=their_deviation).contains(&deviation) {
            misses.push(name);
        }
    }
    assert!(misses.is_empty(), "{misses:?}");
}
