//! Checks on the settings, and on the rows that shape a whole level: profiles, locks and supplies.

use super::Checker;
use crate::content::*;
use crate::grid::Size;

/// Two stairs in their recesses and a room between them need this much.
const SMALLEST_MAP: Size = Size::new(16, 12);

/// The most food that the food floor may force onto one level.
const MOST_MEALS: i32 = 200;

impl Checker<'_, '_> {
    pub(super) fn settings(&mut self) {
        let Tables { pack, plan, profiles, items, .. } = self.tables;
        let cause = "no level fits a map this small";
        let mend = format_args!("write {SMALLEST_MAP} or more");
        self.require(pack.least_size.holds(SMALLEST_MAP), "least_size", cause, mend);
        self.require(
            pack.size.holds(pack.least_size),
            "size",
            "the size is under the least size",
            "raise it, or lower `least_size`",
        );
        // A unique profile may have been used up, unless it has no other depth.
        let depths = self.tables.depths();
        let is_sure = |profile: &Profile| {
            !profile.unique || depths.clone().filter(|&at| profile.weight_at(at) > 0).count() == 1
        };
        self.require_by_depth(Depths::default(), "depths", "profile", |depth| {
            profiles.iter().any(|(_, profile)| profile.weight_at(depth) > 0 && is_sure(profile))
        });
        if let Some(flame) = pack.flame {
            self.require_gas(flame, "flame");
        }
        let is_kept = pack.goal.is_none_or(|goal| items[goal].vital);
        self.require(is_kept, "goal", "the goal could be lost", "make that item `vital`");
        self.word = "plan";
        self.require_by_depth(Depths::default(), "food_floor", "food to draw", |depth| {
            let foods = items.iter().filter(|(_, item)| item.weight_at(depth) > 0);
            let poorest = foods.map(|(_, item)| item.nutrition.0).filter(|&food| food > 0).min();
            plan.food_floor.rise(depth) <= poorest.unwrap_or(0) * MOST_MEALS
        });
    }

    pub(super) fn profile(&mut self, profile: &Profile) {
        let Materials { wall, hard_wall, window, floor, up, down } = profile.tiles;
        if let Some(tile) = window {
            self.require_wall(tile, "tiles.window");
        }
        self.whole_level(profile);
        if let Some(size) = profile.size.filter(|_| !profile.is_whole_level()) {
            let mend = format_args!("write {SMALLEST_MAP} or more");
            self.require(size.holds(SMALLEST_MAP), "size", "no level fits a map this small", mend);
        }
        if let Some(outside) = &profile.outside {
            self.require_wall(outside.shell, "outside.shell");
            self.require_wall(outside.tile, "outside.tile");
        }
        self.layout(profile);
        if let Some(tile) = hard_wall {
            self.require_wall(tile, "tiles.hard_wall");
        }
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
        let has_table = profile.layout_settings().is_some() || profile.is_whole_level();
        let tables = profile.layout.tables();
        self.require(
            has_table,
            "layout",
            "its layout has no settings",
            format_args!("add {tables}"),
        );
        let has_room = profile.bsp.as_ref().is_none_or(|bsp| bsp.least_leaf.holds(Size::new(3, 3)));
        self.require(
            has_room,
            "bsp.least_leaf",
            "a leaf has no room for walls and floor",
            "write 3x3 or more",
        );
        let Some(scenario) = &profile.scenario else { return };
        let has_switches = self.tables.pack.supports(Mechanic::Switches);
        self.require(
            has_switches,
            "scenario",
            "a scenario needs switches",
            "add them to the pack's `mechanics`",
        );
        self.require(
            !scenario.locks.is_empty(),
            "scenario.locks",
            "zones have nothing to be shut with",
            "list one `[lock]` row or more",
        );
        if let Some(role) = &scenario.hand_to {
            self.require_guards(role, "scenario.hand_to.role");
        }
        self.way_forms(&scenario.ways);
    }

    fn way_forms(&mut self, forms: &WayForms) {
        for (tile, path) in
            [(forms.ledge, "scenario.ways.ledge"), (forms.crossing, "scenario.ways.crossing")]
        {
            let Some(tile) = tile else { continue };
            self.require_wall(tile, path);
            self.require_tile(tile, path, "in plain sight, and unable to open or burn", |tile| {
                tile.disguise.is_none() && !tile.traits.intersects(Traits::MAY_OPEN | Traits::FUEL)
            });
        }
        if let Some(tile) = forms.hazard {
            self.require_tile(tile, "scenario.ways.hazard", "something to tread on", |tile| {
                !tile.traits.intersects(Traits::SOLID | Traits::FALLS | Traits::STAIRS)
            });
        }
        if let Some(role) = &forms.fight {
            self.require_posted_hordes(role, "scenario.ways.fight.role");
        }
    }

    pub(super) fn lock(&mut self, lock: &LockKind) {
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
                    open.layer == Layer::Ground && !open.blocks()
                });
            }
        }
        self.require(
            self.tables[lock.key].vital,
            "key",
            "its key could be lost",
            "give that item `vital = true`",
        );
    }

    pub(super) fn supply(&mut self, supply: &Supply) {
        let tables = self.tables;
        self.require_by_depth(supply.depth, "loot", "item to draw from this bag", |depth| {
            tables.items_in_bag(supply.loot, depth).next().is_some()
        });
    }
}
