//! GPU buffers whose contents last for one frame.

use bytemuck::Pod;
use wgpu::{Buffer, BufferUsages};

use super::Context;
use crate::device::{create_buffer, largest_binding};

/// A buffer that grows by powers of two, and loses its contents when it does.
pub(super) struct GrowingBuffer {
    usage: BufferUsages,
    buffer: Option<Buffer>,
}

impl GrowingBuffer {
    pub(super) fn new(usage: BufferUsages) -> Self {
        Self { usage: usage | BufferUsages::COPY_DST, buffer: None }
    }

    pub(super) fn reserve(&mut self, context: &Context, bytes: u64) -> &Buffer {
        self.buffer.take_if(|buffer| buffer.size() < bytes);
        self.buffer.get_or_insert_with(|| {
            let size = bytes.next_power_of_two().min(largest_binding(&context.device)).max(bytes);
            create_buffer(&context.device, "draw list", size, self.usage)
        })
    }

    pub(super) fn write(&mut self, context: &Context, bytes: &[u8]) {
        if !bytes.is_empty() {
            context.queue.write_buffer(self.reserve(context, bytes.len() as u64), 0, bytes);
        }
    }

    pub(super) fn get(&self) -> &Buffer {
        self.buffer.as_ref().expect("what is drawn has been uploaded")
    }
}

/// A list that is refilled and uploaded each frame.
pub(super) struct DynamicBuffer<T> {
    pub(super) items: Vec<T>,
    buffer: GrowingBuffer,
}

impl<T: Pod> DynamicBuffer<T> {
    pub(super) fn new(usage: BufferUsages) -> Self {
        Self { items: Vec::new(), buffer: GrowingBuffer::new(usage) }
    }

    pub(super) fn upload(&mut self, context: &Context) {
        self.buffer.write(context, bytemuck::cast_slice(&self.items));
    }

    pub(super) fn slice(&self) -> wgpu::BufferSlice<'_> {
        self.buffer.get().slice(..)
    }
}
