//! What the player does with items.

use super::wires::Occasion;
use super::{Scene, Thing, Upshot, Who};
use crate::content::{Cue, Effect, Traits};
use crate::grid::Pos;
use crate::rules;

/// Where a missile or a bolt ends.
pub(super) struct Impact {
    /// The cell that it strikes.
    pub strikes: Pos,
    /// The last open cell that it reaches.
    pub lands: Pos,
    pub victim: Option<Who>,
}

impl Scene {
    pub(super) fn is_home(&self, thing: &Thing, at: Pos) -> bool {
        thing.home == Some(at) && thing.origin.is_some_and(|(depth, _)| depth == self.depth())
    }

    pub(super) fn take(&mut self, at: Pos) -> Upshot {
        let content = self.content().clone();
        let Some(nth) = self.floor.things.iter().rposition(|(pos, _)| *pos == at) else {
            return self.refuse("There is nothing here to take.");
        };
        let (thing, name) =
            (self.floor.things[nth].1, self.floor.things[nth].1.goods.name(&content));
        if !self.player.has_room_for(&content, &thing) {
            return self.refuse(format!("Your pack has no room for the {name}."));
        }
        self.floor.things.remove(nth);
        self.say(format!("You take the {name}."));
        self.player.stow(&content, Thing { is_cast_off: false, ..thing });
        if self.is_home(&thing, at) {
            self.cue(Cue::TakenFrom, at, Some(Who::Player));
        }
        Upshot::Done
    }

    pub(super) fn drop(&mut self, slot: usize, at: Pos, verb: &str) -> Upshot {
        let content = self.content().clone();
        let thing = self.player.give_up(&content, slot);
        self.say(format!("You {verb} the {}.", thing.goods.name(&content)));
        self.put_down(Thing { is_cast_off: true, ..thing }, at);
        Upshot::Done
    }

    pub(super) fn put_down(&mut self, thing: Thing, at: Pos) {
        self.floor.things.push((at, Thing { is_known: false, ..thing }));
        self.floor.is_disturbed = true;
        if self.is_home(&thing, at) {
            self.cue(Cue::ReturnedTo, at, Some(Who::Player));
        }
        if !self.is_solid(at) {
            self.cue(Cue::Pressed, at, self.who_is_at(at));
        }
    }

    pub(super) fn equip(&mut self, slot: usize) -> Upshot {
        let content = self.content().clone();
        let Thing { goods, is_worn, .. } = self.player.pack[slot];
        let (kind, name) = (&content[goods.kind], goods.name(&content));
        if content[kind.category].slots.0 == 0 {
            return self.refuse(format!("The {name} cannot be worn or wielded."));
        } else if !is_worn && self.player.free_slots(&content, goods.kind) == 0 {
            let mut worn = self.player.pack.iter_mut().filter(|thing| thing.is_worn);
            if let Some(old) =
                worn.find(|thing| content[thing.goods.kind].category == kind.category)
            {
                old.is_worn = false;
            }
        }
        self.player.pack[slot].is_worn = !is_worn;
        self.player.refit(&content);
        let verb = match (is_worn, kind.damage.is_some()) {
            (true, _) => "put away",
            (false, true) => "wield",
            (false, false) => "put on",
        };
        let is_heavy = !is_worn && kind.strength.0 > self.player.might(&content);
        self.say(format!(
            "You {verb} the {name}.{}",
            if is_heavy { " It is too heavy for you." } else { "" }
        ));
        Upshot::Done
    }

    pub(super) fn apply(&mut self, slot: usize, chosen: Option<usize>) -> Upshot {
        let content = self.content().clone();
        let kind = &content[self.player.pack[slot].goods.kind];
        if kind.applied.is_empty() && kind.nutrition.0 == 0 {
            return self.refuse(format!("You find no way to use the {}.", kind.name()));
        } else if chosen.is_some_and(|chosen| !self.player.pack[chosen].can_be_enchanted(&content))
        {
            return self.refuse("It would do nothing for that.");
        }
        let count = self.player.pack.len();
        let Some(occasion) = self.spend(slot) else { return Upshot::Refused };
        // If the stack is gone, those after it have moved up.
        let chosen = chosen
            .map(|chosen| chosen - usize::from(chosen > slot && self.player.pack.len() < count));
        self.say(format!(
            "You {} the {}.",
            if kind.nutrition.0 > 0 { "eat" } else { "use" },
            kind.name()
        ));
        self.feed(kind.nutrition.0);
        self.set_off(&kind.applied, Occasion { on: Some(Who::Player), chosen, ..occasion });
        Upshot::Done
    }

    pub(super) fn zap(&mut self, slot: usize, target: Pos) -> Upshot {
        let content = self.content().clone();
        let kind = &content[self.player.pack[slot].goods.kind];
        if kind.zapped.is_empty() {
            return self.refuse(format!("The {} cannot be aimed.", kind.name()));
        }
        let Some(occasion) = self.spend(slot) else { return Upshot::Refused };
        self.say(format!("You point the {}.", kind.name()));
        self.shoot(&kind.zapped, target, content.player.throw_range.0, occasion);
        Upshot::Done
    }

    /// Uses up a charge of an item, or else one of its stack. None if it has no charge left.
    fn spend(&mut self, slot: usize) -> Option<Occasion> {
        let (content, thing) = (self.content().clone(), self.player.pack[slot]);
        let kind = &content[thing.goods.kind];
        match (thing.charges(&content), &kind.charges) {
            (Some([..=0, _]), _) => {
                self.say(format!("The {} is spent.", kind.name()));
                return None;
            }
            (_, Some(charges)) => {
                let recharges = if thing.spent == 0 {
                    self.turn + charges.every.0 as u32
                } else {
                    thing.recharges
                };
                self.player.pack[slot] =
                    Thing { spent: thing.spent + 1, recharges, home: None, ..thing };
            }
            _ => _ = self.player.draw_one(&content, slot),
        }
        let force = self.player.force(&content, &thing.goods);
        Some(Occasion {
            force,
            ..Occasion::new(Some(Who::Player), None, self.here(), &kind.name())
        })
    }

    pub(super) fn throw(&mut self, slot: usize, target: Pos) -> Upshot {
        let content = self.content().clone();
        let thing = self.player.draw_one(&content, slot);
        let kind = &content[thing.goods.kind];
        let Impact { strikes, lands, victim } = self.fly(
            self.here(),
            target,
            content.player.throw_range.0,
            kind.damage.is_some() || !thing.is_prop,
        );
        self.say(format!("You throw the {}.", kind.name()));
        if let Some(victim) = victim.filter(|_| kind.damage.is_some()) {
            self.strike(Who::Player, victim, Some(thing.goods));
        } else if self.is_solid(strikes) && !self.floor.hides_something(strikes) {
            self.cue(Cue::Bumped, strikes, None);
        }
        if kind.thrown.is_empty() {
            self.put_down(thing, lands);
        } else {
            let occasion = Occasion::new(
                Some(Who::Player),
                victim,
                self.catches(strikes, lands),
                &kind.name(),
            );
            self.set_off(&kind.thrown, occasion);
        }
        Upshot::Done
    }

    /// Sends effects along a line, to fall on the first creature in it or else where it ends.
    pub(super) fn shoot(
        &mut self,
        effects: &[Effect],
        target: Pos,
        range: i32,
        occasion: Occasion,
    ) {
        let Impact { strikes, lands, victim } = self.fly(occasion.at, target, range, true);
        let reflects = |who| {
            self.body(who)
                .is_some_and(|body| body.is(self.content(), crate::content::Quality::Reflecting))
        };
        let occasion = match victim.filter(|&victim| reflects(victim)) {
            Some(mirror) => {
                self.tell_of(mirror, ["turn", "turns"], " it back");
                Occasion { by: Some(mirror), on: occasion.by, ..occasion }
            }
            None => Occasion { on: victim, at: self.catches(strikes, lands), ..occasion },
        };
        self.set_off(effects, occasion);
    }

    /// What strikes something that burns takes effect there, and not in front of it.
    fn catches(&self, strikes: Pos, lands: Pos) -> Pos {
        if self.floor.level.terrain.is(strikes, Traits::FUEL) { strikes } else { lands }
    }

    /// Follows a line, and leaves its trail. Unless it `is_low`, it passes over creatures.
    fn fly(&mut self, from: Pos, target: Pos, range: i32, is_low: bool) -> Impact {
        let mut impact = Impact { strikes: from, lands: from, victim: None };
        let cells: Vec<_> = rules::line(&self.floor.level.terrain, from, target, range).collect();
        for pos in cells {
            (impact.strikes, impact.victim) = (pos, self.who_is_at(pos).filter(|_| is_low));
            if !self.floor.level.terrain.is(pos, Traits::STOPS_MISSILES) {
                impact.lands = pos;
                self.trails.push(pos);
            }
            if impact.victim.is_some() {
                break;
            }
        }
        impact
    }

    /// Whether a shot from one cell would get to another, past walls and creatures.
    pub(crate) fn has_clear_shot(&self, from: Pos, to: Pos, range: i32) -> bool {
        from.steps_to(to) <= range
            && rules::line(&self.floor.level.terrain, from, to, range)
                .find(|&pos| pos == to || self.who_is_at(pos).is_some())
                == Some(to)
    }

    /// Gives back the charges that are due.
    pub(super) fn recharge(&mut self) {
        let content = self.floor.level.content();
        for thing in self
            .player
            .pack
            .iter_mut()
            .filter(|thing| thing.spent > 0 && thing.recharges <= self.turn)
        {
            if let Some(every @ 1..) =
                content[thing.goods.kind].charges.as_ref().map(|charges| charges.every.0)
            {
                (thing.spent, thing.recharges) = (thing.spent - 1, self.turn + every as u32);
            }
        }
    }
}
