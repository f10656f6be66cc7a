//! How the bot looks after itself. It tells what an item is for from the accounts of its effects.

use crate::content::{Content, EffectAccount, Harm, Help, Moves, State, Traits};
use crate::sim::{Command, Creature, RouteOptions, Scene, Thing, shelter};

/// The percentages of its health under which the bot rests, takes anything that may help in a fight,
/// heals or gets away in a fight, and heals in any case.
const REST_BELOW: i32 = 70;
const BRACE_BELOW: i32 = 55;
const ESCAPE_BELOW: i32 = 30;
const HEAL_BELOW: i32 = 15;
/// The percentage under which it aims anything at all at a foe.
const DESPERATE_BELOW: i32 = 50;
/// A foe this near presses it.
const PRESSING: i32 = 2;

/// What is to be done with no foe at hand: flee fumes, eat, grow, dress, tidy up, and rest.
pub(super) fn look_after(scene: &Scene) -> Option<Command> {
    if scene.is_shifting() {
        return None;
    }
    let is_hurt = scene.player.body.percent_of_health() < REST_BELOW;
    if is_hurt && scene.floor.level.terrain.is(scene.here(), Traits::FUMES) {
        return Some(shelter(scene, RouteOptions::KNOWN));
    }
    let chores = [eat, grow, dress, enchant, discard];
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
    scene.player.pack.iter().position(|thing| is_food(thing) && !thing.is_prop)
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
        thing.is_worn && thing.is_arms(scene.content()) && merit(scene, thing) > Some(0)
    });
    let (target, _) = arms.min_by_key(|(_, thing)| thing.goods.enchantment)?;
    let scroll = applicable(scene, |account| account.help == Help::Enchants)?;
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
        let is_staple = kind.charges.is_some() || kind.nutrition.0 > 0;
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
    let slot = scene.player.pack.iter().position(|thing| {
        let effects = &content[thing.goods.kind].zapped;
        is_ready(content, thing) && effects.iter().any(|effect| effect.may(is_worth_it))
    })?;
    let has_shot = scene.has_clear_shot(body.at, foe.body.at, content.player.throw_range.0);
    has_shot.then_some(Command::Zap(slot, foe.body.at))
}

/// Whether the bot has a use for something.
pub(super) fn wants(scene: &Scene, thing: &Thing) -> bool {
    let content = scene.content();
    let kind = &content[thing.goods.kind];
    let helps = |account: EffectAccount| {
        let is_valued = match account.help {
            Help::Heals | Help::Grows | Help::Enchants => true,
            Help::Relieves | Help::Identifies | Help::Uncurses | Help::Empowers | Help::None => {
                false
            }
        };
        is_valued
            || account.moves == Moves::SubjectAway
            || account.gives.is_some_and(|(state, _)| is_boon(&content[state]))
    };
    let may_suit_later = thing.is_arms(content)
        && kind.strength.0 > scene.player.might(content)
        && thing.goods.enchantment > 0;
    let is_useful = kind.value.0 > 0
        || kind.nutrition.0 > 0
        || !kind.zapped.is_empty()
        || kind.applied.iter().any(|effect| effect.may(helps))
        || may_suit_later
        || is_upgrade(scene, thing);
    kind.vital || (is_useful && !thing.is_prop && scene.player.has_room_for(content, thing))
}

/// The place in the pack of the first thing that is ready, and may do something when it is applied.
fn applicable(scene: &Scene, does: impl Fn(EffectAccount) -> bool) -> Option<usize> {
    let content = scene.content();
    scene.player.pack.iter().position(|thing| {
        let effects = &content[thing.goods.kind].applied;
        is_ready(content, thing) && effects.iter().any(|effect| effect.may(&does))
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
    let goods = &thing.goods;
    let kind = &content[goods.kind];
    if content[kind.category].slots.0 == 0 || thing.is_prop {
        return None;
    }
    if !thing.is_arms(content) {
        return Some(goods.enchantment.max(1));
    }
    // A weapon that is too heavy also misses more often.
    let accuracy = player.force(content, goods).min(100);
    let harm = player.harm_of(content, goods).map_or(0, |[least, most]| least + most);
    let states = kind.states.iter().map(|&state| &content[state]);
    let handiness = 100 + states.map(|state| state.speed.0 + state.accuracy.0).sum::<i32>();
    Some((harm * accuracy / 100 + player.defence_of(content, goods)) * handiness.max(10))
}

/// Whether it is better than what putting it on would take off.
fn is_upgrade(scene: &Scene, thing: &Thing) -> bool {
    let content = scene.content();
    let own = merit(scene, thing);
    if thing.is_worn || own.is_none() {
        return false;
    }
    let category = content[thing.goods.kind].category;
    let rival = scene.player.worn().find(|worn| content[worn.goods.kind].category == category);
    scene.player.free_slots(content, thing.goods.kind) > 0
        || rival.is_some_and(|rival| own > merit(scene, rival))
}
