//! Choosing the spites that are worth a try on a level, and the point of a fair game to try each from.

use super::any_of;
use super::choices::{self, Choice};
use super::deed::Deed;
use super::playthrough::Playthrough;
use super::spite::{LONG_LINGER, SHORT_LINGER, Spite};
use crate::content::CellEffect::{Change, Pour};
use crate::content::{AnyId, Content, Effect, Id, ItemKind, Moves, Traits};
use crate::grid::{Pos, Rect};
use crate::level::{Act, ItemId, Level, Lock, MachineId, Wire, WithIds};
use crate::rng::Rng;

/// The ranks of two classes are this far apart, and chance adds a little more than that to each.
const CLASS_WIDTH: i32 = 100;
const MOST_LUCK: i32 = 130;
/// What bears on the favourite row goes before all else.
const HEAD_START: i32 = 4 * CLASS_WIDTH;
/// With no better place for it, an item is thrown at one of so many cells nearest the player.
const CELLS_AT_HAND: usize = 20;

/// A spite, and the place in the trail that it starts from.
pub(super) struct Entry {
    pub spite: Spite,
    pub from: usize,
    /// The lower, the sooner it is tried.
    rank: i32,
}

/// The spites to try on a level, the likeliest to tell first. `trail` is a fair game after each of
/// its deeds, and `favourite` a row of machines or items to give most thought to.
pub(super) fn shortlist(
    level: &Level,
    trail: &[Playthrough],
    favourite: Option<AnyId>,
    rng: &mut Rng,
) -> Vec<Entry> {
    let mut list = Shortlist { level, trail, favourite, head_start: 0, rng, entries: Vec::new() };
    list.add_arrivals();
    list.add_strayings();
    for from in 0..trail.len() {
        list.add_other_turnings(from);
    }
    for (from, run) in trail.iter().enumerate().skip(1) {
        list.turn_to(run.here().around().into_iter().filter_map(|pos| level.machine_at(pos)));
        list.add_second_thoughts(from);
    }
    for (machine, _) in level.machines.with_ids() {
        list.turn_to([machine]);
        list.add_machine(machine);
    }
    list.turn_to([]);
    list.add_sieges();
    list.entries.sort_by_key(|entry| entry.rank);
    list.entries
}

/// How soon a kind of spite is tried.
#[derive(Clone, Copy)]
enum Class {
    First,
    Second,
    Third,
}

impl Class {
    fn next(self) -> Class {
        match self {
            Class::First => Class::Second,
            Class::Second | Class::Third => Class::Third,
        }
    }
}

struct Shortlist<'a> {
    level: &'a Level,
    trail: &'a [Playthrough],
    favourite: Option<AnyId>,
    /// What is taken off the ranks of the spites that are now being added.
    head_start: i32,
    rng: &'a mut Rng,
    entries: Vec<Entry>,
}

impl Shortlist<'_> {
    /// Notes which machines the next spites bear on. One that a favourite sent for is favoured too.
    fn turn_to(&mut self, machines: impl IntoIterator<Item = MachineId>) {
        let all = &self.level.machines;
        let lineage =
            |id| std::iter::successors(Some(id), |&id: &MachineId| all[id].parent).take(all.len());
        let mut kin = machines.into_iter().flat_map(lineage);
        let is_favoured = kin.any(|id| self.favourite == Some(all[id].kind.into()));
        self.head_start = if is_favoured { HEAD_START } else { 0 };
    }

    fn add(&mut self, class: Class, from: usize, spite: Spite) {
        let rank = CLASS_WIDTH * class as i32 + self.rng.between(0, MOST_LUCK) - self.head_start;
        self.entries.push(Entry { spite, from, rank });
    }

    fn add_deeds(&mut self, class: Class, from: usize, deeds: &[Deed]) {
        self.add(class, from, Spite::Deeds(deeds.to_vec()));
    }

    fn add_anywhere(&mut self, class: Class, spite: Spite) {
        let from = self.rng.below(self.trail.len());
        self.add(class, from, spite);
    }

    /// A kind of item, by chance, among those with an effect that passes a test.
    fn any_item(&mut self, test: impl Fn(&Effect) -> bool) -> Option<Id<ItemKind>> {
        let content = self.level.content();
        let kinds = content.items.iter().map(|(kind, _)| kind);
        any_of(kinds.filter(|&kind| effects_of(content, kind).any(&test)), self.rng)
    }

    /// What could be done at a point of the trail, other than what was.
    fn other_choices(&self, from: usize) -> Vec<Choice> {
        let run = &self.trail[from];
        let next = self.trail.get(from + 1).and_then(|run| run.deeds.last());
        let mut choices = choices::at_hand(run, &run.ways());
        choices.retain(|choice| next != Some(&choice.deed));
        choices
    }

    /// The way back, and other ways in.
    fn add_arrivals(&mut self) {
        let level = self.level;
        self.add_deeds(Class::First, self.trail.len() - 1, &[]);
        if level.down.is_some() {
            self.add_deeds(Class::First, 0, &[Deed::ClimbIn]);
            self.add_anywhere(Class::Second, Spite::Arrive(Deed::ClimbIn));
            if !level.terrain.mask(Traits::FALLS).is_empty() {
                self.add_anywhere(Class::Second, Spite::Arrive(Deed::Jump));
            }
        }
        if level.depth > 1 {
            let toward = level.terrain.interior().pick(self.rng);
            self.add(Class::Second, 0, Spite::Arrive(Deed::FallIn(toward)));
        }
        for class in [Class::First, Class::Second, Class::Third] {
            self.add_anywhere(class, Spite::Meddle(None));
        }
    }

    /// Teleporting, flying and wading.
    fn add_strayings(&mut self) {
        let content = self.level.content();
        let teleports = |effect: &Effect| effect.may(|account| account.moves == Moves::SubjectAway);
        let scrolls = content.items.iter().filter(|(_, row)| row.applied.iter().any(teleports));
        if let Some((kind, _)) = any_of(scrolls, self.rng) {
            let from = self.rng.below(self.trail.len());
            let deeds = [Deed::Conjure(kind), Deed::Apply(kind, self.trail[from].here())];
            self.add_deeds(Class::Second, from, &deeds);
        }
        if self.level.terrain.mask(Traits::HAZARD).is_empty() {
            return;
        }
        let carries = |effect: &Effect| {
            effect.may(|account| account.gives.is_some_and(|(state, _)| content[state].carries()))
        };
        if let Some(wings) = self.any_item(carries) {
            self.add_anywhere(Class::Second, Spite::Stray(Some(wings)));
        }
        self.add_anywhere(Class::Second, Spite::Stray(None));
    }

    /// The doors, levers and ledges of no machine, out of turn. Where a way can shut again, the player
    /// also meddles, and turns up at the far stairs.
    fn add_other_turnings(&mut self, from: usize) {
        let level = self.level;
        let can_shut = |wire: &Wire| {
            wire.machine.is_none() && (!wire.logic.is_empty() || wire.trigger.keys().len() > 1)
        };
        let is_knotty = !level.one_ways.is_empty() || level.wires.iter().any(can_shut);
        let class = if is_knotty { Class::First } else { Class::Third };
        for choice in self.other_choices(from) {
            let is_turning = matches!(choice.deed, Deed::Bump { .. } | Deed::Tread(_));
            if is_turning && level.machine_at(choice.at).is_none() {
                self.add_deeds(class, from, &[choice.deed]);
            }
        }
        if is_knotty {
            self.add(Class::Second, from, Spite::Meddle(None));
            self.add(Class::Second, from, Spite::Arrive(Deed::ClimbIn));
        }
    }

    /// Other things to do just after a deed of the trail, or in place of it.
    fn add_second_thoughts(&mut self, from: usize) {
        let before = &self.trail[from - 1];
        let run = &self.trail[from];
        let is_a_carrier = |id| before.floor().crowd.get(id).is_some_and(|it| !it.pack.is_empty());
        match run.deeds.last() {
            Some(&Deed::Take(item)) => self.add_misuses(from, item),
            Some(&Deed::Slay(creature)) if is_a_carrier(creature) => {
                self.add_deeds(Class::First, from - 1, &[Deed::Startle(creature)]);
            }
            _ => {}
        }
        if run.has_tasks() && !before.has_tasks() {
            self.add_bad_timing(from);
        }
    }

    /// Something has been set going: run from it, stand in it, or be shut in by it.
    fn add_bad_timing(&mut self, from: usize) {
        let level = self.level;
        let here = self.trail[from].here();
        self.add_deeds(Class::First, from, &[]);
        self.add_deeds(Class::Second, from, &[LONG_LINGER]);
        let distance = |lock: &&Lock| lock.cells.iter().map(|pos| pos.steps_to(here)).min();
        if let Some(lock) = level.locks.iter().min_by_key(distance) {
            let deeds = [Deed::Linger(2), Deed::Tread(lock.behind), LONG_LINGER];
            self.add_deeds(Class::First, from, &deeds);
        }
        if let Some(machine) = level.machine_at(here)
            && let Some(at) = any_of(level.machines[machine].cells.cells(), self.rng)
        {
            self.add_deeds(Class::Second, from, &[Deed::Tread(at), LONG_LINGER]);
        }
    }

    /// What can be done with an item that has just been taken, other than what it is for.
    fn add_misuses(&mut self, from: usize, id: ItemId) {
        let run = &self.trail[from];
        let item = &self.level.items[id];
        let kind = item.goods.kind;
        let row = &self.level.content()[kind];
        if item.machine.is_some() {
            let class = if run.has_tasks() { Class::First } else { Class::Third };
            self.add_deeds(class, from, &[Deed::PutBack(item.at), Deed::Shelter, SHORT_LINGER]);
        }
        if run.has_tasks() {
            self.add_deeds(Class::Second, from, &[Deed::Drop(kind), Deed::Shelter]);
        }
        if !row.applied.is_empty() || row.nutrition.0 > 0 {
            self.add_deeds(Class::First, from, &[Deed::Apply(kind, run.here()), LONG_LINGER]);
        }
        self.add_bad_throw(from, kind);
    }

    /// A throw to where the player cannot follow, if there is such a place near by.
    fn add_bad_throw(&mut self, from: usize, kind: Id<ItemKind>) {
        let run = &self.trail[from];
        let content = self.level.content();
        let ways = run.ways();
        let in_range = Rect::around(run.here(), content.player.throw_range.0);
        let open = run.terrain().view(in_range).lacking(Traits::SOLID);
        let beyond =
            open.filter(|pos| ways.cost(pos).is_none() && run.firing_spot(&ways, pos).is_some());
        let (target, class) = if beyond.is_empty() {
            let at_hand = ways.cells.iter().copied().skip(1).take(CELLS_AT_HAND);
            (any_of(at_hand, self.rng), Class::Third)
        } else {
            let class = if content[kind].vital { Class::Second } else { Class::First };
            (any_of(beyond.cells(), self.rng), class)
        };
        let is_used_up = !content[kind].thrown.is_empty();
        let class = if is_used_up { Class::First } else { class };
        if let Some(at) = target {
            self.add_deeds(class, from, &[Deed::Throw(kind, at), SHORT_LINGER]);
        }
    }

    /// Its triggers out of turn, and items turned on its cells, from before it was first worked.
    fn add_machine(&mut self, id: MachineId) {
        let level = self.level;
        let own = level.wires.with_ids().filter(|(_, wire)| wire.machine == Some(id));
        let wires: Vec<_> = own.map(|(wire, _)| wire).collect();
        let own = level.items.with_ids().filter(|(_, item)| item.machine == Some(id));
        let vital = own.filter(|(_, item)| level.content()[item.goods.kind].vital);
        let keys: Vec<_> = vital.map(|(key, _)| key).collect();
        if wires.is_empty() && keys.is_empty() {
            return;
        }
        let is_untouched = |run: &&Playthrough| {
            wires.iter().all(|wire| !run.floor().fired[wire.0])
                && keys.iter().all(|key| !run.keys_had.contains(key))
        };
        let from = self.trail.iter().take_while(is_untouched).count().saturating_sub(1);
        let class = if keys.is_empty() { Class::Second } else { Class::First };

        for choice in self.other_choices(from) {
            if level.machines[id].cells.has(choice.at) {
                self.add_deeds(class, from, &[choice.deed, Deed::Shelter]);
            }
        }
        if wires.len() > 1 {
            self.add(class.next(), from, Spite::Meddle(Some(id)));
        }
        let targets = self.weak_spots(id);
        self.add_vandalism(class, from, &targets);
    }

    /// Items turned on one of the places that the way down leads through, outside any machine.
    fn add_sieges(&mut self) {
        let level = self.level;
        let switches = level.wires.iter().filter(|wire| wire.machine.is_none());
        let switches = switches.filter_map(|wire| wire.trigger.cells().first().copied());
        let places = switches.chain(level.one_ways.iter().map(|way| way.to)).chain(level.stairs());
        let Some(at) = any_of(places, self.rng) else { return };
        let is_near = |run: &Playthrough| run.ways().least_cost(at.around()).is_some();
        if let Some(from) = self.trail.iter().position(is_near) {
            self.add_vandalism(Class::Second, from, &[at]);
        }
    }

    /// Where a machine starts a fire, one place where it is set off, and one more of its cells.
    fn weak_spots(&mut self, id: MachineId) -> Vec<Pos> {
        let level = self.level;
        let wires = || level.wires.iter().filter(|wire| wire.machine == Some(id));
        let acts = wires().flat_map(|wire| &wire.acts);
        let fires = acts.filter(|act| matches!(act, Act::Ignite(_)));
        let mut spots: Vec<_> = fires.filter_map(|act| act.cells().next()).collect();
        let triggers = wires().filter_map(|wire| wire.trigger.cells().first().copied());
        spots.extend(any_of(triggers, self.rng));
        let cells = &level.machines[id].cells;
        let furnished = cells.filter(|pos| level.terrain.is(pos, Traits::FUEL | Traits::FIXTURE));
        spots.extend(any_of(furnished.cells(), self.rng).or_else(|| cells.first()));
        spots
    }

    /// The level's own loot where it changes cells, and then some kinds from all of the tables.
    fn add_vandalism(&mut self, class: Class, from: usize, targets: &[Pos]) {
        let content = self.level.content();
        for (id, item) in self.level.items.with_ids() {
            let kind = item.goods.kind;
            if !effects_of(content, kind).any(Effect::touches_cells) {
                continue;
            }
            let class =
                if effects_of(content, kind).any(lays_tiles) { class } else { class.next() };
            for &at in targets {
                self.add(class, from, Spite::Turn { kind, own: Some(id), at });
            }
        }
        for test in [lays_tiles, Effect::touches_cells, |_: &Effect| true] {
            if let Some(kind) = self.any_item(test)
                && let Some(at) = any_of(targets.iter().copied(), self.rng)
            {
                self.add(class.next(), from, Spite::Turn { kind, own: None, at });
            }
        }
        if let Some(kind) = self.favourite.and_then(|row| usable_item(content, row)) {
            self.head_start = HEAD_START;
            for &at in targets {
                self.add(class, from, Spite::Turn { kind, own: None, at });
            }
        }
    }
}

/// What a kind of item does when it is applied, thrown or zapped.
fn effects_of(content: &Content, kind: Id<ItemKind>) -> impl Iterator<Item = &Effect> {
    let row = &content[kind];
    row.applied.iter().chain(&row.thrown).chain(&row.zapped)
}

/// A row as a kind of item, if it is one that does anything.
pub(crate) fn usable_item(content: &Content, row: AnyId) -> Option<Id<ItemKind>> {
    let kind = row.typed()?;
    effects_of(content, kind).next().map(|_| kind)
}

/// Whether an effect lays tiles that stay.
fn lays_tiles(effect: &Effect) -> bool {
    effect.any(&|effect| matches!(effect, Effect::OnCells(Change { .. } | Pour { .. })))
}
