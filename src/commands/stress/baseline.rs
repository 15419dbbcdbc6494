//! Comparing a run with an earlier one.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};

use super::results::{Comparison, Phase, Phases, Ratios, Results};

/// Reads what `stress --json` printed.
pub(super) fn read(path: &Path) -> Result<Results> {
    let bytes =
        std::fs::read(path).with_context(|| format!("cannot read the baseline {}", path.display()))?;
    serde_json::from_str(&ejecta_formats::script::decode_text(&bytes)).with_context(|| {
        format!("{} is not a baseline; make one with `ejecta stress --json > FILE`", path.display())
    })
}

pub(super) fn compare(new: &Results, old: &Results) -> Comparison {
    let ratios = Phases::from_fn(|phase| {
        let ratio = |figure: fn(&Phase) -> Option<f64>| {
            let [new, old] = [new, old].map(|run| figure(run.phases.each()[phase]));
            Some(new? / old?).filter(|ratio| ratio.is_finite())
        };
        Ratios {
            fps: ratio(|phase| Some(phase.fps)),
            frame_ms: ratio(|phase| Some(phase.frame_ms.p50)),
            cpu_ms: ratio(|phase| Some(phase.cpu_ms.p50)),
            gpu_ms: ratio(|phase| phase.gpu_ms.map(|times| times.p50)),
            quads_drawn: ratio(|phase| Some(phase.quads_drawn)),
            gpu_bytes: ratio(|phase| Some(phase.gpu_bytes as f64)),
        }
    });
    Comparison { ratios, differences: differences(new, old) }
}

fn differences(new: &Results, old: &Results) -> Vec<String> {
    let names: BTreeSet<_> = new.settings.keys().chain(old.settings.keys()).collect();
    let settings = names.into_iter().map(|name| (name.as_str(), new.setting(name), old.setting(name)));
    let circumstances = [
        ("cpu", &new.cpu, &old.cpu),
        ("adapter", &new.adapter, &old.adapter),
        ("backend", &new.backend, &old.backend),
        ("driver", &new.driver, &old.driver),
        ("the hash of the damaged world", &new.hash, &old.hash),
    ];
    settings
        .chain(circumstances.map(|(name, new, old)| (name, new.clone(), old.clone())))
        .filter(|(_, new, old)| new != old)
        .map(|(name, new, old)| format!("{name} is {new}, but was {old}"))
        .collect()
}
