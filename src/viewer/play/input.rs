//! What each key does, in whichever mode the game is.

use super::keys::{self, KeyAction};
use super::{Mode, Play, Purpose, designer};
use crate::sim::{self, Command};
use crate::viewer::menu::{Answer, Menu};
use crate::viewer::screen::{FAINT, Target};
use crate::viewer::{Choice, Key, describe, levels, listing, pack, panels, story};

impl Play {
    /// Gives a key to the mode that is in force. Unless that mode says otherwise, the key ends it.
    pub(super) fn dispatch(&mut self, key: Key) {
        let mode = std::mem::replace(&mut self.mode, Mode::Play);
        match (mode, key) {
            (Mode::Quit, _) | (_, Key::Interrupt) => self.mode = Mode::Quit,
            (Mode::Left, _) => self.mode = Mode::Left,
            (Mode::ConfirmQuit, Key::Char('Q')) => self.mode = Mode::Quit,
            (Mode::ConfirmQuit, Key::Char('S')) => self.act(KeyAction::Save),
            (Mode::Offer(lead), Key::Enter) => self.accept(lead),
            (Mode::Play | Mode::Offer(_), _) => self.press_in_play(key),
            (Mode::Menu(menu), _) => self.press_in_menu(menu, key),
            (Mode::Cursor(purpose, at), _) => self.move_cursor(purpose, at, key),
            (Mode::Typing(question, typed), _) => self.answer(question, typed, key),
            (Mode::Confirm(_, command), Key::Enter) => {
                self.obey(command);
            }
            (Mode::Confirm(..) | Mode::ConfirmQuit | Mode::Following(_), _) => {}
        }
    }

    fn press_in_menu(&mut self, mut menu: Menu<Choice>, key: Key) {
        match menu.press(key) {
            Answer::Pending => self.mode = Mode::Menu(menu),
            Answer::Closed => {}
            Answer::Chosen(Choice::Key(key)) => self.press_in_play(key),
            Answer::Chosen(Choice::Item(verb, slot)) => self.do_to_item(verb, slot),
            Answer::Chosen(Choice::Go(place)) => self.set_out(place),
            Answer::Chosen(Choice::Leave) => self.mode = Mode::Left,
        }
    }

    fn press_in_play(&mut self, key: Key) {
        if let Key::Click(spot) = key {
            if let Some(Target::Key(key)) = self.pointing.target_at(spot) {
                self.press_in_play(key);
            } else if let Some(pos) = self.cell_at(spot) {
                self.travel_to(pos);
            }
        } else if key == Key::Escape && self.scene().ending.is_some() {
            self.tell_story();
        } else if key == Key::Char('q') {
            self.say("A capital Q saves and quits.");
        } else if let Some(action) = keys::players(key) {
            self.act(action);
        } else if let Some(action) = keys::designers(key) {
            if self.is_strict() {
                self.say("The designer's keys are off in a strict game.");
            } else {
                self.act(action);
            }
        } else if let Some(step) = key.run_step() {
            self.run(step);
        }
    }

    /// Shows how the run ended, and offers the keys that leave it or bring it back to life.
    pub(super) fn tell_story(&mut self) {
        let mut menu = story::story(&self.game).sticky();
        menu.add_gap();
        for note in self.whereabouts() {
            menu.add_text(note, FAINT);
        }
        if self.has_first_screen {
            menu.add_button(Key::Enter, "go on", Choice::Leave);
        }
        let designers = [('R', "again"), ('}', "next seed"), ('-', "undo"), ('F', "revive")];
        let designers = designers.into_iter().filter(|_| !self.is_strict());
        for (key, label) in [('Q', "quit")].into_iter().chain(designers) {
            menu.add_button(Key::Char(key), label, Choice::Key(Key::Char(key)));
        }
        self.mode = Mode::Menu(menu);
    }

    pub(super) fn act(&mut self, action: KeyAction) {
        match action {
            KeyAction::Play(Command::Step(step)) => self.step(step),
            KeyAction::Play(command) => {
                self.obey(command);
            }
            KeyAction::Stairs(kinds) => self.take_stairs(kinds),
            KeyAction::Levels => {
                self.mode = Mode::Menu(levels::levels(
                    &self.game,
                    "Where you have been: choose where to go",
                ));
            }
            KeyAction::GoOn => self.go_on(),
            KeyAction::Recover if sim::parry(self.scene()).is_some() => {
                self.say("Not with a foe upon you.")
            }
            KeyAction::Explore | KeyAction::Recover if self.scene().ending.is_some() => {}
            KeyAction::Explore => {
                self.bound_for = None;
                self.explore();
            }
            KeyAction::Recover => self.recover(),
            KeyAction::Look => self.aim(Purpose::Look),
            KeyAction::LookAtNext => {
                self.mode = Mode::Cursor(Purpose::Look, listing::first_cell(self.scene()));
            }
            KeyAction::Yourself => self.mode = Mode::Menu(describe::player(self.scene()).page()),
            KeyAction::Discoveries => self.mode = Mode::Menu(pack::discoveries(self.scene())),
            KeyAction::ShowStealth => {
                self.shows_stealth = !self.shows_stealth;
                let range = describe::counted(self.scene().stealth_range(), "cell");
                let sight = if self.shows_stealth { "shown in red" } else { "no longer shown" };
                self.say(format!("Monsters can notice you within {range}. That is {sight}."));
            }
            KeyAction::Choose(verb) => self.open_pack(verb),
            KeyAction::Messages => self.mode = Mode::Menu(panels::messages(self.scene())),
            KeyAction::ShowSeed => self.say(self.whereabouts().join(" ")),
            KeyAction::Help => {
                let columns = if self.is_strict() { keys::strict_help() } else { keys::help() };
                self.mode = Mode::Menu(panels::help(columns, Choice::Key));
            }
            KeyAction::Save => self.save_now(),
            KeyAction::Quit => self.quit(),
            KeyAction::Teleport => self.aim(Purpose::Teleport),
            KeyAction::Ask(question) => self.mode = Mode::Typing(question, String::new()),
            KeyAction::Depth(step) => {
                let here = self.game.address();
                self.jump(here.with_depth(here.depth.saturating_add_signed(step)));
            }
            KeyAction::Seed(step) => {
                self.restart(self.game.source().share_code().seed.wrapping_add_signed(step))
            }
            KeyAction::Undo => self.undo(),
            KeyAction::ShowWalkthrough => self.consult_walkthrough(designer::show_walkthrough),
            KeyAction::FollowWalkthrough => self.consult_walkthrough(Mode::Following),
        }
    }
}
