//! How a level looks: a glyph and two colours for each cell, and the light on them. Text, pictures
//! and the viewer all draw from here.

use crate::content::{Color, Content, Id, Light, Property, Tile, Traits};
use crate::grid::{Grid, Pos, Rect};
use crate::level::{Goods, Level, Monster};
use crate::rng::Seed;
use crate::rules;
use anstyle::Style;
use std::fmt::Write;

/// What one cell of a screen shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    /// The character.
    pub glyph: char,
    /// Its colour.
    pub color: Color,
    /// The colour behind it.
    pub back: Color,
}

impl Look {
    /// Nothing, on black.
    pub const BLANK: Look = Look { glyph: ' ', color: Color::hex(0), back: Color::hex(0) };

    /// Some tiles in one cell, the lowest first, unlit. Those that shimmer take a new shade every
    /// few beats.
    pub(crate) fn of_tiles(
        level: &Level,
        pos: Pos,
        tiles: impl Iterator<Item = Id<Tile>>,
        beat: u32,
    ) -> Look {
        const BEATS_TO_A_SHADE: u64 = 4;
        let depth = level.depth;
        let cell_number = u64::from(depth) << 32 | (pos.y << 16 | pos.x) as u64;
        let cell_seed = Seed(level.seed).nth(cell_number);
        // Cells change their shades on different beats.
        let shade = (u64::from(beat) + cell_seed.0 % BEATS_TO_A_SHADE) / BEATS_TO_A_SHADE;

        let mut look = Look::BLANK;
        for tile in tiles {
            let tile = &level.content()[tile];
            let noise = if tile.shimmers && shade > 0 { cell_seed.nth(shade) } else { cell_seed };
            if let Some(glyph) = tile.glyph {
                look.glyph = glyph.0;
            }
            if let Some(color) = &tile.color {
                look.color = mottled(color.at(depth), tile.mottle.0, noise.0 as u32);
            }
            if let Some(back) = &tile.back {
                look.back = mottled(back.at(depth), tile.mottle.0, (noise.0 >> 32) as u32);
            }
        }
        look
    }

    /// With an item lying there.
    pub(crate) fn with_item(self, goods: &Goods, content: &Content) -> Look {
        let item = &content[goods.kind];
        let category = &content[item.category];
        self.with(category.glyph.0, item.color.unwrap_or(category.color))
    }

    /// With an item as the player knows it. The colour of a kind that they do not know is not shown.
    #[cfg(feature = "viewer")]
    pub(crate) fn with_label(self, label: &crate::level::ItemLabel, content: &Content) -> Look {
        let look = self.with_item(&label.goods, content);
        let category = &content[content[label.goods.kind].category];
        if label.veil.look.is_some() { Look { color: category.color, ..look } } else { look }
    }

    /// With a monster standing there.
    pub(crate) fn with_monster(self, monster: &Monster, content: &Content) -> Look {
        let kind = &content[monster.kind];
        let color = monster.mutation.map_or(kind.color, |mutation| content[mutation].color);
        self.with(kind.glyph.0, color)
    }

    /// With another glyph, on a background dark enough to read it against.
    pub(crate) fn with(self, glyph: char, color: Color) -> Look {
        const BRIGHTEST_BACK: i32 = 90;
        let brightest = self.back.0.into_iter().map(i32::from).fold(BRIGHTEST_BACK, i32::max);
        let back = self.back.map(|_, own| own * BRIGHTEST_BACK / brightest);
        Look { glyph, color, back }
    }

    /// With both colours changed.
    pub(crate) fn map(self, change: impl Fn(Color) -> Color) -> Look {
        Look { glyph: self.glyph, color: change(self.color), back: change(self.back) }
    }
}

/// A colour that strays by up to `percent`: three parts in shade to one in hue.
fn mottled(color: Color, percent: i32, noise: u32) -> Color {
    // One roll from -128 to 127 for each channel, and one for all three.
    let rolls = noise.to_le_bytes().map(|byte| i32::from(byte.cast_signed()));
    color.map(|channel, own| {
        let stray = 3 * rolls[3] + rolls[channel];
        own + own * percent * stray / (100 * 4 * 128)
    })
}

/// Whether a cell is drawn as the item in it. Bars are drawn as bars, whatever they hold.
pub fn shows_items(level: &Level, pos: Pos) -> bool {
    !level.terrain.is(pos, Traits::SOLID) || level.terrain.has_property(pos, Property::Stand)
}

/// The light on a part of a level.
pub struct Lighting<'a> {
    level: &'a Level,
    window: Rect,
    /// The red, green and blue that fall on each cell of the window.
    glow: Grid<[i32; 3]>,
    ambient: Color,
}

impl<'a> Lighting<'a> {
    /// The light of every glowing tile, as it falls in `window`.
    pub fn new(level: &'a Level, window: Rect) -> Lighting<'a> {
        let ambient = level.content()[level.profile].ambient.at(level.depth);
        let glow = Grid::new(window.size(), [0; 3]);
        let mut lighting = Lighting { level, window, glow, ambient };
        for (pos, light) in rules::lamps(&level.terrain, window) {
            lighting.add(pos, light);
        }
        lighting
    }

    /// Adds one more light.
    pub fn add(&mut self, source: Pos, light: Light) {
        rules::light(&self.level.terrain, source, light, |pos, added| {
            if let Some(glow) = self.glow.get_mut(pos - self.window.min) {
                for (channel, added) in glow.iter_mut().zip(added) {
                    *channel += added;
                }
            }
        });
    }

    /// A look, in the light of a cell. A tile that glows from edge to edge keeps its own colours.
    pub fn on(&self, pos: Pos, look: Look) -> Look {
        /// However many lights meet, they add no more than this.
        const MOST_GLOW: i32 = 210;
        /// The light in which a colour shows as it is written.
        const FULL_LIGHT: i32 = 128;
        let level = self.level;
        let content = level.content();
        let mut tiles = level.terrain.cell(pos).tiles().map(|tile| &content[tile]);
        if tiles.any(|tile| tile.light.is_some() && tile.back.is_some()) {
            return look;
        }
        let glow = self.glow.get(pos - self.window.min).copied().unwrap_or_default();
        let brightest = glow.into_iter().max().unwrap_or(0);
        let glow = glow.map(|channel| channel * MOST_GLOW / (MOST_GLOW + brightest));
        look.map(|color| {
            color.map(|channel, own| {
                let light = i32::from(self.ambient.0[channel]) + glow[channel];
                // A little is added outright, so that light shows on dark floors too.
                own * light / FULL_LIGHT + glow[channel] / 5
            })
        })
    }
}

/// The terrain alone, unlit, with each secret in its disguise: for a game that draws all else itself.
pub fn terrain(level: &Level) -> Grid<Look> {
    Grid::from_fn(level.size(), |pos| {
        let tiles = level.terrain.cell(pos).tiles().map(|tile| level.guise(tile));
        Look::of_tiles(level, pos, tiles, 0)
    })
}

/// The whole level, unlit and with nothing hidden, as its designer wants to see it.
pub fn overview(level: &Level) -> Grid<Look> {
    overview_in(level, None)
}

/// As [`overview`], in the level's own light.
pub fn lit_overview(level: &Level) -> Grid<Look> {
    overview_in(level, Some(&Lighting::new(level, level.size().rect())))
}

fn overview_in(level: &Level, lighting: Option<&Lighting>) -> Grid<Look> {
    let content = level.content();
    let mut looks = Grid::new(level.size(), Look::BLANK);
    for pos in rules::exposed(&level.terrain).cells() {
        let look = Look::of_tiles(level, pos, level.terrain.cell(pos).tiles(), 0);
        looks[pos] = lighting.map_or(look, |lighting| lighting.on(pos, look));
    }
    for item in level.items.iter().filter(|item| shows_items(level, item.at)) {
        looks[item.at] = looks[item.at].with_item(&item.goods, content);
    }
    for monster in level.monsters.iter().filter(|monster| !monster.dormant) {
        looks[monster.at] = looks[monster.at].with_monster(monster, content);
    }
    looks
}

/// How many colours a terminal shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Palette {
    /// None: glyphs alone.
    Plain,
    /// The 256 of xterm.
    Indexed,
    /// Any.
    Full,
}

impl Palette {
    /// Whether there are any colours.
    pub fn has_color(self) -> bool {
        self != Palette::Plain
    }

    /// A row of looks as text, with escape codes for its colours.
    pub fn line(self, looks: &[Look]) -> String {
        let mut line = String::new();
        let mut last_style = Style::new();
        for look in looks {
            let style = Style::new().fg_color(self.code(look.color)).bg_color(self.code(look.back));
            if style != last_style {
                write!(line, "{style}").expect("a string takes any text");
                last_style = style;
            }
            line.push(look.glyph);
        }
        write!(line, "{}", last_style.render_reset()).expect("a string takes any text");
        line
    }

    /// The nearest colour of this palette.
    fn code(self, Color([red, green, blue]): Color) -> Option<anstyle::Color> {
        let rgb = anstyle::RgbColor(red, green, blue);
        match self {
            Palette::Plain => None,
            Palette::Indexed => Some(anstyle_lossy::rgb_to_xterm(rgb).into()),
            Palette::Full => Some(rgb.into()),
        }
    }
}
