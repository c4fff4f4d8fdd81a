//! Draws the hero's sprite in menus.

use crate::{
    engine::{Direction, Painter, Point, Rect, Style},
    screens::{context::Context, field::map_view::CharacterSprite},
};

/// Draws the hero's down-facing frame from `column` of the sprite sheet, enlarged by the factor `scale`.
pub fn draw_hero(cx: &Context, painter: &mut dyn Painter, centre: Point, column: i32, scale: i32) {
    let sheet = &cx.content[&cx.content.manifest().hero.sprite];
    let source = CharacterSprite::get_frame_rect(sheet, Direction::Down, column);
    painter.image(sheet, source, Rect::centred(centre, source.size() * scale), Style::PLAIN);
}
