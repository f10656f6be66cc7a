//! A player who takes all that they can reach, and sets off all that they can, until nothing is left.

use super::stance::{beside, retreat, standing_place, throwing_place};
use super::{Circuit, Fault, FaultKind, Means, Outcome, Scope, safety};
use crate::content::{Cue, Traits};
use crate::grid::{By, Flood, Mask, Pos};
use crate::level::{ItemSource, Level};
use crate::rules;
use std::cell::LazyCell;

/// One thing that the player does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Deed {
    /// Takes a prize that sets nothing off.
    Take {
        item: usize,
        from: Pos,
    },
    /// Finds a secret door.
    Search {
        door: Pos,
        from: Pos,
    },
    Use(Use),
}

/// The using of an opener.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    /// Which.
    pub opener: usize,
    /// The one of its cells that is used.
    pub at: Pos,
    /// Where the player stands.
    pub from: Pos,
    /// The opener that takes the item which is used on it, thrown or applied.
    pub with: Option<usize>,
    /// The safe cell that the player gets to afterwards.
    pub retreat: Pos,
    /// Whether it brings the player any nearer to anything.
    pub helps: bool,
}

/// What the player may rely on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Licence {
    /// No secret door, no bridge that can burn, and no tool that can be wasted.
    Sure,
    /// All of those.
    Thorough,
    /// All of those, and each secret door is a deed of its own.
    Narrated,
}

pub(super) struct Explorer<'a> {
    level: &'a Level,
    circuit: &'a Circuit,
    scope: Scope,
    licence: Licence,
    /// What can be walked, if nothing is ever blocked.
    ground: Mask,
    /// What may ever be blocked.
    blocked: Mask,
    /// Ground only while a tool carries the player.
    aloft: Mask,
    /// Over all the ground that is never blocked.
    walked: Flood,
    used: Vec<bool>,
    /// The openers whose items have been thrown.
    spent: Vec<usize>,
    /// The items still to be had.
    wanted: Vec<usize>,
    deeds: Vec<Deed>,
    /// For each item in the scope, where it is taken from.
    stances: Vec<Pos>,
}

impl<'a> Explorer<'a> {
    /// One who keeps off all that may be `blocked`.
    pub fn new(
        level: &'a Level,
        circuit: &'a Circuit,
        scope: Scope,
        start: &Mask,
        blocked: impl IntoIterator<Item = Pos>,
    ) -> Explorer<'a> {
        let ground = rules::safe_ground(level.terrain.view(scope.window));
        let blocked = ground.like(blocked);
        let has_opener =
            |item| circuit.openers.iter().any(|opener| opener.means == Means::Take(item));
        let lasting = &ground - &blocked;
        Explorer {
            level,
            circuit,
            scope,
            licence: Licence::Sure,
            aloft: ground.like([]),
            walked: Flood::beyond(&lasting & start, &lasting),
            ground,
            blocked,
            used: vec![false; circuit.openers.len()],
            spent: Vec::new(),
            wanted: (scope.items..level.items.len()).filter(|&item| !has_opener(item)).collect(),
            deeds: Vec::new(),
            stances: level.items[scope.items..].iter().map(|item| item.at).collect(),
        }
    }

    pub fn reached(&self) -> &Mask {
        self.walked.reached()
    }

    /// Does all that the licence allows.
    pub fn go(&mut self, licence: Licence) -> Result<(), Fault> {
        let view = self.level.terrain.view(self.scope.window);
        self.licence = licence;
        if licence != Licence::Sure {
            let secrets =
                if licence == Licence::Thorough { Traits::SECRET } else { Traits::empty() };
            self.walk_over(
                (view.having(Traits::FRAIL | secrets) - &view.having(Traits::HAZARD)).cells(),
            );
        }
        // Harmless things first, so that nothing is lost that could have been had.
        while {
            self.collect(None);
            self.use_any(false)?
                || self.use_any(true)?
                || self.search(false)
                || self.use_tool()?
                || self.search(true)
        } {}
        Ok(())
    }

    /// Checks that all was had, and that nothing can go wrong. `outside` is where the player began.
    pub fn finish(self, outside: &Mask) -> Result<(Vec<Deed>, Vec<Pos>), Fault> {
        let Explorer { level, circuit, .. } = self;
        let unused = || {
            circuit
                .openers
                .iter()
                .zip(&self.used)
                .filter(|(_, used)| !**used)
                .map(|(opener, _)| opener)
        };
        let keys = unused()
            .filter(|opener| matches!(opener.means, Means::Take(item) if level.is_key(item)));
        FaultKind::KeyOutOfReach.unless(keys.map(|opener| opener.cells[0]).next())?;
        // A tool need not be of use, and fire need not come.
        let triggers = unused().filter(|opener| match opener.means {
            Means::Cue(cue) => cue != Cue::Burned,
            means => matches!(means, Means::Unlock { .. }),
        });
        FaultKind::TriggerOutOfReach
            .unless(triggers.filter_map(|opener| opener.cells.first().copied()).next())?;
        let props = unused()
            .filter(|opener| matches!(opener.means, Means::Take(_)))
            .map(|opener| opener.cells[0]);
        FaultKind::ItemOutOfReach
            .unless(props.chain(self.wanted.iter().map(|&item| level.items[item].at)).next())?;
        safety::check(level, circuit, self.scope, &(self.reached() - &self.aloft), outside)?;
        Ok((self.deeds, self.stances))
    }

    /// Makes some cells ground, and walks on over those that are never blocked.
    fn walk_over(&mut self, cells: impl Iterator<Item = Pos>) {
        let cells = cells.inspect(|&pos| self.ground.insert(pos));
        self.walked.open(cells.filter(|&pos| !self.blocked.has(pos)));
    }

    /// Takes the wanted items that can be reached; or those on some `ground` that is about to go.
    fn collect(&mut self, ground: Option<&Mask>) {
        let (level, ground) = (self.level, ground.unwrap_or(self.walked.reached()));
        let (circuit, used, deeds) = (self.circuit, &self.used, &mut self.deeds);
        self.wanted.retain(|&id| {
            let item = &level.items[id];
            // Of a choose-one group, the first is taken and the rest need only be in reach.
            let is_taken = item.machine.is_some() && item.choice.is_none_or(|first| first == id);
            let waits = is_taken && circuit.must_wait(id, used);
            let Some(from) = standing_place(&level.terrain, ground, item.at).filter(|_| !waits)
            else {
                return true;
            };
            self.stances[id - self.scope.items] = from;
            deeds.extend(is_taken.then_some(Deed::Take { item: id, from }));
            false
        });
    }

    /// Uses each opener that needs no tool and that is `blocking`, or is not.
    fn use_any(&mut self, blocking: bool) -> Result<bool, Fault> {
        let mut any = false;
        for opener in 0..self.used.len() {
            let blocks =
                || self.circuit.outcomes_of(opener).any(|outcome| !outcome.blocks.is_empty());
            if !self.used[opener] && blocks() == blocking {
                any |= self.try_to_use(opener, false)?;
            }
        }
        Ok(any)
    }

    /// Uses one tool, so that all that it leads to is done while it lasts.
    fn use_tool(&mut self) -> Result<bool, Fault> {
        for opener in 0..self.used.len() {
            if self.licence != Licence::Sure
                && !self.used[opener]
                && self.try_to_use(opener, true)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Opens one secret door with something behind it. As a `last_resort` any will do, for a tool may
    /// have to be thrown from behind one.
    fn search(&mut self, last_resort: bool) -> bool {
        if self.licence != Licence::Narrated {
            return false;
        }
        let secrets =
            self.level.terrain.view(self.scope.window).having(Traits::SECRET) - &self.ground;
        let hidden = (&self.ground | &secrets) - self.reached();
        let unused = self.circuit.openers.iter().zip(&self.used).filter(|(_, used)| !**used);
        let unused = unused.filter(|(opener, _)| opener.means != Means::Cue(Cue::Burned));
        let goals = unused.flat_map(|(opener, _)| opener.cells.iter().copied());
        let prizes = self
            .wanted
            .iter()
            .map(|&item| &self.level.items[item])
            .filter(|item| item.machine.is_some());
        let goals = self.reached().like(goals.chain(prizes.map(|item| item.at)));
        let machines = self.level.machine_cells().window(self.scope.window);
        let goals = (machines.flood_from(goals.cells(), By::Corners) | &goals).widened();
        let leading = hidden.flood_from((&goals & &hidden).cells(), By::Sides);
        let mut doors =
            secrets.cells().filter_map(|door| Some((door, beside(self.reached(), door)?)));
        let is_wanted = |&(door, _): &(Pos, Pos)| {
            if last_resort { !goals.is_empty() } else { leading.has(door) }
        };
        let Some((door, from)) = doors.find(is_wanted) else {
            // What is left hides only loot, which the walkthrough passes over.
            if last_resort {
                self.walk_over(secrets.cells());
            }
            return last_resort && !secrets.is_empty();
        };
        self.deeds.push(Deed::Search { door, from });
        self.walk_over([door].into_iter());
        true
    }

    fn try_to_use(&mut self, opener: usize, with_tool: bool) -> Result<bool, Fault> {
        let circuit = self.circuit;
        // What only this opener blocks is still there when it is used.
        let is_own = |outcome: &&Outcome| outcome.needs.contains(&opener);
        let before =
            circuit.outcomes_of(opener).any(|outcome| !outcome.blocks.is_empty()).then(|| {
                let others = circuit.outcomes.iter().filter(|outcome| !is_own(outcome));
                let others =
                    self.ground.like(others.flat_map(|outcome| outcome.blocks.iter().copied()));
                Flood::beyond(self.reached().clone(), &(&self.ground - &others)).into_reached()
            });
        let ground = before.as_ref().unwrap_or(self.reached());
        let stance =
            if with_tool { self.tool_stance(opener, ground) } else { self.stance(opener, ground) };
        let Some((at, from, with)) = stance else { return Ok(false) };
        let means = circuit.openers[opener].means;
        let is_trodden = matches!(means, Means::Cue(Cue::Entered | Cue::Pressed));
        if before.is_some() && !is_trodden {
            self.collect(before.as_ref());
        }
        if let Means::Take(item) = means {
            self.stances[item - self.scope.items] = from;
        }
        self.used[opener] = true;
        self.spent.extend(with.filter(|_| with_tool));
        let mut opened = circuit.outcomes_of(opener).flat_map(|outcome| &outcome.opens).peekable();
        let opens = opened.peek().is_some();
        // A fire trap may happen to clear some cells. That is no reason to tread on it.
        let is_snare = opens && is_trodden && circuit.outcomes_of(opener).all(Outcome::only_burns);
        let idle = is_snare.then(|| self.ground.like(opened.copied()) | self.reached());
        let gains = self.open(opener);
        let retreat = match &before {
            Some(before) => retreat(
                self.level,
                circuit,
                opener,
                from,
                &(before | self.reached()),
                &(self.reached() - &self.aloft),
            ),
            None => Some(from),
        };
        let retreat = retreat.ok_or(Fault { kind: FaultKind::Stranded, at: from })?;
        let helps = match means {
            Means::Take(_) => true,
            Means::Cross { .. } => gains,
            _ => opens && idle.as_ref() != Some(self.reached()),
        };
        self.deeds.push(Deed::Use(Use { opener, at, from, with, retreat, helps }));
        Ok(true)
    }

    /// Opens what an opener completes, and says whether it carries the player to new ground.
    fn open(&mut self, opener: usize) -> bool {
        let (circuit, mut gains) = (self.circuit, false);
        for outcome in circuit.outcomes_of(opener) {
            if outcome.opens.is_empty() || !outcome.needs.iter().all(|&need| self.used[need]) {
                continue;
            }
            let opens = outcome.opens.iter().copied();
            if circuit.is_passing(outcome) {
                let opened = self.ground.like(opens) - &self.ground;
                let known = &opened | self.reached();
                self.aloft |= &opened;
                self.walk_over(opened.cells());
                gains |= !(self.reached() - &known).is_empty();
            } else {
                opens.clone().for_each(|pos| self.aloft.remove(pos));
                self.walk_over(opens);
            }
        }
        gains
    }

    /// The cell to use, where to stand, and what to use on it, if no tool is needed.
    fn stance(&self, opener: usize, ground: &Mask) -> Option<(Pos, Pos, Option<usize>)> {
        let (terrain, row) = (&self.level.terrain, &self.circuit.openers[opener]);
        let from = |at: Pos| match row.means {
            Means::Take(item) => {
                let waits = self.circuit.must_wait(item, &self.used);
                standing_place(terrain, ground, at).filter(|_| !waits)
            }
            Means::Unlock { key } => {
                beside(ground, at).filter(|_| self.used[key] && terrain.is(at, Traits::SOLID))
            }
            Means::Cue(Cue::Found) => beside(ground, at)
                .filter(|_| self.licence != Licence::Sure && terrain.is_disguised(at)),
            Means::Cue(Cue::Bumped) => {
                let is_known = self.licence != Licence::Sure || !terrain.is_disguised(at);
                beside(ground, at).filter(|_| is_known && terrain.is(at, Traits::SOLID))
            }
            // A trap can be stepped on, though no route counts on it.
            Means::Cue(Cue::Entered | Cue::Pressed) if terrain.is(at, Traits::TRAP) => {
                let is_idle =
                    self.circuit.outcomes_of(opener).all(|outcome| outcome.opens.is_empty());
                beside(ground, at).filter(|_| is_idle)
            }
            Means::Cue(Cue::Entered | Cue::Pressed | Cue::Defeated) => {
                (ground.has(at) && !self.aloft.has(at)).then_some(at)
            }
            Means::Cue(Cue::ReturnedTo) => {
                standing_place(terrain, ground, at).filter(|_| self.taker_at(at))
            }
            Means::Cue(_) | Means::Burn { .. } | Means::Cross { .. } => None,
        };
        let key = if let Means::Unlock { key } = row.means { Some(key) } else { None };
        row.cells.iter().find_map(|&at| Some((at, from(at)?, key)))
    }

    /// As [`Explorer::stance`], by throwing or applying something.
    fn tool_stance(&self, opener: usize, ground: &Mask) -> Option<(Pos, Pos, Option<usize>)> {
        let (terrain, row) = (&self.level.terrain, &self.circuit.openers[opener]);
        let is_held = |&tool: &usize| self.used[tool] && !self.spent.contains(&tool);
        // Most openers have no tool at hand, and need not pay for this.
        let ground = LazyCell::new(|| ground - &self.aloft);
        let throw = |tool, can_hit: &dyn Fn(Pos) -> bool| {
            let mut targets = row.cells.iter().filter(|&&at| can_hit(at));
            targets.find_map(|&at| Some((at, throwing_place(terrain, &ground, at)?, Some(tool))))
        };
        match row.means {
            Means::Burn { tool } => throw(Some(tool).filter(is_held)?, &|_| true),
            Means::Cue(cue @ (Cue::Pressed | Cue::Bumped)) => {
                let missile = (0..self.used.len())
                    .filter(is_held)
                    .find(|&tool| self.is_missile(tool, row.machine))?;
                throw(missile, &|at| {
                    terrain.is(at, Traits::SOLID) == (cue == Cue::Bumped)
                        && !terrain.is_disguised(at)
                })
            }
            Means::Cue(Cue::Weighed) => {
                const MOST_POSITIONS: usize = 600;
                let (machine, plate) = (row.machine?, *row.cells.first()?);
                let lure = rules::Lure::of(self.level, machine)?;
                let mut starts = self.level.machines[machine].cells.cells();
                let from = starts.find(|&pos| ground.has(pos) && pos != lure.home)?;
                lure.walk(from, lure.home, plate, MOST_POSITIONS).map(|_| (plate, from, None))
            }
            Means::Cross { tool, turns } if is_held(&tool) => {
                let (at, from) =
                    row.cells.iter().find_map(|&at| Some((at, beside(&ground, at)?)))?;
                let own = &self.level.machines[row.machine?].cells;
                let ways = self.ground.window(own.rect().grown(1).within(self.ground.rect()));
                let mut site = ways.like([from]);
                site.absorb(own);
                site &= &(ways.like(row.cells.iter().copied()) | &ways);
                // There and back, and as far again for what is done there.
                let furthest = site.waves(&site.like([from])).count() as i32;
                (turns >= 3 * furthest).then_some((at, from, Some(tool)))
            }
            _ => None,
        }
    }

    /// Whether an opener takes a plain prop of this machine, fit to be thrown at something.
    fn is_missile(&self, tool: usize, machine: Option<usize>) -> bool {
        let Means::Take(item) = self.circuit.openers[tool].means else { return false };
        let item = &self.level.items[item];
        let kind = &self.level.content()[item.goods.kind];
        item.machine == machine
            && item.source == ItemSource::Prop
            && !kind.vital
            && kind.thrown.is_empty()
            && kind.applied.is_empty()
    }

    /// Whether the item of a cell has been taken, and so can be put back.
    fn taker_at(&self, at: Pos) -> bool {
        let taken = |deed: &Deed| match *deed {
            Deed::Take { item, .. } => self.level.items[item].at == at,
            Deed::Use(used) => {
                matches!(self.circuit.openers[used.opener].means, Means::Take(_)) && used.at == at
            }
            Deed::Search { .. } => false,
        };
        self.deeds.iter().any(taken)
            || self.level.items[self.scope.items..]
                .iter()
                .any(|item| item.at == at && item.choice.is_some())
    }
}
