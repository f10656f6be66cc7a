//! The map as the player knows it, lit, and the window of it that fits on a screen.

use super::screen::{ACCENT, PANEL, Screen};
use crate::content::{Color, Layer, Traits};
use crate::grid::{Grid, Mask, Pos, Rect, Size};
use crate::look::{self, Lighting, Look};
use crate::rules;
use crate::sim::{Mood, Scene, Side};

const FRIEND: Color = Color::hex(0x285838);

/// Which cells of a map lie where on the screen.
#[derive(Clone, Copy)]
pub struct Camera {
    pub area: Rect,
    pub window: Rect,
}

impl Camera {
    /// All of the map, centred, if it fits in `area`; or else the part round `focus`.
    pub fn on(focus: Pos, area: Rect, map: Size) -> Camera {
        let start = |focus: i32, area: i32, map: i32| match map - area {
            hidden @ 1.. => (focus - area / 2).clamp(0, hidden),
            spare => spare / 2,
        };
        let size = area.size();
        Camera {
            area,
            window: Rect::new(
                Pos::new(
                    start(focus.x, size.width, map.width),
                    start(focus.y, size.height, map.height),
                ),
                size,
            ),
        }
    }

    /// The cell of the map under a cell of the screen.
    pub fn cell_at(self, spot: Pos, map: Size) -> Option<Pos> {
        Some(spot - self.area.min + self.window.min)
            .filter(|&pos| self.area.contains(spot) && map.contains(pos))
    }

    /// Changes how a cell of the map is shown, if it is.
    pub fn change(self, screen: &mut Screen, pos: Pos, change: impl FnOnce(Look) -> Look) {
        if let Some(look) = screen
            .0
            .get_mut(pos - self.window.min + self.area.min)
            .filter(|_| self.window.contains(pos))
        {
            *look = change(*look);
        }
    }

    pub fn show_cursor(self, screen: &mut Screen, pos: Pos, has_color: bool) {
        self.change(screen, pos, |look| Look {
            glyph: if has_color { look.glyph } else { 'X' },
            color: PANEL,
            back: ACCENT,
        });
    }
}

pub fn draw(screen: &mut Screen, camera: Camera, scene: &Scene, beat: u32, has_color: bool) {
    let shown = match scene.player.is_all_seeing {
        true => rules::exposed(&scene.floor.level.terrain),
        false => scene.floor.sight.cells().clone(),
    };
    draw_terrain(screen, camera, scene, &shown, beat, has_color);
    draw_occupants(screen, camera, scene, &shown);
}

/// The cells that are `shown`, in their light, and the rest as they are remembered.
fn draw_terrain(
    screen: &mut Screen,
    camera: Camera,
    scene: &Scene,
    shown: &Mask,
    beat: u32,
    has_color: bool,
) {
    let (floor, content, sees_all) = (&scene.floor, scene.content(), scene.player.is_all_seeing);
    let level = &floor.level;
    let mut lighting = Lighting::new(
        level,
        shown.bounds().map_or(camera.window, |seen| seen.within(camera.window)),
    );
    let lamps = floor
        .crowd
        .iter()
        .filter(|it| it.mood != Mood::Dormant && camera.window.contains(it.body.at));
    let lamps = lamps.filter_map(|it| Some((it.body.at, it.kind(content).light?)));
    lamps
        .chain(scene.player.light(content).map(|light| (scene.here(), light)))
        .for_each(|(at, light)| lighting.add(at, light));

    let looks = Grid::from_fn(camera.window.size(), |offset| {
        let pos = offset + camera.window.min;
        let is_found = || sees_all || floor.found.contains(&pos);
        match floor.memory.get(pos) {
            _ if shown.has(pos) => {
                let cell = level.terrain.cell(pos);
                let look = lighting.on(pos, Look::at_beat(level, pos, cell, is_found(), beat));
                let is_haze = !has_color
                    && cell.tile(Layer::Gas).is_some_and(|gas| content[gas].glyph.is_none());
                if is_haze { Look { glyph: '░', ..look } } else { look }
            }
            Some(Some(cell)) => {
                let look = Look::of_cell(level, pos, cell, is_found()).map(remembered);
                let is_bare = !has_color && !cell.traits().intersects(Traits::all());
                if is_bare { Look { glyph: '.', ..look } } else { look }
            }
            _ => Look::BLANK,
        }
    });
    camera
        .window
        .size()
        .rect()
        .cells()
        .for_each(|offset| screen.put(camera.area.min + offset, looks[offset]));
}

fn draw_occupants(screen: &mut Screen, camera: Camera, scene: &Scene, shown: &Mask) {
    let (floor, content, sees_all) = (&scene.floor, scene.content(), scene.player.is_all_seeing);
    let level = &floor.level;
    for &pos in scene.trails.iter().filter(|&&pos| shown.has(pos)) {
        camera.change(screen, pos, |look| look.with('∙', ACCENT));
    }
    for (at, thing) in floor
        .things
        .iter()
        .filter(|(at, thing)| (thing.is_known || sees_all) && look::shows_items(level, *at))
    {
        let dim =
            |color: Color| if shown.has(*at) { color } else { color.toward(remembered(color), 50) };
        camera.change(screen, *at, |look| {
            let look = look.with_item(&thing.goods, content);
            Look { color: dim(look.color), ..look }
        });
    }
    for creature in floor.crowd.iter().filter(|creature| scene.sees(creature)) {
        camera.change(screen, creature.body.at, |look| {
            let look = look.with_monster(&creature.monster, content);
            if creature.side == Side::Wild { look } else { Look { back: FRIEND, ..look } }
        });
    }
    camera.change(screen, scene.here(), |look| {
        look.with(content.player.glyph.0, content.player.color)
    });
}

/// Dim and blue, as memory is.
fn remembered(color: Color) -> Color {
    let grey = color.0.into_iter().map(i32::from).sum::<i32>() / 3;
    color.map(|at, own| (own + grey) * [20, 21, 36][at] / 100)
}
