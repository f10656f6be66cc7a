//! What creatures do with their turns: notice, decide, and then act.

use super::agenda::EffectContext;
use super::movement::Scent;
use super::{Creature, CreatureEvent, CreatureId, GameEvent, Mood, Scene, Side, Ward, Who};
use crate::content::{Behaviour, Cast, Content, Quality, Target};
use crate::grid::Pos;
use crate::rules;

/// However fast a creature is, and however slow the player, it moves no more often in a turn.
const MOST_MOVES: i32 = 6;
/// The energy that one move takes.
const ONE_MOVE: i32 = 100;
/// A wanderer makes for the player until it is this near, and from then on goes where it will.
const END_OF_PROWL: i32 = 8;

/// What a creature does with one move.
enum Intent {
    Wait,
    Stagger,
    Wander,
    StepTo(Pos),
    Strike(Who),
    /// The cast at this place in its kind's list, at a cell.
    Cast(usize, Pos),
}

impl Scene {
    /// Gives each creature near enough to matter the moves that its speed has earned.
    pub(super) fn move_creatures(&mut self) {
        let content = self.content().clone();
        let mut scent = Scent::default();
        let player_speed = self.player.body.scaled(&content, 100, |state| state.speed.0).max(1);
        let crowd = &self.floor.crowd;
        let mut movers = crowd.ids_near(self.here(), self.range_of_moves());
        movers.retain(|&id| crowd.get(id).is_some_and(|it| it.side != Side::Captive));
        for id in movers {
            let Some(creature) = self.floor.crowd.get_mut(id) else { continue };
            for _ in 0..earn_moves(creature, &content, player_speed) {
                self.perceive(id, &content);
                let intent = self.decide(id, &content, &mut scent);
                self.act(id, intent, &content);
                self.resolve();
            }
        }
    }

    /// How far from the player creatures move.
    pub(super) fn range_of_moves(&self) -> i32 {
        let content = self.content();
        content.player.sight.at(self.depth()).max(content.combat.scent.0)
    }

    /// Notices the player or loses them, and takes fright or heart.
    fn perceive(&mut self, id: CreatureId, content: &Content) {
        let notices = self.notices_player(id, content) == Some(true);
        let Some(creature) = self.floor.crowd.get_mut(id) else { return };
        creature.mind.prowls &= creature.body.at.steps_to(self.player.body.at) > END_OF_PROWL;
        if creature.side != Side::Wild || !(notices || creature.mood.is_aware()) {
            return;
        }
        if notices {
            creature.mind.scented = self.turn;
        }
        let turns_since_seen = self.turn.saturating_sub(creature.mind.scented);
        creature.mood = if turns_since_seen > content.combat.pursuit.0 as u32 {
            Mood::Unaware
        } else if wants_to_run(creature, content) {
            Mood::Fleeing
        } else {
            Mood::Hunting
        };
    }

    /// None if the creature is gone.
    fn notices_player(&mut self, id: CreatureId, content: &Content) -> Option<bool> {
        let creature = self.floor.crowd.get(id)?;
        let player = &self.player.body;
        let depth = self.depth();
        let distance = creature.body.at.steps_to(player.at);
        let can_see = self.floor.sight.is_in_line(creature.body.at)
            && (distance <= 1 || !player.is(content, Quality::Unseen))
            && creature.body.sight_limit(content, depth).is_none_or(|limit| distance <= limit);
        if creature.side != Side::Wild || !can_see {
            return Some(false);
        }
        if creature.mood.is_aware() {
            return Some(true);
        }
        if creature.kind(content).does(Behaviour::Lurks) {
            return Some(distance <= 1);
        }
        let combat = &content.combat;
        let is_asleep = creature.mood == Mood::Asleep;
        let chance = if is_asleep { &combat.sleeper_notices } else { &combat.watcher_notices };
        Some(distance <= self.stealth_range() && self.rng.chance(chance.at(depth)))
    }

    fn decide(&mut self, id: CreatureId, content: &Content, scent: &mut Scent) -> Intent {
        let can_act = self.floor.crowd.get(id).is_some_and(|creature| {
            creature.mood != Mood::Asleep
                && !creature.is_guardian(content)
                && !creature.body.is(content, Quality::Stunned)
        });
        if !can_act || self.ending.is_some() {
            return Intent::Wait;
        }
        if self.staggers(Who::Creature(id)) {
            return Intent::Stagger;
        }
        let Some(creature) = self.floor.crowd.get(id) else { return Intent::Wait };
        let Some(foe) = self.foe_of(creature) else { return self.idle_intent(creature, scent) };
        if let Some(intent) = self.fighting_intent(creature, foe, scent) {
            return intent;
        }
        if creature.kind(content).does(Behaviour::Flits)
            && self.rng.chance(content.combat.flit_chance.0)
        {
            return Intent::Wander;
        }
        self.chasing_intent(creature, foe, scent)
    }

    fn idle_intent(&self, creature: &Creature, scent: &mut Scent) -> Intent {
        let content = self.content();
        if creature.side != Side::Ally {
            if creature.mind.prowls
                && let Some(to) = self.step_toward(creature, self.player_as_foe(), scent)
            {
                return Intent::StepTo(to);
            }
            let wanders =
                creature.mind.is_wanderer || creature.kind(content).does(Behaviour::Wanders);
            return if wanders { Intent::Wander } else { Intent::Wait };
        }
        if creature.body.at.steps_to(self.here()) <= content.combat.follow_beyond.0 {
            return Intent::Wait;
        }
        self.step_toward(creature, self.player_as_foe(), scent).map_or(Intent::Wait, Intent::StepTo)
    }

    /// A cast, a step back or a blow, if any is called for.
    fn fighting_intent(&self, creature: &Creature, foe: Foe, scent: &mut Scent) -> Option<Intent> {
        if creature.mood != Mood::Fleeing
            && let Some(cast) = self.ready_cast(creature, foe)
        {
            return Some(cast);
        }
        if self.shies_from(creature, foe)
            && let Some(to) = self.step_away(creature, foe, scent)
        {
            return Some(Intent::StepTo(to));
        }
        let is_in_reach = rules::can_reach(&self.floor.level.terrain, creature.body.at, foe.at);
        is_in_reach.then_some(Intent::Strike(foe.who))
    }

    fn chasing_intent(&self, creature: &Creature, foe: Foe, scent: &mut Scent) -> Intent {
        let kind = creature.kind(self.content());
        let chases = creature.side == Side::Ally || kind.does(Behaviour::Hunts);
        let has_shot = |cast: &Cast| self.has_clear_shot(creature.body.at, foe.at, cast.range.0);
        let is_well_placed = kind.does(Behaviour::KeepsAway) && kind.casts.iter().any(has_shot);
        if !chases || is_well_placed || self.shies_from(creature, foe) {
            return Intent::Wait;
        }
        self.step_toward(creature, foe, scent).map_or(Intent::Wait, Intent::StepTo)
    }

    fn shies_from(&self, creature: &Creature, foe: Foe) -> bool {
        let content = self.content();
        let is_too_near = creature.body.at.steps_to(foe.at) <= content.combat.keep_away.0;
        creature.mood == Mood::Fleeing
            || (creature.kind(content).does(Behaviour::KeepsAway) && is_too_near)
    }

    fn player_as_foe(&self) -> Foe {
        Foe { who: Who::Player, at: self.here() }
    }

    /// Whom a creature is set on.
    fn foe_of(&self, creature: &Creature) -> Option<Foe> {
        let content = self.content();
        let crowd = &self.floor.crowd;
        let at = creature.body.at;
        let as_foe = |other: &Creature| Foe { who: Who::Creature(other.id), at: other.body.at };
        if creature.side == Side::Ally {
            let threats = crowd.iter().filter(|it| {
                it.mood == Mood::Hunting
                    && it.is_foe(content)
                    && self.floor.sight.is_in_line(it.body.at)
                    && !it.kind(content).does(Behaviour::Wallows)
            });
            return threats.min_by_key(|it| it.body.at.distance_squared(at)).map(as_foe);
        }
        if !creature.mood.is_aware() {
            return None;
        }
        let mut neighbours = at.around().into_iter().filter_map(|pos| crowd.at(pos));
        match neighbours.find(|it| it.side == Side::Ally) {
            Some(ally) if at.steps_to(self.here()) > 1 => Some(as_foe(ally)),
            Some(_) | None => Some(self.player_as_foe()),
        }
    }

    /// The first cast that is ready and has a target.
    fn ready_cast(&self, creature: &Creature, foe: Foe) -> Option<Intent> {
        let sees_foe = foe.who != Who::Player
            || creature.mind.scented == self.turn
            || creature.side == Side::Ally;
        if !sees_foe || self.player.ward == Ward::Monsters {
            return None;
        }
        let is_ready = |nth: &usize| creature.mind.ready.get(nth).is_none_or(|&on| on <= self.turn);
        let casts = creature.kind(self.content()).casts.iter().enumerate();
        let mut ready = casts.filter(|(nth, _)| is_ready(nth));
        ready.find_map(|(nth, cast)| Some(Intent::Cast(nth, self.target_of(creature, cast, foe)?)))
    }

    fn target_of(&self, caster: &Creature, cast: &Cast, foe: Foe) -> Option<Pos> {
        let at = caster.body.at;
        match cast.at {
            Target::Foe => self.has_clear_shot(at, foe.at, cast.range.0).then_some(foe.at),
            Target::Itself => (at.steps_to(foe.at) <= cast.range.0).then_some(at),
            Target::Friend => {
                let hurt = self.floor.crowd.iter().filter(|it| {
                    it.id != caster.id
                        && it.side == caster.side
                        && it.body.is_hurt()
                        && self.has_clear_shot(at, it.body.at, cast.range.0)
                });
                hurt.min_by_key(|it| it.body.percent_of_health()).map(|it| it.body.at)
            }
        }
    }

    fn act(&mut self, id: CreatureId, intent: Intent, content: &Content) {
        let who = Who::Creature(id);
        match intent {
            Intent::Wait => {}
            Intent::Stagger => self.stagger(id),
            Intent::Wander => self.wander(id, content),
            Intent::StepTo(to) => self.walk(who, to),
            Intent::Strike(foe) => self.strike(who, foe, None),
            Intent::Cast(nth, target) => self.cast(id, nth, target, content),
        }
    }

    fn cast(&mut self, id: CreatureId, nth: usize, target: Pos, content: &Content) {
        let who = Who::Creature(id);
        let Some(creature) = self.floor.crowd.get_mut(id) else { return };
        let kind = creature.monster.kind;
        let at = creature.body.at;
        let force = creature.force(content);
        let cast = &content[kind].casts[nth];
        creature.mind.ready.insert(nth, self.turn + cast.every.0 as u32);
        if self.floor.sight.is_in_line(at) {
            self.tell(GameEvent::Creature(self.actor(who), CreatureEvent::Cast(kind, nth)));
        }
        let context = EffectContext::new(Some(who), Some(who), at, &self.blame(who));
        let context = EffectContext { force, ..context };
        match cast.at {
            Target::Itself => self.set_off(&cast.then, context),
            Target::Foe | Target::Friend => self.shoot(&cast.then, target, cast.range.0, context),
        }
    }
}

/// Someone that a creature goes toward or away from.
#[derive(Clone, Copy)]
pub(super) struct Foe {
    pub who: Who,
    pub at: Pos,
}

/// Adds a turn's energy to a creature, and takes out the whole moves.
fn earn_moves(creature: &mut Creature, content: &Content, player_speed: i32) -> i32 {
    let own_speed = creature.kind(content).speed.0;
    let mut speed = creature.body.scaled(content, own_speed, |state| state.speed.0);
    // Whoever must be caught is slower than the player whenever it is not coming for them.
    let shuns_player =
        creature.mood != Mood::Hunting || creature.kind(content).does(Behaviour::KeepsAway);
    let is_thief_in_flight = creature.mind.has_stolen && creature.mood == Mood::Fleeing;
    if is_thief_in_flight || (shuns_player && creature.is_needed(content)) {
        speed = speed.min(100).min(player_speed) * content.combat.laden_speed.0 / 100;
    }
    let earned = speed.min(100 * MOST_MOVES) * ONE_MOVE / player_speed;
    let energy = i32::from(creature.mind.energy) + earned;
    creature.mind.energy = (energy % ONE_MOVE) as u16;
    (energy / ONE_MOVE).min(MOST_MOVES)
}

fn wants_to_run(creature: &Creature, content: &Content) -> bool {
    let is_beaten = creature.body.percent_of_health() < content.combat.flight_below.0;
    let has_prize = creature.pack.iter().any(|thing| thing.is_prop);
    creature.mind.has_stolen
        || creature.body.is(content, Quality::Afraid)
        || (creature.kind(content).does(Behaviour::Flees) && (is_beaten || has_prize))
}
