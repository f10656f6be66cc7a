//! Where a player can get to, step by step, while what they have set off is changing the terrain.

use super::moves::State;
use super::options::{GroupOption, Spot, What};
use super::patches::Grade;
use super::word::{Access, Firing, Word};
use super::{Bits, Model};
use crate::content::Traits;
use crate::grid::{Around, Mask, Pos};
use crate::reach::outcome::{CellChange, ChangeKind};
use crate::rules::Teleport;
use std::cmp::Reverse;

/// When the cells of some patches open and shut.
struct Timetable {
    /// The cells that shut, each with its turn, latest first.
    deadlines: Vec<(Pos, u32)>,
    /// The cells that open for a time.
    fleeting: Vec<Pos>,
    /// The turn on which the last of those opens.
    all_open: u32,
}

impl Model<'_> {
    /// The regions that a player can be sure to end in, each with the cell to make for. They take an
    /// option from a spot in `state`, and some `firings` then settle the word as `after`.
    pub(super) fn ends_of_run(
        &self,
        state: &State,
        access: &Access,
        option: &GroupOption,
        spot: &Spot,
        after: &Word,
        firings: &[Firing],
    ) -> Vec<(Bits, Pos)> {
        let sure = self.access(after).at(Grade::Sure);
        let region_of = |place| self.chart.flood(Bits::one(place), sure);
        if let What::Pass(to, place) = option.what {
            return if sure.has(place) { vec![(region_of(place), to)] } else { Vec::new() };
        }
        if option.toll.teleport == Teleport::AtOnce && sure.has(state.origin) {
            return vec![(region_of(state.origin), spot.from)];
        }
        let mut ends = Vec::new();
        let is_slow = firings.iter().any(|&(rule, turn)| {
            !self.rules[rule].patches.is_empty() && turn + self.spans[rule][1] > 0
        });
        if self.chart.graded[Grade::Sure as usize].has(spot.place) && !is_slow {
            ends.push((region_of(spot.place), spot.from));
        } else {
            let timetable = self.timetable(&state.word, firings);
            self.run(access, sure, option, spot, timetable, &mut ends);
        }
        // Someone who may be whisked away cannot count on being anywhere else.
        if option.toll.teleport != Teleport::Never {
            ends.retain(|(region, _)| region.has(state.origin));
        }
        ends
    }

    /// Adds the regions of `sure` places that can be run to in time. The deed is done on turn 0, and a
    /// cell changes at the end of its turn.
    fn run(
        &self,
        access: &Access,
        sure: Bits,
        option: &GroupOption,
        spot: &Spot,
        mut timetable: Timetable,
        ends: &mut Vec<(Bits, Pos)>,
    ) {
        let chart = &self.chart;
        let passable = access.at(Grade::Escape);
        let mut open = chart.cells_of(passable);
        open -= &self.level.terrain.view(self.unit.window).having(Traits::SECRET);
        open.extend(timetable.fleeting.iter().copied().chain([spot.from]));
        let mut shifting = open.like(timetable.deadlines.iter().map(|&(pos, _)| pos));
        shifting |=
            &chart.cells_of(chart.all_pieces() - access.at(Grade::Sure) - Bits::one(spot.place));

        let mut unreached = sure;
        let mut wave = open.like([spot.from]);
        let start = timetable.all_open.max(option.toll.delay() as u32);
        for turn in start.. {
            while let Some((pos, _)) = timetable.deadlines.pop_if(|&mut (_, last)| last <= turn) {
                open.remove(pos);
            }
            wave &= &open;
            if wave.is_empty() || unreached.is_empty() {
                return;
            }
            let safe: Mask = &wave - &shifting;
            for place in unreached.iter() {
                let cells = &chart.places[place].cells;
                if unreached.has(place) && safe.meets(cells) {
                    let region = chart.flood(Bits::one(place), sure);
                    unreached = unreached - region;
                    ends.extend((&safe & cells).first().map(|cell| (region, cell)));
                }
            }
            open -= &wave;
            wave = wave.select_among(&open, Around::any_beside);
        }
    }

    fn timetable(&self, before: &Word, firings: &[Firing]) -> Timetable {
        let content = self.level.content();
        let mut changes = Vec::new();
        for &(rule, turn) in firings {
            // How soon a fire clears a cell is not known.
            let laid = self.rules[rule].changes.iter().filter(|it| it.kind != ChangeKind::Burn);
            changes.extend(laid.map(|&change| CellChange { turn: turn + change.turn, ..change }));
        }
        changes.sort_by_key(|change| (change.at.x, change.at.y, change.turn));

        let mut timetable = Timetable { deadlines: Vec::new(), fleeting: Vec::new(), all_open: 0 };
        for own in changes.chunk_by(|a, b| a.at == b.at) {
            let at = own[0].at;
            let patch = self.patches.iter().position(|patch| patch.cells.has(at));
            let Some(form) = patch.and_then(|patch| self.form(before, patch)) else { continue };
            let mut cell = form.cell;
            let mut opened = (form.grade <= Grade::Escape).then_some(None);
            for change in own {
                cell = change.kind.applied(content, cell);
                let is_open = Grade::of(content, cell.traits()) <= Grade::Escape;
                match opened {
                    None if is_open => opened = Some(Some(change.turn)),
                    Some(since) if !is_open => {
                        timetable.add_shutting(at, since, change.turn);
                        break;
                    }
                    None | Some(_) => {}
                }
            }
        }
        timetable.deadlines.sort_unstable_by_key(|&(_, turn)| Reverse(turn));
        timetable
    }
}

impl Timetable {
    /// Notes that a cell shuts on a turn, having been open from the start or `since` another.
    fn add_shutting(&mut self, at: Pos, since: Option<u32>, turn: u32) {
        self.deadlines.push((at, turn));
        if let Some(since) = since {
            self.fleeting.push(at);
            self.all_open = self.all_open.max(since);
        }
    }
}
