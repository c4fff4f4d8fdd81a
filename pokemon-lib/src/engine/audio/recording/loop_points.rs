//! Loop points, from the `LOOPSTART`, `LOOPLENGTH` and `LOOPEND` tags.

use std::ops::Range;

use symphonia::core::meta::RawTag;

/// Why a recording's loop points cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoopError {
    #[error("{tag} is `{value}`, which is neither a sample count nor a time such as 1:02.5")]
    InvalidValue { tag: &'static str, value: String },
    #[error("the loop starts at sample {start}, which is not before its end at sample {end}")]
    EmptyRange { start: u64, end: u64 },
}

/// Frame indices. `end` is exclusive, and `None` is the end of the file.
#[derive(Clone, Copy, Debug)]
pub struct LoopPoints {
    pub start: u64,
    pub end: Option<u64>,
}

impl LoopPoints {
    /// `LOOPLENGTH` takes precedence over `LOOPEND`. A value of 0 in either means that it is unset.
    pub fn from_tags(tags: &[RawTag], sample_rate: u32) -> Result<Self, LoopError> {
        let read_tag = |name: &'static str| {
            let Some(tag) = tags.iter().find(|tag| has_name(tag, name)) else { return Ok(0) };
            let value = tag.value.to_string();
            parse_position(value.trim(), sample_rate).ok_or(LoopError::InvalidValue { tag: name, value })
        };
        let start = read_tag("LOOPSTART")?;
        let end = match read_tag("LOOPLENGTH")? {
            0 => read_tag("LOOPEND")?,
            length => start.saturating_add(length),
        };
        Ok(Self { start, end: (end > 0).then_some(end) })
    }

    /// Returns the loop, with its end clamped to `frame_count`.
    pub fn to_range(self, frame_count: u64) -> Result<Range<u64>, LoopError> {
        let end = self.end.map_or(frame_count, |end| end.min(frame_count));
        if self.start < end { Ok(self.start..end) } else { Err(LoopError::EmptyRange { start: self.start, end }) }
    }
}

/// Ignores case and separators, so `loop_start` matches. An ID3 `TXXX` tag has its name in a sub-field.
fn has_name(tag: &RawTag, name: &str) -> bool {
    let key = match tag.sub_fields.as_deref() {
        Some([description, ..]) if tag.key == "TXXX" => description.value.to_string(),
        _ => tag.key.clone(),
    };
    key.replace(['_', '-'], "").eq_ignore_ascii_case(name)
}

/// Parses a frame index, or a time in the form `[[hours:]minutes:]seconds[.fraction]`.
fn parse_position(text: &str, sample_rate: u32) -> Option<u64> {
    if !text.contains([':', '.']) {
        return text.parse().ok();
    }
    let seconds = text.split(':').try_fold(0.0, |total, part| {
        let value = part.parse::<f64>().ok().filter(|value| *value >= 0.0)?;
        Some(total * 60.0 + value)
    })?;
    Some((seconds * f64::from(sample_rate)).round() as u64)
}
