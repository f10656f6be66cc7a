//! Blows, wounds and deaths.

use super::body::{MOST, percent_of};
use super::wires::Occasion;
use super::{Ending, Mood, Scene, Side, Upshot, Ward, Who};
use crate::content::{Cue, Moment, Quality};
use crate::grid::Pos;
use crate::level::Goods;
use crate::rules;

/// A blow whose dice have been rolled.
struct Blow {
    at: Pos,
    harm: i32,
    lands: bool,
    is_sneak: bool,
    is_melee: bool,
}

impl Scene {
    /// The cells that the player's blow toward the next cell falls on.
    fn swing(&self, toward: Pos) -> Vec<Pos> {
        let (content, terrain, here) = (self.content(), &self.floor.level.terrain, self.here());
        let weapon = self.player.weapon(content).map(|weapon| &content[weapon.goods.kind]);
        let (reach, sweeps) = weapon.map_or((1, false), |weapon| (weapon.reach.0, weapon.sweeps));
        let step = toward - here;
        let ahead = rules::line(terrain, here, here + step * reach, reach);
        let beside = here
            .around()
            .into_iter()
            .filter(|&pos| sweeps && pos != toward && rules::can_reach(terrain, here, pos));
        ahead.chain(beside).collect()
    }

    /// Whether a long weapon would strike a hunter beyond the next cell.
    pub(super) fn is_in_reach(&self, toward: Pos) -> bool {
        let content = self.content();
        let is_long = self
            .player
            .weapon(content)
            .is_some_and(|weapon| content[weapon.goods.kind].reach.0 > 1);
        let is_target = |pos| {
            self.floor
                .crowd
                .at(pos)
                .is_some_and(|it| it.is_foe(content) && it.mood == Mood::Hunting && self.sees(it))
        };
        is_long
            && !self.is_solid(toward)
            && self
                .swing(toward)
                .into_iter()
                .filter(|pos| pos.steps_to(self.here()) > 1)
                .any(is_target)
    }

    pub(super) fn attack(&mut self, toward: Pos) -> Upshot {
        let content = self.content().clone();
        let weapon = self.player.weapon(&content).map(|weapon| weapon.goods);
        for pos in self.swing(toward) {
            if let Some(foe) =
                self.floor.crowd.at(pos).filter(|it| it.is_foe(&content) || pos == toward)
            {
                self.strike(Who::Player, Who::Creature(foe.id), weapon);
            }
        }
        Upshot::Done
    }

    /// What a blow would be; none if the attacker strikes none.
    fn roll_blow(&mut self, attacker: Who, victim: Who, weapon: Option<Goods>) -> Option<Blow> {
        let (content, own, other) =
            (self.content().clone(), self.body(attacker)?, self.body(victim)?);
        let (accuracy, damage, force) =
            match (self.creature(attacker).map(|it| it.kind(&content)), weapon) {
                (Some(kind), _) => (kind.accuracy.0, kind.damage.as_ref(), 100),
                (None, Some(goods)) => (
                    content.player.accuracy.0,
                    content[goods.kind].damage.as_ref(),
                    self.player.force(&content, &goods),
                ),
                (None, None) => (content.player.accuracy.0, Some(&content.player.damage), 100),
            };
        let is_warded = self.player.ward == Ward::Monsters;
        let damage = damage.filter(|_| !is_warded || attacker == Who::Player)?;
        let defence = self
            .creature(victim)
            .map_or_else(|| self.player.armor(&content), |it| it.kind(&content).defence.0);
        let defence = (defence + other.bonus(&content, |state| state.defence.0)).max(0);
        let accuracy = own.scaled(&content, percent_of(accuracy, force), |state| state.accuracy.0);
        let odds = (i64::from(accuracy) * 100 / i64::from(100 + defence)).min(100) as i32;

        let is_unready = self.creature(victim).is_some_and(|it| {
            it.side == Side::Wild && matches!(it.mood, Mood::Asleep | Mood::Unaware)
        });
        let is_sneak =
            is_unready && attacker == Who::Player || other.is(&content, Quality::Stunned);
        let force = force + if is_sneak { content.combat.sneak.0 } else { 0 };
        let force = own.scaled(&content, force, |state| state.damage.0).min(MOST);
        let (at, is_melee) = (other.at, own.at.steps_to(other.at) == 1);

        let rolled = damage.roll(self.depth(), &mut self.rng);
        let harm = self.rng.share(i64::from(rolled) * i64::from(force), 100);
        let lands = is_sneak || is_warded || self.rng.chance(odds);
        Some(Blow { at, harm: if is_warded { MOST } else { harm }, lands, is_sneak, is_melee })
    }

    /// One blow, by the player with `weapon` or a bare hand, or by a creature.
    pub(super) fn strike(&mut self, attacker: Who, victim: Who, weapon: Option<Goods>) {
        let content = self.content().clone();
        let Some(Blow { at, harm, lands, is_sneak, is_melee }) =
            self.roll_blow(attacker, victim, weapon)
        else {
            return;
        };
        let verbs = match (lands, is_sneak) {
            (false, _) => ["miss ", "misses "],
            (true, false) => ["hit ", "hits "],
            (true, true) => ["surprise ", "falls on "],
        };
        let (name, blame) = (self.name(victim), self.blame(attacker));
        // A kill of the player's has its own message.
        let kills = lands && self.body(victim).is_some_and(|body| body.health <= harm);
        if !(kills && attacker == Who::Player) {
            self.tell_of(attacker, verbs, &name);
        }
        self.provoke(victim);
        if lands {
            self.hurt(victim, harm, Some(attacker), &blame);
            if let Some(body) = self.body_mut(victim) {
                body.states.retain(|&state, _| !content[state].is(Quality::Stunned));
            }
            // A missile has none of the ways of the weapon in hand.
            if attacker != Who::Player
                || weapon == self.player.weapon(&content).map(|own| own.goods)
            {
                self.react(attacker, Moment::Hit, Some(victim), at);
            }
            if let Some(from) = self.body(attacker).map(|body| body.at).filter(|_| is_melee) {
                self.react(victim, Moment::Hurt, Some(attacker), from);
            }
        }
    }

    /// What a death at someone's hands is put down to.
    pub(super) fn blame(&self, who: Who) -> String {
        match who {
            Who::Creature(id) => self
                .floor
                .crowd
                .get(id)
                .map(|it| it.monster.name(self.content()))
                .unwrap_or_default(),
            Who::Player => "blow of your own".into(),
        }
    }

    /// Sets off what someone's kind, states and gear do at a moment.
    pub(super) fn react(&mut self, who: Who, moment: Moment, on: Option<Who>, at: Pos) {
        let content = self.content().clone();
        let Some(body) = self.body(who).filter(|_| self.player.ward != Ward::Monsters) else {
            return;
        };
        let own: Vec<_> = match who {
            Who::Player => self
                .player
                .worn()
                .map(|it| (&content[it.goods.kind].on, self.player.force(&content, &it.goods)))
                .collect(),
            Who::Creature(id) => self
                .floor
                .crowd
                .get(id)
                .map(|it| (&it.kind(&content).on, 100))
                .into_iter()
                .collect(),
        };
        let states = body.all_states().map(|(state, times)| (&content[state].on, 100 * times));
        let due: Vec<_> = own
            .into_iter()
            .chain(states)
            .filter_map(|(all, force)| Some((all.get(&moment)?, force)))
            .collect();
        for (effects, force) in due {
            self.set_off(
                effects,
                Occasion { force, ..Occasion::new(Some(who), on, at, &self.blame(who)) },
            );
        }
    }

    /// A wild creature that is set upon knows where the player is.
    pub(super) fn provoke(&mut self, who: Who) {
        if let Who::Creature(id) = who
            && let Some(creature) = self.floor.crowd.get_mut(id).filter(|it| it.side == Side::Wild)
        {
            creature.mind.scented = self.turn;
            if matches!(creature.mood, Mood::Asleep | Mood::Unaware) {
                creature.mood = Mood::Hunting;
            }
        }
    }

    /// Takes health away. `blame` names the cause, without its article.
    pub(super) fn hurt(&mut self, who: Who, harm: i32, by: Option<Who>, blame: &str) {
        let is_spared = match who {
            Who::Player => self.player.ward == Ward::Harm || self.ending.is_some(),
            Who::Creature(id) => {
                self.floor.crowd.get(id).is_none_or(|it| it.is_guardian(self.content()))
            }
        };
        let Some(body) = self.body_mut(who).filter(|_| harm > 0 && !is_spared) else { return };
        body.health = (body.health - harm.min(MOST)).max(0);
        match who {
            _ if body.health > 0 => {}
            Who::Player => {
                self.say(format!("You die ({blame})."));
                self.ending = Some(Ending::Died(blame.into()));
            }
            Who::Creature(id) => {
                let at = body.at;
                match by {
                    Some(Who::Player) => {
                        self.player.kills += 1;
                        self.say(format!("You kill {}.", self.name(who)));
                    }
                    _ => self.tell_of(who, ["", "dies"], ""),
                }
                self.react(who, Moment::Death, None, at);
                self.take_away(id);
            }
        }
    }

    /// Takes a creature out of the game. What it carried stays.
    pub(super) fn take_away(&mut self, id: u32) {
        let Some(creature) = self.floor.crowd.remove(id) else { return };
        for thing in creature.pack {
            self.put_down(thing, creature.body.at);
        }
        if let Some(post) = creature.monster.post {
            self.check_post(post);
        }
    }

    /// Puts a creature on the player's side. It hands over what it carried, and guards nothing.
    pub(super) fn enlist(&mut self, id: u32) {
        let Some(creature) = self.floor.crowd.get_mut(id) else { return };
        (creature.side, creature.mood, creature.mind.has_stolen) =
            (Side::Ally, Mood::Unaware, false);
        let (at, pack, post) =
            (creature.body.at, std::mem::take(&mut creature.pack), creature.monster.post.take());
        for thing in pack {
            self.put_down(thing, at);
        }
        if let Some(post) = post {
            self.check_post(post);
        }
    }

    /// A post with no guard left is won.
    pub(super) fn check_post(&mut self, post: Pos) {
        if self.floor.crowd.iter().all(|creature| creature.monster.post != Some(post)) {
            self.cue(Cue::Defeated, post, Some(Who::Player));
        }
    }
}
