//! Fitting a written plot to the terrain.
//!
//! | File | Step |
//! |---|---|
//! | `casting.rs` | Settles what the plot's tokens are, and so what must stand in each way |
//! | `wishes.rs` | Turns its walk into wishes about lengths, and an order in which to bind its ways |
//! | `links.rs` | Lists the openings between sectors, and the tunnels that could be dug |
//! | `search`, `reach.rs` | Binds each way to a link, by backtracking |
//! | `territory.rs` | Shares out the other sectors, checks the result on the cells, and carves it |
//! | `dig.rs`, `lattice.rs` | For a plot that must be built and does not fit: digs a level to suit it |
//! | `ways.rs` | Builds what stands in each way, and gives the graph |

mod casting;
mod dig;
mod lattice;
mod links;
mod reach;
mod search;
mod territory;
mod ways;
mod wishes;

use super::Setting;
use super::graph::PlotGraph;
use super::sectors::Cut;
use crate::content::{Id, PlaceId, PlotKind};
use crate::grid::{Mask, Pos};
use crate::level::Origin;
use crate::mapgen::layout::Floorplan;
use crate::mapgen::{Cause, Reason};
use crate::rng::Rng;
use casting::Casting;
use links::LinkMap;
use search::Rigour;
use territory::Territory;
use wishes::Wishes;

/// For a plot that must be built: how many levels are searched with every wish in force; after how
/// many only its own `steps` are; and after how many a level is dug for it.
const STRICT_ATTEMPTS: u32 = 6;
const SEARCHED_ATTEMPTS: u32 = 24;
/// How many searches each such level gets.
const SEARCHES: usize = 12;

/// A plot's places and ways, carved.
struct Fit {
    /// The place of each sector.
    owners: Vec<PlaceId>,
    /// The safe ground of each place.
    grounds: Vec<Mask>,
    /// One for each way.
    passages: Vec<Passage>,
}

/// The cells of a way, from its `from` end on.
struct Passage {
    /// A cut for each of its barriers; or, if it has none, the one that parts its places.
    stations: Vec<Cut>,
    tunnel: Vec<Pos>,
    /// The cell in each place from which it is entered.
    mouths: [Pos; 2],
}

/// Draws plots by weight, until one fits or the profile's `draws` are spent.
pub(super) fn draw<'a>(
    setting: &mut Setting<'_, 'a>,
    floorplan: &Floorplan,
    rng: &mut Rng,
) -> Option<PlotGraph<'a>> {
    let depth = setting.build.depth;
    let mut weights =
        [&setting.build.repertoire.plots[..], &setting.build.page.turns.plots].concat();
    let mut links = None;
    for _ in 0..setting.rules.fitting.draws.at(depth) {
        let nth = rng.weighted(weights.iter().map(|&(_, weight)| weight).enumerate())?;
        let (id, _) = weights.swap_remove(nth);
        let outcome = Casting::of(setting, id, rng).and_then(|casting| {
            let links = links.get_or_insert_with(|| LinkMap::of(setting, rng));
            let links = links.as_ref().ok_or(Cause::StairsTogether)?;
            fit(setting, floorplan, links, &casting, Rigour::AllWishes, 1, rng)
                .map(|(fit, wishes)| ways::build(setting, casting, &wishes, fit, rng))
        });
        match outcome {
            Ok(graph) => return Some(graph),
            Err(reason) => setting.build.report(Origin::Plot(id), Err(reason)),
        }
    }
    None
}

/// Builds a plot of the plan. Each attempt at the level that fails makes the next less particular,
/// and in the end the level is dug to suit the plot.
pub(super) fn insist_on<'a>(
    setting: &mut Setting<'_, 'a>,
    floorplan: &Floorplan,
    id: Id<PlotKind>,
    rng: &mut Rng,
) -> Result<PlotGraph<'a>, Reason> {
    let attempt = setting.build.attempt;
    let outcome = Casting::of(setting, id, rng).and_then(|casting| {
        let (fit, wishes) = if attempt < SEARCHED_ATTEMPTS {
            let rigour =
                if attempt < STRICT_ATTEMPTS { Rigour::AllWishes } else { Rigour::WrittenWishes };
            let links = LinkMap::of(setting, rng).ok_or(Cause::StairsTogether)?;
            fit(setting, floorplan, &links, &casting, rigour, SEARCHES, rng)?
        } else {
            (dig::dig(setting, &casting, rng)?, Wishes::of(setting, casting.plot))
        };
        Ok(ways::build(setting, casting, &wishes, fit, rng))
    });
    outcome.map_err(|reason| {
        setting.build.report(Origin::Plot(id), Err(reason));
        Reason::Plot(id, reason.cause())
    })
}

/// Searches up to some number of times, and carves the first fit. A failure leaves no trace.
fn fit(
    setting: &mut Setting,
    floorplan: &Floorplan,
    links: &LinkMap,
    casting: &Casting,
    rigour: Rigour,
    searches: usize,
    rng: &mut Rng,
) -> Result<(Fit, Wishes), Reason> {
    let wishes = Wishes::of(setting, casting.plot);
    let mut outcome: Result<Territory, Reason> = Err(Cause::NoSite.into());
    for _ in 0..searches {
        outcome = search::search(setting, links, casting, &wishes, rigour, rng);
        if outcome.is_ok() {
            break;
        }
    }
    Ok((outcome?.carve(setting, floorplan, casting, rng), wishes))
}
