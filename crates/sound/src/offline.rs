//! A back end with no device, which gives samples when it is asked.

use std::convert::Infallible;

use kira::backend::{Backend, Renderer};

/// Of [`Offline`], in Hz.
pub const SAMPLE_RATE: u32 = 48_000;

/// Renders stereo as fast as it can. The same calls give the same samples.
pub struct Offline(Option<Renderer>);

impl Offline {
    /// Fills a buffer with the next samples, left and right by turns.
    pub fn render(&mut self, samples: &mut [f32]) {
        if let Some(renderer) = &mut self.0 {
            renderer.on_start_processing();
            renderer.process(samples, 2);
        }
    }
}

impl Backend for Offline {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}
