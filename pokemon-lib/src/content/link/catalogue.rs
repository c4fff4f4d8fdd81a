//! Maps each document kind to its Rust type, and defines how that type is parsed from a file.

use std::sync::Arc;

use serde::{Serialize, de::DeserializeOwned};

use super::visitor::{Visit, Visitor};
use crate::{
    content::{
        diagnostic::{Code, Diagnostic},
        id::{Tag, tag},
        io::files,
        model::{Ability, Item, Manifest, Map, Move, Prop, Script, Species, Terrain, Tileset, Trainer, Type},
        syntax,
    },
    engine::{
        Image,
        audio::{AudioContainer, Sound, SoundSource, notes, score::Score},
        graphics::image::ImageError,
    },
};

/// The value that one file holds. Its default is the placeholder for a missing or broken file.
pub trait DocumentValue: Visit + Clone + Default + Send + Sync + 'static {
    /// The extensions that its files may have, the usual one first.
    const EXTENSIONS: &[&str];

    /// Parses the file at `path`, which is relative to the pack.
    fn parse(path: &str, bytes: &Arc<[u8]>) -> Result<Self, Diagnostic>;

    /// The value as RON. `None` for images and sounds.
    fn to_ron(&self) -> Option<String> {
        None
    }
}

/// A [`DocumentValue`] that is stored as RON.
pub trait RonDocument: Serialize + DeserializeOwned + Visit + Clone + Default + Send + Sync + 'static {}

macro_rules! impl_ron_document {
    ($($type:ty),*) => { $(impl RonDocument for $type {})* };
}

impl_ron_document!(Manifest, Species, Move, Item, Ability, Type, Trainer, Map, Script, Terrain, Prop, Tileset);

impl<T: RonDocument> DocumentValue for T {
    const EXTENSIONS: &[&str] = &["ron"];

    fn parse(_path: &str, bytes: &Arc<[u8]>) -> Result<Self, Diagnostic> {
        syntax::from_ron(&files::decode_text(bytes)?)
    }

    fn to_ron(&self) -> Option<String> {
        Some(syntax::to_ron(self))
    }
}

impl DocumentValue for Image {
    const EXTENSIONS: &[&str] = &["png"];

    fn parse(path: &str, bytes: &Arc<[u8]>) -> Result<Self, Diagnostic> {
        if !bytes.starts_with(b"\x89PNG") {
            return Err(diagnose_wrong_format(bytes, "a PNG"));
        }
        Ok(Self::from_png(path, bytes.clone())?)
    }
}

impl From<ImageError> for Diagnostic {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::TooLarge(..) => Self::new(Code::Limit, error),
            // The decoder rejects extremely wide images before it reports their size.
            ImageError::Unreadable(image::ImageError::Limits(_)) => {
                Self::new(Code::Limit, "the picture is past the limit of 64 million pixels")
            }
            ImageError::Unreadable(_) => Self::new(Code::Unreadable, error),
        }
    }
}

impl DocumentValue for Sound {
    const EXTENSIONS: &[&str] = &["notes", "ogg", "wav", "flac", "mp3"];

    fn parse(path: &str, bytes: &Arc<[u8]>) -> Result<Self, Diagnostic> {
        let source = if files::get_extension(path) == "notes" {
            SoundSource::Notes(parse_notes(&files::decode_text(bytes)?)?)
        } else if AudioContainer::detect(bytes).is_some() {
            SoundSource::Recording(bytes.clone())
        } else {
            return Err(diagnose_wrong_format(bytes, "an OGG, WAV, FLAC or MP3 file"));
        };
        Ok(Self { name: path.into(), source })
    }
}

#[cfg(feature = "audio")]
impl From<crate::engine::audio::recording::RecordingError> for Diagnostic {
    fn from(error: crate::engine::audio::recording::RecordingError) -> Self {
        Self::new(Code::Unreadable, format!("the recording is damaged or unsupported: {error}"))
    }
}

/// Parses note text. An error is reported on its line.
pub fn parse_notes(text: &str) -> Result<Arc<Score>, Diagnostic> {
    let score =
        notes::parse(text).map_err(|error| Diagnostic::new(Code::Syntax, error.message).with_line(text, error.line));
    score.map(Arc::new)
}

/// The diagnostic for an image or a recording whose `bytes` are not in the `expected` format.
fn diagnose_wrong_format(bytes: &[u8], expected: &str) -> Diagnostic {
    let create_diagnostic = |cause: &str| Diagnostic::new(Code::Unreadable, format!("not {expected}{cause}"));
    match image::guess_format(bytes) {
        _ if bytes.is_empty() => create_diagnostic(": the file is empty"),
        _ if bytes.starts_with(b"version https://git-lfs") => create_diagnostic(", but a Git LFS pointer")
            .with_help("run `git lfs pull`; on GitHub Actions, give the checkout step `lfs: true`"),
        Ok(format) => create_diagnostic(&format!(", but {}", format.to_mime_type()))
            .with_help("export it again, rather than rename it"),
        Err(_) => create_diagnostic(""),
    }
}

impl Visit for Image {
    fn visit(&mut self, _visitor: &mut Visitor) {}
}

impl Visit for Sound {
    fn visit(&mut self, _visitor: &mut Visitor) {}
}

/// Selects the collection type that holds all values of one kind: a document map or a compiled table.
pub trait CollectionFamily {
    type Of<K: DocumentKind>: Default + Clone;
}

/// A kind's tag, with its value type and the accessors for its collection in a `PerKind`.
pub trait DocumentKind: Tag {
    type Value: DocumentValue;

    #[doc(hidden)]
    fn select<F: CollectionFamily>(collections: &PerKind<F>) -> &F::Of<Self>;

    #[doc(hidden)]
    fn select_mut<F: CollectionFamily>(collections: &mut PerKind<F>) -> &mut F::Of<Self>;
}

macro_rules! catalogue {
    ($($field:ident $kind:ident $type:ty,)*) => {
        /// One collection for each kind.
        #[derive(Clone, Default)]
        pub struct PerKind<F: CollectionFamily> {
            $($field: F::Of<tag::$kind>,)*
        }

        $(impl DocumentKind for tag::$kind {
            type Value = $type;

            #[inline]
            fn select<F: CollectionFamily>(collections: &PerKind<F>) -> &F::Of<Self> {
                &collections.$field
            }

            fn select_mut<F: CollectionFamily>(collections: &mut PerKind<F>) -> &mut F::Of<Self> {
                &mut collections.$field
            }
        })*

        /// Runs `body` once for each kind, with `K` as that kind's tag.
        macro_rules! each_kind {
            ($K:ident => $body:expr) => {{
                $({
                    type $K = $crate::content::id::tag::$kind;
                    $body;
                })*
            }};
        }
        pub(crate) use each_kind;
    };
}

catalogue! {
    species Species Species,
    moves Move Move,
    items Item Item,
    abilities Ability Ability,
    types Type Type,
    trainers Trainer Trainer,
    maps Map Map,
    scripts Script Script,
    terrains Terrain Terrain,
    props Prop Prop,
    tilesets Tileset Tileset,
    images Image Image,
    music Music Sound,
    sounds Sound Sound,
}
