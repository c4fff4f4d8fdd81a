//! The time at which a save was written. A store supplies it, since the game has no clock.

use std::{fmt, time::SystemTime};

use jiff::{
    Timestamp,
    civil::DateTime,
    fmt::temporal::Pieces,
    tz::{Offset, TimeZone},
};
use serde::{Deserialize, Serialize};

/// An instant, with the UTC offset of the player's time zone at that instant. It is serialized as RFC 3339.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct SaveTime {
    instant: Timestamp,
    offset: Offset,
}

impl SaveTime {
    /// Returns `None` if `unix_milliseconds` or `utc_offset_minutes` is out of range.
    pub fn new(unix_milliseconds: i64, utc_offset_minutes: i16) -> Option<Self> {
        let instant = Timestamp::from_millisecond(unix_milliseconds).ok()?;
        Some(Self { instant, offset: Offset::from_seconds(i32::from(utc_offset_minutes) * 60).ok()? })
    }

    /// `time` in the system's time zone, truncated to milliseconds.
    pub(super) fn from_system_time(time: SystemTime) -> Option<Self> {
        let instant = Timestamp::try_from(time).ok()?;
        Self::new(instant.as_millisecond(), (TimeZone::system().to_offset(instant).seconds() / 60) as i16)
    }

    /// The date and time that the player's clock showed.
    pub(crate) fn to_local(self) -> DateTime {
        self.offset.to_datetime(self.instant)
    }
}

impl fmt::Display for SaveTime {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.instant.display_with_offset(self.offset).fmt(formatter)
    }
}

impl From<SaveTime> for String {
    fn from(time: SaveTime) -> Self {
        time.to_string()
    }
}

impl TryFrom<String> for SaveTime {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let offset = Pieces::parse(&text).ok().and_then(|pieces| pieces.to_numeric_offset());
        match (text.parse(), offset) {
            (Ok(instant), Some(offset)) if offset.seconds() % 60 == 0 => Ok(Self { instant, offset }),
            _ => Err(format!("`{text}` is not a date and time with a UTC offset, such as 2027-01-08T14:20:00+01:00")),
        }
    }
}
