//! The machine. Parts and rules that are drawn with no plan almost never make one that can be solved,
//! so most begin with a prize, a barrier and a rule that opens it. The rest is left to chance.

use super::drawing::Canvas;
use super::effects::list;
use super::rows::{MONSTERS, SPREADS, TILES};
use super::{MACHINE, Pack, Writer};
use undercroft::Rng;

/// The machine's parts and rules so far.
struct Draft<'w> {
    writer: &'w mut Writer,
    site: &'static str,
    /// Whether the way down needs it. It is then never placed if it takes a search or a tool.
    is_on_the_way: bool,
    /// Its drawing, if it has one.
    canvas: Option<Canvas>,
    /// The names of those that have cells.
    parts: Vec<String>,
    rules: Vec<String>,
    /// What its rules wait for, which later ones may wait for too.
    triggers: Vec<String>,
}

impl Writer {
    /// `drawing` is the stream that says whether it is drawn, and how.
    pub fn machine(&mut self, mut drawing: Rng) {
        let role = self
            .word("key_guard key_guard key_guard vault_key_guard vault_door reward goal scenery");
        let site = match role {
            "vault_door" => "door",
            _ => self.word("room area"),
        };
        let is_drawn = site != "door" && drawing.chance(35);
        let canvas = is_drawn.then(|| Canvas::new(drawing, !role.contains("key_guard")));
        let is_level = canvas.as_ref().is_some_and(|canvas| canvas.is_level);
        let role = if is_level { "level" } else { role };
        self.rows_that_send_for(role);
        if is_level {
            let model = if self.pack == Pack::Dungeon { "caves" } else { "plain" };
            self.line(format!(
                "profile.x_drawn = {{ like = '{model}', weight = 0, drawing = '{MACHINE}' }}"
            ));
        }
        self.line(format!("[machine.{MACHINE}]"));
        self.line(format!("role = '{role}'"));
        self.line(format!("site = '{site}'"));
        let size = if site == "door" { "'4-20'" } else { self.word("'10-30' '20-60'") };
        self.line(format!("size = {size}"));
        if site == "room" {
            let more = self.pick(&["", ", 'round_out'", ", 'harden'"]);
            self.line(format!("prepare = ['wall_in', 'clear', 'drain', 'enlarge'{more}]"));
        } else {
            self.maybe(50, "prepare = ['clear', 'drain']");
        }
        let goods = match role {
            "key_guard" | "vault_key_guard" => {
                self.line("receives = 'gift'");
                Some("holds = 'gift'")
            }
            "reward" | "level" => Some("loot = 'x_loot'"),
            "goal" if self.pack == Pack::Dungeon => Some("loot = 'amulet'"),
            "goal" => Some("loot = 'x_crown'"),
            _ => None,
        };
        let mut draft = Draft {
            writer: self,
            site,
            is_on_the_way: role == "key_guard",
            canvas,
            parts: Vec::new(),
            rules: Vec::new(),
            triggers: Vec::new(),
        };
        draft.puzzle(goods);
        for _ in 0..draft.writer.rng.below(3) {
            draft.any_part();
        }
        for _ in 0..draft.writer.rng.below(4) {
            draft.any_rule();
        }
        if let Some(canvas) = draft.canvas {
            self.line(canvas.line());
        }
    }

    fn rows_that_send_for(&mut self, role: &str) {
        if role == "scenery" {
            self.line("autogenerator.x_scenery.machine.role = 'scenery'");
        }
        if role == "goal" && self.pack == Pack::Frozen {
            self.line("patch.pack.goal = 'x_crown'");
            self.line("item.x_crown = { category = 'key', vital = true, weight = 0 }");
            self.line("loot.x_crown.items.x_crown = 1");
            self.line("quota.x_goal = { machine.role = 'goal', due = { 7 = 0, 8 = 100 } }");
        }
    }
}

impl Draft<'_> {
    /// Writes a part, and gives its name.
    fn part(&mut self, stem: &str, fields: &str) -> String {
        let name = format!("{stem}{}", self.parts.len());
        let fields = self.canvas.as_mut().map_or(fields.to_owned(), |canvas| canvas.mark(fields));
        self.writer.line(format!("parts.{name} = {{ {fields} }}"));
        self.parts.push(name.clone());
        name
    }

    /// Writes a rule, and gives its name.
    fn rule(&mut self, when: &str, effects: Vec<String>) -> String {
        self.two_way_rule(when, effects, None)
    }

    fn two_way_rule(&mut self, when: &str, effects: Vec<String>, undo: Option<String>) -> String {
        let name = format!("rule{}", self.rules.len());
        let mut fields = format!("when = {{ {when} }}, then = {}", list(effects));
        let can_be_undone = ["entered", "pressed", "bumped", "every", "in_order"];
        let undo = undo.filter(|_| can_be_undone.iter().any(|word| when.starts_with(word)));
        if undo.is_none() && self.writer.rng.chance(25) {
            fields += ", repeats = true";
        }
        for logic in ["if", "unless", "resets"] {
            if !self.rules.is_empty() && self.writer.rng.chance(10) {
                fields += &format!(", {logic} = ['{}']", self.writer.pick(&self.rules));
            }
        }
        if let Some(undo) = undo {
            fields += &format!(", undo = [{undo}]");
        }
        self.writer.line(format!("rules.{name} = {{ {fields} }}"));
        self.rules.push(name.clone());
        name
    }

    /// The machine's goods, if it has any, and most often something that bars the way to them.
    fn puzzle(&mut self, goods: Option<&str>) {
        let barrier = match goods {
            Some(goods) => self.prize(goods),
            None if self.site == "door" => Some(self.gate()),
            None => self.in_neck(),
        };
        let Some(barrier) = barrier else { return };
        if self.writer.rng.chance(if self.is_on_the_way { 4 } else { 15 }) {
            let tool = self.writer.word("x_flask x_wings");
            self.part("tool", &format!("item = '{tool}', anywhere = true, near = 'entrance'"));
            return;
        }
        let when = self.trigger();
        let open = self.writer.word("floor floor floor x_plate x_water r_ground");
        let mut effects = vec![self.writer.change(&barrier, open)];
        if self.writer.rng.chance(30) {
            effects.push(self.effect());
        }
        let undo = self.writer.rng.chance(35).then(|| self.writer.change(&barrier, "x_gate"));
        let opening = self.two_way_rule(&when, effects, undo);
        if self.writer.rng.chance(12) {
            let shutting = self.writer.change(&barrier, "x_gate");
            let fields = format!("then = [{shutting}], resets = ['{opening}'], repeats = true");
            let when = format!("when.after = {{ rule = '{opening}', turns = 30 }}");
            self.writer.line(format!("rules.timer = {{ {when}, {fields} }}"));
        }
    }

    /// The part that holds the goods. Gives the part that bars the way to it, if there is one.
    fn prize(&mut self, goods: &str) -> Option<String> {
        let kind = self.writer.rng.below(10);
        if kind < 2 {
            return Some(self.part("niche", &format!("{goods}, tile = 'x_gate', on = 'wall'")));
        }
        if kind == 2 {
            self.part("thief", &format!("{goods}, monster = 'r_beast'"));
            return None;
        }
        let tile = self.writer.word("x_plate x_plate x_stand r_ground");
        if let Some(canvas) = self.canvas.as_mut().filter(|_| kind > 5) {
            let fields = canvas.in_niche(&format!("{goods}, tile = '{tile}'"));
            let prize = self.part("prize", &fields);
            self.triggers.push(format!("taken_from = '{prize}'"));
            return self.in_neck();
        }
        let place = if kind < 5 { "clearance = 1" } else { "far_from = 'entrance'" };
        let prize = self.part("prize", &format!("{goods}, tile = '{tile}', {place}"));
        self.triggers.push(format!("taken_from = '{prize}'"));
        if kind < 5 {
            let tile =
                self.writer.word("x_gate x_gate x_fence lava chasm x_water x_plate r_block r_pool");
            return Some(
                self.part("ring", &format!("tile = '{tile}', around = '{prize}', seals = true")),
            );
        }
        (kind < 7 && self.site == "room").then(|| self.gate())
    }

    /// In a drawing, a part that bars the way to its niche.
    fn in_neck(&mut self) -> Option<String> {
        let canvas = self.canvas.as_mut()?;
        let tile = self.writer.word("x_gate x_gate x_gate x_fence x_secret r_block lava x_water");
        let fields = canvas.in_neck(&format!("tile = '{tile}'"));
        Some(self.part("bar", &fields))
    }

    fn gate(&mut self) -> String {
        let tile = self.writer.word("x_gate x_gate x_gate x_fence x_secret r_block");
        self.part("gate", &format!("tile = '{tile}', at = 'entrance'"))
    }

    /// Where a part goes that the player must get to.
    fn handy_place(&mut self) -> &'static str {
        let is_shut = self.site == "room" && self.parts.iter().any(|part| part.starts_with("gate"));
        let is_level = self.canvas.as_ref().is_some_and(|canvas| canvas.is_level);
        if self.writer.rng.chance(if is_shut { 90 } else { 25 }) && !is_level {
            return "anywhere = true, near = 'entrance'";
        }
        self.writer.pick(&["near = 'entrance'", "far_from = 'entrance'", "corridors = false"])
    }

    /// What a rule may wait for, with any parts and rules that it takes.
    fn trigger(&mut self) -> String {
        let place = self.handy_place();
        let mut kind = self.writer.rng.below(18);
        let takes_a_search_or_tool = (8..=10).contains(&kind);
        if self.is_on_the_way && takes_a_search_or_tool {
            kind = self.writer.rng.below(18);
        }
        let when = match kind {
            0 | 1 => self.cue("bumped", &format!("tile = 'x_lever', on = 'wall', {place}")),
            2 => self.cue("bumped", &format!("tile = 'r_block', {place}")),
            3 | 4 => {
                let cue = self.writer.word("pressed entered");
                let tile = self.writer.word("x_plate x_plate x_trap r_ground");
                self.cue(cue, &format!("tile = '{tile}', {place}"))
            }
            5 | 6 => {
                let cue = self.writer.word("taken_from returned_to returned_to");
                let tile = self.writer.word("x_stand x_plate r_block");
                let item = self.writer.word("x_stone x_flask x_wings r_tool r_gear");
                self.cue(cue, &format!("tile = '{tile}', item = '{item}', {place}"))
            }
            7 => {
                let key = self.part("key", &format!("item = 'x_key', {place}"));
                self.cue(
                    "unlocked",
                    &format!("tile = 'x_lever', on = 'wall', opens_with = '{key}', {place}"),
                )
            }
            8 => self.fuse(place),
            9 => self.cue("found", &format!("tile = 'x_hidden', on = 'wall', {place}")),
            10 => self.guardian(),
            11 => {
                let cause = self.earlier_rule();
                format!("after = {{ rule = '{cause}', turns = {} }}", self.writer.word("0 3 25"))
            }
            12 | 13 => {
                let guards = self
                    .writer
                    .pick(&["monster = 'r_beast'", "horde.role = 'r_guards', count = 2"]);
                self.cue("defeated", &format!("{guards}, {place}"))
            }
            14 => format!("every = {}", self.writer.word("1 7 40")),
            15 => format!("in_order = {:?}", [self.earlier_rule(), self.new_lever()]),
            _ => format!("all = {:?}", [self.earlier_rule(), self.earlier_rule()]),
        };
        self.triggers.push(when.clone());
        when
    }

    /// A cue at a new part.
    fn cue(&mut self, cue: &str, fields: &str) -> String {
        format!("{cue} = '{}'", self.part("trigger", fields))
    }

    /// A trail of powder, and a flask or a lever to light it with.
    fn fuse(&mut self, place: &str) -> String {
        let end = self.part("charge", "tile = 'x_powder', far_from = 'entrance'");
        let trail =
            self.part("trail", &format!("tile = 'x_powder', between = ['entrance', '{end}']"));
        if self.writer.rng.chance(50) {
            self.part("flask", &format!("item = 'x_flask', {place}"));
        } else {
            let lever = self.cue("bumped", &format!("tile = 'x_lever', on = 'wall', {place}"));
            self.rule(&lever, vec![format!("{{ ignite = '{trail}' }}")]);
        }
        format!("burned = '{end}'")
    }

    fn guardian(&mut self) -> String {
        let guardian = self.part("guardian", "monster = 'x_guardian', far_from = 'entrance'");
        let weighed = self.cue("weighed", "tile = 'x_plate', near = 'entrance'");
        let glyphs = self.part("glyphs", "tile = 'x_moss', fill = true");
        let fields = format!("when.entered = '{glyphs}', then = [{{ march = '{guardian}' }}]");
        self.writer.line(format!("rules.{guardian} = {{ {fields}, repeats = true }}"));
        weighed
    }

    /// A rule for another to wait on: one that there is, or a new one that does nothing itself.
    fn earlier_rule(&mut self) -> String {
        let is_crowded = self.parts.len() > 5;
        if !self.rules.is_empty() && (is_crowded || self.writer.rng.chance(50)) {
            return self.writer.pick(&self.rules);
        }
        self.new_lever()
    }

    fn new_lever(&mut self) -> String {
        let place = self.handy_place();
        let when = self.cue("bumped", &format!("tile = 'x_lever', on = 'wall', {place}"));
        self.rule(&when, Vec::new())
    }

    fn any_part(&mut self) {
        let tile = self.writer.word(TILES);
        let other = self.place();
        let mut fields = match self.writer.rng.below(10) {
            0 => format!("spread = '{}', seals = true", self.writer.word(SPREADS)),
            1 | 2 => format!("monster = '{}', count = '1-2'", self.writer.word(MONSTERS)),
            3 => "horde.role = 'r_band', count = 2".into(),
            4 => format!("tile = '{tile}', fill = true, spacing = {}", self.writer.word("0 0 2")),
            5 => format!("tile = '{tile}', around = '{other}'"),
            6 => format!("tile = '{tile}', between = ['entrance', '{other}'], winding = true"),
            7 => "fill = true".into(),
            _ => format!("tile = '{tile}', count = '1-4', least = 1, in_view_of = '{other}'"),
        };
        let is_alive = fields.starts_with("monster") || fields.starts_with("horde");
        if !is_alive {
            if !fields.contains("seals") && self.writer.rng.chance(20) {
                fields += ", seals = true";
            }
            self.part("scene", &fields);
            return;
        }
        let manner =
            self.writer.pick(&["", "", ", captive = true", ", dormant = true", ", dormant = true"]);
        let monsters = self.part("monsters", &(fields + manner));
        if manner.contains("dormant") {
            let when = self.any_trigger();
            self.rule(&when, vec![format!("{{ wake = '{monsters}' }}")]);
        }
    }

    fn any_trigger(&mut self) -> String {
        match self.writer.rng.below(5) {
            0 | 1 if !self.triggers.is_empty() => self.writer.pick(&self.triggers),
            2 => format!("entered = '{}'", self.place()),
            _ => self.trigger(),
        }
    }

    fn any_rule(&mut self) {
        let when = self.any_trigger();
        let count = self.writer.rng.between(1, 2);
        let effects = (0..count).map(|_| self.effect()).collect();
        let undo = self.writer.rng.chance(12).then(|| self.effect());
        self.two_way_rule(&when, effects, undo);
    }

    fn places(&self) -> Vec<String> {
        self.parts.iter().cloned().chain(["site".into()]).collect()
    }

    fn place(&mut self) -> String {
        self.writer.pick(&self.places())
    }

    fn effect(&mut self) -> String {
        self.writer.machine_effect(&self.places())
    }
}
