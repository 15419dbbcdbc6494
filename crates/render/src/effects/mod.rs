//! A particle system for chips, smoke and flashes, with scorch marks and camera shake. They are only visual, and change
//! nothing in the world.

mod dust;
mod particles;
mod primitives;
mod sprites;
mod timeline;

use std::collections::VecDeque;

use ejecta_octree::{Octree, VolumeId};
use glam::{DVec3, Vec3};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rustc_hash::FxHashMap;

use dust::{Dust, Puff};
use particles::{Chip, Cloud, Flash, Tracer};
pub(crate) use primitives::{Billboard, BoxInstance, PointLight};
pub use sprites::{Bar, Projectile, Stroke};
use timeline::Timeline;

use crate::Camera;
use crate::projection::Projection;

/// These are the most effects of each kind. A new one past the limit evicts the oldest, or the least of the clouds.
const MAX_CHIPS: usize = 3000;
const MAX_CLOUDS: usize = 320;
const MAX_FLASHES: usize = 3;
const MAX_TRACERS: usize = 64;
const MAX_SCORCH_MARKS: usize = 127;

/// The largest radius, in voxels, that the size of an effect follows.
const MAX_RADIUS: f32 = 256.0;
/// What all dust is much like, in sRGB, and the share of its colour that comes from what was broken.
const DUST_COLOUR: Vec3 = Vec3::new(204.0, 192.0, 172.0);
const DUST_TINT: f32 = 0.18;
/// The area that dust covers, in squares of the radius of what raised it.
const DUST_YIELD: f32 = 9.0;
/// How many times dust may cover the picture, at low quality and above it.
const MOST_OVERDRAW: [f32; 2] = [6.0, 60.0];
/// A larger radius raises several puffs.
const DUST_GRAIN: f32 = 8.0;
/// In voxels a second.
const MAX_SPLASH_SPEED: f32 = 130.0;
/// How far soot reaches, in radii of the blast.
const SCORCH_REACH: f32 = 1.55;
/// Voxels that the camera moves at most, and the share of that which is left after a second.
const MAX_SHAKE: f32 = 0.9;
const SHAKE_LEFT_AFTER_A_SECOND: f32 = 0.002;

/// The passing effects of a scene, for [`Frame::effects`](crate::Frame::effects). They need no GPU, their number is
/// bounded, and the same calls always give the same effects. Places and lengths are in voxels.
#[doc(alias("particles", "ParticleSystem"))]
#[derive(Clone, Debug)]
pub struct Effects {
    random: Xoshiro256PlusPlus,
    chips: VecDeque<Chip>,
    clouds: Vec<Cloud>,
    dust: Dust,
    flashes: VecDeque<Flash>,
    tracers: VecDeque<Tracer>,
    shake: f32,
    seconds: f64,
    /// The centres and radii of the blasts that mark each volume, oldest first.
    marks: FxHashMap<VolumeId, VecDeque<([f32; 3], f32)>>,
    timeline: Timeline,
}

impl Default for Effects {
    fn default() -> Self {
        Effects {
            random: Xoshiro256PlusPlus::seed_from_u64(1),
            chips: VecDeque::new(),
            clouds: Vec::new(),
            dust: Dust::default(),
            flashes: VecDeque::new(),
            tracers: VecDeque::new(),
            marks: FxHashMap::default(),
            timeline: Timeline::default(),
            shake: 0.0,
            seconds: 0.0,
        }
    }
}

impl Effects {
    /// Some of each effect, in view of `camera`. A driver compiles a shader when it first draws with it, so draw one
    /// frame with these while loading, and do not show it: the first real shot then comes without a hitch.
    #[doc(alias("warm_up", "prewarm"))]
    pub fn rehearsal(camera: &Camera) -> Self {
        let [.., forward] = camera.basis();
        let mut effects = Effects::default();
        effects.blast((DVec3::from(camera.eye) + 100.0 * forward).into(), 4.0);
        effects.set_scorches([(camera.eye.map(|along| along as f32), 1e6)]);
        effects
    }

    /// Throws `count` little cubes, in `colours`, from within a ball, at up to `speed` voxels a second.
    #[doc(alias = "debris")]
    pub fn chips(&mut self, centre: [f64; 3], radius: f32, colours: &[[u8; 3]], count: usize, speed: f32) {
        for &colour in colours.iter().cycle().take(count.min(MAX_CHIPS / 4)) {
            let offset = self.within_ball();
            let heading = (offset.normalize_or_zero() + 0.6 * Vec3::Y + 0.4 * self.within_ball()) / 2.0;
            let chip = Chip {
                position: DVec3::from(centre) + (offset * radius * 0.8).as_dvec3(),
                velocity: heading * speed * self.between(0.5, 1.3),
                turn: self.within_ball(),
                spin: self.within_ball() * 14.0,
                half_size: self.between(0.2, 0.5),
                colour,
                glow: 0.0,
                seconds_left: self.between(1.2, 3.0),
            };
            push_bounded(&mut self.chips, MAX_CHIPS, chip);
        }
    }

    /// Raises dust from a ball that has broken, with a little of its colour. A wisp is soon gone, but the dust of many
    /// calls gathers into a cloud that rolls along the ground, goes round walls and hangs for up to twenty seconds.
    pub fn dust(&mut self, centre: [f64; 3], radius: f32, colour: [u8; 3]) {
        let (radius, colour) = (radius.clamp(1.0, MAX_RADIUS), Vec3::from(colour.map(f32::from)));
        let (colour, puffs) =
            (DUST_COLOUR.lerp(colour, DUST_TINT), (radius / DUST_GRAIN).powi(2).ceil().min(16.0));
        let size = radius / puffs.sqrt();
        for _ in 0..puffs as usize {
            let place = DVec3::from(centre) + (self.within_ball() * radius).as_dvec3();
            let mut puff =
                Puff::new(place, 1.8 * size, DUST_YIELD * size * size, colour, self.between(0.0, 1.0));
            puff.velocity = self.within_ball() * 4.0 * size;
            self.dust.add(puff);
        }
    }

    /// The flash, fire, sparks, smoke and shake of an explosion.
    #[doc(alias = "explosion")]
    pub fn blast(&mut self, centre: [f64; 3], radius: f32) {
        let (place, size) = (DVec3::from(centre), radius.clamp(1.0, MAX_RADIUS));
        for rank in 0..(2.0 + size).min(12.0) as u8 {
            let grey = self.between(52.0, 112.0) as u8;
            let (life, burn) =
                (self.between(0.25, 0.4) * size.sqrt(), self.between(0.06, 0.13) * size.sqrt());
            let colour = [grey + 6, grey + 2, grey];
            self.cloud(
                place,
                size,
                Cloud { colour, opacity: 0.8, life, burn, rise: 9.0, rank, ..Cloud::STILL },
            );
        }
        for _ in 0..(1.0 + size / 6.0).min(4.0) as usize {
            let (offset, grey, seed) =
                (self.within_ball() * size, self.between(84.0, 124.0), self.between(0.0, 1.0));
            let colour = Vec3::new(6.0, 2.0, 0.0) + grey;
            let mut smoke =
                Puff::new(place + (0.6 * offset).as_dvec3(), 0.6 * size, 0.9 * size * size, colour, seed);
            (smoke.velocity, smoke.buoyancy) = (offset, self.between(6.0, 14.0));
            self.dust.add(smoke);
        }
        let sparks = (2.0 * size).min(48.0) as usize;
        self.chips(centre, size / 2.0, &[[255, 170, 70]], sparks, 70.0 + 7.0 * size);
        for spark in self.chips.iter_mut().rev().take(sparks) {
            (spark.glow, spark.half_size, spark.seconds_left) =
                (7.0, spark.half_size * 0.6, spark.seconds_left * 0.3);
        }
        push_bounded(&mut self.flashes, MAX_FLASHES, Flash { position: place, radius: size, age: 0.0 });
        self.shake = (self.shake + size / 40.0).min(MAX_SHAKE);
    }

    /// Throws up drops and spray from a disc of the water's surface that was struck at `speed` voxels a second.
    pub fn splash(&mut self, centre: [f64; 3], radius: f32, speed: f32) {
        let (radius, speed) = (radius.clamp(1.0, MAX_RADIUS), speed.min(MAX_SPLASH_SPEED));
        let drops = ((radius * radius * speed / 40.0) as usize).clamp(2, MAX_CHIPS / 4);
        self.chips(centre, radius, &[[236, 244, 248], [190, 216, 228]], drops, speed);
        for drop in self.chips.iter_mut().rev().take(drops) {
            drop.position.y = centre[1];
            drop.velocity = Vec3::new(0.4, 1.0, 0.4) * drop.velocity.with_y(drop.velocity.length() * 1.4);
            // It is gone when it falls back.
            (drop.glow, drop.seconds_left) = (0.3, drop.velocity.y / 49.0);
        }
        for rank in 0..radius.min(12.0) as u8 {
            let (life, rise) = (self.between(0.4, 0.8) + speed / 150.0, self.between(0.1, 0.5) * speed);
            self.cloud(
                centre.into(),
                0.7 * radius,
                Cloud { colour: [240, 246, 250], opacity: 0.5, life, rise, rank, ..Cloud::STILL },
            );
        }
    }

    /// A streak that runs from one point to another in a moment.
    pub fn tracer(&mut self, from: [f64; 3], to: [f64; 3]) {
        push_bounded(&mut self.tracers, MAX_TRACERS, Tracer { from: from.into(), to: to.into(), age: 0.0 });
    }

    /// Advances every effect by `seconds`. Chips bounce off the ground and off `world`.
    #[doc(alias = "update")]
    pub fn advance(&mut self, seconds: f32, world: &Octree) {
        if seconds > 0.0 {
            self.keep_moment();
            self.pass(seconds, world);
        }
    }

    fn pass(&mut self, seconds: f32, world: &Octree) {
        self.seconds += f64::from(seconds);
        self.shake *= SHAKE_LEFT_AFTER_A_SECOND.powf(seconds);
        self.shake = if self.shake < 0.005 { 0.0 } else { self.shake };
        self.chips.retain_mut(|chip| chip.advance(seconds, world));
        self.clouds.retain_mut(|cloud| cloud.advance(seconds));
        self.dust.advance(seconds, world);
        self.flashes.retain_mut(|flash| flash.advance(seconds));
        self.tracers.retain_mut(|tracer| tracer.advance(seconds));
    }

    /// What to add to the camera's eye and target, for it to shake with recent blasts.
    pub fn shake(&self) -> [f64; 3] {
        [71.0, 89.0, 59.0].map(|frequency| f64::from(self.shake) * (self.seconds * frequency).sin())
    }

    /// Whether [`Self::advance`] would change nothing that can be seen.
    pub fn is_still(&self) -> bool {
        self.chips.is_empty()
            && self.clouds.is_empty()
            && self.dust.is_empty()
            && self.flashes.is_empty()
            && self.tracers.is_empty()
            && self.shake == 0.0
    }

    /// Removes everything, scorch marks too.
    pub fn clear(&mut self) {
        *self = Effects::default();
    }

    /// Replaces the world's scorch marks with those of these blasts: centre and radius, oldest first. The newest 127
    /// are kept, and a mesh shows the newest four that reach it.
    #[doc(alias = "decals")]
    pub fn set_scorches(&mut self, blasts: impl IntoIterator<Item = ([f32; 3], f32)>) {
        self.marks.remove(&VolumeId::WORLD);
        self.add_scorches(blasts.into_iter().map(|(centre, radius)| (VolumeId::WORLD, centre, radius)));
    }

    /// The same for all other volumes. A centre is in its volume's own coordinates, so the soot moves with that.
    pub fn set_body_scorches(&mut self, blasts: impl IntoIterator<Item = (VolumeId, [f32; 3], f32)>) {
        self.marks.retain(|&volume, _| volume == VolumeId::WORLD);
        self.add_scorches(blasts);
    }

    fn add_scorches(&mut self, blasts: impl IntoIterator<Item = (VolumeId, [f32; 3], f32)>) {
        for (volume, centre, radius) in blasts {
            push_bounded(self.marks.entry(volume).or_default(), MAX_SCORCH_MARKS, (centre, radius));
        }
    }

    /// The marks on a volume, newest first. Each is its centre in the volume, and the radius of its soot.
    pub(crate) fn scorch_marks(&self, volume: VolumeId) -> impl Iterator<Item = (Vec3, f32)> {
        let marks = self.marks.get(&volume).into_iter().flatten().rev();
        marks.map(|&(centre, radius)| (centre.into(), SCORCH_REACH * radius.max(1.0)))
    }

    /// Appends the particles, as the instances that draw them.
    pub(crate) fn gather(
        &self,
        projection: &Projection,
        is_detailed: bool,
        boxes: &mut Vec<BoxInstance>,
        billboards: &mut Vec<Billboard>,
    ) {
        boxes.extend(self.chips.iter().map(|chip| chip.instance(projection)));
        boxes.extend(self.tracers.iter().map(|tracer| tracer.instance(projection)));
        billboards.extend(self.clouds.iter().map(|cloud| cloud.billboard(projection)));
        billboards.extend(self.dust.billboards(projection, MOST_OVERDRAW[usize::from(is_detailed)]));
    }

    pub(crate) fn lights(&self, projection: &Projection) -> impl Iterator<Item = PointLight> {
        self.flashes.iter().map(|flash| flash.light(projection))
    }

    /// Spawns a copy of `kind` at a random point of a ball, moving outward.
    fn cloud(&mut self, centre: DVec3, radius: f32, kind: Cloud) {
        let offset = self.within_ball() * radius;
        let cloud = Cloud {
            position: centre + (offset * 0.55).as_dvec3(),
            velocity: offset * 3.2,
            radius: radius * self.between(0.5, 0.85),
            seed: self.between(0.0, 1.0),
            ..kind
        };
        self.clouds.push(cloud);
        if self.clouds.len() > MAX_CLOUDS {
            // Spent clouds go first, and then the burst that has the most is thinned. So every new blast shows.
            let surplus = |&index: &usize| (self.clouds[index].is_spent(), self.clouds[index].rank);
            let least = (0..self.clouds.len()).rev().max_by_key(surplus);
            self.clouds.remove(least.unwrap_or(0));
        }
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.random.random_range(low..high)
    }

    fn within_ball(&mut self) -> Vec3 {
        loop {
            let point = Vec3::from([(); 3].map(|()| self.between(-1.0, 1.0)));
            if point.length_squared() <= 1.0 {
                return point;
            }
        }
    }
}

fn push_bounded<T>(items: &mut VecDeque<T>, limit: usize, item: T) {
    if items.len() == limit {
        items.pop_front();
    }
    items.push_back(item);
}
