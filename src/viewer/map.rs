//! The map as the player knows it, lit, and the part of it that fits on a screen.

use super::screen::{ACCENT, PANEL, Screen};
use crate::content::{Color, Layer, Traits};
use crate::grid::{Mask, Pos, Rect, Size};
use crate::level::Cell;
use crate::look::{self, Lighting, Look, Palette};
use crate::rules;
use crate::sim::{Mood, Scene, Side};

/// Behind allies and captives.
const FRIEND: Color = Color::hex(0x285838);

/// Draws the terrain, and then what lies and stands on it.
pub fn draw(screen: &mut Screen, camera: Camera, scene: &Scene, beat: u32, palette: Palette) {
    let in_sight = if scene.player.is_all_seeing {
        rules::exposed(&scene.floor.level.terrain)
    } else {
        scene.floor.sight.cells().clone()
    };
    let view = MapView { scene, camera, in_sight, beat, palette };
    view.draw_terrain(screen);
    view.draw_trails(screen);
    view.draw_items(screen);
    view.draw_creatures(screen);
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

    /// Changes how a cell of the map is shown, if it is.
    pub fn change(self, screen: &mut Screen, pos: Pos, change: impl FnOnce(Look) -> Look) {
        if self.window.contains(pos) {
            screen.change(pos - self.window.min + self.area.min, change);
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
        let look = self.unlit_look(pos, cell, 0).map(remembered);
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
                let mut look = under.with_item(&thing.goods, scene.content());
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
        self.camera.change(screen, scene.here(), |under| under.with(player.glyph.0, player.color));
    }
}

/// Dim and blue, as memory is.
fn remembered(color: Color) -> Color {
    const PERCENT_KEPT: [i32; 3] = [20, 21, 36];
    let grey = color.0.into_iter().map(i32::from).sum::<i32>() / 3;
    color.map(|channel, own| (own + grey) * PERCENT_KEPT[channel] / 100)
}
