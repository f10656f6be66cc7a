//! Finishing a level by trial and error: try what can be done, keep what changes something, and go
//! back from a death or a dead end.

use super::choices::{self, Choice};
use super::deed::Deed;
use super::finding::FindingKind;
use super::playthrough::Playthrough;
use super::ways::Ways;
use crate::content::Traits;
use crate::grid::Pos;
use crate::level::{ItemId, WithIds};
use crate::rng::{Rng, Seed};
use crate::sim::Thing;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// One search tries this many deeds, and some more for each wire and item of the level.
const LEAST_DEEDS: usize = 100;
const DEEDS_FOR_EACH_PART: usize = 6;

/// The order in which deeds are tried, lowest first. Each try of a deed puts it back by `RETRY`.
const STAIRS: u32 = 0;
const PLAIN_DEED: u32 = 1;
const WAITING: u32 = 2;
const GIVING_UP_AN_ITEM: u32 = 3;
const SHELTERING: u32 = 4;
const LAST_RESORT: u32 = 8;
const RETRY: u32 = 4;
/// A slow change takes many waits, so it takes this many to put waiting back by one.
const WAITS_FOR_A_RANK: u32 = 8;
/// How many more searches a patient player makes.
const SHUFFLES: u64 = 8;

/// How soon the player gives up.
#[derive(Clone, Copy)]
pub(super) enum Patience {
    /// After one search, which tries the nearest things first.
    Short,
    /// After several more, which try things in other orders.
    Long,
}

/// What is still to be done: to hold some items, and then to get to all stairs.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Aims {
    items: BTreeSet<ItemId>,
    stairs: Vec<Pos>,
}

impl Aims {
    /// To hold each of some keys, and the goal and the tokens that the level has.
    pub fn new(run: &Playthrough, mut items: BTreeSet<ItemId>) -> Aims {
        let level = run.level();
        let needed = level.content().pack.goal.iter().chain(&level.links.gives);
        for &kind in needed.filter(|&&kind| !run.scene().player.has(kind)) {
            items.extend(level.items.find_id(|item| item.goods.kind == kind));
        }
        Aims { items, stairs: level.exits().map(|exit| exit.at).collect() }
    }

    /// To hold some items, and no more.
    pub fn holding(items: BTreeSet<ItemId>) -> Aims {
        Aims { items, stairs: Vec::new() }
    }

    /// To get to some stairs, and no more.
    pub fn reaching(stairs: Pos) -> Aims {
        Aims { items: BTreeSet::new(), stairs: vec![stairs] }
    }

    /// What is left of them once the player has got this far.
    fn after(&self, run: &Playthrough) -> Aims {
        let mut left = self.clone();
        for id in run.pack().iter().filter_map(|thing| run.id_of(thing)) {
            left.items.remove(&id);
        }
        if left.items.is_empty() {
            left.stairs.retain(|stairs| !stairs.beside().contains(&run.here()));
        }
        left
    }

    fn count(&self) -> usize {
        self.items.len() + self.stairs.len()
    }
}

/// How a search ended that did not finish.
pub(super) struct Failure {
    /// The first thing that the player who got furthest still lacked.
    pub lack: FindingKind,
    pub furthest: Box<Playthrough>,
    /// A death on the way to something that was never got alive.
    pub death: Option<Box<Playthrough>>,
    /// Whether the player ever lived to see all calm.
    pub is_outlived: bool,
}

/// Plays on until the aims are met. Gives the game as it stood at the start and after each deed; on a
/// huge map, only after the last few.
pub(super) fn finish(
    start: &Playthrough,
    aims: &Aims,
    patience: Patience,
) -> Result<Vec<Playthrough>, Failure> {
    let failure = match Search::new(start, None).run(start, aims) {
        Ok(trail) => return Ok(trail),
        Err(failure) => failure,
    };
    let shuffles = match patience {
        Patience::Short => 0,
        Patience::Long => SHUFFLES,
    };
    for nth in 0..shuffles {
        if let Ok(trail) = Search::new(start, Some(Seed(nth).rng())).run(start, aims) {
            return Ok(trail);
        }
    }
    Err(failure)
}

/// All that tells one state of play from another, as far as finishing goes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Situation {
    aims: Aims,
    fired: Vec<bool>,
    held: Vec<ItemId>,
    /// Each key and tool that lies about.
    lying: Vec<(ItemId, Pos)>,
    /// The first cell that the player can get to, and how many there are.
    ground: (Option<Pos>, usize),
    barriers: usize,
    guards: usize,
    is_calm: bool,
    has_tasks: bool,
    is_by_stairs: bool,
}

impl Situation {
    fn of(run: &Playthrough, aims: &Aims, ways: &Ways) -> Situation {
        let floor = run.floor();
        let content = run.content();
        let matters = |thing: &Thing| thing.is_for_a_puzzle(content) || thing.home.is_some();
        let held = run.pack().iter().filter(|thing| matters(thing));
        let mut held: Vec<_> = held.filter_map(|thing| run.id_of(thing)).collect();
        held.sort_unstable();
        let lying = floor.things.iter().filter(|(_, thing)| matters(thing));
        let mut lying: Vec<_> = lying.filter_map(|(at, it)| Some((run.id_of(it)?, *at))).collect();
        lying.sort_unstable();
        let is_by_stairs = run.level().stairs().any(|stairs| stairs.steps_to(run.here()) == 1);
        Situation {
            aims: aims.clone(),
            fired: floor.fired.clone(),
            held,
            lying,
            ground: (ways.cells.iter().copied().min(), ways.cells.len()),
            barriers: run.terrain().having(Traits::BARRIER).count(),
            guards: floor.crowd.iter().filter(|it| it.monster.post.is_some()).count(),
            is_calm: run.is_calm(),
            has_tasks: run.has_tasks(),
            // While something is afoot, it matters whether the player has got clear of it.
            is_by_stairs: is_by_stairs && !run.is_calm(),
        }
    }
}

/// A state of play, and the deeds that have yet to be tried from it, best last.
struct Node {
    run: Playthrough,
    aims: Aims,
    ways: Ways,
    untried: Vec<Deed>,
}

impl Node {
    /// The less, the further the player has got, and the more directly.
    fn shortfall(&self) -> impl Ord + use<> {
        let run = &self.run;
        (self.aims.count(), !run.is_calm(), Reverse(self.ways.cells.len()), run.deeds.len())
    }
}

struct Search {
    seen: BTreeSet<Situation>,
    /// How often each deed has been tried.
    tries: BTreeMap<Deed, u32>,
    /// For each deed that has only ever killed the player, one such death.
    deaths: BTreeMap<Deed, Playthrough>,
    outlived: BTreeSet<Deed>,
    deeds_left: usize,
    /// With this, the order among equals is by chance, and not by distance.
    shuffle: Option<Rng>,
}

impl Search {
    fn new(start: &Playthrough, shuffle: Option<Rng>) -> Search {
        let parts = start.level().wires.len() + start.level().items.len();
        Search {
            seen: BTreeSet::new(),
            tries: BTreeMap::new(),
            deaths: BTreeMap::new(),
            outlived: BTreeSet::new(),
            deeds_left: LEAST_DEEDS + DEEDS_FOR_EACH_PART * parts,
            shuffle,
        }
    }

    fn run(mut self, start: &Playthrough, aims: &Aims) -> Result<Vec<Playthrough>, Failure> {
        let mut path: VecDeque<_> = self.visit(start.clone(), aims).into_iter().collect();
        let mut furthest: Option<Node> = None;
        let mut is_outlived = false;
        while let Some(node) = path.back_mut() {
            if node.aims.count() == 0 {
                return Ok(path.into_iter().map(|node| node.run).collect());
            }
            is_outlived |= node.run.is_calm();
            let deed = if self.deeds_left > 0 { node.untried.pop() } else { None };
            let Some(deed) = deed else {
                let left = furthest.into_iter().chain(path.pop_back());
                furthest = left.min_by_key(Node::shortfall);
                continue;
            };
            let next = self.try_deed(node, deed);
            path.extend(next);
            if path.len() > start.most_copies() {
                path.remove(1);
            }
        }
        let furthest = furthest.expect("the start is a node");
        Err(Failure {
            lack: lack(&furthest),
            furthest: Box::new(furthest.run),
            death: self.deaths.into_values().next().map(Box::new),
            is_outlived,
        })
    }

    /// None if the deed kills the player, or leads to nothing new.
    fn try_deed(&mut self, node: &Node, deed: Deed) -> Option<Node> {
        self.deeds_left -= 1;
        *self.tries.entry(deed).or_default() += 1;
        let mut run = node.run.clone();
        run.perform_by(deed, &node.ways);
        if !run.is_alive() {
            if !self.outlived.contains(&deed) && !matches!(deed, Deed::Wait | Deed::Shelter) {
                self.deaths.entry(deed).or_insert(run);
            }
            return None;
        }
        self.outlived.insert(deed);
        self.deaths.remove(&deed);
        self.visit(run, &node.aims)
    }

    fn visit(&mut self, run: Playthrough, aims: &Aims) -> Option<Node> {
        let aims = aims.after(&run);
        let ways = run.ways();
        if !self.seen.insert(Situation::of(&run, &aims, &ways)) {
            return None;
        }
        let untried = self.deeds_in_order(&run, &aims, &ways);
        Some(Node { run, aims, ways, untried })
    }

    /// Best last: the stairs, what has been tried least, and only then waiting and jumping.
    fn deeds_in_order(&mut self, run: &Playthrough, aims: &Aims, ways: &Ways) -> Vec<Deed> {
        let distance_to = |stairs: Pos| ways.least_cost(stairs.beside());
        let mut ranked = Vec::new();
        if aims.items.is_empty() {
            for &stairs in &aims.stairs {
                ranked.extend(
                    distance_to(stairs).map(|distance| (STAIRS, distance, Deed::Reach(stairs))),
                );
            }
        }
        for Choice { deed, distance, .. } in choices::at_hand(run, ways) {
            let tries = self.tries.get(&deed).copied().unwrap_or(0);
            let gives_up_an_item = matches!(
                deed,
                Deed::Throw(..) | Deed::Zap(..) | Deed::Apply(..) | Deed::PutBack(_)
            );
            let rank =
                RETRY * tries + if gives_up_an_item { GIVING_UP_AN_ITEM } else { PLAIN_DEED };
            let distance = self.shuffle.as_mut().map_or(distance, Rng::bits);
            ranked.push((rank, distance, deed));
        }
        // The other deeds may never run out, so a shuffled search does not wait for that.
        let last_resort = if self.shuffle.is_some() { SHELTERING } else { LAST_RESORT };
        if run.scene().is_astray() {
            ranked.push((PLAIN_DEED, 0, Deed::Wait));
        } else if run.is_calm() {
            ranked.push((last_resort, 0, Deed::Wait));
        } else {
            let waits = self.tries.get(&Deed::Wait).copied().unwrap_or(0);
            ranked.push((WAITING + waits / WAITS_FOR_A_RANK, 0, Deed::Wait));
            ranked.push((SHELTERING + waits / WAITS_FOR_A_RANK, 0, Deed::Shelter));
        }
        // A pit is a way out for someone who is cut off, and no way round a gate.
        if run.level().stairs().all(|stairs| distance_to(stairs).is_none()) {
            ranked.push((last_resort, 1, Deed::Jump));
        }
        ranked.sort_unstable();
        ranked.into_iter().rev().map(|(.., deed)| deed).collect()
    }
}

/// What a player who can get no further lacks. To be cut off from all stairs is the worst of it.
fn lack(node: &Node) -> FindingKind {
    let level = node.run.level();
    let is_reached = |stairs: &Pos| node.ways.least_cost(stairs.beside()).is_some();
    if !level.stairs().any(|stairs| is_reached(&stairs)) {
        return FindingKind::Stranded;
    }
    match node.aims.items.first() {
        Some(&item) => FindingKind::ItemLost(item),
        None if node.aims.stairs == [level.up] => FindingKind::NoWayUp,
        None => FindingKind::NoWayDown,
    }
}
