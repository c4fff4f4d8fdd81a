//! Forms for scripts and conditions.

use std::mem::discriminant;

use eframe::egui::{Area, Frame, Order, Sense, TextEdit, Ui, vec2};
use pokemon_lib::{
    content::{
        Name,
        model::{
            Actor, BattleCommand, Command, Condition, Emote, IfCommand, MapObject, MarkerRef, OpponentSpec, Script,
        },
        tag,
    },
    engine::{Direction, Rect, widgets::TextBox},
    rules::script::runner::fill_placeholders,
};

use super::{
    collections::edit_list,
    fields::{Form, edit_in_range, impl_enum_form, impl_inline_form, impl_struct_form, show_fields, show_variant_menu},
    picker::pick_name,
};
use crate::{
    editor::state::{panel_context::PanelContext, playtest},
    player::painter::EguiPainter,
};

/// The size of the game's text box.
const TEXT_BOX: Rect = Rect::new(0, 0, 376, 42);
const MAX_ANSWERS: usize = 8;
const MAX_PREVIEW_PAGES: usize = 5;

impl_enum_form!(Direction: Down, Left, Right, Up);
impl_enum_form!(Emote: Surprise, Question, Heart, Silence);

impl_enum_form!(Actor: Player, This, Person(id => edit_npc_id));
impl_enum_form!(OpponentSpec: Trainer(trainer), Wild(; creature));
impl_enum_form! { Condition:
    Always: "Always holds",
    Flag(name => edit_flag_name): "A script has set this flag",
    Equals(name => edit_counter_name, value): "A counter is exactly this",
    AtLeast(name => edit_counter_name, value): "A counter is this or more",
    Has(item): "The bag holds an item",
    Money(amount): "The player has this much or more",
    Beaten(trainer): "A trainer has been beaten",
    Caught(species): "A species has been caught",
    CaughtAtLeast(count): "This many species have been caught",
    InParty(species): "A species is in the party",
    Score(score): "The best score at the arcade is this or more",
    Time(time): "It is day, or night",
    Not(; inner): "Another condition does not hold",
    All(; parts): "Every one of several conditions holds",
    Any(; parts): "One or more of several conditions hold",
}
impl_enum_form! { Command as IS_BLOCK:
    Say(; text => edit_dialogue_text): "This person speaks",
    SayAs(speaker; text => edit_dialogue_text): "Someone else speaks, by name",
    Tell(; text => edit_dialogue_text): "Narration, with no speaker",
    Ask(; text => edit_dialogue_text, replies => edit_answers): "A question, and what follows each answer",
    If(; branch): "Does one thing or another, by a condition",
    Call(script): "Runs a shared script, then carries on",
    Stop: "Leaves this script, and any that called it",
    Set(name => edit_flag_name): "Sets a flag, to remember that something happened",
    Clear(name => edit_flag_name): "Clears a flag",
    Add(name => edit_counter_name, amount): "Changes a counter from the settings",
    SetCounter(name => edit_counter_name, value): "Puts a counter at a number",
    Give(item, count => edit_in_range(1..=999)): "Gives the player an item",
    Take(item, count => edit_in_range(1..=999)): "Takes an item from the bag",
    GiveMoney(amount): "Pays the player",
    TakeMoney(amount): "Charges the player",
    GiveCreature(; creature): "Adds a creature to the party, or to a box",
    TakeCreature(species): "Takes one of a species from the party",
    Heal: "Heals the party",
    WakeHere: "The player will wake here after a defeat",
    Battle(; battle): "Fights a trainer or a wild creature",
    Walk(who, to => edit_local_marker): "Someone walks to a marker on this map",
    Approach(who): "Someone walks up to the player",
    Face(who, direction): "Someone turns",
    Emote(who, emote): "Shows a bubble over someone's head",
    Wait(ticks => edit_in_range(0..=600)): "Pauses; 60 ticks are a second",
    Warp(place): "Sends the player to a marker on any map",
    Sound(sound): "Plays a sound",
    Jingle(sound): "Plays a sound with the music hushed",
    Music(music): "Changes the music for the rest of the script",
    Show(species): "Shows a species beside the next line",
    Shop(; stock): "Opens a shop",
    Storage: "Opens the boxes",
    Nursery: "Opens the nursery, where eggs come from",
    Arcade: "Starts the arcade game",
    NameHero: "Asks for the player's name",
    End: "Finishes the game, and rolls the credits",
}

impl Form for Script {
    const IS_BLOCK: bool = true;

    fn create_default(_panel: &PanelContext) -> Self {
        Self::default()
    }

    fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        ui.name_inputs("Command", |ui| edit_list(self.commands_mut(), ui, panel, usize::MAX, edit_command));
    }
}

/// Edits a command. Its text is kept when it is changed from one dialogue variant to another.
fn edit_command(command: &mut Command, ui: &mut Ui, panel: &mut PanelContext) {
    fn get_text_mut(command: &mut Command) -> Option<&mut String> {
        match command {
            Command::Say(text) | Command::SayAs(_, text) | Command::Tell(text) | Command::Ask(text, _) => Some(text),
            _ => None,
        }
    }
    let previous_variant = discriminant(command);
    let previous_text = get_text_mut(command).cloned();
    command.show_form(ui, panel);
    if let Some(previous_text) = previous_text.filter(|_| discriminant(command) != previous_variant)
        && let Some(text) = get_text_mut(command)
    {
        *text = previous_text;
    }
}

/// In a pack file, the answers are element 1 of `Ask` and a script is element 1 of an answer, hence the path segments.
fn edit_answers(answers: &mut Vec<(String, Script)>, ui: &mut Ui, panel: &mut PanelContext) {
    let edit_answer = |(text, script): &mut (String, Script), ui: &mut Ui, panel: &mut PanelContext| {
        ui.add(TextEdit::singleline(text).hint_text("The player's answer").desired_width(220.0));
        panel.with_path_segment(1, |panel, _| script.show_form(ui, panel));
    };
    panel.with_path_segment(1, |panel, _| edit_list(answers, ui, panel, MAX_ANSWERS, edit_answer));
}

impl_struct_form!(IfCommand = |_| IfCommand::default(); when, then, otherwise);
impl_struct_form! { BattleCommand = |panel| BattleCommand { foe: Form::create_default(panel), win: Script::default(), lose: None };
    foe,
    win: "Follows a win or a catch",
    lose: "Follows a defeat. With none, the player wakes at the last healer",
}

impl_inline_form! {
MarkerRef = |panel| panel.pack.manifest.value.start.place.clone() => |target, ui, panel| {
    let previous_map = target.0.clone();
    target.0.show_form(ui, panel);
    let markers = list_markers(panel, Some(target.0.name()));
    if target.0 != previous_map && let Some(first) = markers.first() {
        target.1 = first.clone();
    }
    edit_name(&mut target.1, ui, || markers);
};
}

fn edit_name(name: &mut Name, ui: &mut Ui, list_known_names: impl FnOnce() -> Vec<Name>) {
    if let Some(selected) = pick_name(&ui.button(&**name), list_known_names) {
        *name = selected;
    }
}

fn edit_flag_name(flag: &mut Name, ui: &mut Ui, panel: &mut PanelContext) {
    edit_name(flag, ui, || panel.pack.list_flags().into_iter().collect());
}

fn edit_counter_name(counter: &mut Name, ui: &mut Ui, panel: &mut PanelContext) {
    edit_name(counter, ui, || panel.pack.manifest.value.counters.keys().cloned().collect());
}

fn edit_npc_id(id: &mut Name, ui: &mut Ui, panel: &mut PanelContext) {
    let objects =
        panel.current_map.iter().filter_map(|map| panel.pack.get::<tag::Map>(map)).flat_map(|map| &map.things);
    edit_name(id, ui, || {
        objects.filter(|object| matches!(object, MapObject::Person(_))).filter_map(MapObject::id).cloned().collect()
    });
}

pub(super) fn edit_local_marker(marker: &mut Name, ui: &mut Ui, panel: &mut PanelContext) {
    edit_name(marker, ui, || list_markers(panel, panel.current_map.as_ref()));
}

pub(super) fn list_markers(panel: &PanelContext, map: Option<&Name>) -> Vec<Name> {
    map.and_then(|map| panel.pack.get::<tag::Map>(map)).iter().flat_map(|map| map.markers.keys()).cloned().collect()
}

/// Edits text for the game's text box. While the field has focus, a preview shows each page as the player will see it.
pub(super) fn edit_dialogue_text(text: &mut String, ui: &mut Ui, panel: &mut PanelContext) {
    let field =
        ui.add(TextEdit::multiline(text).desired_rows(2).desired_width(f32::INFINITY).hint_text("What is said"));
    if !field.has_focus() || text.is_empty() || !ui.is_rect_visible(field.rect) {
        return;
    }
    let expanded_text = fill_placeholders(text, &panel.game.context().content, &playtest::get_progress(panel.game));
    let area = Area::new(field.id.with("preview")).order(Order::Tooltip).interactable(false);
    let left_position = field.rect.left_top() - vec2(TEXT_BOX.w as f32 + 60.0, 0.0);
    let position = if left_position.x > 0.0 { left_position } else { field.rect.left_bottom() + vec2(0.0, 34.0) };
    area.fixed_pos(position).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            let mut page = TextBox::new(TEXT_BOX, &expanded_text);
            for _ in 0..MAX_PREVIEW_PAGES {
                let (rect, _) = ui.allocate_exact_size(vec2(TEXT_BOX.w as f32, TEXT_BOX.h as f32), Sense::hover());
                page = page.with_page_revealed();
                page.draw(&mut EguiPainter::new(ui.painter(), panel.textures, rect.min.round(), 1.0));
                if page.advance() {
                    break;
                }
            }
        });
    });
}
