//! Unknown items, curses, runes, stealth, wanderers and allies, on drawn levels.

use super::tests::{Copies, play, with_rat};
use super::*;
use crate::content::{Content, Source};
use crate::grid::Pos;
use crate::level::sketch::{self, pos};
use crate::level::{Goods, HordeId, Level, Monster};
use std::collections::BTreeSet;

const CELL: &str = "####### #<....# #######";
const LORE: &str = "
    [patch.category.potion]
    looks = ['red vial', 'blue vial', 'green vial']
    [patch.category.weapon]
    slots = 1
    known_after = { kills = 2 }
    curse = { chance = 50, enchantment = -2, turns = 10 }
    [patch.item.dart]
    damage = 5
    [patch.item.tonic]
    applied = [{ heal = 1 }]
    [item]
    lens  = { category = 'potion', applied = ['identify'] }
    soap  = { category = 'food', applied = ['uncurse'] }
    hex   = { category = 'food', applied = ['curse'] }
    sniff = { category = 'food', applied = [{ reveal = 'auras' }] }
    club  = { category = 'weapon', damage = 5 }
    [rune.gusts]
    categories = ['weapon']
    on.kill = [{ itself = [{ toughen = 1 }] }]";

/// A game in which the player carries only these, and has learnt nothing of them.
fn holding(level: Level, names: &[&str]) -> Game<Copies> {
    let mut game = play(level, "");
    for name in names {
        let kind = game.scene.content().items.id(name).unwrap();
        game.scene.player.pack.push(Thing::new(Goods::one(kind)));
    }
    game
}

fn obey(game: &mut Game<Copies>, commands: &[Command]) -> Vec<bool> {
    commands.iter().map(|&command| game.play(command).unwrap()).collect()
}

fn name(game: &Game<Copies>, slot: usize) -> String {
    game.scene.label(&game.scene.player.pack[slot]).name(game.scene.content())
}

const EAST: Command = Command::Step(Pos::new(1, 0));

#[test]
fn each_run_deals_out_looks_of_its_own_and_no_two_kinds_share_one() {
    let deal = |seed| {
        let game = holding(Level { seed, ..with_rat("", LORE, CELL) }, &["tonic", "vigour", "wings", "wisp", "lens"]);
        Vec::from_iter((0..5).map(|slot| name(&game, slot)))
    };
    assert!((0..20).all(|seed| BTreeSet::from_iter(deal(seed)).len() == 5 && deal(seed).iter().all(|it| it.contains("vial"))));
    assert!(BTreeSet::from_iter((0..20).map(deal)).len() > 10);
}

#[test]
fn using_one_shows_its_kind_and_no_word_gives_it_away_before() {
    let mut game = holding(with_rat("", LORE, CELL), &["tonic", "tonic", "wings"]);
    obey(&mut game, &[Command::Drop(2), Command::Take, Command::Equip(2), Command::Zap(2, pos([5, 1]))]);
    assert!(game.scene.messages.iter().all(|words| !words.contains("wings")));
    obey(&mut game, &[Command::Apply(0)]);
    assert_eq!(name(&game, 0), "tonic");
    assert!(name(&game, 1).contains("vial"));
    obey(&mut game, &[Command::Cheat(Cheat::Reveal)]);
    assert_eq!(name(&game, 1), "wings");
}

#[test]
fn a_tool_is_known_and_an_unknown_flask_goes_off_in_the_hand() {
    let game = play(with_rat("", LORE, CELL).with_prop("wings", [2, 1]), "g");
    assert_eq!(name(&game, 0), "wings");
    let mut game = holding(with_rat("", LORE, CELL), &["wisp", "wisp"]);
    assert_eq!(obey(&mut game, &[Command::Apply(0), Command::Apply(0)]), [true, false]);
    assert!(game.scene.player.body.is_hurt());
}

#[test]
fn an_unknown_item_that_needs_a_choice_is_named_and_kept() {
    let mut game = holding(with_rat("", LORE, CELL), &["lens", "wings", "bread"]);
    assert_eq!(game.scene.use_of(&game.scene.player.pack[0]), Use::Apply);
    obey(&mut game, &[Command::Apply(0)]);
    assert_eq!(game.scene.use_of(&game.scene.player.pack[0]), Use::Choose);
    assert_eq!(obey(&mut game, &[Command::ApplyTo(0, 2), Command::ApplyTo(0, 1)]), [false, true]);
    assert_eq!(name(&game, 0), "wings");
}

#[test]
fn a_rune_shows_when_it_works_and_the_numbers_after_their_trial() {
    let mut game = holding(with_rat("", LORE, "####### #<.rr.# #######"), &["club"]);
    game.scene.player.pack[0].goods.enchantment = 2;
    game.scene.player.pack[0].goods.rune = game.scene.content().runes.id("gusts");
    obey(&mut game, &[Command::Equip(0)]);
    assert_eq!(name(&game, 0), "untried club");
    assert_eq!(game.scene.player_as_known().pack[0].goods, Goods::one(game.scene.player.pack[0].goods.kind));
    obey(&mut game, &[EAST]);
    assert_eq!((name(&game, 0).as_str(), game.scene.player.body.full), ("untried club of gusts", 31));
    obey(&mut game, &[EAST, EAST]);
    assert_eq!(name(&game, 0), "+2 club of gusts");
}

fn wearing_a_curse(others: &[&str]) -> Game<Copies> {
    let mut game = holding(with_rat("", LORE, CELL), &[&["club"], others].concat());
    game.scene.player.pack[0].goods.cursed = true;
    assert_eq!(name(&game, 0), "untried club");
    obey(&mut game, &[Command::Equip(0)]);
    assert_eq!(name(&game, 0), "cursed untried club");
    game
}

#[test]
fn a_curse_keeps_a_thing_on_until_it_is_lifted_or_wears_out() {
    let ways_off = [Command::Equip(0), Command::Drop(0), Command::Throw(0, pos([5, 1])), Command::Equip(1)];
    let mut game = wearing_a_curse(&["dart", "soap", "hex"]);
    assert_eq!(obey(&mut game, &ways_off), [false; 4]);
    assert_eq!(obey(&mut game, &[Command::Apply(2), Command::Equip(1), Command::Apply(2), Command::Equip(0)]), [true, true, true, false]);
    let mut game = wearing_a_curse(&[]);
    obey(&mut game, &[Command::Rest; 9]);
    assert_eq!(obey(&mut game, &[Command::Drop(0), Command::Rest, Command::Drop(0)]), [false, true, true]);
}

#[test]
fn no_curse_takes_hold_of_a_tool() {
    let mut game = holding(with_rat("", LORE, CELL).with_prop("club", [2, 1]), &["hex"]);
    let commands = [Command::Take, Command::Equip(1), Command::Apply(0), Command::Throw(0, pos([5, 1]))];
    assert_eq!(obey(&mut game, &commands), [true; 4]);
}

#[test]
fn auras_tell_good_from_bad_and_from_plain() {
    let changes = format!("{LORE}\n[patch.item.wisp]\nharmful = true");
    let mut game = holding(with_rat("", &changes, CELL), &["sniff", "wisp", "tonic", "club", "club", "club"]);
    game.scene.player.pack[3].goods.cursed = true;
    game.scene.player.pack[4].goods.enchantment = 1;
    obey(&mut game, &[Command::Apply(0)]);
    assert!(name(&game, 0).ends_with("(bad)") && name(&game, 1).ends_with("(good)"));
    assert_eq!([2, 3, 4].map(|slot| name(&game, slot)), ["cursed untried club", "untried club (good)", "club"]);
}

#[test]
fn an_altar_swaps_enchantments_once_it_has_two_things_and_is_only_then_spent() {
    let altar = format!("{LORE}\n[patch.tile.lever]\non.bumped = [{{ swap = {{ on = 'shallow', then = [{{ change = {{ to = 'glass' }} }}] }} }}]");
    let mut game = holding(with_rat("", &altar, "###L### #<--..# #######"), &["club", "dart"]);
    game.scene.player.pack[0].goods.enchantment = 4;
    let touch = Command::Step(pos([0, -1]));
    obey(&mut game, &[Command::Drop(0), EAST, touch]);
    sketch::assert_drawn(&game.scene.floor.level, "###L### #<--..# #######");
    obey(&mut game, &[Command::Drop(0), touch, Command::Take]);
    sketch::assert_drawn(&game.scene.floor.level, "###W### #<--..# #######");
    assert_eq!((name(&game, 0).as_str(), game.scene.floor.things[0].1.goods.enchantment), ("+4 dart", 0));
}

#[test]
fn shadow_rest_and_armor_change_the_range_at_which_one_is_noticed() {
    let rules = "[combat]\nnoticed_within = 12\nstealth = { in_dark = 50, unlit = 50, resting = 50, per_weight = 1 }
        [category.armor]\nglyph = '['\ncolor = '#ffffff'\nslots = 1\n[item.plate]\ncategory = 'armor'\ndefence = 9\nstrength = 5";
    let range = |more: &str, keys| play(with_rat("", &format!("{rules}\n{more}"), "####### #<.-..# #######"), keys).scene.stealth_range();
    let gloom = "[patch.profile.plain]\ngloom = 9";
    let lamp = format!("{gloom}\n[patch.tile.shallow]\nlight = {{ color = '#ffffff', radius = 3 }}");
    assert_eq!([range("", ""), range("", "z"), range("", "zl"), range(gloom, ""), range(gloom, "z"), range(&lamp, "")], [12, 6, 12, 6, 3, 12]);
    assert_eq!([range("[patch.tile.shallow]\nis = ['dark']", "l"), range("[patch.player]\nkit = { plate = 1 }", "")], [6, 17]);
    let mood = |keys| play(with_rat("", rules, "############# #<........r.# #############"), keys).scene.floor.crowd.iter().next().unwrap().mood;
    assert_eq!([mood("zzzz"), mood("s")], [Mood::Unaware, Mood::Hunting]);
}

#[test]
fn wanderers_come_awake_out_of_view_up_to_a_limit_and_change_no_list() {
    let rules = "[combat.wanderers]\nevery = 10\nbeyond = 5\nmost = 4\n[patch.horde.rats]\nmembers = { rat = 1 }";
    let mut level = with_rat("does = ['hunts']", rules, "################### #<..+...........#r# ###################");
    level.monsters[0] = Monster { horde: Some(HordeId(0)), horde_kind: level.content().hordes.id("rats"), ..level.monsters[0] };
    let mut game = play(level.clone(), &"z".repeat(10));
    assert_eq!(game.scene.floor.crowd.iter().len(), 1);
    while game.scene.floor.crowd.iter().len() == 1 {
        obey(&mut game, &[Command::Rest]);
    }
    assert!(game.scene.turn <= 20 && game.scene.floor.crowd.iter().all(|it| it.mood == Mood::Unaware && it.body.at.x > 4));
    obey(&mut game, &[Command::Rest; 100]);
    assert_eq!((game.scene.floor.crowd.iter().len(), &game.scene.floor.level.monsters), (5, &level.monsters));
}

#[test]
fn an_ally_grows_by_kills_learns_from_the_dead_and_is_raised_as_it_was() {
    let rules = "[combat.allies]\nkills = 1\nhealth = 50\nforce = 10\nlearns = ['cool']\n[state.cool]\nis = ['fireproof']
        [patch.monster.ogre]\nhealth = 10\ndoes = ['hunts']\n[patch.tile.lever]\non.bumped = [{ raise = [{ change = { to = 'glass' } }] }]";
    let mut game = play(with_rat("states = ['cool']", rules, "####L#### #<.rr..O# #########"), "");
    let ally = game.scene.floor.crowd.at(pos([7, 1])).unwrap().id;
    game.scene.enlist(ally);
    let touch = Command::Step(pos([0, -1]));
    obey(&mut game, &[EAST, EAST, EAST, EAST, touch]);
    let figures = |game: &Game<Copies>| Vec::from_iter(game.scene.floor.crowd.iter().map(|it| (it.side, it.rank, it.body.full, it.body.all_states().count())));
    assert_eq!(figures(&game), [(Side::Ally, 2, 20, 1)]);
    game.scene.hurt(Who::Creature(ally), 99, None, "");
    assert_eq!(figures(&game), []);
    obey(&mut game, &[touch, touch]);
    assert_eq!(figures(&game), [(Side::Ally, 2, 20, 1)]);
    sketch::assert_drawn(&game.scene.floor.level, "####W#### #<......# #########");
}

/// A hall of the built-in dungeon, 21 by 9, with a tile all over its floor.
fn built_in_hall(ground: &str) -> Level {
    let pack = Source::builtin("dungeon").unwrap();
    let content = Content::load(&pack, &[Source::from_text("mod", "[patch.player]\nheals_in = 0")]).unwrap();
    let tile = |name| content.tiles.id(name).unwrap();
    let size = crate::grid::Size::new(23, 11);
    let mut terrain = crate::level::Terrain::new(&content, size, tile("wall"));
    for at in terrain.interior().cells() {
        terrain.put(at, &[tile("floor"), tile(ground)], crate::level::Origin::Rock);
    }
    let mut level = sketch::level("### #<# ###");
    level.terrain = terrain;
    level.up = pos([1, 5]);
    level
}

/// For each of some turns after a flask is thrown into the middle of that hall: how many cells have a tile.
fn after_throwing(flask: &str, ground: &str, counted: &str, turns: usize) -> Vec<usize> {
    let mut game = holding(built_in_hall(ground), &[flask]);
    game.scene.player.ward = Ward::Harm;
    let tile = game.scene.content().tiles.id(counted).unwrap();
    let throw = Command::Throw(game.scene.player.pack.len() - 1, pos([11, 5]));
    let commands = [throw].into_iter().chain(std::iter::repeat(Command::Rest));
    Vec::from_iter(commands.take(turns).map(|command| {
        obey(&mut game, &[command]);
        game.scene.floor.level.terrain.holding(tile).count()
    }))
}

#[test]
fn the_built_in_fire_sweeps_a_meadow_and_its_gas_fills_a_room() {
    let flames = after_throwing("fire_flask", "floor", "fire", 8);
    let hay = after_throwing("fire_flask", "dry_grass", "dry_grass", 20);
    let grass = after_throwing("fire_flask", "grass", "grass", 40);
    let gas = after_throwing("choking_flask", "floor", "choking_gas", 50);
    let told = format!("flames {flames:?}\nhay {hay:?}\ngrass {grass:?}\ngas {gas:?}");
    assert!(flames[1] >= 20 && flames[7] == 0, "{told}");
    assert!(hay[19] == 0 && grass[39] < 20, "{told}");
    assert!(gas[3] >= 60 && gas[15] >= 100 && gas[49] == 0, "{told}");
}

#[test]
fn each_built_in_rune_changes_a_fight() {
    let hall = built_in_hall("floor");
    let content = hall.content().clone();
    let fight = |slot: usize, rune| {
        let mut level = hall.clone();
        let ogre = content.monsters.id("ogre").unwrap();
        level.monsters.extend((1..10).flat_map(|y| (4..9).map(move |x| Monster::lone(ogre, pos([x, y])))));
        let mut game = play(level, "");
        let player = &mut game.scene.player;
        (player.body.full, player.body.health) = (100_000, 50_000);
        player.pack[slot].goods.rune = rune;
        player.refit(&content);
        for _ in 0..400 {
            let blow = parry(&game.scene).unwrap_or(EAST);
            obey(&mut game, &[blow]);
        }
        let player = game.scene.player;
        (player.body.health, player.kills, player.body.all_states().count())
    };
    assert!(content.runes.iter().len() >= 20);
    let kit = play(hall.clone(), "").scene.player.pack;
    let slot_of = |category| kit.iter().position(|thing| content[thing.goods.kind].category == category).unwrap();
    for (id, rune) in content.runes.iter() {
        let slot = slot_of(rune.categories[0]);
        assert_ne!(fight(slot, Some(id)), fight(slot, None), "{}", rune.key());
    }
}
