//! The draw calls of one pass, recorded before the pass begins.

use std::ops::Range;

use ejecta_hull::Layer;
use glam::{DVec3, Vec3, Vec4};
use wgpu::{BindGroup, Buffer, BufferUsages, IndexFormat, RenderPass, RenderPipeline, TextureView};

use super::batches::Batches;
use super::dynamic_buffer::DynamicBuffer;
use super::instances::{MeshInstance, Tags};
use super::pipelines::{Output, Program};
use super::uniforms::FrameBinding;
use super::{Context, Passes, QUADS_PER_DRAW};
use crate::DrawPath;
use crate::effects::{Billboard, BoxInstance};
use crate::store::PackedMesh;
use crate::visibility::{Aspect, Candidate, Viewer, Viewpoint};

enum Command {
    Pipeline(RenderPipeline),
    Group(BindGroup),
    Scissor([u32; 4]),
    /// Draws a range of the quads of the bound page or list, with one instance.
    Quads(Range<u32>, u32),
    /// Draws a range of the culled index buffer, given the mesh's first quad in the bound page and its instance.
    Listed(Range<u32>, u32, u32),
    /// Makes this call of [`Batches`].
    Batches(usize),
    /// Draws this many vertices, with no vertex buffer.
    Vertices(u32),
    Boxes,
    Billboards,
}

pub(super) struct DrawList {
    pub(super) binding: FrameBinding,
    pub(super) instances: DynamicBuffer<MeshInstance>,
    pub(super) listed: DynamicBuffer<u32>,
    pub(super) boxes: DynamicBuffer<BoxInstance>,
    pub(super) billboards: DynamicBuffer<Billboard>,
    /// On the GPU's path, meshes go here. Otherwise each has an instance and draw calls of its own.
    batches: Option<Batches>,
    viewer: Viewer,
    is_mirrored: bool,
    quad_indices: Buffer,
    commands: Vec<Command>,
    output: Output,
    program: Option<Program>,
    group: Option<BindGroup>,
    /// The number of mesh triangles recorded, but for those in batches. Boxes, billboards and the backdrop are not counted.
    triangles: u64,
    pub(super) draws: u64,
}

impl DrawList {
    pub(super) fn new(context: &Context) -> Self {
        DrawList {
            binding: FrameBinding::new(context),
            instances: DynamicBuffer::new(BufferUsages::VERTEX),
            listed: DynamicBuffer::new(BufferUsages::INDEX),
            boxes: DynamicBuffer::new(BufferUsages::VERTEX),
            billboards: DynamicBuffer::new(BufferUsages::VERTEX),
            batches: (context.path == DrawPath::Gpu).then(|| Batches::new(context)),
            viewer: Viewer::new(DVec3::ZERO, Viewpoint::Perspective, [Vec4::ZERO; 4]),
            is_mirrored: false,
            quad_indices: context.quad_indices.clone(),
            commands: Vec::new(),
            output: Output::SHADOW,
            program: None,
            group: None,
            triangles: 0,
            draws: 0,
        }
    }

    /// Starts a list of what `viewer` has selected. `is_mirrored` is whether the picture is.
    pub(super) fn begin(&mut self, output: Output, viewer: &Viewer, is_mirrored: bool) {
        self.batches.iter_mut().for_each(|batches| batches.begin(viewer, is_mirrored));
        (self.viewer, self.is_mirrored) = (*viewer, is_mirrored);
        self.instances.items.clear();
        self.listed.items.clear();
        self.boxes.items.clear();
        self.billboards.items.clear();
        self.commands.clear();
        (self.output, self.program, self.group, self.triangles, self.draws) = (output, None, None, 0, 0);
    }

    /// Draws the quads of `layers` that may face the viewer, from `packed`, in the place of `mesh`. What is not blended
    /// may be drawn ahead of earlier meshes.
    pub(super) fn mesh(
        &mut self,
        context: &mut Context,
        program: Program,
        mesh: &Candidate,
        packed: &PackedMesh,
        layers: &[Layer],
        tags: Tags,
    ) {
        if packed.size(layers)[0] == 0 {
            return;
        }
        if self.batches.as_ref().is_some_and(|batches| !batches.keeps_order(program, packed)) {
            self.close_batches(context);
        }
        if self.batches.as_mut().is_some_and(|batches| batches.push(program, mesh, packed, layers, tags)) {
            return;
        }
        let Aspect { origin, facing } = self.viewer.aspect(mesh.packed);
        let instance = self.add_instance(mesh, origin, tags);
        for (.., list) in packed.lists(layers, facing) {
            let quads = packed.slot.first() + list.start..packed.slot.first() + list.end;
            self.quad_range(context, program, &packed.slot.group, quads, instance);
        }
    }

    fn add_instance(&mut self, mesh: &Candidate, origin: Vec3, tags: Tags) -> u32 {
        self.instances.items.push(MeshInstance::new(mesh, origin, tags, self.is_mirrored));
        self.instances.items.len() as u32 - 1
    }

    /// Draws a range of the quads in the page, or in the list, that `group` binds.
    pub(super) fn quad_range(
        &mut self,
        context: &mut Context,
        program: Program,
        group: &BindGroup,
        quads: Range<u32>,
        instance: u32,
    ) {
        self.switch(context, program, Some(group));
        self.triangles += 2 * u64::from(quads.end - quads.start);
        match self.commands.last_mut() {
            Some(Command::Quads(last, same)) if *same == instance && last.end == quads.start => {
                last.end = quads.end
            }
            _ => self.commands.push(Command::Quads(quads, instance)),
        }
    }

    /// Draws the triangles of `mesh` at `indices` of [`Self::listed`].
    pub(super) fn listed(
        &mut self,
        context: &mut Context,
        program: Program,
        mesh: &Candidate,
        indices: Range<u32>,
        tags: Tags,
    ) {
        if !indices.is_empty() {
            let (slot, instance) =
                (&mesh.packed.slot, self.add_instance(mesh, self.viewer.aspect(mesh.packed).origin, tags));
            self.switch(context, program, Some(&slot.group));
            self.triangles += u64::from(indices.end - indices.start) / 3;
            self.commands.push(Command::Listed(indices, slot.first(), instance));
        }
    }

    pub(super) fn vertices(
        &mut self,
        context: &mut Context,
        program: Program,
        group: Option<&BindGroup>,
        count: u32,
    ) {
        self.switch(context, program, group);
        self.commands.push(Command::Vertices(count));
    }

    /// Draws all of [`Self::boxes`].
    pub(super) fn boxes(&mut self, context: &mut Context) {
        if !self.boxes.items.is_empty() {
            self.switch(context, Program::BOXES, None);
            self.commands.push(Command::Boxes);
        }
    }

    /// Draws all of [`Self::billboards`], farthest first.
    pub(super) fn billboards(&mut self, context: &mut Context) {
        if !self.billboards.items.is_empty() {
            self.billboards
                .items
                .sort_by(|a, b| b.centre.length_squared().total_cmp(&a.centre.length_squared()));
            self.switch(context, Program::BILLBOARDS, None);
            self.commands.push(Command::Billboards);
        }
    }

    /// Confines what follows to x, y, width and height.
    pub(super) fn scissor(&mut self, context: &mut Context, rectangle: [u32; 4]) {
        self.close_batches(context);
        self.commands.push(Command::Scissor(rectangle));
    }

    /// Gets ready for a draw that is no call of [`Batches`].
    fn switch(&mut self, context: &mut Context, program: Program, group: Option<&BindGroup>) {
        self.close_batches(context);
        self.bind(context, program, group);
    }

    fn close_batches(&mut self, context: &mut Context) {
        for (program, group, number) in self.batches.as_mut().map(Batches::close).unwrap_or_default() {
            self.bind(context, program, Some(&group));
            self.commands.push(Command::Batches(number));
        }
    }

    fn bind(&mut self, context: &mut Context, program: Program, group: Option<&BindGroup>) {
        if self.program.replace(program) != Some(program) {
            self.commands.push(Command::Pipeline(context.pipelines.get(program, self.output)));
        }
        if let Some(group) = group.filter(|&group| self.group.as_ref() != Some(group)) {
            self.group = Some(group.clone());
            self.commands.push(Command::Group(group.clone()));
        }
    }

    /// How many triangles of meshes are drawn, and whether that is known by now. Until it is, the number is that of an
    /// earlier frame.
    pub(super) fn triangles(&self) -> (u64, bool) {
        let (quads, is_final) = self.batches.as_ref().map_or((0, true), Batches::drawn_quads);
        (self.triangles + 2 * u64::from(quads), is_final)
    }

    /// Sends all that the list needs to the GPU. The meshes that `pyramid` hides will not be drawn.
    pub(super) fn end(&mut self, context: &mut Context, passes: &mut Passes, pyramid: Option<&TextureView>) {
        self.close_batches(context);
        context.pool.flush(passes.encoder);
        if let Some(batches) = &mut self.batches {
            batches.dispatch(context, passes, &self.binding.group, pyramid);
        }
        self.instances.upload(context);
        self.listed.upload(context);
        self.boxes.upload(context);
        self.billboards.upload(context);
        let draws = self.commands.iter().map(|command| match command {
            Command::Pipeline(_) | Command::Group(_) | Command::Scissor(_) => 0,
            Command::Quads(quads, _) => u64::from((quads.end - quads.start).div_ceil(QUADS_PER_DRAW)),
            _ => 1,
        });
        self.draws = draws.sum();
    }

    pub(super) fn replay(&self, pass: &mut RenderPass) {
        pass.set_bind_group(0, &self.binding.group, &[]);
        // The format tells which of the two index buffers is bound. With `None`, the mesh instances are not bound
        // either.
        let mut bound = None;
        for command in &self.commands {
            match command {
                Command::Pipeline(pipeline) => pass.set_pipeline(pipeline),
                Command::Group(group) => pass.set_bind_group(1, group, &[]),
                &Command::Scissor([x, y, width, height]) => pass.set_scissor_rect(x, y, width, height),
                Command::Quads(quads, instance) => {
                    self.bind_indices(pass, &mut bound, IndexFormat::Uint16);
                    for first in quads.clone().step_by(QUADS_PER_DRAW as usize) {
                        let count = (quads.end - first).min(QUADS_PER_DRAW);
                        pass.draw_indexed(0..6 * count, 4 * first as i32, *instance..instance + 1);
                    }
                }
                Command::Listed(indices, first, instance) => {
                    self.bind_indices(pass, &mut bound, IndexFormat::Uint32);
                    pass.draw_indexed(indices.clone(), 4 * *first as i32, *instance..instance + 1);
                }
                &Command::Batches(number) => {
                    bound = None;
                    pass.set_index_buffer(self.quad_indices.slice(..), IndexFormat::Uint16);
                    self.batches.iter().for_each(|batches| batches.draw(pass, number));
                }
                Command::Vertices(count) => pass.draw(0..*count, 0..1),
                Command::Boxes => {
                    bound = None;
                    pass.set_vertex_buffer(0, self.boxes.slice());
                    pass.draw(0..18, 0..self.boxes.items.len() as u32);
                }
                Command::Billboards => {
                    bound = None;
                    pass.set_vertex_buffer(0, self.billboards.slice());
                    pass.draw(0..6, 0..self.billboards.items.len() as u32);
                }
            }
        }
    }

    fn bind_indices(&self, pass: &mut RenderPass, bound: &mut Option<IndexFormat>, format: IndexFormat) {
        if bound.is_none() {
            pass.set_vertex_buffer(0, self.instances.slice());
        }
        if bound.replace(format) != Some(format) {
            let indices =
                if format == IndexFormat::Uint16 { self.quad_indices.slice(..) } else { self.listed.slice() };
            pass.set_index_buffer(indices, format);
        }
    }
}
