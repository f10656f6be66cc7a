//! A level as a Graphviz graph, with each node pinned where it lies on the map.

use super::plot_map::{PlotMap, WayOnMap, token_title};
use super::routes::{Gate, Opener};
use crate::content::{Color, Traits, printable};
use crate::grid::{Mask, Pos, Size};
use crate::level::{Exit, Level, Machine, MachineId, WithIds};
use crate::proof::Fault;

/// The size of a cell, in points.
const CELL: Size = Size::new(14, 22);
const PAPER: Color = Color::hex(0xffffff);
const FLOOR: Color = Color::hex(0xe6e4ea);

/// From a machine to what it made, or sent for.
const OWNS: &str = "style=dotted, color=gray50, arrowsize=0.5";
/// From an opener to what needs it.
const IS_NEEDED: &str = "style=dashed, color=goldenrod, arrowsize=0.6";
const SMALL_MARK: &str = "label=\"\", width=0.14, height=0.14, style=filled";
const SMALL_TEXT: &str = "fontsize=11, height=0.2, margin=\"0.04,0.02\"";

/// The floor is the background, with a colour for each place of the plot. A bold line leads along
/// each way, a dashed one from an opener to its gate, and a dotted one from a machine to what it made.
pub fn dot(level: &Level) -> Result<String, Fault> {
    let routes = level.routes()?;
    let plot = PlotMap::of(level);
    let mut graph = DotWriter { level, lines: Vec::new() };
    graph.add_heading(plot.as_ref());
    for (id, machine) in level.machines.with_ids() {
        graph.add_machine(id, machine);
    }
    for gate in &routes.gates {
        graph.add_gate(gate);
    }
    for opener in &routes.openers {
        graph.add_opener(opener);
    }
    graph.add_stairs("up", "house", level.up);
    if let Some(down) = level.down {
        graph.add_stairs("down", "invhouse", down);
    }
    for (nth, stairs) in level.links.side_stairs.iter().enumerate() {
        graph.add_stairs(&format!("side{nth}"), "invhouse", stairs.at);
    }
    if let Some(plot) = &plot {
        graph.add_plot(plot);
    }
    let title =
        quoted(&format!("seed {}, depth {}", level.seed, level.address().text(level.content())));
    Ok(format!("digraph {title} {{\n  {}\n}}\n", graph.lines.join("\n  ")))
}

struct DotWriter<'a> {
    level: &'a Level,
    lines: Vec<String>,
}

impl DotWriter<'_> {
    fn add_heading(&mut self, plot: Option<&PlotMap>) {
        let mut background = self.painted(&self.level.terrain.lacking(Traits::SOLID), FLOOR);
        for place in plot.iter().flat_map(|plot| &plot.places) {
            background += &self.painted(&place.cells, PAPER.toward(place.color, 45));
        }
        let name = plot.map_or("", |plot| &plot.plot.name);
        self.lines.extend([
            "layout=nop2; outputorder=edgesfirst;".into(),
            format!("label={}; fontname=Helvetica; fontsize=20;", quoted(name)),
            // Graphviz limits the length of one string, and joins those with a `+` between them.
            format!("_background=\"{}\";", background.trim_end().replace('\n', "\"\n    + \"")),
            "node [fontname=Helvetica];".into(),
        ]);
        let Size { width, height } = self.level.size();
        self.add_node("top_left", Pos::ZERO, "shape=point, style=invis");
        self.add_node("bottom_right", Pos::new(width - 1, height - 1), "shape=point, style=invis");
    }

    /// Drawing orders that fill some cells, with a line for each run of them.
    fn painted(&self, cells: &Mask, color: Color) -> String {
        let mut orders = format!("c 7 -{color} C 7 -{color} \n");
        for run in cells.list().chunk_by(|left, right| *right == *left + Pos::new(1, 0)) {
            let left = run[0].x * CELL.width;
            let right = left + run.len() as i32 * CELL.width;
            let top = (self.level.size().height - run[0].y) * CELL.height;
            let bottom = top - CELL.height;
            orders +=
                &format!("P 4 {left} {top} {right} {top} {right} {bottom} {left} {bottom} \n");
        }
        orders
    }

    fn add_plot(&mut self, plot: &PlotMap) {
        for (nth, way) in plot.ways.iter().enumerate() {
            self.add_way(&format!("way{nth}"), way);
        }
        for (nth, token) in plot.plot.tokens.iter().enumerate() {
            let label = quoted(&token_title(token));
            let look = format!("shape=box, style=\"rounded,filled\", fillcolor=gold, {SMALL_TEXT}");
            self.add_node(
                &format!("token{nth}"),
                token.at + Pos::new(0, -1),
                &format!("{look}, label={label}"),
            );
        }
        for (nth, place) in plot.places.iter().enumerate() {
            let look = format!("style=filled, fillcolor=\"{}\", fontsize=16", place.color);
            self.add_node(
                &format!("place{nth}"),
                place.heart,
                &format!("{look}, label={}", quoted(place.name)),
            );
        }
    }

    fn add_way(&mut self, name: &str, way: &WayOnMap) {
        let terms = way.terms();
        let look = if terms.is_empty() {
            "shape=point".into()
        } else {
            format!(
                "shape=box, style=filled, fillcolor=white, {SMALL_TEXT}, label={}",
                quoted(&terms)
            )
        };
        self.add_node(name, way.at, &look);
        let line = if way.way.window || way.way.hidden { "dashed" } else { "solid" };
        let head = if way.is_directed() { "normal" } else { "none" };
        let side = match way.heading {
            Pos { x: 1, .. } => "e",
            Pos { x: -1, .. } => "w",
            Pos { y: -1, .. } => "n",
            _ => "s",
        };
        let [from, to] = way.ends;
        let style = format!("penwidth=2, style={line}");
        self.add_edge(&format!("place{from}"), name, &format!("{style}, arrowhead=none"));
        self.add_edge(
            name,
            &format!("place{to}"),
            &format!("{style}, arrowhead={head}, tailport={side}"),
        );
    }

    fn add_stairs(&mut self, name: &str, shape: &str, at: Pos) {
        let mut label = self.tile_name(at);
        if let Some(exit) = self.level.exit_at(at).filter(Exit::is_remarkable) {
            label = format!("{label} {}", exit.words(self.level.content()));
        }
        let label = quoted(&label);
        self.add_node(
            name,
            at,
            &format!("shape={shape}, label={label}, style=filled, fillcolor=white, {SMALL_TEXT}"),
        );
    }

    fn add_machine(&mut self, id: MachineId, machine: &Machine) {
        let name = format!("machine{id}");
        let at = machine.cells.bounds().map_or(self.level.up, |bounds| bounds.center());
        let label = quoted(self.level.content()[machine.kind].key());
        self.add_node(
            &name,
            at,
            &format!("shape=plain, fontsize=10, fontcolor=gray30, label={label}"),
        );
        if let Some(parent) = machine.parent {
            self.add_edge(&format!("machine{parent}"), &name, OWNS);
        }
    }

    fn add_gate(&mut self, gate: &Gate) {
        let name = format!("gate{}", gate.id);
        let Some(&at) = gate.cells.first() else { return };
        let tooltip = quoted(&self.tile_name(at));
        self.add_node(
            &name,
            at,
            &format!("shape=square, {SMALL_MARK}, fillcolor=firebrick, tooltip={tooltip}"),
        );
        for needed in &gate.needs {
            self.add_edge(&format!("opener{needed}"), &name, IS_NEEDED);
        }
    }

    fn add_opener(&mut self, opener: &Opener) {
        let name = format!("opener{}", opener.id);
        let tooltip = quoted(&match opener.item {
            Some(item) => self.level.items[item].goods.name(self.level.content()),
            None => self.tile_name(opener.at),
        });
        self.add_node(
            &name,
            opener.at,
            &format!("shape=circle, {SMALL_MARK}, fillcolor=gold, tooltip={tooltip}"),
        );
        if let Some(machine) = opener.machine {
            self.add_edge(&format!("machine{machine}"), &name, OWNS);
        }
        for needed in &opener.needs {
            self.add_edge(&format!("opener{needed}"), &name, IS_NEEDED);
        }
    }

    /// Graphviz counts rows from the bottom.
    fn add_node(&mut self, name: &str, at: Pos, look: &str) {
        let x = at.x * CELL.width + CELL.width / 2;
        let y = (self.level.size().height - at.y) * CELL.height - CELL.height / 2;
        self.lines.push(format!("{name} [{look}, pos=\"{x},{y}\"];"));
    }

    fn add_edge(&mut self, from: &str, to: &str, style: &str) {
        self.lines.push(format!("{from} -> {to} [{style}];"));
    }

    fn tile_name(&self, pos: Pos) -> String {
        self.level.content()[self.level.terrain.cell(pos).top()].name()
    }
}

/// Text as a DOT string, in which nothing is read as markup.
pub(super) fn quoted(text: &str) -> String {
    let text = printable(text);
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
}
