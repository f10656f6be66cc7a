//! Random plots. The loader's verdict on each is held against a plain search that shares no code with
//! it, and those that are sound and small are built and played.

mod common;

use std::collections::{BTreeMap, BTreeSet};
use undercroft::{Content, Dungeon, Source, proof, sabotage};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Lasting(&'static str),
    SharedKey,
    Toggle,
}

#[derive(Clone, Default)]
struct Way {
    from: usize,
    to: usize,
    needs: Vec<usize>,
    unless: Vec<usize>,
    one_way: bool,
    shortcut: bool,
    hidden: bool,
    danger: bool,
    window: bool,
}

/// Place 0 is the start, and place 1 the goal.
struct Plot {
    places: usize,
    ways: Vec<Way>,
    tokens: Vec<Kind>,
    /// Each a place and a token.
    gifts: Vec<(usize, usize)>,
}

impl Plot {
    /// Its fields all make sense, so it can be refused only for being unsound.
    fn random(seed: u64) -> Plot {
        let mut stream = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut below = |limit: usize| {
            stream = stream.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (stream >> 33) as usize % limit
        };
        let places = 2 + below(5);
        let mut order: Vec<_> = (0..places).collect();
        order.swap(1, 1 + below(places - 1));
        let mut ends: Vec<_> = (1..places).map(|nth| (order[below(nth)], order[nth])).collect();
        for _ in 0..below(4) {
            let from = below(places);
            ends.push((from, (from + 1 + below(places - 1)) % places));
        }
        let mut plot = Plot { places, ways: Vec::new(), tokens: Vec::new(), gifts: Vec::new() };
        for (nth, (from, to)) in ends.into_iter().enumerate() {
            let mut way = Way { from, to, ..Way::default() };
            // The first ways make a tree, and are less often odd.
            for _ in 0..1 + below(5) / 4 {
                match below(if nth < places - 1 { 24 } else { 8 }) {
                    0 | 1 => way.one_way = true,
                    2 | 3 => way.shortcut = true,
                    4 => way.hidden = true,
                    5 => way.danger = true,
                    _ => {}
                }
            }
            if nth >= places - 1 && below(8) == 0 {
                way = Way { from, to, window: true, ..Way::default() };
            }
            plot.ways.push(way);
        }
        for _ in 0..below(4) {
            plot.add_token(&mut below);
        }
        plot
    }

    fn add_token(&mut self, below: &mut impl FnMut(usize) -> usize) {
        let lasting = ["", "key", "switch", "guards", "tool"].map(Kind::Lasting);
        let kinds = [&lasting[..], &[Kind::SharedKey; 2], &[Kind::Toggle; 2]].concat();
        let kind = kinds[below(kinds.len())];
        let token = self.tokens.len();
        let mut is_needed = false;
        for _ in 0..1 + below(if matches!(kind, Kind::Lasting(_)) { 2 } else { 3 }) {
            let nth = below(self.ways.len());
            let way = &mut self.ways[nth];
            let has_shared_key =
                way.needs.iter().any(|&own| self.tokens.get(own) == Some(&Kind::SharedKey));
            let has_token = way.needs.contains(&token) || way.unless.contains(&token);
            if way.window || has_token || kind == Kind::SharedKey && has_shared_key {
                continue;
            }
            if kind == Kind::Toggle && below(2) == 0 {
                way.unless.push(token);
            } else {
                way.needs.push(token);
            }
            is_needed = true;
        }
        if is_needed {
            self.tokens.push(kind);
            let copies = if matches!(kind, Kind::Lasting(_)) { 1 } else { 1 + below(2) };
            for _ in 0..copies {
                let place = if below(3) == 0 { 0 } else { below(self.places) };
                self.gifts.push((place, token));
            }
        }
    }

    fn toml(&self) -> String {
        let name = |place: usize| ["start", "goal", "hall", "crypt", "well", "loft"][place];
        let list = |tokens: &[usize]| {
            format!("{:?}", tokens.iter().map(|token| format!("t{token}")).collect::<Vec<_>>())
        };
        let mut text = String::from("[plot.random]\nways = [\n");
        for way in &self.ways {
            let Way { one_way, shortcut, hidden, danger, window, .. } = way;
            text += &format!("{{ from = '{}', to = '{}'", name(way.from), name(way.to));
            text += &format!(", needs = {}, unless = {}", list(&way.needs), list(&way.unless));
            let flags = [
                ("one_way", one_way),
                ("shortcut", shortcut),
                ("hidden", hidden),
                ("danger", danger),
                ("window", window),
            ];
            for (flag, _) in flags.into_iter().filter(|(_, is_set)| **is_set) {
                text += &format!(", {flag} = true");
            }
            text += " },\n";
        }
        text += "]\n";
        for place in 0..self.places {
            let gifts: Vec<_> =
                self.gifts.iter().filter(|gift| gift.0 == place).map(|gift| gift.1).collect();
            text += &format!("places.{}.gives = {}\n", name(place), list(&gifts));
        }
        for (token, kind) in self.tokens.iter().enumerate() {
            let word = match kind {
                Kind::Lasting("") => continue,
                Kind::Lasting(word) => word,
                Kind::SharedKey => "shared_key",
                Kind::Toggle => "toggle",
            };
            text += &format!("tokens.t{token}.is = '{word}'\n");
        }
        text
    }
}

/// All that has happened, with nothing left out. Each deed is a move of its own.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    place: usize,
    /// For each token, how many are held, or 1 for a toggle that is on.
    held: [u8; 3],
    taken: [bool; 6],
    unlatched: [bool; 8],
    pushed: [bool; 8],
    crossed: [bool; 8],
}

/// One way of playing a plot.
struct Rules<'a> {
    plot: &'a Plot,
    walled_up: Option<usize>,
    far_sides: Vec<Option<usize>>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Daring {
    Sure,
    Risky,
    Teleport,
}

impl Rules<'_> {
    fn moves(&self, state: State) -> Vec<(Daring, State)> {
        let plot = self.plot;
        let mut moves = vec![
            (Daring::Teleport, State { place: 0, ..state }),
            (Daring::Teleport, State { place: 1, ..state }),
        ];
        for (nth, &(place, token)) in plot.gifts.iter().enumerate() {
            if place != state.place || state.taken[nth] {
                continue;
            }
            let mut next = state;
            if plot.tokens[token] == Kind::Toggle {
                next.held[token] ^= 1;
                for (nth, way) in plot.ways.iter().enumerate() {
                    next.pushed[nth] &= !way.needs.contains(&token) && !way.unless.contains(&token);
                }
            } else {
                next.held[token] += 1;
                next.taken[nth] = true;
            }
            moves.push((Daring::Sure, next));
        }
        for (nth, way) in plot.ways.iter().enumerate() {
            let is_at_hand = state.place == way.from || state.place == way.to && !way.one_way;
            if is_at_hand && !way.window && self.walled_up != Some(nth) {
                self.add_moves_at(nth, state, &mut moves);
            }
        }
        moves
    }

    fn add_moves_at(&self, nth: usize, state: State, moves: &mut Vec<(Daring, State)>) {
        let way = &self.plot.ways[nth];
        let key =
            way.needs.iter().copied().find(|&token| self.plot.tokens[token] == Kind::SharedKey);
        let is_met = way.needs.iter().all(|&token| Some(token) == key || state.held[token] > 0)
            && way.unless.iter().all(|&token| state.held[token] == 0);
        let is_latched = (way.shortcut || key.is_some()) && !state.unlatched[nth];
        let mut next = state;
        if state.pushed[nth] || is_met && !is_latched {
            let is_risky = way.hidden || way.danger;
            next.place = way.from + way.to - state.place;
            next.crossed[nth] = is_risky;
            moves.push((
                if is_risky && !state.crossed[nth] { Daring::Risky } else { Daring::Sure },
                next,
            ));
            return;
        }
        if is_met
            && (!way.shortcut || state.place == way.from)
            && key.is_none_or(|key| state.held[key] > 0)
        {
            next.unlatched[nth] = true;
            if let Some(key) = key {
                next.held[key] -= 1;
            }
            moves.push((Daring::Sure, next));
        }
        if self.far_sides[nth] == Some(state.place) {
            let mut next = state;
            next.pushed[nth] = true;
            moves.push((Daring::Sure, next));
        }
    }

    fn states(&self, most: Daring) -> BTreeSet<State> {
        let mut states = BTreeSet::new();
        let mut pending = vec![State::default()];
        while let Some(state) = pending.pop() {
            if states.insert(state) {
                let allowed = self.moves(state).into_iter().filter(|(daring, _)| *daring <= most);
                pending.extend(allowed.map(|(_, next)| next));
            }
        }
        states
    }

    fn places(&self, most: Daring) -> BTreeSet<usize> {
        self.states(most).iter().map(|state| state.place).collect()
    }
}

fn far_side(plot: &Plot, nth: usize) -> Option<usize> {
    let way = &plot.ways[nth];
    if way.needs.is_empty() && way.unless.is_empty() {
        return None;
    }
    let rules = Rules { plot, walled_up: Some(nth), far_sides: vec![None; plot.ways.len()] };
    for daring in [Daring::Sure, Daring::Risky] {
        let places = rules.places(daring);
        match (places.contains(&way.from), places.contains(&way.to)) {
            (true, true) => return None,
            (true, false) => return Some(way.to),
            (false, true) => return Some(way.from).filter(|_| !way.one_way),
            (false, false) => {}
        }
    }
    None
}

impl Rules<'_> {
    /// The states from which sure moves do not lead to both stairs.
    fn dead_ends(&self) -> BTreeSet<State> {
        let states = self.states(Daring::Teleport);
        let mut sure_sources: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &state in &states {
            for (_, next) in
                self.moves(state).into_iter().filter(|(daring, _)| *daring == Daring::Sure)
            {
                sure_sources.entry(next).or_default().push(state);
            }
        }
        let mut dead_ends = BTreeSet::new();
        for stairs in [0, 1] {
            let mut live = BTreeSet::new();
            let mut pending: Vec<_> = states.iter().filter(|state| state.place == stairs).collect();
            while let Some(state) = pending.pop() {
                if live.insert(*state) {
                    pending.extend(sure_sources.get(state).into_iter().flatten());
                }
            }
            dead_ends.extend(states.difference(&live));
        }
        dead_ends
    }

    /// Whether sure ways lead to a place, with no token taken, worked or spent.
    fn can_stroll(&self, from: State, place: usize) -> bool {
        let mut seen = BTreeSet::new();
        let mut pending = vec![from];
        while let Some(state) = pending.pop() {
            if seen.insert(state) {
                let moves = self.moves(state).into_iter();
                let idle = moves
                    .filter(|(daring, next)| *daring == Daring::Sure && next.held == from.held);
                pending.extend(idle.map(|(_, next)| next));
            }
        }
        seen.iter().any(|state| state.place == place)
    }
}

fn is_sound(plot: &Plot) -> bool {
    let far_sides = (0..plot.ways.len()).map(|nth| far_side(plot, nth)).collect();
    let mut rules = Rules { plot, walled_up: None, far_sides };
    if rules.places(Daring::Risky).len() < plot.places {
        return false;
    }
    let on_foot = rules.states(Daring::Risky);
    for (nth, way) in plot.ways.iter().enumerate() {
        let takes_a_shared_key =
            way.needs.iter().any(|&token| plot.tokens[token] == Kind::SharedKey);
        if takes_a_shared_key && !on_foot.iter().any(|state| state.unlatched[nth]) {
            return false;
        }
    }
    loop {
        let dead_ends = rules.dead_ends();
        let on_foot = rules.states(Daring::Risky);
        if dead_ends.is_empty() || !dead_ends.is_disjoint(&on_foot) {
            return dead_ends.is_empty();
        }
        // Someone who turned up is shut in. Gates give way to them, if that helps nobody on foot.
        let gives_way = |far: usize, near: usize| {
            let mut there = on_foot.iter().filter(|state| state.place == far);
            dead_ends.iter().any(|state| state.place == far)
                && there.all(|&state| rules.can_stroll(state, near))
        };
        let mut far_sides = rules.far_sides.clone();
        for (way, side) in plot.ways.iter().zip(&mut far_sides) {
            if side.is_none() && !way.one_way && way.needs.len() + way.unless.len() > 0 {
                let mut ends = [(way.to, way.from), (way.from, way.to)].into_iter();
                *side = ends.find(|&(far, near)| gives_way(far, near)).map(|(far, _)| far);
            }
        }
        if far_sides == rules.far_sides {
            return false;
        }
        rules.far_sides = far_sides;
    }
}

#[test]
fn the_loader_and_a_plain_search_agree_on_a_thousand_plots() {
    let pack = Source::from_text("minimal", include_str!("../src/bin/undercroft/minimal.toml"));
    let mut sound = 0;
    for seed in 0..1000 {
        let plot = Plot::random(seed);
        let text = plot.toml();
        let loaded = Content::load(&pack, &[Source::from_text("mod.toml", &text)]);
        let verdict = loaded.map(|_| ()).map_err(|problems| problems.to_string());
        assert_eq!(verdict.is_ok(), is_sound(&plot), "seed {seed}: {verdict:?}\n{text}");
        sound += usize::from(verdict.is_ok());
    }
    assert!((300..=700).contains(&sound), "{sound} are sound, which tests one verdict too little");
}

/// Builds a content's required plot, and plays and sabotages the level.
fn build_and_play(content: &Content, seed: u64) -> Result<(), Box<dyn std::error::Error>> {
    let level = Dungeon::new(content, seed).level(1 + (seed % 8) as u8)?;
    assert_eq!(level.plot.as_ref().map(|plot| plot.name.as_str()), Some("random"));
    proof::replay(&level, &level.walkthrough()?)?;
    sabotage::sabotage(&level)?;
    #[cfg(feature = "report")]
    if level.down.is_some() {
        undercroft::report::way_down::WayDown::of(&level)?;
    }
    Ok(())
}

/// Tries each sound plot of some seeds.
fn check_built(seeds: std::ops::Range<u64>) {
    let mut sound = 0;
    let mut failures = Vec::new();
    for seed in seeds {
        let text = Plot::random(seed).toml();
        let changes = format!("{}{text}required = true", include_str!("packs/built.toml"));
        let Ok(content) = common::try_frozen(&changes) else { continue };
        sound += 1;
        if let Err(error) = build_and_play(&content, seed) {
            failures.push(format!("seed {seed}: {error}\n{text}"));
        }
    }
    println!("{sound} are sound");
    assert!(
        sound > 0 && failures.is_empty(),
        "{} failed:\n{}",
        failures.len(),
        failures.join("\n")
    );
}

#[test]
fn sound_plots_are_built_played_and_sabotaged() {
    check_built(0..30);
    // A key with two doors, one of which is met from its far side.
    check_built(842..843);
}

#[test]
#[ignore = "takes about a minute"]
fn so_are_all_of_the_thousand() {
    check_built(0..1000);
}

#[test]
fn a_gate_may_lie_behind_a_secret_door() {
    for kind in ["shared_key", "key", "switch", "toggle"] {
        let plot = format!(
            "[plot.random]\nrequired = true\nplaces.start.gives = ['wheel', 'opener']\n\
             tokens = {{ wheel.is = 'toggle', opener.is = '{kind}' }}\n\
             ways = [{{ from = 'start', to = 'goal', needs = 'wheel' }}, \
             {{ from = 'start', to = 'cache', hidden = true, needs = 'opener' }}]"
        );
        let content = common::frozen(&format!("{}{plot}", include_str!("packs/built.toml")));
        build_and_play(&content, 1).unwrap_or_else(|error| panic!("{kind}: {error}"));
    }
}
