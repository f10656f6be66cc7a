//! The outline of a run: which levels it has, the stairs between them, and where its tokens lie.
//! It needs no map, so every outline that the tables can give is proved at load.

mod choice;
mod fault;
mod itinerary;
mod proof;
mod puzzle;

pub(super) use proof::prove;

use super::{Address, AnyId, Branch, DepthRow, Id, ItemKind, PlotKind, Profile, Reward};
use super::{StairGate, Tables, WayBack};
use crate::rng::Seed;
use choice::BranchSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The levels of one run, and how they are joined. Its methods take the tables that it was drawn from.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// Each after the branch that it is on.
    branches: Vec<PlacedBranch>,
    depth_rows: Vec<(Id<DepthRow>, Address)>,
    trunk_depths: u8,
}

/// A branch, as one run has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlacedBranch {
    /// Its row.
    pub id: Id<Branch>,
    /// The level that has its entrance.
    pub entrance: Address,
    /// How many levels it has.
    pub depths: u8,
    /// How hard the first of them is.
    pub difficulty: u8,
}

/// Stairs from one level to another, before they have a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stairway {
    /// What kind they are.
    pub kind: StairsKind,
    /// Where they lead.
    pub to: Address,
    /// What keeps them shut. Each of these must be met.
    pub gates: Vec<StairGate>,
}

/// What some stairs are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StairsKind {
    /// Up a level, or out of a branch by its entrance.
    Up,
    /// Down a level.
    Down,
    /// Into a branch.
    Entrance,
    /// Back to where a branch began.
    Portal,
}

/// Something that is left to chance once it is known which branches a run has.
#[derive(Clone, Copy)]
enum Question {
    /// How many levels a branch has.
    Depths(Id<Branch>),
    /// At which depth of a branch, or of the trunk, a row is.
    Place(AnyId, Option<Id<Branch>>),
}

impl Tables {
    /// The most levels that a branch can have, or with none the trunk. 0 if no run has that branch.
    pub fn most_depths(&self, branch: Option<Id<Branch>>) -> u8 {
        match branch {
            None => self.pack.last_depth(),
            Some(branch) if self.has_branching() => self[branch].depths.most() as u8,
            Some(_) => 0,
        }
    }
}

impl Outline {
    /// The outline of a master seed.
    pub(crate) fn draw(tables: &Tables, master: u64) -> Outline {
        let seed = Seed(master).named("outline");
        let answer = |question, answers: &[u8]| {
            if let [only] = *answers {
                return only;
            }
            let mut rng = match question {
                Question::Depths(branch) => tables[branch].rng(seed.named("depths")),
                Question::Place(row, _) => {
                    seed.named(row.word()).named(tables.info(row).key()).rng()
                }
            };
            answers[rng.below(answers.len())]
        };
        Outline::lay_out(tables, choice::draw(tables, seed), answer)
    }

    /// Places some branches, and the `[depth]` rows. `answer` picks one of some numbers.
    fn lay_out(
        tables: &Tables,
        mut unplaced: BranchSet,
        mut answer: impl FnMut(Question, &[u8]) -> u8,
    ) -> Outline {
        let trunk_depths = tables.pack.last_depth();
        let mut outline = Outline { branches: Vec::new(), depth_rows: Vec::new(), trunk_depths };
        while let Some(id) = unplaced.ids().find(|&id| outline.depths_of(tables[id].on) > 0) {
            unplaced = unplaced.without(id);
            let row = &tables[id];
            let places = outline.places(tables, row.on, 0, |depth, _| row.from.contains(depth));
            if places.is_empty() {
                continue;
            }
            let entrance = Address {
                branch: row.on,
                depth: answer(Question::Place(id.into(), row.on), &places),
            };
            let lengths = Vec::from_iter(row.depths.least() as u8..=row.depths.most() as u8);
            let difficulty = i32::from(outline.difficulty(entrance)) + row.harder.0;
            outline.branches.push(PlacedBranch {
                id,
                entrance,
                depths: answer(Question::Depths(id), &lengths),
                difficulty: difficulty.clamp(1, u8::MAX.into()) as u8,
            });
        }
        for (id, row) in tables.depth_rows.iter().filter(|_| tables.has_branching()) {
            let spare = u8::from(row.bars_the_way());
            let places =
                outline.places(tables, row.on, spare, |depth, last| row.may_be_at(depth, last));
            if !places.is_empty() {
                let depth = answer(Question::Place(id.into(), row.on), &places);
                outline.depth_rows.push((id, Address { branch: row.on, depth }));
            }
        }
        outline
    }

    /// The depths of a branch that suit a row, with some to `spare` below. If this run's branch is
    /// too short for any, and another's is not, the deepest that it has stands in.
    fn places(
        &self,
        tables: &Tables,
        branch: Option<Id<Branch>>,
        spare: u8,
        suits: impl Fn(u8, u8) -> bool,
    ) -> Vec<u8> {
        let among = |last: u8| {
            (1..=last.saturating_sub(spare)).filter(|&depth| suits(depth, last)).collect::<Vec<_>>()
        };
        let last = self.depths_of(branch);
        let places = among(last);
        let is_too_short =
            places.is_empty() && last > spare && !among(tables.most_depths(branch)).is_empty();
        if is_too_short { vec![last - spare] } else { places }
    }

    /// Its branches, each after the one that it is on.
    pub fn branches(&self) -> &[PlacedBranch] {
        &self.branches
    }

    /// One branch, if the run has it.
    pub fn branch(&self, id: Id<Branch>) -> Option<&PlacedBranch> {
        self.branches.iter().find(|branch| branch.id == id)
    }

    /// How many levels a branch has, or with none the trunk. 0 if the run lacks that branch.
    pub fn depths_of(&self, branch: Option<Id<Branch>>) -> u8 {
        branch.map_or(self.trunk_depths, |id| self.branch(id).map_or(0, |branch| branch.depths))
    }

    /// Whether the run has a level.
    pub fn contains(&self, address: Address) -> bool {
        (1..=self.depths_of(address.branch)).contains(&address.depth)
    }

    /// Every level: the trunk's, and then each branch's.
    pub fn addresses(&self) -> impl Iterator<Item = Address> + Clone {
        let branches = self.branches.iter().map(|branch| Some(branch.id));
        let levels_of =
            |branch| (1..=self.depths_of(branch)).map(move |depth| Address { branch, depth });
        std::iter::once(None).chain(branches).flat_map(levels_of)
    }

    /// How hard a level is: the depth at which its rows are drawn, and its curves read.
    pub fn difficulty(&self, address: Address) -> u8 {
        let first = self.branch_of(address).map_or(1, |branch| branch.difficulty);
        first.saturating_add(address.depth.saturating_sub(1))
    }

    /// The depth at which the trunk is left for a level; on the trunk, its own.
    pub fn trunk_depth(&self, address: Address) -> u8 {
        self.branch_of(address).map_or(address.depth, |branch| self.trunk_depth(branch.entrance))
    }

    fn branch_of(&self, address: Address) -> Option<&PlacedBranch> {
        self.branch(address.branch?)
    }

    /// The branch of which a level is the last.
    fn branch_ending_at(&self, address: Address) -> Option<Id<Branch>> {
        address.branch.filter(|&branch| self.depths_of(Some(branch)) == address.depth)
    }

    /// The `[depth]` rows that fall on a level.
    pub fn depth_rows_at(&self, address: Address) -> impl Iterator<Item = Id<DepthRow>> {
        self.depth_rows.iter().filter(move |&&(_, at)| at == address).map(|&(id, _)| id)
    }

    /// The stairs that lead from a level to others. The first stairs, and any that have closed
    /// behind the player, lead to none.
    pub fn stairways(&self, tables: &Tables, address: Address) -> Vec<Stairway> {
        let open = |kind, to| Stairway { kind, to, gates: Vec::new() };
        let mut stairways =
            Vec::from_iter(self.above(tables, address).map(|to| open(StairsKind::Up, to)));
        if address.depth < self.depths_of(address.branch) {
            let gates = self.depth_rows_at(address).filter_map(|row| tables[row].stair_gate());
            stairways.push(Stairway {
                gates: gates.collect(),
                ..open(StairsKind::Down, address.below())
            });
        }
        for branch in self.branches.iter().filter(|branch| branch.entrance == address) {
            let to = Address { branch: Some(branch.id), depth: 1 };
            let gates = Vec::from_iter(tables[branch.id].stair_gate());
            stairways.push(Stairway { gates, ..open(StairsKind::Entrance, to) });
        }
        let of_branch = self.branch_ending_at(address).map(|branch| tables[branch].way_back);
        let mut ways_back =
            self.depth_rows_at(address).map(|row| tables[row].way_back).chain(of_branch);
        if address != Address::FIRST && ways_back.any(|way| way == WayBack::Portal) {
            let to = self.branch_of(address).map_or(Address::FIRST, |branch| branch.entrance);
            stairways.push(open(StairsKind::Portal, to));
        }
        stairways
    }

    /// Where the stairs up of a level lead; none for the first, and for any that close behind the player.
    pub(crate) fn above(&self, tables: &Tables, address: Address) -> Option<Address> {
        if address.depth <= 1 {
            let branch = self.branch_of(address)?;
            return (!tables[branch.id].one_way).then_some(branch.entrance);
        }
        let above = address.with_depth(address.depth - 1);
        self.depth_rows_at(above).all(|row| !tables[row].one_way).then_some(above)
    }

    /// What rows put on a level, each with its row.
    pub(crate) fn rewards<'a>(
        &'a self,
        tables: &'a Tables,
        address: Address,
    ) -> impl Iterator<Item = (AnyId, Reward<'a>)> {
        let of_branch = self.branch_ending_at(address).map(|id| (id.into(), tables[id].reward()));
        let of_depth = self.depth_rows_at(address).map(|id| (id.into(), tables[id].reward()));
        of_branch.into_iter().chain(of_depth)
    }

    /// The tokens that lie on a level.
    pub fn tokens_at(&self, tables: &Tables, address: Address) -> Vec<Id<ItemKind>> {
        self.rewards(tables, address).flat_map(|(_, reward)| reward.gives).copied().collect()
    }

    /// The profile that some row names for a level.
    pub(crate) fn profile_at(&self, tables: &Tables, address: Address) -> Option<Id<Profile>> {
        let of_depth = self.depth_rows_at(address).find_map(|row| tables[row].profile);
        let of_last = self.branch_ending_at(address).and_then(|branch| tables[branch].last);
        of_depth.or(of_last).or_else(|| tables[address.branch?].profile)
    }

    /// The plot that some row names for a level.
    pub(crate) fn plot_at(&self, tables: &Tables, address: Address) -> Option<Id<PlotKind>> {
        self.depth_rows_at(address).find_map(|row| tables[row].plot)
    }
}
