//! Timestamp queries that measure the GPU's time for a frame, from the start of its first pass to the end of its last.

use std::time::Duration;

use wgpu::{Buffer, BufferUsages, CommandEncoder, Device, QuerySet, Queue, RenderPassTimestampWrites};

use super::{Readback, create_buffer};

const BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

pub(crate) struct GpuTimer {
    queries: QuerySet,
    resolved: Buffer,
    nanoseconds_per_tick: f64,
    running: bool,
    /// Whether the frame goes on in another picture, for another eye.
    pub(crate) continues: bool,
    readings: Readback<Option<Duration>>,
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
            continues: false,
            readings: Readback::default(),
        })
    }

    /// What the next pass of the frame must record.
    pub(crate) fn writes(&mut self, is_last: bool) -> Option<RenderPassTimestampWrites<'_>> {
        let is_last = is_last && !self.continues;
        let is_first = !std::mem::replace(&mut self.running, !is_last);
        (is_first || is_last).then_some(RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: is_first.then_some(0),
            end_of_pass_write_index: is_last.then_some(1),
        })
    }

    /// Has the times read once `encoder`, which holds the frame's last pass, has been submitted and has run.
    pub(crate) fn read_later(&self, device: &Device, encoder: &mut CommandEncoder) {
        encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
        let nanoseconds_per_tick = self.nanoseconds_per_tick;
        self.readings.read_later(device, encoder, (&self.resolved, 0), move |[start, end]: [u64; 2]| {
            duration_between(start, end, nanoseconds_per_tick)
        });
    }

    pub(crate) fn latest(&self) -> Option<Duration> {
        self.readings.latest()?.0
    }
}

/// `None` unless both timestamps were taken, and in order. Metal leaves a missed one as zero or as all ones.
fn duration_between(start: u64, end: u64, nanoseconds_per_tick: f64) -> Option<Duration> {
    let is_sound = 0 < start && start < end && end < u64::MAX;
    is_sound.then(|| Duration::from_nanos(((end - start) as f64 * nanoseconds_per_tick) as u64))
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
