//! `undercroft find`, held against a plain filter of fully built levels.
#![cfg(feature = "cli")]

mod common;
#[path = "common/shell.rs"]
mod shell;

use shell::{Shell, objects};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use undercroft::level::ItemSource;
use undercroft::{Content, Dungeon, Level, Rng, Seed};

/// Gives the frozen pack every way in which a thing can come to be in a level.
const RICH: &str = r##"
[category.ring]
glyph = "="
color = "#ffffff"
enchanted = 70
enchantment = "-1-3"

[item]
ruby   = { category = "ring", name = "ring of rubies" }
opal   = { category = "ring", depth = "3+" }
sword  = { category = "weapon" }
crown  = { category = "ring", weight = 0 }
ticket = { category = "key" }

[loot]
jewels = { categories = { ring = 3, weapon = 1 }, enchantment = "2-4" }
strays = { categories = { ring = 4 }, items = { ticket = 1 } }
crown  = { items = { crown = 1 } }

[supply]
strays = { loot = "strays", count = "0-1" }
crown  = { loot = "crown", depth = 2, count = "0-1" }

[monster]
imp    = { glyph = "i", color = "#ff0000" }
statue = { glyph = "s", color = "#ff0000" }

[horde.imps]
leader = "imp"
role   = "sentry"
depth  = "2+"

[machine.treasury]
like         = "vault"
parts.prizes = { tile = "plinth", loot = "jewels", count = "2-3", choose_one = "glass" }

[machine.cache]
role        = "reward"
depth       = "2+"
site        = "area"
size        = "6-12"
parts.heap  = { loot = "jewels", count = 2 }
parts.guard = { horde.role = "sentry" }

[machine.stall]
role        = "scenery"
site        = "area"
size        = "4-9"
parts.prop  = { item = "sword" }
parts.guard = { monster = "statue" }

[autogenerator.stalls]
machine.role = "scenery"
count        = "0-1"
"##;

/// Something in a built level.
struct Thing {
    /// Its row, and an item's category.
    names: Vec<String>,
    enchantment: i32,
    depth: u8,
    /// The prizes of one choose-one group share this.
    choice: Option<(u8, usize)>,
}

fn things(level: &Level) -> Vec<Thing> {
    let (content, depth) = (level.content(), level.depth);
    let plain =
        |name: &str| Thing { names: vec![name.into()], enchantment: 0, depth, choice: None };
    let mut things = Vec::new();
    for item in &level.items {
        let kind = &content[item.goods.kind];
        let category = content[kind.category].key();
        if item.source != ItemSource::Prop || kind.vital {
            things.push(Thing {
                names: vec![kind.key().into(), category.into()],
                enchantment: item.goods.enchantment,
                depth,
                choice: item.choice.map(|choice| (depth, choice.0)),
            });
        }
    }
    things.extend(level.machines.iter().map(|machine| plain(content[machine.kind].key())));
    things.extend(level.monsters.iter().map(|monster| plain(content[monster.kind].key())));
    things
}

/// What each seed holds, from seed 1.
fn runs(first: &Dungeon, seeds: u64, depths: u8) -> Vec<Vec<Thing>> {
    let run = |seed| {
        let dungeon = first.with_seed(seed);
        (1..=depths).flat_map(|depth| things(&dungeon.level(depth).unwrap())).collect()
    };
    (1..=seeds).map(run).collect()
}

/// One alternative of a term.
struct Ask {
    count: usize,
    name: String,
    enchantment: Option<i32>,
    depths: RangeInclusive<u8>,
}

impl Ask {
    fn random(names: &[&str], depths: &RangeInclusive<u8>, rng: &mut Rng) -> Ask {
        let (first, last) = (*depths.start(), *depths.end());
        let by = if rng.chance(30) { rng.between(first.into(), last.into()) as u8 } else { last };
        Ask {
            count: [1, 1, 1, 2, 2, 3][rng.below(6)],
            name: names[rng.below(names.len())].into(),
            enchantment: rng.chance(25).then(|| rng.between(0, 4)),
            depths: first..=by,
        }
    }

    fn text(&self, last: u8) -> String {
        let count = (self.count > 1).then(|| self.count.to_string());
        let enchantment = self.enchantment.map(|least| format!("+{least}"));
        let by = (*self.depths.end() < last).then(|| format!("by {}", self.depths.end()));
        let words = [count, Some(self.name.clone()), enchantment, by];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    fn takes(&self, thing: &Thing) -> bool {
        self.depths.contains(&thing.depth)
            && thing.enchantment >= self.enchantment.unwrap_or(i32::MIN)
            && thing.names.contains(&self.name)
    }
}

/// Tries every way to meet the terms with things that are not `taken`.
fn meets(terms: &[Vec<Ask>], run: &[Thing], taken: &mut Vec<usize>) -> bool {
    terms
        .first()
        .is_none_or(|term| term.iter().any(|ask| picks(ask, ask.count, 0, &terms[1..], run, taken)))
}

/// Tries every way to take `left` more things for an ask, from `from` on, and then meet the rest.
fn picks(
    ask: &Ask,
    left: usize,
    from: usize,
    rest: &[Vec<Ask>],
    run: &[Thing],
    taken: &mut Vec<usize>,
) -> bool {
    if left == 0 {
        return meets(rest, run, taken);
    }
    (from..run.len()).filter(|&nth| ask.takes(&run[nth])).any(|nth| {
        let choice = run[nth].choice;
        if taken
            .iter()
            .any(|&other| other == nth || choice.is_some() && run[other].choice == choice)
        {
            return false;
        }
        taken.push(nth);
        let is_met = picks(ask, left - 1, nth + 1, rest, run, taken);
        taken.pop();
        is_met
    })
}

/// Checks random queries about some names, and counts those that were refused and those that some
/// seeds but not all matched.
fn check_queries(
    shell: &Shell,
    options: &str,
    runs: &[Vec<Thing>],
    names: &[&str],
    count: u64,
) -> [u64; 2] {
    let last = runs.iter().flatten().map(|thing| thing.depth).max().unwrap();
    let (mut refused, mut telling) = (0, 0);
    for nth in 0..count {
        let rng = &mut Seed(nth).named(options).named(names[0]).rng();
        let depths = if rng.chance(20) { 2 } else { 1 }..=last;
        let mut term = |_| {
            let alternatives = if rng.chance(30) { 2 } else { 1 };
            (0..alternatives).map(|_| Ask::random(names, &depths, rng)).collect::<Vec<_>>()
        };
        let terms: Vec<_> = (0..=nth % 3).map(&mut term).collect();
        let text = |term: &Vec<Ask>| term.iter().map(|ask| ask.text(last)).collect::<Vec<_>>();
        let texts: Vec<_> = terms.iter().map(|term| text(term).join(" or ")).collect();
        let (seeds, first) = (runs.len(), depths.start());
        let line =
            format!("find --all --format json --seeds 1-{seeds} --depth {first}-{last} {options}");
        let ran = shell.run(&line, &texts.iter().map(String::as_str).collect::<Vec<_>>());

        let matching = (1..).zip(runs).filter(|(_, run)| meets(&terms, run, &mut Vec::new()));
        let expected: Vec<_> = matching.map(|(seed, _): (u64, _)| seed.to_string()).collect();
        let found: Vec<_> = objects(&ran.out).iter().map(|hit| hit["seed"].clone()).collect();
        assert_eq!(found, expected, "{line} {texts:?}\n{}", ran.err);
        if ran.status == Some(2) {
            assert!(ran.err.contains("never") || ran.err.contains("at most"), "{}", ran.err);
            refused += 1;
        } else {
            assert_eq!(ran.status, Some(expected.is_empty().into()), "{}", ran.err);
        }
        telling += u64::from((1..seeds).contains(&expected.len()));
    }
    [refused, telling]
}

const PLANNED: &[&str] = &[
    "ring", "ring", "ring", "weapon", "weapon", "potion", "food", "ruby", "opal", "crown", "sword",
    "dart", "vigour", "tonic", "bread", "vault", "treasury", "cache",
];
const UNPLANNED: &[&str] = &[
    "key", "ticket", "rat", "eel", "ogre", "imp", "statue", "niche", "cistern", "stall", "ring",
    "ring", "sword", "weapon", "treasury",
];

#[test]
fn random_queries_find_what_filtering_built_levels_does() {
    let (shell, first) = (Shell::frozen(RICH), Dungeon::new(&common::frozen(RICH), 1));
    let runs = runs(&first, 2000, 3);
    let [refused, telling] = check_queries(&shell, "", &runs, PLANNED, 150);
    assert!(refused >= 10 && telling >= 60, "{refused} refused, {telling} telling");
    let [_, telling] = check_queries(&shell, "", &runs, UNPLANNED, 18);
    assert!(telling >= 8, "{telling} telling");
}

#[test]
fn so_they_do_on_larger_maps_with_a_forced_machine() {
    let content = common::frozen(RICH);
    let options = undercroft::Options {
        size: Some("70x30".parse().unwrap()),
        machine: content.machines.id("cistern"),
        ..Default::default()
    };
    let runs = runs(&Dungeon::with_options(&content, 1, &options).unwrap(), 100, 2);
    let (shell, options) = (Shell::frozen(RICH), "--size 70x30 --machine cistern");
    for (names, count) in [(PLANNED, 24), (UNPLANNED, 9)] {
        assert!(check_queries(&shell, options, &runs, names, count)[1] >= count / 4);
    }
}

#[test]
fn so_they_do_in_the_built_in_dungeon() {
    let runs = runs(&Dungeon::new(&Content::builtin("dungeon").unwrap(), 1), 100, 4);
    let names: Vec<_> = runs.iter().flatten().flat_map(|it| &it.names).map(|it| &**it).collect();
    let loot = ["staff", "ring", "weapon", "armor", "potion", "scroll", "food", "gold"];
    for (names, count) in [(&loot[..], 15), (&names[..], 12)] {
        assert!(check_queries(&Shell::plain(), "", &runs, names, count)[1] >= count / 4);
    }
}

#[test]
fn nothing_that_a_level_holds_is_called_impossible() {
    let dungeon = Content::builtin("dungeon").unwrap();
    for (shell, content) in [(Shell::frozen(RICH), common::frozen(RICH)), (Shell::plain(), dungeon)]
    {
        for depth in content.depths().step_by(5) {
            let levels = (1..=40).map(|seed| Dungeon::new(&content, seed).level(depth).unwrap());
            let ask = |it: Thing| format!("{} +{}", it.names[0], it.enchantment.max(0));
            let asks: BTreeSet<_> = levels.flat_map(|level| things(&level)).map(ask).collect();
            let term = Vec::from_iter(asks).join(" or ");
            let ran = shell.run(&format!("find --seed 1 --depth {depth}"), &[&term]);
            let why = ran.err.lines().filter_map(|line| Some(line.split_once(&term)?.1));
            assert_eq!((ran.status, why.collect::<Vec<_>>()), (Some(0), vec![]));
        }
    }
}

#[test]
fn a_choice_gives_one_prize_and_a_prop_is_no_find() {
    let changes = "patch.supply = { common.count = 0, common.more = 0, pockets.count = 0 }
        patch.quota.vaults.due = 100
        patch.machine.vault.parts.prizes.loot = 'darts'
        patch.machine.niche.parts.prop.item = 'dart'
        loot.darts.items.dart = 1
        supply.late = { loot = 'darts', count = 1, depth = 2 }";
    let shell = Shell::frozen(changes);
    let hits = |terms: &[&str]| shell.run("find --all --seeds 1-20 --depth 1-2", terms).out;
    for keys in [&[][..], &["key"]] {
        let hits = |terms: &[&str]| hits(&[terms, keys].concat()).lines().count();
        assert_eq!(hits(&["dart by 1", "weapon"]), 20);
        assert_eq!(hits(&["dart by 1", "weapon by 1"]), 0);
        assert_eq!(hits(&["2 dart", "weapon"]), 0);
    }
}

#[test]
fn a_hit_says_what_met_each_term() {
    let (shell, line) = (Shell::frozen(RICH), "find --limit 1 --depth 1-3");
    let terms = ["ring of rubies +4", "2 crown or 2 rat by 1"];
    let hit = &objects(&shell.printed(&format!("{line} --format json"), &terms))[0];
    let (seed, ruby) = (hit["seed"].as_str().unwrap(), &hit["matches"][0]);
    let depth = &ruby["depth"];
    let expected = serde_json::json!({
        "term": terms[0], "table": "item", "kind": "ruby", "name": "+4 ring of rubies",
        "enchantment": 4, "depth": depth,
    });
    assert_eq!((ruby, hit["matches"].as_array().unwrap().len()), (&expected, 3));

    let ran = shell.run(line, &terms);
    let (code, matches) = ran.out.split_once("  ").unwrap();
    assert_eq!(matches, format!("+4 ring of rubies at depth {depth}, 2 x rat at depth 1\n"));
    assert!(code.starts_with(&format!("{seed}@")));
    assert!(shell.printed("catalog --seed", &[code]).contains("+4 ring of rubies"));
    assert!(ran.err.starts_with("warning: ") && ran.err.contains("at most 1 of `crown`"));
    for spelling in ["+4 Ring  of Rubies", "ruby+4", "1 ruby +4 BY 3"] {
        assert_eq!(shell.printed(line, &[spelling, terms[1]]), ran.out);
    }
}

#[test]
fn a_name_may_be_in_the_plural_and_in_any_letter_case() {
    let shell = Shell::frozen(RICH);
    let hits = |term| shell.printed("find --limit 3 --depth 1-3", &[term]);
    for (plural, singular) in [
        ("2 rings", "2 ring"),
        ("2 Rubies", "2 ruby"),
        ("2 RINGS of rubies +2", "2 ruby +2"),
        ("treasuries or caches", "treasury or cache"),
        ("2 rats by 1", "2 rat by 1"),
    ] {
        assert_eq!(hits(plural), hits(singular));
        assert_eq!(hits(plural).lines().count(), 3);
    }
    let answer = |row| shell.printed("stats --seeds 1-3 --depth 1-3", &[row]);
    assert_eq!(answer("Rubies"), answer("item.ruby"));
}

#[test]
fn a_name_that_looks_like_a_plural_means_its_own_row() {
    let shell = Shell::frozen(&format!("{RICH}\n[item.darts]\ncategory = 'ring'"));
    let hits = objects(&shell.printed("find --depth 1-3 --format json darts", &[]));
    assert_eq!(hits.len(), 10);
    assert!(hits.iter().all(|hit| hit["matches"][0]["kind"] == "darts"));
}

#[test]
fn a_bad_term_is_refused_with_its_mend() {
    let shell = Shell::frozen(RICH);
    for (term, told) in [
        ("swrod", "did you mean `sword`?"),
        ("2 swrods", "did you mean `sword`?"),
        ("rat or tresury", "did you mean `treasury`?"),
        ("opal by 2", "`opal` never occurs at depths 1 to 2"),
        ("ogre by 1", "`ogre` never occurs at depth 1"),
        ("ring +5", "`ring` is never better than +4"),
        ("2 crown", "a run has at most 1 of `crown`"),
        ("2 treasury by 1", "a run has at most 1 of `treasury`"),
        ("ring by 4", "`by` takes one of the depths searched, 1 to 3"),
        ("0 ring", "a count is from 1"),
        ("ring +x", "`+x` is not an enchantment"),
        ("ring 3", "[COUNT] NAME"),
        ("ring or", "[COUNT] NAME"),
    ] {
        assert_eq!(shell.check_fails("find --depth 1-3", &[term], 2, told).out, "");
    }
}

#[test]
fn a_seed_that_fails_to_build_is_reported_and_the_search_goes_on() {
    let changes = "patch.quota.vaults.due = 50\npatch.machine.vault.size = 2000";
    let first = Dungeon::new(&common::frozen(changes), 1);
    let level = |seed| first.with_seed(seed).level(1);
    let (built, broken): (Vec<u64>, Vec<u64>) = (1..=12).partition(|&seed| level(seed).is_ok());
    let has_rat = |seed: &u64| things(&level(*seed).unwrap()).iter().any(|it| it.names == ["rat"]);
    let hits: Vec<_> = built.into_iter().filter(has_rat).take(3).collect();
    let broken: Vec<_> = broken.into_iter().filter(|&seed| seed < hits[2]).collect();

    let line = "find rat --depth 1 --limit 3";
    let ran = Shell::frozen(changes).check_fails(line, &[], 1, "`vault` could not be placed");
    let reported = ran.err.lines().filter_map(|line| line.strip_prefix("seed "));
    assert_eq!(first_numbers(ran.out.lines()), hits);
    assert_eq!(first_numbers(reported), broken);
}

fn first_numbers<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<u64> {
    lines.map(|line| line.split([' ', '@']).next().unwrap().parse().unwrap()).collect()
}

/// The first seed of the range that a search says to go on with.
fn next_seed(messages: &str) -> u64 {
    let range = messages.split_once("--seeds ").expect(messages).1;
    range.split_once('-').unwrap().0.parse().unwrap()
}

#[test]
fn output_is_the_same_on_any_number_of_threads_and_in_any_parts() {
    let shell = Shell::frozen(RICH);
    for (term, last) in [("2 ring +3", 20_000), ("3 rat", 90)] {
        let find = |options: String| shell.printed(&format!("find --depth 1-2 {options}"), &[term]);
        let all = find(format!("--all --seeds 1-{last} --threads 1"));
        assert_eq!(find(format!("--all --seeds 1-{last} --threads 5")), all);
        let parts = [(1, last / 3), (last / 3 + 1, last)];
        assert_eq!(
            parts.map(|(from, to)| find(format!("--all --seeds {from}-{to}"))).concat(),
            all
        );

        let start = shell.run("find --depth 1-2 --threads 3", &[term]);
        assert_eq!(start.out.lines().count(), 10);
        assert_eq!(
            start.out + &find(format!("--all --seeds {}-{last}", next_seed(&start.err))),
            all
        );
    }
}

#[test]
fn the_last_seed_can_be_searched() {
    let line = format!("find --all --seeds {}-{} potion", u64::MAX - 1, u64::MAX);
    let ran = Shell::frozen(RICH).run(&line, &[]);
    assert_eq!(first_numbers(ran.out.lines()), [u64::MAX - 1, u64::MAX]);
    assert_eq!(ran.err, "Searched 2 seeds: all match.\n");
}

#[cfg(unix)]
#[test]
fn after_ctrl_c_it_says_where_to_go_on() {
    use std::io::{BufRead, BufReader, Read};
    use std::process::{Command, Stdio};

    let (shell, line) = (Shell::frozen(RICH), "find --all --depth 1-2 --threads 2");
    let mut command = shell.command(line, &["2 ring +4"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut reader, mut printed) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    reader.read_line(&mut printed).unwrap();
    let signal = Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status();
    assert!(signal.unwrap().success());
    reader.read_to_string(&mut printed).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(130));

    let next = next_seed(&String::from_utf8(ended.stderr).unwrap());
    let find =
        |first| shell.printed(&format!("{line} --seeds {first}-{}", next + 9999), &["2 ring +4"]);
    assert_eq!(printed + &find(next), find(1));
}
