//! Effects of every kind.

use super::Writer;
use super::rows::{GASES, MONSTERS, SPREADS, STATES, SURFACES, TILES};

impl Writer {
    /// A list of one to three effects of an item, a state or a monster.
    pub fn loose_effects(&mut self) -> String {
        let count = self.rng.between(1, 3);
        list((0..count).map(|_| self.loose_effect()))
    }

    pub fn loose_effect(&mut self) -> String {
        match self.rng.below(10) {
            0 => format!("{{ change.to = '{}' }}", self.word(SURFACES)),
            1 => format!("{{ pour = {{ spread = 'x_mossy'{} }} }}", self.timing()),
            2 => self.fire_or_gas("here"),
            _ => self.creature_effect(),
        }
    }

    /// An effect of a machine's rule, on any of its `places`.
    pub fn machine_effect(&mut self, places: &[String]) -> String {
        let place = self.pick(places);
        match self.rng.below(20) {
            0..=7 => {
                let tile = self.word(TILES);
                self.change(&place, tile)
            }
            8 | 9 => {
                let spread = self.word(SPREADS);
                format!("{{ pour = {{ spread = '{spread}', from = '{place}'{} }} }}", self.timing())
            }
            10 | 11 => self.fire_or_gas(&place),
            12 => format!("{{ {} = '{place}' }}", self.word("wake march")),
            _ => self.creature_effect(),
        }
    }

    pub fn change(&mut self, place: &str, tile: &str) -> String {
        format!("{{ change = {{ part = '{place}', to = '{tile}'{} }} }}", self.timing())
    }

    /// The fields that make a change late or slow, if it is.
    pub fn timing(&mut self) -> &'static str {
        self.pick(&[
            "",
            "",
            "",
            ", delay = 1",
            ", delay = 9",
            ", pace = 1",
            ", delay = 4, pace = 2",
        ])
    }

    fn fire_or_gas(&mut self, place: &str) -> String {
        if self.rng.chance(50) {
            return format!("{{ {} = '{place}' }}", self.word("ignite ignite_beside"));
        }
        let gas = self.word(GASES);
        format!(
            "{{ gas = {{ tile = '{gas}', volume = {}, from = '{place}' }} }}",
            self.word("2 10 40")
        )
    }

    fn creature_effect(&mut self) -> String {
        match self.rng.below(20) {
            0 => "{ say = 'Something stirs.' }".into(),
            1 | 2 => format!("{{ harm = {} }}", self.word("1 '2d4' 12 45")),
            3 | 4 => {
                let state = self.word(STATES);
                format!(
                    "{{ give = {{ state = '{state}', turns = {} }} }}",
                    self.word("2 '5-12' 60")
                )
            }
            5 => format!("{{ cure = ['{}'] }}", self.word(STATES)),
            6 | 7 => format!("{{ teleport = {} }}", self.word("0 5 30")),
            8 | 9 => format!("{{ shove = {} }}", self.word("1 4 -3")),
            10 => format!("{{ {} = 2 }}", self.word("heal toughen strengthen enchant feed alarm")),
            11 | 12 => format!(
                "'{}'",
                self.word("leap recharge steal tame transform split identify curse uncurse")
            ),
            13 => format!("{{ reveal = '{}' }}", self.word("map secrets items auras")),
            14 | 15 => {
                let monster = self.word(MONSTERS);
                let turns = self.pick(&["", ", turns = 15"]);
                format!("{{ summon = {{ monster = '{monster}', count = '1-3'{turns} }} }}")
            }
            16 | 17 => {
                format!("{{ maybe = {{ chance = 50, then = [{}] }} }}", self.creature_effect())
            }
            18 => format!("{{ burst = {{ radius = 3, then = [{}] }} }}", self.creature_effect()),
            _ => format!("{{ itself = [{}] }}", self.creature_effect()),
        }
    }
}

/// Some values as a TOML list.
pub fn list(values: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(values).join(", "))
}
