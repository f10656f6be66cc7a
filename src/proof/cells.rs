//! Legal cells: layers fit together, occupants suit their terrain, and the border is solid.

use super::{Fault, FaultKind};
use crate::content::Traits;
use crate::grid::Mask;
use crate::level::{Item, ItemSource, Level};

pub(super) fn are_legal(level: &Level) -> Result<(), Fault> {
    let terrain = &level.terrain;
    let mut holes = terrain.lacking(Traits::SOLID) | terrain.mask(Traits::SECRET);
    holes.remove_rect(terrain.interior());
    FaultKind::OpenBorder.unless(holes.first())?;

    let mut stairs = terrain.mask(Traits::STAIRS).clone();
    FaultKind::MisplacedStairs.unless(level.stairs().find(|&at| !stairs.has(at)))?;
    level.stairs().for_each(|at| stairs.remove(at));
    FaultKind::MisplacedStairs.unless(stairs.first())?;

    let built = terrain.having(Traits::SOLID | Traits::DOOR | Traits::STAIRS);
    let bottomless = terrain.having(Traits::DEEP | Traits::HAZARD) & terrain.mask(Traits::WET);
    let clashes = (bottomless | &built) & terrain.mask(Traits::COVERED)
        | &(built & terrain.mask(Traits::WET));
    FaultKind::LayersClash.unless(clashes.first())?;

    let doors = terrain.having(Traits::DOOR | Traits::SECRET);
    FaultKind::DoorsTouch.unless(doors.select(|door| door.here & door.any_around()).first())?;

    let mut taken = Mask::new(level.size());
    for monster in &level.monsters {
        let barred = level.content()[monster.kind].moves.barred();
        let is_misplaced =
            taken.has(monster.at) || !monster.dormant && terrain.is(monster.at, barred);
        FaultKind::MisplacedMonster.unless(is_misplaced.then_some(monster.at))?;
        taken.insert(monster.at);
    }
    let vital =
        |item: &Item| item.source == ItemSource::Prop && level.content()[item.goods.kind].vital;
    let stray = level.items.iter().enumerate().find(|&(id, item)| vital(item) && !level.is_key(id));
    FaultKind::StrayKey.unless(stray.map(|(_, key)| key.at))
}
