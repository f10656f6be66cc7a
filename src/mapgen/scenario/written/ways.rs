//! Building what stands in each way of a plot that has been fitted, and giving its graph.

use super::casting::{self, Barrier, Casting, is_reached};
use super::wishes::Wishes;
use super::{Fit, Passage, links};
use crate::content::{PlaceId, PlotKind, PlotPlace, TokenId, TokenKind, Way, WayId};
use crate::grid::Pos;
use crate::level::{LevelPlace, LevelPlot, LevelWay, Lock, OneWay, Origin, ZoneId};
use crate::mapgen::scenario::Setting;
use crate::mapgen::scenario::gates::Post;
use crate::mapgen::scenario::graph::{Gate, Place, PlotGraph, Spot, Token, Winch};
use crate::mapgen::scenario::looks::LookDraw;
use crate::mapgen::scenario::sectors::Cut;
use crate::rng::Rng;

pub(super) fn build<'a>(
    setting: &mut Setting<'_, 'a>,
    casting: Casting<'a>,
    wishes: &Wishes,
    fit: Fit,
    rng: &mut Rng,
) -> PlotGraph<'a> {
    let plot = casting.plot;
    let place_zones = number_zones(plot, wishes);
    let mut looks =
        LookDraw::new(setting.rules, plot.tokens.iter().filter_map(|token| token.lock).collect());
    let tokens = plot.tokens.iter().zip(&casting.kinds).map(|(token, &kind)| Token {
        name: token.name.to_string(),
        kind,
        may_differ: token.is.is_none(),
        look: token.lock.unwrap_or_else(|| looks.draw(kind, rng)),
        spare_places: Vec::new(),
    });
    let mut graph = PlotGraph {
        row: Some(casting.id),
        zones: fit.owners.iter().map(|place| place_zones[place.0]).collect(),
        places: Vec::with_capacity(plot.places.len()),
        tokens: tokens.collect(),
        gates: Vec::new(),
        description: describe(setting.build.content[casting.id].key(), plot, &fit),
    };
    let mut builder = WayBuilder { setting, casting: &casting, fit: &fit, looks, rng };
    for (id, way) in plot.ways_with_ids() {
        for (barrier, &cut) in casting::barriers(way).zip(&fit.passages[id.0].stations) {
            match barrier {
                Barrier::Gate => graph.gates.push(builder.gate(id, cut, &place_zones)),
                Barrier::SecretDoor | Barrier::Window => builder.panel(barrier, cut),
                Barrier::Ledge => builder.ledge(cut),
            }
        }
        if way.danger {
            builder.danger(id);
        }
    }
    let spots: Vec<_> = plot.places_with_ids().map(|(id, _)| builder.spot(wishes, id)).collect();
    let mut looks = builder.looks;
    for (((id, row), ground), spot) in plot.places_with_ids().zip(fit.grounds).zip(spots) {
        graph.places.push(Place {
            gives: row.gives.clone(),
            machine: row.machine.as_ref(),
            horde: row.horde.as_ref(),
            prize: casting.prizes[id.0],
            can_be_lost: plot.can_be_lost(id),
            ..Place::empty(ground, spot)
        });
    }
    if let Some(exit) = links::exit_cut(setting) {
        add_exit_gate(setting, &mut graph, exit, &mut looks, rng);
    }
    graph
}

/// The zone of each place: in the order that the walk comes to them, and then the rest.
fn number_zones(plot: &PlotKind, wishes: &Wishes) -> Vec<ZoneId> {
    let mut order = Vec::with_capacity(plot.places.len());
    let mut zones = vec![ZoneId(0); plot.places.len()];
    for place in wishes.places_walked().chain((0..plot.places.len()).map(PlaceId)) {
        if !order.contains(&place) {
            zones[place.0] = ZoneId(order.len());
            order.push(place);
        }
    }
    zones
}

/// A gate before the stairs down, with its switch in the goal.
fn add_exit_gate(
    setting: &mut Setting,
    graph: &mut PlotGraph,
    exit: Cut,
    looks: &mut LookDraw,
    rng: &mut Rng,
) {
    setting.gates.claim(setting.build, exit);
    let zone = ZoneId(graph.places.len());
    if let Some(sector) = setting.sectors.down {
        graph.zones[sector] = zone;
    }
    let behind = exit.far_face().min;
    let lock = Lock {
        zone: Some(zone),
        far_side: vec![behind],
        ..Lock::new(vec![exit.cells.min], behind)
    };
    let token = TokenId(graph.tokens.len());
    graph.gates.push(Gate::plain(lock, token));
    graph.places[PlaceId::GOAL.0].gives.push(token);
    graph.tokens.push(Token {
        name: "exit".to_owned(),
        kind: TokenKind::Switch,
        may_differ: false,
        look: setting.rules.exit_lock.unwrap_or_else(|| looks.draw(TokenKind::Switch, rng)),
        spare_places: Vec::new(),
    });
}

struct WayBuilder<'w, 's, 'a> {
    setting: &'w mut Setting<'s, 'a>,
    casting: &'w Casting<'a>,
    fit: &'w Fit,
    looks: LookDraw<'a>,
    rng: &'w mut Rng,
}

impl WayBuilder<'_, '_, '_> {
    fn gate(&mut self, id: WayId, cut: Cut, zones: &[ZoneId]) -> Gate {
        let plot = self.casting.plot;
        let way = &plot[id];
        self.setting.gates.claim(self.setting.build, cut);
        let far_side = plot.far_side(id);
        // A lock shuts in the side that is reached later.
        let is_backward =
            far_side.map_or(zones[way.from.0] > zones[way.to.0], |end| end == way.from);
        let (inner, inward) = if is_backward { (way.from, cut.reversed()) } else { (way.to, cut) };
        let mut lock = Lock::new(cut.cells.cells().collect(), inward.far_face().min);
        lock.zone = Some(zones[inner.0]);
        if far_side.is_some() {
            lock.far_side = inward.far_face().cells().collect();
        }
        let is_open_at_first = way.needs.is_empty() && !way.shortcut;
        if is_open_at_first || is_reached(plot, PlaceId::START, inner, id, |way| !way.window) {
            let others = plot
                .ways_with_ids()
                .filter(|&(other, way)| other != id && way.other_end(inner).is_some());
            let stations = others.flat_map(|(other, _)| &self.fit.passages[other.0].stations);
            lock.holds_alone = false;
            lock.before = Some(inward.near_face().min);
            lock.other_ways = stations.flat_map(|cut| cut.cells.cells()).collect();
        }
        let winch = way.shortcut.then(|| {
            let rules = self.setting.rules;
            let look = rules.ways.shortcut.or(rules.bulkhead);
            let look = look.unwrap_or_else(|| self.looks.draw(TokenKind::Switch, self.rng));
            let first = self.fit.passages[id.0].stations[0];
            Winch { place: way.from, near: first.near_face().min, look }
        });
        Gate {
            lock,
            needs: way.needs.clone(),
            unless: way.unless.clone(),
            winch,
            is_wide: cut.is_wide(),
        }
    }

    /// A secret door or a window, which is there from now on.
    fn panel(&mut self, barrier: Barrier, cut: Cut) {
        let build = &mut *self.setting.build;
        let tile = match barrier {
            Barrier::SecretDoor => build.profile.secret_doors().map(|doors| doors.tile),
            _ => build.profile.tiles.window,
        };
        let tile = tile.expect("casting checks that the profile has the tile");
        for pos in cut.cells.cells() {
            build.put(pos, tile, Origin::Plot(self.casting.id));
        }
        cut.claim(&mut build.claims);
    }

    fn ledge(&mut self, cut: Cut) {
        let Setting { build, gates, rules, .. } = &mut *self.setting;
        gates.claim(build, cut);
        let cells: Vec<_> = cut.cells.cells().collect();
        gates.lay_at_last(&cells, rules.ledge(build.content));
        let one_way =
            |&at: &Pos| OneWay { at, from: at + cut.through.opposite(), to: at + cut.through };
        build.level.one_ways.extend(cells.iter().map(one_way));
    }

    /// A hazard, if nobody can be left needing to cross it; or else a fight at the way's far mouth.
    fn danger(&mut self, id: WayId) {
        let plot = self.casting.plot;
        let way = &plot[id];
        let passage = &self.fit.passages[id.0];
        let Setting { build, gates, rules, .. } = &mut *self.setting;
        let is_plain = |way: &Way| !way.danger && casting::barriers(way).next().is_none();
        let can_be_avoided = casting::barriers(way).next().is_none()
            && is_reached(plot, way.from, way.to, id, is_plain);
        if let Some(tile) = rules.ways.hazard
            && can_be_avoided
        {
            let cut = passage.stations[0];
            gates.claim(build, cut);
            gates.lay_at_last(&cut.cells.cells().collect::<Vec<_>>(), tile);
        }
        let at = passage.mouths[1];
        if build.profile.monsters.is_some() && !build.claims.owned.has(at) {
            let role = rules.ways.fight.as_ref();
            let horde = role.and_then(|role| {
                build.content.draw_own_horde(role, build.page.profile, build.depth, self.rng)
            });
            build.claims.owned.insert(at);
            gates.posts.push(Post { at, horde });
        }
    }

    /// Before the window that shows a place, or else by the port that the walk leaves it by.
    fn spot(&self, wishes: &Wishes, place: PlaceId) -> Spot {
        let plot = self.casting.plot;
        let mut windows = plot.ways_with_ids().filter(|(_, way)| way.window && way.to == place);
        if let Some((id, _)) = windows.next() {
            return Spot::InViewOf(self.fit.passages[id.0].mouths[1]);
        }
        let level = &self.setting.build.level;
        let ground = &self.fit.grounds[place.0];
        match (wishes.anchor(plot, place).way(), self.setting.exit_gate.or(level.down)) {
            (Some((way, end)), _) => Spot::Near(self.fit.passages[way.0].mouths[end]),
            (None, Some(down)) if ground.is_beside(down) => Spot::Near(down),
            (None, _) => Spot::FarFrom([level.up; 2]),
        }
    }
}

fn describe(name: &str, plot: &PlotKind, fit: &Fit) -> LevelPlot {
    let place = |(id, place): (PlaceId, &PlotPlace)| {
        let sectors = (0..fit.owners.len()).filter(|&sector| fit.owners[sector] == id);
        LevelPlace { name: place.name.to_string(), sectors: sectors.collect() }
    };
    let names = |tokens: &[TokenId]| tokens.iter().map(|&id| plot[id].name.to_string()).collect();
    let way = |(way, passage): (&Way, &Passage)| {
        // Only a secret door comes before a gate or a ledge.
        let station = passage.stations.get(usize::from(way.hidden)).unwrap_or(&passage.stations[0]);
        LevelWay {
            from: plot[way.from].name.to_string(),
            to: plot[way.to].name.to_string(),
            cells: station.cells.cells().collect(),
            tunnel: passage.tunnel.clone(),
            needs: names(&way.needs),
            unless: names(&way.unless),
            one_way: way.one_way,
            shortcut: way.shortcut,
            hidden: way.hidden,
            danger: way.danger,
            window: way.window,
        }
    };
    LevelPlot {
        name: name.to_owned(),
        places: plot.places_with_ids().map(place).collect(),
        ways: plot.ways.iter().zip(&fit.passages).map(way).collect(),
        tokens: Vec::new(),
    }
}
