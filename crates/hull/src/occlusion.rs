//! Ambient occlusion at the corners of faces, for another renderer.

use std::array::from_fn;

use ejecta_octree::{Material, Model, Region, Shape};

use crate::vertices::triangles;
use crate::{Mesh, MeshKey, Quad, Vertex, vertices};

/// The side of a cell with a border of one voxel.
const SIDE: usize = 34;

/// As [`vertices`], with each vertex's [`occlusion`](Vertex::occlusion) by the three voxels that touch it in front of
/// its face. Glass occludes nothing. Quads are cut where the occlusion changes, so there are more triangles.
///
/// `model` is the volume that the mesh is of. An edit can darken a mesh in which no face changes, even across a
/// corner of its cell: [`Hull::set_resend_neighbours`](crate::Hull::set_resend_neighbours) has those handed over again. A coarse
/// mesh gets no occlusion.
#[doc(alias("ambient_occlusion", "ao"))]
pub fn occluded_vertices(mesh: &Mesh, key: MeshKey, model: &Model) -> Vec<Vertex> {
    if key.level > 0 {
        return vertices(mesh, key, &model.palette);
    }
    let (opaque, mut vertices) = (Opaque::around(key.origin(), model), Vec::new());
    for quad in mesh.surface() {
        opaque
            .split(quad, |part, occlusion| vertices.extend(triangles(part, key, &model.palette, occlusion)));
    }
    vertices
}

/// The opaque voxels of a cell and its border, by y and z, with a bit for each x.
struct Opaque([[u64; SIDE]; SIDE]);

impl Opaque {
    fn around(origin: [i32; 3], model: &Model) -> Self {
        let region = Region::new([-1; 3], [SIDE as i32 - 1; 3]).translated(origin);
        let (glass, mut rows) = (model.palette.ids_of(Material::Glass), [[0; SIDE]; SIDE]);
        for brick in
            Region::new([-1; 3], [5; 3]).points().map(|brick| from_fn(|axis| origin[axis] + 8 * brick[axis]))
        {
            let voxels = model.tree.brick(brick);
            for voxel in (voxels.occupancy() & !voxels.select(&glass) & region.mask(brick)).points() {
                let [x, y, z] = from_fn(|axis| (brick[axis] + voxel[axis] - region.min[axis]) as usize);
                rows[y][z] |= 1 << x;
            }
        }
        Self(rows)
    }

    fn get(&self, [x, y, z]: [i32; 3]) -> bool {
        self.0[(y + 1) as usize][(z + 1) as usize] >> (x + 1) & 1 == 1
    }

    /// That of each corner of a quad of one face.
    fn occlusion(&self, face: Quad) -> [u8; 4] {
        let (axis, voxel) = (face.direction().axis(), face.min().map(i32::from));
        let front = face.direction().step(voxel, 1);
        face.corners().map(|corner| {
            let toward = |mut place: [i32; 3], along: usize| {
                place[along] += 2 * (i32::from(corner[along]) - voxel[along]) - 1;
                place
            };
            let [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
            match [toward(front, u), toward(front, v), toward(toward(front, u), v)]
                .map(|place| self.get(place))
            {
                [true, true, _] => 3,
                beside => beside.into_iter().map(u8::from).sum(),
            }
        })
    }

    /// Cuts a quad into rectangles of like faces. Each is longer than a face only in a direction in which its
    /// occlusion is constant.
    fn split(&self, quad: Quad, mut visit: impl FnMut(Quad, [u8; 4])) {
        let (axis, (min, size)) = (quad.direction().axis(), (quad.min(), quad.size()));
        // The directions from corner 0 to corner 1, and from there to corner 2.
        let [u, v] =
            if quad.direction().is_positive() { [1, 2] } else { [2, 1] }.map(|next| (axis + next) % 3);
        let part = |at: [usize; 2], extent: [usize; 2]| {
            let (mut min, mut size) = (min, [1; 3]);
            (min[u], min[v], size[u], size[v]) =
                (min[u] + at[0] as u8, min[v] + at[1] as u8, extent[0] as u8, extent[1] as u8);
            quad.with_box(min, size)
        };
        let (width, height) = (usize::from(size[u]), usize::from(size[v]));
        let mut faces: Vec<_> = (0..width * height)
            .map(|at| Some(self.occlusion(part([at % width, at / width], [1; 2]))))
            .collect();
        for first in 0..faces.len() {
            let Some(corners @ [a, b, c, d]) = faces[first] else { continue };
            let (i, j) = (first % width, first / width);
            let is_like = |i: usize, j: usize| faces[j * width + i] == Some(corners);
            let across = 1 + (i + 1..width).take_while(|&i| a == b && c == d && is_like(i, j)).count();
            let down = 1
                + (j + 1..height)
                    .take_while(|&j| a == d && b == c && (i..i + across).all(|i| is_like(i, j)))
                    .count();
            (j..j + down).for_each(|j| faces[j * width + i..][..across].fill(None));
            visit(part([i, j], [across, down]), corners);
        }
    }
}

/// The cells whose occlusion an edit can change, given those that it changed or touched by a face. A voxel that touches
/// a cell by an edge or a corner also touches, by its faces, the cells between that one and its own.
pub(crate) fn cells_in_reach(
    is_changed: impl Fn([i32; 3]) -> bool,
    cell: [i32; 3],
) -> impl Iterator<Item = [i32; 3]> {
    let moved = move |offset: [i32; 3]| from_fn(|axis| cell[axis] + offset[axis]);
    let is_reached = move |offset: &[i32; 3]| {
        (0..3).all(|axis| is_changed(moved(from_fn(|other| if other == axis { offset[axis] } else { 0 }))))
    };
    Region::between([-1; 3], [1; 3]).points().filter(is_reached).map(moved)
}
