//! Cached, cascaded shadow maps. They stay from frame to frame, and only their dirty tiles are drawn again.
//!
//! The sun has one map of the whole scene and, where that is too coarse, one or two finer cascades before the eye.
//! One more map looks straight down, for ambient occlusion. Each is snapped to a grid in the world, so the eye can
//! move far before one has to move too.

use bytemuck::Zeroable;
use ejecta_hull::Layer;
use glam::{DVec3, Mat3, Mat4, UVec2, Vec2, Vec3, Vec4};
use wgpu::{LoadOp, TextureView};

use super::instances::MeshInstance;
use super::layouts::ShadowViews;
use super::list::DrawList;
use super::pipelines::{Output, Program};
use super::{Context, FrameUniforms, Passes};
use crate::Quality;
use crate::bounds::Bounds;
use crate::projection::Projection;
use crate::store::{Caps, Store};
use crate::visibility::{Viewer, Viewpoint};

const MAX_CASCADES: usize = 3;
/// A finer cascade is added while a texel spans more voxels than this.
const COARSEST_TEXEL: f32 = 0.24;
/// The bounds of the scene are rounded outward to this many voxels, so that moving bodies seldom change them.
const BOUNDS_STEP: f32 = 32.0;
/// Bodies that fly farther than this from the world cast no shadow.
const STRAY_LIMIT: f32 = 192.0;
/// Dirty regions are tracked on a grid of this many tiles a side.
const TILES: u32 = 32;
const LAYERS: [Layer; 2] = [Layer::Opaque, Layer::BehindGlass];

/// The orthographic frustum of one shadow map.
#[derive(Clone, Copy, PartialEq)]
struct ShadowFrustum {
    /// The light's basis: right, up, and toward the light.
    axes: Mat3,
    centre: Vec3,
    half_width: f32,
    half_depth: f32,
    /// The map's resolution, in texels a side.
    side: u32,
    cutaway: Option<i32>,
}

impl ShadowFrustum {
    fn around(bounds: &Bounds, toward: Vec3, side: u32, cutaway: Option<i32>) -> Self {
        let right = Vec3::Y.cross(toward).normalize_or(Vec3::X);
        let up = toward.cross(right);
        ShadowFrustum {
            axes: Mat3::from_cols(right, up, toward),
            centre: bounds.centre(),
            half_width: 1.02 * bounds.reach_along(right).max(bounds.reach_along(up)),
            half_depth: 1.0 + bounds.reach_along(toward),
            side,
            cutaway,
        }
    }

    /// The next finer cascade, which is a third as wide and lies mostly ahead of the eye.
    fn finer(&self, projection: &Projection) -> Self {
        let half_width = self.half_width / 3.0;
        let step = half_width / 4.0;
        let focus = self.axes.transpose()
            * (projection.eye.as_vec3() + projection.forward * 0.6 * half_width - self.centre);
        let shift = self.axes * ((focus.truncate() / step).round() * step).extend(0.0);
        ShadowFrustum { centre: self.centre + shift, half_width, ..*self }
    }

    fn texel(&self) -> f32 {
        2.0 * self.half_width / self.side as f32
    }

    /// Maps points relative to the frustum's centre to clip space.
    fn clip_from_centred(&self) -> Mat4 {
        let scale = Vec3::new(1.0 / self.half_width, 1.0 / self.half_width, -0.5 / self.half_depth);
        Mat4::from_translation(Vec3::Z * 0.5)
            * Mat4::from_scale(scale)
            * Mat4::from_mat3(self.axes.transpose())
    }

    fn texture_from_relative(&self, eye: DVec3) -> Mat4 {
        let texture_from_clip =
            Mat4::from_translation(Vec3::new(0.5, 0.5, 0.0)) * Mat4::from_scale(Vec3::new(0.5, -0.5, 1.0));
        texture_from_clip
            * self.clip_from_centred()
            * Mat4::from_translation((eye - self.centre.as_dvec3()).as_vec3())
    }

    /// Bit x of row y is set for each tile under one of `boxes`. Row 0 is at the top.
    fn tiles_under(&self, boxes: &[Bounds]) -> [u32; TILES as usize] {
        let mut rows = [0; TILES as usize];
        for bounds in boxes {
            let seen = bounds.grown(1.0).moved(-self.centre).placed(&self.axes.transpose(), Vec3::ZERO);
            let tile = |x: f32, y: f32| (Vec2::new(x, -y) / self.half_width + 1.0) * (TILES as f32 / 2.0);
            let first = tile(seen.min.x, seen.max.y).floor().as_uvec2().min(UVec2::splat(TILES));
            let end = tile(seen.max.x, seen.min.y).ceil().as_uvec2().min(UVec2::splat(TILES));
            let columns = ((1_u64 << end.x) - (1 << first.x)) as u32;
            rows[first.y as usize..end.y as usize].iter_mut().for_each(|row| *row |= columns);
        }
        rows
    }

    /// A viewer that culls to a rectangle of tiles.
    fn viewer(&self, [x, y, width, height]: [u32; 4]) -> Viewer {
        let edge = |tile: u32| (tile as f32 * 2.0 / TILES as f32 - 1.0) * self.half_width;
        let (right, down, spare) = (self.axes.x_axis, -self.axes.y_axis, self.texel());
        let planes =
            [(right, -edge(x)), (-right, edge(x + width)), (down, -edge(y)), (-down, edge(y + height))];
        let planes = planes.map(|(normal, offset)| Vec4::from((normal, offset + spare)));
        let mut viewer = Viewer::new(self.centre.into(), Viewpoint::Directional(self.axes.z_axis), planes);
        viewer.cutaway = self.cutaway;
        viewer
    }
}

/// Rectangles (x, y, width, height) that cover the set tiles. Each spans a band of rows, so that there are few: a mesh
/// is drawn once for each that it touches.
fn rectangles(rows: &[u32]) -> Vec<[u32; 4]> {
    let mut found = Vec::new();
    let mut y = 0;
    for band in rows.chunk_by(|a, b| (*a == 0) == (*b == 0)) {
        let mut columns = band.iter().fold(0, |all, row| all | row);
        while columns != 0 {
            let x = columns.trailing_zeros();
            let width = (columns >> x).trailing_ones();
            columns &= !(u32::MAX >> (32 - width) << x);
            found.push([x, y, width, band.len() as u32]);
        }
        y += band.len() as u32;
    }
    found
}

struct ShadowMap {
    attachment: TextureView,
    list: DrawList,
    /// The frustum that the map was last drawn with, if any.
    drawn: Option<ShadowFrustum>,
}

#[derive(Default)]
pub(crate) struct Shadows {
    views: Option<ShadowViews>,
    /// The resolution of the sun's maps, in texels a side.
    side: u32,
    /// The sun's cascades, finest first, and then the sky's map.
    maps: Vec<ShadowMap>,
}

/// The shadow casters.
pub(crate) struct Casters<'a> {
    pub(crate) store: &'a Store,
    pub(crate) caps: &'a Caps,
    pub(crate) cutaway: Option<i32>,
    /// The boxes within which casters have changed since the last frame.
    pub(crate) dirty_bounds: &'a [Bounds],
}

impl Shadows {
    pub(super) fn views(&self) -> Option<&ShadowViews> {
        self.views.as_ref()
    }

    /// Brings the maps up to date, for a sun in the direction `sun`. Returns the number of triangles drawn.
    pub(crate) fn update(
        &mut self,
        context: &mut Context,
        passes: &mut Passes,
        casters: &Casters,
        projection: &Projection,
        sun: Vec3,
        quality: Quality,
    ) -> u64 {
        let (world, mut bounds) = (casters.store.world().cells, casters.store.solid_bounds());
        if !world.is_empty() {
            bounds = bounds.intersection(&world.grown(STRAY_LIMIT));
        }
        if bounds.is_empty() {
            *self = Shadows::default();
            return 0;
        }
        let min = ((bounds.min / BOUNDS_STEP).floor() * BOUNDS_STEP).with_y(0.0);
        let bounds =
            Bounds { min, max: ((bounds.max / BOUNDS_STEP).ceil() * BOUNDS_STEP).max(min + BOUNDS_STEP) };

        let wanted = if quality == Quality::High { 4096 } else { 2048 };
        let side = context.device.limits().max_texture_dimension_2d.min(wanted);
        let mut frusta = vec![ShadowFrustum::around(&bounds, sun, side, casters.cutaway)];
        while frusta.len() < MAX_CASCADES && frusta[0].texel() > COARSEST_TEXEL {
            frusta.insert(0, frusta[0].finer(projection));
        }
        // Taps for ambient occlusion reach beyond what casts it.
        frusta.push(ShadowFrustum::around(&bounds.grown(2.0), Vec3::Y, side / 2, casters.cutaway));

        if (self.side, self.maps.len()) != (side, frusta.len()) {
            let cascades = frusta.len() as u32 - 1;
            let views = ShadowViews::new(&context.device, side, cascades, side / 2);
            let map = |cascade| ShadowMap {
                attachment: views.attachment(cascade),
                list: DrawList::new(context),
                drawn: None,
            };
            *self = Shadows {
                maps: (0..cascades).map(Some).chain([None]).map(map).collect(),
                views: Some(views),
                side,
            };
        }
        self.maps
            .iter_mut()
            .zip(frusta)
            .map(|(map, frustum)| map.update(context, passes, casters, frustum))
            .sum()
    }

    /// Writes the maps' matrices, for positions relative to `eye`, and their texel sizes to the uniforms.
    pub(super) fn describe(&self, uniforms: &mut FrameUniforms, eye: DVec3) {
        let mut frusta = self.maps.iter().filter_map(|map| map.drawn);
        let Some(sky) = frusta.next_back() else { return };
        uniforms.sky_from_relative = sky.texture_from_relative(eye);
        uniforms.shadow_texel.w = sky.texel();
        for (cascade, frustum) in frusta.enumerate() {
            uniforms.shadow_from_relative[cascade] = frustum.texture_from_relative(eye);
            uniforms.shadow_texel[cascade] = frustum.texel();
            uniforms.cascades += 1;
        }
    }
}

impl ShadowMap {
    fn update(
        &mut self,
        context: &mut Context,
        passes: &mut Passes,
        casters: &Casters,
        frustum: ShadowFrustum,
    ) -> u64 {
        let kept = self.drawn.replace(frustum) == Some(frustum);
        let stale = if kept {
            rectangles(&frustum.tiles_under(casters.dirty_bounds))
        } else {
            vec![[0, 0, TILES, TILES]]
        };
        if stale.is_empty() {
            return 0;
        }
        let mut uniforms = FrameUniforms::zeroed();
        uniforms.clip_from_relative = frustum.clip_from_centred();
        uniforms.half_size = Vec2::splat(frustum.side as f32 / 2.0);

        let list = &mut self.list;
        list.begin(Output::SHADOW);
        list.binding.write(context, &uniforms, &[], None);
        for rectangle in stale {
            list.scissor(rectangle.map(|tiles| tiles * frustum.side / TILES));
            if kept {
                list.vertices(context, Program::ERASE_SHADOW, None, 3);
            }
            for mesh in frustum.viewer(rectangle).select(casters.store, casters.caps) {
                let instance = list.instances.items.len() as u32;
                list.instances.items.push(MeshInstance::new(&mesh, false));
                list.quads(context, Program::SHADOW, mesh.packed, &LAYERS, mesh.facing, instance);
            }
        }
        list.end(context);
        let load = if kept { LoadOp::Load } else { LoadOp::Clear(1.0) };
        list.replay(&mut passes.begin("shadow", None, Some((&self.attachment, load)), false));
        list.triangles
    }
}
