//! The most that some effects may cost the player who sets them off, if that player does the right
//! thing: runs from a fuse, steps out of flame, and walks out of gas.

use super::fuel;
use crate::content::{
    CellEffect, Combinator, CreatureEffect, Cue, Effect, Id, Moment, Quality, State, Tile,
};
use crate::grid::Pos;
use crate::level::{Act, Level};

/// The turns that it takes to step out of a flame, or to turn away from a vent.
const TURNS_TO_GET_CLEAR: i32 = 2;
/// Gas that fades by one part in a hundred each turn is gone after about this many.
const LIFE_OF_GAS: i32 = 600;
/// A state's reactions may give states in turn. They are followed this far.
const DEEPEST: u8 = 2;

/// What some effects may do to the player, at worst.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Toll {
    /// Harm that cannot be run from.
    harm: i32,
    /// Harm for each turn spent in flame or gas.
    harm_each_turn: i32,
    /// How many cells the gas could fill.
    volume: i32,
    /// For how many turns it hangs about, on average.
    lingers: i32,
    /// Late bursts, all as one.
    pub blast: Option<Blast>,
    /// The turns for which the player cannot be sure of a step.
    pub hold: i32,
    /// How many cells they may be driven away, and so into a pit.
    pub push: i32,
    /// How many cells they may be drawn back.
    pub pull: i32,
    pub teleport: Teleport,
}

/// A burst that comes late enough to be run from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blast {
    pub harm: i32,
    pub radius: i32,
    pub turn: i32,
}

/// Whether the player is moved to some other part of the level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Teleport {
    #[default]
    Never,
    /// By chance, or later.
    Perhaps,
    AtOnce,
}

impl Toll {
    /// Adds an act, whose wire fires so many turns after the player has set it off.
    pub fn add_act(&mut self, level: &Level, act: &Act, turn: u32) {
        match act {
            Act::Effect(effect) => self.add_effect(level, effect, turn as i32, 0),
            Act::Ignite(cells) => self.add_fire(level, cells, 0),
            Act::Gas { tile, volume, cells } => {
                self.add_gas(level, *tile, volume.saturating_mul(cells.len() as i32), 0);
            }
            Act::Say(_) | Act::Change { .. } | Act::Cage { .. } => {}
            // Whether a fight can be won is no part of any guarantee.
            Act::Wake(_) | Act::March(_) => {}
        }
    }

    /// Adds what the tiles of a cell do of themselves at a cue.
    pub fn add_tiles(&mut self, level: &Level, cue: Cue, at: Pos) {
        for tile in level.terrain.cell(at).tiles() {
            for effect in level.content()[tile].on.get(&cue).into_iter().flatten() {
                self.add_effect(level, effect, 0, 0);
            }
        }
    }

    /// Adds all of another.
    pub fn add(&mut self, other: Toll) {
        self.harm = self.harm.saturating_add(other.harm);
        self.harm_each_turn = self.harm_each_turn.saturating_add(other.harm_each_turn);
        self.volume = self.volume.saturating_add(other.volume);
        self.lingers = self.lingers.max(other.lingers);
        self.hold = self.hold.saturating_add(other.hold);
        self.push = self.push.saturating_add(other.push);
        self.pull = self.pull.saturating_add(other.pull);
        self.teleport = self.teleport.max(other.teleport);
        self.blast = match (self.blast, other.blast) {
            (Some(one), Some(other)) => Some(Blast {
                harm: one.harm.saturating_add(other.harm),
                radius: one.radius.max(other.radius),
                turn: one.turn.min(other.turn),
            }),
            (one, other) => one.or(other),
        };
    }

    /// The harm to someone who gets away from any blast.
    pub fn harm(&self) -> i32 {
        let turns = self.delay().saturating_add(TURNS_TO_GET_CLEAR + self.volume.isqrt());
        self.harm.saturating_add(self.harm_each_turn.saturating_mul(turns))
    }

    /// The harm to someone who does not.
    pub fn harm_with_blast(&self) -> i32 {
        self.harm().saturating_add(self.blast.map_or(0, |blast| blast.harm))
    }

    /// The turns that someone who must run may lose: by being held, or by being moved the wrong way.
    pub fn delay(&self) -> i32 {
        self.hold.saturating_add(self.push).saturating_add(self.pull)
    }

    /// The harm of its gas, if that is let out every so many turns. It piles up, cannot be waited out,
    /// and may fill a corridor that must be walked there and back.
    pub fn harm_of_lasting_gas(&self, every: i32) -> i32 {
        if self.volume == 0 {
            return 0;
        }
        let cloud = self.volume.saturating_mul((self.lingers / every).max(1));
        self.harm().max(self.harm_each_turn.saturating_mul(cloud)).saturating_mul(2)
    }

    /// Whether it may harm, hold or move the player at all.
    pub fn is_felt(&self) -> bool {
        self.harm_with_blast() > 0 || self.delay() > 0 || self.teleport != Teleport::Never
    }

    fn add_effect(&mut self, level: &Level, effect: &Effect, turn: i32, nesting: u8) {
        match effect {
            Effect::OnCreatures(effect) => self.add_to_subject(level, effect, turn, nesting),
            Effect::OnCells(CellEffect::Ignite(_) | CellEffect::IgniteBeside(_)) => {
                self.add_fire(level, &[], nesting);
            }
            Effect::OnCells(CellEffect::Gas { tile, volume, .. }) => {
                self.add_gas(level, *tile, volume.most_at(level.depth), nesting);
            }
            Effect::OnCells(
                CellEffect::Change { .. }
                | CellEffect::Pour { .. }
                | CellEffect::Wake(_)
                | CellEffect::March(_),
            ) => {}
            Effect::Combinator(combinator) => {
                let mut inner = Toll::default();
                for effect in effect.inner() {
                    inner.add_effect(level, effect, turn, nesting);
                }
                inner.teleport = inner.teleport.min(Teleport::Perhaps);
                if let Combinator::Burst { radius, .. } = combinator
                    && turn > 0
                    && inner.blast.is_none()
                {
                    let harm = std::mem::take(&mut inner.harm);
                    inner.blast = Some(Blast { harm, radius: radius.0, turn });
                }
                self.add(inner);
            }
        }
    }

    fn add_to_subject(&mut self, level: &Level, effect: &CreatureEffect, turn: i32, nesting: u8) {
        let depth = level.depth;
        match effect {
            CreatureEffect::Harm(amount) => {
                self.add(Toll { harm: amount.most_at(depth), ..Toll::default() });
            }
            CreatureEffect::Give { state, turns } => {
                self.add(Toll::of_state(level, *state, turns.most_at(depth), nesting));
            }
            CreatureEffect::Teleport(_) if turn == 0 => self.teleport = Teleport::AtOnce,
            CreatureEffect::Teleport(_) => self.teleport = self.teleport.max(Teleport::Perhaps),
            CreatureEffect::Shove(cells) if cells.0 > 0 => self.push += cells.0,
            CreatureEffect::Shove(cells) => self.pull -= cells.0,
            // A rule has no cause that could leap, steal or split.
            CreatureEffect::Leap | CreatureEffect::Steal | CreatureEffect::Split => {}
            // Fights and food are no part of any guarantee.
            CreatureEffect::Summon { .. } | CreatureEffect::Alarm(_) | CreatureEffect::Feed(_) => {}
            CreatureEffect::Say(_)
            | CreatureEffect::Heal(_)
            | CreatureEffect::Cure(_)
            | CreatureEffect::Toughen(_)
            | CreatureEffect::Strengthen(_)
            | CreatureEffect::Enchant(_)
            | CreatureEffect::Identify
            | CreatureEffect::Curse
            | CreatureEffect::Uncurse
            | CreatureEffect::Empower(_)
            | CreatureEffect::Recharge
            | CreatureEffect::Reveal(_)
            | CreatureEffect::Tame
            | CreatureEffect::Transform => {}
        }
    }

    /// The toll of being in a state for some turns.
    fn of_state(level: &Level, state: Id<State>, turns: i32, nesting: u8) -> Toll {
        let state = &level.content()[state];
        let mut at_each_step = Toll::default();
        if nesting < DEEPEST {
            for effect in state.on.get(&Moment::Step).into_iter().flatten() {
                at_each_step.add_effect(level, effect, 0, nesting + 1);
            }
        }
        let harm = state.harm.at(level.depth).max(0).saturating_add(at_each_step.harm());
        let holds = [Quality::Rooted, Quality::Stunned, Quality::Confused];
        let is_held = holds.into_iter().any(|quality| state.is(quality))
            || at_each_step.delay() > 0
            || at_each_step.teleport != Teleport::Never;
        let hold = if is_held { turns } else { 0 };
        Toll { harm: harm.saturating_mul(turns), hold, ..Toll::default() }
    }

    /// Adds the worst of the flames that some cells burn with.
    fn add_fire(&mut self, level: &Level, sparks: &[Pos], nesting: u8) {
        let content = level.content();
        let own = sparks.iter().filter_map(|&pos| fuel(content, level.terrain.cell(pos))?.flame);
        let flames = own.chain(content.pack.flame).map(|flame| Toll::of_air(level, flame, nesting));
        if let Some(worst) = flames.max_by_key(Toll::harm) {
            self.add_air(worst);
        }
    }

    fn add_gas(&mut self, level: &Level, gas: Id<Tile>, volume: i32, nesting: u8) {
        let mut air = Toll::of_air(level, gas, nesting);
        let fades = level.content()[gas].fades.0.max(1);
        if air.hold > 0 {
            // It takes hold again at each breath, until it has faded.
            air.hold += LIFE_OF_GAS / fades;
        }
        if air.is_felt() {
            self.add_air(Toll { volume, lingers: 100 / fades, ..air });
        }
    }

    /// Only one gas or flame is in a cell at a time.
    fn add_air(&mut self, air: Toll) {
        self.harm_each_turn = self.harm_each_turn.max(air.harm_each_turn);
        self.add(Toll { harm_each_turn: 0, ..air });
    }

    /// The toll of being in a gas or a flame.
    fn of_air(level: &Level, tile: Id<Tile>, nesting: u8) -> Toll {
        let tile = &level.content()[tile];
        let mut toll = Toll::default();
        if let Some(given) = &tile.gives {
            toll = Toll::of_state(level, given.state, given.turns.most_at(level.depth), nesting);
            toll.harm_each_turn = Toll::of_state(level, given.state, 1, nesting).harm;
        }
        toll.harm_each_turn += tile.harm.0.max(0);
        toll
    }
}
