//! The voxels and the shots that all contenders are given.

use std::array::from_fn;
use std::path::Path;

use anyhow::{Context, Result};
use ejecta_formats::{file, vox};
use ejecta_octree::{Ball, Id, Model, Octree, Orientation};
use ejecta_scenes::SceneName;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The radius of a crater, in voxels.
pub(crate) const CRATER_RADIUS: u32 = 8;

/// A named model. Like every scene, it has no voxel at a negative coordinate.
#[derive(Clone)]
pub(crate) struct Workload {
    pub(crate) name: String,
    pub(crate) model: Model,
}

impl Workload {
    /// A built-in scene.
    pub(crate) fn scene(name: &str) -> Result<Self> {
        Ok(Self { name: name.to_owned(), model: name.parse::<SceneName>()?.build()?.model })
    }

    /// A `.vox` file.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let scene =
            vox::read(&file::read(path)?, &[]).with_context(|| format!("cannot read {}", path.display()))?;
        anyhow::ensure!(!scene.model.tree.is_empty(), "{} has no voxels to measure", path.display());
        Ok(Self {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            model: scene.model,
        })
    }

    /// The same after `count` craters.
    pub(crate) fn cratered(&self, count: usize) -> Self {
        let mut model = self.unshared();
        carve_all(&mut model.tree, &self.shots(count, CRATER_RADIUS, 1));
        Self { name: format!("{}, {count} craters", self.name), model }
    }

    /// Balls around the voxels that rays from straight above strike, each after the holes of those before it.
    pub(crate) fn shots(&self, count: usize, radius: u32, seed: u64) -> Vec<Ball> {
        let (mut tree, mut rng) = (self.model.tree.clone(), Xoshiro256PlusPlus::seed_from_u64(seed));
        let (size, mut shots) = (self.size(), Vec::with_capacity(count));
        while shots.len() < count && !tree.is_empty() {
            let [x, z] = [0, 2].map(|i| rng.random_range(0.0..f64::from(size[i])));
            if let Some(hit) = tree.cast_ray([x, f64::from(size[1]), z], [0.0, -1.0, 0.0], f64::INFINITY) {
                shots.push(Ball::new(hit.voxel, radius));
                carve_all(&mut tree, &shots[shots.len() - 1..]);
            }
        }
        shots
    }

    /// One past its highest voxel, along each axis.
    pub(crate) fn size(&self) -> [i32; 3] {
        self.model.tree.bounding_box().map_or([0; 3], |bounds| bounds.max)
    }

    /// A copy that shares no subtree, so that editing it copies none: a world without history.
    pub(crate) fn unshared(&self) -> Model {
        let mut tree = Octree::world();
        tree.edit().paste(&self.model.tree, [0; 3], Orientation::default(), &from_fn(|id| Id::new(id as u8)));
        Model::new(tree, self.model.palette.clone())
    }
}

/// Carves each ball in an edit of its own.
pub(crate) fn carve_all(tree: &mut Octree, balls: &[Ball]) {
    for ball in balls {
        let mut edit = tree.edit();
        edit.fill(ball, Id::EMPTY);
        std::hint::black_box(edit.finish());
    }
}
