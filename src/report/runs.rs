//! Some depths of some seeds, as figures are counted over them.

use super::plural;
use crate::Dungeon;
use crate::content::Addresses;
use crate::level::Level;
use std::ops::RangeInclusive;

/// How figures are spoken of that are compared with those of the pack alone: before, and now.
pub const WITHOUT_AND_WITH_MODS: [&str; 2] = ["without the mods", "with them"];

/// Some depths of some seeds.
pub struct Runs<'a> {
    /// A dungeon with their content and options.
    pub first: &'a Dungeon,
    /// Their seeds.
    pub seeds: &'a RangeInclusive<u64>,
    /// Their depths.
    pub depths: &'a Addresses,
}

impl Runs<'_> {
    /// What was counted, in a sentence that ends in `options`. If two `versions` are compared, a
    /// second sentence says which is which.
    pub fn describe(&self, options: &str, versions: Option<[&str; 2]>) -> String {
        let runs = plural(super::range::seed_count(self.seeds), "run");
        let seeds = format!("{}-{}", self.seeds.start(), self.seeds.end());
        let depths = self.depths.text(self.first.content());
        let mut text = format!("{runs} of --seeds {seeds} --depth {depths}{options}.");
        if let Some([before, now]) = versions {
            text += &format!(" A changed figure reads: {before} → {now}.");
        }
        text
    }

    /// A few of their levels, from the first depth to the last.
    pub fn samples(&self) -> Vec<Level> {
        const SAMPLES: usize = 8;
        let addresses = self.depths.list(self.first.content());
        let count = self.seeds.clone().take(SAMPLES).count() * addresses.len();
        let mut samples = Vec::new();
        for (nth, seed) in self.seeds.clone().cycle().take(count.min(SAMPLES)).enumerate() {
            let address = addresses[nth * (addresses.len() - 1) / (SAMPLES - 1)];
            samples.extend(self.first.with_seed(seed).level_at(address));
        }
        samples
    }
}
