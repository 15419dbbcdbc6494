//! The curve in which a rope hangs.

use ejecta_octree::Octree;
use glam::DVec3;

/// The straight pieces of a rope that sags.
const SEGMENTS: u32 = 16;
/// A rope that would sag less than this many voxels is straight.
const LEAST_SAG: f64 = 0.25;
/// It lies this many voxels above what it rests on.
const CLEARANCE: f64 = 0.4;

/// Points from one end to the other: a parabola of about the rope's length, laid on the standing voxels and the ground.
pub(crate) fn rope_path([from, to]: [DVec3; 2], length: f64, standing: &Octree) -> Vec<DVec3> {
    // A parabola with a sag of s over a span of d is about √(d² + 16 s² / 3) long.
    let sag = (3.0 / 16.0 * (length * length - from.distance_squared(to)).max(0.0)).sqrt();
    if sag < LEAST_SAG {
        return vec![from, to];
    }
    let point = |index: u32| {
        let along = f64::from(index) / f64::from(SEGMENTS);
        let chord = from.lerp(to, along);
        let drop = (4.0 * sag * along * (1.0 - along)).min(chord.y - CLEARANCE).max(0.0);
        let floor = standing.cast_ray(chord.into(), DVec3::NEG_Y.into(), drop + CLEARANCE);
        chord - DVec3::Y * floor.map_or(drop, |hit| (hit.distance - CLEARANCE).clamp(0.0, drop))
    };
    (0..=SEGMENTS).map(point).collect()
}
