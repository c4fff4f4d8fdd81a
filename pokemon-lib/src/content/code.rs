//! The diagnostic codes of packs and saves. `docs/validation.md` gives the cause and fix of each.

use std::fmt;

use serde::Serialize;

/// Whether a diagnostic makes validation fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Fails validation only with `--deny-warnings`. A pack can suppress it.
    Warning,
    /// Fails validation.
    Error,
}

macro_rules! codes {
    ($($severity:ident $code:ident $name:literal $summary:literal)*) => {
        /// The category of a diagnostic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
        pub enum Code {
            $(#[doc = $summary] #[serde(rename = $name)] $code,)*
        }

        impl Code {
            /// Every code, errors first.
            pub const ALL: &[Self] = &[$(Self::$code,)*];

            /// The code's name in reports and in a pack's `allow`. Names never change.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$code => $name,)* }
            }

            /// Whether this code is an error or a warning.
            pub const fn severity(self) -> Severity {
                match self { $(Self::$code => Severity::$severity,)* }
            }
        }
    };
}

codes! {
    Error Unreadable "unreadable" "A file cannot be read, is damaged, or is not what its name says."
    Error Syntax "syntax" "Text does not follow its format."
    Error UnknownField "unknown-field" "A field or a variant does not exist."
    Error MissingField "missing-field" "A field that has no default is left out."
    Error DuplicateKey "duplicate-key" "A field or a key is given twice."
    Error Limit "limit" "Something is past one of the limits."
    Error UnknownId "unknown-id" "A name refers to nothing."
    Error DuplicateId "duplicate-id" "Two things have the same id."
    Error ReusedId "reused-id" "An id is in use that old saves know as something else."
    Error CaseClash "case-clash" "Two file names differ only in case."
    Error MissingFile "missing-file" "A file that is found by its name is not there."
    Error OutOfRange "out-of-range" "A number or a list is too small or too large."
    Error Mismatch "mismatch" "Values make no sense together."
    Error ArtGrid "art-grid" "A sheet cannot be cut into its frames or tiles."
    Error EvolutionCycle "evolution-cycle" "A species evolves back into itself."
    Error CallCycle "call-cycle" "A script calls itself, directly or through others."
    Error SolidTile "solid-tile" "A warp, a trigger or a place of arrival is where nobody can stand."
    Error ShadowedObject "shadowed-object" "A trigger or warp never fires, because another on its tiles always fires instead."
    Error MisalignedConnection "misaligned-connection" "Two maps disagree on how they touch."
    Error SoftLock "soft-lock" "A player can get to where the game cannot be finished."
    Error StaleSave "stale-save" "A save names something that the pack does not have."
    Warning StrayFile "stray-file" "A file looks like content, but is not loaded."
    Warning ArtSize "art-size" "A picture is not the size that its screen is laid out for."
    Warning UnevenVoices "uneven-voices" "The voices of a piece of music do not end together."
    Warning InvalidLoop "invalid-loop" "The loop points of a recording cannot be used."
    Warning NoAttack "no-attack" "A creature is met at a level where it knows no attack."
    Warning EarlyForm "early-form" "A wild creature is below the level at which its form is reached."
    Warning UnobtainableSpecies "unobtainable-species" "No player can own a species."
    Warning UnobtainableItem "unobtainable-item" "No player can get an item, and no trainer has it."
    Warning UnreachableMap "unreachable-map" "No player can get to a map."
    Warning OutOfReach "out-of-reach" "No player can face a person, a sign or an item."
    Warning Unused "unused" "Nothing uses a script, a trainer or a table of encounters."
    Warning BlockedMarker "blocked-marker" "A marker is on a solid tile."
    Warning BlockedConnection "blocked-connection" "No path crosses from a map to the one that it touches."
    Warning OneWayConnection "one-way-connection" "A map connects to one that does not connect back."
    Warning FlagNeverSet "flag-never-set" "A flag is read or cleared, but never set."
    Warning FlagNeverRead "flag-never-read" "A flag is set, but never read."
    Warning UnknownPlaceholder "unknown-placeholder" "Text has a placeholder that nothing fills in."
    Warning TextOverflow "text-overflow" "Text does not fit where it is shown."
    Warning MissingGlyph "missing-glyph" "Text has a character that the font cannot draw."
    Warning BlankText "blank-text" "A script would show an empty box or answer."
    Warning ResaleProfit "resale-profit" "An item sells for more than it costs."
    Warning NonPortableName "non-portable-name" "An id is not a valid file or directory name on Windows."
    Warning MissingEnding "missing-ending" "A game has a story, but no script has an `End`."
    Warning ProofInconclusive "proof-inconclusive" "The proof ran out of budget before it had a verdict."
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
