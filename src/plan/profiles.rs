//! Drawing each level's profile, from among those that the options allow.

use super::{Options, vaults};
use crate::content::{Content, Id, MachineKind, Profile, Weighted};
use crate::rng::Seed;

/// How the profiles of a run are drawn.
#[derive(Clone, Debug)]
pub(crate) struct ProfileDraw {
    /// The forced machine, if no vault leads to it. Only a scenario can then send for it.
    pub key_guard: Option<Id<MachineKind>>,
    /// If the options rule any profile out: the rest, each with its greatest weight at any depth.
    allowed: Option<Vec<(Id<Profile>, i32)>>,
}

impl ProfileDraw {
    pub fn new(content: &Content, options: Options) -> ProfileDraw {
        let key_guard =
            options.machine.filter(|&machine| vaults::hosts(content, machine).is_empty());
        let is_free =
            options.layout.is_none() && options.profile.is_none() && options.plot.is_none();
        if is_free && key_guard.is_none() {
            return ProfileDraw { key_guard, allowed: None };
        }
        let mut allowed = Vec::new();
        for (id, profile) in content.profiles.iter() {
            let weight = match options.profile {
                Some(forced) => i32::from(id == forced),
                None => content.depths().map(|depth| profile.weight_at(depth)).fold(0, i32::max),
            };
            if weight > 0
                && options.layout.is_none_or(|layout| profile.layout == layout)
                && key_guard.is_none_or(|machine| sends_for(content, profile, machine))
            {
                allowed.push((id, weight));
            }
        }
        // With no scenario at all, the builder says why the plot cannot be built.
        let has_scenario = |&(id, _): &(Id<Profile>, i32)| content[id].scenario.is_some();
        if options.plot.is_some() && allowed.iter().any(has_scenario) {
            allowed.retain(has_scenario);
        }
        ProfileDraw { key_guard, allowed: Some(allowed) }
    }

    /// Whether the options leave no profile to draw.
    pub fn is_empty(&self) -> bool {
        self.allowed.as_ref().is_some_and(Vec::is_empty)
    }

    /// One of the depth's own profiles, or if none of those is allowed, one of another depth's.
    pub fn draw(&self, content: &Content, depth: u8, level_seed: Seed) -> Id<Profile> {
        let rng = &mut level_seed.named("profile").rng();
        let drawn = match &self.allowed {
            None => content.profiles.draw(depth, rng),
            Some(allowed) => {
                let here = allowed.iter().map(|&(id, _)| (id, content[id].weight_at(depth)));
                rng.weighted(here).or_else(|| rng.weighted(allowed.iter().copied()))
            }
        };
        drawn.expect("every depth is checked to have a profile, and the options to allow one")
    }
}

/// Whether a profile's scenario can hand a key to a machine, directly or through others.
fn sends_for(content: &Content, profile: &Profile, machine: Id<MachineKind>) -> bool {
    profile.key_guards().is_some_and(|role| !vaults::leading_to(content, role, machine).is_empty())
}
