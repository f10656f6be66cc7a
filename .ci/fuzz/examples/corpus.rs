//! Writes a sound input for each target, under `corpus/`.

use std::error::Error;
use std::fs;
use std::sync::Arc;
use undercroft::bot::Bot;
use undercroft::run::{Recorder, Strictness, World};
use undercroft::{Content, Dungeon, Options, Source, export};

const PACK: &str = include_str!("../../../tests/packs/frozen/pack.toml");

fn save(target: &str, name: &str, bytes: impl AsRef<[u8]>) -> std::io::Result<()> {
    fs::create_dir_all(format!("corpus/{target}"))?;
    fs::write(format!("corpus/{target}/{name}"), bytes)
}

fn main() -> Result<(), Box<dyn Error>> {
    let built = PACK.to_owned() + include_str!("../../../tests/packs/built.toml");
    save("pack", "built", &built)?;
    save("pack", "minimal", include_str!("../../../src/bin/undercroft/minimal.toml"))?;

    let content = Content::load(&Source::from_text("pack.toml", &built), &[])?;
    let options = Options { machine: content.machines.id("cistern"), ..Options::default() };
    let dungeon = Dungeon::with_options(&content, 1, &options)?;
    let level = dungeon.level(2)?;
    save("share_code", "code", dungeon.share_code().to_string())?;
    save("level_json", "level", export::json(&level)?)?;
    save("level_tmx", "level", export::tmx(&level, "tiles.png")?)?;

    let worlds = [World::Dungeon(Arc::new(dungeon)), World::Level(Arc::new(level))];
    for (name, world) in ["dungeon", "level"].into_iter().zip(worlds) {
        let mut game = world.start(2)?;
        let mut bot = Bot::default();
        let mut recorder = Recorder::new(&game, Strictness::Relaxed);
        for _ in 0..30 {
            let command = bot.command(&game)?;
            if game.play(command)? {
                recorder.record(command, &game);
            }
        }
        recorder.snapshot(&game);
        save("run_file", &format!("{name}.run"), recorder.bytes())?;
        let text = undercroft_fuzz::unpack_run(recorder.bytes()).ok_or("the format has changed")?;
        save("run_file", name, text)?;
    }
    Ok(())
}
