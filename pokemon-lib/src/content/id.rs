//! Identifiers: text names in files and saves, and typed indices at run time.

use std::{cmp::Ordering, fmt, hash::Hash, marker::PhantomData, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A text id, such as a species' file name without its extension.
pub type Name = Arc<str>;

/// A marker type that ties an [`Id`] or a [`Ref`] to one [`Kind`].
pub trait Tag: Copy + Default + Ord + Hash + fmt::Debug + Send + Sync + 'static {
    const KIND: Kind;
}

macro_rules! kinds {
    ($($kind:ident $id:ident $reference:ident $directory:literal $noun:literal,)*) => {
        /// A kind of document. Each document is one file of a pack.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Kind { $($kind,)* }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$kind,)*];

            /// The directory of a pack that holds this kind.
            pub const fn directory(self) -> &'static str {
                match self { $(Self::$kind => $directory,)* }
            }

            pub const fn noun(self) -> &'static str {
                match self { $(Self::$kind => $noun,)* }
            }
        }

        /// A set of ids within which each is unique: those of one [`Kind`], the flags, or the counters.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Namespace { $($kind,)* Flag, Counter }

        impl Namespace {
            pub const ALL: &[Self] = &[$(Self::$kind,)* Self::Flag, Self::Counter];

            /// The kind of document whose ids these are. `None` for flags and counters.
            pub const fn kind(self) -> Option<Kind> {
                match self {
                    $(Self::$kind => Some(Kind::$kind),)*
                    Self::Flag | Self::Counter => None,
                }
            }

            pub const fn noun(self) -> &'static str {
                match self {
                    $(Self::$kind => $noun,)*
                    Self::Flag => "flag",
                    Self::Counter => "counter",
                }
            }
        }

        impl From<Kind> for Namespace {
            fn from(kind: Kind) -> Self {
                match kind { $(Kind::$kind => Self::$kind,)* }
            }
        }

        /// One marker type for each [`Kind`].
        pub mod tag {
            $(
                #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
                pub struct $kind;

                impl super::Tag for $kind {
                    const KIND: super::Kind = super::Kind::$kind;
                }
            )*
        }

        $(
            pub type $id = Id<tag::$kind>;
            pub type $reference = Ref<tag::$kind>;
        )*
    };
}

kinds! {
    Species SpeciesId SpeciesRef "species" "species",
    Move MoveId MoveRef "moves" "move",
    Item ItemId ItemRef "items" "item",
    Ability AbilityId AbilityRef "abilities" "ability",
    Type TypeId TypeRef "types" "type",
    Trainer TrainerId TrainerRef "trainers" "trainer",
    Map MapId MapRef "maps" "map",
    Script ScriptId ScriptRef "scripts" "script",
    Terrain TerrainId TerrainRef "terrains" "terrain",
    Prop PropId PropRef "props" "prop",
    Tileset TilesetId TilesetRef "tilesets" "tileset",
    Image ImageId ImageRef "art" "image",
    Music MusicId MusicRef "music" "music",
    Sound SoundId SoundRef "sounds" "sound",
}

impl Namespace {
    /// The namespaces whose ids a save can hold.
    pub const SAVED: [Self; 7] =
        [Self::Species, Self::Move, Self::Item, Self::Trainer, Self::Map, Self::Flag, Self::Counter];
}

/// An index into compiled content. It stays valid while the content is edited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id<T>(pub(super) u16, PhantomData<T>);

impl<T: Tag> Id<T> {
    /// The id of an absent or missing document. It indexes the placeholder.
    pub const NONE: Self = Self::new(0);

    pub(super) const fn new(index: u16) -> Self {
        Self(index, PhantomData)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn is_none(self) -> bool {
        self.0 == 0
    }

    /// `None` if this is [`Id::NONE`].
    pub const fn to_option(self) -> Option<Self> {
        if self.is_none() { None } else { Some(self) }
    }
}

/// A name as written, with the [`Id`] that linking found for it. It is stored and compared by name alone.
///
/// A name that is not in the pack links to [`Id::NONE`] and is kept, so nothing is lost while content is missing.
#[derive(Clone, Default)]
pub struct Ref<T> {
    pub(super) name: Name,
    pub(super) id: Id<T>,
}

impl<T: Tag> Ref<T> {
    /// A reference that is not linked yet.
    pub fn new(name: impl Into<Name>) -> Self {
        Self { name: name.into(), id: Id::NONE }
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    pub fn id(&self) -> Id<T> {
        self.id
    }
}

/// The id of `reference`, or [`Id::NONE`] if it is `None`.
pub fn get_id_or_none<T: Tag>(reference: &Option<Ref<T>>) -> Id<T> {
    reference.as_ref().map_or(Id::NONE, Ref::id)
}

impl<T> PartialEq for Ref<T> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl<T> Eq for Ref<T> {}

impl<T> PartialOrd for Ref<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Ref<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name.cmp(&other.name)
    }
}

impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.name.fmt(formatter)
    }
}

impl<T> Serialize for Ref<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name.serialize(serializer)
    }
}

impl<'de, T: Tag> Deserialize<'de> for Ref<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Name::deserialize(deserializer).map(Self::new)
    }
}
