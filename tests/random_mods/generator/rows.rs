//! The rows beside the machine. Those whose names begin with `x_` are the same in every mod and over
//! either pack, and those that begin with `r_` are rolled.

use super::effects::list;
use super::{Pack, Writer};

pub const STATES: &str = "r_state x_flying x_fireproof x_rooted x_stunned";
pub const SURFACES: &str = "x_moss x_powder r_growth";
pub const GASES: &str = "x_smoke r_gas";
pub const SPREADS: &str = "x_mossy x_flood r_spread";
pub const MONSTERS: &str = "r_beast r_brute";
/// Every tile that a cell can change to.
pub const TILES: &str = "floor floor wall door lava chasm x_water x_coals x_planks x_moss x_powder \
    x_gate x_fence x_stand x_secret x_trap r_block r_ground r_pool r_growth";

const QUALITIES: &str =
    "flying fireproof breathless unseen rooted stunned confused afraid sensing reflecting";
const BEHAVIOURS: &str = "sleeps wanders hunts flees keeps_away flits lurks wallows";

const FIXED_ROWS: &str = "\
state.x_flying.is = ['flying']
state.x_fireproof.is = ['fireproof']
state.x_rooted.is = ['rooted']
state.x_stunned.is = ['stunned']
tile.x_gate = { like = 'wall', glyph = 'G', is = ['solid'], opens_to = 'floor' }
tile.x_lever = { like = 'wall', glyph = 'L', is = ['solid', 'opaque'] }
tile.x_hidden = { like = 'x_lever', disguise = 'wall', found = 'x_lever' }
tile.x_secret = { like = 'x_lever', disguise = 'wall', found = 'door' }
tile.x_stand = { like = 'wall', glyph = 'T', is = ['solid', 'stand'] }
tile.x_fence = { like = 'wall', glyph = 'B', is = ['solid'], burns = { chance = 100, turns = 2, leaves = 'floor' } }
tile.x_plate = { like = 'floor', glyph = '_', is = [] }
tile.x_trap = { like = 'floor', glyph = '^', is = ['trap'], disguise = 'floor' }
tile.x_water = { layer = 'liquid', glyph = '~', color = '#0000ff', is = ['deep'] }
tile.x_coals = { layer = 'liquid', glyph = '%', color = '#ff4000', harm = 5, is = ['hot'] }
tile.x_planks = { layer = 'liquid', glyph = '=', color = '#804000', burns = { chance = 100, turns = 1, leaves = 'x_water' } }
tile.x_moss = { layer = 'surface', glyph = ',', color = '#008000' }
tile.x_powder = { like = 'x_moss', glyph = ':', burns = { chance = 100, turns = 2 } }
tile.x_smoke = { layer = 'gas', harm = 1, fades = 10 }
spread.x_mossy = { tile = 'x_moss', chance = 150, falloff = 25 }
spread.x_flood = { tile = 'x_water', chance = 150, falloff = 25 }
category.x_gear = { glyph = '/', color = '#ffffff', slots = 1 }
item.x_key = { category = 'key', vital = true }
item.x_stone = { category = 'potion', weight = 0 }
item.x_flask = { category = 'potion', weight = 0, thrown = [{ ignite = 'here' }] }
item.x_wings = { category = 'potion', weight = 0, applied = [{ give = { state = 'x_flying', turns = 80 } }] }
monster.x_guardian = { glyph = 'g', color = '#ffffff', does = ['marches'] }
loot.x_loot.items = { r_tool = 1, r_gear = 1 }";

/// What the frozen pack lacks of the built-in dungeon's gates and roles.
const FROZEN_ROWS: &str = "\
lock.x_lock = { key = 'x_key', door = 'x_gate', switch = 'x_lever', thrown = 'glass', gate = 'x_gate' }
patch.profile.plain.scenario = { zones = '1-3', least_area = 40, grow = 30, locks = ['x_lock'], keys = '1-3', hand_to.role = 'key_guard', handed = 60 }
patch.machine.niche.role = 'guard key_guard vault_key_guard'
patch.machine.vault.parts.key.hand_to.role = 'vault_key_guard'
machine.x_portal = { role = 'vault_door', site = 'door', size = '2-6' }
machine.x_closet = { role = 'reward', site = 'room', size = '6-30', prepare = ['wall_in', 'clear', 'enlarge'], door.role = 'vault_door', parts.prize.loot = 'common' }";

impl Writer {
    pub fn fixed_rows(&mut self) {
        self.line(FIXED_ROWS);
        if self.pack == Pack::Frozen {
            self.line(FROZEN_ROWS);
        }
    }

    pub fn states(&mut self) {
        let qualities = self.some_words(12, QUALITIES);
        self.line(format!("state.r_state.is = {qualities}"));
        let number =
            self.pick(&["harm = 2", "speed = -60", "speed = 100", "sight = 1", "healing = -100"]);
        self.maybe(50, format!("state.r_state.{number}"));
        self.reaction(15, "state.r_state");
    }

    pub fn tiles(&mut self) {
        let properties = self.pick(&["'solid'", "'solid', 'opaque'", "'solid', 'stand'"]);
        self.line("tile.r_block.like = 'wall'");
        self.line(format!("tile.r_block.is = [{properties}]"));
        self.maybe(15, "tile.r_block.burns = { chance = 60, turns = 2, leaves = 'floor' }");
        self.tile_rule("r_block", "bumped bumped taken_from returned_to burned", TILES);

        self.line("tile.r_ground.like = 'floor'");
        let properties = self.some_words(12, "opaque trap dark hot");
        self.line(format!("tile.r_ground.is = {properties}"));
        self.maybe(15, "tile.r_ground.disguise = 'floor'");
        self.tile_rule(
            "r_ground",
            "entered pressed pressed found",
            "floor x_moss x_water lava chasm",
        );

        self.line("tile.r_pool.like = 'x_water'");
        let properties = self.pick(&["", "", "'deep'", "'pit'", "'hot'"]);
        self.line(format!("tile.r_pool.is = [{properties}]"));
        let harm = self.word("-1 1 6 25");
        self.maybe(40, format!("tile.r_pool.harm = {harm}"));
        self.maybe(15, "tile.r_pool.burns = { chance = 100, turns = 3 }");
        self.tile_rule("r_pool", "entered pressed burned", "floor x_water x_coals chasm");

        self.line("tile.r_growth.like = 'x_moss'");
        let chance = self.word("30 100");
        self.maybe(50, format!("tile.r_growth.burns = {{ chance = {chance}, turns = 2 }}"));
        let surface = self.word("x_moss x_powder");
        self.maybe(30, format!("tile.r_growth.on.pressed = [{{ change.to = '{surface}' }}]"));

        self.line("tile.r_gas.like = 'x_smoke'");
        let state = self.word(STATES);
        self.maybe(50, format!("tile.r_gas.gives = {{ state = '{state}', turns = 2 }}"));
        self.maybe(30, "tile.r_gas.burns = { chance = 100, turns = 1 }");

        let poured = self.word("r_block r_ground r_pool r_growth x_coals x_powder");
        self.line(format!("spread.r_spread = {{ tile = '{poured}', chance = 100, falloff = 20 }}"));
        self.maybe(30, "autogenerator.r_patches = { spread = 'r_spread', count = 3 }");
        self.maybe(15, "autogenerator.r_walls = { tile = 'r_block', on = 'wall', count = 20 }");
        self.maybe(30, "autogenerator.r_floors = { tile = 'r_ground', count = 10 }");
        self.maybe(20, "lake.r_lake = { tile = 'r_pool', weight = 100, depth = '1-7' }");
    }

    /// By chance, a rule of a tile's own: on one of some cues, and perhaps changing to one of some tiles.
    fn tile_rule(&mut self, tile: &str, cues: &'static str, successors: &'static str) {
        let mut effects = Vec::new();
        if self.rng.chance(50) {
            effects.push(self.loose_effect());
        }
        let change =
            format!("{{ change = {{ to = '{}'{} }} }}", self.word(successors), self.timing());
        match self.rng.below(4) {
            0 | 1 => effects.push(change),
            2 => effects.push(format!("{{ maybe = {{ chance = 50, then = [{change}] }} }}")),
            _ => {}
        }
        let cue = self.word(cues);
        self.maybe(50, format!("tile.{tile}.on.{cue} = {}", list(effects)));
    }

    pub fn items(&mut self) {
        self.line("item.r_tool.category = 'potion'");
        let usage = self.word("applied thrown zapped");
        let effects = self.loose_effects();
        self.line(format!("item.r_tool.{usage} = {effects}"));
        if usage != "thrown" {
            self.maybe(40, "item.r_tool.charges = { count = 2, every = 10 }");
        }
        self.line("item.r_gear.category = 'x_gear'");
        self.maybe(40, "item.r_gear.damage = '2-6'");
        let state = self.word("x_fireproof x_fireproof x_rooted r_state");
        self.maybe(30, format!("item.r_gear.states = ['{state}']"));
        self.reaction(40, "item.r_gear");
        self.maybe(60, "supply.r_finds = { loot = 'x_loot', count = 2 }");
    }

    pub fn monsters(&mut self) {
        for name in MONSTERS.split(' ') {
            self.monster(name);
        }
        self.line(
            "horde.r_band = { role = 'r_band', leader = 'r_beast', members.r_brute = '0-2' }",
        );
        self.line("horde.r_guards = { role = 'r_guards', leader = 'r_beast' }");
        self.maybe(
            50,
            "horde.r_pack = { leader = 'r_beast', members.r_brute = '0-3', weight = 200 }",
        );
        let state = self.word("x_rooted x_fireproof r_state");
        self.maybe(15, format!("mutation.r_odd = {{ color = '#ff00ff', states = ['{state}'] }}"));
    }

    fn monster(&mut self, name: &str) {
        let row = format!("monster.{name}");
        self.line(format!("{row}.glyph = 'm'"));
        self.line(format!("{row}.color = '#ffffff'"));
        let behaviours =
            if self.rng.chance(12) { "['stands']".into() } else { self.some_words(28, BEHAVIOURS) };
        self.line(format!("{row}.does = {behaviours}"));
        if name == "r_beast" {
            self.line(format!("{row}.carries = true"));
        } else {
            let movement = self.word("walks swims flies");
            self.line(format!("{row}.moves = '{movement}'"));
        }
        let health = self.word("5 30 5000");
        self.maybe(70, format!("{row}.health = {health}"));
        self.maybe(60, format!("{row}.damage = '1-3'"));
        let speed = self.word("30 200 400");
        self.maybe(30, format!("{row}.speed = {speed}"));
        let state = self.word(STATES);
        self.maybe(30, format!("{row}.states = ['{state}']"));
        self.reaction(40, &row);
        let target = self.word("foe friend itself");
        let effects = self.loose_effects();
        let cast =
            format!("does = 'chants', at = '{target}', range = 6, every = 3, then = {effects}");
        self.maybe(30, format!("{row}.casts = [{{ {cast} }}]"));
    }

    /// By chance, what a row does at some moment.
    fn reaction(&mut self, percent: i32, row: &str) {
        let moment = self.word("hit kill hurt step death");
        let effects = self.loose_effects();
        self.maybe(percent, format!("{row}.on.{moment} = {effects}"));
    }
}
