//! What the bot can think of doing about the gates and machines that it has seen. It does not know
//! what any of it will lead to.

use super::{WAYS, care};
use crate::content::{Cue, Id, ItemKind, Property, TerrainChange, Traits};
use crate::grid::Pos;
use crate::rules::{self, Lure};
use crate::sim::{Command, Deed, Lead, Scene, Thing};

/// The most positions looked at for a way to lead a guardian.
const MOST_POSITIONS: usize = 20_000;

/// Something to go and do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Errand {
    /// One of the things that the game lists for a player.
    Follow(Lead),
    /// A shut gate is pushed at, in case this is its far side.
    Push { at: Pos, from: Pos },
    /// One of a kind is thrown at a cell.
    Throw(Id<ItemKind>, Pos),
    /// A guardian is led onto this plate.
    Lead(Pos),
}

impl Errand {
    /// What tells it from others, however the pack changes.
    pub fn key(self) -> (Pos, Pos, u8) {
        match self {
            Errand::Follow(Lead { at, deed }) => match deed {
                Deed::Pass(from) => (at, from, 0),
                Deed::PutBack(_) => (at, at, 1),
                Deed::Unlock => (at, at, 2),
                Deed::Lift | Deed::Work | Deed::Tread | Deed::Free => (at, at, 3),
                Deed::Fight | Deed::Climb => (at, at, 4),
            },
            Errand::Push { at, from } => (at, from, 5),
            Errand::Throw(_, at) => (at, at, 6),
            Errand::Lead(plate) => (plate, plate, 7),
        }
    }

    /// What is done there, if it is a lead.
    pub fn deed(self) -> Option<Deed> {
        if let Errand::Follow(lead) = self { Some(lead.deed) } else { None }
    }

    /// Whether it can be done from a cell.
    pub fn is_done_from(self, scene: &Scene, pos: Pos) -> bool {
        let level = &scene.floor.level;
        match self {
            Errand::Follow(lead) => lead.is_done_from(scene, pos),
            Errand::Push { from, .. } => pos == from,
            Errand::Throw(_, at) => {
                let range = scene.content().player.throw_range.0;
                (2..=range).contains(&pos.steps_to(at))
                    && rules::line(&level.terrain, pos, at, range).last() == Some(at)
            }
            Errand::Lead(plate) => pos.steps_to(plate) <= 2,
        }
    }

    /// What does it, once the bot is there. Any steps that must follow are put in `dance`, last first.
    pub fn command(self, scene: &Scene, dance: &mut Vec<Pos>) -> Option<Command> {
        Some(match self {
            Errand::Follow(lead) => lead.command(scene),
            Errand::Push { at, from } => Command::Step(at - from),
            Errand::Throw(kind, at) => {
                let pack = &scene.player.pack;
                let slots = (0..pack.len()).filter(|&slot| pack[slot].goods.kind == kind);
                Command::Throw(slots.max_by_key(|&slot| pack[slot].is_prop)?, at)
            }
            Errand::Lead(plate) => {
                *dance = lead_guardian(scene, plate)?;
                Command::Step(dance.pop()? - scene.here())
            }
        })
    }
}

/// What is worth doing once on any level, nearest first. Prizes come before all else, the best first.
pub(super) fn usual(scene: &Scene) -> Vec<Errand> {
    let mut errands = prizes(scene);
    let is_usual = |lead: &Lead| !matches!(lead.deed, Deed::Climb | Deed::Pass(_));
    let leads = scene.leads(usize::MAX);
    errands.extend(leads.iter().copied().filter(is_usual).map(Errand::Follow));
    errands.extend(from_afar(scene, &leads));
    errands
}

/// Those, and what is worth doing only for want of a way on.
pub(super) fn all(scene: &Scene) -> Vec<Errand> {
    let floor = &scene.floor;
    let mut errands = usual(scene);
    let is_seen = |at: Pos, traits: Traits| floor.known(at).is_some_and(|it| it.contains(traits));
    for &at in floor.level.locks.iter().flat_map(|lock| &lock.cells) {
        if is_seen(at, Traits::SOLID | Traits::FIXTURE) && !floor.hides_something(at) {
            errands.extend(at.beside().map(|from| Errand::Push { at, from }));
        }
    }
    let plates = floor.wired_cells().cells().filter(|&at| floor.shows_a_trigger(at));
    let harmless = plates.filter(|&at| !scene.is_known_menace(at) && !scene.is_peril(at));
    errands.extend(harmless.map(|at| Errand::Follow(Lead { at, deed: Deed::Tread })));
    let passes = scene.leads(usize::MAX).into_iter().filter(|it| matches!(it.deed, Deed::Pass(_)));
    errands.extend(passes.map(Errand::Follow));
    errands.retain(|&errand| match errand {
        Errand::Push { from, .. } => scene.route(WAYS, |pos| pos == from).is_some(),
        Errand::Follow(_) | Errand::Throw(..) | Errand::Lead(_) => true,
    });
    errands
}

/// The loot that machines hold out, of use to the bot.
fn prizes(scene: &Scene) -> Vec<Errand> {
    let terrain = &scene.floor.level.terrain;
    let is_prize = |&&(at, ref thing): &&(Pos, Thing)| {
        let is_caged = terrain.is(at, Traits::SOLID) && !terrain.has_property(at, Property::Stand);
        let is_held_out = thing.is_known && thing.home == Some(at) && !thing.is_cast_off;
        let is_free = thing.goods.price == 0;
        is_held_out && is_free && !is_caged && !thing.is_prop && care::wants(scene, thing)
    };
    let mut prizes = Vec::from_iter(scene.floor.things.iter().filter(is_prize));
    prizes.sort_by_key(|(_, thing)| !care::is_upgrade(scene, thing));
    prizes.into_iter().map(|&(at, _)| Errand::Follow(Lead { at, deed: Deed::Lift })).collect()
}

/// Throws at the plates and levers that cannot be walked to, fire for what is made to burn, and
/// guardians for their plates.
fn from_afar(scene: &Scene, leads: &[Lead]) -> Vec<Errand> {
    let floor = &scene.floor;
    let is_shown = |&at: &Pos| {
        floor.known(at).is_some_and(|traits| traits.contains(Traits::FIXTURE))
            && !floor.hides_something(at)
    };
    let mut errands = Vec::new();
    for wire in floor.armed_wires() {
        let cells = wire.trigger.cells();
        let Some(at) = cells.iter().copied().find(is_shown) else { continue };
        let is_out_of_reach = !wire.repeats && leads.iter().all(|lead| !cells.contains(&lead.at));
        let cue = wire.trigger.cue();
        if cue == Some(Cue::Weighed) {
            errands.push(Errand::Lead(at));
        } else if matches!(cue, Some(Cue::Pressed | Cue::Bumped)) && is_out_of_reach {
            errands.extend(stone(scene).map(|kind| Errand::Throw(kind, at)));
        }
    }
    if let Some(kind) = tinder(scene) {
        let terrain = &floor.level.terrain;
        let fences = terrain.mask(Traits::SOLID) & terrain.mask(Traits::FUEL);
        errands.extend(fences.cells().filter(is_shown).map(|at| Errand::Throw(kind, at)));
    }
    errands
}

/// Something that was left on this level to be thrown, and that will only land.
fn stone(scene: &Scene) -> Option<Id<ItemKind>> {
    tools(scene).find(|&kind| {
        let row = &scene.content()[kind];
        row.thrown.is_empty() && row.applied.is_empty() && row.zapped.is_empty()
    })
}

/// Something that was left on this level to start a fire with.
fn tinder(scene: &Scene) -> Option<Id<ItemKind>> {
    tools(scene).find(|&kind| {
        let mut effects = scene.content()[kind].thrown.iter();
        effects.any(|effect| effect.may(|account| account.terrain == TerrainChange::Ignites))
    })
}

fn tools(scene: &Scene) -> impl Iterator<Item = Id<ItemKind>> {
    let is_tool = |thing: &&Thing| {
        thing.is_prop && !thing.is_pledged && !scene.content()[thing.goods.kind].vital
    };
    scene.player.pack.iter().filter(is_tool).map(|thing| thing.goods.kind)
}

/// The cells to step to that should bring a guardian in view onto its plate, last first.
fn lead_guardian(scene: &Scene, plate: Pos) -> Option<Vec<Pos>> {
    let level = &scene.floor.level;
    let lure = Lure::of(level, level.machine_at(plate)?)?;
    let home = lure.home;
    let guardian = scene.floor.crowd.iter().find(|it| it.monster.at == home && scene.sees(it))?;
    lure.with_rim().walk(scene.here(), guardian.body.at, plate, MOST_POSITIONS)
}
