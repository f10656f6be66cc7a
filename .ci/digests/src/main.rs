//! Prints a digest of the JSON of many levels, for each built-in pack at two sizes.

use undercroft::{Content, Dungeon, Options, Seed, Size, Source, export};

/// The last two show any loss of high bits where `usize` has 32.
const SEEDS: [u64; 6] = [0, 1, 2, 42, 1 << 40, u64::MAX];

fn main() {
    let mut report = String::new();
    for name in Source::builtin_names() {
        let content = Content::builtin(name).unwrap();
        for (size, seeds) in [(content.pack.size, &SEEDS[..]), (Size::new(250, 92), &SEEDS[5..])] {
            let count = seeds.len() * content.depths().len();
            let digest = digest(&content, size, seeds);
            report += &format!("{name}, {count} levels of {size}: {digest:016x}\n");
        }
    }
    print!("{report}");
    // Bare wasm32 has no standard output, so `run-wasm.mjs` finds this in its memory.
    std::hint::black_box(format!("BEGIN\n{report}END").leak());
}

fn digest(content: &Content, size: Size, seeds: &[u64]) -> u64 {
    let options = Options { size: Some(size), ..Options::default() };
    let mut digest = Seed(0);
    for &seed in seeds {
        let dungeon = Dungeon::with_options(content, seed, &options).unwrap();
        for depth in content.depths() {
            digest = digest.named(&export::json(&dungeon.level(depth).unwrap()).unwrap());
        }
    }
    digest.0
}
