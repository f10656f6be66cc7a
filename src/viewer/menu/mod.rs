//! A panel of text over the map. Long lines are broken and long lists scroll, so nothing in it is
//! ever cut off. Its rows and buttons are chosen by their keys, by the arrows, or with the mouse.

mod draw;

pub use draw::draw_frame;

use super::Key;
use super::screen::{ACCENT, Words};
use crate::content::Color;
use crate::grid::{Pos, Rect};

/// The widest that a panel is.
const WIDTH: i32 = 80;
/// The columns between each side of a panel and its text, counting the frame.
const MARGIN: i32 = 2;
/// The columns that the widest panel has for text.
pub const TEXT_WIDTH: i32 = WIDTH - 2 * MARGIN;

/// A panel whose rows and buttons each stand for a `T`.
pub struct Menu<T> {
    title: String,
    rows: Vec<Row<T>>,
    buttons: Vec<Button<T>>,
    width: i32,
    /// The row that heads a second column, where there is room for one.
    second_column: Option<usize>,
    /// What is chosen by closing it.
    way_back: Option<T>,
    /// Whether a key that means nothing here leaves it open.
    is_sticky: bool,
    offers_escape: bool,
    selected: Option<usize>,
    /// How many lines are out of sight above.
    scroll: usize,
    /// Whether the selected row is to be scrolled to, when the panel is next drawn.
    follows_selection: bool,
    drawn: Drawn,
}

struct Row<T> {
    words: Words,
    /// How far the lines after its first are set in.
    indent: usize,
    key: Option<char>,
    choice: Option<T>,
}

struct Button<T> {
    key: Key,
    label: String,
    choice: T,
}

/// Where the parts of a panel were when it was last drawn.
#[derive(Default)]
struct Drawn {
    panel: Option<Rect>,
    rows: Vec<(Rect, usize)>,
    keys: Vec<(Rect, Key)>,
    /// How many lines showed.
    page: usize,
}

/// What a key has done to a panel.
pub enum Answer<T> {
    Pending,
    Chosen(T),
    Closed,
}

impl<T: Clone> Menu<T> {
    pub fn new(title: impl Into<String>) -> Menu<T> {
        Menu {
            title: title.into(),
            rows: Vec::new(),
            buttons: Vec::new(),
            width: WIDTH,
            second_column: None,
            way_back: None,
            is_sticky: false,
            offers_escape: true,
            selected: None,
            scroll: 0,
            follows_selection: false,
            drawn: Drawn::default(),
        }
    }

    /// A panel of paragraphs.
    pub fn page(title: impl Into<String>, paragraphs: impl IntoIterator<Item = Words>) -> Menu<T> {
        let mut menu = Menu::new(title);
        for words in paragraphs {
            menu.add_words(words, 0);
        }
        menu
    }

    pub fn add_words(&mut self, words: Words, indent: usize) {
        self.rows.push(Row { words, indent, key: None, choice: None });
    }

    pub fn add_text(&mut self, text: impl Into<String>, color: Color) {
        self.add_words(vec![(text.into(), color)], 0);
    }

    /// Adds an empty line, unless it would be the first.
    pub fn add_gap(&mut self) {
        if !self.rows.is_empty() {
            self.add_words(Words::new(), 0);
        }
    }

    /// Adds a row that can be chosen, after its key if it has one.
    pub fn add_choice(&mut self, key: Option<char>, mut words: Words, choice: T) {
        words.insert(0, (format!("{} ", key.unwrap_or(' ')), ACCENT));
        self.rows.push(Row { words, indent: 4, key, choice: Some(choice) });
    }

    /// Adds a row that can be clicked, and has no key of its own.
    pub fn add_link(&mut self, words: Words, indent: usize, choice: T) {
        self.rows.push(Row { words, indent, key: None, choice: Some(choice) });
    }

    pub fn start_second_column(&mut self) {
        self.second_column = Some(self.rows.len());
    }

    /// Adds a button at the foot.
    pub fn add_button(&mut self, key: Key, label: &str, choice: T) {
        self.buttons.push(Button { key, label: label.into(), choice });
    }

    /// Adds a key that has no button.
    pub fn add_shortcut(&mut self, key: Key, choice: T) {
        self.add_button(key, "", choice);
    }

    pub fn has_choices(&self) -> bool {
        self.rows.iter().any(|row| row.choice.is_some())
    }

    pub fn with_width(self, width: i32) -> Menu<T> {
        Menu { width, ..self }
    }

    /// To close it is then to choose this.
    pub fn with_way_back(self, choice: T) -> Menu<T> {
        Menu { way_back: Some(choice), ..self }
    }

    /// Only Esc then closes it.
    pub fn sticky(self) -> Menu<T> {
        Menu { is_sticky: true, ..self }
    }

    /// Its foot then offers no Esc.
    pub fn without_a_way_out(self) -> Menu<T> {
        Menu { offers_escape: false, ..self }
    }

    pub fn scrolled_to_end(self) -> Menu<T> {
        Menu { scroll: usize::MAX, ..self }
    }

    /// With the first row whose choice passes a test ready for Enter.
    pub fn selecting(self, test: impl Fn(&T) -> bool) -> Menu<T> {
        let selected = self.rows.iter().position(|row| row.choice.as_ref().is_some_and(&test));
        Menu { selected, follows_selection: true, ..self }
    }

    pub fn press(&mut self, key: Key) -> Answer<T> {
        if let Some(choice) = self.choice_of(key) {
            return Answer::Chosen(choice.clone());
        }
        match key {
            Key::Hover(spot) => self.selected = self.row_at(spot).or(self.selected),
            Key::Click(spot) => return self.click(spot),
            Key::Wheel(lines) => self.scroll_by(lines as isize),
            Key::Tab => self.go_by(1),
            Key::BackTab => self.go_by(-1),
            Key::PAGE_UP => self.turn_page(-(self.drawn.page as isize)),
            Key::PAGE_DOWN => self.turn_page(self.drawn.page as isize),
            Key::HOME => self.turn_page(isize::MIN),
            Key::END => self.turn_page(isize::MAX),
            Key::Escape => return self.close(),
            _ => match key.step() {
                Some(Pos { x: 0, y }) => self.go_by(y as isize),
                _ if self.is_sticky => {}
                _ => return self.close(),
            },
        }
        Answer::Pending
    }

    fn choice_of(&self, key: Key) -> Option<&T> {
        let row = match key {
            Key::Char(typed) => self.rows.iter().find(|row| row.key == Some(typed)),
            Key::Enter => self.selected.map(|nth| &self.rows[nth]),
            _ => None,
        };
        let button = || self.buttons.iter().find(|button| button.key == key);
        row.and_then(|row| row.choice.as_ref()).or_else(|| Some(&button()?.choice))
    }

    fn close(&self) -> Answer<T> {
        self.way_back.clone().map_or(Answer::Closed, Answer::Chosen)
    }

    fn row_at(&self, spot: Pos) -> Option<usize> {
        self.drawn.rows.iter().find(|(area, _)| area.contains(spot)).map(|&(_, nth)| nth)
    }

    fn click(&mut self, spot: Pos) -> Answer<T> {
        if let Some(nth) = self.row_at(spot) {
            self.selected = Some(nth);
            return self.press(Key::Enter);
        }
        if let Some(&(_, key)) = self.drawn.keys.iter().find(|(area, _)| area.contains(spot)) {
            return self.press(key);
        }
        let is_inside = self.drawn.panel.is_some_and(|panel| panel.contains(spot));
        if is_inside || self.is_sticky { Answer::Pending } else { self.close() }
    }

    /// Selects the next choice up or down. Where there is none, it scrolls.
    fn go_by(&mut self, step: isize) {
        let can_be_chosen = |&nth: &usize| self.rows[nth].choice.is_some();
        let count = self.rows.len();
        let next = if step > 0 {
            (self.selected.map_or(0, |nth| nth + 1)..count).find(can_be_chosen)
        } else {
            (0..self.selected.unwrap_or(count)).rfind(can_be_chosen)
        };
        if next.is_some() {
            self.selected = next;
            self.follows_selection = true;
        } else {
            self.scroll_by(step);
        }
    }

    fn turn_page(&mut self, lines: isize) {
        self.selected = None;
        self.scroll_by(lines);
    }

    fn scroll_by(&mut self, lines: isize) {
        self.scroll = self.scroll.saturating_add_signed(lines);
    }
}
