//! The quads of one job, on their way into a mesh.

use std::hint::select_unpredictable;

use ejecta_octree::{Direction, IdSet};

use super::merge::MAX_QUADS;
use super::{Slabs, set_bits};
use crate::mesh::{SEGMENTS, segment};
use crate::{Layer, Mesh, Quad};

/// Where a segment's quads are in the mesher's buffer.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    count: u16,
    area: u16,
}

pub(super) struct Found {
    /// The first `used` are the quads found so far.
    quads: Vec<Quad>,
    used: usize,
    spans: [Span; SEGMENTS],
}

impl Found {
    pub(super) fn new() -> Self {
        Self { quads: Vec::new(), used: 0, spans: [Span::default(); SEGMENTS] }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        (self.used, self.spans) = (0, [Span::default(); SEGMENTS]);
    }

    /// Where the next segment's quads go.
    #[inline]
    pub(super) fn room(&mut self) -> &mut [Quad; MAX_QUADS] {
        if self.quads.len() < self.used + MAX_QUADS {
            self.quads.resize(self.used + MAX_QUADS + MAX_QUADS / 2, Quad::template(Direction::PosX, 0));
        }
        self.quads[self.used..].first_chunk_mut().expect("it was just made long enough")
    }

    /// Takes the first `count` quads of the room as a segment.
    #[inline]
    pub(super) fn close(&mut self, segment: usize, count: usize, area: u32) {
        self.spans[segment] = Span { start: self.used as u32, count: count as u16, area: area as u16 };
        self.used += count;
    }

    /// Moves the quads of glass from the opaque layer to their own.
    #[inline]
    pub(super) fn separate_glass(&mut self, glass: &IdSet) {
        let first_of_glass = segment(Layer::Glass, Direction::PosX, 0);
        for opaque in 0..first_of_glass {
            let Span { start, count, .. } = self.spans[opaque];
            self.room();
            let (old, room) = self.quads.split_at_mut(self.used);
            let quads = &mut old[start as usize..][..usize::from(count)];
            let (mut moved, mut area) = (0, 0);
            for i in 0..quads.len() {
                let (quad, is_glass) = (quads[i], glass.contains(quads[i].id()));
                (quads[i - moved], room[moved]) = (quad, quad);
                moved += usize::from(is_glass);
                area += select_unpredictable(is_glass, quad.area(), 0);
            }
            self.spans[opaque].count -= moved as u16;
            self.spans[opaque].area -= area as u16;
            self.close(first_of_glass + opaque, moved, area);
        }
    }

    /// Whether `old` already has these quads in `slabs`.
    pub(super) fn is_as_in(&self, old: &Mesh, slabs: Slabs) -> bool {
        set_bits(slabs.segments()).all(|i| self.segment(i) == old.segments(i, 1))
    }

    #[inline]
    fn segment(&self, segment: usize) -> &[Quad] {
        &self.quads[self.spans[segment].start as usize..][..usize::from(self.spans[segment].count)]
    }

    /// Takes `slabs` from what was just found, and the rest from `old`.
    pub(super) fn assemble(&self, old: &Mesh, slabs: Slabs) -> Mesh {
        let (new, mut mesh, mut total, mut filled) = (slabs.segments(), Mesh::default(), 0, 0);
        for (i, span) in self.spans.iter().enumerate() {
            let kept = (old.starts[i + 1] - old.starts[i], old.areas[i]);
            let (count, area) =
                select_unpredictable(new >> i & 1 != 0, (u32::from(span.count), span.area), kept);
            total += count;
            filled |= u128::from(count > 0) << i;
            (mesh.starts[i + 1], mesh.areas[i]) = (total, area);
        }
        let mut quads = Vec::with_capacity(total as usize);
        for i in set_bits(filled) {
            quads.extend_from_slice(select_unpredictable(
                new >> i & 1 != 0,
                self.segment(i),
                old.segments(i, 1),
            ));
        }
        mesh.quads = quads.into_boxed_slice();
        mesh
    }
}
