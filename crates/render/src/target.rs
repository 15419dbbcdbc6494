//! The description of a render pass.

use glam::Vec2;
use wgpu::TextureFormat;

use crate::Frame;
use crate::projection::Projection;

/// The attachments and the depth convention of a pass that the host owns. Start from [`Target::new`].
#[doc(alias = "RenderTarget")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// The colour attachment's format. A floating-point one receives linear light, for [`Renderer::finish`] or the
    /// host's own tone mapping. Any other receives the tone-mapped picture.
    ///
    /// [`Renderer::finish`]: crate::Renderer::finish
    pub colour: TextureFormat,
    /// The depth attachment's format.
    pub depth: TextureFormat,
    /// Samples a pixel. Occlusion culling is exact only for one, and is off for more.
    #[doc(alias = "msaa")]
    pub samples: u32,
    /// Whether depth runs from 1 at the near plane to 0 at the far one, rather than from 0 to 1.
    #[doc(alias = "reverse_z")]
    pub reversed_depth: bool,
    /// Distance to the near plane, in voxels.
    pub near: f32,
    /// Distance to the far plane, in voxels, if there is one.
    pub far: Option<f32>,
    /// Whether the pass is the renderer's own, so that nothing has been drawn in it before.
    pub(crate) is_blank: bool,
}

impl Target {
    /// One sample a pixel and reversed depth, from a twentieth of a voxel to infinity. Clear its depth to 0.
    pub fn new(colour: TextureFormat, depth: TextureFormat) -> Self {
        Target { colour, depth, samples: 1, reversed_depth: true, near: 0.05, far: None, is_blank: false }
    }

    /// The matrix, column by column, with which `frame` is drawn in this pass. Things of your own that are drawn with
    /// it hide the voxels, and are hidden by them, where they should. It takes places in voxels *less the camera's
    /// eye* to wgpu's clip space.
    pub fn view_projection(&self, frame: &Frame) -> [[f32; 4]; 4] {
        Projection::new(&frame.camera, frame.size).clip_from_relative(self.depth_mapping()).to_cols_array_2d()
    }

    /// The `a` and `b` for which the depth buffer holds `a + b / depth`.
    pub(crate) fn depth_mapping(&self) -> Vec2 {
        let stretch = self.far.map_or(1.0, |far| far / (far - self.near));
        if self.reversed_depth {
            Vec2::new(1.0 - stretch, stretch * self.near)
        } else {
            Vec2::new(stretch, -stretch * self.near)
        }
    }
}
