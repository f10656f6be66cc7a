//! The tools that show and judge plots, and plots in stored levels.
#![cfg(feature = "cli")]

mod common;
#[path = "common/shell.rs"]
mod shell;

use common::{frozen, levels};
use shell::{Shell, objects};
use std::collections::{BTreeSet, VecDeque};
use undercroft::content::Traits;
use undercroft::report::way_down::WayDown;
use undercroft::{Dungeon, Level, Options, Pos, export};

const BUILT: &str = include_str!("packs/built.toml");

/// Between them these have every kind of way and token.
const PLOTS: &str = r#"
[plot.ring]
about = "Round and <b>back</b>."
ways = [
    { from = "start", to = "goal",  needs = "key" },
    { from = "start", to = "crypt" },
    { from = "crypt", to = "start", one_way = true },
]
places.crypt.gives = "key"

[plot.knot]
weight = 0
ways = [
    { from = "start", to = "hall",  needs = "tin" },
    { from = "hall",  to = "goal",  needs = ["wheel", "hook"] },
    { from = "hall",  to = "well",  unless = "wheel" },
    { from = "well",  to = "hall",  needs = "wheel" },
]
places.start.gives = "tin"
places.well.gives  = ["wheel", "hook"]
tokens = { tin.is = "shared_key", wheel.is = "toggle", hook.is = "tool" }
"#;

fn shell() -> Shell {
    Shell::frozen(&format!("{BUILT}{PLOTS}"))
}

fn forced(plot: &str, seed: u64) -> Level {
    let content = frozen(&format!("{BUILT}{PLOTS}"));
    let options = Options { plot: content.plots.id(plot), ..Options::default() };
    Dungeon::with_options(&content, seed, &options).unwrap().level(3).unwrap()
}

/// The fewest steps down, by a search of every set of openers, from the level's gates alone.
fn fewest_steps(level: &Level) -> Option<usize> {
    let routes = level.routes().unwrap();
    let is_solid = |pos| level.terrain.is(pos, Traits::SOLID);
    let after_using = |pos: Pos, used: u32| {
        let is_at_hand =
            |at: Pos| if is_solid(at) { pos.beside().contains(&at) } else { pos == at };
        let in_reach = routes.openers.iter().filter(|opener| is_at_hand(opener.at));
        in_reach.fold(used, |used, opener| used | 1 << opener.id.0)
    };
    let is_open = |pos: Pos, used: u32| {
        let mut gates = routes.gates.iter().filter(|gate| gate.cells.contains(&pos));
        !level.terrain.is(pos, Traits::UNSAFE)
            || gates.any(|gate| gate.needs.iter().all(|opener| used & 1 << opener.0 != 0))
    };
    let mut seen = BTreeSet::new();
    let mut queue = VecDeque::from([(level.up, 0, 0)]);
    while let Some((pos, used, steps)) = queue.pop_front() {
        for next in pos.beside() {
            if Some(next) == level.down {
                return Some(steps + 1);
            }
            if level.size().contains(next) && is_open(next, used) {
                let used = after_using(next, used);
                if seen.insert((next, used)) {
                    queue.push_back((next, used, steps + 1));
                }
            }
        }
    }
    None
}

#[test]
fn the_way_down_is_as_short_as_a_plain_search_finds() {
    let mut gated = 0;
    for level in levels(&frozen(BUILT), 12).filter(|level| level.down.is_some()) {
        let way = WayDown::of(&level).unwrap();
        assert_eq!(Some(way.steps()), fewest_steps(&level), "seed {}\n{level}", level.seed);
        gated += usize::from(way.measures.openers > 0);
    }
    assert!(gated >= 30, "only {gated} had a gate in the way");
}

#[test]
fn a_route_is_a_walk_from_stairs_to_stairs_that_fetches_every_token() {
    for plot in ["ring", "knot"] {
        let line = format!("--plot {plot} --seeds 1-3 --depth 2-3 --format json");
        let [routes, levels] = ["solve", "generate"]
            .map(|command| objects(&shell().printed(&format!("{command} {line}"), &[])));
        assert_eq!(routes.len(), 6);
        for (way, level) in routes.iter().zip(&levels) {
            let route: Vec<Pos> = serde_json::from_value(way["route"].clone()).unwrap();
            assert_eq!((&way["seed"], &way["depth"]), (&level["seed"], &level["depth"]));
            assert_eq!(
                (&way["route"][0], &way["route"][route.len() - 1]),
                (&level["up"], &level["down"])
            );
            assert_eq!((&way["steps"], &way["plot"]), (&(route.len() - 1).into(), &plot.into()));
            assert!(route.windows(2).all(|pair| pair[0].beside().contains(&pair[1])));
            for token in level["plot"]["tokens"].as_array().unwrap() {
                let at: Pos = serde_json::from_value(token["at"].clone()).unwrap();
                assert!(route.iter().any(|pos| pos.distance_squared(at) <= 1), "{token}");
            }
        }
    }
}

#[test]
fn plots_and_their_wires_come_back_from_json_and_from_tiled() {
    for level in (1..=3).flat_map(|seed| ["ring", "knot"].map(|plot| forced(plot, seed))) {
        let has_logic = level.wires.iter().any(|wire| !wire.logic.is_empty());
        assert!(level.plot.is_some() && (has_logic || !level.one_ways.is_empty()));
        assert!(export::read_json("a", &export::json(&level).unwrap()).unwrap() == level);
        assert!(export::read_tmx("a", &export::tmx(&level, "a.png").unwrap()).unwrap() == level);
    }
}

#[test]
fn a_one_way_that_is_deleted_in_tiled_is_missed() {
    let map = export::tmx(&forced("ring", 1), "a.png").unwrap();
    let role = map.find(r#"name="role" value="one_way""#).unwrap();
    let start = map[..role].rfind("<object ").unwrap();
    let end = role + map[role..].find("</object>").unwrap() + "</object>".len();
    let error = export::read_tmx("a", &format!("{}{}", &map[..start], &map[end..])).unwrap_err();
    assert!(error.to_string().contains("was deleted"), "{error}");
}

#[test]
fn a_forced_plot_or_profile_is_part_of_a_share_code() {
    let shell = shell();
    let heading = |options: &str| {
        let text = shell.printed(&format!("solve --seed 1 {options}"), &[]);
        text.split([' ', ',']).nth(1).unwrap().to_owned()
    };
    let codes = ["", "--plot ring", "--plot knot", "--profile split"].map(heading);
    assert_eq!(BTreeSet::from(codes.clone()).len(), 4);
    shell.check_fails("solve --seed", &[&codes[1]], 2, "needs another pack, mods, options");
    shell.check_fails("solve --plot rign", &[], 2, "did you mean `ring`?");
    shell.check_fails("solve --profile split --layout growth", &[], 2, "does not have that layout");
    let built =
        objects(&shell.printed("generate --seed 1 --depth 1-8 --profile grown --format json", &[]));
    assert!(built.iter().all(|level| level["profile"] == "grown"));
}

#[test]
fn find_agrees_with_the_levels_on_plots_and_profiles() {
    let shell = shell();
    let built = objects(&shell.printed("generate --seeds 1-40 --depth 2 --format json", &[]));
    let is_wanted =
        |level: &&serde_json::Value| level["plot"]["name"] == "ring" && level["profile"] != "split";
    let wanted: Vec<_> = built.iter().filter(is_wanted).map(|level| &level["seed"]).collect();
    let terms = ["plot ring", "grown or profile plain"];
    let hits = objects(&shell.printed("find --seeds 1-40 --depth 2 --all --format json", &terms));
    assert_eq!(hits.iter().map(|hit| &hit["seed"]).collect::<Vec<_>>(), wanted);
    shell.check_fails("find knot", &[], 2, "never occurs");
}

#[test]
fn stats_ranks_levels_by_the_figures_that_solve_gives() {
    let shell = shell();
    let line = "--seeds 1-6 --depth 1-4 --plot ring --format json";
    let steps_of = |way: &serde_json::Value| way["steps"].as_f64().unwrap();
    let mut steps: Vec<_> =
        objects(&shell.printed(&format!("solve {line}"), &[])).iter().map(steps_of).collect();
    steps.sort_by(f64::total_cmp);
    let lines = objects(&shell.printed(&format!("stats {line} --rank steps"), &[]));
    let first_of = |sheet: &str| lines.iter().find(|line| line["sheet"] == sheet).unwrap();
    assert_eq!([steps_of(first_of("best")), steps_of(first_of("worst"))], [steps[0], steps[23]]);
    assert_eq!(
        (&first_of("plots")["plot"], &first_of("plots")["median_steps"]),
        (&"ring".into(), &steps[12].into())
    );
    assert_eq!(first_of("fits")["built"], 24.0);

    let chart =
        shell.printed("stats --seeds 1-6 --depth 1-4 --plot ring --chart steps,way-back", &[]);
    assert!(chart.contains("Way back against steps, for 24 levels"), "{chart}");
    shell.check_fails("stats --chart steps,fun", &[], 2, "the measures are steps, detour");
}

#[test]
fn stats_compares_two_versions_of_a_mod() {
    let shell = shell();
    std::fs::write(shell.path("old.toml"), BUILT).unwrap();
    let lines = objects(&shell.printed("stats --seeds 1-8 --against old.toml --format json", &[]));
    let line_of = |plot: &str| {
        lines.iter().find(|line| line["sheet"] == "plots" && line["plot"] == plot).unwrap()
    };
    assert!(line_of("ring")["steps"].is_number() && line_of("ring")["before"]["steps"].is_null());
    assert!(
        line_of("peeled")["before"]["levels_%"].as_f64() > line_of("peeled")["levels_%"].as_f64()
    );
    shell.check_fails("stats --against none.toml", &[], 2, "none.toml");
}

#[test]
fn the_gallery_and_the_graph_name_each_place_and_what_each_way_needs() {
    let shell = shell();
    let page = shell.printed("gallery", &[]);
    let graph = shell.printed("generate --plot knot --seed 1 --format dot", &[]);
    for words in ["well", "needs wheel + hook", "unless wheel", "needs tin", "tin (shared key)"] {
        assert!(page.contains(&format!(">{words}<")), "{words}");
        assert!(graph.contains(&format!("label=\"{words}\"")), "{words}\n{graph}");
    }
    assert!(page.contains("--plot ring") && page.contains("&lt;b&gt;back"));
}

#[test]
fn check_names_a_plot_that_cannot_be_fitted() {
    let far = "[plot.marathon]\nways = [{ from = 'start', to = 'goal', steps = '1900+' }]";
    Shell::frozen(&format!("{BUILT}{far}")).check_fails(
        "check",
        &[],
        1,
        "plot `marathon`: it cannot be fitted",
    );
}

#[test]
fn the_way_down_the_station_is_short() {
    let station = undercroft::Content::builtin("station").unwrap();
    let decks = levels(&station, 20).filter(|level| level.down.is_some());
    let mut steps: Vec<_> = decks.map(|level| WayDown::of(&level).unwrap().steps()).collect();
    steps.sort_unstable();
    assert!(steps[steps.len() / 2] <= 180, "{steps:?}");
}
