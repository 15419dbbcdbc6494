//! Timing several contenders fairly.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;

/// How many seconds `work` takes, and its result, which is dropped outside the measurement.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

/// Runs the contenders in turn, `rounds` times, so that all meet the same noise, and returns each one's best figure.
/// A contender sets itself up and returns its own time.
pub(crate) fn race<const N: usize>(
    rounds: usize,
    mut contenders: [&mut dyn FnMut() -> Result<f64>; N],
) -> Result<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            *best = best.min(contender()?);
        }
    }
    Ok(best)
}

/// By the nearest rank. Zero if there are no values.
pub(crate) fn percentile(values: &[f64], percent: usize) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get((sorted.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or(0.0)
}

/// Of several runs, the one whose 99th-percentile time is the median, or the slower of the middle two.
pub(crate) fn typical<T>(mut runs: Vec<T>, times: impl Fn(&T) -> &[f64]) -> T {
    runs.sort_by(|a, b| percentile(times(a), 99).total_cmp(&percentile(times(b), 99)));
    runs.swap_remove(runs.len() / 2)
}
