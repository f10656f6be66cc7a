//! Machines in built levels: how many there are, and that each can be placed, proved and played.

mod common;

use common::{dungeon, frozen, levels, play, try_frozen};
use undercroft::level::{ItemId, MachineId, Trigger, WithIds};
use undercroft::mapgen::{Cause, Event};
use undercroft::sim::{Command, Game};
use undercroft::{Content, Dungeon, Error, Level, Options, proof, sabotage};

fn forcing(content: &Content, machine: &str, seed: u64) -> Dungeon {
    let options =
        Options { machine: Some(content.machines.find(machine).unwrap()), ..Options::default() };
    Dungeon::with_options(content, seed, &options).unwrap()
}

#[test]
fn every_built_in_machine_can_be_forced_proved_and_played() {
    let packs = [dungeon(""), Content::builtin("station").unwrap()];
    for (content, (id, row)) in
        packs.iter().flat_map(|pack| pack.machines.iter().map(move |row| (pack, row)))
    {
        let mut marks = row.map.iter().flat_map(|map| map.cells());
        let is_a_last_level = row.key().ends_with("_map") && marks.all(|(_, mark)| mark.0 != '>');
        for seed in 1..=7 {
            let last = content.pack.last_depth();
            let depth = if is_a_last_level { last } else { seed as u8 * (last / 10).max(1) };
            let level = forcing(content, row.key(), seed).level(depth).unwrap();
            assert!(level.machines.iter().any(|machine| machine.kind == id), "{}", row.key());
            play(&level);
        }
    }
}

#[test]
fn a_walkthrough_gets_every_key_and_one_prize_of_each_choice() {
    for level in levels(&dungeon(""), 12) {
        let steps = play(&level);
        let is_taken = |id| {
            steps.iter().any(|step| step.action == proof::Action::Take && step.item == Some(id))
        };
        for (id, item) in level.items.with_ids().filter(|(_, item)| item.machine.is_some()) {
            let is_chosen = item.choice.is_none_or(|first| first == id);
            assert_eq!(is_taken(id), is_chosen && item.goods.price == 0);
        }
    }
}

#[test]
fn runs_have_their_vaults_early_and_often_and_keys_come_in_chains() {
    let content = dungeon("");
    let vaults = |run: &Dungeon, last| {
        (1..=last).map(|depth| run.plan().page(depth).unwrap().vaults.len()).sum::<usize>()
    };
    let runs: Vec<_> = (1..=2000).map(|seed| Dungeon::new(&content, seed)).collect();
    assert!(runs.iter().all(|run| vaults(run, 3) >= 1));
    // One of each run's vaults holds the amulet, and is not counted.
    assert!(runs.iter().map(|run| vaults(run, 26) - 1).sum::<usize>() >= 7 * runs.len());
    let machines: Vec<_> = levels(&content, 40)
        .filter(|level| level.depth <= 26)
        .map(|level| level.machines.len())
        .collect();
    let mean = machines.iter().sum::<usize>() as f64 / machines.len() as f64;
    println!("machines a level: {mean:.2}");
    assert!(mean >= 3.2);
    let chain = |level: Level| {
        let keys_above = |id| {
            std::iter::successors(Some(id), |&id: &MachineId| level.machines[id].parent).filter(
                |&id| {
                    level.wires.iter().any(|wire| {
                        wire.machine == Some(id) && matches!(wire.trigger, Trigger::Key { .. })
                    })
                },
            )
        };
        (0..level.machines.len()).map(|id| keys_above(MachineId(id)).count()).max()
    };
    assert!(levels(&content, 100).filter_map(chain).any(|keys| keys >= 3));
}

#[test]
fn of_a_choose_one_vault_only_one_prize_can_be_held() {
    let level = forcing(&frozen(""), "vault", 1).level(2).unwrap();
    let prizes: Vec<_> = (0..level.items.len())
        .map(ItemId)
        .filter(|&id| level.items[id].choice == Some(ItemId(0)))
        .collect();
    let mut game = Game::new(level.clone(), level.clone());
    let held = [0, 1, 0, 1].map(|nth| {
        let at = level.items[prizes[nth]].at;
        let from = at
            .beside()
            .into_iter()
            .find(|&pos| level.footing(pos) == undercroft::Footing::Ground)
            .unwrap();
        game.scene_mut().place_player(from);
        let Ok(_) = game.play(Command::Step(at - from));
        game.scene().player.pack.iter().map(|thing| thing.origin.unwrap().1).collect::<Vec<_>>()
    });
    assert_eq!(held, [vec![prizes[0]], vec![prizes[0]], vec![], vec![prizes[1]]]);
}

#[test]
fn a_machine_unlike_any_built_in_one_needs_only_toml() {
    // Borrow the relic, put it back out of courtesy, and find a loose stone: only then does the
    // water round the real prize freeze, ring by ring.
    let content = frozen(
        r#"
        [tile]
        ice   = { like = "shallow", glyph = "*" }
        loose = { like = "wall", glyph = "?", is = ["solid", "opaque"], disguise = "wall" }

        [machine.courtesy]
        role    = "test"
        site    = "room"
        size    = "30-60"
        prepare = ["wall_in", "clear", "drain", "enlarge"]

        [machine.courtesy.parts]
        prize = { loot = "common", far_from = "entrance", clearance = 1 }
        moat  = { tile = "water", around = "prize", seals = true, least = 8 }
        relic = { tile = "plinth", item = "dart", near = "entrance" }
        stone = { tile = "loose", on = "wall", in_view_of = "relic" }

        [machine.courtesy.rules]
        back   = { when.returned_to = "relic" }
        found  = { when.found = "stone" }
        both   = { when.all = ["back", "found"], then = [{ say = "It grows cold." }] }
        freeze = { when.after = { rule = "both", turns = 3 }, then = [{ change = { part = "moat", to = "ice", pace = 1 } }] }
        "#,
    );
    for seed in 1..=30 {
        let steps = play(&forcing(&content, "courtesy", seed).level(1).unwrap());
        assert!(
            [proof::Action::Return, proof::Action::Search]
                .iter()
                .all(|&action| steps.iter().any(|step| step.action == action))
        );
    }
}

#[test]
fn a_machine_that_cannot_be_solved_is_not_placed_and_leaves_no_trace() {
    let sealed = frozen(
        r#"
        [autogenerator.sealed]
        machine.role = "sealed"
        count        = 3
        [machine.sealed]
        role       = "sealed"
        site       = "room"
        size       = "4-90"
        prepare    = ["wall_in", "clear", "enlarge"]
        parts.door = { tile = "glass", at = "entrance" }
        parts.lock = { tile = "gate", opens_with = "key" }
        parts.rat  = { monster = "rat" }
        parts.key  = { item = "key", hand_to.role = "guard" }
        "#,
    );
    let mut unsolved = 0;
    for plain in levels(&frozen(""), 10) {
        let count = &mut |event: Event, _: &Level| {
            unsolved += usize::from(
                matches!(event, Event::Rejected(_, reason) if matches!(reason.cause(), Cause::Unsolved(_))),
            );
        };
        let level = Dungeon::new(&sealed, plain.seed).watch(plain.depth, count).unwrap().level;
        let whole = |level: &Level| {
            (
                level.to_string(),
                level.items.clone(),
                level.monsters.clone(),
                level.wires.clone(),
                level.locks.clone(),
            )
        };
        assert_eq!(whole(&level), whole(&plain));
    }
    assert!(unsolved > 20, "{unsolved}");
}

#[test]
fn machines_that_hand_a_key_round_for_ever_end_in_a_typed_error() {
    let content = frozen(
        "[remove]\nmachine = ['cistern']\n[patch.machine.niche]\nsize = 1\nparts.shelf.hand_to.role = 'guard'\n[patch.quota.vaults]\ndue = 100",
    );
    let error = Dungeon::new(&content, 1).level(1).unwrap_err();
    assert!(
        matches!(error, Error::Unbuildable { .. }) && error.to_string().contains("machine `vault`"),
        "{error}"
    );
}

#[test]
fn content_that_would_break_a_guarantee_is_refused_at_load() {
    let cases = [
        (
            "[patch.machine.cistern]\nrules.flood.when = { taken_from = 'shelv' }",
            "did you mean `shelf`?",
        ),
        ("[patch.machine.vault]\nparts.key.hand_to.role = 'gaurd'", "did you mean `guard`?"),
        ("[patch.machine.niche]\nparts.more = { loot = 'common' }", "hold no loot"),
        ("[patch.machine.vault]\nparts.door.tile = 'floor'", "needs a solid"),
        ("[patch.machine.vault]\nparts.door.tile = 'glass'", "would do nothing"),
        ("[patch.item.key]\nvital = false", "could be lost"),
        ("[patch.item.wisp]\nthrown = [{ change = { to = 'chasm' } }]", "only a machine may"),
        ("[patch.tile.trap]\non.pressed = [{ change = { to = 'glass' } }]", "only a machine may"),
        ("[patch.machine.cistern]\nparts.shelf.near = 'floor'", "earlier parts"),
    ];
    for (changes, words) in cases {
        let problems = try_frozen(changes).unwrap_err().to_string();
        assert!(problems.contains(words), "{problems}");
    }
}

#[test]
fn levels_that_are_full_of_vaults_cannot_be_spoiled() {
    let content = dungeon("[patch.quota.vaults]\ndue = { 1 = 100, 40 = 4000 }");
    for level in levels(&content, 2) {
        if let Err(finding) = sabotage::sabotage(&level) {
            panic!("seed {}, depth {}: {finding}", level.seed, level.depth);
        }
    }
}
