//! The peeled chain: zones that are opened one after another, each by a token in the one before.

use super::graph::{Gate, Place, PlotGraph, Spot, Token};
use super::looks::{self, LookDraw};
use super::sectors::SectorMap;
use super::{Setting, prizes, zones};
use crate::content::{PlaceId, TokenId, TokenKind};
use crate::grid::{Flood, Mask, Pos};
use crate::level::{LevelPlace, LevelPlot, LevelWay, Lock, ZoneId};
use crate::mapgen::{Cause, Reason};
use crate::reach;
use crate::rng::Rng;
use crate::rules;
use std::collections::BTreeMap;

/// How many times zones are drawn before the level goes without.
const TRIES: usize = 4;

/// Peels the sectors into a chain and claims its gates, if they make one.
pub(super) fn peel<'a>(
    setting: &mut Setting<'_, 'a>,
    rng: &mut Rng,
) -> Result<Option<PlotGraph<'a>>, Reason> {
    let Some(chain) = draw_chain(setting, rng) else { return Ok(None) };
    let tokens = draw_tokens(setting, &chain.gates, rng)?;
    let Chain { zones, gates, grounds, prize } = chain;
    for edge in setting.sectors.graph.edges() {
        if zones[edge.ends[0]] != zones[edge.ends[1]] {
            setting.gates.claim(setting.build, edge.label);
        }
    }
    let up = setting.build.level.up;
    let place = |(zone, ground): (usize, Mask)| match gates.get(zone) {
        Some(next) => Place {
            gives: vec![TokenId(zone)],
            later_zone: next.lock.zone,
            ..Place::empty(ground, Spot::FarFrom([next.lock.behind, up]))
        },
        None => Place { prize, ..Place::empty(ground, Spot::FarFrom([up, up])) },
    };
    let places = grounds.into_iter().enumerate().map(place).collect();
    let description = describe(&setting.sectors, &zones, &tokens);
    Ok(Some(PlotGraph { row: None, zones, places, tokens, gates, description }))
}

/// Zones that can be opened one after another.
struct Chain {
    /// The zone of each sector.
    zones: Vec<ZoneId>,
    /// The gate of each zone but the start.
    gates: Vec<Gate>,
    /// For each zone, the ground that is first reached, on foot, once it is open.
    grounds: Vec<Mask>,
    /// What the last gate guards, if it has no stairs behind it.
    prize: Option<usize>,
}

/// Why some zones make no chain.
enum ChainError {
    /// The start is the only zone.
    NoGate,
    /// One of the `zones` cannot be walked to in its turn, or has no ground for the next one's opener.
    BadZone { zone: ZoneId, zones: Vec<ZoneId> },
    /// The last gate would have neither stairs nor a prize behind it.
    GuardsNothing,
    /// Someone who arrives beyond a gate could not get back.
    NoWayBack,
}

fn draw_chain(setting: &Setting, rng: &mut Rng) -> Option<Chain> {
    let Setting { build, sectors, rules, exit_gate, .. } = setting;
    let mut outcome = Err(ChainError::NoGate);
    for _ in 0..TRIES {
        outcome = Chain::of(setting, zones::peel(sectors, rules, build.depth, build.scale, rng));
        if outcome.is_ok() {
            break;
        }
    }
    // A level with an exit gate cannot go without, so a zone that is at fault joins the next.
    while exit_gate.is_some()
        && let Err(ChainError::BadZone { zone, zones }) = &outcome
        && zones.iter().any(|later| later.0 > zone.0 + 1)
    {
        let merged = |&own: &ZoneId| if own > *zone { ZoneId(own.0 - 1) } else { own };
        outcome = Chain::of(setting, zones.iter().map(merged).collect());
    }
    outcome.ok()
}

impl Chain {
    /// The chain of a zone for each sector.
    fn of(setting: &Setting, zones: Vec<ZoneId>) -> Result<Chain, ChainError> {
        let level = &setting.build.level;
        let gates = gates(&setting.sectors, &zones);
        let last = ZoneId(gates.len());
        if gates.is_empty() {
            return Err(ChainError::NoGate);
        }
        let prize = match setting.sectors.down {
            Some(down) if zones[down] == last => None,
            Some(_) => return Err(ChainError::GuardsNothing),
            None => {
                Some(prizes::choose(setting.build, None, &[]).ok_or(ChainError::GuardsNothing)?)
            }
        };
        let mut ground = rules::safe_ground(&level.terrain);
        for &pos in gates.iter().flat_map(|gate| &gate.lock.cells) {
            ground.remove(pos);
        }
        let mut walk = Flood::new(ground.clone(), level.up.beside());
        let mut unvisited = ground.clone();
        let mut grounds = Vec::with_capacity(gates.len() + 1);
        for (before, Gate { lock, .. }) in gates.iter().enumerate() {
            // A key is used on the gate, so one must be within reach.
            if !lock.cells.iter().any(|&pos| walk.reached().is_beside(pos)) {
                return Err(ChainError::BadZone { zone: ZoneId(before + 1), zones });
            }
            let new_ground = walk.reached() & &unvisited;
            if new_ground.count() < setting.rules.least_ground.at(level.depth) as usize {
                return Err(ChainError::BadZone { zone: ZoneId(before), zones });
            }
            unvisited -= &new_ground;
            walk.open(lock.cells.iter().copied());
            grounds.push(new_ground);
        }
        if !reach::has_way_back(level, &ground, &grounds[0], gates.iter().map(|gate| &gate.lock)) {
            return Err(ChainError::NoWayBack);
        }
        let mut last_ground = walk.into_reached() & &unvisited;
        if prize.is_some() {
            // The last gate may also open on a room that a secret door leads to from the start.
            last_ground &= &setting.sectors.regions.union(|sector| zones[sector] == last);
        }
        grounds.push(last_ground);
        Ok(Chain { zones, gates, grounds, prize })
    }
}

/// The gate of each zone but the start: all the cuts that lead into it from earlier zones.
fn gates(sectors: &SectorMap, zones: &[ZoneId]) -> Vec<Gate> {
    let last = zones.iter().max().map_or(0, |zone| zone.0);
    let empty_gate = |zone| {
        let lock = Lock { zone: Some(ZoneId(zone)), ..Lock::new(Vec::new(), Pos::ZERO) };
        Gate::plain(lock, TokenId(zone - 1))
    };
    let mut gates: Vec<_> = (1..=last).map(empty_gate).collect();
    for edge in sectors.graph.edges() {
        let [first, second] = edge.ends.map(|sector| zones[sector].0);
        if first == second {
            continue;
        }
        let outer = first.min(second);
        let inner = first.max(second);
        let cut = if second == inner { edge.label } else { edge.label.reversed() };
        let Gate { lock, is_wide, .. } = &mut gates[inner - 1];
        lock.cells.extend(cut.cells.cells());
        lock.far_side.extend(cut.far_face().cells());
        lock.behind = cut.far_face().min;
        *is_wide |= cut.is_wide();
        // Once open, this gate is a way round those of the zones between its two.
        for skipped in &mut gates[outer..inner - 1] {
            skipped.lock.holds_alone = false;
        }
    }
    for gate in &mut gates {
        gate.lock.cells.sort_unstable();
    }
    gates
}

/// The token of each gate.
fn draw_tokens(setting: &Setting, gates: &[Gate], rng: &mut Rng) -> Result<Vec<Token>, Reason> {
    let Setting { build, rules, exit_gate, .. } = setting;
    let is_exit = |gate: &Gate| exit_gate.is_some_and(|exit| gate.lock.cells == [exit]);
    if exit_gate.is_some() && !gates.iter().any(is_exit) {
        return Err(Cause::NoSite.into());
    }
    let can_take_key = |&nth: &usize| !gates[nth].is_wide && !is_exit(&gates[nth]);
    let mut keyed: Vec<_> = (0..gates.len()).filter(can_take_key).collect();
    rng.shuffle(&mut keyed);
    let least_keys = usize::from(build.page.key_guard.is_some());
    keyed.truncate((rules.keys.roll(build.depth, rng) as usize).max(least_keys));

    let mut looks = LookDraw::new(rules, Vec::new());
    let mut tokens = Vec::with_capacity(gates.len());
    for (nth, gate) in gates.iter().enumerate() {
        let kind = if keyed.contains(&nth) {
            TokenKind::Key
        } else if is_exit(gate) {
            TokenKind::Switch
        } else {
            looks::guards_or_switch(setting, rng)
        };
        let look = match rules.exit_lock {
            Some(look) if is_exit(gate) => look,
            _ => looks.draw(kind, rng),
        };
        // The gate can then be opened out of turn, and must be no way round another.
        let earlier = (0..nth).rev().take_while(|&earlier| gates[earlier].lock.holds_alone);
        tokens.push(Token {
            name: format!("opener_{}", nth + 1),
            kind,
            may_differ: !is_exit(gate),
            look,
            spare_places: earlier.map(PlaceId).collect(),
        });
    }
    Ok(tokens)
}

/// A place for each zone, and a way for each two zones that a gate joins.
fn describe(sectors: &SectorMap, zones: &[ZoneId], tokens: &[Token]) -> LevelPlot {
    let name = |zone: ZoneId| match zone.0 {
        0 => "start".to_owned(),
        number if number == tokens.len() => "goal".to_owned(),
        number => format!("zone_{number}"),
    };
    let empty_place = |zone| LevelPlace { name: name(ZoneId(zone)), sectors: Vec::new() };
    let mut places: Vec<_> = (0..=tokens.len()).map(empty_place).collect();
    for (sector, zone) in zones.iter().enumerate() {
        places[zone.0].sectors.push(sector);
    }
    let mut cells: BTreeMap<[ZoneId; 2], Vec<Pos>> = BTreeMap::new();
    for edge in sectors.graph.edges() {
        let mut ends = edge.ends.map(|sector| zones[sector]);
        ends.sort_unstable();
        if ends[0] != ends[1] {
            cells.entry(ends).or_default().extend(edge.label.cells.cells());
        }
    }
    let way = |([from, to], cells): ([ZoneId; 2], _)| LevelWay {
        from: name(from),
        to: name(to),
        cells,
        needs: vec![tokens[to.0 - 1].name.clone()],
        ..LevelWay::default()
    };
    let ways = cells.into_iter().map(way).collect();
    LevelPlot { name: LevelPlot::PEELED.to_owned(), places, ways, tokens: Vec::new() }
}
