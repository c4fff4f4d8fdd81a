//! The type chart as a grid: attackers down the side, defenders along the top.

use eframe::egui::{Button, Color32, Grid, RichText, ScrollArea, Ui, vec2};
use pokemon_lib::content::{Kind, Ref, TypeId, tag};

use crate::{
    editor::{
        state::panel_context::PanelContext,
        widgets::{theme, thumbnail},
    },
    player::painter::to_color32,
};

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    let content = panel.content;
    let types = content.ids::<tag::Type>();
    ui.heading("Type chart");
    ui.weak(match types.is_empty() {
        true => "This pack has no types. Add one with the + beside Types.",
        false => "A row attacks a column. Click a cell to go round: normal, double, half, none.",
    });
    ui.add_space(6.0);
    ui.spacing_mut().button_padding.x = 2.0;
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        Grid::new("chart").spacing([3.0, 3.0]).min_col_width(0.0).show(ui, |ui| {
            ui.label("");
            for &defender in types {
                let short_name = String::from_iter(content[defender].name.chars().take(6));
                let colour = to_color32(content[defender].colour);
                let heading =
                    Button::new(RichText::new(short_name).small().color(theme::get_contrasting_colour(colour)))
                        .fill(colour);
                let heading = ui.add(heading.min_size(vec2(44.0, 24.0))).accessible_name(&content[defender].name);
                if heading.on_hover_text(&content[defender].name).clicked() {
                    panel.open_document(Kind::Type, content.get_reference(defender).name());
                }
            }
            ui.end_row();
            for &attacker in types {
                thumbnail::show_type_badge(ui, content, attacker, "");
                for &defender in types {
                    show_cell(ui, panel, attacker, defender);
                }
                ui.end_row();
            }
        });
    });
}

fn show_cell(ui: &mut Ui, panel: &mut PanelContext, attacker: TypeId, defender: TypeId) {
    let content = panel.content;
    // `next_list_index` selects the entry of `lists` to which a click moves the defender; 3 is none of them.
    let (text, fill, next_list_index) = match content[attacker].get_effectiveness([defender, TypeId::NONE]) {
        4 => ("", ui.visuals().panel_fill, 0),
        8 => ("2", theme::SUCCESS, 1),
        2 => ("½", theme::ERROR, 2),
        _ => ("0", Color32::from_gray(90), 3),
    };
    let name = format!("{} against {}", content[attacker].name, content[defender].name);
    let button = Button::new(RichText::new(text).color(Color32::WHITE)).fill(fill).min_size(vec2(44.0, 28.0));
    if ui.add(button).accessible_name(&name).on_hover_text(name).clicked() {
        panel.edit_document::<tag::Type>("Edit", content.get_reference(attacker).name(), |attacker_type, _| {
            let defender = Ref::new(content.get_reference(defender).name().clone());
            let lists = [
                &mut attacker_type.strong_against,
                &mut attacker_type.weak_against,
                &mut attacker_type.useless_against,
            ];
            for (index, list) in lists.into_iter().enumerate() {
                list.retain(|other| *other != defender);
                list.extend((index == next_list_index).then(|| defender.clone()));
            }
        });
    }
}
