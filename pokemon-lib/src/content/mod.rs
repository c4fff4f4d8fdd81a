//! A game's data: the documents that designers write, and the compiled tables that a game runs on.
//!
//! Files are read into a [`Pack`] of documents. [`check_references`] lists the pack's diagnostics, and
//! [`Content::compile`] links it for play. Neither fails: a broken or missing document compiles to a placeholder.

pub(crate) mod check;
mod code;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod id;
#[doc(hidden)]
pub mod io;
#[doc(hidden)]
pub mod link;
#[doc(hidden)]
pub mod locale;
mod migrate;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod syntax;

pub use check::check_references;
pub use diagnostic::{Code, Diagnostic, Severity};
#[doc(hidden)]
pub use id::*;
pub use io::pack::{OpenError, Pack};
pub use link::compiled::Content;
#[doc(hidden)]
pub use locale::text::Text;
#[doc(hidden)]
pub use migrate::Migration;
#[doc(hidden)]
pub use {
    io::pack::{Document, DocumentMap, MANIFEST_PATH},
    link::{
        catalogue::{DocumentKind, DocumentValue, parse_notes},
        compiled::Table,
    },
};

pub(crate) use io::pack::normalize_name;
#[cfg(any(feature = "analysis", feature = "authoring"))]
pub(crate) use link::catalogue::each_kind;
#[cfg(feature = "authoring")]
pub(crate) use {io::pack::diff_documents, migrate::SourceFile, migrate::migrate};
