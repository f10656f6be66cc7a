//! What the wires of a floor do to the game.

use super::agenda::{EffectContext, Task};
use super::wiring::Chain;
use super::{GameEvent, Mood, Scene, Who};
use crate::content::{Cue, Effect};
use crate::grid::Pos;
use crate::level::{Act, ItemId, Wire, WireId};

impl Scene {
    /// Tells the tiles and the wires of a cell that something happened there, and to whom. Says
    /// whether any answered.
    pub(super) fn cue(&mut self, cue: Cue, at: Pos, on: Option<Who>) -> bool {
        let is_answered = self.floor.cue(cue, at, on, &mut self.rng);
        let is_witnessed = on == Some(Who::Player) || self.floor.sight.has(at);
        if is_answered
            && cue.account().is_underfoot
            && is_witnessed
            && self.floor.hides_something(at)
        {
            self.floor.found.insert(at);
        }
        is_answered
    }

    /// Whether a cell has any wire, or a tile that answers a cue.
    pub(super) fn may_answer(&self, cue: Cue, at: Pos) -> bool {
        let mut tiles = self.floor.level.terrain.cell(at).tiles();
        !self.floor.wires_at(at).is_empty()
            || tiles.any(|tile| self.content()[tile].on.contains_key(&cue))
    }

    /// An item in the player's pack that sets a wire off, and its place there.
    pub(crate) fn key_for(&self, wire: &Wire) -> Option<(ItemId, usize)> {
        let mut keys = wire.trigger.keys().iter();
        keys.find_map(|&key| Some((key, self.player.holding(self.address(), key)?)))
    }

    pub(super) fn unlock(&mut self, key: ItemId, at: Pos) {
        self.floor.unlock(key, at, &mut self.rng);
    }

    pub(super) fn open_gate(&mut self, wire: WireId) {
        self.floor.open_gate(wire, self.here());
    }

    /// Sets off the effects of a tile, an item or a creature.
    pub(super) fn set_off(&mut self, effects: &[Effect], context: EffectContext) {
        self.floor.set_off(effects, context, &mut self.rng);
    }

    /// Does all that is due, and all that follows from it at once.
    pub(super) fn resolve(&mut self) {
        let mut chain = Chain::default();
        while let Some(tasks) = chain.next_link(&mut self.floor) {
            for task in tasks {
                match task {
                    Task::Wire(wire, context) => {
                        if self.floor.fire(wire, &context) {
                            self.renew_pledges(wire);
                        }
                    }
                    Task::Act(act, context) => self.perform(*act, &context),
                    Task::Lay(pos, tile) => self.floor.lay(pos, tile),
                    Task::LayLoosely(pos, tile) => self.lay_loosely(pos, tile),
                    Task::Ready(_) => {}
                }
            }
        }
    }

    fn perform(&mut self, act: Act, context: &EffectContext) {
        match act {
            Act::Say(text) => self.say_if_witnessed(&text, context),
            Act::Change { tile, cells } => self.floor.schedule_change(tile, cells, context),
            Act::Cage { tile, cells } => {
                self.floor.schedule_cage(tile, cells);
                self.tell(GameEvent::PrizesCaged);
            }
            Act::Ignite(cells) => {
                for pos in cells {
                    self.ignite(pos);
                }
            }
            Act::Gas { tile, volume, cells } => {
                for pos in cells {
                    self.vent(pos, tile, volume);
                }
            }
            Act::Wake(cells) => self.wake(&cells),
            Act::March(homes) => self.march(&homes),
            Act::Effect(effect) => self.apply_effect(&effect, context),
        }
    }

    /// Tells the player of what they had a part in or can see, and of what nobody had a part in.
    pub(super) fn say_if_witnessed(&mut self, text: &str, context: &EffectContext) {
        let involves_player = context.by == Some(Who::Player) || context.on == Some(Who::Player);
        let involves_nobody = context.by.is_none() && context.on.is_none() && !context.is_routine;
        if involves_player || involves_nobody || self.floor.sight.has(context.at) {
            self.say(text);
        }
    }

    /// Brings out the dormant monsters of some cells, and rouses any others that began there.
    fn wake(&mut self, cells: &[Pos]) {
        for id in self.floor.crowd.ids_where(|creature| cells.contains(&creature.monster.at)) {
            if let Some(creature) = self.floor.crowd.get(id)
                && creature.mood == Mood::Dormant
            {
                let mut woken = creature.clone();
                if self.who_is_at(woken.body.at).is_some() {
                    woken.body.at = self.nearest_haven(woken.body.at);
                }
                woken.mood = Mood::Unaware;
                self.floor.crowd.put(woken);
            }
            self.provoke(Who::Creature(id));
        }
        self.floor.is_disturbed = true;
    }
}
