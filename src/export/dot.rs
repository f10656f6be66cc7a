//! A level's plot as a Graphviz graph: zones, gates, openers and machines.

use super::routes::routes;
use crate::grid::Pos;
use crate::level::Level;
use crate::proof::{self, Fault};
use std::collections::BTreeSet;

/// Zones are boxes, and hold their openers and machines. An arrow leads from an opener to its gate,
/// from a zone through a gate to the next, and from a machine to those that it sent for.
pub fn dot(level: &Level) -> Result<String, Fault> {
    let (content, solution) = (level.content(), proof::solve(level)?);
    let (gates, openers) = routes(level, &solution);
    let zone = |pos: Pos| {
        let mut near =
            (0..level.size().width).flat_map(|radius| crate::grid::Rect::ring(pos, radius));
        near.find_map(|pos| level.zone_at(pos)).unwrap_or(0)
    };
    let tile = |pos: Pos| content[level.terrain.cell(pos).top()].name();
    let node = |id: String, shape: &str, label: &str| {
        format!("{id} [shape={shape}, label={}];", quoted(label))
    };

    let mut inside: Vec<(usize, String)> =
        vec![(zone(level.up), node("up".into(), "house", &tile(level.up)))];
    inside
        .extend(level.down.map(|down| (zone(down), node("down".into(), "invhouse", &tile(down)))));
    let mut edges = BTreeSet::new();
    for opener in &openers {
        let item = level
            .items
            .iter()
            .find(|item| item.at == opener.at)
            .map(|item| item.goods.name(content));
        inside.push((
            zone(opener.from),
            node(
                format!("opener{}", opener.id),
                "ellipse",
                &item.unwrap_or_else(|| tile(opener.at)),
            ),
        ));
        edges.extend(
            opener
                .machine
                .map(|machine| format!("machine{machine} -> opener{} [style=dotted];", opener.id)),
        );
        edges.extend(
            opener
                .needs
                .iter()
                .map(|need| format!("opener{need} -> opener{} [style=dashed];", opener.id)),
        );
    }
    for (id, machine) in level.machines.iter().enumerate() {
        let at = machine.cells.first().unwrap_or(level.up);
        inside.push((
            zone(at),
            node(format!("machine{id}"), "component", content[machine.kind].key()),
        ));
        edges.extend(
            machine.parent.map(|parent| format!("machine{parent} -> machine{id} [style=dotted];")),
        );
    }
    let mut outside = Vec::new();
    for gate in &gates {
        let name = node(format!("gate{}", gate.id), "octagon", &tile(gate.cells[0]));
        edges.extend(
            gate.needs
                .iter()
                .map(|need| format!("opener{need} -> gate{} [style=dashed];", gate.id)),
        );
        let sides: BTreeSet<_> = gate
            .cells
            .iter()
            .flat_map(|pos| pos.beside())
            .filter_map(|pos| level.zone_at(pos))
            .collect();
        match gate.zone {
            Some(own) => {
                outside.push(name);
                edges.insert(format!("gate{} -> zone{own} [penwidth=2];", gate.id));
                edges.extend(
                    sides
                        .iter()
                        .filter(|&&side| side < own)
                        .map(|side| format!("zone{side} -> gate{} [penwidth=2];", gate.id)),
                );
            }
            None => inside.push((zone(gate.cells[0]), name)),
        }
    }

    let mut lines = vec![
        format!("digraph {} {{", quoted(&format!("seed {}, depth {}", level.seed, level.depth))),
        "  rankdir=LR;".into(),
    ];
    for own in 0..=level.locks.iter().filter_map(|lock| lock.zone).max().unwrap_or(0) {
        lines.push(format!("  subgraph cluster{own} {{"));
        lines.push(format!("    {}", node(format!("zone{own}"), "box", &format!("zone {own}"))));
        lines.extend(
            inside.iter().filter(|(zone, _)| *zone == own).map(|(_, node)| format!("    {node}")),
        );
        lines.push("  }".into());
    }
    lines.extend(outside.into_iter().chain(edges).map(|line| format!("  {line}")));
    Ok(lines.join("\n") + "\n}\n")
}

/// Text as a DOT string, in which nothing is read as markup.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
}
