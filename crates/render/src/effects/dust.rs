//! Dust and smoke that linger: a few hundred puffs that push each other apart, as in smoothed-particle hydrodynamics.
//!
//! A puff holds an *amount*, the area that its grains would cover. Its optical depth is that over its radius squared,
//! so it thins as it swells. Thick dust is heavier than air: it sinks, and its pressure spreads it along the ground.

use ejecta_octree::Octree;
use glam::{DVec3, Vec3};

use super::Billboard;
use crate::projection::Projection;

/// Past this many, new dust joins a puff nearby even if that is thick.
const MOST_PUFFS: usize = 360;
/// New dust joins a puff of its kind that is within this share of that puff's radius, unless that is thick already.
const MERGING_REACH: f32 = 0.5;
const THICK: f32 = 2.5;
/// A thicker puff swells at once, and a thinner one is gone.
const OPTICAL_DEPTHS: [f32; 2] = [0.04, 9.0];
/// The longest step, in seconds.
const STEP: f32 = 1.0 / 30.0;
/// Accelerations in voxels a second squared: between two thick puffs in one place, and of thick dust downward.
const PRESSURE: f32 = 22.0;
const WEIGHT: f32 = 24.0;
/// Air that lies in layers gives way less upward than sideways.
const MOBILITY: Vec3 = Vec3::new(1.0, 0.35, 1.0);
/// The share of its speed that a puff loses to the air in a second, as a rate.
const DRAG: f32 = 0.8;
/// In voxels a second.
const WIND: Vec3 = Vec3::new(2.0, 0.8, -1.0);
/// A puff's radius grows by this many voxels a second, and by this share of the way that it goes.
const DIFFUSION: f32 = 0.5;
const ENTRAINMENT: f32 = 0.09;
/// The seconds in which 63% of a puff settles, for each voxel of its radius, and their limits.
const SETTLING: f32 = 0.34;
const SETTLING_SECONDS: [f32; 2] = [0.5, 5.5];
/// A wall turns a puff aside from this share of its radius away.
const SOLID_CORE: f32 = 0.35;
/// A billboard is this much wider than its puff, since its rim is clear.
const BILLBOARD_REACH: f32 = 1.4;
/// The seconds that a new puff takes to show.
const ONSET: f32 = 0.35;

#[derive(Clone, Copy, Debug)]
pub(super) struct Puff {
    pub(super) position: DVec3,
    pub(super) velocity: Vec3,
    pub(super) radius: f32,
    /// In voxels squared.
    pub(super) amount: f32,
    /// In sRGB, from 0 to 255.
    pub(super) colour: Vec3,
    /// The upward acceleration of hot smoke. It is 0 for dust.
    pub(super) buoyancy: f32,
    pub(super) seed: f32,
    /// The radius and the optical depth that are drawn, which follow the real ones without a jump.
    shown: [f32; 2],
    /// The optical depth of the dust that lies over it.
    cover: f32,
}

impl Puff {
    pub(super) fn new(position: DVec3, radius: f32, amount: f32, colour: Vec3, seed: f32) -> Self {
        let (velocity, shown) = (Vec3::ZERO, [radius / 2.0, 0.0]);
        Puff { position, velocity, radius, amount, colour, buoyancy: 0.0, seed, shown, cover: 0.0 }
    }

    fn depth(&self) -> f32 {
        self.amount / (self.radius * self.radius)
    }

    fn opacity(&self) -> f32 {
        1.0 - (-self.depth()).exp()
    }

    fn absorb(&mut self, other: &Puff) {
        self.amount += other.amount;
        let share = other.amount / self.amount;
        self.colour = self.colour.lerp(other.colour, share);
        self.buoyancy = if share > 0.5 { other.buoyancy } else { self.buoyancy };
        self.radius = self.radius.max(other.radius).max((self.amount / OPTICAL_DEPTHS[1]).sqrt());
    }

    fn step(&mut self, seconds: f32, world: &Octree) -> bool {
        self.velocity.y +=
            seconds * if self.buoyancy > 0.0 { self.buoyancy } else { -WEIGHT * self.opacity() };
        self.velocity = WIND + (self.velocity - WIND) * (-DRAG * seconds).exp();
        let is_solid = |point: DVec3| point.y < 0.0 || world.get(point.floor().as_ivec3().into()).is_solid();
        for (index, axis) in DVec3::AXES.into_iter().enumerate() {
            let (speed, reach) = (self.velocity[index], SOLID_CORE * self.radius);
            let ahead = axis * f64::from(speed.signum());
            let meets_a_wall = || world.cast_ray(self.position.into(), ahead.into(), reach.into()).is_some();
            // A puff that began within a wall passes out of it.
            if !is_solid(self.position)
                && (is_solid(self.position + ahead * f64::from(reach)) || meets_a_wall())
            {
                self.velocity[index] = 0.0;
            }
        }
        self.position += (self.velocity * seconds).as_dvec3();
        self.radius += (DIFFUSION + ENTRAINMENT * self.velocity.length()) * seconds;
        self.amount *=
            (-seconds / (SETTLING * self.radius).clamp(SETTLING_SECONDS[0], SETTLING_SECONDS[1])).exp();
        let follow = 1.0 - (-seconds / ONSET).exp();
        let real = [self.radius, self.depth() - OPTICAL_DEPTHS[0]];
        self.shown = [0, 1].map(|index| self.shown[index] + (real[index] - self.shown[index]) * follow);
        self.depth() > OPTICAL_DEPTHS[0]
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Dust {
    puffs: Vec<Puff>,
}

impl Dust {
    pub(super) fn is_empty(&self) -> bool {
        self.puffs.is_empty()
    }

    pub(super) fn add(&mut self, puff: Puff) {
        let is_full = self.puffs.len() >= MOST_PUFFS;
        let distance = |other: &Puff| other.position.distance(puff.position) as f32;
        let has_room = |other: &&mut Puff| {
            is_full || other.depth() < THICK && (other.buoyancy > 0.0) == (puff.buoyancy > 0.0)
        };
        match self.puffs.iter_mut().filter(has_room).min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(near) if distance(near) < near.radius * if is_full { 3.0 } else { MERGING_REACH } => {
                near.absorb(&puff)
            }
            _ if is_full => {
                // Dust in a new place takes the place of the faintest.
                let faintest = self.puffs.iter_mut().min_by(|a, b| a.amount.total_cmp(&b.amount));
                faintest.into_iter().for_each(|faintest| *faintest = puff);
            }
            _ => self.puffs.push(puff),
        }
    }

    pub(super) fn advance(&mut self, seconds: f32, world: &Octree) {
        let mut left = seconds;
        while left > 0.0 && !self.is_empty() {
            let step = left.min(STEP);
            self.interact(step);
            self.puffs.retain_mut(|puff| puff.step(step, world));
            left -= step;
        }
    }

    /// How far the farthest puff is from the origin.
    #[cfg(test)]
    pub(super) fn extent(&self) -> f64 {
        self.puffs.iter().map(|puff| puff.position.length()).fold(0.0, f64::max)
    }

    /// Pushes puffs that overlap apart, and finds how deeply each is buried.
    fn interact(&mut self, seconds: f32) {
        let Some(origin) = self.puffs.first().map(|puff| puff.position) else { return };
        let fields: Vec<_> = self
            .puffs
            .iter()
            .map(|puff| ((puff.position - origin).as_vec3(), puff.radius, puff.opacity()))
            .collect();
        for (puff, &(place, radius, _)) in self.puffs.iter_mut().zip(&fields) {
            puff.cover = 0.0;
            for &(other, other_radius, opacity) in &fields {
                let (apart, reach) = (place - other, radius + other_radius);
                if apart.length_squared() < reach * reach {
                    let (away, overlap) = (apart.normalize_or_zero(), 1.0 - apart.length() / reach);
                    let weight = overlap * opacity * other_radius / reach;
                    puff.velocity += away * MOBILITY * (2.0 * PRESSURE * weight * seconds);
                    puff.cover += (-away.y).max(0.0) * 2.0 * weight;
                }
            }
        }
    }

    /// `most_overdraw` is how many times they may cover the picture. Past that, the faintest fade out.
    pub(super) fn billboards(
        &self,
        projection: &Projection,
        most_overdraw: f32,
    ) -> impl Iterator<Item = Billboard> {
        let mut puffs: Vec<_> = self.puffs.iter().collect();
        puffs.sort_by(|a, b| b.shown[1].total_cmp(&a.shown[1]));
        let mut overdraw = 0.0;
        puffs.into_iter().filter_map(move |puff| {
            let ([radius, depth], light) = (puff.shown, 0.55 + 0.45 * (-puff.cover).exp());
            let (centre, radius) = (projection.relative(puff.position), BILLBOARD_REACH * radius);
            let share = share_of_picture(centre, radius, projection);
            overdraw += share;
            let kept = (3.0 * (1.0 - overdraw / most_overdraw)).min(1.0);
            let colour = (puff.colour * light).to_array().map(|channel| channel as u8);
            let opacity = kept * (1.0 - (-depth).exp());
            (share > 0.0 && kept > 0.0)
                .then(|| Billboard::new(centre, radius, colour, opacity, 0.0, puff.seed))
        })
    }
}

/// How much of the picture a billboard covers. One that the eye is within is not drawn.
fn share_of_picture(centre: Vec3, radius: f32, projection: &Projection) -> f32 {
    let [x, y, depth] = projection.rows();
    let depth = depth.dot(centre);
    if depth <= 0.0 || centre.length() < 0.8 * radius {
        return 0.0;
    }
    let covered = |row: Vec3| {
        let [low, high] =
            [-radius, radius].map(|end| ((row.dot(centre) + end * row.length()) / depth).clamp(-1.0, 1.0));
        (high - low) / 2.0
    };
    covered(x) * covered(y)
}

#[cfg(test)]
mod tests {
    use ejecta_octree::{Id, Region};

    use super::*;

    /// A column of thick dust over the origin.
    fn column() -> Dust {
        let mut dust = Dust::default();
        for index in 0..2000 {
            let turn = f64::from(index);
            let place = DVec3::new(30.0 * turn.sin(), 10.0 + turn * 0.05, 30.0 * (1.7 * turn).cos());
            dust.add(Puff::new(place, 7.0, 90.0, Vec3::splat(200.0), 0.0));
        }
        dust
    }

    fn farthest(dust: &Dust, direction: DVec3) -> f64 {
        dust.puffs.iter().map(|puff| puff.position.dot(direction)).fold(0.0, f64::max)
    }

    #[test]
    fn a_cloud_spreads_along_the_ground_as_far_as_a_wall_and_hangs_for_ten_to_twenty_seconds() {
        let (mut dust, mut world) = (column(), Octree::new(Region::new([-512, 0, -512], [512; 3])));
        world.fill(&Region::new([50, 0, -500], [51, 500, 500]), Id::new(3));
        assert!(dust.puffs.len() <= MOST_PUFFS);
        dust.advance(10.0, &world);
        let thickest = |dust: &Dust| dust.puffs.iter().map(Puff::opacity).fold(0.0, f32::max);
        assert!(thickest(&dust) > 0.1, "{}", thickest(&dust));
        let [open, walled] = [DVec3::NEG_X, DVec3::X].map(|direction| farthest(&dust, direction));
        assert!(open > 80.0 && walled < 50.0 && farthest(&dust, DVec3::NEG_Y) == 0.0, "{open} {walled}");
        dust.advance(10.0, &world);
        assert!(thickest(&dust) < 0.2, "{}", thickest(&dust));
        dust.advance(10.0, &world);
        assert!(dust.is_empty());
    }
}
