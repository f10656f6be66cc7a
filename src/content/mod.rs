//! Content: TOML text in, [`Content`] or [`Problems`] out.
//!
//! `source` reads files, `tree` lays mods over the pack, `table` turns names into ids, `rows` says
//! what each kind of row holds, and `check` looks at what one row asks of another.

mod appearance;
mod check;
mod number;
mod problem;
mod rows;
mod source;
mod table;
mod tree;

pub use appearance::{Color, Glyph, Light, Text};
pub use number::{Amount, Bounded, Curve, Depths, Number, Percent, Weight};
pub use problem::{Problem, Problems};
pub use rows::*;
pub use source::Source;
pub use table::{Id, Kind, Row, Table, Weighted, Weights};

use crate::rng::Seed;
use problem::Report;
use std::collections::BTreeMap;
use std::ops::{Deref, Index};
use std::sync::Arc;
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
        let sources = || std::iter::once(pack).chain(mods);
        let mut report = Report::new(sources());
        let tree = Tree::merge(sources(), &mut report);
        report.verdict()?;
        let tables = Tables::read(&tree, pack.origin(), &mut report);
        if let Some(tables) = &tables {
            check::check(tables, &tree, &mut report);
        }
        report.verdict()?;
        Ok(Content(Arc::new(tables.expect("a row that cannot be read is reported"))))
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
            origin: String,
            digest: u64,
        }

        /// Tables that stand once in a pack.
        const SETTINGS: &[&str] = &[$(stringify!($setting)),*];
        /// Tables of named rows.
        const KINDS: &[&str] = &[$($word),*];

        impl Tables {
            fn read(tree: &Tree, origin: &str, report: &mut Report) -> Option<Tables> {
                let _names = table::Names::of(tree);
                $(let $setting = Row::read_setting(stringify!($setting), tree, report);)*
                $(let $field = Table::read(tree, report);)*
                let (roles, origin, digest) = (BTreeMap::new(), origin.to_owned(), 0);
                let mut tables =
                    Tables { $($setting: $setting?,)* $($field: $field?,)* roles, origin, digest };
                let digests = [$(tables.$setting.digest(),)* $(tables.$field.digest(),)*];
                // An empty table counts for nothing, so a new kind of row changes no digest.
                let digests = digests.into_iter().filter(|&digest| digest != 0);
                tables.digest = digests.fold(Seed(0), Seed::nth).0;
                tables.derive();
                Some(tables)
            }
        }

        $(impl Kind for $Row {
            const WORD: &str = $word;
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

tables! {
    settings {
        pack: PackSettings,
        plan: PlanSettings,
        player: PlayerSettings,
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
        &self.origin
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
