//! Checks on effects, and on the tiles and items that have them.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use super::Checker;
use crate::content::*;

impl Checker<'_, '_> {
    pub(super) fn effects(&mut self, effects: &[Effect], path: &str) {
        for effect in effects {
            self.require(
                self.tables.combat.allies.is_some() || !effect.may(|it| it.help == Help::Empowers),
                path,
                "in this pack nothing has ranks to gain",
                "say what a rank adds, in `[combat.allies]`",
            );
            if let Effect::Combinator(Combinator::Swap { on, .. }) = *effect {
                self.require_tile(
                    on,
                    path,
                    "safe ground that an item can be put down on",
                    |tile| !tile.blocks() && tile.layer != Layer::Gas,
                );
            }
            match effect.account().terrain {
                TerrainChange::None => {}
                TerrainChange::Vents(gas) => self.require_gas(gas, path),
                TerrainChange::Lays { tile, .. } => self.require_tile(
                    tile,
                    path,
                    "one that a cell can change to, as gas and stairs are not",
                    |tile| tile.layer != Layer::Gas && !tile.is(Property::Stairs),
                ),
                TerrainChange::Pours(spread) => {
                    self.require(
                        self.tables[spread].then.is_none(),
                        path,
                        "an effect pours one spread, and this one has a `then`",
                        "pour each with an effect of its own",
                    );
                }
                TerrainChange::Ignites | TerrainChange::IgnitesBeside => {
                    self.require_flame(path);
                }
            }
        }
    }

    fn require_flame(&mut self, path: &str) {
        let mend = "name a gas tile as `flame` in `[pack]`";
        self.require(self.tables.pack.flame.is_some(), path, "the pack has no fire", mend);
    }

    pub(super) fn reactions(&mut self, reactions: &Reactions) {
        for effects in reactions.values() {
            self.loose_effects(effects, "on", None);
        }
    }

    /// The proof follows machines only, so other rows may neither open a way nor close one. `own` is
    /// the tile that has the effects, if a tile does.
    pub(super) fn loose_effects(&mut self, effects: &[Effect], path: &str, own: Option<&Tile>) {
        self.effects(effects, path);
        let wanted = "free of any bearing on where one can walk, which only a machine may change";
        for effect in effects {
            // What a burst or `itself` holds may fall on some other cell.
            let stays_here = matches!(
                effect,
                Effect::Combinator(
                    Combinator::Maybe { .. } | Combinator::Raise(_) | Combinator::Swap { .. }
                )
            );
            self.loose_effects(effect.inner(), path, if stays_here { own } else { None });
            match effect.account().terrain {
                TerrainChange::Lays { tile, .. } => {
                    self.require_tile(tile, path, wanted, |tile| match own {
                        Some(own) => can_stand_in_for(tile, own),
                        None => is_mere_surface(tile),
                    });
                }
                TerrainChange::Pours(spread) => {
                    self.require_tile(self.tables[spread].tile, path, wanted, is_mere_surface);
                }
                // No route counts on what can burn, and gas passes.
                TerrainChange::Ignites | TerrainChange::IgnitesBeside | TerrainChange::Vents(_) => {
                }
                TerrainChange::None => {}
            }
        }
    }

    pub(super) fn item(&mut self, item: &ItemKind) {
        self.loose_effects(&item.applied, "applied", None);
        self.loose_effects(&item.thrown, "thrown", None);
        self.loose_effects(&item.zapped, "zapped", None);
        self.reactions(&item.on);
        self.lasting_states(&item.states);
        let has_use = !item.applied.is_empty() || !item.zapped.is_empty() || item.nutrition.0 > 0;
        let is_used_up = has_use && item.charges.is_none() || !item.thrown.is_empty();
        self.require(
            !(item.vital && is_used_up),
            "vital",
            "a vital item cannot be used up",
            "take away its uses, or `vital`",
        );
        self.require(
            item.zapped.is_empty() || item.applied.is_empty(),
            "zapped",
            "an item is `applied` or `zapped`, and not both",
            "keep one",
        );
        self.require(
            has_use || item.charges.is_none(),
            "charges",
            "its charges do nothing",
            "give it `applied` or `zapped` effects",
        );
        let is_worn = !item.states.is_empty() || !item.on.is_empty() || item.defence.0 > 0;
        let can_be_worn = self.tables[item.category].slots.0 > 0;
        self.require(
            can_be_worn || !is_worn,
            "category",
            "it works only while worn",
            "give its category `slots`",
        );
    }

    pub(super) fn tile_rules(&mut self, tile: &Tile) {
        for effects in tile.on.values() {
            self.loose_effects(effects, "on", Some(tile));
        }
        let is_secret_door = tile.traits.contains(Traits::SECRET);
        self.require(
            !is_secret_door || tile.laid_by_its_rules().is_empty() || self.is_stored(),
            "on",
            "a secret door that turns into something else would shut off what lies behind it",
            "take the `change` out, and name the door that it becomes with `found`",
        );
        let is_gas = tile.layer == Layer::Gas;
        self.require(
            !is_gas || (tile.traits - Traits::OPAQUE - Traits::FUEL - Traits::FUMES).is_empty(),
            "is",
            "gas can only be opaque or hot",
            "take the other words out",
        );
        self.require(
            is_gas || tile.gives.is_none(),
            "gives",
            "only a gas gives a state",
            "use `on.entered`",
        );
        let Some(burns) = &tile.burns else { return };
        self.require_flame("burns");
        if let Some(flame) = burns.flame {
            self.require_gas(flame, "burns.flame");
        }
        let is_ground = tile.layer == Layer::Ground;
        self.require(
            burns.leaves.is_some() || !is_ground,
            "burns",
            "burning it would leave no ground",
            "add `leaves = \"TILE\"`",
        );
        self.require(
            !tile.traits.intersects(Traits::STAIRS | Traits::SECRET),
            "burns",
            "stairs and secret doors cannot burn",
            "take `burns` out",
        );
        if let Some(ash) = burns.leaves {
            self.require_tile(
                ash,
                "burns.leaves",
                "a tile of the same layer that does not burn",
                |ash| ash.layer == tile.layer && ash.burns.is_none(),
            );
            let is_bridge = tile.layer == Layer::Liquid;
            self.require_tile(
                ash,
                "burns.leaves",
                "safe, and only a bridge may burn away to a hazard",
                |ash| is_bridge || !ash.blocks(),
            );
        }
    }
}

/// Whether a tile that turns into `new` leaves its cell no more solid than it was, and no less safe.
fn can_stand_in_for(new: &Tile, old: &Tile) -> bool {
    (old.is(Property::Solid) || !new.is(Property::Solid)) && (old.blocks() || !new.blocks())
}

fn is_mere_surface(tile: &Tile) -> bool {
    tile.layer == Layer::Surface && !tile.blocks()
}
