//! Ropes and charges, as they are drawn.

use ejecta_render::Bar;
use ejecta_sim::World;

use super::meshes::Moment;

const ROPE: [u8; 3] = [74, 62, 48];
const ROPE_RADIUS: f32 = 0.3;
/// A charge is at the middle of a voxel, so it stands out of a wall by a voxel.
const CHARGE_RADIUS: f32 = 1.5;
const CHARGE: [u8; 3] = [226, 48, 32];
/// One that has been set off blinks, with this many ticks on and as many off.
const BLINK_TICKS: u64 = 5;

/// They go with the bodies as those are shown, which may be a moment behind `world`.
pub(super) fn bars(shown: &Moment, world: &World, tick_fraction: f32) -> Vec<Bar> {
    let mut bars = Vec::new();
    for (anchors, length) in &shown.ropes {
        let path = world.rope_path(anchors.map(|anchor| shown.locate(&anchor, tick_fraction)), *length);
        bars.extend(path.windows(2).map(|ends| Bar::new([ends[0], ends[1]], ROPE_RADIUS, ROPE)));
    }
    for charge in &shown.charges {
        let mut cube = Bar::new([shown.locate(&charge.anchor, tick_fraction); 2], CHARGE_RADIUS, CHARGE);
        let is_lit = charge.due.is_some() && (shown.tick / BLINK_TICKS).is_multiple_of(2);
        cube.glow = if is_lit { 5.0 } else { 0.3 };
        bars.push(cube);
    }
    bars
}
