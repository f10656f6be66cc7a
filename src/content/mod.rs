//! Content: TOML text in, [`Content`] or [`Problems`] out.
//!
//! `source` reads files, `node` parses them, `tree` lays mods over the pack, `names` turns names into
//! ids, `rows` says what each kind of row holds, and `check` looks at what one row asks of another.

mod appearance;
mod check;
mod mechanics;
mod names;
mod node;
mod number;
mod problem;
mod reader;
mod review;
mod row;
mod rows;
mod schema;
mod source;
mod stock;
mod stored;
mod table;
mod tree;

pub use appearance::{Color, Glyph, Light, Text};
pub use names::{AnyId, Id, Kind};
pub use number::{Amount, Bounded, Curve, Depths, Number, Percent, Weight};
#[cfg(feature = "cli")]
pub(crate) use problem::nearest;
pub use problem::{Problem, Problems};
pub use review::Remark;
pub use row::{Head, Row};
pub use rows::*;
pub use schema::{reference, schema};
pub use source::Source;
pub(crate) use stock::Stock;
pub use stored::Definitions;
pub use table::{Table, Weighted, Weights};

use crate::rng::Seed;
use check::Extent;
use names::Names;
use problem::Report;
use std::collections::BTreeMap;
use std::ops::{Deref, Index, RangeInclusive};
use std::sync::{Arc, OnceLock};
use tree::Tree;

/// The format of packs and mods that this version reads.
pub const PACK_FORMAT: u32 = 1;

/// A pack with its mods applied, checked and ready to build from. Clones share one copy, and may
/// go to other threads.
#[derive(Clone, Debug)]
pub struct Content(Arc<Tables>);

impl Content {
    /// Loads a pack that comes with the library, such as `"dungeon"`.
    pub fn builtin(name: &str) -> Result<Content, Problems> {
        Content::load(&Source::builtin(name)?, &[])
    }

    /// Loads a pack, and lays mods over it in order.
    pub fn load(pack: &Source, mods: &[Source]) -> Result<Content, Problems> {
        Content::load_to(Extent::Whole, pack, mods, None)
    }

    fn load_to(
        extent: Extent,
        pack: &Source,
        mods: &[Source],
        digest: Option<u64>,
    ) -> Result<Content, Problems> {
        let sources: Vec<_> = std::iter::once(pack).chain(mods).cloned().collect();
        let mut report = Report::new(sources.iter());
        let mut tree = Tree::merge(sources.iter(), &mut report);
        // A file that does not parse would make every name in it look misspelt elsewhere.
        let mut tables = if tree.is_torn { None } else { Tables::read(&tree, &mut report) };
        let mut extent = extent;
        if let Some(partial) = tables.take_if(|tables| tables.rows().count() < tree.row_count()) {
            // The rows that owe nothing to a broken one can still be checked against each other.
            tree.keep_sound(&partial);
            tables = Tables::read(&tree, &mut Report::new(sources.iter()));
            extent = extent.min(Extent::Fragment);
        }
        let tables = tables.filter(|tables| tables.rows().count() == tree.row_count());
        let tables = tables.map(|mut tables| {
            tables.derive();
            check::check(&tables, &tree, extent, &mut report);
            tables
        });
        report.verdict()?;
        let mut tables = tables.expect("a row that cannot be read is reported");
        tables.leave_out_unsupported();
        tables.digest = digest.unwrap_or_else(|| tables.digest_rows());
        tables.sources = sources.clone();
        Ok(Content(Arc::new(tables)))
    }
}

impl Deref for Content {
    type Target = Tables;
    fn deref(&self) -> &Tables {
        &self.0
    }
}

/// Declares every table once: its field, its row type and its word in TOML.
macro_rules! tables {
    (
        settings { $($setting:ident: $Setting:ident,)* }
        rows { $($field:ident: $Row:ident = $word:literal,)* }
    ) => {
        /// Every table of some content. Index it with the [`Id`] of any row.
        #[derive(Debug)]
        pub struct Tables {
            $(#[doc = concat!("The `[", stringify!($setting), "]` table.")]
            pub $setting: Row<$Setting>,)*
            $(#[doc = concat!("The `[", $word, ".NAME]` rows.")]
            pub $field: Table<$Row>,)*
            roles: BTreeMap<String, Vec<Id<MachineKind>>>,
            /// For each depth, once it is asked for.
            stocks: Vec<OnceLock<Box<Stock>>>,
            names: Names,
            sources: Vec<Source>,
            digest: u64,
        }

        /// Tables that stand once in a pack.
        const SETTINGS: &[&str] = &[$(stringify!($setting)),*];
        /// Tables of named rows.
        const KINDS: &[&str] = &[$($word),*];

        enum Nth {
            $($Row,)*
        }

        impl Tables {
            /// None if the settings cannot be read. Rows that cannot are reported and left out.
            fn read(tree: &Tree, report: &mut Report) -> Option<Tables> {
                let names = Names::of(tree);
                names.clone().during(None, || {
                    $(let $setting = read_setting(stringify!($setting), tree, report);)*
                    $(let $field = Table::read(tree, report);)*
                    let (roles, sources, digest) = Default::default();
                    let stocks = (0..=u8::MAX).map(|_| OnceLock::new()).collect();
                    Some(Tables { $($setting: $setting?,)* $($field,)* roles, stocks, names, sources, digest })
                })
            }

            /// An empty table counts for nothing, so a new kind of row changes no digest.
            fn digest_rows(&self) -> u64 {
                let digests = [$(self.$setting.head.digest,)* $(self.$field.digest(),)*];
                digests.into_iter().filter(|&digest| digest != 0).fold(Seed(0), Seed::nth).0
            }

            fn settings(&self) -> Vec<(&'static str, &Head)> {
                vec![$((stringify!($setting), &self.$setting.head)),*]
            }

            fn schemas(generator: &mut schemars::SchemaGenerator) -> Vec<schemars::Schema> {
                vec![$(generator.subschema_for::<$Setting>(),)* $(generator.subschema_for::<$Row>(),)*]
            }

            /// Every row of every table, in order.
            pub fn rows(&self) -> impl Iterator<Item = AnyId> + use<> {
                let counts = [$(self.$field.iter().len() as u16),*].into_iter().zip(0..);
                counts.flat_map(|(count, kind)| (0..count).map(move |index| AnyId { kind, index }))
            }

            /// What is known of a row of any table.
            pub fn head(&self, row: AnyId) -> &Head {
                $(if let Some(id) = row.typed::<$Row>() {
                    return &self[id].head;
                })*
                unreachable!("every id has a kind")
            }
        }

        $(impl Kind for $Row {
            const WORD: &str = $word;
            const NTH: u8 = Nth::$Row as u8;
        }

        impl Index<Id<$Row>> for Tables {
            type Output = Row<$Row>;
            #[inline]
            fn index(&self, id: Id<$Row>) -> &Row<$Row> {
                &self.$field[id]
            }
        })*
    };
}

/// A table of settings that is left out has its defaults, if it has one for every field.
fn read_setting<T: serde::de::DeserializeOwned>(
    word: &str,
    tree: &Tree,
    report: &mut Report,
) -> Option<Row<T>> {
    if let Some(raw) = tree.table(word).get("") {
        return Row::read(word, "", raw, report);
    }
    let nothing = Source::from_text("", "");
    let empty = tree::RawRow::default();
    let row = Row::read(word, "", &empty, &mut Report::new([&nothing].into_iter()));
    if row.is_none() {
        let hint = "`undercroft init --minimal` shows the least that a pack needs";
        report.add(None, format!("the pack has no `[{word}]` table"), hint);
    }
    row
}

tables! {
    settings {
        pack: PackSettings,
        plan: PlanSettings,
        player: PlayerSettings,
        combat: CombatSettings,
        hunger: HungerSettings,
        score: ScoreSettings,
    }
    rows {
        tiles: Tile = "tile",
        spreads: Spread = "spread",
        rooms: Room = "room",
        lakes: Lake = "lake",
        autogenerators: Autogenerator = "autogenerator",
        profiles: Profile = "profile",
        categories: Category = "category",
        items: ItemKind = "item",
        loot: Loot = "loot",
        supplies: Supply = "supply",
        monsters: MonsterKind = "monster",
        hordes: Horde = "horde",
        mutations: Mutation = "mutation",
        states: State = "state",
        machines: MachineKind = "machine",
        quotas: Quota = "quota",
        locks: LockKind = "lock",
    }
}

impl Tables {
    /// Where the pack came from: its folder, or its name if it is embedded.
    pub fn origin(&self) -> &str {
        self.sources[0].origin()
    }

    /// The pack, and then its mods.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Where a row is defined, as `file:line`.
    pub fn place(&self, row: impl Into<AnyId>) -> String {
        Report::new(self.sources.iter()).place(&self.head(row.into()).span)
    }

    /// Every depth of the dungeon.
    pub fn depths(&self) -> RangeInclusive<u8> {
        1..=self.pack.last_depth()
    }

    /// The hordes that a machine may draw for a role.
    pub fn troupe<'a>(
        &'a self,
        role: &'a Role,
    ) -> impl Iterator<Item = (Id<Horde>, &'a Row<Horde>)> + Clone {
        self.hordes.iter().filter(|(_, horde)| horde.role.as_ref() == Some(&role.role))
    }

    /// The tile of a spread, and those of the spreads that follow it.
    pub(crate) fn poured(&self, spread: Option<Id<Spread>>) -> impl Iterator<Item = Id<Tile>> {
        let chain = std::iter::successors(spread, |&spread| self[spread].then);
        chain.take(Spread::LONGEST_CHAIN + 1).map(|spread| self[spread].tile)
    }

    /// A digest of every row. Comments, spacing and the order of files and rows do not count.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// The machines that may be drawn for a role.
    pub fn cast<'a>(
        &'a self,
        role: &'a Role,
    ) -> impl Iterator<Item = (Id<MachineKind>, &'a Row<MachineKind>)> + Clone {
        self.roles.get(&*role.role).into_iter().flatten().map(|&id| (id, &self[id]))
    }

    /// Fills in what rows imply about each other.
    fn derive(&mut self) {
        let traits: Vec<_> = self.tiles.iter().map(|(_, tile)| tile.implied(&self.tiles)).collect();
        for (tile, traits) in self.tiles.rows_mut().zip(traits) {
            tile.traits = traits;
        }
        for (id, machine) in self.machines.iter() {
            machine
                .role
                .split(' ')
                .for_each(|role| self.roles.entry(role.into()).or_default().push(id));
        }
        for (id, item) in self.items.iter() {
            self.categories.row_mut(item.category).items.push(id);
        }
    }
}
