//! How a screen is divided: messages above, the map, a description and a status bar below, and a
//! sidebar where there is room.

use crate::grid::{Pos, Rect, Size};

/// The size, in cells, at which all of a usual map shows, with the sidebar.
pub const FULL_SIZE: Size = Size::new(100, 34);
/// The least size, in cells, at which every panel fits.
pub const SMALLEST_SIZE: Size = Size::new(80, 24);

/// With the blank column at its right.
const SIDEBAR_WIDTH: i32 = 21;

/// The parts of the screen.
pub struct Panes {
    pub messages: Rect,
    pub map: Rect,
    /// None on a narrow screen.
    pub sidebar: Option<Rect>,
    /// One line, which stands in for the sidebar in a game on a narrow screen.
    pub strip: Option<Rect>,
    /// One line, on what is underfoot or at the cursor.
    pub description: Rect,
    pub status: Rect,
}

impl Panes {
    pub fn of(size: Size) -> Panes {
        let has_sidebar = size.width >= FULL_SIZE.width;
        let map_left = if has_sidebar { SIDEBAR_WIDTH } else { 0 };
        let map_top = if size.height >= FULL_SIZE.height { 3 } else { 2 };
        let status_top = size.height - 1;
        let description_top = status_top - 1;
        Panes {
            messages: pane(map_left, 0, size.width, map_top),
            map: pane(map_left, map_top, size.width, description_top),
            sidebar: has_sidebar.then(|| pane(0, 0, map_left - 1, status_top)),
            strip: None,
            description: pane(map_left, description_top, size.width, status_top),
            status: pane(0, status_top, size.width, size.height),
        }
    }

    /// With a strip above the status bar, if there is no sidebar.
    pub fn with_strip(mut self) -> Panes {
        if self.sidebar.is_none() {
            self.strip = Some(self.description);
            self.description = self.description.moved(Pos::new(0, -1));
            self.map.end.y = (self.map.end.y - 1).max(self.map.min.y);
        }
        self
    }
}

/// The rectangle between some edges; an empty one if they cross.
fn pane(left: i32, top: i32, right: i32, bottom: i32) -> Rect {
    Rect { min: Pos::new(left, top), end: Pos::new(right.max(left), bottom.max(top)) }
}
