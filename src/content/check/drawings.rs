//! Checks on drawings. A mistake in one is shown at its very character.

use super::Checker;
use crate::content::legend::Fates;
use crate::content::whole_levels::{SMALLEST_LEVEL, machine_name};
use crate::content::*;
use crate::grid::{By, Mask, Pos, Turn};
use std::collections::BTreeSet;
use std::fmt::Display;

/// The margin that drawings are looked at with, so that each has an outside.
const MARGIN: Pos = Pos::new(1, 1);

impl Checker<'_, '_> {
    /// A machine with no drawing must say where it goes, and has nothing to mark.
    pub(super) fn searched_machine(&mut self, machine: &MachineKind) {
        for field in ["site", "size"] {
            let mend = format_args!("add `{field} = …`, or draw it in a `map`");
            self.require(self.is_written(field), "", format_args!("`{field}` is missing"), mend);
        }
        let mend = "draw the machine in a `map`, or take this out";
        for field in ["shuffle", "turn", "mirror"] {
            let cause = format_args!("only a drawing can have `{field}`");
            self.require(!self.is_written(field), field, cause, mend);
        }
        for (name, _) in machine.parts.iter().filter(|(_, part)| part.mark.is_some()) {
            self.report(&format!("parts.{name}.mark"), "there is no drawing to mark", mend, None);
        }
    }

    pub(super) fn drawn_machine(&mut self, machine: &MachineKind, map: &Drawing) {
        let cause = "a drawing is its own site";
        self.require(machine.site != SiteKind::Door, "site", cause, "take `site` out");
        self.require(machine.rebuild.is_none(), "rebuild", cause, "take `rebuild` out");
        let problems_before = self.log.entries().len();
        self.shuffles(machine);
        self.marks_have_parts(machine, map);
        for (name, part) in &machine.parts {
            if let Some(mark) = part.mark {
                self.marked_part(machine, map, part, mark, &format!("parts.{name}"));
            }
        }
        // What a wrong mark was meant to be is not known, and nor is what it would shut off.
        if self.log.entries().len() > problems_before {
            return;
        }
        let drawing = &map.turned(Turn::default(), MARGIN.x);
        match machine.level_of {
            Some(profile) => self.level_outline(machine, drawing, &self.tables[profile]),
            None => self.outline(machine, drawing),
        }
    }

    /// What a profile says of being one drawing or file.
    pub(super) fn whole_level(&mut self, profile: &Profile) {
        if profile.map.is_some() {
            let cause = format!(
                "its drawing is built as machine `{}`, and there is one already",
                machine_name(self.name)
            );
            return self.report("map", cause, "rename that machine, or this profile", None);
        }
        let is_unused = [
            ("parts", !profile.parts.is_empty()),
            ("rules", !profile.rules.is_empty()),
            ("shuffle", !profile.shuffle.is_empty()),
            ("stages", !profile.stages.is_empty() && !profile.is_whole_level()),
        ];
        for (field, _) in is_unused.into_iter().filter(|&(_, is_unused)| is_unused) {
            let cause = format_args!("only a drawn level can have `{field}`");
            self.report(field, cause, "draw it in a `map`, or take this out", None);
        }
        if profile.file.is_some() {
            let has_room = profile.size.is_none_or(|size| size.holds(SMALLEST_LEVEL));
            self.require(has_room, "size", "no level fits a map this small", "take `size` out");
            self.require(
                profile.drawing.is_none(),
                "file",
                "`map` and `file` rule each other out",
                "keep one",
            );
            let cause = "a level from a file has its own plot, which a lake or another could spoil";
            let is_spared = !profile.runs(LaterStage::Lakes) && !profile.runs(LaterStage::Scenario);
            self.require(is_spared, "stages", cause, "take `lakes` and `scenario` out");
        }
        if let Some(machine) = profile.drawing.map(|machine| &self.tables[machine]) {
            let is_fit = machine.map.is_some() && machine.receives.is_none() && !machine.required;
            self.require(
                is_fit,
                "drawing",
                "that machine is no level",
                "draw the level in a `map`",
            );
        }
    }

    /// The fields of a part that only a mark can give a meaning.
    pub(super) fn part_without_mark(&mut self, part: &Part, path: &str) {
        let mend = "give it a `mark`, or take this out";
        let cause = "only a part with a `mark` takes its cells by chance";
        self.require(part.chance.is_none(), &format!("{path}.chance"), cause, mend);
        let cause = "only a part with a `mark` can be drawn as another";
        self.require(part.material.is_none(), &format!("{path}.as"), cause, mend);
    }

    /// A room's shape is floor and wall alone, and all its floor is joined.
    pub(super) fn drawn_shape(&mut self, map: &Drawing) {
        let path = "shape.map";
        let is_plain = |mark| matches!(mark, Mark::FLOOR | Mark::WALL);
        if let Some((pos, mark)) = map.cells().find(|&(_, mark)| !is_plain(mark)) {
            if !self.refuse_blank(path, pos, mark) {
                let cause = format_args!("a room's shape has no mark `{}`", mark.0);
                self.report_cell(path, pos, cause, "draw `.` or `#`, or make the room a machine");
            }
            return;
        }
        let floor = map.mask(|mark| mark == Mark::FLOOR);
        self.require(!floor.is_empty(), path, "the room has no floor", "draw it with `.`");
        if let Some(pos) = (&floor - &floor.clone().largest_part()).first() {
            self.report_cell(path, pos, "nothing reaches this floor", "join it to the rest");
        }
    }

    fn shuffles(&mut self, machine: &MachineKind) {
        for (nth, shuffle) in machine.shuffle.iter().enumerate() {
            let path = format!("shuffle.{nth}");
            let mut seen = BTreeSet::new();
            for mark in shuffle.marks() {
                let cause = format_args!("`{}` is named twice", mark.0);
                self.require(seen.insert(mark), &path, cause, "name each mark once");
                let cause = format_args!("`{}` is no part's mark", mark.0);
                let has_part = machine.parts.values().any(|part| part.mark == Some(mark));
                let mend = "shuffle only marks that parts have, other than `#`, `.` and `+`";
                self.require(has_part && mark.is_free(), &path, cause, mend);
            }
        }
    }

    fn marks_have_parts(&mut self, machine: &MachineKind, map: &Drawing) {
        let mut known = BTreeSet::from_iter(machine.parts.values().filter_map(|part| part.mark));
        for (pos, mark) in map.cells().filter(|(_, mark)| mark.is_free()) {
            if known.insert(mark) && !self.refuse_blank("map", pos, mark) {
                let cause = format_args!("no part has the mark `{}`", mark.0);
                let mend = format!(
                    "add one with `mark = {:?}`; if it stands for wall, as in a pasted vault, give that part `as = \"#\"`",
                    mark.0.to_string()
                );
                self.report_cell("map", pos, cause, mend);
            }
        }
    }

    /// Reports a character that looks like a space, or like nothing. Says whether it was one.
    fn refuse_blank(&mut self, path: &str, pos: Pos, Mark(mark): Mark) -> bool {
        if mark == '\t' {
            self.report_cell(path, pos, "a tab has no width in a drawing", "type spaces instead");
        } else if is_blank(mark) {
            let cause = format_args!("this is no plain space, but U+{:04X}", u32::from(mark));
            self.report_cell(path, pos, cause, "type the line again");
        }
        is_blank(mark)
    }

    fn marked_part(
        &mut self,
        machine: &MachineKind,
        map: &Drawing,
        part: &Part,
        mark: Mark,
        path: &str,
    ) {
        let mark_path = format!("{path}.mark");
        if !(mark.is_free() || mark.is_material()) || is_blank(mark.0) {
            let cause = format_args!("no part can have the mark {:?}", mark.0);
            return self.report(&mark_path, cause, "choose a letter, and draw that", None);
        }
        if machine.marks_like(mark).into_iter().all(|other| map.count(other) == 0) {
            let cause = format_args!("the mark `{}` is not in the drawing", mark.0);
            return self.report(&mark_path, cause, "draw it, or take the part out", None);
        }
        let is_shaped = part.at.or(part.around).is_some() || part.between.is_some() || part.fill;
        let is_guided = part.near.or(part.far_from).or(part.in_view_of).is_some()
            || part.anywhere
            || part.on == Mount::Wall
            || part.hand_to.is_some();
        let mend = "keep `mark`, or else the fields that say where to search and `hand_to`";
        self.require(!is_shaped && !is_guided, path, "its `mark` settles where it goes", mend);
        if let Some(material) = part.material {
            let path = format!("{path}.as");
            let cause = "a part is drawn as wall, floor or door";
            self.require(material.is_material(), &path, cause, "write \"#\", \".\" or \"+\"");
            self.require(
                part.tile.is_none(),
                &path,
                "`as` and `tile` rule each other out",
                "keep one",
            );
        }
        if let Some(tile) = part.tile.filter(|_| matches!(mark, Mark::WALL | Mark::DOOR)) {
            let wanted = "ground, so it cannot take the place of a wall or a door";
            self.require_tile(tile, &format!("{path}.tile"), wanted, |it| {
                it.layer == Layer::Ground
            });
        }
        self.marked_count(machine, map, part, mark, path);
    }

    /// There must be cells for all that a part is bound to place.
    fn marked_count(
        &mut self,
        machine: &MachineKind,
        map: &Drawing,
        part: &Part,
        mark: Mark,
        path: &str,
    ) {
        let cells = machine.fewest_marked(map, mark);
        let sharing = machine.parts.values().filter(|other| other.mark == Some(mark));
        let needed = if part.is_owed_cells() {
            sharing.filter(|other| other.is_owed_cells()).map(|other| other.count.most()).sum()
        } else if part.written_count.is_some() {
            part.fewest()
        } else {
            0
        };
        let cause = format_args!("it may need {needed} cells of `{}`, and have {cells}", mark.0);
        let count_path = format!("{path}.count");
        self.require(needed <= cells, &count_path, cause, "draw more, or lower the `count`");
        let cause = format_args!("earlier parts leave it no cell of `{}`", mark.0);
        let is_starved = cells > 0 && part.written_count.is_none() && part.count.most() == 0;
        let mend = "give those a `count` or a `chance`, or give it a mark of its own";
        self.require(!is_starved || !part.is_owed_cells(), path, cause, mend);
    }

    /// `drawing` has its margin.
    fn outline(&mut self, machine: &MachineKind, drawing: &Drawing) {
        let legend = &machine.legend;
        let drawn = drawing.mask(|_| true);
        let edge = drawing.outside().widened() & &drawn;
        let joins = drawing.mask(|mark| mark == Mark::JOIN);
        if let Some(pos) = (&joins - &edge).first() {
            let mend = "draw it in the rim, or draw floor here";
            return self.report_outline(pos, "the level cannot join inside a drawing", mend);
        }
        let by_spaces = (!drawn).widened();
        if !legend.is_open
            && let Some(pos) = (legend.gaps(drawing) & &by_spaces).first()
        {
            let mend = "wall it with `#`, or draw `@` where the level may join";
            return self.report_outline(pos, "there is a gap in the rim here", mend);
        }
        let ways_in = match legend.is_open {
            true => edge,
            false => (drawing.mask(|mark| legend.is_door(mark)) | &joins) & &edge,
        };
        let inside = drawing.mask(|mark| !legend.is_rock(mark) && mark != Mark::JOIN);
        if !ways_in.widened().meets(&inside) {
            let mend = "draw `@` in the rim, beside its floor, where the level may join";
            return self.report("map", "the drawing has no way in", mend, None);
        }
        self.entrance(machine, &(&joins & &inside.widened()));
        self.reaches(machine, drawing, &ways_in);
    }

    /// As [`Checker::outline`], for the drawing of a profile.
    fn level_outline(&mut self, machine: &MachineKind, drawing: &Drawing, profile: &Profile) {
        let drawn = drawing.mask(|_| true);
        let rim = (!drawn.clone()).widened() & &drawn;
        let gaps = machine.legend.gaps(drawing) & &rim;
        if let Some(pos) = gaps.first().filter(|_| gaps.count() * 2 < rim.count()) {
            return self.report_outline(pos, "there is a gap in the rim here", "wall it with `#`");
        }
        if let Some(pos) = drawing.mask(|mark| mark == Mark::JOIN).first() {
            return self.report_outline(
                pos,
                "nothing joins a whole level",
                "draw `#` or `.`; the player begins at `<`",
            );
        }
        if let Some(pos) =
            drawing.mask(|mark| mark == Mark::DOOR).first().filter(|_| profile.doors.is_none())
        {
            return self.report_outline(
                pos,
                "the profile has no door",
                "add `doors = { tile = …, chance = 0 }`",
            );
        }
        let cause = "a whole level has no entrance to guard";
        self.require(!machine.guards_entrance(), "parts", cause, "give that part a `mark`");
        for (name, _) in machine.parts.iter().filter(|(_, part)| part.hand_to.is_some()) {
            let cause = "a whole level has no room for another machine to guard this";
            self.report(
                &format!("parts.{name}.hand_to"),
                cause,
                "draw its place, and give it a `mark`",
                None,
            );
        }
        let goes_on = self.tables.depths().rev().skip(1).any(|depth| profile.weight_at(depth) > 0);
        if drawing.count(Mark::UP) == 0 {
            self.report("map", "the level has no stairs up", "draw `<`", None);
        } else if drawing.count(Mark::DOWN) == 0 && goes_on {
            self.report(
                "map",
                "the level has no stairs down",
                "draw `>`, or keep it to the last `depth`",
                None,
            );
        } else {
            self.reaches(machine, drawing, &drawing.mask(|mark| mark == Mark::UP).widened());
        }
    }

    /// A guarded drawing is entered by one of its `joins`.
    fn entrance(&mut self, machine: &MachineKind, joins: &Mask) {
        let cause = "its entrance is guarded, so it needs a rim with an `@` in it";
        let has_entrance = !machine.legend.is_open && !joins.is_empty();
        self.require(has_entrance || !machine.guards_entrance(), "map", cause, "draw one");
    }

    /// All that a player must get to can be got to from some `starts`, as far as the drawing shows.
    fn reaches(&mut self, machine: &MachineKind, drawing: &Drawing, starts: &Mask) {
        let legend = &machine.legend;
        let flood = |ground: Mask| ground.flood_from(starts.cells(), By::Sides);
        let unwalled = drawing.mask(|mark| !legend.is_rock(mark));
        let sealed = &unwalled - &flood(unwalled.clone());
        // A pocket with something in it is there to be shown.
        let showing = sealed.flood_from(drawing.mask(Mark::is_free).cells(), By::Corners);
        let is_needed = |mark: Mark| {
            let alike = machine.marks_like(mark);
            let has_mark = |part: &&Part| part.mark.is_some_and(|own| alike.contains(&own));
            mark.is_free() && machine.parts.values().filter(has_mark).any(Part::has_goods)
        };
        if let Some(pos) = sealed.cells().find(|&pos| is_needed(drawing.at(pos))) {
            self.report_outline(pos, "nothing reaches the item here", "draw a way to it");
        } else if let Some(pos) = (sealed - &showing - &drawing.mask(|it| it == Mark::JOIN)).first()
        {
            self.report_outline(
                pos,
                "nothing reaches this floor",
                "draw a way to it, or fill it with `#`",
            );
        }
        let may_be_sure = |mark| legend.fates(mark).intersects(Fates::GROUND | Fates::OPENED);
        let walked = flood(drawing.mask(may_be_sure));
        for (pos, _) in drawing.cells().filter(|(_, mark)| mark.is_stairs()) {
            let cause = "no way leads to these stairs without a hazard or a search";
            if machine.receives.is_some() {
                self.report_outline(
                    pos,
                    "a drawing that guards an item cannot hold stairs",
                    "draw floor",
                );
            } else if !(walked.is_beside(pos) || legend.is_open && starts.has(pos)) {
                self.report_outline(pos, cause, "draw one of floor and doors");
            }
        }
    }

    /// Reports a cell of a machine's drawing, counted with its margin.
    fn report_outline(&mut self, pos: Pos, cause: &str, mend: &str) {
        self.report_cell("map", pos - MARGIN, cause, mend);
    }

    /// Reports one character of the drawing at `path`. If escapes hide it, the message says where.
    fn report_cell(&mut self, path: &str, pos: Pos, cause: impl Display, mend: impl Display) {
        if self.log.is_full() {
            return;
        }
        let (cause, mend) = (cause.to_string(), mend.to_string());
        let row = [self.word, self.name];
        let entry = self.tree.blame_cell(self.log, row, (path, pos), &cause, &mend);
        self.log.add_entry(entry);
    }

    fn is_written(&self, path: &str) -> bool {
        self.tree.field([self.word, self.name], path).is_some()
    }
}

fn is_blank(mark: char) -> bool {
    mark.is_whitespace()
        || mark.is_control()
        || matches!(mark, '\u{200b}'..='\u{200f}' | '\u{feff}')
}
