//! What a game with its own rules uses: changed terrain, wires, its own layout and stages, and saves.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use undercroft::bot::Bot;
use undercroft::content::{Cue, Id, ItemKind, Layer};
use undercroft::level::Goods;
use undercroft::mapgen::{Extension, Rooms, Stage, Worksite};
use undercroft::proof::{self, Action};
use undercroft::sim::{Doer, Happening, Ward, What};
use undercroft::{
    Command, Content, Dungeon, Game, Level, Machinery, Pos, Rect, Rng, Source, WithContent,
};

fn content() -> Content {
    Content::builtin("dungeon").unwrap()
}

fn some_levels(count: u64) -> impl Iterator<Item = Level> {
    let content = content();
    (0..count).map(move |seed| Dungeon::new(&content, seed).level(2 + seed as u8 % 24).unwrap())
}

#[test]
fn a_changed_level_is_proved_again() {
    let level = some_levels(1).next().unwrap();
    let landing = undercroft::landing(&level.terrain, level.down.unwrap()).unwrap();
    let mut changed = level.clone();
    changed.lay(landing, level.content()[level.profile].tiles.wall);
    assert!(!changed.terrain.cell(landing).is_walkable());
    assert!(proof::prove(&changed).is_err());
    changed.clear(landing, Layer::Ground);
    assert_eq!(proof::prove(&changed), Ok(()));
}

fn without_monsters(mut level: Level) -> Level {
    level.monsters.clear();
    level.items.iter_mut().for_each(|item| item.carrier = None);
    level
}

fn has_fire(happenings: &[Happening]) -> bool {
    happenings.iter().any(|it| matches!(it.what, What::Ignite { .. }))
}

#[test]
fn a_lever_does_turn_for_turn_what_it_does_in_the_game() {
    let mut changes = 0;
    for level in some_levels(40) {
        let steps = level.walkthrough().unwrap();
        let level = without_monsters(level);
        for step in steps.iter().filter(|step| step.action == Action::Pull) {
            let mut machinery = Machinery::new(level.clone());
            let mut game = Game::new(level.clone(), level.clone());
            game.scene_mut().player.body.at = step.from;
            game.scene_mut().player.ward = Ward::Harm;
            if level.terrain.cell(step.at).tiles().any(|it| level.content()[it].disguise.is_some())
            {
                continue;
            }
            game.play(Command::Step(step.at - step.from)).unwrap();
            let mut happenings = machinery.bump(step.at, step.from);
            while machinery.turn() < game.scene().turn.min(12) {
                happenings.extend(machinery.end_turn());
                if has_fire(&happenings) {
                    break;
                }
                let floor = &game.scene().floor;
                for pos in level.size().rect().cells().filter(|pos| !floor.found.contains(pos)) {
                    let [ours, theirs] =
                        [machinery.level(), &floor.level].map(|it| it.terrain.cell(pos));
                    for layer in [Layer::Ground, Layer::Liquid, Layer::Surface] {
                        assert_eq!(
                            ours.tile(layer),
                            theirs.tile(layer),
                            "seed {}, {pos}",
                            level.seed
                        );
                    }
                }
                game.play(Command::Rest).unwrap();
            }
            changes +=
                happenings.iter().filter(|it| matches!(it.what, What::Changed { .. })).count();
        }
    }
    assert!(changes > 30, "{changes}");
}

/// Does a step of a walkthrough as a game with no fire of its own would, and lets its turns pass.
fn follow(machinery: &mut Machinery, step: &proof::Step, turns: u32) {
    let at = step.at;
    let level = machinery.level();
    let is_fiery = level.terrain.cell(at).tiles().any(|it| level.content()[it].burns.is_some());
    let mut happenings = match step.action {
        Action::Unlock => machinery.unlock(step.item.unwrap(), at),
        Action::Pull => machinery.bump(at, step.from),
        Action::Tread => machinery.step_on(at, Doer::Player),
        Action::Take => machinery.cue(Cue::TakenFrom, at, Doer::Player),
        Action::Fight => machinery.cue(Cue::Defeated, at, Doer::Player),
        Action::Lure => machinery.cue(Cue::Weighed, at, Doer::Other),
        Action::Search => machinery.cue(Cue::Found, at, Doer::Player),
        Action::Return => machinery.cue(Cue::ReturnedTo, at, Doer::Player),
        Action::Throw if is_fiery => {
            level.sure_to_burn(&[at]).into_iter().flat_map(|pos| machinery.burn(pos)).collect()
        }
        Action::Throw => {
            [Cue::Pressed, Cue::Bumped].map(|cue| machinery.cue(cue, at, Doer::Other)).concat()
        }
        Action::Apply | Action::Pass | Action::Retreat | Action::Leave => Vec::new(),
    };
    for _ in 0..=turns {
        happenings.extend(machinery.end_turn());
        while let Some(happening) = happenings.pop() {
            if let What::Ignite { reaches, .. } = happening.what {
                happenings.extend(reaches.into_iter().flat_map(|pos| machinery.burn(pos)));
            }
        }
    }
}

#[test]
fn a_gate_opens_as_it_says() {
    let mut opened = 0;
    for level in some_levels(120) {
        // Such wires also depend on what else has been done.
        let has_logic =
            |machine| level.wires.iter().any(|it| it.machine == machine && !it.logic.is_empty());
        for gate in level.routes().unwrap().gates {
            if gate.passing || has_logic(gate.machine) {
                continue;
            }
            let mut machinery = Machinery::new(level.clone());
            for step in &gate.how {
                follow(&mut machinery, step, gate.turns);
            }
            let tile_at = |&pos| level.content()[machinery.level().terrain.cell(pos).top()].key();
            let tiles: Vec<_> = gate.cells.iter().map(tile_at).collect();
            assert_eq!(tiles, gate.becomes, "seed {}: {gate:?}", level.seed);
            opened += 1;
        }
    }
    assert!(opened > 100, "{opened}");
}

#[test]
fn what_is_foreseen_is_what_happens() {
    let mut late = 0;
    for level in some_levels(30) {
        let is_still = Machinery::new(level.clone());
        if !(0..50).scan(is_still, |it, _| Some(it.end_turn())).all(|it| it.is_empty()) {
            continue;
        }
        for wire in &level.wires {
            let undercroft::level::Trigger::On { cue, cells } = &wire.trigger else { continue };
            let mut machinery = Machinery::new(level.clone());
            let foreseen = machinery.foresee(*cue, cells[0], Doer::Player);
            let mut happened = machinery.cue(*cue, cells[0], Doer::Player);
            while machinery.is_busy() {
                happened.extend(machinery.end_turn());
            }
            assert_eq!(foreseen, happened);
            late += happened.iter().filter(|it| it.turn > 0).count();
        }
        assert_eq!(Machinery::new(level).step_on(Pos::new(-5, 9999), Doer::Player), []);
    }
    assert!(late > 0);
}

/// Square rooms in a grid, with a doorway in most walls; and after one stage, statues and a gift.
#[derive(Serialize, Deserialize)]
struct Cloister {
    stage: String,
}

impl Extension for Cloister {
    fn lay_out(&self, _: &Level, bounds: Rect, rng: &mut Rng) -> Option<Rooms> {
        let mut rooms = Rooms::default();
        // Some of these are off the map.
        for pos in Rect::new(Pos::ZERO, undercroft::Size::new(bounds.end.x + 9, 99)).cells() {
            match (pos.x % 8, pos.y % 7) {
                (0, 3) | (4, 0) if rng.chance(55) => rooms.doorways.push(pos),
                (0, _) | (_, 0) => {}
                _ => rooms.floor.push(pos),
            }
        }
        Some(rooms)
    }

    fn after(&self, stage: Stage, site: &mut Worksite, rng: &mut Rng) {
        if stage.name() != self.stage {
            return;
        }
        let content = site.level().content().clone();
        let mut cells = site.free_floor();
        rng.shuffle(&mut cells);
        assert!(site.put_item(cells[0], Goods { quantity: 77, ..Goods::one(dart(&content)) }));
        assert!(site.put_monster(cells[1], content.monsters.find("rat").unwrap()));
        let statue = content.tiles.find("statue").unwrap();
        assert!(!site.lay(cells[0], statue) && !site.lay(site.level().up, statue));
        assert!(
            !site.lay(Pos::new(-1, 0), statue)
                && !site.put_item(Pos::ZERO, Goods::one(dart(&content)))
        );
        assert!(cells[2..32].iter().filter(|&&pos| site.lay(pos, statue)).count() > 0);
    }
}

fn dart(content: &Content) -> Id<ItemKind> {
    content.items.find("dart").unwrap()
}

#[test]
fn a_layout_and_a_stage_of_ones_own_give_proved_levels() {
    let content = content();
    let stages = [
        Stage::Stairs,
        Stage::Autogenerators,
        Stage::Scenario,
        Stage::Machines,
        Stage::Items,
        Stage::Gates,
    ];
    let mut failed_attempts = 0;
    for (seed, stage) in (0..36).zip(stages.into_iter().cycle()) {
        let depth = 2 + seed as u8;
        let dungeon =
            Dungeon::new(&content, seed).extended(Cloister { stage: stage.name().into() });
        let built = dungeon.watch_at(depth.into(), &mut |_, _| ()).unwrap();
        let level = built.level;
        failed_attempts += built.failed_attempts.len();
        assert_eq!(proof::prove(&level), Ok(()));
        assert!(level.items.iter().any(|item| item.goods.quantity == 77), "{level}");
        assert_ne!(level, dungeon.dungeon.level(depth).unwrap());
        assert_eq!(level, dungeon.level(depth).unwrap());
    }
    assert!(failed_attempts < 36, "{failed_attempts}");
}

#[test]
fn an_extension_that_does_nothing_changes_nothing_and_one_that_digs_nothing_is_an_error() {
    struct Idle;
    impl Extension for Idle {}
    struct Solid;
    impl Extension for Solid {
        fn lay_out(&self, _: &Level, _: Rect, _: &mut Rng) -> Option<Rooms> {
            Some(Rooms::default())
        }
    }
    let dungeon = Dungeon::new(&content(), 1);
    assert_eq!(dungeon.clone().extended(Idle).level(3), dungeon.level(3));
    assert!(matches!(dungeon.extended(Solid).level(3), Err(undercroft::Error::Unbuildable { .. })));
}

/// A value as it comes back from JSON, from TOML, and from a binary format that does not describe
/// itself. It is dropped first, and with it any content that only it holds.
fn copies<T: Serialize + DeserializeOwned>(value: T) -> [T; 3] {
    let json = serde_json::to_string(&value).unwrap();
    let toml = toml::to_string(&value).unwrap();
    let bytes = postcard::to_allocvec(&value).unwrap();
    drop(value);
    assert!(postcard::from_bytes::<T>(&bytes[..bytes.len() / 2]).is_err());
    [
        serde_json::from_str(&json).unwrap(),
        toml::from_str(&toml).unwrap(),
        postcard::from_bytes(&bytes).unwrap(),
    ]
}

fn modded(health: u32) -> Content {
    let change = Source::from_text("mod.toml", &format!("patch.monster.rat.health = {health}"));
    Content::load(&Source::builtin("dungeon").unwrap(), &[change]).unwrap()
}

#[test]
fn a_level_is_saved_in_any_format() {
    let make = || Dungeon::new(&modded(71), 5).level(9).unwrap();
    for mut copy in copies(make()) {
        assert_eq!(copy, make());
        copy.lay(Pos::new(1, 1), copy.content().tiles.find("lava").unwrap());
    }
}

#[test]
fn a_saved_game_goes_on_as_it_would_have() {
    let play = |game: &mut Game<Dungeon>, depth| {
        let mut bot = Bot::default();
        game.scene_mut().player.ward = Ward::Harm;
        while game.depth() < depth {
            let command = bot.command(game).unwrap();
            assert!(game.play(command).unwrap() || game.play(Command::Rest).unwrap());
        }
    };
    let begun = || {
        let mut game = Dungeon::new(&modded(3), 42).play().unwrap();
        play(&mut game, 2);
        game
    };
    let [_, _, mut copy] = copies(begun());
    let mut game = begun();
    play(&mut game, 3);
    play(&mut copy, 3);
    assert!(serde_json::to_string(&copy).unwrap() == serde_json::to_string(&game).unwrap());
}

#[test]
fn ones_own_state_is_saved_with_one_copy_of_its_content() {
    let content = content();
    let levels: Vec<_> = some_levels(3).collect();
    let game =
        Dungeon::new(&content, 1).extended(Cloister { stage: "gates".into() }).play().unwrap();
    let value = (levels.clone(), dart(&content), Machinery::new(levels[0].clone()), game);
    for copy in copies(WithContent { content: content.clone(), value }) {
        let (copied, item, machinery, game) = copy.value;
        assert_eq!((&copied, copy.content[item].key()), (&levels, "dart"));
        assert_eq!(machinery.level(), &levels[0]);
        assert_eq!(game.source().level(1).unwrap(), game.scene().floor.level);
    }
    let mixed = WithContent { content: modded(5), value: levels };
    assert!(serde_json::to_string(&mixed).unwrap_err().to_string().contains("other content"));
}
