//! Projectiles, bars and debug lines, which the caller lists anew for each frame.

use glam::{Quat, Vec3};

use super::{Billboard, BoxInstance};
use crate::projection::Projection;

/// A bomb or a meteor in flight. Positions and lengths are in voxels. Start from [`Projectile::new`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Projectile {
    /// The position of the projectile's centre.
    pub position: [f64; 3],
    /// The velocity, in voxels a second.
    pub velocity: [f32; 3],
    /// Half of the projectile's width.
    pub radius: f32,
    /// Whether it glows and trails fire, as a meteor does, or is a dark bomb with a spark.
    pub burning: bool,
}

/// A line in the world, or a dot if its ends are one point. Start from [`Stroke::new`].
///
/// It shows through the voxel and a half in front of it, so it can outline what lies just under a surface.
#[doc(alias("DebugLine", "gizmo"))]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stroke {
    /// The positions of the two ends, in voxels.
    pub ends: [[f64; 3]; 2],
    /// The colour, in sRGB.
    pub colour: [u8; 3],
    /// The width on screen, in pixels.
    pub width: f32,
}

/// A straight bar of square section in the world, such as a piece of rope, or a cube if its ends are one point. It is
/// lit, casts no shadow, and is never drawn thinner than a pixel. Start from [`Bar::new`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bar {
    /// The positions of the two ends, in voxels.
    pub ends: [[f64; 3]; 2],
    /// Half of its width, in voxels. It reaches this far past each end too.
    pub radius: f32,
    /// The colour, in sRGB.
    pub colour: [u8; 3],
    /// The light that it gives, in multiples of its colour.
    pub glow: f32,
}

impl Bar {
    /// A bar that does not glow.
    pub fn new(ends: [[f64; 3]; 2], radius: f32, colour: [u8; 3]) -> Self {
        Bar { ends, radius, colour, glow: 0.0 }
    }

    /// `pixel` is the width of a pixel at a distance of one voxel.
    pub(crate) fn instance(&self, projection: &Projection, pixel: f32) -> BoxInstance {
        let [from, to] = self.ends.map(|end| projection.relative(end));
        let radius = self.radius.max(pixel / 2.0 * from.length().min(to.length()));
        box_between([from, to], radius, self.colour, self.glow)
    }
}

fn box_between([from, to]: [Vec3; 2], radius: f32, colour: [u8; 3], glow: f32) -> BoxInstance {
    let rotation = Quat::from_rotation_arc(Vec3::Z, (to - from).normalize_or(Vec3::Z));
    BoxInstance::new(from.midpoint(to), Vec3::Z * from.distance(to) / 2.0 + radius, rotation, colour, glow)
}

/// How far a stroke is drawn nearer to the eye than it is, in voxels.
const STROKE_LIFT: f32 = 1.5;

const TRAIL_BILLBOARDS: u8 = 12;

impl Stroke {
    /// A stroke that is one pixel wide.
    pub fn new(ends: [[f64; 3]; 2], colour: [u8; 3]) -> Self {
        Stroke { ends, colour, width: 1.0 }
    }

    /// `pixel` is the width of a pixel at a distance of one voxel.
    pub(crate) fn instance(&self, projection: &Projection, pixel: f32) -> BoxInstance {
        let [from, to] = self
            .ends
            .map(|end| projection.relative(end))
            .map(|end| end.move_towards(Vec3::ZERO, STROKE_LIFT));
        box_between([from, to], self.width / 2.0 * pixel * from.midpoint(to).length(), self.colour, 0.5)
    }
}

impl Projectile {
    /// A projectile that does not burn.
    pub fn new(position: [f64; 3], velocity: [f32; 3], radius: f32) -> Self {
        Projectile { position, velocity, radius, burning: false }
    }

    pub(crate) fn gather(
        &self,
        projection: &Projection,
        boxes: &mut Vec<BoxInstance>,
        billboards: &mut Vec<Billboard>,
    ) {
        let (centre, radius) = (projection.relative(self.position), self.radius);
        let rotation = Quat::from_scaled_axis(Vec3::from(self.position.map(|along| (along * 0.08) as f32)));
        let (colour, glow) = if self.burning { ([255, 120, 40], 4.0) } else { ([44, 46, 52], 0.0) };
        // Three crossed boxes make a ball, as voxels would.
        boxes.extend(
            Vec3::AXES
                .map(|axis| BoxInstance::new(centre, (0.65 + 0.35 * axis) * radius, rotation, colour, glow)),
        );
        if !self.burning {
            let spark = centre + rotation * Vec3::Y * radius * 1.25;
            return boxes.push(BoxInstance::new(
                spark,
                Vec3::splat(radius / 4.0),
                rotation,
                [255, 160, 50],
                7.0,
            ));
        }
        let step = Vec3::from(self.velocity).normalize_or_zero() * radius * 1.4;
        billboards.extend((0..TRAIL_BILLBOARDS).map(|index| {
            let along = f32::from(index) / f32::from(TRAIL_BILLBOARDS);
            let (centre, seed) = (centre - step * f32::from(index), (along + rotation.x).rem_euclid(1.0));
            Billboard::new(
                centre,
                radius * (2.0 + 1.5 * along),
                [70, 64, 60],
                0.8 * (1.0 - along),
                (0.9 - 1.3 * along).max(0.0),
                seed,
            )
        }));
    }
}
