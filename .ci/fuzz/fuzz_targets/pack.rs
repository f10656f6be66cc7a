//! Any text is a pack whose levels are proved, or else has problems that can be printed.
#![no_main]

use undercroft::{Content, Dungeon, Source, proof};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let loaded = Content::load(&Source::from_text("pack.toml", text), &[]);
    let problems = loaded.and_then(|content| {
        let depth = 1 + (text.len() % content.depths().len()) as u8;
        // A vast map is slow, and no more telling.
        let is_small = content.pack.size.area() < 10_000;
        if let Some(Ok(level)) = is_small.then(|| Dungeon::new(&content, 1).level(depth)) {
            assert_eq!(proof::prove(&level), Ok(()));
        }
        content.locate(&content.review()).map_or(Ok(()), Err)
    });
    if let Err(problems) = problems {
        assert!(!problems.to_string().contains(|c: char| c.is_control() && c != '\n'));
    }
});
