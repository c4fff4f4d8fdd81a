//! A monster-catching RPG as an embeddable struct.
//!
//! A [`Game`] has no window, sound device, clock or disk. Its host gives it an [`Input`] sixty times a second, draws
//! it through a [`Painter`], and plays the cues that it returns.
//!
//! ```
//! use pokemon_lib::{Button, Content, Game, Pack, Session};
//!
//! let pack = Pack::from_files(pokemon_content::pack("classic").unwrap());
//! let mut session = Session::in_memory(Game::new(Content::compile(&pack), 7));
//! session.tap(Button::Confirm); // New game
//! session.wait(120);
//!
//! assert_eq!(session.game.observe().screens, ["field", "dialogue"]);
//! assert_eq!(session.screenshot().bitmap().dimensions(), (384, 216));
//! ```
//!
//! The crate root has what a host needs. [`engine`], [`save`] and [`screens`] have the further types that an
//! implementation of [`Painter`], [`SaveStore`] or [`State`] names. Items that this reference omits serve the editor and
//! the command-line tool, and can change in any release.

#![deny(missing_docs)]

#[cfg(feature = "analysis")]
pub mod analysis;
#[cfg(feature = "authoring")]
#[doc(hidden)]
pub mod authoring;
pub mod content;
pub mod engine;
#[cfg(all(feature = "analysis", feature = "authoring"))]
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod rules;
mod runtime;
pub mod save;
pub mod screens;

pub use content::{Content, Diagnostic, Pack};
pub use engine::{
    Button, Buttons, Canvas, Colour, Controls, Image, Pacer, Painter, Point, Rect, Style,
    audio::{Cue, synth::Synth},
    stack::State,
};
pub use rules::Progress;
pub use runtime::{
    game::{Game, Input, Observation, PartyMember},
    keyboard::Keyboard,
    replay::{self, Replay},
    session::Session,
    timeline::Timeline,
};
pub use save::{MemorySaves, SaveFile, SaveFolder, SaveStore};
pub use screens::{Effects, Play};

/// Runs the manual's code samples as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../docs/embedding.md")]
    mod embedding {}
    #[doc = include_str!("../../docs/playtesting.md")]
    mod playtesting {}
    #[doc = include_str!("../../docs/proof.md")]
    mod proof {}
}
