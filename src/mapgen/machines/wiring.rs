//! Turning a machine's rules into wires, now that its parts have cells.

use super::parts::Draft;
use crate::content::{Cue, Part, Place, Traits, When};
use crate::grid::Pos;
use crate::level::{Act, ItemId, Lock, Trigger, Wire, WireId, WithIds};
use crate::mapgen::Build;
use crate::rng::Rng;
use crate::rules::Aim;

pub(super) fn wire(build: &mut Build, draft: &Draft, rng: &mut Rng) {
    for (nth, part) in draft.row.parts.values().enumerate() {
        wire_part(build, draft, part, &draft.places[Place::of_part(nth).0]);
    }
    // A rule on a part that was not built has no wire, and nor has one that waits on it.
    let mut wired: Vec<Option<(WireId, Pos)>> = Vec::new();
    for rule in draft.row.rules.values() {
        let trigger = match rule.when {
            When::After { rule, turns } => {
                wired[rule.0].map(|(wire, at)| (Trigger::After { wire, turns: turns.0 as u32 }, at))
            }
            When::All(ref rules) => {
                rules.iter().map(|rule| wired[rule.0]).collect::<Option<Vec<_>>>().map(|causes| {
                    (
                        Trigger::All { wires: causes.iter().map(|cause| cause.0).collect() },
                        causes[0].1,
                    )
                })
            }
            ref when => when.cue().and_then(|(cue, place)| {
                let cells = draft.places[place.0].clone();
                let at = *cells.first()?;
                let key = || key_of(draft, &draft.row.parts[place.part()?]);
                Some((
                    if cue == Cue::Unlocked {
                        Trigger::Key { key: key()?, cells }
                    } else {
                        Trigger::On { cue, cells }
                    },
                    at,
                ))
            }),
        };
        wired.push(trigger.map(|(trigger, at)| {
            let level = &build.level;
            let allowed =
                &|pos| level.machines[draft.id].cells.has(pos) && pos != draft.site.entrance;
            let aim = Aim {
                terrain: &level.terrain,
                depth: level.depth,
                places: &draft.places,
                trigger: at,
                allowed,
            };
            let acts = rule.then.iter().map(|effect| aim.act(effect, rng)).collect();
            (add(build, draft, trigger, acts, rule.repeats), at)
        }));
    }
}

fn add(
    build: &mut Build,
    draft: &Draft,
    trigger: Trigger,
    acts: Vec<Act>,
    repeats: bool,
) -> WireId {
    let id = build.level.wires.next_id();
    build.level.wires.push(Wire { machine: Some(draft.id), trigger, acts, repeats });
    id
}

fn key_of(draft: &Draft, part: &Part) -> Option<ItemId> {
    draft.items[part.opens_with?.part()?]
}

/// The wires and the lock that a part implies.
fn wire_part(build: &mut Build, draft: &Draft, part: &Part, cells: &[Pos]) {
    let Some(&first) = cells.first() else { return };
    let change = |tile| Act::Change { tile, cells: cells.iter().map(|&pos| (pos, 0)).collect() };
    if let Some(key) = key_of(draft, part) {
        let opens = part.tile.and_then(|tile| build.content[tile].opens_to).map(change);
        add(
            build,
            draft,
            Trigger::Key { key, cells: cells.to_vec() },
            opens.into_iter().collect(),
            false,
        );
    }
    if let Some((cage, plinth)) = part.choose_one.zip(part.tile) {
        let shut = Act::Cage { tile: cage, cells: cells.to_vec() };
        for (cue, act) in [(Cue::TakenFrom, shut), (Cue::ReturnedTo, change(plinth))] {
            add(build, draft, Trigger::On { cue, cells: cells.to_vec() }, vec![act], true);
        }
    }
    let traits = build.level.terrain.traits(first);
    let bars_entrance = part.at == Some(Place::ENTRANCE)
        && traits & (Traits::SOLID | Traits::SECRET) == Traits::SOLID;
    let guarded = part.locks.and_then(|place| draft.places[place.0].first().copied());
    if let Some(behind) = guarded.or(bars_entrance.then_some(draft.behind)) {
        match build.level.locks.iter_mut().find(|lock| lock.behind == behind && lock.zone.is_none())
        {
            Some(lock) => lock.cells.extend(cells),
            None => build.level.locks.push(Lock::new(cells.to_vec(), behind)),
        }
    }
}
