//! Binary glTF 2.0, from meshes that are already built.
//!
//! Vertices are in metres and in world coordinates, so nodes have no transforms. Each palette entry becomes a
//! material; in [`Mode::Textured`] the colours go into atlases instead. Vertices are streamed out, so memory follows
//! the quads and not the file.

mod atlas;
mod document;
mod face;
mod look;

use std::collections::BTreeMap;
use std::io::{self, Write};

use ejecta_hull::{Layer, Mesh, Mode, Quad};
use ejecta_octree::{Direction, Model};
use glam::{DAffine3, DVec3};

use self::atlas::Atlas;
use self::document::Document;
use self::face::Face;
use self::look::Look;
use crate::Placement;

/// One node of the file: the standing world, or a body.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part<'a> {
    /// What the node is called.
    pub name: String,
    /// The voxels that `meshes` were built from.
    pub model: &'a Model,
    /// Where it lies.
    pub placement: Placement,
    /// Its full-detail meshes, each with its cell, in any order.
    pub meshes: Vec<([i32; 3], &'a Mesh)>,
}

impl<'a> Part<'a> {
    /// The node for a model and its meshes.
    pub fn new(
        name: String,
        model: &'a Model,
        placement: Placement,
        meshes: Vec<([i32; 3], &'a Mesh)>,
    ) -> Self {
        Self { name, model, placement, meshes }
    }
}

/// Why a `.glb` file was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The format's lengths are 32 bits. Nothing has been written.
    #[error(
        "its {0} quads would pass the 4 GiB that a .glb file can hold; use `--mode greedy` or a smaller scene"
    )]
    TooLarge(u64),
    /// The bytes could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The faces of one node that have one look.
struct Primitive {
    node: usize,
    look: Look,
    to_metres: DAffine3,
    faces: Vec<Face>,
}

/// Writes a node for each part, and one for its opaque faces that glass covers, if it has any. `mode` is the one that the meshes were built in, and `voxel_size` is in metres.
///
/// # Panics
/// If a mesh holds an ID that its part's palette lacks.
pub fn write(out: &mut dyn Write, parts: &[Part<'_>], mode: Mode, voxel_size: f64) -> Result<(), Error> {
    let quads: u64 =
        parts.iter().flat_map(|part| &part.meshes).map(|(_, mesh)| mesh.quad_count() as u64).sum();
    if quads * face::PLAIN_BYTES as u64 > u64::from(u32::MAX) {
        return Err(Error::TooLarge(quads));
    }
    let mut atlas = Atlas::default();
    let (mut nodes, mut primitives) = (Vec::new(), Vec::new());
    for (part, is_behind_glass) in
        [false, true].into_iter().flat_map(|is| parts.iter().map(move |part| (part, is)))
    {
        let to_metres = DAffine3::from_scale(DVec3::splat(voxel_size)) * part.placement.affine();
        let groups = group_faces(part, is_behind_glass, (mode == Mode::Textured).then_some(&mut atlas));
        if !is_behind_glass || !groups.is_empty() {
            primitives.extend(groups.into_iter().map(|(look, faces)| Primitive {
                node: nodes.len(),
                look,
                to_metres,
                faces,
            }));
            nodes.push(if is_behind_glass {
                format!("{} behind glass", part.name)
            } else {
                part.name.clone()
            });
        }
    }
    let pictures = atlas.into_pictures().map_err(io::Error::other)?;
    Document::new(nodes, &primitives, &pictures, voxel_size).write(out)
}

fn group_faces(
    part: &Part<'_>,
    is_behind_glass: bool,
    mut atlas: Option<&mut Atlas>,
) -> BTreeMap<Look, Vec<Face>> {
    // Sorted, so that the file does not depend on which worker finished first.
    let mut meshes = part.meshes.clone();
    meshes.sort_unstable_by_key(|&(cell, _)| cell);
    let mut groups = BTreeMap::<Look, Vec<Face>>::new();
    for (cell, mesh) in meshes {
        let covered =
            Direction::ALL.into_iter().flat_map(|direction| mesh.quads(Layer::BehindGlass, direction));
        let quads: Vec<Quad> =
            if is_behind_glass { covered.copied().collect() } else { mesh.surface().collect() };
        for quad in quads {
            let mut face = Face::new(cell, quad);
            let look = match &mut atlas {
                Some(atlas) => atlas.paint(&mut face, part.model),
                None => {
                    Look::Plain(part.model.palette.get(quad.id()).expect("a mesh's IDs are in its palette"))
                }
            };
            groups.entry(look).or_default().push(face);
        }
    }
    groups
}
