//! Doing things with the items of the player's pack.

use super::{Mode, Play, Purpose};
use crate::sim::{Command, Use};
use crate::viewer::pack::{self, Verb};

impl Play {
    /// Asks which item a verb is to be done to.
    pub(super) fn open_pack(&mut self, verb: Verb) {
        self.mode = Mode::Menu(pack::list(self.scene(), verb));
    }

    pub(super) fn do_to_item(&mut self, verb: Verb, slot: usize) {
        match verb {
            Verb::Look => self.mode = Mode::Menu(pack::page_with_verbs(self.scene(), slot)),
            Verb::Throw => self.aim(Purpose::Throw(slot)),
            Verb::Apply => self.apply(slot),
            Verb::Receive(used) => self.give(Command::ApplyTo(used, slot)),
            Verb::Equip => self.give(Command::Equip(slot)),
            Verb::Drop => self.give(Command::Drop(slot)),
        }
    }

    fn apply(&mut self, slot: usize) {
        let scene = self.scene();
        let thing = scene.player.pack[slot];
        match scene.use_of(&thing) {
            Use::Aim => self.aim(Purpose::Zap(slot)),
            Use::Choose => self.open_pack(Verb::Receive(slot)),
            Use::Apply | Use::None => {
                self.give(Command::Apply(slot));
                // An unknown scroll may turn out to want an item. It is then still there.
                let scene = self.scene();
                let is_kept = scene.player.pack.get(slot).filter(|it| it.goods == thing.goods);
                let wants_an_item = is_kept.is_some_and(|it| scene.use_of(it) == Use::Choose);
                if wants_an_item && scene.ending.is_none() {
                    self.open_pack(Verb::Receive(slot));
                }
            }
        }
    }

    fn give(&mut self, command: Command) {
        self.obey(command);
    }
}
