//! Editors for image and audio assets: previews, file replacement, prop footprints and tile flags.

use std::path::Path;

use eframe::egui::{
    self, Align2, Color32, FontId, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, accesskit::Role,
    vec2,
};
use pokemon_lib::{
    authoring::{edit::maps, import::media},
    content::{
        Kind, Name,
        io::files,
        model::{MAX_FOOTPRINT, TILE_SIZE},
        tag,
    },
    engine,
    engine::{Direction, Point, audio::Cue},
    screens::field::map_view::CharacterSprite,
};

use crate::editor::{
    forms::{edit_number, show_labelled},
    map::{PassabilityBrush, show_tile_sheet},
    state::{
        action::{Action, Dialog},
        panel_context::PanelContext,
    },
    widgets::{theme, thumbnail},
};

/// Replaces the asset `name` with a dropped file whose extension suits `kind`, unless a dialog is open to receive the
/// file.
fn import_dropped_file(ui: &Ui, panel: &mut PanelContext, kind: Kind, name: &str) {
    let has_no_dialog = ui.memory(|memory| memory.top_modal_layer().is_none());
    let has_supported_extension =
        |path: &Path| media::get_import_extensions(kind).contains(&&*files::get_extension(&path.to_string_lossy()));
    let dropped = ui.input_mut(|input| {
        input.raw.dropped_files.pop_if(|file| has_no_dialog && has_supported_extension(file.path()))
    });
    if let Some(file) = dropped {
        panel.edit_draft(format!("Replace {name}"), |draft| media::replace_media(draft, kind, name, file.path()));
    }
}

/// Shows `slots`, pairs of a label and an image id, side by side. A dropped file replaces the image whose label ends
/// the file's stem, or else the first image.
pub fn show_image_slots(ui: &mut Ui, panel: &mut PanelContext, slots: &[(&str, String)], side: f32) {
    let content = panel.content;
    theme::show_card(ui, "", |ui| {
        ui.horizontal_wrapped(|ui| {
            for (label, name) in slots {
                let (rect, slot) = ui.allocate_exact_size(vec2(side, side + 14.0), Sense::click());
                slot.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{label} picture")));
                let image_rect = Rect::from_min_size(rect.min, Vec2::splat(side));
                ui.painter().rect_filled(image_rect, 6, ui.style().interact(&slot).weak_bg_fill);
                if let Some(image) = content.find_image(name) {
                    thumbnail::paint_image(ui.painter(), panel, image, image.bounds(), image_rect);
                }
                let weak_colour = ui.visuals().weak_text_color();
                ui.painter().text(
                    rect.center_bottom(),
                    Align2::CENTER_BOTTOM,
                    label,
                    FontId::proportional(11.0),
                    weak_colour,
                );
                if slot.on_hover_text("Click to choose a picture or an SVG, or drop one on the window").clicked() {
                    panel.open_dialog(Dialog::Replace(Kind::Image, name.as_str().into()));
                }
            }
        });
    });
    let dropped =
        ui.input(|input| Some(input.raw.dropped_files.last()?.path().file_stem()?.to_string_lossy().to_lowercase()));
    let matching_slot =
        slots.iter().find(|(label, _)| dropped.as_ref().is_some_and(|stem| stem.ends_with(&label.to_lowercase())));
    if let Some((_, name)) = matching_slot.or(slots.first()) {
        import_dropped_file(ui, panel, Kind::Image, name);
    }
}

pub fn show_image_page(ui: &mut Ui, panel: &mut PanelContext, name: &Name) {
    let content = panel.content;
    show_image_slots(ui, panel, &[("Whole", name.to_string())], 400.0);
    let Some(image) = content.find_image(name) else { return };
    ui.weak(format!("{} by {} pixels", image.size().x, image.size().y));
    if name.starts_with("people/") {
        let column = [0, 1, 0, 2][(ui.input(|input| input.time) * 6.0) as usize % 4];
        ui.ctx().request_repaint_after_secs(1.0 / 6.0);
        ui.horizontal(|ui| {
            for facing in Direction::ALL {
                let (_, rect) = ui.allocate_space(Vec2::splat(96.0));
                thumbnail::paint_image(
                    ui.painter(),
                    panel,
                    image,
                    CharacterSprite::get_frame_rect(image, facing, column),
                    rect,
                );
            }
        });
    }
}

pub fn show_audio_page(ui: &mut Ui, panel: &mut PanelContext, kind: Kind, name: &Name) {
    let content = panel.content;
    let cue = match kind {
        Kind::Music => {
            content.find_id::<tag::Music>(name).map(|id| Cue::Music(Some(content.table().get_shared(id).clone())))
        }
        _ => content.find_id::<tag::Sound>(name).map(|id| Cue::Effect(content.table().get_shared(id).clone())),
    };
    theme::show_card(ui, "", |ui| {
        ui.horizontal(|ui| {
            if theme::show_primary_button(ui, "Listen").clicked() {
                panel.actions.extend(cue.map(Action::PreviewAudio));
            }
            if kind == Kind::Music && ui.button("Back to the game's music").clicked() {
                panel.push_action(Action::PreviewAudio(Cue::Music(panel.game.music().cloned())));
            }
            if ui.button("Replace…").clicked() {
                panel.open_dialog(Dialog::Replace(kind, name.clone()));
            }
        });
        ui.weak("Drop an OGG, WAV, MP3, FLAC or notes file on the window to replace it.");
    });
    import_dropped_file(ui, panel, kind, name);
}

/// Shows a prop's art under a clickable grid of its footprint.
pub fn show_footprint_editor(ui: &mut Ui, panel: &mut PanelContext, name: &Name) {
    const ZOOM: f32 = 2.0;
    let content = panel.content;
    let art = format!("props/{name}");
    import_dropped_file(ui, panel, Kind::Image, &art);
    theme::show_card(ui, "Footprint", |ui| {
        panel.edit_document::<tag::Prop>("Edit", name, |prop, panel| {
            let mut size = prop.size();
            let mut toggled_tile = None;
            let cell_size = TILE_SIZE as f32 * ZOOM;
            let frame = content.find_image(&art).map(|image| (image, image.frame(0, prop.frames.into())));
            let image_size = frame.map_or(Vec2::ZERO, |(_, region)| vec2(region.w as f32, region.h as f32) * ZOOM);
            let footprint_size = vec2(size.x as f32, size.y as f32) * cell_size;
            let (_, rect) = ui.allocate_space(image_size.max(footprint_size));
            let align_bottom = |size: Vec2| Align2::CENTER_BOTTOM.align_size_within_rect(size, rect);
            if let Some((image, region)) = frame {
                thumbnail::paint_image(ui.painter(), panel, image, region, align_bottom(image_size));
            }
            for position in engine::Rect::at(Point::ZERO, size).points() {
                let square = Rect::from_min_size(
                    align_bottom(footprint_size).min + vec2(position.x as f32, position.y as f32) * cell_size,
                    Vec2::splat(cell_size),
                );
                let fill =
                    if prop.is_solid(position) { theme::ERROR.gamma_multiply(0.35) } else { Color32::TRANSPARENT };
                ui.painter().rect(square, 0, fill, Stroke::new(1.0, Color32::GRAY), StrokeKind::Inside);
                let tile = ui.interact(square, ui.make_persistent_id(position), Sense::click());
                tile.widget_info(|| {
                    WidgetInfo::labeled(Role::Button, true, format!("Tile {}, {}", position.x, position.y))
                });
                toggled_tile = toggled_tile.or(tile.clicked().then_some(position));
            }
            ui.weak("Red tiles block the way. Click one to open it, as for a door.");
            show_labelled(ui, "Tiles", |ui| {
                edit_number(ui, &mut size.x, 1..=MAX_FOOTPRINT as i32, "across ");
                edit_number(ui, &mut size.y, 1..=MAX_FOOTPRINT as i32, "down ");
                if ui.button("Replace the art…").clicked() {
                    panel.open_dialog(Dialog::Replace(Kind::Image, art.as_str().into()));
                }
            });
            if toggled_tile.is_some() || size != prop.size() {
                let symbol =
                    |position| if prop.is_solid(position) != (toggled_tile == Some(position)) { '#' } else { '.' };
                prop.footprint = (0..size.y).map(|y| (0..size.x).map(|x| symbol(Point::new(x, y))).collect()).collect();
            }
        });
    });
}

/// A tileset's sheet, on which tiles are marked as solid or wild, or given blocked sides.
pub fn show_tile_flags_editor(ui: &mut Ui, panel: &mut PanelContext, name: &Name) {
    theme::show_card(ui, "What its tiles do", |ui| {
        if let Some((_, column_count)) = maps::find_added_columns(panel.pack, name) {
            let button = ui.button(format!("Use all {column_count} columns"));
            if button.on_hover_text("Renumbers the tiles here and in every map, which keeps its picture").clicked() {
                panel.edit_draft(format!("Renumber the tiles of {name}"), |draft| {
                    maps::adopt_added_columns(&mut draft.pack, name);
                    Ok(())
                });
            }
        }
        let state_id = egui::Id::unique("tile mark");
        let mut flag_index = ui.data(|data| data.get_temp(state_id)).unwrap_or(0);
        ui.horizontal(|ui| {
            ui.weak("Click or drag to mark as");
            theme::show_selector(ui, &mut flag_index, &["Solid", "Wild", "Plain", "Sides"]);
        });
        ui.data_mut(|data| data.insert_temp(state_id, flag_index));
        let is_marking_sides = flag_index == 3;
        let mut brush: PassabilityBrush = ui.data(|data| data.get_temp(state_id)).unwrap_or_default();
        if is_marking_sides {
            brush.show_settings(ui);
            ui.data_mut(|data| data.insert_temp(state_id, brush));
        }
        panel.edit_document::<tag::Tileset>("Mark tiles of", name, |tileset, panel| {
            let tint = |tile| {
                let lists = [(&tileset.solid, theme::ERROR), (&tileset.wild, theme::SUCCESS)];
                lists.into_iter().find(|(list, _)| list.contains(&tile)).map(|(_, colour)| colour)
            };
            let Some(tile) = ScrollArea::horizontal().show(ui, |ui| show_tile_sheet(ui, panel, name, tint)).inner
            else {
                return;
            };
            if is_marking_sides {
                match brush.get_entry() {
                    Some(passability) => tileset.passability.insert(tile, passability),
                    None => tileset.passability.remove(&tile),
                };
                return;
            }
            for (index, list) in [&mut tileset.solid, &mut tileset.wild].into_iter().enumerate() {
                if index != flag_index {
                    list.retain(|&other| other != tile);
                } else if !list.contains(&tile) {
                    list.insert(list.partition_point(|&other| other < tile), tile);
                }
            }
        });
    });
}
