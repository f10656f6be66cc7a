//! The links that one way could be bound to, and what each would cost.

use super::{Choice, MOST_LEGS, OpenSight, Rigour, Search, Step};
use crate::mapgen::scenario::written::casting;
use crate::mapgen::scenario::written::links::{Link, LinkKind, each};
use crate::mapgen::scenario::written::wishes::Sum;
use crate::rules;

/// A wish that the step in hand bears on.
pub(super) struct OpenSum {
    sum: Sum,
    /// What its known terms come to.
    known: i32,
    /// A bit for each leg of the step that is a term.
    legs: u32,
    has_link: bool,
    is_complete: bool,
}

impl<'s> Search<'s, '_, '_> {
    /// Notes the wishes that a step bears on.
    fn open_sums(&mut self, step: &Step) {
        let legs = &step.legs[..step.leg_count];
        let measured = legs.iter().fold(1 << step.way.0, |all, leg| all | leg.term);
        let known = self.binding.known;
        self.sums.clear();
        for &sum in self.wishes.sums.iter().filter(|sum| sum.terms & measured != 0) {
            let mut open = OpenSum {
                sum,
                known: self.known_part(&sum),
                legs: 0,
                has_link: sum.terms & 1 << step.way.0 != 0,
                is_complete: sum.terms & !(known | measured) == 0,
            };
            for (nth, leg) in legs.iter().enumerate() {
                open.legs |= u32::from(sum.terms & leg.term != 0) << nth;
            }
            self.sums.push(open);
        }
    }

    /// Puts on the stack each link that the step's way could be bound to.
    pub(super) fn list_choices(&mut self, step: &Step) {
        self.open_sums(step);
        let shortest = 2 * casting::barriers(&self.casting.plot[step.way]).count() as i32 - 1;
        let may_be_wide = self.casting.may_be_wide(step.way);
        let map = self.map;
        for node in each(step.nodes[0]) {
            for link in map.links(node) {
                if step.nodes[1] & 1 << link.ports[1].node != 0
                    && (shortest <= 1 || link.cut.length() >= shortest)
                    && let Some(choice) = self.judge(step, link)
                    && (may_be_wide || !link.cut.is_wide())
                    && self.is_clear(step, link)
                {
                    self.choices.push(choice);
                }
            }
        }
    }

    /// What a link would claim and cost; none if the claims overlap, or a wish forbids it.
    fn judge(&mut self, step: &Step, link: &'s Link) -> Option<Choice<'s>> {
        let mut claims = link.ports.map(|port| self.map.bundles[port.node]);
        let mut lengths = [0; 2 * MOST_LEGS];
        let mut secret_doors = 0;
        let legs = step.legs[..step.leg_count].iter().zip(&self.reaches);
        for ((leg, reach), length) in legs.zip(&mut lengths) {
            let port = link.ports[leg.end];
            claims[leg.end] |= reach.path(port.node);
            *length = reach.steps_to(port);
            secret_doors += reach.secret_doors(port.node);
        }
        if claims[0] & claims[1] != 0 {
            return None;
        }
        let mut cost = self.cost_of_sums(link, &lengths)? + self.cost_of_sight(step, link)?;
        cost += self.cost_of_works(step, link, secret_doors);
        for (end, place) in step.places.into_iter().enumerate() {
            // What one place takes, the places that are still to come cannot have.
            cost += 2 * (claims[end] & !self.binding.claims[place.0]).count_ones() as i32;
            cost += step.areas[end].saturating_sub(self.map.sizes[link.ports[end].node]) as i32 / 2;
        }
        cost += (self.rng.bits() >> 29) as i32;
        let ends = link.ports.map(|port| port.node as u8);
        Some(Choice { cost, link, ends, claims, lengths })
    }

    fn cost_of_sums(&self, link: &Link, lengths: &[i32]) -> Option<i32> {
        let mut cost = 0;
        for open in &self.sums {
            let mut added = if open.has_link { link.cut.length() + 1 } else { 0 };
            added += each(open.legs.into()).map(|nth| lengths[nth]).sum::<i32>();
            let total = open.known + added;
            let least = if open.is_complete { open.sum.least } else { 0 };
            let missed_by = (total - total.clamp(least.min(open.sum.most), open.sum.most)).abs();
            if missed_by > 0 && self.must_meet(&open.sum) {
                return None;
            }
            cost += added * open.sum.step_cost + missed_by;
        }
        Some(cost)
    }

    fn cost_of_sight(&self, step: &Step, link: &Link) -> Option<i32> {
        let is_in_sight = match step.sight {
            None => true,
            Some(OpenSight::OfCell { leg, seen }) => {
                self.reaches[leg].passes(link.ports[step.legs[leg].end], seen, self.in_sight)
            }
            Some(OpenSight::OfEnd { leg_end, end }) => {
                self.passing.as_ref()?.passes(leg_end, link.ports[end].at, self.in_sight)
            }
        };
        match (is_in_sight, self.rigour) {
            (true, _) => Some(0),
            (false, Rigour::AllWishes) => None,
            (false, Rigour::WrittenWishes) => Some(4 * self.in_sight),
        }
    }

    /// The less the terrain must be changed, the better.
    fn cost_of_works(&self, step: &Step, link: &Link, secret_doors: i32) -> i32 {
        let way = &self.casting.plot[step.way];
        let own = match link.kind {
            LinkKind::Tunnel if way.window => 3 * link.cut.length(),
            LinkKind::Tunnel => 2 + link.cut.length() / 2,
            LinkKind::SecretDoor if !way.hidden => 4,
            LinkKind::SecretDoor | LinkKind::Opening => 0,
        };
        own + 4 * secret_doors
    }

    /// Whether a link keeps clear of those that are bound, and of any door if it is to have one.
    fn is_clear(&self, step: &Step, link: &Link) -> bool {
        let near = link.cut.cells.grown(1);
        let touches = |other: &Link| other.cut.cells.within(near).size().area() > 0;
        if self.binding.links.iter().flatten().any(touches) {
            return false;
        }
        let first = link.cut.cells.edge(link.cut.through.opposite()).min;
        !self.casting.plot[step.way].hidden
            || rules::is_clear_of_doors(&self.setting.build.level.terrain, first)
    }
}
