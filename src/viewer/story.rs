//! The story of a run, told from the levels as they were left.

use super::describe::{counted, item_name, listed};
use super::menu::Menu;
use super::screen::{ACCENT, BRIGHT, FAINT, PLAIN};
use crate::content::Traits;
use crate::sim::{Ending, Floor, Game, Scene, Side, Thing, capitalized};

/// How many of the last messages are told again.
const LAST_MESSAGES: usize = 4;

/// How a run ended, what it was worth, and what happened on each level.
pub fn story<S, T: Clone>(game: &Game<S>) -> Menu<T> {
    let scene = game.scene();
    let player = &scene.player;
    let mut menu = Menu::new(match &scene.ending {
        Some(Ending::Died(cause)) => {
            format!("You died at {}: {cause}", scene.address().name(scene.content()))
        }
        Some(Ending::Won) => format!("You have escaped from {}", scene.content().pack.title),
        Some(Ending::Left) => "You have left the level".into(),
        None => "The run so far".into(),
    });
    let figures = [
        ("Score", scene.score()),
        ("Deepest", player.deepest.into()),
        ("Kills", player.kills.into()),
        ("Turns", scene.turn.into()),
    ];
    let words = figures
        .map(|(name, figure)| [(format!("{name} "), PLAIN), (format!("{figure}    "), ACCENT)]);
    menu.add_words(words.concat(), 0);
    if player.is_marked {
        menu.add_text("A designer's keys were used, so this run is marked.", FAINT);
    }
    if scene.ending.is_some() {
        let last = scene.messages.iter().skip(scene.messages.len().saturating_sub(LAST_MESSAGES));
        menu.add_gap();
        menu.add_text(Vec::from_iter(last.map(|message| &**message)).join(" "), BRIGHT);
    }
    menu.add_gap();
    let mut floors = game.floors();
    floors.sort_by_key(|floor| floor.level.depth);
    for floor in floors {
        let heading = format!("{}: ", capitalized(&floor.level.address().name(scene.content())));
        menu.add_words(vec![(heading, BRIGHT), (chapter(scene, floor), PLAIN)], 2);
    }
    let carried = Vec::from_iter(player.pack.iter().map(|thing| item_name(scene, thing)));
    if !carried.is_empty() {
        menu.add_gap();
        menu.add_words(
            vec![("You carried: ".into(), BRIGHT), (carried.join(", ") + ".", PLAIN)],
            2,
        );
    }
    menu
}

/// What happened on one level.
fn chapter(scene: &Scene, floor: &Floor) -> String {
    let content = scene.content();
    let level = &floor.level;
    let mut sentences = vec![format!("{}.", counted(floor.turns(), "turn"))];

    let is_gone = |at| !floor.crowd.iter().any(|creature| creature.monster.at == at);
    let fallen = Vec::from_iter(level.monsters.iter().filter(|it| !it.captive && is_gone(it.at)));
    if let Some(worst) = fallen.iter().max_by_key(|monster| content[monster.kind].health.0) {
        let name = worst.name(content);
        sentences.push(match fallen.len() {
            1 => format!("The {name} fell."),
            count => format!("{count} foes fell, the {name} among them."),
        });
    }

    let is_still_bound =
        |at| floor.crowd.iter().any(|it| it.monster.at == at && it.side == Side::Captive);
    let freed = level.monsters.iter().filter(|it| it.captive && !is_still_bound(it.at));
    let mut deeds =
        Vec::from_iter(freed.map(|monster| format!("freed the {}", monster.name(content))));
    let is_open = |cells: &[_]| cells.iter().all(|&pos| !level.terrain.is(pos, Traits::SOLID));
    match level.locks.iter().filter(|lock| is_open(&lock.cells)).count() {
        0 => {}
        count => deeds.push(format!("opened {}", counted(count as i64, "gate"))),
    }
    if !floor.found.is_empty() {
        deeds.push(format!("found {}", counted(floor.found.len() as i64, "secret")));
    }
    let is_keepsake = |thing: &&Thing| {
        let is_notable = thing.is_worn || thing.home.is_some() || thing.charges(content).is_some();
        thing.id_at(level.address()).is_some()
            && (is_notable || Some(thing.goods.kind) == content.pack.goal)
    };
    let kept = scene.player.pack.iter().filter(is_keepsake);
    let kept = Vec::from_iter(kept.map(|thing| format!("the {}", item_name(scene, thing))));
    if !kept.is_empty() {
        deeds.push(format!("came by {}", listed(&kept)));
    }
    if !deeds.is_empty() {
        sentences.push(format!("You {}.", listed(&deeds)));
    }
    sentences.join(" ")
}
