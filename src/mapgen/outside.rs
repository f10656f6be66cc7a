//! The outside: rock that nothing was built in gives way to a shell round the level, and to whatever
//! lies beyond that. All of it is solid, so no way changes.
//!
//! ```text
//!   ########        %%%%%%%
//!   ##....##        %#....#%      % shell
//!   ##....##   ->   o░....#%      ░ a porthole, through wall and shell
//!   ########        %%%%%%%
//! ```

use super::Build;
use crate::content::{CellClass, Traits};
use crate::grid::{By, Dir, Mask, Pos};
use crate::level::Origin;
use crate::rng::Seed;
use crate::rules;

pub(super) fn open_up(build: &mut Build, seed: Seed) {
    let Some(outside) = &build.profile.outside else { return };
    let terrain = &build.level.terrain;
    let map = terrain.size().rect();
    let plain = rules::cells_of_class(terrain, CellClass::Wall) - &build.claims.all(map);
    let open = terrain.lacking(Traits::SOLID) | &terrain.having(Traits::MAY_OPEN);
    let rock = &plain - &(open | &build.claims.owned).with_rim();
    let border = Dir::ALL.into_iter().flat_map(|side| map.edge(side).cells());
    let rock = rock.flood_from(border, By::Sides);
    let shell = &rock & &(!rock.clone()).with_rim();
    let beyond = rock - &shell;

    let terrain = &mut build.level.terrain;
    terrain.paint(&shell, Pos::ZERO, &[outside.shell], Origin::Building);
    terrain.paint(&beyond, Pos::ZERO, &[outside.tile], Origin::Building);
    let Some(window) = build.profile.tiles.window else { return };
    let chance = outside.portholes.at(build.depth);
    let rng = &mut seed.rng();
    let floor = terrain.lacking(Traits::SOLID | Traits::FIXTURE);
    let mut walls: Mask = plain & &floor.widened() & &shell.widened();
    for wall in walls.list() {
        let looks_out = |&out: &Dir| floor.has(wall + out.opposite()) && beyond.has(wall + out * 2);
        if let Some(out) = Dir::ALL.into_iter().find(looks_out)
            && walls.has(wall)
            && shell.has(wall + out)
            && rng.chance(chance)
        {
            terrain.put(wall, &[window], Origin::Building);
            terrain.put(wall + out, &[window], Origin::Building);
            for next in wall.beside() {
                walls.remove(next);
            }
        }
    }
}
