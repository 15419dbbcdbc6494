//! A camera and a picture size, worked out for drawing.

use glam::{DVec3, Mat3, Mat4, Vec2, Vec3, Vec4};

use super::{Sight, Viewer};
use crate::bounds::Bounds;
use crate::{Camera, Frame, View};

/// Above low quality, a world no wider than this is not resampled: smoothed edges would show the loss, for little gain.
const SMALL_WORLD: f32 = 1000.0;

#[derive(Clone, Copy)]
pub(crate) struct Lens {
    pub(crate) eye: DVec3,
    /// From the middle of the picture to its right edge, at a depth of one voxel.
    pub(crate) right: Vec3,
    /// The same to its top.
    pub(crate) up: Vec3,
    pub(crate) forward: Vec3,
    pub(crate) size: [u32; 2],
    /// Whether it shows the world as a mirror does.
    pub(crate) mirrored: bool,
}

impl Lens {
    pub(crate) fn new(camera: &Camera, size: [u32; 2]) -> Self {
        // A minimised window has no pixels, but a texture must have some.
        let size = size.map(|side| side.max(1));
        let [right, up, forward] = camera.basis();
        let extent = camera.half_extent(size);
        let (right, up) = ((right * extent.x).as_vec3(), (up * extent.y).as_vec3());
        Lens { eye: camera.eye.into(), right, up, forward: forward.as_vec3(), size, mirrored: false }
    }

    /// Sees at each pixel what a level mirror at `height` shows there. It has half the width and height, as ripples
    /// blur it anyway.
    pub(crate) fn reflected(&self, height: f32) -> Self {
        let size = self.size.map(|side| side.div_ceil(2));
        let [right, up, forward] = [self.right, self.up, self.forward].map(|axis| axis.with_y(-axis.y));
        let eye = self.eye.with_y(2.0 * f64::from(height) - self.eye.y);
        Lens { eye, right, up, forward, size, mirrored: !self.mirrored }
    }

    pub(crate) fn relative(&self, point: impl Into<DVec3>) -> Vec3 {
        (point.into() - self.eye).as_vec3()
    }

    pub(crate) fn half_size(&self) -> Vec2 {
        Vec2::new(self.size[0] as f32, self.size[1] as f32) / 2.0
    }

    /// Pixels that one voxel spans at a depth of one voxel.
    pub(crate) fn focal(&self) -> f32 {
        self.half_size().y / self.up.length()
    }

    /// Distance over depth, in a corner of the picture.
    pub(crate) fn slant(&self) -> f32 {
        (self.forward + self.right + self.up).length()
    }

    /// The distance past which a voxel is smaller than a pixel, wherever it is in a picture that is `height` pixels
    /// high. That is the finished picture's height, so that all of a frame's passes use the same meshes.
    fn detail_distance(&self, height: u32) -> f32 {
        height as f32 / (2.0 * self.up.length()) * self.slant()
    }

    /// The rows that give clip x, clip y and depth.
    fn rows(&self) -> [Vec3; 3] {
        [self.right / self.right.length_squared(), self.up / self.up.length_squared(), self.forward]
    }

    pub(crate) fn clip_from_relative(&self, depth_mapping: Vec2) -> Mat4 {
        let [x, y, w] = self.rows();
        Mat4::from_cols(
            x.extend(0.0),
            y.extend(0.0),
            (w * depth_mapping.x).extend(depth_mapping.y),
            w.extend(0.0),
        )
        .transpose()
    }

    /// To (x, y, 1) times the depth, with x and y in pixels rightward and upward from the middle of the picture.
    pub(crate) fn pixels_from_relative(&self) -> Mat3 {
        let ([x, y, w], half_size) = (self.rows(), self.half_size());
        Mat3::from_cols(x * half_size.x, y * half_size.y, w).transpose()
    }

    /// `world` is around the world's meshes.
    pub(crate) fn viewer_for(&self, frame: &Frame, world: &Bounds) -> Viewer {
        let [x, y, w] = self.rows();
        // A pixel to spare, as quads are drawn slightly larger than they are.
        let spare = 1.0 + 1.0 / self.half_size();
        let planes = [w * spare.x + x, w * spare.x - x, w * spare.y + y, w * spare.y - y];
        // Coarse meshes would not meet the caps of a cut-away.
        let is_small = world.half_size().max_element() <= SMALL_WORLD / 2.0;
        let may_resample = frame.lod && frame.cutaway.is_none() && !(frame.is_detailed() && is_small);
        // These two views have no colours for coarse meshes.
        let least = if matches!(frame.view, View::Nodes | View::Load) { SMALL_WORLD * 2.0 } else { 0.0 };
        Viewer {
            culling: frame.culling,
            detail_distance: may_resample.then(|| self.detail_distance(frame.size[1]).max(least)),
            cutaway: frame.cutaway,
            solid_previews: frame.view == View::Normals,
            ..Viewer::new(self.eye, Sight::FromOrigin, planes.map(|normal| Vec4::from((normal, 0.0))))
        }
    }
}
