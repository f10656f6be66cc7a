//! What there is to do on a level, as far as the player knows: keys to lift, levers to work, locks
//! to open. And which foes are any reason to stop.

use super::{Command, Creature, Knows, Mood, OneWays, RouteOptions, Scene, Side, Thing};
use crate::content::{Behaviour, Cue, Movement, Property, Quality, Target, Traits};
use crate::grid::{By, Pos, Rect};
use crate::level::{Wire, WithIds};
use crate::rules;

/// Something that the player could go and do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lead {
    /// Where it is.
    pub at: Pos,
    /// What is done there.
    pub deed: Deed,
}

/// What is done at a lead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    /// An item is taken.
    Lift,
    /// The item in this place of the pack is put back.
    PutBack(usize),
    /// A lever or the like is walked into.
    Work,
    /// A key that the player holds is used.
    Unlock,
    /// A plate is trodden on.
    Tread,
    /// A one-way is passed, from this cell.
    Pass(Pos),
    /// A captive is freed.
    Free,
    /// A guard or a thief is fought.
    Fight,
    /// Stairs are taken.
    Climb,
}

impl Lead {
    /// Whether it can be done from a cell.
    pub fn is_done_from(self, scene: &Scene, pos: Pos) -> bool {
        let terrain = &scene.floor.level.terrain;
        if pos.steps_to(self.at) > 1 {
            return false;
        }
        match self.deed {
            Deed::Pass(from) => pos == from,
            Deed::Free | Deed::Fight => pos != self.at && rules::can_reach(terrain, pos, self.at),
            _ if terrain.is(self.at, Traits::SOLID) => pos.beside().contains(&self.at),
            Deed::Lift | Deed::PutBack(_) => pos == self.at,
            Deed::Work | Deed::Unlock | Deed::Tread | Deed::Climb => {
                pos != self.at && rules::can_step(terrain, pos, self.at)
            }
        }
    }

    /// The command that does it, once the player is there.
    pub fn command(self, scene: &Scene) -> Command {
        if self.at != scene.here() {
            Command::Step(self.at - scene.here())
        } else if let Deed::PutBack(slot) = self.deed {
            Command::Drop(slot)
        } else {
            Command::Take
        }
    }
}

impl Scene {
    /// The leads that the player can walk to and back from, nearest first. No more than `most_cells`
    /// are gone through to find them.
    pub fn leads(&self, most_cells: usize) -> Vec<Lead> {
        self.within_reach(self.known_leads(), most_cells)
    }

    /// As [`Scene::leads`], with the prizes that machines hold: those that the player has seen, and has
    /// not put back.
    pub fn leads_and_prizes(&self, most_cells: usize) -> Vec<Lead> {
        let mut sought = self.known_leads();
        for (at, thing) in &self.floor.things {
            if thing.is_known && thing.home == Some(*at) && !thing.is_cast_off && self.can_lift(*at)
            {
                sought.push(Lead { at: *at, deed: Deed::Lift });
            }
        }
        self.within_reach(sought, most_cells)
    }

    fn within_reach(&self, mut sought: Vec<Lead>, most_cells: usize) -> Vec<Lead> {
        let mut found: Vec<Lead> = Vec::new();
        if sought.is_empty() {
            return found;
        }
        let mut cells = 0;
        let knows = if self.player.is_all_seeing { Knows::All } else { Knows::Seen };
        let options = RouteOptions { knows, one_ways: OneWays::Reversible, ..RouteOptions::KNOWN };
        let one_ways = &self.floor.level.one_ways;
        let has_one_way = sought.iter().any(|lead| matches!(lead.deed, Deed::Pass(_)));
        let mut needless = Vec::new();
        self.survey(options, |pos| {
            found.extend(sought.extract_if(.., |lead| lead.is_done_from(self, pos)));
            // A one-way leads nowhere new if its far side can be walked to.
            let bypassed = one_ways.iter().filter(|way| way.to == pos);
            needless.extend(bypassed.map(|way| Lead { at: way.at, deed: Deed::Pass(way.from) }));
            cells += 1;
            (sought.is_empty() && !has_one_way) || cells >= most_cells
        });
        found.retain(|lead| !needless.contains(lead));
        let mut distinct: Vec<Lead> = Vec::new();
        for lead in found {
            if !distinct.iter().any(|&earlier| self.are_one(earlier, lead)) {
                distinct.push(lead);
            }
        }
        distinct
    }

    /// Whether two leads are the same thing: two leaves of a door, say.
    fn are_one(&self, one: Lead, other: Lead) -> bool {
        let wires = self.floor.wires_at(one.at);
        let is_wired = matches!(one.deed, Deed::Work | Deed::Unlock | Deed::Tread);
        one.at == other.at
            || (is_wired && one.deed == other.deed && wires == self.floor.wires_at(other.at))
    }

    /// What the player could do at a cell that they know, if more than to stand there.
    pub fn lead_at(&self, at: Pos) -> Option<Lead> {
        let floor = &self.floor;
        if let Some(creature) = floor.crowd.at(at).filter(|creature| self.sees(creature)) {
            return match creature.side {
                Side::Wild => Some(Lead { at, deed: Deed::Fight }),
                Side::Captive => Some(Lead { at, deed: Deed::Free }),
                Side::Ally => None,
            };
        }
        // Of a crossing's ways, the one that starts nearest is meant. What is not seen is not shown.
        let is_meant = |lead: &Lead| lead.at == at && !matches!(lead.deed, Deed::Fight);
        let start = |lead: &Lead| if let Deed::Pass(from) = lead.deed { from } else { at };
        let leads = self.known_leads().into_iter().filter(is_meant);
        if let Some(lead) = leads.min_by_key(|lead| start(lead).distance_squared(self.here())) {
            return Some(lead);
        }
        let traits = self.traits_as_shown(at)?;
        let has_item =
            floor.thing_at(at).is_some_and(|thing| thing.is_known || self.player.is_all_seeing);
        let deed = if has_item {
            Deed::Lift
        } else if traits.contains(Traits::STAIRS) {
            Deed::Climb
        } else if traits.contains(Traits::SOLID | Traits::FIXTURE) {
            Deed::Work
        } else {
            return None;
        };
        Some(Lead { at, deed })
    }

    fn traits_as_shown(&self, pos: Pos) -> Option<Traits> {
        if self.player.is_all_seeing {
            return Some(self.floor.level.terrain.traits(pos));
        }
        self.floor.known(pos)
    }

    /// Those that the player has seen, whether or not they can get there.
    fn known_leads(&self) -> Vec<Lead> {
        let content = self.content();
        let floor = &self.floor;
        let is_seen = |pos: Pos| floor.known(pos).is_some() && !floor.hides_something(pos);
        let mut leads = Vec::new();
        for (at, thing) in &floor.things {
            let is_held = thing.home == Some(*at) && !thing.is_cast_off;
            let is_wanted = is_held || (content[thing.goods.kind].vital && thing.home != Some(*at));
            if thing.is_known && thing.is_for_a_puzzle(content) && is_wanted && self.can_lift(*at) {
                leads.push(Lead { at: *at, deed: Deed::Lift });
            }
        }
        for (id, wire) in floor.level.wires.with_ids() {
            if floor.can_fire(id) {
                let cells = wire.trigger.cells().iter().copied().filter(|&at| is_seen(at));
                leads.extend(
                    cells.filter_map(|at| Some(Lead { at, deed: self.deed_of(wire, at)? })),
                );
            }
        }
        for way in floor.level.one_ways.iter().filter(|way| is_seen(way.at)) {
            leads.push(Lead { at: way.at, deed: Deed::Pass(way.from) });
        }
        for creature in floor.crowd.iter() {
            let at = creature.body.at;
            let is_at_post = at == creature.monster.at && creature.mood != Mood::Dormant;
            let is_met = self.sees(creature) || (is_at_post && floor.is_explored(at));
            if creature.side == Side::Captive && is_met {
                leads.push(Lead { at, deed: Deed::Free });
            } else if creature.is_needed(content) && (is_met || creature.mood.is_aware()) {
                leads.push(Lead { at, deed: Deed::Fight });
            }
        }
        for at in floor.level.exits().map(|exit| exit.at).filter(|&at| is_seen(at)) {
            leads.push(Lead { at, deed: Deed::Climb });
        }
        leads
    }

    /// Whether nothing bars the items of a cell.
    fn can_lift(&self, at: Pos) -> bool {
        let terrain = &self.floor.level.terrain;
        !terrain.is(at, Traits::SOLID) || terrain.has_property(at, Property::Stand)
    }

    /// What the player could do at one of the cells of a wire's trigger.
    fn deed_of(&self, wire: &Wire, at: Pos) -> Option<Deed> {
        let floor = &self.floor;
        if !wire.trigger.keys().is_empty() {
            let is_shut = self.is_solid(at) && self.key_for(wire).is_some();
            return is_shut.then_some(Deed::Unlock);
        }
        match wire.trigger.cue()? {
            Cue::Bumped => self.is_solid(at).then_some(Deed::Work),
            Cue::ReturnedTo => {
                let is_awaited = |thing: &Thing| thing.is_pledged && self.is_home(thing, at);
                self.player.pack.iter().position(is_awaited).map(Deed::PutBack)
            }
            Cue::Entered | Cue::Pressed => {
                let is_harmless = !self.is_peril(at) && !self.is_known_menace(at);
                let is_plate = !wire.repeats && floor.shows_a_trigger(at);
                (is_plate && is_harmless).then_some(Deed::Tread)
            }
            Cue::TakenFrom | Cue::Unlocked | Cue::Burned | Cue::Found => None,
            Cue::Defeated | Cue::Weighed => None,
        }
    }

    /// Whether a foe could get at the player where they stand, by a way of its own or from afar.
    pub fn can_come(&self, foe: &Creature) -> bool {
        let content = self.content();
        let terrain = &self.floor.level.terrain;
        let kind = foe.kind(content);
        let (at, here) = (foe.body.at, self.here());
        let moves = foe.moves(content);
        let is_afloat = moves == Movement::Walks && terrain.is(at, Traits::DEEP);
        let barred = if is_afloat { Movement::Swims.barred() } else { moves.barred() };
        let mut ground = terrain.view(Rect::around(here, self.range_of_moves())).lacking(barred);
        if kind.is_fixed()
            || foe.monster.never_moves(content)
            || foe.body.is(content, Quality::Rooted)
        {
            ground = ground.like([at]);
        } else if kind.does(Behaviour::Wallows) {
            let wet = terrain.traits(at) & (Traits::DEEP | Traits::WET);
            ground = ground.filter(|pos| terrain.traits(pos).contains(wet));
        }
        let roamed = ground.flood_from([at], By::Corners);
        let aimed = kind.casts.iter().filter(|cast| cast.at != Target::Friend);
        let range = aimed.map(|cast| cast.range.0).fold(1, i32::max);
        let can_strike_from = |pos: Pos| match pos.steps_to(here) {
            1 if rules::can_reach(terrain, pos, here) => true,
            _ => range > 1 && rules::line(terrain, pos, here, range).any(|cell| cell == here),
        };
        let near = Rect::around(here, range).cells();
        near.filter(|&pos| pos != here && (pos == at || roamed.has(pos))).any(can_strike_from)
    }
}
