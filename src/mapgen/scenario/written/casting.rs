//! What is settled about a plot before any cell is looked at: what its tokens are, which loot its
//! places hold, and what must stand in each way.

use crate::content::{Id, Mechanic, PlaceId, PlotKind, TokenId, TokenKind, Way, WayId};
use crate::mapgen::plot_needs::check_plot_needs;
use crate::mapgen::scenario::{Setting, looks, prizes};
use crate::mapgen::{Cause, Reason};
use crate::rng::Rng;

pub(super) struct Casting<'a> {
    pub id: Id<PlotKind>,
    pub plot: &'a PlotKind,
    /// What each token is to be.
    pub kinds: Vec<TokenKind>,
    /// For each place, where in the page's loot its prize is.
    pub prizes: Vec<Option<usize>>,
}

/// Something that stands across a way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Barrier {
    SecretDoor,
    Gate,
    Ledge,
    Window,
}

/// What stands across a way, from its `from` end on.
pub(super) fn barriers(way: &Way) -> impl Iterator<Item = Barrier> + Clone + use<> {
    let all = [
        (way.hidden, Barrier::SecretDoor),
        (way.is_gated() || way.shortcut, Barrier::Gate),
        (way.one_way, Barrier::Ledge),
        (way.window, Barrier::Window),
    ];
    all.into_iter().filter(|&(is_there, _)| is_there).map(|(_, barrier)| barrier)
}

impl<'a> Casting<'a> {
    pub fn of(setting: &Setting<'_, 'a>, id: Id<PlotKind>, rng: &mut Rng) -> Result<Self, Reason> {
        let plot = &*setting.build.content[id];
        check_plot_needs(setting.build.profile, setting.build.has_guards(), plot)?;
        let kinds = plot.tokens_with_ids().map(|(id, _)| draw_kind(setting, plot, id, rng));
        let kinds = kinds.collect();
        let mut casting = Casting { id, plot, kinds, prizes: vec![None; plot.places.len()] };
        casting.choose_prizes(setting)?;
        Ok(casting)
    }

    /// Whether a way may be more than a cell wide. A secret door or a keyhole may not.
    pub fn may_be_wide(&self, way: WayId) -> bool {
        let way = &self.plot[way];
        let has_keyhole =
            |token: &TokenId| matches!(self.kinds[token.0], TokenKind::Key | TokenKind::SharedKey);
        !way.hidden && !way.needs.iter().any(has_keyhole)
    }

    /// Whether anything must be put in a place.
    pub fn has_contents(&self, id: PlaceId) -> bool {
        let place = &self.plot[id];
        !place.gives.is_empty()
            || place.machine.is_some()
            || place.horde.is_some()
            || self.prizes[id.0].is_some()
    }

    fn choose_prizes(&mut self, setting: &Setting) -> Result<(), Reason> {
        let build = &*setting.build;
        let mut taken = Vec::new();
        for (id, place) in self.plot.places_with_ids().filter(|(_, place)| place.loot.is_some()) {
            let prize = prizes::choose(build, place.loot, &taken);
            taken.push(prize.ok_or(Reason::Place(id, Cause::NoLoot))?);
            self.prizes[id.0] = prize;
        }
        for (id, _) in self.plot.places_with_ids() {
            if self.prizes[id.0].is_none() && self.wants_a_prize(setting, id) {
                self.prizes[id.0] = prizes::choose(build, None, &taken);
                taken.extend(self.prizes[id.0]);
            }
        }
        Ok(())
    }

    /// Whether a place would otherwise be an empty dead end, or have a machine with nothing to guard.
    fn wants_a_prize(&self, setting: &Setting, id: PlaceId) -> bool {
        let place = &self.plot[id];
        let is_item = |token: &TokenId| self.kinds[token.0].is_item();
        if let Some(role) = &place.machine {
            return setting.build.content.role_receives(role) && !place.gives.iter().any(is_item);
        }
        let has_stairs =
            id == PlaceId::START || id == PlaceId::GOAL && !setting.build.is_last_depth();
        let ways = self.plot.ways.iter().filter(|way| !way.window && way.other_end(id).is_some());
        let is_an_end = id == PlaceId::GOAL || ways.count() == 1;
        is_an_end && !has_stairs && place.gives.is_empty()
    }
}

/// A token that the row leaves open is a key where a machine is to guard it; and otherwise as often
/// as the profile's `keys` would give a zone one.
fn draw_kind(setting: &Setting, plot: &PlotKind, token: TokenId, rng: &mut Rng) -> TokenKind {
    if let Some(kind) = plot[token].is {
        return kind;
    }
    let Setting { build, rules, .. } = setting;
    let has_machine = plot.givers(token).any(|place| plot[place].machine.is_some());
    let zones = rules.zones.roll(build.depth, rng).clamp(1, plot.tokens.len().max(2) as i32);
    let is_key = has_machine
        || build.page.key_guard.is_some()
        || rng.between(1, zones) <= rules.keys.roll(build.depth, rng);
    if is_key && build.content.pack.supports(Mechanic::Keys) {
        TokenKind::Key
    } else {
        looks::guards_or_switch(setting, rng)
    }
}

/// Whether ways that pass a test join two places, in either direction, without the way `except`.
pub(super) fn is_reached(
    plot: &PlotKind,
    from: PlaceId,
    to: PlaceId,
    except: WayId,
    test: impl Fn(&Way) -> bool,
) -> bool {
    let mut reached = 1_u32 << from.0;
    loop {
        let before = reached;
        for (_, way) in plot.ways_with_ids().filter(|&(id, way)| id != except && test(way)) {
            let ends = 1 << way.from.0 | 1 << way.to.0;
            if reached & ends != 0 {
                reached |= ends;
            }
        }
        if reached == before {
            return reached & 1 << to.0 != 0;
        }
    }
}

/// Whether a way has another beside it, which would make it pointless if that were as short. A plain
/// way or a window is never pointless.
pub(super) fn must_save_steps(plot: &PlotKind, id: WayId) -> bool {
    let way = &plot[id];
    let is_hindered = way.danger || barriers(way).next().is_some();
    is_hindered && !way.window && is_reached(plot, way.from, way.to, id, |other| !other.window)
}
