//! Building one level from its page of the plan. Each stage is one file or folder.

mod accretion;
mod autogenerators;
mod bridges;
mod building;
mod chambers;
mod claims;
mod clean_up;
mod doors;
mod items;
mod lakes;
mod loops;
mod machines;
mod monsters;
mod scenario;
mod shapes;
mod stairs;
#[cfg(test)]
#[rustfmt::skip]
mod tests;
mod watch;

pub(crate) use items::TICKET;
pub use watch::{Cause, Event, Observer, Reason, Stage};

use crate::content::{Content, Id, Layout, Profile, Tile};
use crate::grid::{Mask, Pos, Rect, Size};
use crate::level::{Level, Origin, Terrain};
use crate::plan::{Page, Scale};
use crate::rng::Seed;
use crate::rules;
use std::cell::OnceCell;

type Step = fn(&mut Build, Seed) -> Result<(), Reason>;

const PIPELINE: &[(Stage, Step)] = &[
    (Stage::Layout, lay_out),
    (Stage::Loops, loops::open_loops),
    (Stage::Doors, doors::hang_doors),
    (Stage::Lakes, lakes::fill_lakes),
    (Stage::CleanUp, clean_up::clean_up),
    (Stage::Bridges, bridges::build_bridges),
    (Stage::Stairs, stairs::place_stairs),
    (Stage::SecretDoors, doors::hide_doors),
    (Stage::Autogenerators, autogenerators::scatter_features),
    (Stage::Scenario, scenario::write_scenario),
    (Stage::Machines, machines::build_machines),
    (Stage::SecondCleanUp, clean_up::clean_up_again),
    (Stage::Items, items::place_items),
    (Stage::Monsters, monsters::place_hordes),
    (Stage::Gates, scenario::shut_gates),
];

fn lay_out(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    match build.profile.layout {
        Layout::Accretion => accretion::accrete(build, seed),
        Layout::Bsp | Layout::Growth => building::lay_out(build, seed),
    }
}

/// A level under construction, and what its stages share.
struct Build<'a> {
    content: &'a Content,
    profile: &'a Profile,
    page: &'a Page,
    depth: u8,
    scale: Scale,
    level: Level,
    /// Openings between rooms, as the layout and the loops left them.
    doorways: Vec<Pos>,
    wide_doorways: Vec<Rect>,
    /// The floor of a built layout's secret rooms.
    secret_rooms: Mask,
    /// Where the passage to the down stairs begins, if an exit gate is to stand there.
    exit_passage: Option<Pos>,
    /// The cells of the scenario's gates, and the tiles that the last stage lays on them.
    gates: Mask,
    shut: Vec<(Pos, Id<Tile>)>,
    /// Cells that the monsters stage must give guards to.
    posts: Vec<Pos>,
    /// One for each district, once machines are being built.
    works: Vec<machines::Works>,
    claims: claims::Claims,
    watched: OnceCell<Mask>,
    observer: Observer<'a>,
}

/// One attempt at a level. It fails only if a stage cannot place what the plan asks for.
pub(crate) fn build(
    content: &Content,
    master: u64,
    size: Size,
    page: &Page,
    attempt: u32,
    observer: Observer,
) -> Result<Level, (Stage, Reason)> {
    let mut build = Build::new(content, master, size, page, observer);
    let seed = page.seed.nth(attempt.into());
    build.tell(Event::Begun);
    for &(stage, step) in PIPELINE {
        step(&mut build, seed.named(stage.name())).map_err(|reason| (stage, reason))?;
        build.tell(Event::Finished(stage));
    }
    Ok(build.level)
}

impl<'a> Build<'a> {
    /// Solid rock, ready for the first stage.
    fn new(
        content: &'a Content,
        master: u64,
        size: Size,
        page: &'a Page,
        observer: Observer<'a>,
    ) -> Self {
        let profile = page.profile;
        let terrain = Terrain::new(content, size, content[profile].tiles.wall);
        let level = Level {
            up: page.up,
            down: page.down,
            ..Level::bare(master, page.depth, profile, terrain)
        };
        let (profile, depth, scale) = (&*content[profile], page.depth, Scale::of(size, content));
        Build {
            content,
            profile,
            page,
            depth,
            scale,
            level,
            doorways: Vec::with_capacity(32),
            wide_doorways: Vec::new(),
            secret_rooms: Mask::new(size),
            exit_passage: None,
            gates: Mask::new(size),
            shut: Vec::new(),
            posts: Vec::new(),
            works: Vec::new(),
            claims: claims::Claims::new(size),
            watched: OnceCell::new(),
            observer,
        }
    }

    /// What a player sees on arriving from above. Ask only once the terrain is finished.
    fn watched(&self) -> &Mask {
        self.watched.get_or_init(|| {
            let Level { terrain, up, .. } = &self.level;
            let view = |eye| rules::view(terrain, eye, self.content.player.sight.at(self.depth));
            rules::landing(terrain, *up).into_iter().fold(view(*up), |seen, eye| seen | &view(eye))
        })
    }

    fn tell(&mut self, event: Event) {
        (self.observer)(event, &self.level);
    }

    fn placed(&mut self, origin: Origin) {
        self.tell(Event::Placed(origin));
    }

    /// Tells the observer how a try went.
    fn report(&mut self, origin: Origin, outcome: Result<(), impl Into<Reason>>) {
        self.tell(match outcome {
            Ok(()) => Event::Placed(origin),
            Err(reason) => Event::Rejected(origin, reason.into()),
        });
    }

    fn put(&mut self, pos: Pos, tile: Id<Tile>, origin: Origin) {
        self.level.terrain.put(pos, &[tile], origin);
    }

    /// Makes a cell plain floor.
    fn dig(&mut self, pos: Pos, origin: Origin) {
        self.put(pos, self.profile.tiles.floor, origin);
    }
}
