//! The table of meshes that stays on the GPU. A row is sent when its mesh arrives or moves, and not again.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, IVec3, Vec3};
use wgpu::{Buffer, BufferUsages, Device};

use super::uploads::Uploads;
use crate::device::{create_buffer, largest_binding};

/// Rows are sent this many at a time, since a copy costs more than its bytes do.
const BLOCK: usize = 16;

/// `Mesh` of `batch.wgsl`, which explains each field.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Row {
    pub(crate) whole: IVec3,
    pub(crate) seed: u32,
    pub(crate) fraction: Vec3,
    pub(crate) low: u32,
    pub(crate) x_axis: Vec3,
    pub(crate) high: u32,
    pub(crate) y_axis: Vec3,
    gap: u32,
    pub(crate) z_axis: Vec3,
    pub(crate) starts: [u32; 19],
    pub(crate) rear_planes: [u32; 2],
}

/// A place as whole voxels and the rest. The difference of two such whole numbers does not overflow.
pub(crate) fn split(place: DVec3) -> (IVec3, Vec3) {
    let whole = place.floor().as_ivec3().clamp(IVec3::splat(-1_000_000_000), IVec3::splat(1_000_000_000));
    (whole, (place - whole.as_dvec3()).as_vec3())
}

#[derive(Default)]
pub(super) struct Table {
    /// A whole number of blocks.
    rows: Vec<Row>,
    free: Vec<u32>,
    /// The blocks that the GPU's copy lacks, each once.
    dirty: Vec<usize>,
    is_dirty: Vec<bool>,
    buffer: Option<Buffer>,
}

impl Table {
    /// A row that is not in use. `None` if the table would be too large to bind.
    pub(super) fn allocate(&mut self, device: &Device) -> Option<u32> {
        if self.free.is_empty() {
            let (old, new) = (self.rows.len(), self.rows.len() + BLOCK);
            if (new * size_of::<Row>()) as u64 > largest_binding(device) {
                return None;
            }
            self.rows.resize(new, Row::zeroed());
            self.is_dirty.push(false);
            self.free.extend((old as u32..new as u32).rev());
        }
        self.free.pop()
    }

    pub(super) fn free(&mut self, row: u32) {
        self.free.push(row);
    }

    pub(super) fn edit(&mut self, row: u32) -> &mut Row {
        let block = row as usize / BLOCK;
        if !std::mem::replace(&mut self.is_dirty[block], true) {
            self.dirty.push(block);
        }
        &mut self.rows[row as usize]
    }

    /// Has the GPU's copy brought up to date.
    pub(super) fn upload(&mut self, device: &Device, uploads: &mut Uploads) {
        let bytes = size_of_val(&self.rows[..]) as u64;
        if self.buffer.as_ref().map_or(0, Buffer::size) < bytes {
            let (size, usage) = (bytes.next_power_of_two(), BufferUsages::STORAGE | BufferUsages::COPY_DST);
            self.buffer =
                Some(create_buffer(device, "table of meshes", size.min(largest_binding(device)), usage));
            self.dirty = (0..self.is_dirty.len()).collect();
        }
        let Some(buffer) = &self.buffer else { return };
        self.dirty.sort_unstable();
        for block in self.dirty.drain(..) {
            self.is_dirty[block] = false;
            let rows = &self.rows[block * BLOCK..][..BLOCK];
            uploads.write(buffer, (block * size_of_val(rows)) as u64, bytemuck::cast_slice(rows));
        }
    }

    pub(super) fn buffer(&self) -> Option<&Buffer> {
        self.buffer.as_ref()
    }
}
