//! What a stress run measured, in the form that `--json` prints and `--baseline` reads.

use ejecta_session::percentiles::Percentiles;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// This run's figure over the baseline's; times are medians. Missing where the baseline has none, or zero.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Ratios {
    pub fps: Option<f64>,
    pub frame_ms: Option<f64>,
    pub cpu_ms: Option<f64>,
    pub gpu_ms: Option<f64>,
    pub quads_drawn: Option<f64>,
    pub gpu_bytes: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Comparison {
    pub ratios: Phases<Ratios>,
    /// The ways in which the two runs were not alike, each a phrase for people.
    pub differences: Vec<String>,
}

/// One value for each of the three flights along the path.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Phases<T> {
    pub intact: T,
    pub firing: T,
    pub after: T,
}

pub(super) const PHASE_NAMES: [&str; 3] = ["intact", "firing", "after"];

impl<T> Phases<T> {
    pub(super) fn each(&self) -> [&T; 3] {
        [&self.intact, &self.firing, &self.after]
    }

    pub(super) fn from_fn(value: impl FnMut(usize) -> T) -> Self {
        let [intact, firing, after] = std::array::from_fn(value);
        Self { intact, firing, after }
    }
}

/// One timed frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    pub frame_ms: f64,
    pub cpu_ms: f64,
    pub gpu_ms: Option<f64>,
    pub quads: u64,
    pub quads_drawn: u64,
    pub draws: u64,
    pub tree_bytes: u64,
    pub gpu_bytes: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Phase {
    pub fps: f64,
    pub frame_ms: Percentiles,
    pub cpu_ms: Percentiles,
    pub gpu_ms: Option<Percentiles>,
    #[serde(default)]
    pub tick_ms: Percentiles,
    #[serde(default)]
    pub peak_awake_bodies: usize,
    pub voxels: u64,
    pub quads: u64,
    pub quads_drawn: f64,
    pub draws: f64,
    pub uploaded_bytes: u64,
    pub tree_bytes: u64,
    pub gpu_bytes: u64,
    #[serde(skip)]
    pub samples: Vec<Sample>,
}

impl Phase {
    /// The figures that sum its frames up. Those that describe its end are left at zero.
    pub(super) fn timed(samples: Vec<Sample>) -> Self {
        let mean = |value: fn(&Sample) -> f64| samples.iter().map(value).sum::<f64>() / samples.len() as f64;
        let gpu_times: Option<Vec<_>> = samples.iter().map(|sample| sample.gpu_ms).collect();
        Self {
            fps: 1000.0 / mean(|sample| sample.frame_ms),
            frame_ms: Percentiles::of(samples.iter().map(|sample| sample.frame_ms)),
            cpu_ms: Percentiles::of(samples.iter().map(|sample| sample.cpu_ms)),
            gpu_ms: gpu_times.map(Percentiles::of),
            quads_drawn: mean(|sample| sample.quads_drawn as f64),
            draws: mean(|sample| sample.draws as f64),
            samples,
            ..Self::default()
        }
    }
}

/// The least, middle and greatest of the runs' median frame times, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Range {
    pub min: f64,
    pub median: f64,
    pub max: f64,
}

/// How much repeated runs differed.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Spread {
    pub runs: usize,
    pub frame_ms: Phases<Range>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Results {
    pub version: String,
    pub cpu: String,
    pub adapter: String,
    pub backend: String,
    pub driver: String,
    #[serde(default)]
    pub draw_path: String,
    /// Open-ended, so that a run can be compared with one of a version that had other settings.
    pub settings: Map<String, Value>,
    pub shots: u32,
    pub hits: u32,
    pub hash: String,
    pub edit_to_visible_frames: Percentiles,
    pub edit_to_mesh_ms: Percentiles,
    #[serde(flatten)]
    pub phases: Phases<Phase>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub spread: Option<Spread>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Comparison>,
}

impl Results {
    /// The run whose frame after damage is the median one, with the spread of all of them.
    pub(super) fn typical(mut runs: Vec<Self>) -> Self {
        let frame_ms = Phases::from_fn(|phase| {
            let medians = runs.iter().map(|run| run.phases.each()[phase].frame_ms.p50);
            let all = Percentiles::of(medians.clone());
            Range { min: medians.fold(all.max, f64::min), median: all.p50, max: all.max }
        });
        let spread = (runs.len() > 1).then_some(Spread { runs: runs.len(), frame_ms });
        runs.sort_by(|a, b| a.phases.after.frame_ms.p50.total_cmp(&b.phases.after.frame_ms.p50));
        Self { spread, ..runs.swap_remove((runs.len() - 1) / 2) }
    }

    /// The median frame after damage, as a multiple of the intact one.
    pub(super) fn slowdown(&self) -> f64 {
        self.phases.after.frame_ms.p50 / self.phases.intact.frame_ms.p50
    }

    pub(super) fn setting(&self, name: &str) -> String {
        match self.settings.get(name) {
            Some(Value::String(text)) => text.clone(),
            Some(value) => value.to_string(),
            None => "unset".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeated_runs_are_summed_up_by_the_middle_one() {
        let run = |frame_ms| {
            let phase = Phase::timed(vec![Sample { frame_ms, ..Sample::default() }]);
            Results { phases: Phases::from_fn(|_| phase.clone()), ..Results::default() }
        };
        let results = Results::typical(vec![run(30.0), run(10.0), run(20.0)]);
        assert_eq!(results.phases.after.fps, 50.0);
        assert_eq!(results.spread.unwrap().frame_ms.firing, Range { min: 10.0, median: 20.0, max: 30.0 });
    }
}
