//! Which level gets each row that a run has only once.
//!
//! | Row | How it is kept to one |
//! |---|---|
//! | `unique` and `required` | It has an [appointment](Appointments) at one of its depths |
//! | A `unique` profile, or a quota's machine | The plan draws it, and not again |
//! | Any other that is `unique` | One level has the [turn](Turns) to draw it |

use super::narrow;
use crate::content::{
    Address, AnyId, Content, DepthRow, Horde, Id, MachineKind, Outline, PlotKind, Profile, Row,
    SetPiece,
};
use crate::rng::Seed;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The depth of each row that is met exactly once in every run.
#[derive(Clone, Debug, Default)]
pub(super) struct Appointments(Vec<(u8, SetPiece)>);

impl Appointments {
    /// Draws them for a run. The list keeps its memory, for a search that goes through many.
    pub fn draw(&mut self, content: &Content, master: u64) {
        self.clear();
        if rows_that_name_pieces(content).next().is_some() {
            let outline = Outline::draw(content, master);
            for depth in content.depths() {
                self.0.extend(Appointments::of_level(content, &outline, depth.into()).0);
            }
        }
        for once in content.once_in_every_run() {
            let piece = once.piece;
            let is_free = |depth| !self.at(depth).any(|other| other.is_of_same_kind(piece));
            let is_suited = |depth| self.has_profile_for(content, piece, depth);
            let mut depths = once.depths.clone();
            // A level has one profile and one plot, but room for several machines.
            if !matches!(piece, SetPiece::Machine(_)) {
                narrow(&mut depths, is_free);
            }
            narrow(&mut depths, is_suited);
            narrow(&mut depths, is_free);
            let row = piece.row();
            let rng = &mut Seed(master).named(row.word()).named(content.info(row).key()).rng();
            self.0.extend(rng.weighted(depths.into_iter()).map(|depth| (depth, piece)));
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The least depth that any run gives a row.
    pub fn first_depth(content: &Content) -> u8 {
        let last = content.pack.last_depth();
        let may_be_named =
            |&depth: &u8| rows_that_name_pieces(content).any(|row| row.may_be_at(depth, last));
        let of_pieces = content.once_in_every_run().iter().flat_map(|once| &once.depths);
        let depths = of_pieces.map(|&(depth, _)| depth).chain(content.depths().find(may_be_named));
        depths.min().unwrap_or(last)
    }

    /// The profile and the plot that a branch or a `[depth]` row names for one level.
    pub fn of_level(content: &Content, outline: &Outline, address: Address) -> Appointments {
        let profile = outline.profile_at(content, address).map(SetPiece::Profile);
        let plot = outline.plot_at(content, address).map(SetPiece::Plot);
        let depth = outline.difficulty(address);
        Appointments(profile.into_iter().chain(plot).map(|piece| (depth, piece)).collect())
    }

    /// The rows that a depth has been given.
    pub fn at(&self, depth: u8) -> impl Iterator<Item = SetPiece> + Clone {
        self.0.iter().filter(move |&&(own, _)| own == depth).map(|&(_, piece)| piece)
    }

    pub fn profile_at(&self, depth: u8) -> Option<Id<Profile>> {
        self.at(depth).find_map(|piece| piece.row().typed())
    }

    pub fn plot_at(&self, depth: u8) -> Option<Id<PlotKind>> {
        self.at(depth).find_map(|piece| piece.row().typed())
    }

    pub fn machines_at(&self, depth: u8) -> impl Iterator<Item = Id<MachineKind>> {
        self.at(depth).filter_map(|piece| piece.row().typed())
    }

    /// Whether a depth may have a profile in whose themes a row is.
    fn has_profile_for(&self, content: &Content, piece: SetPiece, depth: u8) -> bool {
        let Some(theme) = content.theme_of(piece.row()) else { return true };
        let suits = |profile: Id<Profile>| content[profile].suits(theme);
        match self.profile_at(depth) {
            Some(profile) => suits(profile),
            None => content.odds_at(depth).needs.profiles.weights().any(|(id, _)| suits(id)),
        }
    }
}

/// The `[depth]` rows that name a profile or a plot for the trunk.
fn rows_that_name_pieces(content: &Content) -> impl Iterator<Item = &Row<DepthRow>> {
    let rows = content.depth_rows.iter().map(|(_, row)| row);
    rows.filter(|row| row.on.is_none() && (row.profile.is_some() || row.plot.is_some()))
}

/// The `unique` rows that one level may draw, and no other of its run. Each has the weights of all the
/// levels that it suits added up, so that it is not the rarer for having one chance.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Turns {
    /// Roaming hordes.
    pub hordes: Vec<(Id<Horde>, i32)>,
    /// Machines that no quota asks for.
    pub machines: Vec<(Id<MachineKind>, i32)>,
    /// Plots.
    pub plots: Vec<(Id<PlotKind>, i32)>,
}

impl Turns {
    /// The turns of each level of a run, given the depth and the profile of each.
    pub(super) fn deal(content: &Content, master: u64, levels: &[(u8, Id<Profile>)]) -> Vec<Turns> {
        let mut suited = BTreeMap::<AnyId, Vec<(usize, i32)>>::new();
        for (nth, &(depth, profile)) in levels.iter().enumerate() {
            for &(row, weight) in &content.repertoire(profile, depth).uniques {
                suited.entry(row).or_default().push((nth, weight));
            }
        }
        let mut turns = vec![Turns::default(); levels.len()];
        for (row, weights) in suited {
            let rng = &mut Seed(master).named(row.word()).named(content.info(row).key()).rng();
            let total = weights.iter().map(|&(_, weight)| weight).fold(0, i32::saturating_add);
            let Some(nth) = rng.weighted(weights.into_iter()) else { continue };
            turns[nth].hordes.extend(row.typed().map(|id| (id, total)));
            turns[nth].machines.extend(row.typed().map(|id| (id, total)));
            turns[nth].plots.extend(row.typed().map(|id| (id, total)));
        }
        turns
    }

    /// Whether the level has none.
    pub fn is_empty(&self) -> bool {
        self.hordes.is_empty() && self.machines.is_empty() && self.plots.is_empty()
    }
}
