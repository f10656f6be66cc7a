//! A level's plot as a Graphviz graph: zones, gates, openers and machines.

use super::routes::{Gate, Opener};
use crate::grid::{Pos, Rect};
use crate::level::{Level, Machine, MachineId, WithIds, ZoneId};
use crate::proof::Fault;
use std::collections::BTreeSet;

/// From a machine to what it made, or sent for.
const OWNS: &str = "style=dotted";
/// From an opener to what needs it.
const IS_NEEDED: &str = "style=dashed";
/// From a zone through a gate to the next.
const LEADS: &str = "penwidth=2";

/// Zones are boxes, and hold their openers and machines. An arrow leads from an opener to its gate,
/// from a zone through a gate to the next, and from a machine to those that it sent for.
pub fn dot(level: &Level) -> Result<String, Fault> {
    let routes = level.routes()?;
    let mut graph = DotWriter { level, nodes: Vec::new(), edges: BTreeSet::new() };
    graph.add_node(level.up, node("up", "house", &graph.tile_name(level.up)));
    if let Some(down) = level.down {
        graph.add_node(down, node("down", "invhouse", &graph.tile_name(down)));
    }
    for opener in &routes.openers {
        graph.add_opener(opener);
    }
    for (id, machine) in level.machines.with_ids() {
        graph.add_machine(id, machine);
    }
    for gate in &routes.gates {
        graph.add_gate(gate);
    }
    Ok(graph.text())
}

struct DotWriter<'a> {
    level: &'a Level,
    /// Each with the zone that holds it, if one does.
    nodes: Vec<(Option<ZoneId>, String)>,
    edges: BTreeSet<String>,
}

impl DotWriter<'_> {
    fn add_opener(&mut self, opener: &Opener) {
        let name = format!("opener{}", opener.id);
        let label = match self.level.items.iter().find(|item| item.at == opener.at) {
            Some(item) => item.goods.name(self.level.content()),
            None => self.tile_name(opener.at),
        };
        self.add_node(opener.from, node(&name, "ellipse", &label));
        if let Some(machine) = opener.machine {
            self.add_edge(&format!("machine{machine}"), &name, OWNS);
        }
        for needed in &opener.needs {
            self.add_edge(&format!("opener{needed}"), &name, IS_NEEDED);
        }
    }

    fn add_machine(&mut self, id: MachineId, machine: &Machine) {
        let name = format!("machine{id}");
        let at = machine.cells.first().unwrap_or(self.level.up);
        self.add_node(at, node(&name, "component", self.level.content()[machine.kind].key()));
        if let Some(parent) = machine.parent {
            self.add_edge(&format!("machine{parent}"), &name, OWNS);
        }
    }

    fn add_gate(&mut self, gate: &Gate) {
        let name = format!("gate{}", gate.id);
        let node = node(&name, "octagon", &self.tile_name(gate.cells[0]));
        for needed in &gate.needs {
            self.add_edge(&format!("opener{needed}"), &name, IS_NEEDED);
        }
        let Some(shut) = gate.zone else {
            self.add_node(gate.cells[0], node);
            return;
        };
        self.nodes.push((None, node));
        self.add_edge(&name, &format!("zone{shut}"), LEADS);
        for pos in gate.cells.iter().flat_map(|pos| pos.beside()) {
            if let Some(side) = self.level.zone_at(pos)
                && side < shut
            {
                self.add_edge(&format!("zone{side}"), &name, LEADS);
            }
        }
    }

    /// Adds a node in the zone that is nearest to `at`.
    fn add_node(&mut self, at: Pos, node: String) {
        let mut outward = (0..self.level.size().width).flat_map(|radius| Rect::ring(at, radius));
        let zone = self
            .level
            .sectors
            .as_ref()
            .and_then(|_| outward.find_map(|pos| self.level.zone_at(pos)));
        self.nodes.push((Some(zone.unwrap_or_default()), node));
    }

    fn add_edge(&mut self, from: &str, to: &str, style: &str) {
        self.edges.insert(format!("{from} -> {to} [{style}];"));
    }

    fn tile_name(&self, pos: Pos) -> String {
        self.level.content()[self.level.terrain.cell(pos).top()].name()
    }

    fn nodes_in(&self, zone: Option<ZoneId>) -> impl Iterator<Item = &String> {
        self.nodes.iter().filter(move |(own, _)| *own == zone).map(|(_, node)| node)
    }

    fn text(&self) -> String {
        let title = quoted(&format!("seed {}, depth {}", self.level.seed, self.level.depth));
        let mut lines = vec![format!("digraph {title} {{"), "  rankdir=LR;".into()];
        let last = self.level.locks.iter().filter_map(|lock| lock.zone).max().unwrap_or_default();
        for zone in (0..=last.0).map(ZoneId) {
            let own_node = node(&format!("zone{zone}"), "box", &format!("zone {zone}"));
            lines.push(format!("  subgraph cluster{zone} {{"));
            lines.push(format!("    {own_node}"));
            lines.extend(self.nodes_in(Some(zone)).map(|node| format!("    {node}")));
            lines.push("  }".into());
        }
        lines.extend(self.nodes_in(None).chain(&self.edges).map(|line| format!("  {line}")));
        lines.join("\n") + "\n}\n"
    }
}

fn node(name: &str, shape: &str, label: &str) -> String {
    format!("{name} [shape={shape}, label={}];", quoted(label))
}

/// Text as a DOT string, in which nothing is read as markup.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
}
