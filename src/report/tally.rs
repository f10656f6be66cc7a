//! Counting what many runs hold.

use crate::bot::{Bot, Halt};
use crate::content::{AnyId, Category, Content, Id, ItemKind, Layer, Profile, Traits};
use crate::level::{ItemSource, Level, Origin};
use crate::mapgen::{Event, Reason};
use crate::sim::Ending;
use crate::{Dungeon, Setback};
use std::collections::BTreeMap;
use std::ops::{AddAssign, RangeInclusive};

/// A figure's name, what it counts, and how.
pub type Figure = (&'static str, &'static str, fn(&Level) -> usize);

/// What is measured of each level.
pub const FIGURES: [Figure; 12] = [
    ("open", "Open cells", |it| it.size().area() - it.terrain.mask(Traits::SOLID).count()),
    ("lake", "Deep or harmful cells", |it| {
        it.terrain.having(Traits::DEEP | Traits::HAZARD).count()
    }),
    ("growth", "Overgrown cells", |it| it.terrain.mask(Traits::COVERED).count()),
    ("traps", "Trapped cells", |it| it.terrain.mask(Traits::TRAP).count()),
    ("doors", "Doors", |it| it.terrain.mask(Traits::DOOR).count()),
    ("secret", "Secret doors", |it| it.terrain.mask(Traits::SECRET).count()),
    ("zones", "Locked zones", |it| it.locks.iter().filter(|lock| lock.zone.is_some()).count()),
    ("machines", "Machines", |it| it.machines.len()),
    ("prizes", "Prizes", |it| {
        it.items.iter().filter(|item| item.source == ItemSource::Reward).count()
    }),
    ("items", "Other loot", |it| {
        it.items
            .iter()
            .filter(|item| item.machine.is_none() && item.source != ItemSource::Prop)
            .count()
    }),
    ("hordes", "Hordes", |it| {
        it.monsters.iter().filter_map(|monster| Some(monster.horde? + 1)).max().unwrap_or(0)
    }),
    ("monsters", "Monsters", |it| it.monsters.len()),
];

/// Rows that are drawn against each other by weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pool<'a> {
    Profiles,
    Lakes,
    Hordes,
    Mutations,
    /// The unmetered items of a category.
    Shelf(Id<Category>),
    Rooms(Id<Profile>),
    Role(&'a str),
}

/// How often one row appears.
#[derive(Clone, Default)]
pub struct Count {
    pub times: u64,
    pub levels: u64,
    /// For each depth, the runs in which it first appears there.
    pub firsts: BTreeMap<u8, u64>,
    /// The last run that it appeared in, while those are being counted.
    last_seed: Option<u64>,
}

/// How often something happened, and the first seed and depth where it did.
#[derive(Clone, Copy)]
pub struct Example {
    pub times: u64,
    pub at: (u64, u8),
}

impl AddAssign for Example {
    fn add_assign(&mut self, later: Example) {
        self.times += later.times;
    }
}

/// What some runs held.
pub struct Tally<'a> {
    pub content: &'a Content,
    pub runs: u64,
    /// For each depth: its levels, and then the sum of each of the [`FIGURES`].
    pub depths: BTreeMap<u8, (u64, [u64; FIGURES.len()])>,
    pub rows: BTreeMap<AnyId, Count>,
    /// How many draws were made from each pool at each depth.
    pub draws: BTreeMap<(Pool<'a>, u8), u64>,
    pub rejections: BTreeMap<(AnyId, Reason), Example>,
    /// Levels that were built again, or not at all.
    pub setbacks: BTreeMap<String, Example>,
    /// For each metered item, the runs that held each number of it.
    pub metered: BTreeMap<(Id<ItemKind>, u64), u64>,
    /// The bot's runs, by their deepest level and how they ended.
    pub endings: BTreeMap<(u8, Result<Fate, String>), Example>,
    pub turns: u64,
}

/// How a run of the bot's ended.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Died(String),
    Finished,
}

/// Adds each value to the sum of its key.
pub(super) fn add<K: Ord, V: AddAssign + Copy>(
    sums: &mut BTreeMap<K, V>,
    more: impl IntoIterator<Item = (K, V)>,
) {
    for (key, value) in more {
        sums.entry(key).and_modify(|sum| *sum += value).or_insert(value);
    }
}

impl<'a> Tally<'a> {
    pub fn new(content: &'a Content) -> Tally<'a> {
        let (runs, depths, rows, draws, rejections, setbacks, metered, endings, turns) =
            Default::default();
        Tally { content, runs, depths, rows, draws, rejections, setbacks, metered, endings, turns }
    }

    /// Builds some depths of a dungeon, and counts them.
    pub fn count_run(&mut self, dungeon: &Dungeon, depths: RangeInclusive<u8>) {
        let (content, mut placed, mut loot) = (self.content, Vec::new(), Vec::new());
        self.runs += 1;
        for depth in depths {
            let once = Example { times: 1, at: (dungeon.seed(), depth) };
            let built = dungeon.watch(depth, &mut |event, _| match event {
                Event::Begun => placed.clear(),
                Event::Placed(origin) => placed.push(origin),
                Event::Rejected(origin, reason) => {
                    add(&mut self.rejections, origin.row().map(|row| ((row, reason), once)))
                }
                _ => {}
            });
            match built {
                Ok(built) => {
                    let why = |setback: &Setback| {
                        (format!("built again: {}", setback.cause(content)), once)
                    };
                    add(&mut self.setbacks, built.setbacks.iter().map(why));
                    self.count_level(dungeon, &built.level, &placed);
                    loot.extend(built.level.items.iter().map(|item| item.goods.kind));
                }
                Err(error) => add(&mut self.setbacks, [(error.to_string(), once)]),
            }
        }
        let metered =
            content.items.iter().filter(|(_, item)| item.meter.is_some() || item.nutrition.0 > 0);
        add(
            &mut self.metered,
            metered
                .map(|(id, _)| ((id, loot.iter().filter(|&&kind| kind == id).count() as u64), 1)),
        );
    }

    fn count_level(&mut self, dungeon: &Dungeon, level: &Level, placed: &[Origin]) {
        let (content, depth) = (self.content, level.depth);
        let (levels, sums) = self.depths.entry(depth).or_default();
        *levels += 1;
        sums.iter_mut().zip(FIGURES).for_each(|(sum, (.., measure))| *sum += measure(level) as u64);

        let (mut rows, mut pools) = (tiles(level), vec![Pool::Profiles]);
        let mut note = |row: AnyId, pool: Option<Pool<'a>>| {
            rows.push((row, 1));
            pools.extend(pool);
        };
        contents(content, level, placed, &mut note);
        machines(content, dungeon, level, &mut note);
        pools.sort_unstable();
        add(
            &mut self.draws,
            pools.chunk_by(|a, b| a == b).map(|same| ((same[0], depth), same.len() as u64)),
        );
        rows.sort_unstable();
        for same in rows.chunk_by(|a, b| a.0 == b.0) {
            let count = self.rows.entry(same[0].0).or_default();
            count.times += same.iter().map(|(_, times)| times).sum::<u64>();
            count.levels += 1;
            if count.last_seed.replace(level.seed) != Some(level.seed) {
                *count.firsts.entry(depth).or_default() += 1;
            }
        }
    }

    /// Has the bot play a dungeon.
    pub fn count_bot(&mut self, dungeon: &Dungeon) {
        let Ok(mut game) = dungeon.clone().play() else { return };
        let fate = match (Bot::play(&mut game, |_, _| ()), &game.scene().ending) {
            (_, Some(Ending::Died(cause))) => Ok(Fate::Died(cause.clone())),
            (Ok(()) | Err(Halt::Bottom), _) => Ok(Fate::Finished),
            (Err(halt), _) => Err(halt.to_string()),
        };
        add(
            &mut self.endings,
            [(
                (game.scene().player.deepest, fate),
                Example { times: 1, at: (dungeon.seed(), game.depth()) },
            )],
        );
        self.turns += u64::from(game.scene().turn);
    }

    /// Takes in the count of some later runs.
    pub fn absorb(&mut self, later: Tally<'a>) {
        (self.runs, self.turns) = (self.runs + later.runs, self.turns + later.turns);
        for (depth, (levels, sums)) in later.depths {
            let own = self.depths.entry(depth).or_default();
            own.0 += levels;
            own.1.iter_mut().zip(sums).for_each(|(sum, more)| *sum += more);
        }
        for (row, count) in later.rows {
            let own = self.rows.entry(row).or_default();
            (own.times, own.levels) = (own.times + count.times, own.levels + count.levels);
            add(&mut own.firsts, count.firsts);
        }
        add(&mut self.draws, later.draws);
        add(&mut self.rejections, later.rejections);
        add(&mut self.setbacks, later.setbacks);
        add(&mut self.metered, later.metered);
        add(&mut self.endings, later.endings);
    }
}

/// Notes each row of a level but its tiles and machines, with the pool that it was drawn from.
fn contents<'a>(
    content: &Content,
    level: &Level,
    placed: &[Origin],
    note: &mut impl FnMut(AnyId, Option<Pool<'a>>),
) {
    note(level.profile.into(), None);
    for (nth, &origin) in placed.iter().enumerate() {
        match origin {
            Origin::Room(room) => {
                note(room.into(), (nth > 0).then_some(Pool::Rooms(level.profile)))
            }
            Origin::Lake(lake) => note(lake.into(), Some(Pool::Lakes)),
            Origin::Autogenerator(row) => note(row.into(), None),
            _ => {}
        }
    }
    for item in &level.items {
        let kind = &content[item.goods.kind];
        let is_drawn = kind.meter.is_none() && item.source != ItemSource::Prop;
        note(item.goods.kind.into(), is_drawn.then_some(Pool::Shelf(kind.category)));
    }
    let mut last_horde = None;
    for monster in &level.monsters {
        note(monster.kind.into(), None);
        let own = Some((monster.horde, monster.machine, monster.horde_kind));
        if std::mem::replace(&mut last_horde, own) != own {
            if let Some(horde) = monster.horde_kind {
                note(horde.into(), monster.horde.map(|_| Pool::Hordes));
            }
            if let Some(mutation) = monster.mutation {
                note(mutation.into(), Some(Pool::Mutations));
            }
        }
    }
}

/// Notes each machine of a level, with the role that it was drawn for.
fn machines<'a>(
    content: &'a Content,
    dungeon: &Dungeon,
    level: &Level,
    note: &mut impl FnMut(AnyId, Option<Pool<'a>>),
) {
    let mut vaults = dungeon
        .plan()
        .page(level.depth)
        .map(|page| page.vaults.iter().collect::<Vec<_>>())
        .unwrap_or_default();
    for machine in &level.machines {
        let own = || content[machine.kind].role.split(' ');
        let planned = vaults
            .iter()
            .position(|vault| vault.machine == machine.kind && machine.parent.is_none());
        let role = match (planned, machine.parent) {
            (Some(nth), _) => vaults.remove(nth).quota.map(|quota| &*content[quota].machine.role),
            (_, Some(parent)) => own().find(|&role| {
                content[level.machines[parent].kind].calls().any(|call| &*call.role == role)
            }),
            _ => own().next(),
        };
        note(machine.kind.into(), role.map(Pool::Role));
    }
}

/// The tiles of a level, each with the number of its cells.
fn tiles(level: &Level) -> Vec<(AnyId, u64)> {
    let mut counts = vec![0; level.content().tiles.iter().len()];
    for row in level.terrain.rows() {
        for same in row.chunk_by(|a, b| a == b) {
            for layer in [Layer::Ground, Layer::Liquid, Layer::Surface] {
                if let Some(tile) = same[0].tile(layer) {
                    counts[tile.index()] += same.len() as u64;
                }
            }
        }
    }
    level
        .content()
        .tiles
        .iter()
        .zip(counts)
        .filter(|&(_, count)| count > 0)
        .map(|((id, _), count)| (id.into(), count))
        .collect()
}
