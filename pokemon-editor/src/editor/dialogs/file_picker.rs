//! The system's file dialog. The editor's window stays responsive while it is open.

use eframe::egui::Context;
use rfd::{AsyncFileDialog, FileHandle};

pub use crate::player::file_dialog::PickerResult;
use crate::{editor::jobs::batch_job::BatchJob, player::file_dialog::wait_for_dialog};

/// The kind of path to pick. The file variants hold the allowed extensions.
pub enum PickerMode {
    Directory,
    File(&'static [&'static str]),
    NewFile(&'static [&'static str]),
}

/// An open system file dialog.
pub struct FilePicker(BatchJob<PickerResult>);

impl FilePicker {
    pub fn open(context: &Context, mode: PickerMode) -> Self {
        let create_dialog = |extensions: &[&str]| AsyncFileDialog::new().add_filter(extensions.join(", "), extensions);
        // macOS requires the dialog to be created on this thread. Any thread may await it.
        match mode {
            PickerMode::Directory => Self::from_future(context, AsyncFileDialog::new().pick_folder()),
            PickerMode::File(extensions) => Self::from_future(context, create_dialog(extensions).pick_file()),
            PickerMode::NewFile(extensions) => Self::from_future(context, create_dialog(extensions).save_file()),
        }
    }

    fn from_future(context: &Context, dialog: impl Future<Output = Option<FileHandle>> + Send + 'static) -> Self {
        Self(BatchJob::start(context, move |_, send_result| {
            send_result(wait_for_dialog(dialog));
        }))
    }

    /// Returns `None` while the dialog is open.
    pub fn poll_result(&mut self) -> Option<PickerResult> {
        self.0.poll_results();
        self.0.results.pop()
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;

    #[test]
    fn poll_result_does_not_block_before_a_file_is_picked() {
        let (sender, receiver) = std::sync::mpsc::channel::<PathBuf>();
        let mut picker =
            FilePicker::from_future(&Context::default(), async move { receiver.recv().ok().map(Into::into) });
        assert_eq!(picker.poll_result(), None);
        sender.send("moth.png".into()).unwrap();
        assert_eq!(
            std::iter::repeat_with(|| picker.poll_result()).flatten().next(),
            Some(PickerResult::Picked("moth.png".into()))
        );
    }
}
