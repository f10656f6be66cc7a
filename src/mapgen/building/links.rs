//! From separate floors to one level: links, a spanning tree, passages and secret rooms.

use super::openings::{self, Opening};
use crate::content::Links;
use crate::grid::{By, Dir, Groups, Mask, Pos, Rect, Regions};
use crate::level::Origin;
use crate::mapgen::{Build, Cause};
use crate::rng::Rng;

/// A stretch of wall that two sectors share.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub sectors: [usize; 2],
    pub wall: Rect,
}

/// What becomes of the sectors and their links.
#[derive(Debug, Default)]
pub(super) struct Scheme {
    /// For each sector, whether it is built.
    pub kept: Vec<bool>,
    /// Links that get doors and windows.
    pub doors: Vec<Link>,
    /// Links whose wall is taken out.
    pub passages: Vec<Link>,
    /// Secret rooms, each with its one link.
    pub secrets: Vec<(usize, Link)>,
}

/// Carves the floors and joins them. Those of a `machine` get no secret rooms or wide doors.
pub(super) fn connect(
    build: &mut Build,
    floor: Mask,
    machine: Option<Origin>,
    rng: &mut Rng,
) -> Result<(), Cause> {
    let (profile, depth, origin) =
        (build.profile, build.depth, machine.unwrap_or(Origin::Building));
    let rules = profile.links.as_ref().expect("the loader checks that a layout has its table");
    let sectors = floor.regions(By::Sides);
    let secret_door = profile
        .doors
        .as_ref()
        .and_then(|doors| doors.secret.as_ref())
        .filter(|_| machine.is_none());
    let secrets = secret_door
        .map_or(0, |_| build.scale.count(rules.secret_rooms.roll(depth, rng), rng).max(1));
    let scheme = Scheme::draw(
        &sectors.sizes(),
        links(&floor, &sectors),
        rules,
        secrets as usize,
        depth,
        rng,
    );
    if !scheme.kept.contains(&true) {
        return Err(Cause::NoRoom);
    }
    let mut built = sectors.union(|sector| scheme.kept[sector]);
    scheme.passages.iter().for_each(|link| built.insert_rect(link.wall));
    build.level.terrain.paint(&built, Pos::ZERO, &[profile.tiles.floor], origin);

    for link in &scheme.doors {
        open_wall(build, link.wall, rules, origin, rng);
    }
    if let Some(secret_door) = secret_door {
        let mut is_secret = vec![false; sectors.count()];
        scheme.secrets.iter().for_each(|&(sector, _)| is_secret[sector] = true);
        build.secret_rooms = sectors.union(|sector| is_secret[sector]);
        build.claims.walls |= &(build.secret_rooms.with_rim() - &build.secret_rooms);
        scheme
            .secrets
            .iter()
            .for_each(|(_, link)| build.put(link.wall.center(), secret_door.tile, origin));
    }
    Ok(())
}

/// Puts doors and windows in a wall that two sectors share.
fn open_wall(build: &mut Build, wall: Rect, rules: &Links, origin: Origin, rng: &mut Rng) {
    let cells: Vec<_> = wall.cells().collect();
    for (opening, span) in openings::along(cells.len(), rules, build.depth, rng) {
        let (cells, tiles) = (&cells[span], &build.profile.tiles);
        let tile = if opening == Opening::Door { Some(tiles.floor) } else { tiles.window };
        let Some(tile) = tile else { continue };
        cells.iter().for_each(|&pos| build.put(pos, tile, origin));
        match (opening, cells) {
            (Opening::Door, &[doorway]) => build.doorways.push(doorway),
            (Opening::Door, &[first, .., last]) if origin == Origin::Building => {
                build.wide_doorways.push(Rect::spanning(first, last));
            }
            _ => {}
        }
    }
}

/// For each two sectors that share a wall, its longest straight stretch.
pub(super) fn links(floor: &Mask, sectors: &Regions) -> Vec<Link> {
    let mut links = Vec::with_capacity(64);
    let across = floor.select(|cell| !cell.here & cell.is_gap_across());
    let down = floor.select(|cell| !cell.here & cell.is_gap_down());
    for (walls, through, along) in [(across, Dir::East, Dir::South), (down, Dir::South, Dir::East)]
    {
        for start in walls.cells().filter(|&pos| !walls.has(pos + along.opposite())) {
            let end = std::iter::successors(Some(start), |&pos| {
                Some(pos + along).filter(|&next| walls.has(next))
            })
            .last();
            if let [Some(a), Some(b)] =
                [through, through.opposite()].map(|side| sectors.at(start + side))
                && a != b
            {
                links.push(Link {
                    sectors: [a.min(b), a.max(b)],
                    wall: Rect::spanning(start, end.unwrap_or(start)),
                });
            }
        }
    }
    links.sort_by_key(|link| (link.sectors, std::cmp::Reverse(link.wall.size().area())));
    links.dedup_by_key(|link| link.sectors);
    links
}

impl Scheme {
    /// `sizes` are the sectors' areas, and `secrets` the most secret rooms that are wanted.
    pub fn draw(
        sizes: &[usize],
        mut links: Vec<Link>,
        rules: &Links,
        secrets: usize,
        depth: u8,
        rng: &mut Rng,
    ) -> Scheme {
        // A random spanning forest; of its trees, the one of greatest area is kept.
        rng.shuffle(&mut links);
        let mut groups = Groups::new(sizes.len());
        links.retain(|link| {
            groups.merge(link.sectors[0], link.sectors[1]) || rng.chance(rules.restored.at(depth))
        });
        let mut areas = vec![0; sizes.len()];
        (0..sizes.len()).for_each(|sector| areas[groups.find(sector)] += sizes[sector]);
        let largest = (0..sizes.len()).max_by_key(|&group| areas[group]);
        let kept: Vec<_> =
            (0..sizes.len()).map(|sector| Some(groups.find(sector)) == largest).collect();
        links.retain(|link| kept[link.sectors[0]]);

        let mut counts = vec![0; sizes.len()];
        links.iter().flat_map(|link| link.sectors).for_each(|sector| counts[sector] += 1);
        let (passages, mut doors): (Vec<_>, Vec<_>) =
            links.into_iter().partition(|_| rng.chance(rules.passages.at(depth)));
        let ends = doors.iter().flat_map(|link| link.sectors.map(|sector| (sector, *link)));
        // Two rooms alone are a level, not a room and its secret.
        let mut ends: Vec<_> = ends
            .filter(|&(sector, link)| {
                counts[sector] == 1 && link.sectors.iter().any(|&other| counts[other] > 1)
            })
            .collect();
        ends.sort_by_key(|&(sector, _)| sizes[sector]);
        let mut hidden: Vec<Pos> = Vec::new();
        ends.retain(|(_, link)| {
            // Two doors may not touch.
            let door = link.wall.center();
            let is_taken =
                hidden.len() < secrets && hidden.iter().all(|other| other.steps_to(door) > 1);
            hidden.extend(is_taken.then_some(door));
            is_taken
        });
        doors.retain(|link| ends.iter().all(|(_, secret)| secret.sectors != link.sectors));
        Scheme { kept, doors, passages, secrets: ends }
    }
}
