//! Draws shapes into a model, in a frame that can be moved and turned.

use std::ops::Range;

use ejecta_octree::{Edit, IdSet, Mask, Model, Octree, Palette, Region, Shape};

use crate::Scene;
use crate::paint::{IRON, Paint};
use crate::rigging::{self, Fastening, Rigging};

/// Voxels along one axis.
pub(crate) type Span = Range<i32>;

/// The model that `draw` makes, in which nothing is loose.
pub(crate) fn compose(draw: impl FnOnce(&mut Canvas)) -> Model {
    let (mut tree, mut palette) = (Octree::world(), Palette::new());
    draw(&mut Canvas { edit: tree.edit(), palette: &mut palette, frame: Frame::default(), rigging: None });
    Model::new(tree, palette)
}

/// The scene that `draw` makes, with its loose things and its joints.
pub(crate) fn compose_rigged(draw: impl FnOnce(&mut Canvas)) -> Scene {
    let (mut tree, mut palette, mut rigging) = (Octree::world(), Palette::new(), Rigging::default());
    draw(&mut Canvas {
        edit: tree.edit(),
        palette: &mut palette,
        frame: Frame::default(),
        rigging: Some(&mut rigging),
    });
    let cord = IRON.id_in(&mut palette);
    let model = rigging.flatten(tree, palette, cord);
    Scene { rigging, ..Scene::new(model) }
}

/// The voxels from one to another, each touching the last.
pub(crate) fn line(from: [i32; 3], to: [i32; 3]) -> impl Iterator<Item = [i32; 3]> {
    let steps = (0..3).map(|axis| (to[axis] - from[axis]).abs()).fold(1, i32::max);
    let along = move |step: i32, axis: usize| {
        from[axis] + ((to[axis] - from[axis]) * 2 * step + steps).div_euclid(2 * steps)
    };
    (0..=steps).map(move |step| [0, 1, 2].map(|axis| along(step, axis)))
}

/// A well-mixed number that depends on nothing but `place`. The mixing is SplitMix64's.
pub(crate) fn scatter(place: [i32; 3]) -> u32 {
    let mix = |state: u64, &c: &i32| {
        let z = state.wrapping_add(u64::from(c as u32)).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    };
    place.iter().fold(0, mix) as u32
}

/// How far the centre of column (x, z) is from the Y axis.
pub(crate) fn radius_at(x: i32, z: i32) -> f32 {
    (((2 * x + 1).pow(2) + (2 * z + 1).pow(2)) as f32).sqrt() / 2.0
}

/// How far round the Y axis column (x, z) lies, from 0 to 1. It is within 0.001 of the true angle, and unlike
/// `atan2` the same on every platform.
pub(crate) fn bearing_at(x: i32, z: i32) -> f32 {
    let (x, z) = (x as f32 + 0.5, z as f32 + 0.5);
    let slope = x.abs().min(z.abs()) / x.abs().max(z.abs());
    let eighth = slope * (0.125 + 0.0435 * (1.0 - slope));
    let quarter = if x.abs() >= z.abs() { eighth } else { 0.25 - eighth };
    let half = if x > 0.0 { quarter } else { 0.5 - quarter };
    if z > 0.0 { half } else { 1.0 - half }
}

/// Local coordinates. A turn takes the corner (x, z) of a voxel to (z, −x).
#[derive(Clone, Copy, Default)]
struct Frame {
    origin: [i32; 3],
    turns: u8,
}

impl Frame {
    fn corner_to_world(self, corner: [i32; 3]) -> [i32; 3] {
        let turned = (0..self.turns).fold(corner, |[x, y, z], _| [z, y, -x]);
        [0, 1, 2].map(|axis| self.origin[axis] + turned[axis])
    }

    fn voxel_to_world(self, voxel: [i32; 3]) -> [i32; 3] {
        let [a, b] = [voxel, voxel.map(|c| c + 1)].map(|corner| self.corner_to_world(corner));
        [0, 1, 2].map(|axis| a[axis].min(b[axis]))
    }

    fn voxel_to_local(self, voxel: [i32; 3]) -> [i32; 3] {
        let (x, y, z) = (voxel[0] - self.origin[0], voxel[1] - self.origin[1], voxel[2] - self.origin[2]);
        match self.turns {
            0 => [x, y, z],
            1 => [-z - 1, y, x],
            2 => [-x - 1, y, -z - 1],
            _ => [z, y, -x - 1],
        }
    }
}

/// A model being drawn. Later strokes cover earlier ones, and all that is below the ground is left out.
pub(crate) struct Canvas<'a> {
    edit: Edit<'a>,
    palette: &'a mut Palette,
    frame: Frame,
    /// `None` where loose things are drawn as part of the rest.
    rigging: Option<&'a mut Rigging>,
}

impl Canvas<'_> {
    /// Draws with the origin moved to `origin`, and turned about it.
    pub(crate) fn at(&mut self, origin: [i32; 3], turns: u8, draw: impl FnOnce(&mut Self)) {
        let outer = self.frame;
        self.frame = Frame { origin: outer.corner_to_world(origin), turns: (outer.turns + turns) % 4 };
        draw(self);
        self.frame = outer;
    }

    /// Draws one loose thing. It must keep clear of what stands, as neither covers the other.
    pub(crate) fn loose(&mut self, draw: impl FnOnce(&mut Canvas)) {
        let Some(rigging) = &mut self.rigging else { return draw(self) };
        let mut tree = Octree::world();
        draw(&mut Canvas { edit: tree.edit(), palette: self.palette, frame: self.frame, rigging: None });
        rigging.bodies.extend(rigging::shrunk(&tree));
    }

    /// Joins two voxels, of which the second is of a loose thing.
    pub(crate) fn fasten(&mut self, voxels: [[i32; 3]; 2], fastening: Fastening) {
        let voxels = voxels.map(|voxel| self.frame.voxel_to_world(voxel));
        self.rigging.iter_mut().for_each(|rigging| rigging.joints.push((voxels, fastening)));
    }

    pub(crate) fn rope(&mut self, from: [i32; 3], to: [i32; 3], slack: f64) {
        self.fasten([from, to], Fastening::Rope { slack });
    }

    /// Draws at the same origin, but along the world's axes, as for what the wind turns.
    pub(crate) fn unturned(&mut self, draw: impl FnOnce(&mut Self)) {
        self.at([0; 3], 4 - self.frame.turns, draw);
    }

    /// Draws each wall of the building on `0..width` × `0..depth`, given its number and length. A wall runs
    /// along x from 0, with its outer face at z = 0 and the building behind it. Wall 0 faces −Z and 2 faces +Z.
    pub(crate) fn each_wall(&mut self, width: i32, depth: i32, mut draw: impl FnMut(&mut Self, u8, i32)) {
        for (wall, (x, z, length)) in
            (0..).zip([(0, 0, width), (0, depth, depth), (width, depth, width), (width, 0, depth)])
        {
            self.at([x, 0, z], wall, |canvas| draw(canvas, wall, length));
        }
    }

    pub(crate) fn block(&mut self, x: Span, y: Span, z: Span, paint: Paint) {
        if let Some(region) = self.region(x, y, z) {
            self.edit.fill(&region, paint.id_in(self.palette));
        }
    }

    /// The voxels of a block for which `holds(x, y, z)`.
    pub(crate) fn shape(
        &mut self,
        x: Span,
        y: Span,
        z: Span,
        paint: Paint,
        holds: impl Fn(i32, i32, i32) -> bool,
    ) {
        self.stroke(self.region(x, y, z), None, paint, holds);
    }

    /// As [`shape`](Self::shape), but only over voxels that are `under`.
    pub(crate) fn coat(
        &mut self,
        [x, y, z]: [Span; 3],
        under: Paint,
        paint: Paint,
        holds: impl Fn(i32, i32, i32) -> bool,
    ) {
        self.stroke(self.region(x, y, z), Some(under), paint, holds);
    }

    pub(crate) fn cylinder(&mut self, y: Span, radius: f32, paint: Paint) {
        self.cone(y, radius, radius, paint);
    }

    /// Round the Y axis, from one radius at the foot to another at the top.
    pub(crate) fn cone(&mut self, y: Span, foot: f32, top: f32, paint: Paint) {
        let reach = foot.max(top).ceil() as i32;
        let (base, taper) = (y.start, (top - foot) / y.len() as f32);
        self.shape(-reach..reach, y, -reach..reach, paint, |x, y, z| {
            radius_at(x, z) < foot + taper * (y - base) as f32
        });
    }

    /// A square bar at any slope. It is swept by a cube of side `thickness`, whose lowest voxel goes from `from` to `to`.
    pub(crate) fn bar(&mut self, from: [i32; 3], to: [i32; 3], thickness: i32, paint: Paint) {
        for [x, y, z] in line(from, to).map(|voxel| voxel.map(|c| c..c + thickness)) {
            self.block(x, y, z, paint);
        }
    }

    /// A number below `count` that depends on where `place` is in the world, so that no two copies of a part
    /// are alike.
    pub(crate) fn pick(&self, place: [i32; 3], count: u32) -> i32 {
        (scatter(self.frame.corner_to_world(place)) % count) as i32
    }

    fn region(&self, x: Span, y: Span, z: Span) -> Option<Region> {
        let [a, b] =
            [[x.start, y.start, z.start], [x.end, y.end, z.end]].map(|c| self.frame.corner_to_world(c));
        let min = [a[0].min(b[0]), a[1].max(0), a[2].min(b[2])];
        let max = [a[0].max(b[0]), b[1], a[2].max(b[2])];
        (!x.is_empty() && !z.is_empty() && min[1] < max[1]).then(|| Region::new(min, max))
    }

    fn stroke(
        &mut self,
        region: Option<Region>,
        under: Option<Paint>,
        paint: Paint,
        holds: impl Fn(i32, i32, i32) -> bool,
    ) {
        let Some(region) = region else { return };
        let id = paint.id_in(self.palette);
        let under = under.map(|paint| paint.id_in(self.palette));
        for brick in Region::between(region.min.map(|c| c >> 3), region.max.map(|c| (c - 1) >> 3)).points() {
            let min = brick.map(|c| c * 8);
            let Mask(mut words) = region.mask(min)
                & match under {
                    None => Mask::FULL,
                    Some(id) if id.is_solid() => self.edit.brick(min).select(&IdSet::from_iter([id])),
                    Some(_) => !self.edit.brick(min).occupancy(),
                };
            for (word, y) in words.iter_mut().zip(min[1]..) {
                let mut rest = *word;
                while rest != 0 {
                    let bit = rest.trailing_zeros() as i32;
                    let [x, y, z] = self.frame.voxel_to_local([min[0] + bit % 8, y, min[2] + bit / 8]);
                    *word ^= u64::from(!holds(x, y, z)) << bit;
                    rest &= rest - 1;
                }
            }
            if words != [0; 8] {
                self.edit.fill_mask(min, &Mask(words), id);
            }
        }
    }
}
