//! Drawing each level's profile, from among those that the options allow and its set pieces suit.

use super::set_pieces::Appointments;
use super::{Options, narrow, vaults};
use crate::content::{
    AnyId, Content, DepthNeeds, Depths, Id, MachineKind, PlotKind, Profile, Quota, Role, SetPiece,
    Weighted,
};
use crate::rng::Seed;

/// How the profiles of a run are drawn.
#[derive(Clone, Debug)]
pub(crate) struct ProfileDraw {
    /// The forced machine, if no vault leads to it. Only a scenario can then send for it.
    pub key_guard: Option<Id<MachineKind>>,
    /// The forced machine and plot, which are best seen in their own themes.
    forced: Vec<AnyId>,
    options: Options,
    /// If the options rule any profile out: the rest, each with its greatest weight at any depth.
    allowed: Option<Vec<(Id<Profile>, i32)>>,
}

impl ProfileDraw {
    pub fn new(content: &Content, mut options: Options) -> ProfileDraw {
        // To force the drawing of a whole level is to force its profile.
        if let Some(profile) = options.machine.and_then(|machine| content[machine].level_of) {
            options = Options { profile: Some(profile), ..Options::default() };
        }
        let key_guard =
            options.machine.filter(|&machine| vaults::hosts(content, machine).is_empty());
        let forced = options.machine.map(AnyId::from).into_iter();
        let forced = forced.chain(options.plot.map(AnyId::from)).collect();
        let needs_a_layout =
            options.layout.is_some() || options.plot.is_some() || options.machine.is_some();
        if !needs_a_layout && options.profile.is_none() {
            return ProfileDraw { key_guard, forced, options, allowed: None };
        }
        let mut allowed = Vec::new();
        for (id, profile) in content.profiles.iter() {
            let weight = match options.profile {
                Some(forced) => i32::from(id == forced),
                None => content.depths().map(|depth| profile.weight_at(depth)).fold(0, i32::max),
            };
            if weight > 0
                && (!profile.is_whole_level() || options.profile.is_some())
                && options.layout.is_none_or(|layout| profile.layout == layout)
                && key_guard
                    .is_none_or(|machine| is_sent_for(content, machine, profile, options.plot))
            {
                allowed.push((id, weight));
            }
        }
        // With no scenario at all, the builder says why the plot cannot be built.
        let has_scenario = |&(id, _): &(Id<Profile>, i32)| content[id].scenario.is_some();
        if options.plot.is_some() && allowed.iter().any(has_scenario) {
            allowed.retain(has_scenario);
        }
        ProfileDraw { key_guard, forced, options, allowed: Some(allowed) }
    }

    /// Whether the options leave no profile to draw.
    pub fn is_empty(&self) -> bool {
        self.allowed.as_ref().is_some_and(Vec::is_empty)
    }

    /// The profile of a depth. `had` holds the `unique` ones that the run has had.
    #[inline]
    pub(super) fn draw(
        &self,
        content: &Content,
        depth: u8,
        level_seed: Seed,
        appointments: &Appointments,
        had: &mut Vec<Id<Profile>>,
    ) -> Id<Profile> {
        // A row may name a profile that is never drawn.
        let named = appointments.profile_at(depth).filter(|&id| content[id].weight_at(depth) == 0);
        if let Some(named) = named.filter(|&id| self.suits_the_options(content, id)) {
            return named;
        }
        let rng = &mut level_seed.named("profile").rng();
        let wishes = Wishes { content, depth, draw: self, appointments, had };
        // To draw again among those that will do gives each of them its due share.
        let will_do = |&id: &Id<Profile>| {
            (wishes.are_none() && !content[id].unique) || wishes.are_all_met(id)
        };
        let first = wishes.needs().profiles.draw(rng).filter(will_do);
        let drawn = first
            .or_else(|| rng.weighted(wishes.best_profiles().into_iter()))
            .expect("every depth is checked to have a profile, and the options to allow one");
        if content[drawn].unique {
            had.push(drawn);
        }
        drawn
    }

    /// The profile of a level of a branch. No `unique` one is drawn, since those are the trunk's.
    pub(super) fn draw_for_branch(
        &self,
        content: &Content,
        difficulty: u8,
        level_seed: Seed,
        appointments: &Appointments,
    ) -> Id<Profile> {
        let named = appointments.profile_at(difficulty);
        named.filter(|&id| self.suits_the_options(content, id)).unwrap_or_else(|| {
            let uniques = content.profiles.iter().filter(|(_, profile)| profile.unique);
            let mut had = uniques.map(|(id, _)| id).collect();
            let depth = difficulty.min(content.pack.last_depth());
            self.draw(content, depth, level_seed, appointments, &mut had)
        })
    }

    /// Whether the options leave room for a profile, whatever its weight.
    fn suits_the_options(&self, content: &Content, id: Id<Profile>) -> bool {
        let Options { profile, layout, plot, machine, .. } = self.options;
        let needs_a_layout = profile.is_none() && (layout.is_some() || machine.is_some());
        profile.is_none_or(|forced| forced == id)
            && !(needs_a_layout && content[id].is_whole_level())
            && layout.is_none_or(|layout| content[id].layout == layout)
            && (plot.is_none() || content[id].scenario.is_some())
            && self
                .key_guard
                .is_none_or(|machine| is_sent_for(content, machine, &content[id], plot))
    }

    fn allows(&self, profile: Id<Profile>) -> bool {
        self.allowed.as_ref().is_none_or(|allowed| allowed.iter().any(|&(id, _)| id == profile))
    }
}

/// What is wished of one level's profile.
struct Wishes<'a> {
    content: &'a Content,
    depth: u8,
    draw: &'a ProfileDraw,
    appointments: &'a Appointments,
    had: &'a [Id<Profile>],
}

/// One such wish. It is dropped if no profile meets both it and those before it.
#[derive(Clone, Copy)]
enum Wish {
    /// That its themes have a row.
    Suits(AnyId),
    /// That it is the profile which has an appointment here.
    Is(Id<Profile>),
    /// That it is not a `unique` one that the run has had, or is to have elsewhere.
    Unused,
    /// That it is one of the depth's `required` ones, if there are any.
    Leading,
    /// That its themes have one of the depth's `required` plots.
    HasPlot,
    /// That it has a machine for a quota that can wait no longer.
    Fills(Id<Quota>),
}

impl Wishes<'_> {
    fn needs(&self) -> &DepthNeeds {
        &self.content.odds_at(self.depth).needs
    }

    /// The weightiest first.
    fn all(&self) -> impl Iterator<Item = Wish> {
        let needs = self.needs();
        let appointed = self.appointments.at(self.depth);
        let appointed = appointed.filter(|piece| !matches!(piece, SetPiece::Profile(_)));
        let own_profile = self.appointments.profile_at(self.depth).map(Wish::Is);
        (self.draw.forced.iter().map(|&row| Wish::Suits(row)))
            .chain(own_profile)
            .chain([Wish::Unused, Wish::Leading])
            .chain(appointed.map(|piece| Wish::Suits(piece.row())))
            .chain(needs.machines.iter().map(|&machine| Wish::Suits(machine.into())))
            .chain([Wish::HasPlot])
            .chain(needs.closing_quotas.iter().map(|&quota| Wish::Fills(quota)))
    }

    fn meets(&self, id: Id<Profile>, wish: Wish) -> bool {
        let content = self.content;
        let profile = &content[id];
        let suits = |row| content.theme_of(row).is_some_and(|theme| profile.suits(theme));
        match wish {
            Wish::Suits(row) => suits(row),
            Wish::Is(wanted) => id == wanted,
            Wish::Unused => !profile.unique || !(profile.required || self.had.contains(&id)),
            Wish::Leading => self.needs().profiles.weights().any(|(own, _)| own == id),
            Wish::HasPlot => {
                let plots = &self.needs().plots;
                plots.is_empty() || plots.iter().any(|&(plot, _)| suits(plot.into()))
            }
            Wish::Fills(quota) => {
                !content.repertoire(id, self.depth).vaults[quota.index()].is_empty()
            }
        }
    }

    fn are_all_met(&self, profile: Id<Profile>) -> bool {
        self.draw.allows(profile) && self.all().all(|wish| self.meets(profile, wish))
    }

    /// Whether nothing is wished but what any of the depth's own profiles meets, unless it is `unique`.
    #[inline]
    fn are_none(&self) -> bool {
        let DepthNeeds { machines, plots, closing_quotas, .. } = self.needs();
        self.draw.allowed.is_none()
            && self.draw.forced.is_empty()
            && machines.is_empty()
            && plots.is_empty()
            && closing_quotas.is_empty()
            && self.appointments.at(self.depth).next().is_none()
    }

    /// The depth's own profiles that meet the most. If none of its own is allowed, other depths' serve.
    fn best_profiles(&self) -> Vec<(Id<Profile>, i32)> {
        let mut profiles = Vec::new();
        for (id, profile) in self.content.profiles.iter() {
            let weight = profile.weight_at(self.depth);
            if weight > 0 && self.draw.allows(id) {
                profiles.push((id, weight));
            }
        }
        if profiles.is_empty() {
            profiles.extend(self.draw.allowed.iter().flatten());
        }
        for wish in self.all() {
            narrow(&mut profiles, |profile| self.meets(profile, wish));
        }
        profiles
    }
}

/// A plot that sends for a machine, if nothing else does. To force the machine is to force that too.
pub(crate) fn host_plot(content: &Content, machine: Id<MachineKind>) -> Option<Id<PlotKind>> {
    let mut profiles = content.profiles.iter();
    if content[machine].level_of.is_some()
        || !vaults::hosts(content, machine).is_empty()
        || profiles.any(|(_, profile)| is_sent_for(content, machine, profile, None))
    {
        return None;
    }
    let mut supported = content.plots.iter().filter(|(_, plot)| plot.depth != Depths::NONE);
    let host = supported.find(|(_, plot)| any_leads_to(content, plot.machine_roles(), machine));
    host.map(|(id, _)| id)
}

/// Whether a profile's scenario, or a plot that is forced onto it, sends for a machine.
fn is_sent_for(
    content: &Content,
    machine: Id<MachineKind>,
    profile: &Profile,
    plot: Option<Id<PlotKind>>,
) -> bool {
    let in_plot = plot.into_iter().flat_map(|plot| content[plot].machine_roles());
    any_leads_to(content, profile.key_guards().into_iter().chain(in_plot), machine)
}

/// Whether a machine has one of some roles, or is sent for by one that has.
fn any_leads_to<'a>(
    content: &Content,
    mut roles: impl Iterator<Item = &'a Role>,
    machine: Id<MachineKind>,
) -> bool {
    roles.any(|role| !vaults::leading_to(content, role, machine).is_empty())
}
