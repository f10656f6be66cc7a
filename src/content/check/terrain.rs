//! Checks on tiles, and on the rows that lay them: rooms, lakes, spreads and autogenerators.

use super::Checker;
use crate::content::*;

impl Checker<'_, '_> {
    pub(super) fn tile(&mut self, tile: &Tile) {
        self.tile_looks(tile);
        self.tile_properties(tile);
        self.tile_disguise(tile);
    }

    fn tile_looks(&mut self, tile: &Tile) {
        let is_ground = tile.layer == Layer::Ground;
        let is_drawn = tile.glyph.is_some() && tile.back.is_some();
        let cause = "nothing lies beneath ground to show through";
        let mend = "give it a `glyph` and a `back` colour, or another `layer`";
        self.require(is_drawn || !is_ground, "", cause, mend);
        self.require(
            tile.glyph.is_none() || tile.color.is_some(),
            "glyph",
            "its glyph has no colour",
            "add `color = …`",
        );
    }

    fn tile_properties(&mut self, tile: &Tile) {
        let is_ground = tile.layer == Layer::Ground;
        let built = [Property::Plain, Property::Solid, Property::Door, Property::Stairs];
        let is_built = built.into_iter().any(|property| tile.is(property));
        self.require(
            is_ground || !is_built,
            "is",
            "only ground can be plain, solid, a door or stairs",
            "take that word out, or leave `layer` out",
        );
        let mut special = tile.traits - (Traits::SOLID | Traits::OPAQUE);
        if self.is_stored() {
            special -= Traits::MAY_OPEN | Traits::FALLS;
        }
        let is_plain = tile.is(Property::Plain);
        self.require(
            !is_plain || special.is_empty(),
            "is",
            "plain ground is built over, so it must be bare floor or wall",
            "take `plain` out",
        );
        let is_passage = tile.traits.intersects(Traits::DOOR | Traits::STAIRS);
        let is_blocked = tile.traits.intersects(Traits::NO_FOOTING | Traits::FRAIL);
        let cause = "doors and stairs must be safe to walk into";
        let mend = "take away what makes it solid, deep or harmful";
        self.require(!(is_passage && is_blocked), "is", cause, mend);
    }

    fn tile_disguise(&mut self, tile: &Tile) {
        self.require(
            tile.found.is_none() || tile.disguise.is_some(),
            "found",
            "it is never hidden, so it cannot be found",
            "add a `disguise`",
        );
        for (path, other) in [("disguise", tile.disguise), ("found", tile.found)] {
            if let Some(other) = other {
                self.require_tile(other, path, "an undisguised tile of the same layer", |other| {
                    other.layer == tile.layer && other.disguise.is_none()
                });
            }
        }
        let Some(found) = tile.found else { return };
        if !tile.traits.contains(Traits::SOLID) {
            self.require_tile(found, "found", "as safe as the tile that hides it", |found| {
                tile.traits.contains(found.traits & Traits::UNSAFE)
            });
        } else if tile.traits.contains(Traits::SECRET) {
            self.require_tile(found, "found", "safe to walk through", |found| !found.blocks());
        }
    }

    pub(super) fn room(&mut self, room: &Room) {
        if let Shape::Map(map) = &room.shape {
            self.drawn_shape(map);
        }
        if let Some(floor) = room.floor {
            self.require_floor(floor, "floor");
        }
    }

    pub(super) fn lake(&mut self, lake: &Lake) {
        self.require_tile(lake.tile, "tile", "a liquid", |tile| tile.layer == Layer::Liquid);
        if let Some(wreath) = &lake.wreath {
            self.require_tile(
                wreath.tile,
                "wreath.tile",
                "a liquid that is safe to walk in",
                |tile| tile.layer == Layer::Liquid && !tile.blocks(),
            );
        }
        if let Some(bridge) = lake.bridge {
            self.require_tile(bridge, "bridge", "a liquid that bears weight", |tile| {
                tile.layer == Layer::Liquid && !tile.traits.intersects(Traits::NO_FOOTING)
            });
        }
    }

    /// Whether a tile may be scattered on a class of cells.
    fn require_suits(&mut self, tile: Id<Tile>, class: CellClass, path: &str) {
        self.require_tile(
            tile,
            path,
            "one that can be scattered, as doors, stairs and gas cannot",
            |tile| {
                !tile.traits.intersects(Traits::DOOR | Traits::SECRET | Traits::STAIRS)
                    && tile.layer != Layer::Gas
            },
        );
        match class {
            CellClass::Floor | CellClass::Shallows => {}
            CellClass::Wall => {
                self.require_tile(tile, path, "solid for good, so it cannot go in a wall", |tile| {
                    tile.traits & (Traits::SOLID | Traits::FUEL) == Traits::SOLID
                })
            }
            CellClass::Deep => {
                self.require_tile(tile, path, "able to lie on deep liquid", |tile| {
                    tile.layer != Layer::Surface
                })
            }
        }
    }

    pub(super) fn furnishing(&mut self, row: &Furnishing) {
        const MOST_PIECES: usize = 32;
        let cause = format_args!("it has over {MOST_PIECES} pieces");
        self.require(row.pieces.len() <= MOST_PIECES, "pieces", cause, "split it in two");
        for (nth, piece) in row.pieces.iter().enumerate() {
            let path = format!("pieces.{nth}.tile");
            let class = if piece.at == Pattern::Walls { CellClass::Wall } else { CellClass::Floor };
            self.require_suits(piece.tile, class, &path);
            if class == CellClass::Wall {
                self.require_wall(piece.tile, &path);
            }
            self.require_tile(piece.tile, &path, "fit for any level, as a pit is not", |tile| {
                !tile.traits.contains(Traits::FALLS)
            });
        }
    }

    pub(super) fn spread(&mut self, spread: &Spread) {
        const LONGEST_CHAIN: usize = Spread::LONGEST_CHAIN;
        self.require(
            !spread.over.is_empty(),
            "over",
            "it can run over nothing",
            "list a class of cells, or leave `over` out",
        );
        for &class in &spread.over {
            self.require_suits(spread.tile, class, "tile");
        }
        let mut chain = std::iter::successors(spread.then, |&next| self.tables[next].then);
        let cause = format_args!("`then` loops, or chains over {LONGEST_CHAIN} spreads");
        let mend = "end the chain";
        self.require(chain.nth(LONGEST_CHAIN).is_none(), "then", cause, mend);
    }

    pub(super) fn autogenerator(&mut self, row: &Autogenerator) {
        let is_terrain = row.tile.is_some() || row.spread.is_some();
        self.require(
            is_terrain != row.machine.is_some(),
            "",
            "it places either terrain or a machine",
            "give it a `tile` or a `spread`, or else `machine.role`",
        );
        if let Some(role) = &row.machine {
            self.require_role(
                role,
                "machine.role",
                "receive nothing, guard no door, and hold no loot",
                |machine| machine.stands_alone() && !machine.has_prizes(),
            );
        }
        if let Some(tile) = row.tile {
            self.require_suits(tile, row.on, "tile");
        }
        if let Some(spread) = row.spread.map(|spread| &self.tables[spread]) {
            let cause =
                format_args!("spread `{}` cannot run over the cells it is `on`", spread.key());
            let mend = "add them to its `over`";
            self.require(spread.over.contains(&row.on), "spread", cause, mend);
        }
    }
}
