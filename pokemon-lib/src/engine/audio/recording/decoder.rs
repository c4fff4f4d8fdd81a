//! One forward pass over a file's packets, through Symphonia.

use std::{
    io::Cursor,
    iter,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use symphonia::core::{
    codecs::{CodecParameters, audio::AudioDecoder},
    formats::{FormatReader, TrackType, probe::Hint},
    io::{MediaSource, MediaSourceStream, ReadOnlySource},
    meta::RawTag,
    packet::Packet,
};

use super::{RecordingError, downmix::downmix};
use crate::engine::audio::{AudioContainer, Frame};

/// Frames that are decoded and discarded before a start position. Vorbis and MP3 packets depend on earlier packets.
const PREROLL_FRAMES: u64 = 1 << 15;

pub struct Decoder {
    reader: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track_id: u32,
    is_mp3: bool,
    pub sample_rate: u32,
    pub declared_frame_count: Option<u64>,
}

/// Symphonia trusts some header fields, and panics on extreme values.
fn catch_panic<T>(operation: impl FnOnce() -> Result<T, RecordingError>) -> Result<T, RecordingError> {
    catch_unwind(AssertUnwindSafe(operation)).unwrap_or(Err(RecordingError::InvalidHeader))
}

impl Decoder {
    pub fn open(bytes: &Arc<[u8]>) -> Result<Self, RecordingError> {
        let cursor = Cursor::new(bytes.clone());
        let is_mp3 = AudioContainer::detect(bytes) == Some(AudioContainer::Mp3);
        // Given a seekable MP3 with no declared length, Symphonia estimates one from the first packets' bit rate and
        // discards the audio after it.
        let source: Box<dyn MediaSource> =
            if is_mp3 { Box::new(ReadOnlySource::new(cursor)) } else { Box::new(cursor) };
        catch_panic(|| {
            let stream = MediaSourceStream::new(source, Default::default());
            let reader =
                symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default())?;
            let track = reader.default_track(TrackType::Audio).ok_or(RecordingError::Empty)?;
            let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
                return Err(RecordingError::Unsupported("unknown codec"));
            };
            Ok(Self {
                codec: symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default())?,
                track_id: track.id,
                is_mp3,
                sample_rate: parameters.sample_rate.unwrap_or(0),
                declared_frame_count: track.num_frames,
                reader,
            })
        })
    }

    /// Returns the tags of every metadata block in the header.
    pub fn take_tags(&mut self) -> Vec<RawTag> {
        let mut log = self.reader.metadata();
        let mut revisions: Vec<_> = iter::from_fn(|| log.pop()).collect();
        revisions.extend(log.current().cloned());
        let containers = revisions.into_iter().flat_map(|revision| {
            iter::once(revision.media).chain(revision.per_track.into_iter().map(|track| track.metadata))
        });
        containers.flat_map(|container| container.tags).map(|tag| tag.raw).collect()
    }

    /// Sums the durations of the remaining packets, and decodes the first `decoded_packet_count` of them.
    pub fn count_frames(&mut self, decoded_packet_count: usize) -> Result<u64, RecordingError> {
        let mut frame_count = 0_u64;
        let mut packet_count = 0;
        while let Some(packet) = self.read_packet()? {
            if packet_count < decoded_packet_count {
                self.decode_packet(&packet)?;
            }
            packet_count += 1;
            frame_count = frame_count.saturating_add(packet.dur.get());
        }
        Ok(frame_count)
    }

    /// Decodes from the frame at index `start`. A damaged packet is skipped, and a damaged container ends the stream.
    pub fn into_frames(mut self, start: u64) -> impl Iterator<Item = Frame> + Send {
        let mut position = 0_u64;
        let packets = iter::from_fn(move || {
            let packet = self.read_packet().ok()??;
            let skipped_count = start.saturating_sub(position);
            position = position.saturating_add(packet.dur.get());
            if position.saturating_add(PREROLL_FRAMES) < start {
                return Some(Vec::new());
            }
            let mut frames = self.decode_packet(&packet).unwrap_or_default();
            frames.drain(..skipped_count.min(frames.len() as u64) as usize);
            Some(frames)
        });
        packets.flatten()
    }

    fn read_packet(&mut self) -> Result<Option<Packet>, RecordingError> {
        catch_panic(|| {
            while let Some(mut packet) = self.reader.next_packet()? {
                // Symphonia 0.6.1 includes the encoder's delay and padding in the duration of an MP3 packet.
                if self.is_mp3 {
                    packet.dur = packet.dur.saturating_sub(packet.trim_start).saturating_sub(packet.trim_end);
                }
                if packet.track_id == self.track_id {
                    return Ok(Some(packet));
                }
            }
            Ok(None)
        })
    }

    fn decode_packet(&mut self, packet: &Packet) -> Result<Vec<Frame>, RecordingError> {
        catch_panic(|| {
            let buffer = self.codec.decode(packet)?;
            let mut samples = Vec::new();
            buffer.copy_to_vec_interleaved(&mut samples);
            Ok(downmix(&samples, buffer.spec().channels()))
        })
    }
}
