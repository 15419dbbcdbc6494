//! Quads as the vertex shader reads them. `quad.wgsl` has the layout.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use ejecta_hull::{Layer, Quad};
use ejecta_octree::{Direction, Entry, Material, Palette};
use glam::UVec3;

use super::pool::{Pool, Slot};
use crate::RenderError;
use crate::bounds::Bounds;

pub(crate) const LAYERS: [Layer; 3] = [Layer::Opaque, Layer::Glass, Layer::BehindGlass];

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
    /// Around its quads, in its own units.
    pub(crate) bounds: Bounds,
    /// For each direction, the plane of its hindmost quad: from behind that, all of them face away.
    pub(crate) hindmost: [u8; 6],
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
        let mut hindmost = Direction::ALL.map(|direction| if direction.is_positive() { 32 } else { 0 });
        let (mut min, mut max, mut area) = (UVec3::MAX, UVec3::ZERO, 0);
        for (list, direction) in Direction::ALL.into_iter().cycle().take(18).enumerate() {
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
            let plane: &mut u32 = &mut hindmost[direction.index()];
            *plane = if direction.is_positive() { low[axis].min(*plane) } else { high[axis].max(*plane) };
            (min, max) = (min.min(low), max.max(high));
        }
        if quads.is_empty() {
            return Ok(None);
        }
        Ok(Some(PackedMesh {
            slot: pool.upload(&quads)?,
            starts,
            bounds: Bounds { min: min.as_vec3(), max: max.as_vec3() },
            hindmost: hindmost.map(|plane| plane as u8),
            mean_area: area as f32 / quads.len() as f32,
        }))
    }

    /// Where one list lies among the mesh's quads.
    #[inline]
    pub(crate) fn list(&self, layer: Layer, direction: usize) -> Range<u32> {
        let first = match layer {
            Layer::Opaque => 0,
            Layer::Glass => 6,
            Layer::BehindGlass => 12,
        };
        self.starts[first + direction]..self.starts[first + direction + 1]
    }

    /// The lists of `layers` whose direction has its bit set in `facing`, without the empty ones.
    pub(crate) fn lists(&self, layers: &[Layer], facing: u8) -> impl Iterator<Item = Range<u32>> {
        let directions = (0..6).filter(move |direction| facing >> direction & 1 != 0);
        layers
            .iter()
            .flat_map(move |&layer| directions.clone().map(move |direction| self.list(layer, direction)))
            .filter(|list| !list.is_empty())
    }

    pub(crate) fn count(&self, layers: &[Layer], facing: u8) -> u32 {
        self.lists(layers, facing).map(|list| list.end - list.start).sum()
    }
}
