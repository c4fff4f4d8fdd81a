//! Runs the game in a terminal, with a custom `Painter`. Arrows move, Enter confirms, Esc cancels and Ctrl+C quits.
//!
//! `cargo run --release -p pokemon-lib --example terminal`

use std::{
    error::Error,
    io::{self, BufWriter, Write},
    time::{Duration, Instant},
};

use crossterm::{
    cursor::{Hide, MoveTo, Show},
    event::{self, Event, KeyCode, KeyEventKind, KeyModifiers},
    execute, queue,
    style::{Color, Colors, Print, ResetColor, SetColors},
    terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen},
};
use pokemon_lib::{
    Game, Keyboard, Session,
    content::{Content, Pack},
    engine::{Colour, Image, Pacer, Paint, Painter, Point, Rect, SCREEN, Style},
};

const FRAME_DURATION: Duration = Duration::from_millis(33);
/// A terminal does not report key releases, so each key is treated as held for this duration.
const KEY_HOLD_DURATION: Duration = Duration::from_millis(110);
/// The rows below the image, in which the game's text is printed legibly.
const CAPTION_ROWS: u16 = 3;

/// A downsampled screen, with one sample for each square of `sample_spacing` pixels. Only the samples are painted.
struct TerminalPainter {
    sample_spacing: i32,
    grid: Rect,
    colours: Vec<Colour>,
}

impl TerminalPainter {
    /// Fits the screen in `columns` by `rows` characters. Each character displays two vertically adjacent samples.
    fn from_terminal_size(columns: u16, rows: u16) -> Self {
        let compute_spacing =
            |pixels: i32, sample_count: u16| (pixels as u32).div_ceil(sample_count.max(1).into()) as i32;
        let sample_spacing = compute_spacing(SCREEN.w, columns).max(compute_spacing(SCREEN.h, rows.saturating_mul(2)));
        let grid = Rect::new(0, 0, SCREEN.w / sample_spacing, SCREEN.h / sample_spacing / 2 * 2);
        Self { sample_spacing, grid, colours: vec![Colour::BLACK; (grid.w * grid.h) as usize] }
    }

    fn blend_area(&mut self, area: Rect, get_colour: impl Fn(Point) -> Colour) {
        let to_grid_coordinate = |pixel: i32| (pixel + self.sample_spacing - 1).div_euclid(self.sample_spacing);
        let (x, y) = (to_grid_coordinate(area.x), to_grid_coordinate(area.y));
        for position in Rect::new(x, y, to_grid_coordinate(area.right()) - x, to_grid_coordinate(area.bottom()) - y)
            .intersection(self.grid)
            .points()
        {
            let below = &mut self.colours[(position.y * self.grid.w + position.x) as usize];
            *below = get_colour(position * self.sample_spacing - area.corner()).over(*below);
        }
    }

    fn write_to(&self, writer: &mut impl Write) -> io::Result<()> {
        let to_terminal_colour = |&Colour([r, g, b, _]): &Colour| Color::Rgb { r, g, b };
        let width = self.grid.w.max(1) as usize;
        for (row, row_pair) in (0..).zip(self.colours.chunks(2 * width)) {
            queue!(writer, MoveTo(0, row))?;
            for (upper, lower) in row_pair.iter().zip(&row_pair[width..]) {
                queue!(
                    writer,
                    SetColors(Colors::new(to_terminal_colour(upper), to_terminal_colour(lower))),
                    Print('▀')
                )?;
            }
        }
        queue!(writer, ResetColor, MoveTo(0, self.grid.h as u16 / 2), Clear(ClearType::FromCursorDown))
    }
}

impl Painter for TerminalPainter {
    fn fill(&mut self, area: Rect, colour: Colour) {
        self.blend_area(area, |_| colour);
    }

    fn image(&mut self, image: &Image, from: Rect, to: Rect, Style { orientation, paint }: Style) {
        self.blend_area(to, |position| {
            let horizontal = (if orientation.flip_x { to.w - 1 - position.x } else { position.x }, to.w);
            let vertical = (if orientation.flip_y { to.h - 1 - position.y } else { position.y }, to.h);
            let ((x, width), (y, height)) =
                if orientation.swap_axes { (vertical, horizontal) } else { (horizontal, vertical) };
            let (x, y) = (from.x + x * from.w / width, from.y + y * from.h / height);
            let source = image.bitmap().get_pixel_checked(x as u32, y as u32).map_or([0; 4], |pixel| pixel.0);
            match paint {
                Paint::Tint(tint) => Colour(source).tinted(tint),
                Paint::Silhouette(colour) => Colour::WHITE.with_alpha(source[3]).tinted(colour),
            }
        });
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let pack = Pack::from_files(pokemon_content::pack("classic").ok_or("no such pack")?);
    let session = Session::in_memory(Game::new(Content::compile(&pack), 7));
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, Hide)?;
    let result = run_game_loop(session);
    execute!(io::stdout(), ResetColor, Show, EnableLineWrap, LeaveAlternateScreen)?;
    terminal::disable_raw_mode()?;
    Ok(result?)
}

fn run_game_loop(mut session: Session) -> io::Result<()> {
    let mut pacer = Pacer::default();
    let mut keyboard = Keyboard::default();
    let mut last_frame_time = Instant::now();
    let mut last_key_time = Instant::now();
    loop {
        while event::poll(FRAME_DURATION.saturating_sub(last_frame_time.elapsed()))? {
            let Event::Key(key) = event::read()? else { continue };
            let name = match key.code {
                _ if key.kind == KeyEventKind::Release => continue,
                KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => return Ok(()),
                KeyCode::Char(' ') => "Space".into(),
                KeyCode::Char(letter) => letter.to_uppercase().to_string(),
                KeyCode::Esc => "Escape".into(),
                other => format!("{other:?}"),
            };
            keyboard.set(&mut pacer, &session.game, &name, true);
            last_key_time = Instant::now();
        }
        if last_key_time.elapsed() > KEY_HOLD_DURATION {
            keyboard.release_all(&mut pacer);
        }
        for controls in pacer.advance(std::mem::replace(&mut last_frame_time, Instant::now()).elapsed()) {
            session.tick(controls);
        }
        draw_frame(&session.game)?;
    }
}

fn draw_frame(game: &Game) -> io::Result<()> {
    let (columns, rows) = terminal::size()?;
    let reading = game.read();
    let mut painter = TerminalPainter::from_terminal_size(columns, rows.saturating_sub(CAPTION_ROWS));
    let mut writer = BufWriter::new(io::stdout());
    game.draw(&mut painter);
    painter.write_to(&mut writer)?;
    let text: Vec<char> = reading.text.unwrap_or_default().replace('\n', " ").chars().collect();
    for line in text.chunks(columns.max(1).into()).take((CAPTION_ROWS - 1).into()) {
        write!(writer, "{}\r\n", String::from_iter(line))?;
    }
    for (index, label) in reading.menu.iter().enumerate() {
        write!(writer, "{}{label}  ", if reading.cursor == Some(index) { '>' } else { ' ' })?;
    }
    writer.flush()
}
