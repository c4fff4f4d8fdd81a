//! Line icons, since the font has no symbols.

use eframe::egui::{Button, Color32, Painter, Rect, Response, Shape, Stroke, Ui, Vec2, vec2};
use pokemon_lib::content::Kind;

use super::theme::ROW_HEIGHT;

/// Strokes on a grid of 16 by 16, with `|` between them. A point is two hexadecimal digits: x, then y.
#[derive(Clone, Copy)]
pub struct Icon(&'static str);

impl Icon {
    pub const ADD: Self = Self("84 8c|48 c8");
    pub const REMOVE: Self = Self("55 bb|b5 5b");
    pub const MORE: Self = Self("45 c5|48 c8|4b cb");
    pub const CHECK_MARK: Self = Self("38 7c d4");
    pub const OPEN: Self = Self("38 c8|95 c8 9b");
    pub const COLLAPSED: Self = Self("65 98 6b");
    pub const EXPANDED: Self = Self("56 89 b6");
    pub const CHEVRON_UP: Self = Self("59 86 b9");
    pub const UNDO: Self = Self("63 36 69|36 a6 d8 db ad 6d");
    pub const REDO: Self = Self("a3 d6 a9|d6 66 38 3b 6d ad");
    pub const PLAY: Self = Self("53 d8 5d 53");
    pub const PAUSE: Self = Self("53 5d|63 6d|a3 ad|b3 bd");
    pub const STEP: Self = Self("33 a8 3d 33|d3 dd");
    pub const STEP_BACK: Self = Self("c4 68 cc|44 4c");
    pub const RESTART: Self = Self("d3 68 dd d3|33 3d");
    pub const SELECT: Self = Self("42 c9 99 be 9e 7a 4d 42");
    pub const PENCIL: Self = Self("2e 3a b2 e5 6d 2e|94 c7");
    pub const RECTANGLE: Self = Self("24 e4 ec 2c 24");
    pub const FILL: Self = Self("72 c8 7d 28 64|28 c8|ea ee");
    pub const SCATTER: Self = Self("33 44|92 a3|d6 e7|77 88|2a 3b|bb cc|6d 7e");
    pub const ERASER: Self = Self("2a 93 e8 9d 5d 2a|66 bb|9d ed");
    pub const PICKER: Self = Self("2e 3b 95 b7 5d 2e|83 d8|a4 c2 e4 c6");
    pub const SIDES: Self = Self("c2 ce|d2 de|28 98|65 98 6b");
    pub const PERSON: Self = Self("72 92 a4 96 76 64 72|3e 4a 78 98 ca de 3e");
    pub const SIGN: Self = Self("23 e3 ea 2a 23|8a 8e|56 b6");
    pub const BOLT: Self = Self("92 39 79 7e d7 97 92");
    pub const DOOR: Self = Self("4e 42 c2 ce|2e ee|98 a8");
    pub const FLAG: Self = Self("4e 42 d5 48");
    pub const ROCK: Self = Self("2d 37 73 b4 e9 dd 2d|73 88 69");
    pub const HIDDEN: Self = Self("18 54 b4 f8 bc 5c 18|3e d2");
    pub const LOCK: Self = Self("37 d7 de 3e 37|57 54 72 92 b4 b7");
    pub const WARNING: Self = Self("82 fe 1e 82|86 8a|8b 8c");
    pub const SLIDERS: Self = Self("24 e4|28 e8|2c ec|52 56|b6 ba|7a 7e");
    pub const WORLD: Self = Self("22 82 88 22|22 28 88|85 e5 eb 8b 88|48 4e 8e 8b");
    pub const GRID: Self = Self("22 e2 ee 2e 22|26 e6|2a ea|62 6e|a2 ae");
    pub const LIST: Self = Self("23 e3 ed 2d 23|26 e6|63 6d");
    pub const DISK: Self = Self("22 b2 e5 ee 2e 22|52 56 a6 a2|5e 5a ba be");
    pub const FLASK: Self = Self("52 b2|62 67 2e ee a7 a2|4b cb");
    pub const GEM: Self = Self("53 b3 e7 8e 27 53|27 e7");
    pub const SWORDS: Self = Self("2e d3 d6|a3 d3|39 7d");

    pub const fn for_kind(kind: Kind) -> Self {
        match kind {
            Kind::Species => Self("32 65 a5 d2 ea bd 5d 2a 32|68 6a|a8 aa"),
            Kind::Move => Self::SWORDS,
            Kind::Item => Self::GEM,
            Kind::Ability => Self("81 a6 f6 b9 de 8b 3e 59 16 66 81"),
            Kind::Type => Self("82 d9 cc 9e 7e 4c 39 82"),
            Kind::Trainer => Self::PERSON,
            Kind::Map => Self("24 62 a4 e2 ec ae 6c 2e 24|62 6c|a4 ae"),
            Kind::Script => Self("23 e3 eb 8b 5e 5b 2b 23|56 b6|58 98"),
            Kind::Terrain => Self("1d 64 99 b7 fd 1d"),
            Kind::Prop => Self("28 82 e8|47 4e ce c7|7e 7a 9a 9e"),
            Kind::Tileset => Self::GRID,
            Kind::Image => Self("23 e3 ed 2d 23|2b 67 9a b8 eb"),
            Kind::Music => Self("6b 63 d2 da|6b 3b 3e 6e 6b|da aa ad dd da"),
            Kind::Sound => Self("26 56 93 9d 5a 2a 26|c5 e8 cb"),
        }
    }

    /// Draws the icon unscaled in the centre of `rect`.
    pub fn paint(self, painter: &Painter, rect: Rect, colour: Color32) {
        let origin = rect.center().round() - Vec2::splat(7.5);
        for stroke in self.0.split('|') {
            let points = stroke.split(' ').filter_map(|point| u8::from_str_radix(point, 16).ok());
            let points = points.map(|point| origin + vec2((point >> 4).into(), (point & 15).into()));
            painter.add(Shape::line(points.collect(), Stroke::new(1.2, colour)));
        }
    }

    pub fn show_button(self, ui: &mut Ui, name: &str) -> Response {
        self.show_toggle(ui, name, "", false)
    }

    /// Shows a button that is highlighted if `is_on`. Its tooltip is `name`, followed by `shortcut` unless that is
    /// empty.
    pub fn show_toggle(self, ui: &mut Ui, name: &str, shortcut: &str, is_on: bool) -> Response {
        let response =
            ui.add(Button::selectable(is_on, "").min_size(vec2(ROW_HEIGHT + 2.0, ROW_HEIGHT))).accessible_name(name);
        self.paint(ui.painter(), response.rect, ui.style().interact(&response).text_color());
        response.on_hover_text(if shortcut.is_empty() { name.into() } else { format!("{name} ({shortcut})") })
    }
}
