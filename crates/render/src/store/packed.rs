//! Quads as the vertex shader reads them. `quad.wgsl` has the layout.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use ejecta_hull::{Layer, Quad};
use ejecta_octree::{Direction, Entry, Material, Palette};
use glam::{UVec3, Vec3, Vec3A};

use super::pool::{Pool, Slot};
use crate::RenderError;
use crate::bounds::Bounds;

pub(crate) const LAYERS: [Layer; 3] = [Layer::Opaque, Layer::Glass, Layer::BehindGlass];

/// The order of a layer's lists, and of the bits that choose among them. Of the three that usually face the eye, at least two are then neighbours in six
/// cases out of eight, and go in one draw call.
const DIRECTIONS: [Direction; 6] =
    [Direction::PosX, Direction::PosY, Direction::PosZ, Direction::NegX, Direction::NegY, Direction::NegZ];

/// A quad's place and size within its mesh. Its width runs along the axis after its normal's, and its height along
/// the one after that.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Shape(u32);

impl Shape {
    /// The faces toward `direction` of a box of voxels that is one thick that way.
    #[inline]
    pub(crate) fn new(direction: Direction, min: [u8; 3], size: [u8; 3]) -> Self {
        let axis = direction.axis();
        let mut corner = min.map(u32::from);
        corner[axis] += u32::from(direction.is_positive());
        let [width, height] = [1, 2].map(|turn| u32::from(size[(axis + turn) % 3]) - 1);
        let direction = direction.index() as u32;
        Shape(corner[0] | corner[1] << 6 | corner[2] << 12 | width << 18 | height << 23 | direction << 28)
    }

    #[inline]
    pub(crate) fn of(quad: &Quad) -> Self {
        Shape::new(quad.direction(), quad.min(), quad.size())
    }

    /// The corner with the least coordinates.
    #[inline]
    pub(crate) fn corner(self) -> UVec3 {
        UVec3::new(self.0 & 63, self.0 >> 6 & 63, self.0 >> 12 & 63)
    }

    #[inline]
    pub(crate) fn size(self) -> [u32; 2] {
        [(self.0 >> 18 & 31) + 1, (self.0 >> 23 & 31) + 1]
    }
}

/// A quad's colour, and how it takes the light or is outlined. Having it in the quad spares each vertex a look-up in
/// a palette, and each of hundreds of bodies a palette on the GPU.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Look(u32);

impl Look {
    pub(crate) fn of(entry: Entry) -> Self {
        let [red, green, blue] = entry.colour;
        let glow = entry.glow.div_ceil(2).min(127);
        Look(u32::from_le_bytes([red, green, blue, glow << 1 | u8::from(entry.material == Material::Metal)]))
    }

    #[inline]
    pub(super) fn glows(self) -> bool {
        self.0 >> 25 != 0
    }

    /// The light that it gives of its own, if any: 1 for white at full glow.
    #[inline]
    pub(super) fn emission(self) -> Option<Vec3> {
        let [red, green, blue, flags] = self.0.to_le_bytes();
        (self.glows() && [red, green, blue] != [0; 3]).then(|| {
            let colour = Vec3::from([red, green, blue].map(f32::from)) / 255.0;
            colour.powf(2.2) * (f32::from(flags >> 1) / 127.0)
        })
    }

    /// Bits 0 and 1 of `edges` outline the sides at which the width and the height begin; 2 and 3, where they end.
    pub(crate) fn outlined([red, green, blue]: [u8; 3], edges: u8) -> Self {
        Look(u32::from_le_bytes([red, green, blue, edges << 4]))
    }

    /// The look of each ID. One that the palette lacks is grey.
    pub(crate) fn table(palette: &Palette) -> [Look; 256] {
        let mut table = [Look(0x80_80_80); 256];
        for (id, entry) in palette.iter() {
            table[id.index()] = Look::of(entry);
        }
        table
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PackedQuad {
    pub(crate) shape: Shape,
    pub(crate) look: Look,
}

/// A mesh on the GPU: its quads lie by layer, and within a layer by direction.
pub(crate) struct PackedMesh {
    pub(crate) slot: Slot,
    starts: [u32; 19],
    /// A bit for each list that is not empty.
    filled: u32,
    /// Around its quads, in its own units.
    pub(crate) bounds: Bounds,
    /// For the positive directions and then the negative, the plane of the hindmost quad: from behind that, all of
    /// them face away.
    pub(crate) hindmost: [Vec3A; 2],
    /// Unit faces for each quad.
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
        let mut hindmost = [UVec3::splat(32), UVec3::ZERO];
        let (mut min, mut max, mut area) = (UVec3::MAX, UVec3::ZERO, 0);
        for (list, direction) in DIRECTIONS.into_iter().cycle().take(18).enumerate() {
            fill(LAYERS[list / 6], direction, &mut quads);
            starts[list + 1] = quads.len() as u32;
            let axis = direction.axis();
            let (mut low, mut high) = (UVec3::MAX, UVec3::ZERO);
            let [along_width, along_height] = [1, 2].map(|turn| UVec3::AXES[(axis + turn) % 3]);
            for quad in &quads[starts[list] as usize..] {
                let (corner, [width, height]) = (quad.shape.corner(), quad.shape.size());
                low = low.min(corner);
                high = high.max(corner + along_width * width + along_height * height);
                area += width * height;
            }
            let plane = &mut hindmost[usize::from(!direction.is_positive())][axis];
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
            hindmost: hindmost.map(|planes| planes.as_vec3a()),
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
