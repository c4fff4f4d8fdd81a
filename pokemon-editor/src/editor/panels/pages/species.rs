//! The species page: art, stats, types, learnset and evolutions.

use eframe::egui::{Grid, RichText, Slider, SliderClamping, Ui};
use pokemon_lib::{
    analysis::simulation::create_typical_creature,
    authoring::edit::save_repair::list_evolution_ancestry,
    content::{
        Kind, Name, Ref, SpeciesId, TypeId,
        model::{CreatureSpec, Formula, MAX_LEVEL, OpponentSpec, Species},
        tag,
    },
    rules::creature::formulas::NEUTRAL_EFFECTIVENESS,
};

use super::{assets, balance::BalanceView};
use crate::editor::{
    forms::{Form, edit_in_range, edit_list, edit_multiline_text, edit_number, show_fields, show_labelled},
    state::{action::Action, panel_context::PanelContext},
    widgets::{theme, thumbnail},
};

/// Below this width, in points, the cards are in one column.
const MIN_TWO_COLUMN_WIDTH: f32 = 640.0;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, name: &Name, balance: &mut BalanceView) {
    let Some(id) = panel.content.find_id::<tag::Species>(name) else { return };
    let state_id = eframe::egui::Id::unique("level of comparison");
    let default_level = if panel.content.formulas().stats == Formula::Classic { 5 } else { 20 };
    let mut level = ui.data(|data| data.get_temp(state_id)).unwrap_or(default_level);
    panel.edit_document::<tag::Species>("Edit", name, |species, panel| {
        let column_count = if ui.available_width() < MIN_TWO_COLUMN_WIDTH { 1 } else { 2 };
        ui.columns(column_count, |columns| {
            columns[0].vertical(|ui| {
                let image_slots =
                    ["Front", "Back", "Icon"].map(|side| (side, format!("creatures/{name}-{}", side.to_lowercase())));
                assets::show_image_slots(ui, panel, &image_slots, 88.0);
                theme::show_card(ui, "About", |ui| show_general_fields(ui, panel, species));
                theme::show_card(ui, "Evolution", |ui| show_evolutions(ui, panel, species, id));
            });
            columns[column_count - 1].vertical(|ui| {
                theme::show_card(ui, "Stats", |ui| show_stats(ui, panel, species, id, &mut level));
                theme::show_card(ui, "Balance", |ui| balance.show_species(ui, panel, id, level));
                theme::show_card(ui, "Types", |ui| show_types(ui, panel, species, id));
                theme::show_card(ui, "Learnset", |ui| {
                    panel.with_path_segment("learnset", |panel, _| {
                        ui.name_inputs("Lesson", |ui| species.learnset.show_form(ui, panel));
                    });
                });
            });
        });
    });
    ui.data_mut(|data| data.insert_temp(state_id, level));
}

fn show_general_fields(ui: &mut Ui, panel: &mut PanelContext, species: &mut Species) {
    show_fields! { ui, panel, species;
        name,
        number: "Its place in the creature index",
        description => edit_multiline_text,
        ability,
        catch_rate: "From 1, the hardest, to 255" => edit_in_range(1..=255),
        experience: "What beating one is worth",
        curve: "How much experience each level takes",
        egg_group: "Two of the same group can leave an egg",
    }
}

fn show_stats(ui: &mut Ui, panel: &mut PanelContext, species: &mut Species, id: SpeciesId, level: &mut u8) {
    let formulas = panel.content.formulas();
    let is_classic = formulas.stats == Formula::Classic;
    let stats_at_level = create_typical_creature(panel.content, id, *level).compute_stats(panel.content);
    ui.spacing_mut().slider_width = (ui.available_width() - if is_classic { 236.0 } else { 186.0 }).max(40.0);
    Grid::new("stats").min_col_width(0.0).show(ui, |ui| {
        for &stat in formulas.stats_in_use() {
            let name = theme::format_label(stat.field_name());
            let is_target = panel.target_path.get(1).is_some_and(|field| field == stat.field_name());
            ui.label(if is_target { theme::make_warning_text(ui, &name) } else { RichText::new(&name).weak() });
            let max_value = if is_classic { 40 } else { 255 };
            ui.add(
                Slider::new(&mut species.base[stat], 1..=max_value).clamping(SliderClamping::Never).show_value(false),
            )
            .accessible_name(format!("{name} slider"));
            ui.name_inputs(format!("Base {name}"), |ui| edit_number(ui, &mut species.base[stat], 1..=255, ""));
            if is_classic {
                ui.name_inputs(format!("{name} growth"), |ui| edit_number(ui, &mut species.growth[stat], 1..=5, "+"));
            }
            ui.label(format!("= {}", stats_at_level[stat])).on_hover_text(format!("At level {level}"));
            ui.end_row();
        }
    });
    ui.horizontal_wrapped(|ui| {
        ui.label(format!("Total {}", species.base.total()));
        ui.weak("·  shown at");
        ui.name_inputs("Level", |ui| edit_number(ui, level, 1..=MAX_LEVEL, "Lv "));
        if theme::show_primary_button(ui, "Fight this now").on_hover_text("A wild one, at this level").clicked() {
            let species = Ref::new(panel.content.get_reference(id).name().clone());
            panel.push_action(Action::StartBattle(OpponentSpec::Wild(CreatureSpec::new(species, *level))));
        }
    });
}

fn show_types(ui: &mut Ui, panel: &mut PanelContext, species: &mut Species, id: SpeciesId) {
    let content = panel.content;
    if content.ids::<tag::Type>().is_empty() && species.types.is_empty() {
        ui.weak("This pack has no types.");
        return;
    }
    panel.with_path_segment("types", |panel, _| edit_list(&mut species.types, ui, panel, 2, Form::show_form));
    let get_effectiveness = |attack: TypeId| content[attack].get_effectiveness(content[id].type_ids());
    for (label, range) in [
        ("Weak to", NEUTRAL_EFFECTIVENESS + 1..=u8::MAX),
        ("Resists", 1..=NEUTRAL_EFFECTIVENESS - 1),
        ("Immune to", 0..=0),
    ] {
        let attacks: Vec<_> =
            content.ids::<tag::Type>().iter().filter(|&&attack| range.contains(&get_effectiveness(attack))).collect();
        if !attacks.is_empty() {
            show_labelled(ui, label, |ui| {
                for &attack in attacks {
                    let suffix = match get_effectiveness(attack) {
                        1 => " ¼",
                        16 => " ×4",
                        _ => "",
                    };
                    thumbnail::show_type_badge(ui, content, attack, suffix);
                }
            });
        }
    }
}

fn show_evolutions(ui: &mut Ui, panel: &mut PanelContext, species: &mut Species, id: SpeciesId) {
    let content = panel.content;
    let mut chain = list_evolution_ancestry(content, id);
    chain.reverse();
    let mut next_index = chain.len() - 1;
    while let Some(&earlier) = chain.get(next_index) {
        let later = content[earlier].evolutions.iter().filter_map(|evolution| evolution.into.id().to_option());
        chain.extend(later.filter(|later| !chain.contains(later)).collect::<Vec<_>>());
        next_index += 1;
    }
    if chain.len() == 1 {
        ui.weak("It does not evolve.");
    } else {
        ui.horizontal_wrapped(|ui| {
            for (index, &member) in chain.iter().enumerate() {
                if let Some(&earlier) = index.checked_sub(1).map(|before| &chain[before]) {
                    ui.weak(if content[earlier].evolutions.iter().any(|evolution| evolution.into.id() == member) {
                        "›"
                    } else {
                        "or"
                    });
                }
                thumbnail::show_document_link(ui, panel, Kind::Species, content.get_reference(member).name());
            }
        });
    }
    panel.with_path_segment("evolutions", |panel, _| species.evolutions.show_form(ui, panel));
}
