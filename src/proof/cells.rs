//! Legal cells: layers fit together, occupants suit their terrain, and the border is solid.

use super::{Fault, FaultKind};
use crate::content::{Cue, Traits};
use crate::grid::Mask;
use crate::level::{Item, ItemId, ItemSource, Level, WithIds};

pub(super) fn are_legal(level: &Level) -> Result<(), Fault> {
    border_is_solid(level)?;
    stairs_match(level)?;
    layers_fit(level)?;
    monsters_suit_their_cells(level)?;
    FaultKind::MonsterInTheWay.unless(level.first_monster_in_a_way(0))?;
    nothing_needed_is_for_sale(level)?;
    keys_have_locks(level)
}

/// The player may have no money, so no lock, wire or choice may wait on what is sold.
fn nothing_needed_is_for_sale(level: &Level) -> Result<(), Fault> {
    let is_needed = |id: ItemId, item: &Item| {
        item.source == ItemSource::Prop
            || level.content()[item.goods.kind].vital
            || item.choice.is_some()
            || level.is_key(id)
            || level.wires.iter().any(|wire| {
                let cues = [Cue::TakenFrom, Cue::ReturnedTo];
                cues.into_iter().any(|cue| wire.trigger.is_cued(cue, item.at))
            })
            || level.items.iter().any(|other| other.at == item.at && other.goods.price == 0)
    };
    let mut wares = level.items.with_ids().filter(|(_, item)| item.goods.price > 0);
    FaultKind::PriceOnANeed
        .unless(wares.find(|&(id, item)| is_needed(id, item)).map(|(_, item)| item.at))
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
            && !level.content().is_token(item.goods.kind)
        {
            return Err(FaultKind::StrayKey.at(item.at));
        }
    }
    Ok(())
}
