//! The machines stage: first the plan's vaults, which must all be built, then the autogenerators'
//! machines, as far as they fit.
//!
//! A machine is built in a window round one district, so its cost does not grow with the map.

mod builder;
mod cells;
mod contents;
mod dead_end;
mod draft;
mod dug_room;
mod prepare;
mod queue;
mod rule_wires;
mod site;
mod soundness;
mod wiring;

pub(super) use builder::{MachineBuilder, Request};
pub(super) use site::{Site, off_limits};

use super::{Build, Cause, Reason, autogenerators};
use crate::content::{Id, MachineKind};
use crate::grid::{By, DeadEnd, Mask, Rect};
use crate::level::{Goods, ItemId};
use crate::plan::Vault;
use crate::rng::{Rng, Seed};
use crate::rules;

/// How many times a planned vault is begun before the level is given up.
const VAULT_TRIES: i32 = 12;
/// A large map has more vaults to fail, and costs more to build again. So it has those tries for each
/// district, up to this many.
const MOST_ROUNDS: usize = 4;

/// `gates` are the cells of the scenario's gates, which are still open floor.
pub(super) fn build(
    build: &mut Build,
    seed: Seed,
    gates: &Mask,
    districts: &mut [District],
) -> Result<(), Reason> {
    for (nth, vault) in build.page.vaults.iter().enumerate() {
        if build.profile.drawing == Some(vault.machine) {
            continue;
        }
        let rng = &mut seed.nth(nth as u64).rng();
        build_vault(build, vault, gates, districts, rng).map_err(|reason| blame(vault, reason))?;
    }
    for &id in &build.repertoire.autogenerators {
        let row = &build.content[id];
        let Some(role) = &row.machine else { continue };
        let rng = &mut row.rng(seed);
        let mut drawings = build.drawings.scattered_by(id);
        for _ in 0..autogenerators::count(build, row, rng) {
            let district = &mut districts[rng.below(districts.len())];
            if let Some(kind) = drawings.pop()
                && build_in_place(build, kind, district, gates, Request::default(), rng).is_ok()
            {
                continue;
            }
            let request = Request { has_no_drawing: true, ..Request::default() };
            // The plan does not promise these, and the observer has heard of any that fails.
            MachineBuilder::new(build, district, gates).build_any(role, request, rng).ok();
        }
    }
    Ok(())
}

/// Builds a machine round the rock that is set aside for it, or for the one that it leads to; or else
/// in a district.
pub(super) fn build_in_place(
    build: &mut Build,
    kind: Id<MachineKind>,
    district: &mut District,
    gates: &Mask,
    request: Request,
    rng: &mut Rng,
) -> Result<Option<ItemId>, Reason> {
    let reserves =
        [Some(kind), request.leads_to].into_iter().filter_map(|it| build.reserve_for(it?));
    let mut own = reserves.map(|reserve| reserve.window).reduce(Rect::joined).map(District::of);
    let builder = MachineBuilder::new(build, own.as_mut().unwrap_or(district), gates);
    builder.build(kind, request, rng)
}

fn build_vault(
    build: &mut Build,
    vault: &Vault,
    gates: &Mask,
    districts: &mut [District],
    rng: &mut Rng,
) -> Result<(), Reason> {
    // A room that is found looks better than one that is dug.
    let dig_after = build.profile.machines.dig_after.at(build.depth);
    let is_goal = |&(_, prize): &(usize, Goods)| Some(prize.kind) == build.content.pack.goal;
    // The goal is as much on the way as the stairs are.
    let sure_ground = vault.prizes.iter().any(is_goal).then(|| {
        rules::safe_ground(&build.level.terrain).flood_from(build.level.up.beside(), By::Sides)
    });
    let mut outcome = Ok(());
    for tried in 0..VAULT_TRIES * districts.len().min(MOST_ROUNDS) as i32 {
        let request = Request {
            prizes: &vault.prizes,
            leads_to: vault.leads_to,
            may_dig: tried >= dig_after,
            zone: sure_ground.as_ref(),
            ..Request::default()
        };
        let district = &mut districts[rng.below(districts.len())];
        outcome = build_in_place(build, vault.machine, district, gates, request, rng).map(drop);
        // Rock that is set aside does not move, and will be no nearer to the level at another try.
        // A large map has so much of it that some is always cut off, so there other room is sought.
        let is_cut_off =
            outcome == Err(Cause::NoJoin.into()) && build.reserve_for(vault.machine).is_some();
        let is_hopeless =
            is_cut_off && !(districts.len() > 1 && build.give_up_reserve(vault.machine));
        if outcome.is_ok() || is_hopeless {
            break;
        }
    }
    outcome
}

/// A vault that is there only to send for a forced machine is not to blame for that one.
fn blame(vault: &Vault, reason: Reason) -> Reason {
    let machine = match (reason, vault.leads_to) {
        (Reason::Part(..) | Reason::Door(_), Some(forced)) => forced,
        _ => vault.machine,
    };
    Reason::Vault(machine, reason.cause())
}

/// A part of the map of about the pack's usual size.
pub(super) struct District {
    /// Its cells, and a margin that its machines may reach into.
    pub window: Rect,
    /// The dead ends that might hold a room, as they were when they were first looked for.
    dead_ends: Option<Vec<DeadEnd>>,
}

impl District {
    /// A district of one window.
    pub fn of(window: Rect) -> District {
        District { window, dead_ends: None }
    }

    /// The districts of a level.
    pub fn all(build: &Build) -> Vec<District> {
        let map = build.level.size().rect();
        let overlap = build.profile.machines.overlap.at(build.depth);
        let windows = map.tiled(build.content.pack.size).map(|own| own.grown(overlap).within(map));
        windows.map(District::of).collect()
    }
}
