//! Sabotage across levels. The player skips tokens, throws them away, jumps into pits and takes any stairs,
//! and must then still win. It goes by the stairs of the levels themselves, and never by the run's outline.

use super::any_of;
use super::deed::Deed;
use super::finish::{self, Aims, Patience};
use super::playthrough::{Move, Pace, Playthrough};
use crate::content::{Address, Id, ItemKind, Traits};
use crate::grid::Pos;
use crate::level::{Exit, Level};
use crate::rng::{Rng, Seed};
use crate::sim::{Command, Ending, Floor, Game, LevelSource, Scene, Thing, Ward};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// The chance, on each level that it comes to, that the player does something spiteful there.
const SPITEFULNESS: i32 = 35;
/// The player has this many spites, and one more for each level that it finds.
const FIRST_SPITES: usize = 4;
/// A fair player gives up after this many journeys for each level, squared.
const PATIENCE: usize = 4;

/// A run that a player has spoiled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the run cannot be won: {lack}{}", after(spites))]
pub struct SpoiledRun {
    /// Where the player is, and what they cannot do.
    pub lack: String,
    /// What they did to bring that about.
    pub spites: Vec<String>,
}

fn after(spites: &[String]) -> String {
    spites.iter().map(|spite| format!("\n    {spite}")).collect()
}

/// Tries to spoil a whole run, from its `first` level on. The same run always gives the same result.
pub fn sabotage_run<S: LevelSource + Clone>(source: S, first: Level) -> Result<(), SpoiledRun> {
    let rng = Seed(first.seed).named("sabotage of the run").rng();
    let mut game = Game::new(source, first);
    game.scene_mut().player.ward = Ward::Monsters;
    let mut saboteur = Saboteur { game, rng, spites: Vec::new() };
    saboteur.play().map_err(|lack| {
        let scene = saboteur.game.scene();
        let lack =
            format!("on {}, at {}, {lack}", scene.address().name(scene.content()), scene.here());
        SpoiledRun { lack, spites: saboteur.spites }
    })
}

/// Gets a player to some stairs by trial and error, step by step, and stops short of taking them. Says
/// whether it could.
pub(crate) fn find_way_to<S: LevelSource>(game: &mut Game<S>, stairs: Pos) -> bool {
    reach(game, stairs, Pace::Walking)
}

fn reach<S: LevelSource>(game: &mut Game<S>, stairs: Pos, pace: Pace) -> bool {
    let start = Playthrough::going_on(game.scene(), pace);
    let level = game.address();
    let Ok(trail) = finish::finish(&start, &Aims::reaching(stairs), Patience::Long) else {
        return false;
    };
    if let Some(end) = trail.last() {
        act_out(game, end);
    }
    game.address() == level && stairs.beside().contains(&game.scene().here())
}

/// Makes the moves of a line of play in the game that it was copied from, as far as any fall.
fn act_out<S: LevelSource>(game: &mut Game<S>, run: &Playthrough) {
    for step in run.moves.iter().take_while(|&&step| step != Move::ClimbIn) {
        step.make(game);
    }
}

struct Saboteur<S> {
    game: Game<S>,
    rng: Rng,
    spites: Vec<String>,
}

impl<S: LevelSource + Clone> Saboteur<S> {
    fn play(&mut self) -> Result<(), String> {
        let mut journeys = 0;
        while self.game.scene().ending.is_none() {
            let levels = self.game.floors().len();
            journeys += 1;
            if journeys > PATIENCE * (levels + FIRST_SPITES).pow(2) {
                return Err("the player goes round in circles".into());
            }
            let scene = self.game.scene_mut();
            scene.player.body.health = scene.player.body.full;
            if self.spites.len() < FIRST_SPITES + levels && self.rng.chance(SPITEFULNESS) {
                self.do_spite();
                continue;
            }
            if !self.go_on_fairly()? {
                return self.judge_the_end();
            }
        }
        match &self.game.scene().ending {
            Some(Ending::Won) => Ok(()),
            Some(Ending::Died(cause)) => Err(format!("a fair player dies ({cause})")),
            Some(Ending::Left) | None => Err("stairs lead to no level".into()),
        }
    }

    /// With nowhere left to go, a game without a goal is over if the player has been to the bottom.
    fn judge_the_end(&self) -> Result<(), String> {
        let scene = self.game.scene();
        let pack = &scene.content().pack;
        match pack.goal {
            None if scene.player.deepest == pack.last_depth() => Ok(()),
            None => Err("no way leads to the last depth".into()),
            Some(goal) if scene.player.has(goal) => Err("no way leads out".into()),
            Some(_) => Err("no way leads to the goal".into()),
        }
    }

    /// Whoever brings death on themselves has no complaint, so a spite that kills is taken back.
    fn do_spite(&mut self) {
        let before = self.game.clone();
        let scene = before.scene();
        let content = scene.content();
        let vital = scene.player.pack.iter().map(|thing| thing.goods.kind);
        let token = any_of(vital.filter(|&kind| content.is_token(kind)), &mut self.rng);
        let mut deeds = Vec::new();
        if let Some(token) = token.filter(|_| self.rng.chance(60)) {
            deeds.push(self.throw_away(token));
        }
        if scene.floor.level.terrain.mask(Traits::FALLS).first().is_some() && self.rng.chance(60) {
            deeds.push((Deed::Jump, "jump into a pit".into()));
        }
        let mut told = Vec::new();
        for (deed, words) in deeds {
            let mut run = Playthrough::going_on(self.game.scene(), Pace::Striding);
            run.perform(deed);
            act_out(&mut self.game, &run);
            told.push(words);
        }
        let exits = scene.floor.level.exits().filter(|exit| is_open(self.game.scene(), exit));
        let exit = any_of(exits.filter_map(|exit| Some((exit.at, exit.to?))), &mut self.rng);
        if let Some((at, to)) = exit.filter(|_| self.game.address() == before.address()) {
            told.push(format!("make straight for {}", to.name(content)));
            self.leave(at);
        }
        if self.game.scene().ending.is_some() {
            self.game = before.clone();
            told = vec!["do nothing".into()];
        }
        self.spites.push(format!("on {}: {}", before.address().name(content), told.join(", ")));
    }

    fn throw_away(&mut self, token: Id<ItemKind>) -> (Deed, String) {
        let scene = self.game.scene();
        let name = scene.content()[token].name();
        match scene.floor.level.terrain.having(Traits::HAZARD | Traits::DEEP).pick(&mut self.rng) {
            Some(at) if self.rng.chance(70) => {
                (Deed::Throw(token, at), format!("throw the {name} at {at}"))
            }
            _ => (Deed::Drop(token), format!("drop the {name}")),
        }
    }

    /// Takes what this level has, and the stairs toward whatever is left to do. Says whether anything is.
    fn go_on_fairly(&mut self) -> Result<bool, String> {
        if has_something(self.game.scene(), &self.game.scene().floor) {
            self.gather()?;
            return Ok(true);
        }
        let Some(stairs) = self.stairs_onward() else { return Ok(false) };
        if self.leave(stairs) {
            return Ok(true);
        }
        Err(format!("the stairs at {stairs} cannot be taken"))
    }

    /// Gets the goal and every token that is on this level.
    fn gather(&mut self) -> Result<(), String> {
        let before = self.game.scene().clone();
        let mut run = Playthrough::going_on(&before, Pace::Striding);
        let mut own = BTreeSet::new();
        for (at, thing) in sought(&before, &before.floor) {
            match run.id_of(thing) {
                Some(item) => _ = own.insert(item),
                None => run.pick_up(thing.goods.kind, at),
            }
        }
        let trail = finish::finish(&run, &Aims::holding(own), Patience::Long).unwrap_or_default();
        if let Some(end) = trail.last() {
            act_out(&mut self.game, end);
        }
        let scene = self.game.scene();
        let left = sought(scene, &scene.floor).count();
        match sought(&before, &before.floor).next() {
            Some((at, thing))
                if scene.address() == before.address()
                    && left >= sought(&before, &before.floor).count() =>
            {
                Err(format!(
                    "the {} at {at} cannot be had",
                    scene.content()[thing.goods.kind].name()
                ))
            }
            Some(_) | None => Ok(()),
        }
    }

    /// Says whether the player has left the level, by those stairs or by a fall on the way.
    fn leave(&mut self, stairs: Pos) -> bool {
        /// A stagger, or a creature in the way, can waste a step.
        const TRIES: usize = 30;
        let level = self.game.address();
        for _ in 0..TRIES {
            let is_there = reach(&mut self.game, stairs, Pace::Striding)
                || (self.game.address() == level && reach(&mut self.game, stairs, Pace::Walking));
            if is_there {
                Move::Command(Command::Step(stairs - self.game.scene().here()))
                    .make(&mut self.game);
            }
            if self.game.address() != level || self.game.scene().ending.is_some() {
                return true;
            }
            if !is_there {
                break;
            }
        }
        false
    }

    /// The first stairs toward the nearest level that is new or has something; or with the goal, the way out.
    fn stairs_onward(&self) -> Option<Pos> {
        let scene = self.game.scene();
        let floors: BTreeMap<_, _> =
            self.game.floors().into_iter().map(|it| (it.level.address(), it)).collect();
        let has_goal = scene.player.has_goal(scene.content());
        if has_goal && scene.address() == Address::FIRST {
            return Some(scene.floor.level.up);
        }
        let mut first_stairs = BTreeMap::from([(scene.address(), None)]);
        let mut pending = VecDeque::from([scene.address()]);
        while let Some(level) = pending.pop_front() {
            let floor = floors.get(&level);
            let is_end = if has_goal {
                level == Address::FIRST
            } else {
                floor.is_none_or(|it| has_something(scene, it))
            };
            if is_end {
                return first_stairs[&level];
            }
            // With the goal, a player may have to go on through levels that are new.
            let Some(floor) = floor else { continue };
            for exit in floor.level.exits().filter(|exit| is_open(scene, exit)) {
                if let Some(to) = exit.to.filter(|to| !first_stairs.contains_key(to)) {
                    first_stairs.insert(to, first_stairs[&level].or(Some(exit.at)));
                    pending.push_back(to);
                }
            }
        }
        let is_worth_it =
            |level: &Address| floors.get(level).is_none_or(|it| has_something(scene, it));
        first_stairs.into_iter().find(|(level, _)| is_worth_it(level))?.1
    }
}

fn is_open(scene: &Scene, exit: &Exit) -> bool {
    exit.gates.iter().all(|gate| scene.player.can_open(gate))
}

fn has_something(scene: &Scene, floor: &Floor) -> bool {
    sought(scene, floor).next().is_some()
}

/// The goal and the tokens on a floor, of which the player has none; each with its cell.
fn sought<'a>(scene: &'a Scene, floor: &'a Floor) -> impl Iterator<Item = (Pos, &'a Thing)> {
    let content = scene.content();
    let lying = floor.things.iter().map(|(at, thing)| (*at, thing));
    let borne = floor.crowd.iter().flat_map(|it| it.pack.iter().map(|thing| (it.body.at, thing)));
    lying.chain(borne).filter(move |(_, thing)| {
        let kind = thing.goods.kind;
        (content.pack.goal == Some(kind) || content.is_token(kind)) && !scene.player.has(kind)
    })
}

impl Playthrough {
    /// Picks up a thing that has come from another level, and so has no id on this one.
    fn pick_up(&mut self, kind: Id<ItemKind>, at: Pos) {
        self.perform(Deed::Tread(at));
        while self.here() == at && self.slot_of(kind).is_none() && self.command(Command::Take) {}
    }
}
