//! Trying one mod: it is refused, or its levels must pass the walkthrough and the saboteur.

use super::generator::{MACHINE, Pack, RandomMod};
use std::panic::{AssertUnwindSafe, catch_unwind};
use undercroft::{Content, Dungeon, Error, Level, Options, Source, proof, sabotage};

const FROZEN: &str = include_str!("../packs/frozen/pack.toml");

/// What came of a mod.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// The loader refused it, in these words.
    Refused(String),
    /// It loads, but no level could be built with its machine, for this reason.
    NeverPlaced(String),
    /// Its levels have no fault.
    Placed,
    Failed(Failure),
}

/// A fault, or a panic.
#[derive(Clone, Debug)]
pub struct Failure {
    /// What many failures have in common.
    pub kind: String,
    /// The level that shows it.
    pub seed: u64,
    /// All that is known of it.
    pub detail: String,
}

/// Tries a mod on the levels of the first few `seeds`, with its machine forced onto each.
pub fn try_mod(random: &RandomMod, seeds: u64) -> Outcome {
    let mut seed = 1;
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let content = match load(random) {
            Ok(content) => content,
            Err(refusal) => return Outcome::Refused(refusal),
        };
        while seed <= seeds {
            match build(&content, seed, random.depth) {
                Ok(level) => {
                    if let Err((kind, detail)) = try_level(&level) {
                        return Outcome::Failed(Failure { kind, seed, detail });
                    }
                }
                Err(error) if seed == 1 => return Outcome::NeverPlaced(error.to_string()),
                Err(_) => break,
            }
            seed += 1;
        }
        Outcome::Placed
    }));
    outcome.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<&str>().map(|text| text.to_string());
        let detail = text.or_else(|| panic.downcast_ref::<String>().cloned()).unwrap_or_default();
        Outcome::Failed(Failure { kind: "panic".into(), seed, detail })
    })
}

fn load(random: &RandomMod) -> Result<Content, String> {
    let pack = match random.pack {
        Pack::Frozen => Source::from_text("frozen", FROZEN),
        Pack::Dungeon => Source::builtin("dungeon").expect("the dungeon is built in"),
    };
    let loaded = Content::load(&pack, &[Source::from_text("random.toml", &random.text)]);
    loaded.map_err(|problems| problems.to_string())
}

fn build(content: &Content, seed: u64, depth: u8) -> Result<Level, Error> {
    let options = Options { machine: content.machines.id(MACHINE), ..Options::default() };
    Dungeon::with_options(content, seed, &options)?.level(depth)
}

/// Fails with the kind of the level's fault, and its details.
fn try_level(level: &Level) -> Result<(), (String, String)> {
    let steps =
        level.walkthrough().map_err(|it| (format!("solve: {}", it.kind), it.to_string()))?;
    proof::replay(level, &steps)
        .map_err(|it| (format!("play: {}", variant(&it.cause)), it.to_string()))?;
    // The first level is spoiled with the machine in mind, and the rest with all else that the mod adds.
    let machine = level.content().machines.id(MACHINE);
    let spoiled = match machine {
        Some(machine) if level.seed == 1 => sabotage::sabotage_row(level, machine.into()),
        Some(_) | None => sabotage::sabotage(level),
    };
    spoiled.map_err(|it| (format!("sabotage: {}", variant(&it.kind)), it.to_string()))
}

/// The name of an enum's variant, without its fields.
fn variant(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}").chars().take_while(|letter| letter.is_alphanumeric()).collect()
}

/// A failing mod as a file, with the command that shows its fault.
pub fn as_file(random: &RandomMod, failure: &Failure) -> String {
    let pack = match random.pack {
        Pack::Frozen => "--pack tests/packs/frozen ",
        Pack::Dungeon => "",
    };
    let Failure { kind, seed, detail } = failure;
    format!(
        "# {kind}: {}\n# undercroft verify --play --sabotage {pack}--machine {MACHINE} --seed {seed} \
         --depth {} --mod THIS_FILE\n{}",
        detail.replace('\n', " "),
        random.depth,
        random.text
    )
}
