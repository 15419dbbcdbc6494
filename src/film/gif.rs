//! An animated GIF that stores only what moves.
//!
//! Each frame holds the pixels that visibly differ from what is already on screen, with a palette of its own
//! made from just those pixels. A still background therefore costs nothing after the first frame and leaves
//! all 255 colours to the action, and no frame has to be kept in memory.

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::palette::{Colour, quantise};

/// Frames a second. Viewers stretch any delay of under two hundredths of a second.
pub(super) const MOST_RATE: u32 = 50;
/// The largest change of a channel, out of 255, that leaves a pixel as it is.
const TOLERANCE: u8 = 7;
/// The palette index that means "as in the frame before". The colours come before it.
const UNCHANGED: u8 = 255;

pub(super) struct GifWriter<W: Write> {
    encoder: Encoder<W>,
    width: usize,
    /// The true colour that each pixel had when it was last written. Empty before the first frame.
    shown: Vec<Colour>,
    frames: u64,
    /// Frames a second.
    rate: u32,
}

impl<W: Write> GifWriter<W> {
    pub(super) fn new(out: W, [width, height]: [u32; 2], rate: u32) -> Result<Self> {
        let mut encoder = Encoder::new(out, width.try_into()?, height.try_into()?, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, width: width as usize, shown: Vec::new(), frames: 0, rate })
    }

    pub(super) fn add(&mut self, rgba: &[u8]) -> Result<()> {
        let changed = self.take_changes(rgba);
        let (columns, rows) =
            (changed.iter().map(|at| at % self.width), changed.iter().map(|at| at / self.width));
        let (left, right) = (columns.clone().min().unwrap_or(0), columns.max().unwrap_or(0));
        let (top, bottom) = (rows.clone().min().unwrap_or(0), rows.max().unwrap_or(0));
        let (width, height) = (right - left + 1, bottom - top + 1);

        let pixels: Vec<_> = changed.iter().map(|&at| self.shown[at]).collect();
        let (mut colours, changed_indices) = quantise(&pixels, UNCHANGED);
        colours.resize(256, [0; 3]);
        let mut indices = vec![UNCHANGED; width * height];
        for (at, index) in changed.into_iter().zip(changed_indices) {
            indices[(at / self.width - top) * width + at % self.width - left] = index;
        }

        // Delays are whole hundredths of a second, so 30 frames a second is 3, 3, 4, 3, 3, 4, ...
        let start = |frame: u64| frame * 100 / u64::from(self.rate);
        self.encoder.write_frame(&Frame {
            delay: (start(self.frames + 1) - start(self.frames)) as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            left: left as u16,
            top: top as u16,
            width: width as u16,
            height: height as u16,
            palette: Some(colours.into_flattened()),
            buffer: Cow::Owned(indices),
            ..Frame::default()
        })?;
        self.frames += 1;
        Ok(())
    }

    pub(super) fn finish(self) -> Result<W> {
        Ok(self.encoder.into_inner()?)
    }

    /// Brings `shown` up to date, and lists the pixels in which it changed.
    fn take_changes(&mut self, rgba: &[u8]) -> Vec<usize> {
        let colours = rgba.chunks_exact(4).map(|pixel| [pixel[0], pixel[1], pixel[2]]);
        if self.shown.is_empty() {
            self.shown = colours.collect();
            return (0..self.shown.len()).collect();
        }
        let mut changed = Vec::new();
        for (at, (old, new)) in self.shown.iter_mut().zip(colours).enumerate() {
            if *old != new && (0..3).any(|channel| old[channel].abs_diff(new[channel]) > TOLERANCE) {
                *old = new;
                changed.push(at);
            }
        }
        changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIDE: usize = 64;

    /// A gradient of thousands of colours, with a white square at `x`.
    fn picture(x: usize) -> Vec<u8> {
        let pixel = |at: usize| {
            let (column, row) = (at % SIDE, at / SIDE);
            let in_square = (x..x + 8).contains(&column) && (20..28).contains(&row);
            if in_square { [255; 4] } else { [column as u8 * 2, row as u8 * 2, 90, 255] }
        };
        (0..SIDE * SIDE).flat_map(pixel).collect()
    }

    fn encode(pictures: &[Vec<u8>]) -> Vec<Frame<'static>> {
        let mut writer = GifWriter::new(Vec::new(), [SIDE as u32; 2], 30).unwrap();
        pictures.iter().for_each(|picture| writer.add(picture).unwrap());
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let bytes = writer.finish().unwrap();
        options.read_info(bytes.as_slice()).unwrap().into_iter().map(Result::unwrap).collect()
    }

    #[test]
    fn played_back_frames_stay_close_to_the_pictures() {
        let pictures: Vec<_> = (0..4).map(|n| picture(n * 5)).collect();
        let mut screen = vec![0; SIDE * SIDE * 4];
        for (frame, picture) in encode(&pictures).iter().zip(&pictures) {
            for (at, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] != 0) {
                let (x, y) = (at % usize::from(frame.width), at / usize::from(frame.width));
                let start = ((y + usize::from(frame.top)) * SIDE + x + usize::from(frame.left)) * 4;
                screen[start..start + 4].copy_from_slice(pixel);
            }
            let worst = screen.iter().zip(picture).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
            assert!(worst <= 8, "a channel is off by {worst}");
        }
    }

    #[test]
    fn a_frame_covers_only_what_moved() {
        let frames = encode(&[picture(0), picture(4), picture(4)]);
        let sizes: Vec<_> = frames.iter().map(|frame| (frame.width, frame.height)).collect();
        assert_eq!(sizes, [(64, 64), (12, 8), (1, 1)]);
    }

    #[test]
    fn thirty_frames_last_one_second() {
        let frames = encode(&vec![picture(0); 30]);
        assert_eq!(frames.iter().map(|frame| frame.delay).sum::<u16>(), 100);
    }
}
