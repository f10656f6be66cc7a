//! Plain values, to and from JavaScript. They cross as JSON, which both sides are quick at.

use crate::error::{Error, Result};
use js_sys::{BigInt, JSON, Object, Reflect, Uint8Array, Uint32Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use undercroft::Size;
use undercroft_bindings::Picture;
use wasm_bindgen::prelude::*;

pub fn to_js(value: &impl Serialize) -> JsValue {
    let text = serde_json::to_string(value).expect("every key is a string");
    JSON::parse(&text).expect("it is JSON")
}

/// `what` names the argument, for the message.
pub fn from_js<T: DeserializeOwned>(value: &JsValue, what: &str) -> Result<T> {
    let text = JSON::stringify(value).map_err(Error::Thrown)?.as_string();
    // By way of a value, so that the message names no line and column of this text.
    let value = serde_json::from_str::<serde_json::Value>(text.as_deref().unwrap_or("null"));
    value.and_then(T::deserialize).map_err(|why| Error::usage(format!("wrong {what}: {why}")))
}

/// An object of options, which may be left out.
pub fn options<T: DeserializeOwned + Default>(value: &JsValue) -> Result<T> {
    Ok(from_js::<Option<T>>(value, "options")?.unwrap_or_default())
}

/// A seed or an address, which may be given as a number.
pub fn text_of(value: &JsValue, what: &str) -> Result<String> {
    if let Some(text) = value.as_string() {
        Ok(text)
    } else if let Some(whole) = value.dyn_ref::<BigInt>() {
        Ok(whole.to_string(10).map_err(|error| Error::Thrown(error.into()))?.into())
    } else if let Some(number) = value.as_f64() {
        if number > js_sys::Number::MAX_SAFE_INTEGER {
            let mend = "give it as a string or a bigint";
            return Err(Error::usage(format!(
                "a number loses digits of so large a {what}; {mend}"
            )));
        }
        Ok(number.to_string())
    } else {
        Err(Error::usage(format!("a {what} is a number or a string")))
    }
}

/// As [`text_of`], for an address that is the first level if it is left out.
pub fn address_or_first(value: &JsValue) -> Result<String> {
    if value.is_undefined() { Ok("1".into()) } else { text_of(value, "depth") }
}

pub fn object<const N: usize>(fields: [(&str, JsValue); N]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        Reflect::set(&object, &name.into(), &value).expect("it is an object");
    }
    object.into()
}

pub fn picture_object(size: Size, picture: &Picture) -> JsValue {
    object([
        ("width", size.width.into()),
        ("height", size.height.into()),
        ("glyphs", Uint32Array::from(&picture.glyphs[..]).into()),
        ("colors", Uint8Array::from(&picture.colors[..]).into()),
        ("backs", Uint8Array::from(&picture.backs[..]).into()),
    ])
}
