//! Dealing the marked cells of a drawing out to its parts.

use super::Drawn;
use crate::content::{Id, MachineKind, Mark, Part, Place, Tile};
use crate::grid::Pos;
use crate::level::Goods;
use crate::mapgen::{Build, Cause, Reason};
use crate::rng::Rng;

/// The cells of each part, in the order written. One that has no mark, or is not built, gets none.
pub(in crate::mapgen) fn deal(
    row: &MachineKind,
    drawn: &Drawn,
    is_built: &[bool],
    prizes: &[(usize, Goods)],
    depth: u8,
    rng: &mut Rng,
) -> Result<Vec<Vec<Pos>>, Reason> {
    let mut left = shuffled(row, &drawn.marks, rng);
    let owed = |nth: usize, part: &Part| match part.loot {
        Some(_) => prizes.iter().filter(|&&(own, _)| own == nth).count(),
        None => usize::from(part.is_owed_cells()),
    };
    let mut dealt = vec![Vec::new(); row.parts.len()];
    for (nth, part) in row.parts.values().enumerate().filter(|&(nth, _)| is_built[nth]) {
        let Some(mark) = part.mark else { continue };
        let mut cells: Vec<_> =
            left.extract_if(.., |it| it.1 == mark).map(|(pos, _)| pos).collect();
        let later = row.parts.values().enumerate().skip(nth + 1);
        let sharing = later.filter(|(_, other)| other.mark == Some(mark));
        let kept_back: usize = sharing.map(|(nth, other)| owed(nth, other)).sum();
        let spare = cells.len().saturating_sub(kept_back);
        let wanted = match part.is_owed_cells() {
            true => owed(nth, part),
            false => roll_count(part, spare, depth, rng),
        };
        let own = take(&mut cells, wanted, part.spacing.0, rng);
        if own.len() < owed(nth, part).max(part.least.map_or(0, |least| least.0 as usize)) {
            return Err(Reason::Part(Place::of_part(nth), Cause::NoCell));
        }
        left.extend(cells.into_iter().map(|pos| (pos, mark)));
        dealt[nth] = own;
    }
    Ok(dealt)
}

/// The tile that a mark stands for, in a machine of a level. What is no material is floor.
pub(in crate::mapgen) fn tile_of(build: &Build, row: &MachineKind, mark: Mark) -> Id<Tile> {
    let tiles = &build.profile.tiles;
    match mark {
        Mark::WALL => row.walls.unwrap_or(tiles.wall),
        Mark::DOOR => build.profile.doors.as_ref().map_or(tiles.floor, |doors| doors.tile),
        _ => tiles.floor,
    }
}

/// Marked cells, once each of the machine's shuffles has exchanged their marks.
fn shuffled(row: &MachineKind, marks: &[(Pos, Mark)], rng: &mut Rng) -> Vec<(Pos, Mark)> {
    let mut marks = marks.to_vec();
    for shuffle in &row.shuffle {
        let mut groups: Vec<_> = shuffle.groups.iter().collect();
        rng.shuffle(&mut groups);
        let swaps: Vec<_> = shuffle.marks().zip(groups.into_iter().flatten()).collect();
        for (_, mark) in &mut marks {
            if let Some(&(_, &new)) = swaps.iter().find(|(old, _)| old == mark) {
                *mark = new;
            }
        }
    }
    marks
}

/// How many of some spare cells a part takes.
fn roll_count(part: &Part, spare: usize, depth: u8, rng: &mut Rng) -> usize {
    let offered = match part.written_count {
        Some(_) => spare.min(part.count.roll(depth, rng) as usize),
        None => spare,
    };
    let fewest = part.least.map_or(0, |least| least.0 as usize).min(spare);
    part.thin_by_chance(offered, depth, rng).max(fewest)
}

/// Takes up to `count` of some cells, at least `spacing` steps apart. If that is all, they keep their order.
fn take(cells: &mut Vec<Pos>, count: usize, spacing: i32, rng: &mut Rng) -> Vec<Pos> {
    if count >= cells.len() && spacing == 0 {
        return std::mem::take(cells);
    }
    let mut taken: Vec<Pos> = Vec::with_capacity(count);
    let mut crowded = Vec::new();
    while taken.len() < count
        && let Some(pos) = rng.take(cells)
    {
        if spacing > 0 && taken.iter().any(|other| other.steps_to(pos) < spacing) {
            crowded.push(pos);
        } else {
            taken.push(pos);
        }
    }
    cells.append(&mut crowded);
    taken
}
