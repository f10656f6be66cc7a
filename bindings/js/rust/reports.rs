//! The gallery, the figures and the search. Each tells a function of its progress.

use crate::content::Content;
use crate::dungeon::Dungeon;
use crate::error::{Error, Result};
use crate::values::{self, from_js, to_js};
use js_sys::Function;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::ops::RangeInclusive;
use undercroft::ShareCode;
use undercroft::content::Addresses;
use undercroft::report::range::{self, seed_count};
use undercroft::report::search::{self, Search};
use undercroft::report::tally::Tally;
use undercroft::report::{self, Exhibit, Runs, Scatter, query, stats};
use undercroft_bindings as core;
use wasm_bindgen::prelude::*;

const WHOLE_TRUNK: &str = "1+";

/// How many seeds are searched between two reports, when their levels are built and when not.
const SEEDS_OF_LEVELS: u64 = 4;
const SEEDS_OF_PLANS: u64 = 512;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StatsOptions {
    seeds: Option<String>,
    depths: Option<String>,
    bot: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct FindOptions {
    seeds: Option<String>,
    depths: Option<String>,
    limit: Option<usize>,
}

/// How far a search has come.
#[derive(Default, Serialize)]
struct Found {
    hits: Vec<Value>,
    searched: u64,
    total: Option<u64>,
    summary: String,
    notes: Vec<String>,
}

/// The program's function, which may have been left out.
struct Listener(Option<Function>);

impl Listener {
    fn new(function: JsValue) -> Listener {
        Listener(function.dyn_into().ok())
    }

    /// Calls it, and gives what it gave.
    fn tell(&self, first: JsValue, second: JsValue) -> Result<JsValue> {
        let Some(function) = &self.0 else { return Ok(JsValue::UNDEFINED) };
        function.call2(&JsValue::UNDEFINED, &first, &second).map_err(Error::Thrown)
    }

    fn count(&self, done: u64, total: u64) -> Result<()> {
        self.tell((done as f64).into(), (total as f64).into()).map(drop)
    }
}

#[wasm_bindgen]
impl Content {
    /// The page of `undercroft gallery`, which shows every plot and machine.
    #[wasm_bindgen(unchecked_return_type = "T.Gallery")]
    pub fn gallery(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "T.Progress")] progress: JsValue,
    ) -> Result<JsValue> {
        let listener = Listener::new(progress);
        let exhibits = Exhibit::all(&self.inner);
        let mut examples = Vec::new();
        let mut left_out = Vec::new();
        for (&exhibit, done) in exhibits.iter().zip(1..) {
            match exhibit.example(&self.inner) {
                Ok(level) => examples.push((exhibit, level)),
                Err(sentence) => left_out.push(sentence),
            }
            listener.count(done, exhibits.len() as u64)?;
        }
        let page = report::gallery(&self.inner, &self.command_options, &examples);
        Ok(to_js(&json!({ "page": page, "leftOut": left_out })))
    }
}

#[wasm_bindgen]
impl Dungeon {
    /// The page of `undercroft stats`, over other seeds with this one's content and options.
    pub fn stats(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "T.StatsOptions")] options: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "T.Progress")] progress: JsValue,
    ) -> Result<String> {
        let StatsOptions { seeds, depths, bot } = values::options(&options)?;
        let seeds = self.seeds(seeds.as_deref().unwrap_or("1-100"))?;
        let depths_text = depths.as_deref().unwrap_or(WHOLE_TRUNK);
        let content = self.inner.content();
        let depths = depths_in(content, depths_text)?;
        let baseline = self.without_mods(depths_text);

        let listener = Listener::new(progress);
        let mut now = Tally::measuring(content);
        let mut before = baseline.as_ref().map(|(first, _)| Tally::measuring(first.content()));
        let count = |tally: &mut Tally, first: &undercroft::Dungeon, seed, depths: &Addresses| {
            let dungeon = first.with_seed(seed);
            tally.count_run(&dungeon, depths.clone());
            if bot {
                tally.count_bot(&dungeon, depths.clone());
            }
        };
        for (seed, done) in seeds.clone().zip(1..) {
            count(&mut now, &self.inner, seed, &depths);
            if let (Some(tally), Some((first, depths))) = (&mut before, &baseline) {
                count(tally, first, seed, depths);
            }
            listener.count(done, seed_count(&seeds))?;
        }

        let runs = Runs { first: &self.inner, seeds: &seeds, depths: &depths };
        let versions = before.is_some().then_some(report::WITHOUT_AND_WITH_MODS);
        let lead = runs.describe(&self.command_options, versions);
        let [across, up] = Scatter::USUAL_MEASURES;
        let sheets = stats::sheets(&now, before.as_ref());
        Ok(report::page(content, &lead, &sheets, &Scatter::new(&now, across, up), &runs.samples()))
    }

    /// Searches other seeds with this one's content and options, as `undercroft find` does. It stops
    /// early if `progress` returns false.
    #[wasm_bindgen(unchecked_return_type = "T.Found")]
    pub fn find(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string[]")] terms: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "T.FindOptions")] options: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "(sofar: T.Found) => unknown")]
        progress: JsValue,
    ) -> Result<JsValue> {
        let FindOptions { seeds, depths, limit } = values::options(&options)?;
        let seeds = self.seeds(seeds.as_deref().unwrap_or("1+"))?;
        let terms: Vec<String> = from_js(&terms, "terms")?;
        if terms.is_empty() {
            return Err(Error::usage("there is nothing to find; give a term, such as `2 ring`"));
        }
        let depths = depths_in(self.inner.content(), depths.as_deref().unwrap_or(WHOLE_TRUNK))?;
        let query = query::parse(&self.inner, depths, &terms).map_err(Error::usage)?;
        let mut search = Search::new(&self.inner, &query.terms);
        let code = self.inner.share_code();
        let told_every = if search.builds() { SEEDS_OF_LEVELS } else { SEEDS_OF_PLANS };

        let listener = Listener::new(progress);
        let mut found = Found {
            total: (*seeds.end() < u64::MAX).then(|| seed_count(&seeds)),
            notes: query.warnings.iter().map(ToString::to_string).collect(),
            ..Found::default()
        };
        for seed in seeds {
            if found.hits.len() >= limit.unwrap_or(10) {
                break;
            }
            found.searched += 1;
            match search.test(seed) {
                Ok(hit) => {
                    found.hits.extend(hit.map(|hit| hit_value(&hit, ShareCode { seed, ..code })))
                }
                Err(cause) => found.note(format!("seed {seed} could not be searched: {cause}")),
            }
            if found.searched.is_multiple_of(told_every)
                && listener.tell(found.report(), JsValue::UNDEFINED)? == JsValue::FALSE
            {
                break;
            }
        }
        Ok(found.report())
    }
}

impl Dungeon {
    fn seeds(&self, text: &str) -> Result<RangeInclusive<u64>> {
        let range = range::seeds(text).map_err(Error::usage)?;
        for code in [Some(range.first), range.last].into_iter().flatten() {
            code.agree(self.inner.share_code())?;
        }
        Ok(range.seeds())
    }

    /// The same with no mods, and some of its depths. There may be none such: a forced machine, or a
    /// branch, may be one that a mod adds.
    fn without_mods(&self, depths: &str) -> Option<(undercroft::Dungeon, Addresses)> {
        let [pack, _, ..] = self.inner.content().sources() else { return None };
        let content = core::content(pack, &[]).ok()?;
        let first = core::dungeon(&content, "0", &self.option_names).ok()?;
        Some((first, depths_in(&content, depths).ok()?))
    }
}

fn depths_in(content: &undercroft::Content, text: &str) -> Result<Addresses> {
    range::levels(text).map_err(Error::usage)?.addresses(content).map_err(Error::usage)
}

fn hit_value(hit: &search::Hit, code: ShareCode) -> Value {
    let mut value = json!(hit);
    value["shareCode"] = code.to_string().into();
    value["text"] = hit.to_string().into();
    value
}

impl Found {
    /// A search with no end may fail at every seed, so only the first few notes are kept.
    fn note(&mut self, note: String) {
        const MOST: usize = 10;
        if self.notes.len() < MOST {
            self.notes.push(note);
        }
    }

    fn report(&mut self) -> JsValue {
        self.summary = search::summary(self.hits.len() as u64, self.searched);
        to_js(self)
    }
}
