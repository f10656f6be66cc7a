//! Why a try was left out, in words.

use super::{Cause, Reason};
use crate::content::{Content, MachineKind, Mount, Part, Place};
use crate::level::Origin;

/// Why a try was left out, in the words of its row.
pub fn describe_rejection(content: &Content, origin: Origin, reason: Reason) -> String {
    match (origin, reason) {
        (Origin::Machine(machine), Reason::Part(place, cause)) => {
            part_rejection(&content[machine], place, cause)
        }
        (Origin::Plot(plot), Reason::Way(way, cause)) => {
            let plot = &content[plot];
            let [from, to] = [plot[way].from, plot[way].to].map(|end| &plot[end].name);
            format!("the way from `{from}` to `{to}`: {cause}")
        }
        (Origin::Plot(plot), Reason::Place(place, cause)) => {
            let place = &content[plot][place];
            match (&place.machine, cause) {
                (Some(call), Cause::Unsolved(_)) => {
                    format!("place `{}`: in its `{}` machine, {cause}", place.name, call.role)
                }
                _ => format!("place `{}`: {cause}", place.name),
            }
        }
        (_, Reason::Door(cause)) => format!("no machine could guard its door, as {cause}"),
        (_, reason) => reason.cause().to_string(),
    }
}

fn part_rejection(machine: &MachineKind, place: Place, cause: Cause) -> String {
    let Some((name, part)) = place.part().and_then(|nth| machine.parts.get_index(nth)) else {
        return cause.to_string();
    };
    let why = if let Some(role) = &part.hand_to {
        format!("no `{}` machine took it, as {cause}", role.role)
    } else if cause == Cause::NoCell {
        missing_cells(machine, part)
    } else {
        cause.to_string()
    };
    format!("part `{name}`: {why}")
}

/// The cells that a part asks for, as what was not found: "no wall cell near `prize`".
fn missing_cells(machine: &MachineKind, part: &Part) -> String {
    if let Some([from, to]) = part.between {
        let [from, to] = [from, to].map(|place| place_name(machine, place));
        return format!("no path from `{from}` to `{to}`");
    }
    let mount = if part.on == Mount::Wall { "wall" } else { "floor" };
    let mut text = match part.fewest() {
        ..=1 => format!("no {mount} cell"),
        least => format!("fewer than {least} {mount} cells"),
    };
    for (relation, place) in [
        ("around", part.around),
        ("near", part.near),
        ("far from", part.far_from),
        ("in view of", part.in_view_of),
    ] {
        if let Some(place) = place {
            text += &format!(" {relation} `{}`", place_name(machine, place));
        }
    }
    if part.spacing.0 > 0 {
        text += &format!(" at a spacing of {}", part.spacing.0);
    }
    if part.clearance.0 > 0 {
        text += &format!(" with a clearance of {}", part.clearance.0);
    }
    if !part.corridors {
        text += " outside corridors";
    }
    text
}

fn place_name(machine: &MachineKind, place: Place) -> &str {
    match place.part() {
        Some(nth) => machine.parts.get_index(nth).map_or("", |(name, _)| name),
        None if place == Place::ENTRANCE => "entrance",
        None => "site",
    }
}
