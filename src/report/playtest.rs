//! Playing and sabotaging a few levels that hold each row that a mod adds or changes.

use super::sample::Sample;
use crate::content::{AnyId, Content, Depths, MachineKind, PlotKind, Profile, Remark, Weighted};
use crate::level::Level;
use crate::{Dungeon, Options, proof, sabotage};
use std::collections::{BTreeMap, BTreeSet};

/// About this many levels are shared among the rows. Each row has at least one.
const LEVELS_IN_ALL: usize = 64;
const MOST_LEVELS_FOR_A_ROW: usize = 16;
/// It has fewer of levels that are very large, or full of wires.
const MOST_WEIGHT_FOR_A_ROW: usize = 100_000;
/// So many levels, of the usual size, are looked through for the rows that cannot be forced.
const LEVELS_SEARCHED: usize = 400;
const USUAL_AREA: usize = 2500;
/// So many runs are looked through for the goal.
const RUNS: u64 = 3;

/// The rows that a mod adds or changes, and the levels to try them on.
pub struct Playtests {
    content: Content,
    rows: Vec<AnyId>,
    tests: Vec<Playtest>,
}

/// Some levels that hold one row.
struct Playtest {
    row: AnyId,
    /// What is forced onto them.
    options: Options,
    /// The seed and depth of each.
    levels: Vec<(u64, u8)>,
}

impl Playtests {
    /// Chooses the levels. With no mod, the rows are those that differ from the built-in packs'.
    pub fn of(content: &Content) -> Playtests {
        let rows = content.changed_rows();
        let each = (LEVELS_IN_ALL / rows.len().max(1)).clamp(1, MOST_LEVELS_FOR_A_ROW);
        let mut tests = Vec::new();
        let mut unforced = Vec::new();
        for &row in &rows {
            match forcing(content, row) {
                Some((options, depths)) => {
                    tests.extend(forced(content, row, options, &depths, each))
                }
                None => unforced.push(row),
            }
        }
        tests.extend(searched_for(content, &unforced, each));
        Playtests { content: content.clone(), rows, tests }
    }

    /// How many there are. They can be run in any order, on any thread.
    pub fn count(&self) -> usize {
        self.tests.len()
    }

    /// Runs one, and gives an error for the first level that fails.
    pub fn run(&self, nth: usize) -> Option<Remark> {
        let test = &self.tests[nth];
        let dungeon = Dungeon::with_options(&self.content, 1, &test.options).ok()?;
        let mut weight = 0;
        for &(seed, depth) in &test.levels {
            // A level that cannot be built is for the trials and surveys to explain.
            let Ok(level) = dungeon.with_seed(seed).level(depth) else { continue };
            let remark = self.try_level(test, &level);
            weight += sabotage::weight(&level);
            if remark.is_some() || weight >= MOST_WEIGHT_FOR_A_ROW {
                return remark;
            }
        }
        None
    }

    /// An error if some run lacks the pack's goal.
    pub fn missing_goal(&self) -> Option<Remark> {
        if self.rows.is_empty() {
            return None;
        }
        let content = &self.content;
        let goal = content.pack.goal?;
        let lacks_goal =
            |seed| Some((seed, sabotage::find_goal(&Dungeon::new(content, seed)).err()?));
        let (seed, missing) = (1..=RUNS).find_map(lacks_goal)?;
        let mend =
            "have a machine that a `[quota]` asks for hold it, or leave out the pack's `goal`";
        Some(Remark::error(goal, "", format!("at seed {seed}, {missing}"), mend))
    }

    fn try_level(&self, test: &Playtest, level: &Level) -> Option<Remark> {
        let (row, cause, option) = if let Err(finding) = sabotage::sabotage_row(level, test.row) {
            let own = finding.rows.iter().copied().find(|row| self.rows.contains(row));
            let item = sabotage::usable_item(&self.content, test.row);
            let aim =
                item.map_or(String::new(), |kind| format!(" --item {}", self.content[kind].key()));
            (
                own.unwrap_or(test.row),
                format!("can be spoiled: {finding}"),
                format!("--sabotage{aim}"),
            )
        } else {
            let failure = proof::replay(level, &level.walkthrough().ok()?).err()?;
            (test.row, format!("cannot be played through: {failure}"), "--play".to_owned())
        };
        let Level { seed, depth, .. } = level;
        let forced = self.words_of(&test.options);
        let mend = format!("`verify {option} --seed {seed} --depth {depth}{forced}` shows it");
        Some(Remark::error(row, "", format!("a level that has it {cause}"), &mend))
    }

    /// What is forced, as options of the command.
    fn words_of(&self, options: &Options) -> String {
        let machine = options.machine.map(AnyId::from);
        let rows = [machine, options.plot.map(AnyId::from), options.profile.map(AnyId::from)];
        let word = |row: AnyId| format!(" --{} {}", row.word(), self.content.info(row).key());
        rows.into_iter().flatten().map(word).collect()
    }
}

/// If a row can be forced onto levels: the options that do so, and the depths at which it is drawn.
fn forcing(content: &Content, row: AnyId) -> Option<(Options, Vec<u8>)> {
    let depths =
        |row: &dyn Weighted| content.depths().filter(|&depth| row.weight_at(depth) > 0).collect();
    let plain = Options::default();
    if let Some(id) = row.typed::<MachineKind>() {
        let is_supported = content[id].depth != Depths::NONE;
        let depths = if is_supported { depths(&*content[id]) } else { Vec::new() };
        return Some((Options { machine: Some(id), ..plain }, depths));
    }
    if let Some(id) = row.typed::<PlotKind>() {
        return Some((Options { plot: Some(id), ..plain }, depths(&*content[id])));
    }
    let id = row.typed::<Profile>()?;
    Some((Options { profile: Some(id), ..plain }, depths(&*content[id])))
}

fn forced(
    content: &Content,
    row: AnyId,
    options: Options,
    depths: &[u8],
    count: usize,
) -> Option<Playtest> {
    let dungeon = Dungeon::with_options(content, 1, &options).ok()?;
    let sample = Sample::new(&dungeon, None, depths).take(count);
    Some(Playtest {
        row,
        options,
        levels: sample.map(|(dungeon, depth)| (dungeon.seed(), depth)).collect(),
    })
}

/// Looks through plain levels for some rows. A row that no level holds, such as a setting or a table
/// of loot, is tried on any.
fn searched_for(content: &Content, rows: &[AnyId], count: usize) -> Vec<Playtest> {
    let dungeon = Dungeon::new(content, 1);
    let depths: Vec<_> = content.depths().collect();
    let most = (LEVELS_SEARCHED * USUAL_AREA / dungeon.size().area().max(USUAL_AREA)).max(count);
    let mut found: BTreeMap<_, _> = rows.iter().map(|&row| (row, Vec::new())).collect();
    let mut any = Vec::new();
    for (dungeon, depth) in Sample::new(&dungeon, None, &depths).take(most) {
        if found.values().all(|levels| levels.len() >= count) {
            break;
        }
        let Ok(level) = dungeon.level(depth) else { continue };
        any.push((level.seed, depth));
        for row in rows_held(&level) {
            if let Some(levels) = found.get_mut(&row).filter(|levels| levels.len() < count) {
                levels.push((level.seed, depth));
            }
        }
    }
    any.truncate(count);
    // Each level is tried once, but for an item, which the saboteur is then handed.
    let mut taken = BTreeSet::new();
    let mut tests = Vec::new();
    for (row, mut levels) in found {
        if levels.is_empty() {
            levels.clone_from(&any);
        }
        let is_usable = sabotage::usable_item(content, row).is_some();
        levels.retain(|&level| is_usable || taken.insert(level));
        if !levels.is_empty() {
            tests.push(Playtest { row, options: Options::default(), levels });
        }
    }
    tests
}

/// The rows of what is on a level and of what put it there, and all that those name.
fn rows_held(level: &Level) -> BTreeSet<AnyId> {
    let mut rows = BTreeSet::new();
    for cell in
        level.terrain.rows().flat_map(|row| row.chunk_by(|a, b| a == b && a.origin() == b.origin()))
    {
        rows.extend(cell[0].tiles().map(AnyId::from).chain(cell[0].origin().row()));
    }
    rows.extend(level.items.iter().map(|item| AnyId::from(item.goods.kind)));
    rows.extend(level.items.iter().filter_map(|item| item.goods.rune).map(AnyId::from));
    rows.extend(level.machines.iter().map(|machine| AnyId::from(machine.kind)));
    for monster in &level.monsters {
        rows.insert(monster.kind.into());
        rows.extend(monster.horde_kind.map(AnyId::from));
        rows.extend(monster.mutation.map(AnyId::from));
    }
    level.content().rows_named_by(rows)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::Cue;
    use crate::level::sketch;

    const MOD: &str = "
        [tile.moss]
        like = 'grass'
        [autogenerator.moss]
        tile = 'moss'
        count = 1
        depth = 7
        [patch.machine.niche]
        size = '4-8'
        [patch.monster.ogre]
        health = 9
        [patch.tile.lever]
        text = 'Stiff.'
    ";

    #[test]
    fn a_built_in_pack_has_nothing_to_try() {
        assert_eq!(Playtests::of(&Content::builtin("station").unwrap()).count(), 0);
    }

    #[test]
    fn each_row_of_a_mod_is_on_some_level_that_is_tried() {
        let content = sketch::content(MOD);
        let playtests = Playtests::of(&content);
        let mut held = BTreeSet::new();
        for test in &playtests.tests {
            let dungeon = Dungeon::with_options(&content, 1, &test.options).unwrap();
            for &(seed, depth) in &test.levels {
                held.extend(rows_held(&dungeon.with_seed(seed).level(depth).unwrap()));
            }
        }
        let name = |&row: &AnyId| content.info(row).key();
        assert_eq!(playtests.rows.len(), 5);
        let missed: Vec<_> =
            playtests.rows.iter().filter(|row| !held.contains(row)).map(name).collect();
        // Nothing in this pack lays a lever.
        assert_eq!(missed, ["lever"]);
    }

    #[test]
    fn a_fault_is_put_down_to_the_row_of_the_mod_that_had_a_part_in_it() {
        let content = sketch::content(MOD);
        let level = sketch::level_of(&content, "##L##### <......> ########");
        let level = level.changing(Cue::Bumped, [2, 0], "wall", &[[4, 1]], 0);
        let playtests = Playtests::of(&content);
        let remark = playtests.try_level(&playtests.tests[0], &level).unwrap();
        let problems = content.locate(&[remark]).unwrap();
        let problem = problems.iter().next().unwrap();
        assert!(
            problem.message().starts_with("in tile `lever`: a level that has it can be spoiled")
        );
        assert_eq!(problem.place().map(|(_, line)| line), Some(12));
    }
}
