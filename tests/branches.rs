//! Branches, tokens that cross levels, and the proof of a whole run.
#![cfg(feature = "cli")]

mod common;
#[path = "common/shell.rs"]
mod shell;

use common::{dungeon, frozen, try_frozen};
use shell::{Shell, objects};
use std::collections::BTreeSet;
use undercroft::bot::Bot;
use undercroft::content::StairsKind;
use undercroft::run::{Recorder, RunFile, Strictness, World};
use undercroft::sim::{Asks, Cheat, GameEvent, LevelSource, Refusal, Ward};
use undercroft::{
    Address, Command, Content, Dungeon, Ending, Game, Pos, Seed, export, journey, landing,
};

/// A small quest with some of everything, on the frozen pack's eight depths.
const QUEST: &str = r#"
patch.pack.goal = "crown"
item.crown = { category = "key", vital = true, weight = 0 }
tile.shut  = { like = "down", glyph = "X" }
patch.plan.stairs.shut = "shut"

[branch.warren]
from     = "2-3"
depths   = "2-3"
harder   = 2
gives    = "warren_seal"
machine.role = "guard"
way_back = "portal"
one_way  = true

[branch.nest]
on    = "warren"
from  = "1-2"
gives = "nest_seal"
loot  = "common"

[branch.crypt]
from   = 1
depths = 2
needs  = "sun_key"
gives  = "crypt_seal"

[depth.sun]
at    = "2-4"
gives = "sun_key"

[depth.5]
needs = "sun_key"

[depth.6]
needs = ["warren_seal", "nest_seal", "crypt_seal"]
any   = 2
"#;

fn address(content: &Content, branch: &str, depth: u8) -> Address {
    Address { branch: Some(content.branches.find(branch).unwrap()), depth }
}

fn game_at(content: &Content, seed: u64, level: impl Into<Address>) -> Game<World> {
    let mut game = World::from(Dungeon::new(content, seed)).start(level).unwrap();
    game.scene_mut().player.ward = Ward::Harm;
    game
}

/// Puts the player before the first stairs of a kind, and says whether they could be taken.
fn take(game: &mut Game<World>, kind: StairsKind) -> bool {
    let level = &game.scene().floor.level;
    let stairs = level.exits().find(|exit| exit.kind == kind).unwrap().at;
    let from = landing(&level.terrain, stairs).unwrap();
    game.scene_mut().place_player(from);
    game.play(Command::Step(stairs - from)).unwrap()
}

/// Gives the player an item, and says where in their pack it is.
fn hand(game: &mut Game<World>, name: &str) -> usize {
    let kind = game.scene().content().items.find(name).unwrap();
    game.play(Command::Cheat(Cheat::Item(kind, game.scene().here()))).unwrap();
    game.play(Command::Take).unwrap();
    game.scene().player.pack.iter().position(|thing| thing.goods.kind == kind).unwrap()
}

fn jump_into_a_pit(game: &mut Game<World>) {
    let chasm = game.scene().content().tiles.find("chasm").unwrap();
    assert!(game.play(Command::Cheat(Cheat::Tile(chasm, game.scene().here()))).unwrap());
    game.play(Command::Rest).unwrap();
}

#[track_caller]
fn check_refused(changes: &str, told: &str) {
    let problems = try_frozen(changes).unwrap_err();
    let first = problems.iter().next().unwrap();
    let words = format!("{}; {}", first.message(), first.mend());
    assert!(words.contains(told), "{words}");
}

/// The blocks of the manual's page that are fenced with a word.
fn blocks(word: &str) -> Vec<String> {
    let page = include_str!("../docs/branches.md").replace("\r\n", "\n");
    let starts = page.split(&format!("```{word}\n")).skip(1).map(str::to_owned).collect::<Vec<_>>();
    starts.iter().map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

#[test]
fn the_manuals_mod_gives_the_runs_that_it_says() {
    let content = dungeon(&blocks("toml").join("\n"));
    let has = |run: &Dungeon, name| run.outline().contains(address(&content, name, 1));
    let mut burrows = 0;
    for run in (1..=500).map(|seed| Dungeon::new(&content, seed)) {
        let shrines = ["dawn_shrine", "dusk_shrine", "night_shrine"].map(|name| has(&run, name));
        assert_eq!(shrines.iter().filter(|&&is_there| is_there).count(), 2);
        assert_eq!(has(&run, "oubliette"), has(&run, "burrow"));
        assert!(has(&run, "burrow") || !has(&run, "reliquary"));
        if let Some(burrow) = run.outline().branch(content.branches.find("burrow").unwrap()) {
            burrows += 1;
            assert!((4..=6).contains(&burrow.entrance.depth));
            assert_eq!(
                run.outline().difficulty(address(&content, "burrow", 3)),
                burrow.entrance.depth + 4
            );
        }
    }
    assert!((260..340).contains(&burrows), "{burrows}");
    let run =
        (1..).map(|seed| Dungeon::new(&content, seed)).find(|run| has(run, "reliquary")).unwrap();
    journey::replay(&run, &journey::walkthrough(&run).unwrap()).unwrap();
}

#[test]
fn the_manuals_mistakes_are_refused_in_its_words() {
    let blocks = blocks("text");
    assert_eq!(blocks.len(), 4);
    for pair in blocks.chunks(2) {
        check_refused(&pair[0], pair[1].replace('\n', " ").trim());
    }
}

#[test]
fn unsound_runs_are_refused() {
    for (changes, told) in [
        ("branch.a = { from = 2, needs = 'k', gives = 'k' }", "`k` lies out of reach, on `a:1`"),
        (
            "branch.a = { from = 2, chance = 50, needs = 'k', gives = 'k' }",
            "`a:1` can never be reached",
        ),
        (
            "branch.a = { from = 2, needs = 'j', gives = 'k' }\nbranch.b = { from = 3, needs = 'k', gives = 'j' }",
            "`j` lies out of reach, on `b:1`",
        ),
        (
            "branch.a = { from = 2, chance = 99, gives = 'k' }\ndepth.4.needs = 'k'",
            "a run may have nothing that gives `k`",
        ),
        (
            "branch.a = { from = '2-5', gives = 'k' }\ndepth.4.needs = 'k'",
            "depth 5 can never be reached",
        ),
        (
            "depth.2.gives = 'k'\ndepth.3.one_way = true\ndepth.6.needs = 'k'",
            "go down to depth 4, with `k` left on depth 2",
        ),
        (
            "branch.a = { from = 2, depths = 2, one_way = true }",
            "it can strand a player: go down to depth 2, enter `a:1`",
        ),
        (
            "patch.pack.goal = 'crown'\ndepth.end.gives = 'crown'\ndepth.3.one_way = true",
            "no way leads back to depth 1",
        ),
        (
            "patch.pack.goal = 'crown'\nbranch.a = { from = 2, chance = 50, gives = 'crown' }",
            "`crown` cannot be had",
        ),
        (
            "branch.a = { from = 2, group = 'g', gives = 'j' }\nbranch.b = { like = 'a', gives = 'k' }\n\
             depth.4 = { needs = ['j', 'k'], any = 2 }",
            "a run may have nothing that gives",
        ),
    ] {
        check_refused(changes, told);
    }
}

#[test]
fn slips_are_refused_with_their_mend() {
    for (changes, told) in [
        (
            "depth.2.gives = 'sun_key'\ndepth.4.needs = 'sun_kye'",
            "nothing gives `sun_kye`; did you mean `sun_key`?",
        ),
        ("branch.a = { from = 1, on = 'b' }\nbranch.b = { from = 1, on = 'a' }", "in a circle"),
        ("branch.all.from = 2", "would not mean this branch"),
        ("depth.2.gives = 'bread'", "could be lost"),
        ("depth.2.gives = 'key'", "would be spent in its lock"),
        ("depth.2.gives = 'k'\ndepth.8.needs = 'k'", "the last level has none"),
        (
            "depth.2.gives = 'k'\ndepth.4 = { needs = 'k', any = 2 }",
            "any 2 of its `needs`, and those are 1",
        ),
        ("branch.a = { from = 2, entrance.tile = 'floor' }", "is not stairs"),
        ("branch.a = { from = 2, machine.role = 'guard' }", "there is none here"),
        (
            "branch.a = { from = 2, group = 'g' }\npatch.plan.groups.h = 2",
            "no branch is in the group `h`",
        ),
        (
            "branch.a = { from = 2, group = 'shrines' }\nbranch.b.like = 'a'
            branch.c = { from = 2, group = 'shrine' }",
            "no other branch is in `shrine`; did you mean `shrines`?",
        ),
    ] {
        check_refused(changes, told);
    }
}

#[test]
fn many_keys_and_doors_are_proved_within_the_bound() {
    let pair = |nth: u8| {
        let (key, door) = (6 * nth + 1, 6 * nth + 4);
        format!(
            "depth.k{nth} = {{ at = '{key}-{}', gives = 'k{nth}' }}\ndepth.d{nth} = {{ at = '{door}-{}', needs = 'k{nth}' }}\n",
            key + 2,
            door + 2
        )
    };
    let content =
        frozen(&format!("patch.pack.depths = 200\n{}", (0..30).map(pair).collect::<String>()));
    assert_eq!(Dungeon::new(&content, 1).outline().itinerary(&content).len(), 199);
}

/// The proof passes over depths that it takes to be alike. To pin each in turn must give the same verdict.
#[test]
fn ranges_are_sound_just_if_each_of_their_depths_is() {
    let mut verdicts = BTreeSet::new();
    for seed in 0..40 {
        let rng = &mut Seed(seed).rng();
        let firsts = [(); 4].map(|()| rng.between(1, 6));
        let [one_way, pits] = [rng.chance(50), rng.chance(30)];
        let any = rng.between(1, 2);
        let is_sound = |[branch, key, door, drop]: [String; 4]| {
            try_frozen(&format!(
                "branch.a = {{ from = '{branch}', gives = 'j' }}\ndepth.key = {{ at = '{key}', gives = 'k' }}\n\
                 depth.door = {{ at = '{door}', needs = ['j', 'k'], any = {any}, pits = {pits} }}\n\
                 depth.drop = {{ at = '{drop}', one_way = {one_way} }}"
            ))
            .is_ok()
        };
        let pinned =
            |picks: i32| std::array::from_fn(|nth| (firsts[nth] + (picks >> nth & 1)).to_string());
        let verdict = is_sound(firsts.map(|first| format!("{first}-{}", first + 1)));
        assert_eq!(verdict, (0..16).all(|picks| is_sound(pinned(picks))), "seed {seed}");
        verdicts.insert(verdict);
    }
    assert_eq!(verdicts.len(), 2);
}

#[test]
fn a_shorter_pack_goes_without_the_branches_that_it_cannot_have() {
    let content = frozen(
        "branch.deep = { from = 20, gives = 'k' }\nbranch.shut = { from = 2, chance = 90, needs = 'k' }",
    );
    assert!((1..20).all(|seed| Dungeon::new(&content, seed).outline().branches().is_empty()));
    assert!(content.review().iter().any(|remark| remark.mend.contains("a `from` that")));
}

#[test]
fn the_trunks_loot_is_the_same_without_its_branches() {
    let plain = frozen("");
    let branched = frozen("branch.a = { from = '1-6', depths = 3, loot = 'common' }");
    let vigour = branched.items.find("vigour").unwrap();
    for seed in 1..=50 {
        let [before, after] = [&plain, &branched].map(|content| Dungeon::new(content, seed));
        for (one, other) in before.plan().pages().zip(after.plan().pages()) {
            assert_eq!((&one.loot, &one.vaults), (&other.loot, &other.vaults));
        }
        for depth in 1..=3 {
            let page = after.plan().page(address(&branched, "a", depth)).unwrap();
            assert!(!page.loot.is_empty() && page.vaults.is_empty());
            assert!(page.loot.iter().all(|(goods, _)| goods.kind != vigour));
        }
    }
}

#[test]
fn every_level_is_the_same_alone_and_comes_back_from_its_files() {
    let content = frozen(QUEST);
    for seed in 1..=3 {
        let run = Dungeon::new(&content, seed);
        for address in run.outline().addresses() {
            let level = run.level_at(address).unwrap();
            assert_eq!(level, run.with_seed(seed).level_at(address).unwrap());
            assert_eq!(level, export::read_json("json", &export::json(&level).unwrap()).unwrap());
            assert_eq!(
                level,
                export::read_tmx("tmx", &export::tmx(&level, "tiles.png").unwrap()).unwrap()
            );
            let stairways = run.outline().stairways(&content, address);
            assert!(
                level.exits().filter_map(|exit| exit.to).eq(stairways.iter().map(|way| way.to))
            );
        }
    }
}

#[test]
fn stairs_that_are_moved_in_tiled_keep_where_they_lead() {
    let content = frozen("branch.a.from = 2");
    let level = Dungeon::new(&content, 1).level(2).unwrap();
    let mut edited = export::tmx(&level, "tiles.png").unwrap();
    let is_bare_floor = |pos: Pos| {
        content[level.terrain.cell(pos).top()].key() == "floor" && level.machine_at(pos).is_none()
    };
    let is_free = |&pos: &Pos| {
        is_bare_floor(pos)
            && pos.around().into_iter().all(is_bare_floor)
            && level.items.iter().all(|item| item.at != pos)
            && level.monsters.iter().all(|monster| monster.at != pos)
    };
    let new = level.size().rect().cells().find(is_free).unwrap();

    let start = edited.find("csv\">").unwrap() + "csv\">".len();
    let ground = start..edited.find("</data>").unwrap();
    let mut cells: Vec<_> = edited[ground.clone()].split(',').map(str::to_owned).collect();
    let place = |pos: Pos| (pos.y * level.size().width + pos.x) as usize;
    cells.swap(place(level.links.side_stairs[0].at), place(new));
    edited.replace_range(ground, &cells.join(","));
    let read = export::read_tmx("tmx", &edited).unwrap();
    assert_eq!(read.exit_at(new).unwrap().to, Some(address(&content, "a", 1)));
    assert_eq!(read.down, level.down);
}

#[test]
fn whole_runs_are_won_by_the_book_and_in_spite() {
    let content = frozen(QUEST);
    for seed in 1..=5 {
        let run = Dungeon::new(&content, seed);
        let legs = journey::walkthrough(&run).unwrap();
        let visited = BTreeSet::from_iter(legs.iter().map(|leg| leg.level));
        assert_eq!(visited, run.outline().addresses().collect());
        journey::replay(&run, &legs).unwrap();
        journey::sabotage(&run).unwrap();
        assert!(journey::replay(&run, &legs[..legs.len() - 1]).is_err());
    }
}

/// A dungeon whose levels have lost one token.
#[derive(Clone)]
struct Robbed<'a>(&'a Dungeon);

impl LevelSource for Robbed<'_> {
    type Error = undercroft::Error;

    fn level(&self, depth: u8) -> Result<Option<undercroft::Level>, Self::Error> {
        let mut level = LevelSource::level(self.0, depth)?;
        let content = self.0.content();
        for item in level.iter_mut().flat_map(|level| &mut level.items) {
            if content.is_token(item.goods.kind) {
                item.goods.kind = content.items.find("bread").unwrap();
            }
        }
        Ok(level)
    }
}

#[test]
fn sabotage_finds_a_run_that_cannot_be_won() {
    let run = Dungeon::new(&frozen("depth.2.gives = 'k'\ndepth.4.needs = 'k'"), 1);
    let spoiled =
        undercroft::sabotage::sabotage_run(Robbed(&run), run.level(1).unwrap()).unwrap_err();
    assert!(spoiled.lack.contains("no way leads to the last depth"), "{spoiled}");
}

#[test]
fn random_runs_are_refused_or_can_be_won() {
    let mut loaded = 0;
    for seed in 0..60 {
        let rng = &mut Seed(seed).rng();
        let mut changes = String::from("patch.pack.depths = 5\npatch.pack.size = '32x16'\n");
        let mut flag = |name: &str, chance| {
            if rng.chance(chance) { format!(", {name}") } else { String::new() }
        };
        let [closes, portal, falls, shuts] = [
            flag("one_way = true", 40),
            flag("way_back = 'portal'", 60),
            flag("pits = true", 50),
            flag("one_way = true", 30),
        ];
        let [entrance, key, door] = [(); 3].map(|()| rng.between(1, 3));
        changes += &format!(
            "branch.a = {{ from = '{entrance}-{}', depths = '1-2', gives = 'j'{closes}{portal} }}\n",
            entrance + 1
        );
        changes += &format!("depth.key = {{ at = '{key}-{}', gives = 'k' }}\n", key + 1);
        changes += &format!(
            "depth.door = {{ at = {}, needs = ['j', 'k'], any = {}{falls}{shuts} }}\n",
            door + 1,
            rng.between(1, 2)
        );
        let Ok(content) = try_frozen(&changes) else { continue };
        loaded += 1;
        let run = Dungeon::new(&content, seed);
        let outcome = journey::walkthrough(&run).and_then(|legs| journey::replay(&run, &legs));
        if let Err(error) = outcome.and_then(|()| journey::sabotage(&run)) {
            panic!("seed {seed}: {error}\n{changes}");
        }
    }
    assert!((10..55).contains(&loaded), "{loaded}");
}

#[test]
fn a_gate_says_what_it_needs_and_spends_nothing() {
    let content = frozen(QUEST);
    let mut game = game_at(&content, 1, 6);
    hand(&mut game, "nest_seal");
    assert!(!take(&mut game, StairsKind::Down));
    let told = game.scene().messages.back().unwrap().to_string();
    assert_eq!(
        told,
        "The way is shut. It needs any 2 of the warren seal, the nest seal and the crypt seal."
    );
    let is_met = |game: &Game<World>| {
        game.shut_gates()
            .iter()
            .find(|gate| matches!(gate.asks, Asks::Tokens(_)))
            .map(|gate| gate.is_met)
    };
    assert_eq!(is_met(&game), Some(false));
    assert_eq!(game.way_to(7.into()), None);

    hand(&mut game, "crypt_seal");
    assert_eq!(is_met(&game), Some(true));
    assert!(game.way_to(7.into()).is_some_and(|way| way.len() == 1 && !way[0].is_tried));
    assert!(take(&mut game, StairsKind::Down));
    assert_eq!((game.address(), is_met(&game)), (7.into(), None));
    assert_eq!(
        game.scene().player.pack.iter().filter(|thing| content.is_token(thing.goods.kind)).count(),
        2
    );
    assert!(game.known_stairs().iter().any(|stairs| stairs.to == 7.into() && stairs.is_tried));
}

#[test]
fn a_fall_gets_past_a_gate_only_where_its_row_allows() {
    for (pits, lands_on) in [(false, 4), (true, 5)] {
        let content =
            frozen(&format!("depth.2.gives = 'k'\ndepth.4 = {{ needs = 'k', pits = {pits} }}"));
        let mut game = game_at(&content, 1, 4);
        let scene = game.scene_mut();
        let is_roomy = |pos: &Pos| pos.around().into_iter().all(|near| scene.is_safe(near));
        let room = scene.floor.level.size().rect().cells().find(is_roomy).unwrap();
        scene.place_player(room);
        jump_into_a_pit(&mut game);
        assert_eq!(game.address(), lands_on.into());
        assert!(game.scene().is_safe(game.scene().here()));
    }
}

#[test]
fn a_token_that_is_left_behind_follows_the_player() {
    let content = frozen(QUEST);
    let key = content.items.find("sun_key").unwrap();
    let mut game = game_at(&content, 1, 1);
    let slot = hand(&mut game, "sun_key");
    game.play(Command::Drop(slot)).unwrap();
    jump_into_a_pit(&mut game);
    assert_eq!(game.address(), 2.into());
    let scene = game.scene();
    let (at, _) = scene
        .floor
        .things
        .iter()
        .find(|(_, it)| it.goods.kind == key && it.origin.is_none())
        .unwrap();
    assert!(scene.is_safe(*at));
    assert!(game.floors()[0].things.iter().all(|(_, thing)| thing.goods.kind != key));
}

#[test]
fn a_portal_is_the_only_way_out_of_a_one_way_branch_and_a_run_file_keeps_it_all() {
    let content =
        frozen("branch.a = { from = 1, depths = 2, one_way = true, way_back = 'portal' }");
    let mut game = World::from(Dungeon::new(&content, 1)).start(1).unwrap();
    let mut recorder = Recorder::new(&game, Strictness::Relaxed);
    let entrance = game.scene().floor.level.links.side_stairs[0].at;
    let mut go = |game: &mut Game<World>, kind| {
        let level = &game.scene().floor.level;
        let stairs = level.exits().find(|exit| exit.kind == kind).unwrap().at;
        let from = landing(&level.terrain, stairs).unwrap();
        for command in [Command::Cheat(Cheat::Teleport(from)), Command::Step(stairs - from)] {
            if game.play(command).unwrap() {
                recorder.record(command, game);
            }
        }
    };
    go(&mut game, StairsKind::Entrance);
    let mut trapped = game.clone();
    assert!(!take(&mut trapped, StairsKind::Up));
    assert_eq!(
        trapped.scene().messages.back().unwrap().event,
        GameEvent::Refused(Refusal::WayUpClosed)
    );
    go(&mut game, StairsKind::Down);
    assert_eq!((game.address(), game.depth()), (address(&content, "a", 2), 3));
    go(&mut game, StairsKind::Portal);
    assert_eq!((game.address(), game.scene().here().steps_to(entrance)), (1.into(), 1));
    assert_eq!(game.scene().player.deepest, 1);
    go(&mut game, StairsKind::Entrance);

    let file = RunFile::read(recorder.bytes().to_vec(), "run").unwrap();
    assert_eq!(file.verify().unwrap().differs_at, None);
    let resumed = file.resume().unwrap().game;
    assert_eq!(resumed.address(), address(&content, "a", 1));
    assert_eq!(resumed.known_stairs(), game.known_stairs());
}

#[test]
fn the_bot_fetches_the_tokens_that_it_needs() {
    let content = frozen(QUEST);
    for seed in 1..=2 {
        let mut game = game_at(&content, seed, 1);
        Bot::play(&mut game, |_, _| ()).unwrap();
        assert_eq!(game.scene().ending, Some(Ending::Won), "seed {seed}");
    }
}

#[test]
fn rows_name_the_profiles_of_levels_and_the_cells_of_stairs() {
    let content = frozen(
        "profile.den = { like = 'plain', weight = 0 }\nprofile.lair = { like = 'den' }\n\
         tile.arch = { like = 'floor', glyph = 'n' }\nautogenerator.arch = { tile = 'arch', count = 1 }\n\
         branch.a = { from = 2, depths = 2, harder = 20, profile = 'den', last = 'lair', entrance.in_place_of = 'arch' }\n\
         depth.3.profile = 'lair'",
    );
    let run = Dungeon::new(&content, 1);
    let profile = |level| content[run.level_at(level).unwrap().profile].key();
    let levels = [2.into(), 3.into(), address(&content, "a", 1), address(&content, "a", 2)];
    assert_eq!(levels.map(profile), ["plain", "lair", "den", "lair"]);
    let arches = |depth| {
        let level = run.level(depth).unwrap();
        level
            .size()
            .rect()
            .cells()
            .filter(|&pos| content[level.terrain.cell(pos).top()].key() == "arch")
            .count()
    };
    assert_eq!([arches(1), arches(2)], [1, 0]);
}

#[test]
fn a_drawn_level_of_any_shape_has_room_for_stairs_and_tokens() {
    for map in [
        "#########\n#<......#\n#.......#\n#########",
        "##########\n##########\n#<.......#\n##########\n##########",
    ] {
        let content = frozen(&format!(
            "profile.cell = {{ like = 'plain', weight = 0, map = '''\n{map}\n''' }}\n\
             branch.a = {{ from = 1, last = 'cell', gives = 'k', supplies = false, way_back = 'portal' }}\n\
             branch.b = {{ on = 'a', from = 1, needs = 'k' }}"
        ));
        for seed in 1..=5 {
            let level = Dungeon::new(&content, seed).level_at(address(&content, "a", 1)).unwrap();
            assert_eq!((level.exits().count(), level.items.len()), (3, 1), "{level}");
            common::play(&level);
        }
    }
}

#[test]
fn check_builds_a_branch_that_the_first_seed_lacks() {
    let shell = Shell::frozen(
        "profile.cell = { like = 'plain', weight = 0, map = '''\n####\n#<.#\n####\n''' }\n\
         branch.a = { from = 1, chance = 2, last = 'cell', gives = 'k', way_back = 'portal' }",
    );
    shell.check_fails("check", &[], 1, "depth a:1 could not be built");
}

#[test]
fn a_game_without_the_mechanic_gets_a_plain_trunk() {
    let content = frozen(
        &format!("{QUEST}\n[patch.pack]\nmechanics = ['keys']")
            .replace("patch.pack.goal = \"crown\"", ""),
    );
    let run = Dungeon::new(&content, 1);
    assert_eq!(run.outline().addresses().count(), 8);
    assert!(run.levels().all(|level| level.unwrap().links == Default::default()));
}

#[test]
fn commands_take_addresses() {
    let shell = Shell::frozen(&format!("{QUEST}\n[branch.rare]\nfrom = 3\nchance = 50"));
    let all = shell.printed("generate --seeds 1-2 --depth all --format json", &[]);
    let alone = shell.printed("generate --seed 2 --depth warren:2 --format json", &[]);
    assert!(all.contains(&alone));
    let level = &objects(&alone)[0];
    assert_eq!(
        (&level["branch"], &level["depth"], &level["exits"][0]["to"]),
        (&"warren".into(), &2.into(), &"warren:1".into())
    );
    assert!(objects(&all)[0]["branch"].is_null());
    assert_eq!(objects(&shell.printed("generate --seed 1 --depth 1+ --format json", &[])).len(), 8);

    let found = objects(&shell.printed("find rare --seeds 1-20 --all --format json", &[]));
    let built = objects(&shell.printed("solve --seeds 1-20 --depth rare --format json", &[]));
    assert!((1..20).contains(&found.len()));
    assert!(found.iter().map(|hit| &hit["seed"]).eq(built.iter().map(|level| &level["seed"])));
    let mut seeds = (1..=20).map(|seed: u64| seed.to_string());
    let without = seeds.find(|seed| found.iter().all(|hit| hit["seed"] != *seed)).unwrap();
    shell.check_fails(
        &format!("generate --seed {without} --depth rare:1"),
        &[],
        2,
        "has no `rare`",
    );
    shell.check_fails("generate --depth waren:1", &[], 2, "`warren`");
    shell.check_fails("generate --depth warren:4", &[], 2, "at most 3 levels");

    assert!(shell.printed("solve --seed 1 --depth all", &[]).trim_end().ends_with("and win."));
    assert!(shell.printed("solve --seed 1 --format dot", &[]).contains("needs any 2 of"));
    assert!(
        shell
            .printed("verify --seed 1 --depth all --play --sabotage --runs-only", &[])
            .contains("1 whole run won")
    );
    assert!(shell.printed("catalog --seed 1 --depth nest", &[]).contains("nest seal"));
}

#[test]
fn find_and_the_catalog_agree_on_branches() {
    let shell = Shell::frozen(QUEST);
    let catalog = objects(&shell.printed("catalog --seeds 1-12 --depth nest --format json", &[]));
    for item in ["dart", "nest_seal"] {
        let listed = catalog.iter().filter(|entry| entry["kind"] == item);
        let listed = BTreeSet::from_iter(listed.map(|entry| entry["seed"].to_string()));
        let found =
            objects(&shell.printed("find --seeds 1-12 --depth nest --all --format json", &[item]));
        assert_eq!(listed, found.iter().map(|hit| hit["seed"].to_string()).collect());
        assert_eq!(found[0]["matches"][0]["branch"], "nest");
    }
}

#[test]
fn check_tries_a_drawn_last_level_with_its_token_as_a_last_level() {
    let shell = Shell::frozen(
        "profile.cell = { like = 'plain', weight = 0, parts.k = { mark = 'k', item = 'k' }, map = '''\n\
         #########\n#<......#\n#.......#\n#......k#\n#########\n''' }\n\
         branch.a = { from = 1, last = 'cell', gives = 'k' }",
    );
    let ran = shell.run("check", &[]);
    assert!(!(ran.out + &ran.err).contains("cell_map"), "{}", ran.err);
}
