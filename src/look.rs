//! How a level looks: a glyph and two colours for each cell, and the light on them. Text, pictures
//! and the viewer all draw from here.

use crate::content::{Color, Content, Light, Property, Traits};
use crate::grid::{Grid, Pos, Rect};
use crate::level::{Cell, Goods, Level, Monster};
use crate::rng::Seed;
use crate::rules;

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

    /// A cell's tiles, unlit. Until `found`, a disguised tile shows its disguise.
    pub fn of_cell(level: &Level, pos: Pos, cell: &Cell, found: bool) -> Look {
        Look::at_beat(level, pos, cell, found, 0)
    }

    /// As [`Look::of_cell`], some beats on: tiles that shimmer take a new shade every few.
    pub fn at_beat(level: &Level, pos: Pos, cell: &Cell, found: bool, beat: u32) -> Look {
        const BEATS_TO_A_SHADE: u64 = 4;
        let (content, depth) = (level.content(), level.depth);
        let dice = Seed(level.seed).nth((pos.y << 16 | pos.x) as u64 | u64::from(depth) << 32).0;
        cell.tiles().fold(Look::BLANK, |under, tile| {
            let tile = &content[if found { tile } else { level.guise(tile) }];
            let shade = (u64::from(beat) + dice % BEATS_TO_A_SHADE) / BEATS_TO_A_SHADE;
            let dice = if tile.shimmers && shade > 0 { Seed(dice).nth(shade).0 } else { dice };
            let mottled = |color: Color, shift: u32| {
                let roll = |byte: u32| i32::from((dice >> (shift + 8 * byte)) as i8);
                // Mostly a change of shade, with a little change of hue.
                color.map(|at, own| {
                    own + own * tile.mottle.0 * (3 * roll(3) + roll(at as u32)) / 51_200
                })
            };
            Look {
                glyph: tile.glyph.map_or(under.glyph, |glyph| glyph.0),
                color: tile.color.as_ref().map_or(under.color, |color| mottled(color.at(depth), 0)),
                back: tile.back.as_ref().map_or(under.back, |back| mottled(back.at(depth), 32)),
            }
        })
    }

    /// With an item lying there.
    pub fn with_item(self, goods: &Goods, content: &Content) -> Look {
        let item = &content[goods.kind];
        let category = &content[item.category];
        self.with(category.glyph.0, item.color.unwrap_or(category.color))
    }

    /// With a monster standing there.
    pub fn with_monster(self, monster: &Monster, content: &Content) -> Look {
        let kind = &content[monster.kind];
        self.with(
            kind.glyph.0,
            monster.mutation.map_or(kind.color, |mutation| content[mutation].color),
        )
    }

    /// With another glyph, on a background dark enough to read it against.
    pub fn with(self, glyph: char, color: Color) -> Look {
        let brightest = self.back.0.into_iter().max().map_or(0, i32::from).max(90);
        Look { glyph, color, back: self.back.map(|_, own| own * 90 / brightest) }
    }

    /// With both colours changed.
    pub fn map(self, change: impl Fn(Color) -> Color) -> Look {
        Look { glyph: self.glyph, color: change(self.color), back: change(self.back) }
    }
}

/// Whether a cell is drawn as the item in it. Bars are drawn as bars, whatever they hold.
pub fn shows_items(level: &Level, pos: Pos) -> bool {
    !level.terrain.is(pos, Traits::SOLID) || level.terrain.has_property(pos, Property::Stand)
}

/// The light on a part of a level.
pub struct Lighting<'a> {
    level: &'a Level,
    window: Rect,
    glow: Grid<[i32; 3]>,
}

impl<'a> Lighting<'a> {
    /// The light of every glowing tile, as it falls in `window`.
    pub fn new(level: &'a Level, window: Rect) -> Lighting<'a> {
        let mut lighting = Lighting { level, window, glow: Grid::new(window.size(), [0; 3]) };
        rules::lamps(&level.terrain, window).for_each(|(pos, light)| lighting.add(pos, light));
        lighting
    }

    /// Adds one more light.
    pub fn add(&mut self, source: Pos, light: Light) {
        rules::light(&self.level.terrain, source, light, |pos, added| {
            if let Some(glow) = self.glow.get_mut(pos - self.window.min) {
                (0..3).for_each(|at| glow[at] += added[at]);
            }
        });
    }

    /// A look, in the light of a cell. A tile that glows from edge to edge keeps its own colours.
    pub fn on(&self, pos: Pos, look: Look) -> Look {
        // However many lights meet, they add no more than this.
        const MOST: i32 = 210;
        let (content, cell) = (self.level.content(), self.level.terrain.cell(pos));
        if cell.tiles().any(|tile| content[tile].light.is_some() && content[tile].back.is_some()) {
            return look;
        }
        let ambient = self.level.content()[self.level.profile].ambient.at(self.level.depth);
        let glow = self.glow.get(pos - self.window.min).copied().unwrap_or_default();
        let brightest = glow.into_iter().max().unwrap_or(0);
        let glow = glow.map(|part| part * MOST / (MOST + brightest));
        // A little is added outright, so that light shows on dark floors too.
        look.map(|color| {
            color.map(|at, own| own * (i32::from(ambient.0[at]) + glow[at]) / 128 + glow[at] / 5)
        })
    }
}

/// The whole level with nothing hidden, as its designer wants to see it.
pub fn overview(level: &Level, is_lit: bool) -> Grid<Look> {
    let (content, exposed) = (level.content(), rules::exposed(&level.terrain));
    let lighting = is_lit.then(|| Lighting::new(level, level.size().rect()));
    let mut looks = Grid::new(level.size(), Look::BLANK);
    for pos in exposed.cells() {
        let look = Look::of_cell(level, pos, level.terrain.cell(pos), true);
        looks[pos] = lighting.as_ref().map_or(look, |lighting| lighting.on(pos, look));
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
    /// A row of looks as text, with escape codes for its colours.
    pub fn line(self, looks: &[Look]) -> String {
        use std::fmt::Write;
        let code = |Color([red, green, blue]): Color| {
            let rgb = anstyle::RgbColor(red, green, blue);
            Some(if self == Palette::Full {
                rgb.into()
            } else {
                anstyle_lossy::rgb_to_xterm(rgb).into()
            })
        };
        let (mut line, mut last) = (String::new(), anstyle::Style::new());
        for look in looks {
            if self != Palette::Plain {
                let style =
                    anstyle::Style::new().fg_color(code(look.color)).bg_color(code(look.back));
                if std::mem::replace(&mut last, style) != style {
                    let _ = write!(line, "{style}");
                }
            }
            line.push(look.glyph);
        }
        let _ = write!(line, "{last:#}");
        line
    }
}
