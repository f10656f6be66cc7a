//! Profiles that are one whole level: a drawing, or a file.
//!
//! A profile's drawing is built, wired and proved as a machine. So before any row is read, its `map`,
//! `parts`, `rules` and `shuffle` are moved into a machine's row, which the profile then names.

use super::legend::Fates;
use super::syntax::{Field, Fields, Node, Value};
use super::tree::{RawRow, RawTable};
use super::*;
use crate::grid::{Pos, Rect, Size};

/// The fields that are moved.
const OF_THE_MACHINE: [&str; 4] = ["map", "parts", "rules", "shuffle"];
/// The plan needs a map of this size to put its spots for stairs in.
pub(super) const SMALLEST_LEVEL: Size = Size::new(5, 5);
/// The role of such machines, for which nothing asks.
const ROLE: &str = "level";

/// The name of the machine that holds a profile's drawing.
pub(super) fn machine_name(profile: &str) -> String {
    format!("{profile}_map")
}

/// Takes the drawing out of each profile that has one, and gives the machines that they become. One
/// whose name `is_taken` stays, to be reported.
pub(super) fn lift_drawings<'a>(
    profiles: &mut RawTable<'a>,
    is_taken: impl Fn(&str) -> bool,
) -> RawTable<'a> {
    let mut machines = RawTable::new();
    for (profile, row) in profiles.iter_mut().filter(|(_, row)| row.fields.get("map").is_some()) {
        let name = machine_name(profile);
        if is_taken(&name) {
            continue;
        }
        let text_field = |key: &'static str, text: String| {
            let node =
                Node { span: row.span.clone(), value: Value::Text(text.into()), in_braces: false };
            Field { key: key.into(), span: row.span.clone(), node }
        };
        let mut fields = vec![text_field("role", ROLE.into())];
        let link = text_field("drawing", name.clone());
        fields.extend(row.fields.0.iter().find(|field| field.key == "depth").cloned());
        fields.extend(row.fields.0.extract_if(.., |field| OF_THE_MACHINE.contains(&&*field.key)));
        row.fields.merge(Fields(vec![link]));
        let machine = RawRow {
            span: row.span.clone(),
            fields: Fields(fields),
            models: row.models,
            ..RawRow::default()
        };
        machines.insert(name, machine);
    }
    machines
}

impl Tables {
    /// Tells each profile's drawing whose it is, and takes from such profiles the stages that they do
    /// not list.
    pub(super) fn link_whole_levels(&mut self) {
        let whole = self.profiles.iter().filter(|(_, profile)| profile.is_whole_level());
        for id in Vec::from_iter(whole.map(|(id, _)| id)) {
            let profile = self.profiles.row_mut(id);
            profile.loops = None;
            profile.symmetry = None;
            profile.outside = None;
            if !profile.runs(LaterStage::Lakes) {
                profile.lakes = None;
                profile.bridges = None;
            }
            if !profile.runs(LaterStage::Scenario) {
                profile.scenario = None;
            }
            if !profile.runs(LaterStage::Monsters) {
                profile.monsters = None;
            }
            if let Some(scenario) = &mut profile.scenario {
                scenario.exit_switch = false;
            }
            if let Some(machine) = profile.drawing {
                self.machines.row_mut(machine).level_of = Some(id);
            }
        }
    }

    /// Gives each drawn profile the size of its drawing.
    pub(super) fn size_drawn_levels(&mut self) {
        let drawn = self.profiles.iter().filter_map(|(id, profile)| Some((id, profile.drawing?)));
        for (id, machine) in Vec::from_iter(drawn) {
            let size = self[machine].frame().map(Rect::size);
            self.profiles.row_mut(id).size = size;
        }
    }
}

impl MachineKind {
    /// The map of a level that is this drawing, counted from the drawing's corner. It has a further
    /// border of wall if the drawing's own could be passed.
    pub(crate) fn frame(&self) -> Option<Rect> {
        let map = self.map.as_ref()?;
        let whole = map.size().rect();
        let needs_backing = |(pos, mark): (Pos, Mark)| {
            let is_wall = mark == Mark::JOIN;
            let is_solid_for_good = self.legend.fates(mark) == Fates::WALL && !mark.is_stairs();
            !is_wall && !is_solid_for_good && !whole.grown(-1).contains(pos)
        };
        let frame = if map.cells().any(needs_backing) { whole.grown(1) } else { whole };
        Some(frame.joined(Rect::new(frame.min, SMALLEST_LEVEL)))
    }
}
