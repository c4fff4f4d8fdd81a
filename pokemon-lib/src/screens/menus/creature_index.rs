//! The creature index screen: the species seen and caught, and their habitats.

use crate::{
    content::{
        MapId, SpeciesRef, Text, get_id_or_none,
        model::{EncounterTable, TimeOfDay},
    },
    engine::{
        Colour, Font, Painter, Point, Presses, Rect, Style,
        audio::Cue,
        stack::{Reading, State},
        widgets::{Menu, MenuEvent, Panel, theme},
    },
    screens::{
        components,
        context::{Context, phrase},
        route::{Play, Reply, Step},
    },
};

const LIST_AREA: Rect = Rect::new(4, 22, 132, 192);
const ENTRY_AREA: Rect = Rect::new(139, 22, 241, 192);
const ROWS_PER_PAGE: i32 = 13;

#[derive(Clone)]
pub struct CreatureIndexScreen {
    species: Vec<SpeciesRef>,
    menu: Menu,
    /// The habitat text of the selected species.
    habitat: String,
}

impl CreatureIndexScreen {
    pub fn new(cx: &mut Context) -> Self {
        let mut screen =
            Self { species: Vec::new(), menu: Menu::new_list(Vec::new(), LIST_AREA), habitat: String::new() };
        screen.refresh(cx);
        screen
    }

    /// Returns the species under the cursor, if it has been seen.
    fn get_selected_species<'a>(&'a self, cx: &Context) -> Option<&'a SpeciesRef> {
        self.species.get(self.menu.cursor()).filter(|species| cx.progress.seen.contains(species))
    }

    fn get_description<'a>(cx: &'a Context, species: &SpeciesRef) -> &'a str {
        if cx.progress.caught.contains(species) {
            &cx.content[species].description
        } else {
            cx.content.get_text(Text::CatchToLearn)
        }
    }

    fn update_habitat(&mut self, cx: &Context) {
        self.habitat = self.get_selected_species(cx).map_or_else(String::new, |species| describe_habitat(cx, species));
    }
}

fn describe_habitat(cx: &Context, species: &SpeciesRef) -> String {
    let describe_map = |&map: &MapId| {
        let contains_species = |table: &&EncounterTable| table.creatures.iter().any(|entry| entry.species == *species);
        let tables = &cx.content[map].encounters;
        // The first matching table applies, so a table with no time restriction covers only the times that earlier
        // tables do not.
        let appears_at = |time: TimeOfDay| {
            let find_active_table = |candidate: &EncounterTable| {
                tables.iter().find(|table| table.applies_to(get_id_or_none(&candidate.terrain), time))
            };
            tables.iter().filter_map(find_active_table).any(|table| contains_species(&table))
        };
        let text = match [TimeOfDay::Day, TimeOfDay::Night].map(appears_at) {
            [false, false] => return None,
            [true, true] => return Some(cx.content[map].name.clone()),
            [true, false] => Text::PlaceByDay,
            [false, true] => Text::PlaceByNight,
        };
        Some(phrase!(cx, (text), place = cx.content[map].name))
    };
    let mut places: Vec<String> = cx.content.ids().iter().filter_map(describe_map).collect();
    places.dedup();
    match cx.content.find_pre_evolution(species.id()) {
        _ if !places.is_empty() => phrase!(cx, FoundIn, places = places.join(", ")),
        Some(pre_evolution) => phrase!(cx, EvolvesFrom, species = cx.content[pre_evolution].name),
        None => phrase!(cx, NotInTheWild),
    }
}

impl State<Play> for CreatureIndexScreen {
    fn name(&self) -> &'static str {
        "index"
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        if let Some(delta) = presses.sideways() {
            self.menu.set_cursor(self.menu.cursor().saturating_add_signed((delta * ROWS_PER_PAGE) as isize));
            self.update_habitat(cx);
        }
        match cx.update_menu(&mut self.menu, presses) {
            Some(MenuEvent::Cancelled) => return Step::Pop(Reply::Done),
            Some(MenuEvent::Chose(_)) => {
                self.update_habitat(cx);
                cx.push_sound_cue(
                    self.get_selected_species(cx).map(|species| cx.content[species].looks.cry).unwrap_or_default(),
                    Cue::Effect,
                );
            }
            Some(MenuEvent::Moved) => self.update_habitat(cx),
            None => {}
        }
        Step::Stay
    }

    fn refresh(&mut self, cx: &mut Context) {
        self.species = cx.content.list_species_by_number().into_iter().map(|id| cx.content.get_reference(id)).collect();
        let label = |species: &SpeciesRef| {
            let name = if cx.progress.seen.contains(species) { &cx.content[species].name } else { "- - -" };
            format!("{:03}  {name}", cx.content[species].number)
        };
        self.menu.set_labels(self.species.iter().map(label).collect());
        self.update_habitat(cx);
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        let counts = phrase!(
            cx,
            SeenAndCaught,
            seen = cx.progress.seen.len(),
            caught = cx.progress.caught.len(),
            all = self.species.len()
        );
        components::draw_page(painter, Colour::hex(0xb85858), cx.content.get_text(Text::Index), &counts);
        self.menu.draw(painter);
        for (_, cell) in self.menu.iter_cells().filter(|&(index, _)| cx.progress.caught.contains(&self.species[index]))
        {
            components::draw_caught_mark(painter, Point::new(cell.right() - 6, cell.centre().y));
        }
        Panel::PLAIN.draw(painter, ENTRY_AREA);
        let Some(reference) = self.get_selected_species(cx) else {
            return theme::MUTED.draw_centred(
                painter,
                ENTRY_AREA.centre().x,
                ENTRY_AREA.centre().y - 6,
                cx.content.get_text(Text::NotSeenYet),
            );
        };
        let species = &cx.content[reference];
        let frame = Rect::new(ENTRY_AREA.x + 8, ENTRY_AREA.y + 8, 92, 92);
        let colour = species.types.first().map_or(theme::BORDER, |type_ref| cx.content[type_ref].colour);
        painter.rounded(frame, colour.mixed(theme::BACKGROUND, 180));
        painter.centred(&cx.content[species.looks.front], frame.centre(), Style::PLAIN);
        let name_area = Rect::new(frame.right() + 9, frame.y + 4, ENTRY_AREA.right() - frame.right() - 16, 12);
        theme::BOLD.with_font(Font::Large).draw_truncated(
            painter,
            name_area.x,
            name_area.y,
            name_area.w,
            &species.name,
        );
        components::draw_type_tags(cx, painter, Point::new(name_area.x, name_area.y + 20), &species.types);
        if let Some(ability) = species.ability.as_ref().filter(|_| cx.progress.caught.contains(reference)) {
            theme::TEXT.draw_paragraph(
                painter,
                Rect { y: name_area.y + 40, h: 24, ..name_area },
                &phrase!(cx, AbilityLine, ability = cx.content[ability].name),
            );
        }
        let description_area = Rect::new(frame.x, frame.bottom() + 6, ENTRY_AREA.w - 16, 44);
        let description_bottom =
            theme::TEXT.draw_paragraph(painter, description_area, Self::get_description(cx, reference)) + 3;
        theme::TEXT.with_colour(theme::GREEN).draw_paragraph(
            painter,
            Rect { y: description_bottom, h: ENTRY_AREA.bottom() - description_bottom - 5, ..description_area },
            &self.habitat,
        );
    }

    fn is_opaque(&self) -> bool {
        true
    }

    fn read(&self, cx: &Context) -> Reading {
        let describe_entry = |species: &SpeciesRef| format!("{} {}", Self::get_description(cx, species), self.habitat);
        self.menu
            .to_reading()
            .saying(self.get_selected_species(cx).map_or_else(|| phrase!(cx, NotSeenYet), describe_entry))
    }
}
