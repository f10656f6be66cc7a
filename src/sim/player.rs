//! The player's body and belongings.

use super::Thing;
use crate::content::{Content, Id, Layer, Property, State, Tile};
use crate::grid::Pos;
use std::collections::BTreeMap;

/// The player.
#[derive(Clone, Debug)]
pub struct Player {
    /// Their cell.
    pub at: Pos,
    /// The harm that they can still take.
    pub health: i32,
    /// Their states, each with the turns that it has left.
    pub states: BTreeMap<Id<State>, i32>,
    /// What they carry.
    pub pack: Vec<Thing>,
    /// Whether nothing can hurt them.
    pub is_unharmed: bool,
}

impl Player {
    pub(super) fn new(content: &Content, at: Pos) -> Player {
        let (states, pack) = Default::default();
        Player { at, health: content.player.health.0, states, pack, is_unharmed: false }
    }

    /// Whether the run is over.
    pub fn is_dead(&self) -> bool {
        self.health <= 0
    }

    /// Whether they are clear of the ground.
    pub fn flies(&self, content: &Content) -> bool {
        self.states.keys().any(|&state| content[state].is(crate::content::Quality::Flying))
    }

    /// What a turn in a tile does to them; below zero, it heals.
    pub fn harm_from(&self, content: &Content, tile: &Tile) -> i32 {
        let is_above = self.flies(content) && tile.layer != Layer::Gas;
        let is_proof = tile.is(Property::Hot)
            && self
                .states
                .keys()
                .any(|&state| content[state].is(crate::content::Quality::Fireproof));
        if is_above || is_proof { 0 } else { tile.harm.0 }
    }

    /// Where in their pack the item with an id on a depth is.
    pub fn holding(&self, depth: u8, item: usize) -> Option<usize> {
        self.pack.iter().position(|thing| thing.id == (depth, item))
    }

    pub(super) fn sight(&self, content: &Content, depth: u8) -> i32 {
        let limits = self.states.keys().filter_map(|&state| content[state].sight.as_ref());
        limits.map(|sight| sight.at(depth)).fold(content.player.sight.at(depth), i32::min)
    }

    pub(super) fn heal(&mut self, content: &Content, amount: i32) {
        if !self.is_dead() {
            self.health = (self.health + amount).min(content.player.health.0);
        }
    }

    /// Puts a thing in the pack. Plain loot joins its like.
    pub(super) fn stow(&mut self, thing: Thing) {
        let stacks = |other: &&mut Thing| {
            let (own, other_goods) = (thing.goods, other.goods);
            thing.home.or(other.home).is_none()
                && (own.kind, own.enchantment) == (other_goods.kind, other_goods.enchantment)
        };
        match self.pack.iter_mut().find(stacks) {
            Some(stack) => {
                stack.goods.quantity = stack.goods.quantity.saturating_add(thing.goods.quantity)
            }
            None => self.pack.push(thing),
        }
    }

    /// Takes one of a stack out of the pack. Part of a prize can no longer be put back.
    pub(super) fn draw_one(&mut self, slot: usize) -> Option<Thing> {
        let stack = self.pack.get_mut(slot)?;
        if stack.goods.quantity == 1 {
            return Some(self.pack.remove(slot));
        }
        (stack.goods.quantity, stack.home) = (stack.goods.quantity - 1, None);
        let mut one = *stack;
        one.goods.quantity = 1;
        Some(one)
    }
}
