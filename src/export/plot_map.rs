//! Where to draw a level's plot over its map. The inspector, the pages and the graph share this.

use crate::content::{Color, TokenKind, Traits};
use crate::grid::{Mask, Pos, Rect, Size};
use crate::level::{Level, LevelPlot, LevelToken, LevelWay};

/// A name runs into what is written at a cell that is nearer to it than this.
const NAME: Size = Size::new(8, 3);

/// A plot, laid out for drawing.
pub(crate) struct PlotMap<'a> {
    pub plot: &'a LevelPlot,
    /// In the plot's order.
    pub places: Vec<PlaceOnMap<'a>>,
    pub ways: Vec<WayOnMap<'a>>,
}

pub(crate) struct PlaceOnMap<'a> {
    pub name: &'a str,
    pub cells: Mask,
    /// A cell well inside it, for its name.
    pub heart: Pos,
    pub color: Color,
}

pub(crate) struct WayOnMap<'a> {
    pub way: &'a LevelWay,
    /// Its two places, as indexes of [`PlotMap::places`].
    pub ends: [usize; 2],
    /// The cell that stands for it.
    pub at: Pos,
    /// The step from there that leads toward its `to`.
    pub heading: Pos,
}

impl<'a> PlotMap<'a> {
    /// None if the level has no plot. A way of an edited file may name no place, and is left out.
    pub fn of(level: &'a Level) -> Option<PlotMap<'a>> {
        let plot = level.plot.as_ref()?;
        let sectors = level.sectors.as_ref()?;
        let ways = plot.ways.iter().filter_map(|way| way.cells.first().copied());
        let tokens = plot.tokens.iter().map(|token| token.at);
        let marks: Vec<_> = ways.chain(tokens).chain(level.stairs()).collect();
        let mut places = Vec::new();
        for (nth, place) in plot.places.iter().enumerate() {
            let cells = sectors.regions.union(|sector| place.sectors.contains(&sector));
            let heart = heart_of(&cells, &marks).or(level.down).unwrap_or(level.up);
            places.push(PlaceOnMap { name: &place.name, cells, heart, color: hue(nth) });
        }
        let index_of = |name: &str| places.iter().position(|place| place.name == name);
        let on_the_map = |way: &'a LevelWay| {
            let ends = [index_of(&way.from)?, index_of(&way.to)?];
            let at = *way.cells.get(way.cells.len() / 2)?;
            Some(WayOnMap {
                way,
                ends,
                at,
                heading: heading(level, way, at, ends.map(|end| &places[end])),
            })
        };
        let ways = plot.ways.iter().filter_map(on_the_map).collect();
        Some(PlotMap { plot, places, ways })
    }
}

impl WayOnMap<'_> {
    /// Whether it matters from which end it is met.
    pub fn is_directed(&self) -> bool {
        self.way.one_way || self.way.shortcut || self.way.window
    }

    /// What sets it apart from an open way, in a few words: "needs key, one way".
    pub fn terms(&self) -> String {
        let way = self.way;
        let mut terms = Vec::new();
        for (word, tokens) in [("needs", &way.needs), ("unless", &way.unless)] {
            if !tokens.is_empty() {
                terms.push(format!("{word} {}", tokens.join(" + ")));
            }
        }
        let kinds = [
            (way.one_way, "one way"),
            (way.shortcut, "shortcut"),
            (way.hidden, "hidden"),
            (way.danger, "danger"),
            (way.window, "window"),
        ];
        terms.extend(kinds.iter().filter(|(is_so, _)| *is_so).map(|(_, word)| word.to_string()));
        terms.join(", ")
    }
}

/// A token's name, and what it is if the name does not say: "bar (switch)".
pub(crate) fn token_title(token: &LevelToken) -> String {
    let kind = match token.is {
        TokenKind::Key => "key",
        TokenKind::Switch => "switch",
        TokenKind::Guards => "guards",
        TokenKind::SharedKey => "shared key",
        TokenKind::Toggle => "toggle",
        TokenKind::Tool => "tool",
    };
    if token.name.contains(kind) { token.name.clone() } else { format!("{} ({kind})", token.name) }
}

/// One of some colours that are easy to tell apart, and round again.
pub(crate) fn hue(nth: usize) -> Color {
    const HUES: [u32; 9] =
        [0x68b0f0, 0xf0a050, 0x70d080, 0xe878c8, 0xe8d860, 0x60d8d0, 0xf07070, 0xa890f8, 0xb0c070];
    Color::hex(HUES[nth % HUES.len()])
}

/// The cell nearest to the middle; if it can be, one that is clear of some `marks` and of the edge.
fn heart_of(cells: &Mask, marks: &[Pos]) -> Option<Pos> {
    let count = cells.count().max(1) as i64;
    let mean = |part: fn(Pos) -> i32| {
        (cells.cells().map(|pos| i64::from(part(pos))).sum::<i64>() / count) as i32
    };
    let middle = Pos::new(mean(|pos| pos.x), mean(|pos| pos.y));
    let is_at_the_edge = |pos: Pos| !pos.around().iter().all(|&other| cells.has(other));
    let crowding = |pos: Pos| {
        let is_near = |mark: &&Pos| {
            (mark.x - pos.x).abs() < NAME.width && (mark.y - pos.y).abs() < NAME.height
        };
        marks.iter().filter(is_near).count()
    };
    cells
        .cells()
        .min_by_key(|&pos| (crowding(pos), is_at_the_edge(pos), pos.distance_squared(middle)))
}

/// The first step of the shortest walk from a way's cell into the place that it leads to.
fn heading(level: &Level, way: &LevelWay, at: Pos, [from, to]: [&PlaceOnMap; 2]) -> Pos {
    let own_cells = way.cells.iter().chain(&way.tunnel).copied();
    let window = Rect::bounding(own_cells.clone()).map_or(level.size().rect(), |own| own.grown(2));
    let window = window.within(level.size().rect());
    let mut ground = level.terrain.view(window).lacking(Traits::SOLID) - &from.cells.window(window);
    ground.extend(own_cells);
    let mut target = to.cells.window(window);
    target.remove(at);
    match ground.path(&target, &ground.like([at])).as_deref() {
        Some(&[_, next, ..]) => next - at,
        _ => {
            let steps = Pos::STEPS[..4].iter().copied();
            steps.min_by_key(|&step| (at + step).distance_squared(to.heart)).unwrap_or_default()
        }
    }
}
