//! A share code that can be read prints as one that reads the same.
#![no_main]

use undercroft::ShareCode;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(code) = text.parse::<ShareCode>() {
        let again: ShareCode = code.to_string().parse().unwrap();
        assert_eq!((again.seed, again.tail), (code.seed, code.tail));
    }
});
