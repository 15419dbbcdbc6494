//! Cached, cascaded shadow maps. They stay from frame to frame, and only their dirty tiles are drawn again.

use bytemuck::Zeroable;
use ejecta_hull::Layer;
use glam::{DVec3, Vec2};
use wgpu::{LoadOp, TextureView};

use super::cascades::{ShadowFrustum, TILES, WHOLE_MAP};
use super::instances::Tags;
use super::layouts::ShadowViews;
use super::list::DrawList;
use super::pipelines::{Output, Program};
use super::{Context, FrameUniforms, Passes};
use crate::bounds::Bounds;
use crate::store::{Caps, Store};

const LAYERS: [Layer; 2] = [Layer::Opaque, Layer::BehindGlass];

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
    /// Whether the last frame drew `list`.
    was_drawn: bool,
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
    /// The boxes within which casters have changed since the last frame.
    pub(crate) dirty_bounds: &'a [Bounds],
}

impl Shadows {
    pub(super) fn views(&self) -> Option<&ShadowViews> {
        self.views.as_ref()
    }

    /// Brings the maps of these frusta up to date, and drops any others.
    pub(crate) fn update(
        &mut self,
        context: &mut Context,
        passes: &mut Passes,
        casters: &Casters,
        frusta: Vec<ShadowFrustum>,
    ) {
        let Some(side) = frusta.first().map(|frustum| frustum.side) else {
            *self = Shadows::default();
            return;
        };
        if (self.side, self.maps.len()) != (side, frusta.len()) {
            let cascades = frusta.len() as u32 - 1;
            let views = ShadowViews::new(&context.device, side, cascades, side / 2);
            let map = |cascade| ShadowMap {
                attachment: views.attachment(cascade),
                list: DrawList::new(context),
                drawn: None,
                was_drawn: false,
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
            .for_each(|(map, frustum)| map.update(context, passes, casters, frustum));
    }

    /// How many triangles the last frame drew, and whether that is known by now.
    pub(crate) fn triangles(&self) -> (u64, bool) {
        let counts = self.maps.iter().filter(|map| map.was_drawn).map(|map| map.list.triangles());
        counts.fold((0, true), |(sum, all_final), (count, is_final)| (sum + count, all_final && is_final))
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
    ) {
        let kept = self.drawn.replace(frustum) == Some(frustum);
        let stale =
            if kept { rectangles(&frustum.tiles_under(casters.dirty_bounds)) } else { vec![WHOLE_MAP] };
        self.was_drawn = !stale.is_empty();
        if stale.is_empty() {
            return;
        }
        let mut uniforms = FrameUniforms::zeroed();
        uniforms.clip_from_relative = frustum.clip_from_centred();
        uniforms.half_size = Vec2::splat(frustum.side as f32 / 2.0);

        let list = &mut self.list;
        list.begin(Output::SHADOW, &frustum.viewer(WHOLE_MAP), false);
        list.binding.write(context, &uniforms, None);
        for rectangle in stale {
            list.scissor(context, rectangle.map(|tiles| tiles * frustum.side / TILES));
            if kept {
                list.vertices(context, Program::ERASE_SHADOW, None, 3);
            }
            for mesh in frustum.viewer(rectangle).select(casters.store, casters.caps) {
                list.mesh(context, Program::SHADOW, &mesh, mesh.packed, &LAYERS, Tags::default());
            }
        }
        list.end(context, passes, None);
        let load = if kept { LoadOp::Load } else { LoadOp::Clear(1.0) };
        list.replay(&mut passes.begin("shadow", None, Some((&self.attachment, load)), false));
    }
}
