//! The machines stage: first the plan's vaults, which must all be built, then the autogenerators'
//! machines, as far as they fit.
//!
//! A machine is built in a window round one district, so its cost does not grow with the map.

mod cells;
mod parts;
mod prepare;
mod queue;
mod site;
mod stock;
mod wiring;
mod works;

pub(super) use works::{Order, Works};

use super::{Build, Cause, Reason};
use crate::content::{Id, MachineKind, Role};
use crate::grid::Mask;
use crate::level::{Goods, ItemId};
use crate::rng::{Rng, Seed};

/// How many times a planned vault is begun before the level is given up.
const VAULT_TRIES: usize = 12;
/// How far a machine may reach into the next district.
const OVERLAP: i32 = 3;

pub(super) fn build_machines(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    let (content, page, depth) = (build.content, build.page, build.depth);
    let mut works = open_works(build);
    let any = |rng: &mut Rng, works: &[Works]| rng.below(works.len());

    for (nth, vault) in page.vaults.iter().enumerate() {
        let rng = &mut seed.nth(nth as u64).rng();
        let order = Order { prizes: &vault.prizes, toward: vault.leads_to, ..Order::default() };
        let mut outcome = Ok(());
        for tried in 0..VAULT_TRIES {
            let district = any(rng, &works);
            // Found sites look best; after a few, one is dug.
            outcome = works[district]
                .start(build, vault.machine, Order { digs: tried > 1, ..order }, rng)
                .map(drop);
            if outcome.is_ok() {
                break;
            }
        }
        outcome.map_err(|reason| {
            // A vault that is there only to send for a forced machine is not to blame for that one.
            let forced = vault.leads_to.filter(|_| !matches!(reason, Reason::Itself(_)));
            Reason::Vault(forced.unwrap_or(vault.machine), reason.cause())
        })?;
    }
    for (_, row) in content.autogenerators.iter().filter(|(_, row)| row.depth.contains(depth)) {
        let Some(role) = &row.machine else { continue };
        let rng = &mut row.rng(seed);
        for _ in 0..super::autogenerators::count(build, row, rng) {
            let district = any(rng, &works);
            let _ = works[district].start_any(build, role, Order::default(), rng);
        }
    }
    Ok(())
}

/// Gives an item to a machine that lies in a `zone`, and that yields it with no secret door or tool.
/// Gives the item's id.
pub(super) fn hand_over(
    build: &mut Build,
    role: &Role,
    gift: Goods,
    zone: &Mask,
    toward: Option<Id<MachineKind>>,
    rng: &mut Rng,
) -> Result<ItemId, Cause> {
    let at = zone.pick(rng).ok_or(Cause::NoSite)?;
    let mut works = open_works(build);
    let digs = toward.is_some();
    let order = Order { gift: Some(gift), zone: Some(zone), toward, digs, ..Order::default() };
    let item = match works.iter_mut().find(|works| works.window.contains(at)) {
        Some(works) => works.start_any(build, role, order, rng).map_err(Reason::cause),
        None => Err(Cause::NoSite),
    };
    build.works = works;
    item?.ok_or(Cause::NoCell)
}

/// The works of each district, with what they have found out so far.
fn open_works(build: &mut Build) -> Vec<Works> {
    let map = build.level.size().rect();
    if build.works.is_empty() {
        let districts = map.tiled(build.content.pack.size);
        return districts.map(|district| Works::new(district.grown(OVERLAP).within(map))).collect();
    }
    std::mem::take(&mut build.works)
}
