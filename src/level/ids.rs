//! Ids of the things on a level. Each kind has a type of its own, and indexes only its own list:
//! `level.items[item_id]`.

use super::{Item, Machine, Monster, Wire};

/// Defines a type of id; after `in`, the element of the list that it is a place in.
macro_rules! id_type {
    ($(#[$doc:meta])* $Id:ident $(in $Element:ty)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(transparent)]
        pub struct $Id(pub usize);

        impl From<usize> for $Id {
            fn from(number: usize) -> $Id {
                $Id(number)
            }
        }

        impl std::fmt::Display for $Id {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }

        $(
            impl $crate::level::HasId for $Element {
                type Id = $Id;
            }

            impl std::ops::Index<$Id> for Vec<$Element> {
                type Output = $Element;
                fn index(&self, id: $Id) -> &$Element {
                    &self[id.0]
                }
            }

            impl std::ops::IndexMut<$Id> for Vec<$Element> {
                fn index_mut(&mut self, id: $Id) -> &mut $Element {
                    &mut self[id.0]
                }
            }
        )?
    };
}
pub(crate) use id_type;

id_type! {
    /// A place in [`Level::items`](super::Level::items).
    ItemId in Item
}
id_type! {
    /// A place in [`Level::monsters`](super::Level::monsters).
    MonsterId in Monster
}
id_type! {
    /// A place in [`Level::machines`](super::Level::machines).
    MachineId in Machine
}
id_type! {
    /// A place in [`Level::wires`](super::Level::wires).
    WireId in Wire
}
id_type! {
    /// A zone of a level: 0 for the start, and then in the order that they are opened.
    ZoneId
}
id_type! {
    /// One group of monsters on a level, in the order that they were placed.
    HordeId
}

/// Something whose id is its place in a list.
pub trait HasId {
    /// The type of that id.
    type Id: Copy + From<usize>;
}

/// The ids of a whole list, such as a level's items.
pub trait WithIds<T: HasId> {
    /// Each element, with its id.
    fn with_ids<'a>(&'a self) -> impl DoubleEndedIterator<Item = (T::Id, &'a T)> + Clone
    where
        T: 'a;

    /// The id of the first element that passes a test.
    fn find_id(&self, test: impl FnMut(&T) -> bool) -> Option<T::Id>;

    /// The id that one more element would have.
    fn next_id(&self) -> T::Id;
}

impl<T: HasId> WithIds<T> for Vec<T> {
    fn with_ids<'a>(&'a self) -> impl DoubleEndedIterator<Item = (T::Id, &'a T)> + Clone
    where
        T: 'a,
    {
        self.iter().enumerate().map(|(place, element)| (place.into(), element))
    }

    fn find_id(&self, test: impl FnMut(&T) -> bool) -> Option<T::Id> {
        self.iter().position(test).map(T::Id::from)
    }

    fn next_id(&self) -> T::Id {
        self.len().into()
    }
}
