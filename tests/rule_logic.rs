//! Machines whose rules bear on each other, and machines that could strand or kill: each is either
//! placed where it is safe, or never.

mod common;

use common::{frozen, play, try_frozen};
use undercroft::level::Trigger;
use undercroft::mapgen::{Cause, Event};
use undercroft::proof::{Action, FaultKind};
use undercroft::sabotage::sabotage;
use undercroft::{Command, Content, Dungeon, Game, Level, Options, Pos};

/// A room that guards a key, with a lever, a niche in its wall, and some more parts and rules.
fn guard(rest: &str) -> String {
    format!(
        "[machine.gadget]
        role = 'guard'
        receives = 'gift'
        site = 'room'
        size = '25-60'
        prepare = ['wall_in', 'clear', 'drain', 'enlarge']
        parts.niche = {{ tile = 'gate', on = 'wall', holds = 'gift', far_from = 'entrance' }}
        parts.lever = {{ tile = 'lever', on = 'wall', near = 'entrance' }}
        {rest}"
    )
}

const OPEN: &str = "then = [{ change = { part = 'niche', to = 'floor' } }]";

fn forced(content: &Content, seed: u64) -> Dungeon {
    let options = Options { machine: content.machines.id("gadget"), ..Options::default() };
    Dungeon::with_options(content, seed, &options).unwrap()
}

/// Some levels with the machine, each played through and sabotaged.
fn placements(changes: &str) -> Vec<Level> {
    let content = frozen(changes);
    let levels: Vec<_> = (1..=4).map(|seed| forced(&content, seed).level(2).unwrap()).collect();
    for level in &levels {
        play(level);
        assert_eq!(sabotage(level).map_err(|finding| finding.to_string()), Ok(()), "{level}");
    }
    levels
}

#[track_caller]
fn check_refused(changes: &str, kind: FaultKind) {
    let content = frozen(changes);
    let mut is_blamed = false;
    let built = forced(&content, 1).watch(2, &mut |event, _| {
        is_blamed |=
            matches!(event, Event::Rejected(_, why) if why.cause() == Cause::Unsolved(kind));
    });
    assert!(built.is_err() && is_blamed, "{:?}", built.map(|built| built.level.to_string()));
}

/// The machine of a level in play, with its levers in the order of its rules.
struct Bench {
    game: Game<Level>,
    levers: Vec<Pos>,
    niche: Pos,
}

impl Bench {
    fn new(level: &Level) -> Bench {
        let gadget = level.content().machines.id("gadget").unwrap();
        let is_own = |id: Option<undercroft::level::MachineId>| {
            id.is_some_and(|id| level.machines[id].kind == gadget)
        };
        let own = level.wires.iter().filter(|wire| is_own(wire.machine));
        let cued = own.filter(|wire| matches!(wire.trigger, Trigger::On { .. }));
        let mut levers: Vec<_> = cued.map(|wire| wire.trigger.cells()[0]).collect();
        levers.dedup();
        let niche = level.items.iter().find(|item| is_own(item.machine)).unwrap().at;
        Bench { game: Game::new(level.clone(), level.clone()), levers, niche }
    }

    /// Works some levers, and says whether the niche is then open.
    fn pull(&mut self, levers: &[usize]) -> bool {
        for &nth in levers {
            let at = self.levers[nth];
            let level = &self.game.scene().floor.level;
            let from = undercroft::landing(&level.terrain, at).unwrap();
            self.game.scene_mut().place_player(from);
            self.game.play(Command::Step(at - from)).unwrap();
        }
        self.game.scene().floor.level.footing(self.niche) == undercroft::Footing::Ground
    }
}

const BELLS: &str = "
    parts.second = { tile = 'lever', on = 'wall' }
    parts.third = { tile = 'lever', on = 'wall' }
    rules.a = { when.bumped = 'lever' }
    rules.b = { when.bumped = 'second' }
    rules.c = { when.bumped = 'third' }";

#[test]
fn an_order_opens_only_when_it_is_kept() {
    let rules = format!("{BELLS}\nrules.peal = {{ when.in_order = ['a', 'b', 'c'], {OPEN} }}");
    let level = &placements(&guard(&rules))[0];
    // Every tune of five notes, against a plain search for the three in a row.
    for tune in 0..3_usize.pow(5) {
        let notes: Vec<_> = (0..5).map(|nth| tune / 3_usize.pow(nth) % 3).collect();
        let mut heard = notes.clone();
        heard.dedup();
        let is_kept = heard.windows(3).any(|three| three == [0, 1, 2]);
        assert_eq!(Bench::new(level).pull(&notes), is_kept, "{notes:?}");
    }
}

#[test]
fn a_lever_with_undo_works_both_ways() {
    let undo = "undo = [{ change = { part = 'niche', to = 'gate' } }]";
    let rules = format!("rules.tip = {{ when.bumped = 'lever', {OPEN}, {undo} }}");
    let mut bench = Bench::new(&placements(&guard(&rules))[0]);
    assert_eq!([(); 4].map(|()| bench.pull(&[0])), [true, false, true, false]);
}

#[test]
fn a_rule_heeds_if_and_unless_and_resets() {
    let rules = format!(
        "parts.second = {{ tile = 'lever', on = 'wall' }}
        parts.third = {{ tile = 'lever', on = 'wall' }}
        rules.arm = {{ when.bumped = 'lever', resets = ['jam'], repeats = true }}
        rules.jam = {{ when.bumped = 'second' }}
        rules.open = {{ when.bumped = 'third', if = ['arm'], unless = ['jam'], {OPEN} }}"
    );
    let level = &placements(&guard(&rules))[0];
    for (pulls, opens) in
        [(&[2][..], false), (&[0, 2], true), (&[0, 1, 2], false), (&[0, 1, 0, 2], true)]
    {
        assert_eq!(Bench::new(level).pull(pulls), opens, "{pulls:?}");
    }
}

#[test]
fn a_rule_may_wait_for_its_guards_to_fall() {
    for more in ["", "dormant = true, "] {
        let rules = format!(
            "parts.rats = {{ {more}monster = 'rat', count = 2, corridors = false }}
            rules.rouse = {{ when.bumped = 'lever', then = [{{ wake = 'rats' }}] }}
            rules.won = {{ when.defeated = 'rats', {OPEN} }}"
        );
        for level in placements(&guard(&rules)) {
            assert!(play(&level).iter().any(|step| step.action == Action::Fight));
            assert!(!Bench::new(&level).pull(&[0]));
        }
    }
}

#[test]
fn a_clock_keeps_time_until_it_is_stopped() {
    let rules = format!(
        "rules.stop = {{ when.bumped = 'lever', {OPEN} }}
        rules.tick = {{ when.every = 3, unless = ['stop'], then = [{{ say = 'Tick.' }}] }}"
    );
    let level = &placements(&guard(&rules))[0];
    let clock = level.wires.iter().find(|wire| matches!(wire.trigger, Trigger::Every { .. }));
    let mut bench = Bench::new(level);
    let ticks = |bench: &mut Bench| {
        bench.game.scene_mut().place_player(clock.unwrap().trigger.cells()[0]);
        let told = bench.game.scene().told;
        for _ in 0..12 {
            bench.game.play(Command::Rest).unwrap();
        }
        bench.game.scene().news(told).filter(|message| message.to_string() == "Tick.").count()
    };
    assert_eq!(ticks(&mut bench), 4);
    bench.pull(&[0]);
    assert_eq!(ticks(&mut bench), 0);
}

#[test]
fn a_machine_that_can_strand_or_kill_is_never_placed() {
    let pulling = |then: &str| {
        guard(&format!(
            "parts.door = {{ at = 'entrance' }}
            rules.open = {{ when.bumped = 'lever', {OPEN} }}
            rules.more = {{ when.all = ['open'], then = [{then}] }}"
        ))
    };
    check_refused(&pulling("{ harm = 30 }"), FaultKind::Lethal);
    check_refused(
        &pulling("{ change = { part = 'door', to = 'wall', delay = 200 } }"),
        FaultKind::Stranded,
    );
}

#[test]
fn logic_that_cannot_be_proved_is_refused_with_its_mend() {
    for (rules, mend) in [
        (
            "rules.a = { when.every = 2 }\nrules.b = { when.bumped = 'lever', if = ['a'] }",
            "only with `after`",
        ),
        (
            "rules.a = { when.bumped = 'lever' }\nrules.b = { when.every = 2, resets = ['a'] }",
            "the player sets off",
        ),
        ("rules.a = { when.found = 'lever', unless = ['a'] }", "move `if` and `unless`"),
        ("rules.a = { when.bumped = 'lever', if = ['a'] }", "neither this rule"),
        ("rules.a = { when.taken_from = 'niche', undo = [] }", "with `resets`"),
        ("rules.a = { when.bumped = 'lever', undo = [], repeats = true }", "take `repeats` out"),
        (
            "rules.a = { when.taken_from = 'niche' }\nrules.b = { when.in_order = ['a'] }",
            "`entered`, `pressed`",
        ),
        (
            "rules.a = { when.bumped = 'lever' }\nrules.b = { when.in_order = ['a', 'a'] }",
            "name each once",
        ),
        ("rules.a = { when.defeated = 'lever' }", "name a part with a `monster`"),
        ("parts.eel = { monster = 'eel' }\nrules.a = { when.defeated = 'eel' }", "one that walks"),
    ] {
        let problems = try_frozen(&guard(rules)).err().map(|it| it.to_string()).unwrap_or_default();
        assert!(problems.contains(mend) && problems.contains("mod.toml"), "{rules}\n{problems}");
    }
}
