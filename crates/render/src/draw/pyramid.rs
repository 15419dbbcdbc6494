//! Occlusion culling on the GPU, exact and within the frame.
//!
//! The nearest meshes are drawn into a depth buffer of their own, at the picture's very pixels. That is reduced to a
//! depth pyramid (Hi-Z), against which [`Batches`](super::batches::Batches) tests the box of every mesh.

use ejecta_hull::Layer;
use ejecta_shaders::Stage;
use wgpu::{BindingResource, LoadOp, TextureView};

use super::instances::Tags;
use super::layouts::PYRAMID_FORMAT;
use super::list::DrawList;
use super::pipelines::{Output, Program};
use super::{Context, DEPTH_FORMAT, FrameUniforms, Passes, RenderTexture};
use crate::Target;
use crate::projection::Projection;
use crate::visibility::{Candidate, Viewer};

/// No more quads than this are worth drawing twice. About half of them face away.
const OCCLUDER_QUADS: u32 = 1 << 17;
/// The pixels along a side of a texel of each of the two levels. `pyramid.wgsl` has their layout.
const FINE: u32 = 8;
const COARSE: u32 = 64;

pub(super) struct DepthPyramid {
    occluders: DrawList,
    depth: RenderTexture,
    levels: RenderTexture,
}

impl DepthPyramid {
    pub(super) fn new(context: &Context) -> Self {
        Self {
            occluders: DrawList::new(context),
            depth: RenderTexture::new("occluders", DEPTH_FORMAT),
            levels: RenderTexture::new("depth pyramid", PYRAMID_FORMAT).for_storage(),
        }
    }

    /// Builds the pyramid from the `opaque` layers of the first of `meshes`, which come nearest first. `None` if they
    /// have no quads.
    pub(super) fn build(
        &mut self,
        context: &mut Context,
        passes: &mut Passes,
        (uniforms, projection, target): (&FrameUniforms, &Projection, &Target),
        viewer: &Viewer,
        meshes: &[Candidate],
        opaque: &[Layer],
    ) -> Option<TextureView> {
        let (list, mut quads) = (&mut self.occluders, 0);
        list.begin(Output::occluders(target), viewer, false);
        for mesh in meshes {
            if quads >= OCCLUDER_QUADS {
                break;
            }
            list.mesh(context, Program::SHADOW, mesh, mesh.packed, opaque, Tags::default());
            quads += mesh.packed.size(opaque)[0];
        }
        if quads == 0 {
            return None;
        }
        list.binding.write(context, uniforms, None);
        list.end(context, passes, None);
        let depth = self.depth.sized(&context.device, projection.size);
        let far = LoadOp::Clear(if target.reversed_depth { 0.0 } else { 1.0 });
        list.replay(&mut passes.begin("occluders", None, Some((&depth, far)), false));

        let [across, down] = projection.size.map(|side| side.div_ceil(COARSE));
        let levels =
            self.levels.sized(&context.device, [across * (COARSE / FINE + 1), down * (COARSE / FINE)]);
        let group = context
            .layouts
            .bind(&context.layouts.reduce, [&depth, &levels].map(BindingResource::TextureView));
        passes.compute(
            &context.pipelines.kernel(Stage::Reduce),
            [&list.binding.group, &group],
            [across, down],
        );
        Some(levels)
    }
}
