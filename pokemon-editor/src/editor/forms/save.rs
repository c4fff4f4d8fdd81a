//! Forms for the values in a save file.

use eframe::egui::{CollapsingHeader, Ui};
use pokemon_lib::{
    authoring::edit::save_repair,
    content::model::{CreatureSpec, Formula, MAX_LEVEL, MAX_MOVES},
    engine::SeededRandom,
    rules::{Creature, KnownMove, Position, creature::formulas::MAX_IV},
};

use super::{
    collections::edit_list,
    fields::{Form, edit_in_range, edit_number, impl_inline_form, show_fields, show_labelled},
};
use crate::editor::{state::panel_context::PanelContext, widgets::theme};

impl_inline_form! {
    KnownMove = |panel| KnownMove { known: Form::create_default(panel), pp: 5 } => |entry, ui, panel| {
        edit_number(ui, &mut entry.pp, 0..=99, "PP ");
        entry.known.show_form(ui, panel);
    };
    Position = |panel| Position::from_start(panel.content) => |position, ui, panel| {
        position.map.show_form(ui, panel);
        position.at.show_form(ui, panel);
        position.facing.show_form(ui, panel);
    };
}

impl Form for Creature {
    const IS_BLOCK: bool = true;

    fn create_default(panel: &PanelContext) -> Self {
        let mut spec = CreatureSpec::create_default(panel);
        panel.content.link(&mut spec);
        Self::new_for_trainer(panel.content, &spec, &mut SeededRandom::new(0))
    }

    fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        let content = panel.content;
        let clone_linked = |creature: &Self| {
            let mut creature = creature.clone();
            content.link(&mut creature);
            creature
        };
        let max_hp = clone_linked(self).compute_max_hp(content);
        ui.horizontal_wrapped(|ui| {
            let before = (self.species.clone(), self.level);
            self.species.show_form(ui, panel);
            ui.name_inputs("Level", |ui| edit_number(ui, &mut self.level, 1..=MAX_LEVEL, "Lv "));
            if (self.species.clone(), self.level) != before {
                *self = clone_linked(self);
                self.rescale_hp(content, max_hp);
            }
            ui.name_inputs("HP", |ui| edit_number(ui, &mut self.hp, 0..=9999, "HP "));
            ui.weak(format!("of {max_hp}"));
            if ui.button("Heal").clicked() {
                *self = clone_linked(self);
                self.heal(content);
            }
        });
        for issue in save_repair::find_creature_issues(content, self) {
            ui.horizontal_wrapped(|ui| {
                ui.label(theme::make_warning_text(ui, issue.description));
                if ui.button(issue.repair_label).clicked() {
                    *self = issue.repaired;
                }
            });
        }
        CollapsingHeader::new("Moves and more").show(ui, |ui| {
            show_fields! { ui, panel, self;
                moves => |moves, ui, panel| edit_list(moves, ui, panel, MAX_MOVES, Form::show_form),
                nickname,
                item,
                status,
                experience: "Earned since it reached its level",
                friendship,
                egg: "While it is an egg, the steps until it hatches",
            }
            let formulas = content.formulas();
            for &stat in formulas.stats_in_use() {
                let name = theme::format_label(stat.field_name());
                match formulas.stats {
                    Formula::Standard => {
                        show_labelled(ui, &format!("{name} IV"), |ui| {
                            edit_in_range(0..=MAX_IV)(&mut self.ivs[stat], ui, panel);
                        });
                    }
                    Formula::Classic => {
                        show_labelled(ui, &format!("{name} gained"), |ui| {
                            edit_in_range(0..=999)(&mut self.gains[stat], ui, panel);
                        });
                    }
                }
            }
        });
    }
}
