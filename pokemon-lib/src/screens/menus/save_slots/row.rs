//! The rows of the slots screen, and how each is drawn.

use crate::{
    engine::{
        Painter, Point, Rect,
        widgets::{Panel, theme},
    },
    save::{SaveId, SaveSummary, SaveTime, Slot, SlotStatus, Trouble},
    screens::{
        components,
        context::{Context, phrase},
    },
};

/// The width of the text beside a party's icons.
const TEXT_WIDTH: i32 = 180;
const ICON_SPACING: i32 = 29;

/// One row of the save slot list.
#[derive(Clone)]
pub enum SaveSlotRow {
    Empty(Slot),
    /// A save that can be loaded. Its preview is linked to the content.
    Save(Box<SaveSummary>),
    Unusable {
        slot: Slot,
        trouble: Trouble,
        has_backup: bool,
    },
    /// Opens the menu of export, import and deletion.
    Manage,
}

impl SaveSlotRow {
    pub fn from_summary(cx: &Context, summary: &SaveSummary) -> Self {
        let mut summary = Box::new(summary.clone());
        summary.preview.link(&cx.content);
        Self::Save(summary)
    }

    pub fn from_slot(cx: &Context, slot: Slot, summaries: &[SaveSummary]) -> Self {
        match (summaries.iter().find(|summary| summary.id == SaveId::Slot(slot)), &cx.slots.states[slot as usize]) {
            (Some(summary), _) => Self::from_summary(cx, summary),
            (None, &SlotStatus::Unusable { ref trouble, has_backup }) => {
                Self::Unusable { slot, trouble: trouble.clone(), has_backup }
            }
            (None, _) => Self::Empty(slot),
        }
    }

    pub fn get_slot(&self) -> Option<Slot> {
        match self {
            Self::Empty(slot) | Self::Unusable { slot, .. } => Some(*slot),
            Self::Save(summary) => match summary.id {
                SaveId::Slot(slot) | SaveId::Backup(slot) => Some(slot),
                SaveId::DisplacedAutosave(_) => None,
            },
            Self::Manage => None,
        }
    }

    fn format_title(&self, cx: &Context) -> String {
        match (self, self.get_slot()) {
            (Self::Manage, _) => phrase!(cx, ManageSaves),
            (_, Some(Slot::Auto)) => phrase!(cx, Autosave),
            (_, Some(slot)) => phrase!(cx, SlotName, number = slot as usize + 1),
            (_, None) => phrase!(cx, DisplacedAutosave),
        }
    }

    /// Returns a one-line description of the row's contents.
    pub fn format_description(&self, cx: &Context) -> String {
        match self {
            Self::Empty(_) => phrase!(cx, Empty),
            Self::Save(summary) => {
                format!("{}, {}", summary.preview.name, cx.content[&summary.preview.position.map].name)
            }
            Self::Unusable { trouble: Trouble::Damaged(_), has_backup: true, .. } => phrase!(cx, SlotDamagedWithBackup),
            Self::Unusable { trouble: Trouble::Damaged(_), .. } => phrase!(cx, SlotDamaged),
            Self::Unusable { trouble, .. } => format_load_error(cx, trouble),
            Self::Manage => phrase!(cx, ManageSavesHint),
        }
    }

    /// Returns the row's label for screen readers.
    pub fn format_label(&self, cx: &Context) -> String {
        let label = format!("{}: {}", self.format_title(cx), self.format_description(cx));
        match self {
            Self::Save(summary) if let Some(time) = summary.saved_at => format!("{label}, {}", format_date(cx, time)),
            _ => label,
        }
    }

    pub fn draw(&self, cx: &Context, painter: &mut dyn Painter, area: Rect, is_selected: bool) {
        Panel::from_selected(is_selected).draw(painter, area);
        let left = area.x + 10;
        let [title_y, description_y] = [area.centre().y - 11, area.centre().y + 3];
        let Self::Save(summary) = self else {
            let text_style =
                if matches!(self, Self::Unusable { .. }) { theme::TEXT.with_colour(theme::RED) } else { theme::MUTED };
            theme::BOLD.draw_truncated(painter, left, title_y, area.w - 20, &self.format_title(cx));
            return text_style.draw_truncated(painter, left, description_y, area.w - 20, &self.format_description(cx));
        };
        let date = summary.saved_at.map(|time| format_date(cx, time)).unwrap_or_default();
        let time_played = components::format_play_time(cx, summary.preview.played);
        for (y, text_style, text, note) in [
            (title_y, theme::BOLD, self.format_title(cx), date),
            (description_y, theme::TEXT, self.format_description(cx), time_played),
        ] {
            let note_x = theme::MUTED.draw_right_aligned(painter, left + TEXT_WIDTH, y, &note);
            text_style.draw_truncated(painter, left, y, note_x - left - 4, &text);
        }
        for (index, creature) in (0..).zip(&summary.preview.party) {
            let centre = Point::new(left + TEXT_WIDTH + 20 + index * ICON_SPACING, area.centre().y);
            components::draw_icon(cx, painter, creature, centre, is_selected);
        }
    }
}

/// Why a file cannot be loaded, as a sentence.
pub fn format_load_error(cx: &Context, trouble: &Trouble) -> String {
    match trouble {
        Trouble::Damaged(cause) => phrase!(cx, CannotLoad, cause = cause),
        Trouble::Newer => phrase!(cx, SlotNewer),
        Trouble::OtherPack(pack) => phrase!(cx, SlotOtherPack, pack = pack),
    }
}

fn format_date(cx: &Context, time: SaveTime) -> String {
    let local = time.to_local();
    let [month, day, hour, minute] =
        [local.month(), local.day(), local.hour(), local.minute()].map(|number| format!("{number:02}"));
    phrase!(cx, SaveDate, year = local.year(), month = month, day = day, hour = hour, minute = minute)
}
