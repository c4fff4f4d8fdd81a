//! Thumbnails and display names, which represent a document wherever it is referred to, instead of its id.

use eframe::egui::{
    self, Align2, Color32, FontId, Response, Sense, TextWrapMode, Ui, Vec2, WidgetInfo, WidgetText, accesskit::Role,
    vec2,
};
use pokemon_lib::{
    content::{Content, ImageId, Kind, PropId, TypeId, get_id_or_none, model::TILE_SIZE, tag},
    engine::{Direction, Image, Painter, Point, Rect, Style},
    screens::field::map_view::CharacterSprite,
};

use super::{icon::Icon, theme, theme::ROW_HEIGHT};
use crate::{
    editor::state::{action::Page, panel_context::PanelContext},
    player::painter::{EguiPainter, to_color32},
};

/// Returns the name that players see for the document, or its id `name` if it has none.
pub fn get_display_name<'a>(content: &'a Content, kind: Kind, name: &'a str) -> &'a str {
    macro_rules! find_name_in {
        ($($kind:ident)*) => {
            match kind {
                $(Kind::$kind => content.find_id::<tag::$kind>(name).map(|id| content[id].name.as_str()),)*
                _ => None,
            }
        };
    }
    find_name_in!(Species Move Item Ability Type Trainer).filter(|title| !["", "???"].contains(title)).unwrap_or(name)
}

/// Whether every word of `search` occurs in the document's id or display name, ignoring case.
pub fn matches_search(content: &Content, kind: Kind, name: &str, search: &str) -> bool {
    let text = format!("{name} {}", get_display_name(content, kind, name)).to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

/// Returns the image, and the region of it, that serves as the document's thumbnail.
pub fn find_thumbnail<'a>(content: &'a Content, kind: Kind, name: &str) -> Option<(&'a Image, Rect)> {
    let first_frame =
        |art: ImageId, frames: u8| art.to_option().map(|art| (&content[art], content[art].frame(0, frames.into())));
    let prop = |prop: PropId| first_frame(content[prop].art, content[prop].frames);
    match kind {
        Kind::Species => first_frame(content[content.find_id::<tag::Species>(name)?].looks.icon, 1),
        Kind::Item => first_frame(content[content.find_id::<tag::Item>(name)?].icon, 1),
        Kind::Trainer => first_frame(content[content.find_id::<tag::Trainer>(name)?].sprite.id(), 1),
        Kind::Tileset => first_frame(content[content.find_id::<tag::Tileset>(name)?].art.id(), 1),
        Kind::Prop => prop(content.find_id(name)?),
        Kind::Image if name.starts_with("people/") => {
            content.find_image(name).map(|sheet| (sheet, CharacterSprite::get_frame_rect(sheet, Direction::Down, 0)))
        }
        Kind::Image => first_frame(content.find_id(name)?, 1),
        Kind::Terrain => {
            let terrain = &content[content.find_id::<tag::Terrain>(name)?];
            let region = if terrain.edges {
                Rect::new(0, TILE_SIZE, 2 * TILE_SIZE, 2 * TILE_SIZE)
            } else {
                Rect::new(0, 0, TILE_SIZE, TILE_SIZE)
            };
            let first_prop = terrain.props.first().and_then(|first_prop| prop(first_prop.id()));
            first_prop.or_else(|| Some((&content[terrain.art.to_option()?], region)))
        }
        _ => None,
    }
}

/// Draws `region` of `image` as large as fits in `rect`. A scale above 1 is rounded down to an integer.
pub fn paint_image(painter: &egui::Painter, panel: &mut PanelContext, image: &Image, region: Rect, rect: egui::Rect) {
    let size = vec2(region.w as f32, region.h as f32).max(Vec2::splat(1.0));
    let max_scale = (rect.size() / size).min_elem();
    let scale = if max_scale > 1.0 { max_scale.floor() } else { max_scale };
    let mut painter = EguiPainter::new(painter, panel.textures, (rect.center() - size * scale / 2.0).round(), scale);
    painter.image(image, region, Rect::at(Point::ZERO, region.size()), Style::PLAIN);
}

/// Draws the document's thumbnail, or its type's colour, or else the icon of its kind.
pub fn paint_thumbnail(ui: &Ui, panel: &mut PanelContext, kind: Kind, name: &str, rect: egui::Rect) {
    let content = panel.content;
    let type_id = match kind {
        Kind::Type => content.find_id::<tag::Type>(name),
        Kind::Move => content.find_id::<tag::Move>(name).and_then(|id| get_id_or_none(&content[id].kind).to_option()),
        _ => None,
    };
    match (find_thumbnail(content, kind, name), type_id) {
        (Some((image, region)), _) => paint_image(ui.painter(), panel, image, region, rect),
        (_, Some(type_id)) => drop(ui.painter().circle_filled(rect.center(), 5.0, to_color32(content[type_id].colour))),
        _ => Icon::for_kind(kind).paint(ui.painter(), rect, ui.visuals().weak_text_color()),
    }
}

/// The layout of an item that has a thumbnail and a label.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemStyle {
    /// A button as wide as its text.
    Chip,
    /// A full-width list row, and whether it is selected.
    Row(bool),
}

/// Shows a clickable line of text. Returns its response and the square on its left that is reserved for a thumbnail.
pub fn show_item(ui: &mut Ui, text: impl Into<WidgetText>, style: ItemStyle) -> (Response, egui::Rect) {
    let max_width = if style == ItemStyle::Chip { 190.0 } else { ui.available_width() };
    let galley = text.into().into_galley(
        ui,
        Some(TextWrapMode::Truncate),
        max_width - ROW_HEIGHT - 12.0,
        egui::TextStyle::Button,
    );
    let width = if style == ItemStyle::Chip { galley.size().x + ROW_HEIGHT + 12.0 } else { max_width };
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), galley.text()));
    let visuals = ui.style().interact_selectable(&response, style == ItemStyle::Row(true));
    if style != ItemStyle::Row(false) || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, visuals.corner_radius, visuals.weak_bg_fill);
    }
    ui.painter().galley(
        rect.left_center() + vec2(ROW_HEIGHT + 5.0, -galley.size().y / 2.0),
        galley,
        visuals.text_color(),
    );
    (response, egui::Rect::from_min_size(rect.min + vec2(2.0, 0.0), Vec2::splat(ROW_HEIGHT)))
}

/// Shows a document's thumbnail and display name, in red if the pack has no such document.
pub fn show_document_item(ui: &mut Ui, panel: &mut PanelContext, kind: Kind, name: &str, style: ItemStyle) -> Response {
    let text =
        egui::RichText::new(if name.is_empty() { "choose…" } else { get_display_name(panel.content, kind, name) });
    let (response, rect) =
        show_item(ui, if panel.pack.contains(kind, name) { text } else { text.color(theme::ERROR) }, style);
    if ui.is_rect_visible(rect) {
        paint_thumbnail(ui, panel, kind, name, rect);
    }
    response
}

/// Shows a document's thumbnail and display name as a button that opens it.
pub fn show_document_link(ui: &mut Ui, panel: &mut PanelContext, kind: Kind, name: &str) {
    if show_document_item(ui, panel, kind, name, ItemStyle::Chip).clicked() {
        panel.open_document(kind, name);
    }
}

/// Shows a type's name, followed by `suffix`, on the type's colour.
pub fn show_type_badge(ui: &mut Ui, content: &Content, type_id: TypeId, suffix: &str) {
    let (text, colour) = (format!("{}{suffix}", content[type_id].name), to_color32(content[type_id].colour));
    let font = FontId::proportional(12.0);
    let text_colour: Color32 = theme::get_contrasting_colour(colour);
    let width = ui.painter().layout_no_wrap(text.clone(), font.clone(), text_colour).size().x + 14.0;
    let (rect, response) = ui.allocate_exact_size(vec2(width, 18.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
    ui.painter().rect_filled(rect, 9, colour);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, font, text_colour);
}

/// Shows a page's thumbnail or icon, and its title.
pub fn show_page_item(ui: &mut Ui, panel: &mut PanelContext, page: &Page, style: ItemStyle) -> Response {
    let icon = match page {
        Page::Document(kind, name) => return show_document_item(ui, panel, *kind, name, style),
        Page::Settings => Icon::SLIDERS,
        Page::World => Icon::WORLD,
        Page::SpeciesTable => Icon::LIST,
        Page::TypeChart => Icon::GRID,
        Page::BalanceLab => Icon::FLASK,
        Page::Saves => Icon::DISK,
    };
    let (response, rect) = show_item(ui, page.title(), style);
    icon.paint(ui.painter(), rect, theme::ACCENT);
    response
}
