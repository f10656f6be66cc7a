//! The finer parameters of a profile: each is read, and any value in its range is safe.

mod common;

use common::frozen;
use undercroft::{Dungeon, Error, Level, Options, Size};

/// Machines that use every way of finding and preparing a site.
const MACHINES: &str = "
    [patch.quota.vaults]
    due = { 1 = 200, 8 = 1600 }
    [autogenerator.landmarks]
    machine.role = 'landmark'
    count = 3
    [machine.hall]
    role = 'reward landmark'
    site = 'room'
    size = '30-45'
    prepare = ['wall_in', 'enlarge', 'round_out']
    parts.weeds = { tile = 'grass', far_from = 'entrance' }
    [machine.warren]
    like = 'hall'
    rebuild = 'plain'
    [machine.closet]
    role = 'reward landmark'
    site = 'room'
    size = '4-12'
";

/// Each field, with the two ends of its range.
const FIELDS: &[(&str, [i32; 2])] = &[
    ("plain.accretion.overlap", [0, 20]),
    ("plain.loops.stretch", [0, 20]),
    ("plain.lakes.stair_shore", [1, 20]),
    ("plain.machines.largest_dead_end", [1, 2000]),
    ("plain.machines.enlargement", [1, 20]),
    ("plain.machines.enclosure", [1, 20]),
    ("plain.machines.dig_after", [0, 10]),
    ("plain.machines.dug_height", [10, 200]),
    ("plain.machines.dig_choices", [1, 20]),
    ("plain.machines.rounding", [0, 20]),
    ("plain.machines.jutting", [1, 8]),
    ("plain.machines.rebuilt_floor", [0, 100]),
    ("plain.machines.blur", [0, 20]),
    ("plain.machines.recent", [0, 50]),
    ("plain.machines.overlap", [0, 20]),
    ("plain.scenario.widest_neck", [0, 5]),
    ("plain.scenario.necks_apart", [1, 20]),
    ("plain.scenario.least_rest", [0, 1000]),
    ("plain.scenario.cut_off_parts", [1, 20]),
    ("plain.scenario.least_ground", [1, 200]),
    ("plain.scenario.opener_choices", [1, 50]),
    ("split.bsp.least_side", [3, 50]),
    ("split.links.wide_door_width", [2, 5]),
    ("grown.growth.wing_overlap", [1, 50]),
    ("grown.growth.wing_choices", [1, 8]),
    ("grown.growth.rooms_apart", [2, 50]),
    ("grown.growth.gallery_margin", [2, 10]),
];

/// Levels of the usual size, and of two districts.
fn levels(field: &str, value: i32) -> Vec<Result<Level, Error>> {
    let built = include_str!("packs/built.toml");
    let pack = undercroft::Source::pack(common::FROZEN).unwrap();
    let mods = [built, MACHINES, &format!("[patch.profile]\n{field} = {value}")];
    let mods = mods.map(|text| undercroft::Source::from_text("mod.toml", text));
    let content = undercroft::Content::load(&pack, &mods).unwrap();
    let mut levels = Vec::new();
    for seed in 1..=8 {
        let size = (seed % 2 == 0).then_some(Size::new(96, 20));
        let options = Options { size, ..Options::default() };
        levels.extend(Dungeon::with_options(&content, seed, &options).unwrap().levels());
    }
    levels
}

#[test]
fn each_field_changes_levels_and_its_extremes_leave_most_of_them_buildable() {
    let mut unread = Vec::new();
    for &(field, ends) in FIELDS {
        let [low, high] = ends.map(|value| {
            let levels = levels(field, value);
            let built = levels.iter().flatten().map(Level::to_string).collect::<Vec<_>>();
            assert!(built.len() * 4 > levels.len(), "{field} = {value}: {}", built.len());
            built
        });
        if low == high {
            unread.push(field);
        }
    }
    assert_eq!(unread, [""; 0]);
}

#[test]
fn a_table_that_is_partly_written_keeps_its_other_defaults() {
    let text = |changes| Dungeon::new(&frozen(changes), 1).level(8).unwrap().to_string();
    assert_eq!(text("[patch.profile.plain]\nmachines.blur = 2"), text(""));
}
