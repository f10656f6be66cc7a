//! The screen that play and playback share.

use super::describe::{self, Card};
use super::map::{self, Camera, Mark};
use super::menu::draw_frame;
use super::panes::Panes;
use super::screen::{
    ACCENT, BRIGHT, FAINT, PANEL, PLAIN, Screen, Target, Words, line, wrap_in_color, wrap_words,
};
use super::sidebar::{self, Buttons, Sidebar};
use super::{listing, status};
use crate::content::Color;
use crate::grid::{Pos, Rect, Size};
use crate::look::Palette;
use crate::sim::{Scene, capitalized};

/// A scene, and how it is to be shown.
pub struct SceneView<'a> {
    pub scene: &'a Scene,
    /// The cell that the map is kept on.
    pub focus: Pos,
    /// The cell that is being looked at.
    pub cursor: Option<Pos>,
    /// Whether a card may lie over the map, to tell of what is at the cursor.
    pub shows_cards: bool,
    /// Paths, missiles and the like.
    pub marks: Vec<Mark>,
    /// How many messages had been told before the last key.
    pub read: u64,
    pub question: Option<String>,
    /// What the status bar says after the depth.
    pub status: Words,
    pub buttons: Buttons,
    /// How far water and flame have shimmered.
    pub beat: u32,
}

/// What the mouse can point at on a screen that has been drawn.
#[derive(Default)]
pub struct Pointing {
    hotspots: Vec<(Rect, Target)>,
    map: Option<(Camera, Size)>,
}

impl Pointing {
    pub fn target_at(&self, spot: Pos) -> Option<Target> {
        let hotspot = self.hotspots.iter().find(|(area, _)| area.contains(spot));
        hotspot.map(|&(_, target)| target).or_else(|| {
            let (camera, size) = self.map?;
            camera.cell_at(spot, size).map(Target::Cell)
        })
    }

    /// The cell of a map that a spot stands for. The level may have changed since it was drawn.
    pub fn cell_at(&self, spot: Pos, scene: &Scene) -> Option<Pos> {
        match self.target_at(spot)? {
            Target::Cell(pos) => scene.floor.level.size().contains(pos).then_some(pos),
            Target::Key(_) => None,
        }
    }
}

impl SceneView<'_> {
    pub fn draw(&self, size: Size, palette: Palette) -> (Screen, Pointing) {
        let scene = self.scene;
        let card = self.cursor.and_then(|at| describe::card_at(scene, at));
        let mut panes = Panes::of(size).with_strip();
        let most_lines = (panes.map.size().height / 2).max(1) as usize;
        let messages = self.message_lines(panes.messages.size(), most_lines);
        let mut description =
            wrap_in_color(&self.description(card.as_ref()), panes.description.size().width, PLAIN);
        description.truncate(most_lines);
        let camera = self.make_room(&mut panes, messages.len(), description.len());

        let mut screen = Screen::new(size);
        map::draw(&mut screen, camera, scene, self.beat, palette);
        map::draw_marks(&mut screen, camera, scene, &self.marks, palette);
        if let Some(pos) = self.cursor {
            camera.show_cursor(&mut screen, pos, palette);
        }
        for (area, lines) in [(panes.messages, &messages), (panes.description, &description)] {
            screen.fill(
                area,
                if area.end.y > camera.area.min.y && area.min.y < camera.area.end.y {
                    PANEL
                } else {
                    Color::hex(0)
                },
            );
            screen.write_lines(area, lines);
        }
        if let Some(card) = card.filter(|_| self.shows_cards) {
            self.draw_card(&mut screen, camera, &card);
        }
        self.draw_bars(&mut screen, &panes, camera);
        let hotspots = screen.take_hotspots();
        (screen, Pointing { hotspots, map: Some((camera, scene.floor.level.size())) })
    }

    /// Grows the panes of text over the map, as far as their lines need. The map gives way only if
    /// its focus would be covered.
    fn make_room(&self, panes: &mut Panes, messages: usize, description: usize) -> Camera {
        let size = self.scene.floor.level.size();
        let camera = Camera::on(self.focus, panes.map, size);
        panes.messages.end.y = panes.messages.min.y + messages as i32;
        panes.description.min.y = panes.description.end.y - description as i32;
        let mut clear = panes.map;
        clear.min.y = clear.min.y.max(panes.messages.end.y);
        clear.end.y = clear.end.y.min(panes.description.min.y).max(clear.min.y);
        if clear.contains(camera.spot_of(self.focus)) {
            camera
        } else {
            Camera::on(self.focus, clear, size)
        }
    }

    fn draw_bars(&self, screen: &mut Screen, panes: &Panes, camera: Camera) {
        let scene = self.scene;
        let entries = listing::entries(scene);
        let sidebar = Sidebar { scene, entries, cursor: self.cursor, buttons: self.buttons };
        let mut words =
            vec![(format!(" {}", capitalized(&scene.address().name(scene.content()))), BRIGHT)];
        if let Some(area) = panes.sidebar {
            sidebar.draw_column(screen, area);
        }
        if let Some(area) = panes.strip {
            sidebar.draw_strip(screen, area, camera.window);
            words.extend(sidebar::in_brief(scene));
        }
        words.extend_from_slice(&self.status);
        let is_in_danger = sidebar::is_badly_hurt(&scene.player.body);
        status::draw_on(
            screen,
            panes.status,
            &words,
            if is_in_danger { sidebar::WOUND } else { PANEL },
        );
    }

    /// Old messages, then the news, then the question: enough to fill their pane, and up to `most_more`
    /// lines beyond it if the news takes that.
    fn message_lines(
        &self,
        Size { width, height }: Size,
        most_more: usize,
    ) -> Vec<(String, Color)> {
        let height = height as usize;
        let news: Vec<&str> = self.scene.news(self.read).map(|message| &**message).collect();
        let mut lines = Vec::new();
        if !news.is_empty() {
            // The news runs together, so that a busy turn fits.
            lines = wrap_in_color(&news.join(" "), width, BRIGHT);
        }
        if let Some(question) = &self.question {
            lines.extend(wrap_in_color(question, width, ACCENT));
        }
        if lines.len() > height + most_more {
            let excess = lines.len() - (height + most_more);
            lines.splice(..=excess, [("M shows what came before this.".into(), FAINT)]);
        }
        for message in self.scene.messages.iter().rev().skip(news.len()) {
            let old = wrap_in_color(message, width, FAINT);
            if lines.len() + old.len() > height {
                break;
            }
            lines.splice(..0, old);
        }
        let blanks = height.saturating_sub(lines.len());
        lines.splice(..0, vec![(String::new(), FAINT); blanks]);
        lines
    }

    /// What is at the cursor, or else what the player senses underfoot.
    fn description(&self, card: Option<&Card>) -> String {
        match (self.cursor, card) {
            (None, _) => describe::underfoot(self.scene),
            (Some(_), Some(card)) if !self.shows_cards => format!("{}.", card.title),
            (Some(at), _) => describe::terrain(self.scene, at),
        }
    }

    /// Draws a card in a corner of the map where it hides neither the cursor nor the player, and no
    /// wider than it must be for that.
    fn draw_card(&self, screen: &mut Screen, camera: Camera, card: &Card) {
        const WIDTHS: [i32; 3] = [39, 54, 80];
        let room = camera.area;
        let most = (room.size().height - 2).max(1) as usize;
        let mut places = Vec::new();
        for width in WIDTHS.map(|width| width.min(room.size().width)) {
            let count = card_lines(card, width).len();
            let size = Size::new(width, count.min(most) as i32 + 2);
            let far = room.end - Pos::new(size.width, size.height);
            let corners = [room.min, Pos::new(far.x, room.min.y), Pos::new(room.min.x, far.y), far];
            places.extend(
                corners.map(|corner| (count.saturating_sub(most), Rect::new(corner, size))),
            );
        }
        let faults = |&(lines_lost, panel): &(usize, Rect)| {
            let hides = |pos: Pos| panel.contains(camera.spot_of(pos));
            (lines_lost, self.cursor.is_some_and(hides), hides(self.scene.here()))
        };
        let Some((lines_lost, panel)) = places.into_iter().min_by_key(faults) else { return };
        let mut lines = card_lines(card, panel.size().width);
        if lines_lost > 0 {
            lines.truncate(most - 1);
            lines.push(vec![("While looking, i shows the rest.".into(), FAINT)]);
        }
        draw_frame(screen, panel, "");
        let text_area = Rect { min: panel.min + Pos::new(2, 1), end: panel.end - Pos::new(1, 1) };
        for (y, words) in (0..).zip(&lines) {
            screen.write_words(line(text_area, y), words);
        }
    }
}

/// The lines of a card in a panel of some width.
fn card_lines(card: &Card, width: i32) -> Vec<Words> {
    let title = vec![(card.title.clone(), BRIGHT)];
    let paragraphs = [&title].into_iter().chain(&card.paragraphs);
    paragraphs.flat_map(|words| wrap_words(words, width - 4, 0)).collect()
}
