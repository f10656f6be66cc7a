//! The command, timed from outside.

use super::{Bench, levels, report, side_by_side, time_command};
use std::process::Command;

fn undercroft(line: &str, more: &[&str]) -> f64 {
    time_command(Command::new(env!("CARGO_BIN_EXE_undercroft")).args(line.split(' ')).args(more))
}

pub fn run(bench: &Bench) {
    const SEEDS: u64 = 150;
    let range = |round, count| {
        format!("--seeds {}-{}", bench.seeds(round, count).start, bench.seeds(round, count).end - 1)
    };
    for command in ["verify", "catalog --format csv", "stats", "generate --format json"] {
        let sweep = |round, threads| {
            undercroft(
                &format!("{command} {} --depth 1-26 --threads {threads}", range(round, SEEDS)),
                &[],
            ) / (26 * SEEDS) as f64
        };
        let [_, own, ratio] = side_by_side(
            |round| levels::usual(bench, bench.seeds(round, SEEDS)),
            |round| sweep(round, 1),
        );
        let [.., gain] = side_by_side(|round| sweep(round, 2), |round| sweep(round, 1));
        report(
            command,
            own,
            format!("{ratio:.2} times generating; {gain:.2} times as fast on two cores"),
        );
    }
    report("check", super::median(Vec::from_iter((0..5).map(|_| undercroft("check", &[])))), "");

    const SEARCHED: u64 = 400_000;
    for terms in [&["staff +3"][..], &["2 ring", "staff +3 by 2 or wand by 1"], &["12 potion"]] {
        let search = |round, threads| {
            undercroft(
                &format!("find --all --depth 1-5 {} --threads {threads}", range(round, SEARCHED)),
                terms,
            ) / SEARCHED as f64
        };
        let [_, own, gain] = side_by_side(|round| search(round, 2), |round| search(round, 1));
        let versus = bench.brogue.iter().map(|brogue| {
            let [.., ratio] = side_by_side(
                |round| search(round, 1),
                |round| bench.catalogue(brogue, round, 6, 5),
            );
            format!("{ratio:.0} times Brogue's catalog; ")
        });
        report(
            &format!("find {}", terms.join(", ")),
            own,
            format!("{}{gain:.2} times as fast on two cores", String::from_iter(versus)),
        );
    }

    let start = |round| {
        (0..10)
            .map(|nth| {
                undercroft(&format!("generate --seed {}", bench.seeds(round, 10).start + nth), &[])
            })
            .sum::<f64>()
            / 10.0
    };
    let theirs = |round| {
        bench.brogue.as_ref().map_or(f64::NAN, |brogue| {
            (0..10).map(|nth| bench.catalogue(brogue, 10 * round + nth, 1, 1)).sum::<f64>() / 10.0
        })
    };
    let [_, own, ratio] = side_by_side(theirs, start);
    report(
        "Starting up and printing one level",
        own,
        if ratio.is_nan() {
            String::new()
        } else {
            format!("{ratio:.2} of Brogue's catalogue of one")
        },
    );
}
