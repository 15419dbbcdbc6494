//! Pictures, and how they are laid on a surface.

use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use glam::{Affine2, Vec2, Vec4};
use image::{ImageFormat, ImageReader, Limits, RgbaImage};

/// A picture with a longer side is not decoded, and one with a side over the second figure is shrunk to that.
const SIDES: [u32; 2] = [16_384, 2048];

/// The sRGB transfer function of IEC 61966-2-1.
pub(super) fn to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { libm::powf((encoded + 0.055) / 1.055, 2.4) }
}

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| to_linear(byte as f32 / 255.0)));

pub(super) fn to_srgb(linear: f32) -> u8 {
    static BORDERS: LazyLock<[f32; 255]> =
        LazyLock::new(|| std::array::from_fn(|byte| to_linear((byte as f32 + 0.5) / 255.0)));
    BORDERS.partition_point(|&border| border <= linear) as u8
}

pub(super) struct Image {
    pixels: RgbaImage,
    pub has_alpha: bool,
}

impl Image {
    fn reader(bytes: &[u8]) -> ImageReader<Cursor<&[u8]>> {
        // TGA alone has no magic number.
        let mut reader = ImageReader::with_format(
            Cursor::new(bytes),
            image::guess_format(bytes).unwrap_or(ImageFormat::Tga),
        );
        let mut limits = Limits::default();
        (limits.max_image_width, limits.max_image_height, limits.max_alloc) =
            (Some(SIDES[0]), Some(SIDES[0]), Some(1 << 30));
        reader.limits(limits);
        reader
    }

    /// How many pixels decoding would make.
    pub(super) fn pixels_in(bytes: &[u8]) -> u64 {
        Self::reader(bytes)
            .into_dimensions()
            .map_or(0, |(width, height)| u64::from(width) * u64::from(height))
    }

    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        let mut pixels = Self::reader(bytes).decode().ok()?.into_rgba8();
        if pixels.width().max(pixels.height()) > SIDES[1] {
            pixels = image::imageops::thumbnail(
                &pixels,
                pixels.width().min(SIDES[1]),
                pixels.height().min(SIDES[1]),
            );
        }
        (!pixels.is_empty()).then(|| Self { has_alpha: pixels.pixels().any(|pixel| pixel[3] < 255), pixels })
    }
}

#[derive(Clone, Copy)]
pub(super) enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone)]
pub(super) struct Texture {
    pub image: Arc<Image>,
    /// Into the picture, whose top left corner is (0, 0).
    pub transform: Affine2,
    pub wrap: [Wrap; 2],
}

impl Texture {
    /// The nearest pixel, as it is stored.
    pub(super) fn texel(&self, uv: Vec2) -> [u8; 4] {
        let (uv, pixels) = (self.transform.transform_point2(uv), &self.image.pixels);
        let [x, y] = [(0, pixels.width()), (1, pixels.height())].map(|(axis, side)| {
            let along = match self.wrap[axis] {
                Wrap::Repeat => uv[axis] - uv[axis].floor(),
                Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                Wrap::Clamp => uv[axis],
            };
            ((along * side as f32) as u32).min(side - 1)
        });
        pixels.get_pixel(x, y).0
    }

    /// The nearest pixel as a mask: its alpha, or its grey in a picture without any.
    pub(super) fn opacity(&self, uv: Vec2) -> f32 {
        let [_, grey, _, alpha] = self.texel(uv);
        f32::from(if self.image.has_alpha { alpha } else { grey }) / 255.0
    }

    /// The nearest pixel as linear light, and alpha.
    pub(super) fn colour(&self, uv: Vec2) -> Vec4 {
        let [red, green, blue, alpha] = self.texel(uv);
        let [red, green, blue] = [red, green, blue].map(|byte| LINEAR[usize::from(byte)]);
        Vec4::new(red, green, blue, f32::from(alpha) / 255.0)
    }
}
