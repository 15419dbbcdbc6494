//! Water that runs into and out of a body's compartments, through their openings.

use glam::Vec3;

use super::Attitude;
use crate::body::Compartment;
use crate::{Body, Flood, Settings};

/// Water passes an opening this many times as fast as Torricelli's law has it. A real barge takes minutes to sink.
const HASTE: f32 = 3.0;
/// Water lies by the opening that it came through for this many seconds, before it has spread.
const SPREADING: f32 = 0.7;
/// Halvings that find the level of the water in a compartment, to a part in 16,000 of its height.
const HALVINGS: u32 = 14;
/// A compartment is at rest if less than this share of it would fill or drain in a second.
const TRICKLE: f32 = 0.002;

pub(super) struct Flooding {
    /// The height of the water in each compartment.
    pub inner_levels: Vec<f32>,
    pub floods: Vec<Flood>,
    /// Whether one that is open to the water is still filling.
    pub is_flowing: bool,
    /// The sum of each volume that has not yet spread, times the way from the middle of its compartment to where it is.
    pub heaped: Vec3,
}

/// One step's flow, with the water outside at `level`.
pub(super) fn flow(body: &Body, attitude: Attitude, level: f32, settings: &Settings) -> Flooding {
    let displacement = body.solid.displacement();
    let mut volumes = vec![0.0; displacement.compartments.len()];
    for flood in body.floods.as_deref().unwrap_or_default() {
        displacement.compartment_at(flood.voxel).into_iter().for_each(|index| volumes[index] += flood.volume);
    }
    let mut flooding =
        Flooding { inner_levels: Vec::new(), floods: Vec::new(), is_flowing: false, heaped: Vec3::ZERO };
    for (index, (compartment, before)) in displacement.compartments.iter().zip(volumes).enumerate() {
        let inner = level_of(compartment, attitude, before);
        let (rate, inlet) = inflow(compartment, attitude, [inner, level], settings);
        let balanced = volume_below(compartment, attitude, level);
        let volume = match body.floods {
            // A piece that is made under water is as wet as the place it came from.
            None if rate > 0.0 => balanced,
            _ => (before + rate * settings.step()).clamp(before.min(balanced), before.max(balanced)),
        };
        let heap = (rate * SPREADING).min(volume).min(balanced - volume).max(0.0);
        let middle =
            compartment.air.iter().map(|air| air.centroid * air.amount).sum::<Vec3>() / compartment.volume;
        flooding.heaped += heap * (inlet - middle);
        // The nooks of a wreck fill and drain as it rocks, and must not keep it awake.
        let whole = compartment.volume + body.voxel_count() as f32;
        flooding.is_flowing |= volume - before > TRICKLE * whole * settings.step();
        flooding.inner_levels.push(if volume == before {
            inner
        } else {
            level_of(compartment, attitude, volume)
        });
        flooding
            .floods
            .extend((volume >= 0.01).then(|| Flood { voxel: displacement.voxel_of(index), volume }));
    }
    flooding
}

/// The flow in voxels a second, which is negative if it drains, and the middle of where it passes.
fn inflow(
    compartment: &Compartment,
    attitude: Attitude,
    [inner, outer]: [f32; 2],
    settings: &Settings,
) -> (f32, Vec3) {
    let (low, high) = (inner.min(outer), inner.max(outer));
    let (mut total, mut place) = (0.0, Vec3::ZERO);
    for opening in &compartment.openings {
        let [bottom, top] = attitude.span(opening);
        let head = high - low.max(bottom.midpoint(top.min(high)));
        let flow =
            attitude.below(opening, high) * (2.0 * settings.gravity_in_voxels() * head.max(0.0)).sqrt();
        (total, place) = (total + flow, place + flow * opening.centroid);
    }
    (HASTE * total.copysign(outer - inner), place / total.max(f32::EPSILON))
}

fn volume_below(compartment: &Compartment, attitude: Attitude, level: f32) -> f32 {
    compartment.air.iter().map(|patch| attitude.below(patch, level)).sum()
}

fn level_of(compartment: &Compartment, attitude: Attitude, volume: f32) -> f32 {
    let spans = compartment.air.iter().map(|patch| attitude.span(patch));
    let [mut low, mut high] = spans.fold([f32::MAX, f32::MIN], |[a, b], [c, d]| [a.min(c), b.max(d)]);
    if volume >= compartment.volume {
        return high;
    }
    for _ in 0..if volume > 0.0 { HALVINGS } else { 0 } {
        let middle = low.midpoint(high);
        *if volume_below(compartment, attitude, middle) < volume { &mut low } else { &mut high } = middle;
    }
    low
}
