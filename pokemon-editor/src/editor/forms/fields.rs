//! The [`Form`] trait, the macros that implement it, and the editors for numbers, text, references and enums.

use std::ops::RangeInclusive;

use eframe::egui::{
    Align, Atom, AtomExt, ComboBox, DragValue, Label, Layout, RichText, Shape, Stroke, TextEdit, Ui, Vec2,
    emath::Numeric, vec2,
};
use pokemon_lib::{
    authoring::edit::new_document,
    content::{DocumentKind, Name, Ref},
    engine::{Colour, Point},
};

use super::picker;
use crate::editor::{
    state::panel_context::PanelContext,
    widgets::{theme, theme::ROW_HEIGHT},
};

const LABEL_WIDTH: f32 = 100.0;
const ARROW_SIZE: f32 = 13.0;

/// A value that can be edited in a form. Drawing the form without user input never changes the value.
pub trait Form: Clone {
    /// Whether the form takes the full width below its label, rather than the space beside it.
    const IS_BLOCK: bool = false;

    /// Returns the initial value of a newly added instance.
    fn create_default(panel: &PanelContext) -> Self;

    fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext);
}

/// Shows a row for each listed field of a struct. An entry is `field as "Label": "Tooltip" => editor`, in which only
/// `field` is required.
macro_rules! show_fields {
    ($ui:ident, $panel:ident, $value:expr; $($field:ident $(as $label:literal)? $(: $tip:literal)? $(=> $editor:expr)?),* $(,)?) => {{$(
        $crate::editor::forms::show_field(
            $ui,
            $panel,
            [stringify!($field), concat!($($label)?), concat!($($tip)?)],
            &mut $value.$field,
            $crate::editor::forms::show_fields!(@editor $($editor)?),
        );
    )*}};
    (@editor) => { $crate::editor::forms::Form::show_form };
    (@editor $editor:expr) => { $editor };
}
pub(crate) use show_fields;

/// Implements [`Form`] for a struct, with the field syntax of [`show_fields`]. The closure creates the initial value.
macro_rules! impl_struct_form {
    ($type:ty = $create_default:expr; $($rows:tt)*) => {
        impl Form for $type {
            const IS_BLOCK: bool = true;

            fn create_default(panel: &PanelContext) -> Self {
                let create_default: fn(&PanelContext) -> Self = $create_default;
                create_default(panel)
            }

            fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
                show_fields!(ui, panel, self; $($rows)*);
            }
        }
    };
}
pub(super) use impl_struct_form;

/// Implements [`Form`] for an enum, as a menu of its variants. A variant's fields follow on the same line or, after a
/// `;`, below it. If the variants end in `: "Description"`, the menu shows the descriptions and is searchable.
macro_rules! impl_enum_form {
    ($type:ty $(as $block:ident)?: $(
        $variant:ident $(($($beside:ident $(=> $editor:expr)?),* $(; $($under:ident $(=> $under_editor:expr)?),*)?))? $(: $tip:literal)?
    ),* $(,)?) => {
        impl Form for $type {
            $(const $block: bool = true;)?

            fn create_default(panel: &PanelContext) -> Self {
                impl_enum_form!(@variants $($variant $(($($beside)* $($($under)*)?))?)*)[0].1(panel)
            }

            #[allow(unused_variables, reason = "a plain enum has no fields to show")]
            fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
                let variants = impl_enum_form!(@variants $($variant $(($($beside)* $($($under)*)?))?)*);
                let name = match self { $(Self::$variant { .. } => stringify!($variant),)* };
                let tips = [$(concat!($($tip)?)),*];
                let is_plain = [$(stringify!($($($beside)* $($($under)*)?)?).is_empty()),*].iter().all(|&is_unit| is_unit);
                if is_plain {
                    return show_variant_menu(ui, panel, self, name, &variants, &tips);
                }
                ui.vertical(|ui| {
                    ui.horizontal_wrapped(|ui| {
                        show_variant_menu(ui, panel, self, name, &variants, &tips);
                        match self {$(Self::$variant $(($($beside,)* $($($under,)*)?))? => {
                            $($(show_fields!(@editor $($editor)?)($beside, ui, panel);)*)?
                        })*}
                    });
                    match self {$(Self::$variant $(($($beside,)* $($($under,)*)?))? => {
                        $($($(ui.push_id(stringify!($under), |ui| show_fields!(@editor $($under_editor)?)($under, ui, panel));)*)?)?
                    })*}
                });
            }
        }
    };
    (@variants $($variant:ident $(($($field:ident)*))?)*) => {
        [$((stringify!($variant), (|_panel| Self::$variant $(($({ let $field = Form::create_default(_panel); $field }),*))?) as fn(&PanelContext) -> Self)),*]
    };
}
pub(super) use impl_enum_form;

/// A variant's name and constructor.
type VariantEntry<T> = (&'static str, fn(&PanelContext) -> T);

pub(super) fn show_variant_menu<T>(
    ui: &mut Ui,
    panel: &PanelContext,
    value: &mut T,
    current: &str,
    variants: &[VariantEntry<T>],
    tooltips: &[&str],
) {
    let current_index = variants.iter().position(|(name, _)| *name == current);
    let mut selected_index = None;
    let names = || variants.iter().map(|(name, _)| theme::format_label(name));
    if tooltips[0].is_empty() {
        let menu = ComboBox::from_id_salt(ui.next_auto_id()).selected_text(theme::format_label(current)).height(380.0);
        menu.show_ui(ui, |ui| {
            for (index, name) in names().enumerate() {
                selected_index = ui
                    .selectable_label(Some(index) == current_index, name)
                    .clicked()
                    .then_some(index)
                    .or(selected_index);
            }
        });
    } else {
        let button = ui.button((theme::format_label(current), Atom::default().atom_size(Vec2::splat(ARROW_SIZE))));
        let arrow_centre = button.rect.right_center() - vec2(ARROW_SIZE, 0.0);
        let corners = [vec2(-4.5, -3.0), vec2(4.5, -3.0), vec2(0.0, 3.5)].map(|corner| arrow_centre + corner);
        ui.painter().add(Shape::convex_polygon(corners.into(), ui.visuals().text_color(), Stroke::NONE));
        let button = button.on_hover_text(current_index.map_or("", |current_index| tooltips[current_index]));
        selected_index = picker::pick_described_option(&button, || names().zip(tooltips.iter().copied()).collect());
    }
    if let Some(index) = selected_index.filter(|&index| Some(index) != current_index) {
        *value = variants[index].1(panel);
    }
}

/// Shows a labelled field. `field` is its name in the struct. `label` replaces the label derived from that name, and
/// `tooltip` is shown on hover, unless they are empty.
pub fn show_field<T: Form>(
    ui: &mut Ui,
    panel: &mut PanelContext,
    [field, label, tooltip]: [&str; 3],
    value: &mut T,
    editor: impl FnOnce(&mut T, &mut Ui, &mut PanelContext),
) {
    let label = if label.is_empty() { theme::format_label(field) } else { label.into() };
    panel.with_path_segment(field, |panel, is_on_target_path| {
        let text = if is_on_target_path { theme::make_warning_text(ui, &label) } else { RichText::new(&label).weak() };
        if is_on_target_path && panel.scroll_to_target {
            ui.scroll_to_cursor(Some(Align::Center));
        }
        let contents = |ui: &mut Ui| editor(value, ui, panel);
        if T::IS_BLOCK {
            show_label(ui, text, tooltip);
            ui.indent(field, |ui| ui.name_inputs(label, contents));
        } else {
            show_beside_label(ui, text, tooltip, contents);
        }
    });
}

/// Shows `contents` beside a label that is aligned with the labels of the field rows.
pub fn show_labelled(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    show_beside_label(ui, RichText::new(label).weak(), "", contents);
}

fn show_beside_label(ui: &mut Ui, label: RichText, tooltip: &str, contents: impl FnOnce(&mut Ui)) {
    let name = label.text().to_owned();
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, ROW_HEIGHT), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(vec2(LABEL_WIDTH, ROW_HEIGHT));
            show_label(ui, label, tooltip);
        });
        ui.vertical(|ui| ui.push_id(&name, |ui| ui.horizontal_wrapped(|ui| ui.name_inputs(&name, contents))));
    });
}

fn show_label(ui: &mut Ui, label: RichText, tooltip: &str) {
    let response = ui.add(Label::new(label).truncate());
    if !tooltip.is_empty() {
        response.on_hover_text(tooltip);
    }
}

pub fn edit_number<T: Numeric>(ui: &mut Ui, value: &mut T, range: RangeInclusive<T>, prefix: &str) {
    // An existing value that is out of range is reported as a diagnostic, and must not be clamped without user input.
    let field = ui.add(DragValue::new(value).range(range).clamp_existing_to_range(false).speed(0.25).prefix(prefix));
    // The accessible name comes from the row's label, not from `prefix`.
    field.accessible_name("");
}

/// Returns an editor for a number limited to `range`.
pub fn edit_in_range<T: Numeric>(range: RangeInclusive<T>) -> impl FnOnce(&mut T, &mut Ui, &mut PanelContext) {
    move |value, ui, _| edit_number(ui, value, range, "")
}

/// Edits text of several lines.
pub fn edit_multiline_text(text: &mut String, ui: &mut Ui, _panel: &mut PanelContext) {
    ui.add(TextEdit::multiline(text).desired_rows(2).desired_width(f32::INFINITY));
}

/// Implements [`Form`] for types that are shown beside their labels. An entry is
/// `Type = initial value closure => editor closure;`.
macro_rules! impl_inline_form {
    ($($type:ty = $create_default:expr => |$value:ident, $ui:ident, $panel:pat_param| $form:expr;)*) => {$(
        impl Form for $type {
            fn create_default(panel: &PanelContext) -> Self {
                let create_default: fn(&PanelContext) -> Self = $create_default;
                create_default(panel)
            }

            fn show_form(&mut self, $ui: &mut Ui, $panel: &mut PanelContext) {
                let $value = self;
                $form;
            }
        }
    )*};
}
pub(super) use impl_inline_form;

impl_inline_form! {
    u8 = |_| 1 => |value, ui, _| edit_number(ui, value, 0..=u8::MAX, "");
    i8 = |_| 1 => |value, ui, _| edit_number(ui, value, i8::MIN..=i8::MAX, "");
    u16 = |_| 1 => |value, ui, _| edit_number(ui, value, 0..=u16::MAX, "");
    i16 = |_| 1 => |value, ui, _| edit_number(ui, value, i16::MIN..=i16::MAX, "");
    u32 = |_| 1 => |value, ui, _| edit_number(ui, value, 0..=9_999_999, "");
    i32 = |_| 0 => |value, ui, _| edit_number(ui, value, -4096..=4096, "");
    bool = |_| false => |value, ui, _| ui.checkbox(value, "");
    String = |_| String::new() => |text, ui, _| ui.add(TextEdit::singleline(text).desired_width(220.0));
    Point = |_| Point::new(1, 1) => |point, ui, _| for (coordinate, axis) in [(&mut point.x, "x "), (&mut point.y, "y ")] {
        edit_number(ui, coordinate, 0..=4096, axis);
    };
    Name = |_| "name".into() => |name, ui, _| {
        let mut text = name.to_string();
        if ui.add(TextEdit::singleline(&mut text).desired_width(140.0)).changed() {
            *name = text.into();
        }
    };
    Colour = |_| Colour::WHITE => |colour, ui, _| {
        let [r, g, b, a] = colour.0;
        let mut rgb = [r, g, b];
        if ui.color_edit_button_srgb(&mut rgb).changed() {
            colour.0 = [rgb[0], rgb[1], rgb[2], a];
        }
    };
}

impl<K: DocumentKind> Form for Ref<K> {
    fn create_default(panel: &PanelContext) -> Self {
        new_document::get_first_reference(panel.pack)
    }

    fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        picker::edit_reference(self, ui, panel, "");
    }
}

impl<T: Form> Form for Box<T> {
    fn create_default(panel: &PanelContext) -> Self {
        Self::new(T::create_default(panel))
    }

    fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        T::show_form(self, ui, panel);
    }
}

impl<A: Form, B: Form> Form for (A, B) {
    const IS_BLOCK: bool = B::IS_BLOCK;

    fn create_default(panel: &PanelContext) -> Self {
        (A::create_default(panel), B::create_default(panel))
    }

    fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        self.0.show_form(ui, panel);
        self.1.show_form(ui, panel);
    }
}
