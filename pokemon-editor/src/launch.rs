//! The app's launch configuration and window options.

use std::path::{Path, PathBuf};

use anyhow::bail;
use eframe::egui::{IconData, ViewportBuilder};
use pokemon_lib::{
    authoring::{PackLocation, Project},
    content::MANIFEST_PATH,
    engine::{Image, SCREEN},
};

/// The id that the window system and eframe's storage directory use for the app.
pub const APP_ID: &str = "pokemon-editor";
const MAX_DISPLAYED_ERRORS: usize = 10;

/// The project and settings that the app starts with.
pub struct LaunchConfig {
    /// The project to play or edit.
    pub project: Project,
    /// Whether to start in the editor.
    pub edit: bool,
    /// The game's random seed, or `None` for a different one on each run.
    pub seed: Option<u64>,
    /// Overrides the platform's default save directory.
    pub save_directory: Option<PathBuf>,
    /// Whether to start muted.
    pub mute: bool,
}

impl LaunchConfig {
    /// Opens `pack`, which is a pack directory or the name of a built-in pack. Fails if `edit` is set for a `play_only`
    /// pack, or is unset for a directory whose pack has errors.
    pub fn open(pack: &Path, edit: bool) -> anyhow::Result<Self> {
        let project = Project::from_location(PackLocation::from_name(pack, pokemon_content::pack))?;
        if edit && project.content().manifest().play_only {
            bail!("the editor is switched off by `play_only: true` in {}", pack.join(MANIFEST_PATH).display());
        }
        if !edit && project.directory().is_some() {
            require_no_errors(&project, pack)?;
        }
        Ok(Self { project, edit, seed: None, save_directory: None, mute: false })
    }

    /// Returns the window options, with the pack's title and icon.
    pub fn build_window_options(&self) -> anyhow::Result<eframe::NativeOptions> {
        let (content, screen) = (self.project.content(), [SCREEN.w as f32, SCREEN.h as f32]);
        let icon = match content.find_image("ui/icon").map(Image::bitmap) {
            Some(bitmap) => IconData { rgba: bitmap.to_vec(), width: bitmap.width(), height: bitmap.height() },
            None => eframe::icon_data::from_png_bytes(include_bytes!("../icon/icon.png"))?,
        };
        let viewport = (ViewportBuilder::default().with_title(&content.manifest().title))
            .with_app_id(APP_ID)
            .with_icon(icon)
            .with_inner_size(if self.edit { [1440.0, 860.0] } else { screen.map(|side| side * 3.0) })
            .with_min_inner_size(screen);
        Ok(eframe::NativeOptions { viewport, renderer: eframe::Renderer::Glow, ..Default::default() })
    }
}

/// Fails if `project` has error diagnostics, since it would play and could save incorrectly. The editor skips this
/// check so that the errors can be repaired.
fn require_no_errors(project: &Project, directory: &Path) -> anyhow::Result<()> {
    let errors =
        project.collect_diagnostics().into_iter().filter(|diagnostic| diagnostic.is_error()).take(MAX_DISPLAYED_ERRORS);
    let errors: Vec<String> = errors
        .map(|error| error.clone().with_file(directory.join(&error.file).to_string_lossy()).to_string())
        .collect();
    if !errors.is_empty() {
        bail!("the pack cannot be played as it is; pass --edit to open it in the editor\n{}", errors.join("\n"));
    }
    Ok(())
}

/// Shows `message` in a message box on Windows, where the app has no console. Does nothing on other platforms.
pub fn show_message_box(message: &str) {
    if cfg!(windows) {
        rfd::MessageDialog::new().set_title(APP_ID).set_description(message).show();
    }
}
