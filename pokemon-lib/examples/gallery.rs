//! A host that pushes a custom state, a gallery of the widgets, onto the game's stack.
//!
//! `cargo run -p pokemon-lib --example gallery -- [OUT.png]`

use std::{env, error::Error};

use pokemon_lib::{
    Game, Session,
    content::{Content, Pack},
    engine::{
        Button, Painter, Presses, Rect, SCREEN,
        stack::{Reading, State},
        widgets::{AnimatedBar, Menu, MenuEvent, Panel, TextBox, theme},
    },
    screens::{Context, Play, Reply, Route, Step},
};

#[derive(Clone)]
struct GalleryScreen {
    menu: Menu,
    bar: AnimatedBar,
    text_box: TextBox,
}

impl GalleryScreen {
    fn new() -> Self {
        let labels = ["Drain the bar", "Fill the bar", "Open a dialogue"].map(String::from);
        Self {
            menu: Menu::new_list(labels.into(), Rect::new(8, 40, 140, 52)),
            bar: AnimatedBar::new(100, 100),
            text_box: TextBox::new(
                Rect::new(4, 164, 376, 48),
                "A text box types its words, wraps them and pages them.",
            ),
        }
    }
}

impl State<Play> for GalleryScreen {
    fn name(&self) -> &'static str {
        "gallery"
    }

    fn update(&mut self, context: &mut Context, presses: &Presses) -> Step {
        self.bar.tick();
        self.text_box.tick(context.get_text_speed());
        match context.update_menu(&mut self.menu, presses) {
            Some(MenuEvent::Chose(0)) => self.bar.slide_to(self.bar.value().saturating_sub(40)),
            Some(MenuEvent::Chose(1)) => self.bar.slide_to(self.bar.max()),
            Some(MenuEvent::Chose(_)) => {
                return Step::Push(Route::say("The game's own screens stack on yours.".into()));
            }
            Some(MenuEvent::Cancelled) => return Step::Pop(Reply::Done),
            _ => {}
        }
        Step::Stay
    }

    fn draw(&self, _context: &Context, painter: &mut dyn Painter) {
        painter.fill(SCREEN, theme::NAVY);
        theme::LIGHT.draw_centred(painter, SCREEN.centre().x, 16, "Widgets");
        self.menu.draw(painter);
        Panel::PLAIN.draw(painter, Rect::new(156, 40, 220, 52));
        theme::TEXT.draw_left_aligned(painter, 168, 52, &format!("Bar: {} of {}", self.bar.value(), self.bar.max()));
        self.bar.draw(painter, Rect::new(168, 72, 196, 8), theme::GREEN);
        let panels =
            [("Plain", Panel::PLAIN), ("Chosen", Panel::SELECTED), ("Coloured", Panel::from_colour(theme::RED))];
        for (index, (label, panel)) in (0..).zip(panels) {
            let area = Rect::new(8 + index * 125, 110, 118, 40);
            panel.draw(painter, area);
            theme::BOLD.draw_centred(painter, area.centre().x, area.y + 15, label);
        }
        self.text_box.draw(painter);
    }

    fn is_opaque(&self) -> bool {
        true
    }

    fn read(&self, _context: &Context) -> Reading {
        self.menu.to_reading().saying(self.text_box.get_page_text())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let output_path = env::args().nth(1).unwrap_or("gallery.png".into());
    let pack = Pack::from_files(pokemon_content::pack("classic").ok_or("no such pack")?);
    let mut session = Session::in_memory(Game::new(Content::compile(&pack), 7));

    session.game.push(Box::new(GalleryScreen::new()));
    session.tap(Button::Confirm);
    session.wait(120);
    session.screenshot().bitmap().save(&output_path)?;
    println!("{output_path} shows {:?}", session.game.observe().screens);

    session.tap(Button::Cancel);
    println!("Cancel leaves {:?}", session.game.observe().screens);
    Ok(())
}
