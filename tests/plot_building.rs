//! Written plots and peeled chains, as the builder makes them on the frozen pack.

mod common;

use common::{frozen, levels, play};
use undercroft::content::{Layout, Traits};
use undercroft::level::{LevelPlot, Origin};
use undercroft::mapgen::{Cause, Event, Reason};
use undercroft::{By, Content, Dungeon, Level, Mask, Options, Pos, Size};

const BUILT: &str = include_str!("packs/built.toml");
const LAYOUTS: [Layout; 3] = [Layout::Accretion, Layout::Bsp, Layout::Growth];

const KEY_CYCLE: &str = "
    ways = [
        { from = 'start', to = 'hall' },
        { from = 'hall', to = 'goal', needs = 'key' },
        { from = 'hall', to = 'crypt', steps = '20+' },
        { from = 'crypt', to = 'hall', shortcut = true },
    ]
    places.crypt = { gives = 'key', machine.role = 'guard' }
    tokens.key = { is = 'key' }";

fn content_with(plot: &str) -> Content {
    frozen(&format!("{BUILT}\n[plot.tried]\n{plot}"))
}

/// A level of each layout for each seed, with the plot forced. The depths include the last.
fn forced(content: &Content, size: Option<Size>, seeds: u64) -> impl Iterator<Item = Level> {
    let plot = content.plots.iter().next().map(|(id, _)| id);
    let level = move |layout, seed: u64| {
        let options = Options { plot, size, layout: Some(layout), ..Options::default() };
        let depth = content.pack.last_depth() - (seed as u8 - 1) % content.pack.last_depth();
        Dungeon::with_options(content, seed, &options).unwrap().level(depth).unwrap()
    };
    LAYOUTS.into_iter().flat_map(move |layout| (1..=seeds).map(move |seed| level(layout, seed)))
}

fn plot_of(level: &Level) -> &LevelPlot {
    level.plot.as_ref().unwrap()
}

fn place_at(level: &Level, pos: Pos) -> Option<&str> {
    let sector = level.sectors.as_ref()?.regions.at(pos)?;
    Some(&plot_of(level).place_of(sector)?.name)
}

/// Checks that the plot's ways are all that join its places, and that its tokens lie in theirs.
#[track_caller]
fn check_terrain_is_the_graph(level: &Level) {
    let plot = plot_of(level);
    let sectors = &level.sectors.as_ref().unwrap().regions;
    let mut open =
        level.terrain.lacking(Traits::SOLID | Traits::HAZARD) | level.terrain.mask(Traits::SECRET);
    for &pos in plot.ways.iter().flat_map(|way| &way.cells) {
        open.remove(pos);
    }
    for place in &plot.places {
        let own = sectors.union(|sector| place.sectors.contains(&sector));
        // What a machine has dug or walled in is not the plot's.
        let starts = (&own - &level.machine_cells()).filter(|pos| !is_dug(level, pos));
        let reached = open.flood_from(starts.cells(), By::Corners) - &level.machine_cells();
        let is_foreign = |&pos: &Pos| {
            !is_dug(level, pos) && place_at(level, pos).is_some_and(|other| other != place.name)
        };
        assert_eq!(reached.cells().find(is_foreign), None, "from {}\n{level}", place.name);
    }
    let landing = undercroft::landing(&level.terrain, level.up).unwrap();
    assert_eq!(place_at(level, landing), Some("start"));
}

fn is_dug(level: &Level, pos: Pos) -> bool {
    matches!(level.terrain.cell(pos).origin(), Origin::Machine(_))
}

/// Builds a plot on every layout, and checks and plays each level.
#[track_caller]
fn check_plot(plot: &str, size: Option<Size>, seeds: u64, check: impl Fn(&Level)) {
    let content = content_with(plot);
    for level in forced(&content, size, seeds) {
        assert_eq!(plot_of(&level).name, "tried");
        check_terrain_is_the_graph(&level);
        play(&level);
        check(&level);
    }
}

/// The steps between the two sides of some cells, if another way joins them with every gate open.
fn steps_round(level: &Level, cells: &[Pos]) -> Option<usize> {
    let ground = level.terrain.lacking(Traits::UNSAFE);
    let gates: Vec<_> = common::gate_cells(level).collect();
    let is_open = |pos| !cells.contains(&pos) && (ground.has(pos) || gates.contains(&pos));
    let open = (!Mask::new(level.size())).filter(is_open);
    let middle = cells[cells.len() / 2];
    let [north, east, south, west] = middle.beside();
    let mut faces = [[north, south], [east, west]].into_iter();
    let [near, far] = faces.find(|faces| faces.iter().all(|&pos| ground.has(pos)))?;
    let mut reached = open.filter(|pos| pos == near);
    for steps in 1..100 {
        reached = reached.widened() & &open;
        if reached.has(far) {
            return Some(steps);
        }
    }
    None
}

#[test]
fn a_key_cycle_has_its_machine_and_a_shortcut_that_saves_ten_steps() {
    check_plot(KEY_CYCLE, None, 6, |level| {
        let plot = plot_of(level);
        let key = level.items.iter().find(|item| item.at == plot.tokens[0].at).unwrap();
        assert!(key.machine.is_some() && plot.tokens[0].guarded, "{level}");
        assert!(steps_round(level, &plot.ways[3].cells).is_none_or(|steps| steps >= 12), "{level}");
    });
}

#[test]
fn a_ledge_carries_the_player_from_its_own_side_only() {
    let plot = "ways = [
        { from = 'start', to = 'goal', one_way = true },
        { from = 'goal', to = 'start', shortcut = true },
    ]";
    check_plot(plot, None, 3, |level| {
        let cells: Vec<_> = level.one_ways.iter().map(|ledge| ledge.at).collect();
        assert_eq!(cells, plot_of(level).ways[0].cells);
        let ground = level.terrain.lacking(Traits::UNSAFE).flood_from(level.up.beside(), By::Sides);
        assert!(level.one_ways.iter().all(|ledge| ground.has(ledge.from) && !ground.has(ledge.to)));
    });
}

#[test]
fn every_kind_of_token_opens_a_gate_alone_and_with_every_other() {
    let kinds = ["key", "switch", "guards", "shared_key", "toggle", "tool"];
    for (nth, first) in kinds.iter().enumerate() {
        for second in kinds[..nth].iter().map(Some).chain([None]) {
            let names = if second.is_some() { "['a', 'b']" } else { "['a']" };
            let mut plot = format!(
                "ways = [{{ from = 'start', to = 'side' }}, \
                         {{ from = 'start', to = 'goal', needs = {names} }}]
                 places.side.gives = {names}
                 tokens.a.is = '{first}'\n"
            );
            plot.extend(second.map(|kind| format!("tokens.b.is = '{kind}'")));
            check_plot(&plot, None, 1, |level| {
                let token = serde_json::to_value(plot_of(level).tokens[0].is).unwrap();
                assert_eq!(token, *first);
            });
        }
    }
}

#[test]
fn barriers_stand_one_behind_another_in_a_way_that_has_several() {
    let plot = "ways = [
        { from = 'start', to = 'goal' },
        { from = 'start', to = 'cache', hidden = true, needs = 'bolt', one_way = true },
        { from = 'cache', to = 'goal', danger = true },
        { from = 'cache', to = 'start', shortcut = true },
        { from = 'start', to = 'cache', window = true },
    ]
    places.start.gives = 'bolt'
    places.cache.loot = 'common'";
    check_plot(plot, None, 2, |level| {
        let ways = &plot_of(level).ways;
        let has = |traits| ways[1].tunnel.iter().any(|&pos| level.terrain.is(pos, traits));
        assert!(has(Traits::SECRET) && ways[1].tunnel.contains(&level.one_ways[0].at), "{level}");
        assert!(!level.terrain.is(ways[4].cells[0], Traits::OPAQUE));
        assert!(level.monsters.iter().any(|monster| monster.post.is_some()));
        assert!(level.items.iter().any(|item| place_at(level, item.at) == Some("cache")));
    });
}

#[test]
fn a_plot_that_cannot_be_drawn_flat_is_built_with_crossings() {
    let places = ["start", "a", "b", "c", "goal"];
    let mut plot = "ways = [".to_owned();
    for (nth, from) in places.iter().enumerate() {
        plot.extend(places[..nth].iter().map(|to| format!("{{ from = '{from}', to = '{to}' }},")));
    }
    plot += "{ from = 'goal', to = 'nook', needs = 'bolt' }]\nplaces.a.gives = 'bolt'";
    check_plot(&plot, None, 1, |level| assert!(level.one_ways.len() >= 2, "{level}"));
}

#[test]
fn twelve_places_are_built_on_small_maps_and_large() {
    let mut plot =
        "ways = [{ from = 'start', to = 'hub' }, { from = 'hub', to = 'p0' },".to_owned();
    for nth in 1..=9 {
        let to = if nth == 9 { "goal".to_owned() } else { format!("p{nth}") };
        plot += &format!("{{ from = 'hub', to = '{to}', needs = 't{}' }},", nth - 1);
    }
    plot += "]\n";
    plot.extend((0..9).map(|nth| format!("places.p{nth}.gives = 't{nth}'\n")));
    for size in [Size::new(50, 22), Size::new(160, 40)] {
        check_plot(&plot, Some(size), 1, |level| assert_eq!(plot_of(level).places.len(), 12));
    }
}

#[test]
fn the_prize_of_a_place_is_one_of_the_plans_own() {
    let plot = "ways = [{ from = 'start', to = 'goal' }, { from = 'start', to = 'nook' }]
                places.nook.loot = 'common'\n";
    for required in [false, true] {
        let content = content_with(&format!("{plot}required = {required}"));
        let mut plotted = 0;
        for level in levels(&content, 2).filter(|level| level.plot.is_some()) {
            let dungeon = Dungeon::new(&content, level.seed);
            let page = dungeon.plan().page(level.depth).unwrap();
            let is_loose = |item: &&undercroft::level::Item| {
                item.machine.is_none() && !content[item.goods.kind].vital
            };
            assert_eq!(level.items.iter().filter(is_loose).count(), page.loot.len());
            let has_prize =
                level.items.iter().any(|item| place_at(&level, item.at) == Some("nook"));
            assert_eq!(has_prize, plot_of(&level).name == "tried", "{level}");
            plotted += usize::from(has_prize);
        }
        assert!(plotted >= 8, "{plotted}");
    }
}

#[test]
fn the_scenario_says_what_share_of_levels_are_plotted_and_peeled() {
    let names = |shares: &str| {
        let built = BUILT.replace("scenario     = { ", &format!("scenario = {{ {shares}, "));
        let content = frozen(&format!("{built}\n[plot.tried]\n{KEY_CYCLE}"));
        let mut names: Vec<_> = levels(&content, 6).map(|it| it.plot.map(|it| it.name)).collect();
        names.sort();
        names.dedup();
        names.into_iter().flatten().collect::<Vec<_>>()
    };
    assert_eq!(names("plotted = 100, peeled = 100"), ["peeled", "tried"]);
    assert_eq!(names("plotted = 100, peeled = 0"), ["tried"]);
    assert_eq!(names("plotted = 0, peeled = 100"), ["peeled"]);
    assert!(names("plotted = 0, peeled = 0").is_empty());
}

#[test]
fn a_plot_that_does_not_fit_is_reported_with_the_way_at_fault() {
    let content = content_with("ways = [{ from = 'start', to = 'goal', steps = '900+' }]");
    let mut reasons = Vec::new();
    let mut note = |event: Event, _: &Level| {
        if let Event::Rejected(Origin::Plot(_), reason) = event {
            reasons.push(reason);
        }
    };
    for seed in 1..=5 {
        Dungeon::new(&content, seed).watch(2, &mut note).unwrap();
    }
    assert!(reasons.iter().any(|reason| matches!(reason, Reason::Way(_, Cause::NoLink))));
}

#[test]
fn a_game_without_a_mechanic_gets_no_plot_that_needs_it() {
    let plot = "ways = [{ from = 'start', to = 'goal', needs = 'a' }]\nplaces.start.gives = 'a'";
    for (kind, mechanic) in
        [("toggle", "toggles"), ("tool", "tools"), ("shared_key", "shared_keys")]
    {
        let is_built = |extra: &str| {
            let pack = format!("[patch.pack]\nmechanics = ['keys', 'switches', {extra}]");
            let content = content_with(&format!("{plot}\ntokens.a.is = '{kind}'\n{pack}"));
            levels(&content, 1).any(|level| level.plot.is_some_and(|plot| plot.name == "tried"))
        };
        assert!(is_built(&format!("'{mechanic}'")) && !is_built(""), "{kind}");
    }
}

#[test]
fn the_last_gate_of_a_peeled_chain_guards_stairs_or_a_prize() {
    let content = frozen(BUILT);
    for level in levels(&content, 12).filter(|level| level.plot.is_some()) {
        let is_in_goal = |pos| place_at(&level, pos) == Some("goal");
        let has_stairs = level.down.is_some_and(|down| down.beside().into_iter().any(is_in_goal));
        let has_prize = level.down.is_none() && level.items.iter().any(|item| is_in_goal(item.at));
        assert!(has_stairs || has_prize, "{level}");
    }
}

#[test]
fn a_bulkhead_saves_ten_steps() {
    let content = frozen(
        &format!("{BUILT}\n[remove]\nquota = ['vaults']").replace("handed = 50", "handed = 0"),
    );
    let mut bulkheads = 0;
    for level in levels(&content, 12) {
        let is_locked = |pos: &Pos| level.locks.iter().any(|lock| lock.cells.contains(pos));
        for wire in level.wires.iter().filter(|wire| wire.machine.is_none()) {
            let cells: Vec<_> = wire.acts.last().unwrap().cells().collect();
            if !cells.iter().any(is_locked) {
                assert!(steps_round(&level, &cells).is_none_or(|steps| steps >= 12), "{level}");
                bulkheads += 1;
            }
        }
    }
    assert!(bulkheads >= 10, "{bulkheads}");
}

#[test]
fn a_flood_beyond_a_one_way_does_not_carry_the_player_back_through_it() {
    let content = Content::builtin("station").unwrap();
    let options = Options { plot: content.plots.id("quarantine"), ..Options::default() };
    for (seed, depth) in [(1001, 6), (1044, 8), (1058, 2)] {
        play(&Dungeon::with_options(&content, seed, &options).unwrap().level(depth).unwrap());
    }
}
