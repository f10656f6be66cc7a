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
        let command = match verb {
            Verb::Look => return self.open_page(slot),
            Verb::Throw => return self.aim(Purpose::Throw(slot)),
            Verb::Apply => return self.apply(slot),
            Verb::Receive(used) => Command::ApplyTo(used, slot),
            Verb::Equip => Command::Equip(slot),
            Verb::Drop => Command::Drop(slot),
        };
        self.obey(command);
    }

    fn open_page(&mut self, slot: usize) {
        self.mode = Mode::Menu(pack::page_with_verbs(self.scene(), slot));
    }

    fn apply(&mut self, slot: usize) {
        let scene = self.scene();
        let thing = scene.player.pack[slot];
        match scene.use_of(&thing) {
            Use::Aim => self.aim(Purpose::Zap(slot)),
            Use::Choose => self.open_pack(Verb::Receive(slot)),
            Use::Apply | Use::None => {
                self.obey(Command::Apply(slot));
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
}
