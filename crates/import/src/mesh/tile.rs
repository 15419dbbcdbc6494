//! Voxelises one 32³ tile, from a signed distance field that is known only near the triangles.
//!
//! A wall grows *behind* its faces, so that a model keeps its size and a solid's shell lies within it. A voxel is solid
//! for any of three reasons:
//!
//! ```text
//!   core   its centre lies straight behind a face, within the thinnest layer whose voxels share faces: no wall leaks
//!   band   the nearest face has it behind, within two voxels: walls get their thickness, and their corners
//!   thin   opposite faces pass close by, and one runs through it: wires and rails that miss every centre
//! ```

use ejecta_octree::Id;
use glam::{IVec3, Vec3, Vec3A};

use super::triangle::{Bearing, Triangle};
use super::{Face, Triangles};

pub(super) const TILE: i32 = 32;
/// A tile is worked out with one more voxel on each side, which tells what is exposed.
const SIDE: i32 = TILE + 2;
/// The thickness of a wall, in voxels. No face bears on a voxel that is farther away.
pub(super) const REACH: f32 = 2.0;
/// Beyond the rim of a face, the band reaches this many times as far aside as it is deep. That fills an inner corner.
const SPREAD: f32 = 1.5;
/// Of faces that are about equally near, the one that the voxel is most squarely over counts, and then one that has it
/// in front. These are the weights of those two, beside the square of the distance.
const TIE_BREAKS: [f32; 2] = [4e-3, 1e-3];
/// The steps to the neighbours that can expose a voxel, the most visible first.
const NEIGHBOURS: [(i32, Vec3A); 6] = [
    (SIDE * SIDE, Vec3A::Y),
    (1, Vec3A::X),
    (-1, Vec3A::NEG_X),
    (SIDE, Vec3A::Z),
    (-SIDE, Vec3A::NEG_Z),
    (-SIDE * SIDE, Vec3A::NEG_Y),
];
const NO_FACE: u32 = u32::MAX;

/// Which voxels a triangle is tested against. Both give the same model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scan {
    /// Those near its plane, in the columns that its outline covers.
    Columns,
    /// All in its box: the plain reference.
    WholeBox,
}

#[derive(Clone, Copy)]
struct Sample {
    /// The nearest face, and about the square of its distance.
    nearest: (u32, f32),
    /// The nearest face in whose core it lies, and how deep.
    core: (u32, f32),
    is_in_band: bool,
    /// Whether a face runs through it.
    is_touched: bool,
    /// A bit for each of the six directions in which a face within one voxel looks.
    facings: u8,
}

impl Sample {
    const FAR: Self = Self {
        nearest: (NO_FACE, f32::MAX),
        core: (NO_FACE, f32::MAX),
        is_in_band: false,
        is_touched: false,
        facings: 0,
    };

    fn is_solid(&self) -> bool {
        self.core.0 != NO_FACE || self.is_in_band || self.is_touched && self.facings & self.facings >> 3 != 0
    }
}

/// What a tile has become, brick by brick, with x fastest, then z, then y.
pub(super) struct Bricks {
    pub ids: Vec<[Id; 512]>,
    /// A bit for each brick that has a voxel.
    pub used: u64,
    /// The voxels of the wall's rear half, from the tile's corner.
    pub deep: Vec<IVec3>,
}

/// One thread's scratch space.
pub(super) struct Tile<'a> {
    mesh: &'a Triangles,
    /// The size of the mesh's box.
    size: Vec3,
    samples: Vec<Sample>,
    /// The indices of those that are not `FAR`.
    touched: Vec<u32>,
    pub bricks: Bricks,
}

fn index_of(voxel: IVec3) -> usize {
    ((voxel.y * SIDE + voxel.z) * SIDE + voxel.x) as usize
}

/// The voxels whose centres lie from `low` to `high`, within the same for `limits`.
fn centres([low, high]: [f32; 2], limits: [i32; 2]) -> std::ops::Range<i32> {
    // A cast rounds toward zero, which past the clamp is down.
    let first = SIDE - (SIDE as f32 + 0.5 - low.clamp(-1.0, SIDE as f32)) as i32;
    first.max(limits[0])..((high.clamp(-0.5, SIDE as f32) + 0.5) as i32).min(limits[1])
}

impl<'a> Tile<'a> {
    pub(super) fn new(mesh: &'a Triangles, size: Vec3) -> Self {
        let bricks = Bricks { ids: vec![[Id::EMPTY; 512]; 64], used: 0, deep: Vec::new() };
        Self { mesh, size, samples: vec![Sample::FAR; SIDE.pow(3) as usize], touched: Vec::new(), bricks }
    }

    /// Makes the [`bricks`](Self::bricks) of the tile that starts at `corner`, from the faces that come near it.
    pub(super) fn build(
        &mut self,
        corner: IVec3,
        faces: impl Iterator<Item = u32>,
        scan: Scan,
        paint: &mut impl FnMut(&Face, &dyn Fn() -> Vec3) -> Id,
    ) {
        let origin = (corner - 1).as_vec3();
        self.touched.drain(..).for_each(|index| self.samples[index as usize] = Sample::FAR);
        faces.for_each(|face| self.scan(face, origin, scan));

        let Self { mesh, samples, touched, bricks, .. } = self;
        (0..64)
            .filter(|brick| bricks.used >> brick & 1 != 0)
            .for_each(|brick| bricks.ids[brick].fill(Id::EMPTY));
        bricks.used = 0;
        bricks.deep.clear();
        let triangle = |face: u32| Triangle::new(mesh.positions(&mesh.faces[face as usize]), origin);
        for index in
            touched.iter().map(|&index| index as i32).filter(|&index| samples[index as usize].is_solid())
        {
            let (sample, voxel) = (
                &samples[index as usize],
                IVec3::new(index % SIDE, index / SIDE / SIDE, index / SIDE % SIDE) - 1,
            );
            if voxel.min_element() < 0 || voxel.max_element() >= TILE {
                continue;
            }
            let centre = voxel.as_vec3a() + 1.5;
            let own = if sample.core.0 == NO_FACE { sample.nearest.0 } else { sample.core.0 };
            // Of several layers within a voxel, the one that is seen gives its colour: the nearest to the air beside it.
            let beside = NEIGHBOURS.iter().map(|&(step, way)| (&samples[(index + step) as usize], way));
            let mut seen = beside
                .filter(|(air, _)| !air.is_solid() && air.nearest.0 != NO_FACE)
                .map(|(air, way)| (air.nearest.0, way));
            let covers = |&(face, way): &(u32, Vec3A)| {
                let facing = triangle(face).filter(|it| it.normal.dot(way) > 0.0);
                facing.and_then(|it| it.bearing(centre, 1.0)).is_some_and(|it| it.is_over)
            };
            let face = if seen.clone().any(|(face, _)| face == own) {
                own
            } else {
                seen.find(covers).map_or(own, |(face, _)| face)
            };
            let weights = || {
                triangle(face)
                    .and_then(|it| Some(it.weights(centre - it.bearing(centre, 2.0 * REACH)?.offset)))
            };
            let (brick, within) = (voxel / 8, voxel % 8);
            let brick = (brick.y * 4 + brick.z) * 4 + brick.x;
            bricks.ids[brick as usize][((within.y * 8 + within.z) * 8 + within.x) as usize] =
                paint(&mesh.faces[face as usize], &|| weights().unwrap_or(Vec3::X));
            bricks.used |= 1 << brick;
            bricks
                .deep
                .extend((sample.is_in_band && sample.nearest.1 > 1.0 - TIE_BREAKS[0]).then_some(voxel));
        }
    }

    fn scan(&mut self, index: u32, origin: Vec3, scan: Scan) {
        let (mesh, face) = (self.mesh, &self.mesh.faces[index as usize]);
        let Some(triangle) = Triangle::new(mesh.positions(face), origin) else { return };
        let ([a, b, c], normal, main) = (triangle.corners, triangle.normal, triangle.main_axis());
        let (box_min, box_max) = (a.min(b).min(c), a.max(b).max(c));
        let (low, high) = (box_min - REACH, box_max + REACH);
        let [deep, along, across] = [0, 1, 2].map(|step| {
            // Sideways, nothing grows beyond the mesh's box, unless that is too thin to hold a centre.
            let axis = (main + step) % 3;
            let mesh_box = centres([-origin[axis], self.size[axis].max(1.0) - origin[axis]], [0, SIDE]);
            let range = centres(
                [low[axis], high[axis]],
                if step == 0 { [0, SIDE] } else { [mesh_box.start, mesh_box.end] },
            );
            [range.start, range.end]
        });
        let facings = (normal.cmpgt(Vec3A::splat(0.5)).bitmask()
            | normal.cmplt(Vec3A::splat(-0.5)).bitmask() << 3) as u8;
        let (core, has_holes) =
            (normal.abs().element_sum(), mesh.surfaces[face.surface as usize].has_holes());
        let [deep_step, along_step, across_step] = [0, 1, 2].map(|step| IVec3::AXES[(main + step) % 3]);
        // The slack keeps rounding from deciding which voxels are tested.
        let (reach, slope) = (REACH + 0.05, normal[main].recip());
        for row in across[0]..across[1] {
            let columns = if scan == Scan::Columns {
                centres(triangle.span([(main + 1) % 3, (main + 2) % 3], row as f32 + 0.5, reach), along)
            } else {
                along[0]..along[1]
            };
            for column in columns.map(|column| along_step * column + across_step * row) {
                let plane = 0.5 + triangle.depth(column.as_vec3a() + 0.5) * slope;
                let near_plane = || centres([plane - reach * slope.abs(), plane + reach * slope.abs()], deep);
                let layers = if scan == Scan::Columns { near_plane() } else { deep[0]..deep[1] };
                let centre_at = |layer: i32| (column + deep_step * layer).as_vec3a() + 0.5;
                let is_inner = scan == Scan::Columns
                    && triangle.is_well_over(centre_at(layers.start))
                    && triangle.is_well_over(centre_at(layers.end - 1));
                for layer in layers {
                    let (centre, sample) = (centre_at(layer), index_of(column + deep_step * layer));
                    // What is farther away than the core and than the nearest face so far changes nothing.
                    let is_hidden = || {
                        let known = self.samples[sample].nearest.1 + 4.0 * TIE_BREAKS[0];
                        (box_min - centre).max(centre - box_max).max(Vec3A::ZERO).length_squared()
                            > known.max(core * core)
                    };
                    let bearing = match scan {
                        _ if is_inner => Some(triangle.over(centre)).filter(|it| it.depth.abs() <= REACH),
                        Scan::Columns if is_hidden() => None,
                        _ => triangle.bearing(centre, REACH),
                    };
                    let counts =
                        |it: &Bearing| !face.is_covered || it.is_over && (0.0..core).contains(&it.depth);
                    let Some(bearing) = bearing.filter(counts) else { continue };
                    if !has_holes || mesh.entry_at(face, triangle.weights(centre - bearing.offset)).is_some()
                    {
                        self.record(sample, index, &bearing, core, facings);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn record(
        &mut self,
        index: usize,
        face: u32,
        &Bearing { depth, offset, is_over }: &Bearing,
        core: f32,
        facings: u8,
    ) {
        let (sample, square) = (&mut self.samples[index], offset.length_squared());
        if sample.nearest.0 == NO_FACE {
            self.touched.push(index as u32);
        }
        let key = square - TIE_BREAKS[0] * depth.abs() + if depth >= 0.0 { TIE_BREAKS[1] } else { 0.0 };
        if key < sample.nearest.1 {
            sample.nearest = (face, key);
            sample.is_in_band =
                (0.0..REACH).contains(&depth) && square <= (1.0 + SPREAD * SPREAD) * depth * depth + 1e-6;
        }
        if is_over && (0.0..core.min(sample.core.1)).contains(&depth) {
            sample.core = (face, depth);
        }
        sample.is_touched |= offset.abs().max_element() < 0.49;
        sample.facings |= if square < 1.0 { facings } else { 0 };
    }
}
