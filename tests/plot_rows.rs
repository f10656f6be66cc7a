//! Plots at load: what is refused, where, and in what words.

mod common;

use common::{frozen, try_frozen};
use undercroft::content::{PlaceId, PlotMove, TokenId, WayId};

const KEY_CYCLE: &str = r#"
[plot.key_cycle]
ways = [
    { from = "start", to = "hall" },
    { from = "hall",  to = "goal",  needs = "key" },
    { from = "hall",  to = "crypt", steps = "40+" },
    { from = "crypt", to = "hall",  shortcut = true },
]
places.crypt = { gives = "key", machine.role = "guard" }
tokens.key   = { is = "key" }
"#;

/// A plot of some ways, each written `from to field=value …`, with more lines after them.
fn plot(ways: &[&str], rest: &str) -> String {
    let mut text = String::from("[plot.p]\nways = [\n");
    for way in ways {
        let words: Vec<_> = way.split(' ').collect();
        let fields: String = words[2..].iter().map(|field| format!(", {field}")).collect();
        text += &format!("{{ from = '{}', to = '{}'{fields} }},\n", words[0], words[1]);
    }
    format!("{text}]\n{rest}")
}

/// Checks that a mod is refused at a line, and that some words are in the message.
#[track_caller]
fn check_refused(changes: &str, line: usize, words: &str) {
    let told = try_frozen(changes).expect_err("it is refused").to_string();
    assert!(told.contains(&format!("mod.toml:{line}:")) && told.contains(words), "{told}");
    assert!(told.contains("plot `"), "{told}");
}

#[test]
fn the_proof_leaves_far_sides_and_the_intended_walk() {
    let content = frozen(KEY_CYCLE);
    let plot = &content[content.plots.id("key_cycle").unwrap()];
    let [hall, crypt] = [PlaceId(2), PlaceId(3)];
    let cross = |way, to| PlotMove::Cross { way: WayId(way), to };
    let far_sides: Vec<_> = (0..4).map(|way| plot.far_side(WayId(way))).collect();
    assert_eq!(far_sides, [None, Some(PlaceId::GOAL), None, None]);
    assert_eq!(plot.walk()[..3], [cross(0, hall), cross(2, crypt), PlotMove::Take(TokenId(0))]);
    assert_eq!(plot.walk().len(), 5);
}

#[test]
fn a_plot_is_merged_like_any_row() {
    let changes = "[plot.twin]\nlike = 'key_cycle'\nrequired = true\n\
                   [patch.plot.key_cycle]\ntokens.key.is = 'tool'\nplaces.crypt.loot = 'common'";
    let content = frozen(&format!("{KEY_CYCLE}{changes}"));
    let [model, twin] = ["key_cycle", "twin"].map(|name| &content[content.plots.id(name).unwrap()]);
    assert_eq!((model.required, twin.required, twin.ways.len()), (false, true, 4));
    let crypt = &model.places[3];
    assert!(crypt.loot.is_some() && crypt.machine.is_some() && crypt.gives == [TokenId(0)]);
}

#[test]
fn an_unsound_plot_is_refused_with_the_moves_that_go_wrong() {
    let shared = "places.start.gives = 'k'\ntokens.k.is = 'shared_key'";
    check_refused(
        &plot(&["start goal needs='k'", "start closet needs='k'"], shared),
        4,
        "take `k`, spend `k` on the door from `start` to `closet`, and `goal` stays shut",
    );
    check_refused(
        &plot(&["start goal one_way=true"], ""),
        3,
        "drop to `goal`, and `start` stays shut",
    );
    check_refused(
        &plot(&["start goal", "goal pit one_way=true hidden=true"], ""),
        4,
        "drop to `pit`",
    );
    check_refused(
        &plot(&["start goal danger=true"], ""),
        3,
        "only by a way that is hidden or dangerous",
    );
    check_refused(&plot(&["start goal shortcut=true"], ""), 2, "climb into `goal` from below");
    check_refused(&plot(&["start goal window=true"], ""), 3, "`goal` can never be reached");
    check_refused(
        &plot(&["start goal needs='k'"], "places.goal.gives = 'k'"),
        3,
        "needs `k`, which is out of reach in `goal`",
    );
    let ways = ["start goal", "start hall needs='k'", "hall goal needs='k' shortcut=true"];
    check_refused(&plot(&ways, shared), 5, "from `hall` to `goal` can never be unlocked");
    let ways = ["start goal", "start cell one_way=true", "cell start one_way=true unless='t'"];
    check_refused(
        &plot(&ways, "places.start.gives = 't'\ntokens.t.is = 'toggle'"),
        4,
        "flip `t`, drop to `cell`",
    );
}

#[test]
fn what_can_be_left_again_is_sound() {
    frozen(&plot(&["start goal", "start hoard hidden=true", "goal lair danger=true"], ""));
    frozen(&plot(&["start goal one_way=true", "goal start shortcut=true"], ""));
    frozen(&plot(&["start goal needs='k'", "start goal hidden=true"], "places.start.gives = 'k'"));
    frozen(&plot(
        &["start goal needs='a'", "start goal needs='b'"],
        "places.start.gives = ['a', 'b']",
    ));
    let two_keys = "places.start.gives = ['k', 'k']\ntokens.k.is = 'shared_key'";
    frozen(&plot(&["start goal needs='k'", "start closet needs='k'"], two_keys));
}

#[test]
fn names_that_are_misspelt_or_unused_are_refused() {
    let slip = |from: &str, to: &str| KEY_CYCLE.replacen(from, to, 1);
    check_refused(&slip("needs = \"key\"", "needs = \"kye\""), 5, "did you mean `key`?");
    check_refused(&slip("places.crypt", "places.crpyt"), 9, "did you mean `crypt`?");
    check_refused(&slip("tokens.key ", "tokens.keys "), 10, "did you mean `key`?");
    check_refused(&slip("from = \"crypt\"", "from = \"crpyt\""), 7, "did you mean `crypt`?");
    check_refused(&slip("\"goal\"", "\"gaol\""), 3, "no way names `goal`");
    check_refused(&slip("\"guard\"", "\"gaurd\""), 9, "did you mean `guard`?");
    check_refused(&slip("\"40+\"", "\"far\""), 6, "steps such as");
    check_refused(&plot(&["start goal"], "places.start.gives = 'k'"), 5, "no way needs `k`");
}

#[test]
fn fields_that_make_no_sense_together_are_refused() {
    let key = "places.start.gives = 'k'";
    check_refused(&plot(&["start goal", "goal goal"], ""), 4, "to itself");
    check_refused(
        &plot(&["start goal", "start goal window=true hidden=true"], ""),
        4,
        "no way at all",
    );
    check_refused(&plot(&["start goal unless='k'"], key), 3, "is no toggle");
    check_refused(&plot(&["start goal needs=['k','k']"], key), 3, "twice");
    check_refused(
        &plot(&["start goal needs='k'"], "places.start.gives = ['k', 'k']"),
        5,
        "more than once",
    );
}

/// Each gate's key is in the place before it.
fn chain(places: usize) -> String {
    let name = |nth: usize| match nth {
        0 => "start".to_owned(),
        _ if nth == places - 1 => "goal".to_owned(),
        _ => format!("room{nth}"),
    };
    let ways: Vec<_> =
        (1..places).map(|nth| format!("{} {} needs='k{nth}'", name(nth - 1), name(nth))).collect();
    let gifts: String =
        (1..places).map(|nth| format!("places.{}.gives = 'k{nth}'\n", name(nth - 1))).collect();
    plot(&ways.iter().map(String::as_str).collect::<Vec<_>>(), &gifts)
}

#[test]
fn the_longest_chain_is_within_the_bound_and_a_longer_is_refused() {
    frozen(&chain(16));
    check_refused(&chain(17), 2, "17 places, and a plot may have 16");
    check_refused(&chain(3000), 2, "3000 places");
}

#[test]
fn numbered_dead_ends_are_no_slips() {
    frozen(&plot(&["start goal", "start wing1", "start wing2"], ""));
}
