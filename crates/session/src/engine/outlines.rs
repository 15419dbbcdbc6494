//! The `physics` view: each shard's hull in the colour of its state, and a dot at each contact.

use ejecta_render::Stroke;
use ejecta_sim::World;
use glam::DVec3;

const MOVING: [u8; 3] = [40, 200, 60];
const DROWSY: [u8; 3] = [240, 200, 30];
const ASLEEP: [u8; 3] = [40, 90, 230];
const CRUSHED: [u8; 3] = [235, 40, 30];
const CONTACT: [u8; 3] = [255, 40, 220];
const CONTACT_PIXELS: f32 = 3.0;
/// The outlines end with the body that reaches this many strokes. That is some 2,000 shards.
const MOST_STROKES: usize = 60_000;

/// The contacts, and the shards of the bodies that are nearest to the eye.
pub(super) fn strokes(world: &World, eye: [f64; 3], tick_fraction: f32) -> Vec<Stroke> {
    let mut bodies: Vec<_> = world.bodies().collect();
    bodies.sort_by_cached_key(|body| DVec3::from(body.centre_of_mass()).distance(eye.into()) as u32);
    let mut strokes = Vec::new();
    for body in bodies {
        let pose = body.previous_pose().interpolate(&body.pose(), tick_fraction);
        for shard in body.outlines(world.settings()) {
            let colour = match body.is_awake() {
                false => ASLEEP,
                true if shard.is_crushed => CRUSHED,
                true if body.is_drowsy() => DROWSY,
                true => MOVING,
            };
            let place = |point: [f32; 3]| pose.apply(point.map(f64::from));
            strokes.extend(shard.edges.iter().map(|edge| Stroke::new(edge.map(place), colour)));
        }
        if strokes.len() >= MOST_STROKES {
            break;
        }
    }
    strokes.extend(world.contact_points().iter().map(|&point| {
        let mut dot = Stroke::new([point; 2], CONTACT);
        dot.width = CONTACT_PIXELS;
        dot
    }));
    strokes
}
