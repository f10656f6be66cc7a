//! The game on drawn levels.

use super::*;
use crate::content::Cue;
use crate::grid::Pos;
use crate::level::sketch::{self, assert_drawn, level, on, pos};
use crate::level::{Act, Level, Monster, Trigger, MachineId, WireId};
use std::convert::Infallible;

/// The same level at every depth.
#[derive(Clone)]
pub(super) struct Copies(Level);

impl LevelSource for Copies {
    type Error = Infallible;
    fn level(&self, depth: u8) -> Result<Option<Level>, Infallible> {
        Ok(Some(Level { depth, ..self.0.clone() }))
    }
}

/// Starts at depth 2, and plays steps as vi keys, `s` to search, `g` to take and `z` to rest. With the
/// first item, `a` applies, `e` equips, and `t` and `p` throw and point far to the east.
pub(super) fn play(level: Level, keys: &str) -> Game<Copies> {
    let mut game = Game::new(Copies(level.clone()), level);
    for key in keys.chars() {
        let east = game.scene.here() + Pos::new(20, 0);
        let Ok(_) = game.play(match key {
            's' => Command::Search,
            'g' => Command::Take,
            'a' => Command::Apply(0),
            'e' => Command::Equip(0),
            't' => Command::Throw(0, east),
            'p' => Command::Zap(0, east),
            'z' => Command::Rest,
            _ => Command::Step(Pos::STEPS["kljhunby".find(key).unwrap()]),
        });
    }
    game
}

pub(super) fn place(game: &Game<Copies>) -> (u8, [i32; 2]) {
    (game.depth(), [game.scene.here().x, game.scene.here().y])
}

/// A drawn level whose rat (`r`) has these fields, with more changes to the pack.
pub(super) fn with_rat(fields: &str, changes: &str, picture: &str) -> Level {
    sketch::level_of(&sketch::content(&format!("{changes}\n[patch.monster.rat]\n{fields}")), picture)
}

/// The column and the health of each creature.
pub(super) fn crowd(game: &Game<Copies>) -> Vec<[i32; 2]> {
    game.scene.floor.crowd.iter().map(|it| [it.body.at.x, it.body.health]).collect()
}

fn health(game: &Game<Copies>) -> i32 {
    game.scene.player.body.health
}

const HALL: &str = "############ #<......r..# ############";

#[test]
fn no_step_enters_a_wall_or_cuts_its_corner() {
    let game = play(level("##### #<.## ###.# #####"), "knl");
    assert_eq!((place(&game), game.scene.turn), ((2, [2, 1]), 0));
    assert_eq!(place(&play(level("##### #<.~# ##~.# #####"), "n")), (2, [3, 2]));
}

#[test]
fn a_door_hides_what_is_behind_it_and_what_was_seen_is_remembered() {
    let knowledge = |keys| {
        let floor = play(level("####### #<.+..# #######"), keys).scene.floor;
        (floor.sight.has(pos([5, 1])), floor.memory[pos([5, 1])].is_some())
    };
    assert_eq!(["", "l", "lh"].map(knowledge), [(false, false), (true, true), (false, true)]);
}

#[test]
fn a_search_turns_a_secret_door_into_a_door() {
    let hall = || level("####### #<.S..# #######");
    assert_eq!([place(&play(hall(), "ll")), place(&play(hall(), "sll"))], [(2, [2, 1]), (2, [4, 1])]);
}

#[test]
fn stairs_lead_to_the_other_stairs_and_a_level_stays_as_it_was_left() {
    let hall = || level("###### #<..># ##S### ######");
    assert_eq!(place(&play(hall(), "sll")), (3, [2, 1]));
    let game = play(hall(), "sllh");
    assert_eq!(place(&game), (2, [3, 1]));
    assert_drawn(&game.scene.floor.level, "###### #<..># ##+### ######");
    assert_eq!(play(hall(), "hhhhh").depth(), 1);
}

#[test]
fn fire_runs_through_fuel_burns_bridges_and_goes_out() {
    let lit = || level("########## #<.,,B=.,# ##########").wired(on(Cue::Bumped, [2, 0]), vec![Act::Ignite(vec![pos([3, 1])])]);
    assert_drawn(&play(lit(), "kz").scene.floor.level, "########## #<.▲▲B=.,# ##########");
    let after = play(lit(), "kzzzzzzzzz").scene;
    assert_drawn(&after.floor.level, "########## #<....:.,# ##########");
    assert!(!after.floor.is_restless() && after.player.body.health == 30);
    assert!(play(lit(), "kl").scene.player.body.health < 30);
}

#[test]
fn gas_drifts_up_to_a_door_harms_and_thins_away() {
    let vented = |keys| {
        let level = level("######### #<....+.# #########");
        let tile = level.content().tiles.id("fumes").unwrap();
        play(level.wired(on(Cue::Bumped, [2, 0]), vec![Act::Gas { tile, volume: 12, cells: vec![pos([4, 1])] }]), keys).scene
    };
    assert_drawn(&vented("kzz").floor.level, "######### #░░░░░+.# #########");
    assert!(vented("kzz").player.body.health < 30);
    assert!(!vented(&format!("k{}", "z".repeat(90))).floor.is_restless());
}

#[test]
fn gas_that_burns_goes_up_all_at_once() {
    let content = sketch::content("[patch.tile.fumes]\nburns = { chance = 100, turns = 1 }");
    let (tile, level) = (content.tiles.id("fumes").unwrap(), sketch::level_of(&content, "########### #<.+.....!# ###########"));
    let level = level.wired(on(Cue::Bumped, [2, 0]), vec![Act::Gas { tile, volume: 30, cells: vec![pos([6, 1])] }]);
    assert_drawn(&play(level, "kzz").scene.floor.level, "########### #<.+▲▲▲▲▲▲# ###########");
}

#[test]
fn one_who_waits_does_not_wait_in_gas_that_could_burn() {
    let content = sketch::content("[patch.tile.fumes]\nharm = 0\nburns = { chance = 100, turns = 1 }");
    let (tile, level) = (content.tiles.id("fumes").unwrap(), sketch::level_of(&content, "######## #<..+..# ########"));
    let level = level.wired(on(Cue::Bumped, [2, 0]), vec![Act::Gas { tile, volume: 12, cells: vec![pos([2, 1])] }]);
    let waits = |keys| shelter(&play(level.clone(), keys).scene, RouteOptions::default());
    assert_eq!([waits(""), waits("k")], [Command::Rest, Command::Step(pos([1, 0]))]);
}

#[test]
fn a_potion_gives_a_way_over_lava_but_exploring_does_not_take_it() {
    let potion = "[state.cool]\nis = ['fireproof']\n[patch.item.tonic]\napplied = [{ give = { state = 'cool', turns = 50 } }]\n[patch.player]\nkit = { tonic = 1 }";
    let scene = play(with_rat("", potion, "######### #<.!!.+.# #########"), "a").scene;
    assert!(scene.route(RouteOptions::KNOWN, |at| at == pos([6, 1])).is_some());
    assert_eq!(scene.explore(RouteOptions::KNOWN, |_, _| true), None);
}

#[test]
fn a_way_over_a_hazard_lasts_as_long_as_the_state_that_spares_one_from_it() {
    let has_way = |cool, aloft, hazard| {
        let potion = format!("[state]\ncool.is = ['fireproof']\naloft.is = ['flying']\n[patch.player]\nkit = {{ tonic = 1 }}
            [patch.item.tonic]\napplied = [{{ give = {{ state = 'cool', turns = {cool} }} }}, {{ give = {{ state = 'aloft', turns = {aloft} }} }}]");
        let scene = play(with_rat("", &potion, &"########## #<.?????.# ##########".replace('?', hazard)), "a").scene;
        scene.route(RouteOptions::default(), |at| at == pos([8, 1])).is_some()
    };
    assert_eq!([has_way(3, 20, ":"), has_way(20, 3, ":"), has_way(20, 3, "!"), has_way(3, 3, "!")], [true, false, true, false]);
}

#[test]
fn a_fire_is_waited_out_on_the_nearest_bare_cell() {
    let hall = level("############ #<.,,.,,,,.# ############").wired(on(Cue::Entered, [4, 1]), vec![Act::Ignite(vec![pos([7, 1])])]).owned();
    let waits = |keys| shelter(&play(hall.clone(), keys).scene, RouteOptions::default());
    assert_eq!([waits("ll"), waits("lll")], [Command::Step(pos([1, 0])), Command::Rest]);
}

#[test]
fn one_who_waits_does_not_wait_where_sparks_are_due() {
    let hall = level("######### #<......# #########").wired(on(Cue::Entered, [3, 1]), vec![]);
    let hall = hall.wired(Trigger::After { wire: WireId(0), turns: 3 }, vec![Act::Ignite(vec![pos([2, 1]), pos([3, 1])])]);
    assert_eq!(shelter(&play(hall, "l").scene, RouteOptions::default()), Command::Step(pos([1, 0])));
}

#[test]
fn gear_that_is_proof_against_lava_gives_a_way_out_of_it_but_none_into_it() {
    let charm = "[state.cool]\nis = ['fireproof']\n[patch.category.key]\nslots = 1\n[patch.item.key]\nstates = ['cool']\n[patch.player]\nkit = { key = 1 }";
    let has_way = |keys| play(with_rat("", charm, "######## #<.!!!.# ########"), keys).scene.route(RouteOptions::default(), |at| at == pos([6, 1])).is_some();
    assert_eq!([has_way(""), has_way("l")], [false, true]);
}

#[test]
fn a_route_that_is_told_of_puzzles_knows_no_other_cell_that_is_unseen() {
    let has_way = |level: Level| [Knows::Seen, Knows::Puzzles, Knows::All].map(|knows| {
        play(level.clone(), "").scene.route(RouteOptions { knows, ..RouteOptions::default() }, |at| at == pos([5, 1])).is_some()
    });
    let hall = level("####### #<.+..# #######");
    assert_eq!([has_way(hall.clone()), has_way(hall.owned())], [[false, false, true], [false, true, true]]);
}

#[test]
fn a_chasm_drops_all_but_those_who_float() {
    let gulf = || level("######## #<.:..># ########").with_prop("wings", [2, 1]);
    let fallen = play(gulf(), "l");
    assert_eq!((fallen.depth(), fallen.scene.player.body.health), (3, 27));
    assert_eq!(place(&play(gulf(), "gal")), (2, [3, 1]));
    assert_eq!(play(gulf(), &format!("gal{}", "z".repeat(60))).depth(), 3);
}

#[test]
fn a_fall_never_ends_in_a_locked_vault() {
    let mut game = play(level("######### #<.k.G..# ##>###### #########").keyed([3, 1], [5, 1]), "");
    game.scene.land_from_a_fall(pos([7, 1]));
    assert_eq!(place(&game), (2, [4, 1]));
}

#[test]
fn a_key_thrown_into_lava_or_onto_a_ledge_comes_back_and_other_things_do_not() {
    for (far, item, left) in [('!', 'k', 1), ('.', 'k', 1), ('!', '¡', 0)] {
        let floor = play(level(&format!("####### #<.{item}:{far}# #######")), "lt").scene.floor;
        assert_eq!(floor.things.iter().map(|(at, _)| *at).collect::<Vec<_>>(), vec![pos([2, 1]); left]);
    }
}

#[test]
fn a_gate_takes_only_its_own_key() {
    let gates = || level("######## #<.kG.k# ###G#### ########").keyed([3, 1], [4, 1]).keyed([6, 1], [3, 2]);
    assert_drawn(&play(gates(), "ljl").scene.floor.level, "######## #<.....# ###G#### ########");
}

#[test]
fn lava_kills_and_the_dead_stay_put() {
    let game = play(level("###### #<.!.# ######"), "lzll");
    assert!(game.scene.ending == Some(Ending::Died("lava".into())) && place(&game) == (2, [3, 1]));
}

#[test]
fn a_wall_that_rises_under_the_player_shoves_them_aside() {
    let closing = level("###### #<...# ######").changing(Cue::Entered, [4, 1], "wall", &[[4, 1]], 0);
    assert_eq!(place(&play(closing, "ll")), (2, [3, 1]));
}

#[test]
fn behaviours_decide_where_a_monster_goes() {
    let column = |does: &str, keys| crowd(&play(with_rat(&format!("does = [{does}]\nhealth = 9"), "", HALL), keys))[0][0];
    assert_eq!([column("", "zzz"), column("'hunts'", "zzz"), column("'hunts', 'stands'", "zzz")], [8, 5, 8]);
    assert_eq!([column("'keeps_away'", "llll"), column("'hunts', 'lurks'", "zzz")], [9, 8]);
    assert_ne!(column("'wanders', 'lurks'", "z"), 8);
}

#[test]
fn speed_gives_more_moves_or_fewer() {
    let column = |speed, changes| crowd(&play(with_rat(&format!("does = ['hunts']\nspeed = {speed}"), changes, HALL), "zz"))[0][0];
    let hasted = "[state.quick]\nspeed = 100\n[patch.category.key]\nslots = 1\n[patch.item.key]\nstates = ['quick']\n[patch.player]\nkit = { key = 1 }";
    assert_eq!([column(50, ""), column(200, ""), column(100, hasted)], [7, 4, 7]);
}

#[test]
fn blows_are_traded_until_one_dies_and_a_sleeper_is_hit_harder() {
    let duel = |does: &str, keys| {
        let combat = "[combat]\nsneak = 200\nsleeper_notices = 0\n[patch.player]\ndamage = 2\nheals_in = 0";
        play(with_rat(&format!("health = 7\ndamage = 4\ndoes = [{does}]"), combat, "##### #<.r# #####"), keys)
    };
    assert_eq!((crowd(&duel("", "zl")), health(&duel("", "zl"))), (vec![[3, 5]], 22));
    assert_eq!(crowd(&duel("'sleeps'", "zl")), [[3, 1]]);
    assert_eq!((crowd(&duel("", "zllll")).len(), duel("", "zllll").scene.player.kills), (0, 1));
    assert_eq!(duel("", "zzzzzzzz").scene.ending, Some(Ending::Died("rat".into())));
}

#[test]
fn armor_turns_blows_and_gear_too_heavy_does_less() {
    let gear = "[combat]\nenchantment = 10\ntoo_heavy = 2\n[patch.category.weapon]\nslots = 1\n[patch.player]\nkit = { dart = 1 }\nhealth = 9000\nheals_in = 0";
    let fight = |fields: &str, keys: &str| play(with_rat("health = 100\ndamage = 1", &format!("{gear}\n[patch.item.dart]\n{fields}"), "##### #<.r# #####"), keys);
    assert!((85..115).contains(&(9000 - health(&fight("defence = 300", &"z".repeat(400))))));
    assert_eq!(["damage = 10", "damage = 10\nstrength = 2"].map(|fields| crowd(&fight(fields, "zl"))[0][1]).map(|left| left >= 94), [false, true]);
}

#[test]
fn a_shot_needs_a_clear_line_and_waits_its_turn() {
    let archer = "casts = [{ does = 'spits', range = 9, every = 3, then = [{ harm = 2 }] }]";
    let after = |picture| health(&play(with_rat(archer, "[patch.player]\nheals_in = 0", picture), "zzzz"));
    assert_eq!([after(HALL), after("########## #<..W...r# ##########")], [26, 30]);
}

#[test]
fn a_thief_runs_with_one_of_a_stack_and_drops_it_when_caught() {
    let thief = || with_rat("damage = 0\non.hit = ['steal']\ndoes = ['hunts']", "[patch.player]\nkit = { tonic = 3 }\ndamage = 9", "######### #<.r....# #########");
    let tonics = |game: &Game<Copies>| game.scene.player.pack.iter().map(|it| it.goods.quantity).collect::<Vec<_>>();
    let robbed = play(thief(), "zzzz");
    assert!(tonics(&robbed) == [2] && crowd(&robbed)[0][0] > 4);
    assert_eq!(tonics(&play(thief(), "zzzzlllllll")), [3]);
}

#[test]
fn a_key_that_its_bearer_takes_into_lava_comes_back() {
    let staff = "[patch.item.tonic]\nzapped = [{ shove = 9 }]\n[patch.player]\nkit = { tonic = 1 }";
    let mut level = with_rat("", staff, "######## #<.r.!!# ########").with_prop("key", [3, 1]);
    level.items[0].carrier = Some(crate::level::MonsterId(0));
    let floor = play(level, "pz").scene.floor;
    assert_eq!((floor.crowd.iter().len(), floor.things[0].0), (0, pos([4, 1])));
}

#[test]
fn a_pull_stops_at_the_brink_of_a_pit() {
    let staff = "[patch.item.tonic]\nzapped = [{ shove = -3 }]\n[patch.player]\nkit = { tonic = 1 }";
    let level = with_rat("health = 99\ndoes = []", staff, "######## #<:..r># ########");
    assert_eq!(crowd(&play(level, "p")), [[3, 99]]);
}

#[test]
fn terrain_has_its_way_with_monsters_too() {
    let shoved = |picture, fields| crowd(&play(with_rat(fields, "[patch.item.tonic]\nzapped = [{ shove = 1 }]\n[patch.player]\nkit = { tonic = 1 }", picture), "p"));
    assert!(shoved("####### #<.r:># #######", "health = 99").is_empty());
    assert_eq!(shoved("####### #<.r!># #######", "health = 99"), [[4, 79]]);
    assert_eq!(shoved("####### #<.r:># #######", "moves = 'flies'\ncarries = false"), [[4, 1]]);
}

#[test]
fn a_freed_captive_fights_for_the_player_and_follows_down_the_stairs() {
    let mut level = with_rat("damage = 5", "[patch.monster.ogre]\ndoes = ['hunts']", "########## #<.r....O# ##>####### ##########");
    level.monsters[0].captive = true;
    let game = play(level.clone(), "lzzzzzzz");
    assert_eq!(game.scene.floor.crowd.iter().map(|it| it.side).collect::<Vec<_>>(), [Side::Ally]);
    assert_eq!(play(level, "lj").scene.floor.crowd.iter().filter(|it| it.side == Side::Ally).count(), 1);
}

#[test]
fn a_gate_opens_when_the_last_of_its_guards_falls() {
    let mut level = level("######## #<.rrG.# ########").changing(Cue::Defeated, [3, 1], "floor", &[[5, 1]], 0);
    level.monsters.iter_mut().for_each(|guard| guard.post = Some(pos([3, 1])));
    assert_drawn(&play(level.clone(), "ll").scene.floor.level, "######## #<...G.# ########");
    assert_drawn(&play(level, "lll").scene.floor.level, "######## #<.....# ########");
}

#[test]
fn a_guardian_steps_only_at_a_glyph_and_a_blow_sends_it_home() {
    let gauntlet = || {
        let mut level = with_rat("does = ['marches']\ncarries = false", "", "######## #<....r# ########");
        level = level.wired(on(Cue::Entered, [3, 1]), vec![Act::March(vec![pos([6, 1])])]).owned();
        (level.wires[0].repeats, level.monsters[0].machine) = (true, Some(MachineId(0)));
        level
    };
    assert_eq!(["zz", "l", "lhl", "lhll"].map(|keys| crowd(&play(gauntlet(), keys))[0][0]), [6, 5, 4, 6]);
    let mut crowded = gauntlet();
    let ogre = crowded.content().monsters.id("ogre").unwrap();
    crowded.monsters.push(Monster::lone(ogre, pos([5, 1])));
    assert_eq!(crowd(&play(crowded, "l")).iter().map(|it| it[0]).collect::<Vec<_>>(), [5, 6]);
}

#[test]
fn monsters_split_summon_and_burst() {
    let struck = |fields: &str| play(with_rat(fields, "[patch.player]\nheals_in = 0", "######## #<.r...# ########"), "l");
    assert_eq!(crowd(&struck("health = 9\ndoes = ['hunts']\non.hurt = ['split']")), [[3, 4], [4, 4]]);
    assert_eq!(crowd(&struck("on.death = [{ summon = { monster = 'ogre', count = 2 } }]")).len(), 2);
    assert_eq!(health(&struck("on.death = [{ burst = { radius = 2, then = [{ harm = 7 }] } }]")), 23);
}

#[test]
fn hunger_kills_unless_the_player_eats() {
    let fast = |keys: &str| play(with_rat("", "[hunger]\nfull = 20\n[patch.player]\nkit = { bread = 1 }", "#### #<.# ####"), keys).scene;
    assert_eq!(fast(&"z".repeat(50)).ending, Some(Ending::Died("hunger".into())));
    assert!(fast(&format!("{0}a{0}", "z".repeat(25))).ending.is_none());
}

#[test]
fn a_staff_spends_charges_and_gets_them_back() {
    let staff = "[patch.item.tonic]\nzapped = [{ harm = 5 }]\ncharges = { count = 2, every = 10 }\n[patch.player]\nkit = { tonic = 1 }";
    let left = |keys: &str| crowd(&play(with_rat("health = 99", staff, HALL), keys))[0][1];
    assert_eq!([left("ppp"), left("ppzzzzzzzzzpp")], [89, 84]);
}

#[test]
fn darkness_hides_all_but_what_a_lamp_shows() {
    let sees = |changes: &str| {
        let scene = play(with_rat("", &format!("[patch.profile.plain]\ngloom = 2\n{changes}"), "############# #<........rL# #############"), "").scene;
        (scene.floor.sight.has(pos([5, 1])), scene.foes_in_view().len())
    };
    assert_eq!([sees(""), sees("[patch.tile.lever]\nlight = { color = '#ffffff', radius = 1 }")], [(true, 0), (true, 1)]);
}

#[test]
fn the_first_stairs_lead_out_only_with_the_goal() {
    let climb = |keys| play(Level { depth: 1, ..with_rat("", "[patch.pack]\ngoal = 'key'\n[remove]\nmachine = ['vault']\nquota = ['vaults']\n[score]\nvictory = 50\ndepth = 3", "###### #<.k># ######") }, keys).scene;
    assert_eq!((climb("h").ending, climb("lhh").ending, climb("lhh").score()), (None, Some(Ending::Won), 53));
}

#[test]
fn a_leap_never_ends_where_there_is_no_way_back() {
    let leap = |picture| place(&play(with_rat("", "[patch.item.tonic]\nzapped = ['leap']\n[patch.player]\nkit = { tonic = 1 }", picture), "p")).1;
    assert_eq!([leap("####### #<.!!.# ##....# #######"), leap("####### #<.!!.# #######")], [[5, 1], [2, 1]]);
}

fn last_message(game: &Game<Copies>) -> &Message {
    game.scene.messages.back().unwrap()
}

#[test]
fn keys_of_one_name_are_told_apart_and_so_is_one_from_another_depth() {
    let hall = || {
        let hall = level("######## #<....># ##G#G### ##.#.### ########");
        hall.with_prop("key", [3, 1]).with_prop("key", [5, 1]).keyed([3, 1], [2, 2]).keyed([5, 1], [4, 2])
    };
    let game = play(hall(), "llj");
    let told: Vec<_> = game.scene.news(0).map(|message| &**message).collect();
    assert_eq!(told, ["You take the key no. 1.", "The gate needs the key no. 2."]);

    let below = play(hall(), "llllj");
    let names = below.scene.player.pack.iter().map(|thing| below.scene.label(thing).name(below.scene.content()));
    assert_eq!(Vec::from_iter(names), ["key of depth 2"; 2]);
    assert_eq!(&**last_message(&below), "The gate needs the key no. 1.");

    let lone = level("###### #<..># ##G### ##.### ######").with_prop("key", [4, 3]).keyed([4, 3], [2, 2]);
    assert_eq!(&**last_message(&play(lone, "j")), "The gate needs the key.");
}

#[test]
fn a_message_holds_its_event_and_names_only_what_the_player_can_tell() {
    let killed = |changes| {
        let game = play(with_rat("health = 1", changes, "###### #<.r.# ######"), "l");
        last_message(&game).clone()
    };
    let seen = killed("[patch.player]\naccuracy = 10000");
    assert!(matches!(seen.event, GameEvent::Creature(Actor::Seen { .. }, CreatureEvent::Killed)));
    assert_eq!(seen.to_string(), "You kill the rat.");
    let unseen = GameEvent::Creature(Actor::Unseen, CreatureEvent::Struck(Actor::Player, BlowResult::Hit));
    assert_eq!(unseen.words(&sketch::content("")), "Something hits you.");
}

#[test]
fn repeating_wires_that_fork_and_join_do_work_in_step_with_their_number() {
    const JOINS: usize = 20;
    let mut hall = level(HALL).wired(on(Cue::Entered, [3, 1]), Vec::new());
    for join in 0..JOINS {
        let cause = WireId(3 * join);
        hall = hall.wired(Trigger::After { wire: cause, turns: 1 }, Vec::new());
        hall = hall.wired(Trigger::After { wire: cause, turns: 2 }, Vec::new());
        hall = hall.wired(Trigger::All { wires: vec![WireId(cause.0 + 1), WireId(cause.0 + 2)] }, Vec::new());
    }
    hall.wires.iter_mut().for_each(|wire| wire.repeats = true);
    let mut game = play(hall, "lhlhlhlhlhlh");
    let mut most = 0;
    for _ in 0..3 * JOINS {
        let Ok(_) = game.play(Command::Rest);
        most = most.max(game.scene.floor.agenda.len());
    }
    assert!(game.scene.floor.fired.iter().all(|&fired| fired));
    assert!((1..=4 * JOINS).contains(&most), "{most}");
}

#[test]
fn late_changes_wait_in_bounded_numbers_and_a_machines_own_still_come() {
    let slime = "[spread.slime]\ntile = 'grass'\nchance = 200\nfalloff = 5\n[patch.player]\nhealth = 100000";
    let rat = "does = ['wanders']\non.step = [{ pour = { spread = 'slime', delay = 1000 } }]";
    let hall = with_rat(rat, slime, "################ #<.#..........r# ################").changing(Cue::Bumped, [2, 0], "floor", &[[2, 2]], 5);
    let area = hall.size().area();
    let game = play(hall, &format!("{}kzzzzzz", "z".repeat(750)));
    assert!((60 * area..=66 * area).contains(&game.scene.bulk()), "{}", game.scene.bulk());
    assert!(!game.scene.is_solid(pos([2, 2])));
    assert!(size_of::<agenda::Task>() <= 24);
}

#[test]
fn being_fireproof_is_no_way_over_a_hot_pit() {
    let potion = "[state.cool]\nis = ['fireproof']\n[patch.item.tonic]\napplied = [{ give = { state = 'cool', turns = 50 } }]\n[patch.player]\nkit = { tonic = 1 }\n[patch.tile.chasm]\nis = ['pit', 'hot']";
    let scene = play(with_rat("", potion, "####### #<.::.# #######"), "a").scene;
    assert_eq!(scene.route(RouteOptions::default(), |at| at == pos([5, 1])), None);
}

#[test]
fn lamplight_by_patches_is_what_the_lamps_give_however_the_walls_change() {
    let content = sketch::content("[patch.tile.lava]\nlight = { color = '#ffffff', radius = 9 }");
    let (lava, wall, floor) = ["lava", "wall", "floor"].map(|name| content.tiles.id(name).unwrap()).into();
    let mut terrain = crate::level::Terrain::new(&content, crate::grid::Size::new(100, 50), floor);
    let (mut lamplight, mut rng) = (lamplight::Lamplight::new(&terrain), crate::rng::Seed(1).rng());
    for _ in 0..200 {
        let at = pos([rng.between(0, 99), rng.between(0, 49)]);
        terrain.put(at, &[[lava, wall, wall, wall][rng.below(4)]], crate::level::Origin::Play);
        lamplight.forget_around(at);
        let mut plain = crate::grid::Mask::new(terrain.size());
        for (source, light) in crate::rules::lamps(&terrain, terrain.size().rect()) {
            crate::rules::light(&terrain, source, light, |pos, _| plain.insert(pos));
        }
        assert!(*lamplight.within(&terrain, terrain.size().rect()) == plain);
    }
}
