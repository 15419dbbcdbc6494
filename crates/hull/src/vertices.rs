//! A mesh as plain vertices, for another renderer.

use std::array::from_fn;

use ejecta_octree::{Entry, Material, Palette};

use crate::{Mesh, MeshKey};

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// The position in the volume's coordinates, in voxels.
    pub position: [f32; 3],
    /// The outward unit normal.
    pub normal: [f32; 3],
    /// The colour, material and glow.
    pub entry: Entry,
}

/// The surface of a mesh as a list of triangles: three vertices each, counter-clockwise as seen from outside.
///
/// Glass is among them: tell it by `entry.material`. The faces behind glass are not, so a renderer with see-through
/// glass adds [`Layer::BehindGlass`](crate::Layer::BehindGlass) from [`Mesh::quads`]. A mesh of
/// [`Mode::Textured`](crate::Mode::Textured) has no colours to give. An ID that `palette` lacks comes out as magenta.
pub fn vertices(mesh: &Mesh, key: MeshKey, palette: &Palette) -> Vec<Vertex> {
    let origin = key.origin();
    let mut vertices = Vec::with_capacity(6 * mesh.quad_count());
    for quad in mesh.surface() {
        let entry = palette.get(quad.id()).unwrap_or(Entry::new([255, 0, 255], Material::Brick));
        let (corners, normal) = (quad.corners(), quad.direction().offset().map(|c| c as f32));
        vertices.extend([0, 1, 2, 0, 2, 3].map(|corner: usize| Vertex {
            position: from_fn(|i| (origin[i] + (i32::from(corners[corner][i]) << key.level)) as f32),
            normal,
            entry,
        }));
    }
    vertices
}
