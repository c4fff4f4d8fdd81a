//! The parts of a WAV file that Symphonia does not handle: placeholder lengths and the `smpl` chunk.

use std::{iter, sync::Arc};

use super::loop_points::LoopPoints;
use crate::engine::audio::AudioContainer;

const RIFF_HEADER_SIZE: usize = 12;
const CHUNK_HEADER_SIZE: usize = 8;
/// An encoder that writes to a pipe declares a length of 0, or of about 2 GiB or 4 GiB.
const MIN_PLACEHOLDER_LENGTH: u32 = 0x7000_0000;
/// Offsets in the body of a `smpl` chunk.
const LOOP_COUNT_OFFSET: usize = 28;
const LOOP_START_OFFSET: usize = 44;
const LOOP_END_OFFSET: usize = 48;

fn read_u32(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

/// Returns the body offset and declared length of the first chunk with this `id`, if `bytes` is a WAV file.
fn find_chunk(bytes: &[u8], id: &[u8; 4]) -> Option<(usize, u32)> {
    let first_offset = (AudioContainer::detect(bytes) == Some(AudioContainer::Wav)).then_some(RIFF_HEADER_SIZE);
    let mut offsets = iter::successors(first_offset, |&offset| {
        let padded_length = read_u32(bytes, offset + 4)?.checked_next_multiple_of(2)?;
        (offset + CHUNK_HEADER_SIZE).checked_add(padded_length as usize).filter(|&next| next < bytes.len())
    });
    let offset = offsets.find(|&offset| bytes.get(offset..offset + 4) == Some(id))?;
    Some((offset + CHUNK_HEADER_SIZE, read_u32(bytes, offset + 4)?))
}

/// Returns a copy with the actual lengths if `bytes` is a WAV file with placeholder lengths, and otherwise `bytes`.
pub fn repair_streamed_header(bytes: &Arc<[u8]>) -> Arc<[u8]> {
    let mut repaired = bytes.clone();
    if let Some((data_offset, data_length)) = find_chunk(bytes, b"data")
        && let Ok(riff_length) = u32::try_from(bytes.len() - CHUNK_HEADER_SIZE)
        && (data_length >= MIN_PLACEHOLDER_LENGTH || data_length == 0 && read_u32(bytes, 4) != Some(riff_length))
    {
        let copy = Arc::make_mut(&mut repaired);
        let data_length = (bytes.len() - data_offset) as u32;
        copy[4..8].copy_from_slice(&riff_length.to_le_bytes());
        copy[data_offset - 4..data_offset].copy_from_slice(&data_length.to_le_bytes());
    }
    repaired
}

/// Returns the first loop of the `smpl` chunk, whose end index is inclusive.
pub fn find_sampler_loop(bytes: &[u8]) -> Option<LoopPoints> {
    let (offset, length) = find_chunk(bytes, b"smpl")?;
    let body = bytes[offset..].get(..length as usize)?;
    if read_u32(body, LOOP_COUNT_OFFSET)? == 0 {
        return None;
    }
    let start = read_u32(body, LOOP_START_OFFSET)?.into();
    let last_index = u64::from(read_u32(body, LOOP_END_OFFSET)?);
    Some(LoopPoints { start, end: (last_index > 0).then_some(last_index + 1) })
}
