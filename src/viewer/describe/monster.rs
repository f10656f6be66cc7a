//! A creature in words: how a fight with it would go, and all that it can do.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use super::effects::Wording;
use super::{Card, counted, listed, span};
use crate::content::{Behaviour, Movement, Target};
use crate::sim::{Creature, Mood, Odds, Scene, Side};
use crate::viewer::screen::ACCENT;

pub fn monster(scene: &Scene, creature: &Creature) -> Card {
    let content = scene.content();
    let body = &creature.body;
    let name = creature.monster.name(content);
    let mood = mood_word(scene, creature);
    let mut card = Card::new(&format!("{name}: {mood}, {}/{}", body.health, body.full));
    let mut texts = vec![creature.kind(content).text.to_string()];
    if let Some(mutation) = creature.monster.mutation {
        let mutation = &content[mutation];
        texts.push(mutation.text.to_string());
        if mutation.health.0 != 100 {
            let health = mutation.health.0;
            texts
                .push(format!("Being {}, it has {health}% of its kind's health.", mutation.name()));
        }
    }
    if creature.rank > 0 {
        let force = creature.force(content);
        texts.push(format!(
            "It has grown to rank {}, and has {force}% of its kind's force.",
            creature.rank
        ));
    }
    card.add_prose(texts);
    card.add_lines(ACCENT, blows(scene, creature));
    card.add_prose([habits(scene, creature), powers(scene, creature)].concat());
    card
}

/// What a creature is about, in a word or two.
pub fn mood_word(scene: &Scene, creature: &Creature) -> &'static str {
    if creature.is_guardian(scene.content()) {
        return "guardian";
    }
    match (creature.side, creature.mood) {
        (Side::Ally, _) => "ally",
        (Side::Captive, _) => "captive",
        (Side::Wild, Mood::Dormant | Mood::Asleep) => "asleep",
        (Side::Wild, Mood::Unaware) if creature.monster.post.is_some() => "on guard",
        (Side::Wild, Mood::Unaware) => "unaware",
        (Side::Wild, Mood::Hunting) => "hunting",
        (Side::Wild, Mood::Fleeing) => "fleeing",
    }
}

/// The chances and the blows each way.
fn blows(scene: &Scene, creature: &Creature) -> Vec<String> {
    let id = creature.id;
    let mut fight = super::player::as_known(scene);
    let theirs = fight.odds_from(id);
    if creature.side != Side::Wild {
        let harm = theirs.map(|odds| format!("Its blow does {}.", span(odds.least, odds.most)));
        let help = (creature.side == Side::Captive).then(|| "Walk into it to free it.".into());
        return harm.into_iter().chain(help).collect();
    }
    let first = fight.odds_against(id);
    if let Some(roused) = fight.floor.crowd.get_mut(id) {
        roused.mood = Mood::Hunting;
        roused.body.states.retain(|&state, _| !scene.content()[state].holds_fast());
    }
    let mut sentences = Vec::new();
    if let Some(odds) = fight.odds_against(id).filter(|_| !creature.is_guardian(scene.content())) {
        let blows = blows_to_kill(odds, creature.body.health);
        sentences.push(format!(
            "You hit it {}, and {}.",
            chance_and_harm(odds),
            match blows {
                Some(blows) => format!("kill it in {blows}"),
                None => "cannot kill it".into(),
            }
        ));
        if let Some(Odds { least, most, is_sneak: true, .. }) = first {
            sentences.push(format!(
                "Off its guard, it cannot be missed, and takes {}.",
                span(least, most)
            ));
        }
    }
    let health = scene.player.body.health.max(1);
    sentences.push(match theirs.and_then(|odds| Some((odds, blows_to_kill(odds, health)?))) {
        Some((odds, blows)) => {
            let share = i64::from(odds.most) * 100 / i64::from(health);
            let blow = chance_and_harm(odds);
            format!("It hits you {blow} (up to {share}% of your health), and kills you in {blows}.")
        }
        None => "It strikes no blows.".into(),
    });
    sentences
}

fn chance_and_harm(odds: Odds) -> String {
    format!("{}% of the time for {}", odds.chance, span(odds.least, odds.most))
}

/// "3 blows", "2 to 5 blows". None if they do no harm.
fn blows_to_kill(odds: Odds, health: i32) -> Option<String> {
    let blows = |harm: i32| (harm > 0).then(|| (health + harm - 1) / harm);
    let fewest = blows(odds.most).filter(|_| odds.chance > 0)?;
    Some(match blows(odds.least) {
        Some(most) if most == fewest => counted(fewest, "hit"),
        Some(most) => format!("{fewest} to {most} hits"),
        None => format!("{} or more", counted(fewest, "hit")),
    })
}

/// How it moves and behaves.
fn habits(scene: &Scene, creature: &Creature) -> Vec<String> {
    let content = scene.content();
    let kind = creature.kind(content);
    let own = creature.body.scaled(content, kind.speed.0, |state| state.speed.0);
    let yours = scene.player.body.scaled(content, 100, |state| state.speed.0).max(1);
    let mut phrases = vec![match i64::from(own) * 100 / i64::from(yours) {
        100 => "is as fast as you".into(),
        percent @ ..100 => format!("is slow ({percent}% of your speed)"),
        percent => format!("is fast ({percent}% of your speed)"),
    }];
    if kind.is_fixed() && own == yours {
        phrases.clear();
    }
    match kind.moves {
        Movement::Walks => {}
        Movement::Swims => phrases.push("swims".into()),
        Movement::Flies => phrases.push("flies".into()),
    }
    phrases.extend(kind.does.iter().filter_map(|&behaviour| habit(behaviour)).map(String::from));
    if creature.monster.post.is_some() {
        phrases.push("keeps something shut while it lives".into());
    }
    if creature.pack.iter().any(|thing| thing.is_for_a_puzzle(content)) {
        phrases.push("carries something that you need".into());
    } else if !creature.pack.is_empty() {
        phrases.push("carries something".into());
    }
    let mut sentences = vec![format!("It {}.", listed(&phrases))];
    if creature.side == Side::Wild && matches!(creature.mood, Mood::Asleep | Mood::Unaware) {
        let is_near = creature.body.at.steps_to(scene.here()) <= scene.stealth_range();
        sentences.push(
            if is_near { "It may notice you here." } else { "It is too far off to notice you." }
                .into(),
        );
    }
    sentences
}

/// None for what most monsters do.
fn habit(behaviour: Behaviour) -> Option<&'static str> {
    Some(match behaviour {
        Behaviour::Sleeps | Behaviour::Wanders | Behaviour::Hunts => return None,
        Behaviour::Flees => "runs when badly hurt",
        Behaviour::KeepsAway => "keeps its distance",
        Behaviour::Flits => "moves erratically",
        Behaviour::Lurks => "hides until you are beside it",
        Behaviour::Wallows => "never leaves its pool",
        Behaviour::Stands => "never moves",
        Behaviour::Marches => "cannot be hurt, and moves only when its glyphs are trodden",
    })
}

/// Its casts, its reactions and its states.
fn powers(scene: &Scene, creature: &Creature) -> Vec<String> {
    let content = scene.content();
    let kind = creature.kind(content);
    let foe = if creature.side == Side::Wild { "you" } else { "its foe" };
    let wording = Wording::of(scene, foe).by("it").with_force(creature.force(content));
    let mut sentences = Vec::new();
    for cast in &kind.casts {
        let subject = match cast.at {
            Target::Foe => foe,
            Target::Friend => "a friend",
            Target::Itself => "it",
        };
        let effects = wording.on(subject).effects(&cast.then);
        let effects = effects.map(|phrase| format!(", which {phrase}")).unwrap_or_default();
        let (range, every) = (counted(cast.range.0, "cell"), counted(cast.every.0, "turn"));
        sentences.push(format!("Within {range}, once in {every}, it {}{effects}.", cast.does));
    }
    sentences.extend(wording.reactions(&kind.on, foe));
    let states = Vec::from_iter(creature.body.all_states());
    if !states.is_empty() {
        let names =
            Vec::from_iter(states.iter().map(|&(state, times)| wording.state(state, times)));
        sentences.push(format!("It is {}.", listed(&names)));
    }
    for (state, times) in states {
        sentences.extend(wording.with_force(100 * times).reactions(&content[state].on, foe));
    }
    if !kind.immune.is_empty() {
        let names = Vec::from_iter(kind.immune.iter().map(|&state| content[state].name()));
        sentences.push(format!("It cannot be {}.", names.join(" or ")));
    }
    sentences
}
