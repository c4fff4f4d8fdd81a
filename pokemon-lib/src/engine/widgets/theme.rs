//! The colours and text styles that widgets share.

use crate::engine::{
    graphics::colour::Colour,
    text::font::{Font, TextStyle},
};

/// The colour of ordinary text.
pub const FOREGROUND: Colour = Colour::hex(0x30304a);
/// The fill of panels.
pub const BACKGROUND: Colour = Colour::hex(0xf8f8f0);
/// The frame of panels.
pub const BORDER: Colour = Colour::hex(0x98a8c8);
/// A dark blue accent.
pub const NAVY: Colour = Colour::hex(0x484e78);
/// The colour of secondary text.
pub const GREY: Colour = Colour::hex(0x68687e);
/// The accent for errors and losses.
pub const RED: Colour = Colour::hex(0xd03840);
/// The accent for gains.
pub const GREEN: Colour = Colour::hex(0x28884c);
/// The frame of a selected panel.
pub const GOLD: Colour = Colour::hex(0xf0b830);
/// A light blue accent.
pub const BLUE: Colour = Colour::hex(0x4890e8);
/// The fill of a selected panel.
pub const HIGHLIGHT: Colour = Colour::hex(0xfcf0bc);

/// The style of ordinary text.
pub const TEXT: TextStyle =
    TextStyle { font: Font::Regular, colour: FOREGROUND, shadow: Some(FOREGROUND.with_alpha(36)) };
/// The style of names and headings.
pub const BOLD: TextStyle = TEXT.with_font(Font::Bold);
/// The style of secondary text.
pub const MUTED: TextStyle = TEXT.with_colour(GREY).without_shadow();
/// The style of small labels.
pub const SMALL: TextStyle = TEXT.with_font(Font::Small).without_shadow();
/// The text style for dark backgrounds.
pub const LIGHT: TextStyle = TextStyle { font: Font::Regular, colour: BACKGROUND, shadow: Some(FOREGROUND) };
