//! The state that every panel reads, and the actions that it queues, during one frame.

use std::sync::Arc;

use pokemon_lib::{
    Game,
    authoring::{Draft, EditError, Project},
    content::{Content, DocumentKind, Kind, Name, Pack},
};

use super::{
    action::{Action, Dialog, Page, PendingEdit},
    proof_results::{Reachability, SoftLockReport},
};
use crate::player::painter::TextureCache;

/// Pairs of a key in a pack file and the corresponding field name in a form, where the two differ.
const FIELD_ALIASES: [(&str, &str); 5] =
    [("else", "otherwise"), ("type", "kind"), ("use", "effects"), ("do", "effects"), ("do", "effect")];

/// A panel's view of the editor for one frame. It collects the frame's actions and edits.
pub struct PanelContext<'a> {
    pub project: &'a Project,
    pub pack: &'a Pack,
    pub content: &'a Arc<Content>,
    pub game: &'a Game,
    pub textures: &'a mut TextureCache,
    /// The soft-lock that the last check found.
    pub soft_lock: Option<Arc<SoftLockReport>>,
    pub reachability: Reachability,
    pub has_errors: bool,
    /// The map whose markers and NPCs a script may refer to.
    pub current_map: Option<Name>,
    /// The path of field names and indices to the value being drawn.
    pub current_path: Vec<String>,
    /// The path to the value that a clicked diagnostic or usage points at.
    pub target_path: &'a [String],
    /// Whether to scroll to `target_path` in this frame.
    pub scroll_to_target: bool,
    pub actions: Vec<Action>,
    pub pending_edit: Option<PendingEdit>,
}

impl PanelContext<'_> {
    pub fn push_action(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn open_dialog(&mut self, dialog: Dialog) {
        self.push_action(Action::ShowDialog(dialog));
    }

    pub fn open_document(&mut self, kind: Kind, name: &str) {
        self.push_action(Action::OpenPage(Page::Document(kind, name.into()), Vec::new()));
    }

    /// Applies `edit` atomically: the draft is unchanged if it fails. `name` is the step's name in the undo history.
    pub fn try_edit<T>(
        &mut self,
        name: impl Into<String>,
        edit: impl FnOnce(&mut Draft) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let mut draft = self.pending_edit.as_ref().map_or(self.project.draft(), |edit| &edit.draft).clone();
        let result = edit(&mut draft)?;
        self.pending_edit = Some(PendingEdit { name: name.into(), draft, shift: None });
        Ok(result)
    }

    /// Like [`try_edit`](Self::try_edit), but shows the error in a dialog and returns `None`.
    pub fn edit_draft<T>(
        &mut self,
        name: impl Into<String>,
        edit: impl FnOnce(&mut Draft) -> Result<T, EditError>,
    ) -> Option<T> {
        self.try_edit(name, edit).map_err(|EditError(message)| self.open_dialog(Dialog::Error(message))).ok()
    }

    /// Runs `change` on a copy of the document `name`, and records an edit called "`verb` `name`" if the copy then
    /// differs. Does nothing if the document is missing or failed to parse.
    pub fn edit_document<K: DocumentKind<Value: PartialEq>>(
        &mut self,
        verb: &str,
        name: &str,
        change: impl FnOnce(&mut K::Value, &mut Self),
    ) {
        let Some(document) = self.pack.documents::<K>().get(name).filter(|document| document.error.is_none()) else {
            return;
        };
        let mut value = K::Value::clone(&document.value);
        change(&mut value, self);
        if value != *document.value {
            self.edit_draft(format!("{verb} {name}"), |draft| {
                draft.pack.insert::<K>(name, value);
                Ok(())
            });
        }
    }

    /// Calls `show` with `segment` appended to `current_path`. Its second argument is whether that path is a prefix of
    /// `target_path`.
    pub fn with_path_segment<R>(&mut self, segment: impl ToString, show: impl FnOnce(&mut Self, bool) -> R) -> R {
        self.current_path.push(segment.to_string());
        let segments_match = |(target, segment): (&String, &String)| {
            target == segment || FIELD_ALIASES.contains(&(target.as_str(), segment.as_str()))
        };
        let is_on_target_path = self.current_path.len() <= self.target_path.len()
            && self.target_path.iter().zip(&self.current_path).all(segments_match);
        let result = show(self, is_on_target_path);
        self.current_path.pop();
        result
    }
}
