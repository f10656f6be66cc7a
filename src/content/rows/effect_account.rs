//! The one account of what each effect may open, block, move or harm. The loader, the proof, the
//! mechanics and the bot read this. Only the amounts of harm are weighed apart, in `rules::Toll`.

use super::{CellEffect, Combinator, CreatureEffect, Effect, Mechanic, Place, Spread, State, Tile};
use crate::content::Id;

/// What one effect may do, leaving aside any that it holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EffectAccount {
    /// How it may open or block a way.
    pub terrain: TerrainChange,
    pub moves: Moves,
    pub harm: Harm,
    pub help: Help,
    /// A state that it puts its subject in, and the fewest turns that that lasts.
    pub gives: Option<(Id<State>, i32)>,
    /// What a host game must have for it, besides what any tile that it lays needs.
    pub mechanic: Option<Mechanic>,
}

/// What an effect does to cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TerrainChange {
    None,
    /// It lays a tile on a part: at once, unless it `is_slow`.
    Lays {
        tile: Id<Tile>,
        part: Place,
        is_slow: bool,
    },
    Pours(Id<Spread>),
    Ignites,
    IgnitesBeside,
    /// It lets out a gas.
    Vents(Id<Tile>),
}

/// Whom an effect moves. With any but `Nobody`, a tile that does it underfoot is a trap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moves {
    Nobody,
    /// Its subject, to some other part of the level.
    SubjectAway,
    /// Its subject, a few cells along a line.
    SubjectAlong,
    /// Whoever caused it.
    Cause,
    Guardians,
}

/// How an effect may leave someone the worse off. With any but `None`, a tile that does it underfoot
/// is a trap. The bot aims some of these at foes, and weighs none against an item's help.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Harm {
    None,
    /// It takes health.
    Wounds,
    /// It may take nutrition.
    Starves,
    /// It takes an item.
    Robs,
    /// It makes what is worn stay on.
    Curses,
    /// It brings or rouses monsters.
    BringsFoes,
    /// It makes a monster something other than the foe that it was.
    Subdues,
}

/// How an effect leaves its subject the better off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Help {
    None,
    /// It gives health back.
    Heals,
    /// It ends states, fills charges, or shows the level.
    Relieves,
    /// It makes them tougher or stronger for good.
    Grows,
    /// It makes an item of their choosing better for good.
    Enchants,
    /// It shows all about an item of their choosing.
    Identifies,
    /// It lets what is worn come off.
    Uncurses,
    /// It makes a creature stronger for good.
    Empowers,
}

const NOTHING: EffectAccount = EffectAccount {
    terrain: TerrainChange::None,
    moves: Moves::Nobody,
    harm: Harm::None,
    help: Help::None,
    gives: None,
    mechanic: None,
};
const NEEDS_FIRE: EffectAccount = EffectAccount { mechanic: Some(Mechanic::Fire), ..NOTHING };
const NEEDS_GAS: EffectAccount = EffectAccount { mechanic: Some(Mechanic::Gas), ..NOTHING };
const NEEDS_CREATURES: EffectAccount =
    EffectAccount { mechanic: Some(Mechanic::Creatures), ..NOTHING };
/// For whatever is done to the one who sets it off.
const NEEDS_TRAPS: EffectAccount = EffectAccount { mechanic: Some(Mechanic::Traps), ..NOTHING };

impl Effect {
    pub(crate) fn account(&self) -> EffectAccount {
        match self {
            Effect::OnCells(effect) => effect.account(),
            Effect::OnCreatures(effect) => effect.account(),
            Effect::Combinator(
                Combinator::Burst { .. }
                | Combinator::Maybe { .. }
                | Combinator::Itself(_)
                | Combinator::Swap { .. },
            ) => NEEDS_TRAPS,
            Effect::Combinator(Combinator::Raise(_)) => NEEDS_CREATURES,
        }
    }

    /// Whether its account passes a test, or that of any effect inside it does.
    pub(crate) fn may(&self, test: impl Fn(EffectAccount) -> bool) -> bool {
        self.any(&|effect| test(effect.account()))
    }

    /// Whether a tile that does it underfoot is a trap, which no route counts on.
    pub(in crate::content) fn makes_a_trap(&self) -> bool {
        match self {
            Effect::OnCells(_) | Effect::OnCreatures(_) => !self.account().is_mild(),
            Effect::Combinator(Combinator::Maybe { then, .. }) => {
                then.iter().any(Effect::makes_a_trap)
            }
            Effect::Combinator(
                Combinator::Burst { .. }
                | Combinator::Itself(_)
                | Combinator::Raise(_)
                | Combinator::Swap { .. },
            ) => true,
        }
    }
}

impl EffectAccount {
    /// Whether it can be done to a passer-by again and again, and leave them as they were or mended.
    fn is_mild(&self) -> bool {
        let spares_the_air = match self.terrain {
            TerrainChange::None | TerrainChange::Lays { .. } | TerrainChange::Pours(_) => true,
            TerrainChange::Ignites | TerrainChange::IgnitesBeside | TerrainChange::Vents(_) => {
                false
            }
        };
        let is_for_good = match self.help {
            Help::None | Help::Heals | Help::Relieves | Help::Uncurses => false,
            Help::Grows | Help::Enchants | Help::Identifies | Help::Empowers => true,
        };
        spares_the_air
            && !is_for_good
            && self.moves == Moves::Nobody
            && self.harm == Harm::None
            && self.gives.is_none()
    }
}

impl CellEffect {
    fn account(&self) -> EffectAccount {
        match *self {
            CellEffect::Change { part, to, delay, pace } => {
                let terrain = TerrainChange::Lays { tile: to, part, is_slow: delay.0 + pace.0 > 0 };
                EffectAccount { terrain, ..NOTHING }
            }
            CellEffect::Pour { spread, .. } => {
                EffectAccount { terrain: TerrainChange::Pours(spread), ..NOTHING }
            }
            CellEffect::Ignite(_) => {
                EffectAccount { terrain: TerrainChange::Ignites, ..NEEDS_FIRE }
            }
            CellEffect::IgniteBeside(_) => {
                EffectAccount { terrain: TerrainChange::IgnitesBeside, ..NEEDS_FIRE }
            }
            CellEffect::Gas { tile, .. } => {
                EffectAccount { terrain: TerrainChange::Vents(tile), ..NEEDS_GAS }
            }
            CellEffect::Wake(_) => EffectAccount { harm: Harm::BringsFoes, ..NEEDS_CREATURES },
            CellEffect::March(_) => EffectAccount { moves: Moves::Guardians, ..NEEDS_CREATURES },
        }
    }
}

impl CreatureEffect {
    fn account(&self) -> EffectAccount {
        match self {
            CreatureEffect::Say(_) => NOTHING,
            CreatureEffect::Harm(_) => EffectAccount { harm: Harm::Wounds, ..NEEDS_TRAPS },
            CreatureEffect::Heal(_) => EffectAccount { help: Help::Heals, ..NEEDS_TRAPS },
            CreatureEffect::Give { state, turns } => {
                EffectAccount { gives: Some((*state, turns.least())), ..NEEDS_TRAPS }
            }
            CreatureEffect::Cure(_) | CreatureEffect::Recharge | CreatureEffect::Reveal(_) => {
                EffectAccount { help: Help::Relieves, ..NEEDS_TRAPS }
            }
            CreatureEffect::Teleport(_) => {
                EffectAccount { moves: Moves::SubjectAway, ..NEEDS_TRAPS }
            }
            CreatureEffect::Shove(_) => EffectAccount { moves: Moves::SubjectAlong, ..NEEDS_TRAPS },
            CreatureEffect::Leap => EffectAccount { moves: Moves::Cause, ..NEEDS_TRAPS },
            CreatureEffect::Toughen(_) | CreatureEffect::Strengthen(_) => {
                EffectAccount { help: Help::Grows, ..NEEDS_TRAPS }
            }
            CreatureEffect::Feed(_) => EffectAccount { harm: Harm::Starves, ..NEEDS_TRAPS },
            CreatureEffect::Enchant(_) => EffectAccount { help: Help::Enchants, ..NEEDS_TRAPS },
            CreatureEffect::Identify => EffectAccount { help: Help::Identifies, ..NEEDS_TRAPS },
            CreatureEffect::Curse => EffectAccount { harm: Harm::Curses, ..NEEDS_TRAPS },
            CreatureEffect::Uncurse => EffectAccount { help: Help::Uncurses, ..NEEDS_TRAPS },
            CreatureEffect::Empower(_) => EffectAccount { help: Help::Empowers, ..NEEDS_CREATURES },
            CreatureEffect::Steal => EffectAccount { harm: Harm::Robs, ..NEEDS_TRAPS },
            CreatureEffect::Tame | CreatureEffect::Transform => {
                EffectAccount { harm: Harm::Subdues, ..NEEDS_TRAPS }
            }
            CreatureEffect::Split => EffectAccount { harm: Harm::BringsFoes, ..NEEDS_TRAPS },
            CreatureEffect::Summon { .. } | CreatureEffect::Alarm(_) => {
                EffectAccount { harm: Harm::BringsFoes, ..NEEDS_CREATURES }
            }
        }
    }
}
