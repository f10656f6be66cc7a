//! Exploring: going to what has not been seen, and then offering whatever can be done.

use super::travel::{Goal, Progress};
use super::{Mode, Play};
use crate::content::StairsKind;
use crate::level::Exit;
use crate::run::World;
use crate::sim::{self, Command, Deed, Game, Lead, OneWays, RouteOptions, Scene, Thing, Walk};
use crate::viewer::describe::{self, lead_name};
use crate::viewer::sidebar::is_badly_hurt;
use std::collections::BTreeSet;

impl Play {
    /// Goes to what has not been seen; and once all has, to the nearest thing that can be done.
    pub(super) fn explore(&mut self) {
        if let Some(foe) = foe_upon(self.scene()) {
            self.say("Not with a foe upon you.");
            self.mode = Mode::Offer(foe);
            return;
        }
        let mut walk = Walk::default();
        let route = RouteOptions { one_ways: OneWays::Reversible, ..RouteOptions::KNOWN };
        let progress = self.keep_on(|scene| {
            let is_wanted = |_, thing: &Thing| scene.player.has_room_for(scene.content(), thing);
            // Someone afloat picks nothing up in passing.
            let here = scene.here();
            if scene
                .floor
                .thing_at(here)
                .is_some_and(|it| it.is_loose_at(here) && is_wanted(here, it))
            {
                return Some(Command::Take);
            }
            if let Some(command) = walk.resume(scene) {
                return Some(command);
            }
            walk.along(scene, scene.explore(route, is_wanted)?)
        });
        if progress == Progress::Halted {
            return;
        }
        let leads = leads_in_order(&self.game);
        let next = leads.iter().find(|lead| !self.visit.offered.contains(&lead.at));
        match next {
            Some(&lead) if progress == Progress::None => self.offer(lead),
            _ => {
                self.visit.offered.clear();
                self.say(all_is_seen(self.scene(), &leads));
            }
        }
    }

    /// Goes to a lead, and leaves it to the player whether to do it.
    fn offer(&mut self, lead: Lead) {
        if let Some(Goal::Lead(lead)) = self.go(Goal::Lead(lead)) {
            self.visit.offered.insert(lead.at);
            self.mode = Mode::Offer(lead);
        }
    }

    /// Does what was offered. While a fight goes on, the next blow is offered too: at the same foe, for as
    /// long as that is there.
    pub(super) fn accept(&mut self, lead: Lead) {
        let Some(Goal::Lead(lead)) = self.go(Goal::Lead(lead)) else { return };
        self.follow(lead);
        let scene = self.scene();
        let is_over = !matches!(self.mode, Mode::Play) || is_badly_hurt(&scene.player.body);
        if lead.deed != Deed::Fight || is_over {
            return;
        }
        let is_there = scene.foes_in_view().iter().any(|foe| foe.body.at == lead.at);
        let next = if is_there { Some(lead) } else { foe_upon(scene) };
        self.mode = next.map_or(Mode::Play, Mode::Offer);
    }
}

/// A blow at any hunter beside the player.
fn foe_upon(scene: &Scene) -> Option<Lead> {
    let Command::Step(step) = sim::parry(scene)? else { return None };
    Some(Lead { at: scene.here() + step, deed: Deed::Fight })
}

/// What exploring leads on to, nearest first; but what cannot be taken back comes later, and the
/// stairs onward last.
fn leads_in_order(game: &Game<World>) -> Vec<Lead> {
    let scene = game.scene();
    let level = &scene.floor.level;
    let is_homeward = scene.player.has_goal(scene.content());
    let leads_on = |exit: Exit| {
        let is_untried =
            exit.kind != StairsKind::Up && exit.to.is_some_and(|to| !game.has_visited(to));
        let is_wanted = match exit.kind {
            StairsKind::Up | StairsKind::Portal if is_homeward => true,
            _ => !is_homeward && (is_untried || exit.at == level.way_on()),
        };
        is_wanted && exit.gates.iter().all(|gate| scene.player.can_open(gate))
    };
    let mut leads = scene.leads_and_prizes(usize::MAX);
    leads.retain(|lead| lead.deed != Deed::Climb || level.exit_at(lead.at).is_some_and(leads_on));
    let can_have = |thing: &Thing| {
        let content = scene.content();
        thing.goods.price <= scene.player.money(content)
            && scene.player.has_room_for(content, thing)
    };
    leads.retain(|lead| {
        lead.deed != Deed::Lift || scene.floor.thing_at(lead.at).is_some_and(can_have)
    });
    leads.sort_by_key(|lead| (lead.deed == Deed::Climb, matches!(lead.deed, Deed::Pass(_))));
    leads
}

fn all_is_seen(scene: &Scene, leads: &[Lead]) -> String {
    let mut names = Vec::from_iter(leads.iter().map(|&lead| lead_name(scene, lead)));
    let mut named = BTreeSet::new();
    names.retain(|name| named.insert(name.clone()));
    let advice = if names.is_empty() {
        "m lists what is still shut, and s searches for secret doors.".into()
    } else {
        format!("Left to try: {}. Press x to go there.", describe::listed(&names))
    };
    format!("You have seen all that you can walk to. {advice}")
}
