//! Numbered things that merge into groups.

/// A union-find. Each group is named by one of its members.
#[derive(Clone, Debug)]
pub struct Groups {
    /// For each thing, one that is nearer to the name of its group; itself, if it is that name.
    parents: Vec<usize>,
}

impl Groups {
    /// `count` things, each alone.
    pub fn new(count: usize) -> Groups {
        Groups { parents: (0..count).collect() }
    }

    /// How many things there are.
    pub fn things(&self) -> usize {
        self.parents.len()
    }

    /// Adds a thing that is alone, and gives its number.
    pub fn add(&mut self) -> usize {
        self.parents.push(self.parents.len());
        self.parents.len() - 1
    }

    /// The name of a thing's group.
    pub fn find(&mut self, mut thing: usize) -> usize {
        while self.parents[thing] != thing {
            self.parents[thing] = self.parents[self.parents[thing]];
            thing = self.parents[thing];
        }
        thing
    }

    /// Merges the group of `thing` into that of `into`, and says whether they were two.
    pub fn merge(&mut self, thing: usize, into: usize) -> bool {
        let group = self.find(thing);
        let other = self.find(into);
        self.parents[group] = other;
        group != other
    }
}
