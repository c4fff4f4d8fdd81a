//! The screen that loads, saves, exports, imports and deletes saves. Replacing or deleting one requires confirmation.

mod row;

use std::sync::Arc;

use crate::{
    content::{Text, model::Script},
    engine::{
        Button, Colour, Painter, Presses, Rect, Timer,
        stack::{Reading, State},
        widgets::{Menu, MenuEvent},
    },
    save::{SaveFile, SaveId, SaveSummary, Slot, StoreReply, StoreRequest, TransferOutcome},
    screens::{
        components,
        components::PAGE_BODY_AREA,
        context::{Context, phrase},
        route::{Fade, Play, Reply, Route, SlotMode, Step},
    },
};
use row::{SaveSlotRow, format_load_error};

/// The timeout for a store request, so that an unresponsive host cannot block the player.
const TIMEOUT_TICKS: u32 = 180;
const MAX_LISTED_NAMES: usize = 6;
const VISIBLE_ROWS: usize = 5;

/// The save slot list.
#[derive(Clone)]
pub struct SaveSlotsScreen {
    slot_mode: SlotMode,
    row_action: RowAction,
    phase: SaveSlotsPhase,
    summaries: Vec<SaveSummary>,
    /// Empty until the store has listed the saves for the current `row_action`.
    rows: Vec<SaveSlotRow>,
    menu: Menu,
}

/// What choosing a row does.
#[derive(Clone, PartialEq)]
enum RowAction {
    /// Loads or saves, according to the screen's `slot_mode`.
    Main,
    Export,
    Import(Arc<SaveFile>),
    Delete,
}

#[derive(Clone)]
enum SaveSlotsPhase {
    Choosing,
    /// The [`SaveSlotRow::Manage`] menu is open, with these entries.
    Managing(Vec<Text>),
    /// A confirmation is open. Yes sends the request.
    Confirming(StoreRequest),
    /// The request has been sent.
    Waiting(StoreRequest, Timer),
    /// A message is open. The saves are listed again after it.
    Reporting,
    /// A message is open. The screen closes after it.
    Closing(Reply),
    /// The routes are pushed in reverse order, and the save is then loaded.
    Loading(Arc<SaveFile>, Option<Slot>, Vec<Route>),
}

impl SaveSlotsScreen {
    pub fn new(cx: &mut Context, slot_mode: SlotMode) -> Self {
        let mut screen = Self {
            slot_mode,
            row_action: RowAction::Main,
            phase: SaveSlotsPhase::Choosing,
            summaries: Vec::new(),
            rows: Vec::new(),
            menu: Menu::default(),
        };
        screen.set_row_action(cx, RowAction::Main);
        screen
    }

    fn set_row_action(&mut self, cx: &mut Context, row_action: RowAction) -> Step {
        self.row_action = row_action;
        self.rows.clear();
        self.menu = Menu::default();
        self.send_request(cx, StoreRequest::ListSummaries)
    }

    /// Whether choosing a slot writes to it.
    fn is_writing(&self) -> bool {
        matches!((&self.row_action, self.slot_mode), (RowAction::Import(_), _) | (RowAction::Main, SlotMode::Save))
    }

    fn list_displaced_autosaves(&self) -> impl Iterator<Item = &SaveSummary> {
        self.summaries.iter().filter(|summary| matches!(summary.id, SaveId::DisplacedAutosave(_)))
    }

    /// The entries of the [`SaveSlotRow::Manage`] menu, excluding the final Back entry.
    fn list_manage_actions(&self, cx: &Context) -> Vec<Text> {
        let actions = [
            (Text::ExportSave, cx.slots.can_transfer_files && !self.summaries.is_empty()),
            (Text::ImportSave, cx.slots.can_transfer_files),
            (Text::DeleteAutosave, self.list_displaced_autosaves().next().is_some()),
        ];
        actions.into_iter().filter_map(|(action, is_offered)| is_offered.then_some(action)).collect()
    }

    fn build_rows(&self, cx: &Context) -> Vec<SaveSlotRow> {
        let slots: &[Slot] = match self.row_action {
            RowAction::Delete => &[],
            _ if self.is_writing() => &Slot::MANUAL,
            _ => &Slot::ALL,
        };
        let mut rows: Vec<SaveSlotRow> =
            slots.iter().map(|&slot| SaveSlotRow::from_slot(cx, slot, &self.summaries)).collect();
        if !self.is_writing() {
            rows.extend(self.list_displaced_autosaves().map(|summary| SaveSlotRow::from_summary(cx, summary)));
        }
        if self.row_action == RowAction::Main && !self.list_manage_actions(cx).is_empty() {
            rows.push(SaveSlotRow::Manage);
        }
        rows
    }

    fn update_rows(&mut self, cx: &Context) {
        let is_first_listing = self.rows.is_empty();
        self.rows = self.build_rows(cx);
        let cursor = if is_first_listing { self.find_default_row(cx).unwrap_or(0) } else { self.menu.cursor() };
        let labels = self.rows.iter().map(|row| row.format_label(cx)).collect();
        // The height leaves room for the scroll arrow.
        let area = Rect { h: PAGE_BODY_AREA.h, ..PAGE_BODY_AREA.inset(-1) };
        self.menu = Menu::new_grid(labels, area, 1, VISIBLE_ROWS).with_cursor(cursor);
    }

    fn find_default_row(&self, cx: &Context) -> Option<usize> {
        let find_slot = |slot: Option<Slot>| self.rows.iter().position(|row| slot.is_some() && row.get_slot() == slot);
        let first_empty = self.rows.iter().position(|row| matches!(row, SaveSlotRow::Empty(_)));
        match self.row_action {
            RowAction::Import(_) => first_empty,
            _ if self.is_writing() => find_slot(cx.active_slot).or(first_empty),
            _ => find_slot(cx.slots.newest),
        }
    }

    fn choose_row(&mut self, cx: &mut Context, row: &SaveSlotRow) -> Step {
        let summary = row.format_description(cx);
        if let Some(slot) = row.get_slot().filter(|_| self.is_writing()) {
            let save = if let RowAction::Import(save) = &self.row_action {
                save.clone()
            } else {
                cx.create_save_file().into()
            };
            let request = StoreRequest::Write(slot, save);
            let question = match row {
                SaveSlotRow::Empty(_) => return self.send_request(cx, request),
                SaveSlotRow::Save(_) => Text::ReplaceSave,
                _ => Text::ReplaceUnusable,
            };
            let defaults_to_yes = self.row_action == RowAction::Main && cx.active_slot == Some(slot);
            return self.confirm_request(cx, request, phrase!(cx, (question), summary = summary), defaults_to_yes);
        }
        match row {
            SaveSlotRow::Empty(_) => Step::Stay,
            SaveSlotRow::Manage => {
                let actions = self.list_manage_actions(cx);
                let answers = actions.iter().chain([&Text::Back]).map(|&text| phrase!(cx, (text))).collect();
                self.phase = SaveSlotsPhase::Managing(actions);
                Step::Push(Route::ask(phrase!(cx, ChooseSaveAction), answers))
            }
            SaveSlotRow::Save(save) => match (&self.row_action, save.id) {
                (RowAction::Delete, SaveId::DisplacedAutosave(hash)) => {
                    let question = phrase!(cx, ConfirmDeleteAutosave, summary = summary);
                    self.confirm_request(cx, StoreRequest::DeleteDisplacedAutosave(hash), question, false)
                }
                (RowAction::Export, id) => self.send_request(cx, StoreRequest::Export(id)),
                (_, id) => self.send_request(cx, StoreRequest::Load(id)),
            },
            SaveSlotRow::Unusable { slot, trouble, has_backup: true } if self.row_action == RowAction::Main => {
                let question = phrase!(cx, LoadBackup, cause = format_load_error(cx, trouble));
                self.confirm_request(cx, StoreRequest::Load(SaveId::Backup(*slot)), question, true)
            }
            SaveSlotRow::Unusable { trouble, .. } => Step::Push(Route::say(format_load_error(cx, trouble))),
        }
    }

    /// Asks `question`, and sends `request` if the player confirms. `defaults_to_yes` sets the initial cursor.
    fn confirm_request(
        &mut self,
        cx: &Context,
        request: StoreRequest,
        question: String,
        defaults_to_yes: bool,
    ) -> Step {
        self.phase = SaveSlotsPhase::Confirming(request);
        Step::Push(Route::confirm(cx, question, defaults_to_yes))
    }

    fn send_request(&mut self, cx: &mut Context, request: StoreRequest) -> Step {
        cx.store_reply = None;
        match request {
            // The progress is taken now, since time has passed during any question.
            StoreRequest::Write(slot, _) if self.row_action == RowAction::Main => cx.request_save(slot),
            _ => cx.effects.requests.push(request.clone()),
        }
        self.phase = SaveSlotsPhase::Waiting(request, Timer::new(TIMEOUT_TICKS));
        Step::Stay
    }

    fn handle_reply(&mut self, cx: &mut Context, request: &StoreRequest, reply: StoreReply) -> Step {
        use StoreRequest::{DeleteDisplacedAutosave, Export, Import, ListSummaries, Load, Write};
        match (request, reply) {
            (ListSummaries, StoreReply::Summaries(summaries)) => {
                self.summaries = summaries;
                self.phase = SaveSlotsPhase::Choosing;
                self.update_rows(cx);
                if self.rows.is_empty() { self.set_row_action(cx, RowAction::Main) } else { Step::Stay }
            }
            (Load(id), StoreReply::Loaded(Ok(save))) => self.start_loading(cx, *id, save),
            (&Write(slot, _), StoreReply::Written(_)) => {
                cx.play_sound("save");
                if self.row_action == RowAction::Main {
                    cx.active_slot = Some(slot);
                    self.phase = SaveSlotsPhase::Closing(Reply::Done);
                    return Step::Push(Route::say(phrase!(cx, Saved)));
                }
                if cx.active_slot == Some(slot) {
                    cx.active_slot = None;
                    cx.saved_hash = None;
                }
                self.row_action = RowAction::Main;
                self.show_message(phrase!(cx, Imported))
            }
            (DeleteDisplacedAutosave(_), StoreReply::Deleted(Ok(()))) => self.send_request(cx, ListSummaries),
            (Export(_), StoreReply::Transferred(TransferOutcome::Exported)) => {
                self.row_action = RowAction::Main;
                self.show_message(phrase!(cx, Exported))
            }
            (Import, StoreReply::Transferred(TransferOutcome::Imported(save))) => {
                self.set_row_action(cx, RowAction::Import(save))
            }
            (Import, StoreReply::Transferred(TransferOutcome::Rejected(trouble))) => {
                self.report_failure(cx, request, &format_load_error(cx, &trouble))
            }
            (Export(_) | Import, StoreReply::Transferred(TransferOutcome::Cancelled)) => {
                self.send_request(cx, ListSummaries)
            }
            (Export(_) | Import, StoreReply::Transferred(TransferOutcome::Failed(cause)))
            | (Load(_), StoreReply::Loaded(Err(cause)))
            | (Write(..), StoreReply::Failed(_, cause))
            | (DeleteDisplacedAutosave(_), StoreReply::Deleted(Err(cause))) => self.report_failure(cx, request, &cause),
            // A late reply to an earlier request.
            _ => Step::Stay,
        }
    }

    fn show_message(&mut self, message: String) -> Step {
        self.phase = SaveSlotsPhase::Reporting;
        Step::Push(Route::say(message))
    }

    fn report_failure(&mut self, cx: &mut Context, request: &StoreRequest, cause: &str) -> Step {
        let text = match (request, &self.row_action) {
            (StoreRequest::Export(_), _) => Text::CouldNotExport,
            (StoreRequest::Import, _) | (_, RowAction::Import(_)) => Text::CouldNotImport,
            (_, RowAction::Delete) => Text::CouldNotDelete,
            _ if self.is_writing() => Text::CouldNotSave,
            _ => Text::CouldNotLoad,
        };
        if text == Text::CouldNotSave {
            cx.saved_hash = None;
        }
        let step = self.show_message(phrase!(cx, (text), cause = cause));
        if *request == StoreRequest::ListSummaries {
            self.phase = SaveSlotsPhase::Closing(Reply::Cancelled);
        }
        step
    }

    fn start_loading(&mut self, cx: &mut Context, id: SaveId, save: Arc<SaveFile>) -> Step {
        let missing = save.progress.clone().link(&cx.content);
        let mut names: Vec<String> =
            missing.iter().take(MAX_LISTED_NAMES).map(|(kind, name)| format!("{} {name}", kind.noun())).collect();
        if missing.len() > MAX_LISTED_NAMES {
            names.push(phrase!(cx, AndMore, count = missing.len() - MAX_LISTED_NAMES));
        }
        let warning =
            (!missing.is_empty()).then(|| Route::say(phrase!(cx, SaveNamesMissing, things = names.join(", "))));
        let slot = Slot::MANUAL.into_iter().find(|&slot| [SaveId::Slot(slot), SaveId::Backup(slot)].contains(&id));
        self.phase =
            SaveSlotsPhase::Loading(save, slot, [Route::Fade(Fade::TO_WHITE)].into_iter().chain(warning).collect());
        self.resume(cx, Reply::Done)
    }

    /// Whether a file dialog is open. It has no timeout, and the player can stop waiting for it.
    fn is_transferring(&self) -> bool {
        matches!(self.phase, SaveSlotsPhase::Waiting(StoreRequest::Export(_) | StoreRequest::Import, _))
    }

    fn get_prompt(&self) -> Text {
        match self.row_action {
            _ if self.is_transferring() => Text::WaitingForFile,
            RowAction::Main => Text::ChooseSlot,
            RowAction::Export => Text::ChooseSaveToExport,
            RowAction::Import(_) => Text::ChooseSlotForImport,
            RowAction::Delete => Text::ChooseAutosaveToDelete,
        }
    }
}

impl State<Play> for SaveSlotsScreen {
    fn name(&self) -> &'static str {
        "slots"
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        let is_transferring = self.is_transferring();
        if let SaveSlotsPhase::Waiting(request, timeout) = &mut self.phase {
            let request = request.clone();
            return match cx.store_reply.take() {
                Some(reply) => self.handle_reply(cx, &request, reply),
                None if is_transferring && presses.pressed(Button::Cancel) => self.set_row_action(cx, RowAction::Main),
                None if !is_transferring && timeout.tick() => {
                    self.report_failure(cx, &request, &phrase!(cx, NoAnswerFromHost))
                }
                None => Step::Stay,
            };
        }
        match cx.update_menu(&mut self.menu, presses) {
            Some(MenuEvent::Chose(index)) => self.choose_row(cx, &self.rows[index].clone()),
            Some(MenuEvent::Cancelled) if self.row_action == RowAction::Main => Step::Pop(Reply::Cancelled),
            Some(MenuEvent::Cancelled) => self.set_row_action(cx, RowAction::Main),
            _ => Step::Stay,
        }
    }

    fn resume(&mut self, cx: &mut Context, reply: Reply) -> Step {
        match (std::mem::replace(&mut self.phase, SaveSlotsPhase::Choosing), reply) {
            (SaveSlotsPhase::Confirming(request), Reply::YES) => self.send_request(cx, request),
            (SaveSlotsPhase::Managing(actions), Reply::Chose(index)) => match actions.get(index) {
                Some(Text::ExportSave) => self.set_row_action(cx, RowAction::Export),
                Some(Text::ImportSave) => self.send_request(cx, StoreRequest::Import),
                Some(Text::DeleteAutosave) => self.set_row_action(cx, RowAction::Delete),
                _ => Step::Stay,
            },
            (SaveSlotsPhase::Reporting, _) => self.send_request(cx, StoreRequest::ListSummaries),
            (SaveSlotsPhase::Closing(reply), _) => Step::Pop(reply),
            (SaveSlotsPhase::Loading(save, slot, mut routes), _) => match routes.pop() {
                Some(route) => {
                    self.phase = SaveSlotsPhase::Loading(save, slot, routes);
                    Step::Push(route)
                }
                None => {
                    cx.load_save(&save, slot);
                    Step::Reset(Route::Field { opening: Some(Script::default()) })
                }
            },
            // A screen that the host pushed has closed.
            (waiting @ SaveSlotsPhase::Waiting(..), _) => {
                self.phase = waiting;
                Step::Stay
            }
            _ => Step::Stay,
        }
    }

    fn refresh(&mut self, cx: &mut Context) {
        if !self.rows.is_empty() {
            self.update_rows(cx);
        }
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        let heading = match (&self.row_action, self.slot_mode) {
            (RowAction::Main, SlotMode::Load) => Text::Continue,
            (RowAction::Main, SlotMode::Save) => Text::Save,
            _ => Text::ManageSaves,
        };
        components::draw_page(
            painter,
            Colour::hex(0x607098),
            cx.content.get_text(heading),
            cx.content.get_text(self.get_prompt()),
        );
        for (index, cell) in self.menu.iter_cells() {
            self.rows[index].draw(cx, painter, cell.inset(1), index == self.menu.cursor());
        }
        self.menu.draw_scroll_arrows(painter);
    }

    fn is_opaque(&self) -> bool {
        true
    }

    fn read(&self, cx: &Context) -> Reading {
        Reading { busy: matches!(self.phase, SaveSlotsPhase::Waiting(..)), ..self.menu.to_reading() }
            .saying(cx.content.get_text(self.get_prompt()))
    }
}
