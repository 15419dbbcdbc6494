//! The mass, centre and inertia of a set of voxels.

use ejecta_octree::{Block, Id, Mask, Model, NodeKey, Palette};
use glam::{DMat3, DVec3};

use crate::Settings;
use crate::geometry::Cut;
use crate::geometry::bits::BRICK_LEVEL;

/// Densities are rounded to this many steps for each kg/m³.
const DENSITY_STEPS: f32 = 16.0;

/// Sums of density times 1, x, y, z and their products, over voxels (x, y, z).
///
/// They are exact integers, so carving can subtract from them, and a body has the same mass to the
/// last bit however it came to be: carved, restored by an undo or read from a file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Moments {
    voxels: i128,
    weight: i128,
    first: [i128; 3],
    second: [[i128; 3]; 3],
}

/// In kilograms and voxels, in the coordinates of the body's model.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mass {
    pub total: f64,
    pub centre: DVec3,
    /// The inertia tensor about the centre.
    pub inertia: DMat3,
}

impl Moments {
    pub(crate) fn of(model: &Model, settings: &Settings) -> Self {
        let mut moments = Self::default();
        let mut add = |key, id, mask: &Mask| moments.add(key, mask, density(&model.palette, id, settings));
        model.tree.blocks(model.tree.bounds(), |block| match block {
            Block::Leaf(key, id) => add(key, id, &Mask::FULL),
            Block::Brick(key, brick) => brick.for_each_id(|id, mask| add(key, id, &mask)),
        });
        moments
    }

    /// The moments of a cut of `model`, which must still hold it.
    pub(crate) fn of_cut(cut: &Cut, model: &Model, settings: &Settings) -> Self {
        let mut moments = Self::default();
        cut.for_each_id(&model.tree, |key, id, mask| {
            moments.add(key, mask, density(&model.palette, id, settings))
        });
        moments
    }

    pub(crate) fn subtract(&mut self, part: &Self) {
        self.voxels -= part.voxels;
        self.weight -= part.weight;
        for a in 0..3 {
            self.first[a] -= part.first[a];
            for b in 0..3 {
                self.second[a][b] -= part.second[a][b];
            }
        }
    }

    fn add(&mut self, key: NodeKey, mask: &Mask, density: i128) {
        let local = if key.level() == BRICK_LEVEL { brick_sums(mask) } else { cube_sums(1 << key.level()) };
        let min = key.origin().map(i128::from);
        let count = local.weight;
        self.voxels += count;
        self.weight += density * count;
        for a in 0..3 {
            self.first[a] += density * (local.first[a] + count * min[a]);
            for b in 0..3 {
                let shift = min[a] * local.first[b] + min[b] * local.first[a] + count * min[a] * min[b];
                self.second[a][b] += density * (local.second[a][b] + shift);
            }
        }
    }

    pub(crate) fn voxel_count(&self) -> u64 {
        self.voxels as u64
    }

    /// There must be at least one voxel.
    pub(crate) fn mass(&self, settings: &Settings) -> Mass {
        // Taking the centre's whole part out first keeps the difference below from cancelling.
        let origin = self.first.map(|sum| sum.div_euclid(self.weight));
        let first: [i128; 3] = std::array::from_fn(|a| self.first[a] - origin[a] * self.weight);
        let weight = self.weight as f64;
        let offset = DVec3::from(first.map(|sum| sum as f64 / weight));
        let covariance = DMat3::from_cols_array_2d(&std::array::from_fn(|a| {
            std::array::from_fn(|b| {
                let second = self.second[a][b] - origin[a] * self.first[b] - origin[b] * first[a];
                second as f64 / weight - offset[a] * offset[b]
            })
        }));
        let trace = covariance.x_axis.x + covariance.y_axis.y + covariance.z_axis.z;
        let total = weight / f64::from(DENSITY_STEPS) * settings.voxel_volume();
        Mass {
            total,
            centre: DVec3::from(origin.map(|whole| whole as f64)) + offset + 0.5,
            // A unit cube has an inertia of 1/6 about its own centre.
            inertia: (DMat3::IDENTITY * (trace + 1.0 / 6.0) - covariance) * total,
        }
    }
}

impl Mass {
    /// The root of the mean square of the distance of its mass from the centre.
    pub(crate) fn radius_of_gyration(&self) -> f64 {
        let trace = self.inertia.x_axis.x + self.inertia.y_axis.y + self.inertia.z_axis.z;
        (trace / (2.0 * self.total)).sqrt()
    }
}

fn density(palette: &Palette, id: Id, settings: &Settings) -> i128 {
    let density = palette.get(id).map_or(1.0, |entry| settings.materials[entry.material].density);
    ((density * DENSITY_STEPS).round() as i32).into()
}

/// For each row of eight voxels: their count, Σx and Σx², in fields of 20 bits.
const ROW_SUMS: [u64; 256] = {
    let mut table = [0; 256];
    let mut row = 1_usize;
    while row < 256 {
        let x = row.trailing_zeros() as u64;
        table[row] = table[row & (row - 1)] + (1 | x << 20 | (x * x) << 40);
        row += 1;
    }
    table
};

/// The moments of a mask about its brick's corner, at a density of 1.
fn brick_sums(mask: &Mask) -> Moments {
    // Only the fields read below need to fit, and a lower field never carries into them.
    let [mut plain, mut by_y, mut by_z, mut by_yy, mut by_yz, mut by_zz] = [0_u64; 6];
    for (y, layer) in (0..).zip(mask.0).filter(|&(_, layer)| layer != 0) {
        let [mut rows, mut rows_by_z] = [0; 2];
        for (z, row) in (0..).zip(layer.to_le_bytes()) {
            let sums = ROW_SUMS[usize::from(row)];
            rows += sums;
            rows_by_z += z * sums;
            by_zz += z * z * sums;
        }
        plain += rows;
        by_y += y * rows;
        by_yy += y * y * rows;
        by_z += rows_by_z;
        by_yz += y * rows_by_z;
    }
    let field = |sums: u64, power_of_x: u32| i128::from(sums >> (20 * power_of_x) & 0xf_ffff);
    let (xy, xz, yz) = (field(by_y, 1), field(by_z, 1), field(by_yz, 0));
    Moments {
        voxels: field(plain, 0),
        weight: field(plain, 0),
        first: [field(plain, 1), field(by_y, 0), field(by_z, 0)],
        second: [[field(plain, 2), xy, xz], [xy, field(by_yy, 0), yz], [xz, yz, field(by_zz, 0)]],
    }
}

/// The moments of a full cube about its corner, at a density of 1.
fn cube_sums(edge: i128) -> Moments {
    let (sum, sum_of_squares) = (edge * (edge - 1) / 2, edge * (edge - 1) * (2 * edge - 1) / 6);
    let product = |a, b| if a == b { sum_of_squares * edge * edge } else { sum * sum * edge };
    Moments {
        voxels: edge.pow(3),
        weight: edge.pow(3),
        first: [sum * edge * edge; 3],
        second: std::array::from_fn(|a| std::array::from_fn(|b| product(a, b))),
    }
}

#[cfg(test)]
mod tests {
    use ejecta_octree::{Ball, Entry, IdSet, Material, Region};

    use super::*;
    use crate::geometry::voxel_centre;

    const CORNER: [i32; 3] = [-30_016, 64, 20_000];

    fn hammer() -> Model {
        let mut model = Model::default();
        let wood = model.palette.add(Entry::new([1, 2, 3], Material::Wood)).unwrap();
        let metal = model.palette.add(Entry::new([4, 5, 6], Material::Metal)).unwrap();
        model.tree.fill(&Region::new(CORNER, [-29_997, 105, 20_017]), wood);
        model.tree.fill(&Ball::new([-29_995, 101, 20_003], 9), metal);
        model
    }

    #[test]
    fn mass_centre_and_inertia_are_those_of_the_voxels() {
        let (model, settings) = (hammer(), Settings::default());
        let voxels: Vec<(f64, DVec3)> = (model.tree.bounding_box().unwrap().points())
            .filter_map(|p| Some((model.palette.get(model.tree.get(p))?.material, voxel_centre(p))))
            .map(|(material, p)| (f64::from(settings.materials[material].density) / 1000.0, p))
            .collect();
        let total: f64 = voxels.iter().map(|(mass, _)| mass).sum();
        let centre = voxels.iter().map(|(mass, p)| p * mass).sum::<DVec3>() / total;
        let inertia = voxels.iter().fold(DMat3::ZERO, |sum, (mass, p)| {
            let r = p - centre;
            let outer = DMat3::from_cols(r * r.x, r * r.y, r * r.z);
            sum + (DMat3::IDENTITY * (r.length_squared() + 1.0 / 6.0) - outer) * *mass
        });

        let mass = Moments::of(&model, &settings).mass(&settings);
        assert!((mass.total / total - 1.0).abs() < 1e-6);
        assert!(mass.centre.abs_diff_eq(centre, 1e-6));
        assert!(mass.inertia.abs_diff_eq(inertia, inertia.x_axis.x * 1e-6));
    }

    #[test]
    fn subtracting_a_cut_equals_weighing_what_is_left() {
        let (mut model, settings) = (hammer(), Settings::default());
        let mut moments = Moments::of(&model, &settings);
        let hole = Ball::new([-30_008, 75, 20_008], 27);
        moments.subtract(&Moments::of_cut(
            &Cut::of_shape(&model.tree, &hole, &IdSet::new()),
            &model,
            &settings,
        ));
        model.tree.fill(&hole, Id::EMPTY);
        assert_eq!(moments, Moments::of(&model, &settings));
    }
}
