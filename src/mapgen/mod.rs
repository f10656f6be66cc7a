//! Building one level from its page of the plan. Each stage is one file or folder.
//!
//! A stage changes the level, and may claim cells. All else that it has to tell a later stage is a
//! value that it returns, and that `run_stages` hands on.

mod autogenerators;
mod branches;
mod bridges;
mod chambers;
mod claims;
mod clean_up;
mod doors;
mod drawings;
mod draws;
mod extension;
mod furnishings;
mod items;
mod lakes;
mod layout;
mod loops;
mod machines;
mod monsters;
mod outside;
pub(crate) mod plot_needs;
mod rejection;
mod scenario;
mod secret_doors;
mod shapes;
mod stairs;
#[cfg(test)]
#[rustfmt::skip]
mod tests;
mod watch;

pub use extension::{Extension, Rooms, Worksite};
pub use items::TICKET;
pub use rejection::describe_rejection;
pub use watch::{Cause, Event, Observer, Reason, Stage};

use crate::content::{Content, Id, Profile, Repertoire, Tile};
use crate::grid::{Mask, Pos, Rect};
use crate::level::{Act, Level, Origin, Terrain};
use crate::plan::{Page, Scale};
use crate::rng::Seed;
use crate::rules;
use claims::Claims;
use drawings::Drawings;

/// One attempt at a level. It fails only if a stage cannot place what the plan asks for.
pub(crate) fn build(
    content: &Content,
    master: u64,
    page: &Page,
    attempt: u32,
    extension: Option<&dyn Extension>,
    observer: Observer,
) -> Result<Level, (Stage, Reason)> {
    let mut build = Build::new(content, master, page, attempt, observer);
    build.extension = extension;
    build.tell(Event::Begun);
    run_stages(&mut build)?;
    Ok(build.level)
}

/// The pipeline.
#[rustfmt::skip]
fn run_stages(build: &mut Build) -> Result<(), (Stage, Reason)> {
    build.try_run(Stage::Drawings, drawings::choose)?;
    let floorplan = build.try_run(Stage::Layout, layout::lay_out_map)?;
    let floorplan = build.run(Stage::Loops, |build, seed| loops::open(build, seed, floorplan));
    build.run(Stage::Doors, |build, seed| doors::hang(build, seed, &floorplan));
    build.run(Stage::Lakes, |build, seed| lakes::fill(build, seed, &floorplan));
    build.run(Stage::CleanUp, clean_up::after_lakes);
    build.run(Stage::Bridges, bridges::build);
    let exit_gate = build.try_run(Stage::Stairs, |build, _| stairs::place(build, &floorplan))?;
    build.run(Stage::SecretDoors, secret_doors::hide);
    build.run(Stage::Furnishings, |build, seed| furnishings::furnish(build, seed, &floorplan, exit_gate));
    build.run(Stage::Autogenerators, |build, seed| autogenerators::scatter(build, seed, &floorplan, exit_gate));
    let mut districts = machines::District::all(build);
    let mut gates = build.try_run(Stage::Scenario, |build, seed| scenario::write(build, seed, &floorplan, exit_gate, &mut districts))?;
    build.try_run(Stage::Machines, |build, seed| machines::build(build, seed, &gates.cells, &mut districts))?;
    build.try_run(Stage::Branches, |build, seed| branches::furnish(build, seed, &mut gates, &mut districts))?;
    build.run(Stage::SecondCleanUp, clean_up::after_machines);
    build.run(Stage::Outside, outside::open_up);
    let in_view = build.view_on_arrival();
    build.try_run(Stage::Items, |build, seed| items::place(build, seed, &gates, &in_view))?;
    build.run(Stage::Monsters, |build, seed| monsters::place(build, seed, &gates, &in_view));
    build.run(Stage::Gates, |build, _| gates.shut(build));
    Ok(())
}

/// A level under construction, and what it is built from.
struct Build<'a> {
    content: &'a Content,
    profile: &'a Profile,
    repertoire: &'a Repertoire,
    page: &'a Page,
    depth: u8,
    scale: Scale,
    /// How many attempts at this level have failed.
    attempt: u32,
    /// The seed of this attempt. Each stage gets a child of it.
    seed: Seed,
    level: Level,
    claims: Claims,
    drawings: Drawings,
    extension: Option<&'a dyn Extension>,
    observer: Observer<'a>,
}

impl<'a> Build<'a> {
    /// Solid rock, ready for the first stage.
    fn new(
        content: &'a Content,
        master: u64,
        page: &'a Page,
        attempt: u32,
        observer: Observer<'a>,
    ) -> Self {
        let profile = &*content[page.profile];
        let size = page.size;
        let terrain = Terrain::new(content, size, profile.tiles.wall);
        let mut level = Level::bare(master, page.depth, page.profile, terrain);
        level.up = page.up;
        level.down = page.down;
        level.links.clone_from(&page.links);
        Build {
            content,
            profile,
            repertoire: content.repertoire(page.profile, page.depth),
            page,
            depth: page.depth,
            scale: Scale::of(size, content),
            attempt,
            seed: page.seed.nth(attempt.into()),
            level,
            claims: Claims::new(size),
            drawings: Drawings::default(),
            extension: None,
            observer,
        }
    }

    /// Runs a stage with its own seed, and tells the observer when it is over.
    fn run<T>(&mut self, stage: Stage, work: impl FnOnce(&mut Self, Seed) -> T) -> T {
        let value = work(self, self.seed.named(stage.name()));
        self.finish(stage);
        value
    }

    /// As [`Build::run`], for a stage that can fail.
    fn try_run<T>(
        &mut self,
        stage: Stage,
        work: impl FnOnce(&mut Self, Seed) -> Result<T, Reason>,
    ) -> Result<T, (Stage, Reason)> {
        let value = work(self, self.seed.named(stage.name())).map_err(|reason| (stage, reason))?;
        self.finish(stage);
        Ok(value)
    }

    fn finish(&mut self, stage: Stage) {
        extension::after(self, stage);
        self.tell(Event::Finished(stage));
    }

    /// What a player sees on arriving from above.
    fn view_on_arrival(&self) -> Mask {
        let terrain = &self.level.terrain;
        let sight = self.content.player.sight.at(self.depth);
        let mut seen = rules::view(terrain, self.level.up, sight);
        if let Some(landing) = rules::landing(terrain, self.level.up) {
            seen |= &rules::view(terrain, landing, sight);
        }
        seen
    }

    /// The part of the map that rooms and lakes fill, with its outer wall. An outside needs room for its
    /// shell, and for something to be seen beyond that.
    fn bounds(&self) -> Rect {
        let margin = if self.profile.outside.is_some() { 2 } else { 0 };
        self.level.size().rect().grown(-margin)
    }

    /// Whether this is the last depth, from which nothing may fall.
    fn is_last_depth(&self) -> bool {
        self.level.down.is_none()
    }

    fn tell(&mut self, event: Event) {
        (self.observer)(event, &self.level);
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

/// The act that lays a tile on some cells with no delay.
fn change_at_once(tile: Id<Tile>, cells: &[Pos]) -> Act {
    Act::Change { tile, cells: cells.iter().map(|&pos| (pos, 0)).collect() }
}
