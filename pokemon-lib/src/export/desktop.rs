//! The desktop download: a copy of the app, with the pack in a directory beside it.

use std::{
    env::consts::EXE_SUFFIX,
    fs, io,
    path::{Path, PathBuf},
    process::Command,
};

use super::{ENGINE_LICENSES, Export, license_files::is_in_content_directory, remove_build_paths};
use crate::{
    authoring::storage::{pack_directory, template::to_slug},
    content::io::file_names::find_windows_conflict,
};

const PACK_DIRECTORY: &str = "pack";

impl Export {
    /// Writes the game to `output_directory`, which must be new or empty, with a copy of the executable at `app_path`
    /// and its licence `notices`. Returns the path of the copy.
    pub fn write_desktop(&self, app_path: &Path, notices: &str, output_directory: &Path) -> io::Result<PathBuf> {
        let mut executable = fs::read(app_path)
            .map_err(|error| io::Error::new(error.kind(), format!("cannot read {}: {error}", app_path.display())))?;
        let is_modified = remove_build_paths(&mut executable) > 0;

        let mut files = vec![(ENGINE_LICENSES.to_owned(), notices.as_bytes())];
        for (path, bytes) in &self.pack_files {
            files.push((format!("{PACK_DIRECTORY}/{path}"), bytes));
        }
        for (path, bytes) in &self.license_files {
            let path = if is_in_content_directory(path) { format!("{PACK_DIRECTORY}/{path}") } else { path.clone() };
            files.push((path, bytes));
        }
        let mut executable_name = to_slug(&self.title);
        let is_taken =
            |path: &str| path.split('/').next().is_some_and(|top| top.eq_ignore_ascii_case(&executable_name));
        if executable_name.is_empty()
            || find_windows_conflict(&executable_name).is_some()
            || files.iter().any(|(path, _)| is_taken(path))
        {
            executable_name = "game".into();
        }
        executable_name += EXE_SUFFIX;
        let executable_path = output_directory.join(&executable_name);
        files.push((executable_name, &executable));

        pack_directory::create_pack_directory(output_directory, &files)?;
        fs::set_permissions(&executable_path, fs::metadata(app_path)?.permissions())?;
        if cfg!(target_os = "macos") && is_modified {
            sign_ad_hoc(&executable_path)?;
        }
        Ok(executable_path)
    }
}

/// macOS refuses to start an executable whose bytes do not match its signature.
fn sign_ad_hoc(executable_path: &Path) -> io::Result<()> {
    let output = Command::new("codesign").args(["--force", "--sign", "-"]).arg(executable_path).output()?;
    if output.status.success() {
        return Ok(());
    }
    let cause = String::from_utf8_lossy(&output.stderr);
    Err(io::Error::other(format!("cannot sign {}: {cause}", executable_path.display())))
}
