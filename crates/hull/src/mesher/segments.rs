//! The quads that one job has found, and putting them together as a mesh.

use std::hint::select_unpredictable;

use ejecta_octree::Direction;
use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::Slabs;
use crate::mesh::{LAYER_SEGMENTS, SEGMENTS, SURFACE_SEGMENTS, segment};
use crate::{Layer, Mesh, Quad};

pub(super) struct Segments {
    /// The first `used` are the job's, in the order of a mesh.
    quads: Vec<Quad>,
    used: usize,
    counts: [u32; SEGMENTS],
}

impl Segments {
    pub(super) fn new() -> Self {
        Self { quads: Vec::new(), used: 0, counts: [0; SEGMENTS] }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        (self.used, self.counts) = (0, [0; SEGMENTS]);
    }

    /// Adds the four segments of a layer and direction, and returns room for their quads in batches of eight.
    /// Layers and directions must come in order.
    #[inline(always)]
    pub(super) fn append(
        &mut self,
        layer: Layer,
        direction: Direction,
        counts: [u32; 4],
    ) -> &mut [[Quad; 8]] {
        self.counts[segment(layer, direction, 0)..][..4].copy_from_slice(&counts);
        let start = self.used;
        self.used += counts.into_iter().sum::<u32>() as usize;
        if self.quads.len() < self.used + 8 {
            self.quads.resize((self.used + 8).next_power_of_two(), Quad([0; 2]));
        }
        self.quads[start..].as_chunks_mut().0
    }

    /// Whether `old` already has these quads in `slabs`.
    #[inline(always)]
    pub(super) fn matches(&self, old: &Mesh, slabs: Slabs) -> bool {
        let mut rest = &self.quads[..self.used];
        (0..SEGMENTS).filter(|i| slabs.segments() >> (i % LAYER_SEGMENTS) & 1 != 0).all(|i| {
            let new;
            (new, rest) = rest.split_at(self.counts[i] as usize);
            new == old.segments(i, 1)
        })
    }

    /// Takes `slabs` from what was just found, and the rest from `old`.
    #[simd]
    pub(super) fn assemble<S: Simd>(&self, _: S, old: &Mesh, slabs: Slabs) -> Mesh {
        let in_layer = u128::from(slabs.segments());
        let is_new = in_layer | in_layer << LAYER_SEGMENTS | in_layer << (2 * LAYER_SEGMENTS);
        let mut starts = [0; SEGMENTS + 1];
        for layer in 0..3 {
            for (bit, i) in (layer * LAYER_SEGMENTS..).take(LAYER_SEGMENTS).enumerate() {
                let kept = old.starts[i + 1] - old.starts[i];
                starts[i + 1] =
                    starts[i] + select_unpredictable(in_layer >> bit & 1 != 0, self.counts[i], kept);
            }
        }

        // Segments that follow one another in the same source are copied together.
        let total = starts[SEGMENTS] as usize;
        let (mut quads, mut first, mut taken) = (Vec::with_capacity(total), 0, 0);
        while quads.len() < total {
            let end = (first + (is_new >> first).trailing_zeros() as usize).min(SEGMENTS);
            quads.extend_from_slice(old.segments(first, end - first));
            first = end + (is_new >> end).trailing_ones() as usize;
            let count = (starts[first] - starts[end]) as usize;
            quads.extend_from_slice(&self.quads[taken..taken + count]);
            taken += count;
        }
        let mut faces = 0;
        for quad in &quads[..starts[SURFACE_SEGMENTS] as usize] {
            faces += quad.area();
        }
        Mesh { quads: quads.into_boxed_slice(), starts, faces }
    }
}
