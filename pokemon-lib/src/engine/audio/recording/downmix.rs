//! Conversion of any channel layout to stereo.

use std::f32::consts::FRAC_1_SQRT_2;

use symphonia::core::audio::{Channels, Position};

use crate::engine::audio::Frame;

const LEFT_SURROUND: Position = Position::REAR_LEFT
    .union(Position::SIDE_LEFT)
    .union(Position::FRONT_LEFT_CENTER)
    .union(Position::TOP_FRONT_LEFT)
    .union(Position::TOP_REAR_LEFT);
const RIGHT_SURROUND: Position = Position::REAR_RIGHT
    .union(Position::SIDE_RIGHT)
    .union(Position::FRONT_RIGHT_CENTER)
    .union(Position::TOP_FRONT_RIGHT)
    .union(Position::TOP_REAR_RIGHT);
/// Low, but not zero: in a WAV file with no channel mask, the fourth channel is only assumed to be LFE.
const LFE_GAIN: f32 = 0.25;

/// Mixes interleaved `samples` to stereo frames. The gains of each side sum to at most 1, so the mix cannot clip.
pub fn downmix(samples: &[f32], channels: &Channels) -> Vec<Frame> {
    let gains: Vec<Frame> = match (channels.count(), channels) {
        (2, _) => vec![[1.0, 0.0], [0.0, 1.0]],
        (3.., Channels::Positioned(positions)) => positions.iter().map(get_gains).collect(),
        (channel_count, _) => vec![[1.0, 1.0]; channel_count.max(1)],
    };
    let [left_sum, right_sum] = [0, 1].map(|side| gains.iter().map(|gain| gain[side]).sum::<f32>());
    let scale = 1.0 / left_sum.max(right_sum);
    let mix_side = |frame: &[f32], side: usize| {
        let sum: f32 = frame.iter().zip(&gains).map(|(sample, gain)| sample * gain[side]).sum();
        // A floating-point WAV file can hold NaN, which would silence the whole mixer.
        if sum.is_finite() { sum * scale } else { 0.0 }
    };
    samples.chunks_exact(gains.len()).map(|frame| [mix_side(frame, 0), mix_side(frame, 1)]).collect()
}

/// Returns the left and right gains of the channel at `position`. Centre and surround channels are at -3 dB.
fn get_gains(position: Position) -> Frame {
    match position {
        Position::FRONT_LEFT => [1.0, 0.0],
        Position::FRONT_RIGHT => [0.0, 1.0],
        Position::LFE1 => [LFE_GAIN; 2],
        _ if LEFT_SURROUND.contains(position) => [FRAC_1_SQRT_2, 0.0],
        _ if RIGHT_SURROUND.contains(position) => [0.0, FRAC_1_SQRT_2],
        _ => [FRAC_1_SQRT_2; 2],
    }
}
