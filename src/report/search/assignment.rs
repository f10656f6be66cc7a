//! Gives each term finds of its own, so that `ring "ring +3"` takes two rings.
//!
//! An alternative that asks for three things makes three needs. Needs are matched to groups of
//! finds by augmenting paths: a need may take another's group if that one can move to a different
//! group.

use super::{Find, group_count};
use crate::report::query::{Alternative, Term};

#[derive(Clone, Default)]
pub struct Assignment<'a> {
    /// Those of the alternatives that are chosen so far.
    needs: Vec<Need<'a>>,
    /// For each group, who has it.
    claims: Vec<Option<Claim>>,
    /// For each group, whether its holder has been asked to make way for the need at hand.
    was_asked: Vec<bool>,
}

/// One thing that is asked for.
#[derive(Clone, Copy)]
struct Need<'a> {
    term: &'a Term,
    alternative: &'a Alternative,
}

/// A need, by its index, and the find that meets it.
#[derive(Clone, Copy)]
struct Claim {
    need: usize,
    find: Find,
}

impl<'a> Assignment<'a> {
    /// Tries to meet all the terms at once, and says whether it did.
    pub fn meet_all(&mut self, terms: &'a [Term], finds: &[Find]) -> bool {
        self.needs.clear();
        self.choose_alternatives(terms, finds)
    }

    /// What each term was given, by term and then by depth.
    pub fn pairs(&mut self) -> impl Iterator<Item = (&'a Term, Find)> {
        let Assignment { needs, claims, .. } = self;
        claims.retain(Option::is_some);
        claims.sort_by_key(|claim| {
            let Claim { need, find } = (*claim)?;
            Some((needs[need].term.nth, find.depth, find.level, find.row, find.enchantment))
        });
        claims.iter().flatten().map(|claim| (needs[claim.need].term, claim.find))
    }

    /// Tries each alternative of each term in turn, until all their needs are met.
    fn choose_alternatives(&mut self, terms: &'a [Term], finds: &[Find]) -> bool {
        let Some((term, later_terms)) = terms.split_first() else {
            return self.meet_needs(finds);
        };
        let earlier_needs = self.needs.len();
        for alternative in &term.alternatives {
            if !alternative.may_be_met(finds) {
                continue;
            }
            self.needs.truncate(earlier_needs);
            self.needs.extend(std::iter::repeat_n(Need { term, alternative }, alternative.count));
            if self.choose_alternatives(later_terms, finds) {
                return true;
            }
        }
        false
    }

    fn meet_needs(&mut self, finds: &[Find]) -> bool {
        let groups = group_count(finds);
        self.claims.clear();
        self.claims.resize(groups, None);
        for need in 0..self.needs.len() {
            self.was_asked.clear();
            self.was_asked.resize(groups, false);
            if !self.meet(need, finds) {
                return false;
            }
        }
        true
    }

    /// Gives one need a group, moving others if it must. Says whether it could.
    fn meet(&mut self, need: usize, finds: &[Find]) -> bool {
        let wanted = self.needs[need].alternative;
        let free =
            finds.iter().find(|find| self.claims[find.group].is_none() && wanted.takes(find));
        if let Some(&find) = free {
            self.claims[find.group] = Some(Claim { need, find });
            return true;
        }
        for &find in finds {
            if !wanted.takes(&find) || self.was_asked[find.group] {
                continue;
            }
            self.was_asked[find.group] = true;
            let Some(holder) = self.claims[find.group] else { continue };
            let has_moved = self.meet(holder.need, finds);
            if has_moved {
                self.claims[find.group] = Some(Claim { need, find });
                return true;
            }
        }
        false
    }
}
