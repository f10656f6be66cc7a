//! A whole run as a Graphviz graph: its levels, its stairs, and which tokens open which.

use super::dot::quoted;
use crate::Dungeon;
use crate::content::{Address, Content, Outline, StairsKind, Stairway};

/// Each branch is a box. A bold arrow is stairs that cannot be climbed back, a red one is shut, a dotted
/// one is a portal, and a dashed line leads from a token to each gate that needs it. No level is built.
pub fn run_dot(dungeon: &Dungeon) -> String {
    let mut graph =
        RunWriter { content: dungeon.content(), outline: dungeon.outline(), lines: Vec::new() };
    graph.lines.push("ranksep=0.25; fontname=Helvetica;".into());
    graph.lines.push(
        "node [fontname=Helvetica, shape=box, height=0.3]; edge [fontname=Helvetica];".into(),
    );
    for address in graph.outline.addresses() {
        let profile = dungeon.plan().page(address).map(|page| graph.content[page.profile].key());
        graph.add_level(address, profile.unwrap_or_default());
    }
    graph.add_branches();
    for address in graph.outline.addresses() {
        for stairway in graph.outline.stairways(graph.content, address) {
            graph.add_stairs(address, &stairway);
        }
    }
    let title = quoted(&format!("seed {}", dungeon.seed()));
    format!("digraph {title} {{\n  {}\n}}\n", graph.lines.join("\n  "))
}

struct RunWriter<'a> {
    content: &'a Content,
    outline: &'a Outline,
    lines: Vec<String>,
}

impl RunWriter<'_> {
    fn node(&self, address: Address) -> String {
        quoted(&address.text(self.content))
    }

    fn add_level(&mut self, address: Address, profile: &str) {
        let content = self.content;
        let mut label = format!("{} ({profile})", address.name(content));
        let tokens = self.outline.tokens_at(content, address);
        for &token in &tokens {
            label += &format!(", gives {}", content[token].name());
        }
        let fill = if tokens.is_empty() { "white" } else { "gold1" };
        let group = quoted(address.branch.map_or("", |branch| content[branch].key()));
        let look = format!("label={}, style=filled, fillcolor={fill}", quoted(&label));
        self.lines.push(format!("{} [{look}, group=\"of \" + {group}];", self.node(address)));
    }

    fn add_branches(&mut self) {
        for (nth, branch) in self.outline.branches().iter().enumerate() {
            let levels =
                self.outline.addresses().filter(|address| address.branch == Some(branch.id));
            let nodes: Vec<_> = levels.map(|address| self.node(address)).collect();
            let look = "style=\"rounded,filled\"; color=gray90";
            self.lines.push(format!("subgraph cluster{nth} {{ {look}; {}; }}", nodes.join("; ")));
        }
    }

    fn add_stairs(&mut self, from: Address, stairway: &Stairway) {
        let content = self.content;
        let mut ways_back = self.outline.stairways(content, stairway.to).into_iter();
        let mut look = match stairway.kind {
            StairsKind::Up => return,
            StairsKind::Portal => "style=dotted, color=purple, constraint=false".to_owned(),
            _ if ways_back.any(|way| way.kind == StairsKind::Up) => "arrowhead=none".to_owned(),
            StairsKind::Down | StairsKind::Entrance => "penwidth=3".to_owned(),
        };
        let needs: Vec<_> =
            stairway.gates.iter().map(|gate| gate.words(|token| content[token].name())).collect();
        if !needs.is_empty() {
            let label = quoted(&format!(" needs {}", needs.join(", and ")));
            look += &format!(", color=red, fontcolor=red, label={label}");
        }
        let to = self.node(stairway.to);
        self.lines.push(format!("{} -> {to} [{look}];", self.node(from)));

        let is_needed = |token| stairway.gates.iter().any(|gate| gate.needs.contains(&token));
        for giver in self.outline.addresses() {
            if self.outline.tokens_at(content, giver).into_iter().any(is_needed) {
                let look = "style=dashed, color=goldenrod, arrowsize=0.6, constraint=false";
                self.lines.push(format!("{} -> {to} [{look}];", self.node(giver)));
            }
        }
    }
}
