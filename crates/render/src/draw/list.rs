//! The draw calls of one pass, recorded before the pass begins.

use std::ops::Range;

use bytemuck::Pod;
use ejecta_hull::Layer;
use wgpu::{BindGroup, Buffer, BufferUsages, IndexFormat, RenderPass, RenderPipeline};

use super::instances::Placement;
use super::pipelines::{Output, Program};
use super::uniforms::FrameBinding;
use super::{Context, QUADS_PER_DRAW};
use crate::device::create_buffer;
use crate::effects::{Block, Puff};
use crate::store::PackedMesh;

/// Data that is gathered and uploaded anew for each frame.
pub(super) struct Stream<T> {
    pub(super) items: Vec<T>,
    buffer: Option<Buffer>,
}

impl<T: Pod> Stream<T> {
    fn new() -> Self {
        Stream { items: Vec::new(), buffer: None }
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

enum Step {
    Pipeline(RenderPipeline),
    Group(BindGroup),
    Scissor([u32; 4]),
    /// Quads of the bound page or list, for one placement.
    Quads(Range<u32>, u32),
    /// A part of the listed indices, the mesh's first quad in the bound page, and its placement.
    Listed(Range<u32>, u32, u32),
    /// This many vertices, with no buffer.
    Vertices(u32),
    Blocks,
    Puffs,
}

pub(super) struct DrawList {
    pub(super) binding: FrameBinding,
    pub(super) placements: Stream<Placement>,
    pub(super) listed: Stream<u32>,
    pub(super) blocks: Stream<Block>,
    pub(super) puffs: Stream<Puff>,
    quad_indices: Buffer,
    steps: Vec<Step>,
    output: Output,
    program: Option<Program>,
    group: Option<BindGroup>,
    /// Those of meshes.
    pub(super) triangles: u64,
    pub(super) draws: u64,
}

impl DrawList {
    pub(super) fn new(context: &Context) -> Self {
        DrawList {
            binding: FrameBinding::new(context),
            placements: Stream::new(),
            listed: Stream::new(),
            blocks: Stream::new(),
            puffs: Stream::new(),
            quad_indices: context.quad_indices.clone(),
            steps: Vec::new(),
            output: Output::SHADOW,
            program: None,
            group: None,
            triangles: 0,
            draws: 0,
        }
    }

    pub(super) fn begin(&mut self, output: Output) {
        self.placements.items.clear();
        self.listed.items.clear();
        self.blocks.items.clear();
        self.puffs.items.clear();
        self.steps.clear();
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
        placement: u32,
    ) {
        for (.., list) in mesh.lists(layers, facing) {
            let quads = mesh.slot.first() + list.start..mesh.slot.first() + list.end;
            self.stretch(context, program, &mesh.slot.group, quads, placement);
        }
    }

    /// Draws a stretch of the page, or of the list, that `group` binds.
    pub(super) fn stretch(
        &mut self,
        context: &mut Context,
        program: Program,
        group: &BindGroup,
        quads: Range<u32>,
        placement: u32,
    ) {
        self.switch(context, program, Some(group));
        self.triangles += 2 * u64::from(quads.end - quads.start);
        match self.steps.last_mut() {
            Some(Step::Quads(last, same)) if *same == placement && last.end == quads.start => {
                last.end = quads.end
            }
            _ => self.steps.push(Step::Quads(quads, placement)),
        }
    }

    /// Draws the triangles of `mesh` at `indices` of [`Self::listed`].
    pub(super) fn listed(
        &mut self,
        context: &mut Context,
        program: Program,
        mesh: &PackedMesh,
        indices: Range<u32>,
        placement: u32,
    ) {
        if !indices.is_empty() {
            self.switch(context, program, Some(&mesh.slot.group));
            self.triangles += u64::from(indices.end - indices.start) / 3;
            self.steps.push(Step::Listed(indices, mesh.slot.first(), placement));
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
        self.steps.push(Step::Vertices(count));
    }

    /// Draws all of [`Self::blocks`].
    pub(super) fn blocks(&mut self, context: &mut Context) {
        if !self.blocks.items.is_empty() {
            self.switch(context, Program::BLOCKS, None);
            self.steps.push(Step::Blocks);
        }
    }

    /// Draws all of [`Self::puffs`], farthest first.
    pub(super) fn puffs(&mut self, context: &mut Context) {
        if !self.puffs.items.is_empty() {
            self.puffs.items.sort_by(|a, b| b.centre.length_squared().total_cmp(&a.centre.length_squared()));
            self.switch(context, Program::PUFFS, None);
            self.steps.push(Step::Puffs);
        }
    }

    /// Confines what follows to x, y, width and height.
    pub(super) fn scissor(&mut self, rectangle: [u32; 4]) {
        self.steps.push(Step::Scissor(rectangle));
    }

    fn switch(&mut self, context: &mut Context, program: Program, group: Option<&BindGroup>) {
        if self.program.replace(program) != Some(program) {
            self.steps.push(Step::Pipeline(context.pipelines.get(program, self.output)));
        }
        if let Some(group) = group.filter(|&group| self.group.as_ref() != Some(group)) {
            self.group = Some(group.clone());
            self.steps.push(Step::Group(group.clone()));
        }
    }

    pub(super) fn end(&mut self, context: &Context) {
        self.placements.upload(context, BufferUsages::VERTEX);
        self.listed.upload(context, BufferUsages::INDEX);
        self.blocks.upload(context, BufferUsages::VERTEX);
        self.puffs.upload(context, BufferUsages::VERTEX);
        let draws = self.steps.iter().map(|step| match step {
            Step::Pipeline(_) | Step::Group(_) | Step::Scissor(_) => 0,
            Step::Quads(quads, _) => u64::from((quads.end - quads.start).div_ceil(QUADS_PER_DRAW)),
            _ => 1,
        });
        self.draws = draws.sum();
    }

    pub(super) fn replay(&self, pass: &mut RenderPass) {
        pass.set_bind_group(0, &self.binding.group, &[]);
        // The format tells which of the two index buffers is bound. `None`: the placements are not bound either.
        let mut bound = None;
        for step in &self.steps {
            match step {
                Step::Pipeline(pipeline) => pass.set_pipeline(pipeline),
                Step::Group(group) => pass.set_bind_group(1, group, &[]),
                &Step::Scissor([x, y, width, height]) => pass.set_scissor_rect(x, y, width, height),
                Step::Quads(quads, placement) => {
                    self.bind_indices(pass, &mut bound, IndexFormat::Uint16);
                    for first in quads.clone().step_by(QUADS_PER_DRAW as usize) {
                        let count = (quads.end - first).min(QUADS_PER_DRAW);
                        pass.draw_indexed(0..6 * count, 4 * first as i32, *placement..placement + 1);
                    }
                }
                Step::Listed(indices, first, placement) => {
                    self.bind_indices(pass, &mut bound, IndexFormat::Uint32);
                    pass.draw_indexed(indices.clone(), 4 * *first as i32, *placement..placement + 1);
                }
                Step::Vertices(count) => pass.draw(0..*count, 0..1),
                Step::Blocks => {
                    bound = None;
                    pass.set_vertex_buffer(0, self.blocks.slice());
                    pass.draw(0..18, 0..self.blocks.items.len() as u32);
                }
                Step::Puffs => {
                    bound = None;
                    pass.set_vertex_buffer(0, self.puffs.slice());
                    pass.draw(0..6, 0..self.puffs.items.len() as u32);
                }
            }
        }
    }

    fn bind_indices(&self, pass: &mut RenderPass, bound: &mut Option<IndexFormat>, format: IndexFormat) {
        if bound.is_none() {
            pass.set_vertex_buffer(0, self.placements.slice());
        }
        if bound.replace(format) != Some(format) {
            let indices =
                if format == IndexFormat::Uint16 { self.quad_indices.slice(..) } else { self.listed.slice() };
            pass.set_index_buffer(indices, format);
        }
    }
}
