//! Drawing the viewer: messages above, the map, a line of flavour and a status bar below, and a
//! sidebar where there is room.

use super::screen::{ACCENT, BRIGHT, FAINT, PANEL, PLAIN, Screen, line, wrap};
use super::{Mode, Viewer, panels};
use crate::content::{Color, Traits};
use crate::grid::{Grid, Pos, Rect, Size};
use crate::look::{self, Lighting, Look};
use crate::rules;

/// The size at which all of a usual map shows, with the sidebar.
pub const FULL_SIZE: Size = Size::new(100, 34);
const SIDEBAR: i32 = 21;
const HEALTH: Color = Color::hex(0x2c5a48);
const WOUND: Color = Color::hex(0x902828);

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
        match self.mode {
            Mode::Help => panels::draw_help(&mut screen, area(left, top, right, bottom - 2)),
            Mode::Pack(verb) => panels::draw_pack(
                &mut screen,
                area(left, top, right, bottom - 2),
                self.scene(),
                verb,
            ),
            _ => {}
        }
        screen
    }

    fn draw_map(&self, screen: &mut Screen, area: Rect) {
        let (floor, player, content) =
            (&self.scene().floor, self.scene().player.at, self.scene().content());
        let level = &floor.level;
        let window = camera(player, area.size(), level.size());
        let mut lighting = Lighting::new(level, window);
        content.player.light.into_iter().for_each(|light| lighting.add(player, light));
        let shown = if self.revealed { look::exposed(level) } else { floor.in_view.clone() };
        let mut looks = Grid::from_fn(window.size(), |offset| {
            match (offset + window.min, floor.memory.get(offset + window.min)) {
                (pos, _) if shown.has(pos) => {
                    let found = self.revealed || floor.found.has(pos);
                    lighting.on(pos, Look::of_cell(level, pos, level.terrain.cell(pos), found))
                }
                (pos, Some(Some(cell))) => {
                    Look::of_cell(level, pos, cell, floor.found.has(pos)).map(remembered)
                }
                _ => Look::BLANK,
            }
        });
        let mut change = |pos: Pos, change: &dyn Fn(Look) -> Look| {
            if let Some(look) = looks.get_mut(pos - window.min) {
                *look = change(*look);
            }
        };
        for (at, thing) in
            floor.things.iter().filter(|&&(at, _)| shown.has(at) || floor.memory[at].is_some())
        {
            change(*at, &|look| look.with_item(&thing.goods, content));
        }
        for monster in
            level.monsters.iter().filter(|monster| shown.has(monster.at) && !monster.dormant)
        {
            change(monster.at, &|look| look.with_monster(monster, content));
        }
        change(player, &|look| look.with(content.player.glyph.0, content.player.color));
        if let Mode::Aim { target, .. } = self.mode {
            let (_, lands) = rules::flight(&level.terrain, player, target);
            change(lands, &|look| Look { back: look.back.toward(ACCENT, 40), ..look });
            change(target, &|_| Look { glyph: 'X', color: PANEL, back: ACCENT });
        }
        window
            .size()
            .rect()
            .cells()
            .for_each(|offset| screen.put(area.min + offset, looks[offset]));
    }

    fn draw_messages(&self, screen: &mut Screen, area: Rect) {
        let Size { width, height } = area.size();
        let mut lines = Vec::from_iter(self.question().map(|question| (question, ACCENT)));
        for (nth, message) in self.scene().messages.iter().enumerate().rev().take(height as usize) {
            let color = if nth >= self.read { BRIGHT } else { FAINT };
            lines.extend(wrap(message, width).into_iter().rev().map(|text| (text, color)));
        }
        for (row, (text, color)) in (0..height).rev().zip(lines) {
            screen.write(line(area, row), &text, color);
        }
    }

    /// The player, then what is in view, nearest first.
    fn draw_sidebar(&self, screen: &mut Screen, area: Rect) {
        let (floor, player, content) =
            (&self.scene().floor, self.scene().player.at, self.scene().content());
        let (level, blank) = (&floor.level, Look::BLANK);
        let you =
            (player, blank.with(content.player.glyph.0, content.player.color), "you".to_owned());
        let monsters = level
            .monsters
            .iter()
            .filter(|it| !it.dormant)
            .map(|it| (it.at, blank.with_monster(it, content), it.name(content)));
        let items = floor
            .things
            .iter()
            .map(|(at, it)| (*at, blank.with_item(&it.goods, content), it.goods.name(content)));
        let notable = |&pos: &Pos| {
            let traits = floor.top_tile(pos).traits;
            let is_wired = level
                .wires
                .iter()
                .zip(&floor.fired)
                .any(|(wire, fired)| !fired && wire.trigger.cells().contains(&pos));
            traits.contains(Traits::FIXTURE)
                && (is_wired || traits.intersects(Traits::STAIRS | Traits::TRAP))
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
            if pos == player && row == 1 {
                row += self.draw_condition(screen, Rect { min: area.min + Pos::new(0, 1), ..area })
                    + 1;
            }
        }
    }

    /// A bar for health, and a line for each state. Gives the number of lines.
    fn draw_condition(&self, screen: &mut Screen, area: Rect) -> i32 {
        let (player, content) = (&self.scene().player, self.scene().content());
        let (bar, full) = (line(area, 0), content.player.health.0);
        let filled = (player.health.max(0) * bar.size().width + full - 1) / full;
        screen.fill(bar, PANEL);
        screen.fill(
            Rect::new(bar.min, Size::new(filled, 1)),
            if player.health * 3 < full { WOUND } else { HEALTH },
        );
        screen.write(bar, &format!(" health {} of {full}", player.health.max(0)), BRIGHT);
        for (row, (&state, turns)) in (1..).zip(&player.states) {
            screen.write(line(area, row), &format!(" {} ({turns})", content[state].name()), ACCENT);
        }
        1 + player.states.len() as i32
    }

    fn flavour(&self) -> String {
        let (floor, content) = (&self.scene().floor, self.scene().content());
        let at =
            if let Mode::Aim { target, .. } = self.mode { target } else { self.scene().player.at };
        match floor.thing_at(at) {
            _ if !floor.in_view.has(at) => String::new(),
            Some(thing) => format!(
                "{} {} (g takes it)",
                super::sentence(&thing.goods.name(content)),
                content[thing.goods.kind].text
            ),
            None => floor.top_tile(at).text.to_string(),
        }
    }

    fn draw_status(&self, screen: &mut Screen, area: Rect) {
        const HELP: &str = " ? help ";
        screen.fill(area, PANEL);
        let help = Rect { min: Pos::new(area.end.x - HELP.len() as i32, area.min.y), ..area };
        screen.write(help, HELP, ACCENT);
        let mut rest = Rect { end: Pos::new(help.min.x, area.end.y), ..area };
        rest = screen.write(rest, &format!(" Depth {}", self.game.depth()), BRIGHT);
        let (player, content) = (&self.scene().player, self.scene().content());
        // With no sidebar, this is the only place for the player's condition.
        if area.size().width < FULL_SIZE.width {
            rest = screen.write(
                rest,
                &format!("  {}/{}", player.health.max(0), content.player.health.0),
                BRIGHT,
            );
            for &state in player.states.keys() {
                rest = screen.write(rest, &format!(" {}", content[state].name()), ACCENT);
            }
        }
        rest = screen.write(rest, "  seed ", FAINT);
        rest = screen.write(rest, &self.share_code().to_string(), BRIGHT);
        for (mark, _) in [("  revealed", self.revealed), ("  unharmed", player.is_unharmed)]
            .into_iter()
            .filter(|mark| mark.1)
        {
            rest = screen.write(rest, mark, ACCENT);
        }
        rest = screen.write(rest, "  pack ", FAINT);
        // The end of a long path says the most.
        let origin: Vec<_> = content.origin().chars().collect();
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
