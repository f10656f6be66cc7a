//! What each kind of row holds. A field's comment is its meaning in TOML.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod branch;
mod building;
mod creatures;
mod cue;
mod effect;
mod effect_account;
mod effect_reader;
mod features;
mod furnishing;
mod loot;
mod machine;
mod plot;
mod plot_reader;
mod plotting;
mod profile;
mod rule;
mod settings;
mod state;
mod tactics;
mod tile;

pub use branch::*;
pub use building::*;
pub use creatures::*;
pub use cue::*;
pub use effect::*;
pub(crate) use effect_account::*;
pub use features::*;
pub use furnishing::*;
pub use loot::*;
pub use machine::*;
pub use plot::*;
pub(super) use plot_reader::TokenNames;
pub use plotting::*;
pub use profile::*;
pub use rule::*;
pub use settings::*;
pub use state::*;
pub use tactics::*;
pub use tile::*;

use super::{Depths, Row, Weight, Weighted};

/// The weight of a row that states none.
fn usual_weight() -> Weight {
    Weight::fixed::<10>()
}

fn yes() -> bool {
    true
}

macro_rules! weighted {
    ($($Row:ident),*) => {$(
        impl Weighted for $Row {
            fn odds(&self) -> (Depths, &Weight) {
                (self.depth, &self.weight)
            }
        }
    )*};
}
weighted!(Furnishing, ItemKind, Lake, MachineKind, Mutation, PlotKind, Profile, Rune);

impl Weighted for Horde {
    fn odds(&self) -> (Depths, &Weight) {
        // A horde with a role is drawn only by the machines that ask for it.
        let depths = if self.role.is_some() { Depths::NONE } else { self.depth };
        (depths, &self.weight)
    }
}

macro_rules! named {
    ($($Row:ident),*) => {$(
        impl Row<$Row> {
            /// What players call it.
            pub fn name(&self) -> String {
                self.name_or_key(&self.name)
            }
        }
    )*};
}
named!(Branch, ItemKind, MonsterKind, Mutation, Rune, State, Tile);
