//! A drawn picture, and its PNG form.

use std::path::Path;

use anyhow::Result;

use crate::host::Host;

pub struct Picture {
    pub size: [u32; 2],
    /// sRGB, top row first. Every pixel is opaque.
    pub rgba: Vec<u8>,
}

impl Picture {
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut rgb = Vec::with_capacity(self.rgba.len() / 4 * 3);
        self.rgba.chunks_exact(4).for_each(|pixel| rgb.extend_from_slice(&pixel[..3]));
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&rgb)?;
        writer.finish()?;
        Ok(png)
    }

    pub fn write_png(&self, path: &Path, host: &dyn Host) -> Result<()> {
        let png = self.to_png()?;
        host.write(path, &mut |out| Ok(out.write_all(&png)?))
    }
}
