//! The state that all screens share: the content, the player's progress and the output for the host.

use std::sync::Arc;

use crate::{
    content::{Content, MusicId, SoundId, Text, model::OpponentSpec, tag},
    engine::{
        Presses, SeededRandom, Timer,
        audio::{Cue, Sound},
        widgets::{Menu, MenuEvent},
    },
    rules::{
        Progress,
        field::{FieldScene, WorldView},
    },
    save::{
        Ancestors, Options, SaveFile, SaveHash, SaveListing, Slot, SlotStatus, StoreReply, StoreRequest, TextSpeed,
    },
};

const NOTICE_TICKS: u32 = 360;

/// The output of one tick, for the host to process.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// Sound and music cues. The host may play or discard them.
    pub cues: Vec<Cue>,
    /// Requests for a [`SaveStore`](crate::save::SaveStore). The host passes the replies in a later tick's input.
    pub requests: Vec<StoreRequest>,
}

/// The state that every screen can read and modify.
#[derive(Clone)]
pub struct Context {
    /// The compiled pack.
    pub content: Arc<Content>,
    /// The player's progress. It has its default value unless [`is_playing`](Self::is_playing) is true.
    pub progress: Progress,
    /// The active NPCs near the player, and the player's step animation.
    pub scene: FieldScene,
    /// The random source, for game rules only. Visual effects are functions of [`ticks`](Self::ticks) instead.
    pub random: SeededRandom,
    /// The number of ticks since the game was created. It wraps after about a year.
    pub ticks: u32,
    /// The player's settings.
    pub options: Options,
    /// The state of each save slot, as the host last listed it.
    pub slots: SaveListing,
    /// Whether a game is in progress. It is false on the title screen.
    pub is_playing: bool,
    /// The opponent in the current or most recent battle.
    pub opponent: Option<OpponentSpec>,
    /// The slot that this game was loaded from or last saved to.
    pub(crate) active_slot: Option<Slot>,
    /// The saves that this line of play continues.
    pub(crate) ancestors: Ancestors,
    /// The [`hash_untimed_progress`](Self::hash_untimed_progress) when the game was last loaded or saved.
    pub(crate) saved_hash: Option<SaveHash>,
    /// The store's reply to the slots screen's request, until that screen takes it.
    pub(crate) store_reply: Option<StoreReply>,
    /// The index of the pocket that was last open in the bag.
    pub(crate) bag_pocket_index: usize,
    /// The field menu entry that last opened a screen.
    pub(crate) last_menu_entry: Text,
    /// A message that is drawn over every screen until its timer ends.
    pub(crate) notice: Option<(String, Timer)>,
    pub(crate) effects: Effects,
    music: Option<(MusicId, Arc<Sound>)>,
}

impl Context {
    pub(crate) fn new(content: Arc<Content>, seed: u64) -> Self {
        Self {
            content,
            progress: Progress::default(),
            scene: FieldScene::new(SeededRandom::from_seed_and_index(seed, 1)),
            random: SeededRandom::from_seed_and_index(seed, 0),
            ticks: 0,
            options: Options::default(),
            slots: SaveListing::default(),
            is_playing: false,
            opponent: None,
            active_slot: None,
            ancestors: Ancestors::default(),
            saved_hash: None,
            store_reply: None,
            bag_pocket_index: 0,
            last_menu_entry: Text::Party,
            notice: None,
            effects: Effects { requests: vec![StoreRequest::List], ..Effects::default() },
            music: None,
        }
    }

    /// Returns a view of the maps under the current progress, for collision and path queries.
    pub fn get_world_view(&self) -> WorldView<'_> {
        WorldView::new(&self.content, &self.progress)
    }

    /// Updates the active NPCs for the player's current position and progress.
    pub(crate) fn refresh_scene(&mut self) {
        self.scene.refresh(WorldView::new(&self.content, &self.progress));
    }

    /// Plays `sounds/<name>`, if the pack has it.
    pub fn play_sound(&mut self, name: &str) {
        self.push_sound_cue(self.find_sound_id(name), Cue::Effect);
    }

    /// Like [`play_sound`](Self::play_sound), but suppresses the music while the sound plays.
    pub fn play_jingle(&mut self, name: &str) {
        self.push_sound_cue(self.find_sound_id(name), Cue::Jingle);
    }

    /// Returns the id of `sounds/<name>`, or [`SoundId::NONE`] if the pack does not have it.
    pub fn find_sound_id(&self, name: &str) -> SoundId {
        self.content.find_id(name).unwrap_or(SoundId::NONE)
    }

    /// Queues `sound` for the host, wrapped by `create_cue`, such as [`Cue::Effect`]. Ignores [`SoundId::NONE`].
    pub fn push_sound_cue(&mut self, sound: SoundId, create_cue: fn(Arc<Sound>) -> Cue) {
        self.effects
            .cues
            .extend(sound.to_option().map(|sound| create_cue(self.content.table().get_shared(sound).clone())));
    }

    /// Starts the track `id`, unless that track is already playing. [`MusicId::NONE`] stops the music.
    pub fn play_music(&mut self, id: MusicId) {
        let requested = id.to_option().map(|id| (id, self.content.table::<tag::Music>().get_shared(id).clone()));
        if requested.as_ref().map(|(_, track)| Arc::as_ptr(track)) != self.music().map(Arc::as_ptr) {
            self.effects.cues.push(Cue::Music(requested.as_ref().map(|(_, track)| track.clone())));
            self.music = requested;
        }
    }

    /// The current music track, whether or not the host is playing it.
    pub fn music(&self) -> Option<&Arc<Sound>> {
        self.music.as_ref().map(|(_, track)| track)
    }

    /// Returns the id of the current music track, or [`MusicId::NONE`] if there is none.
    pub fn get_music_id(&self) -> MusicId {
        self.music.as_ref().map_or(MusicId::NONE, |&(id, _)| id)
    }

    /// Updates `menu` with `presses`, and plays the sound for the resulting event.
    pub fn update_menu(&mut self, menu: &mut Menu, presses: &Presses) -> Option<MenuEvent> {
        let event = menu.update(presses)?;
        self.play_sound(match event {
            MenuEvent::Moved => "cursor",
            MenuEvent::Chose(_) => "confirm",
            MenuEvent::Cancelled => "cancel",
        });
        Some(event)
    }

    /// Returns the text speed setting, in quarters of a character per tick.
    pub fn get_text_speed(&self) -> usize {
        match self.options.text_speed {
            TextSpeed::Slow => 2,
            TextSpeed::Normal => 6,
            TextSpeed::Fast => 12,
            TextSpeed::Instant => 4000,
        }
    }

    /// Creates a save file from the current progress, without writing it.
    pub fn create_save_file(&self) -> SaveFile {
        let save = SaveFile::new(&self.content.manifest().id, self.progress.clone());
        SaveFile { ancestors: self.ancestors.clone(), ..save }
    }

    /// Replaces the progress with one that no save is known to hold or to precede.
    pub(crate) fn reset_progress(&mut self, progress: Progress) {
        self.progress = progress;
        self.active_slot = None;
        self.ancestors = Ancestors::default();
        self.saved_hash = None;
    }

    /// Continues the line of play of `save`. `slot` is the player's slot that holds it, if any.
    pub(crate) fn load_save(&mut self, save: &SaveFile, slot: Option<Slot>) {
        self.progress = save.progress.clone();
        self.progress.link(&self.content);
        self.active_slot = slot;
        self.ancestors = save.ancestors.clone();
        self.ancestors.push(&save.progress);
        self.saved_hash = Some(self.hash_untimed_progress());
    }

    pub(crate) fn request_save(&mut self, slot: Slot) {
        self.effects.requests.push(StoreRequest::Write(slot, Arc::new(self.create_save_file())));
        self.saved_hash = Some(self.hash_untimed_progress());
        if slot == Slot::Auto {
            self.ancestors.push(&self.progress);
            // Only the autosave needs a notice: the player confirms before any other slot is overwritten.
            if matches!(self.slots.states[slot as usize], SlotStatus::Unusable { .. }) {
                self.show_notice(self.content.get_text(Text::AutosaveSetAside).to_owned());
            }
        }
    }

    /// Whether the player has done anything since the game was last loaded or saved. Time passing does not count.
    pub(crate) fn has_unsaved_progress(&self) -> bool {
        self.is_playing && self.saved_hash != Some(self.hash_untimed_progress())
    }

    /// A hash of the progress without its time played and its clock.
    fn hash_untimed_progress(&self) -> SaveHash {
        SaveHash::from_progress(&Progress { played: 0, clock: 0, ..self.progress.clone() })
    }

    pub(crate) fn show_notice(&mut self, text: String) {
        self.notice = Some((text, Timer::new(NOTICE_TICKS)));
    }
}

/// Returns an engine phrase with its placeholders substituted: `phrase!(cx, Fainted, name = name)`.
macro_rules! phrase {
    ($cx:expr, $key:ident $(, $name:ident = $value:expr)*) => {
        phrase!($cx, ($crate::content::Text::$key) $(, $name = $value)*)
    };
    ($cx:expr, ($text:expr)) => {
        $cx.content.get_text($text).to_owned()
    };
    ($cx:expr, ($text:expr) $(, $name:ident = $value:expr)+) => {
        $crate::content::locale::text::fill_template($cx.content.get_text($text), |placeholder| match placeholder {
            $(stringify!($name) => Some($value.to_string()),)+
            _ => None,
        })
    };
}
pub(crate) use phrase;
