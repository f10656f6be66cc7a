//! Any bytes are refused as a run file, or can be played back, verified and resumed.
#![no_main]

use undercroft::run::{ReplayCursor, Resumed, RunFile};
use undercroft_fuzz::{pack_run, pass_time};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let packed = str::from_utf8(bytes).ok().and_then(pack_run);
    let Ok(run) = RunFile::read(packed.unwrap_or_else(|| bytes.to_vec()), "run") else { return };
    run.verify().ok();
    if let Ok(Resumed { mut game, .. }) = run.resume() {
        pass_time(&mut game);
    }
    if let Ok(mut cursor) = ReplayCursor::new(run) {
        let mut has_moved = true;
        while has_moved {
            has_moved = cursor.advance().unwrap_or(false);
        }
        cursor.go_to_turn(cursor.last_turn() / 2).ok();
        cursor.go_to_depth(2).ok();
        cursor.go_to_step(1).ok();
    }
});
