//! A level's wires as JSON.

use crate::level::{Act, Level, Trigger};
use serde_json::{Value, json};

pub(super) fn wiring(level: &Level) -> Vec<Value> {
    let wires = level.wires.iter().enumerate().map(|(id, wire)| {
        let when = match &wire.trigger {
            Trigger::On { cue, cells } => json!({ "cue": cue, "cells": cells }),
            Trigger::Key { key, cells } => json!({ "cue": "unlocked", "cells": cells, "key": key }),
            Trigger::After { wire, turns } => json!({ "after": wire, "turns": turns }),
            Trigger::All { wires } => json!({ "all": wires }),
        };
        let then: Vec<_> = wire.acts.iter().map(|act| effect(level, act)).collect();
        json!({ "id": id, "machine": wire.machine, "when": when, "then": then, "repeats": wire.repeats })
    });
    wires.collect()
}

fn effect(level: &Level, act: &Act) -> Value {
    let content = level.content();
    match act {
        Act::Say(text) => json!({ "do": "say", "text": &**text }),
        Act::Change { tile, cells } => {
            let (cells, turns): (Vec<_>, Vec<_>) = cells.iter().copied().unzip();
            json!({ "do": "change", "tile": content[*tile].key(), "cells": cells, "turns": turns })
        }
        Act::Cage { tile, cells } => {
            json!({ "do": "cage", "tile": content[*tile].key(), "cells": cells })
        }
        Act::Ignite(cells) => json!({ "do": "ignite", "cells": cells }),
        Act::Gas { tile, volume, cells } => {
            json!({ "do": "gas", "tile": content[*tile].key(), "volume": volume, "cells": cells })
        }
        Act::Wake(cells) => json!({ "do": "wake", "cells": cells }),
        Act::Harm(amount) => json!({ "do": "harm", "amount": amount }),
        Act::Heal(amount) => json!({ "do": "heal", "amount": amount }),
        Act::Give { state, turns } => {
            json!({ "do": "give", "state": content[*state].key(), "turns": turns })
        }
        Act::Teleport(distance) => json!({ "do": "teleport", "distance": distance }),
    }
}
