//! The map as the player knows it, lit, and the part of it that fits on a screen.

use super::describe::item_look;
use super::screen::{ACCENT, BRIGHT, PANEL, Screen};
use super::sidebar::{WOUND, is_badly_hurt};
use crate::content::{Color, Layer, Traits};
use crate::grid::{Mask, Pos, Rect, Size};
use crate::level::Cell;
use crate::look::{self, Lighting, Look, Palette};
use crate::rules;
use crate::sim::{Floor, Mood, Scene, Side};
use std::collections::BTreeSet;

/// Behind allies and captives.
const FRIEND: Color = Color::hex(0x285838);

/// Draws the terrain, and then what lies and stands on it.
pub fn draw(screen: &mut Screen, camera: Camera, scene: &Scene, beat: u32, palette: Palette) {
    let in_sight = if scene.player.is_all_seeing {
        rules::exposed(&scene.floor.level.terrain)
    } else {
        scene.floor.sight.cells().clone()
    };
    let level = &scene.floor.level;
    let mut landmarks = scene.floor.wired_cells().window(camera.window);
    landmarks.extend(level.locks.iter().flat_map(|lock| lock.cells.iter().copied()));
    landmarks
        .extend(level.one_ways.iter().map(|way| way.at).chain(level.exits().map(|exit| exit.at)));
    let view = MapView { scene, camera, in_sight, landmarks, beat, palette };
    view.draw_terrain(screen);
    view.draw_trails(screen);
    view.draw_items(screen);
    view.draw_creatures(screen);
}

/// Something that is shown over a cell for a while: a step of a path, or a missile.
#[derive(Clone, Copy)]
pub struct Mark {
    pub at: Pos,
    /// What stands for it, if it is on top or there are no colours. A space is nothing.
    pub glyph: char,
    pub color: Color,
    /// The percentage of its colour that the background takes.
    pub tint: i32,
    pub is_on_top: bool,
}

impl Mark {
    /// A cell that is yet to be walked or flown through.
    pub fn path(at: Pos) -> Mark {
        Mark { at, glyph: '*', color: ACCENT, tint: 35, is_on_top: false }
    }

    /// A cell from which the player can be noticed.
    pub fn exposure(at: Pos) -> Mark {
        Mark { at, glyph: '°', color: WOUND, tint: 25, is_on_top: false }
    }

    /// A cell that has just been walked through.
    pub fn footstep(at: Pos) -> Mark {
        Mark { at, glyph: ' ', color: BRIGHT, tint: 12, is_on_top: false }
    }
}

pub fn draw_marks(
    screen: &mut Screen,
    camera: Camera,
    scene: &Scene,
    marks: &[Mark],
    palette: Palette,
) {
    let mut tinted = BTreeSet::new();
    for mark in marks.iter().filter(|mark| camera.window.contains(mark.at)) {
        let is_taken = || {
            mark.at == scene.here()
                || scene.floor.crowd.at(mark.at).is_some_and(|creature| scene.sees(creature))
                || scene.floor.thing_at(mark.at).is_some()
                || scene.floor.level.terrain.is(mark.at, Traits::NO_FOOTING | Traits::STAIRS)
        };
        let stands_in = !palette.has_color() && mark.glyph != ' ' && !is_taken();
        // A cell that was walked through twice is no brighter for it.
        let tint = if tinted.insert((mark.at, mark.tint)) { mark.tint } else { 0 };
        camera.change(screen, mark.at, |under| {
            let look = if mark.is_on_top || stands_in {
                under.with(mark.glyph, mark.color)
            } else {
                under
            };
            Look { back: look.back.toward(mark.color, tint), ..look }
        });
    }
}

/// The tiles of a cell as the player takes them to be, without whatever drifts over them.
pub fn fixture_look(floor: &Floor, at: Pos) -> Look {
    let cell = floor.level.terrain.cell(at).without(floor.level.content(), Layer::Gas);
    Look::of_tiles(&floor.level, at, cell.tiles().map(|tile| floor.seeming(at, tile)), 0)
}

/// Which cells of a map lie where on the screen.
#[derive(Clone, Copy)]
pub struct Camera {
    /// The cells of the screen.
    pub area: Rect,
    /// The cells of the map that they show.
    pub window: Rect,
}

impl Camera {
    /// All of the map, centred, if it fits in `area`; or else the part round `focus`.
    pub fn on(focus: Pos, area: Rect, map: Size) -> Camera {
        let first_shown = |focus: i32, room: i32, length: i32| {
            let excess = length - room;
            if excess > 0 { (focus - room / 2).clamp(0, excess) } else { excess / 2 }
        };
        let size = area.size();
        let left = first_shown(focus.x, size.width, map.width);
        let top = first_shown(focus.y, size.height, map.height);
        Camera { area, window: Rect::new(Pos::new(left, top), size) }
    }

    /// The cell of the map under a cell of the screen.
    pub fn cell_at(self, spot: Pos, map: Size) -> Option<Pos> {
        let pos = spot - self.area.min + self.window.min;
        (self.area.contains(spot) && map.contains(pos)).then_some(pos)
    }

    /// The cell of the screen that a cell of the map is at, or would be.
    pub fn spot_of(self, pos: Pos) -> Pos {
        pos - self.window.min + self.area.min
    }

    /// Changes how a cell of the map is shown, if it is.
    pub fn change(self, screen: &mut Screen, pos: Pos, change: impl FnOnce(Look) -> Look) {
        if self.window.contains(pos) {
            screen.change(self.spot_of(pos), change);
        }
    }

    pub fn show_cursor(self, screen: &mut Screen, pos: Pos, palette: Palette) {
        self.change(screen, pos, |look| {
            let glyph = if palette.has_color() { look.glyph } else { 'X' };
            Look { glyph, color: PANEL, back: ACCENT }
        });
    }
}

struct MapView<'a> {
    scene: &'a Scene,
    camera: Camera,
    /// The cells that are shown as they are, and not as they are remembered.
    in_sight: Mask,
    /// Gates, levers, stairs and the like, which keep their colours in memory.
    landmarks: Mask,
    beat: u32,
    palette: Palette,
}

impl MapView<'_> {
    fn draw_terrain(&self, screen: &mut Screen) {
        let lighting = self.lighting();
        for pos in self.camera.window.cells() {
            let look = if self.in_sight.has(pos) {
                lighting.on(pos, self.seen_look(pos))
            } else if let Some(Some(cell)) = self.scene.floor.memory.get(pos) {
                self.remembered_look(pos, cell)
            } else {
                Look::BLANK
            };
            self.camera.change(screen, pos, |_| look);
        }
    }

    /// The light of tiles, of creatures and of the player.
    fn lighting(&self) -> Lighting<'_> {
        let scene = self.scene;
        let window = self.camera.window;
        let lit = self.in_sight.bounds().map_or(window, |seen| seen.within(window));
        let mut lighting = Lighting::new(&scene.floor.level, lit);
        for creature in scene.floor.crowd.iter() {
            if creature.mood != Mood::Dormant
                && window.contains(creature.body.at)
                && let Some(light) = creature.kind(scene.content()).light
            {
                lighting.add(creature.body.at, light);
            }
        }
        if let Some(light) = scene.player.light(scene.content()) {
            lighting.add(scene.here(), light);
        }
        lighting
    }

    fn seen_look(&self, pos: Pos) -> Look {
        let cell = self.scene.floor.level.terrain.cell(pos);
        let look = self.unlit_look(pos, cell, self.beat);
        let gas = cell.tile(Layer::Gas);
        let gas_is_only_a_color = gas.is_some_and(|gas| self.scene.content()[gas].glyph.is_none());
        if gas_is_only_a_color && !self.palette.has_color() {
            return Look { glyph: '░', ..look };
        }
        look
    }

    fn remembered_look(&self, pos: Pos, cell: &Cell) -> Look {
        const PERCENT_FADED: i32 = 25;
        let look = self.unlit_look(pos, cell, 0);
        let is_landmark = self.landmarks.has(pos)
            && self.scene.floor.known(pos).is_some_and(|traits| traits.contains(Traits::FIXTURE));
        if is_landmark {
            return look.map(|color| color.toward(remembered(color), PERCENT_FADED));
        }
        let look = look.map(remembered);
        let is_bare_floor = !cell.traits().intersects(Traits::all());
        if is_bare_floor && !self.palette.has_color() {
            return Look { glyph: '.', ..look };
        }
        look
    }

    /// A cell with its secret shown only if the player has found it.
    fn unlit_look(&self, pos: Pos, cell: &Cell, beat: u32) -> Look {
        let floor = &self.scene.floor;
        if self.scene.player.is_all_seeing {
            Look::of_tiles(&floor.level, pos, cell.tiles(), beat)
        } else {
            let tiles = cell.tiles().map(|tile| floor.seeming(pos, tile));
            Look::of_tiles(&floor.level, pos, tiles, beat)
        }
    }

    /// The ways that missiles and bolts have just gone.
    fn draw_trails(&self, screen: &mut Screen) {
        for &pos in &self.scene.trails {
            if self.in_sight.has(pos) {
                self.camera.change(screen, pos, |look| look.with('∙', ACCENT));
            }
        }
    }

    fn draw_items(&self, screen: &mut Screen) {
        let scene = self.scene;
        for (at, thing) in scene.floor.things.iter() {
            let is_known = thing.is_known || scene.player.is_all_seeing;
            if !is_known || !look::shows_items(&scene.floor.level, *at) {
                continue;
            }
            self.camera.change(screen, *at, |under| {
                let mut look = item_look(scene, thing, under);
                if !self.in_sight.has(*at) {
                    look.color = look.color.toward(remembered(look.color), 50);
                }
                look
            });
        }
    }

    /// Those that the player sees, and then the player.
    fn draw_creatures(&self, screen: &mut Screen) {
        let scene = self.scene;
        let content = scene.content();
        for creature in scene.floor.crowd.iter().filter(|creature| scene.sees(creature)) {
            self.camera.change(screen, creature.body.at, |under| {
                let look = under.with_monster(&creature.monster, content);
                if creature.side == Side::Wild { look } else { Look { back: FRIEND, ..look } }
            });
        }
        let player = &content.player;
        self.camera.change(screen, scene.here(), |under| {
            let look = under.with(player.glyph.0, player.color);
            if is_badly_hurt(&scene.player.body) { Look { back: WOUND, ..look } } else { look }
        });
    }
}

/// Dim and blue, as memory is.
fn remembered(color: Color) -> Color {
    const PERCENT_KEPT: [i32; 3] = [20, 21, 36];
    let grey = color.0.into_iter().map(i32::from).sum::<i32>() / 3;
    color.map(|channel, own| (own + grey) * PERCENT_KEPT[channel] / 100)
}
