//! Keys, from bracket-lib's events.
//!
//! Its flags for Shift, Ctrl and Alt are always right, but only as of the end of a frame. Its events
//! for those keys come in order with the rest, but some layouts lose them. So events are followed
//! within a frame, and the flags set things right between frames.

use bracket_lib::terminal::{BEvent, VirtualKeyCode};
use undercroft::Pos;
use undercroft::viewer::Key;

/// What the keyboard asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Key(Key),
    /// The text in the clipboard.
    Paste,
}

/// Which modifiers are held, of those that bracket-lib has flags for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Modifiers {
    pub shift: bool,
    pub control: bool,
    pub alt: bool,
}

impl Modifiers {
    /// The flag of a key, if it is one of these.
    fn flag_of(&mut self, key: VirtualKeyCode) -> Option<&mut bool> {
        match key {
            VirtualKeyCode::LShift | VirtualKeyCode::RShift => Some(&mut self.shift),
            VirtualKeyCode::LControl | VirtualKeyCode::RControl => Some(&mut self.control),
            VirtualKeyCode::LAlt | VirtualKeyCode::RAlt => Some(&mut self.alt),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Keyboard {
    /// As of the event last read.
    held: Modifiers,
    /// As of the end of the frame.
    flags: Modifiers,
    /// It has no flag, so it is let go whenever the focus moves.
    is_super_held: bool,
    /// Whether the focus came in this frame. Keys that were already down, such as the Enter that
    /// started the game, are then reported as pressed.
    has_new_focus: bool,
    /// Whether the key last pressed was a digit of the keypad.
    is_on_keypad: bool,
}

impl Keyboard {
    /// Makes ready for a frame's `events`, after which the modifiers stood at `flags`.
    pub fn begin_frame(&mut self, events: &[BEvent], flags: Modifiers) {
        // A modifier that is down now, with no event to say when it went down, is taken to have
        // been down all through the frame.
        let mut unexplained = flags;
        for event in events {
            if let BEvent::KeyboardInput { key, pressed: true, .. } = *event
                && let Some(flag) = unexplained.flag_of(key)
            {
                *flag = false;
            }
        }
        self.held = Modifiers {
            shift: self.flags.shift || unexplained.shift,
            control: self.flags.control || unexplained.control,
            alt: self.flags.alt || unexplained.alt,
        };
        self.flags = flags;
        self.has_new_focus = false;
    }

    /// Reads the next event of the frame.
    pub fn read(&mut self, event: &BEvent) -> Option<Input> {
        match *event {
            BEvent::Focused { focused } => {
                self.has_new_focus = focused;
                self.is_super_held = false;
                None
            }
            BEvent::KeyboardInput { key, pressed, .. } => {
                if let Some(flag) = self.held.flag_of(key) {
                    *flag = pressed;
                } else if matches!(key, VirtualKeyCode::LWin | VirtualKeyCode::RWin) {
                    self.is_super_held = pressed;
                }
                let keypad = VirtualKeyCode::Numpad1..=VirtualKeyCode::Numpad9;
                self.is_on_keypad = pressed && keypad.contains(&key);
                if pressed && !self.has_new_focus { self.read_press(key) } else { None }
            }
            BEvent::Character { c: typed } => self.read_character(typed),
            _ => None,
        }
    }

    /// Reads a key that types no character.
    fn read_press(&self, key: VirtualKeyCode) -> Option<Input> {
        let is_command = cfg!(target_os = "macos") && self.is_super_held;
        if (key == VirtualKeyCode::V && is_command)
            || (key == VirtualKeyCode::Insert && self.held.shift)
        {
            return Some(Input::Paste);
        }
        if self.held.control || self.held.alt || self.is_super_held {
            return None;
        }
        let key = match key {
            VirtualKeyCode::Up => self.arrow(0, -1),
            VirtualKeyCode::Down => self.arrow(0, 1),
            VirtualKeyCode::Left => self.arrow(-1, 0),
            VirtualKeyCode::Right => self.arrow(1, 0),
            VirtualKeyCode::Home => self.arrow(-1, -1),
            VirtualKeyCode::End => self.arrow(-1, 1),
            VirtualKeyCode::PageUp => self.arrow(1, -1),
            VirtualKeyCode::PageDown => self.arrow(1, 1),
            VirtualKeyCode::Return | VirtualKeyCode::NumpadEnter => Key::Enter,
            VirtualKeyCode::Tab if self.held.shift => Key::BackTab,
            VirtualKeyCode::Tab => Key::Tab,
            VirtualKeyCode::Back => Key::Backspace,
            VirtualKeyCode::Escape => Key::Escape,
            _ => return None,
        };
        Some(Input::Key(key))
    }

    fn arrow(&self, x: i32, y: i32) -> Key {
        let step = Pos::new(x, y);
        if self.held.shift { Key::ShiftArrow(step) } else { Key::Arrow(step) }
    }

    fn read_character(&self, typed: char) -> Option<Input> {
        const CTRL_C: char = '\u{3}';
        const CTRL_V: char = '\u{16}';
        if typed == CTRL_C {
            return Some(Input::Key(Key::Interrupt));
        }
        if typed == CTRL_V {
            return Some(Input::Paste);
        }
        if typed.is_control() || self.is_shortcut(typed) {
            return None;
        }
        // Only the keypad types a digit with Shift and without.
        if self.is_on_keypad
            && self.held.shift
            && let Some(step) = Key::Char(typed).step()
        {
            return Some(Input::Key(Key::ShiftArrow(step)));
        }
        Some(Input::Key(Key::Char(typed)))
    }

    /// Whether a character came with a modifier that had no part in typing it.
    fn is_shortcut(&self, typed: char) -> bool {
        // AltGr is reported as Alt on macOS, and as Ctrl and Alt on Windows.
        let Modifiers { control, alt, .. } = self.held;
        let is_on_macos = cfg!(target_os = "macos");
        let is_on_windows = cfg!(windows);
        let may_be_alt_gr = alt && if control { is_on_windows } else { is_on_macos };
        let is_alt_gr = may_be_alt_gr && !typed.is_ascii_alphanumeric();
        self.is_super_held || ((control || alt) && !is_alt_gr)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use VirtualKeyCode::{LAlt, LControl, LShift, LWin, Numpad6, Return, Right};

    const NONE: Modifiers = Modifiers { shift: false, control: false, alt: false };
    const SHIFT: Modifiers = Modifiers { shift: true, ..NONE };
    const ALT: Modifiers = Modifiers { alt: true, ..NONE };
    const WALK: Input = Input::Key(Key::Arrow(Pos::new(1, 0)));
    const RUN: Input = Input::Key(Key::ShiftArrow(Pos::new(1, 0)));

    fn down(key: VirtualKeyCode) -> BEvent {
        BEvent::KeyboardInput { key, scan_code: 0, pressed: true }
    }

    fn up(key: VirtualKeyCode) -> BEvent {
        BEvent::KeyboardInput { key, scan_code: 0, pressed: false }
    }

    fn typed(c: char) -> BEvent {
        BEvent::Character { c }
    }

    fn letter(c: char) -> Input {
        Input::Key(Key::Char(c))
    }

    /// What some frames give, each being its events and the flags at its end.
    fn read(frames: &[(&[BEvent], Modifiers)]) -> Vec<Input> {
        let mut keyboard = Keyboard::default();
        let mut inputs = Vec::new();
        for &(events, flags) in frames {
            keyboard.begin_frame(events, flags);
            inputs.extend(events.iter().filter_map(|event| keyboard.read(event)));
        }
        inputs
    }

    #[test]
    fn shift_does_not_stick_when_its_release_is_lost() {
        let frames =
            [(&[down(LShift), down(Right)][..], SHIFT), (&[], NONE), (&[down(Right)], NONE)];
        assert_eq!(read(&frames), [RUN, WALK]);
    }

    #[test]
    fn shift_counts_in_order_within_a_frame() {
        let events =
            [down(Right), down(LShift), down(Right), up(LShift), down(Right), down(LShift)];
        assert_eq!(read(&[(&events, SHIFT)]), [WALK, RUN, WALK]);
    }

    #[test]
    fn shift_with_a_digit_of_the_keypad_runs() {
        let events = [down(LShift), down(Numpad6), typed('6'), up(Numpad6), typed('6')];
        assert_eq!(read(&[(&events, SHIFT)]), [RUN, letter('6')]);
    }

    #[test]
    fn a_key_with_ctrl_alt_or_super_is_not_that_key() {
        for modifier in [LControl, LAlt, LWin] {
            let events = [down(modifier), typed('r'), down(Right), up(modifier), typed('z')];
            assert_eq!(read(&[(&events, NONE)]), [letter('z')]);
        }
        assert_eq!(read(&[(&[typed('R')], ALT)]), []);
    }

    #[test]
    fn a_change_of_focus_lets_super_go_and_presses_nothing() {
        let events = [down(LWin), BEvent::Focused { focused: true }, down(Return)];
        let frames = [(&events[..], NONE), (&[typed('z'), down(Right)], NONE)];
        assert_eq!(read(&frames), [letter('z'), WALK]);
    }

    #[test]
    fn ctrl_v_pastes() {
        assert_eq!(read(&[(&[down(LControl), typed('\u{16}')], NONE)]), [Input::Paste]);
    }
}
