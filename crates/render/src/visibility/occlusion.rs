//! Occlusion culling on the CPU, exact and within the frame.
//!
//! Cells of the world are visited in order of their distance from the eye's cell along the axes. No ray ever comes
//! back to a lesser distance, so whatever has been visited is in front, and one bit a pixel does the work of a depth
//! buffer. The bits stand for the very pixel centres that the GPU samples, so a wall of many quads has no seams.

use std::collections::VecDeque;

use ejecta_hull::Layer;
use glam::Vec3;

use super::coverage::{Coverage, Strip};
use super::sieve::{Screen, Sieve};
use super::{Candidate, GROWTH_LIMIT, Lens};
use crate::Style;

/// Cells that touch are at most this many ranks apart.
const NEIGHBOURING_RANKS: i32 = 3;

pub(crate) struct Occlusion {
    coverage: Coverage,
    /// What the current mesh covers. Its quads come in no order, so they must not hide each other.
    inside: Vec<Strip>,
    /// Pixels on the very edge of a quad, by rank. A neighbour's grown edge may yet win them.
    edges: VecDeque<(i32, Vec<Strip>)>,
    /// A mesh is sieved quad by quad if its mean quad spans this many pixels, face-on.
    least_pixels: f32,
    /// The most quads to sieve in a frame.
    budget: u32,
}

impl Occlusion {
    /// A GPU draws a quad far faster than the CPU can judge it, so there only large, near quads are worth sieving,
    /// for what they hide. A software driver takes several times longer than the sieve.
    pub(crate) fn new(software: bool) -> Self {
        let (least_pixels, budget) = if software { (0.0, u32::MAX) } else { (48.0, 24_000) };
        Occlusion {
            coverage: Coverage::default(),
            inside: Vec::new(),
            edges: VecDeque::new(),
            least_pixels,
            budget,
        }
    }

    /// Drops the candidates that are hidden, and lists in `indices` the visible triangles of those that it sieves.
    /// `opaque` are the layers that hide what is behind them. `near` is the distance to the near plane.
    pub(crate) fn cull(
        &mut self,
        candidates: &mut Vec<Candidate>,
        lens: &Lens,
        near: f32,
        opaque: &[Layer],
        indices: &mut Vec<u32>,
    ) {
        let screen = Screen::new(lens, near);
        self.coverage.reset(lens.size);
        self.edges.clear();
        let mut budget = self.budget;
        candidates.retain_mut(|candidate| {
            while let Some((_, strips)) =
                self.edges.pop_front_if(|(rank, _)| *rank + NEIGHBOURING_RANKS < candidate.rank)
            {
                strips.into_iter().for_each(|strip| self.coverage.cover(strip));
            }
            let grown = candidate.bounds.grown(GROWTH_LIMIT * (1 << candidate.key.level) as f32);
            let (columns, rows) = screen.pixels_under(&grown);
            if !self.coverage.any_open(columns, rows) {
                return false;
            }
            let Some(mesh) = candidate.resident.filter(|_| candidate.style == Style::Solid) else {
                return true;
            };
            let scale = lens.focal() / candidate.bounds.distance_to(Vec3::ZERO).max(1.0);
            let hides = candidate.world_mesh().is_some();
            let pixels = if hides { candidate.packed.mean_area * scale * scale } else { 0.0 };
            let quads = candidate.packed.count(opaque, candidate.facing);
            if pixels < self.least_pixels || quads > budget {
                return true;
            }
            budget -= quads;

            if self.edges.back().is_none_or(|(rank, _)| *rank != candidate.rank) {
                self.edges.push_back((candidate.rank, Vec::new()));
            }
            let start = indices.len() as u32;
            let edges = &mut self.edges.back_mut().expect("one was just added").1;
            let edges_before = edges.len();
            Sieve { screen: &screen, coverage: &self.coverage, inside: &mut self.inside, edges, indices }
                .mesh(candidate, &mesh.source, opaque);
            candidate.listed = Some(start..indices.len() as u32);
            if hides {
                self.inside.drain(..).for_each(|strip| self.coverage.cover(strip));
            } else {
                self.inside.clear();
                edges.truncate(edges_before);
            }
            true
        });
    }
}
