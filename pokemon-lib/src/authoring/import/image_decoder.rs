//! Decodes images from outside a pack, which may be in formats other than PNG.

use std::io::Cursor;

use image::{ImageFormat, ImageReader};

use crate::{
    content::{Code, Diagnostic},
    engine::{Bitmap, Image, graphics::image::check_image_size},
};

/// Decodes a PNG, JPEG, BMP or GIF, detecting the format from `bytes`. An animation yields its first frame.
pub fn decode_image(bytes: &[u8]) -> Result<Bitmap, Diagnostic> {
    let diagnose_decode_error = |error| Diagnostic::new(Code::Unreadable, format!("not a readable image: {error}"));
    match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => Ok(Image::from_png("", bytes.into())?.decode()?),
        Ok(format @ (ImageFormat::Jpeg | ImageFormat::Bmp | ImageFormat::Gif)) => {
            let create_reader = || ImageReader::with_format(Cursor::new(bytes), format);
            let (width, height) = create_reader().into_dimensions().map_err(diagnose_decode_error)?;
            check_image_size(width.into(), height.into())?;
            Ok(create_reader().decode().map_err(diagnose_decode_error)?.into_rgba8())
        }
        _ => Err(Diagnostic::new(Code::Unreadable, "not a PNG, JPEG, BMP or GIF image")),
    }
}
