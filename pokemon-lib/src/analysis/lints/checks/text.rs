//! Reports text that would display incorrectly: unknown placeholders, missing glyphs, overflow and blank dialogue.

use crate::{
    analysis::lints::{
        context::LintContext,
        document_path::{DiagnosticSink, DocumentPath},
    },
    content::{
        Code, Diagnostic,
        model::{Branch, CommandClass, MapObject, Speaker},
        syntax::PathSegment,
        tag,
    },
    engine::{Font, SCREEN},
    rules::script::runner::BUILT_IN_PLACEHOLDERS,
};

/// The smallest area in which a kind of text is drawn. `tests/validate/text_fit.rs` compares these values with the
/// screens.
#[derive(Clone, Copy)]
struct TextBounds {
    font: Font,
    /// In pixels.
    width: i32,
    max_lines: usize,
    /// Where the text appears, as a phrase for the diagnostic's message.
    location: &'static str,
}

impl TextBounds {
    /// For dialogue and the credits, which have no length limit.
    const UNBOUNDED: Self = Self::paragraph(i32::MAX, 1, "");
    const SPECIES_NAME: Self = Self::single_line(Font::Bold, 77, "in the creature index");
    const SPECIES_DESCRIPTION: Self = Self::paragraph(225, 4, "in the creature index");
    const MOVE_NAME: Self = Self::single_line(Font::Bold, 80, "in the battle's menu of moves");
    const MOVE_DESCRIPTION: Self = Self::paragraph(128, 4, "on a creature's summary");
    const ABILITY_NAME: Self = Self::single_line(Font::Bold, 175, "on a creature's summary");
    const ABILITY_DESCRIPTION: Self = Self::paragraph(217, 2, "on a creature's summary");
    const ITEM_NAME: Self = Self::single_line(Font::Bold, 96, "in the bag");
    const ITEM_DESCRIPTION: Self = Self::paragraph(127, 10, "in the bag");
    const TYPE_NAME: Self = Self::single_line(Font::Small, 45, "on a type's tag");
    const MAP_NAME: Self = Self::single_line(Font::Bold, 340, "on the map's banner");
    const SPEAKER: Self = Self::single_line(Font::Bold, 200, "above the text box");
    const ANSWER: Self = Self::single_line(Font::Bold, 353, "in a menu of answers");
    const OBJECTIVE: Self = Self::paragraph(270, 10, "beside the field menu");
    const TITLE: Self = Self::single_line(Font::Huge, SCREEN.w, "on the title screen");
    /// The width is divided among all the badges.
    const BADGES: Self = Self::single_line(Font::Regular, 292, "on the player's card");

    const fn single_line(font: Font, width: i32, location: &'static str) -> Self {
        Self { font, width, max_lines: 1, location }
    }

    const fn paragraph(width: i32, max_lines: usize, location: &'static str) -> Self {
        Self { font: Font::Regular, width, max_lines, location }
    }

    fn check_overflow(self, text: &str) -> Option<Diagnostic> {
        let Self { font, width, max_lines, location } = self;
        let message = match max_lines {
            _ if width == i32::MAX => None,
            1 => Some(font.measure_width(text)).filter(|&text_width| text_width > width).map(|text_width| {
                format!("this is {text_width} pixels wide, but there is room for {width} {location}")
            }),
            _ => (text.len() > 1000 * max_lines || font.wrap_text(text, width).len() > max_lines)
                .then(|| format!("this needs more than the {max_lines} lines that there are {location}")),
        };
        message.map(|message| Diagnostic::new(Code::TextOverflow, message))
    }

    fn check_glyphs(self, text: &str) -> Option<Diagnostic> {
        let character =
            text.chars().find(|&character| !matches!(character, ' '..='~') && !self.font.has_glyph(character))?;
        let message = format!("the font has no {character:?} (U+{:04X}), and draws `?`", character as u32);
        Some(Diagnostic::new(Code::MissingGlyph, message).with_help(match self.font {
            Font::Small => "this font covers Latin-1",
            _ => "the font covers Latin-1 and Latin Extended-A",
        }))
    }
}

pub fn check(context: &LintContext, sink: &mut DiagnosticSink) {
    let manifest = context.content.manifest();
    let script_placeholders: Vec<&str> =
        BUILT_IN_PLACEHOLDERS.into_iter().chain(manifest.counters.keys().map(|name| &**name)).collect();
    let mut checker = TextChecker {
        sink,
        script_placeholders: context.pack.manifest.error.is_none().then_some(&script_placeholders),
    };
    checker.check_manifest(context);
    checker.check_documents(context);
    checker.check_maps_and_scripts(context);
}

struct TextChecker<'a> {
    sink: &'a mut DiagnosticSink,
    /// The placeholders that script text may use. `None` if the manifest, which declares the counters, failed to load.
    script_placeholders: Option<&'a [&'a str]>,
}

impl TextChecker<'_> {
    fn check_manifest(&mut self, context: &LintContext) {
        let manifest = context.content.manifest();
        let path = DocumentPath::MANIFEST;
        let title_bounds =
            if context.content.find_image("ui/logo").is_some() { TextBounds::UNBOUNDED } else { TextBounds::TITLE };
        self.check_literal_text(&path, "title", &manifest.title, title_bounds);
        self.check_literal_text(&path.join("hero"), "name", &manifest.hero.name, TextBounds::SPEAKER);
        for (path, badge) in path.join("badges").enumerate_elements(&manifest.badges) {
            let width = TextBounds::BADGES.width / manifest.badges.len() as i32 - 2;
            self.check_literal_text(&path, "name", &badge.name, TextBounds { width, ..TextBounds::BADGES });
        }
        for (path, objective) in path.join("objectives").enumerate_elements(&manifest.objectives) {
            self.check_script_text(&path, "text", &objective.text, TextBounds::OBJECTIVE);
        }
        for (index, line) in manifest.credits.iter().enumerate() {
            self.check_script_text(&path.join("credits"), index, line, TextBounds::UNBOUNDED);
        }
        for (key, phrase) in &manifest.text {
            let known_placeholders: Vec<&str> = parse_placeholders(key.english()).map(|(name, _)| name).collect();
            self.check_text(
                &path.join("text"),
                PathSegment::Key(format!("{key:?}")),
                phrase,
                TextBounds::UNBOUNDED,
                Some(&known_placeholders),
            );
        }
    }

    fn check_documents(&mut self, context: &LintContext) {
        for (_, path, species) in context.iter_documents::<tag::Species>() {
            self.check_literal_text(&path, "name", &species.name, TextBounds::SPECIES_NAME);
            self.check_literal_text(&path, "description", &species.description, TextBounds::SPECIES_DESCRIPTION);
        }
        for (_, path, move_data) in context.iter_documents::<tag::Move>() {
            // The name shares its line with the PP, which is narrower when it has one digit.
            let extra_width = if move_data.pp < 10 { Font::Small.measure_width("00") } else { 0 };
            self.check_literal_text(
                &path,
                "name",
                &move_data.name,
                TextBounds { width: TextBounds::MOVE_NAME.width + extra_width, ..TextBounds::MOVE_NAME },
            );
            self.check_literal_text(&path, "description", &move_data.description, TextBounds::MOVE_DESCRIPTION);
            self.check_text(
                &path,
                "charge",
                move_data.charge.as_deref().unwrap_or_default(),
                TextBounds::UNBOUNDED,
                Some(&["name"]),
            );
        }
        for (_, path, ability) in context.iter_documents::<tag::Ability>() {
            self.check_literal_text(&path, "name", &ability.name, TextBounds::ABILITY_NAME);
            self.check_literal_text(&path, "description", &ability.description, TextBounds::ABILITY_DESCRIPTION);
        }
        for (_, path, item) in context.iter_documents::<tag::Item>() {
            self.check_literal_text(&path, "name", &item.name, TextBounds::ITEM_NAME);
            self.check_literal_text(&path, "description", &item.description, TextBounds::ITEM_DESCRIPTION);
        }
        for (_, path, creature_type) in context.iter_documents::<tag::Type>() {
            self.check_literal_text(&path, "name", &creature_type.name.to_uppercase(), TextBounds::TYPE_NAME);
        }
        for (_, path, trainer) in context.iter_documents::<tag::Trainer>() {
            self.check_literal_text(&path, "name", &trainer.name, TextBounds::SPEAKER);
            self.check_script_text(&path, "challenge", &trainer.challenge, TextBounds::UNBOUNDED);
            self.check_script_text(&path, "defeat", &trainer.defeat, TextBounds::UNBOUNDED);
        }
    }

    fn check_maps_and_scripts(&mut self, context: &LintContext) {
        for (_, path, map) in context.iter_documents::<tag::Map>() {
            self.check_literal_text(&path, "name", &map.name, TextBounds::MAP_NAME);
        }
        for (_, path, object) in context.iter_objects() {
            match object {
                MapObject::Person(npc) => self.check_script_text(&path, "name", &npc.name, TextBounds::SPEAKER),
                MapObject::Sign(sign) => self.check_script_text(&path, "text", &sign.text, TextBounds::UNBOUNDED),
                MapObject::Obstacle(obstacle) => {
                    self.check_script_text(&path, "hint", &obstacle.hint, TextBounds::UNBOUNDED);
                }
                _ => {}
            }
        }
        for (path, command) in &context.commands {
            match command.classify() {
                CommandClass::Speech(Speaker::Owner | Speaker::Narrator, text) => {
                    self.check_dialogue_text(path, 0, text, TextBounds::UNBOUNDED);
                }
                CommandClass::Speech(Speaker::Named(speaker), text) => {
                    self.check_script_text(path, 0, speaker, TextBounds::SPEAKER);
                    self.check_dialogue_text(path, 1, text, TextBounds::UNBOUNDED);
                }
                CommandClass::Branch(Branch::Ask(question, answers)) => {
                    self.check_dialogue_text(path, 0, question, TextBounds::UNBOUNDED);
                    for (path, (answer, _)) in path.join(1).enumerate_elements(answers) {
                        self.check_dialogue_text(&path, 0, answer, TextBounds::ANSWER);
                    }
                }
                _ => {}
            }
        }
    }

    /// Checks text that is displayed verbatim, with no placeholders.
    fn check_literal_text(
        &mut self,
        path: &DocumentPath,
        segment: impl Into<PathSegment>,
        text: &str,
        bounds: TextBounds,
    ) {
        self.check_text(path, segment, text, bounds, Some(&[]));
    }

    /// Checks text in which script placeholders are substituted.
    fn check_script_text(
        &mut self,
        path: &DocumentPath,
        segment: impl Into<PathSegment>,
        text: &str,
        bounds: TextBounds,
    ) {
        self.check_text(path, segment, text, bounds, self.script_placeholders);
    }

    /// Checks script text that is displayed even when it is blank.
    fn check_dialogue_text(&mut self, path: &DocumentPath, segment: usize, text: &str, bounds: TextBounds) {
        if text.trim().is_empty() {
            self.sink.add(path.join(segment), Diagnostic::new(Code::BlankText, "this shows as an empty box or answer"));
        }
        self.check_script_text(path, segment, text, bounds);
    }

    fn check_text(
        &mut self,
        path: &DocumentPath,
        segment: impl Into<PathSegment>,
        text: &str,
        bounds: TextBounds,
        known_placeholders: Option<&[&str]>,
    ) {
        let segment = segment.into();
        let placeholder_errors =
            known_placeholders.into_iter().flat_map(|known_placeholders| check_placeholders(text, known_placeholders));
        for diagnostic in placeholder_errors.chain(bounds.check_glyphs(text)).chain(bounds.check_overflow(text)) {
            self.sink.add(path.join(segment.clone()), diagnostic);
        }
    }
}

/// Returns the name after each `{` in `text`, and whether a `}` closes it.
fn parse_placeholders(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let pieces = text.split('{').skip(1).map(|piece| match piece.split_once('}') {
        Some((name, _)) => (name, true),
        None => (
            piece.split(|character: char| !character.is_alphanumeric() && character != '_').next().unwrap_or(piece),
            false,
        ),
    });
    pieces.filter(|(name, _)| !name.is_empty())
}

fn check_placeholders(text: &str, known_placeholders: &[&str]) -> impl Iterator<Item = Diagnostic> {
    // Only the first few invalid placeholders in a text are reported.
    let invalid_placeholders =
        parse_placeholders(text).filter(|(name, is_closed)| known_placeholders.contains(name) != *is_closed).take(8);
    invalid_placeholders.map(|(name, is_closed)| {
        if !is_closed {
            return Diagnostic::new(Code::UnknownPlaceholder, format!("`{{{name}` has no closing `}}`"));
        }
        let diagnostic = Diagnostic::new(Code::UnknownPlaceholder, format!("nothing fills in `{{{name}}}`"));
        let help = match known_placeholders {
            [] => "this text has no placeholders".to_owned(),
            _ => format!(
                "this text can have {{{}}}",
                known_placeholders[..known_placeholders.len().min(12)].join("}, {")
            ),
        };
        diagnostic.with_help(help).with_suggestion(name, known_placeholders.iter().copied())
    })
}
