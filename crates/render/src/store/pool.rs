//! A sub-allocator for quads: large storage buffers, called pages, that many meshes share.

use offset_allocator::{Allocation, Allocator};
use wgpu::{BindGroup, BindGroupLayout, Buffer, BufferUsages, Device, Queue};

use super::packed_quad::PackedQuad;
use crate::RenderError;
use crate::device::{create_buffer, try_allocate};

const QUAD_BYTES: u64 = size_of::<PackedQuad>() as u64;
/// Pages double in size between these two. The smallest holds the largest mesh, six faces for each of 32³ voxels;
/// the largest is half of the least limit that a storage binding may have.
const SMALLEST_PAGE: u64 = 2 << 20;
const LARGEST_PAGE: u64 = 64 << 20;
/// Drivers tend to swap or to crash, rather than to say that memory is full.
const MEMORY_LIMIT: u64 = 2 << 30;
/// Uploads wait in staging memory until the next submission, so one is forced after this many bytes.
const STAGING_LIMIT: u64 = 32 << 20;

pub(crate) struct Pool {
    device: Device,
    queue: Queue,
    layout: BindGroupLayout,
    list_layout: BindGroupLayout,
    pages: Vec<Option<Page>>,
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
    pub(crate) group: BindGroup,
}

impl Slot {
    /// The index of its first quad in its page.
    pub(crate) fn first(&self) -> u32 {
        self.allocation.offset
    }

    pub(super) fn page(&self) -> usize {
        self.page
    }
}

impl Pool {
    pub(super) const MOST_QUADS_A_PAGE: u64 = LARGEST_PAGE / QUAD_BYTES;

    /// `layouts` are those of a page alone, and of a page with a list of its quads.
    pub(crate) fn new(device: &Device, queue: &Queue, layouts: &[BindGroupLayout; 2]) -> Self {
        let (device, queue, [layout, list_layout]) = (device.clone(), queue.clone(), layouts.clone());
        Pool { device, queue, layout, list_layout, pages: Vec::new(), usage: Usage::default() }
    }

    pub(crate) fn usage(&self) -> Usage {
        self.usage
    }

    /// `quads` must not be empty.
    pub(crate) fn upload(&mut self, quads: &[PackedQuad]) -> Result<Slot, RenderError> {
        let count = quads.len() as u32;
        loop {
            for (index, page) in self.pages.iter_mut().enumerate() {
                let Some(page) = page else { continue };
                let Some(allocation) = page.allocator.allocate(count) else { continue };
                page.meshes += 1;
                let offset = u64::from(allocation.offset) * QUAD_BYTES;
                self.queue.write_buffer(&page.buffer, offset, bytemuck::cast_slice(quads));
                let slot = Slot { page: index, allocation, quads: count, group: page.group.clone() };
                self.count_upload(u64::from(count) * QUAD_BYTES);
                return Ok(slot);
            }
            self.add_page()?;
        }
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
        self.usage.resident -= u64::from(slot.quads) * QUAD_BYTES;
        if page.meshes == 0 && self.usage.reserved > page.buffer.size() {
            self.usage.reserved -= page.buffer.size();
            self.pages[slot.page] = None;
        }
    }

    /// Frees every slot at once.
    pub(crate) fn clear(&mut self) {
        self.pages.clear();
        self.usage = Usage { uploaded: self.usage.uploaded, ..Usage::default() };
    }

    fn count_upload(&mut self, bytes: u64) {
        let before = self.usage.uploaded / STAGING_LIMIT;
        self.usage.uploaded += bytes;
        self.usage.resident += bytes;
        if self.usage.uploaded / STAGING_LIMIT != before {
            self.queue.submit([]);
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
