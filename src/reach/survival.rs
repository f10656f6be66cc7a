//! Whether a player with starting health, who does the right thing, lives through a deed.

use super::explore::{DoneDeed, Explorer};
use super::{Fault, FaultKind};
use crate::content::Traits;
use crate::grid::{Mask, Pos, Rect};
use crate::rules::{Blast, Toll};

impl Explorer<'_> {
    /// Takes the toll of a deed that the walkthrough does.
    pub(super) fn pay_for(&mut self, done: &DoneDeed) -> Result<(), Fault> {
        let toll = self.circuit.toll_of(self.level, done.deed);
        if !toll.is_felt() {
            return Ok(());
        }
        let player = &self.level.content().player;
        let health = player.health.0 - self.wounds;
        let must_run = toll.harm_with_blast() >= health;
        let gets_away = || toll.blast.is_some_and(|blast| self.can_outrun(blast, &toll, done));
        if toll.harm() >= health || (must_run && !gets_away()) || self.may_be_flung(&toll, done) {
            return Err(FaultKind::Lethal.at(done.at));
        }
        // Otherwise there is always time to rest before the next.
        if player.heals_in.0 == 0 {
            self.wounds += if must_run { toll.harm() } else { toll.harm_with_blast() };
        }
        Ok(())
    }

    /// Whether some ground that a blast does not reach can be walked to before it goes off.
    fn can_outrun(&self, blast: Blast, toll: &Toll, done: &DoneDeed) -> bool {
        let steps = blast.turn - toll.delay();
        let near = Rect::around(done.from, steps.max(0)).within(self.ground.rect());
        let mut ground = self.ground.window(near);
        for pos in self.circuit.outcomes_of(done.deed).flat_map(|outcome| &outcome.blocks) {
            ground.remove(*pos);
        }
        // A wall that the blast itself takes away gives no shelter, so only distance counts.
        let is_clear = |pos: Pos| pos.steps_to(done.at) > blast.radius;
        let mut waves = ground.waves(&ground.like([done.from])).take((steps + 1).max(0) as usize);
        waves.any(|wave: Mask| wave.cells().any(is_clear))
    }

    /// Whether a shove may send the player down a pit: one that is there, or that the deed makes.
    fn may_be_flung(&self, toll: &Toll, done: &DoneDeed) -> bool {
        if toll.push == 0 {
            return false;
        }
        let reach = toll.push + toll.pull + done.from.steps_to(done.retreat);
        let near = Rect::around(done.from, reach);
        let pits = self.level.terrain.view(near).having(Traits::FALLS);
        let mut made = self.circuit.outcomes.iter().flat_map(|outcome| &outcome.pits);
        !pits.is_empty() || made.any(|&pos| near.contains(pos))
    }
}
