//! Blows, wounds and deaths.

use super::agenda::EffectContext;
use super::body::{LARGEST_FIGURE, percent_of};
use super::{
    BlowResult, CommandResult, Creature, CreatureEvent, CreatureId, Ending, GameEvent, Mood, Scene,
    Side, Thing, Ward, Who,
};
use crate::content::{Amount, Content, Cue, Moment, Quality, Reactions};
use crate::grid::Pos;
use crate::level::Goods;
use crate::rules;

/// What someone strikes with.
struct Attack<'a> {
    accuracy: i32,
    damage: &'a Amount<0, 10_000>,
    /// The percentage of those two that it has in their hands.
    force: i32,
}

/// A blow before its dice are rolled.
struct AimedBlow<'a> {
    chance: i32,
    damage: &'a Amount<0, 10_000>,
    /// The percentage of its damage that it does.
    force: i32,
    is_sneak: bool,
}

/// What may come of a blow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Odds {
    /// How many times in a hundred it lands.
    pub chance: i32,
    /// The least harm that it does then.
    pub least: i32,
    /// The most.
    pub most: i32,
    /// Whether it falls on someone who is not ready.
    pub is_sneak: bool,
}

/// A blow whose dice have been rolled.
struct Blow {
    result: BlowResult,
    harm: i32,
    /// The victim's cell.
    at: Pos,
    is_melee: bool,
}

impl Scene {
    /// The player's blow toward the next cell.
    pub(super) fn attack(&mut self, toward: Pos) -> CommandResult {
        let weapon = self.wielded();
        for pos in self.swing(toward) {
            if let Some(other) = self.floor.crowd.at(pos)
                && (pos == toward || other.is_foe(self.content()))
            {
                self.strike(Who::Player, Who::Creature(other.id), weapon);
            }
        }
        CommandResult::Done
    }

    fn wielded(&self) -> Option<Goods> {
        self.player.weapon(self.content()).map(|weapon| weapon.goods)
    }

    /// The cells that the player's blow toward the next cell falls on.
    fn swing(&self, toward: Pos) -> Vec<Pos> {
        let terrain = &self.floor.level.terrain;
        let here = self.here();
        let weapon = self.wielded().map(|weapon| &self.content()[weapon.kind]);
        let reach = weapon.map_or(1, |weapon| weapon.reach.0);
        let furthest = here + (toward - here) * reach;
        let mut cells: Vec<_> = rules::line(terrain, here, furthest, reach).collect();
        if weapon.is_some_and(|weapon| weapon.sweeps) {
            let is_swept = |&pos: &Pos| pos != toward && rules::can_reach(terrain, here, pos);
            cells.extend(here.around().into_iter().filter(is_swept));
        }
        cells
    }

    /// Whether a long weapon would strike a hunter beyond the next cell.
    pub(super) fn is_in_reach(&self, toward: Pos) -> bool {
        let content = self.content();
        let is_long = self.wielded().is_some_and(|weapon| content[weapon.kind].reach.0 > 1);
        if !is_long || self.is_solid(toward) {
            return false;
        }
        let beyond = self.swing(toward).into_iter().filter(|pos| pos.steps_to(self.here()) > 1);
        let mut creatures = beyond.filter_map(|pos| self.floor.crowd.at(pos));
        creatures.any(|it| it.is_foe(content) && it.mood == Mood::Hunting && self.sees(it))
    }

    /// One blow, by the player with `weapon` or a bare hand, or by a creature.
    pub(super) fn strike(&mut self, attacker: Who, victim: Who, weapon: Option<Goods>) {
        let Some(blow) = self.roll_blow(attacker, victim, weapon) else { return };
        let lands = blow.result != BlowResult::Miss;
        let kills = lands && self.body(victim).is_some_and(|body| body.health <= blow.harm);
        // A kill of the player's has its own message.
        if !(kills && attacker == Who::Player) {
            self.tell_of(attacker, CreatureEvent::Struck(self.actor(victim), blow.result));
        }
        self.provoke(victim);
        if !lands {
            return;
        }
        self.hurt(victim, blow.harm, Some(attacker), &self.blame(attacker));
        let content = self.content().clone();
        if let Some(body) = self.body_mut(victim) {
            body.states.retain(|&state, _| !content[state].is(Quality::Stunned));
        }
        // A missile has none of the ways of the weapon in hand.
        if attacker != Who::Player || weapon == self.wielded() {
            self.react(attacker, Moment::Hit, Some(victim), blow.at);
            if self.body(victim).is_none() {
                self.react(attacker, Moment::Kill, None, blow.at);
            }
        }
        if blow.is_melee
            && let Some(from) = self.place_of(attacker)
        {
            self.react(victim, Moment::Hurt, Some(attacker), from);
        }
    }

    /// None for someone who strikes no blow.
    fn attack_of<'a>(
        &self,
        content: &'a Content,
        who: Who,
        weapon: Option<Goods>,
    ) -> Option<Attack<'a>> {
        if let Some(creature) = self.creature(who) {
            if self.player.ward == Ward::Monsters {
                return None;
            }
            let kind = creature.kind(content);
            return Some(Attack {
                accuracy: kind.accuracy.0,
                damage: kind.damage.as_ref()?,
                force: creature.force(content),
            });
        }
        let accuracy = content.player.accuracy.0;
        Some(match weapon {
            Some(goods) => Attack {
                accuracy,
                damage: content[goods.kind].damage.as_ref()?,
                force: self.player.force(content, &goods),
            },
            None => Attack { accuracy, damage: &content.player.damage, force: 100 },
        })
    }

    /// The odds of the player's blow at a creature, with what they wield.
    pub fn odds_against(&self, id: CreatureId) -> Option<Odds> {
        self.odds(Who::Player, Who::Creature(id), self.wielded())
    }

    /// The odds of a creature's blow at the player. None if it strikes no blow.
    pub fn odds_from(&self, id: CreatureId) -> Option<Odds> {
        self.odds(Who::Creature(id), Who::Player, None)
    }

    fn odds(&self, attacker: Who, victim: Who, weapon: Option<Goods>) -> Option<Odds> {
        let aim = self.aim_blow(self.content(), attacker, victim, weapon)?;
        let hundredths = |rolled: i32| i64::from(rolled) * i64::from(aim.force);
        let least = hundredths(aim.damage.least_at(self.depth())) / 100;
        let most = (hundredths(aim.damage.most_at(self.depth())) + 99) / 100;
        let chance = if aim.is_sneak { 100 } else { aim.chance };
        Some(Odds { chance, least: least as i32, most: most as i32, is_sneak: aim.is_sneak })
    }

    fn aim_blow<'a>(
        &self,
        content: &'a Content,
        attacker: Who,
        victim: Who,
        weapon: Option<Goods>,
    ) -> Option<AimedBlow<'a>> {
        let striker = self.body(attacker)?;
        let target = self.body(victim)?;
        let attack = self.attack_of(content, attacker, weapon)?;

        let armor = match self.creature(victim) {
            Some(creature) => creature.kind(content).defence.0,
            None => self.player.armor(content),
        };
        let defence = (armor + target.bonus(content, |state| state.defence.0)).max(0);
        let accuracy = percent_of(attack.accuracy, attack.force);
        let accuracy = striker.scaled(content, accuracy, |state| state.accuracy.0);
        let odds = (i64::from(accuracy) * 100 / i64::from(100 + defence)).min(100) as i32;

        let is_unready =
            self.creature(victim).is_some_and(|it| it.side == Side::Wild && it.mood.is_unready());
        let is_sneak =
            (is_unready && attacker == Who::Player) || target.is(content, Quality::Stunned);
        let force = attack.force + if is_sneak { content.combat.sneak.0 } else { 0 };
        let force = striker.scaled(content, force, |state| state.damage.0).min(LARGEST_FIGURE);
        Some(AimedBlow { chance: odds, damage: attack.damage, force, is_sneak })
    }

    fn roll_blow(&mut self, attacker: Who, victim: Who, weapon: Option<Goods>) -> Option<Blow> {
        let content = self.content().clone();
        let AimedBlow { chance: odds, damage, force, is_sneak } =
            self.aim_blow(&content, attacker, victim, weapon)?;
        let at = self.place_of(victim)?;
        let is_melee = self.place_of(attacker)?.steps_to(at) == 1;

        let rolled = damage.roll(self.depth(), &mut self.rng);
        let harm = self.rng.share(i64::from(rolled) * i64::from(force), 100);
        let always_kills = self.player.ward == Ward::Monsters;
        let result = if is_sneak {
            BlowResult::Sneak
        } else if always_kills || self.rng.chance(odds) {
            BlowResult::Hit
        } else {
            BlowResult::Miss
        };
        Some(Blow { result, harm: if always_kills { LARGEST_FIGURE } else { harm }, at, is_melee })
    }

    /// What a death at someone's hands is put down to.
    pub(super) fn blame(&self, who: Who) -> String {
        if who == Who::Player {
            return "blow of your own".into();
        }
        self.creature(who).map(|it| it.monster.name(self.content())).unwrap_or_default()
    }

    /// Sets off what someone's kind, gear and states do at a moment.
    pub(super) fn react(&mut self, who: Who, moment: Moment, on: Option<Who>, at: Pos) {
        if self.player.ward == Ward::Monsters {
            return;
        }
        let content = self.content().clone();
        for (reactions, force) in self.reactions_of(&content, who) {
            if let Some(effects) = reactions.get(&moment) {
                let context = EffectContext::new(Some(who), on, at, &self.blame(who));
                self.set_off(effects, EffectContext { force, ..context });
            }
        }
        if who == Who::Player {
            self.work_runes(moment, on, at);
        }
    }

    /// Sets off, each by its chance, the runes of what the player wears.
    fn work_runes(&mut self, moment: Moment, on: Option<Who>, at: Pos) {
        let content = self.content().clone();
        for slot in 0..self.player.pack.len() {
            let Thing { goods, is_worn, .. } = self.player.pack[slot];
            if is_worn
                && let Some(rune) = goods.rune.map(|rune| &content[rune])
                && let Some(effects) = rune.on.get(&moment)
                && self.rng.chance(rune.chance_at(goods.enchantment))
            {
                self.learn_rune(slot);
                // A bad rune is none the milder for the item's being poor.
                let force = if rune.cursed { 100 } else { self.player.force(&content, &goods) };
                let blame = format!("rune of {}", rune.name());
                let context = EffectContext::new(Some(Who::Player), on, at, &blame);
                self.set_off(effects, EffectContext { force, ..context });
            }
        }
    }

    /// The reactions of someone's kind or gear, and then of their states, each with its force.
    fn reactions_of<'a>(&self, content: &'a Content, who: Who) -> Vec<(&'a Reactions, i32)> {
        let mut all = Vec::new();
        if who == Who::Player {
            for thing in self.player.worn() {
                all.push((&content[thing.goods.kind].on, self.player.force(content, &thing.goods)));
            }
        }
        if let Some(creature) = self.creature(who) {
            all.push((&creature.kind(content).on, 100));
        }
        if let Some(body) = self.body(who) {
            all.extend(body.all_states().map(|(state, times)| (&content[state].on, 100 * times)));
        }
        all
    }

    /// A wild creature that is set upon knows where the player is.
    pub(super) fn provoke(&mut self, who: Who) {
        if let Who::Creature(id) = who
            && let Some(creature) = self.floor.crowd.get_mut(id)
            && creature.side == Side::Wild
        {
            creature.mind.scented = self.turn;
            if creature.mood.is_unready() {
                creature.mood = Mood::Hunting;
            }
        }
    }

    /// Takes health away. `blame` names the cause, without its article.
    pub(super) fn hurt(&mut self, who: Who, harm: i32, by: Option<Who>, blame: &str) {
        let is_spared = match self.creature(who) {
            Some(creature) => creature.is_guardian(self.content()),
            None => self.player.ward == Ward::Harm || self.ending.is_some(),
        };
        if harm <= 0 || is_spared {
            return;
        }
        let Some(body) = self.body_mut(who) else { return };
        body.health = (body.health - harm.min(LARGEST_FIGURE)).max(0);
        if body.health > 0 {
            return;
        }
        let at = body.at;
        let Who::Creature(id) = who else {
            self.tell(GameEvent::Died(blame.into()));
            self.ending = Some(Ending::Died(blame.into()));
            return;
        };
        if by == Some(Who::Player) {
            self.player.kills += 1;
            self.try_by_kill();
            self.tell(GameEvent::Creature(self.actor(who), CreatureEvent::Killed));
        } else {
            self.tell_of(who, CreatureEvent::Died);
        }
        self.note_death(id, by);
        self.react(who, Moment::Death, None, at);
        self.take_away(id);
    }

    /// Takes a creature out of the game. What it carried stays.
    pub(super) fn take_away(&mut self, id: CreatureId) {
        if let Some(creature) = self.floor.crowd.remove(id) {
            self.release(creature.pack, creature.body.at, creature.monster.post);
        }
    }

    /// Puts a creature on the player's side. It hands over what it carried, and guards nothing.
    pub(super) fn enlist(&mut self, id: CreatureId) {
        let Some(creature) = self.floor.crowd.get_mut(id) else { return };
        creature.side = Side::Ally;
        creature.mood = Mood::Unaware;
        creature.mind.has_stolen = false;
        let pack = std::mem::take(&mut creature.pack);
        let post = creature.monster.post.take();
        let at = creature.body.at;
        self.release(pack, at, post);
    }

    /// Lets go of what a creature at a cell carried, and of the post that it guarded.
    fn release(&mut self, pack: Vec<Thing>, at: Pos, post: Option<Pos>) {
        for thing in pack {
            self.put_down(thing, at);
        }
        if let Some(post) = post {
            self.check_post(post);
        }
    }

    /// A post with no guard left is won.
    pub(super) fn check_post(&mut self, post: Pos) {
        let is_off_duty = |creature: &Creature| creature.monster.post != Some(post);
        if self.may_answer(Cue::Defeated, post) && self.floor.crowd.iter().all(is_off_duty) {
            self.cue(Cue::Defeated, post, Some(Who::Player));
        }
    }
}
