//! Ending promptly and tidily on Ctrl-C, a hang-up, or any other signal to stop.
//!
//! A signal only sets a flag, which commands look at between pieces of work. If a command is still
//! running a moment later, it is deep in one piece, and a thread of this module ends the process.

use crate::failure::INTERRUPTED;
use crate::{Failure, pending_file};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

static IS_SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static LAST_ACT: Mutex<Option<LastAct>> = Mutex::new(None);

/// Something to do before the process is ended from here.
pub type LastAct = Box<dyn FnOnce() + Send>;

/// Starts to catch signals. After one, the command has `grace` to end by itself.
pub fn watch(grace: Duration) {
    const POLL: Duration = Duration::from_millis(50);
    for signal in signals() {
        // A signal that cannot be caught still stops the process, only less tidily.
        signal_hook::flag::register(signal, IS_SIGNALLED.clone()).ok();
    }
    thread::spawn(move || {
        while !is_signalled() {
            thread::sleep(POLL);
        }
        thread::sleep(grace);
        let _no_more_drafts = pending_file::remove_all();
        if let Some(last_act) = on_forced_end(None) {
            last_act();
        }
        std::process::exit(INTERRUPTED.into());
    });
}

/// Whether a signal has come.
pub fn is_signalled() -> bool {
    IS_SIGNALLED.load(Ordering::Relaxed)
}

/// Fails if a signal has come.
pub fn check() -> Result<(), Failure> {
    if is_signalled() { Err(Failure::Interrupted) } else { Ok(()) }
}

/// Sets what is done if the process has to be ended from here, and gives what was set before.
pub fn on_forced_end(act: Option<LastAct>) -> Option<LastAct> {
    let mut last_act = LAST_ACT.lock().unwrap_or_else(PoisonError::into_inner);
    std::mem::replace(&mut last_act, act)
}

fn signals() -> Vec<i32> {
    let mut signals = signal_hook::consts::TERM_SIGNALS.to_vec();
    #[cfg(unix)]
    if !is_ignored(signal_hook::consts::SIGHUP) {
        signals.push(signal_hook::consts::SIGHUP);
    }
    signals
}

/// Whether the process was started with a signal ignored, as `nohup` starts it. To catch the signal
/// would undo that. Only Linux tells; elsewhere a command that has left its terminal is taken to be
/// meant to outlive it.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    use std::io::{self, IsTerminal};
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask & (1 << (signal - 1)) != 0,
        None => !io::stdout().is_terminal() && !io::stderr().is_terminal(),
    }
}
