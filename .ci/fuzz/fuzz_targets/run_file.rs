//! Any bytes are refused as a run file, or can be played back, verified and resumed.
#![no_main]

use undercroft::internal::{Reel, RunFile};
use undercroft_fuzz::{pack_run, pass_time};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let packed = str::from_utf8(bytes).ok().and_then(pack_run);
    let Ok(run) = RunFile::of(packed.unwrap_or_else(|| bytes.to_vec()), "run") else { return };
    let _ = run.verify();
    if let Ok((mut game, _)) = run.resume() {
        pass_time(&mut game);
    }
    if let Ok(mut reel) = Reel::new(run) {
        while reel.advance().is_ok_and(|has_moved| has_moved) {}
        let _ = (reel.go_to_turn(reel.last_turn() / 2), reel.go_to_depth(2), reel.go_to_step(1));
    }
});
