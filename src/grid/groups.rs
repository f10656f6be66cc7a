//! Numbered things that merge into groups.

/// A union-find. Each group is named by one of its members.
#[derive(Clone, Debug)]
pub struct Groups(Vec<usize>);

impl Groups {
    /// `count` things, each alone.
    pub fn new(count: usize) -> Groups {
        Groups((0..count).collect())
    }

    /// How many things there are.
    pub fn things(&self) -> usize {
        self.0.len()
    }

    /// Adds a thing that is alone, and gives its number.
    pub fn add(&mut self) -> usize {
        self.0.push(self.0.len());
        self.0.len() - 1
    }

    /// The name of a thing's group.
    pub fn find(&mut self, mut thing: usize) -> usize {
        while self.0[thing] != thing {
            self.0[thing] = self.0[self.0[thing]];
            thing = self.0[thing];
        }
        thing
    }

    /// Merges the group of `thing` into that of `into`, and says whether they were two.
    pub fn merge(&mut self, thing: usize, into: usize) -> bool {
        let (thing, into) = (self.find(thing), self.find(into));
        self.0[thing] = into;
        thing != into
    }
}
