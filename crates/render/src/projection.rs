//! The perspective projection of a camera onto a viewport, in camera-relative coordinates.

use glam::{DVec3, Mat3, Mat4, Vec2, Vec3};

use crate::Camera;

#[derive(Clone, Copy)]
pub(crate) struct Projection {
    pub(crate) eye: DVec3,
    /// The vector from the middle of the picture to its right edge, at a depth of one voxel.
    pub(crate) right: Vec3,
    /// The vector from the middle of the picture to its top edge, at a depth of one voxel.
    pub(crate) up: Vec3,
    pub(crate) forward: Vec3,
    pub(crate) size: [u32; 2],
    /// Whether the view is reflected, which reverses the winding of triangles.
    pub(crate) mirrored: bool,
}

impl Projection {
    pub(crate) fn new(camera: &Camera, size: [u32; 2]) -> Self {
        // A minimised window has no pixels, but a texture must have some.
        let size = size.map(|side| side.max(1));
        let [right, up, forward] = camera.basis();
        let extent = camera.half_extent(size);
        let (right, up) = ((right * extent.x).as_vec3(), (up * extent.y).as_vec3());
        Projection { eye: camera.eye.into(), right, up, forward: forward.as_vec3(), size, mirrored: false }
    }

    /// The projection for a planar reflection in a level mirror at `height`. It has half the width and height, as
    /// ripples blur it anyway.
    pub(crate) fn reflected(&self, height: f32) -> Self {
        let size = self.size.map(|side| side.div_ceil(2));
        let [right, up, forward] = [self.right, self.up, self.forward].map(|axis| axis.with_y(-axis.y));
        let eye = self.eye.with_y(2.0 * f64::from(height) - self.eye.y);
        Projection { eye, right, up, forward, size, mirrored: !self.mirrored }
    }

    pub(crate) fn relative(&self, point: impl Into<DVec3>) -> Vec3 {
        (point.into() - self.eye).as_vec3()
    }

    pub(crate) fn half_size(&self) -> Vec2 {
        Vec2::new(self.size[0] as f32, self.size[1] as f32) / 2.0
    }

    /// The focal length in pixels: how many one voxel spans at a depth of one voxel.
    pub(crate) fn focal(&self) -> f32 {
        self.half_size().y / self.up.length()
    }

    /// The ratio of distance to depth in a corner of the picture, where it is greatest.
    pub(crate) fn slant(&self) -> f32 {
        (self.forward + self.right + self.up).length()
    }

    /// The distance past which a voxel is smaller than a pixel, wherever it is in a picture that is `height` pixels
    /// high. That is the finished picture's height, so that all of a frame's passes use the same meshes.
    pub(crate) fn lod_distance(&self, height: u32) -> f32 {
        height as f32 / (2.0 * self.up.length()) * self.slant()
    }

    /// The rows of the view-projection matrix that give clip x, clip y and depth.
    pub(crate) fn rows(&self) -> [Vec3; 3] {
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

    /// Maps a camera-relative point to (x, y, 1) times its depth, with x and y in pixels rightward and upward from the
    /// middle of the picture.
    pub(crate) fn pixels_from_relative(&self) -> Mat3 {
        let ([x, y, w], half_size) = (self.rows(), self.half_size());
        Mat3::from_cols(x * half_size.x, y * half_size.y, w).transpose()
    }
}
