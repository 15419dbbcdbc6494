//! Where the shadow maps lie.
//!
//! The sun has one map of the world and the space around it that debris may fly to, and up to two finer cascades: of
//! the world alone, or before the eye. One more map looks straight down, for ambient occlusion. Where bodies are has no
//! say in this, and each map is snapped to a grid in the world, so the eye can move far before one has to move too.

use glam::{DVec3, Mat3, Mat4, UVec2, Vec2, Vec3, Vec4};
use wgpu::Device;

use crate::bounds::Bounds;
use crate::projection::Projection;
use crate::store::Store;
use crate::visibility::{Detail, Viewer, Viewpoint};
use crate::{Frame, Quality};

const MAX_CASCADES: usize = 3;
/// A finer cascade is added while a texel spans more voxels than this.
const COARSEST_TEXEL: f32 = 0.24;
/// The bounds of the scene are rounded outward to this many voxels.
const BOUNDS_STEP: f32 = 32.0;
/// Bodies that fly farther than this from the world cast no shadow.
const STRAY_LIMIT: f32 = 192.0;
/// Dirty regions are tracked on a grid of this many tiles a side.
pub(super) const TILES: u32 = 32;
/// The rectangle of all tiles.
pub(crate) const WHOLE_MAP: [u32; 4] = [0, 0, TILES, TILES];

/// The orthographic frustum of one shadow map.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ShadowFrustum {
    /// The light's basis: right, up, and toward the light.
    axes: Mat3,
    centre: Vec3,
    half_width: f32,
    half_depth: f32,
    /// The map's resolution, in texels a side.
    pub(super) side: u32,
    cutaway: Option<i32>,
    /// Whether coarse meshes may cast its shadows.
    lod: bool,
}

impl ShadowFrustum {
    /// The sun's cascades, finest first, and then the sky's map. There are none if nothing casts a shadow.
    pub(crate) fn all_for(
        frame: &Frame,
        projection: &Projection,
        store: &Store,
        device: &Device,
    ) -> Vec<Self> {
        let world = store.world().cells;
        let mut scene = if world.is_empty() { store.solid_bounds() } else { world };
        if !frame.is_detailed() || !frame.has_daylight(&world) || scene.is_empty() {
            return Vec::new();
        }
        scene.max.y = scene.max.y.max(store.height_as_built());
        let on_grid = |bounds: Bounds| {
            let min = ((bounds.min / BOUNDS_STEP).floor() * BOUNDS_STEP).with_y(0.0);
            Bounds { min, max: ((bounds.max / BOUNDS_STEP).ceil() * BOUNDS_STEP).max(min + BOUNDS_STEP) }
        };
        let side = device.limits().max_texture_dimension_2d.min(if frame.quality == Quality::High {
            4096
        } else {
            2048
        });
        let widest = Self::around(&on_grid(scene.grown(STRAY_LIMIT)), frame.sun(), side, frame);
        let narrow = widest.narrowed_to(&on_grid(scene));
        let mut frusta =
            if 1.5 * narrow.half_width < widest.half_width { vec![narrow, widest] } else { vec![widest] };
        while frusta.len() < MAX_CASCADES && frusta[0].texel() > COARSEST_TEXEL {
            frusta.insert(0, frusta[0].finer(projection));
        }
        // Taps for ambient occlusion reach beyond what casts it.
        let sky = Self::around(&on_grid(scene.grown(STRAY_LIMIT)), Vec3::Y, side / 2, frame);
        frusta.push(sky.narrowed_to(&on_grid(scene).grown(BOUNDS_STEP)));
        frusta
    }

    fn around(bounds: &Bounds, toward: Vec3, side: u32, frame: &Frame) -> Self {
        let right = Vec3::Y.cross(toward).normalize_or(Vec3::X);
        let axes = Mat3::from_cols(right, toward.cross(right), toward);
        ShadowFrustum {
            axes,
            centre: bounds.centre(),
            half_width: half_width(bounds, &axes),
            half_depth: 1.0 + bounds.reach_along(toward),
            side,
            cutaway: frame.cutaway,
            lod: frame.lod && frame.cutaway.is_none(),
        }
    }

    /// A cascade within this one that is just wide enough for `bounds`. All cascades have the same range of depth.
    fn narrowed_to(&self, bounds: &Bounds) -> Self {
        let shift = self.axes * (self.axes.transpose() * (bounds.centre() - self.centre)).with_z(0.0);
        ShadowFrustum { centre: self.centre + shift, half_width: half_width(bounds, &self.axes), ..*self }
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

    pub(super) fn texel(&self) -> f32 {
        2.0 * self.half_width / self.side as f32
    }

    /// Maps points relative to the frustum's centre to clip space.
    pub(super) fn clip_from_centred(&self) -> Mat4 {
        let scale = Vec3::new(1.0 / self.half_width, 1.0 / self.half_width, -0.5 / self.half_depth);
        Mat4::from_translation(Vec3::Z * 0.5)
            * Mat4::from_scale(scale)
            * Mat4::from_mat3(self.axes.transpose())
    }

    pub(super) fn texture_from_relative(&self, eye: DVec3) -> Mat4 {
        let texture_from_clip =
            Mat4::from_translation(Vec3::new(0.5, 0.5, 0.0)) * Mat4::from_scale(Vec3::new(0.5, -0.5, 1.0));
        texture_from_clip
            * self.clip_from_centred()
            * Mat4::from_translation((eye - self.centre.as_dvec3()).as_vec3())
    }

    /// Bit x of row y is set for each tile under one of `boxes`. Row 0 is at the top.
    pub(super) fn tiles_under(&self, boxes: &[Bounds]) -> [u32; TILES as usize] {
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
    pub(crate) fn viewer(&self, [x, y, width, height]: [u32; 4]) -> Viewer {
        let edge = |tile: u32| (tile as f32 * 2.0 / TILES as f32 - 1.0) * self.half_width;
        let (right, down, spare) = (self.axes.x_axis, -self.axes.y_axis, self.texel());
        let planes =
            [(right, -edge(x)), (-right, edge(x + width)), (down, -edge(y)), (-down, edge(y + height))];
        let planes = planes.map(|(normal, offset)| Vec4::from((normal, offset + spare)));
        let mut viewer = Viewer::new(self.centre.into(), Viewpoint::Directional(self.axes.z_axis), planes);
        viewer.cutaway = self.cutaway;
        if self.lod {
            // A coarse mesh stands out from the true one by less than its unit, and a lookup is lifted by 1.9 texels.
            viewer.detail = Detail::Level((1.9 * self.texel()).log2() as u8);
        }
        viewer
    }
}

fn half_width(bounds: &Bounds, axes: &Mat3) -> f32 {
    1.02 * bounds.reach_along(axes.x_axis).max(bounds.reach_along(axes.y_axis))
}
