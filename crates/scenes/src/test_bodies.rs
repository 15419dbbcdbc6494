//! The meshing test bodies: a sphere and a cube of noise.

use ejecta_octree::{Mask, Model, Octree, Overlap, Palette, Region, Shape};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::error::Rule;
use crate::paint::{self, Paint};
use crate::{Scene, SceneError};

pub(crate) const DIAMETER: Rule =
    Rule { scene: "sphere", expected: "give an even diameter from 2 to 2048, as in sphere:256" };
pub(crate) const SIDE: Rule =
    Rule { scene: "random", expected: "give a side from 1 to 512, as in random:128" };
pub(crate) const PERCENT: Rule =
    Rule { scene: "random", expected: "give a percentage from 0 to 100, as in random:128:50" };

const COLOUR: Paint = paint::SANDSTONE;
const SEED: u64 = 1;

pub(crate) fn check_diameter(diameter: u32) -> Result<u32, SceneError> {
    DIAMETER.check(diameter, (2..=2048).contains(&diameter) && diameter.is_multiple_of(2))
}

pub(crate) fn check_side(side: u32) -> Result<u32, SceneError> {
    SIDE.check(side, (1..=512).contains(&side))
}

pub(crate) fn check_percent(percent: f32) -> Result<f32, SceneError> {
    PERCENT.check(percent, (0.0..=100.0).contains(&percent))
}

/// The voxels that are nearer than r = `diameter` / 2 to (r, r, r), in one colour, with physics off.
///
/// # Errors
/// Unless the diameter is even and from 2 to 2,048.
pub fn sphere(diameter: u32) -> Result<Scene, SceneError> {
    let ball = OpenBall { radius: check_diameter(diameter)? as i32 / 2 };
    let (mut tree, mut palette) = (Octree::world(), Palette::new());
    tree.fill(&ball, COLOUR.id_in(&mut palette));
    Ok(Scene { physics: false, ..Scene::new(Model::new(tree, palette)) })
}

/// A cube in which each voxel is solid with the given chance, in one colour, with physics off.
///
/// # Errors
/// Unless the side is from 1 to 512 and the percentage from 0 to 100.
pub fn random(side: u32, percent: f32) -> Result<Scene, SceneError> {
    let cube = Region::new([0; 3], [check_side(side)? as i32; 3]);
    let threshold = (f64::from(check_percent(percent)?) / 100.0 * (1u64 << 32) as f64) as u64;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(SEED);
    let (mut tree, mut palette) = (Octree::world(), Palette::new());
    let id = COLOUR.id_in(&mut palette);
    let mut edit = tree.edit();
    for brick in Region::new([0; 3], [side.div_ceil(8) as i32; 3]).points() {
        let min = brick.map(|c| c * 8);
        let noise = Mask(std::array::from_fn(|_| {
            (0..64).fold(0, |word, bit| word | u64::from(rng.next_u64() >> 32 < threshold) << bit)
        }));
        edit.fill_mask(min, &(noise & cube.mask(min)), id);
    }
    edit.finish();
    Ok(Scene { physics: false, ..Scene::new(Model::new(tree, palette)) })
}

/// A ball about (r, r, r) that, unlike the octree's, leaves out the voxels at exactly its radius.
struct OpenBall {
    radius: i32,
}

impl OpenBall {
    fn holds(&self, offset: [i32; 3]) -> bool {
        offset.iter().map(|&d| i64::from(d).pow(2)).sum::<i64>() < i64::from(self.radius).pow(2)
    }
}

impl Shape for OpenBall {
    fn bounds(&self) -> Region {
        Region::new([0; 3], [2 * self.radius; 3])
    }

    fn overlap(&self, node: Region) -> Overlap {
        let ends = [0, 1, 2].map(|axis| (node.min[axis] - self.radius, node.max[axis] - 1 - self.radius));
        if !self.holds(ends.map(|(low, high)| 0.clamp(low, high))) {
            Overlap::Outside
        } else if self.holds(ends.map(|(low, high)| low.abs().max(high.abs()))) {
            Overlap::Inside
        } else {
            Overlap::Crossing
        }
    }

    fn mask(&self, brick_min: [i32; 3]) -> Mask {
        let [x, y, z] =
            brick_min.map(|min| std::array::from_fn::<i32, 8, _>(|i| (min + i as i32 - self.radius).pow(2)));
        let limit = self.radius.pow(2);
        Mask(y.map(|y| {
            (0..64).fold(0, |word, bit| word | u64::from(x[bit % 8] + y + z[bit / 8] < limit) << bit)
        }))
    }
}
