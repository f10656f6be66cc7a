//! What rows ask of each other: content that would break a guarantee is refused here, where that
//! can be known without building a level.

mod creatures;
mod effects;
mod machines;

use super::problem::Report;
use super::tree::{Tree, title};
use super::*;
use crate::grid::Size;

/// Two stairs in their recesses and a room between them need this much.
const SMALLEST_MAP: Size = Size::new(16, 12);

/// How much of a pack some tables are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extent {
    /// The rows that one level needs to be played.
    Play,
    /// What is left once broken rows are taken out. Nothing is missed for being absent.
    Fragment,
    Whole,
}

pub(super) fn check(tables: &Tables, tree: &Tree, extent: Extent, report: &mut Report) {
    let mut checker = Checker { tables, tree, extent, report, word: "pack", name: "" };
    checker.settings();
    checker.each(&tables.tiles, Checker::tile);
    checker.each(&tables.tiles, Checker::tile_rules);
    checker.each(&tables.spreads, Checker::spread);
    checker.each(&tables.items, Checker::item);
    checker.each(&tables.monsters, Checker::monster);
    checker.each(&tables.mutations, Checker::mutation);
    checker.each(&tables.states, Checker::state);
    if extent > Extent::Play {
        checker.each(&tables.rooms, Checker::room);
        checker.each(&tables.lakes, Checker::lake);
        checker.each(&tables.autogenerators, Checker::autogenerator);
        checker.each(&tables.profiles, Checker::profile);
        checker.each(&tables.supplies, Checker::supply);
        checker.each(&tables.hordes, Checker::horde);
        checker.each(&tables.machines, Checker::machine);
        checker.each(&tables.locks, Checker::lock);
        checker.each(&tables.quotas, Checker::quota);
    }
}

/// Looks at one row at a time, and knows where its fields stand.
struct Checker<'a, 'r> {
    tables: &'a Tables,
    tree: &'a Tree<'a>,
    extent: Extent,
    report: &'a mut Report<'r>,
    word: &'a str,
    name: &'a str,
}

impl<'a> Checker<'a, '_> {
    fn each<T: Kind>(&mut self, table: &'a Table<T>, check: impl Fn(&mut Self, &'a T)) {
        for (_, row) in table.iter() {
            (self.word, self.name) = (T::WORD, row.key());
            check(self, row);
        }
    }

    /// Reports the field at the dotted `path` unless it is `sound`. A semicolon parts the cause from
    /// the mend.
    fn require(&mut self, sound: bool, path: &str, complaint: impl std::fmt::Display) {
        if !sound && !self.report.is_full() {
            let (complaint, row) = (complaint.to_string(), title(self.word, self.name));
            let (cause, mend) = complaint.rsplit_once("; ").expect("a complaint has a mend");
            let span = self.tree.span(self.word, self.name, path);
            self.report.add(span, format!("in {row}: {cause}"), mend);
        }
    }

    /// Reports the first depth in `depths` that is not `sound`.
    fn require_by_depth(
        &mut self,
        depths: Depths,
        path: &str,
        lack: impl std::fmt::Display,
        sound: impl Fn(u8) -> bool,
    ) {
        let mut all = (1..=self.tables.pack.last_depth()).filter(|&depth| depths.contains(depth));
        if let Some(depth) = all.find(|&depth| self.extent == Extent::Whole && !sound(depth)) {
            self.require(
                false,
                path,
                format_args!(
                    "depth {depth} has no {lack}; give one a `depth` and a `weight` that reach it"
                ),
            );
        }
    }

    fn require_tile(
        &mut self,
        tile: Id<Tile>,
        path: &str,
        role: impl std::fmt::Display,
        fits: impl Fn(&Tile) -> bool,
    ) {
        let (tables, tile) = (self.tables, &self.tables[tile]);
        if !fits(tile) && !self.report.is_full() {
            let others = tables.tiles.iter().filter(|(_, other)| fits(other)).take(4);
            let others: Vec<_> = others.map(|(_, other)| format!("`{}`", other.key())).collect();
            let mend = if others.is_empty() {
                "add a tile that is".into()
            } else {
                format!("use one that is, such as {}", others.join(", "))
            };
            self.require(false, path, format_args!("tile `{}` is not {role}; {mend}", tile.key()));
        }
    }

    fn require_floor(&mut self, tile: Id<Tile>, path: &str) {
        self.require_tile(tile, path, "plain ground that is safe to walk on", |tile| {
            tile.layer == Layer::Ground && !tile.traits.intersects(Traits::UNSAFE | Traits::FIXTURE)
        });
    }

    fn require_wall(&mut self, tile: Id<Tile>, path: &str) {
        self.require_tile(tile, path, "a wall that nothing opens", |tile| {
            tile.traits.contains(Traits::SOLID)
                && !tile.traits.intersects(Traits::SECRET | Traits::FUEL)
        });
    }

    fn settings(&mut self) {
        let Tables { pack, plan, profiles, items, .. } = self.tables;
        let complaint =
            format_args!("no level fits a map this small; write {SMALLEST_MAP} or more");
        self.require(pack.least_size.holds(SMALLEST_MAP), "least_size", complaint);
        self.require(
            pack.size.holds(pack.least_size),
            "size",
            "the size is under the least size; raise it, or lower `least_size`",
        );
        self.require_by_depth(Depths::default(), "depths", "profile", |depth| {
            profiles.iter().any(|(_, profile)| profile.weight_at(depth) > 0)
        });
        pack.flame.into_iter().for_each(|flame| self.require_gas(flame, "flame"));
        let is_kept = pack.goal.is_none_or(|goal| items[goal].vital);
        self.require(is_kept, "goal", "the goal could be lost; make that item `vital`");
        self.word = "plan";
        self.require_by_depth(Depths::default(), "food_floor", "food to draw", |depth| {
            let foods = items.iter().filter(|(_, item)| item.weight_at(depth) > 0);
            let poorest = foods.map(|(_, item)| item.nutrition.0).filter(|&food| food > 0).min();
            let rise = plan.food_floor.at(depth)
                - if depth > 1 { plan.food_floor.at(depth - 1) } else { 0 };
            rise <= poorest.unwrap_or(0) * 200
        });
    }

    fn tile(&mut self, tile: &Tile) {
        let ground = tile.layer == Layer::Ground;
        let drawn = tile.glyph.is_some() && tile.back.is_some();
        self.require(drawn || !ground, "", "nothing lies beneath ground to show through; give it a `glyph` and a `back` colour, or another `layer`");
        self.require(
            tile.glyph.is_none() || tile.color.is_some(),
            "glyph",
            "its glyph has no colour; add `color = …`",
        );
        let built = [Property::Plain, Property::Solid, Property::Door, Property::Stairs];
        let is_built = built.into_iter().any(|property| tile.is(property));
        self.require(
            ground || !is_built,
            "is",
            "only ground can be plain, solid, a door or stairs; take that word out, or leave `layer` out",
        );
        let special = tile.traits - (Traits::SOLID | Traits::OPAQUE);
        let plain = tile.is(Property::Plain);
        self.require(
            !plain || special.is_empty(),
            "is",
            "plain ground is built over, so it must be bare floor or wall; take `plain` out",
        );
        let passage = tile.traits.intersects(Traits::DOOR | Traits::STAIRS);
        let blocked = tile.traits.intersects(Traits::NO_FOOTING | Traits::FRAIL);
        self.require(!(passage && blocked), "is", "doors and stairs must be safe to walk into; take away what makes it solid, deep or harmful");
        self.require(
            tile.found.is_none() || tile.disguise.is_some(),
            "found",
            "it is never hidden, so it cannot be found; add a `disguise`",
        );
        for (path, other) in [("disguise", tile.disguise), ("found", tile.found)] {
            if let Some(other) = other {
                self.require_tile(other, path, "an undisguised tile of the same layer", |other| {
                    other.layer == tile.layer && other.disguise.is_none()
                });
            }
        }
        if let Some(found) = tile.found.filter(|_| !tile.traits.contains(Traits::SOLID)) {
            self.require_tile(found, "found", "as safe as the tile that hides it", |found| {
                tile.traits.contains(found.traits & Traits::UNSAFE)
            });
        } else if let Some(found) = tile.found.filter(|_| tile.traits.contains(Traits::SECRET)) {
            self.require_tile(found, "found", "safe to walk through", |found| {
                !found.traits.intersects(Traits::UNSAFE)
            });
        }
    }

    fn room(&mut self, room: &Room) {
        room.floor.into_iter().for_each(|floor| self.require_floor(floor, "floor"));
    }

    fn lake(&mut self, lake: &Lake) {
        self.require_tile(lake.tile, "tile", "a liquid", |tile| tile.layer == Layer::Liquid);
        if let Some(wreath) = &lake.wreath {
            self.require_tile(
                wreath.tile,
                "wreath.tile",
                "a liquid that is safe to walk in",
                |tile| tile.layer == Layer::Liquid && !tile.traits.intersects(Traits::UNSAFE),
            );
        }
        if let Some(bridge) = lake.bridge {
            self.require_tile(bridge, "bridge", "a liquid that bears weight", |tile| {
                tile.layer == Layer::Liquid && !tile.traits.intersects(Traits::NO_FOOTING)
            });
        }
    }

    /// Whether a tile may be scattered on a class of cells.
    fn require_suits(&mut self, tile: Id<Tile>, site: Site, path: &str) {
        self.require_tile(
            tile,
            path,
            "one that can be scattered, as doors, stairs and gas cannot",
            |tile| {
                !tile.traits.intersects(Traits::DOOR | Traits::SECRET | Traits::STAIRS)
                    && tile.layer != Layer::Gas
            },
        );
        match site {
            Site::Floor | Site::Shallows => {}
            Site::Wall => {
                self.require_tile(tile, path, "solid for good, so it cannot go in a wall", |tile| {
                    tile.traits & (Traits::SOLID | Traits::FUEL) == Traits::SOLID
                })
            }
            Site::Deep => self.require_tile(tile, path, "able to lie on deep liquid", |tile| {
                tile.layer != Layer::Surface
            }),
        }
    }

    fn spread(&mut self, spread: &Spread) {
        const LONGEST_CHAIN: usize = Spread::LONGEST_CHAIN;
        self.require(
            !spread.over.is_empty(),
            "over",
            "it can run over nothing; list a site, or leave `over` out",
        );
        spread.over.iter().for_each(|&site| self.require_suits(spread.tile, site, "tile"));
        let mut chain = std::iter::successors(spread.then, |&next| self.tables[next].then);
        let complaint =
            format_args!("`then` loops, or chains over {LONGEST_CHAIN} spreads; end the chain");
        self.require(chain.nth(LONGEST_CHAIN).is_none(), "then", complaint);
    }

    fn autogenerator(&mut self, row: &Autogenerator) {
        let is_terrain = row.tile.is_some() || row.spread.is_some();
        self.require(
            is_terrain != row.machine.is_some(),
            "",
            "it places either terrain or a machine; give it a `tile` or a `spread`, or else `machine.role`",
        );
        if let Some(role) = &row.machine {
            self.require_cast(role, "machine.role", "stand alone, without loot", |machine| {
                machine.stands_alone() && !machine.has_prizes()
            });
        }
        row.tile.into_iter().for_each(|tile| self.require_suits(tile, row.on, "tile"));
        if let Some(spread) = row.spread.map(|spread| &self.tables[spread]) {
            let complaint = format_args!(
                "spread `{}` cannot run over the cells it is `on`; add them to its `over`",
                spread.key()
            );
            self.require(spread.over.contains(&row.on), "spread", complaint);
        }
    }

    fn profile(&mut self, profile: &Profile) {
        let Materials { wall, hard_wall, window, floor, up, down } = profile.tiles;
        window.into_iter().for_each(|tile| self.require_wall(tile, "tiles.window"));
        self.layout(profile);
        hard_wall.into_iter().for_each(|tile| self.require_wall(tile, "tiles.hard_wall"));
        self.require_tile(wall, "tiles.wall", "plain and solid", |tile| {
            tile.is(Property::Plain) && tile.is(Property::Solid)
        });
        self.require_floor(floor, "tiles.floor");
        for (stairs, path) in [(up, "tiles.up"), (down, "tiles.down")] {
            self.require_tile(stairs, path, "stairs", |tile| tile.is(Property::Stairs));
        }
        if let Some(doors) = &profile.doors {
            self.require_tile(doors.tile, "doors.tile", "a door", |tile| tile.is(Property::Door));
            if let Some(secret) = &doors.secret {
                let role = "solid, with a `disguise` and a door to be `found`";
                let is_secret = |tile: &Tile| tile.traits.contains(Traits::SECRET);
                self.require_tile(secret.tile, "doors.secret.tile", role, is_secret);
            }
        }
        let Some(Accretion { first, rooms, .. }) = &profile.accretion else { return };
        for (rooms, path) in [(first, "accretion.first"), (rooms, "accretion.rooms")] {
            self.require_by_depth(profile.depth, path, "room to draw", |depth| {
                profile.weight_at(depth) == 0 || rooms.at(depth).any(|(_, weight)| weight > 0)
            });
        }
    }

    fn layout(&mut self, profile: &Profile) {
        let (has_table, tables) = match profile.layout {
            Layout::Accretion => (profile.accretion.is_some(), "an `accretion` table"),
            Layout::Bsp => {
                (profile.bsp.is_some() && profile.links.is_some(), "`bsp` and `links` tables")
            }
            Layout::Growth => {
                (profile.growth.is_some() && profile.links.is_some(), "`growth` and `links` tables")
            }
        };
        self.require(has_table, "layout", format_args!("its layout has no settings; add {tables}"));
        let has_room = profile.bsp.as_ref().is_none_or(|bsp| bsp.least_leaf.holds(Size::new(3, 3)));
        self.require(
            has_room,
            "bsp.least_leaf",
            "a leaf has no room for walls and floor; write 3x3 or more",
        );
        let Some(scenario) = &profile.scenario else { return };
        let has_switches = self.tables.pack.supports(Mechanic::Switches);
        self.require(
            has_switches,
            "scenario",
            "a scenario needs switches; add them to the pack's `mechanics`",
        );
        self.require(
            !scenario.locks.is_empty(),
            "scenario.locks",
            "zones have nothing to be shut with; list one `[lock]` row or more",
        );
        if let Some(role) = &scenario.hand_to {
            self.require_guards(role, "scenario.hand_to.role");
        }
    }

    fn lock(&mut self, lock: &LockKind) {
        for (tile, path) in [
            (lock.door, "door"),
            (lock.gate, "gate"),
            (lock.switch, "switch"),
            (lock.thrown, "thrown"),
        ] {
            self.require_wall(tile, path);
            self.require_tile(tile, path, "in plain sight", |tile| tile.disguise.is_none());
        }
        for (gate, path) in [(lock.door, "door"), (lock.gate, "gate")] {
            if let Some(open) = self.tables[gate].opens_to {
                self.require_tile(open, path, "safe ground for a gate to open to", |open| {
                    open.layer == Layer::Ground && !open.traits.intersects(Traits::UNSAFE)
                });
            }
        }
        self.require(
            self.tables[lock.key].vital,
            "key",
            "its key could be lost; give that item `vital = true`",
        );
    }

    fn supply(&mut self, supply: &Supply) {
        let tables = self.tables;
        self.require_by_depth(supply.depth, "loot", "item to draw from this bag", |depth| {
            !tables.bag(supply.loot, depth).is_empty()
        });
    }
}
