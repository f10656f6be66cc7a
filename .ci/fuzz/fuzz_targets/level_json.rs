//! Any text is refused as JSON, or is a level that can be used.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    match undercroft::export::read_json("level.json", text) {
        Ok(level) => undercroft_fuzz::use_level(level),
        Err(why) => assert!(!why.to_string().is_empty()),
    }
});
