//! Writes a picture of one level after each stage of its building.
//!
//! `cargo run --example stages -- SEED DEPTH FOLDER`

use std::error::Error;
use std::fs::File;
use std::path::PathBuf;
use undercroft::mapgen::Event;
use undercroft::{Content, Dungeon, export};

fn main() -> Result<(), Box<dyn Error>> {
    let argument = |nth| std::env::args().nth(nth).ok_or("give a seed, a depth and a folder");
    let dungeon = Dungeon::new(&Content::builtin("dungeon")?, argument(1)?.parse()?);
    let mut stages = Vec::new();
    dungeon.watch(argument(2)?.parse()?, &mut |event, level| match event {
        Event::Begun => stages.clear(),
        Event::Finished(stage) => stages.push((stage, level.clone())),
        _ => {}
    })?;
    let folder = PathBuf::from(argument(3)?);
    std::fs::create_dir_all(&folder)?;
    for (nth, (stage, level)) in stages.iter().enumerate() {
        let path = folder.join(format!("{nth:02}-{}.png", stage.name().replace(' ', "-")));
        export::png(level, File::create_new(&path)?)?;
        println!("{}", path.display());
    }
    Ok(())
}
