//! Seeded mods from the whole vocabulary: a few states, tiles, items and monsters, and one machine
//! that uses them. Each statement is one line, so that a mod can be shrunk by leaving lines out.

mod drawing;
mod effects;
mod machine;
mod rows;

use undercroft::{Rng, Seed};

/// The name of the machine that every mod has.
pub const MACHINE: &str = "gadget";

/// The pack that a mod is laid over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pack {
    /// `tests/packs/frozen`.
    Frozen,
    /// The built-in dungeon.
    Dungeon,
}

/// One mod, with the pack and the depth that it is to be tried on.
#[derive(Clone, Debug)]
pub struct RandomMod {
    pub pack: Pack,
    pub depth: u8,
    pub text: String,
}

/// The mod that a seed names.
pub fn generate(seed: u64) -> RandomMod {
    let mut rng = Seed(seed).named("random mod").rng();
    let pack = if rng.chance(25) { Pack::Dungeon } else { Pack::Frozen };
    let depth = match pack {
        Pack::Frozen => rng.between(1, 8),
        Pack::Dungeon => rng.between(1, 40),
    };
    let mut writer = Writer { rng, pack, text: String::new() };
    writer.fixed_rows();
    writer.states();
    writer.tiles();
    writer.items();
    writer.monsters();
    writer.machine(Seed(seed).named("random drawing").rng());
    RandomMod { pack, depth: depth as u8, text: writer.text }
}

/// A mod that is being written.
struct Writer {
    rng: Rng,
    pack: Pack,
    text: String,
}

impl Writer {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text += "\n";
    }

    /// Writes a line, by chance.
    fn maybe(&mut self, percent: i32, line: impl AsRef<str>) {
        if self.rng.chance(percent) {
            self.line(line);
        }
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.below(choices.len())].clone()
    }

    /// One of some words, which have spaces between them.
    fn word(&mut self, words: &'static str) -> &'static str {
        self.pick(&Vec::from_iter(words.split_whitespace()))
    }

    /// A TOML list of some of those words, each taken by chance.
    fn some_words(&mut self, percent: i32, words: &str) -> String {
        let chosen = words.split_whitespace().filter(|_| self.rng.chance(percent));
        format!("{:?}", Vec::from_iter(chosen))
    }
}
