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
