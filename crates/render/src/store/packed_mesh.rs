//! A mesh on the GPU: where its quads lie in the pool, and what culling needs to know of them.

use std::ops::Range;

use ejecta_hull::Layer;
use ejecta_octree::Direction;
use glam::{UVec3, Vec3A};

use super::packed_quad::PackedQuad;
use super::pool::{Pool, Slot};
use crate::RenderError;
use crate::bounds::Bounds;

pub(crate) const LAYERS: [Layer; 3] = [Layer::Opaque, Layer::Glass, Layer::BehindGlass];

/// The order of a layer's lists, and of the bits that choose among them. Of the three directions that usually face the
/// eye, at least two are then neighbours in six cases out of eight, and go in one draw call.
const DIRECTIONS: [Direction; 6] =
    [Direction::PosX, Direction::PosY, Direction::PosZ, Direction::NegX, Direction::NegY, Direction::NegZ];

/// A mesh on the GPU: its quads lie by layer, and within a layer by direction.
pub(crate) struct PackedMesh {
    pub(crate) slot: Slot,
    starts: [u32; 19],
    /// A bit for each list that is not empty.
    filled: u32,
    /// The bounding box of the quads, in the mesh's units.
    pub(crate) bounds: Bounds,
    /// The plane of the rearmost quad of each direction, positive ones first, for back-face culling: from behind that
    /// plane, all quads of the direction face away.
    pub(crate) rear_planes: [Vec3A; 2],
    /// The mean area of a quad, in unit faces.
    pub(crate) mean_area: f32,
}

impl PackedMesh {
    /// Uploads what `fill` appends for each layer and direction. `None` if that is nothing.
    pub(crate) fn upload(
        pool: &mut Pool,
        mut fill: impl FnMut(Layer, Direction, &mut Vec<PackedQuad>),
    ) -> Result<Option<Self>, RenderError> {
        let mut quads = Vec::with_capacity(1024);
        let mut starts = [0; 19];
        let mut rear_planes = [UVec3::splat(32), UVec3::ZERO];
        let (mut min, mut max, mut area) = (UVec3::MAX, UVec3::ZERO, 0);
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
                area += width * height;
            }
            let plane = &mut rear_planes[usize::from(!direction.is_positive())][axis];
            *plane = if direction.is_positive() { low[axis].min(*plane) } else { high[axis].max(*plane) };
            (min, max) = (min.min(low), max.max(high));
        }
        if quads.is_empty() {
            return Ok(None);
        }
        Ok(Some(PackedMesh {
            slot: pool.upload(&quads)?,
            starts,
            filled: (0..18).map(|list| u32::from(starts[list] != starts[list + 1]) << list).sum(),
            bounds: Bounds { min: min.as_vec3(), max: max.as_vec3() },
            rear_planes: rear_planes.map(|planes| planes.as_vec3a()),
            mean_area: area as f32 / quads.len() as f32,
        }))
    }

    /// The lists of `layers` whose direction has its bit set in `facing`, but for the empty ones, and where each lies
    /// among the mesh's quads.
    #[inline]
    pub(crate) fn lists(
        &self,
        layers: &[Layer],
        facing: u8,
    ) -> impl Iterator<Item = (Layer, Direction, Range<u32>)> {
        let wanted = (0..3).filter(|&layer| layers.contains(&LAYERS[layer]));
        let mut lists = wanted.fold(0, |bits, layer| bits | u32::from(facing) << (6 * layer)) & self.filled;
        std::iter::from_fn(move || {
            let list = std::num::NonZero::new(lists)?.trailing_zeros() as usize;
            lists &= lists - 1;
            Some((LAYERS[list / 6], DIRECTIONS[list % 6], self.starts[list]..self.starts[list + 1]))
        })
    }

    pub(crate) fn count(&self, layers: &[Layer], facing: u8) -> u32 {
        self.lists(layers, facing).map(|(.., list)| list.end - list.start).sum()
    }
}
