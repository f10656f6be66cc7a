//! Writes a picture of one level after each stage of its building, into the current folder.
//!
//! `cargo run --example stages -- SEED DEPTH`

use std::error::Error;
use std::fs::File;
use undercroft::mapgen::Event;
use undercroft::{Content, Dungeon, export};

fn main() -> Result<(), Box<dyn Error>> {
    let argument = |nth| std::env::args().nth(nth).ok_or("give a seed and a depth");
    let dungeon = Dungeon::new(&Content::builtin("dungeon")?, argument(1)?.parse()?);
    let mut stages = Vec::new();
    dungeon.watch(argument(2)?.parse()?, &mut |event, level| match event {
        Event::Begun => stages.clear(),
        Event::Finished(stage) => stages.push((stage, level.clone())),
        _ => {}
    })?;
    for (nth, (stage, level)) in stages.iter().enumerate() {
        export::png(level, File::create_new(format!("{nth:02} {}.png", stage.name()))?)?;
    }
    Ok(())
}
