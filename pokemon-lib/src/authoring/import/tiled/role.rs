//! Infers tile roles from the names of Tiled's layers, classes and properties.

use super::file::format::CustomProperties;
use crate::content::{model::TileRole, normalize_name};

/// The first row that has a keyword in a name applies, so "Top collision" is solid and "Wall tops" is not.
const ROLE_KEYWORDS: [(TileRole, &str); 7] = [
    (TileRole::Solid, "collision collisions collide collides colliding collider colliders collidable solid solids"),
    (TileRole::Solid, "impassable unpassable nonpassable notpassable unwalkable nonwalkable notwalkable"),
    (TileRole::Above, "top tops above over overhead foreground"),
    (TileRole::Wild, "tallgrass longgrass highgrass bush bushes encounter encounters wild"),
    (TileRole::Floor, "bottom ground floor background below"),
    (TileRole::Solid, "blocked blocking"),
    (TileRole::Solid, WALL_WORDS),
];
/// These describe a layer's art rather than its function, so a collision layer overrides them.
const WALL_WORDS: &str = "wall walls";
const NEGATING_PREFIXES: [&str; 8] = ["no", "non", "not", "un", "never", "without", "ignore", "disable"];
const NEGATING_SUFFIXES: [&str; 4] = ["off", "free", "less", "disabled"];

/// Returns the role that a word of `name`, or a phrase of up to three words, specifies.
pub fn infer_role(name: &str) -> Option<TileRole> {
    find_keyword_row(name).map(|(role, _)| role)
}

/// Whether `name` gives the role `Solid` only because it mentions walls.
pub fn is_wall_name(name: &str) -> bool {
    find_keyword_row(name).is_some_and(|(_, keywords)| keywords == WALL_WORDS)
}

/// The first row of [`ROLE_KEYWORDS`] that `name` uses and does not negate. A name with only negated rows is `Floor`.
fn find_keyword_row(name: &str) -> Option<(TileRole, &'static str)> {
    let words = split_words(name, char::is_alphabetic);
    let phrases: Vec<String> = (1..=3).flat_map(|length| words.windows(length)).map(|run| run.concat()).collect();
    let phrases = || phrases.iter().map(|phrase| phrase.strip_suffix("layer").unwrap_or(phrase));
    let negated_phrases = || {
        phrases().flat_map(|phrase| {
            let after_prefix = NEGATING_PREFIXES.into_iter().filter_map(|prefix| phrase.strip_prefix(prefix));
            after_prefix.chain(NEGATING_SUFFIXES.into_iter().filter_map(|suffix| phrase.strip_suffix(suffix)))
        })
    };
    let is_keyword = |keywords: &str, phrase: &str| keywords.split(' ').any(|keyword| keyword == phrase);
    let is_negated = |keywords: &str| negated_phrases().any(|phrase| is_keyword(keywords, phrase));
    let is_used = |keywords: &str| phrases().any(|phrase| is_keyword(keywords, phrase));
    let matching_row = ROLE_KEYWORDS.into_iter().find(|(_, keywords)| is_used(keywords) && !is_negated(keywords));
    matching_row
        .or_else(|| ROLE_KEYWORDS.iter().any(|(_, keywords)| is_negated(keywords)).then_some((TileRole::Floor, "")))
}

/// The roles given by properties that are true, such as `collides`, and by `passable` or `walkable` if it is false.
pub fn iter_enabled_roles(properties: &CustomProperties) -> impl Iterator<Item = TileRole> {
    properties.0.keys().filter_map(|name| {
        if properties.is_true(name) {
            return infer_role(name);
        }
        (properties.is_off(name) && is_passable_name(name)).then_some(TileRole::Solid)
    })
}

/// Whether the property `name` blocks when it is false.
pub fn is_passable_name(name: &str) -> bool {
    ["passable", "walkable"].contains(&split_words(name, char::is_alphabetic).concat().trim_start_matches("is"))
}

/// The roles named by properties that are false.
pub fn iter_disabled_roles(properties: &CustomProperties) -> impl Iterator<Item = TileRole> {
    properties.0.iter().filter(|(name, _)| properties.is_off(name)).filter_map(|(name, _)| infer_role(name))
}

/// Converts `name` to an id: `My Town 2` becomes `my_town_2`. Returns `fallback` if `name` has no letters or digits.
pub fn slugify_name(name: &str, fallback: &str) -> String {
    let slug: String = split_words(name, char::is_alphanumeric).join("_").chars().take(48).collect();
    if slug.is_empty() { fallback.into() } else { slug }
}

/// Splits `name` into lower-case words, at non-letters and at camelCase boundaries.
fn split_words(name: &str, is_letter: fn(char) -> bool) -> Vec<String> {
    let characters: Vec<char> = normalize_name(name).chars().collect();
    let runs = characters.chunk_by(|&a, &b| is_letter(a) && is_letter(b) && !(a.is_lowercase() && b.is_uppercase()));
    runs.filter(|run| is_letter(run[0])).map(|run| String::from_iter(run).to_lowercase()).collect()
}
