//! Reading a few bytes of each frame back from the GPU, without waiting for them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytemuck::Pod;
use wgpu::{Buffer, BufferUsages, CommandEncoder, Device};

use super::create_buffer;

pub(crate) struct Readback<T>(Arc<Mutex<Readings<T>>>);

struct Readings<T> {
    /// How many have been asked for.
    asked: u64,
    /// The newest that has arrived, and its number.
    latest: Option<(u64, T)>,
    /// Buffers that no frame in flight is using.
    spare: Vec<Buffer>,
}

impl<T> Default for Readback<T> {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(Readings { asked: 0, latest: None, spare: Vec::new() })))
    }
}

impl<T: Copy + Send + 'static> Readback<T> {
    /// Has the bytes at `offset` of `source` read, and given to `interpret`, once `encoder` has been submitted and has run.
    pub(crate) fn read_later<Bytes: Pod>(
        &self,
        device: &Device,
        encoder: &mut CommandEncoder,
        (source, offset): (&Buffer, u64),
        interpret: impl FnOnce(Bytes) -> T + Send + 'static,
    ) {
        let (size, mut readings) = (size_of::<Bytes>() as u64, lock(&self.0));
        let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
        let buffer = readings.spare.pop().unwrap_or_else(|| create_buffer(device, "read-back", size, usage));
        readings.asked += 1;
        let (number, shared) = (readings.asked, Arc::clone(&self.0));
        drop(readings);
        encoder.copy_buffer_to_buffer(source, offset, &buffer, 0, size);
        encoder.map_buffer_on_submit(&buffer.clone(), wgpu::MapMode::Read, .., move |mapped| {
            let Some(bytes) = mapped.ok().and_then(|()| buffer.get_mapped_range(..).ok()) else { return };
            let value = interpret(bytemuck::pod_read_unaligned(&bytes));
            drop(bytes);
            buffer.unmap();
            let mut readings = lock(&shared);
            readings.latest =
                readings.latest.filter(|&(newest, _)| newest > number).or(Some((number, value)));
            readings.spare.push(buffer);
        });
    }

    /// The newest reading, and whether it is the last that was asked for.
    pub(crate) fn latest(&self) -> Option<(T, bool)> {
        let readings = lock(&self.0);
        readings.latest.map(|(number, value)| (value, number == readings.asked))
    }
}

fn lock<T>(readings: &Mutex<Readings<T>>) -> MutexGuard<'_, Readings<T>> {
    readings.lock().unwrap_or_else(PoisonError::into_inner)
}
