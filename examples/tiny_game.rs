//! A game in lines of text. Undercroft brings the levels and the rules; this brings the screen.
//!
//! ```sh
//! cargo run --example tiny_game --no-default-features -- 42
//! ```

use std::error::Error;
use std::io;
use undercroft::{Command, Content, Dungeon, Fault, Level, Pos, Scene};

const HELP: &str =
    "Type keys, then Enter: hjklyubn move, g takes, s searches, . rests, ? hints, q quits.";

fn main() -> Result<(), Box<dyn Error>> {
    let seed = std::env::args().nth(1).map_or(Ok(42), |seed| seed.parse())?;
    let mut game = Dungeon::new(&Content::builtin("dungeon")?, seed).play()?;
    println!("{}{HELP}", picture(game.scene()));
    for line in io::stdin().lines() {
        let told = game.scene().told;
        for key in line?.chars() {
            match (key, command(key)) {
                (_, Some(command)) => _ = game.play(command)?,
                ('?', _) => println!("{}", hints(&game.source().level(game.depth())?)?),
                ('q', _) => return Ok(()),
                _ => println!("{HELP}"),
            }
        }
        let scene = game.scene();
        print!("{}", picture(scene));
        scene.news(told).for_each(|message| println!("{message}"));
        if scene.ending.is_some() {
            println!("The end. You scored {}.", scene.score());
            break;
        }
    }
    Ok(())
}

fn command(key: char) -> Option<Command> {
    // The keys lie round the player as their steps do.
    let step = "ykuh.lbjn".find(key).map(|at| Pos::new(at as i32 % 3 - 1, at as i32 / 3 - 1));
    match key {
        'g' => Some(Command::Take),
        's' => Some(Command::Search),
        '.' => Some(Command::Rest),
        _ => step.map(Command::Step),
    }
}

/// What the player knows of the level, and a line about them.
fn picture(scene: &Scene) -> String {
    let (level, body) = (&scene.floor.level, &scene.player.body);
    let row = |y| (0..level.size().width).map(|x| glyph(scene, Pos::new(x, y))).collect::<String>();
    let rows = (0..level.size().height).map(row).filter(|row| !row.trim().is_empty());
    let map: String = rows.map(|row| format!("{}\n", row.trim_end())).collect();
    format!("{map}Depth {}, at {}, health {}/{}\n", level.depth, body.at, body.health, body.full)
}

fn glyph(scene: &Scene, pos: Pos) -> char {
    let (content, floor) = (scene.content(), &scene.floor);
    let creature = floor.crowd.at(pos).filter(|creature| scene.sees(creature));
    let thing = floor.thing_at(pos).filter(|_| floor.sight.has(pos));
    match (creature, thing, &floor.memory[pos]) {
        _ if pos == scene.here() => '@',
        (Some(creature), ..) => creature.kind(content).glyph.0,
        (_, Some(thing), _) => content[content[thing.goods.kind].category].glyph.0,
        (.., Some(cell)) => {
            let tiles = cell.tiles().map(|tile| &content[floor.seeming(pos, tile)]);
            tiles.rev().find_map(|tile| tile.glyph).map_or(' ', |glyph| glyph.0)
        }
        _ => ' ',
    }
}

/// Where each gate of a level is, and what opens it.
fn hints(level: &Level) -> Result<String, Fault> {
    let routes = level.routes()?;
    let hints = routes.gates.iter().flat_map(|gate| {
        let openers = gate.needs.iter().map(|&id| &routes.openers[id]);
        openers.map(|it| format!("{:?} at {} opens {}.\n", it.kind, it.at, gate.cells[0]))
    });
    Ok(hints.chain(level.down.map(|down| format!("The way down is at {down}."))).collect())
}
