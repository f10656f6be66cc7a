//! The screen that play and playback share: messages above, the map, a line of flavour and a status
//! bar below, and a sidebar where there is room.

use super::map::{self, Camera};
use super::screen::{ACCENT, BRIGHT, FAINT, PANEL, PLAIN, Screen, line, wrap};
use super::{sentence, sidebar};
use crate::content::Color;
use crate::grid::{Pos, Rect, Size};
use crate::sim::Scene;

/// The size at which all of a usual map shows, with the sidebar.
pub const FULL_SIZE: Size = Size::new(100, 34);

/// The parts of the screen.
pub struct Panes {
    pub messages: Rect,
    pub map: Rect,
    /// With no room, it has no width.
    pub sidebar: Rect,
    pub flavour: Rect,
    pub status: Rect,
}

impl Panes {
    pub fn of(size: Size) -> Panes {
        const SIDEBAR: i32 = 21;
        let left = if size.width >= FULL_SIZE.width { SIDEBAR } else { 0 };
        let top = if size.height >= FULL_SIZE.height { 3 } else { 2 };
        let area = |x, y, right: i32, bottom: i32| Rect {
            min: Pos::new(x, y),
            end: Pos::new(right.max(x), bottom.max(y)),
        };
        let (right, bottom) = (size.width, size.height);
        Panes {
            messages: area(left, 0, right, top),
            map: area(left, top, right, bottom - 2),
            sidebar: area(0, 0, left - 1, bottom - 2),
            flavour: area(left, bottom - 2, right, bottom - 1),
            status: area(0, bottom - 1, right, bottom),
        }
    }
}

/// What is shown of a scene.
pub struct Tableau<'a> {
    pub scene: &'a Scene,
    /// The cell that the map is kept on.
    pub focus: Pos,
    /// The cell that is being looked at.
    pub cursor: Option<Pos>,
    /// How many messages had been told before the last key.
    pub read: u64,
    pub question: Option<String>,
    /// What the status bar says after the depth.
    pub status: Vec<(String, Color)>,
    pub beat: u32,
}

impl Tableau<'_> {
    pub fn draw(&self, size: Size, has_color: bool) -> (Screen, Camera) {
        let (mut screen, panes, scene) = (Screen::new(size), Panes::of(size), self.scene);
        let camera = Camera::on(self.focus, panes.map, scene.floor.level.size());
        map::draw(&mut screen, camera, scene, self.beat, has_color);
        if let Some(pos) = self.cursor {
            camera.show_cursor(&mut screen, pos, has_color);
        }
        self.draw_messages(&mut screen, panes.messages);
        screen.write(panes.flavour, &flavour(scene, self.cursor), PLAIN);
        let mut status = vec![(format!(" Depth {}", scene.floor.level.depth), BRIGHT)];
        match panes.sidebar.size().width {
            0 => status.extend(sidebar::in_brief(scene)),
            _ => sidebar::draw(&mut screen, panes.sidebar, scene),
        }
        draw_status(&mut screen, panes.status, status.iter().chain(&self.status));
        (screen, camera)
    }

    fn draw_messages(&self, screen: &mut Screen, area: Rect) {
        let (Size { width, height }, scene) = (area.size(), self.scene);
        let lines =
            |text: &str, color| wrap(text, width).into_iter().rev().map(move |text| (text, color));
        // The news runs together, so that a busy turn fits.
        let news: Vec<&str> = scene.news(self.read).map(|message| &**message).collect();
        let fresh = (!news.is_empty()).then(|| lines(&news.join(" "), BRIGHT));
        let old = scene
            .messages
            .iter()
            .rev()
            .skip(news.len())
            .take(height as usize)
            .flat_map(|message| lines(message, FAINT));
        let question = self.question.iter().flat_map(|question| lines(question, ACCENT));
        for (row, (text, color)) in
            (0..height).rev().zip(question.chain(fresh.into_iter().flatten()).chain(old))
        {
            screen.write(line(area, row), &text, color);
        }
    }
}

/// Some words side by side, and the way to the help at the end.
pub fn draw_status<'a>(
    screen: &mut Screen,
    area: Rect,
    words: impl Iterator<Item = &'a (String, Color)>,
) {
    const HELP: &str = " ? help ";
    screen.fill(area, PANEL);
    let help = Rect { min: Pos::new(area.end.x - HELP.len() as i32, area.min.y), ..area };
    screen.write(help, HELP, ACCENT);
    let rest = Rect { end: Pos::new(help.min.x.max(area.min.x), area.end.y), ..area };
    words.fold(rest, |rest, (text, color)| screen.write(rest, text, *color));
}

/// The status bar's words for a seed, and for where its pack is. The end of a long path says the most.
pub fn provenance(code: crate::ShareCode, origin: &str) -> [(String, Color); 4] {
    const LONGEST: usize = 24;
    let starts =
        origin.match_indices(|c| c == ' ' || std::path::is_separator(c)).map(|(at, _)| at + 1);
    let tails: Vec<_> = [0]
        .into_iter()
        .chain(starts)
        .map(|at| &origin[at..])
        .filter(|tail| !tail.is_empty())
        .collect();
    let origin = tails
        .iter()
        .find(|tail| tail.chars().count() <= LONGEST)
        .or(tails.last())
        .copied()
        .unwrap_or_default();
    [
        ("  seed ".into(), FAINT),
        (code.to_string(), BRIGHT),
        ("  from ".into(), FAINT),
        (origin.into(), PLAIN),
    ]
}

/// What is at the cursor, or else what the player senses underfoot.
fn flavour(scene: &Scene, cursor: Option<Pos>) -> String {
    let (floor, content, at) = (&scene.floor, scene.content(), cursor.unwrap_or(scene.here()));
    let is_seen = floor.sight.has(at) || scene.player.is_all_seeing;
    let creature = floor.crowd.at(at).filter(|creature| scene.sees(creature));
    match (creature, floor.thing_at(at).filter(|thing| thing.is_known || is_seen), floor.memory[at])
    {
        (Some(creature), ..) => {
            let mutation =
                creature.monster.mutation.map(|mutation| format!(" {}", content[mutation].text));
            format!(
                "{} {}{}",
                sentence(&creature.monster.name(content)),
                creature.kind(content).text,
                mutation.unwrap_or_default()
            )
        }
        (_, Some(thing), _) if at == scene.here() => {
            format!("{} Press g to take it.", sentence(&thing.goods.name(content)))
        }
        (_, Some(thing), _) => {
            format!("{} {}", sentence(&thing.goods.name(content)), content[thing.goods.kind].text)
        }
        _ if cursor.is_none() => floor.top_tile(at).text.to_string(),
        _ if is_seen => {
            format!("{} {}", sentence(&floor.top_tile(at).name()), floor.top_tile(at).text)
        }
        (.., Some(cell)) => {
            format!("You remember: {}.", content[floor.seeming(at, cell.top())].name())
        }
        _ => "You have not seen what is there.".into(),
    }
}
