//! Runs the game without a window, and writes a screenshot as a PNG.
//!
//! `cargo run -p pokemon-lib --example headless -- [OUT.png] [PACK_DIRECTORY]`

use std::{env, error::Error, path::Path};

use pokemon_lib::{
    Game, Session,
    content::{Content, Pack},
    engine::Button,
};

fn main() -> Result<(), Box<dyn Error>> {
    let output_path = env::args().nth(1).unwrap_or("headless.png".into());
    let pack = match env::args().nth(2) {
        Some(directory) => Pack::open(Path::new(&directory))?,
        None => Pack::from_files(pokemon_content::pack("classic").ok_or("no such pack")?),
    };
    let mut session = Session::in_memory(Game::new(Content::compile(&pack), 7));
    session.tap(Button::Confirm);
    session.wait(240);

    session.screenshot().bitmap().save(&output_path)?;
    println!("{output_path} shows {:?}", session.game.observe().screens);
    Ok(())
}
