//! The list of the tables, and what can be asked of them all.

use super::names::Names;
use super::problem::{Entry, ProblemLog};
use super::repertoire::Repertoires;
use super::tree::{RawRow, Tree};
use super::*;
use crate::rng::Seed;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, RangeInclusive};
use std::sync::OnceLock;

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
            pub(super) machines_by_role: BTreeMap<String, Vec<Id<MachineKind>>>,
            /// The roles that some drawing has.
            pub(super) drawn_roles: BTreeSet<String>,
            pub(super) hordes_by_role: BTreeMap<String, Vec<Id<Horde>>>,
            /// For each depth, once it is asked for.
            pub(super) depth_odds: Vec<OnceLock<Box<DepthOdds>>>,
            /// For each profile.
            pub(super) repertoires: Vec<Repertoires>,
            pub(super) once_in_every_run: OnceLock<Vec<OnceInEveryRun>>,
            pub(super) names: Names,
            pub(super) sources: Vec<Source>,
            pub(super) digest: u64,
        }

        /// Tables that stand once in a pack.
        pub(super) const SETTINGS: &[&str] = &[$(stringify!($setting)),*];
        /// Tables of named rows.
        pub(super) const KINDS: &[&str] = &[$($word),*];

        enum Nth {
            $($Row,)*
        }

        impl Tables {
            /// None if the settings cannot be read. Rows that cannot are logged and left out.
            pub(super) fn read(
                tree: &Tree,
                ids: Option<&RowIds>,
                log: &mut ProblemLog,
            ) -> Option<Tables> {
                let names = Names::of(tree, ids);
                names.during(None, || {
                    $(let $setting = read_setting(stringify!($setting), tree, log);)*
                    $(let $field = Table::read(tree, &names, log);)*
                    Some(Tables {
                        $($setting: $setting?,)*
                        $($field,)*
                        machines_by_role: BTreeMap::new(),
                        drawn_roles: BTreeSet::new(),
                        hordes_by_role: BTreeMap::new(),
                        depth_odds: (0..=u8::MAX).map(|_| OnceLock::new()).collect(),
                        repertoires: Vec::new(),
                        once_in_every_run: OnceLock::new(),
                        names: names.clone(),
                        sources: Vec::new(),
                        digest: 0,
                    })
                })
            }

            /// An empty table counts for nothing, so a new kind of row changes no digest.
            pub(super) fn digest_rows(&self) -> u64 {
                let digests = [$(self.$setting.info.digest,)* $(self.$field.digest(),)*];
                digests.into_iter().filter(|&digest| digest != 0).fold(Seed(0), Seed::nth).0
            }

            pub(super) fn settings(&self) -> Vec<(&'static str, &RowInfo)> {
                vec![$((stringify!($setting), &self.$setting.info)),*]
            }

            pub(super) fn schemas(generator: &mut schemars::SchemaGenerator) -> Vec<schemars::Schema> {
                vec![$(generator.subschema_for::<$Setting>(),)* $(generator.subschema_for::<$Row>(),)*]
            }

            pub(super) fn row_count(&self) -> usize {
                [$(self.$field.iter().len()),*].into_iter().sum()
            }

            /// Every row of every table, in order.
            pub fn rows(&self) -> impl Iterator<Item = AnyId> + use<> {
                let mut rows = Vec::with_capacity(self.row_count());
                $(rows.extend(self.$field.iter().map(|(id, _)| AnyId::from(id)));)*
                rows.into_iter()
            }

            /// What is known of a row of any table.
            pub fn info(&self, row: AnyId) -> &RowInfo {
                $(if let Some(id) = row.typed::<$Row>() {
                    return &self[id].info;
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
    log: &mut ProblemLog,
) -> Option<Row<T>> {
    if let Some(raw) = tree.table(word).get("") {
        return Row::read(word, "", Id::new(0), raw, log);
    }
    let no_file = [Source::from_text("", "")];
    let row = Row::read(word, "", Id::new(0), &RawRow::default(), &mut ProblemLog::new(&no_file));
    if row.is_none() {
        let mend = "`undercroft init --minimal` shows the least that a pack needs";
        log.add_entry(Entry::new(None, format!("the pack has no `[{word}]` table"), mend));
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
        furnishings: Furnishing = "furnishing",
        profiles: Profile = "profile",
        categories: Category = "category",
        items: ItemKind = "item",
        loot: Loot = "loot",
        supplies: Supply = "supply",
        monsters: MonsterKind = "monster",
        hordes: Horde = "horde",
        mutations: Mutation = "mutation",
        runes: Rune = "rune",
        states: State = "state",
        machines: MachineKind = "machine",
        quotas: Quota = "quota",
        locks: LockKind = "lock",
        plots: PlotKind = "plot",
        branches: Branch = "branch",
        depth_rows: DepthRow = "depth",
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
        ProblemLog::new(&self.sources).place(&self.info(row.into()).span)
    }

    /// Every depth of the dungeon.
    pub fn depths(&self) -> RangeInclusive<u8> {
        1..=self.pack.last_depth()
    }

    /// The hordes that a machine may draw for a role.
    pub(crate) fn hordes_with<'a>(
        &'a self,
        role: &Role,
    ) -> impl Iterator<Item = (Id<Horde>, &'a Row<Horde>)> + Clone + use<'a> {
        self.hordes_by_role.get(&*role.role).into_iter().flatten().map(|&id| (id, &self[id]))
    }

    /// Whether every machine of a role takes an item to guard.
    pub(crate) fn role_receives(&self, role: &Role) -> bool {
        self.machines_with(role).all(|(_, machine)| machine.receives.is_some())
    }

    /// Whether any machine is a drawing.
    pub(crate) fn has_drawings(&self) -> bool {
        !self.drawn_roles.is_empty()
    }

    /// Whether any machine of a role is a drawing.
    pub(crate) fn role_has_drawings(&self, role: &Role) -> bool {
        self.drawn_roles.contains(&*role.role)
    }

    /// A spread, and those that follow it.
    pub(crate) fn spread_chain(&self, first: Option<Id<Spread>>) -> impl Iterator<Item = &Spread> {
        let chain = std::iter::successors(first, |&spread| self[spread].then);
        chain.take(Spread::LONGEST_CHAIN + 1).map(|spread| &*self[spread])
    }

    /// The tiles of a [chain](Tables::spread_chain) of spreads.
    pub(crate) fn poured(&self, first: Option<Id<Spread>>) -> impl Iterator<Item = Id<Tile>> {
        self.spread_chain(first).map(|spread| spread.tile)
    }

    /// Whether a machine names a tile that drops someone to the depth below, or a row that does.
    pub(crate) fn names_a_pit(&self, machine: Id<MachineKind>) -> bool {
        let named = stored::closure([machine.into()], |row| self.info(row).uses.iter().copied());
        named
            .iter()
            .filter_map(|row| row.typed::<Tile>())
            .any(|tile| self[tile].traits.contains(Traits::FALLS))
    }

    /// A digest of every row. Comments, spacing and the order of files and rows do not count.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// The machines that may be drawn for a role.
    pub(crate) fn machines_with<'a>(
        &'a self,
        role: &Role,
    ) -> impl Iterator<Item = (Id<MachineKind>, &'a Row<MachineKind>)> + Clone + use<'a> {
        self.machines_by_role.get(&*role.role).into_iter().flatten().map(|&id| (id, &self[id]))
    }

    /// Gives each tile the traits that follow from its fields.
    pub(super) fn imply_traits(&mut self) {
        let traits: Vec<_> = self.tiles.iter().map(|(_, tile)| tile.implied(&self.tiles)).collect();
        for (tile, traits) in self.tiles.rows_mut().zip(traits) {
            tile.traits = traits;
        }
    }

    /// Fills in what rows imply about each other.
    pub(super) fn link_rows(&mut self) {
        self.imply_traits();
        self.link_themes();
        self.repertoires = self.profiles.iter().map(|_| Repertoires::default()).collect();
        for (id, machine) in self.machines.iter() {
            for role in machine.role.split(' ') {
                self.machines_by_role.entry(role.into()).or_default().push(id);
                if machine.map.is_some() {
                    self.drawn_roles.insert(role.into());
                }
            }
        }
        self.link_whole_levels();
        self.read_legends();
        self.size_drawn_levels();
        for (id, horde) in self.hordes.iter() {
            if let Some(role) = &horde.role {
                self.hordes_by_role.entry(role.to_string()).or_default().push(id);
            }
        }
        for (id, item) in self.items.iter() {
            self.categories.row_mut(item.category).items.push(id);
        }
    }
}
