//! Drawing what a plot's tokens are, and the locks that give them their looks.

use super::Setting;
use crate::content::{Id, LockKind, Scenario, TokenKind};
use crate::rng::Rng;

/// Draws locks so that none is used twice until all of its list have been.
pub(super) struct LookDraw<'a> {
    rules: &'a Scenario,
    used: Vec<Id<LockKind>>,
}

impl<'a> LookDraw<'a> {
    /// `used` are the locks that are spoken for.
    pub fn new(rules: &'a Scenario, used: Vec<Id<LockKind>>) -> LookDraw<'a> {
        LookDraw { rules, used }
    }

    /// A lock for a kind of token: from the scenario's list for that kind, or else from its `locks`.
    pub fn draw(&mut self, kind: TokenKind, rng: &mut Rng) -> Id<LockKind> {
        let Scenario { locks, ways, .. } = self.rules;
        let own = match kind {
            TokenKind::Key | TokenKind::Switch | TokenKind::Guards => locks,
            TokenKind::SharedKey => &ways.shared_keys,
            TokenKind::Toggle => &ways.toggles,
            TokenKind::Tool => &ways.tools,
        };
        let lists = if own.is_empty() { [locks, locks] } else { [own, locks] };
        for list in lists {
            let unused = list.iter().filter(|lock| !self.used.contains(lock));
            if let Some(lock) = rng.weighted(unused.map(|&lock| (lock, 1))) {
                self.used.push(lock);
                return lock;
            }
        }
        self.used.retain(|lock| !lists[0].contains(lock));
        let lock = *lists[0].get(rng.below(lists[0].len())).expect("the loader asks for a lock");
        self.used.push(lock);
        lock
    }
}

/// What opens a gate that has no key.
pub(super) fn guards_or_switch(setting: &Setting, rng: &mut Rng) -> TokenKind {
    if setting.build.has_guards() && rng.chance(setting.rules.guarded.at(setting.build.depth)) {
        TokenKind::Guards
    } else {
        TokenKind::Switch
    }
}
