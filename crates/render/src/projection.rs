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
    /// The unit vector along which depth is measured.
    pub(crate) forward: Vec3,
    /// Where the middle of the picture is, in multiples of `right` and `up` from `forward`.
    shift: Vec2,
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
        let (forward, shift) = (forward.as_vec3(), (camera.middle() / extent).as_vec2());
        Projection { eye: camera.eye.into(), right, up, forward, shift, size, mirrored: false }
    }

    /// The projection for a planar reflection in a level mirror at `height`. It has half the width and height, as
    /// ripples blur it anyway.
    pub(crate) fn reflected(&self, height: f32) -> Self {
        let size = self.size.map(|side| side.div_ceil(2));
        let [right, up, forward] = [self.right, self.up, self.forward].map(|axis| axis.with_y(-axis.y));
        let eye = self.eye.with_y(2.0 * f64::from(height) - self.eye.y);
        Projection { eye, right, up, forward, size, mirrored: !self.mirrored, ..*self }
    }

    pub(crate) fn relative(&self, point: impl Into<DVec3>) -> Vec3 {
        (point.into() - self.eye).as_vec3()
    }

    /// The ray through the middle of the picture, to a depth of one voxel.
    pub(crate) fn middle(&self) -> Vec3 {
        self.forward + self.right * self.shift.x + self.up * self.shift.y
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
        let corner = 1.0 + self.shift.abs();
        (self.forward + self.right * corner.x + self.up * corner.y).length()
    }

    /// The distance past which a voxel is smaller than a pixel, wherever it is in a picture that is `height` pixels
    /// high. That is the finished picture's height, so that all of a frame's passes use the same meshes.
    pub(crate) fn lod_distance(&self, height: u32) -> f32 {
        height as f32 / (2.0 * self.up.length()) * self.slant()
    }

    /// The rows of the view-projection matrix that give clip x, clip y and depth.
    pub(crate) fn rows(&self) -> [Vec3; 3] {
        let row = |edge: Vec3, shift: f32| edge / edge.length_squared() - self.forward * shift;
        [row(self.right, self.shift.x), row(self.up, self.shift.y), self.forward]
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
