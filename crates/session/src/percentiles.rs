//! A distribution of times, in three figures.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Percentiles {
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}

impl Percentiles {
    /// By the nearest rank, so each figure is a value that was measured. Zeros if there are no values.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        let at = |percent: usize| match (values.len() * percent).div_ceil(100) {
            0 => 0.0,
            rank => values[rank - 1],
        };
        Self { p50: at(50), p99: at(99), max: at(100) }
    }

    /// The three figures as words.
    pub fn describe(self, decimals: usize) -> String {
        let Self { p50, p99, max } = self;
        format!("median {p50:.decimals$}, p99 {p99:.decimals$}, at most {max:.decimals$}")
    }
}

pub fn millis(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_go_by_the_nearest_rank() {
        assert_eq!(
            Percentiles::of((1..=200).rev().map(f64::from)),
            Percentiles { p50: 100.0, p99: 198.0, max: 200.0 }
        );
        assert_eq!(Percentiles::of([7.0]), Percentiles { p50: 7.0, p99: 7.0, max: 7.0 });
        assert_eq!(Percentiles::of([]), Percentiles::default());
    }
}
