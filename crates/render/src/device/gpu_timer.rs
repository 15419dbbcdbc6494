//! Timestamp queries that measure the GPU's time for a frame, from the start of its first pass to the end of its last.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use wgpu::{Buffer, BufferUsages, CommandEncoder, Device, QuerySet, Queue, RenderPassTimestampWrites};

use super::create_buffer;

const BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

pub(crate) struct GpuTimer {
    queries: QuerySet,
    resolved: Buffer,
    nanoseconds_per_tick: f64,
    running: bool,
    readings: Arc<Mutex<Readings>>,
}

#[derive(Default)]
struct Readings {
    latest: Option<Duration>,
    /// Read-back buffers that no frame in flight is using.
    spare: Vec<Buffer>,
}

impl GpuTimer {
    /// `None` if the device has no timestamps.
    pub(crate) fn new(device: &Device, queue: &Queue) -> Option<Self> {
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| GpuTimer {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("frame time"),
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            }),
            resolved: create_buffer(
                device,
                "frame time",
                BYTES,
                BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
            ),
            nanoseconds_per_tick: queue.get_timestamp_period().into(),
            running: false,
            readings: Arc::default(),
        })
    }

    /// What the next pass of the frame must record.
    pub(crate) fn writes(&mut self, is_last: bool) -> Option<RenderPassTimestampWrites<'_>> {
        let is_first = !std::mem::replace(&mut self.running, !is_last);
        (is_first || is_last).then_some(RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: is_first.then_some(0),
            end_of_pass_write_index: is_last.then_some(1),
        })
    }

    /// Has the times read once `encoder`, which holds the frame's last pass, has been submitted and has run.
    pub(crate) fn read_later(&self, device: &Device, encoder: &mut CommandEncoder) {
        let buffer = lock(&self.readings).spare.pop().unwrap_or_else(|| {
            create_buffer(device, "frame time", BYTES, BufferUsages::COPY_DST | BufferUsages::MAP_READ)
        });
        encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &buffer, 0, BYTES);
        let (readings, nanoseconds_per_tick) = (Arc::clone(&self.readings), self.nanoseconds_per_tick);
        encoder.map_buffer_on_submit(&buffer.clone(), wgpu::MapMode::Read, .., move |mapped| {
            let Some(bytes) = mapped.ok().and_then(|()| buffer.get_mapped_range(..).ok()) else { return };
            let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&bytes);
            drop(bytes);
            buffer.unmap();
            let mut readings = lock(&readings);
            readings.latest = duration_between(start, end, nanoseconds_per_tick);
            readings.spare.push(buffer);
        });
    }

    pub(crate) fn latest(&self) -> Option<Duration> {
        lock(&self.readings).latest
    }
}

/// `None` unless both timestamps were taken, and in order. Metal leaves a missed one as zero or as all ones.
fn duration_between(start: u64, end: u64, nanoseconds_per_tick: f64) -> Option<Duration> {
    let is_sound = 0 < start && start < end && end < u64::MAX;
    is_sound.then(|| Duration::from_nanos(((end - start) as f64 * nanoseconds_per_tick) as u64))
}

fn lock(readings: &Mutex<Readings>) -> MutexGuard<'_, Readings> {
    readings.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_with_a_bad_timestamp_is_dropped() {
        assert_eq!(duration_between(100, 600, 2.0), Some(Duration::from_micros(1)));
        for (start, end) in [(0, 600), (100, 0), (600, 100), (100, 100), (100, u64::MAX)] {
            assert_eq!(duration_between(start, end, 2.0), None);
        }
    }
}
