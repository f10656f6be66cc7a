//! From a caller's words and numbers to the engine's values, and back.

use crate::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use undercroft::content::InputError;
use undercroft::{Content, Level, Pos};

/// A value as the JSON of a level would have it. `what` names its type, for the message.
pub fn read<T: DeserializeOwned>(what: &str, value: &Value) -> Result<T> {
    let refusal = |why| InputError::new(format!("{value} is no {what}"), format!("{why}"));
    Ok(T::deserialize(value).map_err(refusal)?)
}

/// A value with its rows by name.
pub fn written(content: &Content, value: &impl Serialize) -> Value {
    content.naming(|| serde_json::to_value(value)).expect("every key is a string")
}

/// A cell of a level.
pub fn cell(level: &Level, [x, y]: [i32; 2]) -> Result<Pos> {
    let pos = Pos::new(x, y);
    let size = level.size();
    if !size.contains(pos) {
        let last = Pos::new(size.width - 1, size.height - 1);
        let mend = format!("give [x, y], from [0, 0] to {last}");
        return Err(InputError::new(format!("{pos} is off the map"), mend).into());
    }
    Ok(pos)
}
