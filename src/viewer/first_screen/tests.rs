//! The first screen, over a host that keeps runs in memory.

use super::*;
use crate::run::{ReplayCursor, Resumed};
use crate::viewer::FULL_SIZE;
use crate::viewer::play::tests::MemoryStore;
use crate::viewer::tests::{check, click_on, press, world};
use std::cell::RefCell;
use std::rc::Rc;

/// Each run has a store of its own, and goes by its place in the list.
#[derive(Clone, Default)]
struct MemoryHost(Rc<RefCell<Vec<MemoryStore>>>);

/// The player starves in a few turns.
fn famine() -> World {
    world("patch.hunger.full = 2")
}

impl MemoryHost {
    fn store(&self, name: &str) -> MemoryStore {
        self.0.borrow()[name.parse::<usize>().unwrap()].clone()
    }
}

impl Host for MemoryHost {
    fn runs(&mut self) -> Vec<SavedRun> {
        let stores = self.0.borrow();
        let written = stores.iter().enumerate().rev().filter(|(_, store)| store.count() > 0);
        let saved = |(nth, store): (usize, &MemoryStore)| SavedRun {
            name: nth.to_string(),
            date: "today".into(),
            summary: store.run(0).into_summary().unwrap(),
        };
        written.map(saved).collect()
    }

    fn random_seed(&mut self) -> u64 {
        77
    }

    fn today(&mut self) -> u64 {
        20270104
    }

    fn start(&mut self, seed: u64, strictness: Strictness) -> Result<Play, HostError> {
        let store = MemoryStore::default();
        self.0.borrow_mut().push(store.clone());
        Ok(Play::new(famine().with_seed(seed).start(1)?, strictness, Box::new(store)))
    }

    fn resume(&mut self, name: &str) -> Result<Play, HostError> {
        let Resumed { game, recorder } = self.store(name).run(0).resume()?;
        Ok(Play::resume(game, recorder, Box::new(self.store(name))))
    }

    fn watch(&mut self, name: &str) -> Result<Playback, HostError> {
        Ok(Playback::new(ReplayCursor::new(self.store(name).run(0))?))
    }
}

fn open(host: &MemoryHost) -> FirstScreen {
    FirstScreen::new(famine(), Box::new(host.clone()))
}

#[test]
fn a_run_is_started_from_chance_a_typed_seed_or_the_day() {
    let host = &MemoryHost::default();
    check(&mut open(host), "\n", &["seed 77@"]);
    check(&mut open(host), "s 12\n", &["seed 12@"]);
    check(&mut open(host), "dr", &["seed 20270104@", "keys are off"]);
    check(&mut open(host), "s12@000000\n", &["That could not be done"]);
    let screen = &mut open(host);
    click_on(screen, "The day's seed");
    check(screen, "", &["seed 20270104@"]);
}

#[test]
fn a_run_that_was_left_is_continued() {
    let host = &MemoryHost::default();
    let screen = &mut open(host);
    assert!(!press(screen, "", FULL_SIZE).contains("Continue"));
    press(screen, "nzQ", FULL_SIZE);
    assert!(screen.has_quit());
    check(&mut open(host), "", &["Continue        depth 1, 1 turn"]);
    check(&mut open(host), "\n", &["Welcome back.", "seed 77@"]);
}

#[test]
fn a_death_leads_back_to_the_scores_and_to_its_replay_unless_it_is_marked() {
    let screen = &mut open(&MemoryHost::default());
    let starve = "z".repeat(70);
    check(screen, &format!("s5\nr{starve}"), &["You died at depth 1"]);
    check(screen, "\nb", &["There are none yet."]);
    screen.press(Key::Escape);
    check(screen, &format!("n{starve}\nb"), &[" 1.     10  today  depth 1, died"]);
    check(screen, "\n$", &["You died at depth 1", "step back"]);
    check(screen, "q", &["Replays         2 runs"]);
}
