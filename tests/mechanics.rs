//! A pack that lists its game's mechanics gets levels that need no other.

mod common;

use common::{dungeon, levels};
use serde_json::Value;
use undercroft::content::{CellEffect, CreatureEffect, Cue, Effect, Layer, Problems, Tile, Traits};
use undercroft::level::{Act, ItemSource, Trigger};
use undercroft::{Content, Level, export};

const MECHANICS: [&str; 13] = [
    "keys",
    "switches",
    "searching",
    "throwing",
    "potions",
    "fire",
    "gas",
    "swimming",
    "falling",
    "traps",
    "shifting",
    "choices",
    "creatures",
];

fn exported(level: &Level) -> Value {
    serde_json::from_str(&export::json(level).unwrap()).unwrap()
}

fn acts(level: &Level) -> impl Iterator<Item = &Act> {
    level.wires.iter().flat_map(|wire| &wire.acts)
}

/// Whether a tile that is on the map, or that a wire lays, passes a test.
fn any_tile(level: &Level, test: impl Fn(&Tile) -> bool) -> bool {
    let lying = level.size().rect().cells().flat_map(|pos| level.terrain.cell(pos).tiles());
    lying.chain(acts(level).filter_map(Act::tile)).any(|tile| test(&level.content()[tile]))
}

/// Whether a level holds anything that needs a mechanic. This asks the built level, where the
/// engine asks the rows.
fn needs(level: &Level, mechanic: &str) -> bool {
    let content = level.content();
    let has = |traits| any_tile(level, |tile| tile.traits.intersects(traits));
    let triggers = || level.wires.iter().map(|wire| &wire.trigger);
    let waits_on = |cues: &[Cue]| {
        triggers().any(|it| matches!(it, Trigger::On { cue, .. } if cues.contains(cue)))
    };
    let tile_does =
        |test: fn(&Effect) -> bool| any_tile(level, |tile| tile.on.values().flatten().any(test));
    let changes = || {
        acts(level).filter_map(|act| match act {
            Act::Change { tile, cells } => Some((content[*tile].traits, cells)),
            _ => None,
        })
    };
    let props = level.items.iter().filter(|item| item.source == ItemSource::Prop);
    let mut tools = props.map(|item| &content[item.goods.kind]).filter(|kind| !kind.vital);
    match mechanic {
        "keys" => triggers().any(|it| matches!(it, Trigger::Key { .. })),
        "switches" => waits_on(&[Cue::Bumped, Cue::Pressed]),
        "searching" => any_tile(level, |tile| tile.disguise.is_some()),
        "throwing" => tools.any(|tool| tool.applied.is_empty()),
        "potions" => tools.any(|tool| !tool.applied.is_empty()),
        "fire" => {
            has(Traits::FUEL | Traits::FRAIL)
                || waits_on(&[Cue::Burned])
                || acts(level).any(|act| matches!(act, Act::Ignite(_)))
                || tile_does(|effect| {
                    matches!(
                        effect,
                        Effect::OnCells(CellEffect::Ignite(_) | CellEffect::IgniteBeside(_))
                    )
                })
        }
        "gas" => {
            any_tile(level, |tile| tile.layer == Layer::Gas)
                || tile_does(|effect| matches!(effect, Effect::OnCells(CellEffect::Gas { .. })))
        }
        "swimming" => changes().any(|(traits, _)| traits.contains(Traits::DEEP)),
        "falling" => has(Traits::FALLS),
        "traps" => has(Traits::TRAP),
        "shifting" => {
            level
                .routes()
                .unwrap()
                .openers
                .iter()
                .any(|opener| opener.blocks.iter().any(|&pos| !level.terrain.is(pos, Traits::FUEL)))
                || level.wires.iter().any(|wire| matches!(wire.trigger, Trigger::After { .. }))
                || changes().any(|(_, cells)| cells.iter().any(|&(_, turns)| turns > 0))
        }
        "choices" => level.items.iter().any(|item| item.choice.is_some()),
        "creatures" => {
            !level.monsters.is_empty()
                || level.items.iter().any(|item| item.source == ItemSource::Carried)
                || waits_on(&[Cue::Defeated, Cue::Weighed])
                || tile_does(|effect| {
                    matches!(
                        effect,
                        Effect::OnCreatures(
                            CreatureEffect::Summon { .. } | CreatureEffect::Alarm(_)
                        )
                    )
                })
        }
        other => panic!("`{other}` is no mechanic"),
    }
}

fn without(whole: &Content, mechanic: &str, has_scenarios: bool) -> Result<Content, Problems> {
    let mut rows = serde_json::to_value(whole.definitions()).unwrap();
    rows["pack"]["mechanics"] = MECHANICS.into_iter().filter(|&other| other != mechanic).collect();
    for profile in rows["profile"].as_object_mut().unwrap().values_mut() {
        profile.as_object_mut().unwrap().retain(|field, _| has_scenarios || field != "scenario");
    }
    Content::restore("the pack", &rows)
}

#[test]
fn with_a_mechanic_left_out_levels_build_and_hold_nothing_that_needs_it() {
    let whole = dungeon("");
    let mut failures = Vec::new();
    for mechanic in MECHANICS {
        assert!(levels(&whole, 30).any(|level| needs(&level, mechanic)), "none need {mechanic}");
        // What a scenario needs has tests of its own.
        let has_scenarios = !["keys", "switches"].contains(&mechanic);
        let content = without(&whole, mechanic, has_scenarios).unwrap();
        let needy = levels(&content, 8).filter(|level| needs(level, mechanic));
        failures.extend(needy.map(|level| (mechanic, level.seed, level.depth)));
    }
    assert_eq!(failures, []);
}

#[test]
fn a_scenario_without_keys_places_none() {
    let content = without(&dungeon(""), "keys", true).unwrap();
    assert!(!levels(&content, 8).any(|level| needs(&level, "keys")));
}

#[test]
fn a_scenario_without_switches_is_refused() {
    let problems = without(&dungeon(""), "switches", true).unwrap_err();
    assert!(problems.to_string().contains("a scenario needs switches"), "{problems}");
}

#[test]
fn the_example_mod_leaves_only_keys_and_switches() {
    let mut kinds = std::collections::BTreeSet::new();
    for level in levels(&dungeon(include_str!("../examples/keys_and_switches.toml")), 3) {
        let json = exported(&level);
        for opener in json["openers"].as_array().unwrap() {
            assert_eq!(opener["blocks"], serde_json::json!([]));
            kinds.insert(opener["kind"].as_str().unwrap().to_owned());
        }
        assert!(!json["walk"].to_string().contains(['S', '=', '^']), "{level}");
    }
    kinds.remove("lock");
    assert_eq!(Vec::from_iter(kinds), ["key", "switch"]);
}
