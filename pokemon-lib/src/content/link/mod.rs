//! Linking: the visitor that resolves references, and the compiled tables and map layouts that a game runs on.

pub(super) mod catalogue;
pub(super) mod compiled;
pub(super) mod flags;
pub mod layout;
#[cfg(any(feature = "analysis", feature = "authoring"))]
pub(crate) mod map_scope;
pub(super) mod versions;
pub mod visitor;
