//! The components of a dialog: the modal frame, the id and path fields, and the buttons.

use std::path::{Path, PathBuf};

use eframe::egui::{Align, Button, Context, Id, Key, Label, Layout, Modal, Response, RichText, TextEdit, Ui};

use super::file_picker::{FilePicker, PickerMode, PickerResult};
use crate::editor::{forms::show_labelled, widgets::theme};

/// Whether the dialog should close, or the error that prevented its operation.
pub type DialogResult = anyhow::Result<bool>;

/// Returns the result of `contents`, and whether the designer pressed Escape or clicked outside the dialog.
pub fn show_modal<T>(context: &Context, contents: impl FnOnce(&mut Ui) -> T) -> (T, bool) {
    let frame = eframe::egui::Frame::popup(&context.global_style()).inner_margin(16).corner_radius(8);
    let modal = Modal::new(Id::unique("dialog")).frame(frame).show(context, |ui| {
        ui.set_width(460.0);
        ui.spacing_mut().item_spacing.y = 8.0;
        contents(ui)
    });
    let is_dismissed = modal.should_close();
    (modal.inner, is_dismissed)
}

/// The values entered in a dialog.
#[derive(Default)]
pub struct DialogForm {
    pub id: String,
    pub path: String,
    /// The index of the selected option, in a dialog that has a list of options.
    pub selected_index: usize,
    pub error_message: Option<String>,
    has_focused: bool,
    is_path_empty: bool,
    file_picker: Option<FilePicker>,
}

impl DialogForm {
    pub fn show_id_field(&mut self, ui: &mut Ui, hint: &str) {
        show_labelled(ui, "Id", |ui| {
            let field = ui.add(TextEdit::singleline(&mut self.id).hint_text(hint).desired_width(f32::INFINITY));
            self.focus_first_field(&field.accessible_name("Id"));
        });
    }

    /// Returns the id field's text trimmed, in lower case and with underscores for spaces.
    pub fn get_normalized_id(&self) -> String {
        self.id.trim().replace(' ', "_").to_lowercase()
    }

    /// Shows a field for a path, which can be typed, picked in a file dialog or dropped on the window. Returns the
    /// absolute path.
    pub fn show_path_field(&mut self, ui: &mut Ui, label: &str, mode: PickerMode) -> PathBuf {
        let mut picked = ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        show_labelled(ui, label, |ui| {
            let field = TextEdit::singleline(&mut self.path).hint_text("Type a path, or drop one here");
            let field = ui.add(field.desired_width(ui.available_width() - 84.0));
            self.focus_first_field(&field.accessible_name(label));
            if ui.add_enabled(self.file_picker.is_none(), Button::new("Browse…")).clicked() {
                self.file_picker = Some(FilePicker::open(ui.ctx(), mode));
            }
        });
        if let Some(result) = self.file_picker.as_mut().and_then(FilePicker::poll_result) {
            self.file_picker = None;
            self.error_message = None;
            self.has_focused = false;
            match result {
                PickerResult::Picked(path) => picked = Some(path),
                PickerResult::Cancelled => {}
                PickerResult::Unavailable => {
                    self.error_message =
                        Some("This desktop has no file dialog. Type the path, or drop a file here.".into());
                }
            }
        }
        if let Some(path) = picked {
            self.path = path.to_string_lossy().into();
        }
        // Windows puts quotes around a copied path.
        let typed = self.path.trim().trim_matches('"');
        self.is_path_empty = typed.is_empty();
        let expanded_path = typed.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        let path = expanded_path.or_else(|| std::path::absolute(typed).ok()).unwrap_or_default();
        // Show what a relative path resolves to: an app started from a menu may have any working directory.
        let resolved_text = if Path::new(typed).is_absolute() { "".into() } else { path.to_string_lossy() };
        show_labelled(ui, "", |ui| drop(ui.add(Label::new(RichText::new(resolved_text).small().weak()).truncate())));
        path
    }

    pub fn focus_first_field(&mut self, field: &Response) {
        if !self.has_focused {
            field.request_focus();
            self.has_focused = field.has_focus() && field.visible();
        }
    }

    /// Shows `error_message`, if any, and the buttons. Enter or the `confirm_label` button runs `on_confirm`; Cancel
    /// closes the dialog.
    pub fn show_footer(
        &mut self,
        ui: &mut Ui,
        confirm_label: &str,
        on_confirm: impl FnOnce(&Self) -> anyhow::Result<()>,
    ) -> DialogResult {
        if let Some(message) = &self.error_message {
            ui.colored_label(theme::ERROR, message);
        }
        match show_buttons(ui, &[confirm_label, "Cancel"])
            .or(ui.input(|input| input.key_pressed(Key::Enter)).then_some(0))
        {
            Some(0) => {
                self.has_focused = false;
                anyhow::ensure!(!self.is_path_empty, "Give a path first.");
                on_confirm(self).map(|()| true)
            }
            clicked_index => Ok(clicked_index.is_some()),
        }
    }
}

/// Shows a row of buttons, of which the first is the primary one. Returns the index of the clicked button.
pub fn show_buttons(ui: &mut Ui, names: &[&str]) -> Option<usize> {
    let mut clicked = None;
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (index, name) in names.iter().enumerate() {
                let button = if index == 0 { theme::show_primary_button(ui, name) } else { ui.button(*name) };
                clicked = clicked.or(button.clicked().then_some(index));
            }
        });
    });
    clicked
}
