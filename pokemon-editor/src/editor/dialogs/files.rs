//! Dialogs that take a path: packs, saves, images and sounds.

use std::{env, path::Path};

use anyhow::Context;
use eframe::egui::Ui;
use pokemon_lib::{
    authoring::{
        Draft, EditError, Project,
        edit::save_repair,
        import::{media, tiled, tiled::ExistingMapPolicy},
        storage::template,
    },
    content::{Kind, Name, io::files},
    export::Export,
    save::SaveFile,
};

use super::{
    dialog_form::{DialogForm, DialogResult, show_buttons},
    file_picker::PickerMode,
};
use crate::editor::{
    forms::show_labelled,
    state::{
        action::{Action, Dialog},
        panel_context::PanelContext,
    },
    widgets::theme,
};

const SAVE_EXTENSIONS: &[&str] = &["json", "ron"];

pub fn show_new_pack(ui: &mut Ui, panel: &mut PanelContext, form: &mut DialogForm) -> DialogResult {
    const TEMPLATES: [(&str, &str, &str); 3] = [
        (
            "Blank",
            pokemon_content::DEFAULT,
            "The adventure's creatures, moves, items, art and sound, with one small map.",
        ),
        ("Adventure", "adventure", "A copy of the whole adventure."),
        ("Classic", "classic", "One town and five species, with the classic rules."),
    ];
    ui.heading("New pack");
    let directory = form.show_path_field(ui, "Folder", PickerMode::Directory);
    show_labelled(ui, "Start from", |ui| {
        theme::show_selector(ui, &mut form.selected_index, &TEMPLATES.map(|template| template.0));
    });
    ui.weak(TEMPLATES[form.selected_index].2);
    form.show_footer(ui, "Create", |form| {
        let pack_id = TEMPLATES[form.selected_index].1;
        let files = pokemon_content::pack(pack_id)
            .with_context(|| format!("this build does not include the pack `{pack_id}`"))?;
        let draft =
            if form.selected_index == 0 { template::create_blank_draft(&files) } else { Draft::from_files(&files) };
        template::create_pack(&directory, &draft.list_files())?;
        panel.push_action(Action::SwitchProject(Project::open(&directory)?.into()));
        Ok(())
    })
}

/// `next` is applied after a successful save.
pub fn show_save_as(
    ui: &mut Ui,
    panel: &mut PanelContext,
    form: &mut DialogForm,
    next: &mut Option<Box<Action>>,
) -> DialogResult {
    ui.heading("Save in another folder");
    ui.label(match panel.project.directory() {
        None => "A built-in pack cannot be changed. In a new or empty folder it gets an id, and saves, of its own.",
        Some(_) => "Choose a new or empty folder. Your other files come too. The old one stays as it was last saved.",
    });
    let directory = form.show_path_field(ui, "Folder", PickerMode::Directory);
    form.show_footer(ui, "Save here", |_| {
        let mut project = panel.project.clone();
        let skipped_files = project.save_as(&directory)?;
        panel.push_action(Action::SavedAs(project.into()));
        if skipped_files.is_empty() {
            panel.actions.extend(next.take().map(Action::SaveThen));
        } else {
            panel.open_dialog(Dialog::Report(
                "The pack was saved, without these files".into(),
                skipped_files.join("\n"),
            ));
        }
        Ok(())
    })
}

pub fn show_export_game(ui: &mut Ui, panel: &mut PanelContext, form: &mut DialogForm) -> DialogResult {
    ui.heading("Hand out the game");
    ui.label(
        "Puts a copy of this app and of the pack in a new or empty folder, with your README, licences and credits.",
    );
    ui.weak("The pack is validated first, and must have no errors. The copy has no editor.");
    if panel.has_errors {
        ui.label(theme::make_warning_text(ui, "The pack has errors, which are listed at the foot of the window."));
    }
    let directory = form.show_path_field(ui, "Folder", PickerMode::Directory);
    form.show_footer(ui, "Write", |_| {
        let export = Export::prepare(panel.project)?;
        let executable = export.write_desktop(&env::current_exe()?, pokemon_content::NOTICES, &directory)?;
        let text = format!(
            "Zip {} and send it. Players on this kind of computer start `{}` in it.\n\n{}",
            directory.display(),
            executable.file_name().unwrap_or_default().display(),
            export.describe_license_files()
        );
        panel.open_dialog(Dialog::Report("The game is ready".into(), text));
        Ok(())
    })
}

pub fn show_open_pack(ui: &mut Ui, panel: &mut PanelContext, form: &mut DialogForm) -> DialogResult {
    ui.heading("Open a pack");
    let directory = form.show_path_field(ui, "Folder", PickerMode::Directory);
    form.show_footer(ui, "Open", |_| {
        panel.push_action(Action::SwitchProject(Project::open(&directory)?.into()));
        Ok(())
    })
}

pub fn show_open_save(ui: &mut Ui, panel: &mut PanelContext, form: &mut DialogForm) -> DialogResult {
    ui.heading("Open a save");
    let path = form.show_path_field(ui, "File", PickerMode::File(SAVE_EXTENSIONS));
    form.show_footer(ui, "Open", |_| {
        let save = SaveFile::read(&path)?;
        panel.push_action(Action::OpenSave(Some((path, save.into()))));
        Ok(())
    })
}

pub fn show_write_save(ui: &mut Ui, panel: &mut PanelContext, form: &mut DialogForm, save: &SaveFile) -> DialogResult {
    ui.heading("Write the save");
    ui.weak("End the name in .json or .ron. A file that is already there is kept as a .bak beside it.");
    let path = form.show_path_field(ui, "File", PickerMode::NewFile(SAVE_EXTENSIONS));
    form.show_footer(ui, "Write", |_| {
        save_repair::write_with_backup(save, &path)?;
        panel.push_action(Action::ShowNotice(format!("Wrote {}", path.display())));
        panel.push_action(Action::OpenSave(Some((path, save.clone().into()))));
        Ok(())
    })
}

/// Returns the dialog for `path`, which was dropped on the window and which no page has handled.
pub fn get_dialog_for_path(path: &Path) -> Dialog {
    match &*files::get_extension(&path.to_string_lossy()) {
        _ if path.is_dir() => Dialog::OpenPack,
        "tmx" | "tmj" => Dialog::ImportTiled,
        extension if SAVE_EXTENSIONS.contains(&extension) => Dialog::OpenSave,
        extension if media::get_import_extensions(Kind::Image).contains(&extension) => Dialog::Import(Kind::Image),
        extension if media::get_import_extensions(Kind::Sound).contains(&extension) => Dialog::Import(Kind::Sound),
        "txt" => Dialog::OpenReplay,
        _ => Dialog::Error(format!("{} is not a picture, sound, Tiled map, save, replay or pack.", path.display())),
    }
}

pub fn show_import(ui: &mut Ui, panel: &mut PanelContext, form: &mut DialogForm, kind: Kind) -> DialogResult {
    const IMAGE_DIRECTORIES: [&str; 5] = ["people", "trainers", "backdrops", "particles", "ui"];
    ui.heading(format!("Import {}", kind.noun()));
    let file = form.show_path_field(ui, "File", PickerMode::File(media::get_import_extensions(kind)));
    let stem = file.file_stem().unwrap_or_default().to_string_lossy().replace([' ', '.'], "_").to_lowercase();
    form.show_id_field(ui, &stem);
    if kind == Kind::Image {
        show_labelled(ui, "For", |ui| theme::show_selector(ui, &mut form.selected_index, &IMAGE_DIRECTORIES));
    }
    ui.weak(match kind {
        Kind::Tileset => "A sheet of tiles. Their size, and which are solid or wild, are set afterwards.",
        Kind::Terrain => "Plain 16 by 16 tiles, or an auto-tile template that is 32 wide and at least 48 high.",
        Kind::Prop => "A picture or an SVG. Its footprint is set afterwards.",
        Kind::Image => "A person's sheet has three frames across, for each of down, left, right and up.",
        _ => "An OGG, WAV, MP3 or FLAC, or note text.",
    });
    form.show_footer(ui, "Import", |form| {
        let id = if form.id.trim().is_empty() { stem } else { form.get_normalized_id() };
        let id = if kind == Kind::Image && !id.contains('/') {
            format!("{}/{id}", IMAGE_DIRECTORIES[form.selected_index])
        } else {
            id
        };
        panel.try_edit(format!("Import {id}"), |draft| media::import_file(draft, kind, &id, &file))?;
        panel.open_document(kind, &id);
        Ok(())
    })
}

pub fn show_replace(
    ui: &mut Ui,
    panel: &mut PanelContext,
    form: &mut DialogForm,
    kind: Kind,
    name: &Name,
) -> DialogResult {
    ui.heading(format!("Replace {name}"));
    let file = form.show_path_field(ui, "File", PickerMode::File(media::get_import_extensions(kind)));
    form.show_footer(ui, "Replace", |_| {
        Ok(panel.try_edit(format!("Replace {name}"), |draft| media::replace_media(draft, kind, name, &file))?)
    })
}

pub fn show_import_tiled(ui: &mut Ui, panel: &mut PanelContext, form: &mut DialogForm) -> DialogResult {
    ui.heading("Import a Tiled map");
    let file = form.show_path_field(ui, "File", PickerMode::File(&tiled::MAP_EXTENSIONS));
    let suggested = tiled::suggest_map_id(&file);
    form.show_id_field(ui, &suggested);
    let id = if form.id.trim().is_empty() { suggested } else { form.id.trim().into() };
    let map_exists = panel.pack.contains(Kind::Map, &id);
    if map_exists {
        ui.weak(format!("`{id}` will take the file's tiles and objects, and keep its scripts and encounters."));
    }
    form.show_footer(ui, if map_exists { "Update the map" } else { "Import" }, |_| {
        let report = panel.try_edit(format!("Import {id}"), |draft| {
            let import = tiled::import_map(
                &draft.pack,
                &file,
                &id,
                if map_exists { ExistingMapPolicy::Replace } else { ExistingMapPolicy::Reject },
            );
            let import = import.map_err(|error| EditError(error.to_string()))?;
            draft.pack = import.pack;
            Ok(import.report)
        })?;
        panel.open_document(Kind::Map, &id);
        panel.open_dialog(Dialog::Report(format!("Imported {id}"), report.to_string()));
        Ok(())
    })
}

pub fn show_export_tiled(ui: &mut Ui, panel: &mut PanelContext, form: &mut DialogForm, name: &Name) -> DialogResult {
    ui.heading(format!("Export {name} for Tiled"));
    ui.weak("End the name in .tmx or .tmj. Its art goes in a folder beside it.");
    let file = form.show_path_field(ui, "File", PickerMode::NewFile(&tiled::MAP_EXTENSIONS));
    form.show_footer(ui, "Export", |_| {
        match tiled::export_map(panel.pack, name, &file) {
            Ok(_) => panel.push_action(Action::ShowNotice(format!("Wrote {}", file.display()))),
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {
                panel.open_dialog(Dialog::OverwriteTiled(name.clone(), file, error.to_string()));
            }
            Err(error) => return Err(error.into()),
        }
        Ok(())
    })
}

/// Asks whether to export the map `name` over the files that `conflicts` describes. Enter does not confirm.
pub fn confirm_overwrite(
    ui: &mut Ui,
    panel: &mut PanelContext,
    form: &DialogForm,
    name: &Name,
    file: &Path,
    conflicts: &str,
) -> DialogResult {
    ui.heading("Overwrite these files?");
    ui.label(conflicts);
    ui.weak("What they hold will be lost.");
    if let Some(trouble) = &form.error_message {
        ui.colored_label(theme::ERROR, trouble);
    }
    let choice = show_buttons(ui, &["Cancel", "Overwrite"]);
    if choice == Some(1) {
        tiled::force_export_map(panel.pack, name, file)?;
        panel.push_action(Action::ShowNotice(format!("Wrote {}", file.display())));
    }
    Ok(choice.is_some())
}
