//! Decodes a layer's tile data from any of Tiled's encodings.

use std::{error::Error, io::Read};

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::format::{Gid, LayerData, TmxLayer};
use crate::{
    content::model::MAX_MAP_SIDE,
    engine::{Point, Rect},
};

/// Twice the largest map, because a chunk counts in full even where it extends past its tiles.
const MAX_CELL_COUNT: i64 = 2 * MAX_MAP_SIDE as i64 * MAX_MAP_SIDE as i64;
/// Keeps sums of coordinates from overflowing.
pub const MAX_COORDINATE: i32 = 1 << 28;

/// Returns the position and the global tile id of each non-empty cell of `layer`.
pub fn decode_layer(layer: &TmxLayer, is_infinite: bool) -> Result<Vec<(Point, Gid)>, Box<dyn Error>> {
    let chunks = if is_infinite { &layer.chunks[..] } else { std::slice::from_ref(&layer.whole) };
    let mut cells = Vec::new();
    let mut remaining_cell_count = MAX_CELL_COUNT;
    for chunk in chunks {
        let area = Rect::new(chunk.x, chunk.y, chunk.width.max(0), chunk.height.max(0));
        remaining_cell_count -= i64::from(area.w) * i64::from(area.h);
        let is_in_range = |value: i32| (-MAX_COORDINATE..MAX_COORDINATE).contains(&value);
        if remaining_cell_count < 0 || ![area.x, area.y, area.w, area.h].into_iter().all(is_in_range) {
            return Err(format!("it is past the limit of {MAX_MAP_SIDE} x {MAX_MAP_SIDE} tiles").into());
        }
        let tile_count = (area.w * area.h) as usize;
        let gids = match (&chunk.data, layer.encoding.as_str()) {
            (None, _) => Vec::new(),
            (Some(LayerData::Numbers(gids)), _) => gids.clone(),
            (Some(LayerData::Text(text)), "csv") => parse_csv(text)?,
            (Some(LayerData::Text(text)), "base64") => {
                decompress_gids(&decode_base64(text)?, layer.compression.as_deref(), tile_count)?
            }
            (_, other) => return Err(format!("the encoding `{other}` is not one of Tiled's").into()),
        };
        if gids.len() != tile_count {
            let amount = if gids.len() < tile_count { "few" } else { "many" };
            return Err(format!("it has too {amount} tiles for its size, {} by {}", area.w, area.h).into());
        }
        cells.extend(area.points().zip(gids).filter(|(_, gid)| gid.number() != 0));
    }
    Ok(cells)
}

/// Decodes base64, ignoring whitespace.
pub fn decode_base64(text: &str) -> Result<Vec<u8>, String> {
    STANDARD.decode(text.split_whitespace().collect::<String>()).map_err(|error| format!("invalid base64 ({error})"))
}

fn parse_csv(text: &str) -> Result<Vec<Gid>, String> {
    let numbers = text.trim().split_terminator(',').map(str::trim);
    numbers
        .map(|number| number.parse().map(Gid).map_err(|_| format!("`{number:.20}` is not a global tile id")))
        .collect()
}

/// Decompresses at most `tile_count + 1` ids, which bounds memory and lets the caller detect excess data.
fn decompress_gids(
    compressed: &[u8],
    compression: Option<&str>,
    tile_count: usize,
) -> Result<Vec<Gid>, Box<dyn Error>> {
    let stream: Box<dyn Read> = match compression.unwrap_or_default() {
        "" => Box::new(compressed),
        "zlib" => Box::new(ZlibDecoder::new(compressed)),
        "gzip" => Box::new(GzDecoder::new(compressed)),
        "zstd" => Box::new(StreamingDecoder::new(compressed)?),
        other => return Err(format!("the compression `{other}` is not one of Tiled's").into()),
    };
    let mut bytes = Vec::new();
    stream.take(4 * (tile_count as u64 + 1)).read_to_end(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().map(|&gid_bytes| Gid(u32::from_le_bytes(gid_bytes))).collect())
}
