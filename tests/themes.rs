//! Themes, set pieces, and profiles with a size of their own.

mod common;

use common::{frozen, levels, try_frozen};
use undercroft::content::{Severity, Traits};
use undercroft::level::{Level, Origin};
use undercroft::mapgen::Event;
use undercroft::{Content, Dungeon, Options, Size};

/// A second profile, as common as the first, with a lake, a plant and a horde of its own.
const FROST: &str = "
    profile.frost = { like = 'plain', themes = ['Frost'] }
    lake.mere = { tile = 'water', theme = 'frost' }
    autogenerator.rime = { spread = 'grass', theme = ['frost', 'common'] }
    horde.yeti = { leader = 'ogre', theme = 'frost' }
";

const LANDMARKS: &str = "autogenerator.landmarks = { machine.role = 'landmark', count = 3 }
    machine.cairn = { role = 'landmark', site = 'area', size = 4, parts.it.tile = 'grass' }
";

fn profile_of(level: &Level) -> &str {
    level.content()[level.profile].key()
}

fn count_machines(level: &Level, name: &str) -> usize {
    level.machines.iter().filter(|machine| level.content()[machine.kind].key() == name).count()
}

/// For each of some runs, the depths at which `count` finds something, once for each find.
fn depths_by_run(content: &Content, count: impl Fn(&Level) -> usize) -> Vec<Vec<u8>> {
    let run = |seed| {
        let dungeon = Dungeon::new(content, seed);
        // From the last, so that no level can have learnt anything from those above it.
        let levels = content.depths().rev().map(|depth| dungeon.level(depth).unwrap());
        levels.flat_map(|level| vec![level.depth; count(&level)]).collect()
    };
    (1..=20).map(run).collect()
}

fn remarks(changes: &str) -> Vec<(Severity, String)> {
    let remarks = frozen(changes).review().into_iter().filter(|it| it.path.starts_with("theme"));
    remarks.map(|it| (it.severity, format!("{}; {}", it.cause, it.mend))).collect()
}

#[test]
fn a_profile_draws_only_the_rows_of_its_themes() {
    let content = frozen(FROST);
    let mut seen = std::collections::BTreeSet::new();
    for seed in 1..=12 {
        let dungeon = Dungeon::new(&content, seed);
        for depth in content.depths() {
            let mut names = Vec::new();
            let built = dungeon.watch(depth, &mut |event, _| match event {
                Event::Placed(Origin::Lake(id)) => names.push(content[id].key()),
                Event::Placed(Origin::Autogenerator(id)) => names.push(content[id].key()),
                Event::Placed(Origin::Machine(id)) => names.push(content[id].key()),
                _ => {}
            });
            let level = built.unwrap().level;
            let hordes = level.monsters.iter().filter_map(|monster| monster.horde_kind);
            names.extend(hordes.map(|id| content[id].key()));
            seen.extend(names.into_iter().map(|name| (content[level.profile].key(), name)));
        }
    }
    let of = |profile| Vec::from_iter(seen.iter().filter(|it| it.0 == profile).map(|it| it.1));
    assert_eq!(of("frost"), ["mere", "rime", "yeti"]);
    assert!(of("plain").contains(&"rime") && of("plain").contains(&"vault"));
    assert!(!of("plain").contains(&"mere") && !of("plain").contains(&"yeti"));
}

#[test]
fn a_profile_with_no_themes_gets_nothing_at_all() {
    for level in levels(&frozen("patch.profile.plain.themes = []"), 3) {
        assert!(level.monsters.is_empty() && level.machines.is_empty());
        assert!(level.terrain.having(Traits::WET | Traits::COVERED | Traits::TRAP).is_empty());
    }
}

#[test]
fn a_quota_waits_for_a_level_with_a_machine_and_the_last_such_depth_suits_it() {
    let rows = "patch.quota.vaults.due = 100\npatch.machine.vault.depth = '1-4'
        profile.bare = { like = 'plain', themes = [], weight = 30 }";
    let runs = depths_by_run(&frozen(rows), |level| count_machines(level, "vault"));
    assert!(runs.iter().all(|depths| depths.len() == 1), "{runs:?}");
    assert!(runs.contains(&vec![1]) && runs.contains(&vec![4]), "{runs:?}");
}

#[test]
fn a_machine_is_not_drawn_where_it_would_send_for_another_theme_unless_it_is_forced() {
    let rows = format!("{FROST}\npatch.machine.vault.theme = 'common frost'");
    let content = frozen(&rows);
    for level in levels(&content, 5).filter(|level| profile_of(level) == "frost") {
        assert!(level.machines.is_empty());
    }
    let [(_, remark)] = &remarks(&rows)[..] else { panic!() };
    assert!(remark.contains("role `guard`") && remark.contains("profile `frost`"), "{remark}");

    let (machine, profile) = (content.machines.id("vault"), content.profiles.id("frost"));
    let options = Options { machine, profile, ..Options::default() };
    let level = Dungeon::with_options(&content, 1, &options).unwrap().level(3).unwrap();
    assert_eq!((profile_of(&level), count_machines(&level, "vault")), ("frost", 1));
}

#[test]
fn a_misspelt_theme_is_caught_on_either_side() {
    assert_eq!(remarks(FROST), []);
    let row = remarks(&format!("{FROST}\npatch.lake.lava.theme = 'forst'"));
    let message = "no profile lists the theme `forst`; did you mean `frost`?";
    assert_eq!(row, [(Severity::Error, message.into())]);
    let profile = remarks("patch.profile.plain.themes = ['comon']");
    let message = "no row has the theme `comon`; did you mean `common`?";
    assert_eq!(profile, [(Severity::Error, message.into())]);
}

#[test]
fn a_unique_row_of_any_kind_is_in_a_run_once_at_most() {
    let content = frozen(&format!(
        "{LANDMARKS}
        machine.shrine = {{ like = 'cairn', unique = true }}
        machine.hoard = {{ like = 'vault', unique = true, weight = 100 }}
        profile.odd = {{ like = 'plain', unique = true }}
        horde.king = {{ leader = 'ogre', unique = true }}"
    ));
    let king = content.hordes.id("king");
    let counts: [&dyn Fn(&Level) -> usize; 4] = [
        &|level| count_machines(level, "shrine"),
        &|level| count_machines(level, "hoard"),
        &|level| usize::from(profile_of(level) == "odd"),
        &|level| level.monsters.iter().filter(|monster| monster.horde_kind == king).count(),
    ];
    for count in counts {
        let runs = depths_by_run(&content, count);
        assert!(runs.iter().all(|depths| depths.len() <= 1), "{runs:?}");
        assert!(runs.iter().flatten().count() >= 15, "{runs:?}");
    }
}

#[test]
fn what_is_required_and_unique_is_met_exactly_once_whatever_else_a_depth_could_draw() {
    let content = frozen(&format!(
        "{FROST}{LANDMARKS}
        machine.lair = {{ like = 'cairn', required = true, unique = true, depth = [2, '5-6'] }}
        machine.den = {{ like = 'lair' }}
        machine.well = {{ like = 'cairn', required = true, depth = [3, 7], theme = 'frost' }}
        profile.town = {{ like = 'plain', themes = [], required = true, unique = true, depth = '1-2' }}"
    ));
    let lairs = depths_by_run(&content, |level| count_machines(level, "lair"));
    let dens = depths_by_run(&content, |level| count_machines(level, "den"));
    let towns = depths_by_run(&content, |level| usize::from(profile_of(level) == "town"));
    for ((lair, den), town) in lairs.iter().zip(&dens).zip(&towns) {
        assert!(matches!((&lair[..], &den[..]), ([2 | 5 | 6], [2 | 5 | 6])), "{lair:?} {den:?}");
        assert!(matches!(town[..], [1 | 2]) && lair != den && lair != town && den != town);
    }
    let wells = depths_by_run(&content, |level| count_machines(level, "well"));
    assert!(wells.iter().all(|depths| depths == &[7, 3]), "{wells:?}");
}

#[test]
fn set_pieces_that_cannot_all_be_had_are_refused() {
    let refusal = |rows| try_frozen(rows).unwrap_err().to_string();
    let towns = "profile.a = { like = 'plain', required = true, unique = true, depth = 2 }
        profile.b = { like = 'a' }";
    assert!(refusal(towns).contains("may leave it no depth"));
    assert!(refusal("patch.profile.plain.unique = true").contains("depth 1 has no profile"));
    assert!(refusal("patch.machine.niche.required = true").contains("only another machine"));
    let guards = "patch.machine.niche.unique = true\npatch.machine.cistern.unique = true";
    assert!(refusal(guards).contains("every machine of role `guard`"));
}

#[test]
fn levels_of_one_run_may_differ_in_size() {
    let content = frozen(
        "profile.wide = { like = 'plain', size = '120x40' }
        profile.tiny = { like = 'plain', size = '20x12' }",
    );
    for seed in 1..=4 {
        let dungeon = Dungeon::new(&content, seed);
        for level in dungeon.levels().map(Result::unwrap) {
            let size = content[level.profile].size.unwrap_or(content.pack.size);
            assert_eq!([level.size(), dungeon.size_at(level.depth)], [size; 2]);
            common::play(&level);
        }
    }
    let options = Options { size: Some(Size::new(30, 16)), ..Options::default() };
    let dungeon = Dungeon::with_options(&content, 1, &options).unwrap();
    assert!(dungeon.levels().all(|level| level.unwrap().size() == Size::new(30, 16)));
}
