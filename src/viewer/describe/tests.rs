//! Cards, read as the player would.

use super::*;
use crate::content::Content;
use crate::level::sketch;
use crate::run::World;
use crate::sim::{Cheat, Command, Game};
use crate::viewer::tests::{play_drawn, press};
use crate::viewer::{FULL_SIZE, Play, SMALLEST_SIZE};
use crate::{Dungeon, Size};

const ROWS: &str = "
    patch.player.damage = '2-4'
    patch.player.strength = 10
    combat = { enchantment = 50, enchanted_defence = 5, too_heavy = 1, sneak = 100, sleeper_notices = 0 }
    state.quick = { speed = 50 }
    state.sore = { harm = 1 }
    patch.mutation.huge.health = 200
    patch.mutation.huge.states = ['quick']
    category.blade = { glyph = '(', color = '#ffffff', slots = 1 }
    item.sword = { category = 'blade', damage = '4-8', strength = 10 }
    category.rod = { glyph = '/', color = '#ffffff' }
    item.rod = { category = 'rod', charges = { count = 2 }, zapped = [{ harm = '2-6' }] }
    [patch.monster.ogre]
    health = 10
    defence = 100
    accuracy = 75
    damage = '3-6'
    does = ['sleeps', 'hunts', 'flees']
    on.hit = [{ maybe = { chance = 20, then = [{ give = { state = 'sore', turns = 3 } }] } }]
    casts = [{ does = 'spits', range = 4, every = 5, then = [{ harm = 2 }] }]";

fn game(rows: &str, picture: &str) -> Game<World> {
    let mut level = sketch::level_of(&sketch::content(rows), picture);
    let huge = level.content().mutations.id("huge");
    level.monsters.iter_mut().for_each(|monster| monster.mutation = huge);
    World::from(level).start(2).unwrap()
}

fn text(card: &Card) -> String {
    let paragraphs = card.paragraphs.iter().flatten().map(|(text, _)| text.as_str());
    Vec::from_iter([card.title.as_str()].into_iter().chain(paragraphs)).join(" ")
}

#[track_caller]
fn check(game: &Game<World>, x: i32, wanted: &[&str]) {
    let text = text(&card_at(game.scene(), Pos::new(x, 1)).unwrap());
    assert!(wanted.iter().all(|sentence| text.contains(sentence)), "{wanted:#?}\n{text}");
}

#[test]
fn a_monster_is_told_by_its_rows() {
    let wanted = [
        "Huge ogre: asleep, 20/20",
        "Being huge, it has 200% of its kind's health.",
        "You hit it 50% of the time for 2-4, and kill it in 5 to 10 hits.",
        "it cannot be missed, and takes 4-8.",
        "It hits you 75% of the time for 3-6 (up to 20% of your health), and kills you in 5 to 10 hits.",
        "It is fast (150% of your speed) and runs when badly hurt.",
        "Within 4 cells, once in 5 turns, it spits, which does 2 harm to you.",
        "Its blow leaves you sore (1 harm a turn) for 3 turns (20% of the time).",
        "It is quick (speed +50%).",
    ];
    check(&game(ROWS, "##### <..O# #####"), 3, &wanted);
}

#[test]
fn the_odds_that_are_told_are_those_of_the_fight() {
    let rows = format!("{ROWS}\n[patch.hunger]\nfull = 0").replace("health = 10", "health = 50000");
    let game = &mut game(&rows, "#### <.O# ####");
    game.play(Command::Cheat(Cheat::Unharm)).unwrap();
    let ogre = |game: &Game<World>| game.scene().floor.crowd.iter().next().unwrap().clone();
    let mut harms = Vec::new();
    for _ in 0..1001 {
        let before = ogre(game).body.health;
        game.play(Command::Step(Pos::new(1, 0))).unwrap();
        harms.push(before - ogre(game).body.health);
    }
    let odds = game.scene().odds_against(ogre(game).id).unwrap();
    let hits = Vec::from_iter(harms[1..].iter().copied().filter(|&harm| harm > 0));
    assert!((hits.len() as i32 - 10 * odds.chance).abs() < 50, "{}", hits.len());
    assert_eq!((hits.iter().min(), hits.iter().max()), (Some(&odds.least), Some(&odds.most)));
}

#[test]
fn an_item_tells_what_wearing_it_and_enchanting_it_would_change() {
    let game = game(ROWS, "##### <.(/# #####");
    let sword = [
        "In your hands it does 4-8 harm.",
        "Wielding it would take your harm from 2-4 to 4-8.",
        "One more enchantment would take your harm from 4-8 to 6-12 and your accuracy from 100 to 150.",
    ];
    check(&game, 2, &sword);
    let rod = [
        "Aimed, it does 2-6 harm to its target.",
        "its charges from 2 to 3. Then: Aimed, it does 3-9 harm",
    ];
    check(&game, 3, &rod);
}

#[test]
fn no_card_gives_away_what_the_player_does_not_know() {
    let secrets = "patch.category.blade.known_after.kills = 9\npatch.category.rod.looks = ['oak rod', 'ash rod']";
    let content = sketch::content(ROWS);
    let content = Content::load(
        &content.sources()[0],
        &[content.sources()[1].clone(), crate::Source::from_text("secrets", secrets)],
    )
    .unwrap();
    let cards = |enchantment: i32| {
        let mut level = sketch::level_of(&content, "###### <(/.O# ######");
        level.items.iter_mut().for_each(|item| item.goods.enchantment = enchantment);
        let mut game = World::from(level).start(2).unwrap();
        for command in [Command::Take, Command::Equip(0)] {
            assert!(game.play(command).unwrap());
        }
        let scene = game.scene();
        let [rod, ogre] = [2, 4].map(|x| card_at(scene, Pos::new(x, 1)).unwrap());
        [rod, ogre, item(scene, &scene.player.pack[0], Some(0)), player(scene)]
            .map(|card| text(&card))
    };
    assert_eq!(cards(0), cards(3));
    assert!(!cards(0)[0].contains("harm"), "{}", cards(0)[0]);
}

#[test]
fn an_untried_item_is_never_said_to_gain_nothing_from_enchanting() {
    let rows =
        "category.blade = { glyph = '(', color = '#ffffff', slots = 1, known_after.kills = 9 }
        state.quick = { speed = 50 }
        item.sword = { category = 'blade', states = ['quick'] }";
    let card = text(&card_at(game(rows, "#### <(.# ####").scene(), Pos::new(1, 1)).unwrap());
    assert!(card.contains("depends on how many it has"), "{card}");
}

#[test]
fn what_is_underfoot_is_named_if_its_text_does_not() {
    for (text, wanted) in [("Bare floor.", "Bare floor."), ("It is cold.", "Floor. It is cold.")] {
        let game = game(&format!("patch.tile.floor.text = '{text}'"), "#### <..# ####");
        assert_eq!(underfoot(game.scene()), wanted);
    }
}

/// The words of a screen, or of a text, whatever lines and frames they are in.
fn words(text: &str) -> Vec<&str> {
    text.split(|letter: char| letter.is_whitespace() || letter == '│')
        .filter(|word| !word.is_empty())
        .collect()
}

#[track_caller]
fn assert_shown(play: &mut Play, size: Size, text: &str) {
    let screen = press(play, "", size);
    let mut shown = words(&screen).into_iter();
    assert!(words(text).into_iter().all(|word| shown.any(|own| own == word)), "{text}\n{screen}");
}

#[test]
fn every_card_of_the_built_in_packs_is_shown_whole_on_the_smallest_screen() {
    for pack in ["dungeon", "station"] {
        let content = Content::builtin(pack).unwrap();
        let start = World::from(Dungeon::new(&content, 1)).start(1).unwrap();
        let here = start.scene().here();
        let monsters = content.monsters.iter().map(|(id, _)| id);
        let free = here.beside().into_iter().find(|&pos| {
            !start.scene().floor.level.terrain.is(pos, crate::content::Traits::UNSAFE)
        });
        let at = free.unwrap();
        let cheats = monsters
            .map(|id| Cheat::Monster(id, at))
            .chain(content.items.iter().map(|(id, _)| Cheat::Item(id, at)));
        for cheat in cheats {
            let mut game = start.clone();
            game.play(Command::Cheat(cheat)).unwrap();
            game.play(Command::Cheat(Cheat::Reveal)).unwrap();
            let text = text(&card_at(game.scene(), at).unwrap());
            let play = &mut crate::viewer::play::tests::play_of(game);
            press(play, ";", Size::new(0, 0));
            crate::viewer::App::press(play, crate::viewer::Key::Arrow(at - here));
            assert_shown(play, SMALLEST_SIZE, &text);
        }
    }
}

#[test]
fn long_texts_and_long_news_are_shown_whole() {
    let long = Vec::from_iter((0..60).map(|nth| format!("word{nth}"))).join(" ");
    let rows = format!(
        "patch.tile.floor.text = '{long}'\npatch.tile.door.on.entered = [{{ say = '{}' }}]",
        long.replace("word", "news")
    );
    for size in [SMALLEST_SIZE, FULL_SIZE, Size::new(48, 30)] {
        let tall = format!("#<# #.# #+# {} ###", "#.# ".repeat(40));
        let play = &mut play_drawn(sketch::level_of(&sketch::content(&rows), &tall));
        assert_shown(play, size, &long);
        let screen = press(play, "j", size);
        assert_shown(play, size, &long.replace("word", "news"));
        assert!(screen.contains("#@#"), "{screen}");
    }
}

#[test]
fn headings_are_the_nearest_of_eight() {
    let headings = [(0, -3), (9, 1), (4, 4), (-5, 4), (1, 7)].map(|(x, y)| heading(Pos::new(x, y)));
    assert_eq!(headings, ["north", "east", "south-east", "south-west", "south"]);
}
