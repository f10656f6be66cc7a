//! One cell: its tiles, what laid them, and what laying more does to it.

use crate::content::{
    AnyId, Autogenerator, Content, Furnishing, Id, Lake, Layer, MachineKind, PlotKind, Room, Tile,
    Traits,
};

/// One cell: a tile in each layer that has one.
#[derive(Clone, Copy, Debug)]
#[repr(align(8))]
pub struct Cell {
    pub(super) layers: Layers,
    pub(super) traits: Traits,
    pub(super) origin: Origin,
}

/// A tile, or none, for each layer: sixteen bits each, so that two cells compare at one go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Layers(u64);

impl Layers {
    pub(super) fn of(tile: Id<Tile>, layer: Layer) -> Layers {
        Layers((tile.index() as u64 + 1) << (16 * layer as u32))
    }

    #[inline]
    fn tile(self, layer: Layer) -> Option<Id<Tile>> {
        usize::from((self.0 >> (16 * layer as u32)) as u16).checked_sub(1).map(Id::new)
    }

    #[inline]
    fn tiles(self) -> impl DoubleEndedIterator<Item = Id<Tile>> {
        Layer::ALL.into_iter().filter_map(move |layer| self.tile(layer))
    }
}

/// The stage, and the row if there is one, that last changed a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Nothing has.
    Rock,
    /// A room, its hallway or its doorway.
    Room(Id<Room>),
    /// The BSP or growth layout, the joining of mirrored halves, or the outside.
    Building,
    /// A gate, a switch or a window of the scenario.
    Scenario,
    /// A tunnel of a written plot, or a wall that keeps its places apart.
    Plot(Id<PlotKind>),
    /// An opening that makes a loop.
    Loop,
    /// A door, secret or not.
    Door,
    /// A lake, or its wreath.
    Lake(Id<Lake>),
    /// The clean-up.
    CleanUp,
    /// A bridge over a lake.
    Bridge(Id<Lake>),
    /// Stairs, or the passage to them.
    Stairs,
    /// What a room was furnished with.
    Furnishing(Id<Furnishing>),
    /// An autogenerator.
    Autogenerator(Id<Autogenerator>),
    /// A machine.
    Machine(Id<MachineKind>),
    /// Something that happened in the game, a stage of your own, or a file that the level was read from.
    Play,
}

impl Origin {
    /// The row that it names.
    pub fn row(self) -> Option<AnyId> {
        match self {
            Origin::Room(row) => Some(row.into()),
            Origin::Lake(row) | Origin::Bridge(row) => Some(row.into()),
            Origin::Autogenerator(row) => Some(row.into()),
            Origin::Furnishing(row) => Some(row.into()),
            Origin::Machine(row) => Some(row.into()),
            Origin::Plot(row) => Some(row.into()),
            Origin::Rock
            | Origin::Building
            | Origin::Scenario
            | Origin::Loop
            | Origin::Door
            | Origin::CleanUp
            | Origin::Stairs
            | Origin::Play => None,
        }
    }
}

/// Cells with the same tiles are equal, whatever laid them.
impl PartialEq for Cell {
    #[inline]
    fn eq(&self, other: &Cell) -> bool {
        self.layers == other.layers
    }
}

impl Cell {
    /// A cell of some tiles, lowest first.
    pub(crate) fn of(content: &Content, tiles: &[Id<Tile>]) -> Cell {
        Stroke::new(content, tiles, Origin::Play).over(Layers::default(), content)
    }

    /// The tile in one layer. Every cell has ground.
    #[inline]
    pub fn tile(&self, layer: Layer) -> Option<Id<Tile>> {
        self.layers.tile(layer)
    }

    /// Its tiles, lowest first.
    pub fn tiles(&self) -> impl DoubleEndedIterator<Item = Id<Tile>> + use<> {
        self.layers.tiles()
    }

    /// Its uppermost tile.
    pub fn top(&self) -> Id<Tile> {
        self.tiles().next_back().expect("every cell has ground")
    }

    /// The traits of all its tiles.
    #[inline]
    pub fn traits(&self) -> Traits {
        self.traits
    }

    /// What last changed it.
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// The cell once a tile is laid on it, as by [`Terrain::put`](super::Terrain::put).
    pub(crate) fn with(self, content: &Content, tile: Id<Tile>) -> Cell {
        Stroke::new(content, &[tile], Origin::Play).over(self.layers, content)
    }

    /// The cell without one of its upper layers.
    pub(crate) fn without(self, content: &Content, layer: Layer) -> Cell {
        let stroke = Stroke {
            kept: !(0xffff << (16 * layer as u32)),
            laid: Layers(0),
            origin: Origin::Play,
        };
        stroke.over(self.layers, content)
    }
}

/// What a write does to any cell.
pub(super) struct Stroke {
    /// The bits of the layers that stay.
    pub(super) kept: u64,
    pub(super) laid: Layers,
    pub(super) origin: Origin,
}

impl Stroke {
    pub(super) fn new(content: &Content, tiles: &[Id<Tile>], origin: Origin) -> Stroke {
        let mut stroke = Stroke { kept: u64::MAX, laid: Layers::default(), origin };
        for &tile in tiles {
            let layer = content[tile].layer;
            let kept = match layer {
                Layer::Gas => u64::MAX >> 16,
                _ => !(u64::MAX >> 16 & u64::MAX << (16 * layer as u32)),
            };
            stroke.kept &= kept;
            stroke.laid = Layers(stroke.laid.0 & kept | Layers::of(tile, layer).0);
        }
        stroke
    }

    pub(super) fn over(&self, old: Layers, content: &Content) -> Cell {
        let layers = Layers(old.0 & self.kept | self.laid.0);
        let traits = layers.tiles().map(|tile| content[tile].traits).collect();
        Cell { layers, traits, origin: self.origin }
    }
}
