//! How the bot looks after itself. It tells what an item is for from its effects.

use crate::content::{Content, Effect, State, Traits};
use crate::sim::{Command, Creature, Route, Scene, Thing, shelter};

/// Whether any of some effects, or of those inside them, passes a test.
fn any(effects: &[Effect], test: &impl Fn(&Effect) -> bool) -> bool {
    effects.iter().any(|effect| effect.any(test))
}

/// The first thing of its own that is ready, and does something when it is applied.
fn potion(scene: &Scene, does: impl Fn(&Effect) -> bool) -> Option<usize> {
    let content = scene.content();
    scene.player.pack.iter().position(|thing| {
        is_ready(content, thing) && any(&content[thing.goods.kind].applied, &does)
    })
}

fn is_ready(content: &Content, thing: &Thing) -> bool {
    !thing.is_prop && thing.charges(content).is_none_or(|[left, _]| left > 0)
}

/// Whether a state helps, and leaves nobody over a hazard when it ends.
fn is_boon(state: &State) -> bool {
    !state.is_ill() && !state.carries()
}

/// What is to be done with no foe at hand: flee fumes, eat, grow, dress, tidy up, and rest.
pub(super) fn look_after(scene: &Scene) -> Option<Command> {
    let (content, player) = (scene.content(), &scene.player);
    let terrain = &scene.floor.level.terrain;
    let is_hurt = player.body.health * 10 < player.body.full * 7;
    if scene.coming_changes().next().is_some() {
        return None;
    } else if terrain.is(scene.here(), Traits::FUMES) && is_hurt {
        return Some(shelter(scene, Route::KNOWN));
    }
    let food = player
        .pack
        .iter()
        .position(|thing| content[thing.goods.kind].nutrition.0 > 0 && !thing.is_prop);
    let meal = food.filter(|_| {
        player.is_hungry(content) || player.nutrition == 0 && content.hunger.full.0 > 0
    });
    let growth =
        || potion(scene, |effect| matches!(effect, Effect::Strengthen(_) | Effect::Toughen(_)));
    let enchant = || {
        let gear = player.pack.iter().enumerate().filter(|(_, thing)| {
            thing.is_worn && merit(scene, thing) > Some(0) && is_arms(content, thing)
        });
        let (target, _) = gear.min_by_key(|(_, thing)| thing.goods.enchantment)?;
        Some(Command::ApplyTo(
            potion(scene, |effect| matches!(effect, Effect::Enchant(_)))?,
            target,
        ))
    };
    let dress =
        || player.pack.iter().position(|thing| is_upgrade(scene, thing)).map(Command::Equip);
    let can_rest = content.player.heals_in.0 > 0
        && (food.is_some() || !player.is_hungry(content))
        && (player.nutrition > 0 || content.hunger.full.0 == 0);
    let is_safe = !terrain.is(scene.here(), Traits::UNSAFE)
        && !player.body.is_borne(content)
        && scene.foes_in_view().is_empty();
    let rest = (is_hurt && can_rest && is_safe).then_some(Command::Rest);
    meal.or_else(growth)
        .map(Command::Apply)
        .or_else(dress)
        .or_else(enchant)
        .or_else(|| discard(scene))
        .or(rest)
}

fn is_arms(content: &Content, thing: &Thing) -> bool {
    content[thing.goods.kind].damage.is_some() || content[thing.goods.kind].defence.0 > 0
}

/// How good something is to wear; none if it cannot be worn.
fn merit(scene: &Scene, thing: &Thing) -> Option<i32> {
    let (content, player, goods) = (scene.content(), &scene.player, &thing.goods);
    let harm = player
        .harm_of(content, goods)
        .map_or(0, |[least, most]| (least + most) * player.force(content, goods).min(100) / 100);
    let slowness: i32 = content[goods.kind]
        .states
        .iter()
        .map(|&state| content[state].speed.0 + content[state].accuracy.0)
        .sum();
    let own = if is_arms(content, thing) {
        (harm + player.defence_of(content, goods)) * (100 + slowness).max(10)
    } else {
        goods.enchantment.max(1)
    };
    (content[content[goods.kind].category].slots.0 > 0 && !thing.is_prop).then_some(own)
}

/// Whether it is better than what putting it on would take off.
fn is_upgrade(scene: &Scene, thing: &Thing) -> bool {
    let (content, player) = (scene.content(), &scene.player);
    let Some(own) = merit(scene, thing).filter(|_| !thing.is_worn) else { return false };
    let mut rivals = player
        .worn()
        .filter(|worn| content[worn.goods.kind].category == content[thing.goods.kind].category);
    player.free_slots(content, thing.goods.kind) > 0
        || rivals.next().is_some_and(|worn| Some(own) > merit(scene, worn))
}

/// Whether the bot has a use for something.
pub(super) fn wants(scene: &Scene, thing: &Thing) -> bool {
    let (content, kind) = (scene.content(), &scene.content()[thing.goods.kind]);
    let helps = |effect: &Effect| match effect {
        Effect::Give { state, .. } => is_boon(&content[*state]),
        _ => matches!(
            effect,
            Effect::Heal(_)
                | Effect::Teleport(_)
                | Effect::Strengthen(_)
                | Effect::Toughen(_)
                | Effect::Enchant(_)
        ),
    };
    let may_suit_later = is_arms(content, thing)
        && kind.strength.0 > scene.player.might(content)
        && thing.goods.enchantment > 0;
    let is_useful = kind.vital
        || kind.value.0 > 0
        || kind.nutrition.0 > 0
        || !kind.zapped.is_empty()
        || any(&kind.applied, &helps);
    (is_useful || may_suit_later || is_upgrade(scene, thing))
        && (!thing.is_prop || kind.vital)
        && scene.player.has_room_for(content, thing)
}

/// With the pack nearly full, puts down something of no use.
fn discard(scene: &Scene) -> Option<Command> {
    let (content, player) = (scene.content(), &scene.player);
    let is_idle = |thing: &Thing| {
        !(thing.is_worn
            || thing.is_prop
            || content[thing.goods.kind].vital
            || wants(scene, &Thing { is_prop: false, ..*thing })
            || !player.has_room_for(content, thing) && is_kept(content, thing))
    };
    let is_full = player.pack.len() + 1 >= content.player.capacity.0 as usize;
    let is_clear =
        scene.floor.thing_at(scene.here()).is_none() && !scene.floor.is_armed(scene.here());
    (is_full && is_clear).then(|| player.pack.iter().position(is_idle).map(Command::Drop)).flatten()
}

fn is_kept(content: &Content, thing: &Thing) -> bool {
    let kind = &content[thing.goods.kind];
    kind.charges.is_some() || kind.nutrition.0 > 0
}

/// Near death: heals, gets away, or takes whatever might help.
pub(super) fn last_resort(scene: &Scene, foes: &[&Creature]) -> Option<Command> {
    let (content, body) = (scene.content(), &scene.player.body);
    let is_pressed = foes.iter().any(|foe| foe.body.at.steps_to(body.at) <= 2);
    let boon = |effect: &Effect| match effect {
        Effect::Give { state, .. } => is_boon(&content[*state]) && !body.states.contains_key(state),
        _ => false,
    };
    let slot = match body.health * 100 / body.full {
        ..30 if is_pressed => potion(scene, |effect| matches!(effect, Effect::Heal(_)))
            .or_else(|| potion(scene, |effect| matches!(effect, Effect::Teleport(_)))),
        ..15 => potion(scene, |effect| matches!(effect, Effect::Heal(_))),
        ..55 if is_pressed => potion(scene, boon),
        _ => None,
    };
    slot.map(Command::Apply)
}

/// Aims something at a foe: from afar anything that hurts and comes back, and when it goes badly anything at all.
pub(super) fn zap(scene: &Scene, foe: &Creature) -> Option<Command> {
    let (content, body) = (scene.content(), &scene.player.body);
    let is_desperate = body.health * 2 < body.full && foe.body.states.is_empty();
    let hinders = |effect: &Effect| match effect {
        Effect::Harm(_) => foe.body.at.steps_to(body.at) > 1 || is_desperate,
        Effect::Give { state, .. } => is_desperate && content[*state].is_ill(),
        Effect::Teleport(_) | Effect::Tame | Effect::Transform => is_desperate,
        _ => false,
    };
    let slot = scene.player.pack.iter().position(|thing| {
        is_ready(content, thing) && any(&content[thing.goods.kind].zapped, &hinders)
    })?;
    scene
        .has_clear_shot(body.at, foe.body.at, content.player.throw_range.0)
        .then_some(Command::Zap(slot, foe.body.at))
}
