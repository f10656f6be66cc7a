//! Each zone's gates, and the key, switch or guards that open them.

use super::gates;
use super::sectors::Graph;
use crate::content::{CellClass, Cue, Id, LockKind, Mechanic, Scenario, Traits};
use crate::grid::{Around, Flood, Mask, Picker, Pos};
use crate::level::{Act, Goods, Item, ItemId, ItemSource, Lock, Trigger, ZoneId};
use crate::mapgen::{Build, Cause, Reason, machines};
use crate::reach;
use crate::rng::Rng;
use crate::rules;

/// The zones to be opened, in order.
pub(super) struct Plot(Vec<Chapter>);

struct Chapter {
    lock: Lock,
    has_wide_gate: bool,
    /// Where its opener may lie: ground that is first reached, on foot, just before it is needed.
    ground: Mask,
}

/// Why some zones make no plot.
pub(super) enum Flaw {
    /// This zone cannot be walked to in its turn, or has no ground for the next one's opener.
    Zone(usize),
    /// There is no gate, or no way back.
    Whole,
}

impl Plot {
    pub fn of(build: &Build, graph: &Graph, zones: &[usize]) -> Result<Plot, Flaw> {
        let level = &build.level;
        let count = zones.iter().copied().max().filter(|&count| count > 0).ok_or(Flaw::Whole)?;
        let mut locks: Vec<_> = (1..=count)
            .map(|zone| {
                (Lock { zone: Some(ZoneId(zone)), ..Lock::new(Vec::new(), Pos::ZERO) }, false)
            })
            .collect();
        for cut in &graph.cuts {
            let [first, second] = cut.sectors.map(|sector| zones[sector]);
            if first != second {
                let (lock, is_wide) = &mut locks[first.max(second) - 1];
                let inward = if second > first { cut.through } else { cut.through.opposite() };
                lock.cells.extend(cut.cells.cells());
                lock.far_side.extend(cut.cells.moved(inward * 1).cells());
                lock.behind = cut.cells.min + inward;
                *is_wide |= cut.cells.size().area() > 1;
                // Once open, this gate is a way round those of the zones between its two.
                locks[first.min(second)..first.max(second) - 1]
                    .iter_mut()
                    .for_each(|(lock, _)| lock.holds_alone = false);
            }
        }
        let mut ground = rules::safe_ground(&level.terrain);
        locks.iter().flat_map(|(lock, _)| &lock.cells).for_each(|&pos| ground.remove(pos));
        let (mut walked, mut unknown) =
            (Flood::new(ground.clone(), level.up.beside()), ground.clone());
        let mut chapters = Vec::with_capacity(count);
        for (nth, (mut lock, has_wide_gate)) in locks.into_iter().enumerate() {
            lock.cells.sort_unstable();
            // A key is used on the gate, so one must be within reach.
            let is_met = lock.cells.iter().any(|&pos| walked.reached().is_beside(pos));
            let fresh = walked.reached() & &unknown;
            if !is_met || fresh.count() < 3 {
                return Err(Flaw::Zone(if is_met { nth } else { nth + 1 }));
            }
            unknown -= &fresh;
            // No opener lies behind the last gate.
            if nth + 1 < count {
                walked.open(lock.cells.iter().copied());
            }
            chapters.push(Chapter { lock, has_wide_gate, ground: fresh });
        }
        reach::has_way_back(
            level,
            &ground,
            &chapters[0].ground,
            chapters.iter().map(|chapter| &chapter.lock),
        )
        .then_some(Plot(chapters))
        .ok_or(Flaw::Whole)
    }

    pub fn stage(self, build: &mut Build, rules: &Scenario, rng: &mut Rng) -> Result<(), Reason> {
        let depth = build.depth;
        let exit = build.exit_passage.filter(|_| rules.exit_switch);
        let is_exit = |chapter: &Chapter| exit.is_some_and(|exit| chapter.lock.cells == [exit]);
        if exit.is_some() && !self.0.iter().any(is_exit) {
            return Err(Cause::NoSite.into());
        }
        let mut keyed: Vec<_> = (0..self.0.len())
            .filter(|&nth| !self.0[nth].has_wide_gate && !is_exit(&self.0[nth]))
            .collect();
        rng.shuffle(&mut keyed);
        let forced = match (build.page.key_guard, keyed.first()) {
            (Some(machine), None) => return Err(Reason::Vault(machine, Cause::NoSite)),
            (machine, first) => machine.zip(first.copied()),
        };
        keyed.truncate(rules.keys.roll(depth, rng) as usize);
        let mut kinds = Vec::new();
        for (nth, chapter) in self.0.iter().enumerate() {
            // No name is used twice until all have been.
            if kinds.is_empty() {
                kinds = rules.locks.clone();
            }
            let kind = rules
                .exit_lock
                .filter(|_| is_exit(chapter))
                .or_else(|| rng.take(&mut kinds))
                .ok_or(Cause::NoneToDraw)?;
            let is_guarded = !is_exit(chapter)
                && build.profile.monsters.is_some()
                && rng.chance(rules.guarded.at(depth));
            let (trigger, acts, tile) = match keyed.contains(&nth) {
                _ if forced.is_some_and(|(_, at)| at == nth) => {
                    force_key_guard(build, chapter, kind, rules, rng)?
                }
                true => None,
                false if is_guarded => post_guards(build, chapter, kind, rng),
                false => place_switch(build, chapter, kind, rng),
            }
            .or_else(|| {
                (!chapter.has_wide_gate
                    && !is_exit(chapter)
                    && build.content.pack.supports(Mechanic::Keys))
                .then(|| place_key(build, chapter, kind, rules, rng))?
            })
            .or_else(|| {
                // The gate can then be opened out of turn, and must be no way round another.
                let earlier = self.0[..nth].iter().rev();
                let mut earlier = earlier.take_while(|earlier| earlier.lock.holds_alone);
                earlier.find_map(|earlier| place_switch(build, earlier, kind, rng))
            })
            .ok_or(Cause::NoSite)?;
            let wire = gates::wire(build, &chapter.lock.cells, tile, trigger, acts);
            build.level.locks.push(Lock { wire: Some(wire), ..chapter.lock.clone() });
        }
        Ok(())
    }
}

/// What fires a gate's wire, what else that does, and the gate's tile.
type Opener = (Trigger, Vec<Act>, Id<crate::content::Tile>);

/// Of a few of some cells, the one furthest from the gate and from the stairs.
fn far_cell(build: &Build, cells: Mask, chapter: &Chapter, rng: &mut Rng) -> Option<Pos> {
    let away = |pos: &Pos| {
        pos.distance_squared(chapter.lock.behind).min(pos.distance_squared(build.level.up))
    };
    let mut cells = Picker::new(cells);
    (0..4).filter_map(|_| cells.pick(rng)).max_by_key(away)
}

/// The floor of a chapter that nothing else has a claim on.
fn free_floor(build: &Build, chapter: &Chapter) -> Mask {
    let terrain = &build.level.terrain;
    &chapter.ground
        - &build.claims.all(chapter.ground.rect())
        - &terrain.having(Traits::UNSAFE | Traits::FIXTURE)
        - &terrain.mask(Traits::STAIRS).widened()
}

fn free_cell(build: &mut Build, chapter: &Chapter, rng: &mut Rng) -> Option<Pos> {
    let floor = free_floor(build, chapter);
    let roomy = floor.select_among(&floor, |cell| !cell.is_neck());
    let at = far_cell(build, if roomy.is_empty() { floor } else { roomy }, chapter, rng)?;
    build.claims.owned.insert(at);
    build.claims.footing.insert(at);
    Some(at)
}

fn place_key(
    build: &mut Build,
    chapter: &Chapter,
    kind: Id<LockKind>,
    rules: &Scenario,
    rng: &mut Rng,
) -> Option<Opener> {
    let row = &build.content[kind];
    let goods = Goods::one(row.key);
    let guard = rules.hand_to.as_ref().filter(|_| rng.chance(rules.handed.at(build.depth)));
    let key = guard
        .and_then(|role| machines::hand_over(build, role, goods, &chapter.ground, None, rng).ok())
        .or_else(|| {
            let at = free_cell(build, chapter, rng)?;
            build.level.items.push(Item::loose(goods, at, ItemSource::Prop));
            Some(ItemId(build.level.items.len() - 1))
        })?;
    Some((Trigger::Key { key, cells: chapter.lock.cells.clone() }, Vec::new(), row.door))
}

/// Hands the key to the machine that the plan forces.
fn force_key_guard(
    build: &mut Build,
    chapter: &Chapter,
    kind: Id<LockKind>,
    rules: &Scenario,
    rng: &mut Rng,
) -> Result<Option<Opener>, Reason> {
    let Some((machine, role)) = build.page.key_guard.zip(rules.hand_to.as_ref()) else {
        return Ok(None);
    };
    let row = &build.content[kind];
    let key =
        machines::hand_over(build, role, Goods::one(row.key), &chapter.ground, Some(machine), rng)
            .map_err(|cause| Reason::Vault(machine, cause))?;
    Ok(Some((Trigger::Key { key, cells: chapter.lock.cells.clone() }, Vec::new(), row.door)))
}

fn place_switch(
    build: &mut Build,
    chapter: &Chapter,
    kind: Id<LockKind>,
    rng: &mut Rng,
) -> Option<Opener> {
    let (terrain, floor) = (&build.level.terrain, free_floor(build, chapter));
    // It must not be within reach of anyone who has yet to get here.
    let elsewhere =
        (terrain.lacking(Traits::SOLID) | terrain.mask(Traits::SECRET)) - &chapter.ground;
    let mut rock =
        rules::cells_of_class(terrain, CellClass::Wall) - &build.claims.all(floor.rect());
    rock.clear_border();
    let rock = floor.select_among(&rock, Around::any_beside);
    let apart = |elsewhere: &Mask| elsewhere.select_among(&rock, |cell| !cell.any_beside());
    let mut walls = apart(&elsewhere);
    if let Some(sectors) = build.level.sectors.as_ref().filter(|_| walls.is_empty()) {
        // A room amid others shares every wall. Whoever is in a later zone has been here.
        let later =
            sectors.regions.union(|sector| Some(sectors.list[sector].zone) >= chapter.lock.zone);
        walls = apart(&(elsewhere - &later));
    }
    let at = far_cell(build, walls, chapter, rng)?;
    let stand = at.beside().into_iter().find(|&pos| floor.has(pos))?;
    let (trigger, acts) = gates::switch(build, at, &[stand], kind);
    Some((trigger, acts, build.content[kind].gate))
}

fn post_guards(
    build: &mut Build,
    chapter: &Chapter,
    kind: Id<LockKind>,
    rng: &mut Rng,
) -> Option<Opener> {
    let post = free_cell(build, chapter, rng)?;
    build.posts.push(post);
    let gate = build.content[kind].gate;
    let news = format!("The last guard is gone, and the {} opens.", build.content[gate].name());
    Some((
        Trigger::On { cue: Cue::Defeated, cells: vec![post] },
        vec![Act::Say(news.as_str().into())],
        gate,
    ))
}
