//! Spites: short, aimed attempts to spoil a level, each from some point of a fair game.

use super::any_of;
use super::choices;
use super::deed::Deed;
use super::playthrough::Playthrough;
use super::ways::{Daring, Ways};
use crate::content::CellEffect::{Change, Pour};
use crate::content::{AnyId, Content, Effect, Id, ItemKind, Moves, Traits};
use crate::grid::{Pos, Rect};
use crate::level::{Act, ItemId, Level, MachineId, Wire, WithIds};
use crate::rng::Rng;

/// How long the player stands by to see what comes of a spite.
const SHORT_LINGER: Deed = Deed::Linger(12);
const LONG_LINGER: Deed = Deed::Linger(250);
const MOST_MEDDLING: i32 = 8;

/// One attempt.
pub(super) struct Spite {
    /// The place in the trail that it starts from.
    from: usize,
    plan: Plan,
    /// The lower, the sooner it is tried.
    rank: i32,
}

enum Plan {
    Fixed(Vec<Deed>),
    /// Does some things at hand in any order, in one machine or anywhere.
    Meddle(Option<MachineId>),
    /// Arrives in some way, and meddles.
    Arrive(Deed),
    /// Turns an item on a cell; one of the level's own is fetched if it can be.
    Turn {
        kind: Id<ItemKind>,
        own: Option<ItemId>,
        at: Pos,
    },
    /// Gets to somewhere that no careful player could, with this item or by wading.
    Stray(Option<Id<ItemKind>>),
}

/// The spites to try on a level: at most `count`, the likeliest to tell first.
pub(super) fn choose(
    level: &Level,
    trail: &[Playthrough],
    favourite: Option<AnyId>,
    count: usize,
    rng: &mut Rng,
) -> Vec<Spite> {
    let mut list = Spites { level, trail, favourite, is_favoured: false, rng, found: Vec::new() };
    let is_favourite = |id: MachineId| favourite == Some(level.machines[id].kind.into());
    list.add_arrivals();
    for from in 0..trail.len() {
        list.add_other_turnings(from);
    }
    for from in 1..trail.len() {
        list.is_favoured = trail[from]
            .here()
            .around()
            .into_iter()
            .any(|pos| level.machine_at(pos).is_some_and(is_favourite));
        list.add_second_thoughts(from);
    }
    for (machine, _) in level.machines.with_ids() {
        list.is_favoured = is_favourite(machine);
        list.add_machine(machine);
    }
    let mut found = list.found;
    found.sort_by_key(|spite| spite.rank);
    found.truncate(count);
    found
}

/// How soon a kind of spite is tried. Chance moves each by up to one class.
#[derive(Clone, Copy)]
enum Class {
    First,
    Second,
    Third,
}

struct Spites<'a> {
    level: &'a Level,
    trail: &'a [Playthrough],
    /// The row that is being tried, if it is just one.
    favourite: Option<AnyId>,
    /// Whether the spites that are being added bear on it.
    is_favoured: bool,
    rng: &'a mut Rng,
    found: Vec<Spite>,
}

impl Spites<'_> {
    fn add(&mut self, class: Class, from: usize, plan: Plan) {
        let head_start = if self.is_favoured { 300 } else { 0 };
        let rank = 100 * class as i32 + self.rng.between(0, 130) - head_start;
        self.found.push(Spite { from, plan, rank });
    }

    fn add_deeds(&mut self, class: Class, from: usize, deeds: &[Deed]) {
        self.add(class, from, Plan::Fixed(deeds.to_vec()));
    }

    fn any_point(&mut self) -> usize {
        self.rng.below(self.trail.len())
    }

    /// Other ways in, and other ways about.
    fn add_arrivals(&mut self) {
        let level = self.level;
        self.add_deeds(Class::First, self.trail.len() - 1, &[]);
        if level.down.is_some() {
            self.add_deeds(Class::First, 0, &[Deed::ClimbIn]);
            let from = self.any_point();
            self.add(Class::Second, from, Plan::Arrive(Deed::ClimbIn));
            if !level.terrain.mask(Traits::FALLS).is_empty() {
                let from = self.any_point();
                self.add(Class::Second, from, Plan::Arrive(Deed::Jump));
            }
        }
        if level.depth > 1 {
            let toward = level.terrain.interior().pick(self.rng);
            self.add(Class::Second, 0, Plan::Arrive(Deed::FallIn(toward)));
        }
        for class in [Class::First, Class::Second, Class::Third] {
            let from = if level.locks.is_empty() { 0 } else { self.any_point() };
            self.add(class, from, Plan::Meddle(None));
        }
        let content = level.content();
        let teleports = |effect: &Effect| effect.may(|account| account.moves == Moves::SubjectAway);
        let scrolls = content.items.iter().filter(|(_, row)| row.applied.iter().any(teleports));
        if let Some(kind) = any_of(scrolls.map(|(kind, _)| kind), self.rng) {
            let from = self.any_point();
            let at = self.trail[from].here();
            self.add(Class::Second, from, Plan::Turn { kind, own: None, at });
        }
        if !level.terrain.mask(Traits::HAZARD).is_empty() {
            let carries = |effect: &Effect| {
                effect
                    .may(|account| account.gives.is_some_and(|(state, _)| content[state].carries()))
            };
            let wings = content.items.iter().filter(|(_, row)| row.applied.iter().any(carries));
            let wings = any_of(wings.map(|(kind, _)| kind), self.rng);
            let from = self.any_point();
            self.add(Class::Second, from, Plan::Stray(wings));
            self.add(Class::Second, from, Plan::Stray(None));
        }
    }

    /// The doors, levers and ledges of no machine, out of turn. Where the way can shut again, the player
    /// also turns up at the far stairs, and meddles.
    fn add_other_turnings(&mut self, from: usize) {
        let level = self.level;
        let run = &self.trail[from];
        let can_shut = |wire: &Wire| !wire.logic.is_empty() || wire.trigger.keys().len() > 1;
        let is_knotty = !level.one_ways.is_empty()
            || level.wires.iter().any(|wire| wire.machine.is_none() && can_shut(wire));
        let class = if is_knotty { Class::First } else { Class::Third };
        let next = self.trail.get(from + 1).and_then(|run| run.deeds.last());
        for choice in choices::at_hand(run, &run.ways()) {
            let is_turning = matches!(choice.deed, Deed::Bump { .. } | Deed::Tread(_));
            if is_turning && level.machine_at(choice.at).is_none() && next != Some(&choice.deed) {
                self.add_deeds(class, from, &[choice.deed]);
            }
        }
        if is_knotty {
            self.add(Class::Second, from, Plan::Meddle(None));
            self.add(Class::Second, from, Plan::Arrive(Deed::ClimbIn));
        }
    }

    /// Other things to do just after a deed of the trail, or in place of it.
    fn add_second_thoughts(&mut self, from: usize) {
        let run = &self.trail[from];
        let Some(&deed) = run.deeds.last() else { return };
        if let Deed::Take(item) = deed {
            self.add_misuses(from, item);
        }
        if let Deed::Slay(creature) = deed
            && self.trail[from - 1]
                .floor()
                .crowd
                .get(creature)
                .is_some_and(|it| !it.pack.is_empty())
        {
            self.add_deeds(Class::First, from - 1, &[Deed::Startle(creature)]);
        }
        if !run.has_tasks() || self.trail[from - 1].has_tasks() {
            return;
        }
        // Something has been set going: run from it, stand in it, or be shut in by it.
        self.add_deeds(Class::First, from, &[]);
        self.add_deeds(Class::Second, from, &[LONG_LINGER]);
        let nearest = self
            .level
            .locks
            .iter()
            .min_by_key(|lock| lock.cells.iter().map(|pos| pos.steps_to(run.here())).min());
        if let Some(lock) = nearest {
            let deeds = [Deed::Linger(2), Deed::Tread(lock.behind), LONG_LINGER];
            self.add_deeds(Class::First, from, &deeds);
        }
        let machine = self.level.machines.iter().find(|it| it.cells.has(run.here()));
        if let Some(at) = machine.and_then(|machine| any_of(machine.cells.cells(), self.rng)) {
            self.add_deeds(Class::Second, from, &[Deed::Tread(at), LONG_LINGER]);
        }
    }

    /// What can be done with an item that has just been taken, other than what it is for.
    fn add_misuses(&mut self, from: usize, item: ItemId) {
        let run = &self.trail[from];
        let level = self.level;
        let kind = level.items[item].goods.kind;
        let row = &level.content()[kind];
        let here = run.here();
        let is_afoot = run.has_tasks();
        if level.items[item].machine.is_some() {
            let class = if is_afoot { Class::First } else { Class::Third };
            let put_back = Deed::PutBack(level.items[item].at);
            self.add_deeds(class, from, &[put_back, Deed::Shelter, SHORT_LINGER]);
        }
        if is_afoot {
            self.add_deeds(Class::Second, from, &[Deed::Drop(kind), Deed::Shelter]);
        }
        if !row.applied.is_empty() || row.nutrition.0 > 0 {
            self.add_deeds(Class::First, from, &[Deed::Apply(kind, here), LONG_LINGER]);
        }
        // Into a hazard, over it or through bars, if there is such a place near by.
        let ways = run.ways();
        let range = level.content().player.throw_range.0;
        let mut near = run.terrain().view(Rect::around(here, range)).lacking(Traits::SOLID);
        near.remove(here);
        let beyond =
            near.filter(|pos| ways.cost(pos).is_none() && run.firing_spot(&ways, pos).is_some());
        let target = any_of(beyond.cells(), self.rng)
            .or_else(|| any_of(ways.cells.iter().copied().skip(1).take(20), self.rng));
        if let Some(at) = target {
            let can_be_lost = !row.thrown.is_empty() || (!row.vital && !beyond.is_empty());
            let class = if can_be_lost {
                Class::First
            } else if beyond.is_empty() {
                Class::Third
            } else {
                Class::Second
            };
            self.add_deeds(class, from, &[Deed::Throw(kind, at), SHORT_LINGER]);
        }
    }

    /// Its triggers out of turn, and items turned on its cells, from before it was first worked.
    fn add_machine(&mut self, id: MachineId) {
        let level = self.level;
        let wires = || level.wires.with_ids().filter(|(_, wire)| wire.machine == Some(id));
        let keys = level
            .items
            .with_ids()
            .filter(|(_, item)| item.machine == Some(id) && level.content()[item.goods.kind].vital);
        let keys: Vec<_> = keys.map(|(key, _)| key).collect();
        let is_untouched = |run: &&Playthrough| {
            wires().all(|(wire, _)| !run.floor().fired[wire.0])
                && keys.iter().all(|key| !run.keys_had.contains(key))
        };
        if wires().next().is_none() && keys.is_empty() {
            return;
        }
        let from = self.trail.iter().take_while(is_untouched).count().saturating_sub(1);
        let (sooner, later) = if keys.is_empty() {
            (Class::Second, Class::Third)
        } else {
            (Class::First, Class::Second)
        };

        let run = &self.trail[from];
        let next = self.trail.get(from + 1).and_then(|run| run.deeds.last());
        for choice in choices::at_hand(run, &run.ways()) {
            if level.machines[id].cells.has(choice.at) && next != Some(&choice.deed) {
                self.add_deeds(sooner, from, &[choice.deed, Deed::Shelter]);
            }
        }
        if wires().count() > 1 {
            self.add(later, from, Plan::Meddle(Some(id)));
        }

        // Where it is set off, and where it starts a fire, and any cell at all.
        let triggers = wires().flat_map(|(_, wire)| wire.trigger.cells().first().copied());
        let acts = wires().flat_map(|(_, wire)| &wire.acts);
        let sparks =
            acts.filter(|act| matches!(act, Act::Ignite(_))).flat_map(|act| act.cells().next());
        let mut targets: Vec<_> = sparks.collect();
        targets.extend(any_of(triggers, self.rng));
        let cells = &level.machines[id].cells;
        let furnished = cells.filter(|pos| level.terrain.is(pos, Traits::FUEL | Traits::FIXTURE));
        targets.extend(any_of(furnished.cells(), self.rng).or_else(|| cells.first()));
        self.add_vandalism(from, &targets, [sooner, later]);
    }

    /// The level's own loot where it changes cells, and some kinds from all of the tables.
    fn add_vandalism(&mut self, from: usize, targets: &[Pos], [sooner, later]: [Class; 2]) {
        let content = self.level.content();
        let effects = |kind| effects_of(content, kind);
        let changes_cells = |kind| effects(kind).any(Effect::touches_cells);
        for (id, item) in self.level.items.with_ids() {
            let kind = item.goods.kind;
            if changes_cells(kind) {
                let class = if lays_tiles(effects(kind)) { sooner } else { later };
                for &at in targets {
                    self.add(class, from, Plan::Turn { kind, own: Some(id), at });
                }
            }
        }
        let kinds = || content.items.iter().map(|(kind, _)| kind);
        let drawn = [
            any_of(kinds().filter(|&kind| lays_tiles(effects(kind))), self.rng),
            any_of(kinds().filter(|&kind| changes_cells(kind)), self.rng),
            any_of(kinds().filter(|&kind| can_be_used(content, kind)), self.rng),
        ];
        for kind in drawn.into_iter().flatten() {
            if let Some(at) = any_of(targets.iter().copied(), self.rng) {
                self.add(later, from, Plan::Turn { kind, own: None, at });
            }
        }
        if let Some(kind) = self.favourite.and_then(AnyId::typed)
            && can_be_used(content, kind)
        {
            self.is_favoured = true;
            for &at in targets {
                self.add(sooner, from, Plan::Turn { kind, own: None, at });
            }
        }
    }
}

/// What a kind of item does when it is applied, thrown or zapped.
fn effects_of(content: &Content, kind: Id<ItemKind>) -> impl Iterator<Item = &Effect> {
    let row = &content[kind];
    row.applied.iter().chain(&row.thrown).chain(&row.zapped)
}

/// Whether a kind of item does anything.
pub(crate) fn can_be_used(content: &Content, kind: Id<ItemKind>) -> bool {
    effects_of(content, kind).next().is_some()
}

/// Whether any of some effects lays tiles that stay.
fn lays_tiles<'a>(mut effects: impl Iterator<Item = &'a Effect>) -> bool {
    let lays = |effect: &Effect| matches!(effect, Effect::OnCells(Change { .. } | Pour { .. }));
    effects.any(|effect| effect.any(&lays))
}

impl Spite {
    /// Carries it out. None if the player did not outlive it.
    pub fn commit(&self, trail: &[Playthrough], rng: &mut Rng) -> Option<Playthrough> {
        let mut run = trail[self.from].clone();
        match self.plan {
            Plan::Fixed(ref deeds) => deeds.iter().for_each(|&deed| run.perform(deed)),
            Plan::Meddle(machine) => meddle(&mut run, machine, rng),
            Plan::Arrive(deed) => {
                run.perform(deed);
                meddle(&mut run, None, rng);
            }
            Plan::Turn { kind, own, at } => turn(&mut run, kind, own, at),
            Plan::Stray(wings) => stray(&mut run, wings, rng)?,
        }
        run.is_alive().then_some(run)
    }
}

fn meddle(run: &mut Playthrough, machine: Option<MachineId>, rng: &mut Rng) {
    for _ in 0..rng.between(1, MOST_MEDDLING) {
        let ways = run.ways();
        let mut choices = choices::at_hand(run, &ways);
        if let Some(machine) = machine {
            choices.retain(|choice| run.level().machines[machine].cells.has(choice.at));
        }
        let Some(choice) = rng.take(&mut choices) else { break };
        run.perform_by(choice.deed, &ways);
    }
    run.perform(SHORT_LINGER);
}

fn turn(run: &mut Playthrough, kind: Id<ItemKind>, own: Option<ItemId>, at: Pos) {
    if let Some(item) = own {
        run.perform(Deed::Take(item));
    }
    if run.slot_of(kind).is_none() {
        run.perform(Deed::Conjure(kind));
    }
    let row = &run.content()[kind];
    let deed = if !row.zapped.is_empty() {
        Deed::Zap(kind, at)
    } else if !row.thrown.is_empty() {
        Deed::Throw(kind, at)
    } else {
        Deed::Apply(kind, at)
    };
    run.perform(deed);
    run.perform(SHORT_LINGER);
}

/// None if there is nowhere to stray to.
fn stray(run: &mut Playthrough, wings: Option<Id<ItemKind>>, rng: &mut Rng) -> Option<()> {
    let careful = run.ways();
    if let Some(kind) = wings {
        run.perform(Deed::Conjure(kind));
        run.perform(Deed::Apply(kind, run.here()));
    }
    let daring =
        Ways::new(run, if wings.is_some() { Daring::Careful } else { Daring::Wading }, &[]);
    let is_new = |&pos: &Pos| careful.cost(pos).is_none() && !run.terrain().is(pos, Traits::UNSAFE);
    let at = any_of(daring.cells.iter().copied().filter(is_new), rng)?;
    run.perform(if wings.is_some() { Deed::Tread(at) } else { Deed::Trespass(at) });
    run.perform(LONG_LINGER);
    Some(())
}
