//! Quads as the vertex shader reads them. `quad.wgsl` has the layout.

use bytemuck::{Pod, Zeroable};
use ejecta_hull::Quad;
use ejecta_octree::{Direction, Entry, Material, Palette};
use glam::{UVec3, Vec3};

/// A quad's place and size within its mesh. Its width runs along the axis after its normal's, and its height along
/// the one after that.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct PackedRect(u32);

impl PackedRect {
    /// The faces toward `direction` of a box of voxels that is one thick that way.
    #[inline]
    pub(crate) fn new(direction: Direction, min: [u8; 3], size: [u8; 3]) -> Self {
        let axis = direction.axis();
        let mut corner = min.map(u32::from);
        corner[axis] += u32::from(direction.is_positive());
        let [width, height] = [1, 2].map(|turn| u32::from(size[(axis + turn) % 3]) - 1);
        let direction = direction.index() as u32;
        PackedRect(
            corner[0] | corner[1] << 6 | corner[2] << 12 | width << 18 | height << 23 | direction << 28,
        )
    }

    #[inline]
    pub(crate) fn of(quad: &Quad) -> Self {
        PackedRect::new(quad.direction(), quad.min(), quad.size())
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
pub(crate) struct PackedMaterial(u32);

impl PackedMaterial {
    pub(crate) fn of(entry: Entry) -> Self {
        let [red, green, blue] = entry.colour;
        let glow = entry.glow.div_ceil(2).min(127);
        PackedMaterial(u32::from_le_bytes([
            red,
            green,
            blue,
            glow << 1 | u8::from(entry.material == Material::Metal),
        ]))
    }

    #[inline]
    pub(super) fn glows(self) -> bool {
        self.0 >> 25 != 0
    }

    /// The emitted light, if any: 1 for white at full glow.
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
        PackedMaterial(u32::from_le_bytes([red, green, blue, edges << 4]))
    }

    /// The packed material of each ID. An ID that the palette lacks is grey.
    pub(crate) fn table(palette: &Palette) -> [PackedMaterial; 256] {
        let mut table = [PackedMaterial(0x80_80_80); 256];
        for (id, entry) in palette.iter() {
            table[id.index()] = PackedMaterial::of(entry);
        }
        table
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PackedQuad {
    pub(crate) rect: PackedRect,
    pub(crate) material: PackedMaterial,
}
