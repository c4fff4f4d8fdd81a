//! The parser for replay text.

use std::{path::Path, str::FromStr};

use serde::de::DeserializeOwned;

use super::model::{MAX_REPLAY_TICKS, REPLAY_FORMAT_VERSION, Replay, ReplayStep, SlotListingDelta};
use crate::{
    content::{Code, Diagnostic, io::files, syntax},
    engine::{Button, Buttons, Point},
    save::{Format, SaveError, SaveFile, SaveListing, SlotStatus, StoreReply, Trouble},
};

const USAGE: &str = "expected `tap BUTTON`, `hold BUTTON TICKS`, `wait TICKS`, `point X Y`, `click X Y` or `type TEXT`";
const MAX_SLOT_ERROR_BYTES: usize = 64 << 20;
const HEADER_KEYWORDS: [&str; 7] = ["replay", "pack", "content", "seed", "options", "save", "fight"];

impl Replay {
    /// Reads and parses the file at `path`. An error includes the path and the line number.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::parse(&files::read_text(path)?).map_err(|diagnostic| diagnostic.with_file(path.to_string_lossy()))
    }

    /// Parses replay `text`. An error includes the line number, and the caller adds the file name.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let mut parser = ReplayParser::default();
        for (index, line) in text.lines().enumerate() {
            parser.parse_line(line.trim()).map_err(|diagnostic| diagnostic.with_line(text, index + 1))?;
        }
        if parser.replay.is_recorded && !parser.has_ended {
            return Err(
                create_syntax_error("the replay is cut short: it has no `end`").with_line(text, text.lines().count())
            );
        }
        Ok(Self { steps: parser.steps.into(), ..parser.replay })
    }
}

#[derive(Default)]
struct ReplayParser {
    replay: Replay,
    steps: Vec<ReplayStep>,
    /// The most recent slot listing.
    slots: SaveListing,
    /// The total size of the error messages in all slot listings so far. Each listing holds its own copy.
    slot_error_bytes: usize,
    has_ended: bool,
}

impl ReplayParser {
    fn parse_line(&mut self, line: &str) -> Result<(), Diagnostic> {
        // In JSON, a `#` is not a comment.
        let json_text = split_keyword(line).1;
        let uncommented = line.split('#').next().unwrap_or(line);
        let (keyword, rest) = split_keyword(uncommented);
        let keyword = keyword.to_lowercase();
        let arguments = Vec::from_iter(rest.split_whitespace().take(3));
        let replay = &mut self.replay;
        match (keyword.as_str(), &arguments[..]) {
            ("", _) => {}
            _ if self.has_ended => return Err(create_syntax_error("nothing may follow `end`")),
            (keyword, _) if HEADER_KEYWORDS.contains(&keyword) && !self.steps.is_empty() => {
                return Err(create_syntax_error(format!("`{keyword}` belongs in the header, before the first step")));
            }
            ("replay", [version]) if parse_integer(version) == Ok(REPLAY_FORMAT_VERSION) => replay.is_recorded = true,
            ("replay", _) => {
                return Err(create_syntax_error(format!(
                    "this version reads only replays in format {REPLAY_FORMAT_VERSION}, not `{rest}`"
                )));
            }
            ("pack", _) => replay.pack_id = Some(parse_json(json_text)?),
            ("content", [hash]) => replay.content_fingerprint = Some(parse_fingerprint(hash)?),
            ("seed", [seed]) => replay.start.seed = parse_integer(seed)?,
            ("options", _) => replay.start.options = parse_json(json_text)?,
            ("save", _) => match SaveFile::parse(json_text, Format::Json, "") {
                Ok(save) => replay.start.progress = Some(save.progress),
                Err(SaveError::Damaged(diagnostic)) => return Err(to_line_error(&diagnostic)),
                Err(SaveError::Newer { version, .. }) => {
                    return Err(create_syntax_error(format!("this version reads no save format {version}")));
                }
            },
            ("fight", _) if replay.start.progress.is_none() => {
                return Err(create_syntax_error("`fight` needs a `save` before it"));
            }
            ("fight", _) => replay.start.opponent = Some(parse_json(json_text)?),

            ("tap", [names]) => self.push_tap(parse_buttons(names)?)?,
            ("hold", [names, ticks]) => self.push_hold(parse_buttons(names)?, parse_integer(ticks)?)?,
            ("wait", [ticks]) => self.push_hold(Buttons::NONE, parse_integer(ticks)?)?,
            ("type", [_, ..]) => {
                self.steps.push(ReplayStep::Text(rest.into()));
                self.push_hold(Buttons::NONE, 1)?;
            }
            (keyword @ ("pointer" | "point" | "click"), [x, y]) => {
                self.steps.push(ReplayStep::Pointer(Some(Point::new(
                    parse_integer::<i16>(x)?.into(),
                    parse_integer::<i16>(y)?.into(),
                ))));
                match keyword {
                    "click" => self.push_tap(Button::Click.into())?,
                    "point" => self.push_hold(Buttons::NONE, 1)?,
                    _ => {}
                }
            }

            ("pointer", ["off"]) => self.steps.push(ReplayStep::Pointer(None)),
            ("clock", ["off"]) => self.steps.push(ReplayStep::Clock(None)),
            ("clock", [minutes]) => self.steps.push(ReplayStep::Clock(Some(parse_integer(minutes)?))),
            ("text", _) => self.steps.push(ReplayStep::Text(parse_json(json_text)?)),
            ("key", _) => self.steps.push(ReplayStep::Key(parse_json(json_text)?)),
            ("reply", _) => self.steps.push(ReplayStep::Reply(parse_json(json_text)?)),
            ("slots", _) => self.push_slot_listing(parse_json(json_text)?)?,
            ("progress", _) => self.steps.push(ReplayStep::Progress(parse_json(json_text)?)),
            ("edited", []) => replay.first_edit_tick = replay.first_edit_tick.or(Some(replay.ticks)),
            ("end", [ticks, hash @ ..]) if hash.len() <= 1 => {
                if parse_integer::<u64>(ticks)? != replay.ticks {
                    let actual_ticks = replay.ticks;
                    return Err(create_syntax_error(format!(
                        "{ticks} ticks were recorded, but the steps above last {actual_ticks}"
                    )));
                }
                replay.final_fingerprint = hash.first().map(|hash| parse_fingerprint(hash)).transpose()?;
                self.has_ended = true;
            }
            _ => return Err(create_syntax_error(USAGE)),
        }
        Ok(())
    }

    fn push_hold(&mut self, buttons: Buttons, ticks: u32) -> Result<(), Diagnostic> {
        self.replay.ticks += u64::from(ticks);
        if self.replay.ticks > MAX_REPLAY_TICKS {
            return Err(Diagnostic::new(
                Code::Limit,
                format!("the input is past the limit of {MAX_REPLAY_TICKS} ticks"),
            ));
        }
        self.steps.push(ReplayStep::Hold(buttons, ticks));
        Ok(())
    }

    fn push_tap(&mut self, buttons: Buttons) -> Result<(), Diagnostic> {
        self.push_hold(buttons, 1)?;
        self.push_hold(Buttons::NONE, 1)
    }

    fn push_slot_listing(&mut self, listing: SlotListingDelta) -> Result<(), Diagnostic> {
        for (state, new_state) in self.slots.states.iter_mut().zip(listing.states) {
            if let Some(new_state) = new_state {
                *state = new_state;
            }
            if let SlotStatus::Unusable { trouble: Trouble::Damaged(text) | Trouble::OtherPack(text), .. } = state {
                self.slot_error_bytes += text.len();
            }
        }
        if self.slot_error_bytes > MAX_SLOT_ERROR_BYTES {
            let limit = MAX_SLOT_ERROR_BYTES >> 20;
            return Err(Diagnostic::new(Code::Limit, format!("the slots' messages are past the limit of {limit} MiB")));
        }
        self.slots.newest = listing.newest;
        self.slots.keeps_displaced_autosaves = listing.keeps_displaced_autosaves;
        self.slots.can_transfer_files = listing.can_transfer_files;
        self.steps.push(ReplayStep::Reply(StoreReply::Slots(self.slots.clone()).into()));
        Ok(())
    }
}

/// Splits `line` into its first word and the trimmed remainder.
fn split_keyword(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(keyword, rest)| (keyword, rest.trim()))
}

fn create_syntax_error(message: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::Syntax, message)
}

fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, Diagnostic> {
    syntax::from_json(text).map_err(|diagnostic| to_line_error(&diagnostic))
}

/// Rewords an error in a JSON file as an error in one line's value.
fn to_line_error(diagnostic: &Diagnostic) -> Diagnostic {
    Diagnostic::new(diagnostic.code, diagnostic.message.replace("the file", "the line's value"))
}

fn parse_buttons(names: &str) -> Result<Buttons, Diagnostic> {
    let button_names = "up, down, left, right, confirm, cancel, menu, run or heal";
    names
        .split('+')
        .map(|name| {
            name.parse::<Button>()
                .map_err(|_| create_syntax_error(format!("`{name}` is not a button; use {button_names}")))
        })
        .collect()
}

fn parse_integer<T: FromStr>(text: &str) -> Result<T, Diagnostic> {
    text.parse().map_err(|_| create_syntax_error(format!("`{text}` is not a whole number in range")))
}

fn parse_fingerprint(text: &str) -> Result<u64, Diagnostic> {
    let hash = u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 16);
    hash.ok_or_else(|| create_syntax_error(format!("`{text}` is not a hash of 16 hexadecimal digits")))
}
