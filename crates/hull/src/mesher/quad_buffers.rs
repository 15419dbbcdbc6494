//! Scratch buffers that collect one job's quads, and assemble them into a mesh.

use std::hint::select_unpredictable;

use ejecta_octree::{Direction, IdSet};

use super::emit::{Emit, List, Lists, SLACK};
use super::merge::Slab;
use super::{Slabs, set_bits};
use crate::mesh::{LAYER_SEGMENTS, SEGMENTS, segment};
use crate::{Layer, Mesh, Quad};

/// Where a segment's quads are in the buffer of its layer.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    count: u16,
    area: u16,
}

/// The quads of one layer.
#[derive(Default)]
struct Buffer {
    /// Only the first `used` quads belong to the current job.
    quads: Vec<Quad>,
    used: usize,
}

impl Buffer {
    /// Starts a segment of at most `most` quads.
    #[inline(always)]
    fn open(&mut self, most: usize) -> List<'_> {
        if self.quads.len() < self.used + most + SLACK {
            self.quads.resize(self.used + most + GROWTH, Quad::template(Direction::PosX, 0));
        }
        List { room: &mut self.quads[self.used..], count: 0, area: 0 }
    }

    #[inline(always)]
    fn close(&mut self, (count, area): (usize, u32)) -> Span {
        let start = self.used as u32;
        self.used += count;
        Span { start, count: count as u16, area: area as u16 }
    }
}

/// The room, in quads, that a buffer has to spare after it grows.
const GROWTH: usize = 512;

pub(super) struct QuadBuffers {
    layers: [Buffer; 3],
    spans: [Span; SEGMENTS],
}

impl QuadBuffers {
    pub(super) fn new() -> Self {
        Self { layers: Default::default(), spans: [Span::default(); SEGMENTS] }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.layers.iter_mut().for_each(|buffer| buffer.used = 0);
        self.spans = [Span::default(); SEGMENTS];
    }

    /// Takes the sheet that `slab` last merged as a segment. Opaque quads with one of `glass_ids` go to that layer.
    #[inline(always)]
    pub(super) fn take(
        &mut self,
        slab: &Slab,
        (layer, direction, number): (Layer, Direction, usize),
        glass_ids: Option<&IdSet>,
        emit: &impl Emit,
    ) {
        let (most, [opaque, glass, behind]) = (slab.corners.faces().len(), &mut self.layers);
        let (main, glass) = match layer {
            Layer::Opaque => (opaque, glass_ids.map(|ids| (ids, glass.open(most)))),
            Layer::Glass => (glass, None),
            Layer::BehindGlass => (behind, None),
        };
        let mut lists = Lists { template: Quad::template(direction, number), main: main.open(most), glass };
        emit(slab, &mut lists);
        let total = |list: List<'_>| (list.count, list.area);
        let (of_main, of_glass) = (total(lists.main), lists.glass.map(|(_, list)| total(list)));
        self.spans[segment(layer, direction, number)] = main.close(of_main);
        if let Some(total) = of_glass {
            self.spans[segment(Layer::Glass, direction, number)] =
                self.layers[Layer::Glass as usize].close(total);
        }
    }

    /// Whether `old` already has these quads in `slabs`.
    pub(super) fn matches(&self, old: &Mesh, slabs: Slabs) -> bool {
        let same = |i: usize| self.segment(i) == old.segments(i, 1);
        (0..3).all(|layer| set_bits(slabs.segments()).all(|bit| same(layer * LAYER_SEGMENTS + bit)))
    }

    #[inline]
    fn segment(&self, segment: usize) -> &[Quad] {
        let Span { start, count, .. } = self.spans[segment];
        &self.layers[segment / LAYER_SEGMENTS].quads[start as usize..][..usize::from(count)]
    }

    /// Takes `slabs` from what was just found, and the rest from `old`.
    pub(super) fn assemble(&self, old: &Mesh, slabs: Slabs) -> Mesh {
        let (new, mut mesh, mut total) = (slabs.segments(), Mesh::default(), 0);
        let mut filled = [0_u32; 3];
        for (layer, filled) in filled.iter_mut().enumerate() {
            for (bit, i) in (layer * LAYER_SEGMENTS..).take(LAYER_SEGMENTS).enumerate() {
                let (span, kept) = (self.spans[i], (old.starts[i + 1] - old.starts[i], old.areas[i]));
                let (count, area) =
                    select_unpredictable(new >> bit & 1 != 0, (u32::from(span.count), span.area), kept);
                total += count;
                *filled |= u32::from(count > 0) << bit;
                (mesh.starts[i + 1], mesh.areas[i]) = (total, area);
            }
        }
        let mut quads = Vec::with_capacity(total as usize);
        for (layer, filled) in filled.into_iter().enumerate() {
            let sources = [&old.quads[..], &self.layers[layer].quads];
            for bit in set_bits(filled) {
                let (i, is_new) = (layer * LAYER_SEGMENTS + bit, new >> bit & 1 != 0);
                let start = select_unpredictable(is_new, self.spans[i].start, old.starts[i]) as usize;
                let count = (mesh.starts[i + 1] - mesh.starts[i]) as usize;
                quads.extend_from_slice(&sources[usize::from(is_new)][start..start + count]);
            }
        }
        mesh.quads = quads.into_boxed_slice();
        mesh
    }
}
