//! Going on with a game in a world whose tables have changed, as live reload does.

use super::{Floor, Game, LevelSource, Player, Thing};
use crate::content::{Content, Traits};
use crate::grid::Pos;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// What could not be kept when a game was carried over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LeftBehind {
    /// The items and states whose rows are gone, by their old names.
    pub without_rows: Vec<String>,
    /// The keys and tools that their levels no longer hold.
    pub without_uses: Vec<String>,
    /// Whether the player's cell is no longer safe, so that they are back at the stairs.
    pub place: bool,
}

impl<S: LevelSource> Game<S> {
    /// Gives a new game the player of an earlier one, with all that still exists of their pack, their
    /// states and their maps. Rows are matched by name, and every level is as it starts. The run is
    /// marked.
    pub fn carry_over(&mut self, earlier: &Game<S>) -> LeftBehind {
        let old = earlier.scene();
        let mut floors = Vec::new();
        for old_floor in earlier.floors_left() {
            let address = old_floor.level.address().in_other(old.content(), self.scene.content());
            // A level that can no longer be built is reported when the player goes there.
            if let Some(Ok(Some(level))) = address.map(|address| self.source().level_at(address)) {
                let mut floor = Floor::new(level);
                floor.recall(old_floor);
                floors.push(floor);
            }
        }
        let scene = &mut self.scene;
        scene.floor.recall(&old.floor);

        let mut lost = LeftBehind::default();
        let stairs = scene.here();
        if old.ending.is_none() {
            let content = scene.content().clone();
            let mut all_floors = Vec::from_iter(floors.iter_mut().chain([&mut scene.floor]));
            let translator = Translator { from: old.content(), to: &content };
            scene.player = translator.player(&old.player, &mut all_floors, &mut lost);
        }
        scene.player.body.at = stairs;
        scene.player.ward = old.player.ward;
        scene.player.is_all_seeing = old.player.is_all_seeing;
        scene.player.is_marked = true;
        scene.turn = old.turn;
        lost.place = !scene.is_safe(old.here());
        scene.place_player(if lost.place { stairs } else { old.here() });
        self.set_floors_left(floors.into_iter().map(Arc::new));
        lost
    }
}

/// Takes what names the rows of one content to the rows of the same names in another.
struct Translator<'a> {
    from: &'a Content,
    to: &'a Content,
}

impl Translator<'_> {
    /// None if a row that it names is gone.
    fn carry<T: Serialize + DeserializeOwned>(&self, value: &T) -> Option<T> {
        let named = self.from.naming(|| serde_json::to_value(value)).ok()?;
        self.to.naming(|| serde_json::from_value(named)).ok()
    }

    fn player(&self, old: &Player, floors: &mut [&mut Floor], lost: &mut LeftBehind) -> Player {
        let mut player = old.clone();
        player.body.states.clear();
        for (state, &ends) in &old.body.states {
            if let Some(state) = self.carry(state) {
                player.body.states.insert(state, ends);
            } else {
                lost.without_rows.push(self.from[*state].name());
            }
        }
        for kinds in [&mut player.learning.kinds, &mut player.learning.auras] {
            *kinds = kinds.iter().filter_map(|kind| self.carry(kind)).collect();
        }
        player.fallen = old.fallen.iter().filter_map(|ally| self.carry(ally)).collect();
        player.pack.clear();
        for old_thing in &old.pack {
            let name = old_thing.goods.name(self.from);
            let Some(mut thing) = self.carry(old_thing) else {
                lost.without_rows.push(name);
                continue;
            };
            if !claim(&thing, floors) {
                if thing.is_prop && !self.to.is_token(thing.goods.kind) {
                    lost.without_uses.push(name);
                    continue;
                }
                thing.origin = None;
            }
            thing.home = None;
            thing.is_pledged = false;
            thing.is_worn &= player.free_slots(self.to, thing.goods.kind) > 0;
            player.pack.push(thing);
        }
        player.refit(self.to);
        player
    }
}

/// Says whether a carried thing is still an item of the level that it came from. If so, and that
/// item lies loose, it is taken off the floor. One in a machine stays, for the machine to work.
fn claim(thing: &Thing, floors: &mut [&mut Floor]) -> bool {
    let is_twin = |other: &Thing| {
        thing.origin.is_some()
            && other.origin == thing.origin
            && other.goods.kind == thing.goods.kind
    };
    for floor in floors {
        let is_lying = floor.things.iter().any(|(_, other)| is_twin(other));
        let is_borne = floor.crowd.iter().any(|creature| creature.pack.iter().any(is_twin));
        if is_lying || is_borne {
            floor.things.retain(|(_, other)| !is_twin(other) || other.home.is_some());
            return true;
        }
    }
    false
}

impl Floor {
    /// Knows the cells that the player knew of an earlier floor, if this is the same map.
    fn recall(&mut self, earlier: &Floor) {
        /// Play opens a few gates and doors, but on another map about half of the cells differ.
        const MOST_PERCENT_CHANGED: usize = 10;
        let size = self.level.size();
        let address =
            earlier.level.address().in_other(earlier.level.content(), self.level.content());
        if size != earlier.level.size() || address != Some(self.level.address()) {
            return;
        }
        let known =
            Vec::from_iter(size.rect().cells().filter(|&pos| earlier.memory[pos].is_some()));
        let is_solid = |floor: &Floor, pos: Pos| floor.level.terrain.is(pos, Traits::SOLID);
        let changed = known.iter().filter(|&&pos| is_solid(self, pos) != is_solid(earlier, pos));
        if 100 * changed.count() > MOST_PERCENT_CHANGED * known.len() {
            return;
        }
        for pos in known {
            self.memory[pos] = Some(*self.level.terrain.cell(pos));
            if earlier.found.contains(&pos) && self.hides_something(pos) {
                self.unmask(pos);
            }
        }
        for (at, thing) in &mut self.things {
            let is_known_here = |(old_at, old): &(Pos, Thing)| old_at == at && old.is_known;
            thing.is_known |= earlier.things.iter().any(is_known_here);
        }
    }
}
