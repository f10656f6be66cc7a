//! The viewer, driven by keys and read from its own grid.

use super::*;
use crate::grid::Size;
use crate::level::sketch;
use crate::look::Palette;
use crate::rng::Seed;

const SMALL: Size = Size::new(80, 24);

fn after(keys: &str) -> Viewer {
    let mut viewer = Viewer::new(Dungeon::new(&sketch::content(""), 5), 1).unwrap();
    keys.chars().for_each(|c| viewer.press(if c == '\n' { Key::Enter } else { Key::Char(c) }));
    viewer
}

fn text(viewer: &Viewer, size: Size) -> String {
    viewer.draw(size).0.rows().map(|row| Palette::Plain.line(row) + "\n").collect()
}

#[test]
fn the_smallest_screen_shows_the_player_the_code_the_pack_and_the_flavour() {
    let viewer = after("");
    let screen = text(&viewer, SMALL);
    for wanted in ["@", &viewer.share_code().to_string(), "pack frozen", "Bare floor.", "Depth 1"] {
        assert!(screen.contains(wanted), "{wanted}\n{screen}");
    }
}

#[test]
fn the_help_fits_the_smallest_screen() {
    let screen = text(&after("?"), SMALL);
    assert!(keys::BINDINGS.iter().all(|(.., words)| screen.contains(words)), "{screen}");
}

#[test]
fn keys_change_the_depth_and_the_seed() {
    let place = |keys| (after(keys).share_code().seed, after(keys).game.depth());
    assert_eq!(
        ["]]", "]][", "[", "]}", "{", "#77\n", "#77@000000\n"].map(place),
        [(5, 3), (5, 2), (5, 1), (6, 2), (4, 1), (77, 1), (5, 1)]
    );
}

#[test]
fn a_revealed_dungeon_can_be_walked_to_the_bottom_and_back() {
    assert_eq!(after(">").game.depth(), 1);
    let mut viewer = after("r!");
    for (key, depth) in [('>', 8), ('<', 1)] {
        (0..60).for_each(|_| viewer.press(Key::Char(key)));
        assert_eq!(viewer.game.depth(), depth);
    }
}

#[test]
fn the_map_scrolls_with_the_player_and_no_key_or_size_breaks_it() {
    let (mut viewer, rng) = (after(""), &mut Seed(1).rng());
    for _ in 0..600 {
        viewer.press(Key::Char("hjklyubnhjklsz<>r[]{}~giatda".as_bytes()[rng.below(28)].into()));
        if rng.chance(20) {
            viewer.press(Key::Enter);
        }
        viewer.draw(Size::new(rng.between(0, 130), rng.between(0, 40)));
        if rng.chance(70) {
            continue;
        }
        viewer.press(Key::Escape);
        let screen = text(&viewer, Size::new(30, 12));
        assert!(screen.lines().skip(2).take(8).any(|line| line.contains('@')), "{screen}");
    }
}
