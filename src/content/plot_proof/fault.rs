//! Why a plot is unsound, in words.

use super::{MOST_STATES, PlaceSet, PlotMove};
use crate::content::{InputError, PlaceId, PlotKind, WayId};
use crate::search::TooManyStates;

/// Why a plot is refused.
#[derive(Debug)]
pub(in crate::content) enum PlotFault {
    /// No order of play leads to some of its places.
    OutOfReach { reached: PlaceSet },
    /// After some moves, no sure way leads to the stairs in `lost`.
    DeadEnd { moves: Vec<PlotMove>, lost: PlaceId },
    /// No order of play spends a shared key on a way's door.
    NeverUnlocked(WayId),
    /// The search met its bound.
    TooManyStates,
}

impl From<TooManyStates> for PlotFault {
    fn from(_: TooManyStates) -> PlotFault {
        PlotFault::TooManyStates
    }
}

impl PlotFault {
    /// Whether it shows with no teleport or fall.
    pub(super) fn is_met_on_foot(&self) -> bool {
        let is_turning_up = |made: &PlotMove| matches!(made, PlotMove::TurnUp(_));
        !matches!(self, PlotFault::DeadEnd { moves, .. } if moves.iter().any(is_turning_up))
    }

    /// The cause and the mend, with the way that is most to blame.
    pub fn explain(&self, plot: &PlotKind) -> (InputError, Option<WayId>) {
        match self {
            PlotFault::OutOfReach { reached } => explain_out_of_reach(plot, *reached),
            PlotFault::DeadEnd { moves, lost } => explain_dead_end(plot, moves, *lost),
            PlotFault::NeverUnlocked(way) => {
                let key = shared_key_of(plot, *way);
                let cause = format!(
                    "the door from `{}` to `{}` can never be unlocked: by the time that it could be, no `{key}` is left",
                    plot[plot[*way].from].name, plot[plot[*way].to].name
                );
                (
                    InputError::new(cause, format!("give one more `{key}`, or take the door out")),
                    Some(*way),
                )
            }
            PlotFault::TooManyStates => {
                let cause = format!("its proof would take over {MOST_STATES} states");
                let mend = "use fewer tokens, or put them behind one another's gates";
                (InputError::new(cause, mend), None)
            }
        }
    }
}

/// Speaks of a way from a place that is reached to one that is not, if there is any.
fn explain_out_of_reach(plot: &PlotKind, reached: PlaceSet) -> (InputError, Option<WayId>) {
    let mut borders: Vec<_> = plot.ways_with_ids().collect();
    borders.retain(|(_, way)| !way.window && reached.has(way.from) != reached.has(way.to));
    // A way that no token shuts is the likelier mistake: it may point the wrong way, or be misspelt.
    borders.sort_by_key(|(_, way)| way.is_gated());
    let Some(&(id, way)) = borders.first() else { return explain_island(plot, reached) };

    let lost = if reached.has(way.to) { way.from } else { way.to };
    let name = &plot[lost].name;
    let out_of_reach = way.tokens().find_map(|token| {
        let mut givers = plot.givers(token);
        let giver = givers.clone().next().filter(|_| givers.all(|giver| !reached.has(giver)))?;
        Some((&plot[token].name, &plot[giver].name))
    });
    let (why, mend) = if lost == way.from && (way.one_way || way.shortcut) {
        let why = format!("its way to `{}` opens only from inside", plot[way.to].name);
        (why, misspelling(plot, lost).unwrap_or(format!("add a way that leads into `{name}`")))
    } else if let Some((token, giver)) = out_of_reach {
        let why = format!("the way there needs `{token}`, which is out of reach in `{giver}`");
        (why, format!("give `{token}` in a place before its gate"))
    } else {
        let why = "the way there never has all that it needs at once".to_owned();
        (why, "give another key, or have the way need less".to_owned())
    };
    (InputError::new(format!("`{name}` can never be reached: {why}"), mend), Some(id))
}

fn explain_island(plot: &PlotKind, reached: PlaceSet) -> (InputError, Option<WayId>) {
    let mut places = plot.places_with_ids().map(|(place, _)| place);
    let lost = places.find(|&place| !reached.has(place)).unwrap_or(PlaceId::GOAL);
    let name = &plot[lost].name;
    let cause = format!("`{name}` can never be reached: no way leads there from `start`");
    let mend =
        misspelling(plot, lost).unwrap_or(format!("add a way to `{name}` that is no window"));
    let way = plot.ways_with_ids().find(|(_, way)| way.other_end(lost).is_some());
    (InputError::new(cause, mend), way.map(|(id, _)| id))
}

/// A place's name may be a slip for another's, or the other's for it.
fn misspelling(plot: &PlotKind, place: PlaceId) -> Option<String> {
    let name = &plot[place].name;
    let twin = plot.place_spelt_like(place)?;
    Some(format!("if `{name}` and `{twin}` are one place, spell them alike"))
}

/// The moves are the fewest, so the last is the one that does the harm.
fn explain_dead_end(
    plot: &PlotKind,
    moves: &[PlotMove],
    lost: PlaceId,
) -> (InputError, Option<WayId>) {
    let stairs = &plot[lost].name;
    let Some(&last) = moves.last() else {
        let cause = format!("`{stairs}` can be reached only by a way that is hidden or dangerous");
        let mend = "add a way round it, or take out `hidden` and `danger`";
        let unsure = plot.ways_with_ids().find(|(_, way)| way.hidden || way.danger);
        return (InputError::new(cause, mend), unsure.map(|(id, _)| id));
    };
    let (mend, way) = match last {
        PlotMove::Unlock(way) => {
            let key = shared_key_of(plot, way);
            (format!("give one more `{key}`, or give this door a key of its own"), Some(way))
        }
        PlotMove::Cross { way, to } => {
            (format!("add a sure way out of `{}`, such as a shortcut", plot[to].name), Some(way))
        }
        PlotMove::Flip(token) | PlotMove::Take(token) => {
            let way = plot.ways_with_ids().find(|(_, way)| way.tokens().any(|own| own == token));
            let mend = format!("add a way that does not hang on `{}`", plot[token].name);
            (mend, way.map(|(id, _)| id))
        }
        PlotMove::TurnUp(place) => {
            let mend = format!(
                "a fall or a teleport can bring a player there, so add a way on from `{}` that \
                 needs nothing, such as a shortcut",
                plot[place].name
            );
            (mend, None)
        }
    };
    let told: Vec<_> = moves.iter().map(|&made| describe(plot, made)).collect();
    let cause = format!("it can strand a player: {}, and `{stairs}` stays shut", told.join(", "));
    (InputError::new(cause, mend), way)
}

fn describe(plot: &PlotKind, made: PlotMove) -> String {
    match made {
        PlotMove::Cross { way, to } if plot[way].one_way => format!("drop to `{}`", plot[to].name),
        PlotMove::Cross { to, .. } => format!("go to `{}`", plot[to].name),
        PlotMove::Take(token) => format!("take `{}`", plot[token].name),
        PlotMove::Flip(token) => format!("flip `{}`", plot[token].name),
        PlotMove::Unlock(way) => format!(
            "spend `{}` on the door from `{}` to `{}`",
            shared_key_of(plot, way),
            plot[plot[way].from].name,
            plot[plot[way].to].name
        ),
        PlotMove::TurnUp(PlaceId::GOAL) => "climb into `goal` from below".into(),
        PlotMove::TurnUp(place) => format!("turn up at `{}`", plot[place].name),
    }
}

fn shared_key_of(plot: &PlotKind, way: WayId) -> &str {
    plot.shared_key_of(way).map_or("", |key| &plot[key].name)
}
