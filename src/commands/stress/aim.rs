//! Chooses shots that strike solid voxels, from nothing but a seed and the world.

use ejecta_octree::{Id, Material, Octree, Region};
use ejecta_sim::World;
use glam::{DVec3, IVec3};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// How many random rays are tried, of each kind, before the next kind is.
const TRIES: usize = 24;

pub(super) struct Aim {
    random: Xoshiro256PlusPlus,
    /// The box around the intact scene.
    bounds: Region,
}

/// A ray's origin and direction.
pub(super) type Ray = ([f64; 3], [f64; 3]);

impl Aim {
    pub(super) fn new(seed: u64, bounds: Region) -> Self {
        Self { random: Xoshiro256PlusPlus::seed_from_u64(seed), bounds }
    }

    /// The next shot. It misses only when no voxel is left.
    pub(super) fn next(&mut self, world: &World) -> Ray {
        let reach = 4.0 * f64::from(u16::MAX);
        let harms = |(origin, direction): Ray| {
            world
                .cast_ray(origin, direction, reach)
                .is_some_and(|hit| hit.entry.material != Material::Bedrock)
        };
        // From the sky at any point of the scene; failing that from within it, which is how a cave is reached.
        for attempt in 0..2 * TRIES {
            let point = self.point_within(self.bounds);
            let ray = if attempt < TRIES {
                self.ray_from_the_sky(point)
            } else {
                (point.into(), self.downward().into())
            };
            if harms(ray) {
                return ray;
            }
        }
        // Little is left, or it is thinly spread.
        let standing = self.solid_point(&world.model().tree);
        let loose = || world.bodies().next().map(|body| (body.pose(), &body.model().tree));
        let point = standing.or_else(|| {
            loose().and_then(|(pose, tree)| Some(pose.apply(self.solid_point(tree)?.into()).into()))
        });
        self.ray_from_the_sky(point.unwrap_or_default())
    }

    fn point_within(&mut self, region: Region) -> DVec3 {
        // Short of the faces, so that rounding cannot take a ray past the region.
        let fraction = DVec3::from_array([0; 3].map(|_| self.random.random_range(0.01..0.99)));
        IVec3::from(region.min).as_dvec3() + fraction * IVec3::from(region.size()).as_dvec3()
    }

    /// A direction that is uniform over the lower half of the sphere, short of the horizon.
    fn downward(&mut self) -> DVec3 {
        let drop: f64 = self.random.random_range(0.1..1.0);
        let (sin, cos) = self.random.random_range(0.0..std::f64::consts::TAU).sin_cos();
        let level = (1.0 - drop * drop).sqrt();
        DVec3::new(cos * level, -drop, sin * level)
    }

    fn ray_from_the_sky(&mut self, target: DVec3) -> Ray {
        let direction = self.downward();
        ((target - direction * IVec3::from(self.bounds.size()).as_dvec3().length()).into(), direction.into())
    }

    /// A point in a solid node, found by going down the tree at random.
    fn solid_point(&mut self, tree: &Octree) -> Option<DVec3> {
        let mut node = tree.root();
        while !node.solid {
            let children = node.key.children().into_iter().filter_map(|key| tree.node(key));
            let occupied: Vec<_> = children.filter(|child| child.id != Id::EMPTY).collect();
            node = *occupied.choose(&mut self.random)?;
        }
        Some(self.point_within(node.key.region()))
    }
}
