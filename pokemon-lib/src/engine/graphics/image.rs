//! Images that a painter can draw, with lazy PNG decoding.

use std::{
    fmt,
    io::Cursor,
    sync::{Arc, OnceLock},
};

use image::{ImageFormat, ImageReader};
use xxhash_rust::xxh3::xxh3_64;

use crate::engine::geometry::{Point, Rect};

/// Plain RGBA pixels with straight alpha.
pub type Bitmap = image::RgbaImage;

/// The largest pixel count of an image. A larger image is rejected before any pixel is decoded.
pub const MAX_PIXELS: u64 = 64_000_000;

/// An error in decoding or encoding an image.
#[derive(Debug, thiserror::Error)]
pub enum ImageError {
    /// The PNG codec reported an error.
    #[error("not a readable PNG: {0}")]
    Unreadable(#[from] image::ImageError),
    /// The image's width and height, whose product exceeds [`MAX_PIXELS`].
    #[error("{0} x {1} pixels is past the limit of 64 million pixels")]
    TooLarge(u64, u64),
}

/// Returns an error if `width` times `height` exceeds [`MAX_PIXELS`].
pub fn check_image_size(width: u64, height: u64) -> Result<(), ImageError> {
    if width.saturating_mul(height) > MAX_PIXELS { Err(ImageError::TooLarge(width, height)) } else { Ok(()) }
}

/// A drawable image. Hosts cache textures by [`id`](Self::id), and upload again when the [`revision`](Self::revision)
/// changes.
#[derive(Clone)]
pub struct Image {
    id: u64,
    revision: u64,
    size: Point,
    png: Arc<[u8]>,
    bitmap: OnceLock<Bitmap>,
}

impl Image {
    /// Creates an image from the PNG file in `png`. Only the header is parsed, so opening a pack does not decode its
    /// art.
    pub fn from_png(name: &str, png: Arc<[u8]>) -> Result<Self, ImageError> {
        let (width, height) = ImageReader::with_format(Cursor::new(&png), ImageFormat::Png).into_dimensions()?;
        check_image_size(width.into(), height.into())?;
        let size = Point::new(width as i32, height as i32);
        Ok(Self { id: xxh3_64(name.as_bytes()), revision: xxh3_64(&png), size, png, bitmap: OnceLock::new() })
    }

    /// Creates an image from decoded pixels. `name` determines its [`id`](Self::id).
    pub fn from_bitmap(name: &str, bitmap: Bitmap) -> Self {
        let size = Point::new(bitmap.width() as i32, bitmap.height() as i32);
        Self {
            id: xxh3_64(name.as_bytes()),
            revision: xxh3_64(&bitmap),
            size,
            png: Arc::new([]),
            bitmap: bitmap.into(),
        }
    }

    /// A hash of the image's name. It stays the same when the pixels are edited.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// A hash of the image's data. It changes when the pixels are edited.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The width and height in pixels.
    pub fn size(&self) -> Point {
        self.size
    }

    /// The rectangle that covers the whole image, with its top left corner at the origin.
    pub fn bounds(&self) -> Rect {
        Rect::at(Point::ZERO, self.size)
    }

    /// Returns the rectangle of frame `index` in a horizontal strip of `count` frames. `index` is taken modulo `count`.
    pub fn frame(&self, index: u32, count: u32) -> Rect {
        let count = count.max(1);
        let width = self.size.x / count as i32;
        Rect::new((index % count) as i32 * width, 0, width, self.size.y)
    }

    /// Returns the pixels, decoding and caching them on the first call. If the data after the header is corrupt, they
    /// are transparent.
    pub fn bitmap(&self) -> &Bitmap {
        self.bitmap
            .get_or_init(|| self.decode().unwrap_or_else(|_| Bitmap::new(self.size.x as u32, self.size.y as u32)))
    }

    /// Decodes the PNG file without caching the result.
    pub fn decode(&self) -> Result<Bitmap, ImageError> {
        if self.png.is_empty() {
            return Ok(self.bitmap().clone());
        }
        Ok(image::load_from_memory_with_format(&self.png, ImageFormat::Png)?.into_rgba8())
    }
}

/// One transparent pixel, used as the placeholder for missing art.
impl Default for Image {
    fn default() -> Self {
        Self::from_bitmap("", Bitmap::new(1, 1))
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Image({} x {})", self.size.x, self.size.y)
    }
}

/// Encodes `bitmap` as a PNG file.
pub fn encode_png(bitmap: &Bitmap) -> Result<Vec<u8>, ImageError> {
    use image::codecs::png::{CompressionType, FilterType, PngEncoder};
    let mut png = Vec::new();
    // Pixel art repeats whole runs of pixels, which filtering would break up.
    bitmap.write_with_encoder(PngEncoder::new_with_quality(
        &mut png,
        CompressionType::Default,
        FilterType::NoFilter,
    ))?;
    Ok(png)
}
