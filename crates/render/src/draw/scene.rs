//! What the camera's pass draws, and in which order.

use ejecta_hull::Layer;
use glam::{IVec3, Vec4};
use wgpu::{BindGroup, RenderPass, TextureView};

use super::instances::{MeshInstance, Tags};
use super::light_lists::LightLists;
use super::list::DrawList;
use super::pipelines::{Output, Program};
use super::pyramid::DepthPyramid;
use super::sprites::gather_sprites;
use super::{Context, FrameUniforms, Passes, Shadows};
use crate::projection::Projection;
use crate::store::{Caps, Overlay, Store};
use crate::visibility::{Candidate, Occlusion, Viewer, VisibleCluster};
use crate::{DrawPath, Frame, Target, View};

/// Seconds for which a rebuilt mesh stands out in the `meshes` view.
const FLASH_SECONDS: f64 = 0.5;
/// Two triangles for each cell of the grid in `backdrop.wgsl`.
const BACKDROP_GRID_VERTICES: u32 = 6 * 3 * 20;

/// A mesh shows no more scorch marks than this.
const MOST_MARKS: usize = 4;

const SURFACE: [Layer; 2] = [Layer::Opaque, Layer::Glass];
const NOT_GLASS: [Layer; 2] = [Layer::Opaque, Layer::BehindGlass];

/// The scene data that a pass reads.
#[derive(Clone, Copy)]
pub(crate) struct Sources<'a> {
    pub(crate) frame: &'a Frame<'a>,
    pub(crate) store: &'a Store,
    pub(crate) caps: &'a Caps,
    pub(crate) shadows: &'a Shadows,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    pub(crate) triangles: u64,
    /// False while `triangles` is still that of an earlier frame.
    pub(crate) is_final: bool,
    pub(crate) draws: u64,
    pub(crate) quads_in_frustum: u64,
}

/// How what is behind other things is left out.
enum Culler {
    Triangles(Box<Occlusion>),
    Meshes(Box<DepthPyramid>),
}

pub(crate) struct ScenePass {
    list: DrawList,
    culler: Culler,
    /// The lists of scorch marks of all meshes, with centres relative to the eye.
    marks: Vec<Vec4>,
    glows: LightLists,
    quads_in_frustum: u64,
}

impl ScenePass {
    pub(crate) fn new(context: &Context) -> Self {
        ScenePass {
            list: DrawList::new(context),
            culler: match context.path {
                DrawPath::Gpu => Culler::Meshes(Box::new(DepthPyramid::new(context))),
                DrawPath::Software => Culler::Triangles(Box::new(Occlusion::new())),
            },
            marks: Vec::new(),
            glows: LightLists::default(),
            quads_in_frustum: 0,
        }
    }

    pub(crate) fn counts(&self) -> Counts {
        let (triangles, is_final) = self.list.triangles();
        Counts { triangles, is_final, draws: self.list.draws, quads_in_frustum: self.quads_in_frustum }
    }

    pub(crate) fn frame_group(&self) -> &BindGroup {
        &self.list.binding.group
    }

    pub(crate) fn draw(&self, pass: &mut RenderPass) {
        self.list.replay(pass);
    }

    /// Records the camera's own picture. `reflection` is what [`Self::prepare_reflection`] drew.
    pub(crate) fn prepare(
        &mut self,
        context: &mut Context,
        passes: &mut Passes,
        sources: Sources,
        overlay: &mut Overlay,
        (projection, target): (&Projection, &Target),
        reflection: Option<&TextureView>,
    ) {
        let frame = sources.frame;
        let (uniforms, viewer) = self.begin(context, sources, projection, target);
        let opaque = opaque_layers(frame.view);
        let mut meshes = viewer.select(sources.store, sources.caps);
        self.quads_in_frustum = meshes.iter().map(|mesh| u64::from(mesh.packed.size(opaque)[0])).sum();
        // Geometry that is cut away occludes nothing, and both cullers look only at pixel centres, not at MSAA
        // samples.
        let mut pyramid = None;
        if frame.culling && frame.cutaway.is_none() && target.samples == 1 {
            match &mut self.culler {
                Culler::Triangles(occlusion) => occlusion.cull(
                    &mut meshes,
                    &viewer,
                    projection,
                    target.near,
                    opaque,
                    &mut self.list.listed.items,
                ),
                Culler::Meshes(depth) => {
                    pyramid = depth.build(
                        context,
                        passes,
                        (&uniforms, projection, target),
                        &viewer,
                        &meshes,
                        opaque,
                    )
                }
            }
        }
        overlay.update(
            &mut context.pool,
            frame,
            sources.store,
            meshes.iter().filter_map(|mesh| mesh.world_mesh().map(|_| mesh.packed.key.cell.into())),
        );
        let tags = self.tags(context, &meshes, frame, projection);

        if frame.view == View::Normals {
            self.opaque(context, frame, &meshes, &tags, overlay, &uniforms);
            return self.list.end(context, passes, pyramid.as_ref());
        }
        // Where much of it will show, a software driver paints all of the backdrop faster than it tests for depth.
        let from_outside = sources.store.world().cells.distance_to(projection.eye.as_vec3()) > 0.0;
        let is_plain = frame.environment.backdrop
            && !frame.is_detailed()
            && frame.water_in_view().is_none()
            && frame.table().is_none();
        let backdrop_first =
            context.path == DrawPath::Software && target.is_blank && is_plain && from_outside;
        if backdrop_first {
            self.list.vertices(context, Program::BACKDROP_PREPASS, None, BACKDROP_GRID_VERTICES);
        }
        self.opaque(context, frame, &meshes, &tags, overlay, &uniforms);
        gather_sprites(frame, projection, &mut self.list.boxes.items, &mut self.list.billboards.items);
        self.list.boxes(context);
        if frame.environment.backdrop && !backdrop_first {
            self.surroundings(context, frame, reflection);
        }
        self.translucent(context, frame, &meshes, &tags);
        // Most glass and smoke is above the surface, so that goes over them.
        if frame.is_under_water() {
            self.list.vertices(context, Program::WATER_FROM_BELOW, None, 3);
        }
        self.previews(context, &viewer.select_previews(sources.store));
        self.list.end(context, passes, pyramid.as_ref());
    }

    /// Records the water's planar reflection of the volumes. `projection` has already been reflected.
    pub(crate) fn prepare_reflection(
        &mut self,
        context: &mut Context,
        passes: &mut Passes,
        sources: Sources,
        projection: &Projection,
        target: &Target,
    ) {
        let (_, viewer) = self.begin(context, sources, projection, target);
        let mut meshes = viewer.select(sources.store, sources.caps);
        let water = sources.frame.environment.water_level.unwrap_or(0.0) - projection.eye.y as f32;
        meshes.retain(|mesh| mesh.bounds.max.y > water);
        for (mesh, tags) in meshes.iter().zip(self.tags(context, &meshes, sources.frame, projection)) {
            self.list.mesh(context, Program::MIRRORED, mesh, mesh.packed, &SURFACE, tags);
        }
        self.list.end(context, passes, None);
    }

    fn begin(
        &mut self,
        context: &Context,
        sources: Sources,
        projection: &Projection,
        target: &Target,
    ) -> (FrameUniforms, Viewer) {
        let Sources { frame, store, shadows, .. } = sources;
        let mut uniforms = FrameUniforms::new(frame, projection, target, &store.world().cells);
        shadows.describe(&mut uniforms, projection.eye);
        self.glows.gather(frame, store, projection);
        let viewer = Viewer::for_camera(projection, frame, &store.world().cells);
        self.list.begin(Output::scene(target, frame.is_detailed()), &viewer, projection.mirrored);
        self.list.binding.write(context, &uniforms, shadows.views());
        (uniforms, viewer)
    }

    /// The flash, the scorch marks and the lights of each mesh.
    fn tags(
        &mut self,
        context: &Context,
        meshes: &[Candidate],
        frame: &Frame,
        projection: &Projection,
    ) -> Vec<Tags> {
        self.marks.clear();
        let tags = meshes.iter().map(|mesh| {
            let mut tags = Tags::default();
            if let Some(rebuilt_at) =
                mesh.resident.filter(|_| frame.view == View::Meshes).and_then(|mesh| mesh.rebuilt_at)
            {
                tags.flash = (1.0 - (frame.time - rebuilt_at).abs() / FLASH_SECONDS).max(0.0).powi(2) as f32;
            }
            let (key, place, first) = (mesh.packed.key, &mesh.packed.place, self.marks.len());
            let marks = frame.effects.into_iter().flat_map(|effects| effects.scorch_marks(key.volume));
            let placed = marks.map(|(centre, reach)| {
                let within = (centre - IVec3::from(key.origin()).as_vec3()) / (1 << key.level) as f32;
                (projection.relative(place.origin) + place.axes * within).extend(reach)
            });
            self.marks.extend(
                placed.filter(|mark| mesh.bounds.distance_to(mark.truncate()) < mark.w).take(MOST_MARKS),
            );
            if self.marks.len() > first {
                tags.marks = (first << 8 | (self.marks.len() - first)) as u32;
            }
            tags.glows = self.glows.list(&mesh.bounds);
            tags
        });
        let tags = tags.collect();
        self.list.binding.write_lists(context, &self.marks, &self.glows.listed);
        tags
    }

    fn opaque(
        &mut self,
        context: &mut Context,
        frame: &Frame,
        meshes: &[Candidate],
        tags: &[Tags],
        overlay: &Overlay,
        uniforms: &FrameUniforms,
    ) {
        for (mesh, &tags) in meshes.iter().zip(tags) {
            let copy = mesh.world_mesh().and_then(|_| overlay.get(mesh.packed.key.cell.into()));
            let is_scorched = tags.marks != 0;
            let program = match frame.view {
                View::Shaded if frame.is_detailed() || is_scorched => Program::PIXEL_LIT,
                // Doing without the grain where it has faded out pays only on a software driver.
                View::Shaded if context.path == DrawPath::Gpu || uniforms.shows_grain(&mesh.bounds) => {
                    Program::GRAINED
                }
                View::Shaded => Program::PLAIN,
                View::Wireframe => Program::WIREFRAME,
                View::Meshes => Program::MESHES,
                View::Nodes | View::Load if copy.is_some() => Program::RECOLOURED,
                View::Nodes | View::Load | View::Physics => Program::GREY,
                View::Normals => Program::NORMALS,
            };
            if let (None, Some(indices)) = (copy, &mesh.listed) {
                self.list.listed(context, program, mesh, indices.clone(), tags);
            } else {
                let packed = copy.unwrap_or(mesh.packed);
                self.list.mesh(context, program, mesh, packed, opaque_layers(frame.view), tags);
            }
        }
    }

    fn translucent(&mut self, context: &mut Context, frame: &Frame, meshes: &[Candidate], tags: &[Tags]) {
        if frame.view == View::Shaded {
            for (mesh, &tags) in meshes.iter().zip(tags).rev() {
                self.list.mesh(context, Program::GLASS, mesh, mesh.packed, &[Layer::Glass], tags);
            }
        }
        self.list.billboards(context);
    }

    fn previews(&mut self, context: &mut Context, clusters: &[VisibleCluster]) {
        let first = self.list.instances.items.len() as u32;
        self.list.instances.items.extend(clusters.iter().map(MeshInstance::of_cluster));
        // A depth pre-pass makes sure that only the nearest faces of a preview are blended.
        for program in [Program::PREVIEW_DEPTH, Program::PREVIEW] {
            for (index, seen) in (first..).zip(clusters) {
                for quads in &seen.quads {
                    self.list.quad_range(context, program, &seen.cluster.group, quads.clone(), index);
                }
            }
        }
    }

    fn surroundings(&mut self, context: &mut Context, frame: &Frame, reflection: Option<&TextureView>) {
        // The painted sea has no edges, so it will not do on a table.
        let paints_sea = !frame.is_detailed() && frame.water_in_view().is_some() && frame.table().is_none();
        if frame.table().is_some() {
            self.list.vertices(context, Program::TABLE_TOP, None, 6);
        }
        match (frame.is_detailed(), paints_sea) {
            (true, _) => self.list.vertices(context, Program::BACKDROP, None, 3),
            (_, true) => self.list.vertices(context, Program::PAINTED_SEA, None, BACKDROP_GRID_VERTICES),
            _ => self.list.vertices(context, Program::PAINTED_BACKDROP, None, BACKDROP_GRID_VERTICES),
        }
        if frame.water_in_view().is_some() && !paints_sea {
            let group = context.layouts.bind_reflection(reflection);
            self.list.vertices(context, Program::WATER, Some(&group), 3);
        }
    }
}

/// Only the shaded view sees through glass.
fn opaque_layers(view: View) -> &'static [Layer] {
    if view == View::Shaded { &NOT_GLASS } else { &SURFACE }
}
