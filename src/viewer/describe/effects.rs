//! Effects and states in words.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use super::{counted, listed, span};
use crate::content::{
    Amount, CellEffect, Combinator, Content, CreatureEffect, Effect, Id, Knowledge, Moment,
    Quality, Reactions, State,
};
use crate::sim::Scene;

/// What effects are put into words by.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    content: &'a Content,
    depth: u8,
    /// The percentage of their written amounts that they have.
    pub force: i32,
    /// Whom they fall on.
    pub subject: &'a str,
    /// Who brings them about.
    pub cause: &'a str,
}

impl<'a> Wording<'a> {
    pub fn of(scene: &'a Scene, subject: &'a str) -> Wording<'a> {
        let depth = scene.floor.level.depth;
        Wording { content: scene.content(), depth, force: 100, subject, cause: "you" }
    }

    pub fn on(self, subject: &'a str) -> Wording<'a> {
        Wording { subject, ..self }
    }

    pub fn by(self, cause: &'a str) -> Wording<'a> {
        Wording { cause, ..self }
    }

    pub fn with_force(self, force: i32) -> Wording<'a> {
        Wording { force, ..self }
    }

    /// "does 2-4 harm to you and leaves you slowed for 3 turns". None if they only speak.
    pub fn effects(self, effects: &[Effect]) -> Option<String> {
        let mut phrases = Vec::from_iter(effects.iter().filter_map(|effect| self.effect(effect)));
        phrases.dedup();
        (!phrases.is_empty()).then(|| listed(&phrases))
    }

    fn effect(self, effect: &Effect) -> Option<String> {
        match effect {
            Effect::OnCells(effect) => Some(self.on_cells(effect)),
            Effect::OnCreatures(effect) => self.on_creatures(effect),
            Effect::Combinator(combinator) => self.combinator(combinator),
        }
    }

    fn on_cells(self, effect: &CellEffect) -> String {
        let content = self.content;
        match effect {
            CellEffect::Change { to, .. } => format!("lays {}", content[*to].name()),
            CellEffect::Pour { spread, .. } => {
                format!("spreads {}", content[content[*spread].tile].name())
            }
            CellEffect::Ignite(_) | CellEffect::IgniteBeside(_) => "starts a fire".into(),
            CellEffect::Gas { tile, volume, .. } => {
                format!("lets out {} cells of {}", self.written(volume), content[*tile].name())
            }
            CellEffect::Wake(_) => "wakes what lies hidden".into(),
            CellEffect::March(_) => "moves the guardians".into(),
        }
    }

    fn on_creatures(self, effect: &CreatureEffect) -> Option<String> {
        let Wording { content, subject, cause, .. } = self;
        Some(match effect {
            CreatureEffect::Say(_) => return None,
            CreatureEffect::Harm(amount) => {
                format!("does {} harm to {subject}", self.forced(amount))
            }
            CreatureEffect::Heal(amount) => format!("heals {subject} by {}", self.forced(amount)),
            CreatureEffect::Give { state, turns } => {
                format!("leaves {subject} {} for {}", self.state(*state, 1), self.turns(turns))
            }
            CreatureEffect::Cure(states) => {
                let names = Vec::from_iter(states.iter().map(|&state| content[state].name()));
                format!("cures {subject} if {}", names.join(" or "))
            }
            CreatureEffect::Teleport(_) => format!("teleports {subject} away"),
            CreatureEffect::Shove(cells) if cells.0 < 0 => {
                format!("drags {subject} {} closer", counted(-cells.0, "cell"))
            }
            CreatureEffect::Shove(cells) => {
                format!("flings {subject} {}", counted(cells.0, "cell"))
            }
            CreatureEffect::Leap => format!("moves {cause} to where it strikes"),
            CreatureEffect::Toughen(amount) => {
                format!("adds {} to full health for good", self.forced(amount))
            }
            CreatureEffect::Strengthen(amount) => {
                format!("adds {} to your strength for good", self.written(amount))
            }
            CreatureEffect::Feed(amount) => {
                let [least, most] = [amount.least_at(self.depth), amount.most_at(self.depth)];
                if most <= 0 {
                    format!("costs you {} turns of food", span(-most, -least))
                } else {
                    format!("feeds you for {} turns", span(least, most))
                }
            }
            CreatureEffect::Enchant(amount) => {
                format!("enchants an item by {}", self.written(amount))
            }
            CreatureEffect::Identify => "shows all about an item".into(),
            CreatureEffect::Curse => "curses what you wear".into(),
            CreatureEffect::Uncurse => "lifts every curse from your pack".into(),
            CreatureEffect::Empower(ranks) => {
                format!("heals {subject}, and raises its rank by {} for good", self.written(ranks))
            }
            CreatureEffect::Recharge => "fills the charges of all that you carry".into(),
            CreatureEffect::Reveal(knowledge) => format!("shows you {}", revealed(*knowledge)),
            CreatureEffect::Steal => "steals from your pack".into(),
            CreatureEffect::Tame => format!("makes {subject} your ally"),
            CreatureEffect::Transform => format!("turns {subject} into another monster"),
            CreatureEffect::Split => "splits it in two".into(),
            CreatureEffect::Summon { monster, count, turns } => {
                let time = turns.as_ref().map(|turns| format!(" for {}", self.turns(turns)));
                let name = content[*monster].name();
                format!("calls up {name} ({}){}", self.written(count), time.unwrap_or_default())
            }
            CreatureEffect::Alarm(radius) => {
                format!("rouses every monster within {}", counted(radius.0, "cell"))
            }
        })
    }

    fn combinator(self, combinator: &Combinator) -> Option<String> {
        match combinator {
            Combinator::Burst { radius, then } => {
                let subject = format!("all within {}", counted(radius.0, "cell"));
                self.on(&subject).effects(then)
            }
            Combinator::Maybe { chance, then } => {
                Some(format!("{} ({}% of the time)", self.effects(then)?, chance.0))
            }
            Combinator::Itself(then) => self.on(self.cause).effects(then),
            Combinator::Raise(_) => Some("brings back the best of your dead allies".into()),
            Combinator::Swap { on, .. } => {
                let tile = self.content[*on].name();
                Some(format!("swaps the enchantments of two items, one on each {tile}"))
            }
        }
    }

    /// A sentence for each moment at which someone does something. `foe` is whom they fight.
    pub fn reactions(self, reactions: &Reactions, foe: &str) -> Vec<String> {
        let is_yours = self.cause == "you";
        let mut sentences = Vec::new();
        for (moment, effects) in reactions {
            let (yours, its) = match moment {
                Moment::Hit => ("Your blow", "Its blow"),
                Moment::Kill => ("Your killing blow", "Its killing blow"),
                Moment::Hurt => ("A blow on you", "A blow on it"),
                Moment::Step => ("Each step of yours", "Each of its steps"),
                Moment::Death => ("Your death", "Its death"),
            };
            if let Some(phrase) = self.on(foe).effects(effects) {
                sentences.push(format!("{} {phrase}.", if is_yours { yours } else { its }));
            }
        }
        sentences
    }

    /// A state's name, with what it means: "slowed (speed -50%)". Its numbers count so many `times`.
    pub fn state(self, state: Id<State>, times: i32) -> String {
        let row = &self.content[state];
        let mut meanings = Vec::from_iter(row.is.iter().map(|&quality| meaning(quality).into()));
        match row.harm.at(self.depth) * times {
            0 => {}
            harm @ 1.. => meanings.push(format!("{harm} harm a turn")),
            healing => meanings.push(format!("heals {} a turn", -healing)),
        }
        if let Some(sight) = &row.sight {
            meanings.push(format!("sight {}", sight.at(self.depth)));
        }
        let numbers = [
            ("speed", row.speed.0, "%"),
            ("accuracy", row.accuracy.0, "%"),
            ("harm", row.damage.0, "%"),
            ("pace of healing", row.healing.0, "%"),
            ("hunger", row.hunger.0, "%"),
            ("defence", row.defence.0, ""),
            ("str", row.strength.0, ""),
            ("stealth", row.stealth.0, ""),
            ("light", row.light.0, ""),
            ("awareness", row.awareness.0, ""),
        ];
        for (name, number, unit) in numbers.into_iter().filter(|&(_, number, _)| number != 0) {
            meanings.push(format!("{name} {:+}{unit}", number * times));
        }
        if meanings.is_empty() {
            row.name()
        } else {
            format!("{} ({})", row.name(), meanings.join(", "))
        }
    }

    /// An amount that enchantment raises.
    fn forced<const LOW: i32, const HIGH: i32>(self, amount: &Amount<LOW, HIGH>) -> String {
        let forced = |written: i32| (i64::from(written) * i64::from(self.force) / 100) as i32;
        span(forced(amount.least_at(self.depth)), forced(amount.most_at(self.depth)))
    }

    fn written<const LOW: i32, const HIGH: i32>(self, amount: &Amount<LOW, HIGH>) -> String {
        self.with_force(100).forced(amount)
    }

    fn turns<const LOW: i32, const HIGH: i32>(self, amount: &Amount<LOW, HIGH>) -> String {
        let count = self.forced(amount);
        if count == "1" { "1 turn".into() } else { format!("{count} turns") }
    }
}

fn revealed(knowledge: Knowledge) -> &'static str {
    match knowledge {
        Knowledge::Map => "the map",
        Knowledge::Secrets => "every trap and secret",
        Knowledge::Auras => "which items are good and which bad",
        Knowledge::Items => "where the items lie",
    }
}

fn meaning(quality: Quality) -> &'static str {
    match quality {
        Quality::Flying => "clear of the ground",
        Quality::Fireproof => "unharmed by heat",
        Quality::Breathless => "unharmed by gas",
        Quality::Unseen => "seen only from the next cell",
        Quality::Rooted => "cannot step",
        Quality::Stunned => "helpless until struck",
        Quality::Confused => "steps go astray",
        Quality::Afraid => "runs away",
        Quality::Sensing => "senses every creature",
        Quality::Reflecting => "turns shots back",
    }
}
