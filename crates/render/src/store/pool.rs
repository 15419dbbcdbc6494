//! A sub-allocator for quads: large storage buffers, called pages, that many meshes share. On the GPU's path
//! each mesh also gets a row of the table.

use offset_allocator::{Allocation, Allocator};
use wgpu::{BindGroup, BindGroupLayout, Buffer, BufferUsages, CommandEncoder, Device, Queue};

use super::packed_quad::PackedQuad;
use super::table::{Row, Table};
use super::uploads::Uploads;
use crate::device::{create_buffer, try_allocate};
use crate::{DrawPath, RenderError};

const QUAD_BYTES: u64 = size_of::<PackedQuad>() as u64;
/// Pages double in size between these two. The smallest holds the largest mesh, six faces for each of 32³ voxels;
/// the largest is half of the least limit that a storage binding may have.
const SMALLEST_PAGE: u64 = 2 << 20;
const LARGEST_PAGE: u64 = 64 << 20;
/// Drivers tend to swap or to crash, rather than to say that memory is full.
const MEMORY_LIMIT: u64 = 2 << 30;
/// Uploads wait for the next frame, unless they come to this many bytes.
const STAGING_LIMIT: usize = 32 << 20;

pub(crate) struct Pool {
    device: Device,
    queue: Queue,
    layout: BindGroupLayout,
    list_layout: BindGroupLayout,
    pages: Vec<Option<Page>>,
    table: Option<Table>,
    uploads: Uploads,
    usage: Usage,
}

/// A pool's memory statistics, in bytes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) uploaded: u64,
    pub(crate) resident: u64,
    pub(crate) reserved: u64,
}

struct Page {
    buffer: Buffer,
    group: BindGroup,
    allocator: Allocator,
    meshes: u32,
}

/// Where one mesh's quads are. It must go back to [`Pool::free`].
pub(crate) struct Slot {
    page: usize,
    allocation: Allocation,
    quads: u32,
    pub(crate) row: u32,
    pub(crate) group: BindGroup,
}

impl Slot {
    /// The index of its first quad in its page.
    pub(crate) fn first(&self) -> u32 {
        self.allocation.offset
    }

    pub(crate) fn page(&self) -> usize {
        self.page
    }
}

impl Pool {
    pub(super) const MOST_QUADS_A_PAGE: u64 = LARGEST_PAGE / QUAD_BYTES;

    /// `layouts` are those of a page alone, and of a page with a list of its quads.
    pub(crate) fn new(
        device: &Device,
        queue: &Queue,
        layouts: &[BindGroupLayout; 2],
        path: DrawPath,
    ) -> Self {
        let (device, queue, [layout, list_layout]) = (device.clone(), queue.clone(), layouts.clone());
        let (table, (pages, uploads, usage)) =
            ((path == DrawPath::Gpu).then(Table::default), Default::default());
        Pool { device, queue, layout, list_layout, pages, table, uploads, usage }
    }

    pub(crate) fn usage(&self) -> Usage {
        self.usage
    }

    /// `quads` must not be empty.
    pub(super) fn upload(&mut self, quads: &[PackedQuad]) -> Result<Slot, RenderError> {
        let full = RenderError::OutOfMemory { reserved: self.usage.reserved };
        let row = self.table.as_mut().map_or(Some(0), |table| table.allocate(&self.device)).ok_or(full)?;
        let count = quads.len() as u32;
        let (index, allocation) =
            self.allocate(count).inspect_err(|_| self.table.iter_mut().for_each(|table| table.free(row)))?;
        let page = self.pages[index].as_mut().expect("it has just been allocated from");
        page.meshes += 1;
        self.uploads.write(
            &page.buffer,
            u64::from(allocation.offset) * QUAD_BYTES,
            bytemuck::cast_slice(quads),
        );
        let slot = Slot { page: index, allocation, quads: count, row, group: page.group.clone() };
        self.usage.uploaded += size_of_val(quads) as u64;
        self.usage.resident += size_of_val(quads) as u64;
        if self.uploads.waiting_bytes() > STAGING_LIMIT {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            self.uploads.flush(&self.device, &mut encoder);
            self.queue.submit([encoder.finish()]);
        }
        Ok(slot)
    }

    /// A page with room for so many quads, and their place in it.
    fn allocate(&mut self, quads: u32) -> Result<(usize, Allocation), RenderError> {
        loop {
            let mut pages = self.pages.iter_mut().enumerate();
            if let Some(found) =
                pages.find_map(|(index, page)| Some((index, page.as_mut()?.allocator.allocate(quads)?)))
            {
                return Ok(found);
            }
            self.add_page()?;
        }
    }

    /// A mesh's row of the table, to be changed. Only the GPU's path has one.
    pub(super) fn row(&mut self, slot: &Slot) -> Option<&mut Row> {
        Some(self.table.as_mut()?.edit(slot.row))
    }

    /// The table as the last [`flush`](Self::flush) left it.
    pub(crate) fn table(&self) -> Option<&Buffer> {
        self.table.as_ref()?.buffer()
    }

    /// Has `encoder` copy all that is new to the GPU.
    pub(crate) fn flush(&mut self, encoder: &mut CommandEncoder) {
        self.table.iter_mut().for_each(|table| table.upload(&self.device, &mut self.uploads));
        self.uploads.flush(&self.device, encoder);
    }

    /// Uploads `list`, and binds it beside the page of `slot`.
    pub(super) fn bind_list(&self, slot: &Slot, list: &[u32]) -> Result<BindGroup, RenderError> {
        let page = self.pages[slot.page].as_ref().expect("a page outlives its slots");
        let (size, usage) = (size_of_val(list).max(4) as u64, BufferUsages::STORAGE | BufferUsages::COPY_DST);
        let buffer =
            try_allocate(&self.device, || create_buffer(&self.device, "list of quads", size, usage))?;
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(list));
        Ok(self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("list of quads"),
            layout: &self.list_layout,
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: page.buffer.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: buffer.as_entire_binding() },
            ],
        }))
    }

    /// A page that empties is released, unless it is the only one.
    pub(crate) fn free(&mut self, slot: Slot) {
        let page = self.pages[slot.page].as_mut().expect("a page outlives its slots");
        page.allocator.free(slot.allocation);
        page.meshes -= 1;
        self.table.iter_mut().for_each(|table| table.free(slot.row));
        self.usage.resident -= u64::from(slot.quads) * QUAD_BYTES;
        if page.meshes == 0 && self.usage.reserved > page.buffer.size() {
            self.usage.reserved -= page.buffer.size();
            self.pages[slot.page] = None;
        }
    }

    fn add_page(&mut self) -> Result<(), RenderError> {
        let reserved = self.usage.reserved;
        let size = reserved.next_power_of_two().clamp(SMALLEST_PAGE, LARGEST_PAGE);
        if reserved + size > MEMORY_LIMIT {
            return Err(RenderError::OutOfMemory { reserved });
        }
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
        let buffer = try_allocate(&self.device, || create_buffer(&self.device, "quads", size, usage))
            .map_err(|_| RenderError::OutOfMemory { reserved })?;
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("quads"),
            layout: &self.layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }],
        });
        let quads = (size / QUAD_BYTES) as u32;
        let page =
            Page { buffer, group, allocator: Allocator::with_max_allocs(quads, quads / 64), meshes: 0 };
        match self.pages.iter_mut().find(|page| page.is_none()) {
            Some(vacant) => *vacant = Some(page),
            None => self.pages.push(Some(page)),
        }
        self.usage.reserved += size;
        Ok(())
    }
}
