//! The quads of one cell.

use ejecta_octree::Direction;

use crate::Quad;

/// Which faces a list of quads holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layer {
    /// The faces between opaque voxels and air.
    Opaque,
    /// The faces between glass and air.
    Glass,
    /// The faces of opaque voxels that glass touches. They can be seen but are not part of the surface, nor of any
    /// count.
    BehindGlass,
}

impl Layer {
    /// Every layer, in the order in which a mesh keeps them.
    pub const ALL: &[Self] = &[Self::Opaque, Self::Glass, Self::BehindGlass];
}

/// A segment is the quads of one layer and direction in one slab of eight planes: the unit that is rebuilt.
pub(crate) const SEGMENTS: usize = 3 * LAYER_SEGMENTS;
pub(crate) const LAYER_SEGMENTS: usize = 6 * 4;
pub(crate) const SURFACE_SEGMENTS: usize = 2 * LAYER_SEGMENTS;

#[inline]
pub(crate) const fn segment(layer: Layer, direction: Direction, slab: usize) -> usize {
    (layer as usize * 6 + direction.index()) * 4 + slab
}

/// The quads of one 32³ cell, by layer and direction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mesh {
    pub(crate) quads: Box<[Quad]>,
    /// Where each segment starts, and where the last ends.
    pub(crate) starts: [u32; SEGMENTS + 1],
    /// How many faces the surface has.
    pub(crate) faces: u32,
}

impl Mesh {
    #[inline]
    pub(crate) fn segments(&self, first: usize, count: usize) -> &[Quad] {
        &self.quads[self.starts[first] as usize..self.starts[first + count] as usize]
    }

    /// The quads of several meshes of one cell, as one mesh.
    pub(crate) fn union(parts: &[Self]) -> Self {
        let (mut quads, mut starts) = (Vec::new(), [0; SEGMENTS + 1]);
        for segment in 0..SEGMENTS {
            parts.iter().for_each(|part| quads.extend_from_slice(part.segments(segment, 1)));
            starts[segment + 1] = quads.len() as u32;
        }
        Self { quads: quads.into(), starts, faces: parts.iter().map(|part| part.faces).sum() }
    }

    /// The quads of one layer that face one way, by rising slab of eight voxels along that axis.
    #[inline]
    pub fn quads(&self, layer: Layer, direction: Direction) -> &[Quad] {
        self.segments(segment(layer, direction, 0), 4)
    }

    /// The quads between solid and air: those of [`Layer::Opaque`], then of [`Layer::Glass`].
    pub fn surface(&self) -> impl ExactSizeIterator<Item = Quad> {
        self.segments(0, SURFACE_SEGMENTS).iter().copied()
    }

    /// How many quads the surface has.
    #[inline]
    pub fn quad_count(&self) -> usize {
        self.starts[SURFACE_SEGMENTS] as usize
    }

    /// How many unit faces the surface has.
    #[inline]
    pub fn face_count(&self) -> u64 {
        self.faces.into()
    }

    /// Whether no layer has a quad.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.quads.is_empty()
    }

    /// The memory that it takes, itself included, as a hull keeps meshes on the heap.
    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.quads)
    }
}

impl Default for Mesh {
    fn default() -> Self {
        Self { quads: Box::default(), starts: [0; SEGMENTS + 1], faces: 0 }
    }
}
