//! The town map screen, with fast travel to visited towns.

use std::collections::{BTreeSet, VecDeque};

use crate::{
    content::{
        Content, MapId, Text,
        model::{MapObject, MarkerRef},
    },
    engine::{
        Button, Colour, Direction, Ease, Painter, Point, Presses, Rect, SCREEN, Style, Timer,
        stack::{Reading, State},
        tween::sample_wave,
        widgets::{Panel, draw_arrow, theme},
    },
    screens::{
        components,
        context::{Context, phrase},
        route::{Play, Reply, Route, Step},
    },
};

#[derive(Clone)]
pub struct TownMapScreen {
    pins: Vec<(MapId, Point)>,
    roads: Vec<[Point; 2]>,
    /// An index into `pins`, as is `player_pin_index`.
    cursor: usize,
    player_pin_index: Option<usize>,
}

impl TownMapScreen {
    pub fn new(cx: &Context) -> Self {
        let content = &cx.content;
        let roads_from = |&map: &MapId| {
            let ends = content[map].pin.map(|_| find_connected_pins(content, map)).unwrap_or_default();
            ends.into_iter().filter_map(move |to| Some([content[map].pin?, content[to].pin?]))
        };
        let pins = content.list_town_map_pins();
        let player_map = cx.progress.position.map.id();
        let player_pin =
            content[player_map].pin.or_else(|| content[*find_connected_pins(content, player_map).first()?].pin);
        let player_pin_index = pins
            .iter()
            .position(|&(map, _)| map == player_map)
            .or(pins.iter().position(|&(_, pin)| Some(pin) == player_pin));
        Self {
            roads: content.ids().iter().flat_map(roads_from).collect(),
            pins,
            cursor: player_pin_index.unwrap_or(0),
            player_pin_index,
        }
    }

    /// Returns the landing marker of the selected town, if the player can currently travel there.
    fn get_travel_destination(&self, cx: &Context) -> Option<MarkerRef> {
        let map = cx.content.get_reference(self.pins.get(self.cursor)?.0);
        let can_travel = cx.progress.is_condition_met(&cx.content, cx.content.manifest().fast_travel.as_ref()?);
        let landing = cx.content[&map].landing.clone()?;
        (can_travel && !cx.content[&cx.progress.position.map].indoors && cx.progress.visited.contains(&map))
            .then_some(MarkerRef(map, landing))
    }

    /// Returns the index of the nearest pin in `direction` from the cursor. Lateral distance counts double.
    fn find_pin_in_direction(&self, direction: Direction) -> Option<usize> {
        let from = self.pins.get(self.cursor)?.1;
        let unit = direction.offset();
        let cost = |index: usize| {
            // Pins at the same position are treated as a horizontal row, so that each can be selected.
            let offset = Some(self.pins[index].1 - from).filter(|&offset| offset != Point::ZERO);
            let offset = offset.unwrap_or(Point::new(index as i32 - self.cursor as i32, 0));
            let forward_distance = offset.x * unit.x + offset.y * unit.y;
            let lateral_distance = (offset.x * unit.y + offset.y * unit.x).abs();
            (forward_distance > 0).then_some((forward_distance + 2 * lateral_distance, index))
        };
        (0..self.pins.len()).filter_map(cost).min().map(|(_, index)| index)
    }

    fn get_hint<'a>(&self, cx: &'a Context) -> &'a str {
        match self.get_travel_destination(cx) {
            Some(_) => cx.content.get_text(Text::ConfirmToTravel),
            None if self.player_pin_index == Some(self.cursor) => cx.content.get_text(Text::YouAreHere),
            None => "",
        }
    }
}

/// Returns the pinned maps that `start` connects to, directly or through maps without a pin.
fn find_connected_pins(content: &Content, start: MapId) -> Vec<MapId> {
    let mut visited = BTreeSet::from([start]);
    let mut frontier = VecDeque::from([start]);
    let mut found = Vec::new();
    while let Some(map) = frontier.pop_front() {
        let warp_targets = content[map]
            .things
            .iter()
            .filter_map(|object| if let MapObject::Warp(warp) = object { Some(warp.to.0.id()) } else { None });
        for next in content[map]
            .connections
            .iter()
            .map(|link| link.map.id())
            .chain(warp_targets)
            .filter(|&next| visited.insert(next))
        {
            if content[next].pin.is_some() { found.push(next) } else { frontier.push_back(next) }
        }
    }
    found
}

impl State<Play> for TownMapScreen {
    fn name(&self) -> &'static str {
        "town_map"
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        let hovered_index =
            presses.pointing().and_then(|position| self.pins.iter().position(|(_, pin)| pin.distance(position) < 12));
        if let Some(index) =
            hovered_index.or_else(|| self.find_pin_in_direction(presses.nudge()?)).filter(|&index| index != self.cursor)
        {
            self.cursor = index;
            cx.play_sound("cursor");
        }
        let is_confirmed =
            presses.pressed(Button::Confirm) || presses.pressed(Button::Click) && hovered_index.is_some();
        match self.get_travel_destination(cx) {
            _ if presses.pressed(Button::Cancel) => Step::Pop(Reply::Done),
            Some(MarkerRef(map, _)) if is_confirmed => {
                Step::Push(Route::confirm(cx, phrase!(cx, TravelTo, place = cx.content[&map].name), true))
            }
            _ => Step::Stay,
        }
    }

    fn resume(&mut self, cx: &mut Context, reply: Reply) -> Step {
        self.get_travel_destination(cx)
            .filter(|_| reply == Reply::YES)
            .map_or(Step::Stay, |destination| Step::Pop(Reply::Travel(destination)))
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        components::draw_page(painter, Colour::hex(0x5890b8), cx.content.get_text(Text::Map), "");
        if let Some(region) = cx.content.find_image("ui/region") {
            painter.stretched(region, SCREEN, Style::PLAIN);
        }
        for &[from, to] in &self.roads {
            let ends = [from.min(to), from.max(to)];
            let dot_count = (from.distance(to) / 5).max(1) as u32;
            for dot in 1..dot_count {
                let position = Timer::with_elapsed(dot, dot_count).lerp_point(ends[0], ends[1], Ease::Linear);
                painter.fill(Rect::new(position.x - 1, position.y, 2, 2), theme::FOREGROUND);
                painter.fill(Rect::new(position.x - 1, position.y - 1, 2, 2), theme::HIGHLIGHT);
            }
        }
        for &(map, position) in &self.pins {
            let is_town = cx.content[map].landing.is_some();
            let visited = cx.progress.visited.contains(&cx.content.get_reference(map));
            let pin = Rect::centred(position, if is_town { Point::new(11, 11) } else { Point::new(7, 7) });
            painter.rounded(pin, theme::FOREGROUND);
            painter.rounded(pin.inset(1), theme::BACKGROUND);
            painter.fill(
                pin.inset(2),
                if !visited {
                    theme::BORDER
                } else if is_town {
                    theme::RED
                } else {
                    theme::BLUE
                },
            );
        }
        if let Some(here) = self.player_pin_index {
            components::draw_hero(cx, painter, self.pins[here].1 - Point::new(11, 5), 0, 1);
        }
        let Some(&(map, position)) = self.pins.get(self.cursor) else { return };
        for (offset_y, colour) in [(1, theme::FOREGROUND), (0, Colour::WHITE)] {
            draw_arrow(
                painter,
                position + Point::new(0, sample_wave(cx.ticks, 40, 2) - 12 + offset_y),
                Direction::Down,
                colour,
            );
        }
        let footer_area = Rect::new(4, 192, 376, 22);
        Panel::PLAIN.draw(painter, footer_area);
        let hint_left =
            theme::MUTED.draw_right_aligned(painter, footer_area.right() - 9, footer_area.y + 6, self.get_hint(cx));
        theme::BOLD.draw_truncated(
            painter,
            footer_area.x + 9,
            footer_area.y + 6,
            hint_left - footer_area.x - 14,
            &cx.content[map].name,
        );
    }

    fn is_opaque(&self) -> bool {
        true
    }

    fn read(&self, cx: &Context) -> Reading {
        let menu = self.pins.iter().map(|&(map, _)| cx.content[map].name.clone()).collect();
        Reading { menu, cursor: self.pins.get(self.cursor).map(|_| self.cursor), ..Reading::default() }
            .saying(self.get_hint(cx))
    }
}
