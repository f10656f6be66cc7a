//! How the bot looks after itself. It tells what an item is for from the accounts of its effects,
//! once it knows the kind, and weighs gear by the numbers that it knows.

use super::WAYS;
use crate::content::{Content, EffectAccount, Harm, Help, Moves, State, Traits};
use crate::level::Aura;
use crate::sim::{Command, Creature, Scene, Side, Thing, Use, shelter};

/// The percentages of its health under which the bot rests, takes anything that may help in a fight,
/// heals or gets away in a fight, and heals in any case.
const REST_BELOW: i32 = 70;
const BRACE_BELOW: i32 = 55;
const ESCAPE_BELOW: i32 = 30;
const HEAL_BELOW: i32 = 15;
/// The percentage under which it aims anything at all at a foe.
const DESPERATE_BELOW: i32 = 50;
/// The percentage above which it dares to try an item that it does not know.
const EXPERIMENT_ABOVE: i32 = 85;
/// A foe this near presses it.
const PRESSING: i32 = 2;

/// What is to be done with no foe at hand: flee fumes, eat, grow, dress, tidy up, and rest.
pub(super) fn look_after(scene: &Scene) -> Option<Command> {
    if scene.is_shifting() {
        return None;
    }
    let is_hurt = scene.player.body.percent_of_health() < REST_BELOW;
    if is_hurt && scene.floor.level.terrain.is(scene.here(), Traits::FUMES) {
        return Some(shelter(scene, WAYS));
    }
    let chores =
        [eat, grow, uncurse, undress, dress, identify, enchant, empower, experiment, discard];
    if let Some(command) = chores.into_iter().find_map(|chore| chore(scene)) {
        return Some(command);
    }
    (is_hurt && can_rest(scene)).then_some(Command::Rest)
}

fn eat(scene: &Scene) -> Option<Command> {
    let content = scene.content();
    if !scene.player.is_hungry(content) && !scene.player.is_starving(content) {
        return None;
    }
    food(scene).map(Command::Apply)
}

fn food(scene: &Scene) -> Option<usize> {
    let is_food = |thing: &Thing| scene.content()[thing.goods.kind].nutrition.0 > 0;
    let mut pack = scene.player.pack.iter();
    pack.position(|thing| is_food(thing) && knows_kind(scene, thing) && !thing.is_prop)
}

fn knows_kind(scene: &Scene, thing: &Thing) -> bool {
    thing.lore.kind || scene.knows_kind(thing.goods.kind)
}

/// Whether its aura has been sensed, and is bad.
fn seems_bad(scene: &Scene, thing: &Thing) -> bool {
    let veil = scene.veil(thing);
    veil.aura == Some(Aura::Bad) || (thing.goods.cursed && !veil.curse)
}

/// In a quiet place, tries something that it does not know.
fn experiment(scene: &Scene) -> Option<Command> {
    let is_worth_a_try = |thing: &Thing| {
        !knows_kind(scene, thing) && scene.use_of(thing) == Use::Apply && !seems_bad(scene, thing)
    };
    let slot = scene.player.pack.iter().position(is_worth_a_try)?;
    let is_quiet = scene.player.body.percent_of_health() > EXPERIMENT_ABOVE
        && scene.player.body.states.keys().all(|&state| !scene.content()[state].is_ill())
        && !scene
            .floor
            .level
            .terrain
            .is(scene.here(), Traits::UNSAFE | Traits::FUMES | Traits::FUEL)
        && scene.foes_in_view().is_empty();
    is_quiet.then_some(Command::Apply(slot))
}

/// Has something that it does not know named: gear before all else.
fn identify(scene: &Scene) -> Option<Command> {
    let content = scene.content();
    let pack = &scene.player.pack;
    let scroll = applicable(scene, |account| account.help == Help::Identifies)?;
    let unknown = (0..pack.len()).filter(|&slot| scene.can_receive(scroll, slot));
    let slot = unknown.max_by_key(|&slot| (pack[slot].is_arms(content), !pack[slot].is_worn))?;
    Some(Command::ApplyTo(scroll, slot))
}

fn uncurse(scene: &Scene) -> Option<Command> {
    scene.player.worn().find_map(|thing| scene.stuck_for(thing))?;
    applicable(scene, |account| account.help == Help::Uncurses).map(Command::Apply)
}

/// Takes off what it knows to be worse than nothing.
fn undress(scene: &Scene) -> Option<Command> {
    let is_a_burden = |thing: &Thing| {
        thing.is_worn && scene.stuck_for(thing).is_none() && merit(scene, thing) < Some(0)
    };
    scene.player.pack.iter().position(is_a_burden).map(Command::Equip)
}

/// Makes an ally beside it stronger.
fn empower(scene: &Scene) -> Option<Command> {
    let slot = zappable(scene, |account| account.help == Help::Empowers)?;
    let mut beside = scene.here().beside().into_iter();
    let is_ally = |at| scene.floor.crowd.at(at).is_some_and(|it| it.side == Side::Ally);
    Some(Command::Zap(slot, beside.find(|&at| is_ally(at))?))
}

fn grow(scene: &Scene) -> Option<Command> {
    applicable(scene, |account| account.help == Help::Grows).map(Command::Apply)
}

fn dress(scene: &Scene) -> Option<Command> {
    scene.player.pack.iter().position(|thing| is_upgrade(scene, thing)).map(Command::Equip)
}

/// Enchants the least enchanted of the arms that it wears.
fn enchant(scene: &Scene) -> Option<Command> {
    let arms = scene.player.pack.iter().enumerate().filter(|(_, thing)| {
        thing.is_worn
            && thing.is_arms(scene.content())
            && !thing.is_pledged
            && merit(scene, thing) > Some(0)
    });
    let scroll = applicable(scene, |account| account.help == Help::Enchants)?;
    let (target, _) =
        arms.min_by_key(|(_, thing)| scene.as_known(thing).map(|it| it.goods.enchantment))?;
    Some(Command::ApplyTo(scroll, target))
}

/// With the pack nearly full, puts down something of no use.
fn discard(scene: &Scene) -> Option<Command> {
    let content = scene.content();
    let player = &scene.player;
    let is_full = player.pack.len() + 1 >= content.player.capacity.0 as usize;
    let is_clear =
        scene.floor.thing_at(scene.here()).is_none() && !scene.floor.is_armed(scene.here());
    if !is_full || !is_clear {
        return None;
    }
    let is_kept = |thing: &Thing| {
        let kind = &content[thing.goods.kind];
        // A full pack wants nothing more, but these are worth their place in it.
        let is_staple = !knows_kind(scene, thing) || kind.charges.is_some() || kind.nutrition.0 > 0;
        thing.is_worn
            || thing.is_for_a_puzzle(content)
            || wants(scene, thing)
            || (is_staple && !player.has_room_for(content, thing))
    };
    player.pack.iter().position(|thing| !is_kept(thing)).map(Command::Drop)
}

fn can_rest(scene: &Scene) -> bool {
    let content = scene.content();
    let player = &scene.player;
    let would_heal = content.player.heals_in.0 > 0 && !player.is_starving(content);
    let can_spare_the_time = food(scene).is_some() || !player.is_hungry(content);
    let is_safe = !scene.floor.level.terrain.is(scene.here(), Traits::UNSAFE)
        && !player.body.is_carried(content)
        && scene.foes_in_view().is_empty();
    would_heal && can_spare_the_time && is_safe
}

/// Near death: heals, gets away, or takes whatever might help.
pub(super) fn last_resort(scene: &Scene, foes: &[&Creature]) -> Option<Command> {
    let body = &scene.player.body;
    let is_pressed = foes.iter().any(|foe| foe.body.at.steps_to(body.at) <= PRESSING);
    let healing = || applicable(scene, |account| account.help == Help::Heals);
    let is_new_boon = |account: EffectAccount| {
        account.gives.is_some_and(|(state, _)| {
            is_boon(&scene.content()[state]) && !body.states.contains_key(&state)
        })
    };
    let slot = match body.percent_of_health() {
        ..ESCAPE_BELOW if is_pressed => {
            healing().or_else(|| applicable(scene, |account| account.moves == Moves::SubjectAway))
        }
        ..HEAL_BELOW => healing(),
        ..BRACE_BELOW if is_pressed => applicable(scene, is_new_boon),
        _ => None,
    };
    slot.map(Command::Apply)
}

/// Aims something at a foe: from afar anything that wounds, and when it goes badly anything at all.
pub(super) fn zap(scene: &Scene, foe: &Creature) -> Option<Command> {
    let content = scene.content();
    let body = &scene.player.body;
    let is_desperate = body.percent_of_health() < DESPERATE_BELOW && foe.body.states.is_empty();
    let is_afar = foe.body.at.steps_to(body.at) > 1;
    let is_worth_it = |account: EffectAccount| {
        let (wounds, subdues) = match account.harm {
            Harm::Wounds => (true, false),
            Harm::Subdues => (false, true),
            Harm::None | Harm::Starves | Harm::Robs | Harm::Curses | Harm::BringsFoes => {
                (false, false)
            }
        };
        let banishes = match account.moves {
            Moves::SubjectAway => true,
            Moves::Nobody | Moves::SubjectAlong | Moves::Cause | Moves::Guardians => false,
        };
        let ails = account.gives.is_some_and(|(state, _)| content[state].is_ill());
        let hinders = subdues || banishes || ails;
        if is_desperate { wounds || hinders } else { wounds && is_afar }
    };
    let is_untried = |thing: &Thing| {
        !knows_kind(scene, thing) && scene.use_of(thing) == Use::Aim && !seems_bad(scene, thing)
    };
    let untried = || scene.player.pack.iter().position(is_untried).filter(|_| is_afar);
    let slot = zappable(scene, is_worth_it).or_else(untried)?;
    let has_shot = scene.has_clear_shot(body.at, foe.body.at, content.player.throw_range.0);
    has_shot.then_some(Command::Zap(slot, foe.body.at))
}

/// Whether the bot has a use for something.
pub(super) fn wants(scene: &Scene, thing: &Thing) -> bool {
    let content = scene.content();
    let has_room = scene.player.has_room_for(content, thing);
    let Some(known) = scene.as_known(thing) else { return has_room && !seems_bad(scene, thing) };
    let kind = &content[thing.goods.kind];
    let helps = |account: EffectAccount| {
        let is_valued = match account.help {
            Help::Heals | Help::Grows | Help::Enchants | Help::Identifies | Help::Uncurses => true,
            Help::Relieves | Help::Empowers | Help::None => false,
        };
        is_valued
            || account.moves == Moves::SubjectAway
            || account.gives.is_some_and(|(state, _)| is_boon(&content[state]))
    };
    let may_suit_later = thing.is_arms(content)
        && kind.strength.0 > scene.player.might(content)
        && (known.goods.enchantment > 0 || scene.trial_of(thing).is_some())
        && !seems_bad(scene, thing);
    let is_useful = kind.value.0 > 0
        || kind.nutrition.0 > 0
        || (!kind.zapped.is_empty() && !kind.harmful)
        || (!kind.harmful && kind.applied.iter().any(|effect| effect.may(helps)))
        || may_suit_later
        || is_upgrade(scene, thing);
    kind.vital || (is_useful && !thing.is_prop && has_room)
}

/// The place in the pack of the first thing that is ready, and may do something when it is applied.
fn applicable(scene: &Scene, does: impl Fn(EffectAccount) -> bool) -> Option<usize> {
    let content = scene.content();
    scene.player.pack.iter().position(|thing| {
        let effects = &content[thing.goods.kind].applied;
        knows_kind(scene, thing)
            && is_ready(content, thing)
            && effects.iter().any(|effect| effect.may(&does))
    })
}

/// As [`applicable`], for when it is aimed.
fn zappable(scene: &Scene, does: impl Fn(EffectAccount) -> bool) -> Option<usize> {
    let content = scene.content();
    scene.player.pack.iter().position(|thing| {
        let effects = &content[thing.goods.kind].zapped;
        knows_kind(scene, thing)
            && is_ready(content, thing)
            && effects.iter().any(|effect| effect.may(&does))
    })
}

fn is_ready(content: &Content, thing: &Thing) -> bool {
    !thing.is_prop && !thing.is_spent(content)
}

/// Whether a state helps, and leaves nobody over a hazard when it ends.
fn is_boon(state: &State) -> bool {
    !state.is_ill() && !state.carries()
}

/// How good something is to wear; none if it cannot be worn.
fn merit(scene: &Scene, thing: &Thing) -> Option<i32> {
    let content = scene.content();
    let player = &scene.player;
    let kind = &content[thing.goods.kind];
    if content[kind.category].slots.0 == 0 || thing.is_prop {
        return None;
    }
    let Some(Thing { goods, .. }) = &scene.as_known(thing) else { return Some(1) };
    if !thing.is_arms(content) {
        return Some(if goods.enchantment == 0 { 1 } else { goods.enchantment });
    }
    // A weapon that is too heavy also misses more often.
    let accuracy = player.force(content, goods).min(100);
    let harm = player.harm_of(content, goods).map_or(0, |[least, most]| least + most);
    let states = kind.states.iter().map(|&state| &content[state]);
    let handiness = 100 + states.map(|state| state.speed.0 + state.accuracy.0).sum::<i32>();
    Some((harm * accuracy / 100 + player.defence_of(content, goods)) * handiness.max(10))
}

/// Whether it is better than what putting it on would take off.
pub(super) fn is_upgrade(scene: &Scene, thing: &Thing) -> bool {
    let content = scene.content();
    let own = merit(scene, thing);
    if thing.is_worn || own <= Some(0) || seems_bad(scene, thing) {
        return false;
    }
    let rival = scene.player.rival(content, thing.goods.kind).map(|slot| &scene.player.pack[slot]);
    rival.is_none_or(|rival| scene.stuck_for(rival).is_none() && own > merit(scene, rival))
}
