//! Travel by stairs: to those of this level, and to any place on a level that the player has been on.

use super::Play;
use super::lookout;
use crate::content::StairsKind;
use crate::grid::Pos;
use crate::viewer::levels::Place;

impl Play {
    /// Goes to a cell of this level, and does what there is to do there.
    pub(super) fn travel_to(&mut self, at: Pos) {
        self.set_out(Place { level: self.game.address(), at: Some(at) });
    }

    /// Goes to a place, by as many stairs as that takes. If something stops the player on the way,
    /// they are still bound there.
    pub(super) fn set_out(&mut self, place: Place) {
        self.bound_for = Some(place);
        while self.game.address() != place.level {
            let way = self.game.way_to(place.level);
            let Some(stairs) = way.as_ref().and_then(|way| way.first()) else {
                self.bound_for = None;
                self.say("You know of no stairs that lead there.");
                return;
            };
            self.travel(stairs.at);
            if self.game.address() != stairs.to || self.scene().ending.is_some() {
                return;
            }
            let has_further_to_go = stairs.to != place.level || place.at.is_some();
            if let Some(words) = lookout::on_arrival(self.scene()).filter(|_| has_further_to_go) {
                self.say(words);
                return;
            }
        }
        if place.at.is_none_or(|at| self.travel(at)) {
            self.bound_for = None;
        }
    }

    pub(super) fn go_on(&mut self) {
        match self.bound_for {
            Some(place) => self.set_out(place),
            None => self.say("No journey was cut short."),
        }
    }

    /// The cell of this level that the player is bound for.
    pub(super) fn destination(&self) -> Option<Pos> {
        let place = self.bound_for?;
        if place.level == self.game.address() { place.at } else { None }
    }

    /// Goes to stairs that have been seen, and takes them: any of these kinds that the player stands
    /// beside, or else those of the first kind that has any.
    pub(super) fn take_stairs(&mut self, kinds: [StairsKind; 2]) {
        let scene = self.scene();
        let is_seen = |at: Pos| scene.player.is_all_seeing || scene.floor.memory[at].is_some();
        let known =
            scene.floor.level.exits().filter(|exit| kinds.contains(&exit.kind) && is_seen(exit.at));
        let best = known.min_by_key(|exit| {
            let distance = exit.at.steps_to(scene.here());
            (exit.to.is_none(), distance > 1, exit.kind != kinds[0], distance)
        });
        match best {
            Some(exit) => self.travel_to(exit.at),
            None => self.say("You have not found those stairs."),
        }
    }
}
