//! Explosions: the crater, the chunks thrown out of it, the push on bodies, and the scorch mark.

use ejecta_octree::{Material, Model, Region, Shape};
use glam::{DVec3, Vec3};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt};

use crate::bits::{flood, lowest_voxel};
use crate::body::{Motion, Solid};
use crate::crater::crater;
use crate::cut::Cut;
use crate::damage::{Cause, MIN_BODY_VOXELS};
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
/// A smaller blast leaves only chips.
const MIN_CHUNK_RADIUS: u32 = 8;
const MAX_CHUNKS: u32 = 10;
/// Glass and dirt leave no lumps, and metal tears instead.
const CHUNK_MATERIALS: [Material; 4] = [Material::Wood, Material::Brick, Material::Stone, Material::Concrete];

/// Where a blast has blackened the standing world. It changes no voxel: a renderer draws it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scorch {
    /// The middle of the blast.
    pub centre: [f32; 3],
    /// The blast's radius.
    pub radius: f32,
}

impl World {
    pub(crate) fn blast_at_voxel(&mut self, centre: [i32; 3], radius: u32) {
        self.blast(voxel_centre(centre), radius);
    }

    pub(crate) fn blast(&mut self, centre: DVec3, radius: u32) {
        self.emit(Event::Explosion { centre: centre.as_vec3().into(), radius: radius as f32 });
        let mut random = self.random();
        let (seed, materials) = (random.next_u32(), self.settings.materials);
        let hole = |model: &Model, centre| {
            crater(model, centre, seed, |material| {
                let hardness = f64::from(materials[material.index()].hardness);
                // The margin absorbs the rounding of a centre that came through a body's pose.
                (hardness < 1.0).then_some((f64::from(radius) * (1.0 - hardness)).max(1e-3))
            })
        };
        self.cut_bodies(centre, radius, hole);

        let cut = hole(&self.model, centre);
        let chunks = self.choose_chunks(&cut, radius, &mut random);
        let solids: Vec<_> =
            chunks.iter().filter_map(|c| Solid::of_cut(c, &self.model, &self.settings)).collect();
        if let Some(bounds) = cut.bounds() {
            let mut census = cut.census().to_vec();
            for (id, count) in &mut census {
                let saved = chunks.iter().flat_map(Cut::census).filter(|(saved, _)| saved == id);
                *count -= saved.map(|(_, count)| count).sum::<u64>();
            }
            self.count_destroyed(&census, bounds, &self.model.palette.clone(), &Motion::STILL);
            self.take_from_world(&cut, Cause::Edit);
            self.scorch(Scorch { centre: centre.as_vec3().into(), radius: radius as f32 });
        }
        if self.settings.physics {
            self.push_away(centre, radius.into());
        }

        let opening = opening_of(&cut, centre);
        for solid in solids {
            let mut scatter = || Vec3::from([0; 3].map(|_| random.random_range(-1.0..1.0)));
            let heading = opening + Vec3::Y * 0.4 + scatter() * 0.7;
            let speed = (radius as f32 / 2.0).min(MAX_PUSH_SPEED as f32) / self.settings.voxel_size;
            let flight = Motion {
                centre: solid.mass.centre,
                velocity: heading * speed,
                spin: scatter() * 8.0,
                ..Motion::STILL
            };
            let body = self.add_body(solid, &flight, 0);
            self.emit(Event::BodyMade { body });
        }
    }

    /// Lumps of a crater in the standing world that fly out whole, each from a brick of its own.
    fn choose_chunks(&self, cut: &Cut, radius: u32, random: &mut Xoshiro256PlusPlus) -> Vec<Cut> {
        if !self.settings.physics || radius < MIN_CHUNK_RADIUS {
            return Vec::new();
        }
        let Model { tree, palette } = &self.model;
        let lumpy = CHUNK_MATERIALS.iter().flat_map(|&material| palette.ids_of(material).iter()).collect();
        let mut blocks: Vec<_> = cut.blocks().iter().collect();
        let mut chunks = Vec::new();
        for _ in 0..radius.min(4 * MAX_CHUNKS) {
            if blocks.is_empty() || chunks.len() as u32 == (radius / 2).min(MAX_CHUNKS) {
                break;
            }
            let (key, mask) = blocks.swap_remove(random.random_range(0..blocks.len()));
            let available = *mask & tree.brick(key.origin()).select(&lumpy);
            let Some(middle) =
                available.points().nth(random.random_range(0..available.count().max(1)) as usize)
            else {
                continue;
            };
            let lump = Region::new(
                middle.map(|c| c - random.random_range(1..3)),
                middle.map(|c| c + random.random_range(1..4)),
            );
            let lump = lump.mask([0; 3]) & available;
            let lump = flood(lowest_voxel(&lump), &lump);
            if u64::from(lump.count()) >= MIN_BODY_VOXELS {
                chunks.push(Cut::from_bricks(tree, [(key.origin(), lump)]));
            }
        }
        chunks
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
