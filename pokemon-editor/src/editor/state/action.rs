//! Pages, dialogs and the actions that panels queue. Panels change no editor state themselves: the editor applies their
//! actions at the end of the frame.

use std::path::PathBuf;

use pokemon_lib::{
    Replay,
    authoring::{ConflictResolution, Draft, Project},
    content::{Kind, Name, Namespace, Pack, model::OpponentSpec},
    engine::{Point, audio::Cue},
    rules::{Position, Progress},
    save::SaveFile,
};

/// The content of the central panel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Page {
    Settings,
    World,
    SpeciesTable,
    TypeChart,
    BalanceLab,
    Saves,
    Document(Kind, Name),
}

impl Page {
    /// The pages that cover the whole pack rather than one document.
    pub const OVERVIEWS: [Self; 6] =
        [Self::Settings, Self::World, Self::SpeciesTable, Self::TypeChart, Self::BalanceLab, Self::Saves];

    /// Returns the page of the document stored in `file`, or the settings page if `file` is not a document.
    pub fn from_file(file: &str) -> Self {
        Pack::identify_path(file).map_or(Self::Settings, |(kind, name)| Self::Document(kind, name.into()))
    }

    pub fn title(&self) -> &str {
        match self {
            Self::Settings => "Settings",
            Self::World => "World",
            Self::SpeciesTable => "All species",
            Self::TypeChart => "Type chart",
            Self::BalanceLab => "Balance lab",
            Self::Saves => "Saves",
            Self::Document(_, name) => name,
        }
    }
}

/// A modal dialog.
pub enum Dialog {
    Create(Kind),
    Duplicate(Kind, Name),
    Rename(Kind, Name),
    RenameVariable(Namespace, Name),
    Delete(Kind, Name),
    /// The map's name and the marker's name.
    RenameMarker(Name, Name),
    /// The map's name and an index into its objects.
    RenameObject(Name, usize),
    Import(Kind),
    /// Replaces an image or a sound with the contents of another file.
    Replace(Kind, Name),
    ImportTiled,
    ExportTiled(Name),
    /// A map, the file to export it to, and a description of the work that this would overwrite.
    OverwriteTiled(Name, PathBuf, String),
    NewPack,
    OpenPack,
    /// Holds the action to apply once the pack has been saved.
    SaveAs(Option<Box<Action>>),
    ExportGame,
    OpenSave,
    WriteSave(Box<SaveFile>),
    OpenReplay,
    /// The replay's text, and whether the pack was edited during the run.
    ExportReplay(String, bool),
    Jump,
    Shortcuts,
    /// Asks whether to save before applying the action.
    ConfirmUnsavedChanges(Box<Action>),
    Error(String),
    /// A heading and a message.
    Report(String, String),
}

/// The draft that results from one frame's edits.
pub struct PendingEdit {
    /// The name of the step in the undo history.
    pub name: String,
    pub draft: Draft,
    pub shift: Option<MapShift>,
}

/// The name of a map whose tiles have all moved, and the offset in tiles. A player on that map moves by the same
/// offset.
pub type MapShift = (Name, Point);

/// A request that a panel queues, and that the editor applies at the end of the frame.
pub enum Action {
    /// Opens a page and scrolls to the value at the given path of field names and indices.
    OpenPage(Page, Vec<String>),
    ShowDialog(Dialog),
    Undo,
    Redo,
    Save,
    /// Saves and, if that succeeds, applies the action.
    SaveThen(Box<Action>),
    /// Discards the unsaved edits and applies the action.
    DiscardThen(Box<Action>),
    /// The pack has been written to another directory. The given project replaces the current one.
    SavedAs(Box<Project>),
    SwitchProject(Box<Project>),
    Quit,
    ResolveConflict(ConflictResolution),
    /// Restores (`true`) or discards (`false`) the unsaved edits of an earlier run.
    Recover(bool),
    /// Selects the save to edit: a file or, for `None`, the running game.
    OpenSave(Option<(PathBuf, Box<SaveFile>)>),
    EditSave(Box<Progress>),
    LoadProgress(Box<Progress>),
    PlayFrom(Position),
    StartBattle(OpponentSpec),
    Restart,
    PlayReplay(Box<Replay>),
    PreviewAudio(Cue),
    /// Shows a temporary message in the menu bar.
    ShowNotice(String),
}

impl Action {
    /// Whether the action loads a game state for the designer to play.
    pub fn starts_playtest(&self) -> bool {
        matches!(self, Self::LoadProgress(_) | Self::PlayFrom(_) | Self::StartBattle(_))
    }
}
