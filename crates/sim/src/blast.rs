//! Explosions: the crater, the chunks thrown out of it, the push on bodies, and the scorch mark.

use ejecta_octree::Model;
use glam::{DVec3, Vec3};
use rand::Rng;

use crate::crater::crater;
use crate::cut::Cut;
use crate::damage::Cause;
use crate::pose::{Aabb, voxel_centre};
use crate::{BodyId, Event, World};

/// How many scorch marks a world keeps. The oldest go first.
pub const MAX_SCORCHES: usize = 64;

/// Bodies are pushed out to this many radii.
const PUSH_REACH: f64 = 1.75;
/// The impulse on each m² that faces a blast of radius 1 m from close by, in kg · m/s.
const IMPULSE_PER_AREA: f64 = 9000.0;
/// In m/s.
const MAX_PUSH_SPEED: f64 = 14.0;
/// In m/s for each voxel of the radius.
const CHUNK_SPEED: f32 = 0.5;

/// Where a blast has blackened the standing world. It changes no voxel: a renderer draws it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scorch {
    /// The middle of the blast.
    pub centre: [f32; 3],
    /// The blast's radius.
    pub radius: f32,
}

impl Scorch {
    /// That of a blast with this middle and radius.
    pub fn new(centre: [f32; 3], radius: f32) -> Self {
        Self { centre, radius }
    }
}

impl World {
    pub(crate) fn blast_at_voxel(&mut self, centre: [i32; 3], radius: u32) {
        self.blast(voxel_centre(centre), radius);
    }

    pub(crate) fn blast(&mut self, centre: DVec3, radius: u32) {
        self.note_upset();
        self.emit(Event::Explosion { centre: centre.as_vec3().into(), radius: radius as f32 });
        let (seed, materials) = (self.random().next_u32(), self.settings.materials.clone());
        let hole = |model: &Model, centre| {
            crater(model, centre, seed, |material| {
                let hardness = f64::from(materials[material].hardness);
                // The margin absorbs the rounding of a centre that came through a body's pose.
                (hardness < 1.0).then_some((f64::from(radius) * (1.0 - hardness)).max(1e-3))
            })
        };
        self.cut_bodies(centre, radius, hole);

        let cut = hole(&self.model, centre);
        let chunks = self.shatter_world(&cut, radius, Cause::Edit);
        if cut.bounds().is_some() {
            self.scorch(Scorch { centre: centre.as_vec3().into(), radius: radius as f32 });
        }
        if self.settings.physics {
            self.push_away(centre, radius.into());
        }
        let speed = (radius as f32 * CHUNK_SPEED).min(MAX_PUSH_SPEED as f32) / self.settings.voxel_size;
        self.throw_chunks(chunks, (opening_of(&cut, centre) + Vec3::Y * 0.4) * speed, 0.7 * speed);
    }

    /// Pushes bodies by the area that they turn to the blast, so that light ones fly farthest.
    fn push_away(&mut self, centre: DVec3, radius: f64) {
        let (reach, metres) = (radius * PUSH_REACH + 1.0, f64::from(self.settings.voxel_size));
        let near = self.bodies.near(Aabb::around(centre, reach));
        let pushes: Vec<_> = near
            .filter_map(|body| {
                let pose = body.pose();
                let nearest = pose.to_world(Aabb::from(body.solid.bounds).nearest(pose.to_model(centre)));
                let strength = Some(1.0 - nearest.distance(centre) / reach).filter(|&share| share > 0.0)?;
                let area = (body.voxel_count() as f64).powf(2.0 / 3.0).min(2.0 * radius * radius);
                let impulse = IMPULSE_PER_AREA * strength * (radius * metres) * (area * metres * metres);
                let impulse = impulse.min(body.mass() * MAX_PUSH_SPEED) / metres;
                let point = nearest.lerp(body.motion.centre, 0.6);
                Some((body.id, point, (point - centre).normalize_or(DVec3::Y) * impulse))
            })
            .collect();
        for (id, point, impulse) in pushes {
            self.push(id, point, impulse);
        }
    }

    pub(crate) fn push(&mut self, id: BodyId, point: DVec3, impulse: DVec3) {
        self.bodies.update(id, |body| {
            body.disturb();
            body.push(point, impulse);
        });
    }

    fn scorch(&mut self, mark: Scorch) {
        let marks = &self.ledger.scorches;
        let kept = &marks[marks.len().saturating_sub(MAX_SCORCHES - 1)..];
        self.ledger.scorches = kept.iter().copied().chain([mark]).collect();
        self.history.retain_bytes(size_of_val(&*self.ledger.scorches));
    }
}

/// The way out of a crater: from the middle of what was taken toward the blast.
fn opening_of(cut: &Cut, centre: DVec3) -> Vec3 {
    let pulls = cut
        .blocks()
        .iter()
        .map(|(key, mask)| (centre - Aabb::from(key.region()).centre()) * f64::from(mask.count()));
    pulls.sum::<DVec3>().normalize_or_zero().as_vec3()
}
