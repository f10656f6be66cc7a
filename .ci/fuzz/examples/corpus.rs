//! Writes a sound input for each target, under `corpus/`.

use std::error::Error;
use std::fs;
use std::sync::Arc;
use undercroft::internal::{Bot, Recorder, World};
use undercroft::{Content, Dungeon, Options, Source, export};

const PACK: &str = include_str!("../../../tests/packs/frozen/pack.toml");

fn save(target: &str, name: &str, bytes: impl AsRef<[u8]>) -> std::io::Result<()> {
    fs::create_dir_all(format!("corpus/{target}"))?;
    fs::write(format!("corpus/{target}/{name}"), bytes)
}

fn main() -> Result<(), Box<dyn Error>> {
    let built = PACK.to_owned() + include_str!("../../../tests/packs/built.toml");
    save("pack", "built", &built)?;
    save("pack", "minimal", include_str!("../../../src/cli/minimal.toml"))?;

    let content = Content::load(&Source::from_text("pack.toml", &built), &[])?;
    let options = Options { machine: content.machines.id("cistern"), ..Options::default() };
    let dungeon = Dungeon::with_options(&content, 1, &options)?;
    let level = dungeon.level(2)?;
    save("share_code", "code", dungeon.share_code().to_string())?;
    save("level_json", "level", export::json(&level)?)?;
    save("level_tmx", "level", export::tmx(&level, "tiles.png")?)?;

    let worlds = [World::Dungeon(Arc::new(dungeon)), World::Level(Arc::new(level))];
    for (name, world) in ["dungeon", "level"].into_iter().zip(worlds) {
        let path = format!("corpus/run_file/{name}.run");
        fs::create_dir_all("corpus/run_file")?;
        let _ = fs::remove_file(&path);
        let (mut game, mut bot) = (world.start(2)?, Bot::default());
        let mut recorder = Recorder::create(path.as_ref(), &game, Default::default())?;
        for _ in 0..30 {
            let command = bot.command(&game)?;
            if game.play(command)? {
                recorder.record(command, &game)?;
            }
        }
        recorder.save(&game)?;
        let text =
            undercroft_fuzz::unpack_run(&fs::read(&path)?).ok_or("the format has changed")?;
        save("run_file", name, text)?;
    }
    Ok(())
}
