//! The viewer's keys, by the names that browsers give them.

use undercroft::Pos;
use undercroft::viewer::Key;

/// The key for a `KeyboardEvent.key`, if the viewer has one.
pub fn named(name: &str, has_shift: bool) -> Option<Key> {
    let arrow = |x, y| {
        let step = Pos::new(x, y);
        if has_shift { Key::ShiftArrow(step) } else { Key::Arrow(step) }
    };
    Some(match name {
        "ArrowUp" => arrow(0, -1),
        "ArrowDown" => arrow(0, 1),
        "ArrowLeft" => arrow(-1, 0),
        "ArrowRight" => arrow(1, 0),
        "Home" => arrow(-1, -1),
        "End" => arrow(-1, 1),
        "PageUp" => arrow(1, -1),
        "PageDown" => arrow(1, 1),
        "Enter" => Key::Enter,
        "Tab" if has_shift => Key::BackTab,
        "Tab" => Key::Tab,
        "Backspace" => Key::Backspace,
        "Escape" => Key::Escape,
        _ => Key::Char(name.parse().ok().filter(|typed: &char| !typed.is_control())?),
    })
}
