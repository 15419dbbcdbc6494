//! The draw calls of one pass, recorded before the pass begins.

use std::ops::Range;

use bytemuck::Pod;
use ejecta_hull::Layer;
use wgpu::{BindGroup, Buffer, BufferUsages, IndexFormat, RenderPass, RenderPipeline};

use super::instances::MeshInstance;
use super::pipelines::{Output, Program};
use super::uniforms::FrameBinding;
use super::{Context, QUADS_PER_DRAW};
use crate::device::create_buffer;
use crate::effects::{Billboard, BoxInstance};
use crate::store::PackedMesh;

/// A GPU buffer that is refilled and uploaded each frame, and grows by powers of two.
pub(super) struct DynamicBuffer<T> {
    pub(super) items: Vec<T>,
    buffer: Option<Buffer>,
}

impl<T: Pod> DynamicBuffer<T> {
    fn new() -> Self {
        DynamicBuffer { items: Vec::new(), buffer: None }
    }

    fn upload(&mut self, context: &Context, usage: BufferUsages) {
        let bytes: &[u8] = bytemuck::cast_slice(&self.items);
        if bytes.is_empty() {
            return;
        }
        self.buffer.take_if(|buffer| buffer.size() < bytes.len() as u64);
        let buffer = self.buffer.get_or_insert_with(|| {
            create_buffer(
                &context.device,
                "draw list",
                (bytes.len() as u64).next_power_of_two(),
                usage | BufferUsages::COPY_DST,
            )
        });
        context.queue.write_buffer(buffer, 0, bytes);
    }

    fn slice(&self) -> wgpu::BufferSlice<'_> {
        self.buffer.as_ref().expect("what is drawn has been uploaded").slice(..)
    }
}

enum Command {
    Pipeline(RenderPipeline),
    Group(BindGroup),
    Scissor([u32; 4]),
    /// Draws a range of the quads of the bound page or list, with one instance.
    Quads(Range<u32>, u32),
    /// Draws a range of the culled index buffer, given the mesh's first quad in the bound page and its instance.
    Listed(Range<u32>, u32, u32),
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
    quad_indices: Buffer,
    commands: Vec<Command>,
    output: Output,
    program: Option<Program>,
    group: Option<BindGroup>,
    /// The number of mesh triangles recorded. Boxes, billboards and the backdrop are not counted.
    pub(super) triangles: u64,
    pub(super) draws: u64,
}

impl DrawList {
    pub(super) fn new(context: &Context) -> Self {
        DrawList {
            binding: FrameBinding::new(context),
            instances: DynamicBuffer::new(),
            listed: DynamicBuffer::new(),
            boxes: DynamicBuffer::new(),
            billboards: DynamicBuffer::new(),
            quad_indices: context.quad_indices.clone(),
            commands: Vec::new(),
            output: Output::SHADOW,
            program: None,
            group: None,
            triangles: 0,
            draws: 0,
        }
    }

    pub(super) fn begin(&mut self, output: Output) {
        self.instances.items.clear();
        self.listed.items.clear();
        self.boxes.items.clear();
        self.billboards.items.clear();
        self.commands.clear();
        (self.output, self.program, self.group, self.triangles, self.draws) = (output, None, None, 0, 0);
    }

    /// Draws the quads of `layers` that lie in the directions of `facing`.
    pub(super) fn quads(
        &mut self,
        context: &mut Context,
        program: Program,
        mesh: &PackedMesh,
        layers: &[Layer],
        facing: u8,
        instance: u32,
    ) {
        for (.., list) in mesh.lists(layers, facing) {
            let quads = mesh.slot.first() + list.start..mesh.slot.first() + list.end;
            self.quad_range(context, program, &mesh.slot.group, quads, instance);
        }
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
        mesh: &PackedMesh,
        indices: Range<u32>,
        instance: u32,
    ) {
        if !indices.is_empty() {
            self.switch(context, program, Some(&mesh.slot.group));
            self.triangles += u64::from(indices.end - indices.start) / 3;
            self.commands.push(Command::Listed(indices, mesh.slot.first(), instance));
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
    pub(super) fn scissor(&mut self, rectangle: [u32; 4]) {
        self.commands.push(Command::Scissor(rectangle));
    }

    fn switch(&mut self, context: &mut Context, program: Program, group: Option<&BindGroup>) {
        if self.program.replace(program) != Some(program) {
            self.commands.push(Command::Pipeline(context.pipelines.get(program, self.output)));
        }
        if let Some(group) = group.filter(|&group| self.group.as_ref() != Some(group)) {
            self.group = Some(group.clone());
            self.commands.push(Command::Group(group.clone()));
        }
    }

    pub(super) fn end(&mut self, context: &Context) {
        self.instances.upload(context, BufferUsages::VERTEX);
        self.listed.upload(context, BufferUsages::INDEX);
        self.boxes.upload(context, BufferUsages::VERTEX);
        self.billboards.upload(context, BufferUsages::VERTEX);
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
