//! The editor for a save file or the running game's progress: party, boxes, bag, flags, creature index and position.

use std::path::PathBuf;

use eframe::egui::{Button, CollapsingHeader, DragValue, Ui};
use pokemon_lib::{
    content::{model::MAX_PARTY, tag},
    rules::{BOX_SIZE, Creature, MAX_MONEY, Progress},
    save::{SaveFile, SaveFolder, Slot},
};

use crate::editor::{
    forms::{Form, edit_in_range, edit_list, pick_name, show_fields, show_labelled},
    state::{
        action::{Action, Dialog},
        panel_context::PanelContext,
        playtest,
        workspace::OpenSaves,
    },
    widgets::{icon::Icon, theme},
};

pub fn show(ui: &mut Ui, panel: &mut PanelContext, saves: &OpenSaves, save_directory: Option<&SaveFolder>) {
    ui.heading("Saves");
    show_source_selector(ui, panel, (saves, save_directory));
    ui.separator();
    let open_save = saves.current.as_ref().and_then(|path| saves.files.get(path));
    let Some(save) = open_save.map(|open_save| open_save.file.clone()).or_else(|| {
        panel.game.save_file().map(|save| SaveFile { progress: playtest::get_progress(panel.game), ..save })
    }) else {
        return theme::show_card(ui, "", |ui| {
            ui.label("The game is at its title screen, so it has no progress to edit.");
            if theme::show_primary_button(ui, "Start a game").clicked() {
                panel.push_action(Action::LoadProgress(playtest::get_progress(panel.game).into()));
            }
        });
    };
    ui.horizontal_wrapped(|ui| {
        if let Some(open_save) = open_save {
            if theme::show_primary_button(ui, "Load into the game").clicked() {
                panel.push_action(Action::LoadProgress(save.progress.clone().into()));
            }
            let write = ui.add_enabled(open_save.is_edited(), Button::new("Save changes"));
            if write.on_hover_text("The file as it was is kept as a .bak (Ctrl+S)").clicked() {
                panel.push_action(Action::Save);
            }
        }
        if ui.button("Write as JSON or RON…").clicked() {
            panel.open_dialog(Dialog::WriteSave(save.clone().into()));
        }
        if save.pack != panel.content.manifest().id {
            ui.label(theme::make_warning_text(ui, format!("This save is from the pack `{}`.", save.pack)));
        }
    });
    ui.add_space(4.0);
    let mut progress = save.progress.clone();
    show_progress_form(ui, panel, &mut progress);
    if progress != save.progress {
        panel.push_action(Action::EditSave(progress.into()));
    }
}

/// The open saves, and the directory of the save slots.
pub type SaveSources<'a> = (&'a OpenSaves, Option<&'a SaveFolder>);

/// Shows tabs that select the running game, a save slot or another save file.
pub fn show_source_selector(ui: &mut Ui, panel: &mut PanelContext, (saves, save_directory): SaveSources) {
    let names = ["Slot 1", "Slot 2", "Slot 3", "Autosave"].map(String::from);
    let absolute = |path: PathBuf| std::path::absolute(&path).unwrap_or(path);
    let mut files: Vec<(PathBuf, String)> = save_directory
        .iter()
        .flat_map(|directory| Slot::ALL.map(|slot| absolute(directory.get_slot_path(slot))))
        .zip(names)
        .collect();
    for path in saves.files.keys() {
        if files.iter().all(|(slot, _)| slot != path) {
            files.push((path.clone(), path.file_name().unwrap_or_default().to_string_lossy().into()));
        }
    }
    ui.horizontal_wrapped(|ui| {
        if ui.selectable_label(saves.current.is_none(), "Running game").clicked() {
            panel.push_action(Action::OpenSave(None));
        }
        for (path, name) in files {
            let tab = ui.add_enabled(path.exists(), Button::selectable(saves.current.as_ref() == Some(&path), name));
            if tab.on_hover_text(path.to_string_lossy()).on_disabled_hover_text("Empty").clicked() {
                panel.push_action(SaveFile::read(&path).map_or_else(
                    |error| Action::ShowDialog(Dialog::Error(error.to_string())),
                    |save| Action::OpenSave(Some((path, save.into()))),
                ));
            }
        }
        if ui.button("Open a file…").clicked() {
            panel.open_dialog(Dialog::OpenSave);
        }
    });
}

fn show_progress_form(ui: &mut Ui, panel: &mut PanelContext, progress: &mut Progress) {
    theme::show_card(ui, "Party", |ui| {
        panel.with_path_segment("party", |panel, _| {
            edit_list(&mut progress.party, ui, panel, MAX_PARTY, Form::show_form);
        });
    });
    theme::show_card(ui, "Player", |ui| {
        show_fields! { ui, panel, progress;
            name,
            money => edit_in_range(0..=MAX_MONEY),
            position,
            wake as "Wakes at": "After a defeat. With none, at the start",
            clock => edit_time_of_day,
            bag,
        }
    });
    theme::show_card(ui, "Story", |ui| {
        show_labelled(ui, "Flags", |ui| {
            progress.flags.retain(|flag| !ui.button(&**flag).on_hover_text("Click to clear").clicked());
            let list_known_flags = || panel.pack.list_flags().into_iter().collect();
            progress.flags.extend(pick_name(&Icon::ADD.show_button(ui, "Set a flag"), list_known_flags));
        });
        show_fields!(ui, panel, progress; counters, beaten, visited, finished);
    });
    theme::show_card(ui, "Boxes", |ui| show_boxes(ui, panel, &mut progress.storage));
    theme::show_card(ui, "Creature index", |ui| {
        show_fields!(ui, panel, progress; seen, caught);
        if ui.button("Mark all as caught").clicked() {
            for &id in panel.content.ids::<tag::Species>() {
                progress.register_caught(&panel.content.get_reference(id));
            }
        }
    });
}

fn edit_time_of_day(minutes: &mut u32, ui: &mut Ui, _panel: &mut PanelContext) {
    let parse = |text: &str| {
        let (hours, minutes) = text.split_once(':').unwrap_or((text, "0"));
        Some(60.0 * hours.trim().parse::<f64>().ok()? + minutes.trim().parse::<f64>().ok()?)
    };
    let field = DragValue::new(minutes).range(0..=24 * 60 - 1).update_while_editing(false).custom_parser(parse);
    ui.add(field.custom_formatter(|minutes, _| format!("{:02}:{:02}", minutes as u32 / 60, minutes as u32 % 60)));
}

fn show_boxes(ui: &mut Ui, panel: &mut PanelContext, boxes: &mut Vec<Vec<Creature>>) {
    let box_count = boxes.len();
    boxes.push(Vec::new());
    for (index, creatures) in boxes.iter_mut().enumerate() {
        CollapsingHeader::new(format!("Box {} ({})", index + 1, creatures.len())).id_salt(index).show(ui, |ui| {
            panel.with_path_segment("box", |panel, _| edit_list(creatures, ui, panel, BOX_SIZE, Form::show_form));
        });
    }
    if boxes[box_count].is_empty() {
        boxes.pop();
    }
}
