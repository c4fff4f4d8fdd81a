//! The form for the pack's settings.

use eframe::egui::Ui;
use pokemon_lib::content::{
    Name, Namespace, Text,
    model::{Badge, Formula, Formulas, Hero, MAX_PARTY, Manifest, Objective, Soundtrack, StartSettings},
};

use super::{
    collections::edit_list,
    fields::{
        Form, edit_multiline_text, impl_enum_form, impl_inline_form, impl_struct_form, show_fields, show_labelled,
        show_variant_menu,
    },
    picker::{edit_reference, pick_name},
};
use crate::editor::{
    state::{action::Dialog, panel_context::PanelContext},
    widgets::theme::show_card,
};

impl_enum_form!(Formula: Standard, Classic);

impl_inline_form! {
    Text = |_| Text::Yes => |phrase, ui, _| {
        let key = |phrase: &Text| Name::from(format!("{phrase:?}"));
        let button = ui.button(&*key(phrase)).on_hover_text(phrase.english());
        let selected = pick_name(&button, || Text::ALL.iter().map(key).collect());
        *phrase = *Text::ALL.iter().find(|candidate| Some(key(candidate)) == selected).unwrap_or(phrase);
    };
    Namespace = |_| Namespace::Flag => |namespace, ui, _| {
        let selected = pick_name(&ui.button(namespace.noun()), || Namespace::SAVED.map(|candidate| candidate.noun().into()).into());
        *namespace = Namespace::SAVED.into_iter().find(|candidate| Some(candidate.noun()) == selected.as_deref()).unwrap_or(*namespace);
    };
}

impl_struct_form!(Formulas = |_| Formulas::default(); stats, damage, experience, catch, escape);
impl_struct_form!(Soundtrack = |_| Soundtrack::default(); title, wild, trainer, victory, evolution, credits, arcade);
impl_struct_form!(Objective = |_| Objective::default(); text => edit_multiline_text, when);
impl_struct_form!(Badge = |panel| Badge { art: Form::create_default(panel), ..Badge::default() }; name, art, when);
impl_struct_form! { Hero = |_| Hero::default();
    name,
    sprite => |art, ui, panel| edit_reference(art, ui, panel, "people/"),
    back: "Seen from behind as a battle starts",
}
impl_struct_form! { StartSettings = |_| StartSettings::default();
    place,
    money,
    party => |party, ui, panel| edit_list(party, ui, panel, MAX_PARTY, Form::show_form),
    script: "Runs as a new game begins",
}

impl Form for Manifest {
    const IS_BLOCK: bool = true;

    fn create_default(_panel: &PanelContext) -> Self {
        Self::default()
    }

    fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        show_card(ui, "Game", |ui| {
            show_fields! { ui, panel, self;
                title,
                id: "Names the folder of its saves, so keep it once the game is handed out",
                carousel: "The species on the title screen. With none, all of them",
            }
        });
        show_card(ui, "Story", |ui| {
            show_fields! { ui, panel, self;
                objectives: "The quest, as the player is told it. The last one whose condition holds is the current one",
                badges: "Each is shown once its condition holds",
                counters: "Each counter, and the most that it can be",
                accepted_soft_locks as "Accepted soft-locks": "Those that the game may be handed out with, by the name that each problem gives",
                credits: "A line that starts with # is a heading",
            }
        });
        show_card(ui, "A new game", |ui| show_fields!(ui, panel, self; hero, start));
        show_card(ui, "Rules", |ui| {
            show_fields! { ui, panel, self;
                day_and_night: "Whether the world outdoors darkens at night",
                offer_nicknames: "Whether a player is asked to name each catch",
                heal_button: "Whether P heals the party, anywhere on the field",
                fallback_move: "Used by a creature that has no other move left",
                fast_travel: "When the town map offers fast travel",
                formulas,
            }
        });
        show_card(ui, "Ids in players' saves", |ui| {
            show_labelled(ui, "Rename", |ui| {
                for namespace in [Namespace::Flag, Namespace::Counter] {
                    let button = ui.button(format!("A {}…", namespace.noun()));
                    if let Some(name) = pick_name(&button, || panel.pack.list_ids(namespace).into_iter().collect()) {
                        panel.open_dialog(Dialog::RenameVariable(namespace, name));
                    }
                }
            });
            show_fields! { ui, panel, self;
                aliases: "Old ids and what they became. Renaming adds them",
                retired: "Deleted ids, which cannot be used again. Remove one that no player's save holds",
            }
        });
        show_card(ui, "The rest", |ui| {
            show_fields! { ui, panel, self;
                music,
                arcade_flyer: "The species that flies in the arcade game",
                allow as "Warnings off": "The codes of warnings that are not to be listed",
                text as "Own wording": "In place of the engine's words",
            }
        });
    }
}
