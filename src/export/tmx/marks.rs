//! The objects that are shapes: sectors, machines, gates and openers.

use super::properties::{Fields, fields};
use super::{Group, NUMBER};
use crate::export::routes::{Routes, routes};
use crate::grid::{Mask, Pos, Rect};
use crate::level::{Level, Stored};
use crate::reach::Solution;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// The property that names the tile which a gate or an opener must lie on.
pub(super) const TILE: &str = "tile";

/// One shape, as it was exported.
#[derive(Serialize, Deserialize)]
pub(super) struct Mark {
    pub group: Group,
    pub number: usize,
    pub name: String,
    /// The cells that move with it; for a sector or a machine, the corners of its shape.
    pub cells: Vec<Pos>,
    /// The item that is taken, if that is how an opener is had.
    pub item: Option<usize>,
    pub properties: Fields,
}

impl Mark {
    pub fn all(level: &Level, stored: &Stored, solution: &Solution) -> Vec<Mark> {
        let (content, Routes { gates, openers }) = (level.content(), routes(level, solution));
        let tile = |pos| content[level.terrain.cell(pos).top()].key();
        let mark = |group, number, name: &str, cells, properties| {
            let mut properties = fields(properties);
            properties.insert(NUMBER.into(), json!(number));
            Mark { group, number, name: name.into(), cells, item: None, properties }
        };
        let sectors = stored.sectors.iter().enumerate().map(|(id, sector)| {
            let properties = json!({ "zone": sector.zone, "secret": sector.secret });
            mark(Group::Sectors, id, "", sector.outline.clone(), properties)
        });
        let machines = level.machines.iter().enumerate().map(|(id, machine)| {
            let (row, bounds) = (&content[machine.kind], bounds(machine.cells.cells()));
            let properties =
                json!({ "kind": row.site, "within": machine.parent, "extra": row.extra() });
            let corners = vec![bounds.min, bounds.end - Pos::new(1, 1)];
            mark(Group::Machines, id, row.key(), corners, properties)
        });
        let pieces = gates.iter().flat_map(|gate| pieces(&gate.cells).map(move |it| (gate, it)));
        let gates = pieces.enumerate().map(|(number, (gate, cells))| {
            let name = tile(cells[0]);
            let properties = json!({
                TILE: name, "gate": gate.id, "role": gate.role, "needs": gate.needs,
                "zone": gate.zone, "machine": gate.machine,
            });
            mark(Group::Gates, number, name, cells, properties)
        });
        let openers = openers.iter().map(|opener| {
            let properties = json!({
                TILE: opener.item.is_none().then(|| tile(opener.at)),
                "needs": opener.needs, "machine": opener.machine,
            });
            let kind = json!(opener.kind);
            let kind = kind.as_str().unwrap_or_default();
            let mark = mark(Group::Openers, opener.id.0, kind, vec![opener.at], properties);
            Mark { item: opener.item.map(|item| item.0), ..mark }
        });
        sectors.chain(machines).chain(gates).chain(openers).collect()
    }

    /// The rectangle round its cells. Its object stands at the top left corner.
    pub fn frame(&self) -> Rect {
        bounds(self.cells.iter().copied())
    }

    /// What messages call it.
    pub fn title(&self) -> String {
        let name = if self.name.is_empty() { String::new() } else { format!(" `{}`", self.name) };
        format!("{} {}{name} at {}", self.group.singular(), self.number, self.frame().min)
    }
}

/// One gate may shut several ways, far apart. Each gets an object, so that it can be moved alone.
fn pieces(cells: &[Pos]) -> impl Iterator<Item = Vec<Pos>> + use<> {
    let mut left = Mask::over(bounds(cells.iter().copied())).like(cells.iter().copied());
    std::iter::from_fn(move || {
        let piece = left.flood(left.first()?);
        left -= &piece;
        Some(piece.cells().collect())
    })
}

fn bounds(cells: impl Iterator<Item = Pos>) -> Rect {
    Rect::bounding(cells).unwrap_or(Rect::around(Pos::ZERO, 0))
}
