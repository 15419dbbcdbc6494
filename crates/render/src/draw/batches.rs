//! The GPU's way to draw meshes: the CPU lists them, and a compute shader makes instances of them for a few draw calls.
//! `batch.wgsl` is that shader, and explains each field of what is sent to it.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use ejecta_hull::Layer;
use ejecta_shaders::Stage;
use glam::{IVec3, Vec3};
use wgpu::{BindGroup, BindingResource, BufferUsages, RenderPass, TextureView};

use super::dynamic_buffer::GrowingBuffer;
use super::instances::{MeshInstance, Tags};
use super::pipelines::Program;
use super::{Context, Passes};
use crate::device::{Readback, largest_binding};
use crate::store::{BATCH_QUADS, PackedMesh, split};
use crate::visibility::{ALL_DIRECTIONS, Candidate, Viewer, Viewpoint};

const BATCH_BYTES: u64 = size_of::<MeshInstance>() as u64;
/// A dispatch has at most 65,535 workgroups, and a call takes one.
const MOST_CALLS: usize = 60_000;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Item {
    row: u32,
    lists: u32,
    marks: u32,
    glows: u32,
    ceiling: f32,
    flash: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Call {
    arguments: [u32; 5],
    first_item: u32,
    end_item: u32,
    first_batch: u32,
}

/// What comes before the calls in their buffer.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    eye_whole: IVec3,
    is_mirrored: u32,
    eye_fraction: Vec3,
    has_pyramid: u32,
    toward_light: Vec3,
    culls: u32,
    drawn_quads: u32,
    padding: [u32; 3],
}

/// A call that is still taking meshes. They share a program and a page of quads.
struct OpenCall {
    program: Program,
    page: usize,
    group: BindGroup,
    items: Vec<Item>,
    batches: u32,
}

pub(super) struct Batches {
    header: Header,
    open: Vec<OpenCall>,
    calls: Vec<Call>,
    items: Vec<Item>,
    /// How many batches there can be, and how many of those the closed calls have.
    total: u32,
    placed: u32,
    /// The most that a buffer can hold.
    capacity: u32,
    call_buffer: GrowingBuffer,
    item_buffer: GrowingBuffer,
    batch_buffer: GrowingBuffer,
    drawn_quads: Readback<u32>,
}

impl Batches {
    pub(super) fn new(context: &Context) -> Self {
        let storage = |usage| GrowingBuffer::new(BufferUsages::STORAGE | usage);
        Self {
            header: Header::zeroed(),
            open: Vec::new(),
            calls: Vec::new(),
            items: Vec::new(),
            total: 0,
            placed: 0,
            capacity: (largest_binding(&context.device) / BATCH_BYTES).min(1 << 24) as u32,
            call_buffer: storage(BufferUsages::INDIRECT | BufferUsages::COPY_SRC),
            item_buffer: storage(BufferUsages::empty()),
            batch_buffer: storage(BufferUsages::VERTEX),
            drawn_quads: Readback::default(),
        }
    }

    pub(super) fn begin(&mut self, viewer: &Viewer, is_mirrored: bool) {
        let ((eye_whole, eye_fraction), culls) = (split(viewer.origin), viewer.culling.into());
        let toward_light =
            if let Viewpoint::Directional(toward) = viewer.viewpoint { toward } else { Vec3::ZERO };
        self.header = Header {
            eye_whole,
            eye_fraction,
            toward_light,
            culls,
            is_mirrored: is_mirrored.into(),
            ..Header::zeroed()
        };
        self.calls.clear();
        self.items.clear();
        (self.total, self.placed) = (0, 0);
    }

    /// Whether a mesh may join a call that is open, and so be drawn ahead of others that came before it.
    pub(super) fn keeps_order(&self, program: Program, mesh: &PackedMesh) -> bool {
        self.open.first().is_none_or(|call| match program.is_blended() {
            true => call.page == mesh.slot.page() && call.program == program,
            false => !call.program.is_blended(),
        })
    }

    /// Adds the quads of `layers`. Returns false if there is no room for them.
    pub(super) fn push(
        &mut self,
        program: Program,
        mesh: &Candidate,
        packed: &PackedMesh,
        layers: &[Layer],
        tags: Tags,
    ) -> bool {
        let [_, batches] = packed.size(layers);
        if self.total + batches > self.capacity || self.calls.len() >= MOST_CALLS {
            return false;
        }
        let page = packed.slot.page();
        let index =
            self.open.iter().position(|call| call.page == page && call.program == program).unwrap_or_else(
                || {
                    self.open.push(OpenCall {
                        program,
                        page,
                        group: packed.slot.group.clone(),
                        items: Vec::new(),
                        batches: 0,
                    });
                    self.open.len() - 1
                },
            );
        let (Tags { flash, marks, glows }, lists) = (tags, packed.list_bits(layers, ALL_DIRECTIONS));
        self.open[index].items.push(Item {
            row: packed.slot.row,
            lists,
            marks,
            glows,
            ceiling: mesh.ceiling,
            flash,
        });
        self.open[index].batches += batches;
        self.total += batches;
        true
    }

    /// Ends the open calls. Returns the program, the page and the number of each, in an order that does not depend on
    /// which meshes were culled.
    pub(super) fn close(&mut self) -> Vec<(Program, BindGroup, usize)> {
        self.open.sort_by_key(|call| (call.program.name(), call.page));
        let close = |OpenCall { program, group, items, batches, .. }| {
            let first_item = self.items.len() as u32;
            self.items.extend::<Vec<Item>>(items);
            let (arguments, end_item) = ([6 * BATCH_QUADS, 0, 0, 0, 0], self.items.len() as u32);
            self.calls.push(Call { arguments, first_item, end_item, first_batch: self.placed });
            self.placed += batches;
            (program, group, self.calls.len() - 1)
        };
        self.open.drain(..).map(close).collect()
    }

    /// Has the batches made, but for those that face away, and those of the meshes that `pyramid` hides.
    pub(super) fn dispatch(
        &mut self,
        context: &mut Context,
        passes: &mut Passes,
        frame: &BindGroup,
        pyramid: Option<&TextureView>,
    ) {
        let Some(table) = context.pool.table().filter(|_| !self.calls.is_empty()) else { return };
        self.header.has_pyramid = pyramid.is_some().into();
        self.call_buffer
            .write(context, &[bytemuck::bytes_of(&self.header), bytemuck::cast_slice(&self.calls)].concat());
        self.item_buffer.write(context, bytemuck::cast_slice(&self.items));
        let batches = self.batch_buffer.reserve(context, u64::from(self.total) * BATCH_BYTES);
        let buffers = [table, self.item_buffer.get(), self.call_buffer.get(), batches]
            .map(|buffer| buffer.as_entire_binding());
        let pyramid_or_blank = BindingResource::TextureView(pyramid.unwrap_or(&context.layouts.blank));
        let group =
            context.layouts.bind(&context.layouts.batch, buffers.into_iter().chain([pyramid_or_blank]));
        passes.compute(
            &context.pipelines.kernel(Stage::Batch),
            [frame, &group],
            [self.calls.len() as u32, 1],
        );
        let source = (self.call_buffer.get(), offset_of!(Header, drawn_quads) as u64);
        self.drawn_quads.read_later(&context.device, passes.encoder, source, |[quads, _]: [u32; 2]| quads);
    }

    /// Draws one call. The index buffer of quads must be bound.
    pub(super) fn draw(&self, pass: &mut RenderPass, number: usize) {
        // An indirect draw can start at another instance than 0 only with an optional feature.
        let call = &self.calls[number];
        pass.set_vertex_buffer(0, self.batch_buffer.get().slice(u64::from(call.first_batch) * BATCH_BYTES..));
        pass.draw_indexed_indirect(
            self.call_buffer.get(),
            (size_of::<Header>() + number * size_of::<Call>()) as u64,
        );
    }

    /// How many quads are drawn, and whether that is known by now. Until it is, the number is that of an earlier frame.
    pub(super) fn drawn_quads(&self) -> (u32, bool) {
        if self.calls.is_empty() { (0, true) } else { self.drawn_quads.latest().unwrap_or((0, false)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::layout_check::assert_layout;
    use crate::store::Row;

    #[test]
    fn the_shader_lays_its_buffers_out_as_rust_does() {
        assert_layout!(
            Stage::Batch,
            "Mesh",
            Row { whole, seed, fraction, low, x_axis, high, y_axis, z_axis, starts, rear_planes }
        );
        assert_layout!(Stage::Batch, "Item", Item { row, lists, marks, glows, ceiling, flash });
        assert_layout!(Stage::Batch, "Call", Call { arguments, first_item, end_item, first_batch });
        assert!(
            Stage::Batch.source(Default::default()).contains(&format!("const BATCH_QUADS = {BATCH_QUADS}u;"))
        );
    }
}
