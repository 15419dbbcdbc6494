//! Where a picture is seen from.

use ejecta_octree::Region;
use glam::{DQuat, DVec2, DVec3, IVec3};

/// A pinhole camera, with +Y up unless it is rolled. Rays pass through the centres of pixels. Start from [`Camera::new`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The camera's position, in voxels.
    pub eye: [f64; 3],
    /// A point that it looks straight at: the middle of the picture, unless its `frustum` is off centre. If it is the eye itself, the camera looks along −Z.
    pub target: [f64; 3],
    /// The angle from the top of the picture to its bottom, in degrees.
    pub fov_y: f32,
    /// How far the camera's top leans to its right, in degrees.
    pub roll: f32,
    /// The edges of the picture. They take the place of `fov_y` and of the picture's own proportions.
    pub frustum: Option<Frustum>,
}

/// The edges of a picture that need not be centred on the way the camera looks, as an eye of a headset has them.
///
/// Each is the tangent of its angle from that way, positive rightward or upward. So `left` and `down` are usually negative,
/// and must be less than `right` and `up`.
#[doc(alias("off_axis", "asymmetric_fov"))]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    /// The picture's left edge.
    pub left: f32,
    /// The picture's right edge.
    pub right: f32,
    /// The picture's bottom edge.
    pub down: f32,
    /// The picture's top edge.
    pub up: f32,
}

/// How much of the picture's width or height a framed box may take.
const FILL: f64 = 0.95;

impl Camera {
    /// A camera with a vertical field of view of 60°. Looking straight down, it has −Z at the top.
    pub fn new(eye: [f64; 3], target: [f64; 3]) -> Self {
        Camera { eye, target, fov_y: 60.0, roll: 0.0, frustum: None }
    }

    /// A camera that is turned by the unit quaternion `rotation`, as x, y, z and w, from looking along −Z with +Y up.
    pub fn posed(eye: [f64; 3], rotation: [f64; 4]) -> Self {
        let rotation = DQuat::from_array(rotation);
        let level = Camera::new(eye, (DVec3::from(eye) + rotation * DVec3::NEG_Z).into());
        let ([right, up, _], top) = (level.basis(), rotation * DVec3::Y);
        Camera { roll: top.dot(right).atan2(top.dot(up)).to_degrees() as f32, ..level }
    }

    /// Shows the whole of `region` from above its −X, +Z corner, as large as it fits in a picture of `size`.
    #[doc(alias = "zoom_to_fit")]
    pub fn framing(region: Region, size: [u32; 2]) -> Self {
        let (centre, half_size) = centre_and_half_size(region);
        // The flatter the box, the more of its top there is to see.
        let flatness = 1.0 - (2.0 * half_size.y / half_size.x.max(half_size.z)).min(1.0);
        let away = heading(-0.6, 0.34 + 0.5 * flatness);
        let level = Camera::new(away.into(), [0.0; 3]);
        let [right, up, _] = level.basis();
        let slope = level.half_extent(size) * FILL;
        // How far back a camera must be if a picture reaching `slope` toward `side` is to hold the box.
        let touch = |side: DVec3, slope: f64| half_size.dot((side / slope + away).abs());
        let needed = |side: DVec3, slope: f64| touch(side, slope).midpoint(touch(-side, slope));
        let distance = needed(right, slope.x).max(needed(up, slope.y));
        // Along each axis, narrow the picture until both of its edges touch the box, and stand where they meet. That
        // centres the box better than aiming at its middle does.
        let shift = |side: DVec3, widest: f64| {
            let halve = |(tight, loose): (f64, f64), _| {
                let slope = tight.midpoint(loose);
                if needed(side, slope) > distance { (slope, loose) } else { (tight, slope) }
            };
            let (_, slope) = (0..32).fold((0.0, widest), halve);
            side * (touch(side, slope) - touch(-side, slope)) * slope / 2.0
        };
        let target = centre + shift(right, slope.x) + shift(up, slope.y);
        Camera::new((target + away * distance).into(), target.into())
    }

    /// Looks at the middle of `region` from a distance at which all of it is in frame at every `azimuth`. Angles are
    /// in radians: `azimuth` from +Z toward +X, and `elevation` above the horizon.
    pub fn orbiting(region: Region, size: [u32; 2], azimuth: f64, elevation: f64) -> Self {
        let (centre, half_size) = centre_and_half_size(region);
        let level = Camera::new(heading(0.0, elevation).into(), [0.0; 3]);
        let [right, up, forward] = level.basis();
        let slope = level.half_extent(size) * FILL;
        // As the box turns it sweeps a cylinder, which must stay behind each side of the picture.
        let radius = half_size.x.hypot(half_size.z);
        let distance = [right / slope.x, up / slope.y, -up / slope.y]
            .map(|side| side - forward)
            .map(|normal| radius * normal.x.hypot(normal.z) + half_size.y * normal.y.abs())
            .into_iter()
            .fold(0.0, f64::max);
        Camera::new((centre + heading(azimuth, elevation) * distance).into(), centre.into())
    }

    /// The unit direction of the ray through `pixel`, counted from the top left of a picture of `size`.
    #[doc(alias = "unproject")]
    pub fn ray(&self, pixel: [u32; 2], size: [u32; 2]) -> [f64; 3] {
        let [right, up, forward] = self.basis();
        let [x, y] = [0, 1].map(|axis| (2.0 * f64::from(pixel[axis]) + 1.0) / f64::from(size[axis]) - 1.0);
        let slope = self.middle() + self.half_extent(size) * DVec2::new(x, -y);
        (forward + right * slope.x + up * slope.y).normalize().into()
    }

    /// The camera's orthonormal basis: right, up and forward.
    pub(crate) fn basis(&self) -> [DVec3; 3] {
        let forward = (DVec3::from(self.target) - DVec3::from(self.eye)).normalize_or(DVec3::NEG_Z);
        let right = forward.cross(DVec3::Y).normalize_or(DVec3::X);
        let (up, (sine, cosine)) = (right.cross(forward), f64::from(self.roll).to_radians().sin_cos());
        [right * cosine - up * sine, up * cosine + right * sine, forward]
    }

    /// How far the middle of the picture lies to the right of the target and above it, at a depth of one voxel.
    pub(crate) fn middle(&self) -> DVec2 {
        self.frustum
            .map_or(DVec2::ZERO, |it| DVec2::new((it.left + it.right).into(), (it.down + it.up).into()) / 2.0)
    }

    /// Half of the picture's width and height at a depth of one voxel.
    pub(crate) fn half_extent(&self, size: [u32; 2]) -> DVec2 {
        if let Some(it) = self.frustum {
            return (DVec2::new((it.right - it.left).into(), (it.up - it.down).into()) / 2.0)
                .max(DVec2::splat(1e-3));
        }
        let height = (f64::from(self.fov_y).clamp(0.1, 170.0).to_radians() / 2.0).tan();
        DVec2::new(height * f64::from(size[0].max(1)) / f64::from(size[1].max(1)), height)
    }
}

fn heading(azimuth: f64, elevation: f64) -> DVec3 {
    DVec3::new(azimuth.sin() * elevation.cos(), elevation.sin(), azimuth.cos() * elevation.cos())
}

/// An empty region stands for a small patch of ground at the origin.
fn centre_and_half_size(region: Region) -> (DVec3, DVec3) {
    if region.is_empty() {
        return (DVec3::new(0.0, 16.0, 0.0), DVec3::splat(16.0));
    }
    let [min, max] = [region.min, region.max].map(|corner| IVec3::from(corner).as_dvec3());
    ((min + max) / 2.0, (max - min) / 2.0)
}
