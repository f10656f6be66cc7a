//! Whole games of the built-in packs, played by the bot.

use undercroft::bot::Bot;
use undercroft::sim::{Command, Ending, Game, Ward};
use undercroft::{Content, Dungeon, Source};

fn start(content: &Content, seed: u64, ward: Ward) -> Game<Dungeon> {
    let mut game = Dungeon::new(content, seed).play().unwrap();
    game.scene_mut().player.ward = ward;
    game
}

#[test]
fn the_bot_never_stalls_and_unharmed_it_wins() {
    for content in Source::builtin_names().map(|name| Content::builtin(name).unwrap()) {
        for (seed, ward) in
            (1..=6).map(|seed| (seed, if seed <= 2 { Ward::Harm } else { Ward::None }))
        {
            let mut game = start(&content, seed, ward);
            assert_eq!(
                Bot::play(&mut game, |_, _| ()),
                Ok(()),
                "seed {seed}, depth {}",
                game.depth()
            );
            assert!(ward == Ward::None || game.scene().ending == Some(Ending::Won), "seed {seed}");
        }
    }
}

#[test]
fn the_bot_walks_away_from_foes_that_hatch_again_without_end() {
    let mut game = start(&Content::builtin("dungeon").unwrap(), 105, Ward::Harm);
    assert_eq!(Bot::play(&mut game, |_, _| ()), Ok(()));
}

#[test]
fn the_bot_does_not_fetch_again_the_loot_that_it_has_discarded() {
    let (mut game, mut drops) = (start(&Content::builtin("dungeon").unwrap(), 73, Ward::Harm), 0);
    Bot::play(&mut game, |_, command| drops += u32::from(matches!(command, Command::Drop(_))))
        .unwrap();
    assert!((1..200).contains(&drops), "{drops}");
}

#[test]
fn however_a_seed_is_played_it_meets_the_same_levels_and_loot() {
    let content = Content::builtin("station").unwrap();
    let met = |ward| {
        let (mut game, mut met) = (start(&content, 7, ward), Vec::new());
        let _ = Bot::play(&mut game, |game, _| {
            let level = &game.scene().floor.level;
            if usize::from(level.depth) == met.len() + 1 {
                met.push((
                    level.items.clone(),
                    level.monsters.clone(),
                    level.wires.clone(),
                    level.up,
                    level.down,
                ));
            }
        });
        (met, game.scene().turn)
    };
    let ((careful, turns), (carefree, other_turns)) = (met(Ward::Harm), met(Ward::Monsters));
    assert!(turns != other_turns && careful.len() == 8);
    assert_eq!(careful, carefree);
}

#[test]
fn a_bot_that_delves_sees_the_last_depth_and_then_wins() {
    let mut game = start(&Content::builtin("dungeon").unwrap(), 3, Ward::Harm);
    assert_eq!(Bot::delving().play_on(&mut game, |_, _| ()), Ok(()));
    assert_eq!((game.scene().player.deepest, &game.scene().ending), (40, &Some(Ending::Won)));
}

#[test]
fn looks_and_wanderers_change_no_level_and_curses_and_runes_no_kind_of_loot() {
    let with = |changes: &str| {
        let mods = [Source::from_text("mod.toml", changes)];
        Content::load(&Source::builtin("dungeon").unwrap(), &mods).unwrap()
    };
    let usual = with("");
    let known = with("[patch.category.potion]\nlooks = []\n[patch.combat.wanderers]\nevery = 9");
    let plain = with("[patch.category.weapon]\nrunic = 0\ncurse.chance = 0");
    for (seed, depth) in (1..=20).map(|seed| (seed, seed as u8)) {
        let [usual, known, plain] =
            [&usual, &known, &plain].map(|it| Dungeon::new(it, seed).level(depth).unwrap());
        assert_eq!((&usual.items, &usual.monsters), (&known.items, &known.monsters));
        assert_eq!(usual.to_string(), known.to_string());
        let kinds = |level: &undercroft::Level| {
            let mut kinds = Vec::from_iter(level.items.iter().map(|item| item.goods.kind));
            kinds.sort();
            kinds
        };
        assert_eq!(kinds(&usual), kinds(&plain));
    }
}
