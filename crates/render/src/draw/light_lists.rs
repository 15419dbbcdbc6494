//! Light culling for emissive voxels: forward shading with a list of lights for each mesh.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use crate::bounds::Bounds;
use crate::projection::Projection;
use crate::store::{Emitter, Store};
use crate::{Frame, Style};

/// The light that a face at full glow casts. It is more than the face shows, as no light bounces.
const BRIGHTNESS: f32 = 18.0;
/// An emitter reaches as far as it would give this much light, and no more than so many voxels.
const FAINTEST: f32 = 0.015;
const LONGEST_REACH: f32 = 64.0;
/// An emitter fades out as its reach shrinks from twice this share of its distance from the eye.
const LEAST_APPARENT_REACH: f32 = 0.025;
/// A mesh is lit by at most this many lights, the strongest of those that reach it.
const MOST_A_MESH: usize = 24;
/// Meshes are lit nearest first, until their lists are this long in all.
const MOST_LISTED: usize = 1 << 16;

/// An emitter as the shaders take it. `glow.wgsl` explains each field.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct EmissiveLight {
    position: Vec3,
    reach: f32,
    intensity: Vec3,
    spread: f32,
    lean: Vec3,
    padding: f32,
}

impl EmissiveLight {
    /// `position` is from the eye, and `lean` along the world's axes.
    fn new(emitter: &Emitter, position: Vec3, lean: Vec3) -> Option<Self> {
        // From any side, a convex body shows a quarter of its area on average.
        let intensity = emitter.power * (BRIGHTNESS / (4.0 * PI));
        let reach = (intensity.max_element() / FAINTEST).sqrt().min(LONGEST_REACH);
        let fade = (reach / (position.length() * LEAST_APPARENT_REACH) - 1.0).min(1.0);
        let spread = 6.0 + emitter.area / PI;
        (fade > 0.0).then(|| EmissiveLight {
            position,
            reach,
            intensity: intensity * fade,
            spread,
            lean,
            padding: 0.0,
        })
    }

    /// Estimates the most light that this gives anywhere within a box.
    fn strength_in(&self, bounds: &Bounds) -> f32 {
        let square = bounds.distance_to(self.position).powi(2);
        let window = (1.0 - square / (self.reach * self.reach)).max(0.0);
        self.intensity.element_sum() * window * window / (square + self.spread)
    }
}

#[derive(Default)]
pub(super) struct LightLists {
    /// The frame's lights, sorted by x for binary search.
    all: Vec<EmissiveLight>,
    /// The meshes' light lists, one after another.
    pub(super) listed: Vec<EmissiveLight>,
}

impl LightLists {
    /// Finds the emitters that matter to a picture, and empties the lists.
    pub(super) fn gather(&mut self, frame: &Frame, store: &Store, projection: &Projection) {
        self.all.clear();
        self.listed.clear();
        let ceiling = frame.cutaway.map_or(f64::INFINITY, f64::from);
        for volume in store.glowing().filter(|volume| volume.style == Style::Solid && frame.is_detailed()) {
            let axes = volume.transform.axes.as_mat3();
            for (cell, emitters) in &volume.emitters {
                self.all.extend(emitters.iter().filter_map(|emitter| {
                    let place = volume.transform.apply(cell.as_dvec3() * 32.0 + DVec3::from(emitter.centre));
                    EmissiveLight::new(emitter, projection.relative(place), axes * emitter.lean)
                        .filter(|_| place.y <= ceiling)
                }));
            }
        }
        // All three coordinates count, so that the order in which meshes came changes no picture.
        self.all.sort_unstable_by(|a, b| {
            let order = |axis: usize| a.position[axis].total_cmp(&b.position[axis]);
            order(0).then_with(|| order(1)).then_with(|| order(2))
        });
    }

    /// Lists the lights that reach a mesh within `bounds`. Returns the list's offset times 256, plus its length.
    pub(super) fn list(&mut self, bounds: &Bounds) -> u32 {
        let start = self.listed.len();
        if self.all.is_empty() || start >= MOST_LISTED {
            return 0;
        }
        let first = self.all.partition_point(|glow| glow.position.x < bounds.min.x - LONGEST_REACH);
        let near = self.all[first..].iter().take_while(|glow| glow.position.x < bounds.max.x + LONGEST_REACH);
        self.listed.extend(near.filter(|glow| bounds.distance_to(glow.position) < glow.reach));
        if self.listed.len() > start + MOST_A_MESH {
            self.listed[start..].select_nth_unstable_by(MOST_A_MESH, |a, b| {
                b.strength_in(bounds).total_cmp(&a.strength_in(bounds))
            });
            self.listed.truncate(start + MOST_A_MESH);
        }
        (start << 8 | (self.listed.len() - start)) as u32
    }
}
