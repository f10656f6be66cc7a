//! What a designer or a seed hunter asks of many dungeons: figures, catalogues, searches and trials.

pub mod catalog;
mod html;
pub mod query;
mod sample;
pub mod search;
mod sheet;
pub mod stats;
pub mod survey;
pub mod tally;
pub mod trial;

pub use html::{gallery, page};
pub use sheet::{Sheet, inert};

use crate::content::{Content, Id, MachineKind, Mount, Part, Place};
use crate::level::Origin;
use crate::mapgen::{Cause, Reason};

/// Why a try was left out, in the words of its row.
pub fn rejection(content: &Content, origin: Origin, reason: Reason) -> String {
    match (origin, reason) {
        (Origin::Machine(machine), Reason::Part(place, cause)) => {
            let Some((name, part)) =
                place.part().and_then(|part| content[machine].parts.get_index(part))
            else {
                return cause.to_string();
            };
            match &part.hand_to {
                Some(role) => {
                    format!("part `{name}`: no `{}` machine took it, as {cause}", role.role)
                }
                None if cause == Cause::NoCell => {
                    format!("part `{name}`: {}", lack(content, machine, part))
                }
                None => format!("part `{name}`: {cause}"),
            }
        }
        (_, Reason::Door(cause)) => format!("no machine could guard its door, as {cause}"),
        (_, reason) => reason.cause().to_string(),
    }
}

/// What a part asks of its cells.
fn lack(content: &Content, machine: Id<MachineKind>, part: &Part) -> String {
    let name = |place: Place| match place.part() {
        Some(part) => content[machine].parts.get_index(part).map_or("", |(name, _)| name),
        None if place == Place::ENTRANCE => "entrance",
        None => "site",
    };
    if let Some([from, to]) = part.between {
        return format!("no path from `{}` to `{}`", name(from), name(to));
    }
    let least = part.fewest();
    let mount = if part.on == Mount::Wall { "wall" } else { "floor" };
    let mut words = vec![if least > 1 {
        format!("fewer than {least} {mount} cells")
    } else {
        format!("no {mount} cell")
    }];
    let guides = [
        ("around", part.around),
        ("near", part.near),
        ("far from", part.far_from),
        ("in view of", part.in_view_of),
    ];
    words.extend(
        guides.into_iter().filter_map(|(word, place)| Some(format!("{word} `{}`", name(place?)))),
    );
    words.extend((part.spacing.0 > 0).then(|| format!("at a spacing of {}", part.spacing.0)));
    words.extend(
        (part.clearance.0 > 0).then(|| format!("with a clearance of {}", part.clearance.0)),
    );
    words.extend((!part.corridors).then(|| "outside corridors".into()));
    words.join(" ")
}

/// "1 level", "2 levels".
pub fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
