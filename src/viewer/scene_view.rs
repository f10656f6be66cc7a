//! The screen that play and playback share.

use super::map::{self, Camera};
use super::panes::Panes;
use super::screen::{ACCENT, BRIGHT, FAINT, PLAIN, Screen, Words, line, wrap_in_color};
use super::{sentence, sidebar, status};
use crate::content::Content;
use crate::grid::{Pos, Rect, Size};
use crate::level::{Level, Monster};
use crate::look::Palette;
use crate::sim::Scene;

/// A scene, and how it is to be shown.
pub struct SceneView<'a> {
    pub scene: &'a Scene,
    /// The cell that the map is kept on.
    pub focus: Pos,
    /// The cell that is being looked at.
    pub cursor: Option<Pos>,
    /// How many messages had been told before the last key.
    pub read: u64,
    pub question: Option<String>,
    /// What the status bar says after the depth.
    pub status: Words,
    /// How far water and flame have shimmered.
    pub beat: u32,
}

impl SceneView<'_> {
    /// The screen, and where the map lies on it.
    pub fn draw(&self, size: Size, palette: Palette) -> (Screen, Camera) {
        let scene = self.scene;
        let panes = Panes::of(size);
        let camera = Camera::on(self.focus, panes.map, scene.floor.level.size());
        let mut screen = Screen::new(size);

        map::draw(&mut screen, camera, scene, self.beat, palette);
        if let Some(pos) = self.cursor {
            camera.show_cursor(&mut screen, pos, palette);
        }
        self.draw_messages(&mut screen, panes.messages);
        screen.write(panes.description, &self.description(), PLAIN);

        let mut words = vec![(format!(" Depth {}", scene.floor.level.depth), BRIGHT)];
        match panes.sidebar {
            Some(area) => sidebar::draw(&mut screen, area, scene),
            None => words.extend(sidebar::in_brief(scene)),
        }
        words.extend_from_slice(&self.status);
        status::draw(&mut screen, panes.status, &words);
        (screen, camera)
    }

    /// Draws old messages, then the news, then the question, as far up as there is room.
    fn draw_messages(&self, screen: &mut Screen, area: Rect) {
        let Size { width, height } = area.size();
        let news: Vec<&str> = self.scene.news(self.read).map(|message| &**message).collect();
        let old = self.scene.messages.iter().rev().skip(news.len()).take(height as usize);

        let mut lines = Vec::new();
        for message in old.rev() {
            lines.extend(wrap_in_color(message, width, FAINT));
        }
        if !news.is_empty() {
            // The news runs together, so that a busy turn fits.
            lines.extend(wrap_in_color(&news.join(" "), width, BRIGHT));
        }
        if let Some(question) = &self.question {
            lines.extend(wrap_in_color(question, width, ACCENT));
        }
        for (y, (text, color)) in (0..height).rev().zip(lines.iter().rev()) {
            screen.write(line(area, y), text, *color);
        }
    }

    /// What is at the cursor, or else what the player senses underfoot.
    fn description(&self) -> String {
        let scene = self.scene;
        let floor = &scene.floor;
        let content = scene.content();
        let at = self.cursor.unwrap_or(scene.here());
        let is_seen = floor.sight.has(at) || scene.player.is_all_seeing;

        if let Some(creature) = floor.crowd.at(at)
            && scene.sees(creature)
        {
            return describe_monster(&creature.monster, content);
        }
        if let Some(thing) = floor.thing_at(at)
            && (thing.is_known || is_seen)
        {
            let name = sentence(&scene.label(thing).name(content));
            if at == scene.here() {
                return format!("{name} Press g to take it.");
            }
            return format!("{name} {}", content[thing.goods.kind].text);
        }
        let tile = floor.top_tile(at);
        if self.cursor.is_none() {
            tile.text.to_string()
        } else if is_seen {
            format!(
                "{} {}{}",
                sentence(&tile.name()),
                heading_of_one_way(&floor.level, at),
                tile.text
            )
        } else if let Some(remembered) = floor.memory[at] {
            format!("You remember: {}.", content[floor.seeming(at, remembered.top())].name())
        } else {
            "You have not seen what is there.".into()
        }
    }
}

fn describe_monster(monster: &Monster, content: &Content) -> String {
    let text = format!("{} {}", sentence(&monster.name(content)), content[monster.kind].text);
    match monster.mutation {
        Some(mutation) => format!("{text} {}", content[mutation].text),
        None => text,
    }
}

/// "It leads east. ", for a cell that can be passed in just one direction.
fn heading_of_one_way(level: &Level, at: Pos) -> &'static str {
    let mut passes = level.one_ways.iter().filter(|way| way.at == at);
    let (Some(way), None) = (passes.next(), passes.next()) else { return "" };
    match way.at - way.from {
        Pos { x: 1.., .. } => "It leads east. ",
        Pos { x: -1, .. } => "It leads west. ",
        Pos { y: -1, .. } => "It leads north. ",
        _ => "It leads south. ",
    }
}
