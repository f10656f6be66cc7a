//! Which secret doors the walkthrough searches for: those that hide a deed or a prize.

use super::{Explorer, Move, Progress, Reliance};
use crate::content::Traits;
use crate::grid::{By, Mask, Pos};
use crate::reach::DeedId;
use crate::reach::circuit::Deed;
use crate::reach::stance::beside;

impl Explorer<'_> {
    /// Opens one secret door with a deed or a prize behind it.
    pub(super) fn search_toward_a_goal(&mut self) -> bool {
        if self.reliance != Reliance::AllWaysWithSearches || self.goals().next().is_none() {
            return false;
        }
        let Some(secrets) = self.unfound_doors() else { return false };
        let hidden = (&self.ground | &secrets) - self.reached();
        let leading = hidden.flood_from((self.round_the_goals() & &hidden).cells(), By::Sides);
        self.find_a_door(&(secrets & &leading))
    }

    /// Opens any secret door, for a tool may have to be thrown from behind one.
    pub(super) fn search_anywhere(&mut self) -> bool {
        let Some(secrets) = self.unfound_doors() else { return false };
        let is_found = self.goals().next().is_some() && self.find_a_door(&secrets);
        if !is_found {
            // What is left hides only loot, which the walkthrough passes over.
            self.walk_over(secrets.cells());
        }
        true
    }

    /// The secret doors that are still to be searched for, if there are any.
    fn unfound_doors(&self) -> Option<Mask> {
        if self.reliance != Reliance::AllWaysWithSearches {
            return None;
        }
        let doors = self.level.terrain.view(self.scope.window).having(Traits::SECRET)
            - &self.ground
            - &self.blocked;
        if doors.is_empty() { None } else { Some(doors) }
    }

    /// The cells of the deeds and prizes that are left at the present stop.
    fn goals(&self) -> impl Iterator<Item = Pos> {
        let is_far = |deed: &Deed| !deed.cells[0].around().iter().any(|&pos| self.has_reached(pos));
        let is_goal = move |id: DeedId, deed: &Deed| match self.progress[id.0] {
            Progress::Due => !deed.means.is_incidental(),
            // A group may have no use for a deed, but cannot tell until the player has come to it.
            Progress::InGroup | Progress::Done => {
                deed.means.taken().is_some() || (!deed.means.is_incidental() && is_far(deed))
            }
        };
        let deeds =
            self.undone().filter(move |&(id, deed)| is_goal(id, deed) && self.is_of_stop(id));
        let items = self.wanted.iter().map(|&item| &self.level.items[item]);
        let prizes =
            items.filter(|item| item.machine.is_some() && self.is_at_stop(item.machine, item.at));
        deeds.flat_map(|(_, deed)| deed.cells.iter().copied()).chain(prizes.map(|item| item.at))
    }

    /// The cells in and around the goals, and the machines that they lie in.
    fn round_the_goals(&self) -> Mask {
        let goals = self.reached().like(self.goals());
        let machines = self.level.machine_cells().window(self.scope.window);
        (machines.flood_from(goals.cells(), By::Corners) | &goals).widened()
    }

    /// Opens one of some doors that the player can stand beside: the first, or at a stop the nearest.
    /// Says whether there was one.
    fn find_a_door(&mut self, doors: &Mask) -> bool {
        let goal = self.stop.and_then(|_| self.goals().next());
        let in_reach = doors.cells().filter_map(|door| Some((door, beside(self.reached(), door)?)));
        let nearest = in_reach.min_by_key(|(door, _)| goal.map(|goal| door.distance_squared(goal)));
        let Some((door, from)) = nearest else { return false };
        self.moves.push(Move::Search { door, from });
        self.walk_over([door].into_iter());
        true
    }
}
