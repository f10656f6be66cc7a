//! A level's plot as a Graphviz graph: zones, gates, openers and machines.

use super::routes::{Gate, Routes};
use crate::grid::{Pos, Rect};
use crate::level::{Level, ZoneId};
use crate::proof::Fault;
use std::collections::BTreeSet;
use std::fmt::Display;

/// Zones are boxes, and hold their openers and machines. An arrow leads from an opener to its gate,
/// from a zone through a gate to the next, and from a machine to those that it sent for.
pub fn dot(level: &Level) -> Result<String, Fault> {
    let (content, Routes { gates, openers }) = (level.content(), level.routes()?);
    let mut graph = Graph { level, nodes: Vec::new(), edges: BTreeSet::new() };
    graph.add(Some(level.up), "up", "house", &graph.tile(level.up));
    if let Some(down) = level.down {
        graph.add(Some(down), "down", "invhouse", &graph.tile(down));
    }
    for opener in &openers {
        let (id, item) =
            (format!("opener{}", opener.id), level.items.iter().find(|item| item.at == opener.at));
        let label = item.map_or_else(|| graph.tile(opener.at), |item| item.goods.name(content));
        graph.add(Some(opener.from), &id, "ellipse", &label);
        graph.link("machine", opener.machine, &id, "style=dotted");
        graph.link("opener", &opener.needs, &id, "style=dashed");
    }
    for (id, machine) in level.machines.iter().enumerate() {
        let (id, at) = (format!("machine{id}"), machine.cells.first().unwrap_or(level.up));
        graph.add(Some(at), &id, "component", content[machine.kind].key());
        graph.link("machine", machine.parent, &id, "style=dotted");
    }
    gates.iter().for_each(|gate| graph.add_gate(gate));
    Ok(graph.text())
}

struct Graph<'a> {
    level: &'a Level,
    /// Each with the zone that holds it, if one does.
    nodes: Vec<(Option<ZoneId>, String)>,
    edges: BTreeSet<String>,
}

impl Graph<'_> {
    fn tile(&self, pos: Pos) -> String {
        self.level.content()[self.level.terrain.cell(pos).top()].name()
    }

    /// Adds a node, in the zone that is nearest to `at`.
    fn add(&mut self, at: Option<Pos>, id: &str, shape: &str, label: &str) {
        let zone = |pos| {
            let mut near = (0..self.level.size().width).flat_map(|radius| Rect::ring(pos, radius));
            near.find_map(|pos| self.level.zone_at(pos)).unwrap_or_default()
        };
        self.nodes.push((at.map(zone), node(id, shape, label)));
    }

    /// Adds an arrow to one node from each of some others, all of one `kind`.
    fn link(
        &mut self,
        kind: &str,
        from: impl IntoIterator<Item = impl Display>,
        to: &str,
        style: &str,
    ) {
        self.edges.extend(from.into_iter().map(|from| format!("{kind}{from} -> {to} [{style}];")));
    }

    fn add_gate(&mut self, gate: &Gate) {
        let (id, at) = (format!("gate{}", gate.id), gate.cells[0]);
        self.add(gate.zone.is_none().then_some(at), &id, "octagon", &self.tile(at));
        self.link("opener", &gate.needs, &id, "style=dashed");
        if let Some(own) = gate.zone {
            let beside = gate.cells.iter().flat_map(|pos| pos.beside());
            let sides = beside.filter_map(|pos| self.level.zone_at(pos));
            let earlier: Vec<_> = sides.filter(|&side| side < own).collect();
            self.link("zone", &earlier, &id, "penwidth=2");
            self.link("gate", [&gate.id], &format!("zone{own}"), "penwidth=2");
        }
    }

    fn text(&self) -> String {
        let title = quoted(&format!("seed {}, depth {}", self.level.seed, self.level.depth));
        let within = |zone| self.nodes.iter().filter(move |it| it.0 == zone).map(|it| &it.1);
        let mut lines = vec![format!("digraph {title} {{"), "  rankdir=LR;".into()];
        let last = self.level.locks.iter().filter_map(|lock| lock.zone).max().unwrap_or_default();
        for own in (0..=last.0).map(ZoneId) {
            lines.push(format!("  subgraph cluster{own} {{"));
            lines.push(format!(
                "    {}",
                node(&format!("zone{own}"), "box", &format!("zone {own}"))
            ));
            lines.extend(within(Some(own)).map(|node| format!("    {node}")));
            lines.push("  }".into());
        }
        lines.extend(within(None).chain(&self.edges).map(|line| format!("  {line}")));
        lines.join("\n") + "\n}\n"
    }
}

fn node(id: &str, shape: &str, label: &str) -> String {
    format!("{id} [shape={shape}, label={}];", quoted(label))
}

/// Text as a DOT string, in which nothing is read as markup.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
}
