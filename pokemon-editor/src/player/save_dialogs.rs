//! Exports and imports saves through the system's file dialog. Waiting and file I/O happen on another thread.

use std::{
    path::Path,
    sync::mpsc::{Receiver, Sender, channel},
    thread,
};

use pokemon_lib::{
    content::io::files,
    save::{FileTransfer, Format, SaveFile, TransferEvent},
};
use rfd::{AsyncFileDialog, FileHandle};

use crate::player::file_dialog::{PickerResult, wait_for_dialog};

const EXTENSIONS: [&str; 2] = ["json", "ron"];

pub struct SaveDialogs {
    sender: Sender<TransferEvent>,
    receiver: Receiver<TransferEvent>,
}

impl Default for SaveDialogs {
    fn default() -> Self {
        let (sender, receiver) = channel();
        Self { sender, receiver }
    }
}

impl SaveDialogs {
    /// Calls `transfer` with the path that the player picks in `dialog`.
    fn spawn_transfer(
        &self,
        dialog: impl Future<Output = Option<FileHandle>> + Send + 'static,
        transfer: impl FnOnce(&Path) -> TransferEvent + Send + 'static,
    ) {
        let sender = self.sender.clone();
        thread::spawn(move || {
            sender.send(match wait_for_dialog(dialog) {
                PickerResult::Picked(path) => transfer(&path),
                PickerResult::Cancelled => TransferEvent::Cancelled,
                PickerResult::Unavailable => TransferEvent::Failed("this desktop has no file dialog".into()),
            })
        });
    }
}

impl FileTransfer for SaveDialogs {
    fn start_export(&self, file_name: &str, save: &SaveFile) {
        let save = save.clone();
        self.spawn_transfer(build_dialog().set_file_name(file_name).save_file(), move |path| write_export(&save, path));
    }

    fn start_import(&self) {
        self.spawn_transfer(build_dialog().pick_file(), read_import);
    }

    fn poll_event(&self) -> Option<TransferEvent> {
        self.receiver.try_recv().ok()
    }
}

fn build_dialog() -> AsyncFileDialog {
    AsyncFileDialog::new().add_filter(EXTENSIONS.join(", "), &EXTENSIONS)
}

fn write_export(save: &SaveFile, path: &Path) -> TransferEvent {
    match files::write_atomically(path, save.to_text(Format::from_path(path).unwrap_or(Format::Json)).as_bytes()) {
        Ok(()) => TransferEvent::Exported,
        Err(error) => TransferEvent::Failed(error.to_string()),
    }
}

fn read_import(path: &Path) -> TransferEvent {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    match files::read_bytes(path) {
        Ok(bytes) => TransferEvent::FileRead { name, bytes },
        Err(problem) => TransferEvent::Failed(problem.with_file(name).to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transfer_does_not_block_and_an_exported_file_is_read_back() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("exported.ron");
        let dialogs = SaveDialogs::default();
        let save = SaveFile::new("tests", Default::default());
        let bytes = save.to_text(Format::Ron).into_bytes();

        let (pick, picked) = channel::<std::path::PathBuf>();
        dialogs.spawn_transfer(async move { picked.recv().ok().map(Into::into) }, move |to| write_export(&save, to));
        assert_eq!(dialogs.poll_event(), None);
        pick.send(path.clone()).unwrap();
        assert_eq!(dialogs.receiver.recv(), Ok(TransferEvent::Exported));
        assert_eq!(read_import(&path), TransferEvent::FileRead { name: "exported.ron".into(), bytes });
        let missing = read_import(&directory.path().join("missing.json"));
        assert!(matches!(missing, TransferEvent::Failed(cause) if cause.starts_with("missing.json: ")));
    }
}
