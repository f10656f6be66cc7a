//! Drawing the viewer: messages above, the map, a line of flavour and a status bar below, and a
//! sidebar where there is room.

use super::keys::BINDINGS;
use super::screen::{ACCENT, BRIGHT, FAINT, PANEL, PLAIN, Screen, line, wrap};
use super::{Mode, Viewer};
use crate::content::{Color, Traits};
use crate::grid::{Pos, Rect, Size};
use crate::level::{Item, ItemSource};
use crate::look::{self, Lighting, Look};

/// The size at which all of a usual map shows, with the sidebar.
pub const FULL_SIZE: Size = Size::new(100, 34);
const SIDEBAR: i32 = 21;

impl Viewer {
    pub(super) fn draw(&self, size: Size) -> Screen {
        let mut screen = Screen::new(size);
        let left = if size.width >= FULL_SIZE.width { SIDEBAR } else { 0 };
        let top = if size.height >= FULL_SIZE.height { 3 } else { 2 };
        let area = |x, y, right, bottom| Rect { min: Pos::new(x, y), end: Pos::new(right, bottom) };
        let (right, bottom) = (size.width, size.height);
        self.draw_map(&mut screen, area(left, top, right, bottom - 2));
        self.draw_messages(&mut screen, area(left, 0, right, top));
        self.draw_sidebar(&mut screen, area(0, 0, left - 1, bottom - 2));
        screen.write(area(left, bottom - 2, right, bottom - 1), &self.flavour(), PLAIN);
        self.draw_status(&mut screen, area(0, bottom - 1, right, bottom));
        if self.mode == Mode::Help {
            draw_help(&mut screen, area(left, top, right, bottom - 2));
        }
        screen
    }

    fn draw_map(&self, screen: &mut Screen, area: Rect) {
        let (floor, player, content) = (self.game.floor(), self.game.player(), self.game.content());
        let level = &floor.level;
        let window = camera(player, area.size(), level.size());
        let mut lighting = Lighting::new(level, window);
        lighting.add(player, content.player.light);
        let shown = if self.revealed { look::exposed(level) } else { floor.in_view.clone() };
        let ground = |pos| match floor.memory[pos] {
            _ if shown.has(pos) => {
                let found = self.revealed || floor.found.has(pos);
                lighting.on(pos, Look::of_cell(level, pos, level.terrain.cell(pos), found))
            }
            Some(cell) => Look::of_cell(level, pos, &cell, floor.found.has(pos)).map(remembered),
            None => Look::BLANK,
        };
        let mut put = |pos, look| {
            if window.contains(pos) {
                screen.put(pos - window.min + area.min, look);
            }
        };
        window.within(level.size().rect()).cells().for_each(|pos| put(pos, ground(pos)));
        for item in
            self.loose_items().filter(|item| shown.has(item.at) || floor.memory[item.at].is_some())
        {
            put(item.at, ground(item.at).with_item(&item.goods, content));
        }
        for monster in level.monsters.iter().filter(|monster| shown.has(monster.at)) {
            put(monster.at, ground(monster.at).with_monster(monster, content));
        }
        put(player, ground(player).with(content.player.glyph.0, content.player.color));
    }

    fn loose_items(&self) -> impl Iterator<Item = &Item> {
        self.game.floor().level.items.iter().filter(|item| item.source != ItemSource::Carried)
    }

    fn draw_messages(&self, screen: &mut Screen, area: Rect) {
        let Size { width, height } = area.size();
        let mut lines = Vec::new();
        if let Mode::Seed(typed) = &self.mode {
            lines.push((format!("Seed, then Enter: {typed}_"), ACCENT));
        }
        for (nth, (_, message)) in
            self.game.messages().iter().enumerate().rev().take(height as usize)
        {
            let color = if nth >= self.read { BRIGHT } else { FAINT };
            lines.extend(wrap(message, width).into_iter().rev().map(|text| (text, color)));
        }
        for (row, (text, color)) in (0..height).rev().zip(lines) {
            screen.write(line(area, row), &text, color);
        }
    }

    /// The player, then what is in view, nearest first.
    fn draw_sidebar(&self, screen: &mut Screen, area: Rect) {
        let (floor, player, content) = (self.game.floor(), self.game.player(), self.game.content());
        let (level, blank) = (&floor.level, Look::BLANK);
        let you =
            (player, blank.with(content.player.glyph.0, content.player.color), "you".to_owned());
        let monsters = level
            .monsters
            .iter()
            .map(|it| (it.at, blank.with_monster(it, content), it.name(content)));
        let items = self
            .loose_items()
            .map(|it| (it.at, blank.with_item(&it.goods, content), it.goods.name(content)));
        let notable = |&pos: &Pos| {
            let traits = floor.top_tile(pos).traits;
            traits.contains(Traits::FIXTURE) && !traits.intersects(Traits::DOOR | Traits::SOLID)
        };
        let fixtures = floor.in_view.cells().filter(notable).map(|pos| {
            let look = Look::of_cell(level, pos, level.terrain.cell(pos), floor.found.has(pos));
            (pos, look, floor.top_tile(pos).name())
        });
        let things = std::iter::once(you).chain(monsters).chain(items).chain(fixtures);
        let mut things: Vec<_> = things.filter(|(pos, ..)| floor.in_view.has(*pos)).collect();
        things.sort_by_key(|(pos, ..)| pos.distance_squared(player));

        let (text_area, mut row) = (Rect { min: area.min + Pos::new(2, 0), ..area }, 0);
        for (pos, look, name) in things {
            let lines = wrap(&name, text_area.size().width);
            if area.size().width < 3 || row + lines.len() as i32 > area.size().height {
                break;
            }
            screen.put(line(area, row).min, look);
            for text in lines {
                screen.write(
                    line(text_area, row),
                    &text,
                    if pos == player { BRIGHT } else { PLAIN },
                );
                row += 1;
            }
            row += i32::from(pos == player);
        }
    }

    fn flavour(&self) -> String {
        let (player, content) = (self.game.player(), self.game.content());
        match self.loose_items().find(|item| item.at == player) {
            Some(item) => format!(
                "{} {}",
                super::sentence(&item.goods.name(content)),
                content[item.goods.kind].text
            ),
            None => self.game.floor().top_tile(player).text.to_string(),
        }
    }

    fn draw_status(&self, screen: &mut Screen, area: Rect) {
        const HELP: &str = " ? help ";
        screen.fill(area, PANEL);
        let help = Rect { min: Pos::new(area.end.x - HELP.len() as i32, area.min.y), ..area };
        screen.write(help, HELP, ACCENT);
        let mut rest = Rect { end: Pos::new(help.min.x, area.end.y), ..area };
        rest = screen.write(rest, &format!(" Depth {}", self.game.depth()), BRIGHT);
        rest = screen.write(rest, "  seed ", FAINT);
        rest = screen.write(rest, &self.share_code().to_string(), BRIGHT);
        if self.revealed {
            rest = screen.write(rest, "  revealed", ACCENT);
        }
        rest = screen.write(rest, "  pack ", FAINT);
        // The end of a long path says the most.
        let origin: Vec<_> = self.game.content().origin().chars().collect();
        let cut = origin.len().saturating_sub(rest.size().width as usize);
        let shown = origin
            .iter()
            .enumerate()
            .skip(cut)
            .map(|(at, &c)| if cut > 0 && at < cut + 2 { '.' } else { c });
        screen.write(rest, &shown.collect::<String>(), PLAIN);
    }
}

/// The part of the map that fits in `area`: all of it, centred, or else the part round the player.
fn camera(player: Pos, area: Size, map: Size) -> Rect {
    let start = |player: i32, area: i32, map: i32| match map - area {
        hidden @ 1.. => (player - area / 2).clamp(0, hidden),
        spare => spare / 2,
    };
    Rect::new(
        Pos::new(start(player.x, area.width, map.width), start(player.y, area.height, map.height)),
        area,
    )
}

/// Dim and blue, as memory is.
fn remembered(color: Color) -> Color {
    let grey = color.0.into_iter().map(i32::from).sum::<i32>() / 3;
    color.map(|at, own| (own + grey) * [20, 21, 36][at] / 100)
}

fn draw_help(screen: &mut Screen, area: Rect) {
    const WALKING: [&str; 3] = [
        "y k u    7 8 9    Walk with these, or with the arrows.",
        "h @ l    4 @ 6    Walk into a door to open it,",
        "b j n    1 2 3    and into stairs to take them.",
    ];
    let rows = BINDINGS.len().div_ceil(2) as i32;
    let size = Size::new(76, rows + 10);
    let panel = Rect::new(area.center() - size.rect().center(), size);
    screen.fill(panel, PANEL);
    let inside = Rect { min: panel.min + Pos::new(2, 1), end: panel.end - Pos::new(2, 1) };
    screen.write(line(inside, 0), "Keys", BRIGHT);
    for (row, text) in (2..).zip(WALKING) {
        let (keys, words) = text.split_at(18);
        let rest = screen.write(line(inside, row), keys, ACCENT);
        screen.write(rest, words, PLAIN);
    }
    for (nth, (keys, _, text)) in (0..).zip(BINDINGS) {
        let keys: Vec<_> = keys.chars().map(String::from).collect();
        let place = line(inside, 6 + nth % rows).moved(Pos::new(nth / rows * 37, 0));
        let rest = screen.write(place, &format!("{:7}", keys.join(" ")), ACCENT);
        screen.write(rest, text, PLAIN);
    }
    screen.write(line(inside, rows + 7), "Any key closes this.", FAINT);
}
