//! The steps from lots to a level, on drawn lots.

use super::links::{Joins, links};
use super::openings::{Opening, along, at_step};
use super::*;
use crate::content::{Content, Links};
use crate::grid::{By, Size};
use crate::level::sketch;
use crate::rng::Seed;

fn content(changes: &str) -> Content {
    let built = include_str!("../../../../tests/packs/built.toml");
    sketch::content(&format!("{built}\n[patch.profile.split.links]\n{changes}"))
}

fn rules(content: &Content) -> &Links {
    content[content.profiles.id("split").unwrap()].links.as_ref().unwrap()
}

/// The cells drawn with any of some letters.
fn cells(picture: &str, letters: &str) -> Mask {
    let rows: Vec<_> = picture.split_whitespace().map(str::as_bytes).collect();
    let size = Size::new(rows[0].len() as i32, rows.len() as i32);
    (!Mask::new(size)).filter(|pos| letters.contains(rows[pos.y as usize][pos.x as usize] as char))
}

#[test]
fn a_cell_outside_any_block_goes_to_a_neighbour_or_to_nobody() {
    let before = "
        aaabbbbcc
        aaabbbbcc
        aaabbbbcc
        aaaaa....
        ddddd....";
    let after = "
        aaabbbbbb
        aaabbbbbb
        aaabbbbbb
        aaa......
        aaa......";
    let lots = ["a", "b", "c", "d"].map(|letter| cells(before, letter));
    assert_eq!(keep_whole_blocks(lots.to_vec(), &cells(before, "abcd.")), [cells(after, "a"), cells(after, "b")]);
}

#[test]
fn rooms_grow_as_rectangles_and_then_push_out_whole_annexes() {
    let mut free = cells("
        ......###
        ......###
        ......###
        .........
        .........
        .........", ".");
    let mut rooms = [Rect::around(Pos::new(1, 1), 1)];
    free.remove_rect(rooms[0]);
    growth::grow_rectangles(&mut rooms, &mut free);
    assert_eq!(rooms[0], Size::new(6, 6).rect());
    let annex = Rect::new(Pos::new(6, 3), Size::new(3, 3));
    assert_eq!(growth::grow_annexes(rooms.to_vec(), &mut free), [[rooms[0], annex]]);
    assert!(free.is_empty());
}

/// Four rooms in a ring, two dead ends, and a pair that touches none of them.
const ROOMS: &str = "
    ...#...#.##.#.
    ...#...####.#.
    ##############
    ...#...#..####
    ...#...#..####";

fn joins(changes: &str, secrets: usize, seed: u64) -> Joins {
    let floor = cells(ROOMS, ".");
    let rooms = floor.regions(By::Sides);
    Joins::draw(&rooms.sizes(), links(&floor, &rooms), rules(&content(changes)), secrets, usize::MAX, 1, &mut Seed(seed).rng())
}

#[test]
fn the_largest_group_is_kept_and_thinned_to_a_tree() {
    let mut trees = std::collections::BTreeSet::new();
    for seed in 0..40 {
        let joins = joins("restored = 0\npassages = 0", 0, seed);
        assert_eq!(joins.kept, [true, true, true, false, false, true, true, true]);
        assert_eq!(joins.doors.len(), 5);
        trees.insert(joins.doors.iter().map(|link| link.rooms).collect::<std::collections::BTreeSet<_>>());
    }
    assert_eq!(trees.len(), 4);
}

#[test]
fn links_are_put_back_and_turned_into_passages() {
    assert_eq!(joins("restored = 100\npassages = 0", 0, 1).doors.len(), 6);
    let open = joins("restored = 100\npassages = 100", 1, 1);
    assert_eq!((open.doors.len(), open.passages.len(), open.secrets.len()), (0, 6, 0));
}

#[test]
fn the_smallest_dead_ends_are_secret_and_get_no_other_opening() {
    let secrets = |most| {
        let joins = joins("restored = 100\npassages = 0", most, 1);
        assert_eq!(joins.doors.len() + joins.secrets.len(), 6);
        joins.secrets.iter().map(|&(room, _)| room).collect::<Vec<_>>()
    };
    assert_eq!([secrets(1), secrets(9)], [vec![2], vec![2, 7]]);
}

#[test]
fn the_odds_of_a_window_go_round_steps_two_to_four() {
    let (content, rng) = (content(""), &mut Seed(1).rng());
    let odds = [0, 1, 2, 3, 4, 5, 6].map(|step| {
        let windows = (0..8000).filter(|_| at_step(step, rules(&content), 1, rng) == Opening::Window).count();
        (windows + 200) / 400 * 5
    });
    assert_eq!(odds, [0, 75, 100, 50, 75, 100, 50]);
}

#[test]
fn a_wall_has_a_door_near_its_middle_and_openings_that_never_touch() {
    let (content, rng, mut widths) = (content(""), &mut Seed(1).rng(), [0; 4]);
    for length in (1..40).cycle().take(600) {
        let mut openings = along(length, rules(&content), 1, rng);
        let (first, span) = openings[0].clone();
        assert!(first == Opening::Door && (span.start + span.end).abs_diff(length) <= length / 3 + 2, "{span:?} of {length}");
        widths[span.len()] += 1;
        openings.sort_by_key(|(_, span)| span.start);
        assert!(openings.windows(2).all(|pair| pair[0].1.end < pair[1].1.start) && openings.last().unwrap().1.end <= length);
        assert!(length < 12 || openings.len() >= 3);
    }
    assert!(widths[1..].iter().all(|&count| count > 40), "{widths:?}");
}
