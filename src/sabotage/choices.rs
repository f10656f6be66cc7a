//! What the player could do next. Nothing here knows what a deed will lead to.

use super::deed::Deed;
use super::playthrough::Playthrough;
use super::ways::{self, Ways};
use crate::content::{Cue, Id, ItemKind, Property, Traits};
use crate::grid::Pos;
use crate::level::{ItemId, Trigger, Wire, WithIds};
use crate::rules;
use crate::sim::{Mood, Side, Thing};

/// A deed that the player can get to.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub deed: Deed,
    /// The cell that it is done to.
    pub at: Pos,
    pub distance: u32,
}

/// The deeds that there is a way to.
pub(super) fn at_hand(run: &Playthrough, ways: &Ways) -> Vec<Choice> {
    let mut list = Choices { run, ways, found: Vec::new() };
    list.add_things();
    list.add_creatures();
    list.add_gates();
    for (id, wire) in run.level().wires.with_ids() {
        if run.floor().can_fire(id) {
            list.add_wire(wire);
        }
    }
    list.add_tools();
    let mut found = list.found;
    found.sort_by_key(|choice| choice.deed);
    found.dedup_by_key(|choice| choice.deed);
    found
}

struct Choices<'a> {
    run: &'a Playthrough,
    ways: &'a Ways,
    found: Vec<Choice>,
}

impl Choices<'_> {
    fn add(&mut self, deed: Deed, at: Pos, distance: Option<u32>) {
        if let Some(distance) = distance {
            self.found.push(Choice { deed, at, distance });
        }
    }

    /// How far it is to stand on a cell, or beside it if it is solid.
    fn distance_to(&self, at: Pos) -> Option<u32> {
        if self.run.terrain().is(at, Traits::SOLID) {
            self.ways.least_cost(at.beside())
        } else {
            self.ways.cost(at)
        }
    }

    /// Adds a deed at the first of some cells that there is a way to. Says whether there is any. It is not
    /// the nearest, or each step over a floor of plates would offer what passes for a new deed.
    fn add_first(&mut self, mut cells: impl Iterator<Item = Pos>, deed: fn(Pos) -> Deed) -> bool {
        let first = cells.find_map(|at| Some((self.distance_to(at)?, at)));
        if let Some((distance, at)) = first {
            self.add(deed(at), at, Some(distance));
        }
        first.is_some()
    }

    /// Keys, tools, and whatever a wire waits to have lifted or put back.
    fn add_things(&mut self) {
        let run = self.run;
        let terrain = run.terrain();
        for (at, thing) in &run.floor().things {
            let is_wired = thing.home.is_some_and(|home| !run.floor().wires_at(home).is_empty());
            let is_shut_in =
                terrain.is(*at, Traits::SOLID) && !terrain.has_property(*at, Property::Stand);
            if let Some(id) = run.id_of(thing)
                && (is_wired || thing.is_for_a_puzzle(run.content()) || is_goal(run, thing))
                && !is_shut_in
            {
                self.add(Deed::Take(id), *at, self.distance_to(*at));
            }
        }
    }

    /// Guards, and whoever carries a key or a tool.
    fn add_creatures(&mut self) {
        let run = self.run;
        let content = run.content();
        for creature in run.floor().crowd.iter() {
            let has_prize = creature
                .pack
                .iter()
                .any(|thing| thing.is_for_a_puzzle(content) || is_goal(run, thing));
            let can_be_beaten = creature.mood != Mood::Dormant
                && creature.side != Side::Ally
                && !creature.is_guardian(content)
                && !ways::is_a_wall(content, creature);
            if can_be_beaten && (has_prize || creature.monster.post.is_some()) {
                let at = creature.body.at;
                let sides = at.around().into_iter();
                let sides = sides.filter(|&pos| rules::can_reach(run.terrain(), pos, at));
                self.add(Deed::Slay(creature.id), at, self.ways.least_cost(sides));
            }
        }
    }

    /// Ledges and valves, and shut gates that may give from this side.
    fn add_gates(&mut self) {
        let run = self.run;
        for way in &run.level().one_ways {
            self.add(
                Deed::Bump { at: way.at, from: Some(way.from) },
                way.at,
                self.ways.cost(way.from),
            );
        }
        for lock in &run.level().locks {
            let sides = lock.far_side.iter().filter_map(|&from| {
                let is_shut =
                    |at: &Pos| lock.cells.contains(at) && run.terrain().is(*at, Traits::SOLID);
                Some((self.ways.cost(from)?, from, from.beside().into_iter().find(is_shut)?))
            });
            if let Some((distance, from, at)) = sides.min() {
                self.add(Deed::Bump { at, from: Some(from) }, at, Some(distance));
            }
        }
    }

    fn add_wire(&mut self, wire: &Wire) {
        let run = self.run;
        let cells = || wire.trigger.cells().iter().copied();
        let solid = || cells().filter(|&at| run.terrain().is(at, Traits::SOLID));
        let open = || cells().filter(|&at| !run.terrain().is(at, Traits::SOLID));
        let bump = |at| Deed::Bump { at, from: None };
        let cue = match &wire.trigger {
            Trigger::On { cue, .. } => *cue,
            Trigger::Key { .. } | Trigger::Use { .. } => {
                if run.scene().key_for(wire).is_some() {
                    self.add_first(solid(), bump);
                }
                return;
            }
            Trigger::Every { .. } | Trigger::After { .. } | Trigger::All { .. } => return,
        };
        match cue {
            Cue::Entered | Cue::Defeated => _ = self.add_first(open(), Deed::Tread),
            Cue::Pressed if self.add_first(open(), Deed::Tread) => {}
            Cue::Pressed => self.add_throw(self.missile(), open()),
            Cue::Bumped => {
                // Two levers of one toggle leave the player on different sides of its gates.
                let before = self.found.len();
                for at in solid() {
                    self.add(bump(at), at, self.distance_to(at));
                }
                if self.found.len() == before {
                    self.add_throw(self.missile(), solid());
                }
            }
            Cue::Found => {
                let hidden = cells().filter(|&at| run.floor().hides_something(at));
                self.add_first(hidden, Deed::Search);
            }
            Cue::ReturnedTo => {
                let is_owed = |&at: &Pos| run.pack().iter().any(|thing| thing.home == Some(at));
                self.add_first(cells().filter(is_owed), Deed::PutBack);
            }
            Cue::Weighed => {
                for plate in cells() {
                    if let Some((_, site)) = run.guardian_of(plate) {
                        self.add(Deed::Lead(plate), plate, self.ways.least_cost(site.cells()));
                    }
                }
            }
            // These follow from taking an item, and from using a key or a tool.
            Cue::TakenFrom | Cue::Unlocked | Cue::Burned => {}
        }
    }

    /// Something to throw that will only land: a tool if there is one, or else anything to spare.
    fn missile(&self) -> Option<Id<ItemKind>> {
        let content = self.run.content();
        let is_spare = |thing: &&Thing| {
            let kind = &content[thing.goods.kind];
            let has_other_use = thing.is_prop && !kind.applied.is_empty();
            !kind.vital && kind.thrown.is_empty() && !has_other_use
        };
        let spare = self.run.pack().iter().filter(is_spare);
        spare.max_by_key(|thing| (thing.is_prop, !thing.is_worn)).map(|thing| thing.goods.kind)
    }

    fn add_throw(&mut self, kind: Option<Id<ItemKind>>, targets: impl Iterator<Item = Pos>) {
        if let Some(kind) = kind {
            self.add_shot(targets, |at| Deed::Throw(kind, at));
        }
    }

    /// Adds a shot at the first of some cells that can be hit.
    fn add_shot(&mut self, mut targets: impl Iterator<Item = Pos>, deed: impl Fn(Pos) -> Deed) {
        let shot = targets.find_map(|at| Some((at, self.run.firing_spot(self.ways, at)?)));
        if let Some((at, spot)) = shot {
            self.add(deed(at), at, self.ways.cost(spot));
        }
    }

    /// The uses of the tools that machines have left about. Mere loot is not counted on.
    fn add_tools(&mut self) {
        let run = self.run;
        for thing in run.pack().iter().filter(|thing| thing.is_prop) {
            let Some(id) = run.id_of(thing) else { continue };
            let kind = thing.goods.kind;
            let row = &run.content()[kind];
            let found_at = run.level().items[id].at;
            if !row.applied.is_empty() {
                for at in [found_at].into_iter().chain(self.brink_of_its_machine(id)) {
                    self.add(Deed::Apply(kind, at), at, self.ways.least_cost(at.around()));
                }
            }
            if row.thrown.is_empty() && row.zapped.is_empty() {
                continue;
            }
            for targets in self.things_to_burn() {
                if row.zapped.is_empty() {
                    self.add_shot(targets.into_iter(), |at| Deed::Throw(kind, at));
                } else {
                    self.add_shot(targets.into_iter(), |at| Deed::Zap(kind, at));
                }
            }
        }
    }

    /// The nearest cell that is beside a hazard of the machine that an item came from.
    fn brink_of_its_machine(&self, item: ItemId) -> Option<Pos> {
        let level = self.run.level();
        let cells = &level.machines[level.items[item].machine?].cells;
        let is_its_hazard = |pos: Pos| cells.has(pos) && level.terrain.is(pos, Traits::HAZARD);
        self.ways.cells.iter().copied().find(|pos| pos.beside().into_iter().any(is_its_hazard))
    }

    /// For each machine, its cells that can burn and that are solid or wired.
    fn things_to_burn(&self) -> Vec<Vec<Pos>> {
        let run = self.run;
        let is_worth_it = |&pos: &Pos| {
            let traits = run.terrain().traits(pos);
            traits.contains(Traits::FUEL)
                && (traits.contains(Traits::SOLID) || !run.floor().wires_at(pos).is_empty())
        };
        let machines = run.level().machines.iter();
        machines.map(|machine| machine.cells.cells().filter(is_worth_it).collect()).collect()
    }
}

fn is_goal(run: &Playthrough, thing: &Thing) -> bool {
    run.content().pack.goal == Some(thing.goods.kind)
}
