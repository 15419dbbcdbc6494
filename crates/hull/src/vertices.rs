//! A mesh as plain vertices, for another renderer.

use std::array::from_fn;

use ejecta_octree::{Entry, Material, Palette};

use crate::{Mesh, MeshKey, Quad};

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
    /// Ambient occlusion, from 0 in the open to 1 in a corner. Only [`occluded_vertices`](crate::occluded_vertices)
    /// gives any.
    pub occlusion: f32,
}

/// The surface of a mesh as a list of triangles: three vertices each, counter-clockwise as seen from outside.
///
/// Glass is among them: tell it by `entry.material`. The faces behind glass are not, so a renderer with see-through
/// glass adds [`Layer::BehindGlass`](crate::Layer::BehindGlass) from [`Mesh::quads`]. A mesh of
/// [`Mode::Textured`](crate::Mode::Textured) has no colours to give. An ID that `palette` lacks comes out as magenta.
pub fn vertices(mesh: &Mesh, key: MeshKey, palette: &Palette) -> Vec<Vertex> {
    let mut vertices = Vec::with_capacity(6 * mesh.quad_count());
    mesh.surface().for_each(|quad| vertices.extend(triangles(quad, key, palette, [0; 4])));
    vertices
}

/// The two triangles of a quad, given how many of three voxels occlude each of its corners.
pub(crate) fn triangles(quad: Quad, key: MeshKey, palette: &Palette, occlusion: [u8; 4]) -> [Vertex; 6] {
    let entry = palette.get(quad.id()).unwrap_or(Entry::new([255, 0, 255], Material::Brick));
    let (origin, corners, normal) =
        (key.origin(), quad.corners(), quad.direction().offset().map(|c| c as f32));
    // The diagonal runs between the lighter corners, or one dark corner would streak across the quad.
    let first = usize::from(occlusion[0] + occlusion[2] > occlusion[1] + occlusion[3]);
    [0, 1, 2, 0, 2, 3].map(|corner: usize| (first + corner) % 4).map(|corner| Vertex {
        position: from_fn(|i| (origin[i] + (i32::from(corners[corner][i]) << key.level)) as f32),
        normal,
        entry,
        occlusion: f32::from(occlusion[corner]) / 3.0,
    })
}
