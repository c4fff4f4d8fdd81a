//! The engine: the stack, time, drawing, text and widgets.

use std::time::Duration;

use pokemon_lib::{
    Replay,
    content::{Content, Text, locale::text::fill_template},
    engine::{
        stack::{State, StateStack, StateTypes, Step},
        widgets::{AnimatedBar, Menu, MenuEvent, TextBox},
        *,
    },
};
use proptest::prelude::*;

use crate::support::{TestPlayer, load_classic_pack};

struct LoggingStage;

impl StateTypes for LoggingStage {
    type Context = Vec<String>;
    type Route = &'static str;
    type Reply = u8;
}

/// Logs every callback. Pops with the reply 9 on Cancel, and when resumed pops with the received reply minus 1.
#[derive(Clone)]
struct LoggingState(&'static str);

impl State<LoggingStage> for LoggingState {
    fn name(&self) -> &'static str {
        self.0
    }

    fn enter(&mut self, log: &mut Vec<String>) -> Step<LoggingStage> {
        log.push(format!("enter {}", self.0));
        Step::Stay
    }

    fn exit(&mut self, log: &mut Vec<String>) {
        log.push(format!("exit {}", self.0));
    }

    fn update(&mut self, log: &mut Vec<String>, presses: &Presses) -> Step<LoggingStage> {
        log.push(format!("update {}", self.0));
        if presses.pressed(Button::Cancel) { Step::Pop(9) } else { Step::Stay }
    }

    fn resume(&mut self, log: &mut Vec<String>, reply: u8) -> Step<LoggingStage> {
        log.push(format!("resume {} {reply}", self.0));
        Step::Pop(reply - 1)
    }

    fn draw(&self, _log: &Vec<String>, painter: &mut dyn Painter) {
        painter.fill(Rect::new(self.0.len() as i32, 0, 1, 1), Colour::WHITE);
    }

    fn is_opaque(&self) -> bool {
        self.0 == "bb"
    }
}

fn create_presses(controls: impl IntoIterator<Item = Controls>) -> Presses {
    let mut presses = Presses::default();
    controls.into_iter().for_each(|tick_controls| presses.update(tick_controls));
    presses
}

fn create_press(button: Button) -> Presses {
    create_presses([Controls { held: button.into(), ..Controls::default() }])
}

#[test]
fn a_chain_of_pops_resolves_in_one_tick_and_stops_at_the_bottom() {
    let mut log = Vec::new();
    let mut stack = StateStack::<LoggingStage>::new(|name, _| Box::new(LoggingState(name)), "a", &mut log);
    ["bb", "ccc"].into_iter().for_each(|name| stack.apply_step(Step::Push(name), &mut log));

    let mut canvas = Canvas::new(Point::new(4, 1));
    stack.draw(&log, &mut canvas);
    assert_eq!(canvas.bitmap().pixels().map(|pixel| pixel[3]).collect::<Vec<_>>(), [0, 0, 255, 255], "`bb` hides `a`");

    stack.update(&mut log, &create_press(Button::Cancel));
    assert_eq!(
        log,
        ["enter a", "enter bb", "enter ccc", "update ccc", "exit ccc", "resume bb 9", "exit bb", "resume a 8"]
    );
    assert_eq!(stack.states().map(|state| state.name()).collect::<Vec<_>>(), ["a"]);
}

#[test]
fn the_same_presses_at_any_frame_rate_give_the_same_game() {
    // Times are in sixths of a second, which fall on a frame at each rate. A press and a release in one frame are a
    // tap.
    let mut changes = vec![
        (1, Button::Confirm, true),
        (1, Button::Confirm, false),
        (24, Button::Confirm, true),
        (25, Button::Confirm, false),
    ];
    changes.extend([
        (26, Button::Down, true),
        (37, Button::Down, false),
        (37, Button::Left, true),
        (55, Button::Left, false),
    ]);
    changes.extend(
        (70..110).step_by(3).flat_map(|time| [(time, Button::Confirm, true), (time + 1, Button::Confirm, false)]),
    );
    let play = |frame_rate: u32| {
        let (mut player, mut pacer, mut ticks) =
            (TestPlayer::at_title(Content::compile(&load_classic_pack()), 1), Pacer::default(), 0);
        for frame in 1..=20 * frame_rate {
            changes
                .iter()
                .filter(|(time, ..)| time * frame_rate == frame * 6)
                .for_each(|&(_, button, is_down)| pacer.set(button, is_down));
            for controls in pacer.advance(Duration::from_secs_f64(1.0 / f64::from(frame_rate))) {
                player.tick(controls);
                ticks += 1;
            }
        }
        (ticks, player.get_progress().clone(), player.observe(), player.screenshot())
    };
    let expected = play(60);
    assert!(expected.0 == 1200 && expected.1.steps > 5);
    assert!(play(30) == expected && play(144) == expected);
}

#[test]
fn two_taps_between_ticks_are_both_seen() {
    let mut pacer = Pacer::default();
    [true, false, true, false].into_iter().for_each(|is_down| pacer.set(Button::Confirm, is_down));
    assert_eq!(
        [(); 5].map(|()| pacer.next_controls().held.contains(Button::Confirm)),
        [true, false, true, false, false]
    );
}

#[test]
fn the_canvas_draws_all_eight_orientations_as_tiled_does() {
    let image = Image::from_bitmap("digits", Bitmap::from_fn(2, 2, |x, y| [(1 + x + 2 * y) as u8, 0, 0, 255].into()));
    let draw_image = |bits: usize| {
        let (mut canvas, orientation) = (
            Canvas::new(Point::new(2, 2)),
            Orientation { flip_x: bits & 1 > 0, flip_y: bits & 2 > 0, swap_axes: bits & 4 > 0 },
        );
        canvas.image(&image, image.bounds(), image.bounds(), Style::PLAIN.turned(orientation));
        canvas.bitmap().pixels().map(|pixel| pixel[0].to_string()).collect::<String>()
    };
    assert_eq!(std::array::from_fn(draw_image), ["1234", "2143", "3412", "4321", "1324", "3142", "2413", "4231"]);
}

#[test]
fn tints_multiply_and_silhouettes_keep_only_alpha() {
    let image = Image::from_bitmap("dot", Bitmap::from_pixel(1, 1, [200, 100, 0, 128].into()));
    let draw_image = |style| {
        let mut canvas = Canvas::new(Point::new(1, 1));
        canvas.image(&image, image.bounds(), Rect::new(-3, -3, 9, 9), style);
        canvas.bitmap().get_pixel(0, 0).0
    };
    assert_eq!(draw_image(Style::tint(Colour::hex(0x8000ff))), [100, 0, 0, 128]);
    assert_eq!(draw_image(Style::silhouette(Colour::WHITE)), [255, 255, 255, 128]);
}

#[test]
fn tweens_start_and_end_exactly_and_ease_between() {
    let sample_curve = |ease| [0, 1, 2, 4].map(|elapsed| Timer::with_elapsed(elapsed, 4).lerp(0, 160, ease));
    assert_eq!(sample_curve(Ease::Linear), [0, 40, 80, 160]);
    assert_eq!(sample_curve(Ease::In), [0, 10, 40, 160]);
    assert_eq!(sample_curve(Ease::Out), [0, 70, 120, 160]);
    assert_eq!(sample_curve(Ease::InOut), [0, 25, 80, 160]);
    assert_eq!(sample_curve(Ease::Arc), [0, 120, 160, 0]);
}

#[test]
fn a_bar_slides_through_the_values_between() {
    let mut bar = AnimatedBar::new(20, 20);
    bar.slide_to(5);
    let mut values: Vec<u32> = std::iter::from_fn(|| (!bar.tick()).then(|| bar.value())).collect();
    values.dedup();
    assert_eq!((values, bar.value()), ((6..=20).rev().collect(), 5));
}

#[test]
fn a_menu_wraps_scrolls_and_takes_clicks_only_on_its_entries() {
    let mut menu = Menu::new_grid((0..9).map(|number| number.to_string()).collect(), Rect::new(10, 10, 100, 40), 2, 2);
    assert_eq!((menu.update(&create_press(Button::Up)), menu.cursor()), (Some(MenuEvent::Moved), 8));
    assert_eq!(menu.iter_cells().map(|(index, _)| index).collect::<Vec<_>>(), [6, 7, 8]);
    let click = |x, y| {
        create_presses([Controls {
            held: Button::Click.into(),
            pointer: Some(Point::new(x, y)),
            ..Controls::default()
        }])
    };
    assert_eq!(menu.update(&click(80, 15)), Some(MenuEvent::Chose(7)));
    assert_eq!(menu.update(&click(200, 15)), None);
    menu.update(&click(60, 7));
    assert_eq!(menu.iter_cells().next().unwrap().0, 4, "the arrow above scrolls");
    assert_eq!(menu.update(&create_press(Button::Cancel)), Some(MenuEvent::Cancelled));
}

#[test]
fn substituted_values_are_not_expanded_again() {
    let get_value = |name: &str| (name == "name").then_some("{name} {other}");
    assert_eq!(fill_template("{name} and {other} and {", get_value), "{name} {other} and {other} and {");
}

#[test]
fn the_font_covers_the_built_in_text_and_reports_a_missing_glyph() {
    assert!(
        Text::ALL
            .iter()
            .flat_map(|text| text.english().chars())
            .chain("Łódź’s café…".chars())
            .all(|character| Font::Regular.has_glyph(character))
    );
    assert!(!Font::Regular.has_glyph('犬'));
}

#[test]
fn an_invalid_replay_step_is_rejected_with_its_line() {
    let diagnostic = Replay::parse("tap confirm # fine\n\nhold sideways 3").unwrap_err();
    assert!(diagnostic.line == 3 && diagnostic.message.contains("`sideways` is not a button"));
    assert!(Replay::parse("wait 4000000000").unwrap_err().message.contains("limit"));
    assert_eq!(Replay::parse("TAP Confirm\nhold down+run 32\nwait 0").unwrap().inputs().count(), 34);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_paginated_inside_its_box(text in "[a-zW ]{0,300}|W{100,200}|[é犬 \n.-]{0,120}") {
        let area = Rect::new(20, 20, 140, 42);
        let (mut text_box, mut read) = (TextBox::new(area, &text), String::new());
        loop {
            text_box = text_box.with_page_revealed();
            let mut canvas = Canvas::new(Point::new(200, 80));
            text_box.draw(&mut canvas);
            let pixel = |at: Point| canvas.bitmap().get_pixel(at.x as u32, at.y as u32).0;
            prop_assert!(Rect::new(0, 0, 200, 80).points().all(|at| area.contains(at) || pixel(at)[3] == 0));
            prop_assert!((24..56).all(|y| pixel(Point::new(area.right() - 5, y)) == widgets::theme::BACKGROUND.0));
            read += &text_box.get_page_text();
            if text_box.advance() {
                break;
            }
        }
        prop_assert_eq!(read.replace(' ', ""), text.replace([' ', '\n'], ""));
    }
}
