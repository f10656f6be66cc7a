//! What the user does, in the same terms from every presenter.

use crate::grid::Pos;

/// A key that is pressed, or something that is done with the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// A character that is typed, with no Ctrl, Alt or Super.
    Char(char),
    /// An arrow, or a key that stands for a diagonal, with the step that it points to.
    Arrow(Pos),
    /// The same, with Shift.
    ShiftArrow(Pos),
    /// Enter.
    Enter,
    /// Tab.
    Tab,
    /// Tab, with Shift.
    BackTab,
    /// Backspace.
    Backspace,
    /// Esc.
    Escape,
    /// The mouse has moved to a cell of the screen.
    Hover(Pos),
    /// The left button is pressed on a cell of the screen.
    Click(Pos),
    /// The mouse's wheel is turned by so many lines: down the page, if it is positive.
    Wheel(i32),
    /// Ctrl-C, a signal, or the window's close button.
    Interrupt,
}

/// Each step, the characters that walk it, and those that run it.
///
/// A terminal reports Shift with a digit as the symbol that it types, so those symbols run: all of
/// a US keyboard's, and those of other layouts that mean no other digit there.
const STEPS: [(Pos, &str, &str); 8] = [
    (Pos::new(-1, 1), "b1", "B!"),
    (Pos::new(0, 1), "j2", "J@\""),
    (Pos::new(1, 1), "n3", "N#£§·№"),
    (Pos::new(-1, 0), "h4", "H$¤"),
    (Pos::new(1, 0), "l6", "L^"),
    (Pos::new(-1, -1), "y7", "Y&"),
    (Pos::new(0, -1), "k8", "K*"),
    (Pos::new(1, -1), "u9", "U("),
];

/// The most characters in a line that is being typed.
const LONGEST_LINE: usize = 70;

impl Key {
    // Presenters give these four as the diagonals.
    pub(super) const HOME: Key = Key::Arrow(Pos::new(-1, -1));
    pub(super) const END: Key = Key::Arrow(Pos::new(-1, 1));
    pub(super) const PAGE_UP: Key = Key::Arrow(Pos::new(1, -1));
    pub(super) const PAGE_DOWN: Key = Key::Arrow(Pos::new(1, 1));

    /// What a button calls it.
    pub(super) fn name(self) -> String {
        match self {
            Key::Char(typed) => typed.into(),
            Key::Escape => "Esc".into(),
            key => format!("{key:?}"),
        }
    }

    /// The step that this key walks, if it is a walking key.
    pub fn step(self) -> Option<Pos> {
        match self {
            Key::Arrow(step) => Some(step),
            Key::Char(typed) => {
                STEPS.iter().find(|(_, walks, _)| walks.contains(typed)).map(|&(step, ..)| step)
            }
            _ => None,
        }
    }

    /// The step that this key runs, if it is a walking key with Shift.
    pub(super) fn run_step(self) -> Option<Pos> {
        match self {
            Key::ShiftArrow(step) => Some(step),
            Key::Char(typed) => {
                STEPS.iter().find(|(.., runs)| runs.contains(typed)).map(|&(step, ..)| step)
            }
            _ => None,
        }
    }

    /// How far this key moves a cursor: one cell, or with Shift several.
    pub(super) fn cursor_step(self) -> Option<Pos> {
        const CELLS_WITH_SHIFT: i32 = 5;
        self.step().or_else(|| Some(self.run_step()? * CELLS_WITH_SHIFT))
    }

    /// Adds to or takes from a line that is being typed.
    pub(super) fn edit(self, line: &mut String) {
        match self {
            Key::Backspace => {
                line.pop();
            }
            Key::Char(typed) if line.chars().count() < LONGEST_LINE => line.push(typed),
            _ => {}
        }
    }
}

/// Adds the first line of some pasted text to a line that is being typed.
pub(super) fn paste_into(line: &mut String, pasted: &str) {
    let first_line = pasted.trim().split(['\r', '\n']).next().unwrap_or_default();
    let visible = first_line.trim().chars().filter(|pasted| !pasted.is_control());
    for pasted in visible.take(LONGEST_LINE) {
        Key::Char(pasted).edit(line);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shift_runs_the_way_that_each_letter_and_digit_walks() {
        for (plain, shifted) in "12346789hjklyubn".chars().zip("!@#$^&*(HJKLYUBN".chars()) {
            let step = Key::Char(plain).step();
            assert!(step.is_some());
            assert_eq!(Key::Char(shifted).run_step(), step, "{shifted}");
        }
    }

    #[test]
    fn a_paste_adds_one_line_of_bounded_length() {
        let pasted = |text: &str| {
            let mut line = String::from("4");
            paste_into(&mut line, text);
            line
        };
        assert_eq!(pasted("\n 2@58b663 \rQ\r"), "42@58b663");
        assert_eq!(pasted("2\u{1b}\u{7}3"), "423");
        assert_eq!(pasted(&"é".repeat(10_000)).chars().count(), LONGEST_LINE);
    }
}
