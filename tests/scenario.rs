//! The scenario and the three layouts, in built levels.

mod common;

use common::{dungeon, frozen, levels, play};
use serde_json::Value;
use std::collections::BTreeSet;
use undercroft::content::Cue;
use undercroft::content::{Layout, Traits};
use undercroft::level::{Trigger, WireId, ZoneId};
use undercroft::sim::{Command, Game, Ward};
use undercroft::{By, Content, Dungeon, Level, Mask, Options, Pos, export};

const BUILT: &str = include_str!("packs/built.toml");

fn station() -> Content {
    Content::builtin("station").unwrap()
}

fn peeled_dungeon() -> Content {
    dungeon("[patch.profile.caves.scenario]\nplotted = 0\npeeled = 100")
}

fn zones(level: &Level) -> usize {
    level.locks.iter().filter(|lock| lock.zone.is_some()).count()
}

/// Whether the stairs are parted even for someone who swims, searches and squeezes past corners.
fn is_gated(level: &Level) -> bool {
    let ground =
        level.terrain.lacking(Traits::SOLID | Traits::HAZARD) | level.terrain.mask(Traits::SECRET);
    level.down.is_some_and(|down| !ground.flood_from([level.up], By::Corners).has(down))
}

#[test]
fn most_levels_can_be_peeled_and_zones_are_places() {
    let all: Vec<_> = levels(&peeled_dungeon(), 60).filter(|level| level.depth <= 26).collect();
    let share =
        |measure: &dyn Fn(&Level) -> f64| all.iter().map(measure).sum::<f64>() / all.len() as f64;
    let gated = share(&|level| f64::from(is_gated(level)));
    let two = share(&|level| f64::from(zones(level) >= 2));
    let start = share(&|level| {
        let floor = level.terrain.lacking(Traits::UNSAFE);
        floor.filter(|pos| level.zone_at(pos) == Some(ZoneId(0))).count() as f64
            / floor.count() as f64
    });
    println!("gated {gated:.2}, two zones or more {two:.2}, floor in the start {start:.2}");
    assert!(gated >= 0.75 && two >= 1.0 / 3.0 && start <= 2.0 / 3.0);
    for level in &all {
        let landing = undercroft::landing(&level.terrain, level.down.unwrap()).unwrap();
        assert!(level.zone_at(landing) == Some(ZoneId(0)) || is_gated(level), "{level}");
    }
}

#[test]
fn the_station_has_plots_of_its_own_and_exit_switches() {
    let all: Vec<_> = levels(&station(), 40).collect();
    let plots: BTreeSet<_> =
        all.iter().filter_map(|level| Some(&level.plot.as_ref()?.name)).collect();
    assert!(plots.len() > 5, "{plots:?}");
    for level in all.iter().filter(|level| level.down.is_some()) {
        let exit = level.locks.iter().max_by_key(|lock| lock.zone).unwrap();
        assert!(is_gated(level) && exit.cells[0].steps_to(level.down.unwrap()) <= 4, "{level}");
        assert!(
            level.wires[exit.wire.unwrap()]
                .trigger
                .cells()
                .iter()
                .all(|&at| level.content()[level.terrain.cell(at).tiles().next().unwrap()].key()
                    == "lift_breaker")
        );
    }
    all.iter().for_each(|level| drop(play(level)));
}

#[test]
fn every_layout_plays_and_keeps_its_stairs_out_of_secret_rooms() {
    let content = dungeon("");
    for layout in [Layout::Accretion, Layout::Bsp, Layout::Growth] {
        let mut with_secrets = 0;
        for seed in 1..=120 {
            let options = Options { layout: Some(layout), ..Options::default() };
            let level = Dungeon::with_options(&content, seed, &options)
                .unwrap()
                .level(seed as u8 % 40 + 1)
                .unwrap();
            assert_eq!(content[level.profile].layout, layout);
            let sectors = level.sectors.as_ref().unwrap();
            let secret = sectors.regions.union(|sector| sectors.list[sector].secret);
            assert!(level.stairs().all(|stairs| !secret.is_beside(stairs)));
            with_secrets += usize::from(!secret.is_empty());
            play(&level);
        }
        assert!(layout == Layout::Accretion || with_secrets > 80, "{layout:?}: {with_secrets}");
    }
}

/// Walks to a cell, and says whether there was a way.
fn walk(game: &mut Game<Dungeon>, goal: Pos) -> bool {
    let Some(path) = game.scene().route(Default::default(), |pos| pos == goal) else {
        return false;
    };
    for next in path.into_iter().rev() {
        // A step into a monster is a blow.
        let depth = game.depth();
        while game.depth() == depth
            && game.scene().here() != next
            && game.play(Command::Step(next - game.scene().here())).unwrap()
        {}
    }
    true
}

#[test]
fn a_player_who_falls_past_a_depths_gates_climbs_back_out_through_it() {
    let content = frozen(
        &format!("{BUILT}\n[remove]\nquota = ['vaults']").replace("bulkhead = \"only\", ", ""),
    );
    let mut climbed = 0;
    for seed in 1..=80 {
        let dungeon = Dungeon::new(&content, seed);
        let mut game = Game::new(dungeon.clone(), dungeon.level(2).unwrap());
        let level = game.scene().floor.level.clone();
        let chasm = level.terrain.mask(Traits::FALLS).first();
        let Some(chasm) = chasm.filter(|_| is_gated(&level)) else { continue };
        game.scene_mut().player.ward = Ward::Harm;
        game.scene_mut().place_player(chasm);
        game.play(Command::Rest).unwrap();
        assert_eq!(game.depth(), 3);
        let way_up = game.scene().floor.level.up;
        assert!(walk(&mut game, way_up) && game.depth() == 2);
        let mut shut: Vec<_> = level.locks.iter().collect();
        while !walk(&mut game, level.up) {
            let nth =
                shut.iter().position(|lock| lock.far_side.iter().any(|&pos| walk(&mut game, pos)));
            let (gate, from) =
                (&shut.swap_remove(nth.expect("a gate is in reach")).cells, game.scene().here());
            game.play(Command::Step(
                from.beside().into_iter().find(|pos| gate.contains(pos)).unwrap() - from,
            ))
            .unwrap();
        }
        assert_eq!(game.depth(), 1);
        climbed += 1;
    }
    assert!(climbed >= 15, "{climbed}");
}

#[test]
fn a_gate_says_what_it_needs_and_a_switch_what_it_opened() {
    for level in levels(&peeled_dungeon(), 2) {
        let is_guarded = |wire: WireId| {
            matches!(level.wires[wire].trigger, Trigger::On { cue: Cue::Defeated, .. })
        };
        for lock in
            level.locks.iter().filter(|lock| lock.wire.is_some_and(|wire| !is_guarded(wire)))
        {
            let mut game =
                Game::new(level.clone(), Level { monsters: Vec::new(), ..level.clone() });
            let colour = game
                .scene()
                .floor
                .top_tile(lock.cells[0])
                .name()
                .split(' ')
                .next()
                .unwrap()
                .to_owned();
            let mut bump = |at: Pos| {
                let from = at.beside().into_iter().find(|&pos| {
                    !level.terrain.is(pos, Traits::UNSAFE) && !lock.far_side.contains(&pos)
                });
                game.scene_mut().place_player(from.unwrap());
                let Ok(_) = game.play(Command::Step(at - from.unwrap()));
                assert!(
                    game.scene()
                        .messages
                        .iter()
                        .any(|message| message.matches(&colour).count() == 2),
                    "{:?}",
                    game.scene().messages
                );
                game.scene_mut().messages.clear();
            };
            bump(lock.cells[0]);
            bump(level.wires[lock.wire.unwrap()].trigger.cells()[0]);
        }
    }
}

#[test]
fn guards_can_hold_a_zone_shut() {
    let content = frozen(&BUILT.replace("keys = \"0-3\"", "keys = 0, guarded = 100"));
    for level in levels(&content, 6).filter(|level| zones(level) > 0) {
        play(&level);
        let lock = level.locks.iter().find(|lock| lock.zone == Some(ZoneId(1))).unwrap();
        let post = level.wires[lock.wire.unwrap()].trigger.cells()[0];
        assert!(level.monsters.iter().any(|monster| monster.post == Some(post)));
    }
}

#[test]
fn names_stay_text_in_a_graph() {
    let content = frozen(&format!("{BUILT}\n[patch.tile.up]\nname = '\"]; evil [x=\"\\'"));
    let graph = export::dot(&Dungeon::new(&content, 1).level(2).unwrap()).unwrap();
    assert!(graph.contains(r#"up [shape=house, label="\"]; evil [x=\"\\", "#), "{graph}");
}

/// What a script makes of a level's JSON, knowing nothing else.
struct Script(Value);

impl Script {
    fn list(value: &Value) -> impl Iterator<Item = &Value> {
        value.as_array().unwrap().iter()
    }

    fn pos(value: &Value) -> Pos {
        Pos::new(value[0].as_i64().unwrap() as i32, value[1].as_i64().unwrap() as i32)
    }

    fn cells(&self, signs: &str) -> Mask {
        let size = format!("{}x{}", self.0["width"], self.0["height"]).parse().unwrap();
        (!Mask::new(size)).filter(|pos| {
            signs.contains(
                self.0["walk"][pos.y as usize].as_str().unwrap().as_bytes()[pos.x as usize] as char,
            )
        })
    }

    /// All that is reached over `ground` by using every opener that is `allowed`.
    fn explore(&self, mut ground: Mask, allowed: impl Fn(&Value) -> bool) -> Mask {
        let mut used = Vec::new();
        loop {
            let reached = ground.flood_from(Script::pos(&self.0["up"]).beside(), By::Sides);
            let is_met =
                |needs: &Value, used: &[Value]| Script::list(needs).all(|need| used.contains(need));
            let is_next = |it: &&Value| {
                allowed(it)
                    && !used.contains(&it["id"])
                    && is_met(&it["needs"], &used)
                    && reached.has(Script::pos(&it["from"]))
            };
            let Some(opener) = Script::list(&self.0["openers"]).find(is_next) else {
                return reached;
            };
            used.push(opener["id"].clone());
            let open = Script::list(&self.0["gates"]).filter(|gate| is_met(&gate["needs"], &used));
            ground.extend(open.flat_map(|gate| Script::list(&gate["cells"])).map(Script::pos));
        }
    }
}

#[test]
fn the_json_alone_shows_four_guarantees() {
    for level in levels(&dungeon(""), 10).chain(levels(&station(), 10)) {
        let script = Script(serde_json::from_str(&export::json(&level).unwrap()).unwrap());
        // What format 2 adds is followed by `examples/finish_levels.py`.
        if script.0["format"] != 1 {
            continue;
        }
        let field = |name: &str| Script::list(&script.0[name]);
        let sure = script.explore(script.cells(".+"), |opener| {
            !["tool", "throw"].contains(&opener["kind"].as_str().unwrap())
        });
        assert!(level.stairs().all(|stairs| sure.is_beside(stairs)));

        let mut all = script.explore(script.cells(".+S="), |_| true);
        assert!(
            field("items")
                .chain(field("openers"))
                .all(|it| it["from"].is_null() || all.has(Script::pos(&it["from"])))
        );

        field("openers")
            .flat_map(|opener| Script::list(&opener["blocks"]))
            .for_each(|cell| all.remove(Script::pos(cell)));
        let left = all.flood_from(level.up.beside(), By::Sides);
        assert!(
            level.stairs().all(|stairs| left.is_beside(stairs))
                && field("openers").all(|it| left.has(Script::pos(&it["retreat"])))
        );

        for behind in field("gates").map(|gate| &gate["behind"]).filter(|behind| !behind.is_null())
        {
            let mut ground = script.cells(".+S=~^");
            let others = field("gates").filter(|gate| gate["behind"] != *behind);
            ground.extend(others.flat_map(|gate| Script::list(&gate["cells"])).map(Script::pos));
            assert!(
                !ground.flood_from(level.up.beside(), By::Corners).has(Script::pos(behind)),
                "{level}"
            );
        }
    }
}
