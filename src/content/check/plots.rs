//! Checks on plots: their limits, their names, what their fields mean together, and their proof.

use super::Checker;
use crate::content::tree::is_fit_name;
use crate::content::*;

impl Checker<'_, '_> {
    pub(super) fn plot(&mut self, plot: &PlotKind) {
        // Each step makes sense only of a plot that has passed those before it.
        let steps = [Self::plot_limits, Self::plot_names, Self::plot_ways, Self::plot_proof];
        let problems = self.log.entries().len();
        for step in steps {
            if self.log.is_full() || self.log.entries().len() > problems {
                return;
            }
            step(self, plot);
        }
        for place in &plot.places {
            self.place_contents(plot, place);
        }
    }

    fn plot_limits(&mut self, plot: &PlotKind) {
        let gifts = plot.places.iter().map(|place| place.gives.len()).sum();
        let most_needs = plot.ways.iter().map(|way| way.tokens().count()).max().unwrap_or(0);
        for (count, most, things, path) in [
            (plot.places.len(), PlotKind::MOST_PLACES, "places", "ways"),
            (plot.ways.len(), PlotKind::MOST_WAYS, "ways", "ways"),
            (
                plot.tokens.len().max(gifts).max(most_needs),
                PlotKind::MOST_GIFTS,
                "tokens",
                "places",
            ),
        ] {
            let cause = format_args!("it has {count} {things}, and a plot may have {most}");
            self.require(count <= most, path, cause, "take some out");
        }
    }

    fn plot_names(&mut self, plot: &PlotKind) {
        for (place, _) in plot.places_with_ids() {
            self.misspelt_place(plot, place);
            self.place_name(plot, place);
        }
        for (token, _) in plot.tokens_with_ids() {
            self.token_name(plot, token);
        }
    }

    /// A way may name a new place. But an empty dead end with nearly another's name is a slip.
    fn misspelt_place(&mut self, plot: &PlotKind, place: PlaceId) {
        let PlotPlace { name, gives, machine, horde, loot } = &plot[place];
        let is_empty = gives.is_empty() && machine.is_none() && horde.is_none() && loot.is_none();
        let has_stairs = place == PlaceId::START || place == PlaceId::GOAL;
        let mut ways = plot.ways_with_ids().filter(|(_, way)| way.other_end(place).is_some());
        let (Some((id, way)), None) = (ways.next(), ways.next()) else { return };
        if is_empty
            && !has_stairs
            && let Some(twin) = plot.place_spelt_like(place)
        {
            let end = if way.from == place { "from" } else { "to" };
            let cause = format_args!("only this way names `{name}`, and nothing is there");
            self.report(&way_path(id, end), cause, format!("did you mean `{twin}`?"), None);
        }
    }

    fn place_name(&mut self, plot: &PlotKind, place: PlaceId) {
        let name = &plot[place].name;
        let first_way =
            |place| plot.ways_with_ids().find(|(_, way)| way.other_end(place).is_some());
        if let Some((way, _)) = first_way(place) {
            self.require_fit_name(name, "place", &way_path(way, ""));
            return;
        }
        let named = plot.places_with_ids().filter(|&(other, _)| first_way(other).is_some());
        let named = named.map(|(_, other)| &*other.name);
        if place == PlaceId::START || place == PlaceId::GOAL {
            let cause = format_args!("no way names `{name}`, which holds the stairs");
            self.report("ways", cause, format_args!("join `{name}` to the rest by a way"), None);
        } else {
            let mend = nearest(name, named).unwrap_or("add a way to it, or take it out".into());
            let cause = format_args!("no way names the place `{name}`");
            self.report(&format!("places.{name}"), cause, mend, None);
        }
    }

    fn token_name(&mut self, plot: &PlotKind, token: TokenId) {
        let Token { name, is, .. } = &plot[token];
        let first_way =
            |token| plot.ways_with_ids().find(|(_, way)| way.tokens().any(|own| own == token));
        let is_given = |token| plot.givers(token).next().is_some();
        let nearest_that = |test: &dyn Fn(TokenId) -> bool| {
            let others = plot.tokens_with_ids().filter(|&(other, _)| test(other));
            nearest(name, others.map(|(_, other)| &*other.name))
        };
        let gives_path = |giver: PlaceId| format!("places.{}.gives", plot[giver].name);
        let (path, cause, mend) = match (first_way(token), plot.givers(token).last()) {
            (Some((way, _)), None) => (
                way_path(way, "needs"),
                format!("no place gives `{name}`"),
                nearest_that(&is_given).unwrap_or(format!("write `gives = \"{name}\"` in a place")),
            ),
            (None, Some(giver)) => (
                gives_path(giver),
                format!("no way needs `{name}`"),
                nearest_that(&|other| first_way(other).is_some())
                    .unwrap_or("have a way need it, or take it out".into()),
            ),
            (None, None) => (
                format!("tokens.{name}"),
                format!("no place gives `{name}`, and no way needs it"),
                nearest_that(&is_given).unwrap_or("take it out".into()),
            ),
            (Some(_), Some(giver)) => {
                self.require_fit_name(name, "token", &gives_path(giver));
                let may_repeat = matches!(is, Some(TokenKind::SharedKey | TokenKind::Toggle));
                if may_repeat || plot.givers(token).count() == 1 {
                    return;
                }
                let mend = format!("give it once, or write `tokens.{name}.is = \"shared_key\"`");
                (gives_path(giver), format!("`{name}` is given more than once"), mend)
            }
        };
        self.report(&path, cause, mend, None);
    }

    fn require_fit_name(&mut self, name: &str, noun: &str, path: &str) {
        let cause = format_args!("`{name}` cannot name a {noun}");
        self.require(is_fit_name(name), path, cause, "use a few letters, digits, `_` and `-`");
    }

    fn plot_ways(&mut self, plot: &PlotKind) {
        for (id, way) in plot.ways_with_ids() {
            let cause = format_args!("this way leads from `{}` to itself", plot[way.from].name);
            self.require(way.from != way.to, &way_path(id, "to"), cause, "name another place");
            let is_passable =
                way.is_gated() || way.one_way || way.shortcut || way.hidden || way.danger;
            self.require(
                !(way.window && is_passable),
                &way_path(id, "window"),
                "a window is no way at all, so nothing opens it and nobody crosses it",
                "write the window and the way apart, each with these two places",
            );
            self.way_tokens(plot, id);
        }
    }

    fn way_tokens(&mut self, plot: &PlotKind, id: WayId) {
        let way = &plot[id];
        for &token in &way.unless {
            let Token { name, is, .. } = &plot[token];
            let cause = format_args!("`{name}` is no toggle, so it is never off again");
            let mend = format_args!("write `tokens.{name}.is = \"toggle\"`");
            self.require(*is == Some(TokenKind::Toggle), &way_path(id, "unless"), cause, mend);
        }
        let is_repeated = |&token: &TokenId| way.tokens().filter(|&own| own == token).count() > 1;
        let is_shared = |&token: &TokenId| plot[token].is == Some(TokenKind::SharedKey);
        if way.tokens().filter(is_shared).count() > 1 {
            let cause = "a door takes one shared key, and this needs more";
            let mend = "write a way for each key, with a place between them";
            self.report(&way_path(id, "needs"), cause, mend, None);
        } else if let Some(token) = way.tokens().find(is_repeated) {
            let cause = format_args!("this way names `{}` twice", plot[token].name);
            self.report(&way_path(id, ""), cause, "name it once, in `needs` or in `unless`", None);
        }
    }

    fn plot_proof(&mut self, plot: &PlotKind) {
        if let Err(fault) = plot.proof() {
            let (error, way) = fault.explain(plot);
            let path = way.map_or("ways".into(), |way| way_path(way, ""));
            self.report(&path, error.cause(), error.mend(), None);
        }
    }

    /// The hordes of a role are put on plain floor, to fight.
    pub(super) fn require_posted_hordes(&mut self, role: &Role, path: &str) {
        let tables = self.tables;
        if tables.hordes_with(role).next().is_none() {
            let known = tables.hordes_by_role.keys().map(String::as_str);
            self.no_such_role("horde", role, known, path);
        }
        let can_guard = tables.hordes_with(role).all(|(_, horde)| horde.within.is_none());
        let cause = "a horde of this role cannot stand on plain floor";
        self.require(can_guard, path, cause, "take its `within` out, or give it another role");
    }

    fn place_contents(&mut self, plot: &PlotKind, place: &PlotPlace) {
        let tables = self.tables;
        let path = |field: &str| format!("places.{}.{field}", place.name);
        if let Some(role) = &place.machine {
            let path = path("machine.role");
            if tables.machines_with(role).any(|(_, machine)| machine.receives.is_some()) {
                self.require_guards(role, &path);
            } else {
                self.require_role(role, &path, "guard no door, and hold no loot", |machine| {
                    machine.site != SiteKind::Door && !machine.has_prizes()
                });
            }
        }
        if let Some(role) = &place.horde {
            self.require_posted_hordes(role, &path("horde.role"));
        }
        if let Some(bag) = place.loot {
            self.require_by_depth(
                plot.depth,
                &path("loot"),
                "item to draw from this bag",
                |depth| {
                    plot.weight_at(depth) == 0 || tables.items_in_bag(bag, depth).next().is_some()
                },
            );
        }
    }
}

/// The path of one field of a way; of the whole way, if it has no such field.
fn way_path(way: WayId, field: &str) -> String {
    format!("ways.{}.{field}", way.0)
}
