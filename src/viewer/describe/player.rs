//! The player in words and figures.

use super::effects::Wording;
use super::{Card, counted, listed, span};
use crate::sim::{Player, Scene, Thing};
use crate::viewer::screen::ACCENT;
use crate::viewer::sentence;

/// A copy of a scene in which the player's gear does only what they know of. Figures are worked out
/// from this, so that none gives a secret away.
pub(super) fn as_known(scene: &Scene) -> Scene {
    let mut known = scene.clone();
    known.player = known_player(scene);
    known
}

fn known_player(scene: &Scene) -> Player {
    let mut player = scene.player_as_known();
    for (slot, thing) in scene.player.pack.iter().enumerate() {
        if thing.is_worn && scene.as_known(thing).is_none() {
            player.try_out(scene.content(), *thing, Some(slot), false);
        }
    }
    player
}

/// The player's own card.
pub fn player(scene: &Scene) -> Card {
    let scene = &as_known(scene);
    let content = scene.content();
    let body = &scene.player.body;
    let mut card = Card::new(&format!("you: {}/{}", body.health, body.full));
    let figures = figures(scene).into_iter();
    card.add_lines(
        ACCENT,
        figures.map(|(name, figure)| sentence(&format!("{name} is {figure}"))).collect(),
    );
    let wording = Wording::of(scene, "you");
    let states =
        Vec::from_iter(body.all_states().map(|(state, times)| wording.state(state, times)));
    let mut sentences = Vec::new();
    if !states.is_empty() {
        sentences.push(format!("You are {}.", listed(&states)));
    }
    if content.hunger.full.0 > 0 {
        sentences
            .push(format!("You can go {} without food.", counted(scene.player.nutrition, "turn")));
    }
    card.add_prose(sentences);
    card
}

/// The few figures that are always beside the map.
pub fn brief_figures(scene: &Scene) -> Vec<String> {
    let content = scene.content();
    let player = known_player(scene);
    let mut lines = Vec::new();
    if content.player.strength.0 > 0 {
        let is_unsure =
            |thing: &Thing| scene.veil(thing).numbers && content[thing.goods.kind].defence.0 > 0;
        let doubt = if scene.player.worn().any(is_unsure) { "?" } else { "" };
        lines.push(format!(
            "str {}  armor {}{doubt}",
            player.might(content),
            player.armor(content)
        ));
    }
    if content.combat.stealth.is_some() {
        lines.push(format!("noticed within {}", scene.stealth_range()));
    }
    if let Some(money) = content.pack.money {
        lines.push(format!("{} {}", content[money].name(), player.money(content)));
    }
    lines
}

/// The player's figures that gear bears on, by name.
pub(super) fn figures(scene: &Scene) -> Vec<(&'static str, String)> {
    let content = scene.content();
    let player = &scene.player;
    let weapon = player.weapon(content).map(|weapon| &weapon.goods);
    let bare = &content.player.damage;
    let harm = weapon.and_then(|goods| player.harm_of(content, goods));
    let [least, most] = harm
        .unwrap_or([bare.least(), bare.most()])
        .map(|harm| player.body.scaled(content, harm, |state| state.damage.0));
    let force = weapon.map_or(100, |goods| player.force(content, goods));
    let accuracy = (i64::from(content.player.accuracy.0) * i64::from(force) / 100) as i32;
    let armor = player.armor(content) + player.body.bonus(content, |state| state.defence.0);
    let light = player.light(content).map_or(0, |light| light.radius.0);
    vec![
        ("your harm", span(least, most)),
        (
            "your accuracy",
            player.body.scaled(content, accuracy, |state| state.accuracy.0).to_string(),
        ),
        ("your armor", armor.max(0).to_string()),
        ("your strength", player.might(content).to_string()),
        ("your speed", format!("{}%", player.body.scaled(content, 100, |state| state.speed.0))),
        ("your healing", format!("{}%", player.body.scaled(content, 100, |state| state.healing.0))),
        ("your hunger", format!("{}%", player.body.scaled(content, 100, |state| state.hunger.0))),
        ("the range at which you are noticed", scene.stealth_range().to_string()),
        ("your light", light.to_string()),
    ]
}
