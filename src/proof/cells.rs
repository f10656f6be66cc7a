//! Legal cells: layers fit together, occupants suit their terrain, and the border is solid.

use super::{Fault, FaultKind};
use crate::content::Traits;
use crate::grid::Mask;
use crate::level::{ItemSource, Level, WithIds};

pub(super) fn are_legal(level: &Level) -> Result<(), Fault> {
    border_is_solid(level)?;
    stairs_match(level)?;
    layers_fit(level)?;
    monsters_suit_their_cells(level)?;
    FaultKind::MonsterInTheWay.unless(level.first_monster_in_a_way(0))?;
    keys_have_locks(level)
}

fn border_is_solid(level: &Level) -> Result<(), Fault> {
    let terrain = &level.terrain;
    let mut holes = terrain.lacking(Traits::SOLID) | terrain.mask(Traits::MAY_OPEN);
    holes.remove_rect(terrain.interior());
    FaultKind::OpenBorder.unless(holes.first())
}

fn stairs_match(level: &Level) -> Result<(), Fault> {
    let mut stairs = level.terrain.mask(Traits::STAIRS).clone();
    FaultKind::MisplacedStairs
        .unless(level.exits().map(|exit| exit.at).find(|&at| !stairs.has(at)))?;
    for exit in level.exits() {
        stairs.remove(exit.at);
    }
    FaultKind::MisplacedStairs.unless(stairs.first())
}

fn layers_fit(level: &Level) -> Result<(), Fault> {
    let terrain = &level.terrain;
    let built = terrain.having(Traits::SOLID | Traits::DOOR | Traits::STAIRS);
    let bottomless = terrain.having(Traits::DEEP | Traits::HAZARD) & terrain.mask(Traits::WET);
    let wrongly_covered = (bottomless | &built) & terrain.mask(Traits::COVERED);
    let wrongly_wet = built & terrain.mask(Traits::WET);
    FaultKind::LayersClash.unless((wrongly_covered | &wrongly_wet).first())?;

    let doors = terrain.having(Traits::DOOR | Traits::SECRET);
    let touching = doors.select(|door| door.here & door.any_around());
    FaultKind::DoorsTouch.unless(touching.cells().find(|&door| !level.is_drawn(door)))
}

fn monsters_suit_their_cells(level: &Level) -> Result<(), Fault> {
    let mut taken = Mask::new(level.size());
    for monster in &level.monsters {
        let barred = level.content()[monster.kind].moves.barred();
        if taken.has(monster.at) || (!monster.dormant && level.terrain.is(monster.at, barred)) {
            return Err(FaultKind::MisplacedMonster.at(monster.at));
        }
        taken.insert(monster.at);
    }
    Ok(())
}

fn keys_have_locks(level: &Level) -> Result<(), Fault> {
    for (id, item) in level.items.with_ids() {
        if item.source == ItemSource::Prop
            && level.content()[item.goods.kind].vital
            && !level.is_key(id)
            && !level.links.gives.contains(&item.goods.kind)
        {
            return Err(FaultKind::StrayKey.at(item.at));
        }
    }
    Ok(())
}
