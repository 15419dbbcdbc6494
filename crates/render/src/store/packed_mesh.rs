//! A mesh on the GPU: where its quads lie in the pool, and what culling needs to know of them.

use std::ops::Range;

use ejecta_hull::{Layer, MeshKey};
use ejecta_octree::Direction;
use glam::{DVec3, IVec3, Mat3, UVec3, Vec3A};

use super::packed_quad::PackedQuad;
use super::pool::{Pool, Slot};
use super::table::split;
use crate::bounds::Bounds;
use crate::{RenderError, Transform};

/// In the order of their numbers.
pub(crate) const LAYERS: [Layer; 3] = [Layer::Opaque, Layer::Glass, Layer::BehindGlass];

/// The order of a layer's lists, and of the bits that choose among them. Of the three directions that usually face the
/// eye, at least two are then neighbours in six cases out of eight, and go in one draw call.
const DIRECTIONS: [Direction; 6] =
    [Direction::PosX, Direction::PosY, Direction::PosZ, Direction::NegX, Direction::NegY, Direction::NegZ];

/// On the GPU's path an instance has this many quads. Fewer would leave lanes idle, and more be wasted on small meshes.
pub(crate) const BATCH_QUADS: u32 = 64;

/// A mesh on the GPU: its quads lie by layer, and within a layer by direction.
#[repr(C)]
pub(crate) struct PackedMesh {
    pub(crate) key: MeshKey,
    pub(crate) slot: Slot,
    /// For each layer, how many quads it has, and how many batches those make.
    sizes: [[u32; 2]; 3],
    /// A bit for each list that is not empty.
    filled: u32,
    /// A hash of its cell, from which its grain comes. Bit 0 is clear.
    pub(crate) seed: u32,
    pub(crate) place: Place,
    starts: [u32; 19],
    /// The bounding box of the quads, in the mesh's units.
    pub(crate) bounds: Bounds,
    /// The plane of the rearmost quad of each direction, positive ones first, for back-face culling: from behind that
    /// plane, all quads of the direction face away.
    pub(crate) rear_planes: [Vec3A; 2],
}

/// Where a mesh is in the world.
#[repr(C)]
pub(crate) struct Place {
    pub(crate) bounds: Bounds,
    /// Whether its volume is neither moved nor turned.
    pub(crate) is_unmoved: bool,
    /// Its first corner.
    pub(crate) origin: DVec3,
    /// Its axes, each one of its units long.
    pub(crate) axes: Mat3,
}

impl Place {
    fn of(key: MeshKey, bounds: &Bounds, transform: &Transform) -> Self {
        let origin = transform.apply(IVec3::from(key.origin()).as_dvec3());
        let axes = transform.axes.as_mat3() * (1 << key.level) as f32;
        Self {
            origin,
            axes,
            bounds: bounds.placed(&axes, origin.as_vec3()),
            is_unmoved: *transform == Transform::IDENTITY,
        }
    }
}

impl PackedMesh {
    /// Uploads what `fill` appends for each layer and direction. `None` if that is nothing.
    pub(crate) fn upload(
        pool: &mut Pool,
        key: MeshKey,
        transform: &Transform,
        mut fill: impl FnMut(Layer, Direction, &mut Vec<PackedQuad>),
    ) -> Result<Option<Self>, RenderError> {
        let mut quads = Vec::with_capacity(1024);
        let mut starts = [0; 19];
        let mut rear_planes = [UVec3::splat(32), UVec3::ZERO];
        let (mut min, mut max) = (UVec3::MAX, UVec3::ZERO);
        for (list, direction) in DIRECTIONS.into_iter().cycle().take(18).enumerate() {
            fill(LAYERS[list / 6], direction, &mut quads);
            starts[list + 1] = quads.len() as u32;
            let axis = direction.axis();
            let (mut low, mut high) = (UVec3::MAX, UVec3::ZERO);
            let [along_width, along_height] = [1, 2].map(|turn| UVec3::AXES[(axis + turn) % 3]);
            for quad in &quads[starts[list] as usize..] {
                let (corner, [width, height]) = (quad.rect.corner(), quad.rect.size());
                low = low.min(corner);
                high = high.max(corner + along_width * width + along_height * height);
            }
            let plane = &mut rear_planes[usize::from(!direction.is_positive())][axis];
            *plane = if direction.is_positive() { low[axis].min(*plane) } else { high[axis].max(*plane) };
            (min, max) = (min.min(low), max.max(high));
        }
        if quads.is_empty() {
            return Ok(None);
        }
        let mix = |hash: u32, part: i32| (hash.rotate_left(15) ^ part as u32).wrapping_mul(0x9e37_79b1);
        let seed = key.cell.into_iter().chain([key.level.into(), 0]).fold(1, mix) & !1;
        let slot = pool.upload(&quads)?;
        if let Some(row) = pool.row(&slot) {
            let bytes = |corner: UVec3| corner.x | corner.y << 8 | corner.z << 16;
            (row.seed, row.low, row.high) = (seed, bytes(min), bytes(max));
            (row.starts, row.rear_planes) =
                (starts.map(|start| slot.first() + start), rear_planes.map(bytes));
        }
        let (bounds, mut sizes) = (Bounds { min: min.as_vec3(), max: max.as_vec3() }, [[0; 2]; 3]);
        for (list, ends) in starts.windows(2).enumerate() {
            sizes[list / 6][0] += ends[1] - ends[0];
            sizes[list / 6][1] += (ends[1] - ends[0]).div_ceil(BATCH_QUADS);
        }
        let mesh = PackedMesh {
            key,
            slot,
            place: Place::of(key, &bounds, transform),
            sizes,
            starts,
            filled: (0..18).map(|list| u32::from(starts[list] != starts[list + 1]) << list).sum(),
            bounds,
            rear_planes: rear_planes.map(|planes| planes.as_vec3a()),
            seed,
        };
        mesh.write_place(pool);
        Ok(Some(mesh))
    }

    /// Puts it where a volume with this transform has it.
    pub(super) fn move_to(&mut self, pool: &mut Pool, transform: &Transform) {
        self.place = Place::of(self.key, &self.bounds, transform);
        self.write_place(pool);
    }

    fn write_place(&self, pool: &mut Pool) {
        if let Some(row) = pool.row(&self.slot) {
            (row.whole, row.fraction) = split(self.place.origin);
            [row.x_axis, row.y_axis, row.z_axis] = [0, 1, 2].map(|axis| self.place.axes.col(axis));
        }
    }

    /// How many quads `layers` have, in all directions, and how many batches those make.
    #[inline]
    pub(crate) fn size(&self, layers: &[Layer]) -> [u32; 2] {
        let sizes = layers.iter().map(|&layer| self.sizes[layer as usize]);
        sizes.fold([0; 2], |[quads, batches], [more, others]| [quads + more, batches + others])
    }

    /// The lists of `layers` whose direction has its bit set in `facing`, but for the empty ones, and where each lies
    /// among the mesh's quads.
    #[inline]
    pub(crate) fn lists(
        &self,
        layers: &[Layer],
        facing: u8,
    ) -> impl Iterator<Item = (Layer, Direction, Range<u32>)> {
        let mut lists = self.list_bits(layers, facing);
        std::iter::from_fn(move || {
            let list = std::num::NonZero::new(lists)?.trailing_zeros() as usize;
            lists &= lists - 1;
            Some((LAYERS[list / 6], DIRECTIONS[list % 6], self.starts[list]..self.starts[list + 1]))
        })
    }

    /// A bit for each of those lists.
    #[inline]
    pub(crate) fn list_bits(&self, layers: &[Layer], facing: u8) -> u32 {
        layers.iter().fold(0, |bits, &layer| bits | u32::from(facing) << (6 * layer as u32)) & self.filled
    }
}
