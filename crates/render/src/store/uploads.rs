//! Writes to GPU buffers that wait to go together, through one staging buffer.

use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{Buffer, BufferUsages, CommandEncoder, Device};

#[derive(Default)]
pub(super) struct Uploads {
    bytes: Vec<u8>,
    /// Where the bytes go, in order: a buffer, an offset and a length.
    copies: Vec<(Buffer, u64, u64)>,
}

impl Uploads {
    pub(super) fn waiting_bytes(&self) -> usize {
        self.bytes.len()
    }

    pub(super) fn write(&mut self, buffer: &Buffer, offset: u64, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        match self.copies.last_mut() {
            Some((last, start, length)) if last == buffer && *start + *length == offset => {
                *length += bytes.len() as u64
            }
            _ => self.copies.push((buffer.clone(), offset, bytes.len() as u64)),
        }
    }

    pub(super) fn flush(&mut self, device: &Device, encoder: &mut CommandEncoder) {
        let Self { bytes, copies } = std::mem::take(self);
        if bytes.is_empty() {
            return;
        }
        let usage = BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC;
        let staging = device.create_buffer_init(&BufferInitDescriptor {
            label: Some("staging"),
            contents: &bytes,
            usage,
        });
        let mut start = 0;
        for (buffer, offset, length) in copies {
            encoder.copy_buffer_to_buffer(&staging, start, &buffer, offset, length);
            start += length;
        }
    }
}
