//! Dialogs that create, duplicate, rename and delete a document, and that rename a variable, marker or map object.

use eframe::egui::{ScrollArea, Ui};
use pokemon_lib::{
    authoring::{
        edit::{maps, new_document, references},
        rename_id, retire_id,
    },
    content::{Kind, Name, Namespace, tag},
};

use super::dialog_form::{DialogForm, DialogResult};
use crate::editor::{
    state::{
        action::{Action, Page},
        panel_context::PanelContext,
    },
    widgets::{theme, usages},
};

pub fn show_create(ui: &mut Ui, panel: &mut PanelContext, form: &mut DialogForm, kind: Kind) -> DialogResult {
    ui.heading(format!("New {}", kind.noun()));
    form.show_id_field(ui, "Names its file, such as old_mill");
    form.show_footer(ui, "Create", |form| {
        let id = form.get_normalized_id();
        panel.try_edit(format!("Create {id}"), |draft| new_document::create_document(draft, kind, &id))?;
        panel.open_document(kind, &id);
        Ok(())
    })
}

pub fn show_duplicate(
    ui: &mut Ui,
    panel: &mut PanelContext,
    form: &mut DialogForm,
    kind: Kind,
    name: &Name,
) -> DialogResult {
    ui.heading(format!("Duplicate {name}"));
    form.show_id_field(ui, "The id of the copy");
    form.show_footer(ui, "Duplicate", |form| {
        panel.try_edit(format!("Duplicate {name}"), |draft| {
            references::duplicate_document(draft, kind, name, &form.get_normalized_id())
        })?;
        panel.open_document(kind, &form.get_normalized_id());
        Ok(())
    })
}

pub fn show_rename(
    ui: &mut Ui,
    panel: &mut PanelContext,
    form: &mut DialogForm,
    kind: Kind,
    name: &Name,
) -> DialogResult {
    ui.heading(format!("Rename {name}"));
    ui.weak("Every reference follows, with its art and sounds, and old saves still load.");
    form.show_id_field(ui, "The new id");
    form.show_footer(ui, "Rename", |form| {
        panel.try_edit(format!("Rename {name}"), |draft| {
            references::rename_document(draft, kind, name, &form.get_normalized_id())
        })?;
        panel.open_document(kind, &form.get_normalized_id());
        Ok(())
    })
}

pub fn show_rename_variable(
    ui: &mut Ui,
    panel: &mut PanelContext,
    form: &mut DialogForm,
    namespace: Namespace,
    name: &Name,
) -> DialogResult {
    ui.heading(format!("Rename the {} {name}", namespace.noun()));
    ui.weak("Every script and condition follows, and old saves keep its value.");
    form.show_id_field(ui, "The new name");
    form.show_footer(ui, "Rename", |form| {
        Ok(panel
            .try_edit(format!("Rename {name}"), |draft| rename_id(draft, namespace, name, &form.get_normalized_id()))?)
    })
}

pub fn show_rename_marker(
    ui: &mut Ui,
    panel: &mut PanelContext,
    form: &mut DialogForm,
    map: &Name,
    name: &Name,
) -> DialogResult {
    ui.heading(format!("Rename the marker {name}"));
    ui.weak("Every warp and script that leads to it follows.");
    form.show_id_field(ui, "The new name");
    form.show_footer(ui, "Rename", |form| {
        let new_name = form.get_normalized_id();
        panel.try_edit(format!("Rename {name}"), |draft| maps::rename_marker(draft, map, name, &new_name))?;
        panel.push_action(Action::OpenPage(Page::Document(Kind::Map, map.clone()), vec!["markers".into(), new_name]));
        Ok(())
    })
}

pub fn show_rename_object(
    ui: &mut Ui,
    panel: &mut PanelContext,
    form: &mut DialogForm,
    map: &Name,
    index: usize,
) -> DialogResult {
    let Some(id) = panel.pack.get::<tag::Map>(map).and_then(|map| map.things.get(index)?.id()) else { return Ok(true) };
    ui.heading(format!("Rename {id}"));
    ui.weak("Every script that names it follows, and old saves still load.");
    form.show_id_field(ui, "The new id");
    form.show_footer(ui, "Rename", |form| {
        Ok(panel.try_edit(format!("Rename {id}"), |draft| {
            maps::rename_object(draft, map, index, &form.get_normalized_id())
        })?)
    })
}

pub fn show_delete(
    ui: &mut Ui,
    panel: &mut PanelContext,
    form: &mut DialogForm,
    kind: Kind,
    name: &Name,
) -> DialogResult {
    ui.heading(format!("Delete {name}?"));
    let uses = usages::find_usages(ui, panel, kind, name);
    if uses.is_empty() {
        ui.label("Nothing refers to it.");
    } else {
        ui.label(theme::make_warning_text(
            ui,
            "These refer to it, and will be listed as problems until they are changed:",
        ));
    }
    let action_count = panel.actions.len();
    ScrollArea::vertical().max_height(200.0).show(ui, |ui| usages::show_usages(ui, panel, &uses));
    let has_navigated = panel.actions.len() > action_count;
    // No player's save can contain an id that was never saved to disk.
    let was_saved = panel.project.saved_pack().contains(kind, name);
    let is_done = form.show_footer(ui, "Delete", |_| {
        Ok(panel.try_edit(format!("Delete {name}"), |draft| {
            references::delete_document(draft, kind, name);
            if was_saved {
                retire_id(&mut draft.pack, kind.into(), name);
            }
            Ok(())
        })?)
    });
    Ok(is_done? || has_navigated)
}
