//! What is worth the player's notice: creatures in view, then what can be done, then whatever else is
//! in view. The sidebar lists it, and Tab goes through it.

use super::describe::{self, item_look, item_name};
use super::{Key, map};
use crate::content::Traits;
use crate::grid::Pos;
use crate::look::Look;
use crate::sim::{Creature, Deed, Lead, Scene};
use std::collections::BTreeSet;

/// Things to do are listed if they are among this many cells nearest to the player: all of a usual
/// map. So a frame takes no longer on a huge one.
const CELLS_SURVEYED: usize = 4000;

/// One thing in the list.
pub struct Entry<'a> {
    pub at: Pos,
    pub look: Look,
    pub name: String,
    pub subject: Subject<'a>,
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Creature(&'a Creature),
    /// Something that the player can walk to and do.
    Lead,
    /// An item or a trap in view.
    Object,
}

/// Each group nearest first.
pub fn entries(scene: &Scene) -> Vec<Entry<'_>> {
    let mut entries = creatures(scene);
    for lead in scene.leads_and_prizes(CELLS_SURVEYED) {
        let is_listed = matches!(lead.deed, Deed::Fight | Deed::Free)
            && entries.iter().any(|entry| entry.at == lead.at);
        if !is_listed {
            let name = describe::lead_name(scene, lead);
            entries.push(Entry {
                at: lead.at,
                look: look_of(scene, lead),
                name,
                subject: Subject::Lead,
            });
        }
    }
    let mut objects = objects(scene);
    objects.retain(|object| {
        !entries.iter().any(|entry| entry.at == object.at && entry.name == object.name)
    });
    entries.extend(objects);
    entries
}

fn creatures(scene: &Scene) -> Vec<Entry<'_>> {
    let content = scene.content();
    let sight = &scene.floor.sight;
    let mut entries = Vec::new();
    for creature in scene.floor.crowd.iter() {
        if sight.is_in_line(creature.body.at) && scene.sees(creature) {
            entries.push(Entry {
                at: creature.body.at,
                look: Look::BLANK.with_monster(&creature.monster, content),
                name: creature.monster.name(content),
                subject: Subject::Creature(creature),
            });
        }
    }
    entries.sort_by_key(|entry| {
        let is_foe = matches!(entry.subject, Subject::Creature(it) if it.is_foe(content));
        (!is_foe, entry.at.distance_squared(scene.here()))
    });
    entries
}

fn look_of(scene: &Scene, lead: Lead) -> Look {
    let floor = &scene.floor;
    match (lead.deed, floor.thing_at(lead.at), floor.crowd.at(lead.at)) {
        (Deed::Lift, Some(thing), _) => item_look(scene, thing, Look::BLANK),
        (Deed::Fight | Deed::Free, _, Some(creature)) => {
            Look::BLANK.with_monster(&creature.monster, scene.content())
        }
        _ => map::fixture_look(floor, lead.at),
    }
}

/// The loot and the known traps in view, with each trap's name once. Keys and tools are listed only as
/// leads, when they can be had.
fn objects(scene: &Scene) -> Vec<Entry<'_>> {
    let floor = &scene.floor;
    let mut entries = Vec::new();
    for (at, thing) in floor.things.iter().filter(|(at, _)| floor.sight.has(*at)) {
        if !thing.is_for_a_puzzle(scene.content())
            || thing.is_loose_at(*at) && !thing.is_vital(scene.content())
        {
            let look = item_look(scene, thing, Look::BLANK);
            entries.push(Entry {
                at: *at,
                look,
                name: item_name(scene, thing),
                subject: Subject::Object,
            });
        }
    }
    let is_trap = |&pos: &Pos| {
        floor.known(pos).is_some_and(|traits| traits.contains(Traits::TRAP | Traits::FIXTURE))
            || scene.is_known_menace(pos)
    };
    let mut traps = Vec::from_iter(floor.sight.cells().cells().filter(is_trap));
    traps.sort_by_key(|pos| pos.distance_squared(scene.here()));
    let mut names = BTreeSet::new();
    for at in traps {
        let name = describe::fixture_name(floor, at);
        if names.insert(name.clone()) {
            entries.push(Entry {
                at,
                look: map::fixture_look(floor, at),
                name,
                subject: Subject::Object,
            });
        }
    }
    entries.sort_by_key(|entry| entry.at.distance_squared(scene.here()));
    entries
}

/// Where a key moves a cursor: by steps, or with Tab from one listed thing to the next.
pub fn moved_cursor(scene: &Scene, at: Pos, key: Key) -> Pos {
    if let Some(step) = key.cursor_step() {
        let last = scene.floor.level.size().rect().end - Pos::new(1, 1);
        return Pos::new((at.x + step.x).clamp(0, last.x), (at.y + step.y).clamp(0, last.y));
    }
    if !matches!(key, Key::Tab | Key::BackTab) {
        return at;
    }
    let mut listed = BTreeSet::new();
    let mut cells = Vec::from_iter(entries(scene).iter().map(|entry| entry.at));
    cells.retain(|&pos| listed.insert(pos));
    if key == Key::BackTab {
        cells.reverse();
    }
    let next = cells.iter().position(|&pos| pos == at).map_or(0, |nth| nth + 1);
    cells.get(next).or(cells.first()).copied().unwrap_or(at)
}

/// The first listed thing, or else the player's own cell.
pub fn first_cell(scene: &Scene) -> Pos {
    entries(scene).first().map_or(scene.here(), |entry| entry.at)
}
