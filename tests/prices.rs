//! Items that must be paid for.

mod common;

use common::try_frozen;
use undercroft::content::Problems;
use undercroft::sim::{Command, Game};
use undercroft::{Content, Dungeon, Pos};

/// A first level with one tonic on the floor and one on a stand, at 30 coins each.
fn shop(coins: i32, changes: &str) -> Result<Content, Problems> {
    try_frozen(&format!(
        "patch.pack.money = 'coin'
        patch.player.kit = {{ coin = {coins}, dart = 5 }}
        item.coin = {{ category = 'food', value = 1, weight = 0 }}
        loot.tonics.items = {{ tonic = 1 }}
        remove.supply = ['common', 'pockets']
        [profile.shop]
        like = 'plain'
        depth = 1
        required = true
        map = '''\n#######\n<.fs..#\n#.....>\n#######'''
        parts.rug = {{ mark = 'f', loot = 'tonics', price = 30 }}
        parts.shelf = {{ mark = 's', tile = 'plinth', loot = 'tonics', price = 30 }}
        {changes}"
    ))
}

const EAST: Command = Command::Step(Pos::new(1, 0));

/// A game in which the player stands on the first tonic, and beside the second.
fn game(content: &Content) -> Game<Dungeon> {
    let mut game = Dungeon::new(content, 1).play().unwrap();
    assert!(game.play(EAST).unwrap());
    game
}

fn tonics(game: &Game<Dungeon>) -> i32 {
    let tonic = game.scene().content().items.id("tonic");
    let held = game.scene().player.pack.iter().filter(|thing| Some(thing.goods.kind) == tonic);
    held.map(|thing| thing.goods.quantity).sum()
}

#[test]
fn a_ware_is_had_only_by_buying_it_and_only_with_enough_money() {
    let content = shop(70, "").unwrap();
    let mut game = game(&content);
    let here = game.scene().here();
    assert!(!game.play(Command::Take).unwrap() && !game.play(EAST).unwrap());
    assert!(!game.play(Command::Buy(here + Pos::new(0, 1))).unwrap());
    assert_eq!((tonics(&game), game.scene().player.money(&content)), (0, 70));

    for command in [Command::Take, EAST] {
        let offer = game.scene().offer(command).unwrap();
        assert_eq!(offer.label.name(&content), "tonic for 30 coin");
        assert!(game.play(Command::Buy(offer.at)).unwrap());
    }
    assert_eq!((tonics(&game), game.scene().player.money(&content)), (2, 10));
    assert!(game.scene().player.pack.iter().all(|thing| thing.goods.price == 0));
}

#[test]
fn the_last_coin_can_be_spent_and_no_more() {
    let content = shop(30, "").unwrap();
    let mut game = game(&content);
    let here = game.scene().here();
    assert!(game.play(Command::Buy(here)).unwrap());
    assert_eq!(game.scene().offer(EAST), None);
    assert!(!game.play(Command::Buy(here + Pos::new(1, 0))).unwrap());
    assert_eq!((tonics(&game), game.scene().player.money(&content)), (1, 0));
}

#[test]
fn a_ware_cannot_be_bought_from_afar_and_the_walkthrough_buys_nothing() {
    let content = shop(70, "").unwrap();
    let mut game = Dungeon::new(&content, 1).play().unwrap();
    let here = game.scene().here();
    for steps in [1, 2, 1000] {
        assert!(!game.play(Command::Buy(here + Pos::new(steps, 0))).unwrap());
    }
    let level = Dungeon::new(&content, 1).level(1).unwrap();
    assert!(common::play(&level).iter().all(|step| step.item.is_none()));
}

#[cfg(feature = "tmx")]
#[test]
fn a_price_is_kept_in_a_map_for_tiled() {
    let level = Dungeon::new(&shop(1, "").unwrap(), 1).level(1).unwrap();
    let map = undercroft::export::tmx(&level, "tiles.png").unwrap();
    let read = undercroft::export::read_tmx("level.tmx", &map).unwrap();
    assert_eq!(Vec::from_iter(read.items.iter().map(|item| item.goods.price)), [30, 30]);
}

#[test]
fn nothing_that_may_be_needed_can_have_a_price() {
    let refusal = |changes| shop(1, changes).unwrap_err().to_string();
    let waits = "rules.thanks = { when.taken_from = 'rug', then = [{ say = 'Thank you.' }] }";
    assert!(refusal(waits).contains("the player may have no money"));
    assert!(refusal("[patch.loot.tonics]\nitems = { key = 1 }").contains("`key` is vital"));
    assert!(
        refusal("[patch.machine.niche]\nparts.shelf.price = 5").contains("only loot can be sold")
    );
    assert!(refusal("[patch.machine.vault]\nparts.prizes.price = 5").contains("one of a choice"));
    let penniless = try_frozen("patch.machine.vault.parts.prizes.price = 5").unwrap_err();
    assert!(penniless.to_string().contains("no money to pay it in"));
}
