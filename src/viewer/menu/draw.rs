//! Laying a menu out for the room that there is, and drawing it.

use super::{Drawn, MARGIN, Menu, TEXT_WIDTH};
use crate::grid::{Pos, Rect, Size};
use crate::look::Look;
use crate::viewer::Key;
use crate::viewer::screen::{
    ACCENT, BRIGHT, FAINT, FRAME, PANEL, PLAIN, POINTED, Screen, Words, length, line, wrap_words,
};

const MORE_ABOVE: &str = " ▲ more ";
const MORE_BELOW: &str = " ▼ more ";

/// One line of a row, in its place.
struct Line {
    /// None for a title that is too long for the frame.
    row: Option<usize>,
    /// How many lines are above it.
    y: usize,
    left: i32,
    width: i32,
    words: Words,
}

impl<T: Clone> Menu<T> {
    /// Draws it in the middle of the screen.
    pub fn draw(&mut self, screen: &mut Screen) {
        let room = screen.size();
        let width = self.width.min(room.width);
        let lines = self.lines(width - 2 * MARGIN);
        let count = lines.iter().map(|line| line.y + 1).max().unwrap_or(1);
        let buttons = self.button_lines(width - 2 - MORE_BELOW.chars().count() as i32);
        // The last line of buttons is in the frame.
        let foot = buttons.len() as i32 - 1;
        let padding = if count as i32 + foot + 4 <= room.height { 2 } else { 1 };
        let page = count.min((room.height - foot - 2 * padding).max(1) as usize);
        let size = Size::new(width, page as i32 + foot + 2 * padding);
        let corner = Pos::new((room.width - size.width) / 2, (room.height - size.height) / 2);
        let panel = Rect::new(corner, size);
        self.drawn = Drawn { panel: Some(panel), page, ..Drawn::default() };
        self.settle_scroll(&lines, count);

        let is_title_inside = lines.first().is_some_and(|line| line.row.is_none());
        draw_frame(screen, panel, if is_title_inside { "" } else { &self.title });
        let shown = self.scroll..self.scroll + page;
        for line in lines.iter().filter(|line| shown.contains(&line.y)) {
            let offset = Pos::new(MARGIN + line.left, padding + (line.y - self.scroll) as i32);
            self.draw_line(screen, Rect::new(corner + offset, Size::new(line.width, 1)), line);
        }
        self.draw_foot(screen, panel, buttons, count);
    }

    fn draw_line(&mut self, screen: &mut Screen, place: Rect, line: &Line) {
        if let Some(nth) = line.row.filter(|&nth| self.rows[nth].choice.is_some()) {
            self.drawn.rows.push((place, nth));
            if self.selected == Some(nth) {
                screen.fill(place, POINTED);
                let pointer = place.min - Pos::new(1, 0);
                screen.put(pointer, Look { glyph: '►', color: ACCENT, back: POINTED });
            }
        }
        screen.write_words(place, &line.words);
    }

    fn lines(&self, full_width: i32) -> Vec<Line> {
        let second_column = self.second_column.filter(|_| full_width >= TEXT_WIDTH);
        let width = if second_column.is_some() { full_width / 2 } else { full_width.max(1) };
        let mut lines = Vec::new();
        if self.title.chars().count() as i32 > full_width {
            let title = wrap_words(&[(self.title.clone(), BRIGHT)], width, 0).into_iter();
            lines.extend(title.zip(0..).map(|(words, y)| Line {
                row: None,
                y,
                left: 0,
                width,
                words,
            }));
        }
        let top = lines.len();
        let mut y = top;
        let mut left = 0;
        for (nth, row) in self.rows.iter().enumerate() {
            if second_column == Some(nth) {
                y = top;
                left = width;
            }
            for words in wrap_words(&row.words, width, row.indent) {
                lines.push(Line { row: Some(nth), y, left, width, words });
                y += 1;
            }
        }
        lines
    }

    /// The buttons, in as many lines of some width as they take. There is at least one line.
    fn button_lines(&self, width: i32) -> Vec<Vec<(Key, Words)>> {
        let mut buttons = Vec::from_iter(self.buttons.iter().map(|it| (it.key, &*it.label)));
        buttons.retain(|(_, label)| !label.is_empty());
        if self.offers_escape {
            buttons.push((Key::Escape, if self.way_back.is_some() { "back" } else { "close" }));
        }
        let mut lines = Vec::new();
        let mut last = Vec::new();
        let mut used = 0;
        for (key, label) in buttons {
            let words = vec![(format!(" {}", key.name()), ACCENT), (format!(" {label} "), PLAIN)];
            if used > 0 && used + length(&words) > width {
                lines.push(std::mem::take(&mut last));
                used = 0;
            }
            used += length(&words);
            last.push((key, words));
        }
        lines.push(last);
        lines
    }

    /// Brings a newly selected row into view, and keeps the page within the text.
    fn settle_scroll(&mut self, lines: &[Line], count: usize) {
        let page = self.drawn.page;
        let is_selected = |line: &&Line| line.row.is_some() && line.row == self.selected;
        if std::mem::take(&mut self.follows_selection)
            && let Some(first) = lines.iter().find(is_selected)
            && let Some(last) = lines.iter().rfind(is_selected)
        {
            // A few lines past it show too, so that what comes next is seen.
            let ahead = last.y + 1 + page / 4;
            self.scroll = self.scroll.max(ahead.saturating_sub(page)).min(first.y);
        }
        self.scroll = self.scroll.min(count.saturating_sub(page));
    }

    /// Draws the buttons, and says if there is more above or below.
    fn draw_foot(
        &mut self,
        screen: &mut Screen,
        panel: Rect,
        buttons: Vec<Vec<(Key, Words)>>,
        count: usize,
    ) {
        let inside = Rect { min: panel.min + Pos::new(1, 0), end: panel.end - Pos::new(1, 0) };
        let bottom = panel.size().height - 1;
        for (above, buttons) in (0..).zip(buttons.into_iter().rev()) {
            let mut corner = line(inside, bottom - above).min;
            for (key, words) in buttons {
                let place = Rect::new(corner, Size::new(length(&words), 1));
                screen.write_words(place, &words);
                self.drawn.keys.push((place, key));
                corner.x = place.end.x;
            }
        }
        let page = self.drawn.page;
        let mut offer = |y: i32, text: &str, key: Key| {
            let mut place = line(inside, y);
            place.min.x = (place.end.x - text.chars().count() as i32).max(place.min.x);
            screen.write(place, text, FAINT);
            self.drawn.keys.push((place, key));
        };
        if self.scroll > 0 {
            offer(0, MORE_ABOVE, Key::PAGE_UP);
        }
        if self.scroll + page < count {
            offer(bottom, MORE_BELOW, Key::PAGE_DOWN);
        }
    }
}

/// Clears a panel, and draws a line round it with a title in its top.
pub fn draw_frame(screen: &mut Screen, panel: Rect, title: &str) {
    let Size { width, height } = panel.size();
    let inner_width = (width - 2).max(0) as usize;
    let bottom = height - 1;
    screen.fill(panel, PANEL);
    screen.write(line(panel, 0), &format!("┌{:─<inner_width$}┐", ""), FRAME);
    for y in 1..bottom {
        screen.write(line(panel, y), &format!("│{:inner_width$}│", ""), FRAME);
    }
    screen.write(line(panel, bottom), &format!("└{:─<inner_width$}┘", ""), FRAME);
    if !title.is_empty() {
        let between_corners = Rect { min: panel.min + Pos::new(1, 0), ..panel };
        screen.write(between_corners, &format!(" {title} "), BRIGHT);
    }
}
