//! Events in English. No other file of the game makes a sentence.

use super::{Actor, BlowResult, CreatureEvent, GameEvent, ItemEvent, Refusal, Scene, Thing};
use crate::content::{Content, StairsKind, Trial};
use crate::level::{Aura, Goods, ItemLabel, monster_name};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// An event, with the words that it was told in. It reads and prints as those words, and only they
/// are stored in a run file.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    /// What happened.
    pub event: GameEvent,
    words: Arc<str>,
}

impl Message {
    pub(super) fn new(event: GameEvent, content: &Content) -> Message {
        Message { words: event.words(content).into(), event }
    }
}

impl Deref for Message {
    type Target = str;
    fn deref(&self) -> &str {
        &self.words
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.words.fmt(f)
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.words.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Message {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Message, D::Error> {
        let words = Arc::<str>::deserialize(deserializer)?;
        Ok(Message { event: GameEvent::Said(words.clone()), words })
    }
}

impl GameEvent {
    /// A sentence or two that tell of it.
    pub fn words(&self, content: &Content) -> String {
        match self {
            GameEvent::Said(text) => text.to_string(),
            GameEvent::Refused(refusal) => refusal_words(*refusal, content),
            GameEvent::Creature(actor, event) => creature_words(*actor, *event, content),
            GameEvent::Item(item, event) => item_words(*item, *event, content),
            GameEvent::CannotStir => "You cannot stir.".into(),
            GameEvent::HeldFast => "You struggle, but are held fast.".into(),
            GameEvent::FoundNothing => "You search, and find nothing.".into(),
            GameEvent::Found(tile) => format!("You find something: {}.", content[*tile].name()),
            GameEvent::PushedOpen(gate) => {
                format!("From this side, the {} opens at a push.", content[*gate].name())
            }
            GameEvent::PassedOneWay(tile) => {
                format!("You are past the {}, and it lets nobody back.", content[*tile].name())
            }
            GameEvent::PrizesCaged => {
                "Bars drop over the rest. They will rise if this is put back.".into()
            }
            GameEvent::HurtBy(tile) => format!("The {} hurts you.", content[*tile].name()),
            GameEvent::StateEnded(state) => content[*state].ends.to_string(),
            GameEvent::Hungry => "You are hungry.".into(),
            GameEvent::Starving => "You are starving.".into(),
            GameEvent::NobodyToRaise => "It waits for a friend of yours to fall.".into(),
            GameEvent::NothingToSwap(tile) => {
                format!("Put down a piece of gear on each {} first.", content[*tile].name())
            }
            GameEvent::EvenSwap => "The two are evenly matched, and nothing passes.".into(),
            GameEvent::NowhereToLeap => "It finds nowhere to set you down.".into(),
            GameEvent::Resisted(tile) => {
                format!(
                    "The {} is needed here, and nothing takes its place.",
                    content[*tile].name()
                )
            }
            GameEvent::CutOff => {
                "There is no way back on foot. Wait, and you will be carried.".into()
            }
            GameEvent::CarriedBack => "Something carries you back to firm ground.".into(),
            GameEvent::ShovedAside => "You are shoved aside.".into(),
            GameEvent::ClimbedUp(depth) => format!("You climb up to depth {depth}."),
            GameEvent::ClimbedDown(depth) => format!("You climb down to depth {depth}."),
            GameEvent::Fell(depth) => format!("You fall, and land at depth {depth}."),
            GameEvent::CameTo(level, StairsKind::Up) => {
                format!("You climb up to {}.", level.name(content))
            }
            GameEvent::CameTo(level, StairsKind::Down | StairsKind::Entrance) => {
                format!("You climb down to {}.", level.name(content))
            }
            GameEvent::CameTo(level, StairsKind::Portal) => {
                format!("The portal takes you to {}.", level.name(content))
            }
            GameEvent::FellTo(level) => format!("You fall, and land in {}.", level.name(content)),
            GameEvent::StairsShut(gate) => {
                format!(
                    "The way is shut. It needs {}.",
                    gate.words(|token| format!("the {}", content[token].name()))
                )
            }
            GameEvent::ClimbedOut => {
                "You fall onto solid rock. There is no way on, and you climb out.".into()
            }
            GameEvent::StairsOpened => "You have what it asks for, and the way opens.".into(),
            GameEvent::StairsClosed => "The way closes behind you.".into(),
            GameEvent::Escaped => "You climb out into the daylight.".into(),
            GameEvent::Left => "You leave the level.".into(),
            GameEvent::Died(cause) => format!("You die ({cause})."),
        }
    }
}

impl Scene {
    /// What the player can tell of a thing: the texts of its kind and its rune, as far as they are
    /// known, and how the rest may be learnt.
    pub fn text_of(&self, thing: &Thing) -> String {
        let content = self.content();
        let veil = self.veil(thing);
        let mut sentences = vec![match veil.look {
            Some(_) => "You do not know what it is. Trying it would show you.".to_owned(),
            None => content[thing.goods.kind].text.to_string(),
        }];
        if let Some(rune) = thing.goods.rune
            && !veil.rune
        {
            sentences.push(content[rune].text.to_string());
        }
        if let Some(trial) = self.trial_of(thing)
            && veil.numbers
        {
            let rest = self.rest_of_trial(thing, trial).max(1);
            let (one, many) = match trial {
                Trial::Kills(_) => ("kill with it", "kills with it"),
                Trial::Turns(_) => ("turn of wear", "turns of wear"),
                Trial::Uses(_) => ("use", "uses"),
            };
            let unit = if rest == 1 { one } else { many };
            sentences.push(format!("You will know its worth after {rest} more {unit}."));
        }
        sentences.extend(veil.aura.map(|aura| match aura {
            Aura::Good => "Its aura is kindly.".to_owned(),
            Aura::Bad => "Its aura is spiteful.".to_owned(),
        }));
        if let Some(turns) = self.stuck_for(thing) {
            sentences.push(format!("Its curse keeps it on you for {turns} more turns."));
        } else if veil.curse {
            sentences.push("It may be cursed.".to_owned());
        } else if thing.goods.cursed {
            sentences.push("It is cursed, and would not come off.".to_owned());
        }
        sentences.retain(|sentence| !sentence.is_empty());
        sentences.join(" ")
    }
}

impl Actor {
    /// "you", "the rat", or "something".
    pub fn name(self, content: &Content) -> String {
        match self {
            Actor::Player => "you".into(),
            Actor::Seen { kind, mutation, .. } => {
                format!("the {}", monster_name(content, kind, mutation))
            }
            Actor::Unseen => "something".into(),
        }
    }
}

fn creature_words(actor: Actor, event: CreatureEvent, content: &Content) -> String {
    let name = actor.name(content);
    let subject = capitalized(&name);
    let verb = |for_you, for_it| if actor == Actor::Player { for_you } else { for_it };
    match event {
        CreatureEvent::Struck(victim, result) => {
            let strikes = match result {
                BlowResult::Miss => verb("miss", "misses"),
                BlowResult::Hit => verb("hit", "hits"),
                BlowResult::Sneak => verb("surprise", "falls on"),
            };
            format!("{subject} {strikes} {}.", victim.name(content))
        }
        CreatureEvent::Cast(kind, nth) => format!("{subject} {}.", content[kind].casts[nth].does),
        CreatureEvent::Reflected => format!("{subject} {} it back.", verb("turn", "turns")),
        CreatureEvent::Entered(state) => {
            format!("{subject} {} {}.", verb("are", "is"), content[state].name())
        }
        CreatureEvent::Stole(item) => {
            format!("{subject} makes off with your {}.", item.name(content))
        }
        CreatureEvent::TurnedInto(kind) => {
            format!("{subject} turns into: {}.", content[kind].name())
        }
        CreatureEvent::Grew => format!("{subject} grows stronger."),
        CreatureEvent::Learnt(state) => {
            format!("{subject} learns from the fallen, and is now {}.", content[state].name())
        }
        CreatureEvent::Raised => format!("{subject} draws breath, and falls in beside you again."),
        CreatureEvent::Split => format!("{subject} splits in two."),
        CreatureEvent::Tamed => format!("{subject} comes over to your side."),
        CreatureEvent::Freed => format!("You cut {name} loose, and it falls in beside you."),
        CreatureEvent::SentBack => format!("Your blow rings, and {name} is back where it began."),
        CreatureEvent::Flung => format!("{subject} {} flung away.", verb("are", "is")),
        CreatureEvent::Dragged => format!("{subject} {} dragged along.", verb("are", "is")),
        CreatureEvent::Vanished => format!("{subject} is gone."),
        CreatureEvent::Bound => {
            format!("{subject} is bound by what it guards, and nobody is moved.")
        }
        CreatureEvent::Moved => format!("{subject} is drawn to another spot."),
        CreatureEvent::Faded => format!("{subject} fades away."),
        CreatureEvent::Dropped => format!("{subject} drops out of sight."),
        CreatureEvent::Killed => format!("You kill {name}."),
        CreatureEvent::Died => format!("{subject} dies."),
    }
}

fn item_words(item: ItemLabel, event: ItemEvent, content: &Content) -> String {
    let kind = &content[item.goods.kind];
    let name = item.name(content);
    let kind_name = item.kind_name(content);
    match event {
        ItemEvent::Taken => format!("You take the {name}."),
        ItemEvent::PaidFor(price) => format!("You pay {}.", Goods::sum_of_money(price, content)),
        ItemEvent::PutDown => format!("You put down the {name}."),
        ItemEvent::PutBack => format!("You put back the {name}."),
        ItemEvent::Equipped { is_too_heavy } => {
            let verb = if kind.damage.is_some() { "wield" } else { "put on" };
            let warning = if is_too_heavy { " It is too heavy for you." } else { "" };
            format!("You {verb} the {name}.{warning}")
        }
        ItemEvent::Unequipped => format!("You put away the {name}."),
        ItemEvent::Applied if kind.nutrition.0 > 0 => format!("You eat the {kind_name}."),
        ItemEvent::Applied => format!("You use the {kind_name}."),
        ItemEvent::Zapped => format!("You point the {kind_name}."),
        ItemEvent::Thrown => format!("You throw the {kind_name}."),
        ItemEvent::Unlocked(lock) => format!("You use the {name} on the {}.", content[lock].name()),
        ItemEvent::Enchanted => format!("Your {kind_name} gleams."),
        ItemEvent::Recognised => format!("You now know the {kind_name}: {}.", kind.name()),
        ItemEvent::Identified => format!("You now know all about it: {name}."),
        ItemEvent::RuneShown => {
            let rune = item.goods.rune.map(|rune| content[rune].name()).unwrap_or_default();
            format!("A rune of {rune} flares on your {kind_name}.")
        }
        ItemEvent::Cursed => format!("Your {kind_name} clenches, and will not come off."),
        ItemEvent::Uncursed => format!("The curse leaves your {kind_name}."),
        ItemEvent::Swapped => format!("The {kind_name} shivers, and is now: {name}."),
        ItemEvent::Rescued => format!("The {name} skitters back within reach."),
        ItemEvent::Lost => format!("The {name} is lost."),
    }
}

fn refusal_words(refusal: Refusal, content: &Content) -> String {
    let kind_name = |item: ItemLabel| item.kind_name(content);
    match refusal {
        Refusal::WayUpClosed => "These stairs have closed for good.".into(),
        Refusal::WayOutBarred(Some(goal)) => {
            format!("The way out opens only for the {}.", content[goal].name())
        }
        Refusal::WayOutBarred(None) => "The way out is barred from the far side.".into(),
        Refusal::NeedsKey(lock, key) => {
            format!("The {} needs the {}.", content[lock].name(), key.name(content))
        }
        Refusal::NeedsSwitch { gate, switch } => {
            format!("The {} is opened by the {}.", content[gate].name(), content[switch].name())
        }
        Refusal::NeedsGuardsDefeated(gate) => {
            format!("The {} is opened by the defeat of its guards.", content[gate].name())
        }
        Refusal::Inert(tile) => content[tile].text.to_string(),
        Refusal::NothingToTake => "There is nothing here to take.".into(),
        Refusal::NotPaidFor { item, money } => {
            let ware = ItemLabel { goods: Goods { price: 0, ..item.goods }, ..item };
            let price = Goods::sum_of_money(item.goods.price, content);
            format!("The {} costs {price}, and you have {money}.", ware.name(content))
        }
        Refusal::NoRoomFor(item) => {
            format!("Your pack has no room for the {}.", item.name(content))
        }
        Refusal::CannotEquip(item) => {
            format!("The {} cannot be worn or wielded.", item.name(content))
        }
        Refusal::CannotApply(item) => format!("You find no way to use the {}.", kind_name(item)),
        Refusal::CannotAim(item) => format!("The {} cannot be aimed.", kind_name(item)),
        Refusal::Spent(item) => format!("The {} is spent.", kind_name(item)),
        Refusal::Pledged(item) => {
            format!("The {} must first be put back where it lay.", kind_name(item))
        }
        Refusal::Cursed(item) => {
            format!("The {} is cursed, and will not come off.", kind_name(item))
        }
        Refusal::CannotEnchant => "It would do nothing for that.".into(),
        Refusal::CannotCheat => "That cannot be done there.".into(),
    }
}

/// With a capital at its start.
pub(crate) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
