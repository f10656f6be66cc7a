//! The objects that are shapes, and not pictures: sectors, machines, gates, one-ways and openers.

use super::properties::{Fields, fields};
use super::{NUMBER, ObjectLayer};
use crate::export::routes::{Gate, Opener, Routes};
use crate::grid::{Mask, Pos, Rect};
use crate::level::{ItemId, Level, Machine, MachineId, Stored, WithIds};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// The property that names the tile which a gate or an opener must lie on.
pub(super) const TILE: &str = "tile";

/// One shape, as it was exported.
#[derive(Serialize, Deserialize)]
pub(super) struct Marker {
    #[serde(rename = "group")]
    pub layer: ObjectLayer,
    pub number: usize,
    pub name: String,
    /// The cells that move with it; for a sector or a machine, the corners of its shape.
    pub cells: Vec<Pos>,
    /// The item that is taken, if that is how an opener is had.
    pub item: Option<ItemId>,
    pub properties: Fields,
}

impl Marker {
    pub fn all(level: &Level, stored: &Stored, routes: &Routes) -> Vec<Marker> {
        let mut markers = Vec::new();
        for (id, sector) in stored.sectors.iter().enumerate() {
            let place = level.plot.as_ref().and_then(|plot| plot.place_of(id)).map(|it| &it.name);
            let properties =
                json!({ "zone": sector.zone, "secret": sector.secret, "place": place });
            markers.push(Marker::new(
                ObjectLayer::Sectors,
                id,
                "",
                sector.outline.clone(),
                properties,
            ));
        }
        for (id, machine) in level.machines.with_ids() {
            markers.push(Marker::of_machine(level, id, machine));
        }
        let pieces = routes.gates.iter().flat_map(|gate| pieces(gate).map(move |it| (gate, it)));
        for (number, (gate, cells)) in pieces.enumerate() {
            markers.push(Marker::of_gate(level, number, gate, cells));
        }
        let first_number = markers.iter().filter(|it| it.layer == ObjectLayer::Gates).count();
        let one_way_cells: BTreeSet<_> = level.one_ways.iter().map(|way| way.at).collect();
        for (at, number) in one_way_cells.into_iter().zip(first_number..) {
            markers.push(Marker::of_one_way(level, number, at));
        }
        for opener in &routes.openers {
            markers.push(Marker::of_opener(level, opener));
        }
        markers
    }

    fn new(layer: ObjectLayer, number: usize, name: &str, cells: Vec<Pos>, shown: Value) -> Marker {
        let mut properties = fields(shown);
        properties.insert(NUMBER.into(), number.into());
        Marker { layer, number, name: name.into(), cells, item: None, properties }
    }

    fn of_machine(level: &Level, id: MachineId, machine: &Machine) -> Marker {
        let row = &level.content()[machine.kind];
        let bounds = bounds(machine.cells.cells());
        let corners = vec![bounds.min, bounds.end - Pos::new(1, 1)];
        let properties =
            json!({ "kind": row.site, "within": machine.parent, "extra": row.extra() });
        Marker::new(ObjectLayer::Machines, id.0, row.key(), corners, properties)
    }

    fn of_gate(level: &Level, number: usize, gate: &Gate, cells: Vec<Pos>) -> Marker {
        let name = top_tile(level, cells[0]);
        let properties = json!({
            TILE: name, "gate": gate.id, "role": gate.role, "needs": gate.needs,
            "zone": gate.zone, "machine": gate.machine,
        });
        Marker::new(ObjectLayer::Gates, number, name, cells, properties)
    }

    /// Its `passes` are pairs of offsets: from where it is entered, and where that ends.
    fn of_one_way(level: &Level, number: usize, at: Pos) -> Marker {
        let name = top_tile(level, at);
        let own = level.one_ways.iter().filter(|way| way.at == at);
        let passes: Vec<_> = own.map(|way| [way.from - at, way.to - at]).collect();
        let properties = json!({ TILE: name, "role": "one_way", "passes": passes });
        Marker::new(ObjectLayer::Gates, number, name, vec![at], properties)
    }

    fn of_opener(level: &Level, opener: &Opener) -> Marker {
        let tile = if opener.item.is_none() { Some(top_tile(level, opener.at)) } else { None };
        let properties = json!({ TILE: tile, "needs": opener.needs, "machine": opener.machine });
        let kind = json!(opener.kind);
        let name = kind.as_str().unwrap_or_default();
        let marker =
            Marker::new(ObjectLayer::Openers, opener.id.0, name, vec![opener.at], properties);
        Marker { item: opener.item, ..marker }
    }

    /// The rectangle round its cells. Its object stands at the top left corner.
    pub fn bounds(&self) -> Rect {
        bounds(self.cells.iter().copied())
    }

    /// What messages call it.
    pub fn title(&self) -> String {
        let name = if self.name.is_empty() { String::new() } else { format!(" `{}`", self.name) };
        format!("{} {}{name} at {}", self.layer.singular(), self.number, self.bounds().min)
    }
}

fn top_tile(level: &Level, pos: Pos) -> &str {
    level.content()[level.terrain.cell(pos).top()].key()
}

/// One gate may shut several ways, far apart. Each gets an object, so that it can be moved alone.
fn pieces(gate: &Gate) -> impl Iterator<Item = Vec<Pos>> + use<> {
    let cells = gate.cells.iter().copied();
    let mut left = Mask::over(bounds(cells.clone())).like(cells);
    std::iter::from_fn(move || {
        let piece = left.flood(left.first()?);
        left -= &piece;
        Some(piece.cells().collect())
    })
}

fn bounds(cells: impl Iterator<Item = Pos>) -> Rect {
    Rect::bounding(cells).unwrap_or(Rect::around(Pos::ZERO, 0))
}
