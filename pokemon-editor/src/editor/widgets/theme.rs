//! The editor's light and dark colours, its spacing, and the small widgets that every panel shares.

use eframe::egui::{
    Align2, Button, Color32, Context, CornerRadius, FontId, Frame, Rect, Response, RichText, Stroke, TextStyle, Theme,
    Ui, vec2,
};

pub const ACCENT: Color32 = Color32::from_rgb(0x3d, 0x7e, 0xe8);
pub const SUCCESS: Color32 = Color32::from_rgb(0x35, 0xa0, 0x62);
pub const WARNING: Color32 = Color32::from_rgb(0xd9, 0x8c, 0x1a);
pub const ERROR: Color32 = Color32::from_rgb(0xe0, 0x55, 0x55);
/// The height of a button, a field, or a row of a list.
pub const ROW_HEIGHT: f32 = 22.0;

pub fn install(context: &Context) {
    // In order: page, panel, card, button, line, weak text, text.
    let dark = [0x16181d, 0x1e2128, 0x242832, 0x323744, 0x353a47, 0x969eb0, 0xdde1ea];
    let light = [0xffffff, 0xe9ecf1, 0xf0f2f6, 0xd6dbe5, 0xcfd4de, 0x596275, 0x161a22];
    for (theme, colours) in [(Theme::Dark, dark), (Theme::Light, light)] {
        let [page, panel, card, button, line, weak, text] = colours.map(|rgb: u32| {
            let [_, r, g, b] = rgb.to_be_bytes();
            Color32::from_rgb(r, g, b)
        });
        context.style_mut_of(theme, |style| {
            style.text_styles.insert(TextStyle::Heading, FontId::proportional(20.0));
            style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
            style.interaction.selectable_labels = false;
            let spacing = &mut style.spacing;
            spacing.item_spacing = vec2(6.0, 4.0);
            spacing.button_padding = vec2(7.0, 3.0);
            spacing.interact_size.y = ROW_HEIGHT;
            spacing.indent = 14.0;
            spacing.combo_width = 40.0;
            // Keep the scroll bar visible, so that a list that overflows looks scrollable.
            spacing.scroll.floating_allocated_width = 8.0;
            spacing.scroll.dormant_handle_opacity = 0.4;
            let visuals = &mut style.visuals;
            visuals.panel_fill = panel;
            visuals.window_fill = card;
            visuals.extreme_bg_color = page;
            visuals.faint_bg_color = card;
            visuals.weak_text_color = Some(weak);
            visuals.selection.bg_fill = panel.lerp_to_gamma(ACCENT, 0.45);
            visuals.selection.stroke.color = text;
            visuals.window_stroke = Stroke::new(1.0, line);
            visuals.slider_trailing_fill = true;
            visuals.warn_fg_color = if theme == Theme::Dark { WARNING } else { Color32::from_rgb(0x9a, 0x58, 0x00) };
            let widgets = &mut visuals.widgets;
            widgets.noninteractive.bg_stroke.color = line;
            let hovered = button.lerp_to_gamma(ACCENT, 0.25);
            let states = [
                (&mut widgets.noninteractive, panel),
                (&mut widgets.inactive, button),
                (&mut widgets.hovered, hovered),
                (&mut widgets.open, hovered),
                (&mut widgets.active, hovered),
            ];
            for (state, fill) in states {
                state.bg_fill = fill;
                state.weak_bg_fill = fill;
                state.fg_stroke.color = text;
                state.corner_radius = CornerRadius::same(4);
                state.expansion = 0.0;
            }
        });
    }
}

/// Shows the accent-coloured button for a panel's main action.
pub fn show_primary_button(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(RichText::new(text).color(Color32::WHITE)).fill(ACCENT))
}

/// Returns `text` in a warning colour that is legible in both themes.
pub fn make_warning_text(ui: &Ui, text: impl Into<String>) -> RichText {
    RichText::new(text).color(ui.visuals().warn_fg_color)
}

/// Shows a small heading inside a panel.
pub fn show_caption(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).small().weak().extra_letter_spacing(0.8));
}

/// Shows `names` as a row of selectable labels, of which the one at `selected_index` is selected.
pub fn show_selector(ui: &mut Ui, selected_index: &mut usize, names: &[&str]) {
    for (index, name) in names.iter().enumerate() {
        ui.selectable_value(selected_index, index, *name);
    }
}

/// Paints small, weak text that ends `margin` points from the right edge of `row`.
pub fn paint_trailing_text(ui: &Ui, row: Rect, margin: f32, text: impl ToString) {
    let end = row.right_center() - vec2(margin, 0.0);
    let font = FontId::proportional(11.0);
    ui.painter().text(end, Align2::RIGHT_CENTER, text, font, ui.visuals().weak_text_color());
}

/// Shows `contents` in a full-width frame, under `title` unless that is empty.
pub fn show_card(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(ui.visuals().faint_bg_color).stroke(ui.visuals().window_stroke);
    frame.corner_radius(6).inner_margin(10).show(ui, |ui| {
        ui.take_available_width();
        if !title.is_empty() {
            show_caption(ui, title);
        }
        ui.push_id(title, contents);
    });
    ui.add_space(4.0);
}

/// Returns black or white, whichever is legible on `colour`.
pub fn get_contrasting_colour(colour: Color32) -> Color32 {
    if colour.intensity() > 0.6 { Color32::BLACK } else { Color32::WHITE }
}

/// Converts an identifier to a label: `never_misses` and `NeverMisses` both become "Never misses".
pub fn format_label(name: &str) -> String {
    let mut text = String::new();
    for character in name.chars() {
        match character {
            _ if text.is_empty() => text.push(character.to_ascii_uppercase()),
            '_' => text.push(' '),
            'A'..='Z' => text.extend([' ', character.to_ascii_lowercase()]),
            _ => text.push(character),
        }
    }
    let fix_abbreviation = |word| match word {
        "Hp" | "hp" => "HP",
        "Pp" | "pp" => "PP",
        "Ivs" => "IVs",
        "Sp" => "Sp.",
        other => other,
    };
    text.split(' ').map(fix_abbreviation).collect::<Vec<_>>().join(" ")
}
