//! The reference: a plain set of voxels, with the edits and the ray cast written as the manual defines them.

use std::collections::HashSet;

use glam::{DVec3, IVec3};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Random edits stay within this distance of the origin, on every axis.
const REACH: i32 = 48;

#[derive(Default)]
pub(crate) struct Dense(HashSet<IVec3>);

impl Dense {
    pub(crate) fn voxels(&self) -> u64 {
        self.0.len() as u64
    }

    pub(crate) fn faces(&self) -> u64 {
        let sides =
            |&voxel: &IVec3| IVec3::AXES.into_iter().flat_map(move |axis| [voxel + axis, voxel - axis]);
        self.0.iter().flat_map(sides).filter(|side| !self.0.contains(side)).count() as u64
    }

    fn fill(&mut self, min: IVec3, max: IVec3, solid: bool, inside: impl Fn(IVec3) -> bool) {
        for x in min.x..=max.x {
            for y in min.y.max(0)..=max.y {
                for voxel in (min.z..=max.z).map(|z| IVec3::new(x, y, z)).filter(|&voxel| inside(voxel)) {
                    let _ = if solid { self.0.insert(voxel) } else { self.0.remove(&voxel) };
                }
            }
        }
    }

    pub(crate) fn ball(&mut self, centre: IVec3, radius: i32, solid: bool) {
        self.fill(centre - radius, centre + radius, solid, |voxel| {
            voxel.distance_squared(centre) <= radius * radius
        });
    }

    /// The first voxel along a ray from empty space, and the normal of the face that it enters by.
    pub(crate) fn cast(&self, origin: DVec3, direction: DVec3) -> Option<(IVec3, IVec3)> {
        let mut voxel = origin.floor().as_ivec3();
        let step = direction.signum().as_ivec3();
        while (voxel * step).max_element() <= REACH {
            let exits = ((voxel + step.max(IVec3::ZERO)).as_dvec3() - origin) / direction;
            let axis = IVec3::AXES[exits.abs().min_position()] * step;
            voxel += axis;
            if self.0.contains(&voxel) {
                return Some((voxel, -axis));
            }
        }
        None
    }

    /// Makes `count` random edits across the mesh borders at the origin, and gives them as a script.
    pub(crate) fn random_edits(&mut self, seed: u64, count: usize) -> String {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut script = String::new();
        for _ in 0..count {
            let mut point =
                |reach: i32| IVec3::from_array([0; 3].map(|_| random.random_range(-reach..=reach)));
            let (at, extent) = (point(20) + IVec3::Y * 16, point(12));
            let IVec3 { x, y, z } = at;
            let radius = random.random_range(0..=10);
            let material = ["air", "stone", "wood 804020", "glass", "brick"][random.random_range(0..5)];
            script += &match random.random_range(0..3) {
                0 => {
                    self.ball(at, radius, material != "air");
                    format!("ball {x} {y} {z} {radius} {material}\n")
                }
                1 => {
                    let far = at + extent;
                    self.fill(at.min(far), at.max(far), material != "air", |_| true);
                    format!("box {x} {y} {z} {} {} {} {material}\n", far.x, far.y, far.z)
                }
                _ => {
                    let (origin, direction) =
                        (at.with_y(70).as_dvec3() + 0.3, DVec3::new(0.0137, -1.0, -0.0291));
                    if let Some((voxel, _)) = self.cast(origin, direction) {
                        self.ball(voxel, radius, false);
                    }
                    format!("shoot drill {} {} {} 0.0137 -1 -0.0291 {radius}\n", origin.x, origin.y, origin.z)
                }
            };
        }
        script
    }
}
