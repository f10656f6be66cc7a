//! What the player is told of, as values. [`GameEvent::words`] puts one in English; a game of your
//! own may word, draw or sound it as it likes.

use super::CreatureId;
use crate::content::{
    Address, Id, ItemKind, MonsterKind, Mutation, StairGate, StairsKind, State, Tile,
};
use crate::level::ItemLabel;
use std::sync::Arc;

/// Something that the player has seen, felt or done.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum GameEvent {
    /// Words that come ready made: from a `say` effect, the host game, or a saved run.
    Said(Arc<str>),
    /// A command could not be done.
    Refused(Refusal),
    /// The player or a creature did something, or had it done to them.
    Creature(Actor, CreatureEvent),
    /// Something happened to an item.
    Item(ItemLabel, ItemEvent),
    /// The player is stunned, and the turn is lost.
    CannotStir,
    /// The player is rooted, and the turn is lost.
    HeldFast,
    /// A search turned up nothing.
    FoundNothing,
    /// The player saw through the disguise of this tile.
    Found(Id<Tile>),
    /// A gate of this tile opened from its far side.
    PushedOpen(Id<Tile>),
    /// The player went through this tile, and cannot go back through it.
    PassedOneWay(Id<Tile>),
    /// The prizes that were not chosen are shut in.
    PrizesCaged,
    /// The player was harmed by being in this tile.
    HurtBy(Id<Tile>),
    /// This state of the player's ran out, or was cured.
    StateEnded(Id<State>),
    /// The player's nutrition is low.
    Hungry,
    /// The player has no nutrition left.
    Starving,
    /// An altar would raise an ally, and none is dead.
    NobodyToRaise,
    /// An exchange of enchantments lacks a thing on each of two cells of this tile.
    NothingToSwap(Id<Tile>),
    /// The two things have the same enchantment.
    EvenSwap,
    /// A leap had nowhere safe to end.
    NowhereToLeap,
    /// A cell of this tile is needed as it is, and an effect did not change it.
    Resisted(Id<Tile>),
    /// The player is where they can neither walk nor swim back from.
    CutOff,
    /// The player stayed cut off, and was moved.
    CarriedBack,
    /// The player's cell turned solid, and they were moved.
    ShovedAside,
    /// The player took the stairs up, to this depth.
    ClimbedUp(u8),
    /// The player took the stairs down, to this depth.
    ClimbedDown(u8),
    /// The player fell, to this depth.
    Fell(u8),
    /// The player came to a level of a branch, or out of one, by some kind of stairs.
    CameTo(Address, StairsKind),
    /// The player fell, to this level of a branch.
    FellTo(Address),
    /// The player fell where a gate keeps them from the level below, and is back on their own.
    ClimbedOut,
    /// Some stairs stay shut, for want of the tokens of this gate.
    StairsShut(StairGate),
    /// Stairs that needed tokens have opened.
    StairsOpened,
    /// The stairs that the player came by cannot be climbed again.
    StairsClosed,
    /// The player got out with the goal.
    Escaped,
    /// The player went where the game has no level.
    Left,
    /// The player was killed, by this.
    Died(Arc<str>),
}

/// Someone, as far as the player can tell who.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    /// The player.
    Player,
    /// A creature that the player sees or senses.
    Seen {
        /// Which.
        id: CreatureId,
        /// What it is.
        kind: Id<MonsterKind>,
        /// Its mutation.
        mutation: Option<Id<Mutation>>,
    },
    /// A creature that the player cannot make out.
    Unseen,
}

/// What the player or a creature did, or had done to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CreatureEvent {
    /// They struck at someone.
    Struck(Actor, BlowResult),
    /// They used the cast at this place in a kind's list.
    Cast(Id<MonsterKind>, usize),
    /// They turned a shot back.
    Reflected,
    /// They entered a state.
    Entered(Id<State>),
    /// They took something from the player.
    Stole(ItemLabel),
    /// They became another kind of monster.
    TurnedInto(Id<MonsterKind>),
    /// They gained a rank.
    Grew,
    /// They learnt a state for good.
    Learnt(Id<State>),
    /// They were a dead ally, and are back.
    Raised,
    /// They split in two.
    Split,
    /// They were made an ally.
    Tamed,
    /// They were a captive, and the player freed them.
    Freed,
    /// They are a guardian, and a blow sent them home.
    SentBack,
    /// They were shoved away.
    Flung,
    /// They were pulled closer.
    Dragged,
    /// They were teleported.
    Vanished,
    /// They guard or carry something vital, so they could not move someone, or be moved, by an effect.
    Bound,
    /// They were cut off or in a way, and were moved.
    Moved,
    /// They were summoned, and their time ran out.
    Faded,
    /// They fell down a pit.
    Dropped,
    /// The player killed them.
    Killed,
    /// Something else did.
    Died,
}

/// How a blow went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlowResult {
    /// It missed.
    Miss,
    /// It landed.
    Hit,
    /// It landed on someone who was not ready.
    Sneak,
}

/// What the player did with an item, or what became of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ItemEvent {
    /// It was picked up.
    Taken,
    /// The player paid so much for it.
    PaidFor(i32),
    /// It was put on the floor.
    PutDown,
    /// It was put back on its stand.
    PutBack,
    /// It was put on, or wielded.
    Equipped {
        /// Whether it asks for more strength than the player has.
        is_too_heavy: bool,
    },
    /// It was taken off.
    Unequipped,
    /// It was eaten, drunk, read or otherwise used.
    Applied,
    /// Its power was aimed.
    Zapped,
    /// It was thrown.
    Thrown,
    /// It opened a lock of this tile.
    Unlocked(Id<Tile>),
    /// Its enchantment rose.
    Enchanted,
    /// Its kind was unknown, as the label still has it, and is now known.
    Recognised,
    /// All about it is now known.
    Identified,
    /// Its rune was seen to work for the first time.
    RuneShown,
    /// It is worn, and a curse has begun to keep it on.
    Cursed,
    /// Its curse is gone.
    Uncursed,
    /// It has the enchantment of another thing.
    Swapped,
    /// It is vital, and came back from out of reach.
    Rescued,
    /// It is gone, in a hazard.
    Lost,
}

/// Why a command could not be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// The first stairs do not open; or only for this goal.
    WayOutBarred(Option<Id<ItemKind>>),
    /// These stairs have closed behind the player.
    WayUpClosed,
    /// A lock of this tile takes a key that the player does not have.
    NeedsKey(Id<Tile>, ItemLabel),
    /// A gate opens by a switch.
    NeedsSwitch {
        /// The gate's tile.
        gate: Id<Tile>,
        /// The switch's tile.
        switch: Id<Tile>,
    },
    /// A gate of this tile opens when its guards are defeated.
    NeedsGuardsDefeated(Id<Tile>),
    /// Walking into this tile does nothing, but it has a text.
    Inert(Id<Tile>),
    /// No item lies there.
    NothingToTake,
    /// This item is for sale, and is had only by [`Command::Buy`](super::Command::Buy).
    NotPaidFor {
        /// The item, with its price.
        item: ItemLabel,
        /// What the player has to pay with.
        money: i32,
    },
    /// The pack is too full for this item.
    NoRoomFor(ItemLabel),
    /// This item cannot be worn or wielded.
    CannotEquip(ItemLabel),
    /// This item cannot be applied.
    CannotApply(ItemLabel),
    /// This item cannot be aimed.
    CannotAim(ItemLabel),
    /// This item has no charge left.
    Spent(ItemLabel),
    /// A machine waits for this item to be put back, so it cannot be used up or changed.
    Pledged(ItemLabel),
    /// A curse keeps this item on.
    Cursed(ItemLabel),
    /// The chosen item would gain nothing by what is used on it.
    CannotEnchant,
    /// A designer's power does not work on that cell or depth.
    CannotCheat,
}
