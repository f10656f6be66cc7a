//! The machines stage: first the plan's vaults, which must all be built, then the autogenerators'
//! machines, as far as they fit.
//!
//! A machine is built in a window round one district, so its cost does not grow with the map.

mod parts;
mod prepare;
mod site;
mod wiring;
mod works;

pub(super) use works::{Order, Works};

use super::{Build, Reason};
use crate::grid::Rect;
use crate::rng::{Rng, Seed};

/// How many times a planned vault is begun before the level is given up.
const VAULT_TRIES: usize = 12;
/// How far a machine may reach into the next district.
const OVERLAP: i32 = 3;

pub(super) fn build_machines(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    let (content, page, depth) = (build.content, build.page, build.depth);
    let map = build.level.size().rect();
    let mut works: Vec<_> = map
        .tiled(content.pack.size)
        .map(|district| Works::new(district.grown(OVERLAP).within(map)))
        .collect();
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
        outcome.map_err(|reason| Reason::Vault(vault.machine, reason.cause()))?;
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

/// The cells that a window holds, short of its edge, past which nothing is known.
fn inside(window: Rect) -> Rect {
    window.grown(-1)
}
